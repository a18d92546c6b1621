/* Guesses about IDs that nearly every tile bears out: `id < n` is the same in all lanes, and
 * `clamp(id, ...)`, `id % width` and `id & mask` still count up. A fast tile tests each guess with
 * a few scalar instructions and gives up if one fails, and the safe tile runs those work-items from
 * the start. So guesses are only made before the region has had any effect. */
#ifndef WEFT_COMPILER_ANALYSIS_SPECULATION_H
#define WEFT_COMPILER_ANALYSIS_SPECULATION_H

#include "compiler/analysis/shape.h"

/* Tags a comparison of varying values that is expected to be the same in all lanes. */
#define WEFT_COHERENT "weft.coherent"

/* For a condition that leads to rare blocks: the value that it has as a rule. Else -1. */
int weft_usual_outcome(const struct weft_flow *flow, LLVMValueRef condition);

bool weft_is_min_or_max(LLVMValueRef value);
bool weft_is_commutative(LLVMValueRef value); /* among the operations that are guessed */

/* What a tile writes to its own block is lost with it, and every tile writes the same shared
 * values, so neither counts. */
bool weft_has_effect(LLVMValueRef instruction);
/* Fills in `early` and `movable`. */
void weft_find_guessable(struct weft_shapes *shapes);
/* Moves the guesses that follow an effect to the region's start. All shapes stay true. */
void weft_hoist_guesses(const struct weft_shapes *shapes);
/* Improves `shape` if the instruction is worth a guess. */
void weft_guess_shape(const struct weft_shapes *shapes, LLVMValueRef value,
                      struct weft_shape *shape);

#endif
