#include "runtime/os/linux/library.h"

#include <dlfcn.h>
#include <stddef.h>

void *weft_loaded_function(const char *soname, const char *name)
{
    /* Interpreters and toolkits load theirs with RTLD_LOCAL, which hides them from RTLD_DEFAULT. */
    void *library = dlopen(soname, RTLD_LAZY | RTLD_NOLOAD);
    return library ? dlsym(library, name) : NULL;
}
