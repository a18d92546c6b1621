/* Runs in a process that ends at once, so it releases nothing. */
#include "tools/doctor/doctor.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ITEMS = 256 };

struct attempt {
    const cl_icd_dispatch *api;
    cl_device_id device;
    char name[520];
    cl_int status;
    char reason[512]; /* the driver's first word on an error */
};

static void CL_CALLBACK keep_reason(const char *message, const void *data, size_t size, void *user)
{
    (void)data, (void)size;
    struct attempt *attempt = user;
    if (!attempt->reason[0])
        snprintf(attempt->reason, sizeof attempt->reason, "; %s", message);
}

static bool went_well(const struct attempt *attempt, const char *step)
{
    if (attempt->status != CL_SUCCESS)
        doctor_say(PROBLEM, "%s: %s failed with error %d%s", attempt->name, step, attempt->status,
                   attempt->status == CL_DEVICE_NOT_AVAILABLE
                       ? ", as when a driver needs a newer CPU"
                       : attempt->reason);
    return attempt->status == CL_SUCCESS;
}

static cl_kernel build(struct attempt *attempt, cl_context context)
{
    const char *source =
        "kernel void square(global int *n) { int i = get_global_id(0); n[i] = i * i; }";
    const cl_icd_dispatch *api = attempt->api;
    cl_program program =
        api->clCreateProgramWithSource(context, 1, &source, NULL, &attempt->status);
    if (!went_well(attempt, "clCreateProgramWithSource"))
        return NULL;
    attempt->status = api->clBuildProgram(program, 1, &attempt->device, "", NULL, NULL);
    if (!went_well(attempt, "clBuildProgram")) {
        char *log = driver_build_log(api, program, attempt->device);
        size_t length = strlen(log);
        printf("%s%s", log, length && log[length - 1] != '\n' ? "\n" : "");
        fflush(stdout);
        free(log);
        return NULL;
    }
    cl_kernel kernel = api->clCreateKernel(program, "square", &attempt->status);
    return went_well(attempt, "clCreateKernel") ? kernel : NULL;
}

static bool compute(struct attempt *attempt, cl_int squares[ITEMS])
{
    const cl_icd_dispatch *api = attempt->api;
    cl_int *status = &attempt->status;
    cl_context context =
        api->clCreateContext(NULL, 1, &attempt->device, keep_reason, attempt, status);
    if (!went_well(attempt, "clCreateContext"))
        return false;
    cl_command_queue queue = api->clCreateCommandQueue(context, attempt->device, 0, status);
    if (!went_well(attempt, "clCreateCommandQueue"))
        return false;
    cl_mem buffer = api->clCreateBuffer(context, 0, ITEMS * sizeof *squares, NULL, status);
    cl_kernel kernel = went_well(attempt, "clCreateBuffer") ? build(attempt, context) : NULL;
    if (!kernel)
        return false;
    *status = api->clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
    if (!went_well(attempt, "clSetKernelArg"))
        return false;
    *status =
        api->clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){ITEMS}, NULL, 0, NULL, NULL);
    if (!went_well(attempt, "clEnqueueNDRangeKernel"))
        return false;
    *status = api->clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, ITEMS * sizeof *squares, squares,
                                       0, NULL, NULL);
    return went_well(attempt, "clEnqueueReadBuffer");
}

bool doctor_run_kernel(const cl_icd_dispatch *api, cl_platform_id platform, cl_device_id device)
{
    struct attempt attempt = {.api = api, .device = device};
    char platform_name[256] = "", device_name[256] = "";
    api->clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof platform_name - 1, platform_name,
                           NULL);
    api->clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof device_name - 1, device_name, NULL);
    snprintf(attempt.name, sizeof attempt.name, "%s on %s", platform_name, device_name);
    cl_int squares[ITEMS] = {0};
    if (!compute(&attempt, squares))
        return false;
    for (int i = 0; i < ITEMS; i++) {
        if (squares[i] != i * i) {
            doctor_say(PROBLEM, "%s computes %d for %d * %d", attempt.name, squares[i], i, i);
            return false;
        }
    }
    doctor_say(FINE, "%s gives the right answer", attempt.name);
    return true;
}
