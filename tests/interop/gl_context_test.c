/* Contexts that share with OpenGL, and the order between the two APIs. */
#include "tests/interop/doubling.h"

#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* With no glFinish and no clFinish, and with an error of the application's pending. */
static void check_buffer_in(enum flavour flavour)
{
    start_sharing(flavour);
    GLuint buffer = new_gl_buffer(sizeof before, NULL);
    cl_mem memory = share_buffer(buffer);
    glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof before, before);
    glPixelStorei(GL_PACK_ALIGNMENT, 8);
    glEnable(GL_TEXTURE0);
    acquire(memory);
    enqueue_doubling(memory);
    release(memory);

    GLint bound, alignment;
    EXPECT_EQ(glGetError(), GL_INVALID_ENUM);
    glGetIntegerv(GL_ARRAY_BUFFER_BINDING, &bound);
    glGetIntegerv(GL_PACK_ALIGNMENT, &alignment);
    EXPECT(bound == (GLint)buffer && alignment == 8);
    expect_bound_buffer(after);
    EXPECT_POINTER(QUERY(cl_device_id,
                         ((clGetGLContextInfoKHR_fn)clGetExtensionFunctionAddressForPlatform(
                             test_platform(), "clGetGLContextInfoKHR")),
                         sharing.properties, CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR),
                   test_device());
}

TEST(every_kind_of_egl_context_shares_a_buffer)
{
    for (enum flavour flavour = EGL_CORE; flavour <= EGL_ROBUST; flavour++)
        check_buffer_in(flavour);
}

TEST(every_kind_of_glx_context_shares_a_buffer)
{
    check_buffer_in(GLX_CORE);
    check_buffer_in(GLX_COMPATIBLE);
}

TEST(immutable_and_persistently_mapped_buffers_are_shared)
{
    const GLbitfield access = GL_MAP_READ_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    start_sharing(EGL_CORE);
    GLuint buffer = new_gl_buffer(0, NULL);
    glBufferStorage(GL_ARRAY_BUFFER, sizeof before, before, access);
    const cl_int *mapped = glMapBufferRange(GL_ARRAY_BUFFER, 0, sizeof before, access);
    cl_mem memory = share_buffer(buffer);
    acquire(memory);
    enqueue_doubling(memory);
    release(memory);
    EXPECT_ARRAY(mapped, after, COUNT_OF(after));
}

static void expect_refused(cl_int code, size_t entry, cl_context_properties value)
{
    cl_context_properties properties[COUNT_OF(sharing.properties) + 2] = {0};
    memcpy(properties, sharing.properties, sizeof sharing.properties);
    properties[entry] = value;
    properties[COUNT_OF(sharing.properties)] = CL_TRUE;
    EXPECT_REFUSAL(code, clCreateContextFromType, properties, CL_DEVICE_TYPE_ALL, NULL, NULL);
}

TEST(contexts_that_cannot_share_are_refused)
{
    static char no_context[4096];
    const size_t end = COUNT_OF(sharing.properties) - 1;
    start_gl(GLX_CORE);
    expect_refused(CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR, GL_CONTEXT_ENTRY, (intptr_t)no_context);
    glXMakeCurrent(glXGetCurrentDisplay(), None, NULL);
    start_gl(EGL_CORE);
    expect_refused(CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR, GL_CONTEXT_ENTRY, (intptr_t)no_context);
    expect_refused(CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR, GL_CONTEXT_ENTRY, 0);
    expect_refused(CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR, DISPLAY_ENTRY, 0);
    expect_refused(CL_INVALID_OPERATION, end, CL_GLX_DISPLAY_KHR);
    expect_refused(CL_INVALID_OPERATION, DISPLAY_ENTRY - 1, CL_WGL_HDC_KHR);
    expect_refused(CL_INVALID_PROPERTY, end, CL_CONTEXT_INTEROP_USER_SYNC);

    EXPECT_REFUSAL(CL_INVALID_CONTEXT, clCreateFromGLBuffer, test_context(), 0,
                   new_gl_buffer(4, NULL));
    EXPECT_CL_ERROR(clEnqueueAcquireGLObjects(test_queue(), 0, NULL, NO_EVENTS),
                    CL_INVALID_CONTEXT);
}

static void check_display_gone(cl_mem memory)
{
    acquire(memory);
    EXPECT_CL_ERROR(clFinish(sharing.queue), CL_OUT_OF_RESOURCES);
    EXPECT_CL(clReleaseMemObject(memory));
    EXPECT_CL(clReleaseCommandQueue(sharing.queue));
    EXPECT_CL(clReleaseContext(sharing.context));
}

TEST(a_context_outlives_its_x_display)
{
    start_sharing(GLX_COMPATIBLE);
    cl_mem memory = share_buffer(new_gl_buffer(4, NULL));
    Display *display = glXGetCurrentDisplay();
    GLXContext context = glXGetCurrentContext();
    glXMakeCurrent(display, None, NULL);
    glXDestroyContext(display, context);
    XCloseDisplay(display);
    check_display_gone(memory);
}

TEST(a_context_outlives_its_egl_display_and_spares_later_contexts)
{
    start_sharing(EGL_CORE);
    cl_mem memory = share_buffer(new_gl_buffer(4, NULL));
    EGLDisplay display = eglGetCurrentDisplay();
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(display);
    EGLContext later[4];
    for (size_t i = 0; i < COUNT_OF(later); i++) {
        start_gl(EGL_CORE);
        later[i] = eglGetCurrentContext();
    }
    check_display_gone(memory);
    for (size_t i = 0; i < COUNT_OF(later); i++)
        EXPECT(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, later[i]));
}

TEST(a_forked_child_gets_an_error_and_does_not_hang)
{
    start_sharing(EGL_CORE);
    GLuint buffer = new_gl_buffer(4, NULL);
    pid_t child = fork();
    if (child == 0) {
        cl_int error;
        clCreateFromGLBuffer(sharing.context, 0, buffer, &error);
        _exit(error != CL_INVALID_GL_OBJECT || clReleaseCommandQueue(sharing.queue) ||
              clReleaseContext(sharing.context));
    }
    int status;
    EXPECT_EQ(waitpid(child, &status, 0), child);
    EXPECT_EQ(status, 0);
}

TEST(repeated_acquires_and_releases_lose_nothing)
{
    start_sharing(EGL_CORE);
    cl_mem memory = share_buffer(new_gl_buffer(sizeof before, before));
    release(memory);
    expect_bound_buffer(before);
    acquire(memory);
    enqueue_doubling(memory);
    acquire(memory);
    release(memory);
    expect_bound_buffer(after);
}

/* The fence follows enough drawing that it is seldom signalled at first. */
TEST(an_event_follows_a_fence_that_is_deleted_at_once)
{
    enum { SIDE = 2048 };
    start_sharing(EGL_COMPATIBLE);
    GLuint texture, framebuffer;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, SIDE, SIDE);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0);
    cl_mem image = CREATE(clCreateFromGLTexture, sharing.context, 0, GL_TEXTURE_2D, 0, texture);
    glViewport(0, 0, SIDE, SIDE);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    glClear(GL_COLOR_BUFFER_BIT);
    glColor4ub(1, 2, 3, 4);
    for (int i = 0; i < 10; i++)
        glRecti(-1, -1, 1, 1);

    cl_event (*from_sync)(cl_context, cl_GLsync, cl_int *) =
        clGetExtensionFunctionAddressForPlatform(test_platform(), "clCreateEventFromGLsyncKHR");
    GLsync sync = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    cl_event event = CREATE(from_sync, sharing.context, sync);
    glDeleteSync(sync);
    EXPECT_REFUSAL(CL_INVALID_GL_OBJECT, from_sync, sharing.context, NULL);
    EXPECT_EQ(QUERY(cl_command_type, clGetEventInfo, event, CL_EVENT_COMMAND_TYPE),
              CL_COMMAND_GL_FENCE_SYNC_OBJECT_KHR);
    EXPECT_CL_ERROR(clSetUserEventStatus(event, CL_COMPLETE), CL_INVALID_EVENT);

    eglMakeCurrent(eglGetCurrentDisplay(), EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    const size_t corner[3] = {SIDE - 1, SIDE - 1}, one[3] = {1, 1, 1};
    const cl_uchar expected[] = {10, 20, 30, 40};
    cl_uchar pixel[4];
    EXPECT_CL(clEnqueueAcquireGLObjects(sharing.queue, 1, &image, 1, &event, NULL));
    EXPECT_CL(
        clEnqueueReadImage(sharing.queue, image, CL_TRUE, corner, one, 0, 0, pixel, NO_EVENTS));
    EXPECT_ARRAY(pixel, expected, 4);
    EXPECT_EQ(QUERY(cl_int, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS), CL_COMPLETE);
}
