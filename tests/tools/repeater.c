/* An application that keeps kernels busy: repeater FILE STEP...
 *   KERNEL=MS   launch it once, and then until the process has had so much more CPU time
 *   fork        go on in a child, and fail if that does
 *   abort
 * Each kernel takes a buffer of floats, and one of scattered indices into that. A FILE.spv is
 * built with -g, as by DPC++. */
#define CL_TARGET_OPENCL_VERSION 210
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { ITEMS = 1 << 16 };

static void check(cl_int status)
{
    if (status != CL_SUCCESS) {
        printf("error %d\n", status);
        exit(3);
    }
}

static cl_program build(cl_context context, const char *path)
{
    static char text[1 << 20];
    FILE *file = fopen(path, "re");
    if (!file)
        exit(2);
    size_t length = fread(text, 1, sizeof text, file);
    fclose(file);
    bool is_spirv = strstr(path, ".spv");
    cl_program program =
        is_spirv ? clCreateProgramWithIL(context, text, length, NULL)
                 : clCreateProgramWithSource(context, 1, &(const char *){text}, &length, NULL);
    check(clBuildProgram(program, 0, NULL, is_spirv ? "-g" : "", NULL, NULL));
    return program;
}

static void repeat(cl_command_queue queue, cl_kernel kernel, long milliseconds)
{
    clock_t end = clock() + milliseconds * (CLOCKS_PER_SEC / 1000);
    do {
        check(
            clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){ITEMS}, NULL, 0, NULL, NULL));
        check(clFinish(queue));
    } while (milliseconds && clock() < end);
}

static void go_on_in_child(void)
{
    int status = 1;
    if (fork() == 0)
        return;
    wait(&status);
    _exit(status != 0);
}

int main(int count, char **words)
{
    static cl_float numbers[ITEMS];
    static cl_uint indices[ITEMS];
    for (cl_uint i = 0; i < ITEMS; i++)
        indices[i] = (i * 2654435761U) >> 16;
    cl_platform_id platform;
    cl_device_id device;
    check(clGetPlatformIDs(1, &platform, NULL));
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem buffers[] = {
        clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof numbers, numbers, NULL),
        clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof indices, indices, NULL)};
    cl_program program = build(context, words[1]);

    for (int i = 2; i < count; i++) {
        char *equals = strchr(words[i], '=');
        if (!strcmp(words[i], "fork"))
            go_on_in_child();
        if (!strcmp(words[i], "abort"))
            abort();
        if (!equals)
            continue;
        *equals = '\0';
        cl_kernel kernel = clCreateKernel(program, words[i], NULL);
        for (cl_uint j = 0; j < 2; j++)
            check(clSetKernelArg(kernel, j, sizeof(cl_mem), (const void *)&buffers[j]));
        repeat(queue, kernel, strtol(equals + 1, NULL, 10));
        clReleaseKernel(kernel);
    }
    clReleaseProgram(program);
    clReleaseMemObject(buffers[0]);
    clReleaseMemObject(buffers[1]);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return 0;
}
