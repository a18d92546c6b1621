#include "tests/interop/doubling.h"

const cl_int before[] = {1, 2, 3, 4}, after[] = {2, 4, 6, 8};

cl_mem share_buffer(GLuint buffer)
{
    return CREATE(clCreateFromGLBuffer, sharing.context, CL_MEM_READ_WRITE, buffer);
}

void enqueue_doubling(cl_mem memory)
{
    cl_kernel kernel = shared_kernel("kernel void k(global int *a) { a[get_global_id(0)] *= 2; }");
    EXPECT_CL(clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&memory));
    EXPECT_CL(clEnqueueNDRangeKernel(sharing.queue, kernel, 1, NULL, &(size_t){COUNT_OF(before)},
                                     NULL, NO_EVENTS));
}

void expect_bound_buffer(const cl_int *expected)
{
    const cl_int *values = glMapBufferRange(GL_ARRAY_BUFFER, 0, sizeof before, GL_MAP_READ_BIT);
    EXPECT(values);
    EXPECT_ARRAY(values, expected, COUNT_OF(before));
    glUnmapBuffer(GL_ARRAY_BUFFER);
}
