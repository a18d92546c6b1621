#include "icd/stand_in.h"

#include "runtime/core/error.h"
#include "runtime/memory/memory.h"

#include <inttypes.h>

struct demand {
    const char *what;
    uint64_t wanted, allowed;
};

static cl_mem storage_of(const struct weft_argument *argument)
{
    return argument->binding == WEFT_BOUND_MEMORY ? weft_memory_root(argument->memory) : NULL;
}

/* Drivers move memory objects in and out, so only those of one launch must fit together. */
static cl_int check_global_memory(cl_context context, cl_kernel kernel)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < kernel->description->argument_count; i++) {
        cl_mem memory = storage_of(&kernel->arguments[i]);
        for (size_t k = 0; memory && k < i; k++)
            memory = storage_of(&kernel->arguments[k]) == memory ? NULL : memory;
        bytes += memory ? memory->size : 0;
    }
    if (bytes <= context->limits->global_bytes)
        return CL_SUCCESS;
    return weft_error(context, CL_MEM_OBJECT_ALLOCATION_FAILURE,
                      "kernel '%.200s' needs %" PRIu64
                      " bytes of global memory, but the device has %" PRIu64,
                      weft_kernel_label(kernel->description), bytes, context->limits->global_bytes);
}

static cl_int check_arguments(cl_context context, cl_kernel kernel)
{
    const struct weft_limits *limits = context->limits;
    enum { CONSTANT_BYTES, CONSTANTS, READ_IMAGES, WRITE_IMAGES, SAMPLERS, PARAMETER_BYTES };
    struct demand demands[] = {
        {"bytes in one constant buffer or variable", kernel->description->constant_bytes,
         limits->constant_bytes},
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
                              weft_kernel_label(kernel->description), demand->wanted, demand->what,
                              demand->allowed);
    return check_global_memory(context, kernel);
}

cl_int weft_check_stand_in_launch(cl_context context, cl_kernel kernel,
                                  const struct weft_ndrange *range)
{
    for (int axis = 0; axis < 3 && weft_lacks(WEFT_LACKS_WIDE_SIZES); axis++)
        if (range->offset[axis] + range->global[axis] > UINT32_MAX)
            return weft_error(context,
                              range->global[axis] > UINT32_MAX ? CL_INVALID_GLOBAL_WORK_SIZE
                                                               : CL_INVALID_GLOBAL_OFFSET,
                              "offset %zu plus size %zu in dimension %d does not fit the device's "
                              "32-bit size_t",
                              range->offset[axis], range->global[axis], axis);
    return check_arguments(context, kernel);
}

cl_int weft_check_stand_in_pointer(cl_context context, const char *pointer)
{
    struct weft_allocation allocation;
    if (!pointer || context->limits->svm & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM ||
        weft_allocation_find(&context->allocations, pointer, &allocation) ||
        weft_allocation_find(&context->allocations, pointer - 1, &allocation))
        return CL_SUCCESS;
    return weft_error(context, CL_INVALID_ARG_VALUE,
                      "%p is not from clSVMAlloc, and the device cannot reach the host's memory",
                      (const void *)pointer);
}
