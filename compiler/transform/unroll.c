/* Unrolls loops in which each work-item walks along a row of its own. The loads of several
 * iterations then become one short vector for each item, and a transposition. */
#include "compiler/analysis/axes.h"
#include "compiler/analysis/walks.h"
#include "compiler/lower/lower.h"
#include "compiler/transform/transform.h"

void weft_unroll_row_walks(const struct weft_machine *machine, struct weft_subject body)
{
    const struct weft_shapes *along = weft_shapes_in_group(body, 0);
    for (size_t i = 1; i < body.flow->loops.count; i++) {
        const struct weft_loop *loop = body.flow->loops.items[i];
        unsigned count = weft_row_walk_unrolling(along, loop);
        if (count > 1)
            weft_set_unroll_count(LLVMGetBasicBlockTerminator(loop->header->ref), count);
    }
    weft_run_passes(
        machine, body.flow->function,
        "loop-unroll<O1;no-partial;no-runtime;no-peeling;no-upperbound>,simplifycfg,early-cse");
    weft_canonicalise(machine, body.flow->function);
}
