/* Decides which region a group runs next. Where all items stop at the same point, the region says
 * so itself. Else each point has a flag, and its kind (ir/sync.h) says when its items go on. */
#include "abi/launch.h"
#include "compiler/emit/entry.h"
#include "compiler/target/tuning.h"

static LLVMValueRef after(const struct weft_entry *e, const struct weft_shared_slot *slot)
{
    return weft_entry_slot(e, WEFT_IN_SHARED_AFTER, slot);
}

static void run_region(struct weft_entry *e, const struct weft_region *region)
{
    const struct weft_builder *b = e->b;
    const struct weft_regions *regions = &e->kernel->regions;
    for (size_t i = 0; i < region->reads.count; i++) {
        const struct weft_shared_slot *slot = region->reads.items[i];
        weft_store(b, weft_load(b, slot->type, after(e, slot), 1),
                   weft_entry_slot(e, WEFT_IN_SHARED_BEFORE, slot), 1);
    }
    /* Keeps the old values from being carried through the region's loops. */
    for (size_t i = 0; i < region->successors.count; i++) {
        const struct weft_region *next = region->successors.items[i];
        for (size_t k = 0; next && (!regions->diverge || next == region) && k < next->reads.count;
             k++) {
            const struct weft_shared_slot *slot = next->reads.items[k];
            weft_store(b, LLVMGetUndef(slot->type), after(e, slot), 1);
        }
    }
    if (regions->count > WEFT_MOST_INLINE_REGIONS && !e->job->debug_info)
        weft_sweep_in_function(e, region);
    else
        weft_sweep(e, region);
}

/* Null if the group never waits. */
static LLVMValueRef new_pause_counter(const struct weft_entry *e)
{
    if (!e->kernel->regions.may_wait)
        return NULL;
    LLVMValueRef counter = weft_new_variable(e->b, e->b->i32);
    weft_store(e->b, weft_integer(e->b->i32, 0), counter, LLVMGetAlignment(counter));
    return counter;
}

/* One counter serves both periods, so a call with the shorter one adds more. */
static void pause_at_times(const struct weft_builder *b, LLVMValueRef counter, int64_t period)
{
    if (!counter)
        return;
    LLVMValueRef count =
        weft_binary_constant(b, LLVMAdd, weft_read(b, counter), WEFT_BARRIERS_PER_PAUSE / period);
    weft_store(b, count, counter, LLVMGetAlignment(counter));
    LLVMBasicBlockRef from = LLVMGetInsertBlock(b->ir);
    LLVMBasicBlockRef onward =
        weft_begin_if(b, weft_compare_constant(b, LLVMIntUGE, count, WEFT_BARRIERS_PER_PAUSE));
    weft_expect_not_taken(b, LLVMGetBasicBlockTerminator(from));
    weft_store(b, weft_integer(b->i32, 0), counter, LLVMGetAlignment(counter));
    LLVMValueRef pause = LLVMGetNamedFunction(b->module, WEFT_PAUSE_SYMBOL);
    if (!pause) {
        LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(b->context), NULL, 0, false);
        pause = LLVMAddFunction(b->module, WEFT_PAUSE_SYMBOL, type);
        weft_add_attribute(pause, LLVMAttributeFunctionIndex, "nounwind", 0);
    }
    weft_call(b, pause, NULL, 0);
    weft_end_if(b, onward);
}

static void run_together(struct weft_entry *e)
{
    const struct weft_builder *b = e->b;
    const struct weft_regions *regions = &e->kernel->regions;
    LLVMBasicBlockRef *starts = WEFT_NEW(LLVMBasicBlockRef, regions->count);
    LLVMBasicBlockRef end = weft_new_block(b, "finished");
    for (size_t i = 0; i < regions->count; i++)
        starts[i] = weft_new_block(b, "region");
    LLVMValueRef counter = new_pause_counter(e);
    LLVMBuildBr(b->ir, starts[0]);
    for (size_t i = 0; i < regions->count; i++) {
        const struct weft_list *successors = &regions->items[i].successors;
        weft_build_in(b, starts[i]);
        if (regions->items[i].starts_at == WEFT_BARRIER)
            pause_at_times(b, counter, WEFT_BARRIERS_PER_PAUSE);
        weft_store(b, LLVMGetUndef(b->i32), after(e, regions->next), 1);
        run_region(e, &regions->items[i]);
        LLVMValueRef next = weft_load(b, b->i32, after(e, regions->next), 1), choice = NULL;
        for (size_t k = 0; k < successors->count; k++) {
            const struct weft_region *region = successors->items[k];
            int64_t number = region ? region - regions->items : 0;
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

static void vacate(const struct weft_entry *e, const struct weft_region *region)
{
    weft_store(e->b, weft_integer(e->b->i8, 0), after(e, region->occupied), 1);
}

static LLVMValueRef is_occupied(const struct weft_entry *e, const struct weft_region *region)
{
    return weft_compare_constant(e->b, LLVMIntNE,
                                 weft_load(e->b, e->b->i8, after(e, region->occupied), 1), 0);
}

static LLVMValueRef is_any_occupied(const struct weft_entry *e, enum weft_sync first,
                                    enum weft_sync last)
{
    const struct weft_regions *regions = &e->kernel->regions;
    LLVMValueRef any = weft_integer(e->b->i1, 0);
    for (size_t i = 1; i < regions->count; i++)
        if (regions->items[i].starts_at >= first && regions->items[i].starts_at <= last)
            any = weft_binary(e->b, LLVMOr, is_occupied(e, &regions->items[i]), any);
    return any;
}

/* Runs each region at which some item waits, if its kind is from `first` to `last`. After one,
 * control goes to `again`, or if that is null on to the next. */
static void run_occupied(struct weft_entry *e, enum weft_sync first, enum weft_sync last,
                         LLVMBasicBlockRef again)
{
    const struct weft_regions *regions = &e->kernel->regions;
    for (size_t i = 1; i < regions->count; i++) {
        const struct weft_region *region = &regions->items[i];
        if (region->starts_at < first || region->starts_at > last)
            continue;
        LLVMBasicBlockRef next = weft_begin_if(e->b, is_occupied(e, region));
        vacate(e, region);
        run_region(e, region);
        LLVMBuildBr(e->b->ir, again ? again : next);
        weft_build_in(e->b, next);
    }
}

/* Missing lanes may be waiting for another thread, which can take any number of rounds. So the wait
 * is limited by time. After that, the lanes here are taken to hold a lock that the others need. */
static void check_timeout(const struct weft_entry *e, LLVMValueRef since)
{
    const struct weft_builder *b = e->b;
    LLVMValueRef now = weft_call_intrinsic(b, "llvm.readcyclecounter", NULL, NULL, 0);
    LLVMValueRef began = weft_read(b, since);
    LLVMValueRef waits = is_any_occupied(e, WEFT_TRY_RECONVERGE, WEFT_TRY_RECONVERGE);
    began = weft_select(
        b, weft_binary(b, LLVMAnd, waits, weft_compare_constant(b, LLVMIntNE, began, 0)), began,
        now);
    weft_store(b, began, since, LLVMGetAlignment(since));
    LLVMBasicBlockRef in_time =
        weft_begin_if(b, weft_compare_constant(b, LLVMIntSGT, weft_binary(b, LLVMSub, now, began),
                                               (int64_t)e->job->machine->clock_ticks / 2));
    weft_store(b, weft_integer(b->i8, 1),
               weft_entry_slot(e, WEFT_IN_SHARED_BEFORE, e->kernel->regions.timed_out), 1);
    weft_end_if(b, in_time);
}

static void run_apart(struct weft_entry *e)
{
    const struct weft_builder *b = e->b;
    const struct weft_regions *regions = &e->kernel->regions;
    LLVMValueRef since = weft_new_variable(b, b->i64), counter = new_pause_counter(e);
    weft_store(b, weft_integer(b->i64, 0), since, LLVMGetAlignment(since));
    for (size_t i = 1; i < regions->count; i++)
        vacate(e, &regions->items[i]);
    run_region(e, regions->items);
    LLVMBasicBlockRef again = weft_new_block(b, "choose");
    LLVMBuildBr(b->ir, again);
    weft_build_in(b, again);
    run_occupied(e, WEFT_LOCKSTEP, WEFT_LOCKSTEP, again);
    /* These take turns, as each may be waiting for another. */
    run_occupied(e, WEFT_YIELD, WEFT_TRY_RECONVERGE, NULL);
    if (regions->timed_out)
        check_timeout(e, since);
    LLVMBasicBlockRef settled =
        weft_begin_if(b, is_any_occupied(e, WEFT_LOCKSTEP, WEFT_TRY_RECONVERGE));
    pause_at_times(b, counter, WEFT_YIELDS_PER_PAUSE);
    LLVMBuildBr(b->ir, again);
    weft_build_in(b, settled);
    pause_at_times(b, counter, WEFT_BARRIERS_PER_PAUSE);
    run_occupied(e, WEFT_BARRIER, WEFT_BARRIER, again);
}

void weft_start_states(struct weft_entry *e)
{
    const struct weft_shared_slot *timed_out = e->kernel->regions.timed_out;
    if (timed_out)
        weft_store(e->b, weft_integer(e->b->i8, 0),
                   weft_entry_slot(e, WEFT_IN_SHARED_BEFORE, timed_out), 1);
}

void weft_run_group(struct weft_entry *e)
{
    const struct weft_regions *regions = &e->kernel->regions;
    if (regions->count == 1)
        weft_sweep(e, regions->items);
    else if (regions->diverge)
        run_apart(e);
    else
        run_together(e);
}
