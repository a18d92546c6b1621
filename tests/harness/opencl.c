#include "tests/harness/opencl.h"

#include <stdio.h>

/* The helpers' own calls are not the test's expectations, so they are not counted as such. */
#define REQUIRE(call) require(#call, call)

static void require(const char *what, cl_int status)
{
    if (status != CL_SUCCESS)
        FAIL("%s gave %d", what, status);
}

void test_expect_status(struct test_site site, cl_int actual, cl_int expected, const char *name)
{
    if (actual != expected)
        test_fail(site.file, site.line, "%s gave %d, expected %s (%d)", site.expression, actual,
                  name, expected);
    test_count_expectation();
}

cl_platform_id test_platform(void)
{
    static cl_platform_id platform;
    if (!platform)
        REQUIRE(clGetPlatformIDs(1, &platform, NULL));
    return platform;
}

cl_device_id test_device(void)
{
    static cl_device_id device;
    if (!device)
        REQUIRE(clGetDeviceIDs(test_platform(), CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    return device;
}

static void CL_CALLBACK print_message(const char *message, const void *details, size_t size,
                                      void *user_data)
{
    (void)details, (void)size, (void)user_data;
    fprintf(stderr, "context: %s\n", message);
}

cl_context test_context(void)
{
    static cl_context context;
    if (!context) {
        cl_int status = CL_SUCCESS;
        cl_device_id device = test_device();
        context = clCreateContext(NULL, 1, &device, print_message, NULL, &status);
        require("clCreateContext", status);
    }
    return context;
}

cl_command_queue test_queue(void)
{
    static cl_command_queue queue;
    if (!queue) {
        cl_int status = CL_SUCCESS;
        queue = clCreateCommandQueue(test_context(), test_device(), 0, &status);
        require("clCreateCommandQueue", status);
    }
    return queue;
}

cl_program test_program(const char *source)
{
    cl_int status = CL_SUCCESS;
    cl_program program = clCreateProgramWithSource(test_context(), 1, &source, NULL, &status);
    require("clCreateProgramWithSource", status);
    return program;
}

char *test_build_log(cl_program program)
{
    size_t size = 0;
    REQUIRE(clGetProgramBuildInfo(program, test_device(), CL_PROGRAM_BUILD_LOG, 0, NULL, &size));
    char *log = test_allocate(size + 1);
    REQUIRE(clGetProgramBuildInfo(program, test_device(), CL_PROGRAM_BUILD_LOG, size, log, NULL));
    return log;
}

cl_program test_build(const char *source, const char *options)
{
    cl_program program = test_program(source);
    cl_int status = clBuildProgram(program, 0, NULL, options, NULL, NULL);
    if (status != CL_SUCCESS)
        FAIL("clBuildProgram gave %d:\n%s", status, test_build_log(program));
    return program;
}

char *test_build_failure(const char *source, const char *options)
{
    cl_program program = test_program(source);
    EXPECT_CL_ERROR(clBuildProgram(program, 0, NULL, options, NULL, NULL),
                    CL_BUILD_PROGRAM_FAILURE);
    char *log = test_build_log(program);
    REQUIRE(clReleaseProgram(program));
    return log;
}

cl_kernel test_kernel_named(cl_program program, const char *name)
{
    cl_int status = CL_SUCCESS;
    cl_kernel kernel = clCreateKernel(program, name, &status);
    require(test_format("clCreateKernel(%s)", name), status);
    return kernel;
}

cl_kernel test_kernel(const char *source, const char *options)
{
    cl_program program = test_build(source, options);
    cl_kernel kernel = NULL;
    REQUIRE(clCreateKernelsInProgram(program, 1, &kernel, NULL));
    REQUIRE(clReleaseProgram(program));
    return kernel;
}

cl_mem test_buffer(size_t size, const void *contents)
{
    cl_int status = CL_SUCCESS;
    cl_mem buffer = clCreateBuffer(test_context(), CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, size,
                                   contents ? (void *)contents : test_allocate(size), &status);
    require("clCreateBuffer", status);
    return buffer;
}

void test_read(cl_mem buffer, void *destination, size_t size)
{
    REQUIRE(
        clEnqueueReadBuffer(test_queue(), buffer, CL_TRUE, 0, size, destination, 0, NULL, NULL));
}

void test_run(cl_kernel kernel, struct test_range range, const struct test_argument *arguments,
              size_t count)
{
    cl_mem buffers[count + 1];
    for (cl_uint i = 0; i < count; i++) {
        const struct test_argument *argument = &arguments[i];
        buffers[i] = argument->source ? test_buffer(argument->size, argument->source) : NULL;
        cl_int status = buffers[i] ? clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i])
                                   : clSetKernelArg(kernel, i, argument->size, argument->value);
        if (status != CL_SUCCESS)
            FAIL("clSetKernelArg gave %d for argument %u", status, i);
    }

    cl_event done = NULL;
    REQUIRE(clEnqueueNDRangeKernel(test_queue(), kernel, range.dimensions, range.offset,
                                   range.global, range.local[0] ? range.local : NULL, 0, NULL,
                                   &done));
    REQUIRE(clWaitForEvents(1, &done));
    REQUIRE(clReleaseEvent(done));

    for (size_t i = 0; i < count; i++) {
        if (arguments[i].destination)
            test_read(buffers[i], arguments[i].destination, arguments[i].size);
        if (buffers[i])
            REQUIRE(clReleaseMemObject(buffers[i]));
    }
}
