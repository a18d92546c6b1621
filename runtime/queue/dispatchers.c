/* One dispatcher at a time is the poller. While commands are being enqueued it looks at the active
 * queues each tick, so enqueueing need not wake it, and takes a command that has stayed two ticks
 * for flushed. With nothing going on it sleeps until woken. On finding work it becomes an ordinary
 * dispatcher, and another is appointed only when there is something more to watch.
 *
 * A queue is active from when a command of it becomes ready until a dispatcher finds that none is.
 * So idle queues cost nothing, however many there are. */
#include "runtime/queue/dispatchers.h"

#include "runtime/os/fork.h"
#include "runtime/os/thread.h"
#include "runtime/queue/callbacks.h"
#include "runtime/queue/queue.h"

#include <stdalign.h>
#include <stdlib.h>

/* Two of them and the kernel's timer slack stay under a millisecond. */
#define TICK_NS UINT64_C(400000)
/* After running something, in case the application flushes more at once. */
#define SPIN_NS UINT64_C(20000)
/* Commands may be waiting for one that has no thread. So if none ends for this long, one more than
 * usual may start. */
#define STARVATION_NS UINT64_C(50000000)

enum { MOST_RUNNING = 256 };

/* The poller will look again within a tick. Every enqueue reads it, so it has its own line. */
static alignas(WEFT_CACHE_LINE) struct {
    _Atomic bool is_set;
    char padding[WEFT_CACHE_LINE - 1];
} ticking;

static struct {
    struct weft_lock lock; /* taken before any queue's */
    struct weft_list all, active[WEFT_PRIORITIES];
    /* A stack of queues on their way to `active`: who activates one cannot take the lock. */
    _Atomic(cl_command_queue) activated;
    _Atomic unsigned count;
    unsigned parked, running;
    bool has_poller, poller_sleeps;
    _Atomic uint32_t alarm;       /* changed to have the poller look now */
    _Atomic uint32_t appointment; /* 1 until a parked dispatcher takes up the watch */
    uint64_t activity_ns;         /* when a queue was last found active */
    uint64_t progress_ns;         /* when a dispatcher last took a command */
} dispatchers;

static void set_ticking(bool value)
{
    if (ticking.is_set != value)
        ticking.is_set = value;
}

void weft_dispatchers_activate(cl_command_queue queue)
{
    queue->watch.is_active = true;
    cl_command_queue top = dispatchers.activated;
    do
        queue->watch.next_activated = top;
    while (!atomic_compare_exchange_weak(&dispatchers.activated, &top, queue));
}

static void admit_activated(void)
{
    if (!dispatchers.activated)
        return;
    cl_command_queue oldest = NULL;
    for (cl_command_queue queue = atomic_exchange(&dispatchers.activated, NULL), next; queue;
         queue = next) {
        next = queue->watch.next_activated;
        queue->watch.next_activated = oldest;
        oldest = queue;
    }
    for (; oldest; oldest = oldest->watch.next_activated)
        weft_list_append(&dispatchers.active[oldest->priority], &oldest->watch.in_active);
}

/* Locks the first of the active queues, and takes it from their list. */
static cl_command_queue begin_visit(struct weft_list *active)
{
    cl_command_queue queue = WEFT_ITEM_OF(active->first, struct _cl_command_queue, watch.in_active);
    weft_list_remove(active, &queue->watch.in_active);
    weft_lock(&queue->lock);
    return queue;
}

/* Says whether the queue is still active. If so it goes last, so that queues take turns. */
static bool end_visit(cl_command_queue queue)
{
    bool is_active = queue->watch.is_active = queue->first_ready != NULL;
    weft_unlock(&queue->lock);
    if (is_active)
        weft_list_append(&dispatchers.active[queue->priority], &queue->watch.in_active);
    return is_active;
}

static void flush_overdue(cl_command_queue queue, uint64_t now)
{
    struct weft_queue_watch *state = &queue->watch;
    if (now - state->tick_ns < TICK_NS)
        return;
    if (queue->flushed < state->latest_at_tick)
        queue->flushed = state->latest_at_tick;
    state->latest_at_tick = queue->latest;
    state->tick_ns = now;
}

static bool may_run_more(uint64_t now)
{
    return dispatchers.running <= weft_root_device()->compute_units ||
           (dispatchers.running < MOST_RUNNING && now - dispatchers.progress_ns >= STARVATION_NS);
}

/* Null if no command is due. */
static struct weft_command *claim_from(struct weft_list *active, uint64_t now)
{
    const struct weft_link *last = active->last;
    if (last)
        dispatchers.activity_ns = now;
    struct weft_command *claimed = NULL;
    for (bool goes_on = last && may_run_more(now); goes_on && !claimed;) {
        cl_command_queue queue = begin_visit(active);
        goes_on = &queue->watch.in_active != last;
        flush_overdue(queue, now);
        claimed = weft_queue_claim_next(queue, queue->flushed);
        end_visit(queue);
    }
    return claimed;
}

static struct weft_command *claim_any(uint64_t now)
{
    admit_activated();
    struct weft_command *claimed = NULL;
    for (int i = 0; i < WEFT_PRIORITIES && !claimed; i++)
        claimed = claim_from(&dispatchers.active[i], now);
    return claimed;
}

/* Stops the ticks, and says whether a command is ready after all. Whoever activates a queue that
 * this misses reads `ticking` afterwards, and so sees that they have stopped. */
static bool stop_ticking(void)
{
    set_ticking(false);
    admit_activated();
    for (int i = 0; i < WEFT_PRIORITIES; i++)
        while (dispatchers.active[i].first)
            if (end_visit(begin_visit(&dispatchers.active[i])))
                return true;
    return false;
}

static void *dispatcher_main(void *unused);

/* If no thread can start nobody is appointed, and the first to finish takes the watch. */
static void start_poller(void)
{
    if (dispatchers.parked) {
        dispatchers.parked--;
        dispatchers.appointment = 1;
        weft_wake(&dispatchers.appointment, 1);
    } else if (weft_thread_start("weft-dispatcher", dispatcher_main, NULL)) {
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
        uint64_t now = weft_now_ns();
        struct weft_command *claimed = claim_any(now);
        if (claimed) {
            dispatchers.running++;
            dispatchers.progress_ns = now;
            if (is_poller)
                is_poller = dispatchers.has_poller = false;
            /* The last command may have made others ready, unknown to a poller that sleeps. */
            bool leaves_work = (!dispatchers.has_poller || !ticking.is_set) && stop_ticking();
            weft_unlock(&dispatchers.lock);
            weft_dispatchers_notify(leaves_work ? WEFT_SOON : WEFT_NOT_NEEDED);
            weft_command_execute(claimed, UINT64_MAX, WEFT_BY_DISPATCHER);
            weft_call_stranded_callbacks();
            weft_lock(&dispatchers.lock);
            dispatchers.running--;
            has_worked = true;
        } else if (is_poller || !dispatchers.has_poller) {
            is_poller = dispatchers.has_poller = true;
            watch(now - dispatchers.activity_ns < 2 * TICK_NS, has_worked && may_spin);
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
    if (urgency == WEFT_NOT_NEEDED || (urgency == WEFT_SOON && ticking.is_set))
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
    weft_list_append(&dispatchers.all, &queue->watch.in_all);
    weft_unlock(&dispatchers.lock);
}

void weft_dispatchers_remove_queue(cl_command_queue queue)
{
    weft_lock(&dispatchers.lock);
    admit_activated();
    weft_list_remove(&dispatchers.active[queue->priority], &queue->watch.in_active);
    weft_list_remove(&dispatchers.all, &queue->watch.in_all);
    weft_unlock(&dispatchers.lock);
}

static cl_command_queue queue_at(struct weft_link *in_all)
{
    return in_all ? WEFT_ITEM_OF(in_all, struct _cl_command_queue, watch.in_all) : NULL;
}

#define FOR_QUEUES(queue)                                                 \
    for (cl_command_queue queue = queue_at(dispatchers.all.first); queue; \
         queue = queue_at((queue)->watch.in_all.next))

cl_command_queue *weft_dispatchers_busy_queues(cl_context context)
{
    weft_lock(&dispatchers.lock);
    size_t count = 0;
    FOR_QUEUES (queue)
        count++;
    cl_command_queue *busy = (cl_command_queue *)calloc(count + 1, sizeof *busy), *end = busy;
    FOR_QUEUES (queue) {
        weft_lock(&queue->lock);
        /* A queue with no commands may be in the middle of being destroyed. */
        if (busy && queue->first && (!context || queue->context == context))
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
    FOR_QUEUES (queue) {
        if (stage == WEFT_IN_CHILD)
            weft_queue_abandon(queue);
        weft_hold_across_fork(&queue->lock, stage);
    }
    if (stage == WEFT_IN_CHILD) {
        dispatchers.count = dispatchers.parked = dispatchers.running = dispatchers.appointment = 0;
        dispatchers.has_poller = dispatchers.poller_sleeps = false;
        set_ticking(false);
    }
    if (stage != WEFT_BEFORE_FORK)
        weft_unlock(&dispatchers.lock);
}

WEFT_AT_FORK(WEFT_FORK_QUEUES, at_fork)
