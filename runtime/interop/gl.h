/* Sharing with OpenGL, by copying. A thread of Weft's makes every copy in a context that shares the
 * application's objects, so the application's own OpenGL state never changes. */
#ifndef WEFT_RUNTIME_INTEROP_GL_H
#define WEFT_RUNTIME_INTEROP_GL_H

#include "runtime/interop/shared.h"
#include "runtime/os/gl.h"

struct weft_gl_object {
    struct weft_shared shared;
    cl_gl_object_type type;
    cl_GLuint name;
    cl_GLenum target; /* 0 unless it is a texture */
    cl_GLint level;   /* negative for all of them */
    struct weft_gl *gl;
    void *egl_image; /* if the object is a texture that Weft has made of one */
    /* The object whose bytes it has: itself, or an earlier one (gl_alias.h). */
    struct weft_gl_object *original;
    _Atomic unsigned acquired_count; /* of an original: among all that have its bytes */
};

extern const struct weft_shared_kind weft_gl_object_kind, weft_egl_image_kind;

/* Each function that returns a status returns CL_SUCCESS or an explained error. */

/* Sets context->gl, which lasts as long as the context. */
cl_int weft_gl_attach(cl_context context, const struct weft_gl_binding *binding, void *display,
                      void *share);

/* Whether the calling thread has an OpenGL context current. */
bool weft_gl_caller_has_context(const struct weft_gl *gl);
/* Completes that context's commands, if there is one. */
void weft_gl_finish_caller(struct weft_gl *gl);

/* 0 if OpenCL cannot share a texture with that target. */
cl_gl_object_type weft_gl_texture_type(cl_GLenum target);
cl_int weft_gl_memory_new(cl_context context, cl_mem_flags flags,
                          const struct weft_gl_object *object, cl_mem *made);

cl_int weft_gl_event_new(cl_context context, cl_GLsync sync, cl_event *made);

cl_int weft_egl_image_new(cl_context context, cl_mem_flags flags, void *display, void *image,
                          cl_mem *made);
cl_int weft_egl_event_new(cl_context context, void *display, void *sync, cl_event *made);

#endif
