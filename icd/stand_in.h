/* What a GPU refuses and Weft by itself has no need to. */
#ifndef WEFT_ICD_STAND_IN_H
#define WEFT_ICD_STAND_IN_H

#include "runtime/core/kernel.h"
#include "runtime/core/ndrange.h"

#include <CL/cl_icd.h>

cl_int weft_check_stand_in_launch(cl_context context, cl_kernel kernel,
                                  const struct weft_ndrange *range);

/* Whether a kernel on the device could follow this shared virtual memory pointer. */
cl_int weft_check_stand_in_pointer(cl_context context, const char *pointer);

/* Notes a map of a buffer for writing, unless it overlaps another. An unmap takes the note back. */
cl_int weft_note_written_map(cl_mem buffer, const char *pointer, size_t size);
void weft_forget_written_map(cl_mem buffer, const char *pointer);

/* Makes the calls that came after the platform's version fail. */
void weft_withdraw_newer_calls(cl_icd_dispatch *table);

static inline const char *weft_profile_name(void)
{
    return weft_lacks(WEFT_LACKS_FULL_PROFILE) ? "EMBEDDED_PROFILE" : "FULL_PROFILE";
}

#endif
