/* Unrolls loops in which each work-item walks along a row of its own. The loads of several
 * iterations then become one short vector for each item, and a transposition.
 * Needs and keeps: canonical form. */
#include "compiler/analysis/axes.h"
#include "compiler/analysis/runs.h"
#include "compiler/analysis/steps.h"
#include "compiler/ir/build.h"
#include "compiler/lower/split.h"
#include "compiler/stages.h"
#include "compiler/transform/gathers.h"

enum { PIECE_BYTES = 16, MOST_UNROLLED = 256 };

static unsigned best_count(const struct weft_builder *b, const struct weft_shapes *along,
                           const struct weft_loop *loop)
{
    if (!loop->innermost || loop->blocks.count > 1 ||
        along->schedule->levels[loop->index].divergent)
        return 1;
    unsigned count = 1, size = 0;
    WEFT_EACH_INSTRUCTION (access, loop->header->ref) {
        size++;
        if (weft_calls(access, "weft.") || weft_calls(access, "__weft_"))
            return 1;
        if (!weft_is_plain_access(access) || weft_part_count(weft_accessed_type(access)) ||
            !weft_is_scattered(b, along, access))
            continue;
        uint64_t bytes = weft_size_of(b, weft_accessed_type(access));
        if (weft_step_in_loop(along->request.flow, loop, weft_address_of(access)) ==
                (double)bytes &&
            PIECE_BYTES / bytes > count)
            count = PIECE_BYTES / bytes;
    }
    while (count > 1 && (count * size > MOST_UNROLLED || (loop->trips && count > loop->trips)))
        count /= 2;
    return count;
}

/* Unrolling would keep the loop's own iterations from filling the lanes. */
static bool is_left_to_single_items(const struct weft_job *job, const struct weft_flow *flow,
                                    const struct weft_loop *loop)
{
    return weft_loop_is_run(job->machine->layout, flow, loop) &&
           (loop->trips >= WEFT_LONG_RUN) != weft_knows(job, WEFT_STYLE_OTHER_LANES);
}

bool weft_unroll_row_walks(struct weft_job *job)
{
    const struct weft_body *body = job->body;
    if (!weft_knows(job, WEFT_FACT_HOT) || body->whole_vectors ||
        (body->local_size[0] == 1 && !body->merges_groups))
        return true;
    struct weft_flow *flow = weft_find_flow(body->function, true);
    if (flow->loops.count == 1)
        return true;
    const struct weft_shapes *along =
        weft_shapes_along_lanes(job, flow, job->machine->vector_bytes / 4, true);
    struct weft_builder b;
    weft_builder_open(&b, job->module);
    bool any = false;
    for (size_t i = 1; i < flow->loops.count; i++) {
        const struct weft_loop *loop = flow->loops.items[i];
        unsigned count = is_left_to_single_items(job, flow, loop) ? 1 : best_count(&b, along, loop);
        if (count > 1)
            weft_set_unroll_count(LLVMGetBasicBlockTerminator(loop->header->ref), count);
        any |= count > 1;
    }
    weft_builder_close(&b);
    if (any) {
        weft_run_passes(
            job->machine, body->function,
            "loop-unroll<O1;no-partial;no-runtime;no-peeling;no-upperbound>,simplifycfg,early-cse");
        weft_canonicalise(job->machine, body->function);
    }
    return true;
}
