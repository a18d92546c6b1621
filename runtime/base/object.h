/* What every OpenCL object starts with, and how long it lives. */
#ifndef WEFT_RUNTIME_BASE_OBJECT_H
#define WEFT_RUNTIME_BASE_OBJECT_H

#include "runtime/base/hooks.h"
#include "runtime/base/opencl.h"

#include <stdatomic.h>
#include <stdlib.h>

enum weft_type {
    /* Far from small numbers and from zero, so that stray memory is unlikely to pass for one. */
    WEFT_PLATFORM = 0x57ef7001,
    WEFT_DEVICE,
    WEFT_CONTEXT,
    WEFT_QUEUE,
    WEFT_EVENT,
    WEFT_MEMORY,
    WEFT_SAMPLER,
    WEFT_PROGRAM,
    WEFT_KERNEL,
    WEFT_SEMAPHORE,
    WEFT_COMMAND_BUFFER,
    WEFT_MUTABLE_COMMAND,
};

const char *weft_type_noun(enum weft_type type);

/* Frees the object that it is given, once nothing refers to it. */
typedef void weft_destructor(void *object);

struct weft_object {
    /* The ICD loader expects these two first. */
    const void *dispatch;
    void *dispatch_data;
    enum weft_type type;
    /* The application's references, which together hold one of `refs`. */
    _Atomic uint32_t app_refs;
    _Atomic uint32_t refs;
    weft_destructor *destroy;
    /* The sanitizer's own, and unset without it. */
    struct weft_life {
        const struct weft_caller *made, *released;
        void *state; /* from malloc */
    } life;
};

/* Set once by icd/, before there is any object. */
extern const void *weft_object_dispatch;
extern void *weft_object_dispatch_data;

/* The new object has one reference, which is the application's. */
static inline void weft_object_init(struct weft_object *object, enum weft_type type,
                                    weft_destructor *destroy)
{
    object->dispatch = weft_object_dispatch;
    object->dispatch_data = weft_object_dispatch_data;
    object->type = type;
    atomic_init(&object->app_refs, 1);
    atomic_init(&object->refs, 1);
    object->destroy = destroy;
    if (!weft_hooks)
        return;
    object->life = (struct weft_life){0};
    /* Few events are ever given to the application, so those are counted where they are. */
    if (type != WEFT_EVENT)
        weft_hooks->held(object, 1);
}

/* A destructor's last step. */
static inline void weft_object_free(void *object)
{
    if (weft_hooks)
        weft_hooks->free_object(object);
    else
        free(object);
}

static inline bool weft_object_is(const void *handle, enum weft_type type)
{
    const struct weft_object *object = handle;
    if (object && object->dispatch == weft_object_dispatch && object->type == type)
        return true;
    if (object && weft_hooks)
        weft_hooks->stale(object, type);
    return false;
}

/* The driver's own references. Both take any handle, or null; weft_ref returns it. */
static inline void *weft_ref(void *handle)
{
    struct weft_object *object = handle;
    if (object)
        atomic_fetch_add_explicit(&object->refs, 1, memory_order_relaxed);
    return handle;
}

void weft_unref(void *handle);
/* For a table that holds no references. Null if the object is being destroyed. */
void *weft_ref_if_alive(void *handle);

/* The application's references. An object that it has let go of may be handed out again by a
 * query, and retained. weft_release fails if the application holds none. */
void weft_retain(void *handle);
bool weft_release(void *handle);
cl_uint weft_reference_count(const void *handle);

#endif
