/* One thread at a time is the leader, and calls them in order. A callback may wait for a later one,
 * so a second thread stands by, and takes the lead if one lasts long. */
#include "runtime/queue/callbacks.h"

#include "runtime/os/fork.h"
#include "runtime/os/thread.h"
#include "runtime/queue/queue.h"

#include <limits.h>
#include <stdlib.h>

#define PATIENCE_NS UINT64_C(20000000)
#define STARVATION_NS UINT64_C(50000000)
#define ANNOUNCEMENT_NS UINT64_C(10000)

enum { MOST_THREADS = 256 };

static struct weft_lock lock;

static struct {
    struct weft_listener *first, *last; /* that no thread has taken */
    /* Serial numbers. A callback has passed once it returns, or its thread loses the lead. */
    _Atomic uint64_t posted, passed;
    unsigned threads, idle, waiters;
    unsigned leader;   /* the thread in the latest callback; 0 once that has returned */
    uint64_t taken_ns; /* when that began */
    _Atomic uint32_t offers, returns;
} callbacks;

static void *thread_main(void *unused);

static void keep_one_idle(void)
{
    if (!callbacks.idle && callbacks.threads < MOST_THREADS &&
        weft_thread_start("weft-callback", thread_main, NULL)) {
        callbacks.threads++;
        callbacks.idle++;
    }
}

/* How long until the leader's callback has lasted `limit_ns`. */
static uint64_t time_left(uint64_t limit_ns)
{
    uint64_t lasted_ns = weft_now_ns() - callbacks.taken_ns;
    return lasted_ns < limit_ns ? limit_ns - lasted_ns : 0;
}

static void sleep_unlocked(_Atomic uint32_t *word, uint64_t timeout_ns)
{
    uint32_t value = *word;
    weft_unlock(&lock);
    weft_sleep_on(word, value, timeout_ns);
    weft_lock(&lock);
}

static struct weft_listener *take_next(unsigned thread)
{
    while (!callbacks.first || (callbacks.leader && time_left(STARVATION_NS)))
        sleep_unlocked(&callbacks.offers,
                       callbacks.first ? time_left(STARVATION_NS) : WEFT_FOREVER);
    struct weft_listener *listener = callbacks.first;
    callbacks.first = listener->next;
    callbacks.passed += callbacks.leader != 0;
    callbacks.leader = thread;
    callbacks.taken_ns = weft_now_ns();
    callbacks.idle--;
    if (callbacks.first) {
        keep_one_idle();
        callbacks.offers++;
        weft_wake(&callbacks.offers, 1);
    }
    return listener;
}

/* The event is let go before the callback passes, so that an application that has waited holds the
 * last references. */
static void call_unlocked(struct weft_listener *listener)
{
    weft_unlock(&lock);
    listener->callback(listener->event, weft_event_show(listener->event, listener->status),
                       listener->user_data);
    weft_unref(listener->event);
    free(listener);
    weft_lock(&lock);
}

static void *thread_main(void *unused)
{
    unsigned thread = weft_thread_id();
    uint32_t generation = weft_fork_generation;
    weft_lock(&lock);
    for (;;) {
        struct weft_listener *listener = take_next(thread);
        call_unlocked(listener);
        if (generation != weft_fork_generation) { /* the callback forked */
            weft_unlock(&lock);
            return unused;
        }
        callbacks.idle++;
        if (callbacks.leader == thread) {
            callbacks.leader = 0;
            callbacks.passed++;
        }
        callbacks.returns++;
        if (callbacks.waiters)
            weft_wake(&callbacks.returns, INT_MAX);
    }
}

void weft_post_callback(struct weft_listener *listener)
{
    cl_command_queue queue = listener->event->queue;
    weft_ref(listener->event);
    listener->next = NULL;
    weft_lock(&lock);
    bool is_first = !callbacks.first;
    *(is_first ? &callbacks.first : &callbacks.last->next) = listener;
    callbacks.last = listener;
    callbacks.posted++;
    if (queue)
        queue->last_callback = callbacks.posted;
    keep_one_idle();
    callbacks.offers += is_first;
    weft_unlock(&lock);
    if (is_first)
        weft_wake(&callbacks.offers, 1);
}

void weft_call_stranded_callbacks(void)
{
    if (callbacks.passed == callbacks.posted)
        return;
    weft_lock(&lock);
    while (callbacks.first && !callbacks.threads) {
        struct weft_listener *listener = callbacks.first;
        callbacks.first = listener->next;
        callbacks.passed++;
        call_unlocked(listener);
    }
    weft_unlock(&lock);
}

static uint64_t patience_left(void)
{
    bool next_is_due = !callbacks.leader || !time_left(STARVATION_NS);
    return next_is_due && callbacks.first && callbacks.idle ? PATIENCE_NS
           : callbacks.leader                               ? time_left(PATIENCE_NS)
                                                            : 0;
}

void weft_await_callbacks(cl_command_queue queue)
{
    for (uint32_t announcing; queue && (announcing = queue->announcing);)
        weft_sleep_on(&queue->announcing, announcing, ANNOUNCEMENT_NS);
    uint64_t last = queue ? queue->last_callback : callbacks.posted;
    if (callbacks.passed >= last)
        return;
    weft_call_stranded_callbacks();
    unsigned thread = weft_thread_id();
    weft_lock(&lock);
    callbacks.waiters++;
    for (uint64_t left_ns;
         callbacks.passed < last && callbacks.leader != thread && (left_ns = patience_left());)
        sleep_unlocked(&callbacks.returns, left_ns);
    callbacks.waiters--;
    weft_unlock(&lock);
}

/* What was posted is the parent's to call. */
static void at_fork(enum weft_fork_stage stage)
{
    if (stage == WEFT_IN_CHILD) {
        uint64_t posted = callbacks.posted;
        callbacks = (typeof(callbacks)){.posted = posted, .passed = posted};
    }
    weft_hold_across_fork(&lock, stage);
}

WEFT_AT_FORK(WEFT_FORK_CALLBACKS, at_fork)
