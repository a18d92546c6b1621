/* Loops in which a work-item should stop for the others. */
#ifndef WEFT_COMPILER_REGIONS_LOOPS_H
#define WEFT_COMPILER_REGIONS_LOOPS_H

#include "compiler/ir/build.h"
#include "compiler/vectorise/shape.h"

/* Whether it may go on until another work-item writes something. */
bool weft_loop_waits(const struct weft_flow *flow, const struct weft_loop *loop);
/* Has it yield every so many iterations. Later loops must have been done first. */
void weft_add_yield(const struct weft_builder *b, const struct weft_loop *loop);

/* Whether each iteration jumps far ahead in memory that neighbours along x access side by side. */
bool weft_loop_strides(const struct weft_builder *b, const struct weft_shapes *along,
                       const struct weft_loop *loop);

#endif
