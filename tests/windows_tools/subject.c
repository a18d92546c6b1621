/* A program for weft.exe to run. Its first argument says what it does with the rest. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

int _dowildcard = 0; /* NOLINT(bugprone-reserved-identifier) */

static cl_device_id device;

static cl_context make_context(void)
{
    cl_platform_id platform;
    if (clGetPlatformIDs(1, &platform, NULL) ||
        clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
        exit(10);
    return clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
}

static void make_bad_call(void)
{
    cl_context context = make_context();
    clCreateBuffer(context, 0, 0, NULL, NULL);
    fputs("after the call\n", stderr);
    fflush(stderr);
    clReleaseContext(context);
}

/* The kernel `k` of a file, with a buffer of four ints, of which it prints the last. */
static void launch(const char *path, size_t items)
{
    static char text[4096];
    FILE *file = fopen(path, "r");
    if (!file || !fread(text, 1, sizeof text - 1, file))
        exit(11);
    fclose(file);
    cl_int data[4] = {0};
    cl_context context = make_context();
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof data, data, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &(const char *){text}, NULL, NULL);
    clBuildProgram(program, 0, NULL, "", NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "k", NULL);
    clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL);
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof data, data, 0, NULL, NULL);
    printf("%d\n", data[3]);
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseMemObject(buffer);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
}

/* Prints the number of a process that would stay for ever. */
static void leave_child(void)
{
    char own[MAX_PATH], line[] = "subject stay";
    PROCESS_INFORMATION child;
    GetModuleFileNameA(NULL, own, sizeof own);
    if (CreateProcessA(own, line, NULL, NULL, FALSE, 0, NULL, NULL,
                       &(STARTUPINFOA){.cb = sizeof(STARTUPINFOA)}, &child))
        printf("%lu", child.dwProcessId);
}

int main(int count, char **words)
{
    const char *what = count > 1 ? words[1] : "";
    for (int i = 2; i < count && !strcmp(what, "echo"); i++)
        printf("%s|", words[i]);
    if (!strcmp(what, "variable"))
        fputs(getenv(words[2]) ? getenv(words[2]) : "", stdout);
    else if (!strcmp(what, "exit"))
        ExitProcess((UINT)strtoll(words[2], NULL, 0));
    else if (!strcmp(what, "stay"))
        Sleep(INFINITE);
    else if (!strcmp(what, "leave-child"))
        leave_child();
    else if (!strcmp(what, "bad-call"))
        make_bad_call();
    else if (!strcmp(what, "launch"))
        launch(words[2], strtoul(words[3], NULL, 10));
    return 0;
}
