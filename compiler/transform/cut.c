/* Cuts the body into regions, each of which runs from one stop to whichever comes next.
 * Needs: private variables placed.
 * Guarantees: regions are in canonical form, hold no stop, and say where they ended. */
#include "compiler/analysis/speculation.h"
#include "compiler/bridge/utilities.h"
#include "compiler/lower/split.h"
#include "compiler/stages.h"
#include "compiler/transform/live.h"
#include "compiler/transform/loops.h"
#include "compiler/transform/storage.h"

struct cutter {
    struct weft_job *job;
    struct weft_builder b;
    struct weft_flow *flow;
    struct weft_point *points;
    struct weft_map stopping;    /* block -> the point that it ends at */
    struct weft_item_slot state; /* in a loose kernel: the point that an item is at, or 0 */

    /* For the region in hand. */
    const struct weft_point *start;
    struct weft_keeper keeper;
    weft_cloner cloner;
    struct weft_list blocks;
    struct weft_map holds, restored;
};

static void find_points(struct cutter *c)
{
    struct weft_body *body = c->job->body;
    struct weft_list stops = {0};
    const struct weft_flow *flow = weft_find_flow(body->function, false);
    for (size_t i = 0; i < flow->block_count; i++)
        WEFT_EACH_INSTRUCTION (instruction, flow->blocks[i]->ref)
            if (weft_calls(instruction, WEFT_ANY_STOP))
                weft_list_add(&stops, instruction);
    body->region_count = stops.count + 1;
    body->regions = WEFT_NEW(struct weft_region, body->region_count);
    body->regions[0].starts_at = WEFT_AT_START;
    c->points = WEFT_NEW(struct weft_point, body->region_count);
    c->points[0] = (struct weft_point){.region = body->regions, .resume = flow->blocks[0]->ref};
    for (size_t i = 1; i < body->region_count; i++) {
        LLVMValueRef stop = stops.items[i - 1];
        body->regions[i].starts_at = weft_calls(stop, WEFT_BARRIER)    ? WEFT_AT_BARRIER
                                     : weft_calls(stop, WEFT_LOCKSTEP) ? WEFT_AT_LOCKSTEP
                                                                       : WEFT_AT_YIELD;
        c->points[i] =
            (struct weft_point){.region = &body->regions[i],
                                .stop = stop,
                                .resume = weft_llvm_split_block(LLVMGetNextInstruction(stop))};
        weft_map_put(&c->stopping, LLVMGetInstructionParent(stop), &c->points[i]);
    }
}

static void plan_states(struct cutter *c, const struct weft_shapes *group)
{
    struct weft_body *body = c->job->body;
    body->loose = body->waits;
    for (size_t i = 1; i < body->region_count; i++)
        body->loose |=
            !weft_is_convergent(group->schedule, weft_block_of(c->flow, c->points[i].stop));
    if (!body->loose) {
        body->next = weft_new_shared_slot(body, &c->b, c->b.i32);
        return;
    }
    c->state = (struct weft_item_slot){.offset = weft_reserve(&body->item_bytes, 4, 4), .size = 4};
    for (size_t i = 1; i < body->region_count; i++)
        body->regions[i].waiting = weft_new_shared_slot(body, &c->b, c->b.i8);
}

static void collect_blocks(struct cutter *c)
{
    c->blocks = (struct weft_list){0};
    c->holds = (struct weft_map){0};
    weft_map_mark(&c->holds, c->start->resume);
    weft_list_add(&c->blocks, c->start->resume);
    for (size_t i = 0; i < c->blocks.count; i++) {
        if (weft_map_get(&c->stopping, c->blocks.items[i]))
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
        const struct weft_crossing *crossing = c->start->live.items[i];
        LLVMValueRef value = crossing->keeping == WEFT_RECOMPUTED
                                 ? recompute(c, crossing->value)
                                 : weft_restore(&c->keeper, c->start, crossing);
        weft_map_put(&c->restored, crossing->value, value);
        if (!is_redefined(c, crossing->value))
            weft_llvm_cloner_replace(c->cloner, crossing->value, value);
    }
}

/* The sub-group passes its turn while a lane is at a yield, or at an earlier meeting. */
static void wait_for_stragglers(struct cutter *c, LLVMValueRef state)
{
    const struct weft_builder *b = &c->b;
    LLVMValueRef behind = weft_integer(b->i1, 0);
    for (size_t i = 1; i < c->job->body->region_count; i++)
        if (weft_calls(c->points[i].stop, WEFT_YIELD) ||
            (weft_calls(c->points[i].stop, WEFT_MEETING) && &c->points[i] < c->start))
            behind = weft_binary(b, LLVMOr, weft_compare_constant(b, LLVMIntEQ, state, (int64_t)i),
                                 behind);
    LLVMBasicBlockRef met = weft_new_block(b, "met"), later = weft_new_block(b, "later");
    LLVMBuildCondBr(b->ir, weft_in_any_lane(b, behind), later, met);
    weft_build_in(b, later);
    weft_store(b, weft_integer(b->i8, 1),
               weft_shared_address(b, WEFT_IN_SHARED_AFTER, c->start->region->waiting), 1);
    LLVMBuildRetVoid(b->ir);
    weft_build_in(b, met);
}

static void skip_items_elsewhere(struct cutter *c)
{
    const struct weft_builder *b = &c->b;
    LLVMValueRef state = weft_load_item(&c->keeper, &c->state, b->i32);
    if (weft_calls(c->start->stop, WEFT_MEETING))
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
    struct weft_body *body = c->job->body;
    LLVMInstructionEraseFromParent(LLVMGetLastInstruction(block));
    if (point)
        LLVMInstructionEraseFromParent(LLVMGetLastInstruction(block));
    weft_build_in(b, block);
    weft_list_add(&c->start->region->successors, point ? point->region : NULL);
    for (size_t i = 0; point && i < point->live.count; i++) {
        const struct weft_crossing *crossing = point->live.items[i];
        bool stays = crossing->keeping == WEFT_PER_ITEM && !is_redefined(c, crossing->value);
        if (crossing->keeping != WEFT_RECOMPUTED && !stays)
            weft_save(&c->keeper, point, crossing,
                      weft_llvm_cloner_find(c->cloner, crossing->value));
    }
    LLVMValueRef number = weft_integer(b->i32, point ? point - c->points : 0);
    if (!body->loose)
        weft_store(b, number, weft_shared_address(b, WEFT_IN_SHARED_AFTER, body->next), 1);
    else if (point != c->start)
        weft_store_item(&c->keeper, &c->state, number);
    if (body->loose && point)
        weft_store(b, weft_integer(b->i8, 1),
                   weft_shared_address(b, WEFT_IN_SHARED_AFTER, point->region->waiting), 1);
    LLVMBuildRetVoid(b->ir);
}

/* In a loop round the stop, a use may see the restored value or a new one. */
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
    struct weft_body *body = c->job->body;
    LLVMValueRef function = start->region->function =
        LLVMAddFunction(c->b.module, "weft.region", body->type);
    c->start = start;
    c->keeper = (struct weft_keeper){.job = c->job, .b = &c->b};
    c->cloner = weft_llvm_cloner_create();
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        weft_llvm_cloner_replace(c->cloner, LLVMGetParam(body->function, i),
                                 LLVMGetParam(function, i));
    collect_blocks(c);
    weft_build_in(&c->b, LLVMAppendBasicBlockInContext(c->b.context, function, "restore"));
    restore_values(c);
    if (body->loose && start->stop)
        skip_items_elsewhere(c);

    LLVMBasicBlockRef prologue = LLVMGetInsertBlock(c->b.ir);
    weft_llvm_cloner_copy(c->cloner, (LLVMBasicBlockRef *)c->blocks.items, c->blocks.count,
                          function);
    LLVMBuildBr(c->b.ir, weft_llvm_cloner_find_block(c->cloner, start->resume));
    for (size_t i = 0; i < c->blocks.count; i++) {
        const struct weft_point *point = weft_map_get(&c->stopping, c->blocks.items[i]);
        if (point || LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(c->blocks.items[i])))
            end_region(c, weft_llvm_cloner_find_block(c->cloner, c->blocks.items[i]), point);
    }
    for (size_t i = 0; i < start->live.count; i++) {
        LLVMValueRef value = ((struct weft_crossing *)start->live.items[i])->value;
        if (is_redefined(c, value))
            merge_definitions(c, value, prologue);
    }
    weft_llvm_cloner_destroy(c->cloner);
    weft_copy_parameter_attributes(body->function, function);
    weft_run_passes(c->job->machine, function, "mem2reg,instsimplify");
    weft_drop_needless_saves(function);
    weft_run_passes(c->job->machine, function, "adce,simplifycfg");
}

static void finish_region(struct cutter *c, struct weft_region *region)
{
    const struct weft_body *body = c->job->body;
    bool hot = weft_knows(c->job, WEFT_FACT_HOT) && !body->scalar;

    if (body->region_count > 1)
        weft_canonicalise(c->job->machine, region->function);
    if (hot && body->region_count > 1 && !body->linear)
        weft_end_rows_early(c->job, &c->b, region);
}

bool weft_cut_regions(struct weft_job *job)
{
    struct weft_body *body = job->body;
    struct cutter c = {.job = job};
    weft_builder_open(&c.b, job->module);
    find_points(&c);
    if (body->region_count == 1) {
        body->regions[0].function = body->function;
    } else {
        weft_unwrap_indices(&c.b, body->function);
        c.flow = weft_find_flow(body->function, false);
        const struct weft_shapes *group = weft_shapes_in_group(job, c.flow, WEFT_EVERY_AXIS);
        plan_states(&c, group);
        weft_find_crossings(job, &c.b, group, c.points, body->region_count);
        for (size_t i = 0; i < body->region_count; i++)
            build_region(&c, &c.points[i]);
    }
    for (size_t i = 0; i < body->region_count; i++)
        finish_region(&c, &body->regions[i]);
    weft_builder_close(&c.b);
    return true;
}
