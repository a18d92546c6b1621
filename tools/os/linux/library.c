#include "tools/os/library.h"

#include "abi/tool.h"
#include "tools/base/messages.h"
#include "tools/os/files.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char loader_name[] = "libOpenCL.so.1", driver_name[] = "libweft.so";

const char *const driver_places[] = {
    "../icd",                  /* as built */
    WEFT_LIBRARY_FROM_COMMAND, /* by make install */
    "../lib/weft",             /* in the archive and the Debian package */
    "../libexec/weft",         /* by pip */
    NULL,
};
const char driver_home[] = WEFT_LIBRARY_FROM_COMMAND " from this command's folder";

void *library_open(const char *name, bool binds_now)
{
    return dlopen(name, binds_now ? RTLD_NOW : RTLD_LAZY);
}

void *library_find(void *library, const char *function)
{
    return dlsym(library, function);
}

const char *library_error(void)
{
    return dlerror();
}

const char *library_path(void *function)
{
    Dl_info place;
    return dladdr(function, &place) ? place.dli_fname : NULL;
}

bool is_loader(const char *file_name)
{
    return strstr(file_name, "libOpenCL") == file_name;
}

char *command_path(void)
{
    return real_path("/proc/self/exe");
}

/* A folder is the one form of OCL_ICD_VENDORS that every loader understands. */
void choose_driver(const char *driver, const char *folder)
{
    char *path = format_text("%s/weft.icd", folder);
    FILE *file = open_file(path, "w");
    if (!file || fprintf(file, "%s\n", driver) < 0 || fclose(file) != 0)
        die("cannot write %s: %m", path);
    free(path);
    path = format_text("%s/" WEFT_CHOSEN_LINK, folder);
    if (symlink(driver, path) != 0)
        die("cannot make a link in %s: %m; set TMPDIR to another folder", folder);
    free(path);
    path = format_text("%s/", folder);
    setenv("OCL_ICD_VENDORS", path, true);
    setenv("OPENCL_VENDOR_PATH", path, true);
    unsetenv("OCL_ICD_FILENAMES");
    unsetenv("OCL_ICD_DEFAULT_PLATFORM");
    free(path);
}
