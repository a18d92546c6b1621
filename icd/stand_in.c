#include "icd/stand_in.h"

#include "runtime/error.h"
#include "runtime/memory.h"

#include <inttypes.h>

struct demand {
    const char *what;
    uint64_t wanted, allowed;
};

cl_int weft_check_stand_in_arguments(cl_context context, cl_kernel kernel)
{
    const struct weft_limits *limits = context->limits;
    enum { CONSTANT_BYTES, CONSTANTS, READ_IMAGES, WRITE_IMAGES, SAMPLERS, PARAMETER_BYTES };
    struct demand demands[] = {
        {"bytes in one constant buffer", 0, limits->constant_bytes},
        {"constant arguments", 0, limits->constant_arguments},
        {"read-only images", 0, limits->read_images},
        {"write-only images", 0, limits->write_images},
        {"samplers", 0, limits->samplers},
        {"bytes of arguments", 0, limits->parameter_bytes},
    };
    for (size_t i = 0; i < kernel->description->argument_count; i++) {
        const struct weft_argument_description *argument = &kernel->description->arguments[i];
        bool is_constant = argument->address_qualifier == CL_KERNEL_ARG_ADDRESS_CONSTANT;
        bool is_image = argument->kind == WEFT_ARGUMENT_IMAGE;
        if (is_constant && kernel->arguments[i].binding == WEFT_BOUND_MEMORY &&
            kernel->arguments[i].memory->size > demands[CONSTANT_BYTES].wanted)
            demands[CONSTANT_BYTES].wanted = kernel->arguments[i].memory->size;
        demands[CONSTANTS].wanted += is_constant;
        demands[READ_IMAGES].wanted +=
            is_image && argument->access_qualifier == CL_KERNEL_ARG_ACCESS_READ_ONLY;
        demands[WRITE_IMAGES].wanted +=
            is_image && argument->access_qualifier == CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
        demands[SAMPLERS].wanted += argument->kind == WEFT_ARGUMENT_SAMPLER;
        demands[PARAMETER_BYTES].wanted += argument->size;
    }
    for (const struct demand *demand = demands; demand < demands + WEFT_COUNT(demands); demand++)
        if (demand->wanted > demand->allowed)
            return weft_error(context, CL_OUT_OF_RESOURCES,
                              "kernel '%.200s' has %" PRIu64 " %s, but the device allows %" PRIu64,
                              kernel->description->name, demand->wanted, demand->what,
                              demand->allowed);
    return CL_SUCCESS;
}
