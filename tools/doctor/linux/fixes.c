/* Cures, as commands for a POSIX shell. */
#include "tools/common/support.h"
#include "tools/doctor/doctor.h"
#include "tools/doctor/linux/linux.h"

#include <glob.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const int doctor_usual_loader = LOADER_IS_OCL_ICD | LOADER_READS_FILENAMES | LOADER_READS_LAYERS;

void doctor_fix_by_setting(const char *assignment, const char *remark)
{
    doctor_fix("export %s%s%s", assignment, remark ? "   # " : "", remark ? remark : "");
}

void doctor_fix_by_unsetting(const char *variable)
{
    doctor_fix("unset %s", variable);
}

void doctor_fix_by_installing(enum package package)
{
    static const struct {
        const char *program, *command, *packages[2];
    } managers[] = {
        {"/usr/bin/apt-get", "apt-get install", {"ocl-icd-libopencl1", "ocl-icd-opencl-dev"}},
        {"/usr/bin/dnf", "dnf install", {"ocl-icd", "ocl-icd-devel"}},
        {"/usr/bin/pacman", "pacman -S", {"ocl-icd", "ocl-icd opencl-headers"}},
    };
    for (size_t i = 0; i < COUNT_OF(managers); i++) {
        if (access(managers[i].program, X_OK) == 0) {
            doctor_fix("%s%s %s", geteuid() ? "sudo " : "", managers[i].command,
                       managers[i].packages[package]);
            return;
        }
    }
    doctor_fix("install what Debian calls %s", managers[0].packages[package]);
}

const char *doctor_sudo(const char *path)
{
    char *copy = need(strdup(path));
    bool is_needed = geteuid() && access(dirname(copy), W_OK) != 0;
    free(copy);
    return is_needed ? "sudo " : "";
}

void doctor_fix_loader(const char *reason)
{
    if (reason && *reason == '/' && getenv("LD_LIBRARY_PATH"))
        doctor_fix("unset LD_LIBRARY_PATH");
    else
        doctor_fix_by_installing(LOADER_PACKAGE);
}

void doctor_fix_by_unlisting_driver(const struct listed_driver *driver)
{
    if (!driver->listed_in) {
        doctor_fix("unset OCL_ICD_VENDORS OCL_ICD_FILENAMES");
        return;
    }
    const char *file = doctor_word(driver->listed_in);
    doctor_fix("%smv %s %s.disabled   # or reinstall that driver", doctor_sudo(driver->listed_in),
               file, file);
}

void doctor_explain_unloadable(const struct listed_driver *driver, const char *reason)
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
    doctor_fix_by_unlisting_driver(driver);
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

void doctor_fix_lack_of_devices(const struct listed_driver *driver, const char *platform)
{
    char *forbidden = forbidden_device_file();
    if (!strcmp(platform, "Weft") && getenv("WEFT_AS"))
        doctor_fix("unset WEFT_AS WEFT_AS_DEVICE   # 'weft run true' says what is wrong with it");
    else if (!strcmp(platform, "rusticl") && !getenv("RUSTICL_ENABLE"))
        doctor_fix("export RUSTICL_ENABLE=llvmpipe   # or iris, radeonsi, panfrost");
    else if (forbidden)
        doctor_fix("sudo usermod -aG render,video \"$USER\"   # for %s; then log in again",
                   forbidden);
    else
        doctor_fix_by_unlisting_driver(driver);
    free(forbidden);
}

void doctor_fix_compiler(const char *path)
{
    doctor_fix("%schmod a+x %s", doctor_sudo(path), doctor_word(path));
}

void doctor_fix_cache(const char *open_folder)
{
    if (open_folder)
        doctor_fix("chmod 700 %s || export WEFT_CACHE_DIR=\"$(mktemp -d)\"",
                   doctor_word(open_folder));
    else
        doctor_fix("export WEFT_CACHE_DIR=\"$(mktemp -d)\"");
}

void doctor_fix_by_using_weft(void)
{
    doctor_fix("weft run PROGRAM   # which gives PROGRAM Weft and no other driver");
}

void doctor_fix_by_resetting_weft(void)
{
    doctor_fix(
        "unset $(env | grep -o '^WEFT_[A-Z_]*')   # and if that is not enough, reinstall Weft");
}
