/* Saves values where a region ends, and restores them where one starts. */
#ifndef WEFT_COMPILER_TRANSFORM_KEEP_H
#define WEFT_COMPILER_TRANSFORM_KEEP_H

#include "compiler/transform/live.h"

struct weft_keeper {
    const struct weft_builder *b;
    struct weft_map addresses; /* item slot -> its address in this region */
};

LLVMValueRef weft_shared_address(const struct weft_builder *b, enum weft_input copy,
                                 const struct weft_shared_slot *slot);
LLVMValueRef weft_load_item(struct weft_keeper *k, struct weft_item_slot *slot, LLVMTypeRef type);
void weft_store_item(struct weft_keeper *k, struct weft_item_slot *slot, LLVMValueRef value);
/* For values that are not recomputed. */
LLVMValueRef weft_restore(struct weft_keeper *k, const struct weft_point *point,
                          const struct weft_live_value *live);
void weft_save(struct weft_keeper *k, const struct weft_point *point,
               const struct weft_live_value *live, LLVMValueRef value);
/* Deletes saves of what was restored from the same place. */
void weft_drop_needless_saves(LLVMValueRef region);

#endif
