/* Turns a test such as `id < stride` into the end of the row's loop. The first item to fail it
 * raises a flag; that is right if all later items fail it too and such items do nothing. */
#include "compiler/analysis/axes.h"
#include "compiler/analysis/effects.h"
#include "compiler/bridge/utilities.h"
#include "compiler/transform/keep.h"

/* Which successor an item and all those after it along x take, or -1. */
static int lasting_successor(const struct weft_shapes *along, LLVMValueRef test)
{
    if (!LLVMIsAICmpInst(test))
        return -1;
    unsigned moving = weft_is_uniform(along, LLVMGetOperand(test, 0));
    struct weft_shape shape = weft_shape_of(along, LLVMGetOperand(test, moving));
    LLVMValueRef limit = LLVMGetOperand(test, !moving);
    if (shape.kind != WEFT_EXACT || shape.stride <= 0 || !weft_is_uniform(along, limit) ||
        !weft_is_integer(LLVMTypeOf(limit)))
        return -1;
    /* Only narrow values are known not to wrap; a wide one must have its top bit clear. */
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(test);
    if ((predicate < LLVMIntSGT || LLVMGetIntTypeWidth(LLVMTypeOf(limit)) == 64) &&
        !weft_llvm_is_non_negative(test, moving))
        return -1;
    switch (predicate) {
    case LLVMIntEQ: return LLVMIsNull(limit) ? 1 : -1;
    case LLVMIntNE: return LLVMIsNull(limit) ? 0 : -1;
    case LLVMIntSLT:
    case LLVMIntSLE:
    case LLVMIntULT:
    case LLVMIntULE: return !moving;
    default: return (int)moving;
    }
}

static void raise_flag(struct weft_regions *regions, const struct weft_builder *b,
                       struct weft_region *region, LLVMValueRef branch, int successor)
{
    if (!region->row_ends)
        region->row_ends = weft_new_shared_slot(regions, b, b->i8);
    weft_build_before(b, branch);
    LLVMBasicBlockRef from = LLVMGetInstructionParent(branch),
                      to = LLVMGetSuccessor(branch, successor);
    LLVMBasicBlockRef edge = weft_llvm_split_edge(from, to);
    weft_build_before(b, LLVMGetBasicBlockTerminator(edge));
    weft_store(b, weft_integer(b->i8, 1),
               weft_shared_address(b, WEFT_IN_SHARED_AFTER, region->row_ends), 1);
}

static void end_rows_in(struct weft_regions *regions, const struct weft_builder *b,
                        struct weft_region *region)
{
    struct weft_flow *flow = weft_find_flow(region->function, false);
    const struct weft_shapes *along =
        weft_shapes_in_group((struct weft_subject){.flow = flow, .space = &region->space}, 0);
    /* Whether all items of a row leave a block the same way, having done nothing so far. */
    bool *idle = WEFT_NEW(bool, flow->block_count);
    for (size_t i = 0; i < flow->block_count; i++) {
        const struct weft_block *block = flow->blocks[i];
        bool quiet = !block->loop->depth && !weft_block_has_effect(block);
        for (size_t k = 0; k < block->predecessors.count; k++)
            quiet &= idle[((struct weft_block *)block->predecessors.items[k])->index];
        idle[i] = quiet && !along->schedule->divergent_branch[i];
        if (!quiet || idle[i])
            continue;
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block->ref);
        int successor = lasting_successor(along, LLVMGetCondition(branch));
        if (successor >= 0 && !weft_reaches_effect(block->successors.items[successor]))
            raise_flag(regions, b, region, branch, successor);
    }
}

void weft_end_rows_early(struct weft_regions *regions)
{
    struct weft_builder b;
    weft_builder_open(&b, LLVMGetGlobalParent(regions->items[0].function));
    for (size_t i = 0; i < regions->count; i++)
        end_rows_in(regions, &b, &regions->items[i]);
    weft_builder_close(&b);
}
