/* One driver, loaded as the ICD loader would load it, but with a reason for each failure. */
#include "tools/common/support.h"
#include "tools/doctor/doctor.h"

#include <dlfcn.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_PLATFORMS = 16 };

struct subject {
    const char *library;
    const char *listed_in; /* or null */
    const char *label;     /* whichever of the two the user knows it by */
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

static bool examine_platform(const struct subject *driver, cl_platform_id platform)
{
    const cl_icd_dispatch *api = entry_points(platform);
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
    const struct subject *driver = data;
    void *library = dlopen(driver->library, RTLD_LAZY);
    if (!library) {
        explain_unloadable(driver, dlerror());
        return false;
    }
    void *(*find)(const char *) = dlsym(library, "clGetExtensionFunctionAddress");
    clIcdGetPlatformIDsKHR_fn get_platforms = find ? find("clIcdGetPlatformIDsKHR") : NULL;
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
    const struct subject driver = {library, listed_in, listed_in ? listed_in : "the environment"};
    char *subject = format_text("%s: the driver %s", driver.label, library);
    int is_weft = doctor_isolate(subject, examine, &driver);
    if (is_weft == DID_NOT_RETURN)
        fix_by_unlisting(&driver);
    free(subject);
    return is_weft > 0;
}
