/* The driver does the application no harm. */
#include "tests/api/common.h"

#include <dlfcn.h>
#include <glob.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum { LARGE = 8 << 20 };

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

static int count_own_cpus(pid_t thread)
{
    cpu_set_t cpus;
    EXPECT_EQ(sched_getaffinity(thread, sizeof cpus, &cpus), 0);
    return CPU_COUNT(&cpus);
}

static void tie_to_one_cpu(void)
{
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    EXPECT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
}

static void expect_threads_on(int cpu_count)
{
    uint64_t ids[16];
    use_all_threads(test_queue());
    size_t count = read_threads("\nPid:", 10, ids);
    EXPECT_GT(count, 0);
    while (count-- > 0)
        EXPECT_EQ(count_own_cpus((pid_t)ids[count]), cpu_count);
}

TEST(a_caller_that_ties_itself_to_a_cpu_ties_no_other_thread, .settings = "WEFT_THREADS=3")
{
    int all = count_own_cpus(0);
    test_queue();
    tie_to_one_cpu();
    expect_threads_on(all);
}

TEST(openmp_binding_the_main_thread_ties_no_other_thread,
     .settings = "WEFT_THREADS=3 OMP_PROC_BIND=true OMP_PLACES=threads")
{
    if (test_is_foreign())
        test_beyond_emulator("libgomp is the host's");
    int all = count_own_cpus(0);
    EXPECT(dlopen("libgomp.so.1", RTLD_NOW) != NULL);
    EXPECT_EQ(count_own_cpus(0), 1);
    expect_threads_on(all);
}

TEST(the_affinity_mask_sets_the_compute_units)
{
    tie_to_one_cpu();
    EXPECT_EQ(QUERY(cl_uint, clGetDeviceInfo, test_device(), CL_DEVICE_MAX_COMPUTE_UNITS), 1);
    use_all_threads(test_queue());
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

static void CL_CALLBACK pass_on(cl_event source, cl_int status, void *event)
{
    (void)source;
    EXPECT_CL(clSetUserEventStatus(event, status));
}

TEST(callbacks_run_when_no_thread_can_start)
{
    atomic_int runs = 0;
    cl_command_queue queue = test_queue();
    cl_event gate = new_user_event();
    limit_address_space(1 << 20);
    EXPECT_CL(clSetEventCallback(enqueue_call(queue, increment, &runs, 0, NULL), CL_COMPLETE,
                                 pass_on, gate));
    enqueue_call(queue, increment, &runs, 1, &gate);
    EXPECT_CL(clFinish(queue));
    EXPECT_EQ(runs, 2);
}
#endif

TEST(only_the_loaders_symbols_are_exported)
{
    struct test_outcome symbols =
        TEST_COMMAND("nm", "-D", "--defined-only", "-j", test_library_path());
    EXPECT_STRING(symbols.out,
                  "clGetExtensionFunctionAddress\nclGetPlatformInfo\nclIcdGetPlatformIDsKHR\n");
}
