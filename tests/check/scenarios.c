/* Faults in which the host has a part, each with its corrected twin. */
#include "tests/check/subject.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { BYTES = ITEMS * sizeof(cl_int) };

static const char increment[] = "kernel void k(global int *data) { data[ID]++; }";
static const char overrun[] = "kernel void k(global int *data) { data[ID + FAULT] = 1; }";
static const cl_int zeros[ITEMS];

static void run(const char *source, cl_mem first, cl_mem second)
{
    run_program(build(source, NULL), first, second, false);
}

static void run_shared(const char *source, void *pointer)
{
    run_program(build(source, "-cl-std=CL3.0"), pointer, NULL, true);
    MUST(clFinish(queue));
}

static void *map(cl_mem buffer, cl_map_flags flags, size_t size)
{
    return clEnqueueMapBuffer(queue, buffer, CL_TRUE, flags, 0, size, 0, NULL, NULL, NULL);
}

static void unmap(cl_mem memory, void *pointer)
{
    MUST(clEnqueueUnmapMemObject(queue, memory, pointer, 0, NULL, NULL));
}

SCENARIO(sub_buffer)
{
    cl_int whole[4 * ITEMS] = {0};
    cl_mem parent = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof whole, whole, NULL);
    cl_mem part = clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                    &(cl_buffer_region){BYTES, BYTES}, NULL);
    run(overrun, part, NULL);
    MUST(clEnqueueReadBuffer(queue, parent, CL_TRUE, 0, sizeof whole, whole, 0, NULL, NULL));
    must(whole[2 * ITEMS - 1] != 1 || whole[2 * ITEMS] != 0, "suppressing only the bad write");
    MUST(clReleaseMemObject(part) | clReleaseMemObject(parent));
}

SCENARIO(same_buffer_twice)
{
    cl_int host[2 * ITEMS] = {0};
    cl_mem to = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, BYTES, host, NULL);
    cl_mem from =
        clCreateBuffer(context, CL_MEM_USE_HOST_PTR, BYTES, host + ITEMS - is_faulty, NULL);
    run("kernel void k(global int *to, global int *from) { to[ID] = from[ID] + 1; }", to, from);
    MUST(clFinish(queue) | clReleaseMemObject(to) | clReleaseMemObject(from));
}

SCENARIO(read_only_buffer)
{
    cl_int after[ITEMS];
    cl_mem buffer = new_buffer(is_faulty ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE, NULL);
    run("kernel void k(global int *data) { data[ID] = 0x5eed; }", buffer, NULL);
    run("kernel void k(global int *data) { if (data[ID] == 1) printf(\"?\"); }", buffer, NULL);
    MUST(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, BYTES, after, 0, NULL, NULL));
    puts(after[0] == 0x5eed ? "written" : "unchanged");
    MUST(clReleaseMemObject(buffer));
}

SCENARIO(uneven_groups)
{
    cl_mem buffer = new_buffer(0, zeros);
    cl_program program = build("kernel void k(global int *data) {\n"
                               "    size_t i = get_global_linear_id();\n"
                               "    barrier(CLK_GLOBAL_MEM_FENCE);\n"
                               "    data[FAULT && i == 34 ? 18 : i] = i; }",
                               "-cl-std=CL3.0");
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    MUST(clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&buffer));
    MUST(clEnqueueNDRangeKernel(queue, kernel, 2, (size_t[]){100, 0}, (size_t[]){7, 5},
                                (size_t[]){4, 2}, 0, NULL, NULL));
    MUST(clReleaseKernel(kernel) | clReleaseProgram(program) | clReleaseMemObject(buffer));
}

SCENARIO(enqueued_block)
{
    const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES,
                                              CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT |
                                                  CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
                                              0};
    cl_command_queue inner = clCreateCommandQueueWithProperties(context, device, properties, NULL);
    cl_mem buffer = new_buffer(0, NULL);
    run_program(build("kernel void k(global int *data) {\n"
                      "    data[ID] = 1;\n"
                      "    if (ID == 0)\n"
                      "        enqueue_kernel(get_default_queue(), 0, ndrange_1D(64),\n"
                      "                       ^{ data[ID + FAULT] = 2; }); }",
                      "-cl-std=CL2.0"),
                buffer, NULL, false);
    MUST(clFinish(queue) | clReleaseMemObject(buffer) | clReleaseCommandQueue(inner));
}

SCENARIO(mapped_buffer)
{
    cl_mem buffer = new_buffer(0, NULL);
    void *pointer = memset(map(buffer, CL_MAP_WRITE, BYTES), 0, BYTES);
    if (!is_faulty)
        unmap(buffer, pointer);
    run(increment, buffer, NULL);
    if (is_faulty)
        unmap(buffer, pointer);
    /* This map is asked for before the kernel runs, but begins after it. */
    pointer = map(buffer, CL_MAP_READ, BYTES);
    run("kernel void k(global int *data) { if (data[ID] > 1) printf(\"?\"); }", buffer, NULL);
    unmap(buffer, pointer);
    MUST(clReleaseMemObject(buffer));
}

SCENARIO(transfers)
{
    enum { QUARTER = BYTES / 4 };
    cl_mem first = new_buffer(0, NULL), second = new_buffer(0, zeros);
    MUST(clEnqueueWriteBuffer(queue, first, CL_TRUE, QUARTER, QUARTER, zeros, 0, NULL, NULL));
    MUST(clEnqueueFillBuffer(queue, first, zeros, 4, 2 * QUARTER, QUARTER, 0, NULL, NULL));
    MUST(clEnqueueCopyBuffer(queue, second, first, 0, 3 * QUARTER, QUARTER - 4 * is_faulty, 0, NULL,
                             NULL));
    unmap(first, memset(map(first, CL_MAP_WRITE_INVALIDATE_REGION, QUARTER), 0, QUARTER));
    MUST(clEnqueueCopyBuffer(queue, first, second, 0, 0, BYTES, 0, NULL, NULL));
    run(increment, second, NULL);
    MUST(clReleaseMemObject(first) | clReleaseMemObject(second));
}

SCENARIO(shared_overrun)
{
    cl_int *data = clSVMAlloc(context, CL_MEM_READ_WRITE, 2 * BYTES, 0);
    run_shared(overrun, data + ITEMS);
    clSVMFree(context, data);
}

SCENARIO(shared_indirect)
{
    const cl_svm_mem_flags flags = CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER;
    void **table = (void **)clSVMAlloc(context, flags, 2 * sizeof(void *), 0);
    cl_int own[ITEMS] = {0};
    table[0] = memset(clSVMAlloc(context, flags, BYTES, 0), 0, BYTES);
    table[1] = own;
    run_shared(
        "struct table { global int *data, *own; };\n"
        "kernel void k(global struct table *t) { t->data[ID + FAULT * 4096] = ++t->own[ID]; }",
        (void *)table);
    must(own[ITEMS - 1] != 1, "using the application's own memory");
    clSVMFree(context, table[0]);
    clSVMFree(context, (void *)table);
}

SCENARIO(host_pointer)
{
    cl_int own[ITEMS] = {0};
    void *data = is_faulty ? own : clSVMAlloc(context, CL_MEM_READ_WRITE, BYTES, 0);
    void *pointers[ITEMS / 2] = {data};
    cl_mem table = new_buffer(0, (void *)pointers);
    run("struct table { global int *data; };\n"
        "kernel void k(global struct table *t) { t->data[ID] = 1; }",
        table, NULL);
    MUST(clFinish(queue) | clReleaseMemObject(table));
    if (!is_faulty)
        clSVMFree(context, data);
}

SCENARIO(shared_unset)
{
    void *data = clSVMAlloc(context, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER, BYTES, 0);
    memset(data, 0xa7, is_faulty ? BYTES / 2 : BYTES);
    run_shared(increment, data);
    clSVMFree(context, data);
}

SCENARIO(shared_mapped)
{
    void *data = clSVMAlloc(context, CL_MEM_READ_WRITE, BYTES, 0);
    MUST(clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_WRITE, data, BYTES, 0, NULL, NULL));
    memset(data, 0, BYTES);
    if (!is_faulty)
        MUST(clEnqueueSVMUnmap(queue, data, 0, NULL, NULL));
    run_shared(increment, data);
    clSVMFree(context, data);
}

static cl_mem new_image(void)
{
    cl_image_desc shape = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 8, .image_height = 8};
    return clCreateImage(context, 0, &(cl_image_format){CL_R, CL_FLOAT}, &shape, NULL, NULL);
}

SCENARIO(image_overrun)
{
    cl_mem image = new_image();
    run("kernel void k(write_only image2d_t picture) {\n"
        "    write_imagef(picture, (int2)(ID % 8, ID / 8 + FAULT), 1); }",
        image, NULL);
    MUST(clReleaseMemObject(image));
}

SCENARIO(unset_row)
{
    cl_mem image = new_image();
    run("kernel void k(write_only image2d_t picture) {\n"
        "    int2 at; float4 colour; at.x = colour.x = ID % 8; if (!FAULT) at.y = ID / 8;\n"
        "    write_imagef(picture, at, colour); }",
        image, NULL);
    MUST(clReleaseMemObject(image));
}

SCENARIO(mapped_image)
{
    cl_mem image = new_image(), buffer = new_buffer(0, NULL);
    size_t pitch;
    void *pointer =
        clEnqueueMapImage(queue, image, CL_TRUE, is_faulty ? CL_MAP_WRITE : CL_MAP_READ,
                          (size_t[3]){0}, (size_t[]){8, 8, 1}, &pitch, NULL, 0, NULL, NULL, NULL);
    run("kernel void k(read_only image2d_t picture, global float *out) {\n"
        "    out[ID] = read_imagef(picture, (int2)(ID % 8, ID / 8)).x; }",
        image, buffer);
    unmap(image, pointer);
    MUST(clReleaseMemObject(image) | clReleaseMemObject(buffer));
}

SCENARIO(linked_program)
{
    const char *sources[] = {
        "void put(global int *p);\nkernel void k(global int *data) { put(data); }",
        is_faulty ? "void put(global int *p) { p[get_global_id(0) + 1] = 1; }"
                  : "void put(global int *p) { p[get_global_id(0)] = 1; }"};
    cl_program parts[2];
    for (int i = 0; i < 2; i++) {
        parts[i] = clCreateProgramWithSource(context, 1, &sources[i], NULL, NULL);
        MUST(clCompileProgram(parts[i], 0, NULL, NULL, 0, NULL, NULL, NULL, NULL));
    }
    cl_mem buffer = new_buffer(0, NULL);
    run_program(clLinkProgram(context, 0, NULL, NULL, 2, parts, NULL, NULL, NULL), buffer, NULL,
                false);
    MUST(clReleaseMemObject(buffer) | clReleaseProgram(parts[0]) | clReleaseProgram(parts[1]));
}

SCENARIO(forked_child)
{
    cl_mem buffer = new_buffer(0, NULL);
    pid_t child = fork();
    if (child == 0) {
        run(overrun, buffer, NULL);
        MUST(clFinish(queue));
        _exit(0);
    }
    int status;
    must(waitpid(child, &status, 0) != child || status, "the child");
    MUST(clReleaseMemObject(buffer));
}

SCENARIO(failed_call)
{
    cl_mem buffer = new_buffer(0, zeros);
    run(increment, buffer, NULL);
    for (int i = 0; i < 3; i++)
        clEnqueueWriteBuffer(queue, buffer, CL_TRUE, is_faulty * (i + 1), BYTES, zeros, 0, NULL,
                             NULL);
    MUST(clReleaseMemObject(buffer));
}

SCENARIO(leak)
{
    cl_mem buffer = new_buffer(0, NULL);
    cl_event events[2] = {clCreateUserEvent(context, NULL)};
    MUST(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, BYTES, zeros, 0, NULL, &events[1]));
    run(increment, buffer, NULL);
    if (!is_faulty)
        MUST(clReleaseMemObject(buffer) | clReleaseEvent(events[0]) | clReleaseEvent(events[1]));
}

SCENARIO(one_kernel_of_two)
{
    cl_mem buffer = new_buffer(0, zeros);
    run("kernel void unused(global int *data)\n"
        "{\n"
        "    data[0] = 1;\n"
        "}\n"
        "kernel void k(global int *data)\n"
        "{\n"
        "    for (int i = 0; i < 3; i++)\n"
        "        data[ID]++;\n"
        "    if (ID < 0)\n"
        "        data[ID] = 0;\n"
        "}\n",
        buffer, NULL);
    MUST(clReleaseMemObject(buffer));
}

SCENARIO(not_portable)
{
    cl_mem buffer = new_buffer(0, NULL);
    run("kernel void k(global int *data) {\n"
        "#if FAULT\n"
        "    global float *other = data;\n"
        "#endif\n"
        "}",
        buffer, NULL);
    MUST(clReleaseMemObject(buffer));
}
