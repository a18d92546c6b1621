#include "runtime/family.h"

#include "abi/enqueue.h"
#include "runtime/device_queue.h"
#include "runtime/error.h"
#include "runtime/pool.h"
#include "runtime/sanitize/check.h"

#include <stdlib.h>
#include <string.h>

/* Children of up to this many work-items run side by side, each on one thread. */
enum { SMALL_CHILD_ITEMS = 1024 };

/* Part of the member that waits. */
struct wait {
    struct member *member;
    struct wait *next;
};

/* A kernel, a marker or a user event. Its family's lock guards all but the grid and the times. */
struct member {
    struct family *family;
    struct member *guardian; /* the nearest ancestor whose end anyone can see */
    struct member *next_ready;
    struct wait *waiters;
    uint64_t handle; /* a serial number above the index of its slot */
    uint32_t holds;  /* the kernels' references to its event */
    uint32_t blockers;
    uint32_t unfinished; /* itself, and the members that it is guardian of */
    cl_int status;
    bool is_visible, is_user;
    size_t bytes;
    uint64_t started_ns, ran_ns, ended_ns;
    void *profile;
    void *arguments;
    struct weft_grid grid; /* has no routine unless this is a kernel */
    struct wait waits[];
};

struct slot {
    struct member *member;
    uint32_t next_free;
};

struct family {
    const struct weft_home *home;
    struct weft_lock lock;
    struct slot *slots;
    uint32_t slot_count, first_free, serial;
    size_t bytes;
    struct member *ready, **ready_end;
    struct member *small; /* those of this wave that no thread has taken */
};

const struct weft_home *weft_home_of(const struct weft_launch *from)
{
    const struct member *self = from->host;
    return self ? self->family->home : NULL;
}

static struct member *find_event(const struct family *family, uint64_t handle)
{
    uint32_t slot = (uint32_t)handle;
    struct member *member = slot < family->slot_count ? family->slots[slot].member : NULL;
    return member && member->handle == handle && member->holds ? member : NULL;
}

static bool give_slot(struct family *family, struct member *member)
{
    if (family->first_free == family->slot_count) {
        uint32_t count = 2 * family->slot_count + 64;
        struct slot *slots = realloc(family->slots, count * sizeof *slots);
        if (!slots)
            return false;
        for (uint32_t i = family->slot_count; i < count; i++)
            slots[i] = (struct slot){NULL, i + 1};
        family->slots = slots;
        family->slot_count = count;
    }
    uint32_t slot = family->first_free;
    family->first_free = family->slots[slot].next_free;
    family->slots[slot].member = member;
    member->handle = (uint64_t)++family->serial << 32 | slot;
    family->bytes += member->bytes;
    return true;
}

static void free_member(struct member *member)
{
    if (member)
        free(member->arguments);
    free(member);
}

static void free_if_done(struct member *member)
{
    if (member->unfinished || member->holds)
        return;
    struct family *family = member->family;
    uint32_t slot = (uint32_t)member->handle;
    family->slots[slot] = (struct slot){NULL, family->first_free};
    family->first_free = slot;
    family->bytes -= member->bytes;
    free_member(member);
}

static void unblock(struct member *member)
{
    if (--member->blockers)
        return;
    *member->family->ready_end = member;
    member->family->ready_end = &member->next_ready;
}

static void pass_failure(const struct member *source, struct member *waiter)
{
    if (source->status < 0)
        waiter->status = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
}

static void write_profile(const struct member *member)
{
    uint64_t times[] = {member->ran_ns - member->started_ns, member->ended_ns - member->started_ns};
    if (member->profile)
        memcpy(member->profile, times, sizeof times);
}

/* The member has run. It ends, and perhaps its guardians do, if it leaves no descendant. */
static void finish(struct member *member)
{
    while (member && --member->unfinished == 0) {
        struct member *guardian = member->guardian;
        if (guardian && member->status < 0)
            guardian->status = member->status;
        if (member->started_ns)
            member->ended_ns = weft_now_ns();
        write_profile(member);
        for (struct wait *wait = member->waiters; wait; wait = wait->next) {
            pass_failure(member, wait->member);
            unblock(wait->member);
        }
        free_if_done(member);
        member = guardian;
    }
}

static struct member *new_member(struct family *family, uint32_t wait_count)
{
    size_t bytes = sizeof(struct member) + wait_count * sizeof(struct wait);
    struct member *member = bytes < WEFT_MAX_DEVICE_QUEUE_BYTES ? calloc(1, bytes) : NULL;
    if (member) {
        member->family = family;
        member->unfinished = 1;
        member->bytes = bytes;
    }
    return member;
}

static enum weft_enqueue_result admit(struct family *family, struct member *member)
{
    if (family->bytes + member->bytes > WEFT_MAX_DEVICE_QUEUE_BYTES)
        return WEFT_ENQUEUE_QUEUE_FULL;
    return give_slot(family, member) ? WEFT_ENQUEUED : WEFT_ENQUEUE_NO_RESOURCES;
}

static enum weft_enqueue_result adopt(struct member *parent, struct member *child,
                                      const struct weft_child_events *events)
{
    struct family *family = parent->family;
    for (uint32_t i = 0; i < events->wait_count; i++)
        if (!find_event(family, events->wait_list[i]))
            return WEFT_ENQUEUE_BAD_WAIT_LIST;
    enum weft_enqueue_result result = admit(family, child);
    if (result != WEFT_ENQUEUED)
        return result;
    /* A parent with no event can be freed once it has run, so a chain of any length fits. */
    child->guardian = parent->is_visible ? parent : parent->guardian;
    child->guardian->unfinished++;
    child->blockers = 1;
    for (uint32_t i = 0; i < events->wait_count; i++) {
        struct member *source = find_event(family, events->wait_list[i]);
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

enum weft_enqueue_result weft_family_add(const struct weft_launch *from,
                                         const struct weft_grid *grid, void *arguments, size_t size,
                                         const struct weft_child_events *events)
{
    struct member *self = from->host;
    struct member *child = new_member(self->family, events->wait_count);
    if (!child) {
        free(arguments);
        return WEFT_ENQUEUE_NO_RESOURCES;
    }
    child->arguments = arguments;
    child->bytes += size;
    if (grid)
        child->grid = *grid;
    weft_lock(&self->family->lock);
    enum weft_enqueue_result result = adopt(self, child, events);
    weft_unlock(&self->family->lock);
    if (result != WEFT_ENQUEUED)
        free_member(child);
    return result;
}

uint64_t weft_rt_new_user_event(const struct weft_launch *from)
{
    const struct member *self = from->host;
    struct member *event = self ? new_member(self->family, 0) : NULL;
    if (!event)
        return WEFT_NO_EVENT;
    event->is_user = true;
    event->holds = 1;
    weft_lock(&self->family->lock);
    uint64_t handle = admit(self->family, event) == WEFT_ENQUEUED ? event->handle : WEFT_NO_EVENT;
    weft_unlock(&self->family->lock);
    if (handle == WEFT_NO_EVENT)
        free_member(event);
    return handle;
}

/* If there is such an event, its family is left locked. */
static struct member *lock_event(const struct weft_launch *from, uint64_t handle)
{
    const struct member *self = from->host;
    if (!self)
        return NULL;
    weft_lock(&self->family->lock);
    struct member *event = find_event(self->family, handle);
    if (!event)
        weft_unlock(&self->family->lock);
    return event;
}

uint32_t weft_rt_hold_event(const struct weft_launch *from, uint64_t event, int32_t change)
{
    struct member *member = lock_event(from, event);
    if (!member)
        return false;
    struct family *family = member->family;
    member->holds += change;
    free_if_done(member);
    weft_unlock(&family->lock);
    return true;
}

void weft_rt_end_user_event(const struct weft_launch *from, uint64_t event, int32_t status)
{
    struct member *member = lock_event(from, event);
    if (!member)
        return;
    struct family *family = member->family;
    if (member->is_user && member->unfinished && status <= CL_COMPLETE) {
        member->status = status;
        finish(member);
    }
    weft_unlock(&family->lock);
}

void weft_rt_profile_event(const struct weft_launch *from, uint64_t event, void *times)
{
    struct member *member = lock_event(from, event);
    if (!member)
        return;
    member->profile = times;
    if (weft_checks)
        weft_check_initialised(times, 2 * sizeof(uint64_t));
    if (!member->unfinished)
        write_profile(member);
    weft_unlock(&member->family->lock);
}

static void run_member(struct member *member)
{
    struct family *family = member->family;
    cl_int status = CL_SUCCESS;
    if (member->grid.routine && member->status == CL_SUCCESS) {
        member->grid.block.host = member;
        member->started_ns = weft_now_ns();
        status = weft_grid_run(&member->grid, family->home->context);
        member->ran_ns = weft_now_ns();
    }
    weft_lock(&family->lock);
    if (status != CL_SUCCESS)
        member->status = status;
    finish(member);
    weft_unlock(&family->lock);
}

static void run_small_members(void *state, struct weft_share *share)
{
    struct family *family = state;
    for (uint64_t begin, end; weft_share_next(share, &begin, &end);) {
        for (; begin < end; begin++) {
            weft_lock(&family->lock);
            struct member *member = family->small;
            family->small = member->next_ready;
            weft_unlock(&family->lock);
            member->grid.max_threads = 1;
            run_member(member);
        }
    }
}

static bool is_small(const struct member *member)
{
    const uint64_t *size = member->grid.block.global_size;
    return member->grid.routine && size[0] * size[1] * size[2] <= SMALL_CHILD_ITEMS;
}

static void run_wave(struct family *family)
{
    struct member *wave = family->ready, **small_end = &family->small;
    family->ready = NULL;
    family->ready_end = &family->ready;
    struct weft_range small = {run_small_members, family, 0, 0,
                               family->home->device->compute_units};
    bool is_alone = !wave->next_ready;
    for (struct member *member = wave, *next; member; member = next) {
        next = member->next_ready;
        if (is_alone || !is_small(member)) {
            run_member(member);
            continue;
        }
        *small_end = member;
        small_end = &member->next_ready;
        small.count++;
        if (__builtin_add_overflow(small.expected_ns, weft_grid_expected_ns(&member->grid),
                                   &small.expected_ns))
            small.expected_ns = WEFT_UNKNOWN_COST;
    }
    if (small.count)
        weft_pool_run(&small);
}

static cl_int outcome(const struct member *root)
{
    cl_context context = root->family->home->context;
    const char *name = root->grid.routine->kernel->name;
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

cl_int weft_family_run(const struct weft_home *home, const struct weft_grid *grid,
                       uint64_t *children_ns)
{
    struct family family = {.home = home, .ready_end = &family.ready};
    /* It has no slot, so no kernel can release its hold. */
    struct member root = {
        .family = &family, .holds = 1, .unfinished = 1, .is_visible = true, .grid = *grid};
    run_member(&root);
    while (family.ready)
        run_wave(&family);
    *children_ns = weft_now_ns() - root.ran_ns;
    for (uint32_t i = 0; i < family.slot_count; i++)
        free_member(family.slots[i].member);
    free(family.slots);
    return outcome(&root);
}
