/* Lets a light kernel walk several parts of its buffers in turn. A core's prefetcher runs only so
 * far ahead in each stream, so more streams keep more loads in flight.
 * Needs: tiles chosen. Keeps: the code of each tile. */
#include "compiler/analysis/speculation.h"
#include "compiler/ir/origin.h"
#include "compiler/plan/cost.h"
#include "compiler/stages.h"

#include <stdlib.h>

enum {
    MOST_TRACKED = 24, /* of the 32 streams that a prefetcher follows */
    MOST_STREAMS = 8,
    LARGEST_LIGHT = 250, /* in instructions */
    LEAST_UNCACHED_BYTES = 32 << 20,
    SHORTEST_ROW = 1024, /* in items */
    CACHE_LINE = 64,
};

static bool shows_item_order(LLVMValueRef instruction)
{
    if (weft_address_of(instruction))
        return !weft_is_plain_access(instruction);
    return LLVMIsACallInst(instruction) && !LLVMIsAIntrinsicInst(instruction) &&
           weft_has_effect(instruction);
}

struct walk {
    unsigned buffers;
    uint64_t item_bytes;
};

/* No buffers if the work is heavy, or if users would see the order, as with printf or appending. */
static struct walk find_walk(const struct weft_shapes *along)
{
    struct weft_list all = weft_instructions(along->request.flow->function);
    struct weft_map seen = {0};
    struct walk walk = {0};
    if (all.count > LARGEST_LIGHT || along->request.flow->loops.count > 1 ||
        weft_only_reads_streams(along))
        return walk;
    for (size_t i = 0; i < all.count; i++) {
        LLVMValueRef address = weft_address_of(all.items[i]);
        if (shows_item_order(all.items[i]))
            return (struct walk){0};
        if (!address)
            continue;
        struct weft_shape shape = weft_shape_of(along, address);
        struct weft_origin origin = weft_origin_of(address);
        if (shape.kind == WEFT_UNIFORM || shape.kind == WEFT_VARYING ||
            origin.space != WEFT_GLOBAL || !origin.object || !weft_map_mark(&seen, origin.object))
            continue;
        walk.buffers++;
        walk.item_bytes += llabs(shape.stride) < CACHE_LINE ? llabs(shape.stride) : CACHE_LINE;
    }
    return walk;
}

/* Data that the caches hold is read faster in order, and short rows form one stream anyway. */
static bool is_likely_gain(const struct weft_job *job, struct walk walk)
{
    const uint64_t *size = job->facts->global_size;
    double bytes = (double)walk.item_bytes * (double)size[0] * (double)size[1] * (double)size[2];
    return job->machine->slow_streams && bytes >= LEAST_UNCACHED_BYTES &&
           size[job->body->transposed] >= SHORTEST_ROW;
}

bool weft_choose_streams(struct weft_job *job)
{
    struct weft_body *body = job->body;
    struct weft_region *region = &body->regions[0];
    /* Only merged groups have long rows, and a row that can end early must be taken in order. */
    if (body->region_count > 1 || !body->merges_groups || !body->local_size[0] ||
        region->fast.width < 2 || region->fast.rows > 1 || region->row_ends)
        return true;
    struct walk walk = find_walk(region->fast.along);
    unsigned streams = MOST_STREAMS;
    while (streams * walk.buffers > MOST_TRACKED)
        streams /= 2;
    if (!walk.buffers || streams < 2)
        return true;
    body->styles |= WEFT_STYLE_OTHER_ORDER;
    if (is_likely_gain(job, walk) == weft_knows(job, WEFT_STYLE_OTHER_ORDER))
        return true;
    region->streams = streams;
    weft_text_print(&job->report, "tiles take turns at up to %u streams\n", streams);
    return true;
}
