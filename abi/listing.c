/* The built-in profiles. Each is a common device of its maker's, rather than any one model. */
#include "abi/listing.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define KIB UINT64_C(1024)
#define GIB (UINT64_C(1) << 30)

enum { TYPICAL, NVIDIA, AMD, INTEL, MALI, APPLE, PROFILE_COUNT };
enum { GPU = 1 << 2, UNLISTED = -1 };

static const struct {
    enum weft_listed field;
    int64_t values[PROFILE_COUNT];
} limits[] = {
#define ROW(field, ...)      \
    {                        \
        WEFT_LISTED_##field, \
        {                    \
            __VA_ARGS__      \
        }                    \
    }
    /* clang-format off */
    /*                      gpu       nvidia    amd       intel     mali      apple */
    ROW(TYPE,               GPU,      GPU,      GPU,      GPU,      GPU,      GPU),
    ROW(VERSION,            310,      300,      200,      300,      300,      120),
    ROW(PLATFORM_VERSION,   310,      300,      210,      300,      300,      120),
    ROW(OUT_OF_ORDER,       1,        1,        0,        1,        1,        0),
    ROW(NATIVE_KERNELS,     1,        0,        0,        0,        0,        0),
    ROW(PARTITIONS,         1,        0,        0,        0,        0,        0),
    ROW(DENORMALS,          1,        1,        1,        1,        1,        0),
    ROW(EXACT_DIVISION,     1,        1,        1,        1,        0,        1),
    ROW(GROUP_SIZE,         1024,     1024,     256,      256,      512,      256),
    ROW(ITEMS_X,            1024,     1024,     1024,     256,      512,      256),
    ROW(ITEMS_Y,            1024,     1024,     1024,     256,      512,      256),
    ROW(ITEMS_Z,            64,       64,       1024,     256,      512,      256),
    ROW(WARP_SIZE,          32,       32,       64,       0,        16,       32),
    ROW(SUB_GROUP_SIZES,    0,        0,        0,        8+16+32,  0,        0),
    ROW(NON_UNIFORM_GROUPS, 1,        0,        1,        1,        1,        0),
    ROW(GLOBAL_BYTES,       8 * GIB,  8 * GIB,  8 * GIB,  6 * GIB,  4 * GIB,  10 * GIB),
    ROW(ALLOCATION_BYTES,   2 * GIB,  2 * GIB,  6 * GIB,  2 * GIB,  1 * GIB,  2 * GIB),
    ROW(LOCAL_BYTES,        48 * KIB, 48 * KIB, 64 * KIB, 64 * KIB, 32 * KIB, 32 * KIB),
    ROW(CONSTANT_BYTES,     64 * KIB, 64 * KIB, 6 * GIB,  2 * GIB,  64 * KIB, 1 * GIB),
    ROW(CONSTANT_ARGUMENTS, 8,        9,        8,        8,        8,        31),
    ROW(PARAMETER_BYTES,    UNLISTED, 4352,     1024,     2048,     1024,     4096),
    ROW(ALIGNMENT_BITS,     4096,     4096,     1024,     1024,     1024,     32768),
    ROW(UNIFIED_MEMORY,     0,        0,        0,        1,        1,        1),
    ROW(SVM_COARSE,         1,        1,        1,        1,        1,        0),
    ROW(SVM_FINE,           0,        0,        1,        0,        0,        0),
    ROW(IMAGES,             1,        1,        1,        1,        1,        1),
    ROW(PITCH_PIXELS,       UNLISTED, UNLISTED, 256,      4,        64,       256),
    ROW(WRITE_IMAGES,       UNLISTED, 32,       8,        128,      64,       8),
    ROW(SAMPLERS,           UNLISTED, 32,       16,       16,       16,       32),
/* clang-format on */
#undef ROW
};

#define COMMON                                                              \
    " cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics"       \
    " cl_khr_global_int32_extended_atomics cl_khr_local_int32_base_atomics" \
    " cl_khr_local_int32_extended_atomics cl_khr_3d_image_writes"
#define LONG_ATOMICS " cl_khr_int64_base_atomics cl_khr_int64_extended_atomics"
#define MORE_IMAGES " cl_khr_image2d_from_buffer cl_khr_depth_images"
#define SUB_GROUPS                                                             \
    " cl_khr_subgroups cl_khr_subgroup_extended_types cl_khr_subgroup_ballot"  \
    " cl_khr_subgroup_non_uniform_vote cl_khr_subgroup_non_uniform_arithmetic" \
    " cl_khr_subgroup_shuffle cl_khr_subgroup_shuffle_relative"                \
    " cl_khr_subgroup_clustered_reduce"
#define FEATURES_OF_2_0                                                           \
    " __opencl_c_atomic_order_acq_rel __opencl_c_atomic_order_seq_cst"            \
    " __opencl_c_atomic_scope_device __opencl_c_atomic_scope_all_devices"         \
    " __opencl_c_generic_address_space __opencl_c_program_scope_global_variables" \
    " __opencl_c_read_write_images __opencl_c_work_group_collective_functions"

static const struct {
    const char *name, *names;
} profiles[PROFILE_COUNT] = {
    [TYPICAL] = {"gpu", ""},
    [NVIDIA] = {"nvidia", COMMON LONG_ATOMICS " cl_khr_fp64 cl_khr_gl_sharing cl_khr_device_uuid"},
    [AMD] = {"amd", COMMON LONG_ATOMICS MORE_IMAGES
             " cl_khr_fp64 cl_khr_fp16 cl_khr_subgroups cl_khr_gl_sharing"},
    [INTEL] = {"intel", COMMON LONG_ATOMICS MORE_IMAGES SUB_GROUPS FEATURES_OF_2_0
               " cl_khr_fp16 cl_khr_il_program cl_khr_create_command_queue cl_khr_device_uuid"
               " cl_intel_subgroups cl_intel_required_subgroup_size"
               " cl_intel_unified_shared_memory"},
    [MALI] = {"mali", COMMON LONG_ATOMICS MORE_IMAGES SUB_GROUPS FEATURES_OF_2_0
              " cl_khr_fp16 cl_khr_il_program cl_khr_create_command_queue"},
    [APPLE] = {"apple", COMMON MORE_IMAGES},
};

bool weft_listing_from_profile(struct weft_listing *listing, const char *source)
{
    int profile = 0;
    while (profile < PROFILE_COUNT && strcmp(source, profiles[profile].name) != 0)
        profile++;
    struct stat status;
    if (profile == PROFILE_COUNT ||
        (profile != TYPICAL && stat(source, &status) == 0 && !S_ISDIR(status.st_mode)))
        return false;
    memset(listing, 0, sizeof *listing);
    snprintf(listing->name, sizeof listing->name, "%s", source);
    snprintf(listing->names, sizeof listing->names, "%s", profiles[profile].names);
    for (size_t i = 0; i < sizeof limits / sizeof *limits; i++) {
        int64_t value = limits[i].values[profile];
        listing->fields[limits[i].field].is_listed = value != UNLISTED;
        listing->fields[limits[i].field].value = value != UNLISTED ? (uint64_t)value : 0;
    }
    return true;
}

bool weft_listing_names(const struct weft_listing *listing, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = listing->names; (at = strstr(at, name)); at += length)
        if (at[-1] == ' ' && at[length] <= ' ')
            return true;
    return false;
}
