/* The integer functions, against 128-bit arithmetic. */
#include "tests/builtins/scalars.h"

typedef __int128 wide;
typedef unsigned __int128 unsigned_wide;

static wide smaller(wide x, wide y)
{
    return x < y ? x : y;
}

static wide larger(wide x, wide y)
{
    return x > y ? x : y;
}

static wide saturate(const struct scalar *type, wide x)
{
    return smaller(larger(x, (wide)type->lowest), (wide)type->highest);
}

/* The product of two ulongs fits only an unsigned 128-bit number. */
static wide high_half(wide x, wide y, int bits)
{
    return (wide)((unsigned_wide)x * (unsigned_wide)y >> bits);
}

static wide saturated_sum(const struct scalar *type, wide x, wide y, wide z)
{
    wide sum = 0;
    if (__builtin_mul_overflow(x, y, &sum) || __builtin_add_overflow(sum, z, &sum))
        return (wide)type->highest;
    return saturate(type, sum);
}

static wide reversed(wide x, int bits)
{
    wide result = 0;
    for (int i = 0; i < bits; i++)
        result = result << 1 | (x >> i & 1);
    return result;
}

static int trailing_zeros(wide x, int bits)
{
    int count = 0;
    while (count < bits && !(x >> count & 1))
        count++;
    return count;
}

/* Each is an expression in OpenCL C, whether its result is unsigned, and its value. `u` is x's
 * bits. */
#define FUNCTIONS(X)                                                                            \
    X("abs(x)", true, larger(x, -x))                                                            \
    X("abs_diff(x, y)", true, larger(x - y, y - x))                                             \
    X("add_sat(x, y)", false, saturate(type, x + y))                                            \
    X("sub_sat(x, y)", false, saturate(type, x - y))                                            \
    X("hadd(x, y)", false, (x + y) >> 1)                                                        \
    X("rhadd(x, y)", false, (x + y + 1) >> 1)                                                   \
    X("min(x, y)", false, smaller(x, y))                                                        \
    X("max(x, (T)5)", false, larger(x, 5))                                                      \
    X("clamp(x, min(y, z), max(y, z))", false, smaller(larger(x, smaller(y, z)), larger(y, z))) \
    X("clamp(x, (T)2, (T)99)", false, smaller(larger(x, 2), 99))                                \
    X("clz(x)", false, trailing_zeros(reversed(x, bits), bits))                                 \
    X("popcount(x)", false, __builtin_popcountll((uint64_t)u))                                  \
    X("mul_hi(x, y)", false, high_half(x, y, bits))                                             \
    X("mad_hi(x, y, z)", false, high_half(x, y, bits) + z)                                      \
    X("mad_sat(x, y, z)", false, saturated_sum(type, x, y, z))                                  \
    X("rotate(x, y)", false, (wide)(u << (y & (bits - 1)) | u >> (bits - (y & (bits - 1)))))    \
    X("bitselect(x, y, z)", false, (x & ~z) | (y & z))                                          \
    X("select(x, y, z)", false, (width == 1 ? z != 0 : z >> (bits - 1) & 1) ? y : x)

static void check_functions(const struct scalar *type, unsigned width)
{
    const struct scalar *unsigned_type = integer_type(type->size, false);
#define FORMULA(expression, is_unsigned, value) {expression, is_unsigned ? unsigned_type : type},
    const struct formula formulas[] = {FUNCTIONS(FORMULA)};
    struct operands operands = sample_operands(type);
    void **results = evaluate(operands, width, formulas, COUNT_OF(formulas));
    int bits = 8 * (int)type->size;
    for (size_t i = 0; i < operands.count; i++) {
        wide x = (wide)scalar_get(type, operands.x, i), y = (wide)scalar_get(type, operands.y, i);
        wide z = (wide)scalar_get(type, operands.z, i);
        unsigned_wide u = (unsigned_wide)scalar_get(unsigned_type, operands.x, i);
#define VALUE(expression, is_unsigned, value) value,
        const wide expected[] = {FUNCTIONS(VALUE)};
        for (size_t f = 0; f < COUNT_OF(formulas); f++) {
            long double actual = scalar_get(formulas[f].result, results[f], i);
            EXPECT_THAT(actual == scalar_wrap(formulas[f].result, expected[f]),
                        "%s gave %.0Lf for %s x %u of %.0Lf, %.0Lf, %.0Lf", formulas[f].expression,
                        actual, type->name, width, (long double)x, (long double)y, (long double)z);
        }
    }
}

TEST(integer_functions_of_scalars)
{
    FOR_SCALARS (type, CHAR, ULONG)
        check_functions(type, 1);
}

TEST(integer_functions_of_vectors)
{
    const unsigned widths[] = {16, 8, 4, 3, 4, 2, 2, 3};
    FOR_SCALARS (type, CHAR, ULONG)
        check_functions(type, widths[type - scalars]);
}

TEST(upsample_joins_halves)
{
    FOR_SCALARS (type, CHAR, UINT) {
        const struct scalar *low_type = integer_type(type->size, false);
        struct formula formula = {"upsample(x, V(PASTE(as_u, M))(y))", type + 2};
        struct operands operands = sample_operands(type);
        void *joined = *evaluate(operands, 2, &formula, 1);
        for (size_t i = 0; i < operands.count; i++)
            EXPECT(scalar_get(formula.result, joined, i) ==
                   scalar_get(type, operands.x, i) * (low_type->highest + 1) +
                       scalar_get(low_type, operands.y, i));
    }
}

TEST(multiplies_24_bit_numbers)
{
    FOR_SCALARS (type, INT, UINT) {
        const struct formula formulas[] = {{"mul24(x >> 8, y >> 8)", type},
                                           {"mad24(x >> 8, y >> 8, z)", type}};
        struct operands operands = sample_operands(type);
        void **results = evaluate(operands, 3, formulas, COUNT_OF(formulas));
        for (size_t i = 0; i < operands.count; i++) {
            wide product = ((wide)scalar_get(type, operands.x, i) >> 8) *
                           ((wide)scalar_get(type, operands.y, i) >> 8);
            wide sum = product + (wide)scalar_get(type, operands.z, i);
            EXPECT(scalar_get(type, results[0], i) == scalar_wrap(type, product));
            EXPECT(scalar_get(type, results[1], i) == scalar_wrap(type, sum));
        }
    }
}

TEST(bit_fields_of_every_size_and_place)
{
    const char *source = SOURCE(kernel void fields(global long *out, long base, long insert) {
        uint offset = get_global_id(0), count = get_global_id(1);
        out += 5 * (count * get_global_size(0) + offset);
        if (offset + count > 8 * sizeof(T))
            return;
        out[0] = bitfield_insert((PASTE(T, 2))base, (PASTE(T, 2))insert, offset, count).y;
        out[1] = bitfield_extract_signed((T)base, offset, count);
        out[2] = bitfield_extract_unsigned((T)base, offset, count);
        out[3] = bit_reverse((T)(base << offset));
        out[4] = ctz((T)(base << offset));
    });
    const cl_long base = (cl_long)0xc3a5f00f9e3779b9, insert = 0x5deece66d1234567;
    FOR_SCALARS (type, CHAR, ULONG) {
        int bits = 8 * (int)type->size;
        size_t side = bits + 1, size = side * side * 5 * sizeof(cl_long);
        cl_long *out = test_allocate(size);
        TEST_RUN(test_kernel(source_for(type, source), "-cl-std=CL3.0"), RANGE_2D(side, side, 0, 0),
                 ARG_INOUT(out, size), ARG_VALUE(cl_long, base), ARG_VALUE(cl_long, insert));
        for (int count = 0; count <= bits; count++)
            for (int offset = 0; offset + count <= bits; offset++) {
                test_note("%s, offset %d, count %d", type->name, offset, count);
                const cl_long *actual = &out[5 * (count * side + offset)];
                wide ones = ((wide)1 << count) - 1, field = (wide)base >> offset & ones;
                wide inserted = (base & ~(ones << offset)) | (insert & ones) << offset;
                wide shifted = (cl_ulong)base << offset % 64;
                EXPECT_EQ(actual[0], (cl_long)(wide)scalar_wrap(type, inserted));
                EXPECT_EQ(actual[1], field > ones / 2 ? field - ones - 1 : field);
                EXPECT_EQ(actual[2], (cl_long)field);
                EXPECT_EQ(actual[3], (cl_long)(wide)scalar_wrap(type, reversed(shifted, bits)));
                EXPECT_EQ(actual[4], trailing_zeros(shifted, bits));
            }
    }
}

static wide dot_product(const void *x, const void *y, size_t index, const char *signs)
{
    long double sum = 0;
    for (size_t i = 4 * index; i < 4 * index + 4; i++)
        sum += scalar_get(integer_type(1, signs[0] == 's'), x, i) *
               scalar_get(integer_type(1, signs[1] == 's'), y, i);
    return (wide)sum;
}

TEST(integer_dot_products)
{
    const char *const all_signs[] = {"uu", "ss", "us", "su"};
    struct operands operands = sample_operands(&scalars[UINT]);
    for (size_t s = 0; s < COUNT_OF(all_signs); s++) {
        const char *signs = all_signs[s];
        const struct scalar *type = &scalars[s == 0 ? UINT : INT];
        const char *vectors = test_format("as_%schar4(x), as_%schar4(y)",
                                          signs[0] == 'u' ? "u" : "", signs[1] == 'u' ? "u" : "");
        const char *packed = test_format("4x8packed_%s_%s(x, y", signs, type->name);
        const struct formula formulas[] = {
            {test_format("dot(%s)", vectors), type},
            {test_format("dot_%s)", packed), type},
            {test_format("dot_acc_sat(%s, (%s)z)", vectors, type->name), type},
            {test_format("dot_acc_sat_%s, z)", packed), type}};
        void **results = evaluate(operands, 1, formulas, COUNT_OF(formulas));
        for (size_t i = 0; i < operands.count; i++) {
            wide product = dot_product(operands.x, operands.y, i, signs);
            wide sum = saturate(type, product + (wide)scalar_get(type, operands.z, i));
            for (size_t f = 0; f < COUNT_OF(formulas); f++)
                EXPECT_THAT(scalar_get(type, results[f], i) == (f < 2 ? product : sum),
                            "%s is wrong at %zu", formulas[f].expression, i);
        }
    }
}
