/* The platform, its one CPU device, and that device's partitions. */
#ifndef WEFT_RUNTIME_CORE_DEVICE_H
#define WEFT_RUNTIME_CORE_DEVICE_H

#include "abi/listing.h"
#include "runtime/base/allowance.h"
#include "runtime/base/object.h"
#include "runtime/core/features.h"

/* What the device reports and enforces. Plain data: nothing else may hold a copy of a limit. */
struct weft_limits {
    cl_device_type type;
    bool is_stand_in;    /* for another device */
    bool has_own_memory; /* so it copies what CL_MEM_USE_HOST_PTR gives it */
    unsigned lacks;      /* weft_lack */
    cl_version version, platform_version;
    bool features[WEFT_FEATURE_COUNT];
    bool non_uniform_groups;
    cl_device_svm_capabilities svm;

    size_t work_group_size;
    size_t work_item_sizes[3];
    cl_uint sub_group_size; /* for kernels that ask for none */
    size_t parameter_bytes;
    size_t printf_bytes;

    cl_ulong global_bytes;
    cl_ulong allocation_bytes;
    cl_ulong local_bytes;
    cl_ulong constant_bytes;
    cl_uint constant_arguments;
    size_t global_variable_bytes;
    cl_uint base_alignment; /* of a sub-buffer's origin, in bytes */

    size_t image2d_size[2];
    size_t image3d_size[3];
    size_t image_buffer_pixels;
    size_t image_layers;
    cl_uint image_pitch_alignment; /* of an image made from a buffer, in pixels */
    cl_uint image_base_alignment;  /* likewise */
    cl_uint read_images, write_images, read_write_images, samplers;

    cl_uint pipe_arguments;
    cl_uint pipe_packet_bytes;
};

struct _cl_platform_id {
    struct weft_object object;
};

struct _cl_device_id {
    struct weft_object object;
    const struct weft_limits *limits; /* the same for the device and all its partitions */
    cl_uint compute_units;
    cl_device_id parent; /* null for the whole CPU */
    size_t partition_length;
    cl_device_partition_property partition[]; /* how it was made from its parent */
};

cl_platform_id weft_platform(void);
cl_device_id weft_root_device(void);
const struct weft_limits *weft_limits(void);

static inline bool weft_lacks(enum weft_lack lack)
{
    return weft_limits()->lacks & lack;
}

static inline bool weft_has_feature(enum weft_feature_id feature)
{
    return weft_limits()->features[feature];
}

/* Null if memory runs out. */
cl_device_id weft_device_partition(cl_device_id parent, cl_uint compute_units,
                                   const cl_device_partition_property *partition, size_t length);

#endif
