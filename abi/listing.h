/* The limits of another device, for Weft to stand in for it: from a built-in profile, or as the
 * compiler has read them from the saved output of clinfo. */
#ifndef WEFT_ABI_LISTING_H
#define WEFT_ABI_LISTING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define WEFT_MAX_LISTING_BYTES (4 << 20)

enum weft_listed {
    WEFT_LISTED_TYPE,    /* a cl_device_type */
    WEFT_LISTED_VERSION, /* 120, 300 */
    WEFT_LISTED_PLATFORM_VERSION,
    WEFT_LISTED_EMBEDDED,
    WEFT_LISTED_ADDRESS_BITS,
    WEFT_LISTED_OUT_OF_ORDER,
    WEFT_LISTED_NATIVE_KERNELS,
    WEFT_LISTED_PARTITIONS,
    WEFT_LISTED_DENORMALS,      /* of floats */
    WEFT_LISTED_EXACT_DIVISION, /* likewise, and square roots */
    WEFT_LISTED_GROUP_SIZE,
    WEFT_LISTED_ITEMS_X,
    WEFT_LISTED_ITEMS_Y,
    WEFT_LISTED_ITEMS_Z,
    WEFT_LISTED_WARP_SIZE,
    WEFT_LISTED_SUB_GROUP_SIZES, /* powers of two, added up */
    WEFT_LISTED_GROUP_MULTIPLE,
    WEFT_LISTED_NON_UNIFORM_GROUPS,
    WEFT_LISTED_GLOBAL_BYTES,
    WEFT_LISTED_ALLOCATION_BYTES,
    WEFT_LISTED_LOCAL_BYTES,
    WEFT_LISTED_CONSTANT_BYTES,
    WEFT_LISTED_CONSTANT_ARGUMENTS,
    WEFT_LISTED_PARAMETER_BYTES,
    WEFT_LISTED_ALIGNMENT_BITS,
    WEFT_LISTED_UNIFIED_MEMORY,
    WEFT_LISTED_SVM_COARSE, /* these four are in the order of their bits */
    WEFT_LISTED_SVM_FINE,
    WEFT_LISTED_SVM_SYSTEM,
    WEFT_LISTED_SVM_ATOMICS,
    WEFT_LISTED_IMAGES,
    WEFT_LISTED_2D_WIDTH,
    WEFT_LISTED_2D_HEIGHT,
    WEFT_LISTED_3D_WIDTH,
    WEFT_LISTED_3D_HEIGHT,
    WEFT_LISTED_3D_DEPTH,
    WEFT_LISTED_BUFFER_PIXELS,
    WEFT_LISTED_LAYERS,
    WEFT_LISTED_PITCH_PIXELS,
    WEFT_LISTED_READ_IMAGES,
    WEFT_LISTED_WRITE_IMAGES,
    WEFT_LISTED_SAMPLERS,
    WEFT_LISTED_PACKET_BYTES,
    WEFT_LISTED_COUNT
};

/* Plain data, which the compiler sends as it is. */
struct weft_listing {
    char name[256];
    struct {
        bool is_listed;
        uint64_t value;
    } fields[WEFT_LISTED_COUNT];
    /* Extensions and OpenCL C features, each after a space. Empty means all that Weft has. */
    char names[16384];
};

bool weft_listing_names(const struct weft_listing *listing, const char *name);

#define WEFT_PROFILE_NAMES "gpu, nvidia, amd, intel, mali, apple"

/* False if `source` names no profile. A file in the working folder hides any but "gpu". */
bool weft_listing_from_profile(struct weft_listing *listing, const char *source);

/* What Weft has and a device that it stands in for may not, besides extensions and features. */
enum weft_lack {
    WEFT_LACKS_OUT_OF_ORDER = 1 << 0,
    WEFT_LACKS_NATIVE_KERNELS = 1 << 1,
    WEFT_LACKS_PARTITIONS = 1 << 2,
    WEFT_LACKS_SUB_GROUP_SIZES = 8 | 16 | 32 | 64, /* each size is its own bit */
    WEFT_LACKS_DENORMALS = 1 << 7,
    WEFT_LACKS_EXACT_DIVISION = 1 << 8,
    WEFT_LACKS_WIDE_SIZES = 1 << 9, /* size_t has 32 bits */
    WEFT_LACKS_FULL_PROFILE = 1 << 10,
    WEFT_LACKS_LONG = 1 << 11,
    WEFT_LACKS_OVERLAPPING_MAPS = 1 << 12,
};

#endif
