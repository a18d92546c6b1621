/* New memory reads as zero, and lies where a small overrun harms nothing. */
#include "tests/api/common.h"

#include <stdlib.h>
#include <string.h>

static const size_t sizes[] = {512, 64 << 10, 1 << 20, 3 << 20, 5 << 20, 33 << 20};

/* Leaves storage of this size to be reused. */
static void release_dirty(size_t size)
{
    cl_mem buffer = CREATE(clCreateBuffer, test_context(), 0, size, NULL);
    EXPECT_CL(clEnqueueFillBuffer(test_queue(), buffer, "d", 1, 0, size, NO_EVENTS));
    EXPECT_CL(clFinish(test_queue()));
    EXPECT_CL(clReleaseMemObject(buffer));
}

static cl_mem reused_buffer(size_t size)
{
    release_dirty(size);
    return CREATE(clCreateBuffer, test_context(), 0, size, NULL);
}

static void expect_zeros(const char *bytes, size_t size)
{
    EXPECT(size == 0 || (bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0));
}

/* Zeros, but for `count` of 'w' from `offset` on. Releases the buffer. */
static void expect_written(cl_mem buffer, size_t size, size_t offset, size_t count)
{
    test_note("%zu bytes at %zu of %zu", count, offset, size);
    char *bytes =
        CREATE(clEnqueueMapBuffer, test_queue(), buffer, CL_TRUE, CL_MAP_READ, 0, size, NO_EVENTS);
    expect_zeros(bytes, offset);
    EXPECT(count == 0 ||
           (bytes[offset] == 'w' && memcmp(bytes + offset, bytes + offset + 1, count - 1) == 0));
    expect_zeros(bytes + offset + count, size - offset - count);
    EXPECT_CL(clEnqueueUnmapMemObject(test_queue(), buffer, bytes, NO_EVENTS));
    EXPECT_CL(clFinish(test_queue()));
    EXPECT_CL(clReleaseMemObject(buffer));
}

TEST(what_the_first_write_leaves_out_is_zero, .settings = "WEFT_THREADS=3")
{
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        size_t size = sizes[i];
        const size_t spans[][2] = {{0, 0}, {0, size}, {3, size - 8}, {size / 2, 5}};
        for (size_t k = 0; k < COUNT_OF(spans); k++) {
            cl_mem buffer = reused_buffer(size);
            if (spans[k][1])
                EXPECT_CL(clEnqueueFillBuffer(test_queue(), buffer, "w", 1, spans[k][0],
                                              spans[k][1], NO_EVENTS));
            expect_written(buffer, size, spans[k][0], spans[k][1]);
        }
    }
}

enum { SIZE = 256 << 10 };

TEST(a_write_to_a_sub_buffer_or_a_rectangle_leaves_zeros)
{
    cl_mem whole = reused_buffer(SIZE);
    cl_mem part = CREATE(clCreateSubBuffer, whole, 0, CL_BUFFER_CREATE_TYPE_REGION,
                         (&(cl_buffer_region){1024, 256}));
    EXPECT_CL(clEnqueueFillBuffer(test_queue(), part, "w", 1, 0, 256, NO_EVENTS));
    expect_written(whole, SIZE, 1024, 256);

    const size_t origin[3] = {0}, region[3] = {1, 2, 1};
    whole = reused_buffer(SIZE);
    EXPECT_CL(clEnqueueWriteBufferRect(test_queue(), whole, CL_TRUE, origin, origin, region,
                                       SIZE - 1, 0, 0, 0, "w", NO_EVENTS));
    expect_written(whole, SIZE, 0, 1);
}

TEST(a_write_that_never_runs_leaves_zeros)
{
    cl_mem buffer = reused_buffer(SIZE);
    cl_event gate = new_user_event(), fill;
    EXPECT_CL(clEnqueueFillBuffer(test_queue(), buffer, "w", 1, 0, SIZE, 1, &gate, &fill));
    EXPECT_CL(clSetUserEventStatus(gate, -1));
    expect_written(buffer, SIZE, 0, 0);
}

TEST(queues_that_write_parts_at_once_lose_nothing, .settings = "WEFT_THREADS=4")
{
    enum { QUEUES = 4, PART = 512 << 10 };
    cl_command_queue queues[QUEUES];
    for (int i = 0; i < QUEUES; i++)
        queues[i] = new_queue(0);
    for (int round = 0; round < 20; round++) {
        cl_mem buffer = reused_buffer((size_t)(QUEUES + 1) * PART);
        cl_event gate = new_user_event();
        for (size_t i = 0; i < QUEUES; i++)
            EXPECT_CL(
                clEnqueueFillBuffer(queues[i], buffer, "w", 1, i * PART, PART, 1, &gate, NULL));
        EXPECT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
        for (int i = 0; i < QUEUES; i++)
            EXPECT_CL(clFinish(queues[i]));
        expect_written(buffer, (size_t)(QUEUES + 1) * PART, 0, (size_t)QUEUES * PART);
    }
}

static void check_native(void *arguments)
{
    expect_zeros(*(char **)arguments, SIZE);
}

TEST(every_kind_of_command_finds_zeros)
{
    cl_kernel kernel = test_kernel("kernel void k(global char *a) { a[9] = 'w' + a[100000]; }", "");
    cl_mem buffer = reused_buffer(SIZE);
    TEST_RUN(kernel, RANGE_1D(1, 1), ARG_VALUE(cl_mem, buffer));
    expect_written(buffer, SIZE, 9, 1);

    cl_mem target = test_buffer(SIZE, NULL);
    buffer = reused_buffer(SIZE);
    EXPECT_CL(clEnqueueCopyBuffer(test_queue(), buffer, target, 0, 0, SIZE, NO_EVENTS));
    expect_written(target, SIZE, 0, 0);

    buffer = reused_buffer(SIZE);
    const void *place = (const void *)&buffer;
    EXPECT_CL(clEnqueueNativeKernel(test_queue(), check_native, (void *)&buffer, sizeof(cl_mem), 1,
                                    &buffer, &place, NO_EVENTS));
    EXPECT_CL(clFinish(test_queue()));
}

TEST(images_and_shared_memory_are_zero)
{
    release_dirty(SIZE);
    cl_image_desc shape = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 256, .image_height = 256};
    cl_mem image = CREATE(clCreateImage, test_context(), 0, (&(cl_image_format){CL_R, CL_FLOAT}),
                          &shape, NULL);
    char *pixels = memset(test_allocate(SIZE), 1, SIZE);
    EXPECT_CL(clEnqueueReadImage(test_queue(), image, CL_TRUE, (size_t[3]){0},
                                 (size_t[]){256, 256, 1}, 0, 0, pixels, NO_EVENTS));
    expect_zeros(pixels, SIZE);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        release_dirty(sizes[i]);
        char *shared = clSVMAlloc(test_context(), CL_MEM_SVM_FINE_GRAIN_BUFFER, sizes[i], 0);
        EXPECT(shared != NULL);
        expect_zeros(shared, sizes[i]);
        clSVMFree(test_context(), shared);
    }
}

TEST(a_small_overrun_reaches_no_other_allocation)
{
    enum { COUNT = 70, PAST = 1023 * 32, BEFORE = 1024 };
    static const size_t small_sizes[] = {4, 400, 3900, 100000, 200000, 2 << 20, 4 << 20, 5 << 20};
    for (size_t i = 0; i < COUNT_OF(small_sizes); i++) {
        size_t size = small_sizes[i], count = size < SIZE ? COUNT : 3;
        char *starts[COUNT];
        for (size_t k = 0; k < count; k++)
            EXPECT((starts[k] = clSVMAlloc(test_context(), 0, size, 0)) != NULL);
        for (size_t k = 0; k < count; k++) {
            memset(starts[k] - BEFORE, 'o', BEFORE);
            memset(starts[k] + size, 'o', PAST);
        }
        for (size_t k = 0; k < count; k++) {
            expect_zeros(starts[k], size);
            clSVMFree(test_context(), starts[k]);
        }
    }
}

TEST(allocations_of_any_size_keep_their_bytes_while_others_come_and_go)
{
    struct {
        char *start;
        size_t size;
    } held[200] = {0};
    uint64_t random = 1;
    for (int round = 0; round < 3000; round++) {
        size_t i = test_random(&random) % COUNT_OF(held);
        if (held[i].start) {
            EXPECT_EQ(held[i].start[0], (char)i);
            EXPECT_EQ(held[i].start[held[i].size - 1], (char)i);
            clSVMFree(test_context(), held[i].start);
        }
        held[i].size = 1 + test_random(&random) % ((size_t)16 << round % 18);
        held[i].start = clSVMAlloc(test_context(), 0, held[i].size, 0);
        EXPECT(held[i].start && !held[i].start[0] && !held[i].start[held[i].size - 1]);
        held[i].start[0] = held[i].start[held[i].size - 1] = (char)i;
        if (round % 500 == 0) { /* releasing a context gives all free blocks back */
            cl_device_id device = test_device();
            EXPECT_CL(clReleaseContext(CREATE(clCreateContext, NULL, 1, &device, NULL, NULL)));
        }
    }
}
