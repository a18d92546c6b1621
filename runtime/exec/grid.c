/* Groups are numbered along the axis that the launch's first variant runs along. The pool hands
 * each thread stretches of those numbers, which become as few calls of the kernel as their rows
 * allow. */
#include "runtime/exec/grid.h"

#include "abi/facts.h"
#include "abi/limits.h"
#include "runtime/arch/machine.h"
#include "runtime/base/allowance.h"
#include "runtime/base/hooks.h"
#include "runtime/base/running.h"
#include "runtime/base/trace.h"
#include "runtime/core/error.h"
#include "runtime/exec/workspace.h"
#include "runtime/jit/specialise.h"
#include "runtime/jit/tuner.h"
#include "runtime/sched/pool.h"

#include <inttypes.h>
#include <stdalign.h>
#include <stdio.h>
#include <string.h>

/* How many groups that wait for each other can be running at once: about as many as on a GPU. */
enum { MOST_CONCURRENT_GROUPS = 1024 };
enum { HELPERS_SHARE_OF_MEMORY = 4 };

/* What one thread runs the groups with. */
struct selection {
    const struct weft_variant *newest; /* of the JIT kernel's, when these were chosen */
    const struct weft_variant *whole;
    const struct weft_variant *partial;   /* for the last groups of a non-uniform range */
    const struct weft_variant *candidate; /* takes turns with `whole`; or null */
    const struct weft_workspace *workspace;
    char *stack_top; /* null for the thread's own stack */
};

struct run {
    alignas(WEFT_ALIGNMENT) struct weft_launch block;
    struct weft_jit_kernel *jit;
    uint64_t whole_groups[3];
    bool is_uniform;
    bool clears_local_memory;
    uint64_t local_argument_bytes;
    uint64_t grain; /* groups for each of the pool's indices */
    struct selection first;
    struct weft_tier_up tier_up;
    atomic_bool lacked_memory;
    struct weft_launch_facts facts;
};

void weft_grid_init(struct weft_grid *grid, struct weft_jit_kernel *jit,
                    const struct weft_ndrange *range, const void *arguments, unsigned max_threads)
{
    *grid = (struct weft_grid){
        .jit = jit,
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
    float each = atomic_load_explicit(&grid->jit->ns_per_item, memory_order_relaxed);
    float all = each * (float)product(grid->block.global_size);
    return each > 0 && all < 0x1p62F ? (uint64_t)all : WEFT_UNKNOWN_COST;
}

static uint64_t greater(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static bool find_workspace(const struct run *run, struct selection *selection)
{
    const uint32_t *size = run->block.enqueued_local_size;
    const struct weft_variant_needs *whole = &selection->whole->code.needs;
    const struct weft_variant_needs *partial = &selection->partial->code.needs;
    uint64_t scratch =
        whole->scratch_bytes_per_item ? weft_scratch_size(whole, size) : whole->scratch_bytes;
    if (partial != whole)
        scratch = greater(scratch, weft_scratch_size(partial, size));
    uint64_t stack = greater(whole->stack_bytes, partial->stack_bytes);
    if (selection->candidate) {
        scratch = greater(scratch, weft_scratch_size(&selection->candidate->code.needs, size));
        stack = greater(stack, selection->candidate->code.needs.stack_bytes);
    }
    selection->workspace = weft_workspace(stack, scratch);
    if (!selection->workspace)
        return false;
    selection->stack_top = weft_thread_stack_fits(selection->workspace, stack)
                               ? NULL
                               : selection->workspace->stack_top;
    return true;
}

/* Takes up any variant that has been compiled since the thread last looked. */
static bool renew(const struct run *run, struct selection *selection)
{
    const struct weft_variant *newest =
        atomic_load_explicit(&run->jit->newest, memory_order_relaxed);
    if (newest == selection->newest)
        return true;
    selection->newest = newest;
    selection->candidate = NULL;
    selection->whole = weft_variant_best(run->jit, &run->facts, UINT64_MAX);
    selection->partial = run->is_uniform
                             ? selection->whole
                             : weft_variant_best(run->jit, &run->facts, ~WEFT_LOCAL_SIZE_FACTS);
    return find_workspace(run, selection);
}

/* Runs at least the first of the groups, which lie along `run_axis`, and says in them how many. */
static void call(const struct run *run, const struct selection *selection,
                 struct weft_group_run *groups, unsigned run_axis)
{
    const struct weft_variant *variant = selection->whole;
    for (int axis = 0; axis < 3; axis++) {
        uint32_t size = run->block.enqueued_local_size[axis];
        if (groups->first_group[axis] == run->whole_groups[axis]) {
            size = (uint32_t)(run->block.global_size[axis] - run->whole_groups[axis] * size);
            variant = selection->partial;
        }
        groups->local_size[axis] = size;
    }
    if (variant->code.needs.run_axis != run_axis)
        groups->count = 1;
    if (run->clears_local_memory) {
        groups->count = 1;
        memset(groups->local_arguments, 0, run->local_argument_bytes);
        memset(groups->scratch, 0, variant->code.needs.scratch_bytes);
    }
    weft_call_on_stack(&run->block, groups, variant->code.entry, selection->stack_top);
}

static void run_groups(const struct run *run, const struct selection *selection, uint64_t begin,
                       uint64_t end)
{
    const uint64_t *counts = run->block.group_count;
    alignas(WEFT_ALIGNMENT) struct weft_group_run groups = {
        .local_arguments = selection->workspace->local_arguments,
        .scratch = selection->workspace->scratch,
    };
    uint64_t *at = groups.first_group;
    const unsigned along = run->first.whole->code.needs.run_axis, across = !along;
    at[along] = begin;
    if (begin >= counts[along]) {
        at[along] = begin % counts[along];
        at[across] = begin / counts[along] % counts[across];
        at[2] = begin / counts[along] / counts[across];
    }
    struct weft_signal_mask signals;
    if (selection->stack_top)
        weft_defer_collectors(&signals);
    uint64_t arithmetic =
        weft_enter_kernel_arithmetic(run->jit->kernel->flags & WEFT_KERNEL_FLUSH_DENORMALS);
    for (uint64_t left = end - begin; left > 0; left -= groups.count) {
        uint64_t alike =
            at[along] < run->whole_groups[along] ? run->whole_groups[along] - at[along] : 1;
        groups.count = left < alike ? left : alike;
        call(run, selection, &groups, along);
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
    if (selection->stack_top)
        weft_admit_collectors(&signals);
}

static void take_turn(const struct run *run, struct selection selection, struct weft_turns *turns,
                      uint64_t begin, uint64_t end)
{
    if (weft_is_candidates_turn(turns))
        selection.whole = selection.candidate;
    uint64_t began = weft_now_ns();
    run_groups(run, &selection, begin, end);
    weft_turn_taken(turns, end - begin, weft_now_ns() - began);
}

/* When a long launch should ask for its better variant, as if all threads had worked till then. */
static uint64_t tier_up_deadline(const struct run *run, const struct weft_range *range)
{
    if (run->tier_up.threshold_ns == WEFT_FOREVER ||
        range->expected_ns < run->tier_up.threshold_ns / 64)
        return WEFT_FOREVER;
    return weft_now_ns() + run->tier_up.threshold_ns / range->max_threads;
}

struct shared_run {
    struct run *run;
    struct weft_range range;
};

static void work(void *state, struct weft_share *share)
{
    struct shared_run *shared = state;
    struct run *run = shared->run;
    struct selection selection = run->first;
    bool is_caller = weft_share_is_callers(share);
    if (!is_caller && !find_workspace(run, &selection))
        return;
    uint64_t deadline = is_caller ? tier_up_deadline(run, &shared->range) : WEFT_FOREVER;
    struct weft_turns turns = {0};
    for (uint64_t begin, end; weft_share_next(share, &begin, &end);) {
        if (!renew(run, &selection)) {
            run->lacked_memory = true;
            break;
        }
        begin *= run->grain;
        end = end == shared->range.count ? product(run->block.group_count) : end * run->grain;
        if (selection.candidate)
            take_turn(run, selection, &turns, begin, end);
        else
            run_groups(run, &selection, begin, end);
        if (deadline != WEFT_FOREVER && weft_now_ns() >= deadline) {
            weft_specialise_start(run->jit, &run->facts, run->tier_up);
            deadline = WEFT_FOREVER;
        }
    }
    if (selection.candidate)
        weft_trial_add(&run->jit->trial, &turns);
    weft_workspace_trim(selection.workspace);
}

static bool run_checked_group(void *state, uint64_t group)
{
    const struct run *run = state;
    struct selection selection = run->first;
    if (!find_workspace(run, &selection))
        return false;
    run_groups(run, &selection, group, group + 1);
    return true;
}

/* Each needs a workspace like this thread's. */
static unsigned most_helpers(const struct run *run)
{
    uint64_t affordable =
        weft_device_memory_bytes() / HELPERS_SHARE_OF_MEMORY / run->first.workspace->mapping_size;
    return affordable < MOST_CONCURRENT_GROUPS ? (unsigned)affordable : MOST_CONCURRENT_GROUPS;
}

static uint64_t run_checked(struct run *run, const struct weft_grid *grid)
{
    const struct weft_code *code = &run->first.whole->code;
    uint64_t began = weft_now_ns();
    run->lacked_memory =
        !weft_hooks->launch(grid, code->checks, code->needs.traits & WEFT_TRAIT_MAY_WAIT,
                            most_helpers(run), run_checked_group, run);
    return weft_now_ns() - began;
}

/* A tile that spans groups takes as long part empty, so they are dealt out a tile at a time. */
static uint64_t choose_grain(const struct run *run, uint64_t count, unsigned threads)
{
    const struct weft_variant_needs *needs = &run->first.whole->code.needs;
    uint64_t items = needs->run_items, grain = 1;
    if (run->first.candidate)
        items = greater(items, run->first.candidate->code.needs.run_items);
    while (grain * run->block.enqueued_local_size[needs->run_axis] < items &&
           2 * grain * threads <= count)
        grain *= 2;
    return grain;
}

/* Returns the time that all threads took together. */
static uint64_t run_all(struct run *run, const struct weft_grid *grid)
{
    if (weft_hooks)
        return run_checked(run, grid);
    uint64_t count = product(run->block.group_count);
    if (count == 1) {
        uint64_t began = weft_now_ns();
        run_groups(run, &run->first, 0, 1);
        weft_workspace_trim(run->first.workspace);
        return weft_now_ns() - began;
    }

    bool may_wait = run->first.whole->code.needs.traits & WEFT_TRAIT_MAY_WAIT;
    run->grain = may_wait && count <= MOST_CONCURRENT_GROUPS
                     ? 1
                     : choose_grain(run, count, grid->max_threads);
    struct shared_run shared = {run,
                                {work, &shared, (count - 1) / run->grain + 1,
                                 weft_grid_expected_ns(grid), grid->max_threads}};
    return may_wait ? weft_pool_run_concurrently(&shared.range, most_helpers(run))
                    : weft_pool_run(&shared.range);
}

static cl_int choose_variants(struct run *run, cl_context context)
{
    struct weft_jit_kernel *jit = run->jit;
    struct selection *first = &run->first;
    struct weft_compile_failure failure;
    first->newest = atomic_load_explicit(&jit->newest, memory_order_relaxed);
    first->partial = first->whole = weft_variant_get(jit, &run->facts, UINT64_MAX, &failure);
    first->candidate = weft_tuner_candidate(jit, first->whole);
    if (first->whole && !run->is_uniform)
        first->partial = weft_variant_get(jit, &run->facts, ~WEFT_LOCAL_SIZE_FACTS, &failure);
    if (first->partial)
        return CL_SUCCESS;
    size_t length = strlen(failure.reason);
    return weft_error(context, CL_OUT_OF_RESOURCES, "kernel '%.200s' cannot be compiled: %.*s",
                      weft_kernel_label(jit->kernel),
                      (int)length - (length && failure.reason[length - 1] == '\n'), failure.reason);
}

static void trace_launch(uint64_t began, const struct weft_grid *grid)
{
    const struct weft_jit_kernel *jit = grid->jit;
    const uint64_t *global = grid->block.global_size;
    const uint32_t *local = grid->block.enqueued_local_size;
    bool is_hidden = !weft_module_kernel(jit->module, jit->kernel->name);
    weft_trace(began, is_hidden ? "hidden" : "kernel", weft_kernel_label(jit->kernel),
               "\"global\":[%" PRIu64 ",%" PRIu64 ",%" PRIu64 "],\"local\":[%u,%u,%u]", global[0],
               global[1], global[2], local[0], local[1], local[2]);
}

static cl_int run_with_variables(const struct weft_grid *grid, void *variables, cl_context context)
{
    struct weft_jit_kernel *jit = grid->jit;
    struct run run; /* too large to clear for each launch */
    run.block = grid->block;
    run.block.program_variables = variables;
    run.jit = jit;
    run.is_uniform = true;
    run.clears_local_memory = context && context->clears_local_memory;
    run.local_argument_bytes = grid->local_argument_bytes;
    atomic_init(&run.lacked_memory, false);
    for (int axis = 0; axis < 3; axis++) {
        uint64_t count = run.block.group_count[axis];
        bool divides = count * run.block.enqueued_local_size[axis] == run.block.global_size[axis];
        run.whole_groups[axis] = count - !divides;
        run.is_uniform &= divides;
    }
    weft_collect_facts(jit, &run.block, grid->flags, &run.facts);
    cl_int status = choose_variants(&run, context);
    if (status != CL_SUCCESS)
        return status;

    if (find_workspace(&run, &run.first)) {
        run.tier_up = weft_specialise_begin(jit, &run.facts, run.first.whole);
        uint64_t began = weft_trace_begin();
        struct weft_running *slot = weft_running_begin(weft_kernel_label(jit->kernel));
        uint64_t spent_ns = run_all(&run, grid);
        weft_running_end(slot);
        if (began)
            trace_launch(began, grid);
        uint64_t groups = product(run.block.group_count);
        weft_specialise_end(jit, &run.facts, run.tier_up, spent_ns,
                            groups < grid->max_threads ? groups : grid->max_threads);
        if (run.tier_up.threshold_ns == WEFT_FOREVER && groups >= WEFT_FEWEST_TRIAL_GROUPS)
            weft_tuner_advance(jit, run.first.whole, spent_ns);
        atomic_store_explicit(&jit->ns_per_item,
                              (float)(spent_ns + 1) / (float)product(run.block.global_size),
                              memory_order_relaxed);
        atomic_store_explicit(&jit->timed, run.first.whole, memory_order_relaxed);
        if (jit->kernel->flags & WEFT_KERNEL_USES_PRINTF)
            fflush(stdout);
        if (!run.lacked_memory)
            return CL_SUCCESS;
    }
    return weft_error(context, CL_OUT_OF_RESOURCES,
                      "there is no room for a work-group of kernel '%.200s', which has %" PRIu64
                      " bytes of private memory for each work-item",
                      weft_kernel_label(jit->kernel), jit->kernel->private_bytes);
}

/* With the module's variables_lock held, so it leaves errors for the caller to explain. */
static cl_int initialise_variables(struct weft_module *module)
{
    size_t size = module->binary.variable_bytes;
    const struct weft_kernel_description *initialiser =
        weft_binary_hidden_kernel(&module->binary, WEFT_INITIALISER_KERNEL);
    struct weft_jit_kernel *jit = initialiser ? weft_module_jit_kernel(module, initialiser) : NULL;
    if (initialiser && (!jit || initialiser->argument_count))
        return CL_OUT_OF_HOST_MEMORY;
    weft_storage_put(&module->variable_storage);
    module->variable_storage = (struct weft_storage){0};
    void *variables = weft_storage_get(&module->variable_storage, size, WEFT_VARIABLE_ALIGNMENT);
    if (!variables)
        return CL_OUT_OF_HOST_MEMORY;
    weft_storage_clear(&module->variable_storage, variables, size);
    cl_int status = CL_SUCCESS;
    if (jit) {
        struct weft_grid grid;
        weft_grid_init(&grid, jit, &weft_single_item, NULL, 1);
        status = run_with_variables(&grid, variables, NULL);
    }
    if (status == CL_SUCCESS)
        module->variables = variables;
    return status;
}

cl_int weft_prepare_variables(struct weft_module *module, cl_context context)
{
    if (module->variables)
        return CL_SUCCESS;
    weft_long_lock(&module->variables_lock);
    cl_int status = module->variables ? CL_SUCCESS : initialise_variables(module);
    weft_long_unlock(&module->variables_lock);
    if (status == CL_SUCCESS)
        return status;
    return weft_error(context, status,
                      "the program's %" PRIu64 " bytes of variables cannot be initialised",
                      module->binary.variable_bytes);
}

cl_int weft_grid_run(const struct weft_grid *grid, cl_context context)
{
    if (product(grid->block.group_count) == 0)
        return CL_SUCCESS;
    struct weft_module *module = grid->jit->module;
    if (grid->jit->kernel->flags & WEFT_KERNEL_USES_VARIABLES) {
        cl_int status = weft_prepare_variables(module, context);
        if (status != CL_SUCCESS)
            return status;
    }
    return run_with_variables(grid, module->variables, context);
}
