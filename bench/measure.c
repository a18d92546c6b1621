#include "bench/measure.h"

#include "bench/system.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { SECONDS_TO_GIVE_UP = 120, MAX_SOURCE = 1 << 16 };

#define CHECK(call) check(call, #call)

struct run {
    const struct work *work;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    cl_kernel kernel;
    cl_mem buffers[MAX_BUFFERS];
};

struct job {
    size_t index;
    double seconds;
    struct measurement result;
};

/* Shared with the parent process. */
static struct measurement *result;

__attribute__((noreturn, format(printf, 1, 2))) static void give_up(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result->fault, sizeof result->fault, format, arguments);
    va_end(arguments);
    _exit(1);
}

static void check(cl_int status, const char *call)
{
    if (status != CL_SUCCESS)
        give_up("%.*s gave error %d", (int)strcspn(call, "("), call, status);
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static void find_device(struct run *run)
{
    cl_platform_id platform = NULL;
    CHECK(clGetPlatformIDs(1, &platform, NULL));
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &run->device, NULL));
    CHECK(clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof result->platform, result->platform,
                            NULL));
    CHECK(
        clGetDeviceInfo(run->device, CL_DEVICE_NAME, sizeof result->device, result->device, NULL));
}

static void make_buffers(struct run *run)
{
    cl_int status = CL_SUCCESS;
    run->context = clCreateContext(NULL, 1, &run->device, NULL, NULL, &status);
    check(status, "clCreateContext");
    run->queue = clCreateCommandQueue(run->context, run->device, 0, &status);
    check(status, "clCreateCommandQueue");
    for (unsigned i = 0; i < run->work->buffer_count; i++) {
        const struct buffer *buffer = &run->work->buffers[i];
        run->buffers[i] = clCreateBuffer(run->context, CL_MEM_COPY_HOST_PTR, buffer->size,
                                         buffer->initial, &status);
        check(status, "clCreateBuffer");
    }
}

static void build(struct run *run, const char *name)
{
    static char text[MAX_SOURCE];
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s.cl", KERNEL_FOLDER, name);
    FILE *file = fopen(path, "r");
    if (!file || !fread(text, 1, sizeof text - 1, file))
        give_up("cannot read %s", path);
    fclose(file);

    cl_int status = CL_SUCCESS;
    cl_program program =
        clCreateProgramWithSource(run->context, 1, &(const char *){text}, NULL, &status);
    check(status, "clCreateProgramWithSource");
    if (clBuildProgram(program, 1, &run->device, run->work->options, NULL, NULL) != CL_SUCCESS) {
        clGetProgramBuildInfo(program, run->device, CL_PROGRAM_BUILD_LOG, sizeof text, text, NULL);
        give_up("the build failed: %.*s", (int)strcspn(text, "\n"), text);
    }
    run->kernel = clCreateKernel(program, name, &status);
    check(status, "clCreateKernel");
}

static void set_argument(struct run *run, cl_uint index, const struct argument *argument)
{
    size_t size = argument->local_bytes ? argument->local_bytes : sizeof argument->value;
    const void *value = argument->local_bytes ? NULL : &argument->value;
    for (unsigned i = 0; argument->buffer && i < run->work->buffer_count; i++) {
        const struct buffer *buffer = &run->work->buffers[i];
        if (argument->buffer == buffer->initial || argument->buffer == buffer->expected) {
            size = sizeof(cl_mem);
            value = &run->buffers[i];
        }
    }
    CHECK(clSetKernelArg(run->kernel, index, size, value));
}

/* Untimed. Outputs are spoilt only before a run that is checked. */
static void restore(struct run *run, bool outputs_too)
{
    for (unsigned i = 0; i < run->work->buffer_count; i++) {
        const struct buffer *buffer = &run->work->buffers[i];
        if (buffer->is_updated || (outputs_too && buffer->expected))
            CHECK(clEnqueueWriteBuffer(run->queue, run->buffers[i], CL_TRUE, 0, buffer->size,
                                       buffer->initial, 0, NULL, NULL));
    }
}

static double timed_run(struct run *run)
{
    double start = now();
    for (unsigned i = 0; i < run->work->launch_count; i++) {
        const struct launch *launch = &run->work->launches[i];
        for (cl_uint k = 0; k < launch->argument_count; k++)
            set_argument(run, k, &launch->arguments[k]);
        cl_uint dimensions = 1 + (launch->global[1] != 0) + (launch->global[2] != 0);
        CHECK(clEnqueueNDRangeKernel(run->queue, run->kernel, dimensions, NULL, launch->global,
                                     launch->local[0] ? launch->local : NULL, 0, NULL, NULL));
    }
    CHECK(clFinish(run->queue));
    return now() - start;
}

static void compare(const struct buffer *buffer, const void *actual)
{
    if (buffer->tolerance == 0 && memcmp(actual, buffer->expected, buffer->size) != 0)
        give_up("wrong results");
    const float *got = actual, *wanted = buffer->expected;
    for (size_t i = 0; buffer->tolerance != 0 && i < buffer->size / sizeof(float); i++)
        if (!(fabsf(got[i] - wanted[i]) <= buffer->tolerance * (1 + fabsf(wanted[i]))))
            give_up("wrong results: element %zu is %g, not %g", i, got[i], wanted[i]);
}

static void check_results(struct run *run)
{
    for (unsigned i = 0; i < run->work->buffer_count; i++) {
        const struct buffer *buffer = &run->work->buffers[i];
        if (!buffer->expected)
            continue;
        void *actual = malloc(buffer->size);
        CHECK(clEnqueueReadBuffer(run->queue, run->buffers[i], CL_TRUE, 0, buffer->size, actual, 0,
                                  NULL, NULL));
        compare(buffer, actual);
        free(actual);
    }
}

static void measure_here(void *shared)
{
    struct job *job = shared;
    result = &job->result;
    struct run run = {.work = job->index == NO_CASE ? NULL : work_of_case(job->index)};
    find_device(&run);
    if (!run.work)
        return;
    make_buffers(&run);
    double start = now();
    build(&run, case_names[job->index]);
    result->best = timed_run(&run);
    result->cold = now() - start;
    check_results(&run);

    for (double end = now() + job->seconds; now() < end;) {
        restore(&run, false);
        result->best = fmin(result->best, timed_run(&run));
    }
    /* A driver may have changed its code by now. */
    restore(&run, true);
    result->best = fmin(result->best, timed_run(&run));
    check_results(&run);
}

struct measurement measure(const char *icd, size_t index, double seconds)
{
    struct job job = {.index = index, .seconds = seconds};
    const char *fault =
        run_apart(measure_here, &job, sizeof job, icd, SECONDS_TO_GIVE_UP + (unsigned)seconds);
    if (fault && !job.result.fault[0])
        snprintf(job.result.fault, sizeof job.result.fault, "%s", fault);
    return job.result;
}
