/* Faults in the order of commands, and in what the host does before it has waited. */
#include "tests/check/subject.h"

#include <CL/cl_ext.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { BYTES = ITEMS * sizeof(cl_int), PAGES_BYTES = 256 << 10, MIDDLE = PAGES_BYTES / 2 };

static const char increment[] = "kernel void k(global int *data) { data[ID]++; }";
static const cl_int zeros[ITEMS];

static cl_command_queue new_queue(cl_command_queue_properties modes)
{
    const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, modes, 0};
    return clCreateCommandQueueWithProperties(context, device, properties, NULL);
}

static void run_on(cl_command_queue other, const char *source, cl_mem buffer)
{
    cl_command_queue usual = queue;
    queue = other;
    run_program(build(source, NULL), buffer, NULL, false);
    queue = usual;
}

static cl_event fill(cl_command_queue on, cl_mem buffer, size_t offset, size_t size, cl_event after)
{
    cl_event event;
    MUST(clEnqueueFillBuffer(on, buffer, zeros, 4, offset, size, after != NULL,
                             after ? &after : NULL, &event));
    return event;
}

static void finish(cl_command_queue other, cl_mem buffer)
{
    MUST(clFinish(other) | clFinish(queue));
    MUST(clReleaseCommandQueue(other) | clReleaseMemObject(buffer));
}

SCENARIO(two_queues)
{
    cl_command_queue other = new_queue(0);
    cl_mem buffer = new_buffer(0, zeros);
    cl_event marker;
    run_on(other, increment, buffer);
    MUST(clEnqueueMarkerWithWaitList(other, 0, NULL, &marker));
    MUST(clReleaseEvent(fill(queue, buffer, 16, 8, is_faulty ? NULL : marker)));
    MUST(clReleaseEvent(marker));
    finish(other, buffer);
}

SCENARIO(out_of_order)
{
    cl_command_queue loose = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_mem buffer = new_buffer(0, NULL);
    for (size_t i = 0; i < ITEMS; i++)
        MUST(clReleaseEvent(fill(loose, buffer, 4 * i, 4, NULL)));
    if (!is_faulty)
        MUST(clEnqueueBarrierWithWaitList(loose, 0, NULL, NULL));
    run_on(loose, increment, buffer);
    finish(loose, buffer);
}

SCENARIO(interleaved_queues)
{
    cl_command_queue other = new_queue(0);
    cl_mem buffer = new_buffer(0, zeros);
    run_on(other, "kernel void k(global char *data) { data[4 * ID] = 1; }", buffer);
    run_on(queue, "kernel void k(global char *data) { data[4 * ID + !(FAULT && ID == 9)] = 1; }",
           buffer);
    MUST(clEnqueueWriteBufferRect(other, buffer, CL_TRUE, (size_t[]){2, 0, 0}, (size_t[3]){0},
                                  (size_t[]){2, ITEMS, 1}, 4, 0, 2, 0, zeros, 0, NULL, NULL));
    finish(other, buffer);
}

/* The first fill runs last, after the host has waited for the second. */
SCENARIO(user_event)
{
    cl_command_queue other = new_queue(0);
    cl_mem buffer = new_buffer(0, NULL);
    cl_event gate = clCreateUserEvent(context, NULL);
    cl_event held = fill(other, buffer, 0, BYTES, gate), unheld = fill(queue, buffer, 0, 4, NULL);
    if (!is_faulty)
        MUST(clWaitForEvents(1, &unheld));
    MUST(clSetUserEventStatus(gate, CL_COMPLETE));
    MUST(clFinish(queue) | clReleaseEvent(gate) | clReleaseEvent(held) | clReleaseEvent(unheld));
    run_on(other, increment, buffer);
    finish(other, buffer);
}

/* The wait is enqueued before its signal. */
SCENARIO(semaphore)
{
    cl_platform_id platform;
    MUST(clGetPlatformIDs(1, &platform, NULL));
#define FUNCTION(name) ((name##_fn)clGetExtensionFunctionAddressForPlatform(platform, #name))
    cl_semaphore_khr semaphore = FUNCTION(clCreateSemaphoreWithPropertiesKHR)(
        context, (cl_properties[]){CL_SEMAPHORE_TYPE_KHR, CL_SEMAPHORE_TYPE_BINARY_KHR, 0}, NULL);
    cl_command_queue other = new_queue(0);
    cl_mem buffer = new_buffer(0, zeros);
    MUST(FUNCTION(clEnqueueWaitSemaphoresKHR)(other, 1, &semaphore, NULL, 0, NULL, NULL));
    MUST(clReleaseEvent(fill(other, buffer, 0, 4, NULL)));
    if (!is_faulty)
        MUST(clReleaseEvent(fill(queue, buffer, 0, BYTES, NULL)));
    MUST(FUNCTION(clEnqueueSignalSemaphoresKHR)(queue, 1, &semaphore, NULL, 0, NULL, NULL));
    if (is_faulty)
        MUST(clReleaseEvent(fill(queue, buffer, 0, BYTES, NULL)));
    MUST(FUNCTION(clReleaseSemaphoreKHR)(semaphore) | clFinish(queue));
    run_on(other, increment, buffer);
    finish(other, buffer);
}

SCENARIO(image_in_two_queues)
{
    cl_command_queue other = new_queue(0);
    cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, 8, .image_height = 8};
    cl_mem image =
        clCreateImage(context, 0, &(cl_image_format){CL_R, CL_FLOAT}, &shape, NULL, NULL);
    MUST(clEnqueueFillImage(other, image, zeros, (size_t[3]){0}, (size_t[]){8, 8, 1}, 0, NULL,
                            NULL));
    if (!is_faulty)
        MUST(clFinish(other));
    run_on(queue,
           "kernel void k(read_only image2d_t picture) {\n"
           "    const sampler_t linear = CLK_FILTER_LINEAR | CLK_ADDRESS_CLAMP_TO_EDGE;\n"
           "    if (read_imagef(picture, linear, (float2)(ID, 2)).x) printf(\"?\"); }",
           image);
    finish(other, image);
}

static cl_mem new_pages(cl_mem_flags flags, void *host)
{
    cl_mem buffer = clCreateBuffer(context, flags, PAGES_BYTES, host, NULL);
    if (!host)
        MUST(clEnqueueFillBuffer(queue, buffer, "\7", 1, 0, PAGES_BYTES, 0, NULL, NULL));
    return buffer;
}

static void CL_CALLBACK note_end(cl_event event, cl_int status, void *flag)
{
    (void)event, (void)status;
    *(atomic_bool *)flag = true;
}

/* Every way to wait, and then none. The array is on the stack. */
SCENARIO(early_read)
{
    volatile char host[PAGES_BYTES];
    cl_mem buffer = new_pages(0, NULL);
    for (int way = 0; way < 5 + is_faulty; way++) {
        cl_event event;
        atomic_bool has_ended = false;
        MUST(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, PAGES_BYTES, (char *)host, 0, NULL,
                                 &event));
        MUST(way == 0 ? clFinish(queue) : way == 1 ? clWaitForEvents(1, &event) : clFlush(queue));
        for (cl_int status = CL_QUEUED; way == 2 && status != CL_COMPLETE;)
            MUST(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, 4, &status, NULL));
        if (way == 3)
            MUST(clSetEventCallback(event, CL_COMPLETE, note_end, &has_ended));
        while (way == 3 && !has_ended)
            continue;
        if (way == 4)
            MUST(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 1, &(char){0}, 0, NULL, NULL));
        must(host[MIDDLE] != 7, "reading");
        MUST(clFinish(queue) | clReleaseEvent(event));
    }
    MUST(clReleaseMemObject(buffer));
}

SCENARIO(unawaited_read)
{
    static cl_int result;
    cl_mem buffer = new_buffer(0, zeros);
    run_on(queue, increment, buffer);
    cl_command_queue other = new_queue(0);
    MUST(clFinish(queue));
    MUST(clEnqueueReadBuffer(other, buffer, !is_faulty, 0, 4, &result, 0, NULL, NULL));
    MUST(clReleaseCommandQueue(other) | clReleaseMemObject(buffer));
}

/* Commands that are in order may pass data through the host's memory. */
SCENARIO(source_reused)
{
    cl_int value = 1;
    cl_mem buffer = new_buffer(0, zeros);
    MUST(clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, 4, &value, 0, NULL, NULL));
    run_on(queue, increment, buffer);
    MUST(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, 4, &value, 0, NULL, NULL));
    MUST(clEnqueueWriteBuffer(queue, buffer, !is_faulty, 4, 4, &value, 0, NULL, NULL));
    must(*(volatile cl_int *)&value != 2, "passing a value on");
    *(volatile cl_int *)&value = 5;
    MUST(clFinish(queue) | clReleaseMemObject(buffer));
}

static void *map_pages(int protection)
{
    return mmap(NULL, PAGES_BYTES, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

SCENARIO(source_freed)
{
    cl_mem buffer = new_pages(0, NULL);
    run_on(queue, increment, buffer);
    void *host = map_pages(PROT_READ);
    MUST(clEnqueueWriteBuffer(queue, buffer, !is_faulty, 0, PAGES_BYTES, host, 0, NULL, NULL));
    munmap(host, PAGES_BYTES);
    MUST(clFinish(queue) | clReleaseMemObject(buffer));
}

SCENARIO(early_map)
{
    cl_mem buffer = new_buffer(0, zeros);
    run_on(queue, increment, buffer);
    volatile cl_int *view =
        clEnqueueMapBuffer(queue, buffer, CL_FALSE, CL_MAP_READ, 0, BYTES, 0, NULL, NULL, NULL);
    if (!is_faulty)
        MUST(clFinish(queue));
    must(view[3] != 1, "reading");
    MUST(clEnqueueUnmapMemObject(queue, buffer, (void *)view, 0, NULL, NULL));
    MUST(clReleaseMemObject(buffer));
}

static const char fill_pages[] = "kernel void k(global char *data) {\n"
                                 "    for (int i = 0; i < 4096; i++) data[ID * 4096 + i] = 7; }";

SCENARIO(host_pointer_unmapped)
{
    volatile char *host = map_pages(PROT_READ | PROT_WRITE);
    cl_mem buffer = new_pages(CL_MEM_USE_HOST_PTR, (void *)host);
    run_on(queue, fill_pages, buffer);
    MUST(clFinish(queue));
    if (!is_faulty)
        MUST(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, PAGES_BYTES, (void *)host, 0, NULL,
                                 NULL));
    must(host[MIDDLE] != 7 && !is_faulty, "reading");
    MUST(clReleaseMemObject(buffer));
}

/* The twin never looks at its results, which is no fault. */
SCENARIO(host_pointer_in_system_call)
{
    void *host = map_pages(PROT_READ | PROT_WRITE);
    cl_mem buffer = new_pages(CL_MEM_USE_HOST_PTR, host);
    run_on(queue, fill_pages, buffer);
    MUST(clFinish(queue));
    FILE *file = tmpfile();
    must(is_faulty && write(fileno(file), host, PAGES_BYTES) != PAGES_BYTES, "writing");
    fclose(file);
    MUST(clReleaseMemObject(buffer));
}

static void *new_shared(cl_svm_mem_flags flags)
{
    return clSVMAlloc(context, CL_MEM_SVM_FINE_GRAIN_BUFFER | flags, PAGES_BYTES, 0);
}

SCENARIO(early_shared_read)
{
    volatile char *data = new_shared(0);
    run_program(build(fill_pages, NULL), (void *)data, NULL, true);
    if (!is_faulty)
        MUST(clFinish(queue));
    must(data[MIDDLE] != 7, "reading");
    MUST(clFinish(queue));
    clSVMFree(context, (void *)data);
}

SCENARIO(early_free)
{
    void *data = new_shared(0);
    run_program(build(fill_pages, NULL), data, NULL, true);
    if (is_faulty)
        clSVMFree(context, data);
    else
        MUST(clEnqueueSVMFree(queue, 1, &data, NULL, NULL, 0, NULL, NULL));
}

SCENARIO(harmless_habits)
{
    void *data = clSVMAlloc(context, 0, PAGES_BYTES, 0);
    cl_program program = build(fill_pages, NULL);
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    size_t answer[3];
    must(!clGetDeviceInfo(device, 0x4036, sizeof answer, answer, NULL) ||
             !clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_GLOBAL_WORK_SIZE, sizeof answer,
                                       answer, NULL),
         "probing");
    MUST(clReleaseKernel(kernel));
    run_program(program, data, NULL, true);
    MUST(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, data, PAGES_BYTES, 0, NULL, NULL));
    MUST(clEnqueueSVMUnmap(queue, data, 0, NULL, NULL));
    clSVMFree(context, data);
}

SCENARIO(handshake)
{
    atomic_int *flags = memset(new_shared(CL_MEM_SVM_ATOMICS), 0, PAGES_BYTES);
    run_program(
        build("kernel void k(global atomic_int *flags) {\n"
              "    while (ID == 0 && !atomic_load(flags));\n"
              "    for (int i = 0; i < 1000; i++) ((global int *)flags)[9 + ID * 1000 + i] = 7;\n"
              "    atomic_fetch_add(flags + 1, 1); }",
              "-cl-std=CL3.0"),
        flags, NULL, true);
    flags[0] = 1;
    while (flags[1] != ITEMS)
        continue;
    must(flags[MIDDLE / 4] != 7, "reading");
    MUST(clFinish(queue));
    clSVMFree(context, flags);
}

static void *own_pages;

static void open_own_pages(int signal)
{
    (void)signal;
    mprotect(own_pages, PAGES_BYTES, PROT_READ); /* NOLINT(bugprone-signal-handler) */
}

/* The right form handles its own fault, and the faulty one dies of it. */
SCENARIO(own_fault)
{
    own_pages = map_pages(PROT_NONE);
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = is_faulty ? SIG_DFL : open_own_pages},
              NULL);
    cl_mem buffer = new_pages(0, NULL);
    run_on(queue, increment, buffer);
    void *host = map_pages(PROT_READ | PROT_WRITE);
    MUST(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, PAGES_BYTES, host, 0, NULL, NULL));
    must(*(volatile char *)own_pages, "reading");
    MUST(clFinish(queue) | clReleaseMemObject(buffer));
}
