/* A long index looks just like one that waits, so the watchdog is patient, and multiplies a range's
 * threads only after each stall. It counts CPU time, which waiting burns: on a busy machine a range
 * may stand still for any length of real time. */
#include "runtime/sched/watchdog.h"

#include "abi/launch.h"
#include "runtime/os/fork.h"
#include "runtime/os/thread.h"

#include <limits.h>

#define TICK_NS UINT64_C(25000000)
#define PATIENCE_NS UINT64_C(100000000) /* for each thread that the range began with */

enum { GROWTH = 8 };

static struct weft_lock lock;
static atomic_uint all_helpers;
static _Atomic uint32_t starting; /* helpers that do not run yet, and one while more are to come */

static struct {
    struct weft_list watches;
    bool is_running;
    bool has_news; /* a watch began since the last tick */
} watchdog;

/* With no more threads than CPUs, yielding would only give the time to another process. Starting a
 * thread can take many turns on a CPU, and each would queue behind all the threads that yield. */
void weft_rt_pause(void)
{
    if (!atomic_load_explicit(&all_helpers, memory_order_relaxed))
        return;
    uint32_t awaited = starting;
    if (awaited)
        weft_sleep_on(&starting, awaited, PATIENCE_NS);
    else
        weft_thread_yield();
}

static void count_started(void)
{
    if (--starting == 0)
        weft_wake(&starting, INT_MAX);
}

static void *helper_main(void *argument)
{
    struct weft_watch *watch = argument;
    all_helpers++;
    count_started();
    watch->help(watch->state);
    all_helpers--;
    /* Under the lock, so that the watch outlives the wake. */
    weft_lock(&lock);
    if (--watch->helpers_running == 0)
        weft_wake(&watch->helpers_running, 1);
    weft_unlock(&lock);
    return NULL;
}

/* Returns how many it started. */
static unsigned add_helpers(struct weft_watch *watch, uint64_t unstarted)
{
    unsigned wanted = (GROWTH - 1) * (watch->threads + watch->helpers_started), added = 0;
    starting++;
    while (added < wanted && added < unstarted && watch->helpers_started < watch->most_helpers) {
        starting++;
        if (!weft_thread_start("weft-helper", helper_main, watch)) {
            count_started();
            break;
        }
        watch->helpers_running++;
        watch->helpers_started++;
        added++;
    }
    count_started();
    return added;
}

static void inspect(struct weft_watch *watch, uint64_t cpu_ns)
{
    uint64_t unstarted = watch->unstarted(watch->state);
    if (!watch->progress_cpu_ns || unstarted < watch->expected_unstarted) {
        watch->expected_unstarted = unstarted;
        watch->progress_cpu_ns = cpu_ns;
    } else if (cpu_ns - watch->progress_cpu_ns >= PATIENCE_NS * watch->threads) {
        /* The first index that each new thread takes is no sign of progress. */
        watch->expected_unstarted = unstarted - add_helpers(watch, unstarted);
        watch->progress_cpu_ns = cpu_ns;
    }
}

static void *watchdog_main(void *unused)
{
    _Atomic uint32_t never_woken = 0;
    for (bool goes_on = true; goes_on;) {
        weft_sleep_on(&never_woken, 0, TICK_NS);
        uint64_t cpu_ns = weft_process_cpu_ns();
        weft_lock(&lock);
        for (struct weft_link *link = watchdog.watches.first; link; link = link->next)
            inspect(WEFT_ITEM_OF(link, struct weft_watch, link), cpu_ns);
        goes_on = watchdog.is_running = watchdog.watches.first || watchdog.has_news;
        watchdog.has_news = false;
        weft_unlock(&lock);
    }
    return unused;
}

void weft_watch_begin(struct weft_watch *watch)
{
    weft_lock(&lock);
    weft_list_append(&watchdog.watches, &watch->link);
    watchdog.has_news = true;
    if (!watchdog.is_running)
        watchdog.is_running = weft_thread_start("weft-watchdog", watchdog_main, NULL);
    weft_unlock(&lock);
}

void weft_watch_end(struct weft_watch *watch)
{
    weft_lock(&lock);
    weft_list_remove(&watchdog.watches, &watch->link);
    for (uint32_t running; (running = watch->helpers_running);) {
        weft_unlock(&lock);
        weft_sleep_on(&watch->helpers_running, running, WEFT_FOREVER);
        weft_lock(&lock);
    }
    weft_unlock(&lock);
}

static void at_fork(enum weft_fork_stage stage)
{
    if (stage == WEFT_IN_CHILD) {
        watchdog = (typeof(watchdog)){0};
        all_helpers = starting = 0;
    }
    weft_hold_across_fork(&lock, stage);
}

WEFT_AT_FORK(WEFT_FORK_WATCHDOG, at_fork)
