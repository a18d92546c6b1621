#include "tools/os/library.h"

#include "abi/tool.h"
#include "tools/base/messages.h"
#include "tools/os/files.h"
#include "tools/os/text.h"
#include "tools/os/windows/errors.h"
#include "tools/os/windows/registry.h"

#include <stdlib.h>
#include <string.h>

const char loader_name[] = "OpenCL.dll", driver_name[] = "weft.dll";

const char *const driver_places[] = {
    ".",      /* in the zip file */
    "../icd", /* as built */
    NULL,
};
const char driver_home[] = "this command's folder";

static char failure[PATH_MAX];

static void *note_failure(void *result, const char *name)
{
    if (!result)
        snprintf(failure, sizeof failure, "%s: %s", name, error_text(GetLastError()));
    return result;
}

/* The libraries that it needs are looked for beside it. Windows always binds at once. */
void *library_open(const char *name, bool binds_now)
{
    (void)binds_now;
    DWORD flags = is_absolute(name) ? LOAD_WITH_ALTERED_SEARCH_PATH : 0;
    return note_failure(LoadLibraryExA(name, NULL, flags), name);
}

void *library_find(void *library, const char *function)
{
    return note_failure((void *)GetProcAddress(library, function), function);
}

const char *library_error(void)
{
    return failure;
}

static const char *module_path(HMODULE module)
{
    static char path[PATH_MAX];
    return GetModuleFileNameA(module, path, sizeof path) ? path : NULL;
}

const char *library_path(void *function)
{
    const DWORD flags =
        GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
    HMODULE module;
    return GetModuleHandleExA(flags, function, &module) ? module_path(module) : NULL;
}

bool is_loader(const char *file_name)
{
    return _stricmp(file_name, loader_name) == 0;
}

char *command_path(void)
{
    const char *path = module_path(NULL);
    return path ? real_path(path) : NULL;
}

/* The loader lists the registry's drivers whatever we do, so other copies of Weft stand aside. */
void choose_driver(const char *driver, const char *folder)
{
    (void)folder;
    char *name = name_for_loader(driver);
    set_variable("OCL_ICD_FILENAMES", name);
    set_variable(WEFT_CHOSEN_VARIABLE, driver);
    free(name);
    if (is_elevated() && !registry_has_driver(driver))
        complain("the program may not see Weft, since the ICD loader takes drivers only from the "
                 "registry when it runs as administrator; use 'weft register', or an ordinary "
                 "prompt");
}
