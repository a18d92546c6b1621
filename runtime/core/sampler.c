#include "runtime/core/sampler.h"

#include "abi/image.h"

#include <math.h>
#include <stdlib.h>

static void destroy_sampler(void *object)
{
    cl_sampler sampler = object;
    weft_unref(sampler->context);
    weft_object_free(sampler);
}

static uint64_t lod_steps(float lod)
{
    float steps = lod * WEFT_SAMPLER_LOD_STEPS;
    return steps >= UINT16_MAX ? UINT16_MAX : steps > 0 ? (uint64_t)lroundf(steps) : 0;
}

cl_sampler weft_sampler_new(cl_context context, bool normalized, cl_addressing_mode addressing,
                            cl_filter_mode filter, struct weft_mipmap_modes mipmaps)
{
    cl_sampler sampler = calloc(1, sizeof *sampler);
    if (!sampler)
        return NULL;
    weft_object_init(&sampler->object, WEFT_SAMPLER, destroy_sampler);
    sampler->context = weft_ref(context);
    sampler->normalized = normalized;
    sampler->addressing = addressing;
    sampler->filter = filter;
    /* OpenCL C numbers the addressing modes in the API's order, in steps of two. */
    sampler->bits = (normalized ? WEFT_SAMPLER_NORMALIZED : 0) |
                    (addressing - CL_ADDRESS_NONE) * 2 |
                    (filter == CL_FILTER_LINEAR ? WEFT_SAMPLER_LINEAR : WEFT_SAMPLER_NEAREST);
    sampler->mipmaps = mipmaps;
    sampler->bits |= (mipmaps.filter == CL_FILTER_LINEAR ? WEFT_SAMPLER_MIP_LINEAR : 0) |
                     lod_steps(mipmaps.lod_min) << WEFT_SAMPLER_LOD_MIN_SHIFT |
                     (UINT16_MAX - lod_steps(mipmaps.lod_max)) << WEFT_SAMPLER_LOD_MAX_SHIFT;
    return sampler;
}
