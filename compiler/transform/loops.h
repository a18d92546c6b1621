/* Loops in which a work-item should stop for the others. */
#ifndef WEFT_COMPILER_TRANSFORM_LOOPS_H
#define WEFT_COMPILER_TRANSFORM_LOOPS_H

#include "compiler/analysis/shape.h"
#include "compiler/ir/build.h"
#include "compiler/support/job.h"

/* Whether it may go on until another work-item writes something. */
bool weft_loop_waits(const struct weft_flow *flow, const struct weft_loop *loop);
bool weft_any_loop_waits(const struct weft_flow *flow);
/* Has it yield every so many iterations. Later loops must have been done first. */
void weft_add_yield(const struct weft_builder *b, const struct weft_loop *loop);
/* Has each sub-group come together again between a yield and its next operation. */
void weft_add_meetings(const struct weft_job *job, const struct weft_builder *b);
/* Builds the test of whether `condition` holds anywhere in the sub-group. */
LLVMValueRef weft_in_any_lane(const struct weft_builder *b, LLVMValueRef condition);

/* Whether each iteration jumps far ahead in memory that neighbours along x access side by side. */
bool weft_loop_strides(const struct weft_builder *b, const struct weft_shapes *along,
                       const struct weft_loop *loop);

#endif
