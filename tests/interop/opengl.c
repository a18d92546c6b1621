#include "tests/interop/opengl.h"

#include <EGL/eglext.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

struct sharing sharing;

static void set_properties(void *context, cl_context_properties display_name, void *display)
{
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (intptr_t)test_platform(),
                                                CL_GL_CONTEXT_KHR,
                                                (intptr_t)context,
                                                display_name,
                                                (intptr_t)display,
                                                0};
    memcpy(sharing.properties, properties, sizeof properties);
}

void need_egl(void)
{
    const char *extensions = eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS);
    if (!extensions || !strstr(extensions, "EGL_MESA_platform_surfaceless"))
        test_lacks("Mesa's EGL driver");
}

static void start_egl(enum flavour flavour)
{
    static const EGLint attributes[][7] = {
        [EGL_CORE] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_NONE},
        [EGL_COMPATIBLE] = {EGL_NONE},
        [EGL_ES] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE},
        [EGL_ROBUST] = {EGL_CONTEXT_MAJOR_VERSION, 4,
                        EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY, EGL_LOSE_CONTEXT_ON_RESET,
                        EGL_NONE},
    };
    need_egl();
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    EXPECT(eglInitialize(display, NULL, NULL));
    EXPECT(eglBindAPI(flavour == EGL_ES ? EGL_OPENGL_ES_API : EGL_OPENGL_API));
    EGLContext context =
        eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes[flavour]);
    EXPECT(context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context));
    set_properties(context, CL_EGL_DISPLAY_KHR, display);
}

/* The server picks a free display, makes no file, and ends with this process. */
static Display *open_own_display(void)
{
    test_needs_program("Xvfb");
    int ends[2];
    EXPECT_EQ(pipe(ends), 0);
    char *descriptor = test_format("%d", ends[1]);
    if (fork() == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        execlp("Xvfb", "Xvfb", "-displayfd", descriptor, "-nolisten", "unix", "-nolisten", "tcp",
               "-screen", "0", "64x64x24", NULL);
        _exit(127);
    }
    close(ends[1]);
    /* It writes the number and the newline apart, and gives up if either write fails. */
    char name[16] = ":";
    for (char *end = name + 1; end[-1] != '\n'; end++)
        EXPECT_THAT(read(ends[0], end, 1) == 1, "Xvfb did not start");
    *strchr(name, '\n') = '\0';
    Display *display = XOpenDisplay(name);
    EXPECT(display);
    return display;
}

static void start_glx(enum flavour flavour)
{
    Display *display = open_own_display();
    int count = 0;
    GLXFBConfig *configs = glXChooseFBConfig(
        display, 0, (const int[]){GLX_DRAWABLE_TYPE, GLX_PBUFFER_BIT, None}, &count);
    EXPECT_GT(count, 0);
    PFNGLXCREATECONTEXTATTRIBSARBPROC create = (PFNGLXCREATECONTEXTATTRIBSARBPROC)glXGetProcAddress(
        (const GLubyte *)"glXCreateContextAttribsARB");
    GLXContext context = flavour == GLX_CORE
                             ? create(display, configs[0], NULL, True,
                                      (const int[]){GLX_CONTEXT_MAJOR_VERSION_ARB, 4, None})
                             : glXCreateNewContext(display, configs[0], GLX_RGBA_TYPE, NULL, True);
    GLXPbuffer surface = glXCreatePbuffer(
        display, configs[0], (const int[]){GLX_PBUFFER_WIDTH, 8, GLX_PBUFFER_HEIGHT, 8, None});
    EXPECT(context && glXMakeContextCurrent(display, surface, surface, context));
    set_properties(context, CL_GLX_DISPLAY_KHR, display);
}

void start_gl(enum flavour flavour)
{
    setenv("LIBGL_ALWAYS_SOFTWARE", "true", 1);
    if (flavour >= GLX_CORE)
        start_glx(flavour);
    else
        start_egl(flavour);
    glPixelStorei(GL_PACK_ALIGNMENT, 1);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
}

static void CL_CALLBACK keep_message(const char *message, const void *details, size_t size,
                                     void *data)
{
    (void)details, (void)size, (void)data;
    (void)snprintf(sharing.message, sizeof sharing.message, "%s", message);
    puts(message);
}

void start_sharing(enum flavour flavour)
{
    start_gl(flavour);
    cl_device_id device = test_device();
    sharing.context = CREATE(clCreateContext, sharing.properties, 1, &device, keep_message, NULL);
    sharing.queue = CREATE(clCreateCommandQueue, sharing.context, device, 0);
}

GLuint new_gl_buffer(size_t size, const void *bytes)
{
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)size, bytes, GL_STATIC_DRAW);
    return buffer;
}

void acquire(cl_mem memory)
{
    EXPECT_CL(clEnqueueAcquireGLObjects(sharing.queue, 1, &memory, NO_EVENTS));
}

void release(cl_mem memory)
{
    EXPECT_CL(clEnqueueReleaseGLObjects(sharing.queue, 1, &memory, NO_EVENTS));
}

cl_kernel shared_kernel(const char *source)
{
    cl_program program = CREATE(clCreateProgramWithSource, sharing.context, 1, &source, NULL);
    EXPECT_CL(clBuildProgram(program, 0, NULL, "-cl-std=CL3.0", NULL, NULL));
    return test_kernel_named(program, "k");
}
