#include "icd/names.h"

#include "runtime/core/device.h"

#include <stdio.h>
#include <string.h>

cl_int weft_info_version(const struct weft_info *out, const char *subject, cl_version version)
{
    char text[64];
    (void)snprintf(text, sizeof text, "%s %u.%u Weft " WEFT_VERSION, subject,
                   CL_VERSION_MAJOR(version), CL_VERSION_MINOR(version));
    return weft_info_string(out, text);
}

static size_t list_features(bool extensions, cl_name_version list[WEFT_FEATURE_COUNT])
{
    size_t count = 0;
    for (enum weft_feature_id id = 0; id < WEFT_FEATURE_COUNT; id++) {
        if (!weft_has_feature(id) || !weft_feature_is_listed(id) ||
            weft_feature_is_extension(id) != extensions)
            continue;
        list[count] = (cl_name_version){.version = weft_features[id].version};
        (void)snprintf(list[count++].name, sizeof list->name, "%s", weft_features[id].name);
    }
    return count;
}

cl_int weft_info_extension_names(const struct weft_info *out)
{
    cl_name_version list[WEFT_FEATURE_COUNT];
    char text[WEFT_FEATURE_COUNT * sizeof list->name] = "", *end = text;
    for (size_t i = 0, count = list_features(true, list); i < count; i++)
        end = stpcpy(stpcpy(end, i ? " " : ""), list[i].name);
    return weft_info_string(out, text);
}

cl_int weft_info_extensions(const struct weft_info *out)
{
    cl_name_version list[WEFT_FEATURE_COUNT];
    return weft_info_array(out, list, list_features(true, list));
}

cl_int weft_info_language_features(const struct weft_info *out)
{
    cl_name_version list[WEFT_FEATURE_COUNT];
    return weft_info_array(out, list, list_features(false, list));
}

static cl_int answer_one_type(const struct weft_info *out, cl_uint name,
                              enum weft_feature_id extension, enum weft_feature_id provider,
                              cl_uint type)
{
    return weft_has_feature(extension) ? weft_info_array(out, &type, weft_has_feature(provider))
                                       : weft_info_unknown(out, name);
}

cl_int weft_info_sharing(const struct weft_info *out, cl_platform_info name)
{
    switch (name) {
    case CL_PLATFORM_SEMAPHORE_TYPES_KHR:
        return answer_one_type(out, name, WEFT_cl_khr_semaphore, WEFT_cl_khr_semaphore,
                               CL_SEMAPHORE_TYPE_BINARY_KHR);
    case CL_PLATFORM_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR:
    case CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR:
        return answer_one_type(out, name, WEFT_cl_khr_external_semaphore,
                               WEFT_cl_khr_external_semaphore_opaque_fd,
                               CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR);
    case CL_PLATFORM_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR:
        return answer_one_type(out, name, WEFT_cl_khr_external_memory,
                               WEFT_cl_khr_external_memory_opaque_fd,
                               CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR);
    default: return weft_info_unknown(out, name);
    }
}
