/* A stand-in refuses what the device that it stands in for would. */
#include "tests/harness/opencl.h"
#include "tests/tools/common.h"

#include <stdlib.h>

static void stand_in(void)
{
    setenv("WEFT_AS", LISTING, true);
}

static cl_int launch(cl_kernel kernel, cl_mem buffer, struct test_range range)
{
    EXPECT_CL(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
    return clEnqueueNDRangeKernel(test_queue(), kernel, range.dimensions, NULL, range.global,
                                  range.local, 0, NULL, NULL);
}

TEST(a_stand_in_enforces_sizes)
{
    stand_in();
    cl_kernel kernel = test_kernel(SOURCE(kernel void k(constant int *a){}), "");
    cl_mem buffer = test_buffer(65536, NULL);
    EXPECT_CL(launch(kernel, buffer, RANGE_2D(32, 32, 16, 16)));
    EXPECT_CL_ERROR(launch(kernel, buffer, RANGE_2D(32, 32, 32, 16)), CL_INVALID_WORK_GROUP_SIZE);
    EXPECT_CL_ERROR(launch(kernel, buffer, RANGE_3D(1, 1, 32, 1, 1, 32)),
                    CL_INVALID_WORK_ITEM_SIZE);
    EXPECT_CL_ERROR(launch(kernel, buffer, RANGE_1D(100, 64)), CL_INVALID_WORK_GROUP_SIZE);
    EXPECT_CL_ERROR(launch(kernel, test_buffer(65540, NULL), RANGE_1D(1, 1)), CL_OUT_OF_RESOURCES);
    EXPECT_CL(clFinish(test_queue()));

    cl_int status;
    clCreateBuffer(test_context(), 0, (128 << 20) + 1, NULL, &status);
    EXPECT_CL_ERROR(status, CL_INVALID_BUFFER_SIZE);
    clCreateImage2D(test_context(), 0, &(cl_image_format){CL_RGBA, CL_UNORM_INT8}, 1, 2049, 0, NULL,
                    &status);
    EXPECT_CL_ERROR(status, CL_INVALID_IMAGE_SIZE);
    clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){128, 4},
                      &status);
    EXPECT_CL_ERROR(status, CL_MISALIGNED_SUB_BUFFER_OFFSET);
}

TEST(a_stand_in_limits_constant_variables)
{
    stand_in();
    const char *source =
        SOURCE(constant int table[N] = {1}; kernel void k(global int *a) { *a = table[*a]; });
    cl_mem buffer = test_buffer(sizeof(cl_int), &(cl_int){0});
    EXPECT_CL(launch(test_kernel(source, "-DN=16384"), buffer, RANGE_1D(1, 1)));
    EXPECT_CL_ERROR(launch(test_kernel(source, "-DN=16385"), buffer, RANGE_1D(1, 1)),
                    CL_OUT_OF_RESOURCES);
    EXPECT_CL(clFinish(test_queue()));
}

TEST(a_stand_in_needs_room_for_all_buffers_of_a_launch)
{
    stand_in();
    cl_kernel kernel = test_kernel(SOURCE(kernel void k(global int *a, global int *b, global int *c,
                                                        global int *d, global int *e){}),
                                   "");
    cl_mem quarter = NULL;
    for (cl_uint i = 1; i < 5; i++) {
        quarter = clCreateBuffer(test_context(), 0, 128 << 20, NULL, NULL);
        EXPECT_CL(clSetKernelArg(kernel, i, sizeof quarter, &quarter));
    }
    EXPECT_CL(launch(kernel, quarter, RANGE_1D(1, 1)));
    EXPECT_CL_ERROR(launch(kernel, test_buffer(4, NULL), RANGE_1D(1, 1)),
                    CL_MEM_OBJECT_ALLOCATION_FAILURE);
    EXPECT_CL(clFinish(test_queue()));
}

TEST(a_stand_in_lacks_what_the_device_lacks)
{
    stand_in();
    EXPECT_CONTAINS(test_build_failure(SOURCE(kernel void k(global double *a){}), ""),
                    "cl_khr_fp64");
    EXPECT_NE(clBuildProgram(test_program(SOURCE(kernel void k(){})), 0, NULL, "-cl-std=CL2.0",
                             NULL, NULL),
              CL_SUCCESS);
    EXPECT_POINTER(clSVMAlloc(test_context(), 0, 64, 0), NULL);
}

TEST(a_stand_in_with_its_own_memory_shows_a_missing_map)
{
    stand_in();
    cl_int *host = test_allocate(4096), status;
    cl_mem buffer = clCreateBuffer(test_context(), CL_MEM_USE_HOST_PTR, 4096, host, &status);
    cl_kernel kernel = test_kernel(SOURCE(kernel void k(global int *a) { *a = 5; }), "");
    EXPECT_CL(launch(kernel, buffer, RANGE_1D(1, 1)));
    EXPECT_CL(clFinish(test_queue()));
    EXPECT_EQ(*host, 0);
    EXPECT_POINTER(clEnqueueMapBuffer(test_queue(), buffer, CL_TRUE, CL_MAP_READ, 0, 4096, 0, NULL,
                                      NULL, &status),
                   host);
    EXPECT_EQ(*host, 5);
}

TEST(the_typical_gpu_has_sub_groups_of_32, .settings = "WEFT_AS=gpu")
{
    cl_int size[1] = {0};
    cl_kernel kernel = test_kernel(
        SOURCE(kernel void k(global int *a) { *a = get_max_sub_group_size(); }), "-cl-std=CL3.0");
    TEST_RUN(kernel, RANGE_1D(64, 64), ARG_ARRAY(size));
    EXPECT_EQ(size[0], 32);
}

TEST(a_listing_that_cannot_be_read_leaves_no_device, .settings = "WEFT_AS=absent")
{
    cl_uint count = 0;
    EXPECT_CL_ERROR(clGetDeviceIDs(test_platform(), CL_DEVICE_TYPE_ALL, 0, NULL, &count),
                    CL_DEVICE_NOT_FOUND);
}
