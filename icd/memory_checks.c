#include "icd/memory.h"

#include <inttypes.h>

#define WRITE_ACCESS (CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_HOST_WRITE_ONLY)

static bool has_several(cl_bitfield bits)
{
    return bits & (bits - 1);
}

cl_int weft_check_memory_flags(cl_context context, cl_mem_flags flags)
{
    const char *fault = NULL;
    cl_mem_flags known = WEFT_KERNEL_ACCESS | WEFT_HOST_ACCESS | WEFT_HOST_POINTER_FLAGS;
    if (weft_has_feature(WEFT_cl_ext_immutable_memory_objects))
        known |= CL_MEM_IMMUTABLE_EXT;
    if (flags & ~known)
        fault = "an unknown bit";
    else if (flags & CL_MEM_IMMUTABLE_EXT && flags & WRITE_ACCESS)
        fault = "CL_MEM_IMMUTABLE_EXT with a kind of access that writes";
    else if (has_several(flags & WEFT_KERNEL_ACCESS))
        fault = "more than one kind of access for kernels";
    else if (has_several(flags & WEFT_HOST_ACCESS))
        fault = "more than one kind of access for the host";
    else if (flags & CL_MEM_USE_HOST_PTR && has_several(flags & WEFT_HOST_POINTER_FLAGS))
        fault = "CL_MEM_USE_HOST_PTR with CL_MEM_ALLOC_HOST_PTR or CL_MEM_COPY_HOST_PTR";
    if (fault)
        return weft_error(context, CL_INVALID_VALUE, "flags %#" PRIx64 " have %s", flags, fault);
    return CL_SUCCESS;
}

cl_int weft_check_host_pointer(cl_context context, cl_mem_flags flags, const void *host_ptr)
{
    if (!host_ptr != !(flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)))
        return weft_error(context, CL_INVALID_HOST_PTR,
                          "host_ptr is %s CL_MEM_USE_HOST_PTR or CL_MEM_COPY_HOST_PTR",
                          host_ptr ? "given without" : "null in spite of");
    return CL_SUCCESS;
}

cl_int weft_inherit_flags(cl_mem parent, cl_mem_flags *flags)
{
    cl_int status = weft_check_memory_flags(parent->context, *flags);
    if (status != CL_SUCCESS)
        return status;
    cl_mem_flags kernel = *flags & WEFT_KERNEL_ACCESS, host = *flags & WEFT_HOST_ACCESS;
    cl_mem_flags parent_kernel = parent->flags & WEFT_KERNEL_ACCESS;
    cl_mem_flags parent_host = parent->flags & WEFT_HOST_ACCESS;
    if (*flags & WEFT_HOST_POINTER_FLAGS)
        return weft_error(
            parent->context, CL_INVALID_VALUE,
            "an object made from another inherits its host pointer flags, and may name none");
    if ((kernel && parent_kernel & ~(cl_mem_flags)CL_MEM_READ_WRITE && kernel != parent_kernel) ||
        (host & ~(cl_mem_flags)CL_MEM_HOST_NO_ACCESS && parent_host && host != parent_host) ||
        (parent->flags & CL_MEM_IMMUTABLE_EXT && *flags & WRITE_ACCESS))
        return weft_error(parent->context, CL_INVALID_VALUE,
                          "flags %#" PRIx64 " allow access that the parent's %#" PRIx64 " forbid",
                          *flags, parent->flags);
    cl_mem_flags immutable = (*flags | parent->flags) & CL_MEM_IMMUTABLE_EXT;
    if (immutable)
        parent_kernel &= CL_MEM_READ_ONLY;
    *flags = (kernel ? kernel : parent_kernel) | (host ? host : parent_host) | immutable |
             (parent->flags & WEFT_HOST_POINTER_FLAGS);
    return CL_SUCCESS;
}

cl_int weft_check_allocation_size(cl_context context, size_t size)
{
    if (size == 0 || size > context->limits->allocation_bytes)
        return weft_error(
            context, CL_INVALID_BUFFER_SIZE,
            "size is %zu, but must be from 1 to CL_DEVICE_MAX_MEM_ALLOC_SIZE, %" PRIu64, size,
            context->limits->allocation_bytes);
    return CL_SUCCESS;
}

cl_int weft_check_alignment(cl_context context, cl_uint alignment)
{
    if (has_several(alignment) || alignment > WEFT_MAX_STORAGE_ALIGNMENT)
        return weft_error(context, CL_INVALID_VALUE,
                          "alignment is %u, but must be 0 or a power of two up to %d", alignment,
                          WEFT_MAX_STORAGE_ALIGNMENT);
    return CL_SUCCESS;
}

cl_int weft_allocation_failure(cl_context context, size_t size)
{
    return weft_error(context, CL_MEM_OBJECT_ALLOCATION_FAILURE,
                      "the system has no room for %zu more bytes", size);
}

cl_int weft_check_memory(cl_command_queue queue, cl_mem memory, const char *name)
{
    if (!weft_object_is(memory, WEFT_MEMORY))
        return weft_error(queue->context, CL_INVALID_MEM_OBJECT, "%s is not a live memory object",
                          name);
    if (memory->context != queue->context)
        return weft_error(queue->context, CL_INVALID_CONTEXT,
                          "%s and the queue have different contexts", name);
    return CL_SUCCESS;
}

cl_int weft_check_buffer(cl_command_queue queue, cl_mem buffer, const char *name)
{
    cl_int status = weft_check_memory(queue, buffer, name);
    if (status == CL_SUCCESS && buffer->type != CL_MEM_OBJECT_BUFFER)
        return weft_error(queue->context, CL_INVALID_MEM_OBJECT, "%s is not a buffer", name);
    return status;
}

cl_int weft_check_image(cl_command_queue queue, cl_mem image, const char *name)
{
    cl_int status = weft_check_memory(queue, image, name);
    if (status == CL_SUCCESS && !weft_memory_is_image(image))
        return weft_error(queue->context, CL_INVALID_MEM_OBJECT, "%s is not an image", name);
    return status;
}

cl_int weft_check_span(cl_command_queue queue, cl_mem buffer, const char *name, size_t offset,
                       size_t size)
{
    cl_int status = weft_check_buffer(queue, buffer, name);
    if (status == CL_SUCCESS && (offset > buffer->size || size > buffer->size - offset))
        return weft_error(queue->context, CL_INVALID_VALUE,
                          "%zu bytes at offset %zu do not fit in %s, which has %zu", size, offset,
                          name, buffer->size);
    return status;
}

cl_int weft_check_mutable(cl_mem memory)
{
    if (memory && memory->flags & CL_MEM_IMMUTABLE_EXT)
        return weft_error(memory->context, CL_INVALID_OPERATION,
                          "the command would write to an object with CL_MEM_IMMUTABLE_EXT");
    return CL_SUCCESS;
}

cl_int weft_check_host_access(cl_mem memory, cl_map_flags access)
{
    bool writes = access & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION);
    bool bad_read =
        access & CL_MAP_READ && memory->flags & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS);
    bool bad_write = writes && memory->flags & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS);
    if (bad_read || bad_write)
        return weft_error(memory->context, CL_INVALID_OPERATION,
                          "the object's CL_MEM_HOST_ flag forbids the host to %s it",
                          bad_read ? "read" : "write");
    return writes ? weft_check_mutable(memory) : CL_SUCCESS;
}

cl_int weft_check_map_flags(cl_context context, cl_map_flags flags)
{
    if (flags & ~(cl_map_flags)(CL_MAP_READ | CL_MAP_WRITE) &&
        flags != CL_MAP_WRITE_INVALIDATE_REGION)
        return weft_error(context, CL_INVALID_VALUE,
                          "map_flags %#" PRIx64 " must be CL_MAP_READ, CL_MAP_WRITE, both, or "
                          "CL_MAP_WRITE_INVALIDATE_REGION alone",
                          flags);
    return CL_SUCCESS;
}

cl_int weft_check_migration_flags(cl_context context, cl_mem_migration_flags flags)
{
    if (flags &
        ~(cl_bitfield)(CL_MIGRATE_MEM_OBJECT_HOST | CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED))
        return weft_error(context, CL_INVALID_VALUE,
                          "flags %#" PRIx64 " are not CL_MIGRATE_MEM_OBJECT_ bits", flags);
    return CL_SUCCESS;
}

cl_int weft_check_pattern(cl_context context, const void *pattern, size_t pattern_size,
                          uintptr_t offset, size_t size)
{
    if (!pattern)
        return weft_error(context, CL_INVALID_VALUE, "pattern is null");
    if (!pattern_size || has_several(pattern_size) || pattern_size > WEFT_MAX_PATTERN_BYTES)
        return weft_error(context, CL_INVALID_VALUE,
                          "pattern_size is %zu, but must be a power of two up to %d", pattern_size,
                          WEFT_MAX_PATTERN_BYTES);
    if ((offset | size) % pattern_size)
        return weft_error(context, CL_INVALID_VALUE,
                          "the start, %#" PRIxPTR
                          ", and the size, %zu, must be multiples of pattern_size, %zu",
                          offset, size, pattern_size);
    return CL_SUCCESS;
}

cl_int weft_check_handover(const struct weft_enqueue *enqueue, const cl_mem *objects, cl_uint count,
                           const struct weft_shared_kind *kind, cl_int foreign)
{
    cl_int status = weft_check_enqueue(enqueue);
    if (status != CL_SUCCESS)
        return status;
    cl_context context = enqueue->queue->context;
    if (!objects != !count)
        return weft_error(context, CL_INVALID_VALUE,
                          "mem_objects must be null exactly if its length is 0");
    for (cl_uint i = 0; i < count; i++) {
        if ((status = weft_check_memory(enqueue->queue, objects[i], "one of mem_objects")))
            return status;
        if (!weft_is_shared_as(objects[i], kind)) {
            weft_explain(context, foreign, "mem_objects[%u] is not an object for %s", i,
                         kind->acquire_function);
            return foreign;
        }
    }
    return CL_SUCCESS;
}

cl_int weft_make_copy(cl_command_queue queue, cl_command_type type, const struct weft_box *to,
                      const struct weft_box *from, const size_t region[3],
                      struct weft_command **made)
{
    cl_int status = weft_check_mutable(to->owner);
    if (status != CL_SUCCESS)
        return status;
    /* Unrelated objects may lie on the same host memory, and copying between those is no error. */
    if (weft_memory_root(to->owner) == weft_memory_root(from->owner) &&
        weft_boxes_overlap(to, from, region))
        return weft_error(queue->context, CL_MEM_COPY_OVERLAP,
                          "the source and the destination overlap");
    return weft_made(queue, weft_copy_command(queue, type, to, from, region), made);
}
