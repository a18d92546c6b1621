/* Weft's own parts. */
#include "tools/doctor/doctor.h"
#include "tools/os/files.h"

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
        if (getenv("WEFT_COMPILER"))
            doctor_fix_by_unsetting("WEFT_COMPILER");
        else
            doctor_fix_by_setting("WEFT_COMPILER=/path/to/weft-compiler", NULL);
    } else if (!can_execute(text)) {
        doctor_say(PROBLEM, "the compiler %s cannot be run: %m", text);
        doctor_fix_compiler(text);
    } else {
        doctor_say(FINE, "the compiler is %s, making code for %s", text, tool->instruction_set());
    }
}

/* Whether the folder could be written to, once made. */
static bool is_writable(const char *folder)
{
    char path[PATH_MAX];
    memcpy(path, folder, strlen(folder) + 1);
    use_slashes(path);
    for (char *slash; access(path, F_OK) != 0; *slash = '\0')
        if (!(slash = strrchr(path, '/')) || slash == path)
            return can_write_in(slash ? "/" : ".");
    return can_write_in(path);
}

static void examine_cache(const struct weft_tool_interface *tool)
{
    struct weft_cache_state cache;
    tool->describe_cache(&cache, false);
    if (!cache.limit) {
        doctor_say(WARNING, "the cache is turned off, so every run compiles afresh");
        doctor_fix_by_unsetting("WEFT_CACHE_MB");
    } else if (cache.exists && !cache.is_private) {
        doctor_say(WARNING,
                   "the cache %s is ignored: it must be a folder that only you can write to",
                   cache.folder);
        doctor_fix_cache(cache.folder);
    } else if (!cache.folder[0] || !is_writable(cache.folder)) {
        doctor_say(WARNING, "there is nowhere to write the cache, so every run compiles afresh");
        doctor_fix_cache(NULL);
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
        doctor_fix_by_setting(SYCL_LIST_VARIABLE "=" SYCL_LIST_OF_ALL, NULL);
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
