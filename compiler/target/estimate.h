/* The CPU's own estimate of 1/sqrt(x). */
#ifndef WEFT_COMPILER_TARGET_ESTIMATE_H
#define WEFT_COMPILER_TARGET_ESTIMATE_H

#include "compiler/ir/build.h"
#include "compiler/target/machine.h"

#define WEFT_RSQRT_ESTIMATE "__weft_rsqrt_estimate"

/* Of a float, or a vector of a power of two of them. */
LLVMValueRef weft_estimate_rsqrt(const struct weft_machine *machine, const struct weft_builder *b,
                                 LLVMValueRef x);

#endif
