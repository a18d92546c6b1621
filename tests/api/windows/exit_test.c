/* Windows ends the driver's threads before it runs the destructors of the application's DLLs. */
#include "tests/api/common.h"

#include <stdlib.h>
#include <windows.h>

static cl_command_queue busy;
static cl_event cut_short;

static void work_and_release(void)
{
    clFinish(busy);
    EXPECT(status_of(cut_short) < 0);
    cl_int number = 0;
    cl_mem buffer = test_buffer(64 << 20, NULL);
    EXPECT_CL(clEnqueueFillBuffer(busy, buffer, &(cl_int){7}, 4, 0, 64 << 20, NO_EVENTS));
    EXPECT_CL(clEnqueueReadBuffer(busy, buffer, CL_TRUE, (64 << 20) - 4, 4, &number, NO_EVENTS));
    EXPECT_EQ(number, 7);
    EXPECT_CL(clReleaseMemObject(buffer));
    EXPECT_CL(clReleaseCommandQueue(busy));
    TerminateProcess(GetCurrentProcess(), TEST_CHILD_PASSED);
}

static void start_and_never_end(void *started)
{
    increment(started);
    Sleep(INFINITE);
}

static void load_library(void)
{
    void *library = test_open_library(test_build_path("tests/api/windows/destructor.dll"));
    ((void (*)(void (*)(void)))test_find_symbol(library, "call_at_exit"))(work_and_release);
}

static void start_commands(void)
{
    static atomic_int started;
    busy = new_queue(0);
    use_all_threads(busy);
    cut_short = enqueue_call(busy, start_and_never_end, &started, 0, NULL);
    EXPECT_CL(clFlush(busy));
    await_count(&started, 1);
}

static void load_before_the_driver(void)
{
    load_library();
    start_commands();
    exit(EXIT_FAILURE);
}

static void load_after_the_driver(void)
{
    start_commands();
    load_library();
    exit(EXIT_FAILURE);
}

TEST(a_dlls_destructor_may_use_opencl)
{
    test_in_child(load_before_the_driver);
    test_in_child(load_after_the_driver);
}
