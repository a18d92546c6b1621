#ifndef WEFT_COMPILER_ANALYSIS_STEPS_H
#define WEFT_COMPILER_ANALYSIS_STEPS_H

#include "compiler/ir/flow.h"

/* Roughly how much a value changes in each iteration. It is for choices, never for proofs. */
double weft_step_in_loop(const struct weft_flow *flow, const struct weft_loop *loop,
                         LLVMValueRef value);
unsigned weft_likely_trips(const struct weft_loop *loop);

#endif
