/* Clang reads `p->x` by loading all of `*p`, and sets it by loading all, changing a part, and
 * storing all. This finds the components that the program meant. */
#include "compiler/sanitize/sanitizer.h"

enum { MOST_COMPONENTS = 16 };
#define ALL UINT32_MAX

bool weft_is_only_stored_back(LLVMValueRef value, LLVMValueRef address)
{
    LLVMValueRef user = weft_only_user(value);
    if (!user)
        return false;
    if (LLVMIsAStoreInst(user))
        return !LLVMIsALoadInst(value) && weft_address_of(user) == address;
    return (LLVMIsAInsertElementInst(user) || LLVMIsAShuffleVectorInst(user)) &&
           weft_is_vector(LLVMTypeOf(value)) && weft_is_only_stored_back(user, address);
}

static uint32_t component_at(LLVMValueRef index)
{
    int64_t value;
    return weft_constant_integer(index, &value) && value >= 0 && value < MOST_COMPONENTS
               ? 1U << value
               : ALL;
}

static uint32_t taken_by(LLVMValueRef user, LLVMValueRef vector)
{
    if (LLVMIsAExtractElementInst(user))
        return component_at(LLVMGetOperand(user, 1));
    if (!LLVMIsAShuffleVectorInst(user))
        return ALL;
    int count = (int)weft_part_count(LLVMTypeOf(vector));
    uint32_t taken = 0;
    for (unsigned i = 0; i < LLVMGetNumMaskElements(user); i++) {
        int from = LLVMGetMaskValue(user, i);
        if (from != LLVMGetUndefMaskElem() && LLVMGetOperand(user, from / count) == vector)
            taken |= 1U << from % count;
    }
    return taken;
}

/* The components in which `value` may differ from what was loaded from `address`. */
static uint32_t changed_in(LLVMValueRef value, LLVMValueRef address)
{
    if (LLVMIsALoadInst(value))
        return weft_address_of(value) == address && weft_is_only_stored_back(value, address) ? 0
                                                                                             : ALL;
    if (LLVMIsAInsertElementInst(value))
        return changed_in(LLVMGetOperand(value, 0), address) |
               component_at(LLVMGetOperand(value, 2));
    if (!LLVMIsAShuffleVectorInst(value) ||
        LLVMTypeOf(LLVMGetOperand(value, 0)) != LLVMTypeOf(value))
        return ALL;
    uint32_t changed = changed_in(LLVMGetOperand(value, 0), address);
    for (unsigned i = 0; i < LLVMGetNumMaskElements(value); i++)
        changed |= (uint32_t)(LLVMGetMaskValue(value, i) != (int)i) << i;
    return changed;
}

static uint32_t meant_by(LLVMValueRef access)
{
    if (LLVMIsAStoreInst(access))
        return changed_in(LLVMGetOperand(access, 0), weft_address_of(access));
    if (weft_is_only_stored_back(access, weft_address_of(access)))
        return ALL;
    uint32_t taken = 0;
    WEFT_EACH_USE (use, access)
        taken |= taken_by(LLVMGetUser(use), access);
    return taken;
}

void weft_survey_components(struct weft_sanitizer *s, const struct weft_list *all)
{
    for (size_t i = 0; i < all->count; i++) {
        LLVMValueRef access = all->items[i];
        LLVMTypeRef type = weft_address_of(access) ? weft_accessed_type(access) : NULL;
        if (!type || !weft_is_vector(type) || weft_part_count(type) > MOST_COMPONENTS)
            continue;
        uint32_t whole = (1U << weft_part_count(type)) - 1, meant = meant_by(access) & whole;
        uint64_t bits = LLVMSizeOfTypeInBits(s->b.layout, weft_element_type(type));
        if (!meant || meant == whole || bits % 8)
            continue;
        struct weft_components *components = WEFT_NEW(struct weft_components, 1);
        *components = (struct weft_components){.mask = meant, .bytes = bits / 8};
        weft_map_put(&s->components, access, components);
    }
}
