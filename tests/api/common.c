#include "tests/api/common.h"

#include <unistd.h>

void *find_function(const char *name)
{
    void *function = clGetExtensionFunctionAddressForPlatform(test_platform(), name);
    EXPECT_THAT(function, "the platform has no %s", name);
    return function;
}

cl_command_queue new_queue(cl_command_queue_properties modes)
{
    return CREATE(clCreateCommandQueue, test_context(), test_device(), modes);
}

cl_event new_user_event(void)
{
    return CREATE(clCreateUserEvent, test_context());
}

cl_int status_of(cl_event event)
{
    return QUERY(cl_int, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

struct call {
    void (*function)(void *);
    void *argument;
};

static void CL_CALLBACK make_call(void *copy)
{
    const struct call *call = copy;
    call->function(call->argument);
}

cl_event enqueue_call(cl_command_queue queue, void (*function)(void *), void *argument,
                      cl_uint wait_count, const cl_event *wait_list)
{
    struct call call = {function, argument};
    cl_event event;
    EXPECT_CL(clEnqueueNativeKernel(queue, make_call, &call, sizeof call, 0, NULL, NULL, wait_count,
                                    wait_count ? wait_list : NULL, &event));
    return event;
}

void increment(void *counter)
{
    ++*(atomic_int *)counter;
}

void await_count(atomic_int *counter, int value)
{
    while (*counter < value)
        usleep(200);
}

void block_until_set(void *flag)
{
    await_count(flag, 1);
}

void use_all_threads(cl_command_queue queue)
{
    enum { LARGE = 8 << 20 };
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
