#include "runtime/exec/launch.h"

#include "abi/facts.h"
#include "abi/limits.h"
#include "runtime/base/hooks.h"
#include "runtime/exec/launch_tree.h"
#include "runtime/jit/specialise.h"
#include "runtime/memory/zeroing.h"
#include "runtime/queue/device_queue.h"

#include <string.h>

enum {
    BRIEF_NS = 2000,
    MAX_COMPARED_BUFFERS = 64, /* pair by pair */
};

struct launch {
    struct weft_command command;
    struct weft_grid grid;
    cl_command_queue default_queue; /* on the device, when the launch was made; not held */
    atomic_bool lacks_code;         /* it counts among launches_lacking_code */
    bool has_stale_memory;
    uint32_t memory_count;
    cl_mem memories[]; /* and then the arguments' bytes */
};

static _Atomic unsigned launches_lacking_code;

static void stop_lacking_code(struct launch *launch)
{
    if (launch->lacks_code && atomic_exchange(&launch->lacks_code, false))
        launches_lacking_code--;
}

static bool enqueues(const struct launch *launch)
{
    return launch->grid.jit->kernel->flags & WEFT_KERNEL_ENQUEUES;
}

static cl_int run_with_children(struct launch *launch)
{
    cl_event event = &launch->command.event;
    struct weft_tree_context shared = {event->context, event->queue->device,
                                       launch->grid.jit->module, (uintptr_t)launch->default_queue};
    if (!shared.default_queue)
        shared.default_queue = (uintptr_t)weft_default_device_queue(shared.context, shared.device);
    uint64_t children_ns;
    cl_int status = weft_launch_tree_run(&shared, &launch->grid, &children_ns);
    if (event->profiled && weft_event_status(event) == CL_RUNNING)
        event->children_ns = children_ns;
    return status;
}

static cl_int run(struct weft_command *command)
{
    struct launch *launch = (struct launch *)command;
    for (uint32_t i = 0; launch->has_stale_memory && i < launch->memory_count; i++)
        weft_memory_prepare(launch->memories[i]);
    cl_int status = enqueues(launch) ? run_with_children(launch)
                                     : weft_grid_run(&launch->grid, command->event.context);
    stop_lacking_code(launch);
    return status;
}

static void release(struct weft_command *command)
{
    struct launch *launch = (struct launch *)command;
    stop_lacking_code(launch);
    for (uint32_t i = 0; i < launch->memory_count; i++)
        weft_unref(launch->memories[i]);
    weft_module_unref(launch->grid.jit->module);
}

static const struct weft_command_kind launch_kind = {run, release};

/* What capturing the arguments has found out. */
struct capture {
    uint64_t local_end;
    bool has_large_buffer;
    /* The host may be using the kernel's memory at the same time, or have left pointers in it. */
    bool shares_memory;
};

static uint64_t capture_memory(struct launch *launch, struct capture *capture, cl_mem memory)
{
    struct weft_allocation allocation;
    launch->memories[launch->memory_count++] = weft_ref(memory);
    launch->has_stale_memory |= weft_memory_is_stale(memory);
    capture->has_large_buffer |= memory->size >= WEFT_SMALL_LIMIT;
    if (weft_memory_is_image(memory))
        return (uintptr_t)&memory->image.descriptor;
    capture->shares_memory |=
        memory->has_device_address || (memory->parent && memory->parent->has_device_address) ||
        (memory->flags & CL_MEM_USE_HOST_PTR &&
         weft_allocation_find(&memory->context->allocations, memory->data, &allocation));
    return (uintptr_t)memory->data;
}

static void capture_pointer(struct capture *capture, cl_context context, uint64_t address)
{
    struct weft_allocation allocation;
    capture->shares_memory = true;
    capture->has_large_buffer |=
        !weft_allocation_find(&context->allocations, (const void *)address, &allocation) ||
        allocation.size >= WEFT_SMALL_LIMIT;
}

static struct capture capture_arguments(struct launch *launch, cl_kernel kernel, char *bytes)
{
    const struct weft_kernel_description *description = kernel->description;
    struct capture capture = {.shares_memory = kernel->has_indirect_access};
    memcpy(bytes, kernel->bytes, description->argument_bytes);
    launch->memory_count = 0;
    launch->has_stale_memory = false;
    for (size_t i = 0; i < description->argument_count; i++) {
        const struct weft_argument *argument = &kernel->arguments[i];
        void *place = bytes + description->arguments[i].offset;
        if (argument->binding == WEFT_BOUND_MEMORY) {
            *(uint64_t *)place = capture_memory(launch, &capture, argument->memory);
        } else if (argument->binding == WEFT_BOUND_POINTER) {
            capture_pointer(&capture, kernel->program->context, *(uint64_t *)place);
        } else if (argument->binding == WEFT_BOUND_LOCAL) {
            *(uint64_t *)place = capture.local_end;
            capture.local_end += (argument->local_bytes + WEFT_ALIGNMENT - 1) & -WEFT_ALIGNMENT;
        }
    }
    return capture;
}

static bool overlap(cl_mem a, cl_mem b)
{
    return (uintptr_t)a->data < (uintptr_t)b->data + b->size &&
           (uintptr_t)b->data < (uintptr_t)a->data + a->size;
}

static bool are_disjoint(const struct launch *launch)
{
    if (launch->memory_count > MAX_COMPARED_BUFFERS)
        return false;
    for (uint32_t i = 1; i < launch->memory_count; i++)
        for (uint32_t j = 0; j < i; j++)
            if (overlap(launch->memories[i], launch->memories[j]))
                return false;
    return true;
}

/* The last launch's time is a guide only to the same code, and only if no loop of that depends on
 * data. Output may block. */
static bool is_brief(const struct weft_grid *grid, const struct weft_variant *variant)
{
    return variant == atomic_load_explicit(&grid->jit->timed, memory_order_relaxed) &&
           !(variant->code.needs.traits & (WEFT_TRAIT_MAY_WAIT | WEFT_TRAIT_UNBOUNDED)) &&
           !(grid->jit->kernel->flags & WEFT_KERNEL_USES_PRINTF) &&
           weft_grid_expected_ns(grid) < BRIEF_NS;
}

/* A launch that can start at once compiles its own kernel. Any other has that done meanwhile. */
static void plan(struct launch *launch, bool may_take_long)
{
    const struct weft_grid *grid = &launch->grid;
    if (!grid->block.group_count[0] || !grid->block.group_count[1] || !grid->block.group_count[2])
        return;
    struct weft_launch_facts facts;
    weft_collect_facts(grid->jit, &grid->block, grid->flags, &facts);
    const struct weft_variant *variant = weft_variant_ready(grid->jit, &facts, UINT64_MAX);
    if (!variant) {
        launch->lacks_code = true;
        if (launches_lacking_code++ > 0 || weft_queue_is_busy(launch->command.event.queue))
            weft_variant_prefetch(grid->jit, &facts);
    } else if (!may_take_long && is_brief(grid, variant)) {
        launch->command.flags |= WEFT_COMMAND_BRIEF;
    }
}

struct weft_command *weft_launch_new(cl_command_queue queue, cl_command_type type, cl_kernel kernel,
                                     struct weft_jit_kernel *jit, const struct weft_ndrange *range)
{
    const struct weft_kernel_description *description = jit->kernel;
    size_t head = sizeof(struct launch) + description->argument_count * sizeof(cl_mem);
    size_t binding_bytes = weft_hooks ? description->argument_count * sizeof *kernel->arguments : 0;
    head += binding_bytes;
    struct launch *launch = weft_command_new(queue, type, &launch_kind,
                                             head + WEFT_ALIGNMENT + description->argument_bytes);
    if (!launch)
        return NULL;
    char *bytes = (char *)launch + head;
    bytes += -(uintptr_t)bytes & (WEFT_ALIGNMENT - 1);
    struct capture capture = capture_arguments(launch, kernel, bytes);

    weft_module_ref(jit->module);
    weft_grid_init(&launch->grid, jit, range, bytes, queue->thread_count);
    launch->grid.local_argument_bytes = capture.local_end;
    if (binding_bytes)
        launch->grid.bindings =
            memcpy((char *)launch + head - binding_bytes, kernel->arguments, binding_bytes);
    if (!capture.has_large_buffer)
        launch->grid.flags |= WEFT_FACT_SMALL_BUFFERS;
    if (!capture.shares_memory && !(description->flags & WEFT_KERNEL_USES_VARIABLES) &&
        are_disjoint(launch))
        launch->grid.flags |= WEFT_FACT_DISJOINT_BUFFERS;
    atomic_init(&launch->lacks_code, false);
    launch->default_queue =
        enqueues(launch) ? weft_default_device_queue(queue->context, queue->device) : NULL;
    plan(launch, capture.shares_memory || launch->has_stale_memory || enqueues(launch));
    return &launch->command;
}
