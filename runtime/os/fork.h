/* Keeps the driver usable in a forked child, which has none of its threads. */
#ifndef WEFT_RUNTIME_OS_FORK_H
#define WEFT_RUNTIME_OS_FORK_H

#include "runtime/os/sync.h"

enum weft_fork_stage { WEFT_BEFORE_FORK, WEFT_IN_PARENT, WEFT_IN_CHILD };

/* Never 0, and greater in a child than in its parent. Unlike getpid, it costs no system call. */
extern uint32_t weft_fork_generation;

/* Has the functions below called around every fork. */
void weft_watch_forks(void);

void weft_dispatchers_at_fork(enum weft_fork_stage stage);
void weft_events_at_fork(enum weft_fork_stage stage);
void weft_storage_at_fork(enum weft_fork_stage stage);
void weft_pool_at_fork(enum weft_fork_stage stage);

/* So that the child finds what the lock guards whole, and the lock free. */
static inline void weft_hold_across_fork(struct weft_lock *lock, enum weft_fork_stage stage)
{
    if (stage == WEFT_BEFORE_FORK)
        weft_lock(lock);
    else
        weft_unlock(lock);
}

#endif
