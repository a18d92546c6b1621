#include "compiler/analysis/packing.h"

#include "compiler/analysis/aliasing.h"
#include "compiler/analysis/axes.h"
#include "compiler/analysis/steps.h"
#include "compiler/analysis/walks.h"
#include "compiler/bridge/utilities.h"
#include "compiler/ir/origin.h"
#include "compiler/ir/sync.h"
#include "compiler/target/tuning.h"

#include <llvm-c/Target.h>

struct search {
    const struct weft_flow *flow;
    const struct weft_shapes *axes[3];
    const struct weft_map *racy;
    const struct weft_loop *loop;
};

static bool comes_from_counters(const struct search *s, LLVMValueRef value, struct weft_map *seen)
{
    if (!weft_is_in_loop(s->flow, s->loop, value) || !weft_map_mark(seen, value))
        return true;
    if (LLVMIsAPHINode(value))
        return weft_counter_step(s->flow, s->loop, value);
    if (weft_llvm_may_read(value) || !weft_llvm_is_speculatable(value))
        return false;
    for (unsigned i = 0; i < weft_operand_count(value); i++)
        if (!comes_from_counters(s, LLVMGetOperand(value, i), seen))
            return false;
    return true;
}

static bool is_packable(const struct search *s, LLVMValueRef load)
{
    if (!LLVMIsALoadInst(load) || !weft_is_plain_access(load) || weft_map_get(s->racy, load))
        return false;
    LLVMValueRef address = weft_address_of(load);
    LLVMTypeRef element = weft_element_type(LLVMTypeOf(load));
    return !weft_part_count(element) && !weft_is_pointer(element) &&
           weft_origin_of(address).space == WEFT_GLOBAL && weft_is_scattered(s->axes[0], load) &&
           weft_is_uniform(s->axes[1], address) &&
           (!s->axes[2] || weft_is_uniform(s->axes[2], address)) &&
           comes_from_counters(s, address, &(struct weft_map){0});
}

const struct weft_map *weft_find_packable_loads(struct weft_subject body)
{
    struct weft_map *found = WEFT_NEW(struct weft_map, 1);
    const struct weft_iteration_space *space = body.space;
    if ((space->axis != WEFT_ALONG_X && space->axis != WEFT_ALONG_Y) ||
        space->group[1] < WEFT_FEWEST_SHARING_ROWS || body.flow->loops.count == 1 ||
        weft_has_any_sync(body.flow->function) || weft_uses_sub_groups(body.flow->function))
        return found;
    struct search s = {body.flow, .racy = weft_find_racy_loads(body.flow)};
    body.racy_loads = s.racy;
    for (unsigned axis = 0; axis < 3; axis++)
        s.axes[axis] = axis < 2 || space->group[axis] > 1 ? weft_shapes_in_group(body, axis) : NULL;
    const struct weft_schedule *schedule = weft_shapes_in_group(body, WEFT_EVERY_AXIS)->schedule;
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(body.flow->function));
    uint64_t bytes = 0;
    for (size_t i = 1; i < body.flow->loops.count; i++) {
        const struct weft_loop *loop = s.loop = body.flow->loops.items[i];
        if (loop->depth > 1 || !loop->trips || !weft_is_convergent(schedule, loop->header) ||
            !weft_leaves_only_at_latch(loop))
            continue;
        for (const struct weft_block *block = weft_loop_latch(loop);
             block != loop->header->dominator; block = block->dominator)
            WEFT_EACH_INSTRUCTION (load, block->ref)
                if (block->loop == loop && is_packable(&s, load) &&
                    (bytes += LLVMABISizeOfType(layout, LLVMTypeOf(load)) * loop->trips *
                              space->group[0]) <= WEFT_MOST_PACKED_BYTES)
                    weft_map_mark(found, load);
    }
    return found;
}
