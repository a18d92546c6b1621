#include "runtime/core/features.h"

#include "runtime/os/host.h"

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

bool weft_feature_works(enum weft_feature_id feature)
{
    static const char *const sharing[] = {"cl_khr_gl_", "cl_khr_egl_", "cl_khr_external_"};
    for (size_t i = 0; i < sizeof sharing / sizeof *sharing; i++)
        if (!strncmp(weft_features[feature].name, sharing[i], strlen(sharing[i])))
            return weft_host_can_share;
    return true;
}

/* Khronos has published these, but its CTS fails a device that lists them. */
bool weft_feature_is_listed(enum weft_feature_id feature)
{
    return feature != WEFT_cl_khr_async_work_group_copy_fence &&
           feature != WEFT_cl_khr_spirv_extended_debug_info &&
           feature != WEFT_cl_khr_work_group_uniform_arithmetic;
}
