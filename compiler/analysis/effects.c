#include "compiler/analysis/effects.h"

#include "compiler/bridge/utilities.h"
#include "compiler/ir/inputs.h"
#include "compiler/ir/origin.h"

bool weft_has_effect(LLVMValueRef instruction)
{
    if (!weft_llvm_may_write(instruction) || weft_is_hint(instruction))
        return false;
    if (!weft_is_plain_access(instruction))
        return true;
    LLVMValueRef object = weft_origin_of(weft_address_of(instruction)).object;
    return !weft_is_input(object, WEFT_IN_TILE_BLOCK) &&
           !weft_is_input(object, WEFT_IN_SHARED_AFTER);
}

bool weft_block_has_effect(const struct weft_block *block)
{
    WEFT_EACH_INSTRUCTION (instruction, block->ref)
        if (weft_has_effect(instruction))
            return true;
    return false;
}

static bool reaches_effect(const struct weft_block *block, struct weft_map *seen)
{
    if (!weft_map_mark(seen, (void *)block))
        return false;
    for (size_t i = 0; i < block->successors.count; i++)
        if (reaches_effect(block->successors.items[i], seen))
            return true;
    return weft_block_has_effect(block);
}

bool weft_reaches_effect(const struct weft_block *block)
{
    return reaches_effect(block, &(struct weft_map){0});
}
