/* Sine, cosine and tangent, in radians and in half turns. */
#include "builtins/maths/real.h"

/* Above this the argument is reduced by the slow path. */
#define LARGE_ANGLE PICK(0x1p17f, 0x1p22)

/* An angle from -pi/2 to pi/2 with the sine of (x + half_turns * pi), for x > 1. */
COLD double __weft_reduce_large_angle(double x, double half_turns);

HELPER real reduce_large(real x, double half_turns)
{
    return (real)__weft_reduce_large_angle((double)x, half_turns);
}

/* x - n * pi, where 2n is an integer. Without FMA the parts of pi are short, for exact products. */
HELPER real subtract_half_turns(real x, real n)
{
    if (__weft_has_fma()) {
        x = madd(n, PICK(-0x1.921fb6p+1f, -0x1.921fb54442d18p+1), x);
        x = madd(n, PICK(0x1.777a5cp-24f, -0x1.1a62633145c07p-53), x);
        return madd(n, PICK(0x1.ee59dap-49f, 0x1.f1976b7ed8fbcp-109), x);
    }
#if IS_DOUBLE
    x = x - n * 0x1.921fb548p+1 + n * 0x1.de973dc8p-30;
    return x + n * 0x1.9d9cceb8p-61 + n * 0x1.1fc8f8cbb5bf7p-92;
#else
    return (float)((double)x - (double)n * 0x1.921fb544p+1 - (double)n * 0x1.0b4611a626331p-33);
#endif
}

HELPER real negate_if_odd(real x, real shifted)
{
    return flip(x, bits_of(shifted) << SIGN_SHIFT);
}

/* For x >= 0, an angle from -pi/2 to pi/2 whose sine is sin x. */
HELPER real angle_for_sin(real x)
{
    real shifted = madd(x, REAL(M_1_PI), SHIFTER);
    return negate_if_odd(subtract_half_turns(x, shifted - SHIFTER), shifted);
}

/* Likewise, whose sine is cos x. */
HELPER real angle_for_cos(real x)
{
    real shifted = madd(x, REAL(M_1_PI), REAL(0.5)) + SHIFTER;
    return negate_if_odd(subtract_half_turns(x, (shifted - SHIFTER) - 0.5f), shifted);
}

/* Rounding errors could pass 1, and programs go on to take asin or sqrt(1 - s * s). */
HELPER real sine(real r)
{
    real square = r * r, s = madd(POLYNOMIAL(square, sin_terms), r * square, r);
    return at_most(at_least(s, -1), 1);
}

/* The tangent of |r| <= pi/4, or its reciprocal, by a convergent of Lambert's continued fraction.
 */
HELPER real tangent(real r, bool invert)
{
#if IS_DOUBLE
    static constant real above[] = {-7.0 / 51, 1.0 / 255, -2.0 / 69615, 1.0 / 34459425};
    static constant real below[] = {-8.0 / 17, 7.0 / 255, -4.0 / 9945, 1.0 / 765765};
#else
    static constant real above[] = {-1.0f / 9, 1.0f / 945};
    static constant real below[] = {-4.0f / 9, 1.0f / 63};
#endif
    real square = r * r;
    real top = madd(POLYNOMIAL(square, above), r * square, r);
    real bottom = madd(POLYNOMIAL(square, below), square, REAL(1));
    return (invert ? bottom : top) / (invert ? top : bottom);
}

HELPER bool is_large(real x)
{
    return x > (IS_DOUBLE || !__weft_relaxed_math() ? LARGE_ANGLE : INFINITE);
}

HELPER real sin_of(real x, bool reduces_large)
{
    real a = magnitude(x), r = angle_for_sin(a);
    if (RARELY(reduces_large && is_large(a)))
        r = reduce_large(a, 0);
    return flip(sine(r), sign_of(x));
}

HELPER real cos_of(real x, bool reduces_large)
{
    real a = magnitude(x), r = angle_for_cos(a);
    if (RARELY(reduces_large && is_large(a)))
        r = reduce_large(a, 0.5);
    return sine(r);
}

HELPER real tan_of(real x, bool reduces_large)
{
    real a = magnitude(x), shifted = madd(a, REAL(M_2_PI), SHIFTER);
    real r = negate_if_odd(subtract_half_turns(a, 0.5f * (shifted - SHIFTER)), shifted);
    bool invert = (signed_word)(bits_of(shifted) << SIGN_SHIFT) < 0;
    if (RARELY(reduces_large && is_large(a))) {
        /* The two angles are complementary, and the smaller has the more accurate tangent. */
        real for_sin = reduce_large(a, 0), for_cos = reduce_large(a, 0.5);
        invert = magnitude(for_sin) > magnitude(for_cos);
        r = flip(invert ? for_cos : for_sin, sign_of(invert ? for_sin : for_cos));
    }
    return flip(tangent(r, invert), sign_of(x));
}

ELEMENTWISE real sin(real x)
{
    return sin_of(x, true);
}
ELEMENTWISE real cos(real x)
{
    return cos_of(x, true);
}
ELEMENTWISE real tan(real x)
{
    return tan_of(x, true);
}

ELEMENTWISE real sincos(real x, private real *cosine)
{
    *cosine = cos_of(x, true);
    return sin_of(x, true);
}

/* |x| less the nearest even integer, exactly. */
HELPER real within_one_turn(real x)
{
    return madd(nearest_integer(0.5f * magnitude(x)), REAL(-2), magnitude(x));
}

ELEMENTWISE real sinpi(real x)
{
    real t = within_one_turn(x), a = magnitude(t);
    /* Adding 0 makes every zero positive. */
    return flip(with_sign(sine(PI * at_most(a, 1 - a)), t) + 0, sign_of(x));
}

ELEMENTWISE real cospi(real x)
{
    return sine(PI * (0.5f - magnitude(within_one_turn(x))));
}

ELEMENTWISE real tanpi(real x)
{
    real t = within_one_turn(x), a = magnitude(t);
    bool invert = magnitude(a - 0.5f) < 0.25f;
    real r = invert ? 0.5f - a : a > 0.5f ? -(1 - a) : a;
    /* An odd integer gives -0, whether it was reduced to 1 or to -1. */
    word sign = sign_of(r) ^ sign_of(x) ^ (a < 1 ? sign_of(t) : 0);
    return flip(tangent(PI * magnitude(r), invert), sign);
}

#if !IS_DOUBLE
ELEMENTWISE float native_sin(float x)
{
    return sin_of(x, false);
}
ELEMENTWISE float native_cos(float x)
{
    return cos_of(x, false);
}
ELEMENTWISE float native_tan(float x)
{
    return tan_of(x, false);
}
#endif
