/* Real OpenGL for tests: Mesa's llvmpipe, under surfaceless EGL or under an Xvfb of the test's own.
 */
#ifndef WEFT_TESTS_INTEROP_OPENGL_H
#define WEFT_TESTS_INTEROP_OPENGL_H

#include "tests/api/common.h"

#define GL_GLEXT_PROTOTYPES
#include <CL/cl_gl.h>
#include <EGL/egl.h>
#include <GL/glx.h>

enum flavour { EGL_CORE, EGL_COMPATIBLE, EGL_ES, EGL_ROBUST, GLX_CORE, GLX_COMPATIBLE };

/* The latest of each that the functions below made. */
extern struct sharing {
    cl_context_properties properties[7];
    cl_context context;
    cl_command_queue queue;
    char message[512]; /* the context's latest error */
} sharing;

enum { GL_CONTEXT_ENTRY = 3, DISPLAY_ENTRY = 5 }; /* in sharing.properties */

/* Skips the test on a system that has no driver for EGL. */
void need_egl(void);
/* Makes an OpenGL context current, and sets sharing.properties. */
void start_gl(enum flavour flavour);
/* Also makes the OpenCL context and queue. */
void start_sharing(enum flavour flavour);

GLuint new_gl_buffer(size_t size, const void *bytes);
void acquire(cl_mem memory);
void release(cl_mem memory);
/* Builds a source whose kernel is `k`, in the sharing context. */
cl_kernel shared_kernel(const char *source);

#endif
