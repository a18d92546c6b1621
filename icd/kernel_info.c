/* Queries about kernels, their arguments, work-groups and sub-groups. */
#include "icd/api.h"
#include "icd/check.h"
#include "icd/info.h"
#include "icd/kernel.h"
#include "runtime/core/ndrange.h"
#include "runtime/jit/variants.h"

static cl_int get_kernel_info(cl_kernel kernel, cl_kernel_info name, size_t capacity, void *value,
                              size_t *size_ret)
{
    cl_int status = weft_check_handle(kernel, WEFT_KERNEL);
    if (status != CL_SUCCESS)
        return status;
    cl_program program = kernel->program;
    const struct weft_kernel_description *description = kernel->description;
    const struct weft_info *out = &(struct weft_info){program->context, capacity, value, size_ret};
    const char *attributes = program->origin == WEFT_FROM_IL ? "" : description->attributes;
    switch (name) {
    case CL_KERNEL_FUNCTION_NAME: return weft_info_string(out, description->name);
    case CL_KERNEL_NUM_ARGS: return weft_info_uint(out, (cl_uint)description->argument_count);
    case CL_KERNEL_REFERENCE_COUNT: return weft_info_uint(out, weft_reference_count(kernel));
    case CL_KERNEL_CONTEXT: return weft_info_handle(out, program->context);
    case CL_KERNEL_PROGRAM: return weft_info_handle(out, program);
    case CL_KERNEL_ATTRIBUTES: return weft_info_string(out, attributes);
    default: return weft_info_unknown(out, name);
    }
}

static bool is_source_without_argument_info(cl_kernel kernel)
{
    struct weft_jit_kernel *const *jit = kernel->jit_kernels;
    while (!*jit)
        jit++;
    return kernel->program->origin == WEFT_FROM_SOURCE &&
           !((*jit)->module->binary.flags & WEFT_BINARY_ARGUMENT_INFO);
}

static cl_int get_kernel_arg_info(cl_kernel kernel, cl_uint index, cl_kernel_arg_info name,
                                  size_t capacity, void *value, size_t *size_ret)
{
    cl_int status = weft_check_argument_index(kernel, index);
    if (status != CL_SUCCESS)
        return status;
    cl_context context = kernel->program->context;
    const struct weft_argument_description *argument = &kernel->description->arguments[index];
    if (!*argument->type_name)
        return weft_error(context, CL_KERNEL_ARG_INFO_NOT_AVAILABLE,
                          "the program does not describe its kernels' arguments");
    /* Many programs leave the option out. Another device may need it, so a stand-in does. */
    if (context->limits->is_stand_in && is_source_without_argument_info(kernel))
        return weft_error(context, CL_KERNEL_ARG_INFO_NOT_AVAILABLE,
                          "the program was built without -cl-kernel-arg-info");
    const struct weft_info *out = &(struct weft_info){context, capacity, value, size_ret};
    switch (name) {
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER: return weft_info_uint(out, argument->address_qualifier);
    case CL_KERNEL_ARG_ACCESS_QUALIFIER: return weft_info_uint(out, argument->access_qualifier);
    case CL_KERNEL_ARG_TYPE_NAME: return weft_info_string(out, argument->type_name);
    case CL_KERNEL_ARG_TYPE_QUALIFIER: return weft_info_ulong(out, argument->type_qualifier);
    case CL_KERNEL_ARG_NAME: return weft_info_string(out, argument->name);
    default: return weft_info_unknown(out, name);
    }
}

/* The kernel as it was built for `device`, which may be null if there is only one. */
static cl_int find_description(cl_kernel kernel, cl_device_id device,
                               const struct weft_kernel_description **description)
{
    cl_int status = weft_check_handle(kernel, WEFT_KERNEL);
    if (status != CL_SUCCESS)
        return status;
    cl_context context = kernel->program->context;
    if (!device && context->device_count > 1)
        return weft_error(context, CL_INVALID_DEVICE,
                          "the device is null, but the kernel's context has %u",
                          context->device_count);
    if (device && !weft_context_has_device(context, device))
        return weft_error(context, CL_INVALID_DEVICE, "%p is not a device of the kernel's context",
                          (void *)device);
    const struct weft_jit_kernel *jit = weft_kernel_jit(kernel, device);
    *description = jit ? jit->kernel : kernel->description;
    return CL_SUCCESS;
}

static cl_int get_kernel_work_group_info(cl_kernel kernel, cl_device_id device,
                                         cl_kernel_work_group_info name, size_t capacity,
                                         void *value, size_t *size_ret)
{
    const struct weft_kernel_description *built;
    cl_int status = find_description(kernel, device, &built);
    if (status != CL_SUCCESS)
        return status;
    cl_context context = kernel->program->context;
    const struct weft_info *out = &(struct weft_info){context, capacity, value, size_ret};
    const uint32_t *sizes = built->required_local_size;
    const size_t required[3] = {sizes[0], sizes[1], sizes[2]};
    size_t largest = weft_largest_group(built, context->limits);
    size_t multiple = built->sub_group_size < largest ? built->sub_group_size : largest;
    uint64_t local_bytes = weft_kernel_local_bytes(kernel, built);
    switch (name) {
    case CL_KERNEL_WORK_GROUP_SIZE: return weft_info_size(out, largest);
    case CL_KERNEL_COMPILE_WORK_GROUP_SIZE: return weft_info_array(out, required, 3);
    case CL_KERNEL_LOCAL_MEM_SIZE: return weft_info_ulong(out, local_bytes);
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: return weft_info_size(out, multiple);
    case CL_KERNEL_PRIVATE_MEM_SIZE: return weft_info_ulong(out, built->private_bytes);
    case CL_KERNEL_SPILL_MEM_SIZE_INTEL: return weft_info_ulong(out, 0); /* spills use the stack */
    case CL_KERNEL_GLOBAL_WORK_SIZE:
        return weft_error(context, CL_INVALID_VALUE,
                          "CL_KERNEL_GLOBAL_WORK_SIZE is only for built-in kernels");
    default: return weft_info_unknown(out, name);
    }
}

static size_t sub_group_count(const struct weft_kernel_description *built, size_t items)
{
    return items / built->sub_group_size + (items % built->sub_group_size != 0);
}

static cl_int describe_local_size(const struct weft_info *out,
                                  const struct weft_kernel_description *built, cl_uint name,
                                  size_t input_size, const size_t *input)
{
    size_t dimensions = input_size / sizeof *input;
    if (!input || input_size % sizeof *input || dimensions < 1 || dimensions > 3)
        return weft_error(out->context, CL_INVALID_VALUE,
                          "input_value must be a local size of 1 to 3 size_t, not %zu bytes at %p",
                          input_size, (const void *)input);
    if (name == CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE)
        return weft_info_size(out, built->sub_group_size);
    size_t items = 1;
    for (size_t axis = 0; axis < dimensions; axis++)
        items *= input[axis];
    return weft_info_size(out, sub_group_count(built, items));
}

static cl_int suggest_local_size(const struct weft_info *out,
                                 const struct weft_kernel_description *built, size_t input_size,
                                 const size_t *count)
{
    if (!count || input_size != sizeof *count)
        return weft_error(out->context, CL_INVALID_VALUE,
                          "input_value must be one size_t, not %zu bytes at %p", input_size,
                          (const void *)count);
    size_t dimensions = out->capacity / sizeof(size_t);
    dimensions = dimensions < 1 ? 1 : dimensions > 3 ? 3 : dimensions;
    size_t largest = weft_largest_group(built, out->context->limits);
    const uint32_t *required = built->required_local_size;
    size_t sizes[3] = {*count * built->sub_group_size, 1, 1};
    bool fits = *count > 0 && *count <= largest / built->sub_group_size;
    if (required[0]) {
        for (int axis = 0; axis < 3; axis++)
            sizes[axis] = required[axis];
        fits = *count == sub_group_count(built, largest);
    }
    return weft_info_array(out, fits ? sizes : (size_t[3]){0}, dimensions);
}

static cl_int get_kernel_sub_group_info(cl_kernel kernel, cl_device_id device,
                                        cl_kernel_sub_group_info name, size_t input_size,
                                        const void *input, size_t capacity, void *value,
                                        size_t *size_ret)
{
    const struct weft_kernel_description *built;
    cl_int status = find_description(kernel, device, &built);
    if (status != CL_SUCCESS)
        return status;
    cl_context context = kernel->program->context;
    if (!weft_has_feature(WEFT___opencl_c_subgroups))
        return weft_error(context, CL_INVALID_OPERATION, "the device has no sub-groups");
    const struct weft_info *out = &(struct weft_info){context, capacity, value, size_ret};
    switch (name) {
    case CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE:
    case CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE:
        return describe_local_size(out, built, name, input_size, input);
    case CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT:
        return suggest_local_size(out, built, input_size, input);
    case CL_KERNEL_MAX_NUM_SUB_GROUPS:
        return weft_info_size(out,
                              sub_group_count(built, weft_largest_group(built, context->limits)));
    case CL_KERNEL_COMPILE_NUM_SUB_GROUPS: return weft_info_size(out, 0);
    case CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL:
        return weft_info_size(out, built->required_sub_group_size);
    default: return weft_info_unknown(out, name);
    }
}

void weft_add_kernel_info_api(cl_icd_dispatch *table)
{
    table->clGetKernelInfo = get_kernel_info;
    table->clGetKernelArgInfo = get_kernel_arg_info;
    table->clGetKernelWorkGroupInfo = get_kernel_work_group_info;
    table->clGetKernelSubGroupInfo = get_kernel_sub_group_info;
    table->clGetKernelSubGroupInfoKHR = get_kernel_sub_group_info;
    WEFT_ADD_EXTENSION(cl_khr_subgroups, clGetKernelSubGroupInfoKHR, get_kernel_sub_group_info);
}
