#ifndef WEFT_COMPILER_ANALYSIS_STEPS_H
#define WEFT_COMPILER_ANALYSIS_STEPS_H

#include "compiler/ir/flow.h"

/* Roughly how much a value changes in each iteration. It is for choices, never for proofs. */
double weft_step_in_loop(const struct weft_flow *flow, const struct weft_loop *loop,
                         LLVMValueRef value);
unsigned weft_likely_trips(const struct weft_loop *loop);

/* What an integer phi grows by in each iteration, if that is always the same; else null. */
LLVMValueRef weft_counter_step(const struct weft_flow *flow, const struct weft_loop *loop,
                               LLVMValueRef phi);
/* Whether a header's phi is shifted right by one in each iteration, as a set of flags is, and does
 * not run out of bits. */
bool weft_is_shifting_phi(const struct weft_loop *loop, LLVMValueRef phi);

#endif
