/* Moves stars in a kernel, draws them with OpenGL, and saves the last frame. It needs no display.
 *
 *     cc particles.c -lOpenCL -lEGL -lGL -o particles && ./particles galaxy.ppm
 */
#define CL_TARGET_OPENCL_VERSION 300
#define GL_GLEXT_PROTOTYPES
#include <CL/cl_gl.h>
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <stdio.h>
#include <stdlib.h>

enum { STARS = 16384, FRAMES = 100, SIDE = 512 };

/* A star is its position and its velocity. The stars start on a bar, each at the speed of a
 * circular orbit. Those near the middle go round sooner, so the bar winds into a spiral. */
static const char *kernel_source =
    "kernel void move(global float4 *stars, int frame) {\n"
    "    int i = get_global_id(0);\n"
    "    float4 star = stars[i];\n"
    "    if (frame == 0) {\n"
    "        float radius = 0.25f + 0.7f * i / get_global_size(0);\n"
    "        star = (float4)(radius, 0, 0, rsqrt(radius)) * (i % 2 ? 1 : -1);\n"
    "    }\n"
    "    for (int step = 0; step < 10; step++) {\n"
    "        const float time = 0.001f;\n"
    "        star.xy += star.zw * time / 2;\n"
    "        star.zw -= star.xy * time / pown(length(star.xy), 3);\n"
    "        star.xy += star.zw * time / 2;\n"
    "    }\n"
    "    stars[i] = star;\n"
    "}\n";

static const char vertex_source[] =
    "#version 330\n"
    "layout(location = 0) in vec4 star;\n"
    "out float speed;\n"
    "void main() { gl_Position = vec4(star.xy, 0, 1); speed = length(star.zw); }\n";

static const char fragment_source[] =
    "#version 330\n"
    "in float speed;\n"
    "out vec4 colour;\n"
    "void main() { colour = vec4(speed - 1, speed / 2, 1, 1); }\n";

static void require(int holds, const char *what)
{
    if (!holds) {
        (void)fprintf(stderr, "particles: cannot %s\n", what);
        exit(1);
    }
}

static void start_opengl(void)
{
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    require(eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API), "start EGL");
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
    require(context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context),
            "make an OpenGL context");

    GLuint framebuffer, picture;
    glGenRenderbuffers(1, &picture);
    glBindRenderbuffer(GL_RENDERBUFFER, picture);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, SIDE, SIDE);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, picture);
    glViewport(0, 0, SIDE, SIDE);
}

static void add_shader(GLuint program, GLenum stage, const char *source)
{
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

/* Returns the buffer of stars. */
static GLuint prepare_drawing(void)
{
    GLuint program = glCreateProgram(), array, stars;
    add_shader(program, GL_VERTEX_SHADER, vertex_source);
    add_shader(program, GL_FRAGMENT_SHADER, fragment_source);
    glLinkProgram(program);
    glUseProgram(program);
    glPointSize(3);

    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glGenBuffers(1, &stars);
    glBindBuffer(GL_ARRAY_BUFFER, stars);
    glBufferData(GL_ARRAY_BUFFER, STARS * sizeof(cl_float4), NULL, GL_DYNAMIC_DRAW);
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
    require(glGetError() == GL_NO_ERROR, "prepare to draw");
    return stars;
}

/* On the first platform that can share with the current OpenGL context. */
static cl_context share_context(void)
{
    cl_platform_id platforms[16];
    cl_uint count = 0;
    clGetPlatformIDs(16, platforms, &count);
    cl_context context = NULL;
    for (cl_uint i = 0; i < count && i < 16 && !context; i++) {
        const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                    (cl_context_properties)platforms[i],
                                                    CL_GL_CONTEXT_KHR,
                                                    (cl_context_properties)eglGetCurrentContext(),
                                                    CL_EGL_DISPLAY_KHR,
                                                    (cl_context_properties)eglGetCurrentDisplay(),
                                                    0};
        context = clCreateContextFromType(properties, CL_DEVICE_TYPE_DEFAULT, NULL, NULL, NULL);
    }
    require(context != NULL, "find an OpenCL platform that shares with OpenGL");
    return context;
}

static void animate(cl_context context, GLuint buffer)
{
    cl_device_id device = NULL;
    clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof(cl_device_id), (void *)&device, NULL);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &kernel_source, NULL, NULL);
    require(!clBuildProgram(program, 0, NULL, NULL, NULL, NULL), "build the kernel");
    cl_kernel move = clCreateKernel(program, "move", NULL);
    cl_mem stars = clCreateFromGLBuffer(context, CL_MEM_READ_WRITE, buffer, NULL);
    require(stars && !clSetKernelArg(move, 0, sizeof(cl_mem), (void *)&stars), "share the buffer");

    const size_t count = STARS;
    for (cl_int frame = 0; frame < FRAMES; frame++) {
        /* With cl_khr_gl_event, acquiring and releasing keep the two APIs in order. */
        require(!clSetKernelArg(move, 1, sizeof frame, &frame) &&
                    !clEnqueueAcquireGLObjects(queue, 1, &stars, 0, NULL, NULL) &&
                    !clEnqueueNDRangeKernel(queue, move, 1, NULL, &count, NULL, 0, NULL, NULL) &&
                    !clEnqueueReleaseGLObjects(queue, 1, &stars, 0, NULL, NULL),
                "move the stars");
        glClear(GL_COLOR_BUFFER_BIT);
        glDrawArrays(GL_POINTS, 0, STARS);
    }
    clReleaseMemObject(stars);
    clReleaseKernel(move);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
}

static void save_picture(const char *path)
{
    static unsigned char pixels[SIDE][SIDE][3];
    glReadPixels(0, 0, SIDE, SIDE, GL_RGB, GL_UNSIGNED_BYTE, pixels);
    FILE *file = fopen(path, "wb");
    require(file && fprintf(file, "P6\n%d %d\n255\n", SIDE, SIDE) > 0, "create the picture's file");
    for (int row = SIDE - 1; row >= 0; row--) /* OpenGL's first row is the lowest */
        require(fwrite(pixels[row], sizeof pixels[row], 1, file) == 1, "write the picture");
    require(fclose(file) == 0, "write the picture");
}

int main(int argc, char **argv)
{
    const char *path = argc > 1 ? argv[1] : "particles.ppm";
    start_opengl();
    GLuint stars = prepare_drawing();
    cl_context context = share_context();
    animate(context, stars);
    clReleaseContext(context);
    save_picture(path);
    printf("Saved %s\n", path);
    return 0;
}
