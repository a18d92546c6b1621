/* Scenarios with launches that are long or large, or that use images. */
#include "tests/check/subject.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Runs `k` on a buffer of so many integers, and prints the sum of what it holds then. */
static void run_wide(const char *source, size_t items, size_t group, size_t integers)
{
    cl_uint *host = calloc(integers, sizeof *host), sum = 0;
    size_t bytes = integers * sizeof *host;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, host, NULL);
    cl_program program = build(source, NULL);
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    MUST(clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&buffer));
    MUST(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &group, 0, NULL, NULL));
    MUST(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, host, 0, NULL, NULL));
    for (size_t i = 0; i < integers; i++)
        sum += host[i];
    printf("sum %u\n", sum);
    MUST(clReleaseKernel(kernel) | clReleaseProgram(program) | clReleaseMemObject(buffer));
    free(host);
}

SCENARIO(late_race)
{
    run_wide("kernel void k(global int *data) {\n"
             "    for (int i = 0; i < (FAULT ? 4200 : 1); i++) atomic_xchg(data + ID, i);\n"
             "    barrier(CLK_GLOBAL_MEM_FENCE);\n"
             "    data[4096 + ID / (1 + FAULT)] = ID; }",
             4096, 4096, 8192);
}

SCENARIO(endless_divergence)
{
    run_wide("kernel void k(global int *data) {\n"
             "    if (FAULT && LID == 0) return;\n"
             "    for (int done = 0; !done;) {\n"
             "        if (LID == 0) data[ID] = 1;\n"
             "        barrier(CLK_GLOBAL_MEM_FENCE);\n"
             "        done = data[ID - LID]; } }",
             1 << 16, 64, 1 << 16);
}

/* Each element is incremented once, however much of the launch is undone and run again. */
SCENARIO(fault_in_a_late_group)
{
    run_wide("kernel void k(global int *data) {\n"
             "    data[ID]++; atomic_inc(data + 65536);\n"
             "    if (FAULT && ID >= 60000 && ID % 1000 == 0) data[ID + 65536] = 1; }",
             1 << 16, 64, (1 << 16) + 1);
}

/* Large enough to take several waves. */
SCENARIO(race_between_far_groups)
{
    run_wide("kernel void k(global int *data) {\n"
             "    data[ID * 64] = 1;\n"
             "    if (ID == 99999) data[ID * 64] += data[FAULT ? 0 : 1]; }",
             100000, 100, 6400000);
}

SCENARIO(crash)
{
    if (is_faulty)
        raise(SIGKILL);
}

static void run_on_image(const char *source)
{
    static const float zeros[ITEMS];
    cl_image_desc shape = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 8, .image_height = 8};
    cl_mem image = clCreateImage(context, CL_MEM_COPY_HOST_PTR, &(cl_image_format){CL_R, CL_FLOAT},
                                 &shape, (void *)zeros, NULL);
    run_program(build(source, "-cl-std=CL3.0"), image, NULL, false);
    MUST(clReleaseMemObject(image));
}

SCENARIO(image_read_outside)
{
    run_on_image("constant sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;\n"
                 "kernel void k(read_only image2d_t picture) {\n"
                 "    read_imagef(picture, edge, (float2)(-5, 100));\n"
                 "    read_imagef(picture, (int2)(ID % 8 + FAULT, ID / 8)); }");
}

SCENARIO(image_race)
{
    run_on_image("kernel void k(write_only image2d_t picture) {\n"
                 "    write_imagef(picture, (int2)(ID % 8, 0), FAULT ? ID : 7); }");
}

/* `body` is that of a kernel with `out` and `other`, of which the host reads the first back. */
static void read_back(const char *body)
{
    char source[512];
    snprintf(source, sizeof source, "kernel void k(global int *out, global int *other) {\n%s }",
             body);
    cl_int host[ITEMS];
    cl_mem out = new_buffer(0, NULL), other = new_buffer(0, NULL);
    run_program(build(source, NULL), out, other, false);
    MUST(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof host, host, 0, NULL, NULL));
    MUST(clReleaseMemObject(out) | clReleaseMemObject(other));
}

SCENARIO(unset_variable_read_back)
{
    read_back("int found; if (!FAULT || ID % 5) found = ID; out[ID] = found;");
}

SCENARIO(scattered_output)
{
    read_back("if (!FAULT || ID % 3) out[ID] = 1;");
}

SCENARIO(output_with_margins)
{
    read_back("if (!FAULT || ID % 8 < 7) out[ID] = 1;");
}

SCENARIO(scattered_output_with_flags)
{
    read_back("if ((other[ID] = !FAULT || ID % 3)) out[ID] = 1;");
}

/* The padding is no finding. */
SCENARIO(partly_used_output)
{
    read_back("struct padded { char c; int i; } one; one.c = one.i = 1;\n"
              "if (ID < 32 - 8 * FAULT) ((global struct padded *)out)[ID] = one;");
}

/* The wait gives up at last, so that the test ends. */
static void wait_for_later_group(const char *read)
{
    char source[200];
    snprintf(source, sizeof source,
             "kernel void k(volatile global int *flag) {\n"
             "    for (int i = 0; ID == 0 && i < (FAULT ? 17000000 : 9) && !%s; i++); }",
             read);
    cl_mem buffer = new_buffer(0, (cl_int[ITEMS]){0});
    run_program(build(source, NULL), buffer, NULL, false);
    MUST(clReleaseMemObject(buffer));
}

SCENARIO(atomic_stall)
{
    wait_for_later_group("atomic_add(flag, 0)");
}

SCENARIO(volatile_stall)
{
    wait_for_later_group("*flag");
}

static void meet(const char *wait)
{
    enum { GROUPS = ITEMS / GROUP };
    char source[400];
    snprintf(source, sizeof source,
             "kernel void k(volatile global int *data) { local int seen;\n"
             "    if (!LID) atomic_inc(data);\n"
             "    int wanted = FAULT ? get_num_groups(0) : 1; %s\n"
             "    if (!LID) data[2 + get_group_id(0)] = seen; }",
             wait);
    cl_int data[ITEMS] = {0};
    cl_mem buffer = new_buffer(0, data);
    run_program(build(source, NULL), buffer, NULL, false);
    MUST(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof data, data, 0, NULL, NULL));
    for (int i = 0; i < GROUPS; i++)
        must(data[2 + i] != (is_faulty ? GROUPS : i + 1), "meeting");
    MUST(clReleaseMemObject(buffer));
}

SCENARIO(groups_that_meet)
{
    meet("if (!LID) while ((seen = atomic_or(data, 0) + atomic_or(data + 1, 0)) < wanted);");
}

SCENARIO(groups_that_meet_by_barriers)
{
    meet("do { barrier(CLK_LOCAL_MEM_FENCE); if (!LID) seen = atomic_or(data, 0);"
         "     barrier(CLK_LOCAL_MEM_FENCE); } while (seen < wanted);");
}

SCENARIO(groups_that_meet_in_host_memory)
{
    cl_int count = 0;
    run_program(build("kernel void k(volatile global int *count) { if (LID) return;\n"
                      "    atomic_inc(count); while (FAULT && *count < get_num_groups(0)); }",
                      NULL),
                &count, NULL, true);
    MUST(clFinish(queue));
    must(count != ITEMS / GROUP, "meeting");
}

/* A launch on another queue sets the first word. */
static void run_beside_another(const char *source)
{
    cl_mem buffer = new_buffer(0, (cl_int[ITEMS]){0});
    cl_command_queue usual = queue;
    cl_program second = build("kernel void k(global int *flag) { atomic_inc(flag); }", NULL);
    run_program(build(source, NULL), buffer, NULL, false);
    queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    run_program(second, buffer, NULL, false);
    MUST(clFinish(queue) | clFinish(usual) | clReleaseCommandQueue(queue));
    queue = usual;
    MUST(clReleaseMemObject(buffer));
}

SCENARIO(launches_that_meet)
{
    run_beside_another("kernel void k(global int *flag) { while (FAULT && !atomic_or(flag, 0)); }");
}

SCENARIO(long_work_that_tests_a_flag)
{
    run_beside_another("kernel void k(global int *data) { if (!FAULT || ID) return;\n"
                       "    for (int i = 0; i < 70000000 && !atomic_or(data, 0); i++)\n"
                       "        if (i % 1024 == 0) data[1] = i; }");
}

long libc_sysconf(int name) __asm__("__sysconf");

/* The library finds this before libc's, so a test can make the machine seem to have 256 MiB. */
__attribute__((visibility("default"), no_sanitize("address", "undefined"))) long sysconf(int name)
{
    if (name == _SC_PHYS_PAGES && getenv("SMALL_MACHINE"))
        return (256 << 20) / getpagesize();
    return libc_sysconf(name);
}

SCENARIO(large_buffers)
{
    cl_mem buffers[2];
    for (int i = 0; i < 2; i++)
        buffers[i] = clCreateBuffer(context, 0, (is_faulty ? 64 : 32) << 20, NULL, NULL);
    run_program(build("kernel void k(global int *a, global int *b) { a[ID] = b[ID] = 1; }", NULL),
                buffers[0], buffers[1], false);
    must(clFinish(queue) != (is_faulty ? CL_OUT_OF_RESOURCES : CL_SUCCESS), "the launch");
    MUST(clReleaseMemObject(buffers[0]) | clReleaseMemObject(buffers[1]));
}
