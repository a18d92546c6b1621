#include "runtime/interop/gl_alias.h"

#include "runtime/base/locks.h"

/* OpenGL's targets have 16 bits. Never null, since no object has the name 0. */
static const void *key_of(const struct weft_gl_object *object)
{
    return (const void *)((uintptr_t)object->name << 32 | object->target << 16 |
                          (uint8_t)object->level << 8 | (object->type == CL_GL_OBJECT_BUFFER));
}

cl_mem weft_gl_find_original(cl_context context, const struct weft_gl_object *object)
{
    weft_lock(WEFT_LOCK_OF(GL_ORIGINALS));
    const struct weft_pointer_entry *entry =
        weft_pointer_map_find(&context->gl_originals, key_of(object));
    cl_mem original = entry ? weft_ref_if_alive((void *)entry->value) : NULL;
    weft_unlock(WEFT_LOCK_OF(GL_ORIGINALS));
    return original;
}

static void CL_CALLBACK forget_original(cl_mem memory, void *key)
{
    struct weft_pointer_map *originals = &memory->context->gl_originals;
    weft_lock(WEFT_LOCK_OF(GL_ORIGINALS));
    struct weft_pointer_entry *entry = weft_pointer_map_find(originals, key);
    if (entry && entry->value == (uintptr_t)memory)
        weft_pointer_map_remove(originals, entry);
    weft_unlock(WEFT_LOCK_OF(GL_ORIGINALS));
}

bool weft_gl_note_original(cl_mem memory)
{
    const void *key = key_of((struct weft_gl_object *)memory->shared);
    if (!weft_destructor_callbacks_add(&memory->destructor_callbacks,
                                       (weft_any_function *)forget_original, (void *)key))
        return false;
    weft_lock(WEFT_LOCK_OF(GL_ORIGINALS));
    struct weft_pointer_entry *entry = weft_pointer_map_add(&memory->context->gl_originals, key);
    if (entry)
        entry->value = (uintptr_t)memory;
    weft_unlock(WEFT_LOCK_OF(GL_ORIGINALS));
    return entry;
}
