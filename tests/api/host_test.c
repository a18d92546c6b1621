/* The driver does the application no harm. */
#include "tests/api/common.h"

#include <glob.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LARGE = 8 << 20 };

/* Starts the workers and a runner. */
static void use_all_threads(cl_command_queue queue)
{
    cl_mem buffer = CREATE(clCreateBuffer, test_context(), 0, LARGE, NULL);
    atomic_int count = 0;
    char last;
    EXPECT_CL(clEnqueueFillBuffer(queue, buffer, "x", 1, 0, LARGE, NO_EVENTS));
    enqueue_call(queue, increment, &count, 0, NULL);
    await_count(&count, 1);
    EXPECT_CL(clEnqueueReadBuffer(queue, buffer, CL_TRUE, LARGE - 1, 1, &last, NO_EVENTS));
    EXPECT_EQ(last, 'x');
    EXPECT_CL(clReleaseMemObject(buffer));
}

/* A number from the status of each of the driver's threads. Returns how many there are. */
static size_t read_threads(const char *field, int base, uint64_t values[16])
{
    glob_t paths;
    size_t count = 0;
    EXPECT_EQ(glob("/proc/self/task/*/status", 0, NULL, &paths), 0);
    for (size_t i = 0; i < paths.gl_pathc && count < 16; i++) {
        const char *status = test_read_file(paths.gl_pathv[i], NULL), *line = strstr(status, field);
        if (line && strstr(status, "Name:\tweft-"))
            values[count++] = strtoull(line + strlen(field), NULL, base);
    }
    globfree(&paths);
    return count;
}

TEST(small_transfers_start_no_thread)
{
    char bytes[4096];
    uint64_t ids[16];
    cl_mem buffer = test_buffer(sizeof bytes, NULL);
    EXPECT_CL(
        clEnqueueReadBuffer(test_queue(), buffer, CL_FALSE, 0, sizeof bytes, bytes, NO_EVENTS));
    EXPECT_CL(clFinish(test_queue()));
    EXPECT_EQ(read_threads("\nPid:", 10, ids), 0);
}

TEST(threads_take_no_signals, .settings = "WEFT_THREADS=3")
{
    use_all_threads(test_queue());
    /* A thread has every signal blocked until it has started, so wait for all three. */
    for (size_t started = 0; started < 3; usleep(1000)) {
        uint64_t masks[16];
        started = 0;
        for (size_t i = read_threads("\nSigBlk:", 16, masks); i-- > 0;) {
            EXPECT(masks[i] >> (SIGINT - 1) & masks[i] >> (SIGALRM - 1) & 1);
            started += !(masks[i] >> (SIGSEGV - 1) & 1);
        }
    }
    sigset_t own;
    EXPECT_EQ(sigprocmask(SIG_BLOCK, NULL, &own), 0);
    EXPECT(!sigismember(&own, SIGINT));
}

static uint64_t count_wakes(void)
{
    uint64_t switches[16], sum = 0;
    for (size_t i = read_threads("\nvoluntary_ctxt_switches:", 10, switches); i-- > 0;)
        sum += switches[i];
    return sum;
}

TEST(idle_threads_come_to_rest, .settings = "WEFT_THREADS=3", .seconds = 20)
{
    use_all_threads(test_queue());
    uint64_t before;
    do {
        before = count_wakes();
        usleep(100000);
    } while (count_wakes() != before);
    EXPECT_GT(before, 0);
}

TEST(the_affinity_mask_sets_the_compute_units)
{
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    EXPECT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
    EXPECT_EQ(QUERY(cl_uint, clGetDeviceInfo, test_device(), CL_DEVICE_MAX_COMPUTE_UNITS), 1);
    use_all_threads(test_queue());
}

static int exit_status_of(pid_t child)
{
    int status;
    EXPECT_EQ(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

TEST(a_forked_child_has_threads_of_its_own, .settings = "WEFT_THREADS=3")
{
    atomic_int release = 0;
    use_all_threads(test_queue());
    cl_command_queue busy = new_queue(0);
    cl_event running = enqueue_call(busy, block_until_set, &release, 0, NULL);
    while (status_of(running) != CL_RUNNING)
        usleep(100);

    test_beyond_emulator(TEST_THREADS_AFTER_FORK);
    pid_t child = fork();
    if (child == 0) {
        EXPECT_CL_ERROR(clFinish(busy), CL_OUT_OF_RESOURCES);
        EXPECT_LT(status_of(running), 0);
        use_all_threads(busy);
        _exit(42);
    }
    EXPECT_EQ(exit_status_of(child), 42);
    release = 1;
    EXPECT_CL(clFinish(busy));
    EXPECT_EQ(status_of(running), CL_COMPLETE);
}

TEST(exit_does_not_wait_for_commands)
{
    pid_t child = fork();
    if (child == 0) {
        static atomic_int never;
        cl_event running = enqueue_call(test_queue(), block_until_set, &never, 0, NULL);
        while (status_of(running) != CL_RUNNING)
            usleep(100);
        exit(42);
    }
    EXPECT_EQ(exit_status_of(child), 42);
}

/* Sanitizers cannot work in a limited address space. */
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
static void limit_address_space(size_t headroom)
{
    size_t used = strtoull(test_read_file("/proc/self/statm", NULL), NULL, 10) * getpagesize();
    struct rlimit limit = {used + headroom, used + headroom};
    /* qemu ignores the call, but cannot keep another process from making it. */
    if (test_is_emulated())
        TEST_COMMAND("prlimit", test_format("--pid=%d", getpid()),
                     test_format("--as=%zu", used + headroom));
    else
        EXPECT_EQ(setrlimit(RLIMIT_AS, &limit), 0);
}

TEST(running_out_of_memory_is_an_error_that_passes)
{
    cl_context context = test_context();
    limit_address_space(100 << 20);
    cl_mem first = CREATE(clCreateBuffer, context, 0, 60 << 20, NULL);
    EXPECT_REFUSAL(CL_MEM_OBJECT_ALLOCATION_FAILURE, clCreateBuffer, context, 0, 80 << 20, NULL);
    EXPECT_CL(clReleaseMemObject(first));
    /* The first buffer's block awaits reuse, and must make way. */
    EXPECT_CL(clReleaseMemObject(CREATE(clCreateBuffer, context, 0, 80 << 20, NULL)));
}

TEST(commands_run_when_no_thread_can_start, .settings = "WEFT_THREADS=3")
{
    cl_command_queue queue = test_queue();
    cl_mem buffer = CREATE(clCreateBuffer, test_context(), 0, LARGE, NULL);
    cl_event gate = new_user_event();
    limit_address_space(1 << 20); /* less than a stack */
    char last;
    EXPECT_CL(clEnqueueFillBuffer(queue, buffer, "y", 1, 0, LARGE, 1, &gate, NULL));
    EXPECT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_CL(clEnqueueReadBuffer(queue, buffer, CL_TRUE, LARGE - 1, 1, &last, NO_EVENTS));
    EXPECT_EQ(last, 'y');
}
#endif
