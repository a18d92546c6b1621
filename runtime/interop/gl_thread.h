/* The thread that makes Weft's OpenGL calls for one OpenCL context. */
#ifndef WEFT_RUNTIME_INTEROP_GL_THREAD_H
#define WEFT_RUNTIME_INTEROP_GL_THREAD_H

#include "runtime/interop/gl.h"

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

/* clang-format off */
#define WEFT_GL_FUNCTIONS(X) \
    X(BindBuffer) X(BindFramebuffer) X(BindRenderbuffer) X(BindTexture) X(BlitFramebuffer) \
    X(BufferData) X(BufferSubData) X(ClientWaitSync) X(CopyBufferSubData) X(DeleteBuffers) \
    X(DeleteFramebuffers) X(DeleteSync) X(DeleteTextures) X(DrawBuffers) X(FenceSync) X(Finish) \
    X(Flush) X(FramebufferRenderbuffer) X(FramebufferTexture2D) X(FramebufferTextureLayer) \
    X(GenBuffers) X(GenFramebuffers) X(GenTextures) X(GetBufferParameteri64v) X(GetError) \
    X(GetRenderbufferParameteriv) X(GetTexLevelParameteriv) X(GetTexParameteriv) X(IsBuffer) \
    X(IsRenderbuffer) X(IsSync) X(IsTexture) X(MapBufferRange) X(PixelStorei) X(ReadBuffer) \
    X(ReadPixels) X(TexImage2D) X(TexSubImage2D) X(TexSubImage3D) X(UnmapBuffer) X(WaitSync)
/* clang-format on */
/* Those that OpenGL ES lacks. */
#define WEFT_DESKTOP_GL_FUNCTIONS(X) \
    X(ClampColor) X(GetBufferSubData) X(GetTexImage) X(TexSubImage1D)

struct weft_gl_calls {
    bool is_es;
#define X(name) typeof(gl##name) *name;
    WEFT_GL_FUNCTIONS(X)
    WEFT_DESKTOP_GL_FUNCTIONS(X)
#undef X
};

/* How a job went. The reason completes a sentence about the object, as in "is multisampled". */
struct weft_gl_outcome {
    cl_int status;
    const char *reason;
};

#define WEFT_GL_DONE ((struct weft_gl_outcome){CL_SUCCESS, NULL})
#define WEFT_GL_FAILED(status, reason) ((struct weft_gl_outcome){status, reason})

/* A job starts with no OpenGL error pending, and leaves no object bound. */
typedef struct weft_gl_outcome weft_gl_job(const struct weft_gl_calls *gl, void *argument);

/* A thread whose context shares nothing, which lasts as long as the OpenCL context. */
cl_int weft_gl_of_egl_display(cl_context context, void *display, struct weft_gl **found);

/* Returns when the thread has run the job. */
struct weft_gl_outcome weft_gl_run(struct weft_gl *gl, weft_gl_job *job, void *argument);

/* Submits the calling thread's OpenGL commands, if it has a current context. */
void weft_gl_flush_caller(struct weft_gl *gl);

#endif
