/* Builds the function of abi/launch.h: it reads the launch and runs each group in turn.
 * Scratch memory holds the __local variables, the tile's private memory, and then the items'. */
#include "compiler/emit/entry.h"

#include "abi/limits.h"
#include "compiler/ir/lines.h"
#include "compiler/ir/origin.h"
#include "compiler/target/tuning.h"
#include "compiler/transform/storage.h"

#include <llvm-c/DebugInfo.h>

/* Keeps a position within 32 bits. */
enum { MOST_MERGED_GROUPS = 1 << 18 };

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

static void read_geometry(struct weft_entry *e)
{
    const struct weft_builder *b = e->b;
    LLVMValueRef *in = e->inputs;
    for (unsigned axis = 0; axis < 3; axis++) {
        in[WEFT_IN_LOCAL_SIZE + axis] = local_size(e, axis, RUN(e, local_size[axis], b->i32));
        in[WEFT_IN_ENQUEUED_SIZE + axis] =
            local_size(e, axis, LAUNCH(e, enqueued_local_size[axis], b->i32));
        in[WEFT_IN_GLOBAL_SIZE + axis] = LAUNCH(e, global_size[axis], b->i64);
        in[WEFT_IN_GLOBAL_OFFSET + axis] = weft_knows(e->job, WEFT_FACT_ZERO_OFFSET)
                                               ? weft_integer(b->i64, 0)
                                               : LAUNCH(e, global_offset[axis], b->i64);
        in[WEFT_IN_GROUP_COUNT + axis] = LAUNCH(e, group_count[axis], b->i64);
        in[WEFT_IN_GROUP_ID + axis] = RUN(e, first_group[axis], b->i64);
    }
    in[WEFT_IN_DIMENSIONS] = LAUNCH(e, dimensions, b->i32);
    in[WEFT_IN_LAUNCH] = in_space(b, LLVMGetParam(weft_current_function(b), 0), WEFT_GLOBAL);
}

static void read_arguments(struct weft_entry *e)
{
    const struct weft_builder *b = e->b;
    LLVMValueRef body = e->kernel->body, arguments = LAUNCH(e, arguments, b->pointer);
    e->inputs[WEFT_IN_LOCAL_ARGUMENTS] =
        RUN(e, local_arguments, LLVMPointerTypeInContext(b->context, WEFT_LOCAL));
    for (unsigned i = 0; i < LLVMCountParams(body) - WEFT_IN_ARGUMENTS; i++) {
        LLVMValueRef parameter = LLVMGetParam(body, WEFT_IN_ARGUMENTS + i);
        LLVMTypeRef type = LLVMTypeOf(parameter);
        LLVMValueRef address = weft_advance_by(b, arguments, e->job->argument_offsets[i]);
        LLVMValueRef *value = &e->inputs[WEFT_IN_ARGUMENTS + i];
        if (weft_is_declared(parameter, WEFT_ORIGIN_BY_VALUE))
            *value = in_space(b, address, LLVMGetPointerAddressSpace(type));
        else if (weft_is_pointer(type) && LLVMGetPointerAddressSpace(type) == WEFT_LOCAL)
            *value = weft_advance(b, e->inputs[WEFT_IN_LOCAL_ARGUMENTS],
                                  weft_load(b, b->i64, address, 1));
        else
            *value = weft_load(b, type, address, 1);
    }
}

/* Sets `size` to one group's. run_groups multiplies it if it merges groups. */
static void measure_space(struct weft_entry *e)
{
    const struct weft_builder *b = e->b;
    const struct weft_iteration_space *space = &e->kernel->space;
    LLVMValueRef const *local = &e->inputs[WEFT_IN_LOCAL_SIZE];
    for (unsigned axis = 0; axis < 3; axis++) {
        e->size[axis] = weft_integer(b->i64, 1);
        for (unsigned dimension = 0; dimension < 3; dimension++)
            if (space->axis == WEFT_ALONG_XY ? axis == 0
                                             : space->strides[axis][WEFT_IN_LOCAL_ID + dimension])
                e->size[axis] = weft_binary(b, LLVMMul, e->size[axis], local[dimension]);
    }
}

/* The greatest product of the choices from WEFT_LANES to `last`, in any region. */
static unsigned largest_tile(const struct weft_plan *plan, enum weft_choice last)
{
    unsigned most = 1;
    for (size_t i = 0; i < plan->region_count; i++) {
        unsigned items = 1;
        for (enum weft_choice choice = WEFT_LANES; choice <= last; choice++)
            items *= plan->regions[i].of[choice];
        most = items > most ? items : most;
    }
    return most;
}

/* How many items merged groups may hold, beside one group's, if each needs memory of its own. */
static uint64_t most_merged_items(const struct weft_entry *e)
{
    const struct weft_iteration_space *space = &e->kernel->space;
    if (!space->merged || !e->memory.item_bytes)
        return 0;
    if (space->axis == WEFT_ALONG_GROUPS)
        return (uint64_t)e->item_lanes * space->group[1] * space->group[2];
    uint64_t items = WEFT_MOST_MERGED_BYTES / e->memory.item_bytes;
    return items < WEFT_MAX_WORK_GROUP_SIZE ? items : WEFT_MAX_WORK_GROUP_SIZE;
}

static void divide_scratch(struct weft_entry *e, struct weft_variant_needs *needs)
{
    const struct weft_builder *b = e->b;
    const struct weft_iteration_space *space = &e->kernel->space;
    uint64_t alignment = weft_round_up(e->memory.alignment, WEFT_ALIGNMENT);
    uint64_t groups = space->axis == WEFT_ALONG_GROUPS ? e->item_lanes : 1;
    /* A byte between, so that a pointer just past a __local array is still seen as local. */
    uint64_t bytes =
        weft_round_up(e->kernel->local_bytes, groups > 1 ? sizeof(uint64_t) : 1) * groups + 1;
    uint64_t tiles =
        weft_reserve(&bytes, e->memory.tile_bytes * largest_tile(e->plan, WEFT_ROWS), alignment);
    uint64_t items = weft_reserve(&bytes, most_merged_items(e) * e->memory.item_bytes, alignment);
    needs->scratch_bytes = bytes;
    needs->scratch_bytes_per_item = space->axis == WEFT_ALONG_GROUPS ? 0 : e->memory.item_bytes;
    needs->tile[space->run] = e->item_lanes;

    LLVMValueRef scratch = RUN(e, scratch, b->pointer), *in = e->inputs;
    in[WEFT_IN_LOCAL_VARIABLES] = in_space(b, scratch, WEFT_LOCAL);
    in[WEFT_IN_TILE_BLOCK] = weft_advance_by(b, scratch, (int64_t)tiles);
    in[WEFT_IN_ITEM_BLOCK] = weft_advance_by(b, scratch, (int64_t)items);
    in[WEFT_IN_ITEM_LANES] = weft_integer(b->i32, e->item_lanes);
    LLVMValueRef row = weft_binary_constant(
        b, LLVMAnd, weft_binary_constant(b, LLVMAdd, e->size[0], e->item_lanes - 1),
        -(int64_t)e->item_lanes);
    LLVMValueRef count =
        weft_binary(b, LLVMMul, row, weft_binary(b, LLVMMul, e->size[1], e->size[2]));
    in[WEFT_IN_SCRATCH_BYTES] = weft_binary_constant(
        b, LLVMAdd, weft_binary_constant(b, LLVMMul, count, (int64_t)e->memory.item_bytes),
        (int64_t)bytes);
    LLVMTypeRef shared = LLVMArrayType2(b->i8, e->kernel->regions.shared_bytes);
    in[WEFT_IN_SHARED_BEFORE] = weft_new_variable(b, shared);
    in[WEFT_IN_SHARED_AFTER] = weft_new_variable(b, shared);
}

static LLVMValueRef most_groups_at_once(const struct weft_entry *e)
{
    const struct weft_builder *b = e->b;
    const struct weft_iteration_space *space = &e->kernel->space;
    if (space->axis == WEFT_ALONG_GROUPS)
        return weft_integer(b->i64, e->item_lanes);
    if (!space->merged || !e->memory.item_bytes)
        return weft_integer(b->i64, space->merged ? MOST_MERGED_GROUPS : 1);
    LLVMValueRef groups = weft_binary(
        b, LLVMUDiv, weft_integer(b->i64, (int64_t)most_merged_items(e)),
        weft_binary(b, LLVMMul, e->size[0], weft_binary(b, LLVMMul, e->size[1], e->size[2])));
    return weft_binary_intrinsic(b, "llvm.umax", groups, weft_integer(b->i64, 1));
}

static void run_groups(struct weft_entry *e)
{
    const struct weft_builder *b = e->b;
    LLVMValueRef *in = e->inputs, step = most_groups_at_once(e);
    LLVMValueRef *first = &in[WEFT_IN_GROUP_ID + e->kernel->space.run];
    LLVMValueRef end = weft_binary(b, LLVMAdd, *first, RUN(e, count, b->i64));
    struct weft_counted_loop groups = weft_begin_loop(b, *first, "group");
    *first = groups.index;
    if (e->kernel->space.merged) {
        step =
            weft_binary_intrinsic(b, "llvm.umin", step, weft_binary(b, LLVMSub, end, groups.index));
        e->size[0] = weft_binary(b, LLVMMul, e->size[0], step);
    }
    for (unsigned axis = 0; axis < 3; axis++) {
        in[WEFT_IN_LOCAL_ID + axis] = in[WEFT_IN_POSITION + axis] = weft_integer(b->i64, 0);
        in[WEFT_IN_GLOBAL_ID + axis] = weft_binary(
            b, LLVMAdd, in[WEFT_IN_GLOBAL_OFFSET + axis],
            weft_binary(b, LLVMMul, in[WEFT_IN_GROUP_ID + axis], in[WEFT_IN_ENQUEUED_SIZE + axis]));
    }
    weft_run_group(e);
    LLVMValueRef next = weft_binary(b, LLVMAdd, groups.index, step);
    LLVMAddIncoming(groups.index, &next, (LLVMBasicBlockRef[]){LLVMGetInsertBlock(b->ir)}, 1);
    LLVMBasicBlockRef done = weft_new_block(b, "done");
    LLVMBuildCondBr(b->ir, weft_compare(b, LLVMIntNE, next, end), groups.header, done);
    weft_build_in(b, done);
}

static void replace_body(const struct weft_job *job, const struct weft_transformed *kernel,
                         LLVMValueRef entry)
{
    LLVMMetadataRef description = LLVMGetSubprogram(kernel->body);
    for (size_t i = 0; kernel->regions.count > 1 && i < kernel->regions.count; i++)
        LLVMDeleteFunction(kernel->regions.items[i].function);
    LLVMDeleteFunction(kernel->body);
    if (job->debug_info && description)
        LLVMSetSubprogram(entry, description);
    else if (job->line_table && description)
        weft_keep_only_lines(job->module, description);
    else if (!job->machine->x86 && description)
        weft_keep_empty_unit(job->module, description);
    else
        LLVMStripModuleDebugInfo(job->module);
}

struct weft_emitted weft_emit_entry(const struct weft_job *job, const struct weft_plan *plan,
                                    const struct weft_transformed *kernel)
{
    struct weft_builder b;
    weft_builder_open(&b, job->module);
    const struct weft_iteration_space *space = &kernel->space;
    struct weft_entry e = {.job = job,
                           .plan = plan,
                           .kernel = kernel,
                           .b = &b,
                           .memory = kernel->regions.memory,
                           .item_lanes = largest_tile(plan, WEFT_LANES),
                           .inputs = WEFT_NEW(LLVMValueRef, LLVMCountParams(kernel->body))};
    e.memory.tile_bytes = weft_round_up(e.memory.tile_bytes, e.memory.alignment);
    e.memory.item_bytes = weft_round_up(e.memory.item_bytes, e.memory.alignment);
    struct weft_emitted emitted = {
        LLVMAddFunction(job->module, WEFT_ENTRY_SYMBOL,
                        LLVMFunctionType(LLVMVoidTypeInContext(b.context),
                                         (LLVMTypeRef[]){b.pointer, b.pointer}, 2, false)),
        {.tile = {1, 1}, .run_items = 1, .run_axis = space->run}};
    if (space->merged)
        emitted.needs.run_items = largest_tile(plan, WEFT_COPIES) *
                                  (space->axis == WEFT_ALONG_GROUPS ? space->local[space->run] : 1);
    weft_build_in(&b, LLVMAppendBasicBlockInContext(b.context, emitted.function, ""));
    read_geometry(&e);
    read_arguments(&e);
    measure_space(&e);
    divide_scratch(&e, &emitted.needs);
    weft_clear_privatised(&e);
    weft_start_states(&e);
    run_groups(&e);
    weft_apply_privatised(&e);
    LLVMBuildRetVoid(b.ir);
    weft_builder_close(&b);
    replace_body(job, kernel, emitted.function);
    return emitted;
}
