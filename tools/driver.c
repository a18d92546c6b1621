#include "tools/driver.h"

#include "tools/command.h"
#include "tools/support.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

const char *driver_find(void)
{
    /* From this program's folder: in an archive or a wheel, as installed, and as built. */
    static const char *const places[] = {"../lib/weft", WEFT_LIBRARY_FROM_COMMAND, "../icd"};
    static char *found;
    char folder[PATH_MAX];
    if (found || !realpath("/proc/self/exe", folder))
        return found;
    *strrchr(folder, '/') = '\0';
    for (size_t i = 0; i < COUNT_OF(places) && !found; i++) {
        char *path = format_text("%s/%s/libweft.so", folder, places[i]);
        found = realpath(path, NULL);
        free(path);
    }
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
