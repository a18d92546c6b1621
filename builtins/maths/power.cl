/* Powers and roots. */
#include "builtins/maths/logarithm.h"

/* e^(y log x) for x >= 0, with the limits that this gives: 0^0, 1^inf and inf^0 are NaN. */
HELPER real positive_power(real x, struct pair y)
{
    RELAXED_FORM(fast_exp2(y.high * fast_log2(x)));
    struct pair logarithm = precise_log(x);
    real high = y.high * with_log_limits(x, logarithm.high);
    real low = madd(y.high, logarithm.low, residue(y.high, logarithm.high, -high));
    if (!__builtin_constant_p(y.low))
        low = madd(y.low, logarithm.high, low);
    return exp_of_pair((struct pair){high, low});
}

/* Squares and cubes are exact where they can be, and with a constant y all else is dropped. */
HELPER real unless_small_power(real result, real x, real y)
{
    return y == 2 ? x * x : y == 3 ? x * x * x : result;
}

ELEMENTWISE real powr(real x, real y)
{
    real result = positive_power(magnitude(x), (struct pair){y, 0});
    return x < 0 ? INVALID : unless_small_power(result, magnitude(x), y);
}

ELEMENTWISE real pow(real x, real y)
{
    real a = magnitude(x), result = positive_power(a, (struct pair){y, 0});
    result = y == 0 || a == 1 ? 1 : result;
    /* Each test is on y alone until the last moment, so that a constant or uniform y is cheap. */
    bool is_whole = nearest_integer(y) == y;
    bool is_odd = magnitude(nearest_integer(0.5f * y) - 0.5f * y) == 0.5f;
    result = flip(result, bits_of(x) & (is_odd ? SIGN_MASK : 0));
    /* x + x < x just where x is negative and finite. */
    return !is_whole && x + x < x ? INVALID : unless_small_power(result, x, y);
}

HELPER real signed_power(real x, struct pair y, int n)
{
    return flip(positive_power(magnitude(x), y), bits_of(x) & (word)n << SIGN_SHIFT);
}

ELEMENTWISE real pown(real x, int n)
{
    real y = n, result = signed_power(x, (struct pair){y, PICK((real)(n - (double)y), 0)}, n);
    return n == 0 ? 1 : unless_small_power(result, x, y);
}

ELEMENTWISE real rootn(real x, int n)
{
    real y = 1 / (real)n, result = signed_power(x, (struct pair){y, y * residue(-y, n, 1)}, n);
    return n == 0 || (x < 0 && n % 2 == 0) ? INVALID : result;
}

/* Halley's step, which triples the number of right digits. */
HELPER real refine_cube_root(real y, real x)
{
    real square = y * y;
    return madd(y, madd(-square, y, x) / madd(2 * square, y, x), y);
}

ELEMENTWISE real cbrt(real x)
{
    real a = magnitude(x);
    struct split split = split_positive(a);
    real shifted = madd(split.n, REAL(1.0 / 3), EXPONENT_SHIFTER);
    real left_over = madd(shifted - EXPONENT_SHIFTER, REAL(-3), split.n);
    real m = (1 + split.f) * power_over(left_over + EXPONENT_SHIFTER, 1);
    real y = refine_cube_root(POLYNOMIAL(m, cbrt_terms), m);
    if (IS_DOUBLE)
        y = refine_cube_root(y, m);
    /* Doubling changes all but zeros and infinities. */
    return a < a + a ? with_sign(y * power_over(shifted, 1), x) : x;
}

#if !IS_DOUBLE
ELEMENTWISE float native_powr(float x, float y)
{
    return fast_exp2(y * fast_log2(x));
}
#endif
