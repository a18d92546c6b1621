/* cl_khr_initialize_memory. */
#include "tests/api/common.h"

enum { LOCAL_MEMORY = 1 << 0, PRIVATE_MEMORY = 1 << 1, ITEMS = 64 * 40 };

/* Every group reads all kinds of memory before it dirties them for the next. */
static const char source[] = SOURCE(
    int swap(local int *cell, int size) {
        int old = cell[size - 1 - get_local_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
        cell[size - 1 - get_local_id(0)] = -1;
        barrier(CLK_LOCAL_MEM_FENCE);
        return old | ~cell[size - get_local_size(0) + get_local_id(0)];
    } kernel void k(global int *out, local int *first, local int *second) {
        local int array[300], single;
        int own[50], i = get_global_id(0), seen = own[i % 50] | single;
        own[out[i]] = -1;
        seen |= swap(array, 300) | swap(first, 41) | swap(second, 5000);
        if (get_local_id(0) == 0)
            single = -1;
        out[i] = 2 * seen + own[i % 50];
    });

static void expect_fresh_memory(void)
{
    const cl_context_properties properties[] = {CL_CONTEXT_MEMORY_INITIALIZE_KHR,
                                                LOCAL_MEMORY | PRIVATE_MEMORY, 0};
    cl_device_id device = test_device();
    cl_context context = CREATE(clCreateContext, properties, 1, &device, NULL, NULL);
    cl_command_queue queue = CREATE(clCreateCommandQueue, context, device, 0);
    cl_program program =
        CREATE(clCreateProgramWithSource, context, 1, (const char *[]){source}, NULL);
    EXPECT_CL(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    cl_kernel kernel = test_kernel_named(program, "k");
    cl_int out[ITEMS];
    for (int i = 0; i < ITEMS; i++)
        out[i] = i % 50;
    cl_mem buffer = CREATE(clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, sizeof out, out);
    EXPECT_CL(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    EXPECT_CL(clSetKernelArg(kernel, 1, 41 * sizeof(cl_int), NULL));
    EXPECT_CL(clSetKernelArg(kernel, 2, 5000 * sizeof(cl_int), NULL));
    EXPECT_CL(
        clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){ITEMS}, &(size_t){40}, NO_EVENTS));
    EXPECT_CL(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof out, out, NO_EVENTS));
    for (int i = 0; i < ITEMS; i++)
        EXPECT_EQ(out[i], -1);
}

TEST(a_context_can_ask_for_zeroed_local_memory)
{
    expect_fresh_memory();
}

TEST(specialised_kernels_get_zeroed_local_memory, .settings = "WEFT_SPECIALISE=always")
{
    expect_fresh_memory();
}

TEST(only_local_and_private_memory_can_be_initialised)
{
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (intptr_t)test_platform(),
                                                CL_CONTEXT_MEMORY_INITIALIZE_KHR, 1 << 2, 0};
    EXPECT_REFUSAL(CL_INVALID_PROPERTY, clCreateContextFromType, properties, CL_DEVICE_TYPE_ALL,
                   NULL, NULL);
}
