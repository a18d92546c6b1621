#include "runtime/core/sampler.h"

#include "abi/image.h"

#include <stdlib.h>

static void destroy_sampler(void *object)
{
    cl_sampler sampler = object;
    weft_unref(sampler->context);
    free(sampler);
}

cl_sampler weft_sampler_new(cl_context context, bool normalized, cl_addressing_mode addressing,
                            cl_filter_mode filter)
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
    return sampler;
}
