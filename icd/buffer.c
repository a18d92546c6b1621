/* Making buffers and sub-buffers. */
#include "icd/api.h"
#include "icd/memory.h"
#include "icd/memory_properties.h"
#include "icd/properties.h"
#include "runtime/exec/mirror.h"
#include "runtime/memory/zeroing.h"

static cl_int check_size(cl_context context, size_t size, const char *host_ptr)
{
    struct weft_allocation shared;
    if (host_ptr && weft_allocation_find(&context->allocations, host_ptr, &shared) &&
        size > (size_t)(shared.start + shared.size - host_ptr))
        return weft_error(context, CL_INVALID_BUFFER_SIZE,
                          "size is %zu, but the shared allocation ends %td bytes after host_ptr",
                          size, shared.start + shared.size - host_ptr);
    return weft_check_allocation_size(context, size);
}

static cl_int check_buffer(cl_context context, const cl_mem_properties *properties,
                           cl_mem_flags flags, size_t size, const void *host_ptr)
{
    cl_int status = weft_check_handle(context, WEFT_CONTEXT);
    if (status != CL_SUCCESS ||
        (status = weft_check_memory_properties(context, properties, CL_MEM_OBJECT_BUFFER)) ||
        (status = weft_check_memory_flags(context, flags)) ||
        (status = check_size(context, size, host_ptr)))
        return status;
    if (weft_property(properties, CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT, CL_FALSE) &&
        (status = weft_check_extension(context, WEFT_cl_ext_buffer_device_address,
                                       CL_INVALID_OPERATION)))
        return status;
    return weft_check_host_pointer(context, flags, host_ptr);
}

static cl_mem create_buffer_with_properties(cl_context context, const cl_mem_properties *properties,
                                            cl_mem_flags flags, size_t size, void *host_ptr,
                                            cl_int *errcode_ret)
{
    struct weft_external_memory *external;
    cl_int status = check_buffer(context, properties, flags, size, host_ptr);
    if (status != CL_SUCCESS || (status = weft_import_memory(context, properties, flags, size,
                                                             CL_INVALID_BUFFER_SIZE, &external)))
        return weft_created(NULL, status, errcode_ret);
    bool shares = weft_shares_host_memory(context, flags, host_ptr);
    cl_mem buffer =
        weft_memory_new(context, CL_MEM_OBJECT_BUFFER, flags ? flags : CL_MEM_READ_WRITE, size,
                        external ? external->pages.data
                        : shares ? host_ptr
                                 : NULL);
    if (!(buffer = weft_finish_memory(buffer, properties, external)))
        return weft_created(NULL, weft_allocation_failure(context, size), errcode_ret);
    buffer->has_device_address =
        weft_property(properties, CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT, CL_FALSE);
    if (buffer->has_device_address) /* kernels can reach it without naming it */
        weft_memory_prepare(buffer);
    buffer->host_pointer = flags & CL_MEM_USE_HOST_PTR ? host_ptr : NULL;
    if (host_ptr && !shares)
        weft_copy(WEFT_SPAN(buffer->data, NULL), WEFT_SPAN(host_ptr, NULL), WEFT_ROW(size),
                  context->devices[0]->compute_units);
    return weft_created(buffer, CL_SUCCESS, errcode_ret);
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr,
                            cl_int *errcode_ret)
{
    return create_buffer_with_properties(context, NULL, flags, size, host_ptr, errcode_ret);
}

static cl_int check_sub_buffer(cl_mem buffer, cl_buffer_create_type type,
                               const cl_buffer_region *region)
{
    cl_int status = weft_check_handle(buffer, WEFT_MEMORY);
    if (status != CL_SUCCESS)
        return status;
    cl_context context = buffer->context;
    if (buffer->type != CL_MEM_OBJECT_BUFFER || weft_memory_associated(buffer))
        return weft_error(context, CL_INVALID_MEM_OBJECT,
                          "only a whole buffer can have sub-buffers");
    if (type != CL_BUFFER_CREATE_TYPE_REGION || !region)
        return weft_error(context, CL_INVALID_VALUE,
                          "a sub-buffer needs CL_BUFFER_CREATE_TYPE_REGION and a cl_buffer_region");
    if (region->size == 0)
        return weft_error(context, CL_INVALID_BUFFER_SIZE, "the region's size is 0");
    if (region->origin > buffer->size || region->size > buffer->size - region->origin)
        return weft_error(context, CL_INVALID_VALUE,
                          "%zu bytes at origin %zu do not fit in a buffer of %zu", region->size,
                          region->origin, buffer->size);
    if (region->origin % context->limits->base_alignment)
        return weft_error(context, CL_MISALIGNED_SUB_BUFFER_OFFSET,
                          "origin %zu is not a multiple of %u bytes", region->origin,
                          context->limits->base_alignment);
    return CL_SUCCESS;
}

static cl_mem create_sub_buffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type,
                                const void *info, cl_int *errcode_ret)
{
    const cl_buffer_region *region = info;
    cl_int status = check_sub_buffer(buffer, type, region);
    if (status != CL_SUCCESS || (status = weft_inherit_flags(buffer, &flags)))
        return weft_created(NULL, status, errcode_ret);
    cl_mem part =
        weft_memory_view(buffer, CL_MEM_OBJECT_BUFFER, flags, region->origin, region->size);
    return weft_created(part, part ? CL_SUCCESS : weft_out_of_memory(buffer->context), errcode_ret);
}

void weft_add_buffer_api(cl_icd_dispatch *table)
{
    table->clCreateBuffer = create_buffer;
    table->clCreateBufferWithProperties = create_buffer_with_properties;
    table->clCreateSubBuffer = create_sub_buffer;
}
