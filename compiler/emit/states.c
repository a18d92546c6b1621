/* Decides which region a group runs next. Where all items stop at the same place, the region says
 * so itself. Else each stop has a flag, and items pass a barrier only when no others can move. */
#include "compiler/emit/entry.h"

enum { MOST_INLINE_REGIONS = 32 };

static void run_region(struct weft_entry *e, const struct weft_region *region)
{
    const struct weft_builder *b = e->b;
    for (size_t i = 0; i < region->reads.count; i++) {
        const struct weft_shared_slot *slot = region->reads.items[i];
        weft_store(b, weft_load(b, slot->type, weft_entry_slot(e, WEFT_IN_SHARED_AFTER, slot), 1),
                   weft_entry_slot(e, WEFT_IN_SHARED_BEFORE, slot), 1);
    }
    /* Keeps the old values from being carried through the region's loops. */
    for (size_t i = 0; i < region->successors.count; i++) {
        const struct weft_region *next = region->successors.items[i];
        for (size_t k = 0;
             next && (!e->job->body->loose || next == region) && k < next->reads.count; k++) {
            const struct weft_shared_slot *slot = next->reads.items[k];
            weft_store(b, LLVMGetUndef(slot->type), weft_entry_slot(e, WEFT_IN_SHARED_AFTER, slot),
                       1);
        }
    }
    if (e->job->body->region_count > MOST_INLINE_REGIONS && !e->job->debug_info)
        weft_sweep_in_function(e, region);
    else
        weft_sweep(e, region);
}

static void run_together(struct weft_entry *e)
{
    const struct weft_builder *b = e->b;
    const struct weft_body *body = e->job->body;
    LLVMBasicBlockRef *starts = WEFT_NEW(LLVMBasicBlockRef, body->region_count);
    LLVMBasicBlockRef end = weft_new_block(b, "finished");
    for (size_t i = 0; i < body->region_count; i++)
        starts[i] = weft_new_block(b, "region");
    LLVMBuildBr(b->ir, starts[0]);
    for (size_t i = 0; i < body->region_count; i++) {
        const struct weft_list *successors = &body->regions[i].successors;
        weft_build_in(b, starts[i]);
        weft_store(b, LLVMGetUndef(b->i32), weft_entry_slot(e, WEFT_IN_SHARED_AFTER, body->next),
                   1);
        run_region(e, &body->regions[i]);
        LLVMValueRef next = weft_load(b, b->i32,
                                      weft_entry_slot(e, WEFT_IN_SHARED_AFTER, body->next), 1),
                     choice = NULL;
        for (size_t k = 0; k < successors->count; k++) {
            const struct weft_region *region = successors->items[k];
            int64_t number = region ? region - body->regions : 0;
            LLVMBasicBlockRef target = region ? starts[number] : end;
            if (choice)
                LLVMAddCase(choice, weft_integer(b->i32, number), target);
            else
                choice = LLVMBuildSwitch(b->ir, next, target, successors->count);
        }
        if (!choice)
            LLVMBuildBr(b->ir, end);
    }
    weft_build_in(b, end);
}

static void lower_flag(const struct weft_entry *e, const struct weft_region *region)
{
    weft_store(e->b, weft_integer(e->b->i8, 0),
               weft_entry_slot(e, WEFT_IN_SHARED_AFTER, region->waiting), 1);
}

/* Returns where control goes if no item waits at the region. */
static LLVMBasicBlockRef branch_if_waiting(const struct weft_entry *e,
                                           const struct weft_region *region,
                                           LLVMBasicBlockRef target)
{
    const struct weft_builder *b = e->b;
    LLVMBasicBlockRef otherwise = weft_new_block(b, "");
    LLVMValueRef flag =
        weft_load(b, b->i8, weft_entry_slot(e, WEFT_IN_SHARED_AFTER, region->waiting), 1);
    LLVMBuildCondBr(b->ir, weft_compare_constant(b, LLVMIntNE, flag, 0), target, otherwise);
    return otherwise;
}

static void run_waiting(struct weft_entry *e, enum weft_stop kind, LLVMBasicBlockRef again)
{
    const struct weft_body *body = e->job->body;
    for (size_t i = 1; i < body->region_count; i++) {
        if (body->regions[i].starts_at != kind)
            continue;
        LLVMBasicBlockRef run = weft_new_block(e->b, "region"),
                          next = branch_if_waiting(e, &body->regions[i], run);
        weft_build_in(e->b, run);
        lower_flag(e, &body->regions[i]);
        run_region(e, &body->regions[i]);
        /* Yields take turns, as each may be waiting for another. */
        LLVMBuildBr(e->b->ir, kind == WEFT_AT_YIELD ? next : again);
        weft_build_in(e->b, next);
    }
}

static void run_loosely(struct weft_entry *e)
{
    const struct weft_body *body = e->job->body;
    for (size_t i = 1; i < body->region_count; i++)
        lower_flag(e, &body->regions[i]);
    run_region(e, &body->regions[0]);
    LLVMBasicBlockRef again = weft_new_block(e->b, "choose");
    LLVMBuildBr(e->b->ir, again);
    weft_build_in(e->b, again);
    run_waiting(e, WEFT_AT_LOCKSTEP, again);
    run_waiting(e, WEFT_AT_YIELD, again);
    for (size_t i = 1; i < body->region_count; i++)
        if (body->regions[i].starts_at == WEFT_AT_YIELD)
            weft_build_in(e->b, branch_if_waiting(e, &body->regions[i], again));
    run_waiting(e, WEFT_AT_BARRIER, again);
}

void weft_run_group(struct weft_entry *e)
{
    const struct weft_body *body = e->job->body;
    if (body->region_count == 1)
        weft_sweep(e, body->regions);
    else if (body->loose)
        run_loosely(e);
    else
        run_together(e);
}
