/* Maths functions that are exact, or one rounding from it. */
#include "builtins/maths/exponent.h"

ELEMENTWISE real rint(real x)
{
    return nearest_integer(x);
}
ELEMENTWISE real floor(real x)
{
    return integer_below(x);
}
ELEMENTWISE real trunc(real x)
{
    return integer_part(x);
}

ELEMENTWISE real ceil(real x)
{
    return __weft_has_fma() ? __builtin_elementwise_ceil(x) : -integer_below(-x);
}

ELEMENTWISE real round(real x)
{
    real just_under_half = from_bits(bits_of(0.5f) - 1);
    return integer_part(x + with_sign(just_under_half, x));
}

/* Spelt out, because LLVM's minnum may fold zeros and signalling NaNs otherwise than the CPU
 * computes them. With a constant y each is one instruction. */
ELEMENTWISE real fmin(real x, real y)
{
    real least = x < y ? x : y;
    return y != y ? x : least;
}

ELEMENTWISE real fmax(real x, real y)
{
    real greatest = x > y ? x : y;
    return y != y ? x : greatest;
}

ELEMENTWISE real minmag(real x, real y)
{
    real a = magnitude(x), b = magnitude(y), tied = fmin(x, y);
    return a < b ? x : b < a ? y : tied;
}

ELEMENTWISE real maxmag(real x, real y)
{
    real a = magnitude(x), b = magnitude(y), tied = fmax(x, y);
    return a > b ? x : b > a ? y : tied;
}

ELEMENTWISE real fdim(real x, real y)
{
    return x <= y ? 0 : x - y;
}

ELEMENTWISE real modf(real x, private real *whole)
{
    real integer = integer_part(x);
    *whole = integer;
    return with_sign(magnitude(x) == INFINITE ? 0 : x - integer, x);
}

ELEMENTWISE real fract(real x, private real *whole)
{
    real integer = integer_below(x);
    real fraction = at_most(x - integer, from_bits(bits_of(1) - 1));
    *whole = integer;
    return x == 0 || magnitude(x) == INFINITE ? with_sign(0, x) : fraction;
}

ELEMENTWISE real nan(word code)
{
    return from_bits(bits_of(INVALID) | (code & FRACTION_MASK));
}

ELEMENTWISE real nextafter(real x, real y)
{
    word stepped = bits_of(x) + ((x < y) != is_negative(x) ? 1 : -1);
    real next = from_bits(magnitude(x) == 0 ? sign_of(y) | 1 : stepped);
    next = x == y ? y : next;
    return x != x || y != y ? x + y : next;
}

ELEMENTWISE real ldexp(real x, int n)
{
    return times_power_of_two(x, n);
}

ELEMENTWISE real frexp(real x, private int *exponent)
{
    bool ordinary = is_ordinary(x);
    *exponent = ordinary ? exponent_of(x) + 1 : 0;
    return ordinary ? 0.5f * significand_of(x) : x;
}

ELEMENTWISE int ilogb(real x)
{
    int exponent = exponent_of(x), special = x == 0 ? FP_ILOGB0 : x != x ? FP_ILOGBNAN : INT_MAX;
    return is_ordinary(x) ? exponent : special;
}

ELEMENTWISE real logb(real x)
{
    real exponent = exponent_of(x), special = x == 0 ? -INFINITE : x * x;
    return is_ordinary(x) ? exponent : special;
}

ELEMENTWISE real hypot(real x, real y)
{
    real a = magnitude(x), b = magnitude(y), larger = at_least(a, b);
    real down = PICK(0x1p-70f, 0x1p-600), up = PICK(0x1p100f, 0x1p700);
    real scale = larger > PICK(0x1p50f, 0x1p500) ? down : 1;
    scale = larger < PICK(0x1p-50f, 0x1p-450) ? up : scale;
    real inverse = from_bits(2 * bits_of(1) - bits_of(scale));
    real u = a * scale, v = b * scale;
    real length = root(madd(u, u, v * v)) * inverse;
    return a == INFINITE || b == INFINITE ? INFINITE : length;
}

BUILTIN real __weft_software_fma(real a, real b, real c);

ELEMENTWISE real fma(real a, real b, real c)
{
    return __weft_has_fma() ? __builtin_elementwise_fma(a, b, c) : __weft_software_fma(a, b, c);
}
