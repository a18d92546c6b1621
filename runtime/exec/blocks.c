#include "runtime/exec/blocks.h"

#include "runtime/exec/launch_tree.h"
#include "runtime/exec/workspace.h"
#include "runtime/queue/device_queue.h"

#include <stdlib.h>
#include <string.h>

struct block {
    const struct weft_kernel_description *kernel;
    const struct weft_block_literal *literal;
    uint32_t local_count;
    const uint64_t *local_bytes;
};

uint64_t weft_rt_default_queue(const struct weft_launch *from)
{
    const struct weft_tree_context *shared = weft_tree_context_of(from);
    return shared ? shared->default_queue : 0;
}

static const struct weft_kernel_description *find_kernel(const struct weft_tree_context *shared,
                                                         uint64_t index)
{
    const struct weft_binary *binary = shared ? &shared->module->binary : NULL;
    return binary && index < binary->hidden_kernel_count ? &binary->hidden_kernels[index] : NULL;
}

static bool fits_groups(const struct weft_ndrange *range,
                        const struct weft_kernel_description *kernel,
                        const struct weft_limits *limits)
{
    bool is_uniform = !limits->non_uniform_groups || kernel->flags & WEFT_KERNEL_UNIFORM_GROUPS;
    for (int axis = 0; axis < 3; axis++)
        if (!range->local[axis] || range->local[axis] > limits->work_item_sizes[axis] ||
            (is_uniform && range->global[axis] % range->local[axis]))
            return false;
    return range->local[0] * range->local[1] * range->local[2] <=
           weft_largest_group(kernel, limits);
}

static bool read_range(const struct weft_tree_context *shared,
                       const struct weft_kernel_description *kernel,
                       const struct weft_block_range *given, struct weft_ndrange *range)
{
    if (given->dimensions < 1 || given->dimensions > 3)
        return false;
    *range = weft_single_item;
    range->dimensions = given->dimensions;
    size_t items = 1;
    bool has_local_size = false;
    for (unsigned axis = 0; axis < given->dimensions; axis++) {
        range->offset[axis] = given->offset[axis];
        range->global[axis] = given->global_size[axis];
        range->local[axis] = given->local_size[axis];
        has_local_size |= range->local[axis] != 0;
        if (range->offset[axis] > SIZE_MAX - range->global[axis] ||
            __builtin_mul_overflow(items, range->global[axis], &items))
            return false;
    }
    if (!has_local_size)
        weft_choose_local_size(range, kernel, shared->device);
    return fits_groups(range, kernel, shared->device->limits);
}

static enum weft_enqueue_result check_locals(const struct block *block,
                                             const struct weft_limits *limits)
{
    if (block->kernel->argument_count != (size_t)block->local_count + 1)
        return WEFT_ENQUEUE_FAILURE;
    uint64_t total = block->kernel->local_bytes;
    for (uint32_t i = 0; i < block->local_count; i++) {
        if (!block->local_bytes[i])
            return WEFT_ENQUEUE_BAD_LOCAL_BYTES;
        if (__builtin_add_overflow(total, block->local_bytes[i], &total))
            return WEFT_ENQUEUE_NO_RESOURCES;
    }
    bool fits = total <= limits->local_bytes &&
                total + (uint64_t)block->local_count * WEFT_ALIGNMENT <= WEFT_LOCAL_ARGUMENT_ROOM;
    return fits ? WEFT_ENQUEUED : WEFT_ENQUEUE_NO_RESOURCES;
}

static char *align(char *place, uintptr_t alignment)
{
    return place + (-(uintptr_t)place & (alignment - 1));
}

static size_t literal_alignment(const struct weft_block_literal *literal)
{
    return literal->alignment > WEFT_ALIGNMENT ? literal->alignment : WEFT_ALIGNMENT;
}

/* Lays out the kernel's arguments and then a copy of the literal. Returns the arguments. */
static char *capture(const struct block *block, char *storage, uint64_t *local_end)
{
    const struct weft_argument_description *places = block->kernel->arguments;
    char *arguments = align(storage, WEFT_ALIGNMENT);
    char *literal =
        align(arguments + block->kernel->argument_bytes, literal_alignment(block->literal));
    memcpy(literal, block->literal, block->literal->size);
    *(uint64_t *)(arguments + places[0].offset) = (uintptr_t)literal;
    for (uint32_t i = 0; i < block->local_count; i++) {
        *(uint64_t *)(arguments + places[i + 1].offset) = *local_end;
        *local_end += (block->local_bytes[i] + WEFT_ALIGNMENT - 1) & -WEFT_ALIGNMENT;
    }
    return arguments;
}

static enum weft_enqueue_result enqueue(const struct weft_launch *from, const struct block *block,
                                        const struct weft_block_range *given,
                                        const struct weft_child_events *events)
{
    const struct weft_tree_context *shared = weft_tree_context_of(from);
    struct weft_ndrange range;
    if (!read_range(shared, block->kernel, given, &range))
        return WEFT_ENQUEUE_BAD_RANGE;
    enum weft_enqueue_result result = check_locals(block, shared->device->limits);
    if (result != WEFT_ENQUEUED)
        return result;
    struct weft_jit_kernel *jit = weft_module_jit_kernel(shared->module, block->kernel);
    size_t size = WEFT_ALIGNMENT + block->kernel->argument_bytes +
                  literal_alignment(block->literal) + block->literal->size;
    char *storage = jit ? malloc(size) : NULL;
    if (!storage)
        return WEFT_ENQUEUE_NO_RESOURCES;
    struct weft_grid grid;
    uint64_t local_end = 0;
    weft_grid_init(&grid, jit, &range, capture(block, storage, &local_end),
                   shared->device->compute_units);
    grid.local_argument_bytes = local_end;
    return weft_launch_tree_add(from, &grid, storage, size, events);
}

/* OpenCL C tells why an enqueue failed only in a program built with -g. */
static int32_t reported(const struct weft_tree_context *shared, enum weft_enqueue_result result)
{
    bool has_debug_info = shared->module->binary.flags & WEFT_BINARY_DEBUG_INFO;
    return result == WEFT_ENQUEUED || has_debug_info ? result : WEFT_ENQUEUE_FAILURE;
}

int32_t weft_rt_enqueue_block(const struct weft_launch *from, uint64_t queue,
                              const struct weft_block_range *range, uint32_t wait_count,
                              const uint64_t *wait_list, uint64_t *event, uint64_t index,
                              const struct weft_block_literal *literal, uint32_t local_count,
                              const uint64_t *local_bytes)
{
    const struct weft_tree_context *shared = weft_tree_context_of(from);
    struct block block = {find_kernel(shared, index), literal, local_count, local_bytes};
    if (!block.kernel)
        return WEFT_ENQUEUE_FAILURE;
    if (!queue)
        return reported(shared, WEFT_ENQUEUE_BAD_QUEUE);
    if (!wait_count != !wait_list)
        return reported(shared, WEFT_ENQUEUE_BAD_WAIT_LIST);
    struct weft_child_events events = {wait_count, wait_list, event};
    return reported(shared, enqueue(from, &block, range, &events));
}

int32_t weft_rt_enqueue_marker(const struct weft_launch *from, uint64_t queue, uint32_t wait_count,
                               const uint64_t *wait_list, uint64_t *event)
{
    const struct weft_tree_context *shared = weft_tree_context_of(from);
    if (!shared)
        return WEFT_ENQUEUE_FAILURE;
    if (!queue)
        return reported(shared, WEFT_ENQUEUE_BAD_QUEUE);
    if (!wait_count || !wait_list)
        return reported(shared, WEFT_ENQUEUE_BAD_WAIT_LIST);
    struct weft_child_events events = {wait_count, wait_list, event};
    return reported(shared, weft_launch_tree_add(from, NULL, NULL, 0, &events));
}

uint32_t weft_rt_query_block(const struct weft_launch *from, uint32_t query, uint64_t index,
                             const struct weft_block_range *given)
{
    const struct weft_tree_context *shared = weft_tree_context_of(from);
    const struct weft_kernel_description *kernel = find_kernel(shared, index);
    if (!kernel)
        return 0;
    if (query == WEFT_BLOCK_GROUP_SIZE)
        return (uint32_t)weft_largest_group(kernel, shared->device->limits);
    if (query == WEFT_BLOCK_SUB_GROUP_SIZE)
        return kernel->sub_group_size;
    struct weft_ndrange range;
    if (!read_range(shared, kernel, given, &range))
        return 0;
    size_t items = range.local[0] * range.local[1] * range.local[2];
    return (uint32_t)((items + kernel->sub_group_size - 1) / kernel->sub_group_size);
}
