/* Loads, stores and atomics in their vector forms. */
#include "tests/backend/forms.h"

#include <stdlib.h>

#include <limits.h>
#include <string.h>

IN_EACH_FORM(a_sorting_step_exchanges_with_a_partner_at_any_distance)
{
    cl_kernel kernel = test_kernel(SOURCE(kernel void k(global int *keys, global int *distance) {
                                       int i = get_global_id(0), partner = i ^ distance[0];
                                       int mine = 0, theirs = 0;
                                       if (partner > i) {
                                           mine = keys[i];
                                           theirs = keys[partner];
                                       }
                                       if (mine > theirs) {
                                           keys[i] = theirs;
                                           keys[partner] = mine;
                                       }
                                   }),
                                   "");
    const int *before = small_numbers(COUNT, 1000);
    for (int distance[1] = {1}; distance[0] < 64; distance[0]++) {
        int keys[COUNT];
        memcpy(keys, before, sizeof keys);
        TEST_RUN(kernel, RANGE_1D(COUNT, 64), ARG_ARRAY(keys), ARG_ARRAY(distance));
        for (int i = 0; i < COUNT; i++) {
            int partner = i ^ distance[0];
            EXPECT_EQ(keys[i],
                      before[(before[i] > before[partner]) == (partner > i) ? partner : i]);
        }
    }
}

IN_EACH_FORM(rows_of_bytes_are_walked_and_counted)
{
    enum { LENGTH = 37, ROWS = 100 };
    unsigned char *bytes = test_allocate_guarded((size_t)ROWS * LENGTH);
    int sums[ROWS] = {0};
    test_fill_random(bytes, (size_t)ROWS * LENGTH, 1);
    cl_mem buffer =
        clCreateBuffer(test_context(), CL_MEM_USE_HOST_PTR, (size_t)ROWS * LENGTH, bytes, NULL);
    TEST_RUN(test_kernel(SOURCE(kernel void k(global uchar * bytes, global int *sums, int length) {
                             int row = get_global_id(0), counts[8] = {0};
                             for (int j = 0; j < length; j++)
                                 counts[bytes[row * length + j] & 7] += j;
                             sums[row] = counts[row & 7];
                         }),
                         ""),
             RANGE_1D(ROWS, 50), ARG_VALUE(cl_mem, buffer), ARG_ARRAY(sums),
             ARG_VALUE(cl_int, LENGTH));
    for (int row = 0; row < ROWS; row++) {
        int sum = 0;
        for (int j = 0; j < LENGTH; j++)
            sum += (bytes[row * LENGTH + j] & 7) == (row & 7) ? j : 0;
        EXPECT_EQ(sums[row], sum);
    }
}

IN_EACH_FORM(updates_near_and_far_all_reach_their_buffers)
{
    enum { ITEMS = 30000, BINS = 5000 };
    int *keys = small_numbers(ITEMS, BINS);
    static int counts[BINS], wanted[BINS];
    cl_long extremes[2] = {INT64_MIN, 7};
    cl_uint bits[1] = {UINT_MAX};
    TEST_RUN(test_kernel(SOURCE(kernel void k(global int *keys, global int *counts,
                                              global long *extremes, global uint *bits) {
                             int key = keys[get_global_id(0)];
                             atomic_add(&counts[key], 3);
                             atomic_dec(&counts[key / 2]);
                             atom_max(&extremes[key & 1], -1L - key);
                             atomic_and(bits, ~(1U << key % 30));
                         }),
                         ""),
             RANGE_1D(ITEMS, 100), ARG_IN(keys, ITEMS * sizeof *keys), ARG_ARRAY(counts),
             ARG_ARRAY(extremes), ARG_ARRAY(bits));
    cl_long highest = INT64_MIN;
    for (int i = 0; i < ITEMS; i++) {
        wanted[keys[i]] += 3;
        wanted[keys[i] / 2]--;
        highest = keys[i] % 2 == 0 && -1 - keys[i] > highest ? -1 - keys[i] : highest;
    }
    for (int i = 0; i < BINS; i++)
        EXPECT_EQ(counts[i], wanted[i]);
    EXPECT_EQ(extremes[0], highest);
    EXPECT_EQ(extremes[1], 7);
    EXPECT_EQ(bits[0], 3U << 30);
}

TEST(an_update_may_be_better_aligned_than_its_buffer, .settings = "WEFT_SPECIALISE=always")
{
    cl_long words[4] = {0};
    cl_mem buffer =
        clCreateBuffer(test_context(), CL_MEM_USE_HOST_PTR, 20, (char *)words + 4, NULL);
    cl_kernel kernel =
        test_kernel("kernel void k(global int *p) { atom_max((global long *)(p + 1), 7L); }", "");
    TEST_RUN(kernel, RANGE_1D(1, 1), ARG_VALUE(cl_mem, buffer));
    EXPECT_CL(clFinish(test_queue()));
    EXPECT_EQ(words[1], 7);
}

IN_EACH_FORM(a_narrowed_store_in_a_tile_of_one_live_lane_spares_its_neighbours)
{
    cl_kernel kernel = test_kernel(SOURCE(kernel void k(global int *in, global char *out) {
                                       int i = get_global_id(0);
                                       out[i] = (char)(in[i] * (int)get_local_id(0) % 1000);
                                   }),
                                   "");
    const int *in = small_numbers(COUNT, 100000);
    for (int count = 17; count <= 65; count += 16) {
        unsigned char out[80];
        memset(out, 77, sizeof out);
        TEST_RUN(kernel, RANGE_1D(count, count), ARG_IN(in, COUNT * sizeof *in), ARG_ARRAY(out));
        for (int i = 0; i < 80; i++)
            EXPECT_EQ(out[i], i < count ? in[i] * i % 1000 % 256 : 77);
    }
}

TEST(records_in_planes_may_hold_their_own_indices)
{
    test_set_variable("WEFT_SPECIALISE", "always");
    test_set_variable("WEFT_PLAN", "locals=planes");
    int in[66], out[64];
    for (int i = 0; i < 66; i++)
        in[i] = i * 7 % 64;
    TEST_RUN(test_kernel(SOURCE(kernel void k(global int *a, global int *out) {
                             local struct {
                                 int x, y, z;
                             } t[64];
                             int own = get_local_id(0);
                             t[own].x = a[own], t[own].y = a[own + 1], t[own].z = a[own + 2];
                             barrier(CLK_LOCAL_MEM_FENCE);
                             int i = t[a[1]].x, j = t[i].z;
                             out[own] = t[j].z + t[i].x;
                         }),
                         ""),
             RANGE_1D(64, 64), ARG_ARRAY(in), ARG_ARRAY(out));
    for (int k = 0, i = in [in[1]], j = in [i + 2]; k < 64; k++)
        EXPECT_EQ(out[k], in[j + 2] + in[i]);
}

TEST(a_patch_that_is_dealt_out_by_linear_id_is_loaded_from_two_rows)
{
    test_set_variable("WEFT_SPECIALISE", "always");
    test_set_variable("WEFT_PLAN", "axis=x lanes=16 gathers=window");
    enum { PITCH = 1000, WIDTH = 21, ITEMS = 256 };
    static unsigned char in[13 * PITCH];
    int out[ITEMS];
    for (size_t i = 0; i < sizeof in; i++)
        in[i] = (unsigned char)(i * 7 + i / 256);
    TEST_RUN(test_kernel(SOURCE(kernel void k(global uchar * in, global int *out) {
                             int i = get_global_id(0);
                             out[i] = in[i / 21 * 1000 + i % 21];
                         }),
                         ""),
             RANGE_1D(ITEMS, 64), ARG_ARRAY(in), ARG_ARRAY(out));
    for (int i = 0; i < ITEMS; i++)
        EXPECT_EQ(out[i], in[i / WIDTH * PITCH + i % WIDTH]);
}
