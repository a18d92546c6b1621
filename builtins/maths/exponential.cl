/* Exponentials and hyperbolic functions. */
#include "builtins/maths/exponential.h"

#define LOG2_10 REAL(M_LN10 / M_LN2)

ELEMENTWISE real exp2(real x)
{
    RELAXED_FORM(fast_exp2(x));
    x = within(x, PICK(152, 1080));
    real shifted = x + EXPONENT_SHIFTER, r = x - (shifted - EXPONENT_SHIFTER);
    return scale(madd(POLYNOMIAL(r, exp2_terms), r, REAL(1)), shifted, x);
}

ELEMENTWISE real exp(real x)
{
    RELAXED_FORM(fast_exp2(x * REAL(M_LOG2E)));
    struct reduced reduced = reduce_by_ln2(within(x, EXP_LIMIT));
    return scale(exp_near_zero(reduced.rest), reduced.shifted, x);
}

ELEMENTWISE real exp10(real x)
{
    RELAXED_FORM(fast_exp2(x * LOG2_10));
    struct reduced reduced =
        reduce_by(within(x, PICK(46, 325)), LOG2_10, LOG10_2_HIGH, LOG10_2_LOW);
    real r = reduced.rest;
    return scale(madd(POLYNOMIAL(r, exp10_terms), r, REAL(1)), reduced.shifted, x);
}

/* Past this e^-x is lost beside 1, and beside e^x even when multiplied by HEADROOM twice. */
#define SATURATION 48
/* Past this even e^x / 2 is infinite. */
#define OVERFLOWED PICK(90, 712)
/* Large powers of two are divided by this, so that only the last product can overflow. */
#define HEADROOM REAL(256)

HELPER real headroom_for(real x)
{
    return x > SATURATION ? HEADROOM : 1;
}

ELEMENTWISE real expm1(real x)
{
    struct reduced reduced = reduce_by_ln2(at_most(at_least(x, -SATURATION), OVERFLOWED));
    real headroom = headroom_for(x), power = power_over(reduced.shifted, headroom);
    return with_sign(madd(expm1_near_zero(reduced.rest), power, power - 1) * headroom, x);
}

/* With a = 2^(n - 1) and b = 2^(-n - 1), cosh x = (a + b) cosh r + (a - b) sinh r, and sinh x is
 * the same with b negated. */
HELPER real hyperbolic(real x, real sign_of_b)
{
    struct reduced reduced = reduce_by_ln2(at_most(x, OVERFLOWED));
    real headroom = headroom_for(x), a = power_over(reduced.shifted, 2 * headroom);
    real b = sign_of_b * from_bits(2 * bits_of(0.5f) - bits_of(a));
    real r = reduced.rest, square = r * r;
    real odd = madd(POLYNOMIAL(square, sinh_terms), r * square, r);
    real even = POLYNOMIAL(square, cosh_terms) * square;
    return (madd(a - b, odd, (a + b) * even) + (a + b)) * headroom;
}

ELEMENTWISE real cosh(real x)
{
    return hyperbolic(magnitude(x), 1);
}

ELEMENTWISE real sinh(real x)
{
    return with_sign(hyperbolic(magnitude(x), -1), x);
}

ELEMENTWISE real tanh(real x)
{
    real e = moderate_expm1(at_most(2 * magnitude(x), SATURATION));
    return with_sign(e / (e + 2), x);
}

#if !IS_DOUBLE
ELEMENTWISE float native_exp2(float x)
{
    return fast_exp2(x);
}
ELEMENTWISE float native_exp(float x)
{
    return fast_exp2(x * M_LOG2E_F);
}
ELEMENTWISE float native_exp10(float x)
{
    return fast_exp2(x * LOG2_10);
}
#endif
