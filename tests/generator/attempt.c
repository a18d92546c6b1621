#include "tests/generator/attempt.h"

#define CL_TARGET_OPENCL_VERSION 210
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct guarded_buffer {
    uint8_t *mapping;
    size_t mapping_size;
    cl_mem memory;
};

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static char last_error[2048];

void apply_settings(const char *settings)
{
    char words[MAX_SETTINGS], *rest = NULL;
    snprintf(words, sizeof words, "%s", settings);
    for (char *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
        const char *name = strsep(&word, "=");
        setenv(name, word ? word : "", 1);
    }
}

static void CL_CALLBACK note_error(const char *message, const void *details, size_t size,
                                   void *user_data)
{
    (void)details, (void)size, (void)user_data;
    size_t used = strlen(last_error);
    snprintf(last_error + used, sizeof last_error - used, "\n%s", message);
}

static cl_int open_device(void)
{
    cl_platform_id platform = NULL;
    cl_int status = clGetPlatformIDs(1, &platform, NULL);
    if (!status)
        status = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    if (!status)
        context = clCreateContext(NULL, 1, &device, note_error, NULL, &status);
    if (!status)
        queue = clCreateCommandQueue(context, device, 0, &status);
    return status;
}

static cl_int make_buffer(struct guarded_buffer *buffer, const struct trial *trial,
                          const struct trial_argument *argument)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE), usable = (argument->size + page - 1) / page * page;
    buffer->mapping_size = usable + 2 * page;
    buffer->mapping =
        mmap(NULL, buffer->mapping_size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (buffer->mapping == MAP_FAILED ||
        mprotect(buffer->mapping + page, usable, PROT_READ | PROT_WRITE) != 0)
        return CL_OUT_OF_HOST_MEMORY;
    uint8_t *bytes = buffer->mapping + page;
    if (argument->kind == BUFFER_BEFORE_GUARD)
        bytes += usable - argument->size;
    memcpy(bytes, trial->initial + argument->start, argument->size);
    cl_int status = CL_SUCCESS;
    buffer->memory = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, argument->size, bytes, &status);
    return status;
}

static cl_int set_argument(cl_kernel kernel, const struct trial *trial, cl_uint index,
                           struct guarded_buffer *buffer)
{
    const struct trial_argument *argument = &trial->arguments[index];
    if (argument->kind == SCALAR_ARGUMENT)
        return clSetKernelArg(kernel, index, argument->size, trial->initial + argument->start);
    if (argument->kind == LOCAL_ARGUMENT)
        return clSetKernelArg(kernel, index, argument->size, NULL);
    cl_int status = make_buffer(buffer, trial, argument);
    return status ? status : clSetKernelArg(kernel, index, sizeof(cl_mem), &buffer->memory);
}

static cl_int launch_and_wait(cl_kernel kernel, const struct launch *launch)
{
    cl_event done = NULL;
    cl_int status =
        clEnqueueNDRangeKernel(queue, kernel, launch->dimensions, launch->offset, launch->global,
                               launch->driver_picks_groups ? NULL : launch->local, 0, NULL, &done);
    if (status)
        return status;
    status = clWaitForEvents(1, &done);
    clReleaseEvent(done);
    return status;
}

static cl_int run_and_compare(cl_kernel kernel, struct trial *trial, struct verdict *verdict)
{
    static uint8_t actual[MAX_DATA];
    struct guarded_buffer buffers[MAX_ARGUMENTS] = {{0}};
    cl_int status = CL_SUCCESS;
    for (cl_uint i = 0; i < trial->argument_count && !status; i++)
        status = set_argument(kernel, trial, i, &buffers[i]);
    if (!status)
        status = launch_and_wait(kernel, &trial->launch);

    for (cl_uint i = 0; i < trial->argument_count; i++) {
        const struct trial_argument *argument = &trial->arguments[i];
        if (buffers[i].memory && !status && verdict->outcome == AGREED) {
            status = clEnqueueReadBuffer(queue, buffers[i].memory, CL_TRUE, 0, argument->size,
                                         actual, 0, NULL, NULL);
            if (!is_expected(trial, argument, actual, verdict->message, sizeof verdict->message))
                verdict->outcome = WRONG_RESULT;
            else
                settle(trial, argument, actual);
        }
        if (buffers[i].memory)
            clReleaseMemObject(buffers[i].memory);
        if (buffers[i].mapping)
            munmap(buffers[i].mapping, buffers[i].mapping_size);
    }
    return status;
}

static void report_build_log(cl_program program, struct verdict *verdict)
{
    static char log[1 << 20];
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
    verdict->outcome = BUILD_FAILED;
    snprintf(verdict->message, sizeof verdict->message, "the build failed:\n%.4000s", log);
}

const char *spirv_command;

static cl_program create_through_spirv(const struct trial *trial, cl_int *status)
{
    static uint8_t il[4 << 20];
    setenv("SOURCE", trial->source, 1);
    setenv("OPTIONS", trial->options, 1);
    FILE *output = popen(spirv_command, "re"); // NOLINT(cert-env33-c,bugprone-command-processor)
    size_t size = output ? fread(il, 1, sizeof il, output) : 0;
    if (!output || pclose(output) != 0)
        size = 0;
    return clCreateProgramWithIL(context, il, size, status);
}

void attempt(struct trial *trial, struct verdict *verdict)
{
    verdict->outcome = AGREED;
    last_error[0] = '\0';
    const char *source = trial->source;
    cl_program program = NULL;
    cl_kernel kernel = NULL;
    cl_int status = queue ? CL_SUCCESS : open_device();
    if (!status)
        program = spirv_command ? create_through_spirv(trial, &status)
                                : clCreateProgramWithSource(context, 1, &source, NULL, &status);
    if (!status)
        status = clBuildProgram(program, 1, &device, trial->options, NULL, NULL);
    if (!status)
        kernel = clCreateKernel(program, "generated", &status);
    if (!status)
        status = run_and_compare(kernel, trial, verdict);

    if (status == CL_BUILD_PROGRAM_FAILURE) {
        report_build_log(program, verdict);
    } else if (status) {
        verdict->outcome = CALL_FAILED;
        snprintf(verdict->message, sizeof verdict->message, "OpenCL error %d%s", status,
                 last_error);
    }
    if (kernel)
        clReleaseKernel(kernel);
    if (program)
        clReleaseProgram(program);
}
