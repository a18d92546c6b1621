/* The platform, and the three symbols through which an ICD loader finds it. */
#include "icd/api.h"
#include "icd/call_names.h"
#include "icd/check.h"
#include "icd/info.h"
#include "icd/names.h"
#include "icd/stand_in.h"
#include "runtime/os/registration.h"
#include "runtime/os/sync.h"
#include "runtime/sanitize/install.h"

#include <assert.h>
#include <string.h>

#define EXPORT __attribute__((visibility("default")))

enum { MAX_NAMED_FUNCTIONS = 64 };

/* Headers from before OpenCL 3.1 end the table one slot too soon. */
#define SUGGESTED_SIZE_SLOT \
    (offsetof(cl_icd_dispatch, clSetContextDestructorCallback) / sizeof(weft_any_function *) + 1)

static union {
    cl_icd_dispatch table;
    weft_any_function *slots[SUGGESTED_SIZE_SLOT + 1];
} dispatch;

static struct named_function {
    enum weft_feature_id extension;
    const char *name;
    weft_any_function *function;
} named[MAX_NAMED_FUNCTIONS];
static size_t named_count;

void weft_add_named_function(enum weft_feature_id extension, const char *name,
                             weft_any_function *function)
{
    assert(named_count < MAX_NAMED_FUNCTIONS);
    named[named_count++] = (struct named_function){extension, name, function};
}

static const struct named_function *find_named(const char *name)
{
    for (size_t i = 0; name && i < named_count; i++)
        if (!strcmp(named[i].name, name))
            return &named[i];
    return NULL;
}

static void fill_dispatch(void)
{
#define X(name) weft_add_##name##_api(&dispatch.table);
    WEFT_API_PARTS(X)
#undef X
    dispatch.slots[SUGGESTED_SIZE_SLOT] =
        find_named("clGetKernelSuggestedLocalWorkSizeKHR")->function;
    weft_object_dispatch = &dispatch;
    weft_withdraw_newer_calls(&dispatch.table);
    weft_sanitizer_install();
    if (!weft_hooks)
        return;
    for (size_t i = 0; i < WEFT_COUNT(dispatch.slots); i++)
        if (dispatch.slots[i] && weft_call_name(i))
            dispatch.slots[i] = weft_hooks->wrap(weft_call_name(i), dispatch.slots[i]);
    for (size_t i = 0; i < named_count; i++)
        named[i].function = weft_hooks->wrap(named[i].name, named[i].function);
}

static void set_up(void)
{
    static struct weft_once once;
    weft_once(&once, fill_dispatch);
}

cl_int weft_check_platform(cl_platform_id platform)
{
    return platform ? weft_check_handle(platform, WEFT_PLATFORM) : CL_SUCCESS;
}

EXPORT cl_int clIcdGetPlatformIDsKHR(cl_uint num_entries, cl_platform_id *platforms,
                                     cl_uint *num_platforms)
{
    if (platforms ? num_entries == 0 : !num_platforms)
        return weft_error(NULL, CL_INVALID_VALUE,
                          "there is nowhere to store a platform or a count");
    set_up();
    if (platforms)
        *platforms = weft_platform();
    if (num_platforms)
        *num_platforms = 1;
    return CL_SUCCESS;
}

EXPORT cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info param_name,
                                size_t param_value_size, void *param_value,
                                size_t *param_value_size_ret)
{
    set_up();
    cl_int status = weft_check_platform(platform);
    if (status != CL_SUCCESS)
        return status;
    const struct weft_info *out =
        &(struct weft_info){NULL, param_value_size, param_value, param_value_size_ret};
    switch (param_name) {
    case CL_PLATFORM_PROFILE: return weft_info_string(out, weft_profile_name());
    case CL_PLATFORM_VERSION:
        return weft_info_version(out, "OpenCL", weft_limits()->platform_version);
    case CL_PLATFORM_NUMERIC_VERSION: return weft_info_uint(out, weft_limits()->platform_version);
    case CL_PLATFORM_NAME: return weft_info_string(out, "Weft");
    case CL_PLATFORM_VENDOR: return weft_info_string(out, WEFT_VENDOR);
    case CL_PLATFORM_EXTENSIONS: return weft_info_extension_names(out);
    case CL_PLATFORM_EXTENSIONS_WITH_VERSION: return weft_info_extensions(out);
    case CL_PLATFORM_HOST_TIMER_RESOLUTION: return weft_info_ulong(out, weft_clock_resolution_ns());
    case CL_PLATFORM_ICD_SUFFIX_KHR: return weft_info_string(out, "WEFT");
    default: return weft_info_unknown(out, param_name);
    }
}

static void *find_function(const char *func_name)
{
    set_up();
    const struct named_function *found = find_named(func_name);
    return found && weft_has_feature(found->extension) ? (void *)found->function : NULL;
}

static cl_int get_no_platform(cl_uint num_entries, cl_platform_id *platforms,
                              cl_uint *num_platforms)
{
    (void)num_entries, (void)platforms;
    if (num_platforms)
        *num_platforms = 0;
    return CL_PLATFORM_NOT_FOUND_KHR;
}

EXPORT void *clGetExtensionFunctionAddress(const char *func_name)
{
    if (func_name && !strcmp(func_name, "clIcdGetPlatformIDsKHR") &&
        weft_registration_is_redundant(__builtin_return_address(0)))
        return (void *)get_no_platform;
    return find_function(func_name);
}

static void *get_function_address(cl_platform_id platform, const char *name)
{
    return weft_check_handle(platform, WEFT_PLATFORM) == CL_SUCCESS ? find_function(name) : NULL;
}

void weft_add_platform_api(cl_icd_dispatch *table)
{
    table->clGetPlatformIDs = clIcdGetPlatformIDsKHR;
    table->clGetPlatformInfo = clGetPlatformInfo;
    table->clGetExtensionFunctionAddress = find_function;
    table->clGetExtensionFunctionAddressForPlatform = get_function_address;
    WEFT_ADD_EXTENSION(cl_khr_icd, clIcdGetPlatformIDsKHR, clIcdGetPlatformIDsKHR);
}
