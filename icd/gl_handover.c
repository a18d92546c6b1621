#include "icd/gl_handover.h"

#include "icd/memory.h"
#include "runtime/interop/gl.h"
#include "runtime/interop/stall.h"

static struct weft_gl *gl_of(cl_mem memory)
{
    return ((struct weft_gl_object *)memory->shared)->gl;
}

static cl_int acquire(const struct weft_enqueue *enqueue, cl_command_type type,
                      const cl_mem *objects, cl_uint count)
{
    if (count)
        weft_gl_finish_caller(gl_of(objects[0]));
    return weft_submit_new(
        weft_handover_command(enqueue->queue, type, WEFT_ACQUIRE, objects, count), enqueue);
}

static cl_int release(const struct weft_enqueue *enqueue, cl_command_type type,
                      const cl_mem *objects, cl_uint count)
{
    struct weft_command *command =
        weft_handover_command(enqueue->queue, type, WEFT_RELEASE, objects, count);
    if (!count || !weft_gl_caller_has_context(gl_of(objects[0])))
        return weft_submit_new(command, enqueue);

    /* The caller's next OpenGL commands must follow this one, and OpenGL cannot wait for OpenCL. */
    cl_event own;
    struct weft_enqueue with_event = *enqueue;
    with_event.event = enqueue->event ? enqueue->event : &own;
    cl_int status = weft_submit_new(command, &with_event);
    if (status != CL_SUCCESS)
        return status;
    weft_wait_unless_stalled(*with_event.event);
    if (enqueue->event)
        return CL_SUCCESS;
    status = weft_event_status(own);
    if (status < 0)
        weft_event_tell_failure(own);
    weft_release(own);
    return status < 0 ? status : CL_SUCCESS;
}

cl_int weft_enqueue_gl_handover(cl_command_type type, const cl_mem *objects, cl_uint count,
                                const struct weft_enqueue *enqueue)
{
    bool is_egl =
        type == CL_COMMAND_ACQUIRE_EGL_OBJECTS_KHR || type == CL_COMMAND_RELEASE_EGL_OBJECTS_KHR;
    cl_int status = weft_check_handover(enqueue, objects, count,
                                        is_egl ? &weft_egl_image_kind : &weft_gl_object_kind,
                                        is_egl ? CL_INVALID_EGL_OBJECT_KHR : CL_INVALID_GL_OBJECT);
    if (status != CL_SUCCESS)
        return status;
    if (type == CL_COMMAND_ACQUIRE_GL_OBJECTS || type == CL_COMMAND_ACQUIRE_EGL_OBJECTS_KHR)
        return acquire(enqueue, type, objects, count);
    return release(enqueue, type, objects, count);
}
