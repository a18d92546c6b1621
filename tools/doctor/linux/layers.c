/* The files and the variable from which the ICD loader learns of layers. */
#include "tools/common/support.h"
#include "tools/doctor/doctor.h"
#include "tools/doctor/linux/linux.h"

#include <dirent.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#define SYSTEM_FOLDER "/etc/OpenCL/layers"
/* Each loader finds no layer's file there. */
#define NO_FOLDER "/dev/null"

static bool has_named_layers, has_listed_layers;

void doctor_fix_by_unlisting_layer(const char *library, const char *listed_in)
{
    (void)library;
    const char *file = doctor_word(listed_in);
    doctor_fix("%smv %s %s.disabled", doctor_sudo(listed_in), file, file);
}

static int is_layer_file(const struct dirent *entry)
{
    return fnmatch("?*.lay", entry->d_name, 0) == 0;
}

static void examine_files(void)
{
    const char *folder = getenv("OPENCL_LAYER_PATH");
    if (!folder || (!*folder && doctor_loader_has(LOADER_IS_OCL_ICD)))
        folder = SYSTEM_FOLDER;
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_layer_file, alphasort);
    has_listed_layers = count > 0 && doctor_loader_has(LOADER_READS_LAYER_FILES);
    if (count > 0 && !has_listed_layers) {
        doctor_say(WARNING, "this loader ignores the layers' files in %s", folder);
        doctor_fix("export OPENCL_LAYERS=$(awk 'FNR == 1' %s/*.lay | paste -sd:)",
                   doctor_word(folder));
    }
    for (int i = 0; i < count; i++) {
        char *path = format_text("%s/%s", folder, entries[i]->d_name);
        char *library = has_listed_layers ? doctor_read_library_name(path, "layer", WARNING) : NULL;
        if (library)
            doctor_examine_layer(library, path);
        free(library);
        free(path);
        free(entries[i]);
    }
    free((void *)entries);
}

void doctor_examine_layers(void)
{
    const char *names = getenv("OPENCL_LAYERS");
    bool has_names = names && *names;
    /* Where files are ignored, the variable is the cure. */
    if (!has_names || doctor_loader_has(LOADER_READS_LAYER_FILES))
        examine_files();
    has_named_layers = has_names && doctor_loader_has(LOADER_READS_LAYERS);
    if (has_names && !has_named_layers) {
        doctor_say(WARNING, "this loader ignores OPENCL_LAYERS");
        doctor_fix("unset OPENCL_LAYERS");
    }
    char *copy = need(strdup(has_named_layers ? names : ""));
    for (char *rest = copy, *name; (name = strsep(&rest, ":"));)
        if (*name)
            doctor_examine_layer(name, NULL);
    free(copy);
}

struct experiment {
    int (*examine)(const void *data);
    const void *data;
};

static int try_without_layers(const void *data)
{
    const struct experiment *experiment = data;
    unsetenv("OPENCL_LAYERS");
    setenv("OPENCL_LAYER_PATH", NO_FOLDER, true);
    return experiment->examine(experiment->data);
}

bool doctor_blame_layers(int (*examine)(const void *data), const void *data)
{
    if ((!has_named_layers && !has_listed_layers) ||
        doctor_isolate_quietly(try_without_layers, &(struct experiment){examine, data}) <= 0)
        return false;
    doctor_say(WARNING, "all is well without layers");
    doctor_fix("unset OPENCL_LAYERS%s",
               has_listed_layers ? "; export OPENCL_LAYER_PATH=" NO_FOLDER : "");
    return true;
}
