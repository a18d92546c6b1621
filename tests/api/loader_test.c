/* What a loader of cl_khr_icd 2.0 sees. Debian 12's is older, so these tests play its part. */
#include "tests/api/common.h"

#include <CL/cl_icd.h>

#define TAG ((void *)0x4F50454E434C3331)
enum { PLATFORM_UNLOADABLE = 0x0921 };

struct object {
    const cl_icd_dispatch *table;
    void *data;
};

static struct {
    void *library;
    void *(*find)(cl_platform_id, const char *);
    cl_int (*set_data)(cl_platform_id, void *);
    cl_platform_id platform;
} driver;

#define CORE(name) ((typeof(name) *)driver.find(driver.platform, #name))

static void open_driver(void)
{
    driver.library = test_open_library(test_library_path());
    void *(*find)(const char *) = test_find_symbol(driver.library, "clGetExtensionFunctionAddress");
    clIcdGetPlatformIDsKHR_fn list = find("clIcdGetPlatformIDsKHR");
    driver.find = find("clIcdGetFunctionAddressForPlatformKHR");
    driver.set_data = find("clIcdSetPlatformDispatchDataKHR");
    EXPECT_CL(list(1, &driver.platform, NULL));
}

static int count_tags(void)
{
    const cl_icd_dispatch *table = ((struct object *)driver.platform)->table;
    return ((void *)table->clGetPlatformIDs == TAG) + ((void *)table->clUnloadCompiler == TAG);
}

static void expect_objects_to_carry(void *data)
{
    cl_device_id device;
    EXPECT_CL(CORE(clGetDeviceIDs)(driver.platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    cl_context context = CREATE(CORE(clCreateContext), NULL, 1, &device, NULL, NULL);
    cl_command_queue queue = CREATE(CORE(clCreateCommandQueue), context, device, 0);
    cl_mem buffer = CREATE(CORE(clCreateBuffer), context, 0, 16 << 20, NULL);
    cl_event event;
    EXPECT_CL(CORE(clEnqueueFillBuffer)(queue, buffer, "x", 1, 0, 16 << 20, 0, NULL, &event));
    EXPECT_CL(CORE(clFinish)(queue));
    const void *objects[] = {driver.platform, device, context, queue, buffer, event};
    for (size_t i = 0; i < COUNT_OF(objects); i++)
        EXPECT_POINTER(((const struct object *)objects[i])->data, data);
}

TEST(objects_carry_the_loaders_dispatch_data)
{
    static int first, second;
    open_driver();
    EXPECT_EQ(count_tags(), 2);
    EXPECT_CL(driver.set_data(driver.platform, &first));
    expect_objects_to_carry(&first);
    EXPECT_CL(CORE(clUnloadCompiler)());
    EXPECT(driver.find(driver.platform, "clGetKernelSuggestedLocalWorkSize"));
    EXPECT_POINTER(driver.find(driver.platform, "clMakeTea"), NULL);

    /* The system's loader is older, and passes over the tags. */
    use_all_threads(test_queue());
    EXPECT_CL(clUnloadCompiler());
    EXPECT_CL(driver.set_data(driver.platform, &second));
    EXPECT_EQ(count_tags(), 0);
}

TEST(objects_from_an_older_loader_keep_the_table_untagged)
{
    if (((const struct object *)test_context())->data)
        test_skip("this loader has cl_khr_icd 2.0");
    open_driver();
    EXPECT_EQ(count_tags(), 0);
}

TEST(the_library_can_be_closed_while_its_threads_live_and_opened_again,
     .settings = "WEFT_THREADS=3")
{
    static int data;
    for (int round = 0; round < 3; round++) {
        open_driver();
        EXPECT_CL(driver.set_data(driver.platform, &data));
        expect_objects_to_carry(&data);
        EXPECT_EQ(QUERY(cl_bool, CORE(clGetPlatformInfo), driver.platform, PLATFORM_UNLOADABLE),
                  CL_TRUE);
        test_close_library(driver.library);
    }
}
