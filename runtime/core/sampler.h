#ifndef WEFT_RUNTIME_CORE_SAMPLER_H
#define WEFT_RUNTIME_CORE_SAMPLER_H

#include "runtime/core/context.h"

/* Six pairs and the closing zero. */
#define WEFT_MAX_SAMPLER_PROPERTIES 13

struct weft_mipmap_modes {
    cl_filter_mode filter;
    float lod_min, lod_max;
};

struct _cl_sampler {
    struct weft_object object;
    cl_context context;
    bool normalized;
    cl_addressing_mode addressing;
    cl_filter_mode filter;
    struct weft_mipmap_modes mipmaps;
    uint64_t bits; /* a kernel's argument: see abi/image.h */
    size_t property_count;
    cl_sampler_properties properties[WEFT_MAX_SAMPLER_PROPERTIES];
};

/* Null if memory runs out. */
cl_sampler weft_sampler_new(cl_context context, bool normalized, cl_addressing_mode addressing,
                            cl_filter_mode filter, struct weft_mipmap_modes mipmaps);

#endif
