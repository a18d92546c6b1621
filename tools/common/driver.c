#include "tools/common/driver.h"

#include "tools/common/support.h"
#include "tools/os/library.h"

#include <stdlib.h>

static char *find_library(const char *command, const char *place)
{
    int folder_length = (int)(file_name(command) - command);
    char *name = format_text("%.*s%s/%s", folder_length, command, place, driver_name);
    char *path = real_path(name);
    free(name);
    return path ? use_native_separators(path) : NULL;
}

const char *driver_find(void)
{
    static char *found;
    char *command = found ? NULL : command_path();
    for (size_t i = 0; command && driver_places[i] && !found; i++)
        found = find_library(command, driver_places[i]);
    free(command);
    return found;
}

const char *driver_path(void)
{
    const char *path = driver_find();
    if (!path)
        die("cannot find %s, which belongs in %s; "
            "reinstall Weft, and link to the command instead of copying it",
            driver_name, driver_home);
    return path;
}

struct driver driver_load(void)
{
    void *library = library_open(driver_path(), true);
    if (!library)
        die("cannot load the driver: %s", library_error());
    void *(*find)(const char *) = library_find(library, "clGetExtensionFunctionAddress");
    weft_tool_getter *get_tool = find ? find(WEFT_TOOL_FUNCTION) : NULL;
    clIcdGetPlatformIDsKHR_fn get_platforms = library_find(library, "clIcdGetPlatformIDsKHR");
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
