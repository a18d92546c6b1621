/* The counters of a loop in canonical form. */
#ifndef WEFT_COMPILER_TRANSFORM_COUNTERS_H
#define WEFT_COMPILER_TRANSFORM_COUNTERS_H

#include "compiler/ir/build.h"
#include "compiler/ir/flow.h"

/* Adds a phi that counts the iterations from 0, in 32 bits. */
LLVMValueRef weft_count_iterations(const struct weft_builder *b, const struct weft_loop *loop);
/* Builds the value in some iteration of a phi that counts or shifts. Null for others. */
LLVMValueRef weft_counter_at(const struct weft_builder *b, const struct weft_flow *flow,
                             const struct weft_loop *loop, LLVMValueRef phi,
                             LLVMValueRef iteration);
/* What a header's phi starts as. */
LLVMValueRef weft_first_value(const struct weft_loop *loop, LLVMValueRef phi);

#endif
