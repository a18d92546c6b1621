/* Adds the stops that the kernel did not ask for. Needs and keeps: canonical form. */
#include "compiler/lower/primitives.h"

#include "compiler/analysis/axes.h"
#include "compiler/analysis/waits.h"
#include "compiler/stages.h"
#include "compiler/transform/loops.h"

/* Each region copies the blocks that it reaches. */
enum { MOST_COPIES = 3 };

static void stop_at_start(const struct weft_builder *b, const struct weft_block *block,
                          const char *name)
{
    LLVMValueRef first = LLVMGetFirstInstruction(block->ref);
    while (LLVMIsAPHINode(first))
        first = LLVMGetNextInstruction(first);
    weft_build_before(b, first);
    weft_mark_stop(b, name);
}

static bool add_yields(const struct weft_builder *b, const struct weft_flow *flow)
{
    struct weft_list waiting = {0};
    for (size_t i = flow->loops.count; i-- > 1;)
        if (weft_loop_waits(flow, flow->loops.items[i]))
            weft_list_add(&waiting, flow->loops.items[i]);
    for (size_t i = 0; i < waiting.count; i++)
        weft_add_yield(b, waiting.items[i]);
    return waiting.count;
}

/* A kernel that uses y is better served by a tile of several rows. */
static void add_locksteps(const struct weft_job *job, const struct weft_builder *b,
                          struct weft_flow *flow)
{
    const struct weft_body *body = job->body;
    if (!weft_knows(job, WEFT_FACT_HOT) || body->scalar || body->sub_groups || body->transposed ||
        flow->loops.count == 1 || weft_uses_input(body->function, WEFT_IN_GLOBAL_ID + 1) ||
        weft_uses_input(body->function, WEFT_IN_LOCAL_ID + 1))
        return;
    const struct weft_shapes *along = weft_shapes_in_group(job, flow, 0);
    for (size_t i = 1; i < flow->loops.count; i++) {
        const struct weft_loop *loop = flow->loops.items[i];
        if (weft_loop_strides(b, along, loop))
            stop_at_start(b, loop->header, WEFT_LOCKSTEP);
    }
}

static LLVMValueRef last_stop(const struct weft_block *block)
{
    LLVMValueRef found = NULL;
    WEFT_EACH_INSTRUCTION (instruction, block->ref)
        if (weft_calls(instruction, WEFT_ANY_STOP))
            found = instruction;
    return found;
}

/* Keeps the code linear in size where barriers are conditional. */
static void limit_copies(const struct weft_job *job, const struct weft_builder *b,
                         struct weft_flow *flow)
{
    const struct weft_shapes *group = NULL;
    struct weft_list *leaving = WEFT_NEW(struct weft_list, flow->block_count);
    for (size_t i = 0; i < flow->block_count; i++) {
        struct weft_block *block = flow->blocks[i];
        struct weft_list *regions = &leaving[i];
        for (size_t k = 0; k < block->predecessors.count; k++) {
            const struct weft_list *from =
                &leaving[((struct weft_block *)block->predecessors.items[k])->index];
            for (size_t r = 0; r < from->count && regions->count <= MOST_COPIES; r++)
                if (!weft_list_has(regions, from->items[r]))
                    weft_list_add(regions, from->items[r]);
        }
        if (regions->count > MOST_COPIES) {
            group = group ? group : weft_shapes_in_group(job, flow, WEFT_EVERY_AXIS);
            if (weft_is_convergent(group->schedule, block))
                stop_at_start(b, block, WEFT_BARRIER);
        }
        if (i == 0 || last_stop(block)) {
            regions->count = 0;
            weft_list_add(regions, block);
        }
    }
}

bool weft_add_stops(struct weft_job *job)
{
    struct weft_body *body = job->body;

    struct weft_flow *flow = weft_find_flow(body->function, weft_knows(job, WEFT_FACT_HOT));
    body->traits = weft_find_traits(job->module);
    struct weft_builder b;
    weft_builder_open(&b, job->module);
    body->waits = add_yields(&b, flow);
    if (body->waits && body->sub_groups)
        weft_add_meetings(job, &b);
    if (!body->waits && weft_has_barriers(job))
        limit_copies(job, &b, flow);
    if (!body->waits)
        add_locksteps(job, &b, flow);
    weft_builder_close(&b);
    return true;
}
