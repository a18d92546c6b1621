/* A launch that enqueues from the device, with all its descendants and their events.
 *
 * A tree runs in waves: first the launch, then every node that is ready by the end of the wave
 * before. So no child starts before the kernel that enqueued it has ended. */
#ifndef WEFT_RUNTIME_EXEC_LAUNCH_TREE_H
#define WEFT_RUNTIME_EXEC_LAUNCH_TREE_H

#include "runtime/exec/grid.h"

/* The codes of OpenCL C's enqueue_kernel. */
enum weft_enqueue_result {
    WEFT_ENQUEUED = 0,
    WEFT_ENQUEUE_NO_RESOURCES = -5,
    WEFT_ENQUEUE_BAD_LOCAL_BYTES = -51,
    WEFT_ENQUEUE_BAD_WAIT_LIST = -57,
    WEFT_ENQUEUE_FAILURE = -101,
    WEFT_ENQUEUE_BAD_QUEUE = -102,
    WEFT_ENQUEUE_BAD_RANGE = -160,
    WEFT_ENQUEUE_QUEUE_FULL = -161,
};

/* What is the same for every node. */
struct weft_tree_context {
    cl_context context;
    cl_device_id device;
    struct weft_module *module;
    uint64_t default_queue; /* only ever compared: the queue may be gone */
};

struct weft_child_events {
    uint32_t wait_count;
    const uint64_t *wait_list;
    uint64_t *event; /* may be null */
};

/* Returns once every descendant has ended, with the time that they took after `grid`. */
cl_int weft_launch_tree_run(const struct weft_tree_context *shared, const struct weft_grid *grid,
                            uint64_t *children_ns);

/* The rest is for running kernels, whose launch block is `from`. */

/* Null if the kernel is no node of a tree, as the variables' initialiser is not. */
const struct weft_tree_context *weft_tree_context_of(const struct weft_launch *from);

/* A null grid is a marker. Takes over `arguments`, of `size` bytes, which the grid points into. */
enum weft_enqueue_result weft_launch_tree_add(const struct weft_launch *from,
                                              const struct weft_grid *grid, void *arguments,
                                              size_t size, const struct weft_child_events *events);

/* An event that is not one of the tree's is ignored. */
WEFT_KERNEL_ABI uint64_t weft_rt_new_user_event(const struct weft_launch *from);
/* Changes the event's reference count by -1, 0 or 1, and says whether it was valid. */
WEFT_KERNEL_ABI uint32_t weft_rt_hold_event(const struct weft_launch *from, uint64_t event,
                                            int32_t change);
WEFT_KERNEL_ABI void weft_rt_end_user_event(const struct weft_launch *from, uint64_t event,
                                            int32_t status);
/* Once the event has ended, stores how long it took without its descendants and with them. */
WEFT_KERNEL_ABI void weft_rt_profile_event(const struct weft_launch *from, uint64_t event,
                                           void *times);

#endif
