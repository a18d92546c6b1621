/* Layers: libraries that the loader puts between the application and every driver. It passes over
 * one that it cannot use, and says nothing. */
#include "tools/common/support.h"
#include "tools/doctor/doctor.h"

#include <CL/cl_layer.h>
#include <dirent.h>
#include <dlfcn.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#define SYSTEM_FOLDER "/etc/OpenCL/layers"
/* Each loader finds no layer's file there. */
#define NO_FOLDER "/dev/null"

struct layer {
    const char *library;
    const char *listed_in; /* or null */
};

static bool has_named_layers, has_listed_layers;

static void fix_by_unlisting(const struct layer *layer)
{
    const char *file = layer->listed_in ? doctor_word(layer->listed_in) : NULL;
    if (file)
        doctor_fix("%smv %s %s.disabled", doctor_sudo(layer->listed_in), file, file);
    else
        doctor_fix("unset OPENCL_LAYERS");
}

static const char *start_function(void)
{
    const char *legacy = getenv("OCL_ICD_FORCE_LEGACY_TERMINATION");
    static const char *const truths[] = {"1", "T", "true", "True"};
    for (size_t i = 0; legacy && i < COUNT_OF(truths); i++)
        if (!strcmp(legacy, truths[i]))
            return "clInitLayer";
    return doctor_loader_has(LOADER_NEEDS_LAYER_PROPERTIES) ? "clInitLayerWithProperties"
                                                            : "clInitLayer";
}

static int examine(const void *data)
{
#define PASSES_OVER "the loader passes over the layer %s: "
    const struct layer *layer = data;
    void *library = dlopen(layer->library, RTLD_LAZY);
    pfn_clGetLayerInfo get_info = library ? dlsym(library, "clGetLayerInfo") : NULL;
    cl_layer_api_version version = 0;
    if (!library) {
        doctor_say(WARNING, PASSES_OVER "%s", layer->library, dlerror());
    } else if (!get_info || !dlsym(library, start_function())) {
        doctor_say(WARNING, PASSES_OVER "it has no %s", layer->library,
                   get_info ? start_function() : "clGetLayerInfo");
        if (get_info && dlsym(library, "clInitLayer")) {
            doctor_fix("export OCL_ICD_FORCE_LEGACY_TERMINATION=1   # for older layers");
            return 0;
        }
    } else if (get_info(CL_LAYER_API_VERSION, sizeof version, &version, NULL) != CL_SUCCESS ||
               version != CL_LAYER_API_VERSION_100) {
        doctor_say(WARNING, PASSES_OVER "it has another version of the layers' interface",
                   layer->library);
    } else {
        doctor_say(FINE, "every call goes through the layer %s, from %s", layer->library,
                   layer->listed_in ? layer->listed_in : "OPENCL_LAYERS");
        return 0;
    }
    fix_by_unlisting(layer);
    return 0;
}

static void examine_layer(const char *library, const char *listed_in)
{
    const struct layer layer = {library, listed_in};
    char *subject = format_text("the layer %s", library);
    if (doctor_isolate(subject, examine, &layer) == DID_NOT_RETURN)
        fix_by_unlisting(&layer);
    free(subject);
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
            examine_layer(library, path);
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
            examine_layer(name, NULL);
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
