/* Inverse sine, cosine and tangent. `half_turn` is pi for radians, and 1 for the pi forms. */
#include "builtins/maths/real.h"

HELPER real in_units(real radians, real half_turn)
{
    return half_turn == PI ? radians : radians * REAL(M_1_PI);
}

/* asin a up to 1/2, and past that half of acos a. */
HELPER real small_asin(real a, real half_turn)
{
    bool far = a > 0.5f;
    real square = far ? madd(a, REAL(-0.5), REAL(0.5)) : a * a, s = far ? root(square) : a;
    return in_units(madd(POLYNOMIAL(square, asin_terms), s * square, s), half_turn);
}

HELPER real asin_in(real x, real half_turn)
{
    real a = magnitude(x), angle = small_asin(a, half_turn);
    return with_sign(a > 0.5f ? madd(angle, REAL(-2), half_turn / 2) : angle, x);
}

HELPER real acos_in(real x, real half_turn)
{
    real a = magnitude(x), angle = with_sign(small_asin(a, half_turn), x);
    real far = madd(angle, REAL(2), x < 0 ? half_turn : 0);
    return a > 0.5f ? far : half_turn / 2 - angle;
}

/* The angle of (x, y), or of (-x, y) if `left`, where neither x nor y is negative. Diagonals are
 * exact: 4 * atan(1) is a common pi. */
HELPER real upper_angle(real y, real x, bool left, real half_turn)
{
    bool steep = y > x;
    real t = (steep ? x : y) / (steep ? y : x), square = t * t;
    real angle = in_units(madd(POLYNOMIAL(square, atan_terms), t * square, t), half_turn);
    real diagonal = x == 0 ? 0 : half_turn / 4;
    /* What pi / 2 lost in rounding, which is a third of a unit in a float result. */
    real lost = half_turn == PI ? PICK(-0x1.777a5cp-25f, 0x1.1a62633145c07p-54) : 0;
    real flat = x == y ? diagonal : angle;
    flat = left ? half_turn - flat : flat;
    return steep ? half_turn / 2 - ((left ? -angle : angle) - lost) : flat;
}

HELPER real atan_in(real x, real half_turn)
{
    return with_sign(upper_angle(magnitude(x), 1, false, half_turn), x);
}

HELPER real atan2_in(real y, real x, real half_turn)
{
    return with_sign(upper_angle(magnitude(y), magnitude(x), is_negative(x), half_turn), y);
}

ELEMENTWISE real asin(real x)
{
    return asin_in(x, PI);
}
ELEMENTWISE real asinpi(real x)
{
    return asin_in(x, 1);
}
ELEMENTWISE real acos(real x)
{
    return acos_in(x, PI);
}
ELEMENTWISE real acospi(real x)
{
    return acos_in(x, 1);
}
ELEMENTWISE real atan(real x)
{
    return atan_in(x, PI);
}
ELEMENTWISE real atanpi(real x)
{
    return atan_in(x, 1);
}
ELEMENTWISE real atan2(real y, real x)
{
    return atan2_in(y, x, PI);
}
ELEMENTWISE real atan2pi(real y, real x)
{
    return atan2_in(y, x, 1);
}
