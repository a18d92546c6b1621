/* The thread pool, below the API. */
#include "runtime/sched/pool.h"
#include "tests/harness/support.h"
#include "tests/harness/test.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

struct tally {
    _Atomic unsigned char *visits; /* null if there are too many indices to note each */
    _Atomic uint64_t total;
    atomic_uint threads;
    unsigned rendezvous; /* each thread waits until so many have come */
    unsigned sleep_us;   /* for each index */
    bool workers_decline, is_concurrent;
    pthread_t caller;
};

static void visit(void *state, struct weft_share *share)
{
    struct tally *tally = state;
    for (tally->threads++; tally->threads < tally->rendezvous;)
        usleep(100);
    if (tally->workers_decline && !pthread_equal(pthread_self(), tally->caller))
        return;
    for (uint64_t begin, end; weft_share_next(share, &begin, &end);) {
        EXPECT_LT(begin, end);
        tally->total += end - begin;
        for (uint64_t i = begin; tally->visits && i < end; i++)
            tally->visits[i]++;
        if (tally->sleep_us)
            usleep(tally->sleep_us * (end - begin));
    }
}

static uint64_t run(struct tally *tally, uint64_t count, uint64_t expected_ns, unsigned max_threads)
{
    tally->visits = count <= 100000 ? test_allocate(count + 1) : NULL;
    tally->caller = pthread_self();
    struct weft_range range = {visit, tally, count, expected_ns, max_threads};
    uint64_t ns =
        tally->is_concurrent ? weft_pool_run_concurrently(&range, 0) : weft_pool_run(&range);
    EXPECT_EQ(tally->total, count);
    EXPECT_LE(tally->threads, max_threads);
    for (uint64_t i = 0; tally->visits && i < count; i++)
        EXPECT_EQ(tally->visits[i], 1);
    return ns;
}

static void *run_random_ranges(void *seed)
{
    static const uint64_t costs[] = {0, 100, 20000, 10000000, WEFT_UNKNOWN_COST};
    uint64_t state = (uintptr_t)seed;
    for (int round = 0; round < 300; round++) {
        uint64_t count = test_random(&state) % (round % 3 ? 12 : 3000);
        uint64_t cost = costs[test_random(&state) % COUNT_OF(costs)];
        run(&(struct tally){.is_concurrent = round % 4 == 0}, count, cost,
            1 + test_random(&state) % 8);
    }
    return NULL;
}

/* More callers than the pool has room for jobs. */
TEST(each_index_is_run_once, .settings = "WEFT_THREADS=7")
{
    pthread_t callers[10];
    for (uintptr_t i = 0; i < COUNT_OF(callers); i++)
        EXPECT_EQ(pthread_create(&callers[i], NULL, run_random_ranges, (void *)i), 0);
    for (size_t i = 0; i < COUNT_OF(callers); i++)
        EXPECT_EQ(pthread_join(callers[i], NULL), 0);
}

TEST(ranges_past_32_bits_are_whole, .settings = "WEFT_THREADS=3")
{
    run(&(struct tally){0}, (UINT64_C(1) << 40) + 12345, WEFT_UNKNOWN_COST, 3);
    run(&(struct tally){0}, UINT64_MAX, 1000000, 3);
}

TEST(a_long_range_gets_every_thread_at_once, .settings = "WEFT_THREADS=70")
{
    for (int round = 0; round < 3; round++) {
        run(&(struct tally){.rendezvous = 70}, 70, WEFT_UNKNOWN_COST, 70);
        usleep(20000); /* so that they must be woken */
    }
}

TEST(a_range_that_turns_out_long_is_shared, .settings = "WEFT_THREADS=4")
{
    struct tally tally = {.sleep_us = 5000};
    EXPECT_GE(run(&tally, 40, 100, 4), 40 * 5000 * 1000);
    EXPECT_GT(tally.threads, 1);
}

TEST(the_caller_does_what_workers_decline, .settings = "WEFT_THREADS=4")
{
    run(&(struct tally){.rendezvous = 4, .workers_decline = true}, 1000, WEFT_UNKNOWN_COST, 4);
}
