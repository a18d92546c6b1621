/* Setting a kernel's arguments. One that is refused keeps its earlier value, as on GPUs. */
#include "icd/api.h"
#include "icd/check.h"
#include "icd/kernel.h"
#include "icd/stand_in.h"
#include "runtime/core/sampler.h"
#include "runtime/memory/memory.h"
#include "runtime/queue/device_queue.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

struct parameter {
    cl_kernel kernel;
    cl_uint index;
    const struct weft_argument_description *description;
    struct weft_argument *argument;
    cl_context context;
};

cl_int weft_check_argument_index(cl_kernel kernel, cl_uint index)
{
    cl_int status = weft_check_handle(kernel, WEFT_KERNEL);
    if (status != CL_SUCCESS || index < kernel->description->argument_count)
        return status;
    return weft_error(kernel->program->context, CL_INVALID_ARG_INDEX,
                      "arg_index is %u, but kernel '%.200s' has %zu arguments", index,
                      weft_kernel_label(kernel->description), kernel->description->argument_count);
}

static struct parameter find_parameter(cl_kernel kernel, cl_uint index)
{
    return (struct parameter){kernel, index, &kernel->description->arguments[index],
                              &kernel->arguments[index], kernel->program->context};
}

__attribute__((cold, format(printf, 3, 4))) static cl_int
refuse(const struct parameter *parameter, cl_int code, const char *format, ...)
{
    char reason[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    return weft_error(parameter->context, code, "argument %u (%.80s %.80s) of kernel '%.200s' %s",
                      parameter->index, parameter->description->type_name,
                      parameter->description->name,
                      weft_kernel_label(parameter->kernel->description), reason);
}

static cl_int bind(const struct parameter *parameter, enum weft_binding binding, const void *bytes)
{
    memcpy(parameter->kernel->bytes + parameter->description->offset, bytes,
           parameter->description->size);
    parameter->argument->binding = binding;
    return CL_SUCCESS;
}

static cl_int set_local(const struct parameter *parameter, size_t size, const void *value)
{
    if (value)
        return refuse(parameter, CL_INVALID_ARG_VALUE, "is __local, so arg_value must be null");
    if (!size && parameter->context->limits->version < CL_MAKE_VERSION(3, 1, 0))
        return refuse(parameter, CL_INVALID_ARG_SIZE, "is __local, so arg_size must not be 0");
    *parameter->argument = (struct weft_argument){WEFT_BOUND_LOCAL, .local_bytes = size};
    return CL_SUCCESS;
}

static cl_int check_image(const struct parameter *parameter, cl_mem image)
{
    const struct weft_argument_description *description = parameter->description;
    if (image->type != description->image_type)
        return refuse(parameter, CL_INVALID_MEM_OBJECT, "was given another kind of memory object");
    bool reads = description->access_qualifier == CL_KERNEL_ARG_ACCESS_READ_ONLY;
    bool writes = description->access_qualifier == CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
    if ((reads && image->flags & CL_MEM_WRITE_ONLY) || (writes && image->flags & CL_MEM_READ_ONLY))
        return refuse(parameter, CL_INVALID_ARG_VALUE, "is %s, but its image is CL_MEM_%s_ONLY",
                      reads ? "read_only" : "write_only", reads ? "WRITE" : "READ");
    return CL_SUCCESS;
}

static bool may_write(const struct weft_argument_description *description)
{
    if (description->kind == WEFT_ARGUMENT_IMAGE)
        return description->access_qualifier != CL_KERNEL_ARG_ACCESS_READ_ONLY;
    return description->address_qualifier != CL_KERNEL_ARG_ADDRESS_CONSTANT &&
           !(description->type_qualifier & CL_KERNEL_ARG_TYPE_CONST);
}

static cl_int set_memory(const struct parameter *parameter, cl_mem memory)
{
    uint32_t kind = parameter->description->kind;
    if (!memory && kind == WEFT_ARGUMENT_BUFFER)
        return bind(parameter, WEFT_BOUND_BYTES, &(uint64_t){0});
    if (!memory || !weft_object_is(memory, WEFT_MEMORY))
        return refuse(parameter, CL_INVALID_MEM_OBJECT, "was given %p, which is no memory object",
                      (void *)memory);
    if (memory->context != parameter->context)
        return refuse(parameter, CL_INVALID_CONTEXT, "was given memory of another context");
    if (kind == WEFT_ARGUMENT_IMAGE) {
        cl_int status = check_image(parameter, memory);
        if (status != CL_SUCCESS)
            return status;
    } else if (memory->type !=
               (kind == WEFT_ARGUMENT_PIPE ? CL_MEM_OBJECT_PIPE : CL_MEM_OBJECT_BUFFER)) {
        return refuse(parameter, CL_INVALID_MEM_OBJECT, "was given another kind of memory object");
    }
    if (memory->flags & CL_MEM_IMMUTABLE_EXT && may_write(parameter->description))
        return refuse(parameter, CL_INVALID_ARG_VALUE,
                      "was given an immutable object, but is not const, __constant or read_only");
    *parameter->argument = (struct weft_argument){WEFT_BOUND_MEMORY, .memory = memory,
                                                  .memory_serial = memory->serial};
    return CL_SUCCESS;
}

static cl_int set_sampler(const struct parameter *parameter, cl_sampler sampler)
{
    if (!weft_object_is(sampler, WEFT_SAMPLER))
        return refuse(parameter, CL_INVALID_SAMPLER, "was given %p, which is no sampler",
                      (void *)sampler);
    if (sampler->context != parameter->context)
        return refuse(parameter, CL_INVALID_CONTEXT, "was given a sampler of another context");
    return bind(parameter, WEFT_BOUND_BYTES, &sampler->bits);
}

static cl_int set_queue(const struct parameter *parameter, cl_command_queue queue)
{
    if (!weft_object_is(queue, WEFT_QUEUE) || !weft_queue_is_on_device(queue))
        return refuse(parameter, CL_INVALID_DEVICE_QUEUE, "was given %p, which is no device queue",
                      (void *)queue);
    if (queue->context != parameter->context)
        return refuse(parameter, CL_INVALID_CONTEXT, "was given a queue of another context");
    return bind(parameter, WEFT_BOUND_BYTES, (const void *)&queue);
}

cl_int weft_set_kernel_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    cl_int status = weft_check_argument_index(kernel, index);
    if (status != CL_SUCCESS)
        return status;
    struct parameter parameter = find_parameter(kernel, index);
    uint32_t kind = parameter.description->kind;
    if (kind == WEFT_ARGUMENT_LOCAL)
        return set_local(&parameter, size, value);
    if (kind == WEFT_ARGUMENT_VALUE && !value)
        return refuse(&parameter, CL_INVALID_ARG_VALUE, "needs a value, but arg_value is null");
    if (size != parameter.description->size)
        return refuse(&parameter, CL_INVALID_ARG_SIZE, "takes %u bytes, but arg_size is %zu",
                      parameter.description->size, size);
    if (kind == WEFT_ARGUMENT_VALUE)
        return bind(&parameter, WEFT_BOUND_BYTES, value);

    void *handle = NULL;
    if (value)
        memcpy((void *)&handle, value, sizeof handle);
    switch (kind) {
    case WEFT_ARGUMENT_SAMPLER: return set_sampler(&parameter, handle);
    case WEFT_ARGUMENT_QUEUE: return set_queue(&parameter, handle);
    default: return set_memory(&parameter, handle);
    }
}

/* For every kind of pointer that the application may hold: all are the host's addresses. */
static cl_int set_pointer(cl_kernel kernel, cl_uint index, const void *pointer, cl_int wrong_kind)
{
    cl_int status = weft_check_argument_index(kernel, index);
    if (status != CL_SUCCESS)
        return status;
    struct parameter parameter = find_parameter(kernel, index);
    if (parameter.description->kind != WEFT_ARGUMENT_BUFFER)
        return refuse(&parameter, wrong_kind, "is not a __global or __constant pointer");
    return bind(&parameter, pointer ? WEFT_BOUND_POINTER : WEFT_BOUND_BYTES,
                (const void *)&pointer);
}

static cl_int check_svm(cl_context context, cl_device_svm_capabilities needed)
{
    if (context->limits->svm & needed)
        return CL_SUCCESS;
    return weft_error(context, CL_INVALID_OPERATION,
                      "the device lacks this kind of shared virtual memory");
}

cl_int weft_set_kernel_pointer(cl_kernel kernel, cl_uint index, const void *pointer)
{
    cl_int status = weft_check_handle(kernel, WEFT_KERNEL);
    if (status != CL_SUCCESS ||
        (status = check_svm(kernel->program->context, CL_DEVICE_SVM_COARSE_GRAIN_BUFFER)) ||
        (status = weft_check_stand_in_pointer(kernel->program->context, pointer)))
        return status;
    return set_pointer(kernel, index, pointer, CL_INVALID_ARG_VALUE);
}

static cl_int set_unified_pointer(cl_kernel kernel, cl_uint index, const void *pointer)
{
    return set_pointer(kernel, index, pointer, CL_INVALID_ARG_VALUE);
}

static cl_int set_device_pointer(cl_kernel kernel, cl_uint index, cl_ulong address)
{
    return set_pointer(kernel, index, (const void *)address, CL_INVALID_ARG_INDEX);
}

static cl_int note_pointers(cl_kernel kernel, size_t size, const void *pointers)
{
    if (size % sizeof(void *) || (size && !pointers))
        return weft_error(kernel->program->context, CL_INVALID_VALUE,
                          "param_value must be an array of pointers, not %zu bytes at %p", size,
                          pointers);
    kernel->has_indirect_access |= size > 0;
    return CL_SUCCESS;
}

static cl_int note_permission(cl_kernel kernel, cl_uint name, size_t size, const cl_bool *value)
{
    cl_context context = kernel->program->context;
    if (!value || size != sizeof *value)
        return weft_error(context, CL_INVALID_VALUE,
                          "param_value must be a cl_bool, not %zu bytes at %p", size,
                          (const void *)value);
    cl_int status = CL_SUCCESS;
    if (*value && name == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM)
        status = check_svm(context, CL_DEVICE_SVM_FINE_GRAIN_SYSTEM);
    kernel->has_indirect_access |= status == CL_SUCCESS && *value;
    return status;
}

/* Kernels can reach all of the host's memory anyway, so this only bears on what variants assume. */
cl_int weft_set_kernel_exec_info(cl_kernel kernel, cl_kernel_exec_info name, size_t size,
                                 const void *value)
{
    cl_int status = weft_check_handle(kernel, WEFT_KERNEL);
    if (status != CL_SUCCESS)
        return status;
    cl_context context = kernel->program->context;
    switch (name) {
    case CL_KERNEL_EXEC_INFO_SVM_PTRS:
        status = check_svm(context, CL_DEVICE_SVM_COARSE_GRAIN_BUFFER);
        return status == CL_SUCCESS ? note_pointers(kernel, size, value) : status;
    case CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT:
        status =
            weft_check_extension(context, WEFT_cl_ext_buffer_device_address, CL_INVALID_OPERATION);
        return status == CL_SUCCESS ? note_pointers(kernel, size, value) : status;
    case CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL: return note_pointers(kernel, size, value);
    case CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM:
    case CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL:
    case CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL:
    case CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL:
        return note_permission(kernel, name, size, value);
    default: return weft_error(context, CL_INVALID_VALUE, "%#x is no execution setting", name);
    }
}

void weft_add_arguments_api(cl_icd_dispatch *table)
{
    table->clSetKernelArg = weft_set_kernel_argument;
    table->clSetKernelArgSVMPointer = weft_set_kernel_pointer;
    table->clSetKernelExecInfo = weft_set_kernel_exec_info;
    WEFT_ADD_EXTENSION(cl_intel_unified_shared_memory, clSetKernelArgMemPointerINTEL,
                       set_unified_pointer);
    WEFT_ADD_EXTENSION(cl_ext_buffer_device_address, clSetKernelArgDevicePointerEXT,
                       set_device_pointer);
}
