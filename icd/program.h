#ifndef WEFT_ICD_PROGRAM_H
#define WEFT_ICD_PROGRAM_H

#include "runtime/base/opencl.h"

/* An optional list of the context's devices. */
cl_int weft_check_device_list(cl_context context, cl_uint count, const cl_device_id *devices);

#endif
