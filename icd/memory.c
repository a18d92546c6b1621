/* What applies to every kind of memory object. */
#include "icd/memory.h"

#include "icd/api.h"
#include "icd/info.h"
#include "runtime/exec/empty.h"

static cl_int migrate(cl_command_type type, cl_uint count, const cl_mem *objects,
                      cl_mem_migration_flags flags, const struct weft_enqueue *enqueue)
{
    cl_command_queue queue = enqueue->queue;
    cl_int status = weft_check_enqueue(enqueue);
    if (status != CL_SUCCESS || (status = weft_check_migration_flags(queue->context, flags)))
        return status;
    if (!count || !objects)
        return weft_error(queue->context, CL_INVALID_VALUE, "mem_objects is empty");
    for (cl_uint i = 0; i < count; i++)
        if ((status = weft_check_memory(queue, objects[i], "one of mem_objects")))
            return status;
    return weft_submit_new(weft_empty_command(queue, type, NULL), enqueue);
}

#define MIGRATOR(name, type)                                                                \
    static cl_int name(cl_command_queue queue, cl_uint count, const cl_mem *objects,        \
                       cl_mem_migration_flags flags, cl_uint wait_count,                    \
                       const cl_event *wait_list, cl_event *event)                          \
    {                                                                                       \
        return migrate(type, count, objects, flags,                                         \
                       &(struct weft_enqueue){queue, wait_count, wait_list, event, false}); \
    }

MIGRATOR(enqueue_migrate, CL_COMMAND_MIGRATE_MEM_OBJECTS)
MIGRATOR(enqueue_migrate_ext, CL_COMMAND_MIGRATE_MEM_OBJECT_EXT)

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
    if (!weft_destructor_callbacks_add(&memory->destructor_callbacks, (weft_any_function *)callback,
                                       user_data))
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
    case CL_MEM_ASSOCIATED_MEMOBJECT: return weft_info_handle(out, weft_memory_associated(memory));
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
    table->clEnqueueMigrateMemObjects = enqueue_migrate;
    WEFT_ADD_EXTENSION(cl_ext_migrate_memobject, clEnqueueMigrateMemObjectEXT, enqueue_migrate_ext);
}
