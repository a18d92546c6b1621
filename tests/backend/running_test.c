/* Kernels that reach each of the back end's rewrites, against the host's answers. */
#include "tests/harness/opencl.h"

#include <limits.h>
#include <string.h>
#include <time.h>

#define IN_EACH_FORM(name)                                                              \
    static void name(void);                                                             \
    TEST(name##_in_general, .settings = "WEFT_SPECIALISE=never")                        \
    {                                                                                   \
        name();                                                                         \
    }                                                                                   \
    TEST(name##_when_hot, .settings = "WEFT_SPECIALISE=always")                         \
    {                                                                                   \
        name();                                                                         \
    }                                                                                   \
    TEST(name##_in_other_styles,                                                        \
         .settings = "WEFT_SPECIALISE=always WEFT_STYLE=wider,other-lanes,other-types") \
    {                                                                                   \
        name();                                                                         \
    }                                                                                   \
    static void name(void)

enum { COUNT = 960 };

static int *small_numbers(size_t count, unsigned limit)
{
    int *numbers = test_allocate(count * sizeof *numbers);
    uint64_t state = count;
    for (size_t i = 0; i < count; i++)
        numbers[i] = (int)(test_random(&state) % limit);
    return numbers;
}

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

IN_EACH_FORM(a_value_leaves_a_divergent_loop_beside_a_private_array)
{
    int out[COUNT] = {0};
    TEST_RUN(test_kernel(SOURCE(kernel void k(global int *out) {
                             int i = get_global_id(0), table[40], j = i % 7;
                             for (int t = 0; t < 40; t++)
                                 table[t] = t;
                             while (j < 30)
                                 j += table[i % 5 + 1];
                             out[i] = j;
                         }),
                         ""),
             RANGE_1D(COUNT, 24), ARG_ARRAY(out));
    for (int i = 0; i < COUNT; i++) {
        int j = i % 7;
        while (j < 30)
            j += i % 5 + 1;
        EXPECT_EQ(out[i], j);
    }
}

IN_EACH_FORM(a_product_with_x_as_the_row_is_right)
{
    enum { N = 43 };
    int *a = small_numbers((size_t)N * N, 100), c[N * N] = {0};
    TEST_RUN(test_kernel(SOURCE(kernel void k(global int *a, global int *c, int n) {
                             int row = get_global_id(0), column = get_global_id(1), sum = 0;
                             if (row >= n || column >= n)
                                 return;
                             for (int j = 0; j < n; j++)
                                 sum += a[row * n + j] * a[j * n + column];
                             c[row * n + column] = sum;
                         }),
                         ""),
             RANGE_2D(48, 48, 12, 16), ARG_IN(a, sizeof c), ARG_ARRAY(c), ARG_VALUE(cl_int, N));
    for (int i = 0; i < N * N; i++) {
        int sum = 0;
        for (int j = 0; j < N; j++)
            sum += a[i / N * N + j] * a[j * N + i % N];
        EXPECT_EQ(c[i], sum);
    }
}

IN_EACH_FORM(a_grid_stride_loop_visits_each_element_once)
{
    enum { N = 10007 };
    int *a = test_allocate((N + 64) * sizeof *a), sums[COUNT] = {0};
    TEST_RUN(test_kernel(SOURCE(kernel void k(global int *a, global int *sums, int n) {
                             int sum = 0;
                             for (int i = get_global_id(0); i < n; i += get_global_size(0))
                                 sum += a[i] += i;
                             sums[get_global_id(0)] = sum;
                         }),
                         ""),
             RANGE_1D(COUNT, 40), ARG_INOUT(a, (N + 64) * sizeof *a), ARG_ARRAY(sums),
             ARG_VALUE(cl_int, N));
    for (int i = 0; i < N + 64; i++) {
        EXPECT_EQ(a[i], i < N ? i : 0);
        sums[i % COUNT] -= a[i];
    }
    EXPECT_ARRAY(sums, (int[COUNT]){0}, COUNT);
}

IN_EACH_FORM(items_that_return_early_skip_later_barriers)
{
    enum { GROUP = 64, N = 901 };
    int *a = small_numbers(COUNT, 1000), sums[COUNT / GROUP] = {0};
    TEST_RUN(
        test_kernel(SOURCE(kernel void k(global int *a, global int *sums, local int *t, int n) {
                        int i = get_global_id(0), own = get_local_id(0);
                        t[own] = 0;
                        if (i >= n)
                            return;
                        t[own] = a[i];
                        for (int reach = get_local_size(0) / 2; reach; reach /= 2) {
                            barrier(CLK_LOCAL_MEM_FENCE);
                            if (own < reach)
                                t[own] += t[own + reach];
                        }
                        if (own == 0)
                            sums[get_group_id(0)] = t[0];
                    }),
                    ""),
        RANGE_1D(COUNT, GROUP), ARG_IN(a, COUNT * sizeof *a), ARG_ARRAY(sums),
        ARG_LOCAL(GROUP * sizeof(int)), ARG_VALUE(cl_int, N));
    for (int i = 0; i < N; i++)
        sums[i / GROUP] -= a[i];
    EXPECT_ARRAY(sums, (int[COUNT / GROUP]){0}, COUNT / GROUP);
}

IN_EACH_FORM(an_item_may_wait_for_a_later_one)
{
    int order[48] = {0};
    TEST_RUN(test_kernel(SOURCE(kernel void k(global int *order) {
                             local int turn;
                             int own = get_local_id(0), last = get_local_size(0) - 1;
                             if (own == 0)
                                 turn = 0;
                             barrier(CLK_LOCAL_MEM_FENCE);
                             while (atomic_or(&turn, 0) != last - own)
                                 ;
                             order[own] = atomic_inc(&turn);
                         }),
                         ""),
             RANGE_1D(48, 48), ARG_ARRAY(order));
    for (int i = 0; i < 48; i++)
        EXPECT_EQ(order[i], 47 - i);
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

IN_EACH_FORM(division_never_traps)
{
    int dividends[] = {7, INT_MIN, -7, 0}, divisors[] = {0, -1, 2, 0};
    TEST_RUN(test_kernel(SOURCE(kernel void k(global int *a, global int *b) {
                             int i = get_global_id(0), x = a[i];
                             a[i] = x / b[i];
                             b[i] = x % b[i];
                         }),
                         ""),
             RANGE_1D(4, 4), ARG_ARRAY(dividends), ARG_ARRAY(divisors));
    EXPECT_ARRAY(dividends, ((int[]){7, INT_MIN, -3, 0}), 4);
    EXPECT_ARRAY(divisors, ((int[]){0, 0, -1, 0}), 4);
}

TEST(streams_reach_every_item_once, .settings = "WEFT_SPECIALISE=always WEFT_STYLE=other-order")
{
    static const size_t shapes[][4] = {{16, 1, 16, 1},    {1000, 1, 50, 1},  {4096, 1, 64, 1},
                                       {70007, 1, 73, 1}, {990, 26, 33, 13}, {512, 48, 16, 16},
                                       {4800, 5, 48, 1}};
    static int counts[70007 + 64];
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        const size_t *shape = shapes[i];
        memset(counts, 0, sizeof counts);
        TEST_RUN(test_kernel(SOURCE(kernel void k(global int *counts) {
                                 int at = get_global_id(1) * get_global_size(0) + get_global_id(0);
                                 counts[at] += at + 1;
                             }),
                             ""),
                 RANGE_2D(shape[0], shape[1], shape[2], shape[3]), ARG_ARRAY(counts));
        for (size_t at = 0; at < sizeof counts / sizeof *counts; at++)
            EXPECT_EQ(counts[at], at < shape[0] * shape[1] ? at + 1 : 0);
    }
}

IN_EACH_FORM(a_long_chain_of_whole_vectors_gives_each_item_its_own_result)
{
    enum { ITEMS = 60, STEPS = 32 };
    unsigned values[ITEMS * 16];
    for (unsigned i = 0; i < ITEMS * 16; i++)
        values[i] = i;
    TEST_RUN(test_kernel(SOURCE(kernel void k(global uint16 * values) {
                             uint16 x = values[get_global_id(0)];
                             _Pragma("unroll") for (int step = 0; step < 32; step++) x =
                                 x * 77 ^ x >> 3;
                             values[get_global_id(0)] = x;
                         }),
                         ""),
             RANGE_1D(ITEMS, 20), ARG_ARRAY(values));
    for (unsigned i = 0; i < ITEMS * 16; i++) {
        unsigned x = i;
        for (int step = 0; step < STEPS; step++)
            x = x * 77 ^ x >> 3;
        EXPECT_EQ(values[i], x);
    }
}

#define THREE_BIT_FUNCTIONS(x, y, z)                                             \
    ((x & y) | (z & (x ^ y))) + 3 * (y ^ (x | ~z)) + 5 * ((~x & y) | (z & ~y)) + \
        7 * ((x | y) & ~(y & z)) + 11 * (((x ^ z) | (y ^ z)) ^ (x & 0x0ff0f00f))
#define EXPANDED(...) SOURCE(__VA_ARGS__)

IN_EACH_FORM(functions_of_three_bits_give_the_right_words)
{
    static const char source[] = EXPANDED(kernel void k(global T * a, global T * b, global T * c) {
        T x = a[get_global_id(0)], y = b[get_global_id(0)], z = c[get_global_id(0)];
        a[get_global_id(0)] = THREE_BIT_FUNCTIONS(x, y, z);
    });
    for (size_t length = 1; length <= 16; length *= 4) {
        unsigned a[COUNT], b[COUNT], c[COUNT], expected[COUNT];
        uint64_t state = length;
        for (int i = 0; i < COUNT; i++) {
            a[i] = test_random(&state);
            b[i] = test_random(&state);
            c[i] = test_random(&state);
            expected[i] = THREE_BIT_FUNCTIONS(a[i], b[i], c[i]);
        }
        TEST_RUN(test_kernel(source, length > 1 ? test_format("-DT=uint%zu", length) : "-DT=uint"),
                 RANGE_1D(COUNT / length, 60), ARG_ARRAY(a), ARG_ARRAY(b), ARG_ARRAY(c));
        for (int i = 0; i < COUNT; i++)
            EXPECT_EQ(a[i], expected[i]);
    }
}

static uint64_t high_product(uint64_t x, uint64_t y)
{
    return (unsigned __int128)x * y >> 64;
}

IN_EACH_FORM(high_halves_come_from_varying_uniform_and_constant_factors)
{
    uint64_t values[COUNT], expected[COUNT], state = 5, factor[1] = {UINT64_MAX - 58};
    for (int i = 0; i < COUNT; i++) {
        uint64_t x = values[i] = i < 2 ? (uint64_t)-i : test_random(&state);
        expected[i] = high_product(x, ~x) + 3 * high_product(x, factor[0]) +
                      5 * high_product(x, 0xd2e7470ee14c6c93) + (uint32_t)high_product(x, x);
    }
    TEST_RUN(test_kernel(SOURCE(kernel void k(global ulong * values, global ulong * factor) {
                             ulong x = values[get_global_id(0)];
                             values[get_global_id(0)] = mul_hi(x, ~x) + 3 * mul_hi(x, factor[0]) +
                                                        5 * mul_hi(x, 0xd2e7470ee14c6c93) +
                                                        (uint)mul_hi(x, x);
                         }),
                         ""),
             RANGE_1D(COUNT, 64), ARG_ARRAY(values), ARG_ARRAY(factor));
    for (int i = 0; i < COUNT; i++)
        EXPECT_EQ(values[i], expected[i]);
}

IN_EACH_FORM(longs_are_divided_by_constants_of_any_size)
{
    static const int64_t divisors[] = {3,          7,         10, 2147483647,
                                       4294967297, INT64_MAX, -3, INT64_MIN + 1};
    static const char source[] = SOURCE(kernel void k(global long *in, global long4 *out) {
        long x = in[get_global_id(0)];
        out[get_global_id(0)] = (long4)(x / D, x % D, (ulong)x / D, (ulong)x % D);
    });
    uint64_t state = 9;
    for (size_t k = 0; k < sizeof divisors / sizeof *divisors; k++) {
        int64_t d = divisors[k], out[COUNT][4];
        int64_t in[COUNT] = {
            0, 1, -1, INT64_MIN, INT64_MAX, d, d - 1, -d, (int64_t)(1 - (uint64_t)d)};
        for (int i = 9; i < COUNT; i++) {
            uint64_t x = test_random(&state) >> i % 40;
            in[i] = (int64_t)(i % 3 ? x - x % (uint64_t)d - i % 2 : -x);
        }
        TEST_RUN(test_kernel(source, test_format("-DD=%lldL", (long long)d)), RANGE_1D(COUNT, 64),
                 ARG_ARRAY(in), ARG_ARRAY(out));
        for (int i = 0; i < COUNT; i++) {
            EXPECT_EQ(out[i][0], in[i] / d);
            EXPECT_EQ(out[i][1], in[i] % d);
            EXPECT_EQ((uint64_t)out[i][2], (uint64_t)in[i] / (uint64_t)d);
            EXPECT_EQ((uint64_t)out[i][3], (uint64_t)in[i] % (uint64_t)d);
        }
    }
}

TEST(results_stay_the_same_while_variants_and_candidates_take_over)
{
    enum { N = 1 << 16 };
    int *steps = test_allocate(N * sizeof *steps), *expected = test_allocate(N * sizeof *steps);
    cl_kernel collatz =
        test_kernel(SOURCE(kernel void k(global int *steps) {
                        int count = 0;
                        for (uint x = get_global_id(0) + 1; x != 1 && count < 60; count++)
                            x = x & 1 ? 3 * x + 1 : x / 2;
                        steps[get_global_id(0)] = count;
                    }),
                    "");
    for (unsigned i = 0; i < N; i++)
        for (unsigned x = i + 1; x != 1 && expected[i] < 60; expected[i]++)
            x = x & 1 ? 3 * x + 1 : x / 2;
    int *zeros = test_allocate(N * sizeof *zeros);
    /* Rivals come after a time, whatever the machine does in it. */
    for (time_t end = time(NULL) + 3; time(NULL) < end;) {
        TEST_RUN(collatz, RANGE_1D(N, 64),
                 {.size = N * sizeof *steps, .source = zeros, .destination = steps});
        EXPECT_ARRAY(steps, expected, N);
    }
}

static void wait_in_a_callee(const char *options)
{
    int order[49] = {0};
    const char *source =
        "__attribute__((noinline)) void await(ulong address, int turn) {"
        "    for (int seen = -1; seen != turn;) seen = atomic_or((global int *)address, 0); }"
        "kernel void k(global int *order) {"
        "    await((ulong)&order[48], 47 - get_local_id(0));"
        "    order[get_local_id(0)] = atomic_inc(&order[48]); }";
    TEST_RUN(test_kernel(source, options), RANGE_1D(48, 48), ARG_ARRAY(order));
    for (int i = 0; i < 48; i++)
        EXPECT_EQ(order[i], 47 - i);
}

TEST(an_item_may_wait_in_a_callee_and_without_optimising)
{
    wait_in_a_callee("");
    wait_in_a_callee("-cl-opt-disable");
    wait_in_a_callee("-g");
}

TEST(a_pointer_crosses_barriers_beside_idle_items_whose_index_wrapped,
     .settings = "WEFT_VECTOR_WIDTH=1")
{
    int out[4] = {0};
    const cl_long in[] = {0, 0, 0, 0, 2, 0};
    TEST_RUN(test_kernel(SOURCE(kernel void k(global int *out, constant long *in, uint last) {
                             uint own = get_local_id(0);
                             ulong i = last - own;
                             i = ((i * 5 + in[0]) * 3 + in[1]) * 5 + in[2];
                             i += in[3];
                             if (own == 99)
                                 out[3] = i >> 40;
                             global int *p = out + i;
                             for (int t = 0; t < in[4]; t++, p += in[5]) {
                                 barrier(CLK_GLOBAL_MEM_FENCE);
                                 if (own == last)
                                     p[t] = 9;
                             }
                         }),
                         ""),
             RANGE_1D(64, 64), ARG_ARRAY(out), ARG_IN(in, sizeof in), ARG_VALUE(cl_uint, 3));
    EXPECT_ARRAY(out, ((int[]){9, 9, 0, 0}), 4);
}

IN_EACH_FORM(updates_near_and_far_all_reach_their_buffers)
{
    enum { ITEMS = 30000, BINS = 5000 };
    int *keys = small_numbers(ITEMS, BINS);
    static int counts[BINS], wanted[BINS];
    cl_long extremes[2] = {LONG_MIN, 7};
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
    cl_long highest = LONG_MIN;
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

IN_EACH_FORM(groups_that_run_along_y_each_run_once)
{
    enum { ROWS = 37, COLUMNS = 203, PLANES = 3 };
    static int out[PLANES][ROWS][COLUMNS];
    TEST_RUN(test_kernel(SOURCE(kernel void k(global int *out, int rows, int columns) {
                             int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
                             out[(z * rows + x) * columns + y] += get_group_id(0) * 1000 + y;
                         }),
                         "-cl-std=CL2.0"),
             RANGE_3D(ROWS, COLUMNS, PLANES, 4, 16, 2), ARG_ARRAY(out), ARG_VALUE(cl_int, ROWS),
             ARG_VALUE(cl_int, COLUMNS));
    for (int z = 0; z < PLANES; z++)
        for (int x = 0; x < ROWS; x++)
            for (int y = 0; y < COLUMNS; y++)
                EXPECT_EQ(out[z][x][y], x / 4 * 1000 + y);
}

IN_EACH_FORM(regions_in_functions_of_their_own_pass_values_on)
{
    enum { STEPS = 40, GROUP = 24 };
    char *steps = "";
    for (int step = 1; step <= STEPS; step++)
        steps =
            test_format("%s ring[l] = v + turn; barrier(CLK_LOCAL_MEM_FENCE);"
                        "v = ring[(l + 1) %% 24] + %d; turn += n; barrier(CLK_LOCAL_MEM_FENCE);",
                        steps, step);
    int out[2 * GROUP] = {0};
    TEST_RUN(test_kernel(test_format("kernel void k(global int *out, int n) { local int ring[24];"
                                     "int l = get_local_id(0), v = l, turn = 0; %s"
                                     "out[get_global_id(0)] = v; }",
                                     steps),
                         ""),
             RANGE_1D(2 * GROUP, GROUP), ARG_ARRAY(out), ARG_VALUE(cl_int, 1));
    for (int i = 0; i < 2 * GROUP; i++)
        EXPECT_EQ(out[i], (i + STEPS) % GROUP + STEPS * STEPS);
}

IN_EACH_FORM(an_index_past_a_vector_is_harmless_where_it_is_not_used)
{
    int values[8] = {0, 1, 2, 3, 4, 5, 6, 7};
    TEST_RUN(test_kernel(SOURCE(kernel void k(global int *values, int at) {
                             int i = get_global_id(0), far = 9;
                             int4 v = (int4)(1, 2, 3, 4) * values[i], picks = (int4)(i, 70, i, i);
                             values[i] = values[i] < 0 ? v[far] + v[at] + v[picks.y] : v.y;
                         }),
                         ""),
             RANGE_1D(8, 8), ARG_ARRAY(values), ARG_VALUE(cl_int, 90));
    EXPECT_ARRAY(values, ((int[]){0, 2, 4, 6, 8, 10, 12, 14}), 8);
}

IN_EACH_FORM(a_search_reports_each_find_once)
{
    enum { ITEMS = 203, TRIES = 50 };
    int *keys = small_numbers((size_t)8 * ITEMS, 1500), finds[ITEMS] = {0};
    TEST_RUN(test_kernel(SOURCE(kernel void k(global int8 * keys, global int *finds, int n) {
                             int8 own = keys[get_global_id(0)];
                             for (int i = 0; i < n; i++)
                                 if (any((((own ^ keys[i]) + own) ^ 5) - own == keys[0]))
                                     finds[get_global_id(0)] += i + 1;
                         }),
                         ""),
             RANGE_1D(ITEMS, 1), ARG_IN(keys, sizeof(cl_int8[ITEMS])), ARG_ARRAY(finds),
             ARG_VALUE(cl_int, TRIES));
    for (int item = 0; item < ITEMS; item++) {
        int sum = 0;
        for (int i = 0; i < TRIES; i++) {
            bool found = false;
            for (int k = 0; k < 8; k++) {
                int own = keys[8 * item + k];
                found |= (((own ^ keys[8 * i + k]) + own) ^ 5) - own == keys[k];
            }
            sum += found ? i + 1 : 0;
        }
        EXPECT_EQ(finds[item], sum);
    }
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

#ifdef __x86_64__
TEST(relaxed_division_keeps_its_bound_without_fma, .settings = "WEFT_CPU=sse2")
{
    enum { ITEMS = 1 << 16 };
    static float x[ITEMS], y[ITEMS], quotients[ITEMS];
    uint64_t state = 1;
    for (int i = 0; i < ITEMS; i++) {
        x[i] = i ? 1 + (float)(test_random(&state) >> 41) * 0x1p-23F : 0x1.081e54p+3F;
        y[i] = i ? 1 + (float)(test_random(&state) >> 41) * 0x1p-23F : 0x1.0c2e92p-4F;
    }
    TEST_RUN(test_kernel(SOURCE(kernel void k(global float *x, global float *y, global float *q) {
                             int i = get_global_id(0);
                             q[i] = x[i] / y[i];
                         }),
                         "-cl-fast-relaxed-math"),
             RANGE_1D(ITEMS, 64), ARG_ARRAY(x), ARG_ARRAY(y), ARG_ARRAY(quotients));
    for (int i = 0; i < ITEMS; i++) {
        double exact = (double)x[i] / y[i], ulp = i ? exact < 1 ? 0x1p-24 : 0x1p-23 : 0x1p-17;
        double error = (quotients[i] - exact) / ulp;
        EXPECT_THAT(error >= -2.5 && error <= 2.5, "%a / %a is %g ulp out", x[i], y[i], error);
    }
}
#endif

/* Enough loops to be spared LLVM's loop passes. */
IN_EACH_FORM(a_kernel_of_four_hundred_loops_adds_up_every_one)
{
    enum { LOOPS = 400, LONGEST = 4 };
    int *in = small_numbers(COUNT + LONGEST, 100), *trips = small_numbers(LOOPS, LONGEST);
    const char *source = "kernel void k(global uint *out, global int *in, global int *trips) {"
                         "int i = get_global_id(0); uint x = 1;";
    for (int j = 0; j < LOOPS; j++)
        source =
            test_format("%s for (int t = 0; t < trips[%d]; t++) x = 3 * x + in[i + t];", source, j);
    unsigned out[COUNT] = {0};
    TEST_RUN(test_kernel(test_format("%s out[i] = x; }", source), ""), RANGE_1D(COUNT, 64),
             ARG_ARRAY(out), ARG_IN(in, (COUNT + LONGEST) * sizeof *in),
             ARG_IN(trips, LOOPS * sizeof *trips));
    for (int i = 0; i < COUNT; i++) {
        unsigned x = 1;
        for (int j = 0; j < LOOPS; j++)
            for (int t = 0; t < trips[j]; t++)
                x = 3 * x + (unsigned)in[i + t];
        EXPECT_EQ(out[i], x);
    }
}

/* The last item goes first. No pass moves the exchange's operands out of the loop. */
IN_EACH_FORM(items_take_turns_by_exchanging_values_computed_in_the_loop)
{
    static const char *const forms[] = {"-DMINE=2*me -cl-opt-disable", "-DMINE=turns[me+1]",
                                        "-DMINE=me?turns[me+1]:0", "-DMINE=turn[me+1]"};
    for (size_t form = 0; form < sizeof forms / sizeof *forms; form++) {
        int turn[COUNT + 1] = {0}, turns[COUNT + 1] = {0};
        for (int i = 0; i < COUNT; i++)
            turn[i + 1] = turns[i + 1] = 2 * i;
        TEST_RUN(test_kernel(SOURCE(kernel void k(global int *turn, global int *turns) {
                                 int me = get_local_size(0) - 1 - get_local_id(0), mine;
                                 do
                                     mine = MINE;
                                 while (atomic_cmpxchg(turn, mine, mine + 2) != mine);
                             }),
                             forms[form]),
                 RANGE_1D(128, 128), ARG_ARRAY(turn), ARG_ARRAY(turns));
        EXPECT_EQ(turn[0], 2 * 128);
    }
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

/* The operands change from round to round, but only once the turn has come. */
IN_EACH_FORM(items_take_several_turns_each_in_one_exchange_loop)
{
    int turn[1] = {0};
    TEST_RUN(test_kernel(SOURCE(kernel void k(global int *turn) {
                             int size = get_local_size(0), mine = size - 1 - get_local_id(0);
                             while (mine < 3 * size)
                                 if (atomic_cmpxchg(turn, mine, mine + 1) == mine)
                                     mine += size;
                         }),
                         ""),
             RANGE_1D(128, 128), ARG_ARRAY(turn));
    EXPECT_EQ(turn[0], 3 * 128);
}

/* The last item goes first. Each loop uses what it saw, but is no mere retry. */
IN_EACH_FORM(items_take_turns_in_loops_that_look_like_retries)
{
    static const char *const waits[] = {
        "do mine = (*turn & ~0xffff) | me; while (atomic_cmpxchg(turn, mine, mine + 1) != mine);",
        "while ((old = atomic_cmpxchg(turn, mine, mine + 1)) != mine) mine = max(mine, old);",
        "do { mine = old; old = atomic_cmpxchg(turn, mine, mine + (mine == me)); }"
        "while (old != mine || old != me);",
        "do { do old = *turn; while (atomic_cmpxchg(turn, old, old + (old == me)) != old); }"
        "while (old != me);",
    };
    for (size_t form = 0; form < sizeof waits / sizeof *waits; form++) {
        int turn[1] = {0};
        const char *source = test_format("kernel void k(volatile global int *turn) {"
                                         "  int me = get_local_size(0) - 1 - get_local_id(0);"
                                         "  int mine = me, old = 0; %s }",
                                         waits[form]);
        TEST_RUN(test_kernel(source, ""), RANGE_1D(128, 128), ARG_ARRAY(turn));
        EXPECT_EQ(turn[0], 128);
    }
}
