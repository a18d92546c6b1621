/* EGL's images and fences, in an OpenCL context that was made without OpenGL. */
#include "tests/interop/opengl.h"

#include <CL/cl_egl.h>

enum { WIDTH = 7, HEIGHT = 5, BYTES = WIDTH * HEIGHT * 4 };

static GLuint new_texture(GLint internal, GLenum channels, const unsigned char *pixels)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, internal, WIDTH, HEIGHT, 0, channels, GL_UNSIGNED_BYTE, pixels);
    return texture;
}

static EGLImage image_of(GLuint texture)
{
    EGLImage image = eglCreateImage(eglGetCurrentDisplay(), eglGetCurrentContext(),
                                    EGL_GL_TEXTURE_2D, (void *)(uintptr_t)texture, NULL);
    EXPECT(image);
    return image;
}

static void expect_in_texture(GLuint texture, const unsigned char *expected)
{
    GLuint framebuffer;
    unsigned char found[BYTES];
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, found);
    EXPECT_BYTES(found, expected, BYTES);
}

/* Each round terminates the display, and the next initialises the same one. */
TEST(a_kernel_inverts_an_egl_image)
{
    cl_kernel invert = test_kernel(SOURCE(kernel void k(read_write image2d_t image) {
                                       int2 at = (int2)(get_global_id(0), get_global_id(1));
                                       write_imagef(image, at, 1 - read_imagef(image, at));
                                   }),
                                   "-cl-std=CL3.0");
    for (enum flavour flavour = EGL_CORE; flavour <= EGL_ES; flavour++) {
        unsigned char pixels[BYTES], inverted[BYTES];
        for (int i = 0; i < BYTES; i++)
            inverted[i] = 255 - (pixels[i] = i + flavour);
        start_gl(flavour);
        EGLDisplay display = eglGetCurrentDisplay();
        GLuint texture = new_texture(GL_RGBA8, GL_RGBA, NULL);
        EGLImage image = image_of(texture);
        cl_mem memory = CREATE(clCreateFromEGLImageKHR, test_context(), display, image, 0, NULL);
        EXPECT(eglDestroyImage(display, image));
        EXPECT_EQ(QUERY(size_t, clGetImageInfo, memory, CL_IMAGE_HEIGHT), HEIGHT);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, pixels);

        EXPECT_CL(clEnqueueAcquireEGLObjectsKHR(test_queue(), 1, &memory, NO_EVENTS));
        EXPECT_CL(clSetKernelArg(invert, 0, sizeof(cl_mem), &memory));
        EXPECT_CL(clEnqueueNDRangeKernel(test_queue(), invert, 2, NULL, (size_t[]){WIDTH, HEIGHT},
                                         NULL, NO_EVENTS));
        EXPECT_CL(clEnqueueReleaseEGLObjectsKHR(test_queue(), 1, &memory, NO_EVENTS));
        expect_in_texture(texture, inverted);

        EXPECT(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT));
        EXPECT(eglTerminate(display));
        EXPECT_CL_ERROR(clEnqueueAcquireGLObjects(test_queue(), 1, &memory, NO_EVENTS),
                        CL_INVALID_CONTEXT);
        EXPECT_CL(clReleaseMemObject(memory));
    }
}

TEST(an_event_follows_an_egl_fence_that_is_destroyed_at_once)
{
    start_gl(EGL_ES);
    EGLDisplay display = eglGetCurrentDisplay();
    EGLSync sync = eglCreateSync(display, EGL_SYNC_FENCE, NULL);
    cl_event event = CREATE(clCreateEventFromEGLSyncKHR, test_context(), sync, display);
    EXPECT(eglDestroySync(display, sync));
    EXPECT_EQ(QUERY(cl_command_type, clGetEventInfo, event, CL_EVENT_COMMAND_TYPE),
              CL_COMMAND_EGL_FENCE_SYNC_OBJECT_KHR);
    EXPECT_CL(clWaitForEvents(1, &event));
    EXPECT_EQ(status_of(event), CL_COMPLETE);
    EXPECT_REFUSAL(CL_INVALID_EGL_OBJECT_KHR, clCreateEventFromEGLSyncKHR, test_context(), sync,
                   display);
}

TEST(egl_images_that_cannot_be_shared_are_refused_with_a_reason)
{
    start_sharing(EGL_ES);
    cl_context context = sharing.context;
    EGLDisplay display = eglGetCurrentDisplay();
    EGLImage image = image_of(new_texture(GL_RGBA8, GL_RGBA, NULL));
    EXPECT_REFUSAL(CL_INVALID_VALUE, clCreateFromEGLImageKHR, context, display, image,
                   CL_MEM_ALLOC_HOST_PTR, NULL);
    EXPECT_REFUSAL(CL_INVALID_VALUE, clCreateFromEGLImageKHR, context, display, image, 0,
                   (const intptr_t[]){1, 1, 0});
    EXPECT_REFUSAL(CL_INVALID_EGL_OBJECT_KHR, clCreateFromEGLImageKHR, context, EGL_NO_DISPLAY,
                   image, 0, NULL);
    EXPECT_CONTAINS(sharing.message, "is not initialised");
    EXPECT_REFUSAL(CL_INVALID_EGL_OBJECT_KHR, clCreateFromEGLImageKHR, context, display,
                   EGL_NO_IMAGE, 0, NULL);
    EXPECT_REFUSAL(CL_IMAGE_FORMAT_NOT_SUPPORTED, clCreateFromEGLImageKHR, context, display,
                   image_of(new_texture(GL_RGB8, GL_RGB, NULL)), 0, NULL);

    cl_mem buffer = CREATE(clCreateFromGLBuffer, context, 0, new_gl_buffer(4, NULL));
    EXPECT_CL_ERROR(clEnqueueAcquireEGLObjectsKHR(sharing.queue, 1, &buffer, NO_EVENTS),
                    CL_INVALID_EGL_OBJECT_KHR);
}
