/* The files and variables from which the ICD loader learns of drivers. */
#include "tools/common/command.h"
#include "tools/common/support.h"
#include "tools/doctor/doctor.h"
#include "tools/doctor/linux/linux.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SYSTEM_FOLDER "/etc/OpenCL/vendors"

struct survey {
    unsigned drivers; /* that the loader will try, working or not */
    bool has_weft;
};

static bool ends_with(const char *text, const char *end)
{
    return strlen(text) > strlen(end) && !strcmp(text + strlen(text) - strlen(end), end);
}

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool has_value(const char *variable)
{
    return getenv(variable) && *getenv(variable);
}

/* The variable that takes the place of the system's folder, or null. Only ocl-icd takes an empty
 * one for none. */
static const char *overriding_variable(void)
{
    if (!doctor_loader_has(LOADER_IS_OCL_ICD))
        return getenv("OCL_ICD_VENDORS") ? "OCL_ICD_VENDORS" : NULL;
    return has_value("OCL_ICD_VENDORS")      ? "OCL_ICD_VENDORS"
           : has_value("OPENCL_VENDOR_PATH") ? "OPENCL_VENDOR_PATH"
                                             : NULL;
}

void doctor_fix_by_registering_weft(void)
{
    const char *variable = overriding_variable();
    const char *folder = variable && is_folder(getenv(variable)) ? getenv(variable) : SYSTEM_FOLDER;
    char *path = format_text("%s/weft.icd", folder);
    const char *sudo = doctor_sudo(path);
    doctor_fix("%smkdir -p %s && echo %s | %stee %s", sudo, doctor_word(folder),
               doctor_word(driver_path()), sudo, doctor_word(path));
    free(path);
}

static void examine_library(struct survey *survey, const char *library, const char *listed_in)
{
    survey->drivers++;
    survey->has_weft |= doctor_examine_driver(library, listed_in);
}

static void examine_file(struct survey *survey, const char *path)
{
    char *name = doctor_read_library_name(path, "driver", PROBLEM);
    if (name)
        examine_library(survey, name, path);
    free(name);
}

static void examine_misnamed(const char *folder, const char *name)
{
    /* These are put aside on purpose, or are the leavings of editors and package managers. */
    static const char *const endings[] = {".disabled", ".off",   ".bak",      ".old",
                                          ".orig",     "~",      ".dpkg-old", ".dpkg-dist",
                                          ".rpmsave",  ".rpmnew"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (ends_with(name, endings[i]))
            return;
    char *path = format_text("%s/%s", folder, name), *text = NULL;
    struct stat status;
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode))
        text = read_file(path, PATH_MAX, NULL);
    if (text && strstr(text, ".so")) {
        char *right = format_text("%s/%.*s.icd", folder, (int)strcspn(name, "."), name);
        if (access(right, F_OK) != 0) {
            doctor_say(PROBLEM, "%s is ignored, because its name does not end in .icd", path);
            doctor_fix("%smv %s %s", doctor_sudo(path), doctor_word(path), doctor_word(right));
        }
        free(right);
    }
    free(text);
    free(path);
}

static int is_shown(const struct dirent *entry)
{
    return entry->d_name[0] != '.' || ends_with(entry->d_name, ".icd");
}

static void examine_folder(struct survey *survey, const char *folder)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_shown, alphasort);
    if (count < 0 && is_folder(folder)) {
        doctor_say(PROBLEM, "%s cannot be read", folder);
        doctor_fix("%schmod a+rx %s", doctor_sudo(folder), doctor_word(folder));
    }
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        char *path = format_text("%s%s%s", folder, ends_with(folder, "/") ? "" : "/", name);
        if (ends_with(name, ".icd"))
            examine_file(survey, path);
        else
            examine_misnamed(folder, name);
        free(path);
        free(entries[i]);
    }
    free(entries);
}

static int is_vendor_file(const struct dirent *entry)
{
    return ends_with(entry->d_name, ".icd");
}

static void warn_of_hiding(const char *variable, const char *value)
{
    struct dirent **entries = NULL;
    int count = is_same_file(value, SYSTEM_FOLDER)
                    ? 0
                    : scandir(SYSTEM_FOLDER, &entries, is_vendor_file, NULL);
    if (count > 0) {
        doctor_say(WARNING, "%s=%s hides the drivers in " SYSTEM_FOLDER, variable, value);
        doctor_fix("unset %s", variable);
    }
    while (count-- > 0)
        free(entries[count]);
    free(entries);
}

static void examine_override(struct survey *survey, const char *variable)
{
    const char *value = getenv(variable);
    bool takes_files = doctor_loader_has(LOADER_IS_OCL_ICD) && !strcmp(variable, "OCL_ICD_VENDORS");
    char *in_system = format_text(
        "%s/%s", has_value("OPENCL_VENDOR_PATH") ? getenv("OPENCL_VENDOR_PATH") : SYSTEM_FOLDER,
        value);
    const char *file = !strchr(value, '/') && access(in_system, F_OK) == 0 ? in_system : value;
    bool is_library_name = !strchr(value, '/') && strstr(value, ".so");
    if (!is_folder(value) && !(takes_files && (access(file, F_OK) == 0 || is_library_name))) {
        doctor_say(PROBLEM, "%s=%s hides every driver: %s", variable, doctor_word(value),
                   !*value ? "this loader takes even an empty one for a folder's name"
                   : access(value, F_OK) == 0 ? "this loader needs a folder there"
                                              : "it does not exist");
        doctor_fix("unset %s", variable);
    } else {
        warn_of_hiding(variable, value);
        if (is_folder(value))
            examine_folder(survey, value);
        else if (ends_with(value, ".icd"))
            examine_file(survey, file);
        else
            examine_library(survey, value, NULL);
    }
    free(in_system);
}

static void examine_named_libraries(struct survey *survey)
{
    const char *names = getenv("OCL_ICD_FILENAMES");
    if (!names || !*names)
        return;
    if (!doctor_loader_has(LOADER_READS_FILENAMES)) {
        doctor_say(WARNING, "this loader ignores OCL_ICD_FILENAMES");
        doctor_fix("export OCL_ICD_VENDORS=%s   # if it is one library", doctor_word(names));
        return;
    }
    char *copy = need(strdup(names));
    for (char *rest = copy, *name; (name = strsep(&rest, ":"));)
        if (*name)
            examine_library(survey, name, NULL);
    free(copy);
}

bool doctor_examine_vendors(void)
{
    struct survey survey = {0};
    const char *variable = overriding_variable();
    if (!variable && has_value("OPENCL_VENDOR_PATH")) {
        doctor_say(WARNING, "this loader ignores OPENCL_VENDOR_PATH");
        doctor_fix("export OCL_ICD_VENDORS=%s", doctor_word(getenv("OPENCL_VENDOR_PATH")));
    }
    if (variable)
        examine_override(&survey, variable);
    else
        examine_folder(&survey, SYSTEM_FOLDER);
    examine_named_libraries(&survey);
    doctor_examine_device_filters();
    if (!survey.drivers && (!variable || has_value(variable))) {
        doctor_say(PROBLEM, "no driver is registered: there is no usable .icd file in %s",
                   variable ? getenv(variable) : SYSTEM_FOLDER);
        if (driver_find())
            doctor_fix_by_registering_weft();
    }
    return survey.has_weft;
}
