#include "compiler/transform/keep.h"

#include "compiler/ir/anchor.h"
#include "compiler/lower/lower.h"
#include "compiler/transform/storage.h"

#define KEPT "weft.kept"

LLVMValueRef weft_shared_address(const struct weft_builder *b, enum weft_input copy,
                                 const struct weft_shared_slot *slot)
{
    return weft_advance_by(b, LLVMGetParam(weft_current_function(b), copy), (int64_t)slot->offset);
}

static LLVMValueRef mark(const struct weft_keeper *k, LLVMValueRef access)
{
    weft_tag_private_access(k->b, access);
    weft_tag(access, KEPT);
    return access;
}

/* Loads come first, in the entry block, so their addresses serve the stores as well. */
LLVMValueRef weft_load_item(struct weft_keeper *k, struct weft_item_slot *slot, LLVMTypeRef type)
{
    LLVMValueRef address = weft_lane_share(k->b, WEFT_IN_ITEM_BLOCK, slot->offset, slot->size);
    weft_map_put(&k->addresses, slot, address);
    return mark(k, weft_load(k->b, type, address, 1));
}

void weft_store_item(struct weft_keeper *k, struct weft_item_slot *slot, LLVMValueRef value)
{
    LLVMValueRef address = weft_map_get(&k->addresses, slot);
    if (!address)
        address = weft_lane_share(k->b, WEFT_IN_ITEM_BLOCK, slot->offset, slot->size);
    mark(k, weft_store(k->b, value, address, 1));
}

static LLVMValueRef add_strides(const struct weft_keeper *k, const struct weft_live_value *live,
                                LLVMValueRef value, int sign)
{
    const struct weft_builder *b = k->b;
    bool is_pointer = weft_is_pointer(LLVMTypeOf(value));
    for (unsigned axis = 0; axis < 3; axis++) {
        if (!live->strides[axis])
            continue;
        LLVMValueRef id =
            weft_resize(b, LLVMGetParam(weft_current_function(b), WEFT_IN_POSITION + axis),
                        is_pointer ? b->i64 : LLVMTypeOf(value), true);
        LLVMValueRef term =
            weft_binary_constant(b, LLVMMul, id, (int64_t)((uint64_t)sign * live->strides[axis]));
        value = is_pointer ? weft_advance(b, value, term) : weft_binary(b, LLVMAdd, value, term);
    }
    return value;
}

LLVMValueRef weft_restore(struct weft_keeper *k, const struct weft_point *point,
                          const struct weft_live_value *live)
{
    const struct weft_builder *b = k->b;
    LLVMTypeRef type = LLVMTypeOf(live->value);
    bool shared = weft_keeping_at(point, live) == WEFT_SHARED;
    LLVMTypeRef saved = weft_saved_type(b, live, weft_keeping_at(point, live));
    LLVMValueRef value = shared ? weft_load(b, saved,
                                            weft_shared_address(b, WEFT_IN_SHARED_BEFORE,
                                                                weft_map_get(&point->shared, live)),
                                            1)
                                : weft_load_item(k, live->slot, saved);
    if (weft_is_pointer(type) && weft_origin_of(live->value).small)
        weft_declare_origin(value, WEFT_ORIGIN_SMALL);
    if (weft_is_pointer(type) && weft_is_anchor(live->value))
        weft_tag(value, WEFT_ANCHOR);
    if (!shared && live->likely_stride)
        weft_set_note(value, WEFT_LIKELY_STRIDE, live->likely_stride);
    if (shared)
        value = add_strides(k, live, value, 1);
    if (type == saved)
        return value;
    if (type == b->i1)
        return weft_compare_constant(b, LLVMIntSLT, value, 0);
    value = LLVMBuildTrunc(b->ir, value, type, "");
    LLVMSetNSW(value, true);
    return value;
}

void weft_save(struct weft_keeper *k, const struct weft_point *point,
               const struct weft_live_value *live, LLVMValueRef value)
{
    const struct weft_builder *b = k->b;
    LLVMTypeRef saved = weft_saved_type(b, live, weft_keeping_at(point, live));
    if (LLVMTypeOf(value) != saved)
        value = weft_resize(b, value, saved, true);
    if (weft_keeping_at(point, live) == WEFT_PER_ITEM)
        weft_store_item(k, live->slot, value);
    else
        weft_store(b, add_strides(k, live, value, -1),
                   weft_shared_address(b, WEFT_IN_SHARED_AFTER, weft_map_get(&point->shared, live)),
                   1);
}

void weft_drop_needless_saves(LLVMValueRef region)
{
    struct weft_list all = weft_instructions(region);
    for (size_t i = 0; i < all.count; i++) {
        LLVMValueRef store = all.items[i];
        if (!LLVMIsAStoreInst(store) || !weft_is_tagged(store, KEPT))
            continue;
        LLVMValueRef value = LLVMGetOperand(store, 0);
        if (LLVMIsALoadInst(value) && weft_address_of(value) == weft_address_of(store))
            LLVMInstructionEraseFromParent(store);
    }
}
