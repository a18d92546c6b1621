/* Kernels that were written for CPUs have groups of one work-item, and do their work in loops. The
 * iterations of such a loop can stand in for work-items, if they share nothing but running sums. */
#ifndef WEFT_COMPILER_ANALYSIS_ITERATIONS_H
#define WEFT_COMPILER_ANALYSIS_ITERATIONS_H

#include "compiler/ir/flow.h"

/* An addition, subtraction or multiply-add that takes a sum one step on. */
struct weft_addition {
    LLVMValueRef operation;
    unsigned sum;        /* which operand that is */
    LLVMValueRef select; /* or null: what then chooses between the old sum and the new */
};

struct weft_sum {
    LLVMValueRef phi;
    struct weft_list additions; /* those that an iteration reaches all count, in this order */
};

struct weft_parallel_loop {
    const struct weft_loop *loop;
    struct weft_list sums; /* the header's other phis count or shift; see steps.h */
};

/* Null unless it is an innermost loop of constant length whose iterations can fill lanes. */
const struct weft_parallel_loop *weft_as_parallel_loop(const struct weft_flow *flow,
                                                       const struct weft_loop *loop);

#endif
