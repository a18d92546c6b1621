#include "runtime/core/stand_in.h"

#include "abi/limits.h"
#include "abi/listing.h"
#include "runtime/base/settings.h"

#include <stdio.h>
#include <string.h>

static struct weft_listing listing;
static char fault[sizeof listing.fault + 256];

#define LISTED(field) listing.values[WEFT_LISTED_##field]
#define LOWER(limit, field) \
    ((limit) = LISTED(field) && LISTED(field) < (limit) ? LISTED(field) : (limit))

static cl_uint sub_group_size(cl_uint usual)
{
    /* Intel's GPUs pick a size for each kernel, and the usual one is among their choices. */
    uint64_t size = LISTED(WARP_SIZE)              ? LISTED(WARP_SIZE)
                    : LISTED(INTEL_SUB_GROUP_SIZE) ? usual
                                                   : LISTED(GROUP_MULTIPLE);
    bool is_offered = size >= 8 && size <= WEFT_MAX_SUB_GROUP_SIZE && !(size & (size - 1));
    return is_offered ? (cl_uint)size : usual;
}

static void lower_sizes(struct weft_limits *limits)
{
    LOWER(limits->work_group_size, GROUP_SIZE);
    for (int axis = 0; axis < 3; axis++) {
        LOWER(limits->work_item_sizes[axis], GROUP_SIZE);
        LOWER(limits->work_item_sizes[axis], ITEMS_X + axis);
        LOWER(limits->image3d_size[axis], 3D_WIDTH + axis);
    }
    LOWER(limits->global_bytes, GLOBAL_BYTES);
    LOWER(limits->allocation_bytes, ALLOCATION_BYTES);
    LOWER(limits->local_bytes, LOCAL_BYTES);
    LOWER(limits->constant_bytes, CONSTANT_BYTES);
    LOWER(limits->constant_arguments, CONSTANT_ARGUMENTS);
    LOWER(limits->parameter_bytes, PARAMETER_BYTES);
    LOWER(limits->image2d_size[0], 2D_WIDTH);
    LOWER(limits->image2d_size[1], 2D_HEIGHT);
    LOWER(limits->image_buffer_pixels, BUFFER_PIXELS);
    LOWER(limits->image_layers, LAYERS);
    LOWER(limits->read_images, READ_IMAGES);
    LOWER(limits->write_images, WRITE_IMAGES);
    LOWER(limits->samplers, SAMPLERS);
    uint64_t alignment = LISTED(ALIGNMENT_BITS) / 8;
    if (alignment > limits->base_alignment && alignment <= UINT32_MAX / 8)
        limits->base_alignment = (cl_uint)alignment;
}

/* Before OpenCL 3.0 there was no list of features: they came with an extension or a version. */
static bool is_implied(enum weft_feature_id feature)
{
    switch (feature) {
    case WEFT___opencl_c_int64: return true;
    case WEFT___opencl_c_images: return LISTED(IMAGES);
    case WEFT___opencl_c_fp64: return weft_listing_names(&listing, "cl_khr_fp64");
    case WEFT___opencl_c_3d_image_writes:
        return weft_listing_names(&listing, "cl_khr_3d_image_writes");
    case WEFT___opencl_c_read_write_images: return LISTED(IMAGES) && LISTED(VERSION) / 100 == 2;
    case WEFT___opencl_c_subgroups:
        return weft_listing_names(&listing, "cl_khr_subgroups") ||
               (LISTED(VERSION) > 200 && LISTED(VERSION) < 300);
    case WEFT___opencl_c_atomic_order_acq_rel:
    case WEFT___opencl_c_atomic_order_seq_cst:
    case WEFT___opencl_c_atomic_scope_device:
    case WEFT___opencl_c_atomic_scope_all_devices:
    case WEFT___opencl_c_generic_address_space:
    case WEFT___opencl_c_program_scope_global_variables:
    case WEFT___opencl_c_work_group_collective_functions:
    case WEFT___opencl_c_device_enqueue:
    case WEFT___opencl_c_pipes: return LISTED(VERSION) / 100 == 2;
    default: return feature == WEFT_cl_khr_icd;
    }
}

static void lower_features(struct weft_limits *limits)
{
    cl_version version = CL_MAKE_VERSION(LISTED(VERSION) / 100, LISTED(VERSION) / 10 % 10, 0);
    limits->version = version < limits->version ? version : limits->version;
    limits->non_uniform_groups &= LISTED(NON_UNIFORM_GROUPS) || LISTED(VERSION) / 100 == 2;
    for (int bit = 0; bit < 4; bit++)
        if (!LISTED(SVM_COARSE + bit))
            limits->svm &= ~((cl_device_svm_capabilities)1 << bit);
    for (int i = 0; listing.names[0] && i < WEFT_FEATURE_COUNT; i++)
        limits->features[i] &= weft_listing_names(&listing, weft_features[i].name) || is_implied(i);
}

void weft_stand_in(struct weft_limits *limits)
{
    const char *source = weft_setting(WEFT_SETTING_AS);
    if (!source)
        return;
    if (!weft_listing_load(&listing, source, weft_setting(WEFT_SETTING_AS_DEVICE))) {
        snprintf(fault, sizeof fault, "WEFT_AS cannot use %.200s: %s", source, listing.fault);
        return;
    }
    limits->is_stand_in = true;
    limits->type = LISTED(TYPE);
    limits->sub_group_size = sub_group_size(limits->sub_group_size);
    limits->has_own_memory = listing.has[WEFT_LISTED_UNIFIED_MEMORY]
                                 ? !LISTED(UNIFIED_MEMORY)
                                 : limits->type != CL_DEVICE_TYPE_CPU;
    lower_sizes(limits);
    lower_features(limits);
}

const char *weft_stand_in_fault(void)
{
    weft_root_device();
    return fault[0] ? fault : NULL;
}
