/* ocl-icd lists a library once for each vendor file that names it, and the build of it in
 * PyOpenCL's wheels reads a folder of its own whatever the variables say. So only the driver can
 * leave the repeats out. */
#include "runtime/os/registration.h"

#include "abi/tool.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { MAX_LOADERS = 16 };

static _Atomic(void *) served_loaders[MAX_LOADERS];

static bool is_other_copy_chosen(void)
{
    const char *folder = getenv("OCL_ICD_VENDORS");
    char path[PATH_MAX];
    struct stat chosen, own;
    Dl_info self;
    return folder && snprintf(path, sizeof path, "%s/" WEFT_CHOSEN_LINK, folder) < PATH_MAX &&
           stat(path, &chosen) == 0 && dladdr((const void *)served_loaders, &self) &&
           stat(self.dli_fname, &own) == 0 &&
           (chosen.st_dev != own.st_dev || chosen.st_ino != own.st_ino);
}

/* Null unless `caller` is in a library that defines the OpenCL API. The handle is never closed: a
 * loader that was unloaded and loaded again would ask anew, and be taken for a repeat. */
static void *pin_loader(const void *caller)
{
    Dl_info calling, defining;
    void *library =
        dladdr(caller, &calling) ? dlopen(calling.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (!library)
        return NULL;
    void *function = dlsym(library, "clGetPlatformIDs");
    if (function && dladdr(function, &defining) && defining.dli_fbase == calling.dli_fbase)
        return library;
    dlclose(library);
    return NULL;
}

bool weft_registration_is_redundant(const void *caller)
{
    if (is_other_copy_chosen())
        return true;
    void *loader = pin_loader(caller);
    for (int i = 0; loader && i < MAX_LOADERS; i++) {
        void *served = NULL;
        if (atomic_compare_exchange_strong(&served_loaders[i], &served, loader))
            return false;
        if (served == loader)
            return true;
    }
    return false;
}
