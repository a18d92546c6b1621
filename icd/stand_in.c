#include "icd/stand_in.h"

#include "runtime/base/locks.h"
#include "runtime/core/error.h"
#include "runtime/memory/memory.h"

#include <inttypes.h>
#include <search.h>
#include <stdlib.h>

struct demand {
    const char *what;
    uint64_t wanted, allowed;
};

static cl_mem storage_of(const struct weft_argument *argument)
{
    cl_mem memory = argument->binding == WEFT_BOUND_MEMORY ? argument->memory : NULL;
    while (memory && memory->parent)
        memory = memory->parent;
    return memory;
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

struct byte_range {
    uintptr_t start, end;
};

/* Ranges that overlap are equal. */
static int compare_ranges(const void *left, const void *right)
{
    const struct byte_range *a = left, *b = right;
    return a->end <= b->start ? -1 : b->end <= a->start;
}

cl_int weft_note_written_map(cl_mem buffer, const char *pointer, size_t size)
{
    cl_mem whole = buffer->parent ? buffer->parent : buffer;
    struct byte_range *range = malloc(sizeof *range);
    if (!range)
        return weft_out_of_memory(buffer->context);
    *range = (struct byte_range){(uintptr_t)pointer, (uintptr_t)pointer + size};
    weft_lock(WEFT_LOCK_OF(MAPPINGS));
    void **node = (void **)tsearch(range, &whole->mappings.written, compare_ranges);
    bool is_noted = node && *node == range;
    weft_unlock(WEFT_LOCK_OF(MAPPINGS));
    if (is_noted)
        return CL_SUCCESS;
    free(range);
    return node ? weft_error(buffer->context, CL_INVALID_OPERATION,
                             "these %zu bytes overlap others that are mapped for writing", size)
                : weft_out_of_memory(buffer->context);
}

void weft_forget_written_map(cl_mem buffer, const char *pointer)
{
    cl_mem whole = buffer->parent ? buffer->parent : buffer;
    struct byte_range first = {(uintptr_t)pointer, (uintptr_t)pointer + 1};
    weft_lock(WEFT_LOCK_OF(MAPPINGS));
    void **node = (void **)tfind(&first, &whole->mappings.written, compare_ranges);
    struct byte_range *range = node ? *node : NULL;
    if (range && range->start == first.start) {
        tdelete(range, &whole->mappings.written, compare_ranges);
        free(range);
    }
    weft_unlock(WEFT_LOCK_OF(MAPPINGS));
}
