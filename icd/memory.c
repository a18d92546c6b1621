/* What applies to every kind of memory object. */
#include "icd/memory.h"

#include "icd/api.h"
#include "icd/info.h"
#include "runtime/mirror.h"

#include <inttypes.h>

static bool has_several(cl_bitfield bits)
{
    return bits & (bits - 1);
}

cl_int weft_check_memory_flags(cl_context context, cl_mem_flags flags)
{
    const char *fault = NULL;
    if (flags & ~(cl_mem_flags)(WEFT_KERNEL_ACCESS | WEFT_HOST_ACCESS | WEFT_HOST_POINTER_FLAGS))
        fault = "an unknown bit";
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
        (host & ~(cl_mem_flags)CL_MEM_HOST_NO_ACCESS && parent_host && host != parent_host))
        return weft_error(parent->context, CL_INVALID_VALUE,
                          "flags %#" PRIx64 " allow access that the parent's %#" PRIx64 " forbid",
                          *flags, parent->flags);
    *flags = (kernel ? kernel : parent_kernel) | (host ? host : parent_host) |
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

cl_int weft_check_host_access(cl_mem memory, cl_map_flags access)
{
    bool bad_read =
        access & CL_MAP_READ && memory->flags & (CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS);
    bool bad_write = access & (CL_MAP_WRITE | CL_MAP_WRITE_INVALIDATE_REGION) &&
                     memory->flags & (CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS);
    if (bad_read || bad_write)
        return weft_error(memory->context, CL_INVALID_OPERATION,
                          "the object's CL_MEM_HOST_ flag forbids the host to %s it",
                          bad_read ? "read" : "write");
    return CL_SUCCESS;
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

cl_int weft_make_copy(cl_command_queue queue, cl_command_type type, const struct weft_box *to,
                      const struct weft_box *from, const size_t region[3],
                      struct weft_command **made)
{
    /* Unrelated objects may lie on the same host memory, and copying between those is no error. */
    cl_mem to_root = to->owner, from_root = from->owner;
    while (to_root && to_root->parent)
        to_root = to_root->parent;
    while (from_root && from_root->parent)
        from_root = from_root->parent;
    if (to_root == from_root && weft_boxes_overlap(to, from, region))
        return weft_error(queue->context, CL_MEM_COPY_OVERLAP,
                          "the source and the destination overlap");
    return weft_made(queue, weft_copy_command(queue, type, to, from, region), made);
}

void *weft_enqueue_map(const struct weft_box *box, const size_t region[3], cl_command_type type,
                       cl_map_flags flags, const struct weft_enqueue *enqueue, cl_int *errcode_ret)
{
    cl_mem memory = box->owner;
    void *pointer = weft_mapped_pointer(memory, box->start);
    cl_int status = weft_check_map_flags(memory->context, flags);
    if (status != CL_SUCCESS || (status = weft_check_host_access(memory, flags)))
        return weft_created(NULL, status, errcode_ret);
    if (!weft_memory_note_map(memory, pointer))
        return weft_created(NULL, weft_out_of_memory(memory->context), errcode_ret);
    struct weft_command *map = weft_memory_is_mirrored(memory)
                                   ? weft_mirror_map(enqueue->queue, type, flags, box, region)
                                   : weft_empty_command(enqueue->queue, type, memory);
    status = weft_submit_new(weft_checks ? weft_check_map(map, box, region, flags, pointer) : map,
                             enqueue);
    if (status != CL_SUCCESS)
        weft_memory_note_unmap(memory, pointer);
    return weft_created(status == CL_SUCCESS ? pointer : NULL, status, errcode_ret);
}

static cl_int enqueue_unmap(cl_command_queue queue, cl_mem memory, void *pointer,
                            cl_uint wait_count, const cl_event *wait_list, cl_event *event)
{
    struct weft_enqueue enqueue = {queue, wait_count, wait_list, event, false};
    cl_int status = weft_check_enqueue(&enqueue);
    if (status != CL_SUCCESS || (status = weft_check_memory(queue, memory, "memobj")))
        return status;
    if (memory->type == CL_MEM_OBJECT_PIPE)
        return weft_error(queue->context, CL_INVALID_MEM_OBJECT, "a pipe cannot be mapped");
    if (!weft_memory_note_unmap(memory, pointer))
        return weft_error(queue->context, CL_INVALID_VALUE,
                          "mapped_ptr %p is not a present mapping of memobj", pointer);
    struct weft_command *unmap =
        weft_memory_is_mirrored(memory)
            ? weft_mirror_unmap(queue, memory, pointer)
            : weft_empty_command(queue, CL_COMMAND_UNMAP_MEM_OBJECT, memory);
    status =
        weft_submit_new(weft_checks ? weft_check_unmap(unmap, memory, pointer) : unmap, &enqueue);
    if (status != CL_SUCCESS)
        weft_memory_note_map(memory, pointer);
    return status;
}

static cl_int enqueue_migrate(cl_command_queue queue, cl_uint count, const cl_mem *objects,
                              cl_mem_migration_flags flags, cl_uint wait_count,
                              const cl_event *wait_list, cl_event *event)
{
    struct weft_enqueue enqueue = {queue, wait_count, wait_list, event, false};
    cl_int status = weft_check_enqueue(&enqueue);
    if (status != CL_SUCCESS || (status = weft_check_migration_flags(queue->context, flags)))
        return status;
    if (!count || !objects)
        return weft_error(queue->context, CL_INVALID_VALUE, "mem_objects is empty");
    for (cl_uint i = 0; i < count; i++)
        if ((status = weft_check_memory(queue, objects[i], "one of mem_objects")))
            return status;
    return weft_submit_new(weft_empty_command(queue, CL_COMMAND_MIGRATE_MEM_OBJECTS, NULL),
                           &enqueue);
}

static cl_int retain_memory(cl_mem memory)
{
    return weft_retain_checked(memory, WEFT_MEMORY);
}

static cl_int release_memory(cl_mem memory)
{
    return weft_release_checked(memory, WEFT_MEMORY);
}

static cl_int set_destructor_callback(cl_mem memory, void(CL_CALLBACK *callback)(cl_mem, void *),
                                      void *user_data)
{
    cl_int status = weft_check_handle(memory, WEFT_MEMORY);
    if (status != CL_SUCCESS)
        return status;
    if (!callback)
        return weft_error(memory->context, CL_INVALID_VALUE, "pfn_notify is null");
    if (!weft_farewells_add(&memory->farewells, (weft_any_function *)callback, user_data))
        return weft_out_of_memory(memory->context);
    return CL_SUCCESS;
}

static bool uses_svm(cl_mem memory)
{
    struct weft_allocation allocation;
    return memory->flags & CL_MEM_USE_HOST_PTR &&
           weft_allocation_find(&memory->context->allocations, memory->data, &allocation) &&
           !allocation.unified_type;
}

/* One for each of the context's devices. */
static cl_int answer_addresses(const struct weft_info *out, cl_mem memory)
{
    if (!memory->has_device_address)
        return weft_error(memory->context, CL_INVALID_OPERATION,
                          "the buffer was made without CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT");
    cl_uint count = memory->context->device_count;
    cl_int status = weft_info_reserve(out, count * sizeof(cl_ulong));
    for (cl_uint i = 0; status == CL_SUCCESS && out->value && i < count; i++)
        ((cl_ulong *)out->value)[i] = (uintptr_t)memory->data;
    return status;
}

static cl_int get_memory_info(cl_mem memory, cl_mem_info name, size_t capacity, void *value,
                              size_t *size_ret)
{
    cl_int status = weft_check_handle(memory, WEFT_MEMORY);
    if (status != CL_SUCCESS)
        return status;
    const struct weft_info *out = &(struct weft_info){memory->context, capacity, value, size_ret};
    switch (name) {
    case CL_MEM_TYPE: return weft_info_uint(out, memory->type);
    case CL_MEM_FLAGS: return weft_info_ulong(out, memory->flags);
    case CL_MEM_SIZE: return weft_info_size(out, memory->size);
    case CL_MEM_HOST_PTR: return weft_info_handle(out, memory->host_pointer);
    case CL_MEM_MAP_COUNT: return weft_info_uint(out, weft_memory_map_count(memory));
    case CL_MEM_REFERENCE_COUNT: return weft_info_uint(out, weft_reference_count(memory));
    case CL_MEM_CONTEXT: return weft_info_handle(out, memory->context);
    case CL_MEM_ASSOCIATED_MEMOBJECT: return weft_info_handle(out, memory->parent);
    case CL_MEM_OFFSET: return weft_info_size(out, memory->offset);
    case CL_MEM_USES_SVM_POINTER: return weft_info_bool(out, uses_svm(memory));
    case CL_MEM_PROPERTIES: return weft_info_array(out, memory->properties, memory->property_count);
    case CL_MEM_DEVICE_ADDRESS_EXT: return answer_addresses(out, memory);
    default: return weft_info_unknown(out, name);
    }
}

void weft_add_memory_api(cl_icd_dispatch *table)
{
    table->clRetainMemObject = retain_memory;
    table->clReleaseMemObject = release_memory;
    table->clGetMemObjectInfo = get_memory_info;
    table->clSetMemObjectDestructorCallback = set_destructor_callback;
    table->clEnqueueUnmapMemObject = enqueue_unmap;
    table->clEnqueueMigrateMemObjects = enqueue_migrate;
}
