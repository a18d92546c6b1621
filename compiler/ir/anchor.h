/* A pointer into a small object as an anchor, which is the object's start, and a 32-bit offset.
 *
 * On its way to an access, a pointer may stray far outside its object, as in `(slice -
 * first)[key]`. The access itself lies inside, so the sum of all offsets from the anchor fits 32
 * bits, and any part of that sum may wrap. */
#ifndef WEFT_COMPILER_IR_ANCHOR_H
#define WEFT_COMPILER_IR_ANCHOR_H

#include "abi/facts.h"
#include "compiler/ir/build.h"

/* Half of what WEFT_SMALL_LIMIT leaves below 2^31. The other half is for a tile's lanes. */
#define WEFT_SHORT_BYTES (((INT64_C(1) << 31) - (int64_t)WEFT_SMALL_LIMIT) / 2)

/* Tags a load that gives an anchor. */
#define WEFT_ANCHOR "weft.anchor"

/* Whether a pointer is at most a short constant away from the start of a small object. */
bool weft_is_anchor(LLVMValueRef pointer);
/* Without the casts and short constant offsets that it ends with, which go to `*bytes`. */
LLVMValueRef weft_strip_short_offsets(LLVMValueRef pointer, int64_t *bytes);
/* Whether a getelementptr adds one index of up to 32 bits to an anchor. */
bool weft_is_anchored(LLVMValueRef gep);

struct weft_anchored {
    LLVMValueRef anchor, offset;
};
/* Builds both beside the pointer's own arithmetic, and moves the builder. `built` remembers what
 * earlier calls have built. */
struct weft_anchored weft_anchor(const struct weft_builder *b, struct weft_map *built,
                                 LLVMValueRef pointer);
/* Likewise an index, modulo 2^32. */
LLVMValueRef weft_narrow_index(const struct weft_builder *b, struct weft_map *built,
                               LLVMValueRef index);

#endif
