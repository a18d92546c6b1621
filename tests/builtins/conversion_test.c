/* The convert_ functions and the loads and stores that convert halves. */
#include "tests/builtins/scalars.h"

#include <math.h>

struct conversion {
    const struct scalar *to;
    enum rounding mode;
    bool wraps;
};

enum { MAX_CONVERSIONS = SCALAR_COUNT * 2 * (ROUNDING_COUNT + 1) };

struct conversions {
    struct conversion rules[MAX_CONVERSIONS];
    struct formula formulas[MAX_CONVERSIONS];
    size_t count;
};

/* A mode of ROUNDING_COUNT is the name with no suffix. */
static void add_conversion(struct conversions *list, const struct scalar *from,
                           const struct scalar *to, unsigned width, bool saturates,
                           enum rounding mode)
{
    bool is_plain = mode == ROUNDING_COUNT;
    const char *name =
        test_format("convert_%s%s%s%s(x)", to->name, width == 1 ? "" : test_format("%u", width),
                    saturates ? "_sat" : "", is_plain ? "" : rounding_suffixes[mode]);
    list->formulas[list->count] = (struct formula){name, to};
    list->rules[list->count++] =
        (struct conversion){to,
                            !is_plain         ? mode
                            : to->is_floating ? TO_EVEN
                                              : TO_ZERO,
                            !saturates && !from->is_floating && !to->is_floating};
}

static void check_conversions(const struct conversions *list, const struct scalar *from,
                              unsigned width)
{
    enum { COUNT = 2016 };
    void *samples = scalar_samples(from, COUNT, SPECIALS, 1);
    void **results = evaluate((struct operands){from, COUNT, samples, samples, samples}, width,
                              list->formulas, list->count);
    for (size_t i = 0; i < COUNT; i++) {
        long double x = scalar_get(from, samples, i);
        for (size_t c = 0; c < list->count; c++) {
            struct conversion rule = list->rules[c];
            long double actual = scalar_get(rule.to, results[c], i);
            long double expected = rule.wraps ? scalar_wrap(rule.to, (__int128)x)
                                              : scalar_round(rule.to, x, rule.mode);
            EXPECT_THAT(same_value(actual, expected), "%s of the %s %La gave %La, not %La",
                        list->formulas[c].expression, from->name, x, actual, expected);
        }
    }
}

static void check_all_from(const struct scalar *from)
{
    struct conversions list = {0};
    FOR_SCALARS (to, CHAR, DOUBLE)
        for (int mode = 0; mode <= ROUNDING_COUNT; mode++)
            for (int saturates = 0; saturates <= !to->is_floating; saturates++)
                add_conversion(&list, from, to, 1, saturates, mode);
    check_conversions(&list, from, 1);
}

TEST(converts_integers)
{
    FOR_SCALARS (from, CHAR, ULONG)
        check_all_from(from);
}

TEST(converts_floating_values)
{
    FOR_SCALARS (from, HALF, DOUBLE)
        check_all_from(from);
}

TEST(converts_floating_values_on_sse2, .settings = "WEFT_CPU=sse2")
{
    FOR_SCALARS (from, HALF, DOUBLE)
        check_all_from(from);
}

TEST(converts_vectors)
{
    const unsigned widths[SCALAR_COUNT] = {16, 4, 8, 3, 4, 2, 2, 3, 3, 4, 2};
    FOR_SCALARS (from, CHAR, DOUBLE) {
        struct conversions list = {0};
        unsigned width = widths[from - scalars];
        FOR_SCALARS (to, CHAR, DOUBLE)
            add_conversion(&list, from, to, width, !to->is_floating,
                           (to - scalars + from - scalars) % (ROUNDING_COUNT + 1));
        check_conversions(&list, from, width);
    }
}

enum { HALVES = 1 << 16 };

static cl_half *every_half(void)
{
    cl_half *halves = test_allocate(HALVES * sizeof *halves);
    for (size_t i = 0; i < HALVES; i++)
        halves[i] = i;
    return halves;
}

static void check_half_loads(const char *options)
{
    cl_kernel load = test_kernel(SOURCE(kernel void load(global half * in, global float *out) {
                                     size_t i = get_global_id(0);
                                     out[i] = vload_half(i, in);
                                 }),
                                 options);
    cl_half *halves = every_half();
    float *out = test_allocate(HALVES * sizeof *out);
    TEST_RUN(load, RANGE_1D(HALVES, 0), ARG_IN(halves, HALVES * sizeof *halves),
             ARG_INOUT(out, HALVES * sizeof *out));
    for (size_t i = 0; i < HALVES; i++)
        EXPECT_THAT(same_value(out[i], scalar_get(&scalars[HALF], halves, i)), "%#zx gave %a", i,
                    out[i]);
}

/* The point midway between each half and the next, and the values of `type` on either side of it.
 */
static void *around_half_ties(const struct scalar *type, size_t count)
{
    void *values = test_allocate(count * type->size);
    for (size_t i = 0; i < count; i++) {
        cl_half pair[] = {i / 3, i / 3 + 1};
        long double low = scalar_get(&scalars[HALF], pair, 0),
                    high = scalar_get(&scalars[HALF], pair, 1);
        long double tie = (low + (isinf(high) ? copysignl(65536, high) : high)) / 2;
        long double step = isfinite(tie) ? ldexpl(1, ilogbl(tie) + 1 - type->digits) : 0;
        scalar_set(type, values, i, tie + ((int)(i % 3) - 1) * step);
    }
    return values;
}

static void check_half_stores(const char *options)
{
    const char *source = SOURCE(kernel void store(global T * in, global half * out) {
        size_t i = get_global_id(0);
        vstore_half_rte(in[i], 4 * i, out);
        vstore_half_rtz(in[i], 4 * i + 1, out);
        vstore_half_rtp(in[i], 4 * i + 2, out);
        vstore_half_rtn(in[i], 4 * i + 3, out);
    });
    enum { COUNT = 3 * HALVES, RESULTS = COUNT * ROUNDING_COUNT };
    FOR_SCALARS (type, FLOAT, DOUBLE) {
        void *values = around_half_ties(type, COUNT);
        cl_half *out = test_allocate(RESULTS * sizeof *out);
        TEST_RUN(test_kernel(source_for(type, source), options), RANGE_1D(COUNT, 0),
                 ARG_IN(values, COUNT * type->size), ARG_INOUT(out, RESULTS * sizeof *out));
        for (size_t i = 0; i < RESULTS; i++) {
            long double x = scalar_get(type, values, i / ROUNDING_COUNT);
            enum rounding mode = i % ROUNDING_COUNT;
            EXPECT_THAT(same_value(scalar_get(&scalars[HALF], out, i),
                                   scalar_round(&scalars[HALF], x, mode)),
                        "vstore_half%s(%La) gave %#x", rounding_suffixes[mode], x, out[i]);
        }
    }
}

TEST(loads_and_stores_every_half)
{
    check_half_loads("");
    check_half_stores("");
}

/* Subnormal halves are converted even where subnormal floats are flushed. */
TEST(loads_and_stores_every_half_on_sse2, .settings = "WEFT_CPU=sse2")
{
    check_half_loads("-cl-denorms-are-zero");
    check_half_stores("-cl-denorms-are-zero");
}

TEST(aligned_half_vectors_of_three_take_four_places)
{
    cl_kernel move = test_kernel(SOURCE(kernel void move(constant half * in, global half * out) {
                                     size_t i = get_global_id(0);
                                     vstorea_half3(vload_half3(i, in), i, out);
                                     vstore_half3(vloada_half3(i, in), i, out + 8);
                                 }),
                                 "");
    const cl_half in[] = {1, 2, 3, 4, 5, 6, 7, 8};
    const cl_half expected[] = {1, 2, 3, 0, 4, 5, 6, 0, 1, 2, 3, 5, 6, 7, 0, 0};
    cl_half out[COUNT_OF(expected)] = {0};
    TEST_RUN(move, RANGE_1D(2, 0), ARG_IN(in, sizeof in), ARG_ARRAY(out));
    EXPECT_ARRAY(out, expected, COUNT_OF(expected));
}
