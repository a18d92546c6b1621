/* The common functions. */
#include "builtins/rounding.h"

/* min and max are undefined for NaN, so each is a single instruction. */
#define COMMON(F)                                                                 \
    FORMULA(F, min, (F x, F y), y < x ? y : x)                                    \
    FORMULA(F, max, (F x, F y), x < y ? y : x)                                    \
    FORMULA(F, clamp, (F x, F low, F high), fmin(fmax(x, low), high))             \
    ELEMENTWISE F sign(F x)                                                       \
    {                                                                             \
        F number = x == x ? x : 0;                                                \
        return __builtin_elementwise_copysign(number != 0 ? (F)1 : (F)0, number); \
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
