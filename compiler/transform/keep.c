/* Saves values where a region ends and restores them where one starts. */
#include "compiler/transform/live.h"
#include "compiler/transform/storage.h"

#define KEPT "weft.kept"

LLVMValueRef weft_shared_address(const struct weft_builder *b, enum weft_input copy,
                                 const struct weft_shared_slot *slot)
{
    return weft_advance_by(b, LLVMGetParam(weft_current_function(b), copy), (int64_t)slot->offset);
}

static LLVMValueRef mark(const struct weft_keeper *k, LLVMValueRef access)
{
    weft_tag_access(k->job, k->b, access, (struct weft_origin){.space = WEFT_PRIVATE});
    weft_tag(access, KEPT);
    return access;
}

/* Loads come first, in the entry block, so their addresses serve the stores as well. */
LLVMValueRef weft_load_item(struct weft_keeper *k, struct weft_item_slot *slot, LLVMTypeRef type)
{
    LLVMValueRef address = weft_private_address(k->b, WEFT_IN_ITEM_BLOCK, slot->offset, slot->size);
    weft_map_put(&k->addresses, slot, address);
    return mark(k, weft_load(k->b, type, address, 1));
}

void weft_store_item(struct weft_keeper *k, struct weft_item_slot *slot, LLVMValueRef value)
{
    LLVMValueRef address = weft_map_get(&k->addresses, slot);
    if (!address)
        address = weft_private_address(k->b, WEFT_IN_ITEM_BLOCK, slot->offset, slot->size);
    mark(k, weft_store(k->b, value, address, 1));
}

static LLVMValueRef add_strides(const struct weft_keeper *k, const struct weft_crossing *crossing,
                                LLVMValueRef value, int sign)
{
    const struct weft_builder *b = k->b;
    bool is_pointer = weft_is_pointer(crossing->stored);
    for (unsigned axis = 0; axis < 3; axis++) {
        if (!crossing->strides[axis])
            continue;
        enum weft_input ids = k->job->body->merges_groups ? WEFT_IN_GLOBAL_ID : WEFT_IN_LOCAL_ID;
        LLVMValueRef id = weft_resize(b, LLVMGetParam(weft_current_function(b), ids + axis),
                                      is_pointer ? b->i64 : crossing->stored, true);
        LLVMValueRef term = weft_binary_constant(
            b, LLVMMul, id, (int64_t)((uint64_t)sign * crossing->strides[axis]));
        value = is_pointer ? weft_advance(b, value, term) : weft_binary(b, LLVMAdd, value, term);
    }
    return value;
}

LLVMValueRef weft_restore(struct weft_keeper *k, const struct weft_point *point,
                          const struct weft_crossing *crossing)
{
    const struct weft_builder *b = k->b;
    LLVMTypeRef type = LLVMTypeOf(crossing->value);
    bool shared = crossing->keeping == WEFT_SHARED;
    LLVMValueRef value =
        shared ? weft_load(b, crossing->stored,
                           weft_shared_address(b, WEFT_IN_SHARED_BEFORE,
                                               weft_map_get(&point->shared, crossing)),
                           1)
               : weft_load_item(k, crossing->slot, crossing->stored);
    if (weft_is_pointer(type) && weft_origin_of(crossing->value).small)
        weft_declare_origin(value, WEFT_ORIGIN_SMALL);
    if (shared)
        value = add_strides(k, crossing, value, 1);
    if (type == crossing->stored)
        return value;
    if (type == b->i1)
        return weft_compare_constant(b, LLVMIntSLT, value, 0);
    value = LLVMBuildTrunc(b->ir, value, type, "");
    LLVMSetNSW(value, true);
    return value;
}

void weft_save(struct weft_keeper *k, const struct weft_point *point,
               const struct weft_crossing *crossing, LLVMValueRef value)
{
    const struct weft_builder *b = k->b;
    if (LLVMTypeOf(value) != crossing->stored)
        value = weft_resize(b, value, crossing->stored, true);
    if (crossing->keeping == WEFT_PER_ITEM)
        weft_store_item(k, crossing->slot, value);
    else
        weft_store(
            b, add_strides(k, crossing, value, -1),
            weft_shared_address(b, WEFT_IN_SHARED_AFTER, weft_map_get(&point->shared, crossing)),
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
