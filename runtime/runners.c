/* One runner at a time is the watcher. While commands are being enqueued it looks at every queue
 * each tick, so enqueueing need not wake it, and takes a command that has stayed two ticks for
 * flushed. With nothing going on it sleeps until woken. On finding work it becomes an ordinary
 * runner, and another is appointed only when there is something more to watch. */
#include "runtime/runners.h"

#include "runtime/fork.h"
#include "runtime/queue.h"
#include "runtime/thread.h"

#include <stdalign.h>
#include <stdlib.h>

/* Two of them and the kernel's timer slack stay under a millisecond. */
#define TICK_NS UINT64_C(400000)
/* After running something, in case the application flushes more at once. */
#define SPIN_NS UINT64_C(20000)

/* The watcher will look again within a tick. Every enqueue reads it, so it has its own line. */
static alignas(WEFT_CACHE_LINE) struct {
    _Atomic bool is_set;
    char padding[WEFT_CACHE_LINE - 1];
} ticking;

static struct {
    struct weft_lock lock; /* taken before any queue's */
    cl_command_queue queues;
    _Atomic unsigned count;
    unsigned parked;
    bool has_watcher, watcher_sleeps;
    _Atomic uint32_t alarm;       /* changed to have the watcher look now */
    _Atomic uint32_t appointment; /* 1 until a parked runner takes up the watch */
    uint64_t last_tick_ns;
} runners;

static void set_ticking(bool value)
{
    if (atomic_load_explicit(&ticking.is_set, memory_order_relaxed) != value)
        atomic_store_explicit(&ticking.is_set, value, memory_order_relaxed);
}

struct survey {
    struct weft_command *claimed;
    bool busy; /* a command is ready, or was enqueued lately */
};

static struct survey survey_queues(void)
{
    uint64_t now = weft_now_ns();
    bool is_tick = now - runners.last_tick_ns >= TICK_NS;
    if (is_tick)
        runners.last_tick_ns = now;

    struct survey survey = {0};
    for (cl_command_queue queue = runners.queues; queue; queue = queue->next) {
        weft_lock(&queue->lock);
        survey.busy |= queue->first_ready || queue->latest != queue->latest_at_tick;
        if (is_tick) {
            if (queue->flushed < queue->latest_at_tick)
                queue->flushed = queue->latest_at_tick;
            queue->latest_at_tick = queue->latest;
        }
        if (!survey.claimed)
            survey.claimed = weft_queue_claim_next(queue, queue->flushed);
        weft_unlock(&queue->lock);
    }
    return survey;
}

/* Stops the ticks, and says whether a command is ready after all. Whoever makes one ready later
 * takes its queue's lock after this did, and so sees that the ticks have stopped. */
static bool stop_ticking(void)
{
    set_ticking(false);
    bool any_ready = false;
    for (cl_command_queue queue = runners.queues; queue && !any_ready; queue = queue->next) {
        weft_lock(&queue->lock);
        any_ready = queue->first_ready;
        weft_unlock(&queue->lock);
    }
    return any_ready;
}

static void *runner_main(void *unused);

/* With every runner busy nobody is appointed, and the first to finish takes the watch. */
static void appoint_watcher(void)
{
    if (runners.parked) {
        runners.parked--;
        runners.appointment = 1;
        weft_wake(&runners.appointment, 1);
    } else if (runners.count <= weft_root_device()->compute_units &&
               weft_thread_start("weft-runner", runner_main, NULL)) {
        runners.count++;
    } else {
        return;
    }
    runners.has_watcher = true;
    set_ticking(true);
}

static void park(void)
{
    runners.parked++;
    do {
        weft_unlock(&runners.lock);
        weft_sleep_on(&runners.appointment, 0, WEFT_FOREVER);
        weft_lock(&runners.lock);
    } while (!runners.appointment);
    runners.appointment = 0;
}

static void watch(bool busy, bool spin)
{
    busy = busy || spin || stop_ticking();
    set_ticking(busy);
    uint32_t alarm = runners.alarm;
    runners.watcher_sleeps = !spin;
    weft_unlock(&runners.lock);
    if (spin)
        weft_spin_on(&runners.alarm, alarm, SPIN_NS);
    else
        weft_sleep_on(&runners.alarm, alarm, busy ? TICK_NS : WEFT_FOREVER);
    weft_lock(&runners.lock);
    runners.watcher_sleeps = false;
}

static void *runner_main(void *unused)
{
    (void)unused;
    bool may_spin = weft_root_device()->compute_units > 1;
    bool is_watcher = true, has_worked = false;
    weft_lock(&runners.lock);
    for (;;) {
        struct survey survey = survey_queues();
        if (survey.claimed) {
            if (is_watcher)
                is_watcher = runners.has_watcher = false;
            /* The last command may have made others ready, unknown to a watcher that sleeps. */
            bool leaves_work = (!runners.has_watcher || !ticking.is_set) && stop_ticking();
            weft_unlock(&runners.lock);
            weft_runners_attend(leaves_work ? WEFT_SOON : WEFT_NOT_NEEDED);
            weft_command_execute(survey.claimed, UINT64_MAX, WEFT_BY_RUNNER);
            weft_lock(&runners.lock);
            has_worked = true;
        } else if (is_watcher || !runners.has_watcher) {
            is_watcher = runners.has_watcher = true;
            watch(survey.busy, has_worked && may_spin);
            has_worked = false;
        } else {
            park();
            is_watcher = true;
            has_worked = false;
        }
    }
    return NULL;
}

void weft_runners_attend(enum weft_urgency urgency)
{
    if (urgency == WEFT_NOT_NEEDED ||
        (urgency == WEFT_SOON && atomic_load_explicit(&ticking.is_set, memory_order_relaxed)))
        return;
    weft_lock(&runners.lock);
    bool must_wake = runners.watcher_sleeps;
    runners.watcher_sleeps = false;
    if (runners.has_watcher) {
        set_ticking(true);
        runners.alarm++;
    } else {
        appoint_watcher();
    }
    weft_unlock(&runners.lock);
    if (must_wake)
        weft_wake(&runners.alarm, 1);
}

bool weft_runners_exist(void)
{
    return runners.count > 0;
}

void weft_runners_add_queue(cl_command_queue queue)
{
    weft_lock(&runners.lock);
    queue->next = runners.queues;
    if (queue->next)
        queue->next->previous = queue;
    runners.queues = queue;
    weft_unlock(&runners.lock);
}

void weft_runners_remove_queue(cl_command_queue queue)
{
    weft_lock(&runners.lock);
    *(queue->previous ? &queue->previous->next : &runners.queues) = queue->next;
    if (queue->next)
        queue->next->previous = queue->previous;
    weft_unlock(&runners.lock);
}

cl_command_queue *weft_runners_busy_queues(cl_context context)
{
    weft_lock(&runners.lock);
    size_t count = 0;
    for (cl_command_queue queue = runners.queues; queue; queue = queue->next)
        count++;
    cl_command_queue *busy = (cl_command_queue *)calloc(count + 1, sizeof *busy), *end = busy;
    for (cl_command_queue queue = runners.queues; busy && queue; queue = queue->next) {
        weft_lock(&queue->lock);
        /* A queue with no commands may be in the middle of being destroyed. */
        if (queue->first && queue->context == context)
            *end++ = weft_ref(queue);
        weft_unlock(&queue->lock);
    }
    weft_unlock(&runners.lock);
    return busy;
}

void weft_runners_at_fork(enum weft_fork_stage stage)
{
    if (stage == WEFT_BEFORE_FORK)
        weft_lock(&runners.lock);
    for (cl_command_queue queue = runners.queues; queue; queue = queue->next) {
        if (stage == WEFT_IN_CHILD)
            weft_queue_abandon(queue);
        weft_hold_across_fork(&queue->lock, stage);
    }
    if (stage == WEFT_IN_CHILD) {
        runners.count = runners.parked = runners.appointment = 0;
        runners.has_watcher = runners.watcher_sleeps = false;
        set_ticking(false);
    }
    if (stage != WEFT_BEFORE_FORK)
        weft_unlock(&runners.lock);
}
