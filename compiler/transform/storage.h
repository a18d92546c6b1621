/* Places in the blocks of private memory that body.h describes. */
#ifndef WEFT_COMPILER_TRANSFORM_STORAGE_H
#define WEFT_COMPILER_TRANSFORM_STORAGE_H

#include "compiler/body.h"
#include "compiler/ir/build.h"
#include "compiler/ir/origin.h"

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

/* The current work-item's `unit` bytes at `offset` in its share of a block. The lanes' units lie
 * side by side. `block` is WEFT_IN_TILE_BLOCK or WEFT_IN_ITEM_BLOCK. */
LLVMValueRef weft_private_address(const struct weft_builder *b, enum weft_input block,
                                  uint64_t offset, uint64_t unit);

/* Gives an access the alias information for its origin. */
void weft_tag_access(const struct weft_job *job, const struct weft_builder *b, LLVMValueRef access,
                     struct weft_origin origin);

#endif
