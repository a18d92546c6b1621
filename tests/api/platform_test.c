/* The platform, devices and contexts. */
#include "tests/api/common.h"

#include <CL/cl_icd.h>
#include <stdio.h>
#include <string.h>

static char *device_text(cl_device_info name)
{
    size_t size;
    EXPECT_CL(clGetDeviceInfo(test_device(), name, 0, NULL, &size));
    char *text = test_allocate(size);
    EXPECT_CL(clGetDeviceInfo(test_device(), name, size, text, NULL));
    EXPECT_EQ(strlen(text) + 1, size);
    return text;
}

TEST(no_dispatch_slot_is_empty)
{
    void *const *slots = *(void *const *const *)test_platform();
    size_t last = offsetof(cl_icd_dispatch, clSetContextDestructorCallback) / sizeof(void *);
    for (size_t i = 0; i <= last + 1; i++) /* OpenCL 3.1 adds one */
        EXPECT_THAT(slots[i], "slot %zu is empty", i);
}

TEST(extensions_that_became_core_share_their_functions)
{
    void *const *slots = *(void *const *const *)test_platform();
    const struct {
        const char *name;
        size_t offset;
    } promoted[] = {
        {"clCreateProgramWithILKHR", offsetof(cl_icd_dispatch, clCreateProgramWithIL)},
        {"clGetKernelSubGroupInfoKHR", offsetof(cl_icd_dispatch, clGetKernelSubGroupInfo)},
        {"clGetKernelSuggestedLocalWorkSizeKHR", /* OpenCL 3.1's slot */
         offsetof(cl_icd_dispatch, clSetContextDestructorCallback) + sizeof *slots},
    };
    /* Not through the loader, which has wrappers of its own for some. */
    const cl_icd_dispatch *table = (const cl_icd_dispatch *)slots;
    bool has_il = *device_text(CL_DEVICE_IL_VERSION);
    for (size_t i = has_il ? 0 : 1; i < COUNT_OF(promoted); i++)
        EXPECT_POINTER(table->clGetExtensionFunctionAddress(promoted[i].name),
                       slots[promoted[i].offset / sizeof *slots]);
}

TEST(functions_of_absent_extensions_refuse)
{
    const cl_icd_dispatch *table = *(const cl_icd_dispatch **)test_platform();
    cl_int (*acquire)(cl_command_queue, cl_uint, const cl_mem *, cl_uint, const cl_event *,
                      cl_event *) = table->clEnqueueAcquireD3D11ObjectsKHR;
    cl_mem (*create)(cl_context, cl_mem_flags, void *, cl_int *) =
        (void *)table->clCreateFromD3D11BufferKHR;
    EXPECT_REFUSAL(CL_INVALID_OPERATION, create, test_context(), 0, NULL);
    EXPECT_CL_ERROR(acquire(test_queue(), 0, NULL, NO_EVENTS), CL_INVALID_OPERATION);
}

TEST(device_is_found_by_type)
{
    const cl_device_type found[] = {CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_DEFAULT, CL_DEVICE_TYPE_ALL,
                                    CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU, ~(cl_device_type)0};
    cl_device_id device;
    cl_uint count;
    for (size_t i = 0; i < COUNT_OF(found); i++) {
        EXPECT_CL(clGetDeviceIDs(test_platform(), found[i], 1, &device, &count));
        EXPECT_EQ(count, 1);
        EXPECT_POINTER(device, test_device());
    }
    EXPECT_CL_ERROR(clGetDeviceIDs(test_platform(), CL_DEVICE_TYPE_GPU, 1, &device, &count),
                    CL_DEVICE_NOT_FOUND);
    EXPECT_EQ(count, 0);
    EXPECT_CL_ERROR(clGetDeviceIDs(test_platform(), 0, 1, &device, NULL), CL_INVALID_DEVICE_TYPE);
    EXPECT_CL_ERROR(clGetDeviceIDs(test_platform(), CL_DEVICE_TYPE_CPU, 0, &device, NULL),
                    CL_INVALID_VALUE);
}

TEST(every_core_device_query_is_answered)
{
    for (cl_device_info name = CL_DEVICE_TYPE; name <= CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED;
         name++) {
        if (name == 0x105f) /* not assigned */
            continue;
        test_note("query %#x", name);
        size_t size;
        EXPECT_CL(clGetDeviceInfo(test_device(), name, 0, NULL, &size));
        void *value = test_allocate_guarded(size);
        EXPECT_CL(clGetDeviceInfo(test_device(), name, size, value, NULL));
        if (size)
            EXPECT_CL_ERROR(clGetDeviceInfo(test_device(), name, size - 1, value, NULL),
                            CL_INVALID_VALUE);
    }
}

TEST(the_vendor_id_is_a_pci_id)
{
    cl_uint id = QUERY(cl_uint, clGetDeviceInfo, test_device(), CL_DEVICE_VENDOR_ID);
    EXPECT(id > 0 && id <= 0xffff);
#ifdef __x86_64__
    EXPECT_EQ(id == 0x1022, __builtin_cpu_is("amd") != 0);
#endif
}

TEST(both_lists_of_extensions_agree)
{
    cl_name_version list[128];
    size_t size;
    EXPECT_CL(clGetDeviceInfo(test_device(), CL_DEVICE_EXTENSIONS_WITH_VERSION, sizeof list, list,
                              &size));
    const char *joined = list[0].name;
    for (size_t i = 1; i < size / sizeof *list; i++)
        joined = test_format("%s %s", joined, list[i].name);
    EXPECT_STRING(device_text(CL_DEVICE_EXTENSIONS), joined);
    EXPECT_CONTAINS(joined, "cl_khr_fp64");
    EXPECT_LACKS(joined, "__opencl_c");
}

TEST(version_text_matches_its_number)
{
    cl_version version =
        QUERY(cl_version, clGetDeviceInfo, test_device(), CL_DEVICE_NUMERIC_VERSION);
    EXPECT_STRING(device_text(CL_DEVICE_VERSION),
                  test_format("OpenCL %u.%u Weft %s", CL_VERSION_MAJOR(version),
                              CL_VERSION_MINOR(version), device_text(CL_DRIVER_VERSION)));
}

static cl_uint compute_units(cl_device_id device)
{
    return QUERY(cl_uint, clGetDeviceInfo, device, CL_DEVICE_MAX_COMPUTE_UNITS);
}

TEST(devices_are_partitioned, .settings = "WEFT_THREADS=7")
{
    cl_device_id parts[3], subparts[2];
    cl_uint count;
    const cl_device_partition_property equally[] = {CL_DEVICE_PARTITION_EQUALLY, 3, 0};
    EXPECT_CL(clCreateSubDevices(test_device(), equally, 3, parts, &count));
    EXPECT_EQ(count, 2);
    EXPECT_EQ(compute_units(parts[1]), 3);

    const cl_device_partition_property counts[] = {CL_DEVICE_PARTITION_BY_COUNTS, 1, 2, 0, 0};
    EXPECT_CL_ERROR(clCreateSubDevices(parts[0], counts, 1, subparts, NULL), CL_INVALID_VALUE);
    EXPECT_CL(clCreateSubDevices(parts[0], counts, 2, subparts, NULL));
    EXPECT_CL_ERROR(clCreateSubDevices(subparts[1], counts, 0, NULL, &count),
                    CL_INVALID_DEVICE_PARTITION_COUNT);
    EXPECT_CL(clReleaseDevice(parts[0]));
    EXPECT_EQ(compute_units(subparts[1]), 2);
    EXPECT_EQ(
        compute_units(QUERY(cl_device_id, clGetDeviceInfo, subparts[1], CL_DEVICE_PARENT_DEVICE)),
        3);
    cl_device_partition_property how[COUNT_OF(counts)];
    EXPECT_CL(clGetDeviceInfo(subparts[0], CL_DEVICE_PARTITION_TYPE, sizeof how, how, NULL));
    EXPECT_ARRAY(how, counts, COUNT_OF(counts));

    cl_device_id repeated[] = {subparts[0], subparts[1], subparts[0]};
    cl_context context = CREATE(clCreateContext, NULL, 3, repeated, NULL, NULL);
    EXPECT_EQ(QUERY(cl_uint, clGetContextInfo, context, CL_CONTEXT_NUM_DEVICES), 2);
    EXPECT_REFUSAL(CL_INVALID_DEVICE, clCreateCommandQueue, context, parts[1], 0);
}

TEST(building_for_a_device_builds_for_its_parts, .settings = "WEFT_THREADS=2")
{
    cl_device_id devices[3] = {test_device()};
    const cl_device_partition_property equally[] = {CL_DEVICE_PARTITION_EQUALLY, 1, 0};
    EXPECT_CL(clCreateSubDevices(devices[0], equally, 2, devices + 1, NULL));
    cl_context context = CREATE(clCreateContext, NULL, 3, devices, NULL, NULL);
    const char *source = "kernel void k() {}";
    cl_program program = CREATE(clCreateProgramWithSource, context, 1, &source, NULL);
    EXPECT_CL(clBuildProgram(program, 1, &devices[2], "-DOWN", NULL, NULL));
    EXPECT_CL(clBuildProgram(program, 1, &devices[0], "-DWHOLE", NULL, NULL));
    for (int i = 0; i < 3; i++) {
        char options[16];
        EXPECT_CL(clGetProgramBuildInfo(program, devices[i], CL_PROGRAM_BUILD_OPTIONS,
                                        sizeof options, options, NULL));
        EXPECT_STRING(options, i == 2 ? "-DOWN" : "-DWHOLE");
        EXPECT_EQ(QUERY(cl_build_status, clGetProgramBuildInfo, program, devices[i],
                        CL_PROGRAM_BUILD_STATUS),
                  CL_BUILD_SUCCESS);
    }
}

TEST(a_bad_thread_count_is_ignored, .settings = "WEFT_THREADS=-3")
{
    EXPECT_GE(compute_units(test_device()), 1);
    EXPECT_LE(compute_units(test_device()), 1024);
}

TEST(contexts_check_their_properties)
{
    cl_device_id device = test_device();
    cl_context_properties list[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)test_platform(),
                                    CL_CONTEXT_INTEROP_USER_SYNC, CL_TRUE, 0};
    cl_context context = CREATE(clCreateContextFromType, list, CL_DEVICE_TYPE_CPU, NULL, NULL);
    cl_context_properties kept[COUNT_OF(list)];
    EXPECT_CL(clGetContextInfo(context, CL_CONTEXT_PROPERTIES, sizeof kept, kept, NULL));
    EXPECT_ARRAY(kept, list, COUNT_OF(list));

    EXPECT_REFUSAL(CL_DEVICE_NOT_FOUND, clCreateContextFromType, list, CL_DEVICE_TYPE_GPU, NULL,
                   NULL);
    EXPECT_REFUSAL(CL_INVALID_VALUE, clCreateContext, list, 1, &device, NULL, &device);
    list[3] = 2;
    EXPECT_REFUSAL(CL_INVALID_PROPERTY, clCreateContext, list, 1, &device, NULL, NULL);
    list[2] = list[0];
    list[3] = list[1];
    EXPECT_REFUSAL(CL_INVALID_PROPERTY, clCreateContext, list, 1, &device, NULL, NULL);
}

static char farewells[4];

static void CL_CALLBACK note_farewell(cl_context context, void *letter)
{
    (void)context;
    farewells[strlen(farewells)] = *(char *)letter;
}

TEST(a_context_lives_until_its_last_object_goes)
{
    cl_device_id device = test_device();
    cl_context context = CREATE(clCreateContext, NULL, 1, &device, NULL, NULL);
    cl_command_queue queue = CREATE(clCreateCommandQueue, context, device, 0);
    cl_event event;
    EXPECT_CL(clEnqueueMarker(queue, &event));
    EXPECT_CL(clSetContextDestructorCallback(context, note_farewell, "a"));
    EXPECT_CL(clSetContextDestructorCallback(context, note_farewell, "b"));
    EXPECT_CL(clReleaseContext(context));
    EXPECT_CL_ERROR(clReleaseContext(context), CL_INVALID_CONTEXT);
    EXPECT_CL(clReleaseCommandQueue(queue));

    /* Bindings retain whatever a query gives them. */
    EXPECT_CL(clRetainContext(QUERY(cl_context, clGetEventInfo, event, CL_EVENT_CONTEXT)));
    EXPECT_CL(clReleaseEvent(event));
    EXPECT_STRING(farewells, "");
    EXPECT_CL(clReleaseContext(context));
    EXPECT_STRING(farewells, "ba");
}

static void CL_CALLBACK keep_message(const char *message, const void *details, size_t size,
                                     void *kept)
{
    (void)details, (void)size;
    *(char **)kept = test_format("%s", message);
}

TEST(errors_explain_themselves, .settings = "WEFT_LOG=error")
{
    const char *expected =
        "CL_INVALID_VALUE: 8 bytes at offset 60 do not fit in buffer, which has 64";
    char *message = NULL, bytes[8];
    cl_device_id device = test_device();
    cl_context context = CREATE(clCreateContext, NULL, 1, &device, keep_message, (void *)&message);
    cl_command_queue queue = CREATE(clCreateCommandQueue, context, device, 0);
    cl_mem buffer = CREATE(clCreateBuffer, context, 0, 64, NULL);
    EXPECT(freopen("log", "wb", stderr) != NULL);
    EXPECT_CL_ERROR(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 60, 8, bytes, NO_EVENTS),
                    CL_INVALID_VALUE);
    EXPECT_EQ(fflush(stderr), 0);
    EXPECT_STRING(message, expected);
    EXPECT_STRING(test_read_and_close(test_open_file("log", "rt"), NULL),
                  test_format("weft: %s\n", expected));
}

TEST(errors_are_not_printed_unasked)
{
    cl_device_id device = test_device();
    EXPECT(freopen("log", "wb", stderr) != NULL);
    EXPECT_CL_ERROR(clGetDeviceInfo(device, 0, 0, NULL, NULL), CL_INVALID_VALUE);
    EXPECT_EQ(fflush(stderr), 0);
    EXPECT_STRING(test_read_file("log", NULL), "");
}

TEST(a_handle_of_the_wrong_kind_is_refused)
{
    void *context = test_context(), *queue = test_queue();
    EXPECT_CL_ERROR(clRetainMemObject(context), CL_INVALID_MEM_OBJECT);
    EXPECT_CL_ERROR(clFinish(context), CL_INVALID_COMMAND_QUEUE);
    EXPECT_CL_ERROR(clReleaseEvent(queue), CL_INVALID_EVENT);
    EXPECT_CL_ERROR(clRetainSampler(queue), CL_INVALID_SAMPLER);
    EXPECT_CL_ERROR(clRetainDevice(queue), CL_INVALID_DEVICE);
    EXPECT_CL_ERROR(clRetainContext(queue), CL_INVALID_CONTEXT);
}

static bool lists_language(cl_version version)
{
    cl_name_version all[16] = {0};
    EXPECT_CL(
        clGetDeviceInfo(test_device(), CL_DEVICE_OPENCL_C_ALL_VERSIONS, sizeof all, all, NULL));
    for (size_t i = 0; i < COUNT_OF(all); i++)
        if (all[i].version == version)
            return true;
    return false;
}

TEST(opencl_c_2_0_is_listed)
{
    EXPECT(lists_language(CL_MAKE_VERSION(2, 0, 0)));
    EXPECT(lists_language(CL_MAKE_VERSION(3, 0, 0)));
    EXPECT_CONTAINS(device_text(CL_DEVICE_OPENCL_C_VERSION), "OpenCL C 1.2 ");
}

static void stand_in_for_version(const char *version)
{
    FILE *listing = fopen("device", "w");
    EXPECT(listing != NULL);
    fprintf(listing,
            "Device Name old\nDevice Type GPU\nDevice Version OpenCL %s\n"
            "Max work group size 256\nMax work item sizes 256x256x64\nLocal memory size 32768\n"
            "Max memory allocation 134217728\nMax constant buffer size 65536\n"
            "Device Extensions cl_khr_byte_addressable_store\n",
            version);
    EXPECT_EQ(fclose(listing), 0);
}

TEST(a_device_of_opencl_2_has_that_language, .settings = "WEFT_AS=device")
{
    stand_in_for_version("2.1");
    EXPECT(lists_language(CL_MAKE_VERSION(2, 0, 0)));
    EXPECT_CONTAINS(device_text(CL_DEVICE_OPENCL_C_VERSION), "OpenCL C 2.0 ");
}

TEST(a_stand_in_describes_arguments_only_if_asked_to, .settings = "WEFT_AS=device")
{
    stand_in_for_version("3.0");
    EXPECT_CL_ERROR(clGetKernelArgInfo(test_kernel("kernel void k(int n) {}", ""), 0,
                                       CL_KERNEL_ARG_NAME, 0, NULL, NULL),
                    CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
}

TEST(what_the_device_lacks_cannot_be_reached, .settings = "WEFT_AS=device")
{
    enum { DEVICE_PRIVATE_ADDRESS = 0x5000, DEVICE_POINTERS = 0x5002 };
    stand_in_for_version("3.0");
    EXPECT(!lists_language(CL_MAKE_VERSION(2, 0, 0)));
    const char *const absent[] = {"clHostMemAllocINTEL", "clCreateCommandBufferKHR",
                                  "clSetKernelArgDevicePointerEXT"};
    for (size_t i = 0; i < COUNT_OF(absent); i++)
        EXPECT_POINTER(clGetExtensionFunctionAddressForPlatform(test_platform(), absent[i]), NULL);
    const cl_mem_properties addressed[] = {DEVICE_PRIVATE_ADDRESS, CL_TRUE, 0};
    EXPECT_REFUSAL(CL_INVALID_OPERATION, clCreateBufferWithProperties, test_context(), addressed, 0,
                   4, NULL);
    EXPECT_CL_ERROR(
        clSetKernelExecInfo(test_kernel("kernel void k() {}", ""), DEVICE_POINTERS, 0, NULL),
        CL_INVALID_OPERATION);
}

TEST(uuids_are_well_formed_and_differ)
{
    typedef struct {
        cl_uchar bytes[CL_UUID_SIZE_KHR];
    } uuid;
    uuid device = QUERY(uuid, clGetDeviceInfo, test_device(), CL_DEVICE_UUID_KHR);
    uuid driver = QUERY(uuid, clGetDeviceInfo, test_device(), CL_DRIVER_UUID_KHR);
    uuid again = QUERY(uuid, clGetDeviceInfo, test_device(), CL_DEVICE_UUID_KHR);
    EXPECT_ARRAY(again.bytes, device.bytes, CL_UUID_SIZE_KHR);
    EXPECT_NE(memcmp(&device, &driver, sizeof device), 0);
    EXPECT_EQ(device.bytes[6] >> 4, 8);
    EXPECT_EQ(device.bytes[8] >> 6, 2);
    EXPECT_EQ(QUERY(cl_bool, clGetDeviceInfo, test_device(), CL_DEVICE_LUID_VALID_KHR), CL_FALSE);
}

TEST(the_device_and_the_host_share_a_timer)
{
    cl_ulong before, device, host, after;
    EXPECT_CL(clGetHostTimer(test_device(), &before));
    EXPECT_CL(clGetDeviceAndHostTimer(test_device(), &device, &host));
    EXPECT_CL(clGetHostTimer(test_device(), &after));
    EXPECT_LE(before, host);
    EXPECT_EQ(device, host);
    EXPECT_LE(host, after);
    EXPECT_CL_ERROR(clGetDeviceAndHostTimer(test_device(), NULL, &host), CL_INVALID_VALUE);
}
