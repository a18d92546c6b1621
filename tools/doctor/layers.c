/* Layers: libraries that the loader puts between the application and every driver. It passes over
 * one that it cannot use, and says nothing. */
#include "tools/common/support.h"
#include "tools/doctor/doctor.h"
#include "tools/os/library.h"

#include <CL/cl_layer.h>
#include <stdlib.h>
#include <string.h>

struct layer {
    const char *library;
    const char *listed_in; /* or null */
};

static void fix_by_unlisting(const struct layer *layer)
{
    if (layer->listed_in)
        doctor_fix_by_unlisting_layer(layer->library, layer->listed_in);
    else
        doctor_fix_by_unsetting("OPENCL_LAYERS");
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
    void *library = library_open(layer->library, false);
    pfn_clGetLayerInfo get_info = library ? library_find(library, "clGetLayerInfo") : NULL;
    cl_layer_api_version version = 0;
    if (!library) {
        doctor_say(WARNING, PASSES_OVER "%s", layer->library, library_error());
    } else if (!get_info || !library_find(library, start_function())) {
        doctor_say(WARNING, PASSES_OVER "it has no %s", layer->library,
                   get_info ? start_function() : "clGetLayerInfo");
        if (get_info && library_find(library, "clInitLayer")) {
            doctor_fix_by_setting("OCL_ICD_FORCE_LEGACY_TERMINATION=1", "for older layers");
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

void doctor_examine_layer(const char *library, const char *listed_in)
{
    const struct layer layer = {library, listed_in};
    char *subject = format_text("the layer %s", library);
    if (doctor_isolate(subject, examine, &layer) == DID_NOT_RETURN)
        fix_by_unlisting(&layer);
    free(subject);
}
