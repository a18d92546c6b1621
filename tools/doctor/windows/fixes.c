/* Cures, as commands for cmd.exe. */
#include "tools/common/support.h"
#include "tools/doctor/doctor.h"
#include "tools/os/windows/registry.h"

#include <stdlib.h>
#include <string.h>

#define REMARK "   & rem "
#define AS_ADMINISTRATOR REMARK "as administrator"

const int doctor_usual_loader = LOADER_READS_FILENAMES | LOADER_KNOWS_ICD_2 | LOADER_READS_LAYERS;

void doctor_fix_by_setting(const char *assignment, const char *remark)
{
    doctor_fix("set \"%s\"%s%s", assignment, remark ? REMARK : "", remark ? remark : "");
}

void doctor_fix_by_unsetting(const char *variable)
{
    doctor_fix("set \"%s=\"", variable);
}

void doctor_fix_loader(const char *reason)
{
    (void)reason;
    doctor_fix("put the Khronos loader's OpenCL.dll beside the application or in a folder on PATH; "
               "'vcpkg install opencl' builds one");
}

void doctor_fix_by_unlisting_driver(const struct listed_driver *driver)
{
    bool is_in_key = false;
    struct registry_entry *entries = registry_read(VENDORS_KEY);
    for (const struct registry_entry *entry = entries; entry->library; entry++)
        is_in_key |= !strcmp(entry->library, driver->library);
    registry_free(entries);
    if (!driver->listed_in)
        doctor_fix_by_unsetting("OCL_ICD_FILENAMES");
    else if (is_in_key)
        doctor_fix("reg add HKLM\\" VENDORS_KEY " /v %s /t REG_DWORD /d 1 /f" AS_ADMINISTRATOR
                   "; or reinstall that driver",
                   doctor_word(driver->library));
    else
        doctor_fix("reinstall that display adapter's driver");
}

void doctor_fix_by_unlisting_layer(const char *library, const char *listed_in)
{
    (void)listed_in;
    doctor_fix("reg delete HKLM\\" LAYERS_KEY " /v %s /f" AS_ADMINISTRATOR, doctor_word(library));
}

/* Windows has one error for a missing library and for a missing one that it needs. */
void doctor_explain_unloadable(const struct listed_driver *driver, const char *reason)
{
    char path[PATH_MAX];
    if (SearchPathA(NULL, driver->library, ".dll", sizeof path, path, NULL))
        doctor_say(PROBLEM,
                   "%s names a library that does not load, as when it is not 64-bit or a DLL that "
                   "it needs is missing: %s",
                   driver->label, reason);
    else
        doctor_say(PROBLEM, "%s names a library that is missing: %s", driver->label,
                   driver->library);
    doctor_fix_by_unlisting_driver(driver);
}

void doctor_fix_lack_of_devices(const struct listed_driver *driver, const char *platform)
{
    if (!strcmp(platform, "Weft") && getenv("WEFT_AS"))
        doctor_fix_by_setting("WEFT_AS=", "'weft run cmd /c exit' says what is wrong with it");
    else
        doctor_fix_by_unlisting_driver(driver);
}

void doctor_fix_compiler(const char *path)
{
    doctor_fix("unpack %s again from Weft's zip file", file_name(path));
}

void doctor_fix_cache(const char *open_folder)
{
    (void)open_folder;
    doctor_fix_by_setting("WEFT_CACHE_DIR=%TEMP%\\weft-cache", NULL);
}

void doctor_fix_by_registering_weft(void)
{
    doctor_fix("weft register" AS_ADMINISTRATOR);
}

void doctor_fix_by_using_weft(void)
{
    if (is_elevated())
        doctor_fix_by_registering_weft();
    else
        doctor_fix("weft run PROGRAM" REMARK "which puts Weft before the other drivers");
}

void doctor_fix_by_resetting_weft(void)
{
    doctor_fix("for /f \"delims==\" %%v in ('set WEFT_') do set \"%%v=\"" REMARK
               "and if that is not enough, reinstall Weft");
}
