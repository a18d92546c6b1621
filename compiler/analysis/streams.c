#include "compiler/analysis/streams.h"

#include "compiler/analysis/effects.h"
#include "compiler/ir/offset.h"
#include "compiler/ir/origin.h"
#include "compiler/target/tuning.h"

#include <stdlib.h>

static bool shows_item_order(LLVMValueRef instruction)
{
    if (weft_address_of(instruction))
        return !weft_is_plain_access(instruction);
    return LLVMIsACallInst(instruction) && !LLVMIsAIntrinsicInst(instruction) &&
           weft_has_effect(instruction);
}

static bool may_be_near(const struct weft_split_address *a, const struct weft_split_address *b)
{
    if (!weft_same_base(a, b))
        return weft_origin_of(a->base.root).object == weft_origin_of(b->base.root).object;
    return (uint64_t)a->offset - (uint64_t)b->offset + WEFT_FAR_BYTES < 2ULL * WEFT_FAR_BYTES;
}

static void count_if_far(struct weft_split_address *runs, unsigned *count, LLVMValueRef address)
{
    if (*count == WEFT_MOST_STREAMS)
        return;
    runs[*count] = weft_split_off_offset(address);
    for (unsigned i = 0; i < *count; i++)
        if (may_be_near(&runs[*count], &runs[i]))
            return;
    ++*count;
}

struct weft_streams weft_find_streams(const struct weft_shapes *along)
{
    const struct weft_flow *flow = along->request.subject.flow;
    struct weft_streams streams = {0};
    if (flow->loops.count > 1)
        return streams;
    struct weft_list all = weft_instructions(flow->function);
    struct weft_split_address runs[WEFT_MOST_STREAMS];
    struct weft_map buffers = {0};
    for (size_t i = 0; i < all.count; i++) {
        if (shows_item_order(all.items[i]))
            return (struct weft_streams){0};
        LLVMValueRef address = weft_address_of(all.items[i]);
        if (!address)
            continue;
        struct weft_shape shape = weft_shape_of(along, address);
        struct weft_origin origin = weft_origin_of(address);
        if (!shape.stride || origin.space != WEFT_GLOBAL || !origin.object)
            continue;
        if (LLVMIsALoadInst(all.items[i]) && weft_is_affine(shape))
            count_if_far(runs, &streams.far_apart, address);
        if (weft_map_mark(&buffers, origin.object))
            streams.item_bytes +=
                llabs(shape.stride) < WEFT_CACHE_LINE ? llabs(shape.stride) : WEFT_CACHE_LINE;
    }
    streams.buffers = buffers.count;
    return streams;
}
