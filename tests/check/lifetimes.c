/* Objects and shared memory that are used after their release. */
#include "tests/check/subject.h"

#include <stddef.h>

enum { BYTES = ITEMS * sizeof(cl_int) };

static const char set[] = "kernel void k(global int *data) { data[ID] = 1; }";

static void run_once(void)
{
    cl_mem buffer = new_buffer(0, NULL);
    run_program(build(set, NULL), buffer, NULL, false);
    MUST(clReleaseMemObject(buffer));
}

/* Many others come and go between the release and the use. */
SCENARIO(released_event)
{
    cl_event event, other;
    run_once();
    MUST(clEnqueueMarkerWithWaitList(queue, 0, NULL, &event));
    if (is_faulty)
        MUST(clReleaseEvent(event));
    for (int i = 0; i < 1000; i++) {
        MUST(clEnqueueMarkerWithWaitList(queue, 0, NULL, &other));
        MUST(clReleaseEvent(other));
    }
    must(clWaitForEvents(1, &event) != (is_faulty ? CL_INVALID_EVENT : CL_SUCCESS), "waiting");
    if (!is_faulty)
        MUST(clReleaseEvent(event));
}

/* No thread of the library's may still be holding it. */
SCENARIO(released_after_launch)
{
    cl_program program = build(set, NULL);
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    cl_mem buffer = new_buffer(0, NULL);
    MUST(clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&buffer));
    for (int i = 0; i < 300; i++) {
        cl_event event;
        MUST(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){ITEMS}, NULL, 0, NULL,
                                    &event));
        MUST(clReleaseEvent(event));
        must(is_faulty && clWaitForEvents(1, &event) != CL_INVALID_EVENT, "waiting");
    }
    MUST(clReleaseMemObject(buffer) | clReleaseKernel(kernel) | clReleaseProgram(program));
}

SCENARIO(released_argument)
{
    cl_program program = build(set, NULL);
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    cl_mem buffer = new_buffer(0, NULL);
    MUST(clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&buffer));
    launch(kernel);
    if (is_faulty)
        MUST(clReleaseMemObject(buffer));
    for (int i = 0; i < 1000; i++)
        MUST(clReleaseMemObject(new_buffer(0, NULL)));
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){ITEMS}, NULL, 0, NULL, NULL);
    if (!is_faulty)
        MUST(clReleaseMemObject(buffer));
    MUST(clReleaseKernel(kernel) | clReleaseProgram(program));
}

/* The kernel keeps the program alive, and may hand it out again. */
SCENARIO(released_twice)
{
    run_once();
    cl_program program = build(set, NULL), again;
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    MUST(clReleaseProgram(program));
    MUST(clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), (void *)&again, NULL));
    if (!is_faulty)
        MUST(clRetainProgram(again));
    clReleaseProgram(again);
    MUST(clReleaseKernel(kernel));
}

static void use_shared(void (*use)(void *data))
{
    run_once();
    void *data = clSVMAlloc(context, CL_MEM_SVM_FINE_GRAIN_BUFFER, BYTES, 0);
    if (is_faulty)
        clSVMFree(context, data);
    void *other = clSVMAlloc(context, CL_MEM_SVM_FINE_GRAIN_BUFFER, BYTES, 0);
    use(data);
    MUST(clFinish(queue));
    clSVMFree(context, other);
    if (!is_faulty)
        clSVMFree(context, data);
}

static void use_in_kernel(void *data)
{
    run_program(build(set, NULL), data, NULL, true);
}

static void use_in_fill(void *data)
{
    MUST(clEnqueueSVMMemFill(queue, data, "", 1, BYTES, 0, NULL, NULL));
}

static void use_on_host(void *data)
{
    *(volatile char *)data = 1;
}

static void free_again(void *data)
{
    if (is_faulty)
        clSVMFree(context, data);
}

#define SHARED_SCENARIO(title, use) \
    SCENARIO(title)                 \
    {                               \
        use_shared(use);            \
    }

SHARED_SCENARIO(freed_in_kernel, use_in_kernel)
SHARED_SCENARIO(freed_in_fill, use_in_fill)
SHARED_SCENARIO(freed_on_host, use_on_host)
SHARED_SCENARIO(freed_twice, free_again)

/* More than the quarantine holds, so that addresses come back. */
SCENARIO(many_frees)
{
    run_once();
    for (int i = 0; i < 3000; i++) {
        char *data = clSVMAlloc(context, CL_MEM_SVM_FINE_GRAIN_BUFFER, BYTES, 0);
        use_on_host(data);
        use_in_fill(data);
        MUST(clFinish(queue));
        clSVMFree(context, data);
    }
}
