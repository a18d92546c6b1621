/* Events that stand for OpenGL's and EGL's fences. The application may delete its fence at once, so
 * Weft's context waits for it and then sets one of its own, which a thread polls. */
#include "runtime/core/error.h"
#include "runtime/interop/gl_thread.h"
#include "runtime/os/thread.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stdlib.h>

/* Copies wait while a poll does. */
#define POLL_NS 500000

struct fence {
    cl_event event;
    struct weft_gl *gl;
    GLsync sync; /* null once it is signalled */
};

static struct weft_gl_outcome set_own_fence(const struct weft_gl_calls *gl, GLsync *own)
{
    *own = gl->FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    gl->Flush();
    return *own ? WEFT_GL_DONE : WEFT_GL_FAILED(CL_OUT_OF_RESOURCES, "cannot be waited for");
}

static struct weft_gl_outcome follow_job(const struct weft_gl_calls *gl, void *argument)
{
    GLsync *sync = argument;
    if (!gl->IsSync(*sync))
        return WEFT_GL_FAILED(CL_INVALID_GL_OBJECT, "is no sync object of the OpenGL context");
    if (gl->ClientWaitSync(*sync, 0, 0) != GL_TIMEOUT_EXPIRED) {
        *sync = NULL;
        return WEFT_GL_DONE;
    }
    gl->WaitSync(*sync, 0, GL_TIMEOUT_IGNORED);
    return set_own_fence(gl, sync);
}

struct egl_fence {
    EGLDisplay display;
    EGLSyncKHR sync;
    GLsync own;
};

static struct weft_gl_outcome follow_egl_job(const struct weft_gl_calls *gl, void *argument)
{
    struct egl_fence *fence = argument;
    PFNEGLGETSYNCATTRIBKHRPROC get = weft_egl.find_function("eglGetSyncAttribKHR");
    PFNEGLWAITSYNCKHRPROC wait = weft_egl.find_function("eglWaitSyncKHR");
    EGLint type = 0;
    if (!get || !get(fence->display, fence->sync, EGL_SYNC_TYPE_KHR, &type) ||
        type != EGL_SYNC_FENCE_KHR)
        return WEFT_GL_FAILED(CL_INVALID_EGL_OBJECT_KHR, "is no fence of that display");
    if (!wait || !wait(fence->display, fence->sync, 0))
        return WEFT_GL_FAILED(CL_INVALID_OPERATION, "has a driver that lacks EGL_KHR_wait_sync");
    return set_own_fence(gl, &fence->own);
}

static struct weft_gl_outcome poll_job(const struct weft_gl_calls *gl, void *argument)
{
    GLsync *sync = argument;
    GLenum result = gl->ClientWaitSync(*sync, 0, POLL_NS);
    if (result == GL_TIMEOUT_EXPIRED)
        return WEFT_GL_DONE;
    gl->DeleteSync(*sync);
    *sync = NULL;
    return result == GL_WAIT_FAILED ? WEFT_GL_FAILED(CL_OUT_OF_RESOURCES, "cannot be waited for")
                                    : WEFT_GL_DONE;
}

/* Not on the OpenGL thread, which has copies to make meanwhile. */
static void *await_fence(void *argument)
{
    struct fence *fence = argument;
    cl_context context = fence->event->context;
    struct weft_gl_outcome outcome = WEFT_GL_DONE;
    while (fence->sync && outcome.status == CL_SUCCESS)
        outcome = weft_gl_run(fence->gl, poll_job, (void *)&fence->sync);
    if (outcome.status != CL_SUCCESS)
        weft_explain(context, outcome.status, "an OpenGL fence %s", outcome.reason);
    weft_user_event_end(fence->event, outcome.status);
    weft_unref(fence->event);
    free(fence);
    return NULL;
}

static cl_int new_event(cl_context context, cl_command_type type, struct weft_gl *gl, GLsync own,
                        cl_event *made)
{
    struct fence *fence = malloc(sizeof *fence);
    *made = fence ? weft_user_event_new(context) : NULL;
    if (!*made) {
        free(fence);
        return weft_out_of_memory(context);
    }
    (*made)->type = type;
    *fence = (struct fence){weft_ref(*made), gl, own};
    if (!own || !weft_thread_start("weft-gl-fence", await_fence, fence))
        await_fence(fence);
    return CL_SUCCESS;
}

cl_int weft_gl_event_new(cl_context context, cl_GLsync sync, cl_event *made)
{
    GLsync own = sync;
    weft_gl_flush_caller(context->gl);
    struct weft_gl_outcome outcome = weft_gl_run(context->gl, follow_job, (void *)&own);
    if (outcome.status != CL_SUCCESS)
        return weft_error(context, outcome.status, "sync %p %s", (void *)sync, outcome.reason);
    return new_event(context, CL_COMMAND_GL_FENCE_SYNC_OBJECT_KHR, context->gl, own, made);
}

cl_int weft_egl_event_new(cl_context context, void *display, void *sync, cl_event *made)
{
    struct weft_gl *gl;
    cl_int status = weft_gl_of_egl_display(context, display, &gl);
    if (status != CL_SUCCESS)
        return status;
    struct egl_fence fence = {display, sync, NULL};
    weft_gl_flush_caller(gl);
    struct weft_gl_outcome outcome = weft_gl_run(gl, follow_egl_job, &fence);
    if (outcome.status != CL_SUCCESS)
        return weft_error(context, outcome.status, "sync %p %s", sync, outcome.reason);
    return new_event(context, CL_COMMAND_EGL_FENCE_SYNC_OBJECT_KHR, gl, fence.own, made);
}
