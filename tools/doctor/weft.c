/* Weft's own parts. */
#include "tools/doctor/doctor.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void examine_compiler(const struct weft_tool_interface *tool)
{
    char text[PATH_MAX];
    if (!tool->find_compiler(text)) {
        const char *reason = text + (strncmp(text, "error: ", 7) ? 0 : 7);
        doctor_say(PROBLEM, "%.*s", (int)strcspn(reason, "\n"), reason);
        doctor_fix(getenv("WEFT_COMPILER") ? "unset WEFT_COMPILER"
                                           : "export WEFT_COMPILER=/path/to/weft-compiler");
    } else if (access(text, X_OK) != 0) {
        doctor_say(PROBLEM, "the compiler %s cannot be run: %m", text);
        doctor_fix("%schmod a+x %s", doctor_sudo(text), doctor_word(text));
    } else {
        doctor_say(FINE, "the compiler is %s, making code for %s", text, tool->instruction_set());
    }
}

/* Whether the folder could be written to, once made. */
static bool is_writable(const char *folder)
{
    char path[PATH_MAX];
    memcpy(path, folder, strlen(folder) + 1);
    for (char *slash; access(path, F_OK) != 0; *slash = '\0')
        if (!(slash = strrchr(path, '/')) || slash == path)
            return access(slash ? "/" : ".", W_OK) == 0;
    return access(path, W_OK | X_OK) == 0;
}

static void examine_cache(const struct weft_tool_interface *tool)
{
    struct weft_cache_state cache;
    tool->describe_cache(&cache, false);
    if (!cache.limit) {
        doctor_say(WARNING, "the cache is turned off, so every run compiles afresh");
        doctor_fix("unset WEFT_CACHE_MB");
    } else if (cache.exists && !cache.is_private) {
        doctor_say(WARNING,
                   "the cache %s is ignored: it must be a folder that only you can write to",
                   cache.folder);
        const char *folder = doctor_word(cache.folder);
        doctor_fix("chmod 700 %s || export WEFT_CACHE_DIR=\"$(mktemp -d)\"", folder);
    } else if (!cache.folder[0] || !is_writable(cache.folder)) {
        doctor_say(WARNING, "there is nowhere to write the cache, so every run compiles afresh");
        doctor_fix("export WEFT_CACHE_DIR=\"$(mktemp -d)\"");
    } else {
        doctor_say(FINE, "the cache is %s, with %.1f of %" PRIu64 " MiB used", cache.folder,
                   (double)cache.bytes / (1 << 20), cache.limit >> 20);
    }
}

static void examine_sycl_list(void)
{
    const char *list = getenv(SYCL_LIST_VARIABLE);
    if (!list) {
        doctor_say(FINE, "SYCL programs from DPC++ hide Weft unless 'weft run' starts them, "
                         "or " SYCL_LIST_VARIABLE "=" SYCL_LIST_OF_ALL " is set");
    } else if (strcmp(list, SYCL_LIST_OF_ALL) != 0) {
        doctor_say(WARNING, SYCL_LIST_VARIABLE "=%s may hide Weft from SYCL programs",
                   doctor_word(list));
        doctor_fix("export " SYCL_LIST_VARIABLE "=" SYCL_LIST_OF_ALL);
    }
}

static int examine(const void *unused)
{
    (void)unused;
    const struct weft_tool_interface *tool = driver_load().tool;
    doctor_say(FINE, "Weft " WEFT_VERSION " is %s", driver_path());
    examine_compiler(tool);
    examine_cache(tool);
    examine_sycl_list();
    return 0;
}

void doctor_fix_by_resetting_weft(void)
{
    doctor_fix(
        "unset $(env | grep -o '^WEFT_[A-Z_]*')   # and if that is not enough, reinstall Weft");
}

void doctor_examine_weft(void)
{
    if (doctor_isolate("Weft's library", examine, NULL) == DID_NOT_RETURN)
        doctor_fix_by_resetting_weft();
}

static int try_directly(const void *unused)
{
    (void)unused;
    cl_platform_id platform = driver_load().platform;
    const cl_icd_dispatch *api = entry_points(platform);
    cl_device_id device = NULL;
    if (api->clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_SUCCESS)
        return doctor_run_kernel(api, platform, device);
    doctor_say(PROBLEM, "Weft has no device");
    return false;
}

void doctor_try_weft(void)
{
    if (driver_find() && doctor_isolate("Weft", try_directly, NULL) <= 0)
        doctor_fix_by_resetting_weft();
}
