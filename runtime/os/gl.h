/* OpenGL contexts that share objects with one of the application's, through EGL or GLX. Every
 * function comes from the libraries that the application has loaded. */
#ifndef WEFT_RUNTIME_OS_GL_H
#define WEFT_RUNTIME_OS_GL_H

#include <stdbool.h>

struct weft_gl_context {
    void *display, *share; /* the application's; under EGL, `share` may be null */
    /* Called just before the display closes. It must have `destroy` called, if that is still due.
     */
    void (*on_close)(struct weft_gl_context *context);

    void *handle;
    bool is_es;
    struct weft_gl_context *next; /* among those that wait for a display to close */
};

/* One thread, which is not the application's, calls the last four for a context. */
struct weft_gl_binding {
    const char *name;
    /* Whether the application has loaded its library. The rest need that. */
    bool (*load)(void);
    void *(*find_function)(const char *name);
    /* Whether the calling thread has a context current. */
    bool (*is_in_use)(void);
    /* Once this returns, on_close is not running and will not be called. */
    void (*stop_watching)(struct weft_gl_context *context);

    /* Returns null, or what is wrong with the application's context. */
    const char *(*create)(struct weft_gl_context *context);
    /* Around each use. `enter` fails if the context has gone with its display. */
    bool (*enter)(struct weft_gl_context *context);
    void (*leave)(struct weft_gl_context *context);
    void (*destroy)(struct weft_gl_context *context);
};

extern const struct weft_gl_binding weft_egl, weft_glx;

#endif
