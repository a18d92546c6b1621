/* The properties of buffers and images. */
#ifndef WEFT_ICD_MEMORY_PROPERTIES_H
#define WEFT_ICD_MEMORY_PROPERTIES_H

#include "icd/external_memory.h"

/* Returns CL_SUCCESS or an explained error. */
cl_int weft_check_memory_properties(cl_context context, const cl_mem_properties *properties,
                                    cl_mem_object_type type);

/* Gives a new object its properties and `external`, which may be null. Returns it, or null if
 * memory runs out, which a null `memory` also means. */
cl_mem weft_finish_memory(cl_mem memory, const cl_mem_properties *properties,
                          struct weft_external_memory *external);

#endif
