/* One driver, loaded as the ICD loader would load it, but with a reason for each failure. */
#include "tools/common/support.h"
#include "tools/doctor/doctor.h"
#include "tools/os/library.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_PLATFORMS = 16 };

/* By cl_khr_icd 2.0, this stands in two entries of a table that the loader is to fill for itself.
 */
#define ICD_2_TAG ((intptr_t)0x4F50454E434C3331)

static void explain_no_device(const struct listed_driver *driver, const char *platform,
                              cl_int status)
{
    doctor_say(PROBLEM, "%s: the platform '%s' has no device (error %d)", driver->label, platform,
               status);
    doctor_fix_lack_of_devices(driver, platform);
}

/* ocl-icd also takes what the library exports. */
static void *find_function(const struct listed_driver *driver, const char *name)
{
    void *(*find)(const char *) = library_find(driver->handle, "clGetExtensionFunctionAddress");
    void *function = find ? find(name) : NULL;
    bool takes_exports = find && doctor_loader_has(LOADER_IS_OCL_ICD);
    return function || !takes_exports ? function : library_find(driver->handle, name);
}

static void explain_passing_over(const struct listed_driver *driver, const char *reason)
{
    doctor_say(PROBLEM, "%s: the loader passes over this driver, since %s", driver->label, reason);
    doctor_fix_by_unlisting_driver(driver);
}

/* The table that the loader would call through. Null, with the reason said, if there is none. */
static const cl_icd_dispatch *find_entry_points(const struct listed_driver *driver,
                                                cl_platform_id platform)
{
    const cl_icd_dispatch *own = platform ? entry_points(platform) : NULL;
    if (!own) {
        explain_passing_over(driver, "its platform has no table of entry points");
        return NULL;
    }
    if ((intptr_t)own->clGetPlatformIDs != ICD_2_TAG)
        return own;
    if (!doctor_loader_has(LOADER_KNOWS_ICD_2)) {
        if (own->clGetPlatformInfo && own->clGetDeviceIDs)
            return own;
        doctor_say(PROBLEM,
                   "%s: the driver needs a loader for ICD 2.0, such as ocl-icd 2.3.3, and crashes "
                   "this older one",
                   driver->label);
        doctor_fix_by_unlisting_driver(driver);
        return NULL;
    }
    void *(*find)(cl_platform_id, const char *) =
        find_function(driver, "clIcdGetFunctionAddressForPlatformKHR");
    cl_int (*set_data)(cl_platform_id, void *) =
        find_function(driver, "clIcdSetPlatformDispatchDataKHR");
    static cl_icd_dispatch filled;
    filled.clGetPlatformInfo = find ? find(platform, "clGetPlatformInfo") : NULL;
    filled.clGetDeviceIDs = find ? find(platform, "clGetDeviceIDs") : NULL;
    if (!set_data || !filled.clGetPlatformInfo || !filled.clGetDeviceIDs ||
        (intptr_t)own->clUnloadCompiler != ICD_2_TAG) {
        explain_passing_over(driver, "it has only a part of ICD 2.0");
        return NULL;
    }
    set_data(platform, &filled);
    return &filled;
}

static bool lists_icd_extension(const cl_icd_dispatch *api, cl_platform_id platform)
{
    size_t size = 0;
    api->clGetPlatformInfo(platform, CL_PLATFORM_EXTENSIONS, 0, NULL, &size);
    char *extensions = need(calloc(size + 1, 1));
    api->clGetPlatformInfo(platform, CL_PLATFORM_EXTENSIONS, size, extensions, NULL);
    bool is_listed = strstr(extensions, "cl_khr_icd");
    free(extensions);
    return is_listed;
}

static bool is_taken(const struct listed_driver *driver, const cl_icd_dispatch *api,
                     cl_platform_id platform)
{
    const char *assume = getenv("OCL_ICD_ASSUME_ICD_EXTENSION");
    if (doctor_loader_has(LOADER_IS_OCL_ICD) && !(assume && *assume) &&
        (!find_function(driver, "clGetPlatformInfo") || !lists_icd_extension(api, platform))) {
        doctor_say(PROBLEM, "%s: the loader passes over this driver, since it finds no cl_khr_icd",
                   driver->label);
        doctor_fix_by_setting("OCL_ICD_ASSUME_ICD_EXTENSION=1", NULL);
        return false;
    }
    if (api->clGetPlatformInfo(platform, CL_PLATFORM_ICD_SUFFIX_KHR, 0, NULL, &(size_t){0})) {
        explain_passing_over(driver, "it has no CL_PLATFORM_ICD_SUFFIX_KHR");
        return false;
    }
    return true;
}

static bool examine_platform(const struct listed_driver *driver, cl_platform_id platform)
{
    const cl_icd_dispatch *api = find_entry_points(driver, platform);
    if (!api || !is_taken(driver, api, platform))
        return false;
    char name[256] = "", version[256] = "";
    api->clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name - 1, name, NULL);
    api->clGetPlatformInfo(platform, CL_PLATFORM_VERSION, sizeof version - 1, version, NULL);
    cl_uint count = 0;
    cl_int status = api->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, NULL, &count);
    if (status != CL_SUCCESS || !count)
        explain_no_device(driver, name, status);
    else
        doctor_say(FINE, "%s: %s, %s, %u device%s", driver->label, name, version, count,
                   count == 1 ? "" : "s");
    return !strcmp(name, "Weft");
}

static int examine(const void *data)
{
    struct listed_driver loaded = *(const struct listed_driver *)data;
    const struct listed_driver *driver = &loaded;
    if (!(loaded.handle = library_open(driver->library, false))) {
        doctor_explain_unloadable(driver, library_error());
        return false;
    }
    clIcdGetPlatformIDsKHR_fn get_platforms = find_function(driver, "clIcdGetPlatformIDsKHR");
    if (!get_platforms) {
        doctor_say(PROBLEM, "%s names a library that is no OpenCL driver: %s", driver->label,
                   driver->library);
        doctor_fix_by_unlisting_driver(driver);
        return false;
    }
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    cl_int status = get_platforms(0, NULL, &count);
    count = count < MAX_PLATFORMS ? count : MAX_PLATFORMS;
    if (status != CL_SUCCESS || !count || (status = get_platforms(count, platforms, NULL))) {
        doctor_say(PROBLEM,
                   "%s: the driver has no platform (error %d), as when its hardware or kernel "
                   "module is missing",
                   driver->label, status);
        doctor_fix_by_unlisting_driver(driver);
        return false;
    }
    bool is_weft = false;
    for (cl_uint i = 0; i < count; i++)
        is_weft |= examine_platform(driver, platforms[i]);
    return is_weft;
}

bool doctor_examine_driver(const char *library, const char *listed_in)
{
    const struct listed_driver driver = {library, listed_in,
                                         listed_in ? listed_in : "the environment", NULL};
    char *subject = format_text("%s: the driver %s", driver.label, library);
    int is_weft = doctor_isolate(subject, examine, &driver);
    if (is_weft == DID_NOT_RETURN)
        doctor_fix_by_unlisting_driver(&driver);
    free(subject);
    return is_weft > 0;
}

void doctor_examine_device_filters(void)
{
    static const char *const names[] = {"CUDA_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL",
                                        "ROCR_VISIBLE_DEVICES", "ZE_AFFINITY_MASK",
                                        "POCL_DEVICES",         "ONEAPI_DEVICE_SELECTOR"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (getenv(names[i])) {
            doctor_say(WARNING, "%s=%s makes a driver hide devices", names[i],
                       doctor_word(getenv(names[i])));
            doctor_fix_by_unsetting(names[i]);
        }
    }
}
