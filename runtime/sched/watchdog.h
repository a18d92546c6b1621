/* Gives more threads to a range whose started indices all wait for one that has not started. */
#ifndef WEFT_RUNTIME_SCHED_WATCHDOG_H
#define WEFT_RUNTIME_SCHED_WATCHDOG_H

#include "runtime/base/list.h"

#include <stdint.h>

struct weft_watch {
    /* How many indices no thread has taken. */
    uint64_t (*unstarted)(void *state);
    /* What each extra thread does. */
    void (*help)(void *state);
    void *state;
    unsigned threads; /* that it has to begin with */
    unsigned most_helpers;

    /* The rest is the watchdog's, and starts as zero. */
    struct weft_link link;
    unsigned helpers_started;
    _Atomic uint32_t helpers_running;
    uint64_t expected_unstarted; /* if it is stalled */
    uint64_t progress_cpu_ns;
};

void weft_watch_begin(struct weft_watch *watch);
/* Waits for the extra threads. */
void weft_watch_end(struct weft_watch *watch);

#endif
