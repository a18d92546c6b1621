#include "tools/common/driver.h"

#include "tools/common/command.h"
#include "tools/common/support.h"

#include <dlfcn.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>

static char *find_library(const char *folder, const char *place)
{
    char *name = format_text("%s/%s/libweft.so", folder, place), *path = realpath(name, NULL);
    free(name);
    return path;
}

const char *driver_find(void)
{
    static const char *const places[] = {
        "../icd",                  /* as built */
        WEFT_LIBRARY_FROM_COMMAND, /* by make install */
        "../lib/weft",             /* in the archive and the Debian package */
        "../libexec/weft",         /* by pip */
    };
    static char *found;
    char path[PATH_MAX];
    if (found || !realpath("/proc/self/exe", path))
        return found;
    const char *folder = dirname(path);
    for (size_t i = 0; i < COUNT_OF(places) && !found; i++)
        found = find_library(folder, places[i]);
    return found;
}

const char *driver_path(void)
{
    const char *path = driver_find();
    if (!path)
        die("cannot find libweft.so, which belongs in %s from this command's folder; "
            "reinstall Weft, and link to the command instead of copying it",
            WEFT_LIBRARY_FROM_COMMAND);
    return path;
}

struct driver driver_load(void)
{
    void *library = dlopen(driver_path(), RTLD_NOW);
    if (!library)
        die("cannot load the driver: %s", dlerror());
    void *(*find)(const char *) = dlsym(library, "clGetExtensionFunctionAddress");
    weft_tool_getter *get_tool = find ? find(WEFT_TOOL_FUNCTION) : NULL;
    clIcdGetPlatformIDsKHR_fn get_platforms = dlsym(library, "clIcdGetPlatformIDsKHR");
    cl_platform_id platform = NULL;
    if (!get_tool || !get_platforms || get_platforms(1, &platform, NULL) != CL_SUCCESS)
        die("%s is not Weft's driver; reinstall Weft", driver_path());
    return (struct driver){platform, get_tool()};
}

char *driver_build_log(const cl_icd_dispatch *api, cl_program program, cl_device_id device)
{
    size_t size = 0;
    api->clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = need(calloc(size + 1, 1));
    api->clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    return log;
}
