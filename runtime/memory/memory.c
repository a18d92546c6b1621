#include "runtime/memory/memory.h"

#include "runtime/base/hooks.h"

#include <search.h>
#include <stdlib.h>

static void call_destructor_callback(weft_any_function *callback, void *memory, void *user_data)
{
    ((void(CL_CALLBACK *)(cl_mem, void *))callback)(memory, user_data);
}

static void destroy_memory(void *object)
{
    cl_mem memory = object;
    weft_destructor_callbacks_run(&memory->destructor_callbacks, call_destructor_callback, memory);
    if (weft_hooks)
        weft_hooks->memory_destroyed(memory);
    weft_storage_put(&memory->storage);
    free((void *)memory->mappings.pointers);
    for (struct weft_mirrored_map *map; (map = memory->mappings.mirrored); free(map))
        memory->mappings.mirrored = map->next;
    tdestroy(memory->mappings.written, free);
    weft_unref(memory->parent);
    weft_unref(memory->context);
    free(memory);
}

cl_mem weft_memory_new(cl_context context, cl_mem_object_type type, cl_mem_flags flags, size_t size,
                       void *data)
{
    cl_mem memory = calloc(1, sizeof *memory);
    if (!memory)
        return NULL;
    memory->data = data ? data : weft_storage_get(&memory->storage, size, 0);
    if (!memory->data) {
        free(memory);
        return NULL;
    }
    weft_object_init(&memory->object, WEFT_MEMORY, destroy_memory);
    memory->context = weft_ref(context);
    memory->type = type;
    memory->flags = flags;
    memory->size = size;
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

static bool make_room(struct weft_mappings *mappings)
{
    if (mappings->count < mappings->capacity)
        return true;
    size_t capacity = mappings->capacity ? 2 * mappings->capacity : 4;
    void **pointers = (void **)realloc((void *)mappings->pointers, capacity * sizeof *pointers);
    if (!pointers)
        return false;
    mappings->pointers = pointers;
    mappings->capacity = capacity;
    return true;
}

bool weft_memory_note_map(cl_mem memory, void *pointer)
{
    struct weft_mappings *mappings = &memory->mappings;
    weft_lock(&mappings->lock);
    bool has_room = make_room(mappings);
    if (has_room)
        mappings->pointers[mappings->count++] = pointer;
    weft_unlock(&mappings->lock);
    return has_room;
}

bool weft_memory_note_unmap(cl_mem memory, const void *pointer)
{
    struct weft_mappings *mappings = &memory->mappings;
    weft_lock(&mappings->lock);
    size_t after = mappings->count;
    while (after > 0 && mappings->pointers[after - 1] != pointer)
        after--;
    if (after > 0)
        mappings->pointers[after - 1] = mappings->pointers[--mappings->count];
    weft_unlock(&mappings->lock);
    return after > 0;
}

cl_uint weft_memory_map_count(cl_mem memory)
{
    weft_lock(&memory->mappings.lock);
    size_t count = memory->mappings.count;
    weft_unlock(&memory->mappings.lock);
    return (cl_uint)count;
}
