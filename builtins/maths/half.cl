/* Maths in half precision, computed in float. That has so many more bits that rounding twice
 * changes no result that must be exact. */
#include "builtins/rounding.h"

#define HALF_SIGN 0x8000

#define UNARY(name)                             \
    ELEMENTWISE half name(half x)               \
    {                                           \
        return to_half(name(half_to_float(x))); \
    }
#define BINARY(name)                                              \
    ELEMENTWISE half name(half x, half y)                         \
    {                                                             \
        return to_half(name(half_to_float(x), half_to_float(y))); \
    }
#define WITH_INT(name, type)                       \
    ELEMENTWISE half name(half x, type n)          \
    {                                              \
        return to_half(name(half_to_float(x), n)); \
    }

/* clang-format off */
UNARY(acos) UNARY(acosh) UNARY(acospi) UNARY(asin) UNARY(asinh) UNARY(asinpi) UNARY(atan)
UNARY(atanh) UNARY(atanpi) UNARY(cbrt) UNARY(ceil) UNARY(cos) UNARY(cosh) UNARY(cospi) UNARY(erf)
UNARY(erfc) UNARY(exp) UNARY(exp2) UNARY(exp10) UNARY(expm1) UNARY(floor) UNARY(lgamma) UNARY(log)
UNARY(log2) UNARY(log10) UNARY(log1p) UNARY(logb) UNARY(rint) UNARY(round) UNARY(rsqrt) UNARY(sin)
UNARY(sinh) UNARY(sinpi) UNARY(sqrt) UNARY(tan) UNARY(tanh) UNARY(tanpi) UNARY(tgamma) UNARY(trunc)
BINARY(atan2) BINARY(atan2pi) BINARY(fdim) BINARY(fmax) BINARY(fmin) BINARY(fmod) BINARY(hypot)
BINARY(maxmag) BINARY(minmag) BINARY(pow) BINARY(powr) BINARY(remainder)
WITH_INT(ldexp, int) WITH_INT(pown, int) WITH_INT(rootn, int)

ELEMENTWISE int ilogb(half x)
/* clang-format on */
{
    return ilogb(half_to_float(x));
}

/* opencl-c.h has these only for generic pointers, which would be ambiguous beside the half ones. */
BUILTIN float frexp(float x, private int *exponent);
BUILTIN float lgamma_r(float x, private int *sign);
BUILTIN float remquo(float x, float y, private int *low_bits);

/* Results come back through a local, because the linker finds an output's type from its store. */
ELEMENTWISE half frexp(half x, private int *exponent)
{
    int result;
    float fraction = frexp(half_to_float(x), &result);
    *exponent = result;
    return to_half(fraction);
}

ELEMENTWISE half lgamma_r(half x, private int *sign)
{
    int result;
    float logarithm = lgamma_r(half_to_float(x), &result);
    *sign = result;
    return to_half(logarithm);
}

ELEMENTWISE half remquo(half x, half y, private int *low_bits)
{
    int result;
    float rest = remquo(half_to_float(x), half_to_float(y), &result);
    *low_bits = result;
    return to_half(rest);
}

ELEMENTWISE half modf(half x, private half *whole)
{
    float integer, fraction = modf(half_to_float(x), &integer);
    *whole = to_half(integer);
    return to_half(fraction);
}

ELEMENTWISE half fract(half x, private half *whole)
{
    const float below_one = 0x1.ffcp-1f;
    float integer, fraction = fract(half_to_float(x), &integer);
    *whole = to_half(integer);
    return to_half(fraction > below_one ? below_one : fraction);
}

ELEMENTWISE half sincos(half x, private half *cosine)
{
    *cosine = cos(x);
    return sin(x);
}

ELEMENTWISE half mad(half a, half b, half c)
{
    return to_half(mad(half_to_float(a), half_to_float(b), half_to_float(c)));
}

ELEMENTWISE half fabs(half x)
{
    return __builtin_elementwise_abs(x);
}

ELEMENTWISE half copysign(half x, half y)
{
    return __builtin_elementwise_copysign(x, y);
}

ELEMENTWISE half nan(ushort code)
{
    return as_half((ushort)(0x7e00 | (code & 0x1ff)));
}

ELEMENTWISE half nextafter(half x, half y)
{
    float from = half_to_float(x), to = half_to_float(y);
    int bits = as_ushort(x), stepped = bits + ((from < to) != (bits >= HALF_SIGN) ? 1 : -1);
    int next = from == 0 ? (as_ushort(y) & HALF_SIGN) | 1 : stepped;
    next = from == to ? as_ushort(y) : next;
    return as_half((ushort)(from != from || to != to ? 0x7e00 : next));
}
