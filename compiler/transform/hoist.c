/* Moves the values that a tile speculates on ahead of the region's first effect, where it can still
 * bail out. Keeps: all shapes. */
#include "compiler/analysis/effects.h"
#include "compiler/bridge/utilities.h"
#include "compiler/transform/transform.h"

static void hoist(LLVMValueRef value, struct weft_map *above, LLVMValueRef position)
{
    if (!LLVMIsAInstruction(value) || !weft_map_mark(above, value))
        return;
    for (unsigned i = 0; i < weft_operand_count(value); i++)
        hoist(LLVMGetOperand(value, i), above, position);
    weft_llvm_move_before(value, position);
}

void weft_hoist_speculation(const struct weft_shapes *shapes)
{
    struct weft_map above = {0};
    LLVMValueRef position = LLVMGetFirstInstruction(shapes->request.subject.flow->blocks[0]->ref);
    for (; !weft_has_effect(position) && !LLVMIsATerminatorInst(position);
         position = LLVMGetNextInstruction(position))
        weft_map_mark(&above, position);
    struct weft_list all = weft_instructions(shapes->request.subject.flow->function);
    for (size_t i = 0; i < all.count; i++)
        if (weft_shape_of(shapes, all.items[i]).speculated &&
            !weft_map_get(&shapes->early, all.items[i]))
            hoist(all.items[i], &above, position);
}
