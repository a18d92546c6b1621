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

static void exit_while_busy(void)
{
    static atomic_int started;
    void *library = test_open_library(test_build_path("tests/api/windows/destructor.dll"));
    ((void (*)(void (*)(void)))test_find_symbol(library, "call_at_exit"))(work_and_release);
    busy = new_queue(0);
    use_all_threads(busy);
    cut_short = enqueue_call(busy, start_and_never_end, &started, 0, NULL);
    EXPECT_CL(clFlush(busy));
    await_count(&started, 1);
    exit(EXIT_FAILURE);
}

TEST(a_dlls_destructor_may_use_opencl)
{
    test_in_child(exit_while_busy);
}
