#include "runtime/core/ndrange.h"

enum {
    /* What kernels written for GPUs are likeliest to assume when they leave the size open. */
    USUAL_GROUP = 256,
    GROUPS_PER_THREAD = 8, /* to balance the load */
    TILE_WIDTH = 16,
    TILE_ROWS = 8,
};

/* Each thread keeps the private memory of a whole group across a barrier. */
#define GROUP_PRIVATE_BYTES (UINT64_C(256) << 20)

const struct weft_ndrange weft_single_item = {1, {0, 0, 0}, {1, 1, 1}, {1, 1, 1}};

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static size_t at_least_one(size_t number)
{
    return number ? number : 1;
}

static size_t round_down_to_power_of_two(size_t number)
{
    return (size_t)1 << (63 - __builtin_clzll(at_least_one(number)));
}

size_t weft_largest_group(const struct weft_kernel_description *kernel,
                          const struct weft_limits *limits)
{
    const uint32_t *required = kernel->required_local_size;
    size_t most = limits->work_group_size;
    if (required[0])
        return least(most, least(most, (size_t)required[0] * required[1]) * required[2]);
    if (kernel->flags & WEFT_KERNEL_USES_BARRIER && kernel->private_bytes)
        return least(most, round_down_to_power_of_two(GROUP_PRIVATE_BYTES / kernel->private_bytes));
    return most;
}

static size_t largest_divisor(size_t number, size_t most)
{
    size_t divisor = at_least_one(least(number, most));
    while (divisor > 1 && number % divisor)
        divisor--;
    return divisor;
}

/* Prefers whole tiles, which also spares the common case a search. */
static size_t choose_width(size_t global, size_t most)
{
    size_t power_of_two = least(global & -global, round_down_to_power_of_two(most));
    if (global > most && power_of_two >= TILE_WIDTH)
        return power_of_two;
    return largest_divisor(global, most);
}

static size_t wanted_items(const struct weft_ndrange *range,
                           const struct weft_kernel_description *kernel, cl_device_id device)
{
    size_t most = least(USUAL_GROUP, weft_largest_group(kernel, device->limits));
    if (kernel->flags & (WEFT_KERNEL_USES_BARRIER | WEFT_KERNEL_USES_SUB_GROUPS))
        return most;
    /* A few items may each be long, so every thread gets some before any gets a full tile. */
    size_t share = range->global[0] * range->global[1] * range->global[2] / device->compute_units;
    size_t balanced = share / GROUPS_PER_THREAD;
    size_t tiled = least(share, (size_t)4 * TILE_WIDTH);
    return at_least_one(least(most, balanced > tiled ? balanced : tiled));
}

void weft_choose_local_size(struct weft_ndrange *range,
                            const struct weft_kernel_description *kernel, cl_device_id device)
{
    size_t *local = range->local;
    if (kernel->required_local_size[0]) {
        for (int axis = 0; axis < 3; axis++)
            local[axis] = kernel->required_local_size[axis];
        return;
    }
    const size_t *global = range->global;
    const size_t *most = device->limits->work_item_sizes;
    size_t items = wanted_items(range, kernel, device);
    /* Rows are set aside first, since a tile of several shares loads between them. */
    size_t rows = largest_divisor(global[1], least(TILE_ROWS, items / TILE_WIDTH));
    local[0] = choose_width(global[0], least(most[0], items / rows));
    local[1] = largest_divisor(global[1], least(most[1], items / local[0]));
    /* A tile never spans planes, so depth only serves to make small groups larger. */
    local[2] = largest_divisor(global[2], least(most[2], items / (local[0] * local[1])));
}
