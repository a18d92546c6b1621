/* Places in the thread's scratch memory. */
#ifndef WEFT_COMPILER_TRANSFORM_STORAGE_H
#define WEFT_COMPILER_TRANSFORM_STORAGE_H

#include "compiler/analysis/arrays.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inputs.h"

static inline uint64_t weft_round_up(uint64_t value, uint64_t multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}

/* Returns the offset of `bytes` more after the `*used` so far. */
static inline uint64_t weft_reserve(uint64_t *used, uint64_t bytes, uint64_t alignment)
{
    *used = weft_round_up(*used, alignment) + bytes;
    return *used - bytes;
}

/* The current lane's `unit` bytes at `offset` in its share of a block, where the lanes' units lie
 * side by side. `block` is WEFT_IN_TILE_BLOCK, WEFT_IN_ITEM_BLOCK or WEFT_IN_LOCAL_VARIABLES. */
LLVMValueRef weft_lane_share(const struct weft_builder *b, enum weft_input block, uint64_t offset,
                             uint64_t unit);

/* Moves an array's accesses to such a share, which the builder's position must dominate. */
void weft_interleave(const struct weft_builder *b, struct weft_array array, enum weft_input block,
                     uint64_t offset);

#endif
