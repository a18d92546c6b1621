#include "runtime/interop/gl_thread.h"

#include "runtime/core/error.h"
#include "runtime/os/fork.h"
#include "runtime/os/thread.h"

#include <limits.h>
#include <stdlib.h>

/* What the thread is to do. It sets IDLE when it has, or GONE if it is about to end. */
enum order { IDLE, CREATE, RUN, DESTROY, GONE };

struct weft_gl {
    struct weft_gl_context context;
    const struct weft_gl_binding *binding;
    struct weft_gl_calls calls;
    uint32_t fork_generation;
    struct weft_gl *next; /* in a context's egl_displays */

    struct weft_lock lock; /* held from giving an order until it is carried out */
    _Atomic uint32_t order;
    weft_gl_job *job;
    void *argument;
    struct weft_gl_outcome outcome;
};

static const struct weft_gl_outcome gone = {CL_INVALID_GL_OBJECT, "has gone with its display"};

static bool find_functions(struct weft_gl *gl)
{
    bool has_all = true;
#define X(name) has_all &= (gl->calls.name = gl->binding->find_function("gl" #name)) != NULL;
    WEFT_GL_FUNCTIONS(X)
    if (!gl->context.is_es) {
        WEFT_DESKTOP_GL_FUNCTIONS(X)
    }
#undef X
    gl->calls.is_es = gl->context.is_es;
    return has_all;
}

static bool create(struct weft_gl *gl)
{
    gl->outcome.reason = gl->binding->create(&gl->context);
    if (gl->outcome.reason)
        return false;
    if (!find_functions(gl) || !gl->binding->enter(&gl->context)) {
        gl->outcome.reason = "lacks functions of OpenGL 3.2 or OpenGL ES 3.1";
        gl->binding->destroy(&gl->context);
        return false;
    }
    gl->calls.PixelStorei(GL_PACK_ALIGNMENT, 1);
    gl->calls.PixelStorei(GL_UNPACK_ALIGNMENT, 1);
    if (!gl->calls.is_es)
        gl->calls.ClampColor(GL_CLAMP_READ_COLOR, GL_FALSE);
    gl->binding->leave(&gl->context);
    return true;
}

static void run_job(struct weft_gl *gl)
{
    gl->outcome = gone;
    if (!gl->binding->enter(&gl->context))
        return;
    gl->calls.GetError();
    gl->outcome = gl->job(&gl->calls, gl->argument);
    gl->binding->leave(&gl->context);
}

static void set_order(struct weft_gl *gl, enum order order)
{
    gl->order = order;
    weft_wake(&gl->order, INT_MAX);
}

static enum order await_change(struct weft_gl *gl, enum order order)
{
    while (gl->order == order)
        weft_sleep_on(&gl->order, order, WEFT_FOREVER);
    return gl->order;
}

static void *thread_main(void *argument)
{
    struct weft_gl *gl = argument;
    if (create(gl)) {
        set_order(gl, IDLE);
        while (await_change(gl, IDLE) == RUN) {
            run_job(gl);
            set_order(gl, IDLE);
        }
        gl->binding->destroy(&gl->context);
    }
    set_order(gl, GONE);
    return NULL;
}

/* Needs the lock. */
static void give_order(struct weft_gl *gl, enum order order)
{
    if (gl->order == GONE) {
        gl->outcome = gone;
        return;
    }
    set_order(gl, order);
    await_change(gl, order);
}

struct weft_gl_outcome weft_gl_run(struct weft_gl *gl, weft_gl_job *job, void *argument)
{
    if (gl->fork_generation != weft_fork_generation)
        return WEFT_GL_FAILED(CL_INVALID_GL_OBJECT, "belongs to the parent of this forked process");
    weft_lock(&gl->lock);
    gl->job = job;
    gl->argument = argument;
    give_order(gl, RUN);
    struct weft_gl_outcome outcome = gl->outcome;
    weft_unlock(&gl->lock);
    return outcome;
}

static void stop_thread(struct weft_gl_context *context)
{
    struct weft_gl *gl = (struct weft_gl *)context;
    if (gl->fork_generation != weft_fork_generation)
        return;
    weft_lock(&gl->lock);
    give_order(gl, DESTROY);
    weft_unlock(&gl->lock);
}

static void CL_CALLBACK detach(cl_context context, void *argument)
{
    (void)context;
    struct weft_gl *gl = argument;
    gl->binding->stop_watching(&gl->context);
    stop_thread(&gl->context);
    free(gl);
}

/* Sets *made, which lasts as long as the context. Fails with `refusal` if OpenGL refuses. */
static cl_int start(cl_context context, const struct weft_gl_binding *binding, void *display,
                    void *share, cl_int refusal, struct weft_gl **made)
{
    if (!binding->load())
        return weft_error(context, refusal,
                          "the display is one of %s, but the process has not loaded that library",
                          binding->name);
    struct weft_gl *gl = calloc(1, sizeof *gl);
    if (!gl)
        return weft_out_of_memory(context);
    gl->context =
        (struct weft_gl_context){.display = display, .share = share, .on_close = stop_thread};
    gl->binding = binding;
    gl->fork_generation = weft_fork_generation;
    gl->order = CREATE;
    cl_int status = CL_SUCCESS;
    if (!weft_thread_start("weft-gl", thread_main, gl)) {
        gl->order = GONE;
        status = weft_error(context, CL_OUT_OF_RESOURCES, "the system allows no more threads");
    } else if (await_change(gl, CREATE) == GONE) {
        status = share ? weft_error(context, refusal, "the %s context %p %s", binding->name, share,
                                    gl->outcome.reason)
                       : weft_error(context, refusal,
                                    "the EGL display %p is not initialised, or lacks OpenGL ES 3.1",
                                    display);
    } else if (!weft_destructor_callbacks_add(&context->destructor_callbacks,
                                              (weft_any_function *)detach, gl)) {
        status = weft_out_of_memory(context);
    }
    if (status == CL_SUCCESS)
        *made = gl;
    else
        detach(context, gl);
    return status;
}

cl_int weft_gl_attach(cl_context context, const struct weft_gl_binding *binding, void *display,
                      void *share)
{
    return start(context, binding, display, share, CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR,
                 &context->gl);
}

static struct weft_gl_outcome empty_job(const struct weft_gl_calls *gl, void *argument)
{
    (void)gl, (void)argument;
    return WEFT_GL_DONE;
}

cl_int weft_gl_of_egl_display(cl_context context, void *display, struct weft_gl **found)
{
    /* A display that was terminated and initialised again needs a new thread. */
    for (*found = context->egl_displays; *found; *found = (*found)->next)
        if ((*found)->context.display == display &&
            weft_gl_run(*found, empty_job, NULL).status == CL_SUCCESS)
            return CL_SUCCESS;
    cl_int status = start(context, &weft_egl, display, NULL, CL_INVALID_EGL_OBJECT_KHR, found);
    while (status == CL_SUCCESS &&
           !atomic_compare_exchange_weak(&context->egl_displays, &(*found)->next, *found))
        continue;
    return status;
}

bool weft_gl_caller_has_context(const struct weft_gl *gl)
{
    return gl->fork_generation == weft_fork_generation && gl->order != GONE &&
           gl->binding->is_in_use();
}

void weft_gl_flush_caller(struct weft_gl *gl)
{
    if (weft_gl_caller_has_context(gl))
        gl->calls.Flush();
}

void weft_gl_finish_caller(struct weft_gl *gl)
{
    if (weft_gl_caller_has_context(gl))
        gl->calls.Finish();
}
