/* One driver, loaded as the ICD loader would load it, but with a reason for each failure. */
#include "tools/common/support.h"
#include "tools/doctor/doctor.h"

#include <dlfcn.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_PLATFORMS = 16 };

/* By cl_khr_icd 2.0, this stands in two entries of a table that the loader is to fill for itself.
 */
#define ICD_2_TAG ((intptr_t)0x4F50454E434C3331)

struct subject {
    const char *library;
    const char *listed_in; /* or null */
    const char *label;     /* whichever of the two the user knows it by */
    void *handle;
};

static void fix_by_unlisting(const struct subject *driver)
{
    if (!driver->listed_in) {
        doctor_fix("unset OCL_ICD_VENDORS OCL_ICD_FILENAMES");
        return;
    }
    const char *file = doctor_word(driver->listed_in);
    doctor_fix("%smv %s %s.disabled   # or reinstall that driver", doctor_sudo(driver->listed_in),
               file, file);
}

static void explain_unloadable(const struct subject *driver, const char *reason)
{
    size_t culprit_length = strcspn(reason, ":");
    bool is_absent = strstr(reason, "No such file") != NULL;
    size_t length = strlen(driver->library);
    bool is_itself = !strncmp(reason, driver->library, length) && reason[length] == ':';
    if (is_absent && is_itself) {
        doctor_say(PROBLEM, "%s names a library that is missing: %s", driver->label,
                   driver->library);
    } else {
        doctor_say(PROBLEM, "%s names a library that does not load: %s", driver->label, reason);
        if (is_absent) {
            doctor_fix("export LD_LIBRARY_PATH=FOLDER   # the one with %.*s, once installed",
                       (int)culprit_length, reason);
            return;
        }
    }
    fix_by_unlisting(driver);
}

/* The first of a GPU's device files that this user may not open, or null. */
static char *forbidden_device_file(void)
{
    glob_t found = {0};
    char *path = NULL;
    glob("/dev/{dri/renderD*,kfd,nvidia[0-9]*,mali[0-9]*}", GLOB_BRACE, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc && !path; i++)
        if (access(found.gl_pathv[i], R_OK | W_OK) != 0)
            path = need(strdup(found.gl_pathv[i]));
    globfree(&found);
    return path;
}

static void explain_no_device(const struct subject *driver, const char *platform, cl_int status)
{
    doctor_say(PROBLEM, "%s: the platform '%s' has no device (error %d)", driver->label, platform,
               status);
    char *forbidden = forbidden_device_file();
    if (!strcmp(platform, "Weft") && getenv("WEFT_AS"))
        doctor_fix("unset WEFT_AS WEFT_AS_DEVICE   # 'weft run true' says what is wrong with it");
    else if (!strcmp(platform, "rusticl") && !getenv("RUSTICL_ENABLE"))
        doctor_fix("export RUSTICL_ENABLE=llvmpipe   # or iris, radeonsi, panfrost");
    else if (forbidden)
        doctor_fix("sudo usermod -aG render,video \"$USER\"   # for %s; then log in again",
                   forbidden);
    else
        fix_by_unlisting(driver);
    free(forbidden);
}

/* ocl-icd also takes what the library exports. */
static void *find_function(const struct subject *driver, const char *name)
{
    void *(*find)(const char *) = dlsym(driver->handle, "clGetExtensionFunctionAddress");
    void *function = find ? find(name) : NULL;
    bool takes_exports = find && doctor_loader_has(LOADER_IS_OCL_ICD);
    return function || !takes_exports ? function : dlsym(driver->handle, name);
}

static void explain_passing_over(const struct subject *driver, const char *reason)
{
    doctor_say(PROBLEM, "%s: the loader passes over this driver, since %s", driver->label, reason);
    fix_by_unlisting(driver);
}

/* The table that the loader would call through. Null, with the reason said, if there is none. */
static const cl_icd_dispatch *find_entry_points(const struct subject *driver,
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
        fix_by_unlisting(driver);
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

static bool is_taken(const struct subject *driver, const cl_icd_dispatch *api,
                     cl_platform_id platform)
{
    const char *assume = getenv("OCL_ICD_ASSUME_ICD_EXTENSION");
    if (doctor_loader_has(LOADER_IS_OCL_ICD) && !(assume && *assume) &&
        (!find_function(driver, "clGetPlatformInfo") || !lists_icd_extension(api, platform))) {
        doctor_say(PROBLEM, "%s: the loader passes over this driver, since it finds no cl_khr_icd",
                   driver->label);
        doctor_fix("export OCL_ICD_ASSUME_ICD_EXTENSION=1");
        return false;
    }
    if (api->clGetPlatformInfo(platform, CL_PLATFORM_ICD_SUFFIX_KHR, 0, NULL, &(size_t){0})) {
        explain_passing_over(driver, "it has no CL_PLATFORM_ICD_SUFFIX_KHR");
        return false;
    }
    return true;
}

static bool examine_platform(const struct subject *driver, cl_platform_id platform)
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
    struct subject loaded = *(const struct subject *)data;
    const struct subject *driver = &loaded;
    if (!(loaded.handle = dlopen(driver->library, RTLD_LAZY))) {
        explain_unloadable(driver, dlerror());
        return false;
    }
    clIcdGetPlatformIDsKHR_fn get_platforms = find_function(driver, "clIcdGetPlatformIDsKHR");
    if (!get_platforms) {
        doctor_say(PROBLEM, "%s names a library that is no OpenCL driver: %s", driver->label,
                   driver->library);
        fix_by_unlisting(driver);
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
        fix_by_unlisting(driver);
        return false;
    }
    bool is_weft = false;
    for (cl_uint i = 0; i < count; i++)
        is_weft |= examine_platform(driver, platforms[i]);
    return is_weft;
}

bool doctor_examine_driver(const char *library, const char *listed_in)
{
    const struct subject driver = {library, listed_in, listed_in ? listed_in : "the environment",
                                   NULL};
    char *subject = format_text("%s: the driver %s", driver.label, library);
    int is_weft = doctor_isolate(subject, examine, &driver);
    if (is_weft == DID_NOT_RETURN)
        fix_by_unlisting(&driver);
    free(subject);
    return is_weft > 0;
}
