/* One thread at a time is the leader, and calls them in order. A callback may wait for a later one,
 * so a second thread stands by, and takes the lead if one lasts long. */
#include "runtime/queue/callbacks.h"

#include "runtime/os/fork.h"
#include "runtime/os/thread.h"

#include <limits.h>
#include <stdlib.h>

#define PATIENCE_NS UINT64_C(20000000)
#define STARVATION_NS UINT64_C(50000000)

enum { MOST_THREADS = 256 };

static struct weft_lock lock;

static struct {
    struct weft_list unfinished; /* as posted */
    struct weft_link *next;      /* the first that no thread has taken */
    _Atomic size_t count;
    unsigned threads, idle, waiters;
    unsigned leader;   /* the thread in the latest callback; 0 once that has returned */
    uint64_t taken_ns; /* when that began */
    _Atomic uint32_t posts, returns;
} callbacks;

static struct weft_listener *listener_at(struct weft_link *link)
{
    return WEFT_ITEM_OF(link, struct weft_listener, link);
}

static void call(const struct weft_listener *listener)
{
    listener->callback(listener->event, weft_event_tell(listener->event, listener->status),
                       listener->user_data);
}

static void *thread_main(void *unused);

static void keep_one_idle(void)
{
    if (!callbacks.idle && callbacks.threads < MOST_THREADS &&
        weft_thread_start("weft-callback", thread_main, NULL)) {
        callbacks.threads++;
        callbacks.idle++;
    }
}

static struct weft_listener *take_next(unsigned thread)
{
    while (!callbacks.next ||
           (callbacks.leader && weft_now_ns() - callbacks.taken_ns < STARVATION_NS)) {
        uint32_t posts = callbacks.posts;
        uint64_t timeout_ns = callbacks.next ? STARVATION_NS : WEFT_FOREVER;
        weft_unlock(&lock);
        weft_sleep_on(&callbacks.posts, posts, timeout_ns);
        weft_lock(&lock);
    }
    struct weft_listener *listener = listener_at(callbacks.next);
    callbacks.next = callbacks.next->next;
    callbacks.leader = thread;
    callbacks.taken_ns = weft_now_ns();
    callbacks.idle--;
    if (callbacks.next) {
        keep_one_idle();
        callbacks.posts++;
        weft_wake(&callbacks.posts, 1);
    }
    return listener;
}

static void *thread_main(void *unused)
{
    unsigned thread = weft_thread_id();
    uint32_t generation = weft_fork_generation;
    weft_lock(&lock);
    for (;;) {
        struct weft_listener *listener = take_next(thread);
        weft_unlock(&lock);
        call(listener);
        if (generation != weft_fork_generation)
            return unused; /* the callback forked */
        /* First, so that an application that has waited holds the last references. */
        weft_unref(listener->event);
        weft_lock(&lock);
        weft_list_remove(&callbacks.unfinished, &listener->link);
        free(listener);
        callbacks.count--;
        callbacks.idle++;
        if (callbacks.leader == thread)
            callbacks.leader = 0;
        callbacks.returns++;
        if (callbacks.waiters)
            weft_wake(&callbacks.returns, INT_MAX);
    }
}

void weft_post_callback(struct weft_listener *listener)
{
    weft_lock(&lock);
    keep_one_idle();
    bool has_thread = callbacks.threads > 0, is_first = !callbacks.next;
    if (has_thread) {
        listener->queue = listener->event->queue;
        listener->posted_ns = weft_now_ns();
        weft_ref(listener->event);
        weft_list_append(&callbacks.unfinished, &listener->link);
        callbacks.count++;
        if (is_first)
            callbacks.next = &listener->link;
        callbacks.posts++;
    }
    weft_unlock(&lock);
    if (!has_thread) {
        call(listener);
        free(listener);
    } else if (is_first) {
        weft_wake(&callbacks.posts, 1);
    }
}

/* How much longer to wait for the queue's callbacks that were posted by `began_ns`. */
static uint64_t patience_left(cl_command_queue queue, uint64_t began_ns)
{
    uint64_t now = weft_now_ns();
    for (struct weft_link *link = callbacks.unfinished.last; link; link = link->previous) {
        const struct weft_listener *listener = listener_at(link);
        if (now - listener->posted_ns >= PATIENCE_NS)
            break;
        if (listener->queue == queue && listener->posted_ns <= began_ns)
            return listener->posted_ns + PATIENCE_NS - now;
    }
    return 0;
}

void weft_await_callbacks(cl_command_queue queue)
{
    if (!atomic_load_explicit(&callbacks.count, memory_order_acquire))
        return;
    unsigned thread = weft_thread_id();
    uint64_t began_ns = weft_now_ns();
    weft_lock(&lock);
    callbacks.waiters++;
    for (uint64_t left_ns;
         callbacks.leader != thread && (left_ns = patience_left(queue, began_ns));) {
        uint32_t returns = callbacks.returns;
        weft_unlock(&lock);
        weft_sleep_on(&callbacks.returns, returns, left_ns);
        weft_lock(&lock);
    }
    callbacks.waiters--;
    weft_unlock(&lock);
}

/* What was posted is the parent's to call. */
static void at_fork(enum weft_fork_stage stage)
{
    if (stage == WEFT_IN_CHILD)
        callbacks = (typeof(callbacks)){0};
    weft_hold_across_fork(&lock, stage);
}

WEFT_AT_FORK(WEFT_FORK_CALLBACKS, at_fork)
