/* Memory from Mesa's lavapipe, and from another process. */
#include "tests/api/common.h"
#include "tests/harness/emulation.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vulkan/vulkan.h>

enum { DEVICE_LIST = 0x2051, IMMUTABLE = 1 << 6, COUNT = 1000, BYTES = COUNT * sizeof(cl_int) };
#define OPAQUE CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR
#define ACQUIRE \
    EXTENSION(clEnqueueAcquireExternalMemObjectsKHR_fn, "clEnqueueAcquireExternalMemObjectsKHR")
#define RELEASE \
    EXTENSION(clEnqueueReleaseExternalMemObjectsKHR_fn, "clEnqueueReleaseExternalMemObjectsKHR")
#define EXPECT_VK(call) EXPECT_EQ(call, VK_SUCCESS)

static VkDevice open_lavapipe(void)
{
    static VkInstance instance;
    static VkDevice device;
    if (device)
        return device;
    const VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                           .apiVersion = VK_API_VERSION_1_1};
    const VkInstanceCreateInfo instance_info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                                .pApplicationInfo = &application};
    const VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueCount = 1,
                                           .pQueuePriorities = &(float){1}};
    const VkDeviceCreateInfo device_info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
        .queueCreateInfoCount = 1,
        .pQueueCreateInfos = &queue,
        .enabledExtensionCount = 1,
        .ppEnabledExtensionNames = (const char *[]){VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME}};
    VkPhysicalDevice physical;
    setenv("VK_LOADER_DRIVERS_SELECT", "lvp_*", 1);
    VkResult result = vkCreateInstance(&instance_info, NULL, &instance);
    if (result == VK_ERROR_INCOMPATIBLE_DRIVER)
        test_lacks("Mesa's lavapipe");
    EXPECT_VK(result);
    EXPECT_VK(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &physical));
    EXPECT_VK(vkCreateDevice(physical, &device_info, NULL, &device));
    return device;
}

/* Sets *bytes to Vulkan's view of them. */
static int export_from_lavapipe(size_t size, void **bytes)
{
    VkDevice device = open_lavapipe();
    const VkExportMemoryAllocateInfo exported = {VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO,
                                                 NULL,
                                                 VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT};
    const VkMemoryAllocateInfo allocation = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &exported,
                                             size, 0};
    static VkDeviceMemory memory;
    EXPECT_VK(vkAllocateMemory(device, &allocation, NULL, &memory));
    EXPECT_VK(vkMapMemory(device, memory, 0, size, 0, bytes));
    const VkMemoryGetFdInfoKHR request = {VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR, NULL, memory,
                                          VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT};
    int file;
    EXPECT_VK(((PFN_vkGetMemoryFdKHR)vkGetDeviceProcAddr(device, "vkGetMemoryFdKHR"))(
        device, &request, &file));
    return file;
}

static int new_shared_file(size_t size, void **bytes)
{
    int file = memfd_create("test", 0);
    EXPECT_EQ(ftruncate(file, (off_t)size), 0);
    *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    EXPECT(*bytes != MAP_FAILED);
    return file;
}

static void run_on(cl_mem memory, const char *source, struct test_range range)
{
    EXPECT_CL(ACQUIRE(test_queue(), 1, &memory, NO_EVENTS));
    TEST_RUN(test_kernel(source, "-cl-std=CL3.0"), range, ARG_VALUE(cl_mem, memory));
    EXPECT_CL(RELEASE(test_queue(), 1, &memory, NO_EVENTS));
    EXPECT_CL(clFinish(test_queue()));
    EXPECT_CL(clReleaseMemObject(memory));
}

static void triple(int file)
{
    const cl_properties list[] = {DEVICE_LIST, (uintptr_t)test_device(), 0, OPAQUE, file, 0};
    cl_properties copy[COUNT_OF(list)];
    cl_mem buffer = CREATE(clCreateBufferWithProperties, test_context(), list, 0, BYTES, NULL);
    EXPECT_EQ(fcntl(file, F_GETFD), -1);
    EXPECT_CL(clGetMemObjectInfo(buffer, CL_MEM_PROPERTIES, sizeof copy, copy, NULL));
    EXPECT_ARRAY(copy, list, COUNT_OF(list));
    run_on(buffer, "kernel void k(global int *a) { a[get_global_id(0)] *= 3; }",
           RANGE_1D(COUNT, 0));
}

TEST(a_kernel_works_on_a_buffer_in_vulkans_memory)
{
    cl_int *values;
    int file = export_from_lavapipe(BYTES, (void **)&values);
    for (int i = 0; i < COUNT; i++)
        values[i] = i + 1;
    triple(file);
    for (int i = 0; i < COUNT; i++)
        EXPECT_EQ(values[i], 3 * i + 3);
}

TEST(a_kernel_works_on_an_image_in_vulkans_memory)
{
    enum { WIDTH = 5, HEIGHT = 3, PITCH = 16 };
    cl_int *pixels;
    const cl_properties list[] = {OPAQUE, export_from_lavapipe(BYTES, (void **)&pixels), 0};
    const cl_image_desc desc = {CL_MEM_OBJECT_IMAGE2D, WIDTH, HEIGHT,
                                .image_row_pitch = PITCH * sizeof *pixels};
    for (int i = 0; i < COUNT; i++)
        pixels[i] = i;
    run_on(CREATE(clCreateImageWithProperties, test_context(), list, 0,
                  &(cl_image_format){CL_R, CL_SIGNED_INT32}, &desc, NULL),
           SOURCE(kernel void k(read_write image2d_t image) {
               int2 at = (int2)(get_global_id(0), get_global_id(1));
               write_imagei(image, at, -read_imagei(image, at));
           }),
           RANGE_2D(WIDTH, HEIGHT, 0, 0));
    for (int i = 0; i < COUNT; i++)
        EXPECT_EQ(pixels[i], i % PITCH < WIDTH && i / PITCH < HEIGHT ? -i : i);
}

static void expect_vulkans_pitches(VkFormat format, cl_image_format same, cl_image_desc desc)
{
    bool is_3d = desc.image_type == CL_MEM_OBJECT_IMAGE3D, is_1d = !desc.image_height;
    const VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = is_3d   ? VK_IMAGE_TYPE_3D
                     : is_1d ? VK_IMAGE_TYPE_1D
                             : VK_IMAGE_TYPE_2D,
        .format = format,
        .extent = {desc.image_width, is_1d ? 1 : desc.image_height, is_3d ? desc.image_depth : 1},
        .mipLevels = 1,
        .arrayLayers = is_3d ? 1 : desc.image_array_size,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .tiling = VK_IMAGE_TILING_LINEAR,
        .usage = VK_IMAGE_USAGE_STORAGE_BIT};
    VkDevice device = open_lavapipe();
    VkImage vulkans;
    VkMemoryRequirements needs;
    VkSubresourceLayout layout;
    EXPECT_VK(vkCreateImage(device, &info, NULL, &vulkans));
    vkGetImageMemoryRequirements(device, vulkans, &needs);
    vkGetImageSubresourceLayout(
        device, vulkans, &(VkImageSubresource){.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT}, &layout);
    void *bytes;
    const cl_properties list[] = {OPAQUE, export_from_lavapipe(needs.size, &bytes), 0};
    cl_mem image = CREATE(clCreateImageWithProperties, test_context(), list, 0, &same, &desc, NULL);
    EXPECT_EQ(QUERY(size_t, clGetImageInfo, image, CL_IMAGE_ROW_PITCH), layout.rowPitch);
    EXPECT_EQ(QUERY(size_t, clGetImageInfo, image, CL_IMAGE_SLICE_PITCH),
              is_3d ? layout.depthPitch : layout.arrayPitch);
}

TEST(an_image_with_no_pitches_gets_those_of_vulkan)
{
    static const cl_image_desc shapes[] = {
        {CL_MEM_OBJECT_IMAGE1D_ARRAY, 21, .image_array_size = 3},
        {CL_MEM_OBJECT_IMAGE2D_ARRAY, 5, 3, .image_array_size = 2},
        {CL_MEM_OBJECT_IMAGE2D_ARRAY, 64, 8, .image_array_size = 2},
        {CL_MEM_OBJECT_IMAGE3D, 101, 9, .image_depth = 3},
    };
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        expect_vulkans_pitches(VK_FORMAT_R8_UNORM, (cl_image_format){CL_R, CL_UNORM_INT8},
                               shapes[i]);
        expect_vulkans_pitches(VK_FORMAT_R32_SINT, (cl_image_format){CL_R, CL_SIGNED_INT32},
                               shapes[i]);
        expect_vulkans_pitches(VK_FORMAT_R32G32B32A32_SFLOAT, (cl_image_format){CL_RGBA, CL_FLOAT},
                               shapes[i]);
    }
}

TEST(a_kernel_works_on_the_memory_of_another_process)
{
    cl_int *values;
    int file = new_shared_file(BYTES, (void **)&values), status;
    /* As lavapipe's header would start. */
    const cl_int first[] = {BYTES, 0, 128, 0};
    memcpy(values, first, sizeof first);
    pid_t child = fork();
    if (child == 0) {
        triple(file);
        _exit(42);
    }
    EXPECT_EQ(waitpid(child, &status, 0), child);
    EXPECT_EQ(WEXITSTATUS(status), 42);
    for (size_t i = 0; i < COUNT_OF(first); i++)
        EXPECT_EQ(values[i], 3 * first[i]);
}

TEST(memory_that_cannot_be_imported_is_refused_and_left_open)
{
    void *bytes;
    int file = new_shared_file(BYTES, &bytes), ends[2];
    int read_only = open(test_format("/proc/self/fd/%d", file), O_RDONLY);
    EXPECT_EQ(pipe(ends), 0);
    const struct {
        cl_int code;
        cl_mem_flags flags;
        size_t size;
        cl_properties list[6];
    } cases[] = {
        {CL_INVALID_BUFFER_SIZE, 0, BYTES + 1, {OPAQUE, file}},
        {CL_INVALID_VALUE, CL_MEM_ALLOC_HOST_PTR, 4, {OPAQUE, file}},
        {CL_INVALID_DEVICE, 0, 4, {OPAQUE, file, DEVICE_LIST, 8}},
        {CL_INVALID_PROPERTY, 0, 4, {DEVICE_LIST, (uintptr_t)test_device()}},
        {CL_INVALID_PROPERTY, 0, 4, {OPAQUE, ends[0]}},
        {CL_INVALID_PROPERTY, 0, 4, {OPAQUE, read_only}},
        {CL_INVALID_PROPERTY, 0, 4, {OPAQUE, -1}},
        {CL_INVALID_PROPERTY, 0, 4, {CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR, file}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_note("case %zu", i);
        EXPECT_REFUSAL(cases[i].code, clCreateBufferWithProperties, test_context(), cases[i].list,
                       cases[i].flags, cases[i].size, NULL);
    }
    EXPECT_EQ(close(file), 0);
    cl_mem plain = test_buffer(4, NULL);
    EXPECT_CL_ERROR(ACQUIRE(test_queue(), 1, &plain, NO_EVENTS), CL_INVALID_MEM_OBJECT);
    EXPECT_CL(clReleaseMemObject(CREATE(clCreateBufferWithProperties, test_context(),
                                        (const cl_properties[]){OPAQUE, read_only, 0}, IMMUTABLE,
                                        BYTES, NULL)));
}
