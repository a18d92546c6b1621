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

TEST(an_alias_outlives_one_that_was_left_acquired)
{
    start_sharing(EGL_CORE);
    GLuint buffer = new_gl_buffer(sizeof before, after);
    cl_mem aliases[] = {share_buffer(buffer), share_buffer(buffer), share_buffer(buffer)};
    for (int i = 0; i < 2; i++) {
        acquire(aliases[i]);
        EXPECT_CL(clFinish(sharing.queue));
        EXPECT_CL(clReleaseMemObject(aliases[i]));
    }
    glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof before, before);
    acquire(aliases[2]);
    expect_read(aliases[2], before);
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
