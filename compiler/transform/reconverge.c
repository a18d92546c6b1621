/* When some lanes of a sub-group yield, the others go on, as the holder of a lock must. They may
 * not go as far as a sub-group operation, which would take the missing lanes for inactive. */
#include "compiler/analysis/axes.h"
#include "compiler/emit/widen.h"
#include "compiler/lower/primitives.h"
#include "compiler/transform/loops.h"

static bool needs_all_lanes(LLVMValueRef instruction)
{
    return weft_is_sub_group_call(instruction) || weft_calls(instruction, WEFT_SUB_GROUP_BARRIER);
}

/* Returns whether lanes that come to the block at different times also leave it so. */
static bool meet_in(const struct weft_builder *b, const struct weft_schedule *schedule,
                    const struct weft_block *block)
{
    WEFT_EACH_INSTRUCTION (instruction, block->ref) {
        if (weft_calls(instruction, WEFT_BARRIER))
            return false;
        if (needs_all_lanes(instruction)) {
            weft_build_before(b, instruction);
            weft_mark_stop(b, WEFT_MEETING);
            return !weft_is_convergent(schedule, block);
        }
    }
    return true;
}

void weft_add_meetings(const struct weft_job *job, const struct weft_builder *b)
{
    struct weft_flow *flow = weft_find_flow(job->body->function, false);
    const struct weft_schedule *schedule =
        weft_shapes_along_lanes(job, flow, job->sub_group_size, false)->schedule;
    struct weft_list parted = {0};
    struct weft_map seen = {0};
    for (size_t i = 0; i < flow->block_count; i++)
        if (weft_calls(LLVMGetFirstInstruction(flow->blocks[i]->ref), WEFT_YIELD) &&
            !weft_is_convergent(schedule, flow->blocks[i]))
            weft_list_add(&parted, flow->blocks[i]);
    while (parted.count) {
        struct weft_block *block = parted.items[--parted.count];
        if (!weft_map_mark(&seen, block) || !meet_in(b, schedule, block))
            continue;
        for (size_t i = 0; i < block->successors.count; i++)
            weft_list_add(&parted, block->successors.items[i]);
    }
}

LLVMValueRef weft_in_any_lane(const struct weft_builder *b, LLVMValueRef condition)
{
    LLVMValueRef ballot = LLVMGetNamedFunction(b->module, "__weft_ballot");
    if (!ballot) {
        ballot = LLVMAddFunction(b->module, "__weft_ballot",
                                 LLVMFunctionType(b->i64, (LLVMTypeRef[]){b->i1}, 1, false));
        weft_add_attribute(ballot, LLVMAttributeFunctionIndex, "convergent", 0);
    }
    return weft_compare_constant(b, LLVMIntNE, weft_call(b, ballot, &condition, 1), 0);
}
