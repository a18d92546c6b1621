/* Keeps the driver usable in a forked child, which has none of its threads. */
#ifndef WEFT_RUNTIME_OS_FORK_H
#define WEFT_RUNTIME_OS_FORK_H

#include "runtime/os/sync.h"

enum weft_fork_stage { WEFT_BEFORE_FORK, WEFT_IN_PARENT, WEFT_IN_CHILD };

/* The order in which handlers are called before a fork, and so the order of their locks: a thread
 * that holds one of a rank may take only those of later ranks. After a fork it is the reverse. */
enum weft_fork_rank {
    WEFT_FORK_SANITIZER,
    WEFT_FORK_QUEUES,
    WEFT_FORK_CALLBACKS,
    WEFT_FORK_COMPILE_JOBS,
    WEFT_FORK_COMPILERS,
    WEFT_FORK_OBJECTS,
    WEFT_FORK_WATCHDOG,
    WEFT_FORK_POOL,
    WEFT_FORK_PROFILE,
    WEFT_FORK_RUNNING,
    WEFT_FORK_RANK_COUNT,
};

/* Never 0, and greater in a child than in its parent. Unlike getpid, it costs no system call. */
extern uint32_t weft_fork_generation;

typedef void weft_fork_handler(enum weft_fork_stage stage);

void weft_watch_forks(enum weft_fork_rank rank, weft_fork_handler *handler);

/* Registers a handler when the library is loaded, before any of its locks can be held. */
#define WEFT_AT_FORK(rank, handler)                            \
    __attribute__((constructor)) static void watch_forks(void) \
    {                                                          \
        weft_watch_forks(rank, handler);                       \
    }

/* So that the child finds what the lock guards whole, and the lock free. */
static inline void weft_hold_across_fork(struct weft_lock *lock, enum weft_fork_stage stage)
{
    if (stage == WEFT_BEFORE_FORK)
        weft_lock(lock);
    else
        weft_unlock(lock);
}

#endif
