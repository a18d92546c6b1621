/* Builds the function of abi/launch.h: it reads the launch and runs each group in turn.
 * Scratch memory holds the __local variables, the tile's private memory, and then the items'.
 * Needs: tiles chosen. Guarantees: the body and its regions are gone. */
#include "compiler/emit/entry.h"

#include "abi/launch.h"
#include "abi/limits.h"
#include "compiler/bridge/utilities.h"
#include "compiler/ir/lines.h"
#include "compiler/transform/storage.h"

#include <llvm-c/DebugInfo.h>

/* Groups merge while what their items keep stays in the nearest caches. */
enum { MOST_MERGED_ITEM_BYTES = 64, MOST_MERGED_GROUPS = 1 << 18 };

static LLVMValueRef field(const struct weft_entry *e, unsigned parameter, size_t offset,
                          LLVMTypeRef type)
{
    LLVMValueRef block = LLVMGetParam(weft_current_function(e->b), parameter);
    return weft_load(e->b, type, weft_advance_by(e->b, block, (int64_t)offset), 1);
}

#define LAUNCH(e, name, type) field(e, 0, offsetof(struct weft_launch, name), type)
#define RUN(e, name, type) field(e, 1, offsetof(struct weft_group_run, name), type)

static LLVMValueRef in_space(const struct weft_builder *b, LLVMValueRef pointer, unsigned space)
{
    return LLVMBuildPointerCast(b->ir, pointer, LLVMPointerTypeInContext(b->context, space), "");
}

static LLVMValueRef local_size(const struct weft_entry *e, unsigned axis, LLVMValueRef actual)
{
    uint32_t known = e->job->facts->local_size[axis];
    return known ? weft_integer(e->b->i64, known) : weft_resize(e->b, actual, e->b->i64, false);
}

static void swap_x_and_y(LLVMValueRef *values)
{
    LLVMValueRef x = values[0];
    values[0] = values[1];
    values[1] = x;
}

static void read_geometry(struct weft_entry *e)
{
    const struct weft_builder *b = e->b;
    LLVMValueRef *in = e->inputs;
    for (unsigned axis = 0; axis < 3; axis++) {
        in[WEFT_IN_LOCAL_SIZE + axis] = e->size[axis] =
            local_size(e, axis, RUN(e, local_size[axis], b->i32));
        in[WEFT_IN_ENQUEUED_SIZE + axis] =
            local_size(e, axis, LAUNCH(e, enqueued_local_size[axis], b->i32));
        in[WEFT_IN_GLOBAL_SIZE + axis] = LAUNCH(e, global_size[axis], b->i64);
        in[WEFT_IN_GLOBAL_OFFSET + axis] = weft_knows(e->job, WEFT_FACT_ZERO_OFFSET)
                                               ? weft_integer(b->i64, 0)
                                               : LAUNCH(e, global_offset[axis], b->i64);
        in[WEFT_IN_GROUP_COUNT + axis] = LAUNCH(e, group_count[axis], b->i64);
        in[WEFT_IN_GROUP_ID + axis] = RUN(e, first_group[axis], b->i64);
    }
    if (e->job->body->transposed) {
        swap_x_and_y(&in[WEFT_IN_GROUP_ID]);
        swap_x_and_y(e->size);
    }
    in[WEFT_IN_DIMENSIONS] = LAUNCH(e, dimensions, b->i32);
    in[WEFT_IN_LAUNCH] = in_space(b, LLVMGetParam(weft_current_function(b), 0), WEFT_GLOBAL);
}

static void read_arguments(struct weft_entry *e)
{
    const struct weft_builder *b = e->b;
    const struct weft_body *body = e->job->body;
    LLVMValueRef arguments = LAUNCH(e, arguments, b->pointer);
    e->inputs[WEFT_IN_LOCAL_ARGUMENTS] =
        RUN(e, local_arguments, LLVMPointerTypeInContext(b->context, WEFT_LOCAL));
    for (unsigned i = 0; i < body->argument_count; i++) {
        LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(body->function, WEFT_IN_ARGUMENTS + i));
        LLVMValueRef address = weft_advance_by(b, arguments, e->job->argument_offsets[i]);
        LLVMValueRef *value = &e->inputs[WEFT_IN_ARGUMENTS + i];
        if (body->by_reference[i])
            *value = in_space(b, address, LLVMGetPointerAddressSpace(type));
        else if (weft_is_pointer(type) && LLVMGetPointerAddressSpace(type) == WEFT_LOCAL)
            *value = weft_advance(b, e->inputs[WEFT_IN_LOCAL_ARGUMENTS],
                                  weft_load(b, b->i64, address, 1));
        else
            *value = weft_load(b, type, address, 1);
    }
}

static uint64_t largest_tile(const struct weft_body *body)
{
    uint64_t most = body->item_lanes;
    for (size_t i = 0; i < body->region_count; i++) {
        uint64_t items = (uint64_t)body->regions[i].fast.width * body->regions[i].fast.rows;
        most = items > most ? items : most;
    }
    return most;
}

static bool merges_kept_items(const struct weft_body *body)
{
    return body->merges_groups && body->item_bytes && body->item_bytes <= MOST_MERGED_ITEM_BYTES;
}

static void divide_scratch(struct weft_entry *e)
{
    const struct weft_builder *b = e->b;
    struct weft_body *body = e->job->body;
    uint64_t alignment =
        body->private_alignment > WEFT_ALIGNMENT ? body->private_alignment : WEFT_ALIGNMENT;
    body->tile_bytes = weft_round_up(body->tile_bytes, body->private_alignment);
    body->item_bytes = weft_round_up(body->item_bytes, body->private_alignment);
    /* A byte between, so that a pointer just past a __local array is still seen as local. */
    body->scratch_bytes = body->local_bytes + 1;
    uint64_t tiles =
        weft_reserve(&body->scratch_bytes, body->tile_bytes * largest_tile(body), alignment);
    uint64_t items = weft_reserve(
        &body->scratch_bytes,
        merges_kept_items(body) ? WEFT_MAX_WORK_GROUP_SIZE * body->item_bytes : 0, alignment);

    LLVMValueRef scratch = RUN(e, scratch, b->pointer), *in = e->inputs;
    in[WEFT_IN_LOCAL_VARIABLES] = in_space(b, scratch, WEFT_LOCAL);
    in[WEFT_IN_TILE_BLOCK] = weft_advance_by(b, scratch, (int64_t)tiles);
    in[WEFT_IN_ITEM_BLOCK] = weft_advance_by(b, scratch, (int64_t)items);
    in[WEFT_IN_ITEM_LANES] = weft_integer(b->i32, body->item_lanes);
    LLVMValueRef row = weft_binary_constant(
        b, LLVMAnd, weft_binary_constant(b, LLVMAdd, e->size[0], body->item_lanes - 1),
        -(int64_t)body->item_lanes);
    LLVMValueRef count =
        weft_binary(b, LLVMMul, row, weft_binary(b, LLVMMul, e->size[1], e->size[2]));
    in[WEFT_IN_SCRATCH_BYTES] = weft_binary_constant(
        b, LLVMAdd, weft_binary_constant(b, LLVMMul, count, (int64_t)body->item_bytes),
        (int64_t)body->scratch_bytes);
    in[WEFT_IN_SHARED_BEFORE] = weft_new_variable(b, LLVMArrayType2(b->i8, body->shared_bytes));
    in[WEFT_IN_SHARED_AFTER] = weft_new_variable(b, LLVMArrayType2(b->i8, body->shared_bytes));
}

static LLVMValueRef most_groups_at_once(const struct weft_entry *e)
{
    const struct weft_builder *b = e->b;
    const struct weft_body *body = e->job->body;
    if (!merges_kept_items(body))
        return weft_integer(b->i64,
                            body->merges_groups && !body->item_bytes ? MOST_MERGED_GROUPS : 1);
    return weft_binary(
        b, LLVMUDiv, weft_integer(b->i64, WEFT_MAX_WORK_GROUP_SIZE),
        weft_binary(b, LLVMMul, e->size[0], weft_binary(b, LLVMMul, e->size[1], e->size[2])));
}

static void run_groups(struct weft_entry *e)
{
    const struct weft_builder *b = e->b;
    LLVMValueRef *in = e->inputs, step = most_groups_at_once(e);
    LLVMValueRef end = weft_binary(b, LLVMAdd, in[WEFT_IN_GROUP_ID], RUN(e, count, b->i64));
    struct weft_counted_loop groups = weft_begin_loop(b, in[WEFT_IN_GROUP_ID], "group");
    in[WEFT_IN_GROUP_ID] = groups.index;
    if (e->job->body->merges_groups) {
        step =
            weft_binary_intrinsic(b, "llvm.umin", step, weft_binary(b, LLVMSub, end, groups.index));
        e->size[0] = weft_binary(b, LLVMMul, e->size[0], step);
    }
    for (unsigned axis = 0; axis < 3; axis++) {
        unsigned launched = axis < 2 ? axis ^ e->job->body->transposed : axis;
        in[WEFT_IN_GLOBAL_ID + axis] =
            weft_binary(b, LLVMAdd, in[WEFT_IN_GLOBAL_OFFSET + launched],
                        weft_binary(b, LLVMMul, in[WEFT_IN_GROUP_ID + axis],
                                    in[WEFT_IN_ENQUEUED_SIZE + launched]));
    }
    weft_run_group(e);
    LLVMValueRef next = weft_binary(b, LLVMAdd, groups.index, step);
    LLVMAddIncoming(groups.index, &next, (LLVMBasicBlockRef[]){LLVMGetInsertBlock(b->ir)}, 1);
    LLVMBasicBlockRef done = weft_new_block(b, "done");
    LLVMBuildCondBr(b->ir, weft_compare(b, LLVMIntNE, next, end), groups.header, done);
    weft_build_in(b, done);
}

bool weft_build_entry(struct weft_job *job)
{
    struct weft_body *body = job->body;
    struct weft_builder b;
    weft_builder_open(&b, job->module);
    LLVMValueRef function =
        LLVMAddFunction(job->module, WEFT_ENTRY_SYMBOL,
                        LLVMFunctionType(LLVMVoidTypeInContext(b.context),
                                         (LLVMTypeRef[]){b.pointer, b.pointer}, 2, false));
    weft_build_in(&b, LLVMAppendBasicBlockInContext(b.context, function, ""));
    struct weft_entry e = {.job = job,
                           .b = &b,
                           .inputs =
                               WEFT_NEW(LLVMValueRef, WEFT_IN_ARGUMENTS + body->argument_count)};
    read_geometry(&e);
    read_arguments(&e);
    divide_scratch(&e);
    weft_start_totals(&e);
    run_groups(&e);
    weft_apply_totals(&e);
    LLVMBuildRetVoid(b.ir);
    weft_builder_close(&b);

    LLVMMetadataRef description = LLVMGetSubprogram(body->function);
    for (size_t i = 0; body->region_count > 1 && i < body->region_count; i++)
        LLVMDeleteFunction(body->regions[i].function);
    LLVMDeleteFunction(body->function);
    body->function = function;
    if (job->debug_info && description)
        LLVMSetSubprogram(function, description);
    else if (job->line_table && description)
        weft_keep_only_lines(job->module, description);
    else
        LLVMStripModuleDebugInfo(job->module);
    return true;
}
