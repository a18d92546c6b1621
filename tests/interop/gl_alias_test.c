/* One OpenGL object that is shared as several memory objects. */
#include "tests/interop/doubling.h"

static cl_mem share_as(cl_mem_flags flags, GLuint buffer)
{
    return CREATE(clCreateFromGLBuffer, sharing.context, flags, buffer);
}

static void expect_read(cl_mem memory, const cl_int *expected)
{
    cl_int values[COUNT_OF(before)];
    EXPECT_CL(
        clEnqueueReadBuffer(sharing.queue, memory, CL_TRUE, 0, sizeof values, values, NO_EVENTS));
    EXPECT_ARRAY(values, expected, COUNT_OF(values));
}

TEST(aliases_of_a_buffer_have_the_same_bytes)
{
    start_sharing(EGL_CORE);
    GLuint buffer = new_gl_buffer(sizeof before, before);
    cl_mem in = share_as(CL_MEM_READ_ONLY, buffer), out = share_as(CL_MEM_READ_WRITE, buffer);
    for (int frame = 0; frame < 2; frame++) {
        glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof before, before);
        acquire(out);
        enqueue_doubling(out);
        acquire(in);
        expect_read(in, after);
        release(out);
        release(in);
        expect_bound_buffer(after);
    }
    EXPECT_POINTER(QUERY(cl_mem, clGetMemObjectInfo, out, CL_MEM_ASSOCIATED_MEMOBJECT), NULL);
    CREATE(clCreateSubBuffer, out, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){0, 4});
}

TEST(an_alias_that_is_destroyed_is_no_longer_acquired)
{
    start_sharing(EGL_CORE);
    GLuint buffer = new_gl_buffer(sizeof before, after);
    cl_mem original = share_buffer(buffer), alias = share_buffer(buffer);
    acquire(alias);
    EXPECT_CL(clFinish(sharing.queue));
    EXPECT_CL(clReleaseMemObject(alias));
    glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof before, before);
    acquire(original);
    expect_read(original, before);
}

TEST(an_alias_keeps_what_the_commands_of_a_released_original_wrote)
{
    start_sharing(EGL_CORE);
    GLuint buffer = new_gl_buffer(sizeof before, before);
    cl_mem original = share_buffer(buffer), alias = share_buffer(buffer);
    cl_event start = CREATE(clCreateUserEvent, sharing.context);
    EXPECT_CL(clEnqueueAcquireGLObjects(sharing.queue, 1, &original, 1, &start, NULL));
    enqueue_doubling(original);
    acquire(alias);
    release(original);
    EXPECT_CL(clReleaseMemObject(original));
    EXPECT_CL(clSetUserEventStatus(start, CL_COMPLETE));
    expect_read(alias, after);
}

TEST(a_buffer_that_has_grown_is_shared_afresh)
{
    start_sharing(EGL_CORE);
    GLuint buffer = new_gl_buffer(sizeof(cl_int), NULL);
    share_buffer(buffer);
    glBufferData(GL_ARRAY_BUFFER, sizeof before, before, GL_STATIC_DRAW);
    cl_mem memory = share_buffer(buffer);
    acquire(memory);
    enqueue_doubling(memory);
    release(memory);
    expect_bound_buffer(after);
}

/* OpenCL C 1.2 has no image that is both read and written, so programs share a texture twice. */
TEST(kernels_pass_pixels_between_two_textures_and_back)
{
    enum { READ, WRITE };
    start_sharing(EGL_CORE);
    GLuint textures[2];
    cl_mem images[2][2];
    glGenTextures(2, textures);
    for (int i = 1; i >= 0; i--) {
        glBindTexture(GL_TEXTURE_2D, textures[i]);
        glTexStorage2D(GL_TEXTURE_2D, 1, GL_R32I, 1, 1);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RED_INTEGER, GL_INT, &(cl_int){5 + i});
        for (int use = WRITE; use >= READ; use--)
            images[i][use] = CREATE(clCreateFromGLTexture, sharing.context,
                                    use == READ ? CL_MEM_READ_ONLY : CL_MEM_WRITE_ONLY,
                                    GL_TEXTURE_2D, 0, textures[i]);
    }
    cl_kernel kernel =
        shared_kernel(SOURCE(kernel void k(read_only image2d_t in, write_only image2d_t out) {
            write_imagei(out, (int2)0, 3 * read_imagei(in, (int2)0));
        }));
    EXPECT_CL(clEnqueueAcquireGLObjects(sharing.queue, 4, images[0], NO_EVENTS));
    for (int i = 0; i < 2; i++) {
        EXPECT_CL(clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&images[i][READ]));
        EXPECT_CL(clSetKernelArg(kernel, 1, sizeof(cl_mem), (void *)&images[!i][WRITE]));
        EXPECT_CL(
            clEnqueueNDRangeKernel(sharing.queue, kernel, 1, NULL, &(size_t){1}, NULL, NO_EVENTS));
    }
    EXPECT_CL(clEnqueueReleaseGLObjects(sharing.queue, 4, images[0], NO_EVENTS));
    cl_int pixel;
    glGetTexImage(GL_TEXTURE_2D, 0, GL_RED_INTEGER, GL_INT, &pixel);
    EXPECT_EQ(pixel, 45);
}
