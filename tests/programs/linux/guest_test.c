/* Kernels in a process that has a garbage collector or a strict policy. */
#include "tests/programs/helpers.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/prctl.h>
#include <unistd.h>

static struct {
    pthread_t thread;
    char *stack;
    size_t stack_bytes;
    atomic_int stops, stops_off_stack, ends;
} collected;

static void note_stop(int number)
{
    (void)number;
    size_t offset = (uintptr_t)__builtin_frame_address(0) - (uintptr_t)collected.stack;
    collected.stops_off_stack += offset >= collected.stack_bytes;
    collected.stops++;
}

/* As Boehm's collector does. */
static void *keep_stopping(void *unused)
{
    for (; !collected.ends; usleep(500))
        pthread_kill(collected.thread, SIGPWR);
    return unused;
}

static void *run_beside_a_collector(void *options)
{
    static const char source[] = SOURCE(kernel void k(global uint * value, uint steps) {
        uint table[WORDS];
        for (uint i = 0; i < WORDS; i++)
            table[i] = 5 * i + 1;
        for (uint i = 0; i < steps; i++)
            *value = table[*value % WORDS] & 15;
    });
    cl_kernel kernel = test_kernel(source, options);
    pthread_attr_t attributes;
    EXPECT_EQ(pthread_getattr_np(collected.thread = pthread_self(), &attributes), 0);
    pthread_attr_getstack(&attributes, (void **)&collected.stack, &collected.stack_bytes);
    pthread_attr_destroy(&attributes);
    sigaction(SIGPWR, &(struct sigaction){.sa_handler = note_stop, .sa_flags = SA_RESTART}, NULL);
    pthread_t collector;
    EXPECT_EQ(pthread_create(&collector, NULL, keep_stopping, NULL), 0);
    for (int round = 0; round < 10 || collected.stops < 20; round++) {
        cl_uint value[1] = {3};
        TEST_RUN(kernel, RANGE_1D(1, 1), ARG_ARRAY(value), ARG_VALUE(cl_uint, (1 << 20) + 1));
        EXPECT_EQ(value[0], 0);
    }
    collected.ends = 1;
    EXPECT_EQ(pthread_join(collector, NULL), 0);
    EXPECT_EQ(collected.stops_off_stack, 0);
    return NULL;
}

TEST(a_collector_finds_the_thread_on_its_own_stack)
{
    run_beside_a_collector("-DWORDS=16");
}

TEST(a_collector_waits_for_a_kernel_that_needs_a_larger_stack)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    EXPECT_EQ(pthread_attr_setstacksize(&attributes, 256 << 10), 0);
    pthread_t thread;
    test_queue();
    EXPECT_EQ(pthread_create(&thread, &attributes, run_beside_a_collector, "-DWORDS=262144"), 0);
    EXPECT_EQ(pthread_join(thread, NULL), 0);
}

TEST(kernels_run_where_memory_may_not_become_executable)
{
    enum { SET_MDWE = 65, REFUSE_EXEC_GAIN = 1 };
    test_beyond_emulator("qemu makes code of its own");
    /* Linux before 6.3 lacks the policy. */
    EXPECT(prctl(SET_MDWE, REFUSE_EXEC_GAIN, 0L, 0L, 0L) == 0 || errno == EINVAL);
    EXPECT_EQ(result_of_source(STORES("31"), ""), 31);
}
