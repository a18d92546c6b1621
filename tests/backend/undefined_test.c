/* What docs/undefined.md says of operations that OpenCL C leaves undefined. */
#include "tests/backend/forms.h"

#include <limits.h>
#include <time.h>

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

/* Runs statements that set `r` from `x`, which is `input`, and from the
 * arguments `zero`, `one` and `big`, which a specialised variant knows. */
static void expect_result(const char *functions, const char *statements, uint32_t input,
                          uint32_t expected, const char *options)
{
    enum { ITEMS = 64 };
    uint32_t out[ITEMS][2] = {{0}}, in[ITEMS];
    for (int i = 0; i < ITEMS; i++)
        in[i] = input;
    test_note("%s", statements);
    const char *source = test_format(
        "%s kernel void k(global uint2 *out, global int *in, int zero, int one, int big)"
        "{ int i = get_global_id(0), x = in[i], r = 0; %s; out[i] = as_uint2((int2)(r, i)); }",
        functions, statements);
    TEST_RUN(test_kernel(source, options), RANGE_1D(ITEMS, 32), ARG_ARRAY(out), ARG_ARRAY(in),
             ARG_VALUE(cl_int, 0), ARG_VALUE(cl_int, 1), ARG_VALUE(cl_int, INT_MAX));
    for (uint32_t i = 0; i < ITEMS; i++)
        EXPECT_ARRAY(out[i], ((uint32_t[]){expected, i}), 2);
}

#define EXPECT_RESULT(statements, input, expected) \
    expect_result("", statements, input, expected, "")

IN_EACH_FORM(signed_overflow_wraps)
{
    EXPECT_RESULT("r = (x + one < x) + 2 * (x * (one + one) / 2 == x) + 4 * (x + big < 0)", INT_MAX,
                  5);
    EXPECT_RESULT("r = (-x < 0) + 2 * (__builtin_abs(x) < 0) + 4 * ((int)abs(x) < 0)", INT_MIN, 7);
    EXPECT_RESULT("for (int j = x; j > 0; j += j) r++; for (int j = big - 3; j > 0; j++) r += 100",
                  1, 431);
    expect_result("bool passes(int x) { return x + 1 < x; }", "r = passes(x)", INT_MAX, 1, "");
}

IN_EACH_FORM(unset_variables_are_zero)
{
    EXPECT_RESULT("int u; float4 v; bool c; if (zero) u = v.y = c = x; r = 5 + u + v.y + c", 9, 5);
    EXPECT_RESULT("for (int j = 0; j < 3; j++) { int u; if (j == zero) u = x; r += u; }", 9, 9);
    EXPECT_RESULT("int t[300]; struct { char c; long d[3]; } s; t[x] = s.d[one] = 4;"
                  "for (int j = 0; j < 300; j++) r += t[j] + s.d[j % 3]",
                  9, 404);
    EXPECT_RESULT("int3 v = x; r = as_int4(v).w", 9, 0);
}

IN_EACH_FORM(a_missing_return_gives_zero)
{
    static const char half_done[] = "int f(int x, int mode) { if (mode) return x; }";
    expect_result(half_done, "r = f(x, zero) + 3", 9, 3, "");
    expect_result(half_done, "r = f(x, zero) * zero + 3", 9, 3, "-cl-std=CLC++");
}

IN_EACH_FORM(broken_promises_delete_nothing)
{
    EXPECT_RESULT("__builtin_assume(zero > 0); if (one) __builtin_unreachable(); r = x + zero", 9,
                  9);
    EXPECT_RESULT("__builtin_assume(x < 0); r = x < 0 ? 1 : 2", 9, 2);
    EXPECT_RESULT("r = __builtin_clz(zero) + __builtin_ctzl(x) + clz(zero)", 0, 128);
    EXPECT_RESULT("int y = 1, *p = 0; if (zero) p = &y; *p = x; r = y + 1", 9, 2);
    EXPECT_RESULT("r = *(global bool *)(in + i) ? 3 : 4", 7, 3);
}

IN_EACH_FORM(an_index_past_an_array_reads_an_element_and_harms_none)
{
    static const char table[] = "constant int table[3] = {4, 5, 6};"
                                "int get(constant int *p, int j) { return p[j]; }"
                                "void put(int *p, int j, int v) { p[j] = v; }";
    expect_result(table, "r = table[big] + table[x] + get(table, 7) + table[5] + table[-one]", 3,
                  30, "");
    expect_result(table,
                  "int a[2] = {1, 2}, b[2] = {3, 4}; put(a, x, 50); put(b, big, 60); a[-one] = 7;"
                  "r = a[zero] + a[one] + b[zero] + b[one]",
                  2, 10, "");
    EXPECT_RESULT("int t[4] = {1, 2, 3, 4}; t[x] = 8; r = t[3 + one] + t[3]", 4, 12);
    EXPECT_RESULT("int a[2] = {1, 2}, b[3] = {3, 4, 5}, *p = x ? a : b;"
                  "for (int j = 0; j < x; j++) *p++ += 10; r = a[0] + a[1] + b[0] + b[1] + b[2]",
                  900, 35);
    EXPECT_RESULT(
        "int t[2][3] = {{1, 2, 3}, {4, 5, 6}}; t[x][one] = 0; r = t[0][3 + one] + t[0][1]",
        1U << 31, 7);
    EXPECT_RESULT("int t[5] = {1, 2, 3, 4, 5}; t[0] = x; int4 v = vload4(0, t + x); r = v.x + v.y",
                  3, 9);
    EXPECT_RESULT(
        "int4 v = (int4)(1, 2, 3, 4); v[x] = 0; v[big] = 0; r = v.x + v.w + v[x] + v[big]", 4, 13);
}

IN_EACH_FORM(arithmetic_gives_one_nan)
{
    static const char *const nans[] = {
        "(float)zero / zero",       "f * one",
        "f + as_float(x + one)",    "zero - f",
        "sqrt((float)-one)",        "fma(f, -1.0f, (float)zero)",
        "(float)((double)f * one)", "((float4)(f) * (float)one).z",
    };
    for (size_t i = 0; i < COUNT_OF(nans); i++)
        EXPECT_RESULT(test_format("float f = as_float(x); r = as_int(%s)", nans[i]), 0xffc01234,
                      0x7fc00000);
    EXPECT_RESULT("float t[4] = {0}; for (int j = 0; j < 4; j++) t[j] += as_float(x) * one;"
                  "r = as_int(-t[2])",
                  0xffc01234, 0xffc00000);
}

IN_EACH_FORM(a_nan_that_is_only_copied_keeps_its_bits)
{
    EXPECT_RESULT(
        "float4 v = (float4)(x) * 2; v.w = as_float(x); local float4 t[32]; t[i % 32] = v;"
        "barrier(CLK_LOCAL_MEM_FENCE); r = as_int(t[(i + 1) % 32].w)",
        0xff801234, 0xff801234);
    EXPECT_RESULT("float f = as_float(x); for (int j = 0; j < zero; j++) f += j;"
                  "r = as_int(x ? select(f, f + 1, zero) : f * 2)",
                  0xffffffff, 0xffffffff);
}

IN_EACH_FORM(a_converted_nan_keeps_its_sign_and_becomes_quiet)
{
    EXPECT_RESULT("double d = as_float(x); if (zero) d *= 2; r = as_int((float)d)", 0xff801234,
                  0xffc01234);
    EXPECT_RESULT("r = as_int2(convert_float2(convert_double2(as_float2((int2)x)))).y", 0xff801234,
                  0xffc01234);
    EXPECT_RESULT("r = as_int(copysign(1, convert_float(as_double((long)x))))", -1, 0xbf800000);
    EXPECT_RESULT("r = as_int(convert_float(as_float(x)))", 0xff801234, 0xff801234);
}

IN_EACH_FORM(an_infinity_is_stored_under_finite_maths)
{
    static const char share[] = "float share(float x, int n) { return x / n; }";
    expect_result(share, "r = as_int(share(x, zero))", 3, 0x7f800000, "-cl-finite-math-only");
    expect_result(share, "r = as_int(x + as_float(0x7f800000 * one))", 3, 0x7f800000,
                  "-cl-fast-relaxed-math");
}

IN_EACH_FORM(a_float_converts_to_128_bits)
{
    EXPECT_RESULT("float f = x * 0x1p80f; r = ((__int128)-f >> 80) + 10 * ((__uint128_t)f >> 80) +"
                  "((__int128)(f * f) >> 120)",
                  100, 900 - 128);
}
