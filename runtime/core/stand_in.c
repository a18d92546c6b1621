#include "runtime/core/stand_in.h"

#include "abi/limits.h"
#include "runtime/base/settings.h"
#include "runtime/jit/request.h"
#include "runtime/os/stream.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct weft_listing listing;
static char fault[1024];

#define LISTED(field) listing.fields[WEFT_LISTED_##field].value
#define IS_DENIED(field) (listing.fields[WEFT_LISTED_##field].is_listed && !LISTED(field))
/* For limits that only a stand-in enforces, and that may therefore also rise. */
#define TAKE(limit, field)                                                                        \
    ((limit) = LISTED(field) && LISTED(field) == (__typeof__(limit))LISTED(field) ? LISTED(field) \
                                                                                  : (limit))
#define LOWER(limit, field) \
    ((limit) = LISTED(field) && LISTED(field) < (limit) ? LISTED(field) : (limit))

static void ask_compiler(struct weft_bytes bytes)
{
    struct weft_request request = {.kind = WEFT_REQUEST_LISTING,
                                   .source = bytes,
                                   .options = weft_setting(WEFT_SETTING_AS_DEVICE)};
    struct weft_answer answer;
    weft_request_answer(&request, NULL, WEFT_AWAITED, &answer);
    const struct weft_reply *reply = &answer.reply;
    if (reply->status == WEFT_REPLY_OK && reply->binary.size == sizeof listing)
        memcpy(&listing, reply->binary.data, sizeof listing);
    else
        snprintf(fault, sizeof fault, "%.*s", (int)strcspn(reply->log, "\n"),
                 *reply->log ? reply->log : "the compiler gave no answer");
    weft_answer_free(&answer);
}

static void load_listing(const char *path)
{
    FILE *file = weft_stream_open(path);
    char *bytes = file ? malloc(WEFT_MAX_LISTING_BYTES + 1) : NULL;
    size_t size = bytes ? fread(bytes, 1, WEFT_MAX_LISTING_BYTES + 1, file) : 0;
    if (!bytes || ferror(file))
        snprintf(fault, sizeof fault, "%s", strerror(errno));
    else if (size > WEFT_MAX_LISTING_BYTES)
        snprintf(fault, sizeof fault,
                 "it has over %d MiB, which is too much for the output of clinfo",
                 WEFT_MAX_LISTING_BYTES >> 20);
    else
        ask_compiler((struct weft_bytes){bytes, size});
    free(bytes);
    if (file)
        fclose(file);
}

static cl_uint sub_group_size(cl_uint usual)
{
    /* Intel's GPUs pick one of their sizes for each kernel. */
    uint64_t sizes = LISTED(SUB_GROUP_SIZES) & WEFT_LACKS_SUB_GROUP_SIZES;
    uint64_t size = LISTED(WARP_SIZE) ? LISTED(WARP_SIZE)
                    : sizes & usual   ? usual
                    : sizes           ? sizes & -sizes
                                      : LISTED(GROUP_MULTIPLE);
    bool is_offered = size >= 8 && size <= WEFT_MAX_SUB_GROUP_SIZE && !(size & (size - 1));
    return is_offered ? (cl_uint)size : usual;
}

static unsigned find_lacks(void)
{
    bool is_embedded = LISTED(EMBEDDED);
    /* The typical GPU serves programs that merely insist on a GPU, so it refuses little. */
    bool is_typical = !listing.names[0];
    uint64_t sizes = LISTED(SUB_GROUP_SIZES) & WEFT_LACKS_SUB_GROUP_SIZES;
    return (IS_DENIED(OUT_OF_ORDER) ? WEFT_LACKS_OUT_OF_ORDER : 0) |
           (IS_DENIED(NATIVE_KERNELS) ? WEFT_LACKS_NATIVE_KERNELS : 0) |
           (IS_DENIED(PARTITIONS) ? WEFT_LACKS_PARTITIONS : 0) |
           (IS_DENIED(DENORMALS) ? WEFT_LACKS_DENORMALS : 0) |
           (IS_DENIED(EXACT_DIVISION) ? WEFT_LACKS_EXACT_DIVISION : 0) |
           (sizes ? WEFT_LACKS_SUB_GROUP_SIZES & ~(unsigned)sizes : 0) |
           (LISTED(ADDRESS_BITS) == 32 ? WEFT_LACKS_WIDE_SIZES : 0) |
           (is_embedded ? WEFT_LACKS_FULL_PROFILE : 0) |
           (is_embedded && !weft_listing_names(&listing, "cles_khr_int64") ? WEFT_LACKS_LONG : 0) |
           (is_typical ? 0 : WEFT_LACKS_OVERLAPPING_MAPS);
}

static void take_sizes(struct weft_limits *limits)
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
    TAKE(limits->constant_bytes, CONSTANT_BYTES);
    TAKE(limits->constant_arguments, CONSTANT_ARGUMENTS);
    TAKE(limits->parameter_bytes, PARAMETER_BYTES);
    LOWER(limits->image2d_size[0], 2D_WIDTH);
    LOWER(limits->image2d_size[1], 2D_HEIGHT);
    LOWER(limits->image_buffer_pixels, BUFFER_PIXELS);
    LOWER(limits->image_layers, LAYERS);
    TAKE(limits->read_images, READ_IMAGES);
    TAKE(limits->write_images, WRITE_IMAGES);
    TAKE(limits->samplers, SAMPLERS);
    TAKE(limits->image_pitch_alignment, PITCH_PIXELS);
    LOWER(limits->pipe_packet_bytes, PACKET_BYTES);
    if (limits->constant_bytes > limits->allocation_bytes)
        limits->constant_bytes = limits->allocation_bytes;
    if (LISTED(ALIGNMENT_BITS) >= 8 && LISTED(ALIGNMENT_BITS) <= UINT32_MAX)
        limits->base_alignment = (cl_uint)(LISTED(ALIGNMENT_BITS) / 8);
}

/* Before OpenCL 3.0 there was no list of features: they came with an extension or a version. */
static bool is_implied(enum weft_feature_id feature)
{
    switch (feature) {
    case WEFT___opencl_c_int64: return !(find_lacks() & WEFT_LACKS_LONG);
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

static cl_version lower_version(cl_version own, uint64_t listed)
{
    cl_version version = CL_MAKE_VERSION(listed / 100, listed / 10 % 10, 0);
    return version < own ? version : own;
}

static void lower_features(struct weft_limits *limits)
{
    limits->platform_version = lower_version(
        limits->version,
        LISTED(PLATFORM_VERSION) > LISTED(VERSION) ? LISTED(PLATFORM_VERSION) : LISTED(VERSION));
    limits->version = lower_version(limits->version, LISTED(VERSION));
    limits->non_uniform_groups &= LISTED(NON_UNIFORM_GROUPS) || LISTED(VERSION) / 100 == 2;
    for (int bit = 0; bit < 4; bit++)
        if (!LISTED(SVM_COARSE + bit))
            limits->svm &= ~((cl_device_svm_capabilities)1 << bit);
    for (int i = 0; listing.names[0] && i < WEFT_FEATURE_COUNT; i++)
        limits->features[i] &= weft_listing_names(&listing, weft_features[i].name) || is_implied(i);
    /* Both would need the narrow size_t in more than the source. */
    if (limits->lacks & WEFT_LACKS_WIDE_SIZES)
        limits->features[WEFT_cl_khr_il_program] =
            limits->features[WEFT___opencl_c_device_enqueue] = false;
}

void weft_stand_in(struct weft_limits *limits)
{
    const char *source = weft_setting(WEFT_SETTING_AS);
    limits->platform_version = limits->version;
    if (source && !weft_listing_from_profile(&listing, source))
        load_listing(source);
    if (!source || fault[0])
        return;
    limits->lacks = find_lacks();
    limits->is_stand_in = true;
    limits->type = LISTED(TYPE);
    limits->sub_group_size = sub_group_size(limits->sub_group_size);
    limits->has_own_memory = listing.fields[WEFT_LISTED_UNIFIED_MEMORY].is_listed
                                 ? !LISTED(UNIFIED_MEMORY)
                                 : limits->type != CL_DEVICE_TYPE_CPU;
    take_sizes(limits);
    lower_features(limits);
}

const char *weft_stand_in_fault(void)
{
    weft_root_device();
    return fault[0] ? fault : NULL;
}
