/* The error and gamma functions. */
#include "builtins/maths/logarithm.h"

/* 1 - e^(-x * polynomial) has the right shape both near 0 and far from it. */
ELEMENTWISE real erf(real x)
{
    real a = at_most(magnitude(x), PICK(4, 6));
    return with_sign(moderate_expm1(-a * POLYNOMIAL(a, erf_terms)), x);
}

ELEMENTWISE real erfc(real x)
{
    real a = at_most(magnitude(x), PICK(10.25f, 27.5)), square = a * a;
    real scaled = POLYNOMIAL((a - 3) / (a + 3), erfc_terms) / madd(a, REAL(2), REAL(1));
    real tail = scaled * exp_of_pair((struct pair){-square, residue(-a, a, square)});
    return x < 0 ? 2 - tail : x == 0 ? 1 : tail;
}

BUILTIN real __libclc_lgamma_r(real x, private int *sign);

/* libclc's is wrong at minus infinity and for tiny floats, and gives the poles a sign. */
ELEMENTWISE real lgamma_r(real x, private int *sign)
{
    int found_sign;
    real result = __libclc_lgamma_r(x, &found_sign);
    if (magnitude(x) < REAL(0x1p-60)) {
        result = -log(magnitude(x));
        found_sign = x < 0 ? -1 : 1;
    }
    bool is_pole = x <= 0 && nearest_integer(x) == x;
    *sign = is_pole ? 0 : found_sign;
    return is_pole ? INFINITE : result;
}

ELEMENTWISE real lgamma(real x)
{
    int sign;
    return lgamma_r(x, &sign);
}

#if IS_DOUBLE

#define STIRLING_FROM 16

/* Steps from gamma(1 + r) by factors that are exact, so small factorials are too. */
HELPER double gamma_by_recurrence(double x)
{
    double n = nearest_integer(x), r = x - n, product = 1;
    double count = magnitude(n - 1), step = n > 0 ? 1 : -1, factor = n > 0 ? r + 1 : r;
    for (; count > 0; count--, factor += step)
        product *= factor;
    double reciprocal = madd(POLYNOMIAL(r, gamma_terms), r, 1.0);
    return n > 0 ? product / reciprocal : 1 / (product * reciprocal);
}

/* Stirling's formula, reflected for a negative x. The power is applied in two halves, because it
 * overflows before the result does. */
HELPER double gamma_by_stirling(double x)
{
    double a = at_most(magnitude(x), 200), exponent = a - 0.5;
    struct pair logarithm = precise_log(a);
    double product = exponent * logarithm.high;
    struct pair sum = exact_sum(product, -a);
    double low =
        sum.low + madd(exponent, logarithm.low, residue(exponent, logarithm.high, -product));
    double half_sign = with_sign(0.5, x);
    double power = exp_of_pair((struct pair){half_sign * sum.high, half_sign * low});
    double series = POLYNOMIAL(1 / a, stirling_terms);
    return power * (x < 0 ? PI / (a * sinpi(x) * series) : series) * power;
}

ELEMENTWISE double tgamma(double x)
{
    double result = magnitude(x) < STIRLING_FROM ? gamma_by_recurrence(x) : gamma_by_stirling(x);
    result = x < 0 && nearest_integer(x) == x ? INVALID : result;
    return x == 0 ? 1 / x : result;
}

ELEMENTWISE float tgamma(float x)
{
    return (float)tgamma((double)x);
}

#endif
