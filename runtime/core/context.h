#ifndef WEFT_RUNTIME_CORE_CONTEXT_H
#define WEFT_RUNTIME_CORE_CONTEXT_H

#include "runtime/base/destructor_callbacks.h"
#include "runtime/base/handles.h"
#include "runtime/base/log.h"
#include "runtime/base/pointer_map.h"
#include "runtime/core/allocation.h"
#include "runtime/core/device.h"
#include "runtime/os/sync.h"

/* Each known property once, and the closing zero. */
#define WEFT_MAX_CONTEXT_PROPERTIES 19

struct _cl_context {
    struct weft_object object;
    const struct weft_limits *limits;
    weft_error_callback on_error;
    void *on_error_data;
    weft_destructor_callbacks destructor_callbacks;
    struct weft_gl *gl;                     /* if it was made from an OpenGL context */
    _Atomic(struct weft_gl *) egl_displays; /* a list, for EGL's images and fences */
    struct weft_pointer_map gl_originals;   /* for interop/gl_alias.c */
    bool clears_local_memory;               /* before each work-group */
    struct weft_allocations allocations;
    struct weft_handle_pool memory_handles;
    cl_command_queue default_device_queues; /* a list, with at most one for each device */
    size_t property_count;
    cl_context_properties properties[WEFT_MAX_CONTEXT_PROPERTIES];
    cl_uint device_count;
    cl_device_id devices[];
};

/* Repeated devices count once. Null if memory runs out. */
cl_context weft_context_new(const cl_device_id *devices, cl_uint device_count);

/* `device` may be any pointer. */
bool weft_context_has_device(cl_context context, cl_device_id device);

#endif
