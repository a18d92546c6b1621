/* Groups are numbered along the axis that the launch's first variant runs along. The pool hands
 * each thread stretches of those numbers, which become as few calls of the kernel as their rows
 * allow. */
#include "runtime/grid.h"

#include "abi/facts.h"
#include "abi/limits.h"
#include "runtime/error.h"
#include "runtime/machine.h"
#include "runtime/pool.h"
#include "runtime/rivals.h"
#include "runtime/sanitize/check.h"
#include "runtime/specialise.h"
#include "runtime/trace.h"
#include "runtime/workspace.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdalign.h>
#include <stdio.h>
#include <string.h>

/* What one thread runs the groups with. */
struct equipment {
    const struct weft_variant *newest; /* of the routine's, when these were chosen */
    const struct weft_variant *whole;
    const struct weft_variant *partial; /* for the last groups of a non-uniform range */
    const struct weft_variant *rival;   /* takes turns with `whole`; or null */
    const struct weft_workspace *workspace;
};

struct run {
    alignas(WEFT_ALIGNMENT) struct weft_launch block;
    struct weft_routine *routine;
    uint64_t whole_groups[3];
    bool is_uniform;
    uint64_t grain; /* groups for each of the pool's indices */
    struct equipment first;
    pthread_t caller;
    struct weft_wish wish;
    atomic_bool lacked_memory;
    struct weft_launch_facts facts;
};

void weft_grid_init(struct weft_grid *grid, struct weft_routine *routine,
                    const struct weft_ndrange *range, const void *arguments, unsigned max_threads)
{
    *grid = (struct weft_grid){
        .routine = routine,
        .block = {.arguments = arguments, .dimensions = range->dimensions},
        .flags = WEFT_FACT_SMALL_IDS | WEFT_FACT_ZERO_OFFSET,
        .max_threads = max_threads,
    };
    for (int axis = 0; axis < 3; axis++) {
        uint64_t size = range->global[axis];
        uint64_t local = range->local[axis];
        grid->block.global_size[axis] = size;
        grid->block.global_offset[axis] = range->offset[axis];
        grid->block.enqueued_local_size[axis] = (uint32_t)local;
        grid->block.group_count[axis] = local == 1 || !size ? size : (size - 1) / local + 1;
        if (range->offset[axis])
            grid->flags &= ~WEFT_FACT_ZERO_OFFSET;
        if (range->offset[axis] + size >= WEFT_SMALL_LIMIT)
            grid->flags &= ~WEFT_FACT_SMALL_IDS;
    }
}

static uint64_t product(const uint64_t sizes[3])
{
    return sizes[0] * sizes[1] * sizes[2];
}

uint64_t weft_grid_expected_ns(const struct weft_grid *grid)
{
    float each = atomic_load_explicit(&grid->routine->ns_per_item, memory_order_relaxed);
    float all = each * (float)product(grid->block.global_size);
    return each > 0 && all < 0x1p62F ? (uint64_t)all : WEFT_UNKNOWN_COST;
}

static uint64_t greater(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static bool find_workspace(const struct run *run, struct equipment *equipment)
{
    const uint32_t *size = run->block.enqueued_local_size;
    const struct weft_variant_needs *whole = &equipment->whole->code.needs;
    const struct weft_variant_needs *partial = &equipment->partial->code.needs;
    uint64_t scratch =
        whole->scratch_bytes_per_item ? weft_scratch_size(whole, size) : whole->scratch_bytes;
    if (partial != whole)
        scratch = greater(scratch, weft_scratch_size(partial, size));
    uint64_t stack = greater(whole->stack_bytes, partial->stack_bytes);
    if (equipment->rival) {
        scratch = greater(scratch, weft_scratch_size(&equipment->rival->code.needs, size));
        stack = greater(stack, equipment->rival->code.needs.stack_bytes);
    }
    equipment->workspace = weft_workspace(stack, scratch);
    return equipment->workspace != NULL;
}

/* Takes up any variant that has been compiled since the thread last looked. */
static bool renew(const struct run *run, struct equipment *equipment)
{
    const struct weft_variant *newest =
        atomic_load_explicit(&run->routine->newest, memory_order_relaxed);
    if (newest == equipment->newest)
        return true;
    equipment->newest = newest;
    equipment->rival = NULL;
    equipment->whole = weft_routine_best(run->routine, &run->facts, UINT64_MAX);
    equipment->partial = run->is_uniform
                             ? equipment->whole
                             : weft_routine_best(run->routine, &run->facts, ~WEFT_LOCAL_SIZE_FACTS);
    return find_workspace(run, equipment);
}

/* Runs at least the first of the groups, which lie along `run_axis`, and says in them how many. */
static void call(const struct run *run, const struct equipment *equipment,
                 struct weft_group_run *groups, unsigned run_axis)
{
    const struct weft_variant *variant = equipment->whole;
    for (int axis = 0; axis < 3; axis++) {
        uint32_t size = run->block.enqueued_local_size[axis];
        if (groups->first_group[axis] == run->whole_groups[axis]) {
            size = (uint32_t)(run->block.global_size[axis] - run->whole_groups[axis] * size);
            variant = equipment->partial;
        }
        groups->local_size[axis] = size;
    }
    if (variant->code.needs.run_axis != run_axis)
        groups->count = 1;
    weft_call_on_stack(&run->block, groups, variant->code.entry, equipment->workspace->stack_top);
}

static void run_groups(const struct run *run, const struct equipment *equipment, uint64_t begin,
                       uint64_t end)
{
    const uint64_t *counts = run->block.group_count;
    alignas(WEFT_ALIGNMENT) struct weft_group_run groups = {
        .local_arguments = equipment->workspace->local_arguments,
        .scratch = equipment->workspace->scratch,
    };
    uint64_t *at = groups.first_group;
    const unsigned along = run->first.whole->code.needs.run_axis, across = !along;
    at[along] = begin;
    if (begin >= counts[along]) {
        at[along] = begin % counts[along];
        at[across] = begin / counts[along] % counts[across];
        at[2] = begin / counts[along] / counts[across];
    }
    uint64_t arithmetic =
        weft_enter_kernel_arithmetic(run->routine->kernel->flags & WEFT_KERNEL_FLUSH_DENORMALS);
    for (uint64_t left = end - begin; left > 0; left -= groups.count) {
        uint64_t alike =
            at[along] < run->whole_groups[along] ? run->whole_groups[along] - at[along] : 1;
        groups.count = left < alike ? left : alike;
        call(run, equipment, &groups, along);
        at[along] += groups.count;
        if (at[along] < counts[along])
            continue;
        at[along] = 0;
        if (++at[across] == counts[across]) {
            at[across] = 0;
            at[2]++;
        }
    }
    weft_restore_arithmetic(arithmetic);
}

static void take_turn(const struct run *run, struct equipment equipment, struct weft_turns *turns,
                      uint64_t begin, uint64_t end)
{
    if (weft_is_rivals_turn(turns))
        equipment.whole = equipment.rival;
    uint64_t began = weft_now_ns();
    run_groups(run, &equipment, begin, end);
    weft_turn_taken(turns, end - begin, weft_now_ns() - began);
}

/* When a long launch should ask for its better variant, as if all threads had worked till then. */
static uint64_t wish_deadline(const struct run *run, const struct weft_range *range)
{
    if (run->wish.patience_ns == WEFT_FOREVER || range->expected_ns < run->wish.patience_ns / 64)
        return WEFT_FOREVER;
    return weft_now_ns() + run->wish.patience_ns / range->max_threads;
}

struct shared_run {
    struct run *run;
    struct weft_range range;
};

static void work(void *state, struct weft_share *share)
{
    struct shared_run *shared = state;
    struct run *run = shared->run;
    struct equipment equipment = run->first;
    bool is_caller = pthread_equal(pthread_self(), run->caller);
    if (!is_caller && !find_workspace(run, &equipment))
        return;
    uint64_t deadline = is_caller ? wish_deadline(run, &shared->range) : WEFT_FOREVER;
    struct weft_turns turns = {0};
    for (uint64_t begin, end; weft_share_next(share, &begin, &end);) {
        if (!renew(run, &equipment)) {
            run->lacked_memory = true;
            break;
        }
        begin *= run->grain;
        end = end == shared->range.count ? product(run->block.group_count) : end * run->grain;
        if (equipment.rival)
            take_turn(run, equipment, &turns, begin, end);
        else
            run_groups(run, &equipment, begin, end);
        if (deadline != WEFT_FOREVER && weft_now_ns() >= deadline) {
            weft_specialise_grant(run->routine, &run->facts, run->wish);
            deadline = WEFT_FOREVER;
        }
    }
    if (equipment.rival)
        weft_contest_add(&run->routine->contest, &turns);
    weft_workspace_trim(equipment.workspace);
}

static void run_checked_group(void *state, uint64_t group)
{
    const struct run *run = state;
    run_groups(run, &run->first, group, group + 1);
}

static uint64_t run_checked(struct run *run, const struct weft_grid *grid)
{
    uint64_t began = weft_now_ns();
    run->lacked_memory =
        !weft_check_launch(grid, run->first.whole->code.checks, run_checked_group, run);
    weft_workspace_trim(run->first.workspace);
    return weft_now_ns() - began;
}

/* A tile that spans groups takes as long part empty, so they are dealt out a tile at a time. */
static uint64_t choose_grain(const struct run *run, uint64_t count, unsigned threads)
{
    const struct weft_variant_needs *needs = &run->first.whole->code.needs;
    uint64_t items = needs->run_items, grain = 1;
    if (run->first.rival)
        items = greater(items, run->first.rival->code.needs.run_items);
    while (grain * run->block.enqueued_local_size[needs->run_axis] < items &&
           2 * grain * threads <= count)
        grain *= 2;
    return grain;
}

/* Returns the time that all threads took together. */
static uint64_t run_all(struct run *run, const struct weft_grid *grid)
{
    if (weft_checks)
        return run_checked(run, grid);
    uint64_t count = product(run->block.group_count);
    if (count == 1) {
        uint64_t began = weft_now_ns();
        run_groups(run, &run->first, 0, 1);
        weft_workspace_trim(run->first.workspace);
        return weft_now_ns() - began;
    }
    run->caller = pthread_self();
    run->grain = choose_grain(run, count, grid->max_threads);
    struct shared_run shared = {run,
                                {work, &shared, (count - 1) / run->grain + 1,
                                 weft_grid_expected_ns(grid), grid->max_threads}};
    return weft_pool_run(&shared.range);
}

static cl_int choose_variants(struct run *run, cl_context context)
{
    struct weft_routine *routine = run->routine;
    struct equipment *first = &run->first;
    struct weft_compile_failure failure;
    first->newest = atomic_load_explicit(&routine->newest, memory_order_relaxed);
    first->partial = first->whole = weft_variant_get(routine, &run->facts, UINT64_MAX, &failure);
    first->rival = weft_rival_of(routine, first->whole);
    if (first->whole && !run->is_uniform)
        first->partial = weft_variant_get(routine, &run->facts, ~WEFT_LOCAL_SIZE_FACTS, &failure);
    if (first->partial)
        return CL_SUCCESS;
    size_t length = strlen(failure.reason);
    return weft_error(context, CL_OUT_OF_RESOURCES, "kernel '%.200s' cannot be compiled: %.*s",
                      routine->kernel->name,
                      (int)length - (length && failure.reason[length - 1] == '\n'), failure.reason);
}

static void trace_launch(uint64_t began, const struct weft_grid *grid)
{
    const struct weft_routine *routine = grid->routine;
    const uint64_t *global = grid->block.global_size;
    const uint32_t *local = grid->block.enqueued_local_size;
    bool is_hidden = !weft_binary_kernel(&routine->module->binary, routine->kernel->name);
    weft_trace(began, is_hidden ? "hidden" : "kernel", routine->kernel->name,
               "\"global\":[%" PRIu64 ",%" PRIu64 ",%" PRIu64 "],\"local\":[%u,%u,%u]", global[0],
               global[1], global[2], local[0], local[1], local[2]);
}

static cl_int run_with_variables(const struct weft_grid *grid, void *variables, cl_context context)
{
    struct weft_routine *routine = grid->routine;
    struct run run; /* too large to clear for each launch */
    run.block = grid->block;
    run.block.program_variables = variables;
    run.routine = routine;
    run.is_uniform = true;
    atomic_init(&run.lacked_memory, false);
    for (int axis = 0; axis < 3; axis++) {
        uint64_t count = run.block.group_count[axis];
        bool divides = count * run.block.enqueued_local_size[axis] == run.block.global_size[axis];
        run.whole_groups[axis] = count - !divides;
        run.is_uniform &= divides;
    }
    weft_routine_facts(routine, &run.block, grid->flags, &run.facts);
    cl_int status = choose_variants(&run, context);
    if (status != CL_SUCCESS)
        return status;

    if (find_workspace(&run, &run.first)) {
        run.wish = weft_specialise_begin(routine, &run.facts, run.first.whole);
        uint64_t began = weft_trace_begin();
        uint64_t spent_ns = run_all(&run, grid);
        if (began)
            trace_launch(began, grid);
        weft_specialise_end(routine, &run.facts, run.wish, spent_ns);
        if (run.wish.patience_ns == WEFT_FOREVER &&
            product(run.block.group_count) >= WEFT_FEWEST_CONTESTED_GROUPS)
            weft_rivals_advance(routine, run.first.whole, spent_ns);
        atomic_store_explicit(&routine->ns_per_item,
                              (float)(spent_ns + 1) / (float)product(run.block.global_size),
                              memory_order_relaxed);
        if (routine->kernel->flags & WEFT_KERNEL_USES_PRINTF)
            fflush(stdout);
        if (!run.lacked_memory)
            return CL_SUCCESS;
    }
    return weft_error(context, CL_OUT_OF_RESOURCES,
                      "there is no room for a work-group of kernel '%.200s', which has %" PRIu64
                      " bytes of private memory for each work-item",
                      routine->kernel->name, routine->kernel->private_bytes);
}

/* With the module's claim held, so it leaves errors for the caller to explain. */
static cl_int initialise_variables(struct weft_module *module)
{
    size_t size = module->binary.variable_bytes;
    const struct weft_kernel_description *initialiser =
        weft_binary_hidden_kernel(&module->binary, WEFT_INITIALISER_KERNEL);
    struct weft_routine *routine = initialiser ? weft_module_routine(module, initialiser) : NULL;
    if (initialiser && (!routine || initialiser->argument_count))
        return CL_OUT_OF_HOST_MEMORY;
    weft_storage_put(&module->variable_storage);
    module->variable_storage = (struct weft_storage){0};
    void *variables = weft_storage_get(&module->variable_storage, size, WEFT_VARIABLE_ALIGNMENT);
    if (!variables)
        return CL_OUT_OF_HOST_MEMORY;
    weft_storage_clear(&module->variable_storage, variables, size);
    cl_int status = CL_SUCCESS;
    if (routine) {
        struct weft_grid grid;
        weft_grid_init(&grid, routine, &weft_single_item, NULL, 1);
        status = run_with_variables(&grid, variables, NULL);
    }
    if (status == CL_SUCCESS)
        module->variables = variables;
    return status;
}

cl_int weft_grid_run(const struct weft_grid *grid, cl_context context)
{
    if (product(grid->block.group_count) == 0)
        return CL_SUCCESS;
    struct weft_module *module = grid->routine->module;
    if (grid->routine->kernel->flags & WEFT_KERNEL_USES_VARIABLES && !module->variables) {
        weft_claim(&module->variables_claim);
        cl_int status = module->variables ? CL_SUCCESS : initialise_variables(module);
        weft_unclaim(&module->variables_claim);
        if (status != CL_SUCCESS)
            return weft_error(context, status,
                              "the program's %" PRIu64 " bytes of variables cannot be initialised",
                              module->binary.variable_bytes);
    }
    return run_with_variables(grid, module->variables, context);
}
