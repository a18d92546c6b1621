/* The context stays current, since making it so uses the application's X connection, which need not
 * be safe for threads. It is destroyed before that connection closes. */
#include "runtime/os/gl.h"
#include "runtime/os/linux/library.h"
#include "runtime/os/sync.h"

#include <GL/glx.h>
#include <X11/Xlibint.h>

#define X11_FUNCTIONS(X) X(XAddExtension) X(XESetCloseDisplay) X(XFree) X(XSetErrorHandler) X(XSync)
/* clang-format off */
#define GLX_FUNCTIONS(X) \
    X(glXChooseFBConfig) X(glXDestroyContext) X(glXGetCurrentContext) X(glXGetProcAddressARB) \
    X(glXIsDirect) X(glXMakeContextCurrent) X(glXQueryContext)
/* clang-format on */

static struct {
    struct weft_lock lock;
    bool is_loaded;
    struct weft_gl_context *watching;
#define X(name) typeof(name) *name;
    X11_FUNCTIONS(X)
    GLX_FUNCTIONS(X)
#undef X
} glx;

/* Xlib's usual answer to an error is to exit, so the handler is replaced while a context is made.
 * Under glx.lock. */
static struct {
    Display *display;
    XErrorHandler previous;
    bool has_error;
} trap;

static void *find_glx(const char *name)
{
    void *function = weft_loaded_function("libGL.so.1", name);
    return function ? function : weft_loaded_function("libGLX.so.0", name);
}

static bool load(void)
{
    weft_lock(&glx.lock);
    if (!glx.is_loaded) {
        glx.is_loaded = true;
#define X(name) glx.is_loaded &= (glx.name = weft_loaded_function("libX11.so.6", #name)) != NULL;
        X11_FUNCTIONS(X)
#undef X
#define X(name) glx.is_loaded &= (glx.name = find_glx(#name)) != NULL;
        GLX_FUNCTIONS(X)
#undef X
    }
    bool is_loaded = glx.is_loaded;
    weft_unlock(&glx.lock);
    return is_loaded;
}

static void *find_function(const char *name)
{
    return (void *)glx.glXGetProcAddressARB((const GLubyte *)name);
}

static bool is_in_use(void)
{
    return glx.glXGetCurrentContext() != NULL;
}

static void unlink_context(const struct weft_gl_context *context)
{
    struct weft_gl_context **link = &glx.watching;
    while (*link && *link != context)
        link = &(*link)->next;
    if (*link)
        *link = context->next;
}

static void stop_watching(struct weft_gl_context *context)
{
    weft_lock(&glx.lock);
    unlink_context(context);
    weft_unlock(&glx.lock);
}

/* Xlib calls the latest hook first, so GLX has not yet let go of the display. */
static int close_display(Display *display, XExtCodes *codes)
{
    (void)codes;
    weft_lock(&glx.lock);
    for (struct weft_gl_context *context = glx.watching; context; context = context->next) {
        if (context->display == display) {
            unlink_context(context);
            context->on_close(context);
        }
    }
    weft_unlock(&glx.lock);
    return 0;
}

static int note_error(Display *display, XErrorEvent *error)
{
    if (display != trap.display)
        return trap.previous(display, error);
    trap.has_error = true;
    return 0;
}

static bool take_error(void)
{
    glx.XSync(trap.display, False);
    bool has_error = trap.has_error;
    trap.has_error = false;
    return has_error;
}

static void destroy(struct weft_gl_context *context)
{
    glx.glXMakeContextCurrent(context->display, None, None, NULL);
    glx.glXDestroyContext(context->display, context->handle);
}

static bool create_with(struct weft_gl_context *context, GLXFBConfig config, const int *attributes)
{
    PFNGLXCREATECONTEXTATTRIBSARBPROC create_context = find_function("glXCreateContextAttribsARB");
    Display *display = context->display;
    context->handle = create_context(display, config, context->share,
                                     glx.glXIsDirect(display, context->share), attributes);
    bool is_current =
        context->handle && glx.glXMakeContextCurrent(display, None, None, context->handle);
    if (!take_error() && is_current)
        return true;
    if (context->handle)
        destroy(context);
    take_error();
    return false;
}

static const char *try_create(struct weft_gl_context *context)
{
    /* Contexts that share must answer a reset alike, and no query says how the application's does.
     */
    static const int plain[] = {GLX_CONTEXT_MAJOR_VERSION_ARB, 3, None};
    static const int robust[] = {GLX_CONTEXT_MAJOR_VERSION_ARB, 3,
                                 GLX_CONTEXT_RESET_NOTIFICATION_STRATEGY_ARB,
                                 GLX_LOSE_CONTEXT_ON_RESET_ARB, None};
    int screen = 0, count = 0;
    int status = glx.glXQueryContext(context->display, context->share, GLX_SCREEN, &screen);
    if (take_error() || status != Success)
        return "is no context of that display";
    GLXFBConfig *configs =
        glx.glXChooseFBConfig(context->display, screen, (const int[]){None}, &count);
    bool is_made = count > 0 && (create_with(context, configs[0], plain) ||
                                 create_with(context, configs[0], robust));
    if (configs)
        glx.XFree((void *)configs);
    return is_made ? NULL : "cannot share its objects with a context of version 3.0";
}

static const char *create(struct weft_gl_context *context)
{
    weft_lock(&glx.lock);
    glx.XSync(context->display, False); /* earlier errors are the application's */
    trap.display = context->display;
    trap.previous = glx.XSetErrorHandler(note_error);
    const char *fault = try_create(context);
    glx.XSetErrorHandler(trap.previous);

    XExtCodes *codes = fault ? NULL : glx.XAddExtension(context->display);
    if (codes) {
        glx.XESetCloseDisplay(context->display, codes->extension, close_display);
        context->next = glx.watching;
        glx.watching = context;
    }
    weft_unlock(&glx.lock);
    return fault;
}

static bool enter(struct weft_gl_context *context)
{
    (void)context;
    return true;
}

static void leave(struct weft_gl_context *context)
{
    (void)context;
}

const struct weft_gl_binding weft_glx = {"GLX",  load,  find_function, is_in_use, stop_watching,
                                         create, enter, leave,         destroy};
