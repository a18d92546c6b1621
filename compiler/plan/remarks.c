/* Names the source lines that a region's plan leaves slow, and why. */
#include "compiler/analysis/calls.h"
#include "compiler/plan/access.h"
#include "compiler/plan/planner.h"

#include <llvm-c/DebugInfo.h>
#include <stdlib.h>
#include <string.h>

struct remark {
    unsigned line;
    const char *text;
};

static const char *of_access(const struct weft_lanes *tile, LLVMValueRef access)
{
    struct weft_access plan = weft_plan_access(tile, access);
    const struct weft_attempt *first = plan.attempts;
    bool loads = LLVMIsALoadInst(access);
    if (first->test == WEFT_FITS_WINDOW)
        return "gather, unless the lanes are close together";
    if (first->route == WEFT_TABLE ||
        (first->test >= WEFT_IS_RUN && first->test <= WEFT_IS_SWAPPED_RUN))
        return NULL;
    if (!plan.offsets || first->route == WEFT_SINGLY || first->route == WEFT_GATHER)
        return loads ? "gather" : "scatter";
    return first->route == WEFT_EACH_LANE ? "repeated for each work-item" : NULL;
}

static const char *of_instruction(const struct weft_lanes *tile, const struct weft_block *block,
                                  LLVMValueRef value)
{
    if (weft_shape_of(tile->along, value).kind <= WEFT_CONGRUENT)
        return NULL;
    if (weft_is_plain_access(value))
        return of_access(tile, value);
    if (LLVMIsAAtomicRMWInst(value) && weft_is_uniform(tile->along, weft_address_of(value)))
        return NULL;
    if (weft_address_of(value) || weft_is_called_per_lane(value))
        return "repeated for each work-item";
    for (size_t i = 0; LLVMIsATerminatorInst(value) && i < block->successors.count; i++)
        if (!weft_loop_holds(block->loop, block->successors.items[i]))
            return "lanes that leave this loop early are idle";
    return NULL;
}

static void add(struct weft_list *remarks, LLVMValueRef instruction, const char *text)
{
    if (!text)
        return;
    struct remark *remark = WEFT_NEW(struct remark, 1);
    *remark = (struct remark){LLVMGetDebugLocLine(instruction), text};
    weft_list_add(remarks, remark);
}

static struct weft_list find_remarks(const struct weft_candidate *candidate)
{
    const struct weft_profile_request *r = &candidate->profile->request;
    const struct weft_flow *flow = r->along->request.subject.flow;
    struct weft_list remarks = {0};
    for (size_t i = 0; i < flow->block_count; i++) {
        const struct weft_block *block = flow->blocks[i];
        struct weft_lanes tile = {r->machine, r->along, &candidate->choices,
                                  .masked = !weft_is_convergent(r->along->schedule, block)};
        for (LLVMValueRef value = block->rare ? NULL : LLVMGetFirstInstruction(block->ref); value;
             value = LLVMGetNextInstruction(value))
            add(&remarks, value, of_instruction(&tile, block, value));
    }
    const struct weft_loop *busiest = candidate->tile.busiest;
    if (candidate->tile.spills && busiest->parent)
        add(&remarks, LLVMGetBasicBlockTerminator(weft_loop_latch(busiest)->ref),
            "this loop's values spill from the registers");
    return remarks;
}

static int compare(const void *left, const void *right)
{
    const struct remark *a = *(void *const *)left, *b = *(void *const *)right;
    return a->line != b->line ? (a->line > b->line) - (a->line < b->line)
                              : strcmp(a->text, b->text);
}

void weft_write_remarks(struct weft_text *report, const struct weft_list *candidates)
{
    const struct weft_candidate *best = candidates->items[0], *shown = best;
    if (!best->profile)
        return;
    for (size_t i = 1; shown->choices.of[WEFT_LANES] == 1 && i < candidates->count; i++)
        shown = candidates->items[i];
    shown = shown->choices.of[WEFT_LANES] == 1 ? best : shown;
    struct weft_list remarks = find_remarks(shown);
    if (remarks.count)
        qsort((void *)remarks.items, remarks.count, sizeof *remarks.items, compare);
    for (size_t i = 0; i < remarks.count; i++) {
        const struct remark *remark = remarks.items[i];
        if (remark->line &&
            (!i || compare((void *)&remarks.items[i - 1], (void *)&remarks.items[i])))
            weft_text_print(report, "  line %u: %s%s\n", remark->line, remark->text,
                            shown == best ? "" : ", were it vectorised");
    }
}
