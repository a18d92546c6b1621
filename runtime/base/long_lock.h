/* A lock for long stretches, such as a wait for the compiler. A forked child breaks a lock that
 * one of its parent's threads held, so what it guards must be whole at every moment. */
#ifndef WEFT_RUNTIME_BASE_LONG_LOCK_H
#define WEFT_RUNTIME_BASE_LONG_LOCK_H

#include "runtime/os/fork.h"
#include "runtime/os/sync.h"

#include <limits.h>

struct weft_long_lock {
    _Atomic uint32_t holder; /* a fork generation, or 0 */
};

static inline void weft_long_lock(struct weft_long_lock *lock)
{
    uint32_t self = weft_fork_generation;
    while (atomic_exchange(&lock->holder, self) == self)
        weft_sleep_on(&lock->holder, self, WEFT_FOREVER);
}

/* Fails rather than wait. */
static inline bool weft_long_try_lock(struct weft_long_lock *lock)
{
    uint32_t self = weft_fork_generation;
    return lock->holder != self && atomic_exchange(&lock->holder, self) != self;
}

static inline void weft_long_unlock(struct weft_long_lock *lock)
{
    atomic_store(&lock->holder, 0);
    weft_wake(&lock->holder, INT_MAX);
}

#endif
