/* The common functions. */
#include "builtins/rounding.h"

/* min and max are undefined for NaN, so each is a single instruction. */
#define COMMON(F)                                                     \
    FORMULA(F, min, (F x, F y), y < x ? y : x)                        \
    FORMULA(F, max, (F x, F y), x < y ? y : x)                        \
    FORMULA(F, clamp, (F x, F low, F high), fmin(fmax(x, low), high)) \
    FORMULA(F, degrees, (F x), x *(F)(180 / M_PI))                    \
    FORMULA(F, radians, (F x), x *(F)(M_PI / 180))                    \
    FORMULA(F, mix, (F x, F y, F a), mad(y - x, a, x))                \
    FORMULA(F, step, (F edge, F x), x < edge ? 0 : 1)                 \
    ELEMENTWISE F smoothstep(F edge0, F edge1, F x)                   \
    {                                                                 \
        F t = confine((x - edge0) / (edge1 - edge0), (F)0, (F)1);     \
        return t * t * mad(t, (F) - 2, (F)3);                         \
    }                                                                 \
    ELEMENTWISE F sign(F x)                                           \
    {                                                                 \
        F unit = __builtin_elementwise_copysign((F)(x != 0), x);      \
        return x == x ? unit : 0;                                     \
    }
COMMON(float)
COMMON(double)

#define HALF_UNARY(name) FORMULA(half, name, (half x), to_half(name(half_to_float(x))))
#define HALF_BINARY(name) \
    FORMULA(half, name, (half x, half y), to_half(name(half_to_float(x), half_to_float(y))))
#define HALF_TERNARY(name)                        \
    FORMULA(half, name, (half x, half y, half z), \
            to_half(name(half_to_float(x), half_to_float(y), half_to_float(z))))
HALF_UNARY(degrees)
HALF_UNARY(radians)
HALF_UNARY(sign)
HALF_BINARY(min)
HALF_BINARY(max)
HALF_BINARY(step)
HALF_TERNARY(clamp)
HALF_TERNARY(mix)
HALF_TERNARY(smoothstep)
