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

TEST(a_stand_in_refuses_the_calls_that_its_device_lacks, .settings = "WEFT_AS=apple")
{
    cl_int status;
    cl_context context = test_context();
    clCreateCommandQueue(context, test_device(), CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, &status);
    EXPECT_CL_ERROR(status, CL_INVALID_QUEUE_PROPERTIES);
    clCreateCommandQueueWithProperties(context, test_device(), NULL, &status);
    EXPECT_CL_ERROR(status, CL_INVALID_OPERATION);
    cl_command_queue queue = clCreateCommandQueue(context, test_device(), 0, NULL);
    EXPECT_CL_ERROR(
        clSetCommandQueueProperty(queue, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, true, NULL),
        CL_INVALID_QUEUE_PROPERTIES);
    EXPECT_CL_ERROR(clEnqueueNativeKernel(queue, free, NULL, 0, 0, NULL, NULL, 0, NULL, NULL),
                    CL_INVALID_OPERATION);
    const cl_device_partition_property singly[] = {CL_DEVICE_PARTITION_EQUALLY, 1, 0};
    EXPECT_CL_ERROR(clCreateSubDevices(test_device(), singly, 0, NULL, NULL), CL_INVALID_VALUE);
    cl_device_fp_config floats = 0;
    clGetDeviceInfo(test_device(), CL_DEVICE_SINGLE_FP_CONFIG, sizeof floats, &floats, NULL);
    EXPECT_EQ(floats & (CL_FP_DENORM | CL_FP_INF_NAN), CL_FP_INF_NAN);
}

static void *map_for_writing(cl_mem buffer, size_t offset, cl_int expected)
{
    cl_int status;
    void *pointer = clEnqueueMapBuffer(test_queue(), buffer, CL_TRUE, CL_MAP_WRITE, offset, 100, 0,
                                       NULL, NULL, &status);
    EXPECT_EQ(status, expected);
    return pointer;
}

TEST(a_stand_in_refuses_memory_that_its_device_could_not_use, .settings = "WEFT_AS=nvidia")
{
    cl_mem buffer = test_buffer(4096, NULL);
    void *first = map_for_writing(buffer, 0, CL_SUCCESS);
    map_for_writing(buffer, 100, CL_SUCCESS);
    map_for_writing(buffer, 199, CL_INVALID_OPERATION);
    EXPECT_CL(clEnqueueUnmapMemObject(test_queue(), buffer, first, 0, NULL, NULL));
    map_for_writing(buffer, 0, CL_SUCCESS);

    cl_kernel kernel = test_kernel(SOURCE(kernel void k(global int *a){}), "");
    char *shared = clSVMAlloc(test_context(), 0, 64, 0);
    EXPECT_CL(clSetKernelArgSVMPointer(kernel, 0, shared + 64));
    EXPECT_CL_ERROR(clSetKernelArgSVMPointer(kernel, 0, &buffer), CL_INVALID_ARG_VALUE);
    clSVMFree(test_context(), shared);
}

TEST(a_stand_in_allows_more_constant_memory_than_weft_reports, .settings = "WEFT_AS=amd")
{
    cl_kernel kernel = test_kernel(SOURCE(kernel void k(constant int *a){}), "");
    EXPECT_CL(launch(kernel, test_buffer(8 << 20, NULL), RANGE_1D(1, 1)));
    EXPECT_CL(clFinish(test_queue()));
}

TEST(a_stand_in_has_only_its_devices_sub_group_sizes, .settings = "WEFT_AS=intel")
{
    const char *source = SOURCE(__attribute__((intel_reqd_sub_group_size(N))) kernel void k(){});
    test_kernel(source, "-DN=8");
    EXPECT_CONTAINS(test_build_failure(source, "-DN=64"), "which the device lacks");
}

TEST(a_small_device_has_small_types, .settings = "WEFT_AS=small")
{
    test_write_text("small", "Device Name small\nDevice Type GPU\nDevice Version OpenCL 3.0\n"
                             "Device Profile EMBEDDED_PROFILE\nAddress bits 32, Little-Endian\n"
                             "Single-precision Floating-point support (core)\n"
                             "Correctly-rounded divide and sqrt operations No\n"
                             "Max work group size 16\nLocal memory size 1024\n"
                             "Max memory allocation 1048576\nDevice Extensions cl_khr_icd\n");
    cl_int results[3] = {0};
    cl_kernel kernel = test_kernel(SOURCE(kernel void k(global int *a) {
                                       a[0] = sizeof(size_t);
                                       a[1] = get_global_id(0) - 1 == UINT_MAX;
                                       a[2] = __EMBEDDED_PROFILE__;
                                   }),
                                   "");
    TEST_RUN(kernel, RANGE_1D(1, 1), ARG_ARRAY(results));
    EXPECT_ARRAY(results, ((cl_int[]){4, 1, 1}), 3);
    EXPECT_CL_ERROR(launch(kernel, test_buffer(12, NULL), RANGE_1D((size_t)1 << 32, 1)),
                    CL_INVALID_GLOBAL_WORK_SIZE);
    EXPECT_CONTAINS(test_build_failure(SOURCE(kernel void k(global ulong2 * a){}), ""),
                    "no 64-bit integers");
    EXPECT_CONTAINS(test_build_failure(
                        SOURCE(kernel void k(global int *a) { *(global int *)(size_t)a = 1; }), ""),
                    "from smaller integer type");
    EXPECT_CONTAINS(
        test_build_failure("kernel void k() {}", "-cl-fp32-correctly-rounded-divide-sqrt"),
        "the device lacks");
}

TEST(each_profile_runs_a_program_and_a_file_of_its_name_hides_it)
{
    static const char *const names[] = {"nvidia", "amd", "intel", "mali", "apple"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        EXPECT_STRING(EXITS(0, WEFT("run", "--as", names[i], APPLICATION, "gpu", "count=1")).out,
                      "9\n");
    test_write_text("mali", "notes");
    EXPECT_CONTAINS(EXITS(2, WEFT("run", "--as", "mali", "true")).err, "names no device");
}
