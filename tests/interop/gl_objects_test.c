/* OpenGL's textures and renderbuffers as images. */
#include "tests/interop/opengl.h"

#include <string.h>

enum { WIDTH = 7, HEIGHT = 5, DEPTH = 3, MOST_BYTES = WIDTH * HEIGHT * DEPTH * 16 };

static const struct format {
    GLenum internal, channels, type;
    cl_image_format image;
} formats[] = {
    {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, {CL_RGBA, CL_UNORM_INT8}},
    {GL_SRGB8_ALPHA8, GL_RGBA, GL_UNSIGNED_BYTE, {CL_sRGBA, CL_UNORM_INT8}},
    {GL_R8, GL_RED, GL_UNSIGNED_BYTE, {CL_R, CL_UNORM_INT8}},
    {GL_RG16, GL_RG, GL_UNSIGNED_SHORT, {CL_RG, CL_UNORM_INT16}},
    {GL_RG8_SNORM, GL_RG, GL_BYTE, {CL_RG, CL_SNORM_INT8}},
    {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT, {CL_RGBA, CL_HALF_FLOAT}},
    {GL_R32F, GL_RED, GL_FLOAT, {CL_R, CL_FLOAT}},
    {GL_RGBA32F, GL_RGBA, GL_FLOAT, {CL_RGBA, CL_FLOAT}},
    {GL_RG8I, GL_RG_INTEGER, GL_BYTE, {CL_RG, CL_SIGNED_INT8}},
    {GL_R16UI, GL_RED_INTEGER, GL_UNSIGNED_SHORT, {CL_R, CL_UNSIGNED_INT16}},
    {GL_RGBA32I, GL_RGBA_INTEGER, GL_INT, {CL_RGBA, CL_SIGNED_INT32}},
    {GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT, {CL_DEPTH, CL_UNORM_INT16}},
};

/* No byte makes a NaN, a subnormal, or the least signed value, which OpenGL may all change. */
static unsigned char *make_pixels(uint64_t seed)
{
    unsigned char *bytes = test_allocate(MOST_BYTES);
    for (size_t i = 0; i < MOST_BYTES; i++)
        bytes[i] = (4 + test_random(&seed) % 112) | (test_random(&seed) & 0x80);
    return bytes;
}

static GLuint new_texture(GLenum target)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(target, texture);
    return texture;
}

static cl_mem share_texture(GLenum target, GLint level, GLuint texture)
{
    return CREATE(clCreateFromGLTexture, sharing.context, CL_MEM_READ_WRITE, target, level,
                  texture);
}

/* Expects `old` in the image, and leaves `new` in OpenGL's object. */
static void swap_pixels(cl_mem image, const size_t origin[3], const size_t region[3],
                        const void *old, const void *new)
{
    unsigned char found[MOST_BYTES];
    size_t size = region[0] * region[1] * region[2] *
                  QUERY(size_t, clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE);
    acquire(image);
    EXPECT_CL(
        clEnqueueReadImage(sharing.queue, image, CL_TRUE, origin, region, 0, 0, found, NO_EVENTS));
    EXPECT_BYTES(found, old, size);
    EXPECT_CL(
        clEnqueueWriteImage(sharing.queue, image, CL_FALSE, origin, region, 0, 0, new, NO_EVENTS));
    release(image);
}

/* The second image has a copy of its own, so it shows what reached OpenGL. */
static void check_both_ways(cl_mem first, cl_mem second, const size_t region[3], const void *pixels)
{
    const size_t origin[3] = {0};
    const void *others = make_pixels(2);
    swap_pixels(first, origin, region, pixels, others);
    swap_pixels(second, origin, region, others, pixels);
    EXPECT_EQ(glGetError(), GL_NO_ERROR);
}

static void check_texture(GLenum target, const struct format *format, const size_t region[3])
{
    const void *pixels = make_pixels(1);
    GLsizei x = (GLsizei)region[0], y = (GLsizei)region[1], z = (GLsizei)region[2];
    GLint internal = (GLint)format->internal;
    bool is_face = target == GL_TEXTURE_CUBE_MAP_NEGATIVE_Y;
    GLuint texture = new_texture(is_face ? GL_TEXTURE_CUBE_MAP : target);
    test_note("target %#x, format %#x", target, format->internal);
    if (is_face) {
        glTexStorage2D(GL_TEXTURE_CUBE_MAP, 1, internal, x, y);
        glTexSubImage2D(target, 0, 0, 0, x, y, format->channels, format->type, pixels);
    } else if (target == GL_TEXTURE_BUFFER) {
        GLuint buffer = new_gl_buffer(256 + MOST_BYTES, NULL);
        glBufferSubData(GL_ARRAY_BUFFER, 256, MOST_BYTES, pixels);
        glTexBufferRange(target, internal, buffer, 256, (GLsizeiptr)x * 4);
    } else if (z > 1) {
        glTexImage3D(target, 0, internal, x, y, z, 0, format->channels, format->type, pixels);
    } else if (y > 1) {
        glTexImage2D(target, 0, internal, x, y, 0, format->channels, format->type, pixels);
    } else {
        glTexImage1D(target, 0, internal, x, 0, format->channels, format->type, pixels);
    }
    cl_mem image = share_texture(target, 0, texture);
    cl_image_format found = QUERY(cl_image_format, clGetImageInfo, image, CL_IMAGE_FORMAT);
    EXPECT_BYTES(&found, &format->image, sizeof found);
    EXPECT_EQ(QUERY(size_t, clGetImageInfo, image, CL_IMAGE_WIDTH), region[0]);
    EXPECT_EQ(QUERY(cl_GLenum, clGetGLTextureInfo, image, CL_GL_TEXTURE_TARGET), target);
    check_both_ways(image, share_texture(target, 0, texture), region, pixels);
}

static void check_renderbuffer(const struct format *format)
{
    const size_t origin[3] = {0}, region[] = {WIDTH, HEIGHT, 1};
    GLuint renderbuffer;
    test_note("a renderbuffer of format %#x", format->internal);
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorage(GL_RENDERBUFFER, format->internal, WIDTH, HEIGHT);
    cl_mem images[2];
    for (size_t i = 0; i < COUNT_OF(images); i++)
        images[i] = CREATE(clCreateFromGLRenderbuffer, sharing.context, 0, renderbuffer);
    const void *pixels = make_pixels(1);
    acquire(images[1]);
    EXPECT_CL(clEnqueueWriteImage(sharing.queue, images[1], CL_FALSE, origin, region, 0, 0, pixels,
                                  NO_EVENTS));
    release(images[1]);
    check_both_ways(images[0], images[1], region, pixels);
}

static void check_images_in(enum flavour flavour)
{
    start_sharing(flavour);
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        check_texture(GL_TEXTURE_2D, &formats[i], (size_t[]){WIDTH, HEIGHT, 1});
        check_texture(GL_TEXTURE_2D_ARRAY, &formats[i], (size_t[]){WIDTH, HEIGHT, DEPTH});
        check_renderbuffer(&formats[i]);
    }
    check_texture(GL_TEXTURE_3D, formats, (size_t[]){WIDTH, HEIGHT, DEPTH});
    check_texture(GL_TEXTURE_CUBE_MAP_NEGATIVE_Y, formats, (size_t[]){WIDTH, WIDTH, 1});
    check_texture(GL_TEXTURE_BUFFER, formats, (size_t[]){WIDTH, 1, 1});
    check_texture(GL_TEXTURE_2D,
                  &(struct format){GL_RGBA, GL_RGBA, GL_UNSIGNED_BYTE, formats->image},
                  (size_t[]){WIDTH, HEIGHT, 1});
    if (flavour == EGL_ES)
        return;
    check_texture(GL_TEXTURE_1D, formats, (size_t[]){WIDTH, 1, 1});
    check_texture(GL_TEXTURE_1D_ARRAY, formats, (size_t[]){WIDTH, HEIGHT, 1});
    check_texture(GL_TEXTURE_RECTANGLE, formats, (size_t[]){WIDTH, HEIGHT, 1});
}

TEST(images_pass_both_ways_with_opengl)
{
    check_images_in(EGL_CORE);
}

TEST(images_pass_both_ways_with_opengl_es)
{
    check_images_in(EGL_ES);
}

TEST(one_level_of_a_texture_is_shared_or_all_of_them)
{
    start_sharing(EGL_CORE);
    const void *old = make_pixels(1), *new = make_pixels(2);
    GLuint texture = new_texture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 3, GL_RGBA8, 2 * WIDTH, 2 * HEIGHT);
    glTexSubImage2D(GL_TEXTURE_2D, 1, 0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, old);
    cl_mem one = share_texture(GL_TEXTURE_2D, 1, texture),
           all = share_texture(GL_TEXTURE_2D, -1, texture);
    EXPECT_EQ(QUERY(cl_uint, clGetImageInfo, all, CL_IMAGE_NUM_MIP_LEVELS), 3);
    const size_t region[] = {WIDTH, HEIGHT, 1};
    swap_pixels(one, (size_t[3]){0}, region, old, new);
    swap_pixels(all, (size_t[3]){0, 0, 1}, region, new, old);
    unsigned char found[WIDTH * HEIGHT * 4];
    glGetTexImage(GL_TEXTURE_2D, 1, GL_RGBA, GL_UNSIGNED_BYTE, found);
    EXPECT_BYTES(found, old, sizeof found);
}

static void check_stencil(GLenum internal, GLenum type, const void *pixel, const void *expected,
                          size_t size)
{
    GLuint texture = new_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, (GLint)internal, 1, 1, 0, GL_DEPTH_STENCIL, type, pixel);
    cl_mem image = share_texture(GL_TEXTURE_2D, 0, texture);
    cl_kernel kernel =
        shared_kernel("kernel void k(read_write image2d_depth_t image) {"
                      "    write_imagef(image, (int2)0, read_imagef(image, (int2)0) / 4); }");
    EXPECT_CL(clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&image));
    acquire(image);
    EXPECT_CL(clEnqueueTask(sharing.queue, kernel, NO_EVENTS));
    unsigned char found[8];
    EXPECT_CL_ERROR(clEnqueueReadImage(sharing.queue, image, CL_TRUE, (size_t[3]){0},
                                       (size_t[]){1, 1, 1}, 0, 0, found, NO_EVENTS),
                    CL_INVALID_OPERATION);
    release(image);
    glGetTexImage(GL_TEXTURE_2D, 0, GL_DEPTH_STENCIL, type, found);
    EXPECT_BYTES(found, expected, size);
}

TEST(kernels_change_a_depth_and_keep_its_stencil)
{
    start_sharing(EGL_CORE);
    check_stencil(GL_DEPTH24_STENCIL8, GL_UNSIGNED_INT_24_8, &(cl_uint){0xffffff5a},
                  &(cl_uint){0x4000005a}, 4);
    check_stencil(GL_DEPTH32F_STENCIL8, GL_FLOAT_32_UNSIGNED_INT_24_8_REV,
                  (cl_uint[]){0x3f800000, 0x5a}, (cl_uint[]){0x3e800000, 0x5a}, 5);
}

TEST(objects_that_cannot_be_shared_are_refused_with_a_reason)
{
    start_sharing(EGL_COMPATIBLE);
    cl_context context = sharing.context;
    EXPECT_REFUSAL(CL_INVALID_GL_OBJECT, clCreateFromGLBuffer, context, 0, 99);
    EXPECT_CONTAINS(sharing.message, "OpenGL buffer 99 does not exist");
    EXPECT_REFUSAL(CL_INVALID_GL_OBJECT, clCreateFromGLBuffer, context, 0, new_gl_buffer(0, NULL));
    EXPECT_REFUSAL(CL_INVALID_VALUE, clCreateFromGLBuffer, context, CL_MEM_ALLOC_HOST_PTR,
                   new_gl_buffer(4, NULL));

    GLuint texture = new_texture(GL_TEXTURE_2D);
    EXPECT_REFUSAL(CL_INVALID_GL_OBJECT, clCreateFromGLTexture, context, 0, GL_TEXTURE_2D, 0,
                   texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB8, 4, 4, 0, GL_RGB, GL_UNSIGNED_BYTE, NULL);
    EXPECT_REFUSAL(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, clCreateFromGLTexture, context, 0,
                   GL_TEXTURE_2D, 0, texture);
    EXPECT_REFUSAL(CL_INVALID_GL_OBJECT, clCreateFromGLTexture, context, 0, GL_TEXTURE_2D, 2,
                   texture);
    EXPECT_REFUSAL(CL_INVALID_MIP_LEVEL, clCreateFromGLTexture, context, 0, GL_TEXTURE_2D, 3,
                   texture);
    EXPECT_REFUSAL(CL_INVALID_GL_OBJECT, clCreateFromGLTexture, context, 0, GL_TEXTURE_3D, 0,
                   texture);
    EXPECT_REFUSAL(CL_INVALID_VALUE, clCreateFromGLTexture, context, 0, GL_TEXTURE_CUBE_MAP, 0,
                   texture);
    EXPECT_REFUSAL(CL_INVALID_VALUE, clCreateFromGLTexture3D, context, 0, GL_TEXTURE_2D, 0,
                   texture);

    GLuint renderbuffer;
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    EXPECT_REFUSAL(CL_INVALID_GL_OBJECT, clCreateFromGLRenderbuffer, context, 0, renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, 4, GL_RGBA8, 4, 4);
    EXPECT_REFUSAL(CL_INVALID_OPERATION, clCreateFromGLRenderbuffer, context, 0, renderbuffer);

    cl_mem plain = CREATE(clCreateBuffer, context, 0, 4, NULL);
    EXPECT_CL_ERROR(clEnqueueAcquireGLObjects(sharing.queue, 1, &plain, NO_EVENTS),
                    CL_INVALID_GL_OBJECT);
    EXPECT_CL_ERROR(clEnqueueReleaseGLObjects(sharing.queue, 1, NULL, NO_EVENTS), CL_INVALID_VALUE);
    EXPECT_CL_ERROR(clGetGLObjectInfo(plain, NULL, NULL), CL_INVALID_GL_OBJECT);
}

static void expect_acquire_to_fail(cl_mem image)
{
    cl_event event;
    EXPECT_CL(clEnqueueAcquireGLObjects(sharing.queue, 1, &image, 0, NULL, &event));
    EXPECT_CL_ERROR(clWaitForEvents(1, &event), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    EXPECT_EQ(QUERY(cl_int, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS),
              CL_INVALID_GL_OBJECT);
}

TEST(a_texture_that_has_grown_or_gone_is_not_copied)
{
    start_sharing(EGL_CORE);
    GLuint texture = new_texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    cl_mem image = share_texture(GL_TEXTURE_2D, 0, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1024, 1024, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    expect_acquire_to_fail(image);
    glDeleteTextures(1, &texture);
    expect_acquire_to_fail(image);
}
