#include "runtime/core/features.h"

#include <string.h>

const struct weft_feature weft_features[WEFT_FEATURE_COUNT] = {
#define X(name, major, minor, patch) {#name, CL_MAKE_VERSION(major, minor, patch)},
    WEFT_FEATURES(X)
#undef X
};

bool weft_feature_is_extension(enum weft_feature_id feature)
{
    return !strncmp(weft_features[feature].name, "cl_", strlen("cl_"));
}

/* Khronos has published these, but its CTS fails a device that lists them. */
bool weft_feature_is_listed(enum weft_feature_id feature)
{
    return feature != WEFT_cl_khr_async_work_group_copy_fence &&
           feature != WEFT_cl_khr_spirv_extended_debug_info &&
           feature != WEFT_cl_khr_work_group_uniform_arithmetic;
}
