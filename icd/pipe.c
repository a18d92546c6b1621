#include "abi/pipe.h"

#include "icd/api.h"
#include "icd/info.h"
#include "icd/memory.h"

#include <inttypes.h>

static cl_int check_pipe(cl_context context, cl_mem_flags flags, struct weft_pipe_shape shape,
                         const cl_pipe_properties *properties)
{
    cl_int status = weft_check_handle(context, WEFT_CONTEXT);
    if (status != CL_SUCCESS)
        return status;
    if (!weft_has_feature(WEFT___opencl_c_pipes))
        return weft_error(context, CL_INVALID_OPERATION, "the device has no pipes");
    if (flags & ~(cl_mem_flags)(CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS))
        return weft_error(
            context, CL_INVALID_VALUE,
            "flags %#" PRIx64 " may have only CL_MEM_READ_WRITE and CL_MEM_HOST_NO_ACCESS", flags);
    if (properties)
        return weft_error(context, CL_INVALID_VALUE, "properties must be null");
    if (!shape.packet_bytes || shape.packet_bytes > context->limits->pipe_packet_bytes ||
        !shape.packet_count)
        return weft_error(
            context, CL_INVALID_PIPE_SIZE,
            "%u packets of %u bytes are asked for, but a pipe needs at least one, of 1 to %u bytes",
            shape.packet_count, shape.packet_bytes, context->limits->pipe_packet_bytes);
    return CL_SUCCESS;
}

static cl_mem create_pipe(cl_context context, cl_mem_flags flags, cl_uint packet_bytes,
                          cl_uint packet_count, const cl_pipe_properties *properties,
                          cl_int *errcode_ret)
{
    struct weft_pipe_shape shape = {packet_bytes, packet_count};
    cl_int status = check_pipe(context, flags, shape, properties);
    if (status != CL_SUCCESS)
        return weft_created(NULL, status, errcode_ret);
    size_t size = sizeof(struct weft_pipe) + (size_t)packet_bytes * packet_count;
    flags = flags ? flags : CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS;
    cl_mem pipe = size <= context->limits->allocation_bytes
                      ? weft_memory_new(context, CL_MEM_OBJECT_PIPE, flags, size, NULL)
                      : NULL;
    if (!pipe)
        return weft_created(NULL, weft_allocation_failure(context, size), errcode_ret);
    pipe->pipe = shape;
    *(struct weft_pipe *)pipe->data = (struct weft_pipe){.capacity = packet_count};
    return weft_created(pipe, CL_SUCCESS, errcode_ret);
}

static cl_int get_pipe_info(cl_mem pipe, cl_pipe_info name, size_t capacity, void *value,
                            size_t *size_ret)
{
    cl_int status = weft_check_handle(pipe, WEFT_MEMORY);
    if (status != CL_SUCCESS)
        return status;
    if (pipe->type != CL_MEM_OBJECT_PIPE)
        return weft_error(pipe->context, CL_INVALID_MEM_OBJECT, "the object is not a pipe");
    const struct weft_info *out = &(struct weft_info){pipe->context, capacity, value, size_ret};
    switch (name) {
    case CL_PIPE_PACKET_SIZE: return weft_info_uint(out, pipe->pipe.packet_bytes);
    case CL_PIPE_MAX_PACKETS: return weft_info_uint(out, pipe->pipe.packet_count);
    case CL_PIPE_PROPERTIES: return weft_info_reserve(out, 0);
    default: return weft_info_unknown(out, name);
    }
}

void weft_add_pipe_api(cl_icd_dispatch *table)
{
    table->clCreatePipe = create_pipe;
    table->clGetPipeInfo = get_pipe_info;
}
