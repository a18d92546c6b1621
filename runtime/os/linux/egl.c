/* The context is current only while it is used. A current one would outlive eglTerminate, and
 * releasing it later would touch a native display that may be closed by then. */
#include "runtime/os/gl.h"
#include "runtime/os/linux/library.h"
#include "runtime/os/sync.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <stddef.h>

/* clang-format off */
#define FUNCTIONS(X) \
    X(eglBindAPI) X(eglChooseConfig) X(eglCreateContext) X(eglDestroyContext) \
    X(eglGetCurrentContext) X(eglGetProcAddress) X(eglMakeCurrent) X(eglQueryContext) \
    X(eglReleaseThread)
/* clang-format on */

static struct {
    struct weft_lock lock;
    bool is_loaded;
#define X(name) typeof(name) *name;
    FUNCTIONS(X)
#undef X
} egl;

static bool load(void)
{
    weft_lock(&egl.lock);
    if (!egl.is_loaded) {
        egl.is_loaded = true;
#define X(name) egl.is_loaded &= (egl.name = weft_loaded_function("libEGL.so.1", #name)) != NULL;
        FUNCTIONS(X)
#undef X
    }
    bool is_loaded = egl.is_loaded;
    weft_unlock(&egl.lock);
    return is_loaded;
}

static void *find_function(const char *name)
{
    return (void *)egl.eglGetProcAddress(name);
}

static bool is_in_use(void)
{
    return egl.eglGetCurrentContext() != EGL_NO_CONTEXT;
}

static void stop_watching(struct weft_gl_context *context)
{
    (void)context;
}

static bool make_current(const struct weft_gl_context *context, EGLContext handle)
{
    return egl.eglMakeCurrent(context->display, EGL_NO_SURFACE, EGL_NO_SURFACE, handle);
}

static void leave(struct weft_gl_context *context)
{
    make_current(context, EGL_NO_CONTEXT);
}

/* After eglTerminate and eglInitialize, the handle may name a new context of the application's.
 * Ours is known by the corner of its scissor box, which is otherwise unused. */
static GLint mark_of(const struct weft_gl_context *context)
{
    return ~(GLint)((uintptr_t)context / sizeof *context % INT32_MAX);
}

static bool enter(struct weft_gl_context *context)
{
    if (!make_current(context, context->handle))
        return false;
    GLint box[4] = {0};
    ((PFNGLGETINTEGERVPROC)find_function("glGetIntegerv"))(GL_SCISSOR_BOX, box);
    if (box[0] != mark_of(context))
        leave(context);
    return box[0] == mark_of(context);
}

static EGLConfig config_of(const struct weft_gl_context *context)
{
    EGLint wanted[] = {EGL_CONFIG_ID, 0, EGL_NONE}, count = 0;
    EGLConfig config = EGL_NO_CONFIG_KHR;
    if (context->share &&
        egl.eglQueryContext(context->display, context->share, EGL_CONFIG_ID, &wanted[1]) &&
        wanted[1])
        egl.eglChooseConfig(context->display, wanted, &config, 1, &count);
    return config;
}

/* Contexts that share must answer a reset alike, and no query says how the application's does. */
static EGLContext create_sharing(const struct weft_gl_context *context)
{
    EGLint reset = context->is_es ? EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT
                                  : EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY;
    const EGLint plain[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    const EGLint robust[] = {EGL_CONTEXT_MAJOR_VERSION, 3, reset, EGL_LOSE_CONTEXT_ON_RESET,
                             EGL_NONE};
    EGLConfig config = config_of(context);
    EGLContext handle = egl.eglCreateContext(context->display, config, context->share, plain);
    return handle ? handle : egl.eglCreateContext(context->display, config, context->share, robust);
}

static const char *try_create(struct weft_gl_context *context)
{
    EGLint api = EGL_OPENGL_ES_API;
    if (context->share &&
        !egl.eglQueryContext(context->display, context->share, EGL_CONTEXT_CLIENT_TYPE, &api))
        return "is no context of that display";
    context->is_es = api == EGL_OPENGL_ES_API;
    context->handle = egl.eglBindAPI(api) ? create_sharing(context) : EGL_NO_CONTEXT;
    if (!context->handle)
        return "cannot share its objects with a context of version 3.0";
    if (!make_current(context, context->handle)) {
        egl.eglDestroyContext(context->display, context->handle);
        return "has a driver that lacks EGL_KHR_surfaceless_context";
    }
    ((PFNGLSCISSORPROC)find_function("glScissor"))(mark_of(context), 0, 0, 0);
    leave(context);
    return NULL;
}

static const char *create(struct weft_gl_context *context)
{
    const char *fault = try_create(context);
    if (fault)
        egl.eglReleaseThread();
    return fault;
}

static void destroy(struct weft_gl_context *context)
{
    if (enter(context)) {
        leave(context);
        egl.eglDestroyContext(context->display, context->handle);
    }
    egl.eglReleaseThread();
}

const struct weft_gl_binding weft_egl = {"EGL",  load,  find_function, is_in_use, stop_watching,
                                         create, enter, leave,         destroy};
