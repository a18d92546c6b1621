/* Adds the sync points that are there for speed or for size, and not for what the kernel means. */
#include "compiler/analysis/axes.h"
#include "compiler/analysis/walks.h"
#include "compiler/target/tuning.h"
#include "compiler/transform/transform.h"

static void sync_at_start(const struct weft_block *block, enum weft_sync kind)
{
    struct weft_builder b;
    weft_builder_open(&b, LLVMGetGlobalParent(LLVMGetBasicBlockParent(block->ref)));
    weft_build_at_start(&b, block->ref);
    weft_build_sync(&b, kind);
    weft_builder_close(&b);
}

void weft_run_far_loops_in_lockstep(struct weft_subject body)
{
    const struct weft_shapes *along = weft_shapes_in_group(body, 0);
    for (size_t i = 1; i < body.flow->loops.count; i++) {
        const struct weft_loop *loop = body.flow->loops.items[i];
        if (weft_suits_lockstep(along, loop))
            sync_at_start(loop->header, WEFT_LOCKSTEP);
    }
}

/* The regions that reach a block, named by the blocks where they start. */
struct reaching {
    struct weft_list usual, slow;
};

static void join(struct weft_list *regions, const struct weft_list *more)
{
    for (size_t i = 0; i < more->count && regions->count <= WEFT_MOST_REGION_COPIES; i++)
        if (!weft_list_has(regions, more->items[i]))
            weft_list_add(regions, more->items[i]);
}

static void pass_through(struct reaching *reaching, struct weft_block *block)
{
    WEFT_EACH_INSTRUCTION (instruction, block->ref) {
        enum weft_sync kind = weft_sync_of(instruction);
        if (!kind)
            continue;
        reaching->slow.count = 0;
        if (kind != WEFT_HANDOVER)
            reaching->usual.count = 0;
        weft_list_add(weft_is_slow_path(kind) ? &reaching->slow : &reaching->usual, block);
    }
}

/* Each region copies the blocks that it reaches, so where sync points are conditional the code
 * would grow with the square of their number. */
void weft_bound_region_copies(struct weft_subject body)
{
    const struct weft_flow *flow = body.flow;
    const struct weft_shapes *group = NULL;
    struct reaching *leaving = WEFT_NEW(struct reaching, flow->block_count);
    weft_list_add(&leaving[0].usual, body.flow);
    for (size_t i = 0; i < flow->block_count; i++) {
        struct weft_block *block = flow->blocks[i];
        for (size_t k = 0; k < block->predecessors.count; k++) {
            const struct weft_block *from = block->predecessors.items[k];
            if (from->index >= i)
                continue;
            join(&leaving[i].usual, &leaving[from->index].usual);
            join(&leaving[i].slow, &leaving[from->index].slow);
        }
        if (leaving[i].usual.count > WEFT_MOST_REGION_COPIES) {
            group = group ? group : weft_shapes_in_group(body, WEFT_EVERY_AXIS);
            if (weft_is_convergent(group->schedule, block))
                sync_at_start(block, WEFT_LOCKSTEP);
        }
        if (leaving[i].slow.count > WEFT_MOST_REGION_COPIES)
            sync_at_start(block, WEFT_HANDOVER);
        pass_through(&leaving[i], block);
    }
}
