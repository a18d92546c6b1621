#include "tests/maths/functions.h"

#include "tests/harness/test.h"

#include <limits.h>
#include <math.h>

/* Holds any sum of a double and a product of two. */
enum { EXACT_PRECISION = 4400, QUOTIENT_MODULUS = 128 };

#define VALUE(name, value)    \
    MPFR_DECL_INIT(name, 53); \
    mpfr_set_d(name, value, MPFR_RNDN)

#define GENERAL(name)                                     \
    static void name(mpfr_ptr result, struct arguments a, \
                     __attribute__((unused)) const struct format *format)

/* For what the C library, or plain arithmetic on doubles, gives exactly. */
#define EXACTLY(name, value)                  \
    GENERAL(name)                             \
    {                                         \
        mpfr_set_d(result, value, MPFR_RNDN); \
    }

static bool is_ordinary(double x)
{
    return isfinite(x) && x != 0;
}

static double by_magnitude(double x, double y, bool larger)
{
    if (fabs(x) < fabs(y))
        return larger ? y : x;
    if (fabs(y) < fabs(x))
        return larger ? x : y;
    return larger ? fmax(x, y) : fmin(x, y);
}

static double next_after(double x, double y, const struct format *format)
{
    if (isnan(x) || isnan(y) || x == y)
        return x == y ? y : NAN;
    if (x == 0)
        return copysign(format_unit(format, 0), y);
    if (isinf(x))
        return copysign(ldexp(2 - format_unit(format, 1), format->max_exponent), x);
    if ((x < y) == (x > 0))
        return x + copysign(format_unit(format, fabs(x)), x);
    return copysign(fabs(x) - format_unit(format, nextafter(fabs(x), 0)), x);
}

static double fraction_of(double x, const struct format *format)
{
    if (x == 0 || isinf(x))
        return copysign(0, x);
    return isnan(x) ? x : fmin(x - floor(x), 1 - format_unit(format, 0.5));
}

static double sign_of_gamma(double x)
{
    if (x > 0)
        return 1;
    if (x == floor(x))
        return 0;
    return fmod(floor(x), 2) == 0 ? 1 : -1;
}

EXACTLY(exact_fabs, fabs(a.x))
EXACTLY(exact_copysign, copysign(a.x, a.y))
EXACTLY(exact_logb, logb(a.x))
EXACTLY(exact_ilogb, isnan(a.x) || isinf(a.x) ? INT_MAX : a.x == 0 ? INT_MIN : ilogb(a.x))
EXACTLY(exact_maxmag, by_magnitude(a.x, a.y, true))
EXACTLY(exact_minmag, by_magnitude(a.x, a.y, false))
EXACTLY(exact_nextafter, next_after(a.x, a.y, format))
EXACTLY(exact_fract, fraction_of(a.x, format))
EXACTLY(exact_modf, modf(a.x, &a.z))
EXACTLY(frexp_fraction, is_ordinary(a.x) ? ldexp(a.x, -1 - ilogb(a.x)) : a.x)
EXACTLY(frexp_exponent, is_ordinary(a.x) ? ilogb(a.x) + 1 : 0)
EXACTLY(gamma_sign, isfinite(a.x) ? sign_of_gamma(a.x) : 0)

GENERAL(exact_fma)
{
    VALUE(x, a.x);
    VALUE(y, a.y);
    VALUE(z, a.z);
    mpfr_set_prec(result, EXACT_PRECISION);
    mpfr_fma(result, x, y, z, MPFR_RNDN);
}

GENERAL(exact_ldexp)
{
    VALUE(x, a.x);
    mpfr_mul_2si(result, x, (long)a.y, MPFR_RNDN);
}

GENERAL(exact_rootn)
{
    VALUE(x, a.x);
    mpfr_rootn_si(result, x, (long)a.y, MPFR_RNDN);
}

GENERAL(exact_powr)
{
    VALUE(x, a.x);
    VALUE(y, a.y);
    if (isnan(a.y))
        mpfr_set_nan(result);
    else
        mpfr_powr(result, x, y, MPFR_RNDN);
}

/* Unlike MPFR's, OpenCL's is infinite at -0. */
GENERAL(exact_rsqrt)
{
    VALUE(x, a.x);
    mpfr_sqrt(result, x, MPFR_RNDN);
    mpfr_ui_div(result, 1, result, MPFR_RNDN);
}

GENERAL(exact_reciprocal)
{
    VALUE(x, a.x);
    mpfr_ui_div(result, 1, x, MPFR_RNDN);
}

GENERAL(exact_lgamma)
{
    VALUE(x, a.x);
    int sign;
    mpfr_lgamma(result, &sign, x, MPFR_RNDN);
}

GENERAL(remquo_quotient)
{
    VALUE(x, a.x);
    VALUE(y, a.y);
    long quotient = 0;
    mpfr_remquo(result, &quotient, x, y, MPFR_RNDN);
    mpfr_set_si(result, mpfr_nan_p(result) ? 0 : quotient % QUOTIENT_MODULUS, MPFR_RNDN);
}

#define ONE(name, single, half) {#name "(x)", UNARY, single, half, .unary = mpfr_##name}
#define TWO(name, single, half) {#name "(x, y)", BINARY, single, half, .binary = mpfr_##name}

static const struct function accurate[] = {
    ONE(acos, 4, 2),
    ONE(acosh, 4, 2),
    ONE(acospi, 5, 2),
    ONE(asin, 4, 2),
    ONE(asinh, 4, 2),
    ONE(asinpi, 5, 2),
    ONE(atan, 5, 2),
    ONE(atanh, 5, 2),
    ONE(atanpi, 5, 2),
    TWO(atan2, 6, 2),
    TWO(atan2pi, 6, 2),
    ONE(cbrt, 2, 2),
    ONE(cos, 4, 2),
    ONE(cosh, 4, 2),
    ONE(cospi, 4, 2),
    ONE(erf, 16, 4),
    ONE(erfc, 16, 4),
    ONE(exp, 3, 2),
    ONE(exp2, 3, 2),
    ONE(exp10, 3, 2),
    ONE(expm1, 3, 2),
    TWO(fmod, 0, 0),
    TWO(hypot, 4, 2),
    ONE(log, 3, 2),
    ONE(log2, 3, 2),
    ONE(log10, 3, 2),
    ONE(log1p, 2, 2),
    TWO(remainder, 0, 0),
    ONE(rint, 0, 0),
    ONE(sin, 4, 2),
    ONE(sinh, 4, 2),
    ONE(sinpi, 4, 2),
    ONE(sqrt, 0, 0),
    ONE(tan, 5, 2),
    ONE(tanh, 5, 2),
    ONE(tanpi, 6, 2),
    {"ceil(x)", .unary = mpfr_rint_ceil},
    {"copysign(x, y)", BINARY, .general = exact_copysign},
    {"fabs(x)", .general = exact_fabs},
    {"fdim(x, y)", BINARY, .binary = mpfr_dim},
    {"floor(x)", .unary = mpfr_rint_floor},
    {"fma(x, y, z)", MULTIPLY_ADD, .general = exact_fma},
    {"fmax(x, y)", BINARY, .binary = mpfr_max, .any_zero = true},
    {"fmin(x, y)", BINARY, .binary = mpfr_min, .any_zero = true},
    {"fract(x, &w)", .general = exact_fract},
    {"(fract(x, &w), w)", .unary = mpfr_rint_floor},
    {"frexp(x, &k)", .general = frexp_fraction},
    {"(frexp(x, &k), k)", .general = frexp_exponent, .is_integer = true},
    {"ilogb(x)", .general = exact_ilogb, .is_integer = true},
    {"ldexp(x, n)", WITH_INTEGER, .general = exact_ldexp},
    /* The specification sets no bound. This one is loose only near the zeros at negative x. */
    {"lgamma(x)", UNARY, 16, 2, .general = exact_lgamma, .absolute = 16},
    {"(lgamma_r(isfinite(x) ? x : 0, &k), k)", .general = gamma_sign, .is_integer = true},
    {"logb(x)", .general = exact_logb},
    {"mad(x, y, (T)-0.0f)", BINARY, .binary = mpfr_mul},
    {"maxmag(x, y)", BINARY, .general = exact_maxmag, .any_zero = true},
    {"minmag(x, y)", BINARY, .general = exact_minmag, .any_zero = true},
    {"modf(x, &w)", .general = exact_modf},
    {"(modf(x, &w), w)", .unary = mpfr_rint_trunc},
    {"nextafter(x, y)", BINARY, .general = exact_nextafter},
    {"pow(x, y)", POWER, 16, 4, .binary = mpfr_pow},
    {"pown(x, n)", WITH_INTEGER, 16, 4, .binary = mpfr_pow},
    {"powr(x, y)", POWER, 16, 4, .general = exact_powr},
    {"remquo(x, y, &k)", BINARY, .binary = mpfr_remainder},
    {"(remquo(x, y, &k), k)", BINARY, .general = remquo_quotient, .is_integer = true},
    {"rootn(x, n)", WITH_INTEGER, 16, 4, .general = exact_rootn},
    {"round(x)", .unary = mpfr_rint_round},
    {"rsqrt(x)", UNARY, 2, 1, .general = exact_rsqrt},
    {"sincos(x, &w)", UNARY, 4, 2, .unary = mpfr_sin},
    {"(sincos(x, &w), w)", UNARY, 4, 2, .unary = mpfr_cos},
    {"tgamma(x)", UNARY, 16, 4, .unary = mpfr_gamma},
    {"trunc(x)", .unary = mpfr_rint_trunc},
};

/* The specification leaves native_ open and gives half_ 8192. These are what the manual says. */
#define FAST(name, inputs, ulps, ...)                             \
    {"native_" name, inputs, ulps, .is_fast = true, __VA_ARGS__}, \
    {                                                             \
        "half_" name, inputs, ulps, .is_fast = true, __VA_ARGS__  \
    }

static const struct function native[] = {
    FAST("cos(x)", UNARY, 4, .unary = mpfr_cos, .limit = 0x1p17),
    FAST("sin(x)", UNARY, 4, .unary = mpfr_sin, .limit = 0x1p17),
    FAST("tan(x)", UNARY, 5, .unary = mpfr_tan, .limit = 0x1p17),
    FAST("exp(x)", UNARY, 3, .unary = mpfr_exp, .ulps_per_unit = 2),
    FAST("exp2(x)", UNARY, 3, .unary = mpfr_exp2),
    FAST("exp10(x)", UNARY, 3, .unary = mpfr_exp10, .ulps_per_unit = 5),
    FAST("log(x)", UNARY, 6, .unary = mpfr_log),
    FAST("log2(x)", UNARY, 6, .unary = mpfr_log2),
    FAST("log10(x)", UNARY, 6, .unary = mpfr_log10),
    FAST("powr(x, y)", POWER, 1024, .general = exact_powr),
    FAST("divide(x, y)", BINARY, 0, .binary = mpfr_div),
    FAST("recip(x)", UNARY, 0, .general = exact_reciprocal),
    FAST("sqrt(x)", UNARY, 0, .unary = mpfr_sqrt),
    FAST("rsqrt(x)", UNARY, 8, .general = exact_rsqrt),
};

/* The functions that -cl-fast-relaxed-math changes, with bounds no wider than the specification's.
 */
static const struct function relaxed[] = {
    {"cos(x)", UNARY, 4, .unary = mpfr_cos, .is_fast = true, .limit = 0x1p17},
    {"sin(x)", UNARY, 4, .unary = mpfr_sin, .is_fast = true, .limit = 0x1p17},
    {"tan(x)", UNARY, 5, .unary = mpfr_tan, .is_fast = true, .limit = 0x1p17},
    {"exp(x)", UNARY, 3, .unary = mpfr_exp, .is_fast = true, .ulps_per_unit = 2},
    {"exp2(x)", UNARY, 3, .unary = mpfr_exp2, .is_fast = true},
    {"exp10(x)", UNARY, 3, .unary = mpfr_exp10, .is_fast = true, .ulps_per_unit = 5},
    {"log(x)", UNARY, 3, .unary = mpfr_log, .is_fast = true, .absolute = 2},
    {"log2(x)", UNARY, 3, .unary = mpfr_log2, .is_fast = true, .absolute = 2},
    {"log10(x)", UNARY, 3, .unary = mpfr_log10, .is_fast = true, .absolute = 2},
    {"pow(x, y)", POWER, 1024, .binary = mpfr_pow, .is_fast = true},
    {"pown(x, n)", WITH_INTEGER, 1024, .binary = mpfr_pow, .is_fast = true},
    {"powr(x, y)", POWER, 1024, .general = exact_powr, .is_fast = true},
    {"rootn(x, n)", WITH_INTEGER, 1024, .general = exact_rootn, .is_fast = true},
};

const struct function_list accurate_functions = {accurate, COUNT_OF(accurate)};
const struct function_list native_functions = {native, COUNT_OF(native)};
const struct function_list relaxed_functions = {relaxed, COUNT_OF(relaxed)};

void function_exact(const struct function *function, mpfr_ptr result, struct arguments arguments,
                    const struct format *format)
{
    VALUE(x, arguments.x);
    VALUE(y, arguments.y);
    if (function->unary)
        function->unary(result, x, MPFR_RNDN);
    else if (function->binary)
        function->binary(result, x, y, MPFR_RNDN);
    else
        function->general(result, arguments, format);
}
