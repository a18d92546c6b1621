/* Vector loads and stores, shuffles, group copies and address spaces. */
#include "tests/builtins/scalars.h"

#include <string.h>

static unsigned char *random_bytes(size_t size, uint64_t seed)
{
    unsigned char *bytes = test_allocate(size);
    test_fill_random(bytes, size, seed);
    return bytes;
}

/* The input ends at a page that faults, and starts one element off any wider alignment. */
TEST(vector_access_touches_only_its_elements)
{
    const char *source = SOURCE(kernel void relay(global T * in, global T * out, local T * shared) {
        size_t i = get_global_id(0);
        T own[N + 1];
        PASTE(vstore, N)(PASTE(vload, N)(i, in), 0, own + 1);
        PASTE(vstore, N)(PASTE(vload, N)(0, own + 1), get_local_id(0), shared + 1);
        PASTE(vstore, N)(PASTE(vload, N)(get_local_id(0), shared + 1), i, out + 1);
    });
    const unsigned widths[SCALAR_COUNT] = {3, 16, 2, 8, 3, 4, 2, 3, 4, 16, 8};
    enum { ITEMS = 37 };
    FOR_SCALARS (type, CHAR, DOUBLE) {
        unsigned width = widths[type - scalars];
        size_t size = ITEMS * width * type->size, padded = size + 2 * type->size;
        unsigned char *in = test_allocate_guarded(size), *expected = random_bytes(padded, 1);
        unsigned char *out = random_bytes(padded, 1);
        test_fill_random(in, size, 2);
        memcpy(expected + type->size, in, size);
        cl_mem buffer = clCreateBuffer(test_context(), CL_MEM_USE_HOST_PTR, size, in, NULL);
        test_note("%s%u", type->name, width);
        TEST_RUN(test_kernel(source_for(type, source), test_format("-DN=%u", width)),
                 RANGE_1D(ITEMS, ITEMS), ARG_VALUE(cl_mem, buffer), ARG_INOUT(out, padded),
                 ARG_LOCAL(padded));
        EXPECT_BYTES(out, expected, padded);
    }
}

/* Those of the missing fourth element of a vector of three. */
TEST(undefined_elements_leave_their_neighbours_alone)
{
    cl_kernel copy = test_kernel(
        SOURCE(kernel void copy(global char3 * in, global char2 * high, global char2 * odd,
                                global int *whole, global short *first) {
            size_t i = get_global_id(0);
            high[i] = in[i].hi;
            odd[i] = in[i].odd;
            whole[i] = as_int(in[i]);
            first[i] = as_short2(in[i] + (char)1).x;
        }),
        "");
    enum { ITEMS = 37 };
    unsigned char in[ITEMS][4], high[ITEMS][2] = {0}, odd[ITEMS][2] = {0}, whole[ITEMS][4] = {0},
                                first[ITEMS][2] = {0};
    test_fill_random(in, sizeof in, 1);
    TEST_RUN(copy, RANGE_1D(ITEMS, ITEMS), ARG_ARRAY(in), ARG_ARRAY(high), ARG_ARRAY(odd),
             ARG_ARRAY(whole), ARG_ARRAY(first));
    for (size_t i = 0; i < ITEMS; i++) {
        EXPECT_EQ(high[i][0], in[i][2]);
        EXPECT_EQ(odd[i][0], in[i][1]);
        EXPECT_BYTES(whole[i], in[i], 3);
        EXPECT_EQ(first[i][1], (in[i][1] + 1) % 256);
    }
}

TEST(shuffles_use_the_low_bits_of_each_index)
{
    const char *source =
        SOURCE(kernel void pick(global T * in, global PASTE(u, M) * masks, global T * out) {
            size_t i = get_global_id(0);
            PASTE(T, FROM) x = PASTE(vload, FROM)(2 * i, in), y = PASTE(vload, FROM)(2 * i + 1, in);
            PASTE(vstore, TO)(shuffle(x, PASTE(vload, TO)(i, masks)), 2 * i, out);
            PASTE(vstore, TO)(shuffle2(x, y, PASTE(vload, TO)(i, masks)), 2 * i + 1, out);
        });
    enum { ITEMS = 21, BYTES = ITEMS * 2 * sizeof(cl_long16) };
    unsigned char *in = random_bytes(BYTES, 1), *masks = random_bytes(BYTES, 2);
    FOR_SCALARS (type, CHAR, DOUBLE) {
        size_t from = 2 << (type - scalars) % 4, to = 16 >> (type - scalars + 1) / 3,
               size = type->size;
        unsigned char *out = test_allocate(BYTES);
        test_note("%s%zu to %zu", type->name, from, to);
        TEST_RUN(
            test_kernel(source_for(type, source), test_format("-DFROM=%zu -DTO=%zu", from, to)),
            RANGE_1D(ITEMS, 0), ARG_IN(in, BYTES), ARG_IN(masks, BYTES), ARG_INOUT(out, BYTES));
        for (size_t i = 0; i < ITEMS * to; i++) {
            size_t index = masks[i * size], item = i / to;
            const unsigned char *pair = in + item * 2 * from * size,
                                *picked = out + (i + item * to) * size;
            EXPECT_BYTES(picked, pair + index % from * size, size);
            EXPECT_BYTES(picked + to * size, pair + index % (2 * from) * size, size);
        }
    }
}

/* Each group reverses its part of the input, so work-items read what others copied. */
TEST(groups_copy_to_and_from_local_memory)
{
    const char *source =
        SOURCE(kernel void reverse(global E * in, global E * out, local E * tile, int count) {
            in += get_group_id(0) * count * STRIDE;
            out += get_group_id(0) * count * STRIDE;
            prefetch(in, count);
            event_t event = STRIDE == 1 ? async_work_group_copy(tile, in, count, 0)
                                        : async_work_group_strided_copy(tile, in, count, STRIDE, 0);
            wait_group_events(1, &event);
            for (int i = get_local_id(1) * 5 + get_local_id(0); i < count; i += 15)
                tile[2 * count - 1 - i] = tile[i];
            barrier(CLK_LOCAL_MEM_FENCE);
            event = STRIDE == 1
                        ? async_work_group_copy(out, tile + count, count, 0)
                        : async_work_group_strided_copy(out, tile + count, count, STRIDE, 0);
            wait_group_events(1, &event);
        });
    const struct {
        const char *element;
        size_t size, stride;
    } cases[] = {{"uchar", 1, 1}, {"char2", 2, 1}, {"float", 4, 1},  {"double4", 32, 1},
                 {"char", 1, 3},  {"float", 4, 2}, {"short8", 16, 5}};
    enum { GROUPS = 3, COUNT = 71 };
    for (size_t c = 0; c < COUNT_OF(cases); c++) {
        size_t step = cases[c].size * cases[c].stride, size = GROUPS * COUNT * step;
        unsigned char *in = random_bytes(size, c), *out = test_allocate(size),
                      *expected = test_allocate(size);
        for (size_t i = 0; i < GROUPS * COUNT; i++)
            memcpy(expected + i * step, in + (i / COUNT * COUNT + COUNT - 1 - i % COUNT) * step,
                   cases[c].size);
        const char *options = test_format("-DE=%s -DSTRIDE=%zu", cases[c].element, cases[c].stride);
        test_note("%s", options);
        TEST_RUN(test_kernel(source, options), RANGE_2D(5 * GROUPS, 3, 5, 3), ARG_IN(in, size),
                 ARG_INOUT(out, size), ARG_LOCAL(2 * COUNT * cases[c].size),
                 ARG_VALUE(cl_int, COUNT));
        EXPECT_BYTES(out, expected, size);
    }
}

TEST(generic_pointers_know_their_address_space)
{
    cl_kernel classify =
        test_kernel(SOURCE(kernel void classify(global int *out, local int *argument) {
                        local int shared[2];
                        int own[2];
                        size_t i = get_global_id(0);
                        int *choices[] = {out + i, shared + 1, argument, own + 1};
                        int *p = choices[out[i]];
                        out[i] = (to_global(p) == p) | (to_local(p) == p) << 1 |
                                 (to_private(p) == p) << 2 |
                                 (!to_global(p) + !to_local(p) + !to_private(p)) << 4 |
                                 (get_fence(p) == CLK_LOCAL_MEM_FENCE) << 8;
                    }),
                    "-cl-std=CL3.0");
    const cl_int expected[] = {0x021, 0x122, 0x122, 0x024};
    cl_int out[22];
    for (size_t i = 0; i < COUNT_OF(out); i++)
        out[i] = (cl_int)i % 4;
    TEST_RUN(classify, RANGE_1D(COUNT_OF(out), 11), ARG_ARRAY(out), ARG_LOCAL(sizeof(cl_int)));
    for (size_t i = 0; i < COUNT_OF(out); i++)
        EXPECT_EQ(out[i], expected[i % 4]);
}

TEST(padding_between_local_arguments_does_not_make_the_last_one_global)
{
    cl_ulong limit;
    EXPECT_CL(clGetDeviceInfo(test_device(), CL_DEVICE_LOCAL_MEM_SIZE, sizeof limit, &limit, NULL));
    cl_kernel classify = test_kernel(
        SOURCE(kernel void classify(global int *out, local int *a, local int *b, local int *c) {
            int *choices[] = {out, a, b, c + out[1]};
            out[0] = to_local(choices[out[0]]) ? 1 : -1;
        }),
        "-cl-std=CL3.0");
    cl_int out[] = {3, (cl_int)(limit / 4 - 3)};
    TEST_RUN(classify, RANGE_1D(1, 1), ARG_ARRAY(out), ARG_LOCAL(4), ARG_LOCAL(4),
             ARG_LOCAL(limit - 8));
    EXPECT_EQ(out[0], 1);
}

TEST(kernel_clocks_advance)
{
    cl_kernel time =
        test_kernel(SOURCE(kernel void time(global ulong * out, global volatile int *work) {
                        out[0] = clock_read_device();
                        out[1] = as_ulong(clock_read_hilo_work_group());
                        out[2] = as_ulong(clock_read_hilo_sub_group());
                        for (int i = 0; i < 100000; i++)
                            ++*work;
                        out[3] = clock_read_sub_group();
                        out[4] = clock_read_work_group();
                        out[5] = as_ulong(clock_read_hilo_device());
                    }),
                    "-cl-std=CL3.0");
    cl_ulong out[6] = {0};
    cl_int work[1] = {0};
    TEST_RUN(time, RANGE_1D(1, 0), ARG_ARRAY(out), ARG_ARRAY(work));
    for (size_t i = 1; i < COUNT_OF(out); i++)
        EXPECT_LE(out[i - 1], out[i]);
    EXPECT_LT(out[2], out[3]);
}
