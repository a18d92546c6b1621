#include "runtime/core/device.h"

#include "abi/limits.h"
#include "runtime/base/trace.h"
#include "runtime/core/stand_in.h"
#include "runtime/os/sync.h"

#include <stdlib.h>
#include <string.h>

#define MEBIBYTE (UINT64_C(1) << 20)

static struct weft_limits limits = {
    .type = CL_DEVICE_TYPE_CPU,
    .version = CL_MAKE_VERSION(3, 1, 0),
    .non_uniform_groups = true,
    .svm = CL_DEVICE_SVM_COARSE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_BUFFER |
           CL_DEVICE_SVM_FINE_GRAIN_SYSTEM | CL_DEVICE_SVM_ATOMICS,

    .work_group_size = WEFT_MAX_WORK_GROUP_SIZE,
    .work_item_sizes = {WEFT_MAX_WORK_GROUP_SIZE, WEFT_MAX_WORK_GROUP_SIZE,
                        WEFT_MAX_WORK_GROUP_SIZE},
    .sub_group_size = WEFT_DEFAULT_SUB_GROUP_SIZE,
    .parameter_bytes = 4096,
    .printf_bytes = 16 * MEBIBYTE,

    .local_bytes = WEFT_MAX_LOCAL_BYTES,
    .constant_bytes = 4 * MEBIBYTE,
    .constant_arguments = 64,
    .global_variable_bytes = 4 * MEBIBYTE,
    .base_alignment = WEFT_ALIGNMENT,

    .image2d_size = {16384, 16384},
    .image3d_size = {2048, 2048, 2048},
    .image_layers = 2048,
    .image_pitch_alignment = 1,
    .image_base_alignment = 1,
    .read_images = 128,
    .write_images = 64,
    .read_write_images = 64,
    .samplers = 32,

    .pipe_arguments = 16,
    .pipe_packet_bytes = 1024,
};

static struct _cl_platform_id platform;
static struct _cl_device_id root_device;

static void set_memory_limits(void)
{
    limits.global_bytes = weft_device_memory_bytes();
    limits.allocation_bytes = limits.global_bytes / 2;
    /* The largest pixel has 16 bytes, and sampling counts pixels in an int. */
    uint64_t pixels = limits.allocation_bytes / 16;
    limits.image_buffer_pixels = pixels < 128 * MEBIBYTE ? pixels : 128 * MEBIBYTE;
}

static void set_up(void)
{
    set_memory_limits();
    for (size_t i = 0; i < WEFT_FEATURE_COUNT; i++)
        limits.features[i] = weft_feature_works(i);

    weft_stand_in(&limits);
    weft_trace_set_up();

    /* Neither is ever destroyed: nothing releases the reference that they start with. */
    weft_object_init(&platform.object, WEFT_PLATFORM, NULL);
    weft_object_init(&root_device.object, WEFT_DEVICE, NULL);
    root_device.limits = &limits;
    root_device.compute_units = weft_compute_units();
}

cl_device_id weft_root_device(void)
{
    static struct weft_once once;
    weft_once(&once, set_up);
    return &root_device;
}

cl_platform_id weft_platform(void)
{
    weft_root_device();
    return &platform;
}

const struct weft_limits *weft_limits(void)
{
    return weft_root_device()->limits;
}

static void destroy_partition(void *object)
{
    cl_device_id device = object;
    weft_unref(device->parent);
    weft_object_free(device);
}

cl_device_id weft_device_partition(cl_device_id parent, cl_uint compute_units,
                                   const cl_device_partition_property *partition, size_t length)
{
    cl_device_id device = malloc(sizeof *device + length * sizeof *partition);
    if (!device)
        return NULL;
    weft_object_init(&device->object, WEFT_DEVICE, destroy_partition);
    device->limits = parent->limits;
    device->compute_units = compute_units;
    device->parent = weft_ref(parent);
    device->partition_length = length;
    /* Applications often leave out the zero that follows a list of counts. */
    memcpy(device->partition, partition, (length - 1) * sizeof *partition);
    device->partition[length - 1] = 0;
    return device;
}
