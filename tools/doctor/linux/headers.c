/* What compiling and linking an application needs. */
#include "tools/common/support.h"
#include "tools/doctor/doctor.h"
#include "tools/doctor/linux/linux.h"
#include "tools/os/library.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool has_headers(const char *folders, const char *below)
{
    bool found = false;
    for (const char *folder = folders; folder && *folder && !found;) {
        int length = (int)strcspn(folder, ":");
        char *path = format_text("%.*s%s/CL/cl.h", length, folder, below);
        if ((found = access(path, R_OK) == 0))
            doctor_say(FINE, "the headers are there: %s", path);
        free(path);
        folder += length + (folder[length] == ':');
    }
    return found;
}

static int has_link_name(const void *unused)
{
    (void)unused;
    return library_open("libOpenCL.so", false) != NULL;
}

void doctor_examine_headers(void)
{
    if (!has_headers(getenv("CPATH"), "") && !has_headers(getenv("C_INCLUDE_PATH"), "") &&
        !has_headers("/usr/local:/usr", "/include") &&
        !has_headers(getenv("CONDA_PREFIX"), "/include"))
        doctor_say(WARNING, "there is no CL/cl.h, which compiling an application needs");
    else if (doctor_isolate("the ICD loader", has_link_name, NULL) == 0)
        doctor_say(WARNING, "there is no libOpenCL.so, which linking with -lOpenCL needs");
    else
        return;
    doctor_fix_by_installing(HEADERS_PACKAGE);
}
