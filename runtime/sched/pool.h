/* Runs a range of indices on the calling thread and as many workers as it is worth. */
#ifndef WEFT_RUNTIME_SCHED_POOL_H
#define WEFT_RUNTIME_SCHED_POOL_H

#include <stdbool.h>
#include <stdint.h>

#define WEFT_UNKNOWN_COST UINT64_MAX

/* One thread's part in a range. */
struct weft_share;

struct weft_range {
    /* Called once on each thread that takes part, always on the caller's. It sets up what it needs
     * and then loops on weft_share_next. A worker that cannot set up may return at once; if the
     * caller's thread does, indices may be left undone. */
    void (*work)(void *state, struct weft_share *share);
    void *state;
    uint64_t count;
    /* What it would take on one thread. A short range stays on the calling thread unless it turns
     * out long. WEFT_UNKNOWN_COST brings in all workers at once. */
    uint64_t expected_ns;
    unsigned max_threads; /* the device's compute units */
};

/* Returns when all threads are done, with the time that they took together: the next launch's
 * expected_ns. A range of one index is not timed unless it was expected to be long; it returns
 * expected_ns. Any number of threads may call this at once. */
uint64_t weft_pool_run(const struct weft_range *range);

/* The same, for a range in which one index may wait for another. It gets all its threads at once,
 * and each takes one index at a time, so none is held back behind one that waits. If it stalls even
 * so, it gets up to `most_helpers` more threads. */
uint64_t weft_pool_run_concurrently(const struct weft_range *range, unsigned most_helpers);

/* Whether this is the thread that called weft_pool_run. */
bool weft_share_is_callers(const struct weft_share *share);

/* The next indices for this thread, [*begin, *end): tens of microseconds of work, or one index. */
bool weft_share_next(struct weft_share *share, uint64_t *begin, uint64_t *end);

#endif
