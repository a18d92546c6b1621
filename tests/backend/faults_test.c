/* Small kernels that the back end once got wrong. */
#include "tests/harness/opencl.h"

#include <string.h>

#define HOT .settings = "WEFT_SPECIALISE=always"

TEST(rows_of_doubles_that_give_up_run_once, HOT)
{
    enum { WIDTH = 16, HEIGHT = 4, DEPTH = 50, FIRST = 10 };
    static double ones[3 * WIDTH * DEPTH];
    double sums[HEIGHT][WIDTH] = {0};
    for (size_t i = 0; i < COUNT_OF(ones); i++)
        ones[i] = 1;
    cl_kernel kernel = test_kernel(
        SOURCE(kernel void product(global double *sums, global const double *a, int n, int first) {
            int x = get_global_id(0), y = get_global_id(1);
            if (x < first)
                return;
            double p = 0, q = 0, r = 0;
            for (int k = 0; k < n; k++) {
                p += a[y * n + k] * a[k * 48 + x];
                q += a[y * n + k] * a[k * 48 + x + 16];
                r += a[y * n + k] * a[k * 48 + x + 32];
            }
            sums[y * 16 + x] += p + q + r;
        }),
        "");
    for (int first = FIRST; first > 0; first -= 8) {
        memset(sums, 0, sizeof sums);
        TEST_RUN(kernel, RANGE_2D(WIDTH, HEIGHT, WIDTH, HEIGHT), ARG_ARRAY(sums), ARG_ARRAY(ones),
                 ARG_VALUE(cl_int, DEPTH), ARG_VALUE(cl_int, first));
        for (int i = 0; i < WIDTH * HEIGHT; i++)
            EXPECT_NEAR(sums[i / WIDTH][i % WIDTH], i % WIDTH < first ? 0 : 3 * DEPTH, 0);
    }
}

TEST(a_leader_keeps_what_it_read_over_a_barrier)
{
    cl_int out[64] = {0};
    cl_kernel kernel = test_kernel(SOURCE(kernel void leader(global int *out) {
                                       local int slots[64];
                                       int id = get_local_id(0), old = -1;
                                       slots[id] = 100;
                                       barrier(CLK_LOCAL_MEM_FENCE);
                                       if (id == 0)
                                           old = slots[0];
                                       slots[id] = 200;
                                       barrier(CLK_LOCAL_MEM_FENCE);
                                       out[id] = old + slots[63 - id];
                                   }),
                                   "");
    TEST_RUN(kernel, RANGE_1D(64, 64), ARG_ARRAY(out));
    for (int i = 0; i < 64; i++)
        EXPECT_EQ(out[i], i ? 199 : 300);
}

TEST(a_sub_group_waits_for_its_lane_that_yielded, .seconds = 10)
{
    cl_int out[128] = {0}, flag[1] = {0};
    cl_kernel kernel = test_kernel(SOURCE(kernel void look_back(global int *out, global int *flag) {
                                       int seen = 0;
                                       if (get_local_id(0) == 127)
                                           atomic_xchg(flag, 7);
                                       if (get_sub_group_local_id() == 0)
                                           while (!(seen = atomic_or(flag, 0)))
                                               continue;
                                       out[get_local_id(0)] = sub_group_broadcast(seen, 0);
                                   }),
                                   "-cl-std=CL3.0");
    TEST_RUN(kernel, RANGE_1D(128, 128), ARG_ARRAY(out), ARG_ARRAY(flag));
    for (int i = 0; i < 128; i++)
        EXPECT_EQ(out[i], 7);
}

TEST(a_semaphore_lets_every_item_through, .seconds = 10)
{
    cl_int words[2] = {2, 0};
    cl_kernel kernel =
        test_kernel(SOURCE(kernel void pass(volatile global int *words) {
                        int old;
                        do
                            old = words[0];
                        while (old == 0 || atomic_cmpxchg(words, old, old - 1) != old);
                        atomic_inc(words + 1);
                        atomic_inc(words);
                    }),
                    "");
    TEST_RUN(kernel, RANGE_1D(64, 64), ARG_ARRAY(words));
    EXPECT_EQ(words[0], 2);
    EXPECT_EQ(words[1], 64);
}

TEST(a_lock_made_of_a_counter_lets_every_item_through, .seconds = 10)
{
    cl_int words[2] = {0, 0};
    cl_kernel kernel = test_kernel(SOURCE(kernel void pass(volatile global int *words) {
                                       while (atomic_inc(words) != 0)
                                           atomic_dec(words);
                                       words[1]++;
                                       atomic_dec(words);
                                   }),
                                   "");
    TEST_RUN(kernel, RANGE_1D(64, 64), ARG_ARRAY(words));
    EXPECT_EQ(words[0], 0);
    EXPECT_EQ(words[1], 64);
}

TEST(a_pointer_survives_a_barrier_though_idle_items_wrap_theirs, .settings = "WEFT_VECTOR_WIDTH=1")
{
    enum { USED = 10, ROWS = 3 };
    cl_int in[ROWS * USED], out[16] = {0};
    for (int i = 0; i < ROWS * USED; i++)
        in[i] = i;
    cl_kernel kernel = test_kernel(
        SOURCE(kernel void reverse(global int *out, global const int *in, uint used, int rows) {
            uint id = get_local_id(0);
            global const int *p = in + (used - 1 - id);
            for (int row = 0; row < rows; row++, p += used) {
                barrier(CLK_LOCAL_MEM_FENCE);
                if (id < used)
                    out[id] += *p;
            }
        }),
        "");
    TEST_RUN(kernel, RANGE_1D(16, 16), ARG_ARRAY(out), ARG_ARRAY(in), ARG_VALUE(cl_uint, USED),
             ARG_VALUE(cl_int, ROWS));
    for (int i = 0; i < 16; i++)
        EXPECT_EQ(out[i], i < USED ? ROWS * (USED - 1 - i) + 3 * USED : 0);
}

TEST(structures_are_copied_from_unaligned_host_memory,
     .settings = "WEFT_VECTOR_WIDTH=1 WEFT_CPU=sse2")
{
    enum { BYTES = 4 * 48 };
    char *from = (char *)test_allocate(BYTES + 4) + 4, to[BYTES] = {0};
    test_fill_random(from, BYTES, 1);
    cl_mem source = clCreateBuffer(test_context(), CL_MEM_USE_HOST_PTR, BYTES, from, NULL);
    cl_kernel kernel =
        test_kernel(SOURCE(
                        struct body { uint4 a, b, c; };
                        kernel void copy(global struct body * to, global const struct body *from) {
                            to[get_global_id(0)] = from[get_global_id(0)];
                        }),
                    "");
    TEST_RUN(kernel, RANGE_1D(4, 0), ARG_ARRAY(to), ARG_VALUE(cl_mem, source));
    EXPECT_BYTES(to, from, BYTES);
}
