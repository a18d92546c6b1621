/* cl_ext_immutable_memory_objects. */
#include "tests/api/common.h"

#define IMMUTABLE (1 << 6)

static const cl_image_format format = {CL_R, CL_SIGNED_INT32};
static cl_int values[64] = {1, 2, 3, [32] = 4};

static cl_mem new_buffer(void)
{
    return CREATE(clCreateBuffer, test_context(), IMMUTABLE | CL_MEM_COPY_HOST_PTR, sizeof values,
                  values);
}

static cl_mem new_image(cl_mem_flags flags)
{
    return CREATE(clCreateImage2D, test_context(), flags | CL_MEM_COPY_HOST_PTR, &format, 8, 8, 0,
                  values);
}

TEST(no_command_writes_to_an_immutable_object)
{
    const size_t zero[3] = {0}, one[3] = {1, 1, 1};
    cl_command_queue queue = test_queue();
    cl_mem whole = new_buffer(), image = new_image(IMMUTABLE);
    cl_mem part = CREATE(clCreateSubBuffer, whole, CL_MEM_READ_ONLY, CL_BUFFER_CREATE_TYPE_REGION,
                         &(cl_buffer_region){128, 16});
    cl_mem plain = test_buffer(16, NULL), plain_image = new_image(0);
    cl_int four[4] = {9, 9, 9, 9};
    size_t pitch;
    const cl_int statuses[] = {
        clEnqueueWriteBuffer(queue, whole, CL_TRUE, 0, 4, four, NO_EVENTS),
        clEnqueueWriteBufferRect(queue, part, CL_TRUE, zero, zero, one, 0, 0, 0, 0, four,
                                 NO_EVENTS),
        clEnqueueCopyBuffer(queue, plain, part, 0, 0, 4, NO_EVENTS),
        clEnqueueCopyBufferRect(queue, plain, whole, zero, zero, one, 0, 0, 0, 0, NO_EVENTS),
        clEnqueueFillBuffer(queue, whole, four, 4, 0, 4, NO_EVENTS),
        clEnqueueCopyImageToBuffer(queue, plain_image, whole, zero, one, 4, NO_EVENTS),
        clEnqueueWriteImage(queue, image, CL_TRUE, zero, one, 0, 0, four, NO_EVENTS),
        clEnqueueCopyImage(queue, plain_image, image, zero, zero, one, NO_EVENTS),
        clEnqueueCopyBufferToImage(queue, plain, image, 0, zero, one, NO_EVENTS),
        clEnqueueFillImage(queue, image, four, zero, one, NO_EVENTS),
    };
    for (size_t i = 0; i < COUNT_OF(statuses); i++)
        EXPECT_THAT(statuses[i] == CL_INVALID_OPERATION, "command %zu gave %d", i, statuses[i]);
    EXPECT_REFUSAL(CL_INVALID_OPERATION, clEnqueueMapBuffer, queue, part, CL_TRUE, CL_MAP_WRITE, 0,
                   4, NO_EVENTS);
    EXPECT_REFUSAL(CL_INVALID_OPERATION, clEnqueueMapImage, queue, image, CL_TRUE,
                   CL_MAP_WRITE_INVALIDATE_REGION, zero, one, &pitch, NULL, NO_EVENTS);
    /* The CTS passes no pitch, and expects this error rather than that one. */
    EXPECT_REFUSAL(CL_INVALID_OPERATION, clEnqueueMapImage, queue, image, CL_TRUE, CL_MAP_WRITE,
                   zero, one, NULL, NULL, NO_EVENTS);
    const cl_int *mapped =
        CREATE(clEnqueueMapBuffer, queue, whole, CL_TRUE, CL_MAP_READ, 0, sizeof values, NO_EVENTS);
    EXPECT_ARRAY(mapped, values, COUNT_OF(values));
}

TEST(kernels_take_immutable_objects_only_for_reading)
{
    cl_kernel kernel =
        test_kernel(SOURCE(kernel void k(global int *out, constant int *a, global const int *b,
                                         read_only image2d_t c, read_write image2d_t d) {
                        *out = a[1] * 100 + b[32] * 10 + read_imagei(c, (int2)(2, 0)).x;
                    }),
                    "-cl-std=CL3.0");
    cl_mem buffer = new_buffer(), image = new_image(IMMUTABLE);
    EXPECT_CL_ERROR(clSetKernelArg(kernel, 0, sizeof(cl_mem), (const void *)&buffer),
                    CL_INVALID_ARG_VALUE);
    EXPECT_CL_ERROR(clSetKernelArg(kernel, 4, sizeof(cl_mem), (const void *)&image),
                    CL_INVALID_ARG_VALUE);
    cl_int out[1] = {0};
    TEST_RUN(kernel, RANGE_1D(1, 0), ARG_ARRAY(out), ARG_VALUE(cl_mem, buffer),
             ARG_VALUE(cl_mem, buffer), ARG_VALUE(cl_mem, image), ARG_VALUE(cl_mem, new_image(0)));
    EXPECT_EQ(out[0], 243);
}

TEST(an_immutable_object_needs_bytes_and_no_way_to_write)
{
    cl_context context = test_context();
    EXPECT_REFUSAL(CL_INVALID_VALUE, clCreateBuffer, context, IMMUTABLE, 4, NULL);
    EXPECT_REFUSAL(CL_INVALID_VALUE, clCreateImage2D, context, IMMUTABLE, &format, 1, 1, 0, NULL);
    EXPECT_REFUSAL(CL_INVALID_VALUE, clCreateBuffer, context,
                   IMMUTABLE | CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, 4, values);
    cl_mem buffer = new_buffer();
    EXPECT_REFUSAL(CL_INVALID_VALUE, clCreateSubBuffer, buffer, CL_MEM_WRITE_ONLY,
                   CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){0, 4});
    const cl_image_desc desc = {
        .image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER, .image_width = 4, .mem_object = buffer};
    EXPECT_REFUSAL(CL_INVALID_VALUE, clCreateImage, context, 0, &format, &desc, NULL);
    cl_mem view = CREATE(clCreateImage, context, IMMUTABLE, &format, &desc, NULL);
    EXPECT_EQ(QUERY(cl_mem_flags, clGetMemObjectInfo, view, CL_MEM_FLAGS),
              IMMUTABLE | CL_MEM_COPY_HOST_PTR);
}
