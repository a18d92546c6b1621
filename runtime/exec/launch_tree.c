#include "runtime/exec/launch_tree.h"

#include "abi/enqueue.h"
#include "runtime/base/hooks.h"
#include "runtime/core/error.h"
#include "runtime/queue/device_queue.h"
#include "runtime/sched/pool.h"

#include <stdlib.h>
#include <string.h>

/* Children of up to this many work-items run side by side, each on one thread. */
enum { SMALL_CHILD_ITEMS = 1024 };

/* Part of the node that waits. */
struct wait {
    struct node *node;
    struct wait *next;
};

/* A kernel, a marker or a user event. Its tree's lock guards all but the grid and the times. */
struct node {
    struct tree *tree;
    struct node *ancestor; /* the nearest ancestor whose end anyone can see */
    struct node *next_ready;
    struct wait *waiters;
    uint64_t handle; /* a serial number above the index of its slot */
    uint32_t holds;  /* the kernels' references to its event */
    uint32_t blockers;
    uint32_t unfinished; /* itself, and the nodes whose `ancestor` it is */
    cl_int status;
    bool is_visible, is_user;
    size_t bytes;
    uint64_t started_ns, ran_ns, ended_ns;
    void *profile;
    void *arguments;
    struct weft_grid grid; /* has no JIT kernel unless this is a kernel */
    struct wait waits[];
};

struct slot {
    struct node *node;
    uint32_t next_free;
};

struct tree {
    const struct weft_tree_context *shared;
    struct weft_lock lock;
    struct slot *slots;
    uint32_t slot_count, first_free, serial;
    size_t bytes;
    struct node *ready, **ready_end;
    struct node *small; /* those of this wave that no thread has taken */
};

const struct weft_tree_context *weft_tree_context_of(const struct weft_launch *from)
{
    const struct node *self = from->host;
    return self ? self->tree->shared : NULL;
}

static struct node *find_event(const struct tree *tree, uint64_t handle)
{
    uint32_t slot = (uint32_t)handle;
    struct node *node = slot < tree->slot_count ? tree->slots[slot].node : NULL;
    return node && node->handle == handle && node->holds ? node : NULL;
}

static bool give_slot(struct tree *tree, struct node *node)
{
    if (tree->first_free == tree->slot_count) {
        uint32_t count = 2 * tree->slot_count + 64;
        struct slot *slots = realloc(tree->slots, count * sizeof *slots);
        if (!slots)
            return false;
        for (uint32_t i = tree->slot_count; i < count; i++)
            slots[i] = (struct slot){NULL, i + 1};
        tree->slots = slots;
        tree->slot_count = count;
    }
    uint32_t slot = tree->first_free;
    tree->first_free = tree->slots[slot].next_free;
    tree->slots[slot].node = node;
    node->handle = (uint64_t)++tree->serial << 32 | slot;
    tree->bytes += node->bytes;
    return true;
}

static void free_node(struct node *node)
{
    if (node)
        free(node->arguments);
    free(node);
}

static void free_if_done(struct node *node)
{
    if (node->unfinished || node->holds)
        return;
    struct tree *tree = node->tree;
    uint32_t slot = (uint32_t)node->handle;
    tree->slots[slot] = (struct slot){NULL, tree->first_free};
    tree->first_free = slot;
    tree->bytes -= node->bytes;
    free_node(node);
}

static void unblock(struct node *node)
{
    if (--node->blockers)
        return;
    *node->tree->ready_end = node;
    node->tree->ready_end = &node->next_ready;
}

static void pass_failure(const struct node *source, struct node *waiter)
{
    if (source->status < 0)
        waiter->status = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
}

static void write_profile(const struct node *node)
{
    uint64_t times[] = {node->ran_ns - node->started_ns, node->ended_ns - node->started_ns};
    if (node->profile)
        memcpy(node->profile, times, sizeof times);
}

/* The node has run. It ends, and perhaps its ancestors do, if it leaves no descendant. */
static void finish(struct node *node)
{
    while (node && --node->unfinished == 0) {
        struct node *ancestor = node->ancestor;
        if (ancestor && node->status < 0)
            ancestor->status = node->status;
        if (node->started_ns)
            node->ended_ns = weft_now_ns();
        write_profile(node);
        for (struct wait *wait = node->waiters; wait; wait = wait->next) {
            pass_failure(node, wait->node);
            unblock(wait->node);
        }
        free_if_done(node);
        node = ancestor;
    }
}

static struct node *new_node(struct tree *tree, uint32_t wait_count)
{
    size_t bytes = sizeof(struct node) + wait_count * sizeof(struct wait);
    struct node *node = bytes < WEFT_MAX_DEVICE_QUEUE_BYTES ? calloc(1, bytes) : NULL;
    if (node) {
        node->tree = tree;
        node->unfinished = 1;
        node->bytes = bytes;
    }
    return node;
}

static enum weft_enqueue_result admit(struct tree *tree, struct node *node)
{
    if (tree->bytes + node->bytes > WEFT_MAX_DEVICE_QUEUE_BYTES)
        return WEFT_ENQUEUE_QUEUE_FULL;
    return give_slot(tree, node) ? WEFT_ENQUEUED : WEFT_ENQUEUE_NO_RESOURCES;
}

static enum weft_enqueue_result adopt(struct node *parent, struct node *child,
                                      const struct weft_child_events *events)
{
    struct tree *tree = parent->tree;
    for (uint32_t i = 0; i < events->wait_count; i++)
        if (!find_event(tree, events->wait_list[i]))
            return WEFT_ENQUEUE_BAD_WAIT_LIST;
    enum weft_enqueue_result result = admit(tree, child);
    if (result != WEFT_ENQUEUED)
        return result;
    /* A parent with no event can be freed once it has run, so a chain of any length fits. */
    child->ancestor = parent->is_visible ? parent : parent->ancestor;
    child->ancestor->unfinished++;
    child->blockers = 1;
    for (uint32_t i = 0; i < events->wait_count; i++) {
        struct node *source = find_event(tree, events->wait_list[i]);
        if (!source->unfinished) {
            pass_failure(source, child);
            continue;
        }
        child->waits[i] = (struct wait){child, source->waiters};
        source->waiters = &child->waits[i];
        child->blockers++;
    }
    child->holds = child->is_visible = events->event != NULL;
    if (events->event)
        *events->event = child->handle;
    unblock(child);
    return WEFT_ENQUEUED;
}

enum weft_enqueue_result weft_launch_tree_add(const struct weft_launch *from,
                                              const struct weft_grid *grid, void *arguments,
                                              size_t size, const struct weft_child_events *events)
{
    struct node *self = from->host;
    struct node *child = new_node(self->tree, events->wait_count);
    if (!child) {
        free(arguments);
        return WEFT_ENQUEUE_NO_RESOURCES;
    }
    child->arguments = arguments;
    child->bytes += size;
    if (grid)
        child->grid = *grid;
    weft_lock(&self->tree->lock);
    enum weft_enqueue_result result = adopt(self, child, events);
    weft_unlock(&self->tree->lock);
    if (result != WEFT_ENQUEUED)
        free_node(child);
    return result;
}

uint64_t weft_rt_new_user_event(const struct weft_launch *from)
{
    const struct node *self = from->host;
    struct node *event = self ? new_node(self->tree, 0) : NULL;
    if (!event)
        return WEFT_NO_EVENT;
    event->is_user = true;
    event->holds = 1;
    weft_lock(&self->tree->lock);
    uint64_t handle = admit(self->tree, event) == WEFT_ENQUEUED ? event->handle : WEFT_NO_EVENT;
    weft_unlock(&self->tree->lock);
    if (handle == WEFT_NO_EVENT)
        free_node(event);
    return handle;
}

/* If there is such an event, its tree is left locked. */
static struct node *lock_event(const struct weft_launch *from, uint64_t handle)
{
    const struct node *self = from->host;
    if (!self)
        return NULL;
    weft_lock(&self->tree->lock);
    struct node *event = find_event(self->tree, handle);
    if (!event)
        weft_unlock(&self->tree->lock);
    return event;
}

uint32_t weft_rt_hold_event(const struct weft_launch *from, uint64_t event, int32_t change)
{
    struct node *node = lock_event(from, event);
    if (!node)
        return false;
    struct tree *tree = node->tree;
    node->holds += change;
    free_if_done(node);
    weft_unlock(&tree->lock);
    return true;
}

void weft_rt_end_user_event(const struct weft_launch *from, uint64_t event, int32_t status)
{
    struct node *node = lock_event(from, event);
    if (!node)
        return;
    struct tree *tree = node->tree;
    if (node->is_user && node->unfinished && status <= CL_COMPLETE) {
        node->status = status;
        finish(node);
    }
    weft_unlock(&tree->lock);
}

void weft_rt_profile_event(const struct weft_launch *from, uint64_t event, void *times)
{
    struct node *node = lock_event(from, event);
    if (!node)
        return;
    node->profile = times;
    if (weft_hooks)
        weft_hooks->initialised(times, 2 * sizeof(uint64_t));
    if (!node->unfinished)
        write_profile(node);
    weft_unlock(&node->tree->lock);
}

static void run_node(struct node *node)
{
    struct tree *tree = node->tree;
    cl_int status = CL_SUCCESS;
    if (node->grid.jit && node->status == CL_SUCCESS) {
        node->grid.block.host = node;
        node->started_ns = weft_now_ns();
        status = weft_grid_run(&node->grid, tree->shared->context);
        node->ran_ns = weft_now_ns();
    }
    weft_lock(&tree->lock);
    if (status != CL_SUCCESS)
        node->status = status;
    finish(node);
    weft_unlock(&tree->lock);
}

static void run_small_nodes(void *state, struct weft_share *share)
{
    struct tree *tree = state;
    for (uint64_t begin, end; weft_share_next(share, &begin, &end);) {
        for (; begin < end; begin++) {
            weft_lock(&tree->lock);
            struct node *node = tree->small;
            tree->small = node->next_ready;
            weft_unlock(&tree->lock);
            node->grid.max_threads = 1;
            run_node(node);
        }
    }
}

static bool is_small(const struct node *node)
{
    const uint64_t *size = node->grid.block.global_size;
    return node->grid.jit && size[0] * size[1] * size[2] <= SMALL_CHILD_ITEMS;
}

static void run_wave(struct tree *tree)
{
    struct node *wave = tree->ready, **small_end = &tree->small;
    tree->ready = NULL;
    tree->ready_end = &tree->ready;
    struct weft_range small = {run_small_nodes, tree, 0, 0, tree->shared->device->compute_units};
    bool is_alone = !wave->next_ready;
    for (struct node *node = wave, *next; node; node = next) {
        next = node->next_ready;
        if (is_alone || !is_small(node)) {
            run_node(node);
            continue;
        }
        *small_end = node;
        small_end = &node->next_ready;
        small.count++;
        if (__builtin_add_overflow(small.expected_ns, weft_grid_expected_ns(&node->grid),
                                   &small.expected_ns))
            small.expected_ns = WEFT_UNKNOWN_COST;
    }
    if (small.count)
        weft_pool_run(&small);
}

static cl_int outcome(const struct node *root)
{
    cl_context context = root->tree->shared->context;
    const char *name = weft_kernel_label(root->grid.jit->kernel);
    if (root->unfinished)
        return weft_error(context, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
                          "a child of kernel '%.200s' waits for an event that nothing will end",
                          name);
    if (root->status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
        return weft_error(context, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
                          "a child of kernel '%.200s' did not run, because an event in its wait "
                          "list failed",
                          name);
    return root->status;
}

cl_int weft_launch_tree_run(const struct weft_tree_context *shared, const struct weft_grid *grid,
                            uint64_t *children_ns)
{
    struct tree tree = {.shared = shared, .ready_end = &tree.ready};
    /* It has no slot, so no kernel can release its hold. */
    struct node root = {
        .tree = &tree, .holds = 1, .unfinished = 1, .is_visible = true, .grid = *grid};
    run_node(&root);
    while (tree.ready)
        run_wave(&tree);
    *children_ns = weft_now_ns() - root.ran_ns;
    for (uint32_t i = 0; i < tree.slot_count; i++)
        free_node(tree.slots[i].node);
    free(tree.slots);
    return outcome(&root);
}
