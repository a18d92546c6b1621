#include "runtime/memory/memory.h"

#include "runtime/base/hooks.h"
#include "runtime/memory/zeroing.h"

#include <stdlib.h>

static void call_destructor_callback(weft_any_function *callback, void *memory, void *user_data)
{
    ((void(CL_CALLBACK *)(cl_mem, void *))callback)(memory, user_data);
}

static void destroy_memory(void *object)
{
    cl_mem memory = object;
    if (weft_hooks) /* first, since a callback may free the host's memory */
        weft_hooks->memory_destroyed(memory);
    weft_destructor_callbacks_run(&memory->destructor_callbacks, call_destructor_callback, memory);
    weft_storage_put(&memory->storage);
    free(memory->image.mipmaps);
    free(memory->properties);
    weft_mappings_free(&memory->mappings);
    weft_unref(memory->parent);
    cl_context context = memory->context;
    weft_handle_release(&context->memory_handles, memory);
    weft_unref(context);
}

cl_mem weft_memory_new(cl_context context, cl_mem_object_type type, cl_mem_flags flags, size_t size,
                       void *data)
{
    uint64_t serial;
    cl_mem memory = weft_handle_new(&context->memory_handles, sizeof *memory, &serial);
    if (!memory)
        return NULL;
    memory->data = data ? data : weft_storage_get(&memory->storage, size, 0);
    if (!memory->data) {
        weft_handle_release(&context->memory_handles, memory);
        return NULL;
    }
    weft_object_init(&memory->object, WEFT_MEMORY, destroy_memory);
    memory->context = weft_ref(context);
    memory->type = type;
    memory->flags = flags;
    memory->size = size;
    memory->serial = serial;
    if (!(flags & (CL_MEM_COPY_HOST_PTR | CL_MEM_USE_HOST_PTR)))
        weft_memory_plan_zeroing(memory);
    if (weft_hooks && !data && type == CL_MEM_OBJECT_BUFFER)
        weft_hooks->allocated(memory->data, size, flags, false);
    return memory;
}

cl_mem weft_memory_view(cl_mem parent, cl_mem_object_type type, cl_mem_flags flags, size_t offset,
                        size_t size)
{
    cl_mem memory = weft_memory_new(parent->context, type, flags, size, parent->data + offset);
    if (memory) {
        memory->parent = weft_ref(parent);
        memory->offset = offset;
        memory->host_pointer = parent->host_pointer ? parent->host_pointer + offset : NULL;
        memory->has_device_address = parent->has_device_address;
    }
    return memory;
}
