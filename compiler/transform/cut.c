/* Cuts the body into regions, each of which runs from one sync point to whichever comes next.
 * Needs: private variables placed. Guarantees: regions hold no sync point, and say where they
 * ended. */
#include "compiler/analysis/aliasing.h"
#include "compiler/analysis/axes.h"
#include "compiler/analysis/speculation.h"
#include "compiler/analysis/steps.h"
#include "compiler/bridge/utilities.h"
#include "compiler/lower/lower.h"
#include "compiler/transform/keep.h"
#include "compiler/transform/storage.h"

struct cutter {
    const struct weft_machine *machine;
    LLVMValueRef body;
    struct weft_regions regions;
    struct weft_builder b;
    struct weft_flow *flow;
    struct weft_point *points;
    struct weft_map ending;      /* block -> the point that it ends at */
    struct weft_item_slot state; /* if items diverge: the point that one is at, or 0 */

    /* For the region in hand. */
    const struct weft_point *start;
    struct weft_keeper keeper;
    weft_cloner cloner;
    struct weft_list blocks;
    struct weft_map holds, restored;
};

static void find_points(struct cutter *c)
{
    struct weft_list syncs = {0};
    struct weft_list blocks =
        weft_blocks_in_order(weft_schedule_create(weft_find_flow(c->body, false)));
    for (size_t i = 0; i < blocks.count; i++)
        WEFT_EACH_INSTRUCTION (instruction, ((struct weft_block *)blocks.items[i])->ref)
            if (weft_sync_of(instruction))
                weft_list_add(&syncs, instruction);
    struct weft_regions *regions = &c->regions;
    regions->count = syncs.count + 1;
    regions->items = WEFT_NEW(struct weft_region, regions->count);
    c->points = WEFT_NEW(struct weft_point, regions->count);
    c->points[0] =
        (struct weft_point){.region = regions->items, .resume = LLVMGetEntryBasicBlock(c->body)};
    bool yields = weft_has_sync(c->body, WEFT_YIELD);
    for (size_t i = 1; i < regions->count; i++) {
        LLVMValueRef sync = syncs.items[i - 1];
        regions->items[i].starts_at = weft_sync_of(sync);
        c->points[i] =
            (struct weft_point){.region = &regions->items[i],
                                .sync = sync,
                                .resume = weft_llvm_split_block(LLVMGetNextInstruction(sync)),
                                .is_in_step = !yields || weft_sync_of(sync) == WEFT_BARRIER};
        weft_map_put(&c->ending, LLVMGetInstructionParent(sync), &c->points[i]);
    }
}

static void make_states(struct cutter *c, const struct weft_shapes *group)
{
    struct weft_regions *regions = &c->regions;
    for (size_t i = 1; i < regions->count; i++)
        regions->diverge |=
            !c->points[i].is_in_step ||
            !weft_is_convergent(group->schedule, weft_block_of(c->flow, c->points[i].sync));
    if (!regions->diverge) {
        regions->next = weft_new_shared_slot(regions, &c->b, c->b.i32);
        return;
    }
    c->state = (struct weft_item_slot){.offset = weft_reserve(&regions->memory.item_bytes, 4, 4),
                                       .size = 4};
    for (size_t i = 1; i < regions->count; i++)
        regions->items[i].occupied = weft_new_shared_slot(regions, &c->b, c->b.i8);
    if (weft_has_sync(c->body, WEFT_TRY_RECONVERGE))
        regions->timed_out = weft_new_shared_slot(regions, &c->b, c->b.i8);
}

/* The point where the region in hand ends in that block, or null. */
static const struct weft_point *end_in(const struct cutter *c, LLVMBasicBlockRef block)
{
    const struct weft_point *point = weft_map_get(&c->ending, block);
    bool passes = point && point->region->starts_at == WEFT_HANDOVER &&
                  !weft_is_slow_path(c->start->region->starts_at);
    return passes ? NULL : point;
}

static void collect_blocks(struct cutter *c)
{
    c->blocks = (struct weft_list){0};
    c->holds = (struct weft_map){0};
    weft_map_mark(&c->holds, c->start->resume);
    weft_list_add(&c->blocks, c->start->resume);
    for (size_t i = 0; i < c->blocks.count; i++) {
        if (end_in(c, c->blocks.items[i]))
            continue;
        const struct weft_list *next = &weft_flow_block(c->flow, c->blocks.items[i])->successors;
        for (size_t k = 0; k < next->count; k++) {
            LLVMBasicBlockRef block = ((struct weft_block *)next->items[k])->ref;
            if (weft_map_mark(&c->holds, block))
                weft_list_add(&c->blocks, block);
        }
    }
}

static bool is_redefined(const struct cutter *c, LLVMValueRef value)
{
    return weft_map_get(&c->holds, LLVMGetInstructionParent(value));
}

static LLVMValueRef recompute(struct cutter *c, LLVMValueRef value)
{
    LLVMValueRef copy = LLVMInstructionClone(value);
    for (unsigned i = 0; i < weft_operand_count(value); i++) {
        LLVMValueRef operand = LLVMGetOperand(value, i);
        if (LLVMIsAInstruction(operand))
            LLVMSetOperand(copy, i, weft_map_get(&c->restored, operand));
        else if (LLVMIsAArgument(operand))
            LLVMSetOperand(copy, i, weft_llvm_cloner_find(c->cloner, operand));
    }
    LLVMInsertIntoBuilder(c->b.ir, copy);
    return copy;
}

static void restore_values(struct cutter *c)
{
    c->restored = (struct weft_map){0};
    for (size_t i = c->start->live.count; i-- > 0;) {
        const struct weft_live_value *live = c->start->live.items[i];
        LLVMValueRef value = live->keeping == WEFT_RECOMPUTED
                                 ? recompute(c, live->value)
                                 : weft_restore(&c->keeper, c->start, live);
        weft_map_put(&c->restored, live->value, value);
        if (!is_redefined(c, live->value))
            weft_llvm_cloner_replace(c->cloner, live->value, value);
    }
}

static LLVMValueRef in_any_lane(const struct weft_builder *b, LLVMValueRef condition)
{
    LLVMValueRef ballot = LLVMGetNamedFunction(b->module, "__weft_ballot");
    if (!ballot) {
        ballot = LLVMAddFunction(b->module, "__weft_ballot",
                                 LLVMFunctionType(b->i64, (LLVMTypeRef[]){b->i1}, 1, false));
        weft_add_attribute(ballot, LLVMAttributeFunctionIndex, "convergent", 0);
    }
    return weft_compare_constant(b, LLVMIntNE, weft_call(b, ballot, &condition, 1), 0);
}

/* The sub-group passes its turn while a lane is still on its way here. */
static void wait_for_stragglers(struct cutter *c, LLVMValueRef state)
{
    const struct weft_builder *b = &c->b;
    LLVMValueRef behind = weft_integer(b->i1, 0);
    for (size_t i = 1; i < c->regions.count; i++) {
        enum weft_sync kind = c->regions.items[i].starts_at;
        if (kind != WEFT_BARRIER && (kind < WEFT_RECONVERGE || &c->points[i] < c->start))
            behind = weft_binary(b, LLVMOr, weft_compare_constant(b, LLVMIntEQ, state, (int64_t)i),
                                 behind);
    }
    LLVMValueRef waits = weft_binary(
        b, LLVMAnd, in_any_lane(b, behind),
        in_any_lane(b, weft_compare_constant(b, LLVMIntEQ, state, c->start - c->points)));
    if (c->start->region->starts_at == WEFT_TRY_RECONVERGE) {
        LLVMValueRef timed_out = weft_load(
            b, b->i8, weft_shared_address(b, WEFT_IN_SHARED_BEFORE, c->regions.timed_out), 1);
        waits = weft_binary(b, LLVMAnd, waits, weft_compare_constant(b, LLVMIntEQ, timed_out, 0));
    }
    LLVMBasicBlockRef met = weft_begin_if(b, waits);
    weft_store(b, weft_integer(b->i8, 1),
               weft_shared_address(b, WEFT_IN_SHARED_AFTER, c->start->region->occupied), 1);
    LLVMBuildRetVoid(b->ir);
    weft_build_in(b, met);
}

static void skip_items_elsewhere(struct cutter *c)
{
    const struct weft_builder *b = &c->b;
    LLVMValueRef state = weft_load_item(&c->keeper, &c->state, b->i32);
    if (c->start->region->starts_at >= WEFT_RECONVERGE)
        wait_for_stragglers(c, state);
    LLVMValueRef here = weft_compare_constant(b, LLVMIntEQ, state, c->start - c->points);
    weft_tag(here, WEFT_COHERENT);
    LLVMBasicBlockRef run = weft_new_block(b, ""), skip = weft_new_block(b, "elsewhere");
    LLVMBuildCondBr(b->ir, here, run, skip);
    weft_build_in(b, skip);
    LLVMBuildRetVoid(b->ir);
    weft_build_in(b, run);
}

/* `point` is null where the kernel ends. */
static void end_region(struct cutter *c, LLVMBasicBlockRef block, const struct weft_point *point)
{
    const struct weft_builder *b = &c->b;
    LLVMInstructionEraseFromParent(LLVMGetLastInstruction(block));
    if (point)
        LLVMInstructionEraseFromParent(LLVMGetLastInstruction(block));
    weft_build_in(b, block);
    weft_list_add(&c->start->region->successors, point ? point->region : NULL);
    for (size_t i = 0; point && i < point->live.count; i++) {
        const struct weft_live_value *live = point->live.items[i];
        bool stays = weft_keeping_at(c->start, live) == WEFT_PER_ITEM &&
                     weft_keeping_at(point, live) == WEFT_PER_ITEM && !is_redefined(c, live->value);
        if (live->keeping != WEFT_RECOMPUTED && !stays)
            weft_save(&c->keeper, point, live, weft_llvm_cloner_find(c->cloner, live->value));
    }
    LLVMValueRef number = weft_integer(b->i32, point ? point - c->points : 0);
    if (!c->regions.diverge)
        weft_store(b, number, weft_shared_address(b, WEFT_IN_SHARED_AFTER, c->regions.next), 1);
    else if (point != c->start)
        weft_store_item(&c->keeper, &c->state, number);
    if (c->regions.diverge && point)
        weft_store(b, weft_integer(b->i8, 1),
                   weft_shared_address(b, WEFT_IN_SHARED_AFTER, point->region->occupied), 1);
    LLVMBuildRetVoid(b->ir);
}

/* In a loop round the point, a use may see the restored value or a new one. */
static void merge_definitions(struct cutter *c, LLVMValueRef original, LLVMBasicBlockRef prologue)
{
    const struct weft_builder *b = &c->b;
    LLVMValueRef copy = weft_llvm_cloner_find(c->cloner, original);
    struct weft_list users = weft_users(copy);
    weft_build_before(b, LLVMGetBasicBlockTerminator(prologue));
    LLVMValueRef variable = weft_new_variable(b, LLVMTypeOf(copy));
    weft_store(b, weft_map_get(&c->restored, original), variable, LLVMGetAlignment(variable));
    weft_build_after(b, copy);
    weft_store(b, copy, variable, LLVMGetAlignment(variable));
    for (size_t i = 0; i < users.count; i++) {
        LLVMValueRef user = users.items[i];
        for (unsigned k = 0; k < weft_operand_count(user); k++) {
            if (LLVMGetOperand(user, k) != copy)
                continue;
            weft_build_before(b, LLVMIsAPHINode(user)
                                     ? LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(user, k))
                                     : user);
            LLVMSetOperand(user, k, weft_read(b, variable));
        }
    }
}

static void build_region(struct cutter *c, const struct weft_point *start)
{
    LLVMValueRef function = start->region->function =
        LLVMAddFunction(c->b.module, "weft.region", LLVMGlobalGetValueType(c->body));
    c->start = start;
    c->keeper = (struct weft_keeper){.b = &c->b};
    c->cloner = weft_llvm_cloner_create();
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        weft_llvm_cloner_replace(c->cloner, LLVMGetParam(c->body, i), LLVMGetParam(function, i));
    collect_blocks(c);
    weft_build_in(&c->b, LLVMAppendBasicBlockInContext(c->b.context, function, "restore"));
    restore_values(c);
    if (c->regions.diverge && start->sync)
        skip_items_elsewhere(c);

    LLVMBasicBlockRef prologue = LLVMGetInsertBlock(c->b.ir);
    weft_llvm_cloner_copy(c->cloner, (LLVMBasicBlockRef *)c->blocks.items, c->blocks.count,
                          function);
    LLVMBuildBr(c->b.ir, weft_llvm_cloner_find_block(c->cloner, start->resume));
    for (size_t i = 0; i < c->blocks.count; i++) {
        const struct weft_point *point = end_in(c, c->blocks.items[i]);
        LLVMBasicBlockRef copy = weft_llvm_cloner_find_block(c->cloner, c->blocks.items[i]);
        if (point || LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(copy)))
            end_region(c, copy, point);
        else if (weft_map_get(&c->ending, c->blocks.items[i]))
            LLVMInstructionEraseFromParent(
                LLVMGetPreviousInstruction(LLVMGetBasicBlockTerminator(copy)));
    }
    for (size_t i = 0; i < start->live.count; i++) {
        LLVMValueRef value = ((struct weft_live_value *)start->live.items[i])->value;
        if (is_redefined(c, value))
            merge_definitions(c, value, prologue);
    }
    weft_llvm_cloner_destroy(c->cloner);
    weft_copy_parameter_attributes(c->body, function);
    weft_run_passes(c->machine, function, "mem2reg,instsimplify");
    weft_drop_needless_saves(function);
    weft_run_passes(c->machine, function, "adce,simplifycfg");
    weft_canonicalise(c->machine, function);
}

static double count_turns(const struct cutter *c, const struct weft_point *point)
{
    double turns = 1;
    for (const struct weft_loop *loop = weft_flow_block(c->flow, point->resume)->loop; loop->parent;
         loop = loop->parent)
        turns *= weft_likely_trips(loop);
    return weft_is_slow_path(point->region->starts_at) ? 0 : turns;
}

struct weft_regions weft_cut_regions(const struct weft_machine *machine, LLVMValueRef body,
                                     const struct weft_iteration_space *space,
                                     struct weft_private_memory memory)
{
    if (!weft_has_any_sync(body)) {
        struct weft_region *whole = WEFT_NEW(struct weft_region, 1);
        whole->function = body;
        whole->space = *space;
        whole->turns = 1;
        return (struct weft_regions){.items = whole, .count = 1, .memory = memory};
    }
    struct cutter c = {.machine = machine, .body = body, .regions.memory = memory};
    c.regions.may_wait = weft_may_wait(body);
    weft_builder_open(&c.b, LLVMGetGlobalParent(body));
    find_points(&c);
    c.flow = weft_find_flow(body, true);
    struct weft_subject subject = {
        .flow = c.flow, .space = space, .racy_loads = weft_find_racy_loads(c.flow)};
    /* The positions of a loop's region share all that their one work-item has. */
    const struct weft_shapes *group = space->axis == WEFT_ALONG_LOOPS
                                          ? weft_shapes_along_lanes(subject, 1, false)
                                          : weft_shapes_in_group(subject, WEFT_EVERY_AXIS);
    make_states(&c, group);
    weft_find_live_values(&c.regions, &c.b, group, c.points);
    for (size_t i = 0; i < c.regions.count; i++) {
        c.regions.items[i].space = *space;
        if (i && weft_note(c.points[i].sync, WEFT_POSITIONS))
            c.regions.items[i].space.row = c.regions.items[i].space.group[0] =
                (uint32_t)weft_note(c.points[i].sync, WEFT_POSITIONS);
        c.regions.items[i].turns = count_turns(&c, &c.points[i]);
        build_region(&c, &c.points[i]);
    }
    weft_builder_close(&c.b);
    return c.regions;
}
