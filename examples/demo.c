/* Multiplies two matrices on the first OpenCL device, checks the product, and prints the speed.
 * Nothing here is particular to Weft. Build it alone with: cc -O2 demo.c -lOpenCL */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { N = 512 };

static const char *source =
    "kernel void multiply(global const float *a, global const float *b, global float *c, int n)\n"
    "{\n"
    "    int column = get_global_id(0), row = get_global_id(1);\n"
    "    float sum = 0;\n"
    "    for (int k = 0; k < n; k++)\n"
    "        sum += a[row * n + k] * b[k * n + column];\n"
    "    c[row * n + column] = sum;\n"
    "}\n";

static float a[N][N], b[N][N], product[N][N], expected[N][N];

static void check(cl_int status, const char *what)
{
    if (status != CL_SUCCESS) {
        fprintf(stderr, "demo: %s failed with OpenCL error %d\n", what, status);
        exit(1);
    }
}

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static cl_device_id first_device(void)
{
    cl_platform_id platform;
    cl_device_id device;
    char platform_name[256], name[256];
    cl_uint units;
    check(clGetPlatformIDs(1, &platform, NULL), "finding a platform");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "finding a device");
    check(clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof platform_name, platform_name, NULL),
          "a query");
    check(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL), "a query");
    check(clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL),
          "a query");
    printf("Platform  %s\nDevice    %s, %u compute units\n", platform_name, name, units);
    return device;
}

static cl_kernel build_kernel(cl_context context, cl_device_id device)
{
    cl_int status;
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    check(status, "making the program");
    status = clBuildProgram(program, 1, &device, "", NULL, NULL);
    if (status != CL_SUCCESS) {
        static char log[1 << 16];
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        fputs(log, stderr);
    }
    check(status, "building the program");
    cl_kernel kernel = clCreateKernel(program, "multiply", &status);
    check(status, "making the kernel");
    clReleaseProgram(program);
    return kernel;
}

/* Runs the kernel again and again for a second, and returns the shortest time. */
static double best_time(cl_command_queue queue, cl_kernel kernel)
{
    const size_t work_items[2] = {N, N};
    double best = 1e9;
    for (double end = seconds() + 1; seconds() < end;) {
        double start = seconds();
        check(clEnqueueNDRangeKernel(queue, kernel, 2, NULL, work_items, NULL, 0, NULL, NULL),
              "launching the kernel");
        check(clFinish(queue), "running the kernel");
        double taken = seconds() - start;
        best = taken < best ? taken : best;
    }
    return best;
}

static double multiply_on_device(cl_device_id device)
{
    cl_int status;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "making a context");
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
    check(status, "making a queue");
    cl_kernel kernel = build_kernel(context, device);

    void *matrices[3] = {a, b, product};
    cl_mem buffers[3];
    for (cl_uint i = 0; i < 3; i++) {
        buffers[i] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof a, matrices[i], &status);
        check(status, "making a buffer");
        check(clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]), "setting an argument");
    }
    check(clSetKernelArg(kernel, 3, sizeof(cl_int), &(cl_int){N}), "setting an argument");
    double time = best_time(queue, kernel);
    check(clEnqueueReadBuffer(queue, buffers[2], CL_TRUE, 0, sizeof a, product, 0, NULL, NULL),
          "reading the product");

    for (int i = 0; i < 3; i++)
        clReleaseMemObject(buffers[i]);
    clReleaseKernel(kernel);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return time;
}

int main(void)
{
    /* Small whole numbers, so that every sum is exact and the check can ask for equality. */
    for (int row = 0; row < N; row++)
        for (int column = 0; column < N; column++) {
            a[row][column] = (float)((row * 7 + column * 3) % 17 - 8);
            b[row][column] = (float)((row * 5 + column * 11) % 13 - 6);
        }
    for (int row = 0; row < N; row++)
        for (int k = 0; k < N; k++)
            for (int column = 0; column < N; column++)
                expected[row][column] += a[row][k] * b[k][column];

    double time = multiply_on_device(first_device());

    int right = 0;
    for (int row = 0; row < N; row++)
        for (int column = 0; column < N; column++)
            right += product[row][column] == expected[row][column];
    printf("Result    %d x %d matrix product, %d of %d elements right\n", N, N, right, N * N);
    printf("Speed     %.2f ms, %.1f GFLOP/s\n", time * 1e3, 2.0 * N * N * N / time * 1e-9);
    return right != N * N;
}
