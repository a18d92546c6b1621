/* Arithmetic that the back end rewrites. */
#include "tests/backend/forms.h"

#include <limits.h>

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
