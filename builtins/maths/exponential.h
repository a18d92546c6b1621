/* e^x as 2^n * e^r, where n is the integer nearest to x / ln 2. */
#ifndef WEFT_BUILTINS_MATHS_EXPONENTIAL_H
#define WEFT_BUILTINS_MATHS_EXPONENTIAL_H

#include "builtins/maths/real.h"

/* The high parts end in zeros, so their product with any exponent is exact without FMA. */
#define LN2_HIGH PICK(0x1.62e4p-1f, 0x1.62e42fefa4p-1)
#define LN2_LOW PICK(0x1.7f7d1cp-20f, -0x1.8432a1b0e2634p-43)
#define LOG10_2_HIGH PICK(0x1.344p-2f, 0x1.34413509f8p-2)
#define LOG10_2_LOW PICK(0x1.3509f8p-18f, -0x1.80433b83b532ap-44)

/* Past this e^x is 0 or infinite. */
#define EXP_LIMIT PICK(105.0f, 750.0)

/* Leaves n + 2 * BIAS in the low bits, ready for power_over. */
#define EXPONENT_SHIFTER (SHIFTER + 2 * BIAS)

struct reduced {
    real shifted; /* n + EXPONENT_SHIFTER */
    real rest;
};

HELPER real within(real x, real limit)
{
    return at_most(at_least(x, -limit), limit);
}

/* Takes multiples of high + low, whose reciprocal is `inverse`. */
HELPER struct reduced reduce_by(real x, real inverse, real high, real low)
{
    real shifted = madd(x, inverse, EXPONENT_SHIFTER), n = shifted - EXPONENT_SHIFTER;
    return (struct reduced){shifted, madd(n, -low, madd(n, -high, x))};
}

HELPER struct reduced reduce_by_ln2(real x)
{
    return reduce_by(x, REAL(M_LOG2E), LN2_HIGH, LN2_LOW);
}

/* 2^n / divisor, where the divisor is a power of two that brings it into the normal range. */
HELPER real power_over(real shifted, real divisor)
{
    return from_bits((bits_of(shifted) << FRACTION_BITS) - bits_of(divisor));
}

/* y * 2^n, where n has the sign of x. Only the second product rounds, overflows or underflows. */
HELPER real scale(real y, real shifted, real x)
{
    real part = is_negative(x) ? PICK(0x1p-40f, 0x1p-100) : PICK(0x1p40f, 0x1p100);
    return y * power_over(shifted, part) * part;
}

HELPER real exp_near_zero(real r)
{
    return madd(POLYNOMIAL(r, exp_terms), r, REAL(1));
}

HELPER real exp_of_pair(struct pair x)
{
    struct reduced reduced = reduce_by_ln2(within(x.high, EXP_LIMIT));
    real low = magnitude(x.high) < EXP_LIMIT ? x.low : 0;
    return scale(exp_near_zero(reduced.rest + low), reduced.shifted, x.high);
}

/* e^r - 1 */
HELPER real expm1_near_zero(real r)
{
    return madd(POLYNOMIAL(r, expm1_terms), r * r, r);
}

/* For an x that is far from overflow and underflow. */
HELPER real moderate_expm1(real x)
{
    struct reduced reduced = reduce_by_ln2(x);
    real power = power_over(reduced.shifted, 1);
    return madd(expm1_near_zero(reduced.rest), power, power - 1);
}

#if !IS_DOUBLE
/* Flushes subnormal results. Rounding down makes one multiplication enough for the whole range. */
HELPER float fast_exp2(float x)
{
    x = at_most(at_least(x, -127), 128);
    float n = integer_below(x), r = x - n;
    float power = from_bits(bits_of(n + (SHIFTER + BIAS)) << FRACTION_BITS);
    return madd(POLYNOMIAL(r, exp2_fraction_terms), r, 1.0f) * power;
}
#endif

#endif
