/* A lock for long stretches, such as a wait for the compiler. A forked child breaks a claim that
 * one of its parent's threads held, so what it guards must be whole at every moment. */
#ifndef WEFT_RUNTIME_CLAIM_H
#define WEFT_RUNTIME_CLAIM_H

#include "runtime/fork.h"
#include "runtime/sync.h"

#include <limits.h>

struct weft_claim {
    _Atomic uint32_t holder; /* a fork generation, or 0 */
};

static inline void weft_claim(struct weft_claim *claim)
{
    uint32_t self = weft_fork_generation;
    while (atomic_exchange(&claim->holder, self) == self)
        weft_sleep_on(&claim->holder, self, WEFT_FOREVER);
}

/* Fails rather than wait. */
static inline bool weft_try_claim(struct weft_claim *claim)
{
    uint32_t self = weft_fork_generation;
    return claim->holder != self && atomic_exchange(&claim->holder, self) != self;
}

static inline void weft_unclaim(struct weft_claim *claim)
{
    atomic_store(&claim->holder, 0);
    weft_wake(&claim->holder, INT_MAX);
}

#endif
