/* cl_amd_media_ops and cl_amd_media_ops2, against the formulas of their specifications. */
#include "tests/builtins/scalars.h"

#include <math.h>

static uint32_t field(uint64_t x, int index, int bits)
{
    return (uint32_t)(x >> index * bits & ((UINT64_C(1) << bits) - 1));
}

static uint32_t distances(uint32_t x, uint32_t y, int bits, bool skips_zeros)
{
    uint32_t sum = 0;
    for (int i = 0; i < 32 / bits; i++) {
        uint32_t a = field(x, i, bits), b = field(y, i, bits);
        if (b || !skips_zeros)
            sum += a > b ? a - b : b - a;
    }
    return sum;
}

static uint64_t sliding_distances(uint64_t x, uint32_t y, uint64_t sums, bool skips_zeros)
{
    uint64_t result = 0;
    for (int i = 0; i < 4; i++) {
        uint32_t sum = field(sums, i, 16) + distances((uint32_t)(x >> 8 * i), y, 8, skips_zeros);
        result |= (uint64_t)(sum & 0xffff) << 16 * i;
    }
    return result;
}

static uint32_t means(uint32_t x, uint32_t y, uint32_t up)
{
    uint32_t result = 0;
    for (int i = 0; i < 4; i++)
        result += (field(x, i, 8) + field(y, i, 8) + (field(up, i, 8) & 1)) / 2 << 8 * i;
    return result;
}

static uint32_t extracted(uint32_t x, uint32_t offset, uint32_t width, bool is_signed)
{
    if (!width)
        return 0;
    if (offset + width < 32) {
        x <<= 32 - offset - width;
        offset = 32 - width;
    }
    return is_signed ? (uint32_t)((int32_t)x >> offset) : x >> offset;
}

#define FUNCTIONS(X)                                                                 \
    X("amd_bitalign(x, y, z)", (uint32_t)(((uint64_t)x << 32 | y) >> z % 32))        \
    X("amd_bytealign(x, y, z)", (uint32_t)(((uint64_t)x << 32 | y) >> z % 4 * 8))    \
    X("amd_lerp(x, y, z)", means(x, y, z))                                           \
    X("amd_sad(x, y, z)", z + distances(x, y, 8, false))                             \
    X("amd_msad(x, y, z)", z + distances(x, y, 8, true))                             \
    X("amd_sadhi(x, y, z)", z + (distances(x, y, 8, false) << 16))                   \
    X("amd_sadw(x, y, z)", z + distances(x, y, 16, false))                           \
    X("amd_sadd(x, y, z)", z + distances(x, y, 32, false))                           \
    X("amd_bfm(x, y)", ((1U << x % 32) - 1) << y % 32)                               \
    X("amd_bfe(x, y, z)", extracted(x, y % 32, z % 32, false))                       \
    X("V(as_uint)(amd_bfe(V(as_int)(x), y, z))", extracted(x, y % 32, z % 32, true)) \
    X("V(convert_uint)(amd_unpack0(x))", field(x, 0, 8))                             \
    X("V(convert_uint)(amd_unpack1(x))", field(x, 1, 8))                             \
    X("V(convert_uint)(amd_unpack2(x))", field(x, 2, 8))                             \
    X("V(convert_uint)(amd_unpack3(x))", field(x, 3, 8))

static void check_words(unsigned width)
{
#define FORMULA(expression, value) {expression, &scalars[UINT]},
    const struct formula formulas[] = {FUNCTIONS(FORMULA)};
    struct operands operands = sample_operands(&scalars[UINT]);
    void **results = evaluate(operands, width, formulas, COUNT_OF(formulas));
    for (size_t i = 0; i < operands.count; i++) {
        uint32_t x = ((uint32_t *)operands.x)[i], y = ((uint32_t *)operands.y)[i],
                 z = ((uint32_t *)operands.z)[i];
#define VALUE(expression, value) value,
        const uint32_t expected[] = {FUNCTIONS(VALUE)};
        for (size_t f = 0; f < COUNT_OF(formulas); f++)
            EXPECT_THAT(((uint32_t *)results[f])[i] == expected[f], "%s gave %#x for %#x, %#x, %#x",
                        formulas[f].expression, ((uint32_t *)results[f])[i], x, y, z);
    }
}

TEST(media_functions_of_words)
{
    check_words(1);
    check_words(4);
}

TEST(media_functions_of_sliding_windows)
{
    const struct formula formulas[] = {{"amd_qsad(x, V(convert_uint)(y), z)", &scalars[ULONG]},
                                       {"amd_mqsad(x, V(convert_uint)(y), z)", &scalars[ULONG]}};
    struct operands operands = sample_operands(&scalars[ULONG]);
    const uint64_t *x = operands.x, *y = operands.y, *z = operands.z;
    void **results = evaluate(operands, 2, formulas, COUNT_OF(formulas));
    for (size_t f = 0; f < COUNT_OF(formulas); f++)
        for (size_t i = 0; i < operands.count; i++)
            EXPECT_EQ(((uint64_t *)results[f])[i],
                      sliding_distances(x[i], (uint32_t)y[i], z[i], f));
}

TEST(media_functions_order_three_values)
{
    const int types[] = {INT, UINT, FLOAT};
    for (size_t t = 0; t < COUNT_OF(types); t++) {
        const struct scalar *type = &scalars[types[t]];
        const struct formula formulas[] = {{"amd_min3(x, y, z)", type},
                                           {"amd_median3(x, y, z)", type},
                                           {"amd_max3(x, y, z)", type}};
        struct operands operands = sample_operands(type);
        void **results = evaluate(operands, 3, formulas, COUNT_OF(formulas));
        for (size_t i = 0; i < operands.count; i++) {
            long double x = scalar_get(type, operands.x, i), y = scalar_get(type, operands.y, i),
                        z = scalar_get(type, operands.z, i);
            if (isnan(x) || isnan(y) || isnan(z))
                continue;
            for (size_t rank = 0; rank < 3; rank++) {
                long double value = scalar_get(type, results[rank], i);
                EXPECT_LE((x < value) + (y < value) + (z < value), rank);
                EXPECT_GT((x <= value) + (y <= value) + (z <= value), rank);
            }
        }
    }
}

TEST(media_functions_that_take_four_values)
{
    cl_kernel kernel =
        test_kernel("#pragma OPENCL EXTENSION cl_amd_media_ops : enable\n"
                    "#pragma OPENCL EXTENSION cl_amd_media_ops2 : enable\n"
                    "kernel void k(global uint *out, float4 colour, uint4 x, uint4 y) {"
                    "    out[0] = amd_pack(colour); out[1] = amd_sad4(x, y, 1000u); }",
                    "-Werror");
    cl_uint out[2] = {0};
    TEST_RUN(kernel, RANGE_1D(1, 0), ARG_ARRAY(out),
             ARG_VALUE(cl_float4, {{1.75F, 255, 258, 0x84}}),
             ARG_VALUE(cl_uint4, {{0x01020304, 0xff, 0, 0x10000000}}),
             ARG_VALUE(cl_uint4, {{0x04030201, 0, 0xfe00, 0x30000000}}));
    EXPECT_EQ(out[0], 0x8402ff01);
    EXPECT_EQ(out[1], 1000 + 8 + 255 + 254 + 32);
}
