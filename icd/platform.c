/* The platform, and the three symbols through which an ICD loader finds it. */
#include "icd/api.h"
#include "icd/check.h"
#include "icd/dispatch.h"
#include "icd/info.h"
#include "icd/names.h"
#include "icd/stand_in.h"
#include "runtime/os/registration.h"
#include "runtime/os/sync.h"

#include <string.h>

#define EXPORT __attribute__((visibility("default")))

static void set_up(void)
{
    static struct weft_once once;
    weft_once(&once, weft_dispatch_fill);
}

/* Objects may exist from then on. */
static atomic_bool was_listed;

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
    was_listed = true;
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
    /* Closing the library is safe, since it is linked to stay in memory. */
    case CL_PLATFORM_UNLOADABLE_KHR: return weft_info_bool(out, true);
    default: return weft_info_sharing(out, param_name);
    }
}

static void *find_function(const char *func_name)
{
    set_up();
    return (void *)weft_find_extension_function(func_name);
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
    set_up();
    if (func_name && !strcmp(func_name, "clIcdSetPlatformDispatchDataKHR") && !was_listed)
        weft_dispatch_offer_to_loader();
    return find_function(func_name);
}

static void *get_function_address(cl_platform_id platform, const char *name)
{
    return weft_check_handle(platform, WEFT_PLATFORM) == CL_SUCCESS ? find_function(name) : NULL;
}

static void *get_core_function_address(cl_platform_id platform, const char *name)
{
    return weft_check_handle(platform, WEFT_PLATFORM) == CL_SUCCESS
               ? (void *)weft_find_dispatched_function(name)
               : NULL;
}

static cl_int set_dispatch_data(cl_platform_id platform, void *data)
{
    cl_int status = weft_check_handle(platform, WEFT_PLATFORM);
    if (status == CL_SUCCESS)
        weft_dispatch_set_data(data);
    return status;
}

void weft_add_platform_api(cl_icd_dispatch *table)
{
    table->clGetPlatformIDs = clIcdGetPlatformIDsKHR;
    table->clGetPlatformInfo = clGetPlatformInfo;
    table->clGetExtensionFunctionAddress = find_function;
    table->clGetExtensionFunctionAddressForPlatform = get_function_address;
    WEFT_ADD_EXTENSION(cl_khr_icd, clIcdGetPlatformIDsKHR, clIcdGetPlatformIDsKHR);
    WEFT_ADD_EXTENSION(cl_khr_icd, clIcdGetFunctionAddressForPlatformKHR,
                       get_core_function_address);
    WEFT_ADD_EXTENSION(cl_khr_icd, clIcdSetPlatformDispatchDataKHR, set_dispatch_data);
}
