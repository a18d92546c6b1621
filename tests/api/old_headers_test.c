/* Programs that were written for earlier headers. */
#define CL_ENABLE_BETA_EXTENSIONS
#include "tests/api/common.h"

#include <stdio.h>

#define POINTS cl_uint, const cl_sync_point_khr *, cl_sync_point_khr *, void *
#define OLD(name, ...) ((cl_int (*)(cl_command_buffer_khr, __VA_ARGS__))find_function(name))

static char message[512];

static void CL_CALLBACK keep_message(const char *text, const void *details, size_t size, void *data)
{
    (void)details, (void)size, (void)data;
    (void)snprintf(message, sizeof message, "%s", text);
}

static void expect_advice(cl_int status, cl_int expected)
{
    EXPECT_CL_ERROR(status, expected);
    EXPECT_CONTAINS(message, "build it with newer OpenCL headers");
    message[0] = '\0';
}

TEST(calls_from_an_old_draft_of_command_buffers_are_refused_with_advice)
{
    cl_device_id device = test_device();
    cl_context context = CREATE(clCreateContext, NULL, 1, &device, keep_message, NULL);
    cl_command_queue queue = CREATE(clCreateCommandQueue, context, device, 0);
    cl_mem a = CREATE(clCreateBuffer, context, 0, 64, NULL),
           b = CREATE(clCreateBuffer, context, 0, 64, NULL);
    const cl_properties flags[] = {CL_COMMAND_BUFFER_FLAGS_KHR, CL_COMMAND_BUFFER_MUTABLE_KHR, 0};
    cl_command_buffer_khr commands = CREATE(
        EXTENSION(clCreateCommandBufferKHR_fn, "clCreateCommandBufferKHR"), 1, &queue, flags);
    cl_sync_point_khr point = 1;
    expect_advice(OLD("clCommandCopyBufferKHR", void *, cl_mem, cl_mem, size_t, size_t, size_t,
                      POINTS)(commands, NULL, a, b, 0, 0, 64, 1, &point, &point, NULL),
                  CL_INVALID_OPERATION);
    expect_advice(OLD("clCommandFillBufferKHR", void *, cl_mem, const void *, size_t, size_t,
                      size_t, POINTS)(commands, NULL, a, "x", 1, 0, 64, 0, NULL, NULL, NULL),
                  CL_INVALID_OPERATION);
    cl_int (*barrier)(cl_command_buffer_khr, void *, POINTS) =
        find_function("clCommandBarrierWithWaitListKHR");
    expect_advice(barrier(commands, NULL, 1, &point, NULL, NULL), CL_INVALID_OPERATION);
    expect_advice(barrier(commands, NULL, 0, NULL, &point, NULL),
                  CL_INVALID_SYNC_POINT_WAIT_LIST_KHR);
    EXPECT_CL(EXTENSION(clFinalizeCommandBufferKHR_fn, "clFinalizeCommandBufferKHR")(commands));
    const uint64_t base_config[4] = {0};
    expect_advice(OLD("clUpdateMutableCommandsKHR", const void *)(commands, base_config),
                  CL_INVALID_OPERATION);
}

TEST(the_forerunners_of_partitioning_and_migration_work, .settings = "WEFT_THREADS=4")
{
    const cl_device_partition_property_ext counts[] = {CL_DEVICE_PARTITION_BY_COUNTS_EXT, 1, 3, 0,
                                                       0},
                                           too_many[] = {CL_DEVICE_PARTITION_BY_COUNTS_EXT, 5, 0,
                                                         0};
    clCreateSubDevicesEXT_fn divide = find_function("clCreateSubDevicesEXT");
    cl_device_id parts[2];
    EXPECT_CL_ERROR(divide(test_device(), too_many, 2, parts, NULL),
                    CL_INVALID_PARTITION_COUNT_EXT);
    EXPECT_CL(divide(test_device(), counts, 2, parts, NULL));
    EXPECT_EQ(QUERY(cl_uint, clGetDeviceInfo, parts[1], CL_DEVICE_MAX_COMPUTE_UNITS), 3);
    EXPECT_POINTER(QUERY(cl_device_id, clGetDeviceInfo, parts[1], CL_DEVICE_PARENT_DEVICE_EXT),
                   test_device());
    cl_device_partition_property_ext style[COUNT_OF(counts)];
    EXPECT_CL(clGetDeviceInfo(parts[0], CL_DEVICE_PARTITION_STYLE_EXT, sizeof style, style, NULL));
    EXPECT_ARRAY(style, counts, COUNT_OF(counts));
    EXPECT_CL(EXTENSION(clReleaseDeviceEXT_fn, "clReleaseDeviceEXT")(parts[0]));

    cl_mem buffer = test_buffer(4, NULL);
    cl_event event;
    EXPECT_CL(EXTENSION(clEnqueueMigrateMemObjectEXT_fn, "clEnqueueMigrateMemObjectEXT")(
        test_queue(), 1, &buffer, CL_MIGRATE_MEM_OBJECT_HOST_EXT, 0, NULL, &event));
    EXPECT_EQ(QUERY(cl_uint, clGetEventInfo, event, CL_EVENT_COMMAND_TYPE),
              CL_COMMAND_MIGRATE_MEM_OBJECT_EXT);
}
