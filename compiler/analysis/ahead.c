#include "compiler/analysis/ahead.h"

#include "compiler/analysis/axes.h"
#include "compiler/analysis/steps.h"
#include "compiler/analysis/walks.h"
#include "compiler/ir/offset.h"
#include "compiler/ir/origin.h"
#include "compiler/ir/sync.h"
#include "compiler/target/tuning.h"

#include <math.h>
#include <stdlib.h>

static const struct weft_shapes *shapes_along_groups(struct weft_subject body)
{
    struct weft_iteration_space *space = WEFT_NEW(struct weft_iteration_space, 1);
    unsigned run = body.space->run;
    space->strides[0][WEFT_IN_GROUP_ID + run] = 1;
    space->strides[0][WEFT_IN_GLOBAL_ID + run] = (int32_t)body.space->local[run];
    body.space = space;
    return weft_shapes_in_group(body, 0);
}

static struct weft_map find_loops_with_barriers(const struct weft_flow *flow)
{
    struct weft_map loops = {0};
    for (size_t i = 0; i < flow->block_count; i++)
        WEFT_EACH_INSTRUCTION (instruction, flow->blocks[i]->ref)
            for (struct weft_loop *loop = flow->blocks[i]->loop;
                 weft_sync_of(instruction) == WEFT_BARRIER && loop->parent; loop = loop->parent)
                weft_map_mark(&loops, loop);
    return loops;
}

static bool is_new_line(struct weft_list *lines, LLVMValueRef address)
{
    struct weft_split_address *own = WEFT_NEW(struct weft_split_address, 1);
    *own = weft_split_off_offset(address);
    for (size_t i = 0; i < lines->count; i++) {
        const struct weft_split_address *other = lines->items[i];
        if (weft_same_base(own, other) && llabs(own->offset - other->offset) < WEFT_CACHE_LINE)
            return false;
    }
    weft_list_add(lines, own);
    return true;
}

struct weft_list weft_look_ahead(struct weft_subject body)
{
    struct weft_list found = {0}, lines = {0};
    if (body.space->merged && body.space->axis != WEFT_ALONG_GROUPS)
        return found;
    struct weft_map tiled = find_loops_with_barriers(body.flow);
    const struct weft_shapes *groups =
        body.space->merged || !body.space->local[0] ? NULL : shapes_along_groups(body);
    const struct weft_shapes *row = weft_shapes_in_group(body, 0);
    struct weft_list all = weft_instructions(body.flow->function);
    for (size_t i = 0; i < all.count && found.count < WEFT_MOST_PREFETCHES; i++) {
        LLVMValueRef address = weft_address_of(all.items[i]);
        if (!weft_is_plain_access(all.items[i]) || weft_origin_of(address).space != WEFT_GLOBAL)
            continue;
        const struct weft_loop *own = weft_block_of(body.flow, all.items[i])->loop, *loop = own;
        while (loop->parent && !weft_map_get(&tiled, loop))
            loop = loop->parent;
        double step = loop->parent ? weft_step_in_loop(body.flow, loop, address)
                      : groups     ? (double)weft_shape_of(groups, address).stride
                                   : 0;
        bool is_scattered = weft_is_scattered(row, all.items[i]);
        /* The CPU's own prefetcher follows a group of one row that reads in order. */
        if (body.space->local[1] == 1 && !is_scattered &&
            (!loop->parent || step < (double)body.space->local[0] * WEFT_CACHE_LINE))
            continue;
        /* This would prefetch a line for each lane in every iteration. */
        if (is_scattered && own->parent && !loop->parent)
            continue;
        if (!isfinite(step) || fabs(step) < WEFT_CACHE_LINE / 2.0 || fabs(step) > INT32_MAX / 4.0 ||
            !is_new_line(&lines, address))
            continue;
        struct weft_ahead *ahead = WEFT_NEW(struct weft_ahead, 1);
        *ahead = (struct weft_ahead){all.items[i],
                                     (int64_t)(step * ceil(WEFT_PREFETCH_DISTANCE / fabs(step)))};
        weft_list_add(&found, ahead);
    }
    return found;
}
