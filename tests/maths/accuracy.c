/* Every maths function against MPFR, on special values and seeded random ones.
 * TEST_MATHS_SAMPLES sets how many of the latter; with -v the largest errors are printed. */
#include "tests/harness/opencl.h"
#include "tests/maths/functions.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    DEFAULT_SAMPLES = 800,
    FUNCTIONS_PER_KERNEL = 8,
    REFERENCE_PRECISION = 120,
    SPECIAL_PAIRS = SPECIAL_VALUES * SPECIAL_VALUES,
    WHOLE_VECTORS = 48, /* a multiple of every width */
};

struct sweep {
    const struct format *format;
    unsigned width;
    const char *options;
    size_t samples, stride;
};

/* Arguments and results travel as doubles, which hold every type exactly. */
struct columns {
    double *x, *y, *z, *result;
};

static double special_integer(size_t index)
{
    static const int values[SPECIAL_VALUES / 2] = {
        0, 1, 2, 3, 4, 15, 24, 40, 127, 150, 277, 1023, 1075, 2098, 4000, 65537, 1 << 30, INT_MAX};
    if (index == 1)
        return INT_MIN;
    return index % 2 ? -values[index / 2] : values[index / 2];
}

static struct arguments special_arguments(const struct sweep *sweep, enum inputs inputs, size_t i)
{
    size_t row = i / SPECIAL_VALUES;
    return (struct arguments){format_special(sweep->format, i % SPECIAL_VALUES),
                              inputs == WITH_INTEGER ? special_integer(row)
                                                     : format_special(sweep->format, row),
                              format_special(sweep->format, (i + 7 * row) % SPECIAL_VALUES)};
}

static struct arguments random_arguments(const struct format *format, enum inputs inputs,
                                         uint64_t *state)
{
    struct arguments a;
    a.x = format_random(format, state);
    a.y = format_random(format, state);
    a.z = format_random(format, state);
    uint64_t choice = test_random(state);
    double spread = (double)(choice >> 11) * 0x1p-52 - 1,
           least_normal = ldexp(2, -format->max_exponent);
    if ((inputs == POWER || inputs == WITH_INTEGER) && choice % 2)
        a.y = spread * (format->max_exponent + format->precision) / log2(fabs(a.x));
    if (inputs == MULTIPLY_ADD && choice % 4 == 0) {
        a.y *= least_normal / a.x;
        a.z *= least_normal;
    }
    if (inputs == MULTIPLY_ADD && choice % 4 == 1)
        a.z = ldexp(-a.x * a.y, choice & 4 ? 0 : (int)(spread * 2.2 * format->precision));
    if (inputs == WITH_INTEGER)
        a.y = (int)(fabs(a.y) < INT_MAX ? a.y : spread * INT_MAX);
    else
        a.y = format_nearest(format, a.y);
    a.z = format_nearest(format, a.z);
    return a;
}

static size_t special_count(const struct function *function)
{
    return function->inputs == UNARY ? SPECIAL_VALUES : SPECIAL_PAIRS;
}

static void fill(const struct sweep *sweep, const struct function *function, struct columns columns,
                 size_t start)
{
    uint64_t state = 1;
    for (size_t i = 0; i < special_count(function) + sweep->samples; i++) {
        struct arguments a = i < special_count(function)
                                 ? special_arguments(sweep, function->inputs, i)
                                 : random_arguments(sweep->format, function->inputs, &state);
        columns.x[start + i] = a.x;
        columns.y[start + i] = a.y;
        columns.z[start + i] = a.z;
    }
}

static char *kernel_source(const struct sweep *sweep, const struct function *functions,
                           size_t count)
{
    const char *width = sweep->width > 1 ? test_format("%u", sweep->width) : "";
    const char *access = sweep->width > 1
                             ? test_format("#define LOAD(p) vload%s(i, p)\n"
                                           "#define STORE(v, p) vstore%s(v, i, p)\n",
                                           width, width)
                             : "#define LOAD(p) (p)[i]\n#define STORE(v, p) (p)[i] = v\n";
    char *source = test_format(
        "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n%s"
        "#define T %s%s\n#define I int%s\n"
        "#define TO_T convert_%s%s\n#define TO_I convert_int%s\n#define TO_D convert_double%s\n"
        "kernel void sweep(global double *xs, global double *ys, global double *zs,\n"
        "                  global double *results) {\n"
        "size_t i = get_global_id(0); T x, y, z, w; I n, k;\n",
        access, sweep->format->name, width, width, sweep->format->name, width, width, width);
    for (size_t f = 0; f < count; f++) {
        size_t start = f * sweep->stride;
        source = test_format("%sx = TO_T(LOAD(xs + %zu)); z = TO_T(LOAD(zs + %zu));\n"
                             "y = TO_T(LOAD(ys + %zu)); n = TO_I(LOAD(ys + %zu));\n"
                             "STORE(TO_D(%s), results + %zu);\n",
                             source, start, start, start, start, functions[f].expression, start);
    }
    return test_format("%s}\n", source);
}

static bool is_subnormal(const struct format *format, double x)
{
    return x != 0 && fabs(x) < ldexp(2, -format->max_exponent);
}

/* Whether a fast form promises anything here. */
static bool is_promised(const struct sweep *sweep, const struct function *function,
                        struct arguments a, mpfr_srcptr exact)
{
    double rounded = format_round(sweep->format, exact);
    double y = function->inputs == UNARY ? 0 : a.y;
    bool finite_only = sweep->options[0] != '\0';
    if (finite_only && !(isfinite(a.x) && isfinite(y) && isfinite(rounded)))
        return false;
    /* A result that close to the least normal number may come out below it, and be flushed. */
    return !is_subnormal(sweep->format, a.x) && !is_subnormal(sweep->format, y) &&
           !is_subnormal(sweep->format, rounded * 0.999) &&
           !(function->limit && isfinite(a.x) && fabs(a.x) > function->limit);
}

/* Infinite for a wrong special value, or any difference in a result that must be exact. */
static double error_of(const struct sweep *sweep, const struct function *function, double actual,
                       mpfr_srcptr exact, double allowed)
{
    const struct format *format = function->is_integer ? &double_format : sweep->format;
    double rounded = format_round(format, exact);
    if (isnan(rounded) || isnan(actual))
        return isnan(rounded) && isnan(actual) ? 0 : INFINITY;
    bool any_zero = function->any_zero || sweep->options[0] != '\0';
    if (actual == rounded && (allowed == 0 || !isfinite(actual) || actual == 0))
        return any_zero || !signbit(actual) == !signbit(rounded) ? 0 : INFINITY;
    if (allowed == 0 || !mpfr_regular_p(exact))
        return INFINITY;
    double error = format_error(format, actual, exact);
    bool is_close = fabs(actual - rounded) <= function->absolute * format_unit(format, 1);
    return error > allowed && is_close ? 0 : error;
}

static void check(const struct sweep *sweep, const struct function *function,
                  struct columns columns, size_t start)
{
    double worst = 0;
    mpfr_t exact;
    mpfr_init2(exact, REFERENCE_PRECISION);
    for (size_t i = start; i < start + special_count(function) + sweep->samples; i++) {
        struct arguments a = {columns.x[i], columns.y[i], columns.z[i]};
        function_exact(function, exact, a, sweep->format);
        if (function->is_fast && !is_promised(sweep, function, a, exact))
            continue;
        double allowed = sweep->format == &half_format ? function->half_ulps : function->ulps;
        if (isfinite(a.x))
            allowed += floor(function->ulps_per_unit * fmin(fabs(a.x), 128));
        double error = error_of(sweep, function, columns.result[i], exact, allowed);
        EXPECT_THAT(error <= allowed, "%s %s with x = %a, y = %a, z = %a is %a, not %a: %g ulp",
                    sweep->format->name, function->expression, a.x, a.y, a.z, columns.result[i],
                    mpfr_get_d(exact, MPFR_RNDN), error);
        worst = fmax(worst, error);
    }
    mpfr_clear(exact);
    printf("%s %s: %.2f ulp\n", sweep->format->name, function->expression, worst);
}

static void run_sweep(const struct function_list *list, const struct format *format, unsigned width,
                      const char *options)
{
    const char *setting = getenv("TEST_MATHS_SAMPLES");
    struct sweep sweep = {format, width, options,
                          setting ? strtoul(setting, NULL, 10) : DEFAULT_SAMPLES, 0};
    sweep.stride = ((SPECIAL_PAIRS + sweep.samples) / WHOLE_VECTORS + 1) * WHOLE_VECTORS;
    size_t size = FUNCTIONS_PER_KERNEL * sweep.stride * sizeof(double);
    struct columns columns = {test_allocate(size), test_allocate(size), test_allocate(size),
                              test_allocate(size)};
    for (size_t first = 0; first < list->count; first += FUNCTIONS_PER_KERNEL) {
        const struct function *functions = list->items + first;
        size_t count =
            list->count - first < FUNCTIONS_PER_KERNEL ? list->count - first : FUNCTIONS_PER_KERNEL;
        test_note("in the kernel that starts with %s", functions->expression);
        for (size_t f = 0; f < count; f++)
            fill(&sweep, &functions[f], columns, f * sweep.stride);
        TEST_RUN(test_kernel(kernel_source(&sweep, functions, count), options),
                 RANGE_1D(sweep.stride / width, 0), ARG_IN(columns.x, size),
                 ARG_IN(columns.y, size), ARG_IN(columns.z, size), ARG_INOUT(columns.result, size));
        for (size_t f = 0; f < count; f++)
            check(&sweep, &functions[f], columns, f * sweep.stride);
    }
}

#define WITHOUT_FMA "WEFT_CPU=sse2"
#define UNWIDENED "WEFT_VECTOR_WIDTH=1"

#define SWEEP(name, environment, functions, type, width, options)          \
    TEST(name, .settings = environment, .seconds = 600)                    \
    {                                                                      \
        run_sweep(&functions##_functions, &type##_format, width, options); \
    }

SWEEP(half_maths, "", accurate, half, 1, "")
SWEEP(float_maths, "", accurate, float, 1, "")
SWEEP(double_maths, "", accurate, double, 1, "")
SWEEP(native_maths, "", native, float, 1, "")
SWEEP(relaxed_maths, "", relaxed, float, 1, "-cl-fast-relaxed-math")

SWEEP(float_maths_unwidened, UNWIDENED, accurate, float, 1, "")
SWEEP(double_maths_unwidened, UNWIDENED, accurate, double, 1, "")
SWEEP(float4_maths_unwidened, UNWIDENED, accurate, float, 4, "")
SWEEP(double3_maths_unwidened, UNWIDENED, accurate, double, 3, "")

#ifdef __x86_64__
SWEEP(half_maths_without_fma, WITHOUT_FMA " " UNWIDENED, accurate, half, 1, "")
SWEEP(float_maths_without_fma, WITHOUT_FMA, accurate, float, 1, "")
SWEEP(double_maths_without_fma, WITHOUT_FMA, accurate, double, 1, "")
SWEEP(native_maths_without_fma, WITHOUT_FMA, native, float, 1, "")
#endif
