/* One dispatcher at a time is the poller. While commands are being enqueued it looks at every queue
 * each tick, so enqueueing need not wake it, and takes a command that has stayed two ticks for
 * flushed. With nothing going on it sleeps until woken. On finding work it becomes an ordinary
 * dispatcher, and another is appointed only when there is something more to watch. */
#include "runtime/queue/dispatchers.h"

#include "runtime/os/fork.h"
#include "runtime/os/thread.h"
#include "runtime/queue/queue.h"

#include <stdalign.h>
#include <stdlib.h>

/* Two of them and the kernel's timer slack stay under a millisecond. */
#define TICK_NS UINT64_C(400000)
/* After running something, in case the application flushes more at once. */
#define SPIN_NS UINT64_C(20000)

/* The poller will look again within a tick. Every enqueue reads it, so it has its own line. */
static alignas(WEFT_CACHE_LINE) struct {
    _Atomic bool is_set;
    char padding[WEFT_CACHE_LINE - 1];
} ticking;

static struct {
    struct weft_lock lock; /* taken before any queue's */
    cl_command_queue queues;
    _Atomic unsigned count;
    unsigned parked;
    bool has_poller, poller_sleeps;
    _Atomic uint32_t alarm;       /* changed to have the poller look now */
    _Atomic uint32_t appointment; /* 1 until a parked dispatcher takes up the watch */
    uint64_t last_tick_ns;
} dispatchers;

static void set_ticking(bool value)
{
    if (atomic_load_explicit(&ticking.is_set, memory_order_relaxed) != value)
        atomic_store_explicit(&ticking.is_set, value, memory_order_relaxed);
}

struct scan {
    struct weft_command *claimed;
    bool busy; /* a command is ready, or was enqueued lately */
};

static struct scan scan_queues(void)
{
    uint64_t now = weft_now_ns();
    bool is_tick = now - dispatchers.last_tick_ns >= TICK_NS;
    if (is_tick)
        dispatchers.last_tick_ns = now;

    struct scan scan = {0};
    for (cl_command_queue queue = dispatchers.queues; queue; queue = queue->next) {
        weft_lock(&queue->lock);
        scan.busy |= queue->first_ready || queue->latest != queue->latest_at_tick;
        if (is_tick) {
            if (queue->flushed < queue->latest_at_tick)
                queue->flushed = queue->latest_at_tick;
            queue->latest_at_tick = queue->latest;
        }
        if (!scan.claimed)
            scan.claimed = weft_queue_claim_next(queue, queue->flushed);
        weft_unlock(&queue->lock);
    }
    return scan;
}

/* Stops the ticks, and says whether a command is ready after all. Whoever makes one ready later
 * takes its queue's lock after this did, and so sees that the ticks have stopped. */
static bool stop_ticking(void)
{
    set_ticking(false);
    bool any_ready = false;
    for (cl_command_queue queue = dispatchers.queues; queue && !any_ready; queue = queue->next) {
        weft_lock(&queue->lock);
        any_ready = queue->first_ready;
        weft_unlock(&queue->lock);
    }
    return any_ready;
}

static void *dispatcher_main(void *unused);

/* With every dispatcher busy nobody is appointed, and the first to finish takes the watch. */
static void start_poller(void)
{
    if (dispatchers.parked) {
        dispatchers.parked--;
        dispatchers.appointment = 1;
        weft_wake(&dispatchers.appointment, 1);
    } else if (dispatchers.count <= weft_root_device()->compute_units &&
               weft_thread_start("weft-dispatcher", dispatcher_main, NULL)) {
        dispatchers.count++;
    } else {
        return;
    }
    dispatchers.has_poller = true;
    set_ticking(true);
}

static void park(void)
{
    dispatchers.parked++;
    do {
        weft_unlock(&dispatchers.lock);
        weft_sleep_on(&dispatchers.appointment, 0, WEFT_FOREVER);
        weft_lock(&dispatchers.lock);
    } while (!dispatchers.appointment);
    dispatchers.appointment = 0;
}

static void watch(bool busy, bool spin)
{
    busy = busy || spin || stop_ticking();
    set_ticking(busy);
    uint32_t alarm = dispatchers.alarm;
    dispatchers.poller_sleeps = !spin;
    weft_unlock(&dispatchers.lock);
    if (spin)
        weft_spin_on(&dispatchers.alarm, alarm, SPIN_NS);
    else
        weft_sleep_on(&dispatchers.alarm, alarm, busy ? TICK_NS : WEFT_FOREVER);
    weft_lock(&dispatchers.lock);
    dispatchers.poller_sleeps = false;
}

static void *dispatcher_main(void *unused)
{
    (void)unused;
    bool may_spin = weft_root_device()->compute_units > 1;
    bool is_poller = true, has_worked = false;
    weft_lock(&dispatchers.lock);
    for (;;) {
        struct scan scan = scan_queues();
        if (scan.claimed) {
            if (is_poller)
                is_poller = dispatchers.has_poller = false;
            /* The last command may have made others ready, unknown to a poller that sleeps. */
            bool leaves_work = (!dispatchers.has_poller || !ticking.is_set) && stop_ticking();
            weft_unlock(&dispatchers.lock);
            weft_dispatchers_notify(leaves_work ? WEFT_SOON : WEFT_NOT_NEEDED);
            weft_command_execute(scan.claimed, UINT64_MAX, WEFT_BY_DISPATCHER);
            weft_lock(&dispatchers.lock);
            has_worked = true;
        } else if (is_poller || !dispatchers.has_poller) {
            is_poller = dispatchers.has_poller = true;
            watch(scan.busy, has_worked && may_spin);
            has_worked = false;
        } else {
            park();
            is_poller = true;
            has_worked = false;
        }
    }
    return NULL;
}

void weft_dispatchers_notify(enum weft_urgency urgency)
{
    if (urgency == WEFT_NOT_NEEDED ||
        (urgency == WEFT_SOON && atomic_load_explicit(&ticking.is_set, memory_order_relaxed)))
        return;
    weft_lock(&dispatchers.lock);
    bool must_wake = dispatchers.poller_sleeps;
    dispatchers.poller_sleeps = false;
    if (dispatchers.has_poller) {
        set_ticking(true);
        dispatchers.alarm++;
    } else {
        start_poller();
    }
    weft_unlock(&dispatchers.lock);
    if (must_wake)
        weft_wake(&dispatchers.alarm, 1);
}

bool weft_dispatchers_exist(void)
{
    return dispatchers.count > 0;
}

void weft_dispatchers_add_queue(cl_command_queue queue)
{
    weft_lock(&dispatchers.lock);
    queue->next = dispatchers.queues;
    if (queue->next)
        queue->next->previous = queue;
    dispatchers.queues = queue;
    weft_unlock(&dispatchers.lock);
}

void weft_dispatchers_remove_queue(cl_command_queue queue)
{
    weft_lock(&dispatchers.lock);
    *(queue->previous ? &queue->previous->next : &dispatchers.queues) = queue->next;
    if (queue->next)
        queue->next->previous = queue->previous;
    weft_unlock(&dispatchers.lock);
}

cl_command_queue *weft_dispatchers_busy_queues(cl_context context)
{
    weft_lock(&dispatchers.lock);
    size_t count = 0;
    for (cl_command_queue queue = dispatchers.queues; queue; queue = queue->next)
        count++;
    cl_command_queue *busy = (cl_command_queue *)calloc(count + 1, sizeof *busy), *end = busy;
    for (cl_command_queue queue = dispatchers.queues; busy && queue; queue = queue->next) {
        weft_lock(&queue->lock);
        /* A queue with no commands may be in the middle of being destroyed. */
        if (queue->first && queue->context == context)
            *end++ = weft_ref(queue);
        weft_unlock(&queue->lock);
    }
    weft_unlock(&dispatchers.lock);
    return busy;
}

static void at_fork(enum weft_fork_stage stage)
{
    if (stage == WEFT_BEFORE_FORK)
        weft_lock(&dispatchers.lock);
    for (cl_command_queue queue = dispatchers.queues; queue; queue = queue->next) {
        if (stage == WEFT_IN_CHILD)
            weft_queue_abandon(queue);
        weft_hold_across_fork(&queue->lock, stage);
    }
    if (stage == WEFT_IN_CHILD) {
        dispatchers.count = dispatchers.parked = dispatchers.appointment = 0;
        dispatchers.has_poller = dispatchers.poller_sleeps = false;
        set_ticking(false);
    }
    if (stage != WEFT_BEFORE_FORK)
        weft_unlock(&dispatchers.lock);
}

WEFT_AT_FORK(WEFT_FORK_QUEUES, at_fork)
