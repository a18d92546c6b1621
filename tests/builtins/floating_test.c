/* The relational, common and geometric functions. */
#include "tests/builtins/scalars.h"

#include <math.h>

#define PI 3.14159265358979323846264338327950288L

static bool is_normal(const struct scalar *type, long double x)
{
    return isfinite(x) && fabsl(x) >= ldexpl(1, type->least_exponent + type->digits - 1);
}

#define RELATIONS(X)                              \
    X("isequal(x, y)", x == y)                    \
    X("isnotequal(x, y)", x != y)                 \
    X("isgreater(x, y)", x > y)                   \
    X("isgreaterequal(x, y)", x >= y)             \
    X("isless(x, y)", x < y)                      \
    X("islessequal(x, y)", x <= y)                \
    X("islessgreater(x, y)", islessgreater(x, y)) \
    X("isordered(x, y)", !isunordered(x, y))      \
    X("isunordered(x, y)", isunordered(x, y))     \
    X("isfinite(x)", isfinite(x))                 \
    X("isinf(x)", isinf(x))                       \
    X("isnan(x)", isnan(x))                       \
    X("isnormal(x)", is_normal(type, x))          \
    X("signbit(x)", signbit(x))

static void check_relations(const struct scalar *type, unsigned width)
{
    const struct scalar *truth = width == 1 ? &scalars[INT] : integer_type(type->size, true);
#define RELATION(expression, value) {expression, truth},
    const struct formula formulas[] = {RELATIONS(RELATION)};
    struct operands operands = sample_operands(type);
    void **results = evaluate(operands, width, formulas, COUNT_OF(formulas));
    for (size_t i = 0; i < operands.count; i++) {
        long double x = scalar_get(type, operands.x, i), y = scalar_get(type, operands.y, i);
#define TRUTH(expression, value) value,
        const bool expected[] = {RELATIONS(TRUTH)};
        for (size_t f = 0; f < COUNT_OF(formulas); f++)
            EXPECT_THAT(scalar_get(truth, results[f], i) == expected[f] * (width == 1 ? 1 : -1),
                        "%s is wrong for %s x %u of %La, %La", formulas[f].expression, type->name,
                        width, x, y);
    }
}

TEST(relations_give_one_or_all_ones)
{
    FOR_SCALARS (type, HALF, DOUBLE) {
        check_relations(type, 1);
        check_relations(type, 3);
    }
}

TEST(any_and_all_test_sign_bits)
{
    const char *source = SOURCE(kernel void signs(global uint * out) {
        uint i = get_global_id(0);
        PASTE(T, 16)
        bits = PASTE(convert_, PASTE(T, 16))(
            (int16)i >> (int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
        PASTE(T, 16) x = bits << (T)(8 * sizeof(T) - 1) | (T)1;
        out[i] = any(x.s0) | any(x.s01) << 1 | any(x.s012) << 2 | any(x.lo.lo) << 3 |
                 any(x.lo) << 4 | any(x) << 5 | all(x.s0) << 8 | all(x.s01) << 9 |
                 all(x.s012) << 10 | all(x.lo.lo) << 11 | all(x.lo) << 12 | all(x) << 13;
    });
    const unsigned widths[] = {1, 2, 3, 4, 8, 16};
    static cl_uint out[1 << 16];
    for (size_t size = 1; size <= sizeof(cl_long); size *= 2) {
        TEST_RUN(test_kernel(source_for(integer_type(size, true), source), ""),
                 RANGE_1D(COUNT_OF(out), 0), ARG_ARRAY(out));
        for (unsigned i = 0; i < COUNT_OF(out); i++) {
            unsigned expected = 0;
            for (size_t w = 0; w < COUNT_OF(widths); w++) {
                unsigned lanes = (1U << widths[w]) - 1;
                expected |= ((i & lanes) != 0) << w | ((i & lanes) == lanes) << (8 + w);
            }
            EXPECT_EQ(out[i], expected);
        }
    }
}

/* `scale` is the magnitude in whose last place the error is counted. */
static bool is_close(const struct scalar *type, long double actual, long double expected,
                     long double scale, int places)
{
    if (places == 0 || !isfinite(expected))
        return actual == expected || (isnan(actual) && isnan(expected));
    long double place =
        fmaxl(ldexpl(fabsl(scale), 1 - type->digits), ldexpl(1, type->least_exponent));
    return fabsl(actual - expected) <= places * place ||
           actual == scalar_round(type, expected, TO_EVEN);
}

static long double smooth(long double t)
{
    t = fminl(fmaxl(t, 0), 1);
    return t * t * (3 - 2 * t);
}

/* An expression, where it is defined, its value, and the scale and size of its error. */
#define COMMON(X)                                                                     \
    X("min(x, y)", isfinite(x) && isfinite(y), fminl(x, y), 0, 0)                     \
    X("max(x, (T)0.5f)", isfinite(x), fmaxl(x, 0.5), 0, 0)                            \
    X("clamp(x, y, z)", !(y > z), fminl(fmaxl(x, y), z), 0, 0)                        \
    X("clamp(x, (T)-1, (T)2)", true, fminl(fmaxl(x, -1), 2), 0, 0)                    \
    X("degrees(x)", fabsl(x) < type->highest / 64, x * 180 / PI, x * 180 / PI, 2)     \
    X("radians(x)", true, x *PI / 180, x * PI / 180, 2)                               \
    X("sign(x)", true, (x > 0) - (x < 0), 0, 0)                                       \
    X("step(y, x)", true, !(x < y), 0, 0)                                             \
    X("mix(x, y, (T)0.25f)", fabsl(x) + fabsl(y) < type->highest, x + (y - x) / 4,    \
      fabsl(x) + fabsl(y), 2)                                                         \
    X("smoothstep((T)-1, (T)3, x)", isfinite(x), smooth((x + 1) / 4), 1, 3)           \
    X("select(x, y, V(PASTE(convert_, M))(isless(x, z)))", true, x < z ? y : x, 0, 0) \
    X("bitselect(x, y, (V(T))-0.0f)", !isnan(y), copysignl(x, y), 0, 0)

static void check_common(const struct scalar *type, unsigned width)
{
#define FORMULA(expression, ...) {expression, type},
    const struct formula formulas[] = {COMMON(FORMULA)};
    struct operands operands = sample_operands(type);
    void **results = evaluate(operands, width, formulas, COUNT_OF(formulas));
    for (size_t i = 0; i < operands.count; i++) {
        long double x = scalar_get(type, operands.x, i), y = scalar_get(type, operands.y, i);
        long double z = scalar_get(type, operands.z, i);
#define RULE(expression, ...) {__VA_ARGS__},
        const struct {
            bool is_defined;
            long double value, scale;
            int places;
        } rules[] = {COMMON(RULE)};
        for (size_t f = 0; f < COUNT_OF(formulas); f++) {
            long double actual = scalar_get(type, results[f], i);
            EXPECT_THAT(!rules[f].is_defined ||
                            is_close(type, actual, rules[f].value, rules[f].scale, rules[f].places),
                        "%s gave %La for %s x %u of %La, %La, %La", formulas[f].expression, actual,
                        type->name, width, x, y, z);
        }
    }
}

TEST(common_functions)
{
    FOR_SCALARS (type, HALF, DOUBLE) {
        check_common(type, 1);
        check_common(type, 4);
    }
}

struct vector {
    long double at[4];
};

static struct vector vector_at(const struct scalar *type, const void *array, size_t start,
                               unsigned width)
{
    struct vector vector = {{0}};
    for (unsigned i = 0; i < width; i++)
        vector.at[i] = scalar_get(type, array, start + i);
    return vector;
}

static long double dot(struct vector p, struct vector q)
{
    return p.at[0] * q.at[0] + p.at[1] * q.at[1] + p.at[2] * q.at[2] + p.at[3] * q.at[3];
}

static struct vector direction(struct vector p)
{
    if (isinf(dot(p, p)))
        for (int i = 0; i < 4; i++)
            p.at[i] = isinf(p.at[i]) ? copysignl(1, p.at[i]) : 0;
    long double length = sqrtl(dot(p, p));
    for (int i = 0; i < 4 && length != 0; i++)
        p.at[i] /= length;
    return p;
}

/* A long double's range holds the squares of all doubles. */
static void check_measures(const struct scalar *type, unsigned width)
{
    const struct formula formulas[] = {{"(V(T))length(x)", type},
                                       {"(V(T))distance(x, y)", type},
                                       {"normalize(x)", type},
                                       {"(V(T))dot(x, y)", type}};
    struct operands operands = sample_operands(type);
    void **results = evaluate(operands, width, formulas, COUNT_OF(formulas));
    for (size_t i = 0; i < operands.count; i++) {
        size_t start = i - i % width;
        struct vector x = vector_at(type, operands.x, start, width), apart = x;
        struct vector y = vector_at(type, operands.y, start, width);
        for (unsigned axis = 0; axis < width; axis++)
            apart.at[axis] -= y.at[axis];
        long double size = sqrtl(dot(x, x) * dot(y, y));
        const long double expected[] = {sqrtl(dot(x, x)), sqrtl(dot(apart, apart)),
                                        direction(x).at[i % width], dot(x, y)};
        const long double scales[] = {expected[0], expected[1], expected[2], size};
        /* Products may overflow on the way to a dot product. */
        for (size_t f = 0; f < COUNT_OF(formulas) - !(size < type->highest); f++) {
            long double actual = scalar_get(type, results[f], i);
            EXPECT_THAT(is_close(type, actual, expected[f], scales[f], 3),
                        "%s of %s x %u gave %La, not %La, at %zu", formulas[f].expression,
                        type->name, width, actual, expected[f], i);
        }
    }
}

TEST(lengths_and_directions_survive_any_magnitude)
{
    FOR_SCALARS (type, HALF, DOUBLE)
        for (unsigned width = 1; width <= 4; width++)
            check_measures(type, width);
}

TEST(cross_products)
{
    const char *source = SOURCE(kernel void products(global float4 * in, global float4 * out) {
        PASTE(T, 4)
        p = PASTE(convert_, PASTE(T, 4))(in[0]), q = PASTE(convert_, PASTE(T, 4))(in[1]);
        out[0] = convert_float4(cross(p, q));
        out[1] = (float4)(convert_float3(cross(q.xyz, p.xyz)), 1);
    });
    const float in[] = {1, 2, 3, 9, -4, 5, 7, 9}, expected[] = {-1, -19, 13, 0, 1, 19, -13, 1};
    FOR_SCALARS (type, HALF, DOUBLE) {
        float out[8] = {0};
        TEST_RUN(test_kernel(source_for(type, source), ""), RANGE_1D(1, 0), ARG_IN(in, sizeof in),
                 ARG_ARRAY(out));
        EXPECT_ARRAY(out, expected, COUNT_OF(expected));
    }
}

TEST(fast_lengths_and_directions)
{
    cl_kernel measure = test_kernel(
        SOURCE(kernel void measure(global float4 * data) {
            float4 p = data[0], zero = data[1];
            data[0] = fast_normalize(p);
            data[1] = (float4)(fast_length(p), fast_distance(p.xy, p.zw), fast_normalize(zero.xy));
        }),
        "");
    float data[8] = {1, 2, -2, -4};
    const float expected[] = {0.2F, 0.4F, -0.4F, -0.8F, 5, sqrtf(45), 0, 0};
    TEST_RUN(measure, RANGE_1D(1, 0), ARG_ARRAY(data));
    for (size_t i = 0; i < COUNT_OF(data); i++)
        EXPECT_NEAR(data[i], expected[i], fabsf(expected[i]) * 8192 * 0x1p-24);
}
