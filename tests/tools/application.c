/* An application for the weft command to run. Its arguments are steps, taken in order:
 *   gpu         insist on a GPU
 *   debug       build with -g
 *   count=N     launch `count` N times
 *   reverse=N   launch `reverse` N times
 *   stage=N     launch `stage` with N bytes of local memory
 * It prints the buffer's fourth element, or else the error. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *source = "kernel void count(global int *data)\n"
                            "{\n"
                            "    int item = get_global_id(0);\n"
                            "    int tripled = item * 3;\n"
                            "    data[item] += tripled;\n"
                            "}\n"
                            "kernel void stage(global int *data, local int *staged)\n"
                            "{\n"
                            "    staged[get_local_id(0)] = 100;\n"
                            "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                            "    data[get_global_id(0)] += staged[0];\n"
                            "}\n"
                            "int larger(int a, int b)\n"
                            "{\n"
                            "    return a > b ? a : b;\n"
                            "}\n"
                            "kernel void reverse(global int *data)\n"
                            "{\n"
                            "    local int shared[64];\n"
                            "    int item = get_local_id(0), pair[2] = {item, -item};\n"
                            "    float2 point = (float2)(item, 0.5f);\n"
                            "    shared[item] = item * 10;\n"
                            "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                            "    data[item] = larger(shared[63 - item], pair[0]);\n"
                            "}\n";

static void check(cl_int status)
{
    if (status != CL_SUCCESS) {
        printf("error %d\n", status);
        exit(3);
    }
}

int main(int count, char **steps)
{
    enum { ITEMS = 64 };
    cl_device_type type = CL_DEVICE_TYPE_ALL;
    const char *options = "";
    for (int i = 1; i < count; i++) {
        type = strcmp(steps[i], "gpu") ? type : CL_DEVICE_TYPE_GPU;
        options = strcmp(steps[i], "debug") ? options : "-g";
    }
    cl_platform_id platform;
    cl_device_id device;
    cl_int status, data[ITEMS] = {0};
    check(clGetPlatformIDs(1, &platform, NULL));
    check(clGetDeviceIDs(platform, type, 1, &device, NULL));
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof data, data, &status);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    check(clBuildProgram(program, 0, NULL, options, NULL, NULL));

    for (int i = 1; i < count; i++) {
        char *equals = strchr(steps[i], '=');
        if (!equals)
            continue;
        *equals = '\0';
        size_t number = strtoul(equals + 1, NULL, 10), items = ITEMS;
        cl_kernel kernel = clCreateKernel(program, steps[i], &status);
        check(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
        if (!strcmp(steps[i], "stage")) {
            check(clSetKernelArg(kernel, 1, number, NULL));
            number = 1;
        }
        while (number--)
            check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &items, 0, NULL, NULL));
        clReleaseKernel(kernel);
    }
    check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof data, data, 0, NULL, NULL));
    printf("%d\n", data[3]);
    clReleaseProgram(program);
    clReleaseMemObject(buffer);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return 0;
}
