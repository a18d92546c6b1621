/* The application that the tests check.
 *
 *     subject FILE right|faulty [OPTIONS]    runs each kernel of a file in kernels/
 *     subject SCENARIO right|faulty          runs a SCENARIO of the other files here
 */
#include "tests/check/subject.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_KERNELS = 64, MOST_SOURCE_BYTES = 1 << 16 };

cl_context context;
cl_command_queue queue;
cl_device_id device;
bool is_faulty;

static const char prelude[] =
    "#define KERNEL(name) kernel void name(global int *out, global const int *in, "
    "global int *fresh, global int *sink, global int *none, local int *shared, int n)\n"
    "#define ID ((int)get_global_id(0))\n"
    "#define LID ((int)get_local_id(0))\n";

void must(cl_int status, const char *what)
{
    if (status == CL_SUCCESS)
        return;
    fprintf(stderr, "subject: %s gave %d\n", what, status);
    exit(EXIT_SUBJECT_FAILED);
}

static void CL_CALLBACK explain(const char *message, const void *data, size_t size, void *state)
{
    (void)data, (void)size, (void)state;
    printf("subject: %s\n", message);
}

cl_program build(const char *source, const char *options)
{
    const char *parts[] = {is_faulty ? "#define FAULT 1\n" : "#define FAULT 0\n", prelude, source};
    cl_program program = clCreateProgramWithSource(context, 3, parts, NULL, NULL);
    cl_int status = clBuildProgram(program, 0, NULL, options, NULL, NULL);
    if (status != CL_SUCCESS) {
        static char log[MOST_SOURCE_BYTES];
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        must(status, log);
    }
    return program;
}

cl_mem new_buffer(cl_mem_flags flags, const void *contents)
{
    cl_int status;
    cl_mem buffer = clCreateBuffer(context, flags | (contents ? CL_MEM_COPY_HOST_PTR : 0),
                                   ITEMS * sizeof(cl_int), (void *)contents, &status);
    must(status, "clCreateBuffer");
    return buffer;
}

void launch(cl_kernel kernel)
{
    MUST(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){ITEMS}, &(size_t){GROUP}, 0, NULL,
                                NULL));
}

void run_program(cl_program program, void *first, void *second, bool is_shared)
{
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    void *arguments[] = {first, second};
    for (cl_uint i = 0; i < 2 && arguments[i]; i++)
        MUST(is_shared ? clSetKernelArgSVMPointer(kernel, i, arguments[i])
                       : clSetKernelArg(kernel, i, sizeof(cl_mem), (void *)&arguments[i]));
    launch(kernel);
    MUST(clReleaseKernel(kernel));
    MUST(clReleaseProgram(program));
}

static struct scenario *scenarios;

void add_scenario(struct scenario *scenario)
{
    scenario->next = scenarios;
    scenarios = scenario;
}

static void run_kernel(cl_kernel kernel)
{
    cl_int zeros[ITEMS] = {0}, counting[ITEMS], after[ITEMS];
    for (int i = 0; i < ITEMS; i++)
        counting[i] = i;
    cl_mem buffers[] = {new_buffer(CL_MEM_READ_WRITE, zeros),
                        new_buffer(CL_MEM_READ_ONLY, counting), new_buffer(CL_MEM_READ_WRITE, NULL),
                        new_buffer(CL_MEM_WRITE_ONLY, NULL), NULL};
    for (cl_uint i = 0; i < 5; i++)
        MUST(clSetKernelArg(kernel, i, sizeof(cl_mem), (void *)&buffers[i]));
    MUST(clSetKernelArg(kernel, 5, GROUP * sizeof(cl_int), NULL));
    MUST(clSetKernelArg(kernel, 6, sizeof(cl_int), &(cl_int){ITEMS}));
    launch(kernel);
    MUST(clEnqueueReadBuffer(queue, buffers[1], CL_TRUE, 0, sizeof after, after, 0, NULL, NULL));
    must(memcmp(after, counting, sizeof after), "comparing the read-only buffer");
    for (int i = 0; i < 4; i++)
        MUST(clReleaseMemObject(buffers[i]));
    MUST(clReleaseKernel(kernel));
}

static void run_file(const char *path, const char *options)
{
    static char source[MOST_SOURCE_BYTES];
    FILE *file = fopen(path, "r");
    must(!file || !fread(source, 1, sizeof source - 1, file) || fclose(file), path);
    cl_program program = build(source, options);
    cl_kernel kernels[MOST_KERNELS];
    cl_uint count;
    MUST(clCreateKernelsInProgram(program, MOST_KERNELS, kernels, &count));
    for (cl_uint i = 0; i < count; i++)
        run_kernel(kernels[i]);
    MUST(clReleaseProgram(program));
}

int main(int count, char **words)
{
    must(count < 3, "the command line");
    is_faulty = !strcmp(words[2], "faulty");
    cl_platform_id platform;
    MUST(clGetPlatformIDs(1, &platform, NULL));
    MUST(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    context = clCreateContext(NULL, 1, &device, explain, NULL, NULL);
    queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    const struct scenario *scenario = scenarios;
    while (scenario && strcmp(scenario->name, words[1]) != 0)
        scenario = scenario->next;
    if (scenario)
        scenario->run();
    else
        run_file(words[1], words[3]);
    MUST(clFinish(queue));
    MUST(clReleaseCommandQueue(queue));
    MUST(clReleaseContext(context));
    puts("finished");
    return 0;
}
