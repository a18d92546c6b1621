#include "runtime/base/object.h"

const void *weft_object_dispatch;
void *weft_object_dispatch_data;

const char *weft_type_noun(enum weft_type type)
{
    switch (type) {
    case WEFT_PLATFORM: return "platform";
    case WEFT_DEVICE: return "device";
    case WEFT_CONTEXT: return "context";
    case WEFT_QUEUE: return "command queue";
    case WEFT_EVENT: return "event";
    case WEFT_MEMORY: return "memory object";
    case WEFT_SAMPLER: return "sampler";
    case WEFT_PROGRAM: return "program";
    case WEFT_KERNEL: return "kernel";
    case WEFT_SEMAPHORE: return "semaphore";
    case WEFT_COMMAND_BUFFER: return "command buffer";
    case WEFT_MUTABLE_COMMAND: return "mutable command";
    }
    return "object";
}

void weft_unref(void *handle)
{
    struct weft_object *object = handle;
    /* Whoever destroys the object must see every former owner's writes. */
    if (object && atomic_fetch_sub_explicit(&object->refs, 1, memory_order_acq_rel) == 1) {
        if (weft_hooks && object->app_refs && object->type != WEFT_EVENT) /* the library's own */
            weft_hooks->held(object, -1);
        object->type = 0;
        object->destroy(object);
    }
}

void *weft_ref_if_alive(void *handle)
{
    struct weft_object *object = handle;
    uint32_t refs = object->refs;
    while (refs && !atomic_compare_exchange_weak(&object->refs, &refs, refs + 1))
        continue;
    return refs ? handle : NULL;
}

void weft_retain(void *handle)
{
    struct weft_object *object = handle;
    if (atomic_fetch_add_explicit(&object->app_refs, 1, memory_order_relaxed) > 0)
        return;
    weft_ref(object);
    if (weft_hooks)
        weft_hooks->held(object, 1);
}

bool weft_release(void *handle)
{
    struct weft_object *object = handle;
    uint32_t count = atomic_load_explicit(&object->app_refs, memory_order_relaxed);
    do {
        if (count == 0 && weft_hooks)
            weft_hooks->stale(object, object->type);
        if (count == 0)
            return false;
    } while (!atomic_compare_exchange_weak_explicit(&object->app_refs, &count, count - 1,
                                                    memory_order_acq_rel, memory_order_relaxed));
    if (count == 1 && weft_hooks)
        weft_hooks->held(object, -1);
    if (count == 1)
        weft_unref(object);
    return true;
}

cl_uint weft_reference_count(const void *handle)
{
    const struct weft_object *object = handle;
    return atomic_load_explicit(&object->app_refs, memory_order_relaxed);
}
