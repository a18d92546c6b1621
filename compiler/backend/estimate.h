/* The CPU's own estimate of 1/sqrt(x). */
#ifndef WEFT_COMPILER_BACKEND_ESTIMATE_H
#define WEFT_COMPILER_BACKEND_ESTIMATE_H

#include "compiler/backend/machine.h"
#include "compiler/ir/build.h"

#define WEFT_RSQRT_ESTIMATE "__weft_rsqrt_estimate"

/* Of a float, or a vector of a power of two of them. */
LLVMValueRef weft_estimate_rsqrt(const struct weft_machine *machine, const struct weft_builder *b,
                                 LLVMValueRef x);

#endif
