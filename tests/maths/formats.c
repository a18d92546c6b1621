#include "tests/maths/formats.h"

#include "tests/harness/support.h"

#include <math.h>

const struct format half_format = {"half", 11, 15};
const struct format float_format = {"float", 24, 127};
const struct format double_format = {"double", 53, 1023};

static long last_place(const struct format *format, long exponent)
{
    long least = 1 - format->max_exponent;
    return (exponent > least ? exponent : least) - (format->precision - 1);
}

static double with_overflow(const struct format *format, double x)
{
    return isfinite(x) && ilogb(x) > format->max_exponent ? copysign(INFINITY, x) : x;
}

double format_round(const struct format *format, mpfr_srcptr exact)
{
    if (!mpfr_regular_p(exact))
        return mpfr_get_d(exact, MPFR_RNDN);
    long place = last_place(format, mpfr_get_exp(exact) - 1);
    mpfr_t rounded;
    mpfr_init2(rounded, mpfr_get_prec(exact));
    mpfr_mul_2si(rounded, exact, -place, MPFR_RNDN);
    mpfr_rint(rounded, rounded, MPFR_RNDN);
    mpfr_mul_2si(rounded, rounded, place, MPFR_RNDN);
    double result = mpfr_get_d(rounded, MPFR_RNDN);
    mpfr_clear(rounded);
    return with_overflow(format, result);
}

double format_unit(const struct format *format, double x)
{
    return ldexp(1, (int)last_place(format, ilogb(x)));
}

double format_nearest(const struct format *format, double x)
{
    if (!isfinite(x))
        return x;
    double unit = format_unit(format, x);
    return with_overflow(format, nearbyint(x / unit) * unit);
}

double format_error(const struct format *format, double actual, mpfr_srcptr exact)
{
    MPFR_DECL_INIT(error, 64);
    if (isinf(actual))
        mpfr_set_si_2exp(error, actual < 0 ? -1 : 1, format->max_exponent + 1, MPFR_RNDN);
    else
        mpfr_set_d(error, actual, MPFR_RNDN);
    mpfr_sub(error, error, exact, MPFR_RNDN);
    mpfr_mul_2si(error, error, -last_place(format, mpfr_get_exp(exact) - 1), MPFR_RNDN);
    return fabs(mpfr_get_d(error, MPFR_RNDN));
}

double format_special(const struct format *format, size_t index)
{
    double normal = ldexp(1, 1 - format->max_exponent), least = format_unit(format, 0);
    double epsilon = format_unit(format, 1), largest = ldexp(2 - epsilon, format->max_exponent);
    const double values[SPECIAL_VALUES / 2] = {0,
                                               INFINITY,
                                               NAN,
                                               least,
                                               normal - least,
                                               normal,
                                               largest,
                                               0.25,
                                               0.5 - epsilon / 4,
                                               0.5,
                                               1 - epsilon / 2,
                                               1,
                                               1 + epsilon,
                                               2,
                                               2.5,
                                               3,
                                               1 / epsilon - 0.5,
                                               1 / epsilon + 1};
    return index % 2 ? -values[index / 2] : values[index / 2];
}

static double uniform(uint64_t *state)
{
    return (double)(test_random(state) >> 11) * 0x1p-53;
}

static double power_between(uint64_t *state, int low, int high)
{
    return ldexp(1, low + (int)(test_random(state) % (uint64_t)(high - low + 1)));
}

static double random_magnitude(const struct format *format, uint64_t *state)
{
    int top = format->max_exponent, bits = format->precision;
    double u = uniform(state);
    switch (test_random(state) % 8) {
    case 0:
    case 1: return (1 + u) * power_between(state, 2 - top - bits, top);
    case 2: return (1 + u) * power_between(state, -bits, bits);
    case 3: return 1 + (u - 0.5) * power_between(state, -bits, 0);
    case 4: return u * (top + bits + 2);
    case 5: return M_PI_2 * floor(u * power_between(state, 0, 26));
    case 6: return u * 8;
    default: return u * 1.5;
    }
}

double format_random(const struct format *format, uint64_t *state)
{
    double x = format_nearest(format, random_magnitude(format, state));
    return test_random(state) % 3 ? x : -x;
}
