/* A real device's limits, read from the saved output of clinfo, for Weft to stand in for it. */
#ifndef WEFT_ABI_LISTING_H
#define WEFT_ABI_LISTING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define WEFT_MAX_LISTING_BYTES (4 << 20)

enum weft_listed {
    WEFT_LISTED_TYPE,    /* a cl_device_type */
    WEFT_LISTED_VERSION, /* 120, 300 */
    WEFT_LISTED_GROUP_SIZE,
    WEFT_LISTED_ITEMS_X,
    WEFT_LISTED_ITEMS_Y,
    WEFT_LISTED_ITEMS_Z,
    WEFT_LISTED_WARP_SIZE,
    WEFT_LISTED_INTEL_SUB_GROUP_SIZE, /* the first of several */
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
    WEFT_LISTED_READ_IMAGES,
    WEFT_LISTED_WRITE_IMAGES,
    WEFT_LISTED_SAMPLERS,
    WEFT_LISTED_COUNT
};

struct weft_listing {
    char name[128];
    bool has[WEFT_LISTED_COUNT];
    uint64_t values[WEFT_LISTED_COUNT];
    /* Extensions and OpenCL C features, each after a space. Empty means all that Weft has. */
    char names[16384];
    char fault[512]; /* why it could not be read */
};

/* `source` is "gpu" or the path of a file. `choice` is null for the first GPU, or failing that the
 * first device; or a device's number, from 0; or a part of its name. */
bool weft_listing_load(struct weft_listing *listing, const char *source, const char *choice);

/* Safe on any bytes. It overwrites them, and the one after. */
bool weft_listing_parse(struct weft_listing *listing, char *bytes, size_t size, const char *choice);

bool weft_listing_names(const struct weft_listing *listing, const char *name);

#endif
