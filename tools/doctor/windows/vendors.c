/* The keys and variables from which the ICD loader learns of drivers and layers. It also takes a
 * driver from Microsoft's compatibility pack, which shows only when the devices are tried. */
#include "tools/common/support.h"
#include "tools/doctor/doctor.h"
#include "tools/os/windows/registry.h"

#include <setupapi.h>
#include <stdlib.h>
#include <string.h>

static unsigned driver_count;
static bool has_weft, has_named_layers;

void doctor_examine_headers(void)
{
    doctor_say(FINE, "the headers are not looked for, since each project brings its own");
}

static void examine_driver(const char *library, const char *listed_in)
{
    driver_count++;
    has_weft |= doctor_examine_driver(library, listed_in);
}

/* Returns whether the variable names anything that the loader takes. */
static bool examine_variable(const char *variable, enum loader_trait trait,
                             void (*examine)(const char *library, const char *listed_in))
{
    if (!getenv(variable))
        return false;
    if (!doctor_loader_has(trait) || is_elevated()) {
        doctor_say(WARNING, "this loader ignores %s%s", variable,
                   doctor_loader_has(trait) ? " in a process that runs as administrator" : "");
        doctor_fix_by_unsetting(variable);
        return false;
    }
    char *copy = format_text("%s", getenv(variable));
    for (char *rest = copy, *name; (name = strsep(&rest, ";"));)
        if (*name)
            examine(name, NULL);
    free(copy);
    return true;
}

static void examine_devices(const GUID *class)
{
    HDEVINFO devices = SetupDiGetClassDevsA(class, NULL, NULL, DIGCF_PRESENT);
    SP_DEVINFO_DATA device = {.cbSize = sizeof device};
    for (DWORD i = 0; SetupDiEnumDeviceInfo(devices, i, &device); i++) {
        HKEY key =
            SetupDiOpenDevRegKey(devices, &device, DICS_FLAG_GLOBAL, 0, DIREG_DRV, KEY_QUERY_VALUE);
        if (key == INVALID_HANDLE_VALUE)
            continue;
        char library[PATH_MAX];
        if (RegGetValueA(key, NULL, "OpenCLDriverName", RRF_RT_REG_SZ | RRF_RT_REG_MULTI_SZ, NULL,
                         library, &(DWORD){sizeof library}) == ERROR_SUCCESS)
            examine_driver(library, "a display adapter");
        RegCloseKey(key);
    }
    SetupDiDestroyDeviceInfoList(devices);
}

/* Today's GPU drivers are named in the key of the adapter, or of a software component of it. */
static void examine_adapters(void)
{
    static const GUID classes[] = {
        {0x4d36e968, 0xe325, 0x11ce, {0xbf, 0xc1, 0x08, 0x00, 0x2b, 0xe1, 0x03, 0x18}},
        {0x5c4c3332, 0x344d, 0x483c, {0x87, 0x39, 0x25, 0x9e, 0x93, 0x4c, 0x9c, 0xc8}},
    };
    for (size_t i = 0; i < COUNT_OF(classes); i++)
        examine_devices(&classes[i]);
}

/* The loader has room only for a DWORD, and takes a longer value for the end of the key. */
static bool is_well_formed(const char *key, const struct registry_entry *entry)
{
    if (!entry->is_number) {
        doctor_say(PROBLEM,
                   "the value '%s' in HKLM\\%s is not a DWORD, so the loader passes over it and "
                   "perhaps those after it",
                   entry->library, key);
        doctor_fix("reg delete HKLM\\%s /v %s /f   & rem as administrator", key,
                   doctor_word(entry->library));
    }
    return entry->is_number;
}

static void examine_vendors_key(void)
{
    struct registry_entry *entries = registry_read(VENDORS_KEY);
    for (const struct registry_entry *entry = entries; entry->library; entry++) {
        if (!is_well_formed(VENDORS_KEY, entry))
            continue;
        char *label = format_text("the registry's %s", file_name(entry->library));
        if (entry->number)
            doctor_say(FINE, "%s is turned off, by a value other than 0", label);
        else
            examine_driver(entry->library, label);
        free(label);
    }
    registry_free(entries);
}

bool doctor_examine_vendors(void)
{
    if (getenv("OCL_ICD_VENDORS")) {
        doctor_say(WARNING, "on Windows the loader ignores OCL_ICD_VENDORS");
        doctor_fix_by_unsetting("OCL_ICD_VENDORS");
    }
    examine_variable("OCL_ICD_FILENAMES", LOADER_READS_FILENAMES, examine_driver);
    examine_adapters();
    examine_vendors_key();
    doctor_examine_device_filters();
    if (!driver_count)
        doctor_say(WARNING, "no driver is registered, in HKLM\\" VENDORS_KEY " or by a display "
                            "adapter");
    return has_weft;
}

void doctor_examine_layers(void)
{
    struct registry_entry *entries = registry_read(LAYERS_KEY);
    for (const struct registry_entry *entry = entries; entry->library; entry++)
        if (doctor_loader_has(LOADER_READS_LAYERS) && is_well_formed(LAYERS_KEY, entry))
            doctor_examine_layer(entry->library, "the registry");
    registry_free(entries);
    has_named_layers = examine_variable("OPENCL_LAYERS", LOADER_READS_LAYERS, doctor_examine_layer);
}

struct experiment {
    int (*examine)(const void *data);
    const void *data;
};

static int try_without_layers(const void *data)
{
    const struct experiment *experiment = data;
    set_variable("OPENCL_LAYERS", NULL);
    return experiment->examine(experiment->data);
}

/* Those in the registry cannot be turned off for one process. */
bool doctor_blame_layers(int (*examine)(const void *data), const void *data)
{
    if (!has_named_layers ||
        doctor_isolate_quietly(try_without_layers, &(struct experiment){examine, data}) <= 0)
        return false;
    doctor_say(WARNING, "all is well without layers");
    doctor_fix_by_unsetting("OPENCL_LAYERS");
    return true;
}
