/* Facts about IDs that nearly every tile bears out: `id < n` is the same in all lanes, and
 * `clamp(id, ...)`, `id % width` and `id & mask` still count up. A speculative tile tests each with
 * a few scalar instructions. If one fails it bails out, and the fallback tile runs those work-items
 * from the start. So a test must come before the region has had any effect. */
#ifndef WEFT_COMPILER_ANALYSIS_SPECULATION_H
#define WEFT_COMPILER_ANALYSIS_SPECULATION_H

#include "compiler/analysis/shape.h"

/* Tags a comparison of varying values that is expected to be the same in all lanes. */
#define WEFT_COHERENT "weft.coherent"

/* For a condition that leads to rare blocks: the value that it has as a rule. Else -1. */
int weft_usual_outcome(const struct weft_flow *flow, LLVMValueRef condition);

/* Fills in `early`, `movable` and `abandoned`. */
void weft_find_speculable(struct weft_shapes *shapes);
/* Improves `shape` if the instruction is worth speculating on. */
void weft_speculate_shape(const struct weft_shapes *shapes, LLVMValueRef value,
                          struct weft_shape *shape);

#endif
