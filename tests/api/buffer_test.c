#include "tests/api/common.h"

#include <string.h>

static unsigned char *random_bytes(size_t size, uint64_t seed)
{
    unsigned char *bytes = test_allocate_guarded(size);
    test_fill_random(bytes, size, seed);
    return bytes;
}

static void expect_contents(cl_mem buffer, const void *expected, size_t size)
{
    unsigned char *mapped =
        CREATE(clEnqueueMapBuffer, test_queue(), buffer, CL_TRUE, CL_MAP_READ, 0, size, NO_EVENTS);
    EXPECT_BYTES(mapped, expected, size);
    EXPECT_CL(clEnqueueUnmapMemObject(test_queue(), buffer, mapped, NO_EVENTS));
}

static cl_mem sub_buffer(cl_mem buffer, cl_mem_flags flags, size_t origin, size_t size)
{
    cl_buffer_region region = {origin, size};
    return CREATE(clCreateSubBuffer, buffer, flags, CL_BUFFER_CREATE_TYPE_REGION, &region);
}

/* The sizes reach the direct, the shared-out and, on most CPUs, the cache-bypassing copies. */
TEST(spans_of_every_size_are_moved_exactly, .settings = "WEFT_THREADS=3")
{
    const size_t sizes[] = {1, 77, 70001, 600003, (3 << 20) + 5, (40 << 20) + 33};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        size_t size = sizes[i], whole = size + 200;
        test_note("size %zu", size);
        unsigned char *model = random_bytes(whole, i), *news = random_bytes(size, ~i);
        cl_mem first = test_buffer(whole, model), second = test_buffer(whole, model);
        EXPECT_CL(clEnqueueWriteBuffer(test_queue(), first, CL_FALSE, 13, size, news, NO_EVENTS));
        EXPECT_CL(clEnqueueCopyBuffer(test_queue(), first, second, 13, 131, size, NO_EVENTS));
        memcpy(model + 131, news, size);
        expect_contents(second, model, whole);
        EXPECT_CL(clEnqueueReadBuffer(test_queue(), second, CL_TRUE, 7, size, news, NO_EVENTS));
        EXPECT_BYTES(news, model + 7, size);
        EXPECT_CL(clReleaseMemObject(first));
        EXPECT_CL(clReleaseMemObject(second));
    }
}

TEST(fills_repeat_every_pattern, .settings = "WEFT_THREADS=3")
{
    enum { SIZE = 1 << 20 };
    unsigned char *model = random_bytes(SIZE, 1);
    cl_mem buffer = test_buffer(SIZE, model);
    for (size_t width = 1; width <= 128; width *= 2) {
        for (size_t size = 3 * width; size < SIZE - 128; size = size * 67 + width) {
            unsigned char *pattern = random_bytes(width, size);
            EXPECT_CL(
                clEnqueueFillBuffer(test_queue(), buffer, pattern, width, width, size, NO_EVENTS));
            for (size_t i = 0; i < size; i++)
                model[width + i] = pattern[i % width];
            expect_contents(buffer, model, SIZE);
        }
    }
    EXPECT_CL_ERROR(clEnqueueFillBuffer(test_queue(), buffer, model, 3, 0, 6, NO_EVENTS),
                    CL_INVALID_VALUE);
    EXPECT_CL_ERROR(clEnqueueFillBuffer(test_queue(), buffer, model, 4, 2, 8, NO_EVENTS),
                    CL_INVALID_VALUE);
    EXPECT_CL_ERROR(clEnqueueFillBuffer(test_queue(), buffer, model, 256, 0, 256, NO_EVENTS),
                    CL_INVALID_VALUE);
}

struct side {
    size_t origin[3], row, slice, size;
};

static struct side random_side(uint64_t *state, const size_t region[3])
{
    struct side side;
    for (int i = 0; i < 3; i++)
        side.origin[i] = test_random(state) % 3;
    side.row = region[0] + test_random(state) % 2 * (test_random(state) % 9);
    side.slice = side.row * (region[1] + test_random(state) % 2 * 3);
    side.size = side.slice * (region[2] + 6);
    return side;
}

static size_t place(const struct side *side, const size_t region[3], size_t index)
{
    size_t x = index % region[0], y = index / region[0] % region[1],
           z = index / region[0] / region[1];
    return side->origin[0] + x + (side->origin[1] + y) * side->row +
           (side->origin[2] + z) * side->slice;
}

TEST(rectangles_match_a_copy_byte_by_byte, .settings = "WEFT_THREADS=3")
{
    uint64_t state = 1;
    for (int round = 0; round < 200; round++) {
        test_note("round %d", round);
        size_t region[3] = {1 + test_random(&state) % (round % 20 ? 40 : 40000),
                            1 + test_random(&state) % 12, 1 + test_random(&state) % 6};
        struct side from = random_side(&state, region), to = random_side(&state, region);
        unsigned char *source = random_bytes(from.size, state), *host = random_bytes(to.size, 3);
        unsigned char *model = random_bytes(to.size, 3);
        cl_mem input = test_buffer(from.size, source);
        cl_mem written = test_buffer(to.size, model), copied = test_buffer(to.size, model);
        for (size_t i = 0; i < region[0] * region[1] * region[2]; i++)
            model[place(&to, region, i)] = source[place(&from, region, i)];

        cl_command_queue queue = test_queue();
        EXPECT_CL(clEnqueueWriteBufferRect(queue, written, CL_FALSE, to.origin, from.origin, region,
                                           to.row, to.slice, from.row, from.slice, source,
                                           NO_EVENTS));
        EXPECT_CL(clEnqueueCopyBufferRect(queue, input, copied, from.origin, to.origin, region,
                                          from.row, from.slice, to.row, to.slice, NO_EVENTS));
        EXPECT_CL(clEnqueueReadBufferRect(queue, input, CL_TRUE, from.origin, to.origin, region,
                                          from.row, from.slice, to.row, to.slice, host, NO_EVENTS));
        expect_contents(written, model, to.size);
        expect_contents(copied, model, to.size);
        EXPECT_BYTES(host, model, to.size);
    }
}

TEST(overlap_is_found_exactly)
{
    uint64_t state = 2;
    cl_mem buffer = test_buffer(4096, NULL);
    int overlaps = 0;
    for (int round = 0; round < 3000; round++) {
        size_t region[3] = {1 + test_random(&state) % 3, 1 + test_random(&state) % 3,
                            1 + test_random(&state) % 2};
        struct side from = random_side(&state, region), to = random_side(&state, region);
        to.row = from.row;
        to.slice = from.slice;
        bool is_read[4096] = {0}, overlap = false;
        size_t count = region[0] * region[1] * region[2];
        for (size_t i = 0; i < count; i++)
            is_read[place(&from, region, i)] = true;
        for (size_t i = 0; i < count; i++)
            overlap |= is_read[place(&to, region, i)];
        overlaps += overlap;
        EXPECT_EQ(clEnqueueCopyBufferRect(test_queue(), buffer, buffer, from.origin, to.origin,
                                          region, from.row, from.slice, to.row, to.slice,
                                          NO_EVENTS),
                  overlap ? CL_MEM_COPY_OVERLAP : CL_SUCCESS);
    }
    EXPECT_GT(overlaps, 100);

    cl_mem low = sub_buffer(buffer, 0, 0, 256), high = sub_buffer(buffer, 0, 128, 256);
    EXPECT_CL(clEnqueueCopyBuffer(test_queue(), low, high, 0, 0, 128, NO_EVENTS));
    EXPECT_CL_ERROR(clEnqueueCopyBuffer(test_queue(), low, high, 0, 0, 129, NO_EVENTS),
                    CL_MEM_COPY_OVERLAP);
}

TEST(sizes_that_wrap_around_are_refused)
{
    cl_mem buffer = test_buffer(64, NULL);
    char host[64];
    const size_t zero[3] = {0}, one[3] = {1, 1, 1}, huge = SIZE_MAX / 2 + 1;
    const size_t origins[][3] = {
        {SIZE_MAX, 0, 0}, {0, SIZE_MAX, 0}, {0, 0, SIZE_MAX}, {0, huge, 0}};
    EXPECT_CL_ERROR(
        clEnqueueReadBuffer(test_queue(), buffer, CL_TRUE, 8, SIZE_MAX - 3, host, NO_EVENTS),
        CL_INVALID_VALUE);
    for (size_t i = 0; i < COUNT_OF(origins); i++)
        for (size_t pitch = 1; pitch <= 2; pitch++)
            EXPECT_CL_ERROR(clEnqueueReadBufferRect(test_queue(), buffer, CL_TRUE, origins[i], zero,
                                                    one, pitch, 0, 0, 0, host, NO_EVENTS),
                            CL_INVALID_VALUE);
    EXPECT_CL_ERROR(clEnqueueReadBufferRect(test_queue(), buffer, CL_TRUE, zero, zero,
                                            (size_t[]){2, huge, 1}, 0, 0, 0, 0, host, NO_EVENTS),
                    CL_INVALID_VALUE);
    EXPECT_REFUSAL(CL_INVALID_BUFFER_SIZE, clCreateBuffer, test_context(), 0, SIZE_MAX, NULL);
}

TEST(buffers_check_their_flags)
{
    char host[8];
    cl_context context = test_context();
    EXPECT_REFUSAL(CL_INVALID_BUFFER_SIZE, clCreateBuffer, context, 0, 0, NULL);
    EXPECT_REFUSAL(CL_INVALID_HOST_PTR, clCreateBuffer, context, 0, 8, host);
    EXPECT_REFUSAL(CL_INVALID_HOST_PTR, clCreateBuffer, context, CL_MEM_COPY_HOST_PTR, 8, NULL);
    EXPECT_REFUSAL(CL_INVALID_VALUE, clCreateBuffer, context, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY,
                   8, NULL);
    EXPECT_REFUSAL(CL_INVALID_VALUE, clCreateBuffer, context,
                   CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR, 8, host);
    EXPECT_REFUSAL(CL_INVALID_PROPERTY, clCreateBufferWithProperties, context,
                   (cl_mem_properties[]){1, 1, 0}, 0, 8, NULL);

    cl_mem buffer = CREATE(clCreateBuffer, context, CL_MEM_HOST_READ_ONLY, 8, NULL);
    EXPECT_CL(clEnqueueReadBuffer(test_queue(), buffer, CL_TRUE, 0, 8, host, NO_EVENTS));
    EXPECT_CL_ERROR(clEnqueueWriteBuffer(test_queue(), buffer, CL_TRUE, 0, 8, host, NO_EVENTS),
                    CL_INVALID_OPERATION);
    EXPECT_REFUSAL(CL_INVALID_OPERATION, clEnqueueMapBuffer, test_queue(), buffer, CL_TRUE,
                   CL_MAP_WRITE_INVALIDATE_REGION, 0, 8, NO_EVENTS);
}

TEST(sub_buffers_inherit_from_their_parent)
{
    char *host = (char *)test_allocate(1024) + 4;
    cl_mem_flags flags = CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR;
    cl_mem buffer = CREATE(clCreateBuffer, test_context(), flags, 1000, host);
    cl_mem part = sub_buffer(buffer, CL_MEM_HOST_READ_ONLY, 256, 100);
    EXPECT_EQ(QUERY(cl_mem_flags, clGetMemObjectInfo, part, CL_MEM_FLAGS),
              flags | CL_MEM_HOST_READ_ONLY);
    EXPECT_POINTER(QUERY(void *, clGetMemObjectInfo, part, CL_MEM_HOST_PTR), host + 256);
    EXPECT_POINTER(
        CREATE(clEnqueueMapBuffer, test_queue(), part, CL_TRUE, CL_MAP_READ, 3, 8, NO_EVENTS),
        host + 259);

    const cl_buffer_create_type type = CL_BUFFER_CREATE_TYPE_REGION;
    cl_buffer_region fits = {0, 8}, misaligned = {4, 8}, too_long = {896, 105};
    EXPECT_REFUSAL(CL_INVALID_VALUE, clCreateSubBuffer, buffer, CL_MEM_READ_WRITE, type, &fits);
    EXPECT_REFUSAL(CL_MISALIGNED_SUB_BUFFER_OFFSET, clCreateSubBuffer, buffer, 0, type,
                   &misaligned);
    EXPECT_REFUSAL(CL_INVALID_VALUE, clCreateSubBuffer, buffer, 0, type, &too_long);
    EXPECT_REFUSAL(CL_INVALID_MEM_OBJECT, clCreateSubBuffer, part, 0, type, &fits);
}

TEST(each_map_takes_one_unmap)
{
    cl_mem buffer = test_buffer(64, NULL);
    char *pointers[9];
    for (size_t i = 0; i < COUNT_OF(pointers); i++)
        pointers[i] = CREATE(clEnqueueMapBuffer, test_queue(), buffer, CL_FALSE, CL_MAP_READ, i / 2,
                             8, NO_EVENTS);
    for (size_t i = 0; i < COUNT_OF(pointers); i++) {
        EXPECT_EQ(QUERY(cl_uint, clGetMemObjectInfo, buffer, CL_MEM_MAP_COUNT),
                  COUNT_OF(pointers) - i);
        EXPECT_CL(clEnqueueUnmapMemObject(test_queue(), buffer, pointers[i], NO_EVENTS));
    }
    EXPECT_CL_ERROR(clEnqueueUnmapMemObject(test_queue(), buffer, pointers[0], NO_EVENTS),
                    CL_INVALID_VALUE);
}

TEST(many_maps_are_undone_in_any_order)
{
    enum { PLACES = 3000 };
    static unsigned counts[PLACES];
    cl_mem buffer = test_buffer(PLACES, NULL);
    char *base =
        CREATE(clEnqueueMapBuffer, test_queue(), buffer, CL_TRUE, CL_MAP_READ, 0, 1, NO_EVENTS);
    counts[0] = 1;
    uint64_t random = 1;
    for (int round = 0; round < 30000; round++) {
        size_t place = test_random(&random) % PLACES;
        if (round % 3 == 0) {
            CREATE(clEnqueueMapBuffer, test_queue(), buffer, CL_FALSE, CL_MAP_READ, place, 1,
                   NO_EVENTS);
            counts[place]++;
        } else {
            EXPECT_EQ(clEnqueueUnmapMemObject(test_queue(), buffer, base + place, NO_EVENTS),
                      counts[place] ? CL_SUCCESS : CL_INVALID_VALUE);
            counts[place] -= counts[place] > 0;
        }
    }
}

static void CL_CALLBACK count_destruction(cl_mem memory, void *counter)
{
    (void)memory;
    increment(counter);
}

TEST(commands_and_sub_buffers_keep_a_buffer_alive)
{
    atomic_int destroyed = 0;
    char text[4];
    cl_mem buffer = test_buffer(4, "abc"), part = sub_buffer(buffer, 0, 0, 4);
    cl_event gate = new_user_event(), event;
    EXPECT_CL(clSetMemObjectDestructorCallback(buffer, count_destruction, &destroyed));
    EXPECT_CL(clEnqueueMigrateMemObjects(test_queue(), 1, &buffer, CL_MIGRATE_MEM_OBJECT_HOST,
                                         NO_EVENTS));
    EXPECT_CL(clEnqueueReadBuffer(test_queue(), part, CL_FALSE, 0, 4, text, 1, &gate, &event));
    EXPECT_CL(clReleaseMemObject(buffer));
    EXPECT_CL(clReleaseMemObject(part));
    EXPECT_EQ(destroyed, 0);
    EXPECT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    EXPECT_CL(clWaitForEvents(1, &event));
    EXPECT_EQ(destroyed, 1);
    EXPECT_STRING(text, "abc");
}

static uintptr_t address_of(cl_mem buffer)
{
    return (uintptr_t)CREATE(clEnqueueMapBuffer, test_queue(), buffer, CL_TRUE, CL_MAP_READ, 0, 1,
                             NO_EVENTS);
}

TEST(large_buffers_are_staggered_and_their_memory_is_reused)
{
    enum { SIZE = 4 << 20, PAGE = 4096, HUGE_PAGE = 2 << 20 };
    cl_mem buffers[8];
    uintptr_t addresses[COUNT_OF(buffers)];
    for (size_t i = 0; i < COUNT_OF(buffers); i++) {
        buffers[i] = CREATE(clCreateBuffer, test_context(), 0, SIZE, NULL);
        addresses[i] = address_of(buffers[i]);
        EXPECT_EQ(addresses[i] % 128, 0);
        EXPECT(addresses[i] % PAGE >= 512 && addresses[i] % PAGE <= PAGE - 512);
        for (size_t k = 0; k < i; k++)
            EXPECT_NE(addresses[i] % PAGE, addresses[k] % PAGE);
    }
    EXPECT_CL(clReleaseMemObject(buffers[3]));
    cl_mem again = CREATE(clCreateBuffer, test_context(), 0, SIZE, NULL);
    EXPECT_EQ(address_of(again) / HUGE_PAGE, addresses[3] / HUGE_PAGE);
}

TEST(overlap_is_judged_by_the_pitches_that_zero_stands_for)
{
    /* Side by side in rows of 16 bytes; but in rows of 4, the second starts within the first. */
    cl_mem buffer = test_buffer(256, NULL);
    const size_t from[] = {0, 0, 0}, to[] = {8, 0, 0}, region[] = {4, 4, 2};
    EXPECT_CL(clEnqueueCopyBufferRect(test_queue(), buffer, buffer, from, to, region, 16, 0, 16, 0,
                                      NO_EVENTS));
    EXPECT_CL_ERROR(clEnqueueCopyBufferRect(test_queue(), buffer, buffer, from, to, region, 0, 0, 0,
                                            0, NO_EVENTS),
                    CL_MEM_COPY_OVERLAP);
}
