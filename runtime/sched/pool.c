/* A range that is worth sharing becomes a job, cut into one contiguous part for each slot. The
 * caller has slot 0, and the same worker has each other slot from one job to the next, so a thread
 * finds its data in its own cache. A thread takes pieces from the front of its part, and when that
 * is empty steals the far half of another's. No counter is shared for each index. */
#include "runtime/sched/pool.h"

#include "runtime/base/allowance.h"
#include "runtime/os/fork.h"
#include "runtime/os/pages.h"
#include "runtime/os/thread.h"
#include "runtime/sched/watchdog.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

/* Another thread must get this much work to repay handing it over. */
#define WORTH_A_THREAD_NS UINT64_C(5000)
/* Long enough to hide the cost of taking a piece, and short enough to balance the load. */
#define PIECE_NS UINT64_C(25000)
/* Bridges the gap between the launches of a busy application. */
#define SPIN_NS UINT64_C(100000)

enum {
    MAX_JOBS = 8,
    FAN_OUT = 4, /* each thread wakes so many others */
    MAX_PIECE_GROWTH = 8,
    HELPERS_SLOT = WEFT_MAX_COMPUTE_UNITS, /* the watchdog's threads have no part of their own */
};

/* The parts of a job's gate. */
enum {
    MEMBERS = (1 << 14) - 1,
    CALLER_SLEEPS = 1 << 14,
    OPEN = 1 << 15,
    NEXT_ROUND = 1 << 16,
};

struct slot {
    /* The units not yet taken: the first in the low half, and the end in the high half. */
    alignas(WEFT_CACHE_LINE) _Atomic uint64_t part;
};

struct job {
    alignas(WEFT_CACHE_LINE) _Atomic uint32_t gate;
    _Atomic bool is_taken;
    _Atomic unsigned width;        /* how many slots; 0 between uses */
    _Atomic unsigned first_worker; /* the one in slot 1 */
    _Atomic uint64_t workers_ns;
    /* Set before the gate opens. */
    const struct weft_range *range;
    uint64_t first_index, unit, piece;
    bool is_concurrent;
    struct slot *slots;
};

enum worker_state { UNSTARTED, AWAKE, WORKING, ASLEEP };

struct worker {
    alignas(WEFT_CACHE_LINE) _Atomic uint32_t state;
};

static struct {
    alignas(WEFT_CACHE_LINE) _Atomic uint32_t generation; /* changes when a job opens */
    struct job jobs[MAX_JOBS];
    struct worker workers[WEFT_MAX_COMPUTE_UNITS - 1];
} pool;

struct weft_share {
    const struct weft_range *range;
    struct job *job; /* null while the caller works alone */
    unsigned slot;
    uint64_t next;  /* while alone: the first index not taken */
    uint64_t piece; /* how many indices to take at once */
    uint64_t taken; /* how many were taken last time */
    uint64_t began_ns, taken_ns;
    bool is_concurrent;
};

static uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static unsigned worker_count(void)
{
    return weft_compute_units() - 1;
}

static uint64_t pack(uint64_t first, uint64_t end)
{
    return first | end << 32;
}

/* Takes units [*first, *end) from the front of a slot's part, or from the back. */
static bool take(struct slot *slot, uint64_t most, bool from_back, uint64_t *first, uint64_t *end)
{
    uint64_t part = atomic_load_explicit(&slot->part, memory_order_relaxed), rest;
    do {
        uint64_t low = (uint32_t)part, high = part >> 32;
        if (low == high)
            return false;
        uint64_t count = least(most, (high - low + 1) / 2);
        *first = from_back ? high - count : low;
        *end = *first + count;
        rest = from_back ? pack(low, *first) : pack(*end, high);
    } while (!atomic_compare_exchange_weak_explicit(&slot->part, &part, rest, memory_order_relaxed,
                                                    memory_order_relaxed));
    return true;
}

static bool steal(struct job *job, unsigned thief)
{
    unsigned width = atomic_load_explicit(&job->width, memory_order_relaxed);
    for (unsigned distance = 1; distance < width; distance++) {
        uint64_t first, end;
        if (take(&job->slots[(thief + distance) % width], UINT64_MAX, true, &first, &end)) {
            atomic_store_explicit(&job->slots[thief].part, pack(first, end), memory_order_relaxed);
            return true;
        }
    }
    return false;
}

static void *worker_main(void *self);

/* Wakes the workers below a slot in the job's tree. Each does the same on joining. */
static void wake_subtree(struct job *job, unsigned slot)
{
    unsigned width = job->width;
    for (unsigned child = slot * FAN_OUT + 1; child <= (slot + 1) * FAN_OUT && child < width;
         child++) {
        struct worker *worker = &pool.workers[(job->first_worker + child - 1) % worker_count()];
        uint32_t state = worker->state;
        if (state == WORKING) {
            wake_subtree(job, child);
        } else if (state != AWAKE &&
                   atomic_compare_exchange_strong(&worker->state, &state, AWAKE)) {
            if (state == ASLEEP)
                weft_wake(&worker->state, 1);
            else if (!weft_thread_start("weft-worker", worker_main, worker))
                worker->state = UNSTARTED; /* the others steal its part */
        }
    }
}

/* 0 if the job has no slot for that worker. */
static unsigned slot_of(struct job *job, const struct worker *worker)
{
    unsigned count = worker_count();
    unsigned slot = ((unsigned)(worker - pool.workers) + count - job->first_worker) % count + 1;
    return slot < job->width ? slot : 0;
}

/* Works on the job if it is open and wants this worker, once in each round. */
static bool join(struct job *job, struct worker *worker, uint32_t *last_round)
{
    uint32_t gate = job->gate;
    if (!(gate & OPEN) || gate / NEXT_ROUND == *last_round || !slot_of(job, worker))
        return false;
    gate = atomic_fetch_add(&job->gate, 1);
    unsigned slot = gate & OPEN ? slot_of(job, worker) : 0;
    if (slot) {
        *last_round = gate / NEXT_ROUND;
        worker->state = WORKING;
        wake_subtree(job, slot);
        struct weft_share share = {job->range, job, slot, .piece = job->piece,
                                   .is_concurrent = job->is_concurrent};
        job->range->work(job->range->state, &share);
        atomic_fetch_add_explicit(&job->workers_ns, share.taken_ns - share.began_ns,
                                  memory_order_relaxed);
        worker->state = AWAKE;
    }
    gate = atomic_fetch_sub(&job->gate, 1);
    if (gate & CALLER_SLEEPS && (gate & MEMBERS) == 1)
        weft_wake(&job->gate, 1);
    return slot != 0;
}

static void sleep_until_needed(struct worker *worker, uint32_t generation)
{
    /* A caller changes the generation and then reads the state, so one of the two sees the other.
     */
    worker->state = ASLEEP;
    while (pool.generation == generation && worker->state == ASLEEP)
        weft_sleep_on(&worker->state, ASLEEP, WEFT_FOREVER);
    worker->state = AWAKE;
}

static void *worker_main(void *self)
{
    uint32_t last_rounds[MAX_JOBS];
    memset(last_rounds, 0xff, sizeof last_rounds);
    for (uint64_t spin_until = 0;;) {
        uint32_t generation = pool.generation;
        bool worked = false;
        for (int i = 0; i < MAX_JOBS; i++)
            worked |= join(&pool.jobs[i], self, &last_rounds[i]);
        uint64_t now = weft_now_ns();
        if (worked || !spin_until)
            spin_until = now + SPIN_NS;
        if (now >= spin_until || !weft_spin_on(&pool.generation, generation, spin_until - now)) {
            sleep_until_needed(self, generation);
            spin_until = 0; /* having come too late for one job, it should catch the next */
        }
    }
    return NULL;
}

static struct job *take_job(void)
{
    for (struct job *job = pool.jobs; job < pool.jobs + MAX_JOBS; job++) {
        if (atomic_exchange_explicit(&job->is_taken, true, memory_order_acquire))
            continue;
        if (!job->slots)
            job->slots =
                weft_aligned_alloc(WEFT_CACHE_LINE, (worker_count() + 1) * sizeof *job->slots);
        if (job->slots)
            return job;
        job->is_taken = false;
    }
    return NULL;
}

/* Cuts what the caller has not taken yet into `width` parts. */
static void deal(struct job *job, const struct weft_share *share, uint64_t width)
{
    uint64_t count = share->range->count - share->next;
    job->range = share->range;
    job->first_index = share->next;
    job->unit = (count >> 31) + 1;
    job->piece = share->piece;
    job->is_concurrent = share->is_concurrent;
    uint64_t units = (count - 1) / job->unit + 1;
    for (uint64_t slot = 0; slot < width; slot++)
        atomic_store_explicit(&job->slots[slot].part,
                              pack(units * slot / width, units * (slot + 1) / width),
                              memory_order_relaxed);
}

/* Shares out what the caller has not taken yet, if that is worth `width` threads or more. */
static void open_job(struct weft_share *share, uint64_t width)
{
    uint64_t count = share->range->count - share->next;
    width = least(least(width, count), least(share->range->max_threads, worker_count() + 1));
    struct job *job = width > 1 ? take_job() : NULL;
    if (!job)
        return;
    deal(job, share, width);

    /* Jobs that run at once, as on sub-devices, get different workers while there are enough. */
    unsigned engaged = 0;
    for (const struct job *other = pool.jobs; other < job; other++) {
        unsigned slots = atomic_load_explicit(&other->width, memory_order_relaxed);
        engaged += slots ? slots - 1 : 0;
    }
    atomic_store_explicit(&job->first_worker, engaged % worker_count(), memory_order_relaxed);
    atomic_store_explicit(&job->width, (unsigned)width, memory_order_relaxed);
    atomic_store_explicit(&job->workers_ns, 0, memory_order_relaxed);
    atomic_fetch_add(&job->gate, NEXT_ROUND | OPEN);
    pool.generation++;
    wake_subtree(job, 0);
    share->job = job;
}

/* Waits for the workers, and returns the time that they spent. */
static uint64_t close_job(struct job *job)
{
    uint32_t gate = atomic_fetch_and(&job->gate, ~(uint32_t)OPEN) & ~(uint32_t)OPEN;
    while (gate & MEMBERS && weft_spin_on(&job->gate, gate, SPIN_NS))
        gate = job->gate;
    if (gate & MEMBERS) {
        for (job->gate |= CALLER_SLEEPS; (gate = job->gate) & MEMBERS;)
            weft_sleep_on(&job->gate, gate, WEFT_FOREVER);
        job->gate &= ~(uint32_t)CALLER_SLEEPS;
    }
    uint64_t workers_ns = atomic_load_explicit(&job->workers_ns, memory_order_relaxed);
    atomic_store_explicit(&job->width, 0, memory_order_relaxed);
    atomic_store_explicit(&job->is_taken, false, memory_order_release);
    return workers_ns;
}

/* How many indices take PIECE_NS, if `count` took `ns`. At least 1. */
static uint64_t piece_for(uint64_t count, uint64_t ns)
{
    double piece = (double)count * (double)PIECE_NS / ((double)ns + 1);
    return piece < 1 ? 1 : piece < 0x1p60 ? (uint64_t)piece : UINT64_C(1) << 60;
}

static bool next_alone(struct weft_share *share, uint64_t *begin, uint64_t *end)
{
    uint64_t count = share->range->count;
    uint64_t piece = least(share->piece, count - share->next);
    /* Were the range to turn out long, this is what the caller would have had of it anyway. */
    if (share->next == 0)
        piece = least(piece, (count - 1) / share->range->max_threads + 1);
    *begin = share->next;
    *end = share->next += piece;
    return piece != 0;
}

/* An index that is waited for is most often an early one. */
static bool take_earliest(struct job *job, uint64_t *first, uint64_t *end)
{
    for (;;) {
        struct slot *earliest = NULL;
        uint32_t least_first = UINT32_MAX;
        for (struct slot *slot = job->slots; slot < job->slots + job->width; slot++) {
            uint64_t part = atomic_load_explicit(&slot->part, memory_order_relaxed);
            if ((uint32_t)part < least(part >> 32, least_first)) {
                least_first = (uint32_t)part;
                earliest = slot;
            }
        }
        if (!earliest)
            return false;
        if (take(earliest, 1, false, first, end))
            return true;
    }
}

static bool take_next(struct job *job, unsigned slot, uint64_t most, uint64_t *first, uint64_t *end)
{
    if (slot == HELPERS_SLOT)
        return take_earliest(job, first, end);
    while (!take(&job->slots[slot], most, false, first, end))
        if (!steal(job, slot))
            return false;
    return true;
}

static bool next_in_job(struct weft_share *share, uint64_t *begin, uint64_t *end)
{
    struct job *job = share->job;
    uint64_t most = (share->piece - 1) / job->unit + 1, first, last;
    if (!take_next(job, share->slot, most, &first, &last))
        return false;
    *begin = job->first_index + first * job->unit;
    *end = *begin + least((last - first) * job->unit, share->range->count - *begin);
    return true;
}

static bool is_timed(const struct weft_range *range)
{
    return range->count > 1 || range->expected_ns >= WORTH_A_THREAD_NS;
}

bool weft_share_is_callers(const struct weft_share *share)
{
    return share->slot == 0;
}

/* The clock is read only at the start and the end, since one index may take less time than that. */
static bool next_concurrent(struct weft_share *share, uint64_t *begin, uint64_t *end)
{
    if (!share->began_ns)
        share->taken_ns = share->began_ns = weft_now_ns();
    if (next_in_job(share, begin, end))
        return true;
    share->taken_ns = weft_now_ns();
    return false;
}

bool weft_share_next(struct weft_share *share, uint64_t *begin, uint64_t *end)
{
    if (share->is_concurrent)
        return next_concurrent(share, begin, end);
    if (!is_timed(share->range))
        return next_alone(share, begin, end);

    uint64_t now = weft_now_ns();
    if (!share->began_ns) {
        share->began_ns = now;
    } else {
        share->piece = least(piece_for(share->taken, now - share->taken_ns),
                             least(share->piece, UINT64_C(1) << 60) * MAX_PIECE_GROWTH);
        uint64_t spent_ns = now - share->began_ns;
        if (!share->job && spent_ns >= WORTH_A_THREAD_NS) {
            double left = (double)(share->range->count - share->next) / (double)share->next;
            double width = left * (double)spent_ns / (double)WORTH_A_THREAD_NS;
            open_job(share, width < WEFT_MAX_COMPUTE_UNITS ? (uint64_t)width : UINT64_MAX);
        }
    }
    share->taken_ns = now;
    if (!(share->job ? next_in_job(share, begin, end) : next_alone(share, begin, end)))
        return false;
    share->taken = *end - *begin;
    return true;
}

uint64_t weft_pool_run(const struct weft_range *range)
{
    if (range->count == 0)
        return 0;
    bool is_known = range->expected_ns != WEFT_UNKNOWN_COST;
    struct weft_share share = {range, .piece = 1};
    if (is_known && range->count > 1)
        share.piece = piece_for(range->count, range->expected_ns);
    if (range->expected_ns >= 2 * WORTH_A_THREAD_NS)
        open_job(&share, range->expected_ns / WORTH_A_THREAD_NS);

    range->work(range->state, &share);

    if (!is_timed(range))
        return range->expected_ns;
    return share.taken_ns - share.began_ns + (share.job ? close_job(share.job) : 0);
}

static uint64_t count_unstarted(void *state)
{
    const struct job *job = state;
    uint64_t count = 0;
    for (unsigned slot = 0; slot < job->width; slot++) {
        uint64_t part = atomic_load_explicit(&job->slots[slot].part, memory_order_relaxed);
        count += (part >> 32) - (uint32_t)part;
    }
    return count;
}

static void help(void *state)
{
    struct job *job = state;
    struct weft_share share = {job->range, job, HELPERS_SLOT, .piece = 1, .is_concurrent = true};
    job->range->work(job->range->state, &share);
}

uint64_t weft_pool_run_concurrently(const struct weft_range *range, unsigned most_helpers)
{
    if (range->count == 0)
        return 0;
    struct weft_share share = {range, .piece = 1, .is_concurrent = true};
    open_job(&share, UINT64_MAX);
    /* If it can have no worker, it still needs a job for the watchdog's threads to join. */
    struct slot only_slot;
    struct job unlisted = {.width = 1, .slots = &only_slot};
    if (!share.job) {
        deal(&unlisted, &share, 1);
        share.job = &unlisted;
    }
    struct weft_watch watch = {count_unstarted, help, share.job, share.job->width,
                               .most_helpers = most_helpers};
    weft_watch_begin(&watch);
    range->work(range->state, &share);
    weft_watch_end(&watch);
    return share.taken_ns - share.began_ns + close_job(share.job);
}

static void at_fork(enum weft_fork_stage stage)
{
    if (stage != WEFT_IN_CHILD)
        return;
    for (unsigned i = 0; pool.generation && i < worker_count(); i++)
        pool.workers[i].state = UNSTARTED;
    for (struct job *job = pool.jobs; job < pool.jobs + MAX_JOBS; job++) {
        job->gate = job->width = 0;
        job->is_taken = false;
    }
}

WEFT_AT_FORK(WEFT_FORK_POOL, at_fork)
