/* Maths functions that are one or a few instructions. */
#include "builtins/families.h"

#define BASIC(T)                                           \
    ELEMENTWISE T fabs(T x)                                \
    {                                                      \
        return __builtin_elementwise_abs(x);               \
    }                                                      \
    ELEMENTWISE T copysign(T x, T y)                       \
    {                                                      \
        return __builtin_elementwise_copysign(x, y);       \
    }                                                      \
    ELEMENTWISE T sqrt(T x)                                \
    {                                                      \
        return __builtin_elementwise_sqrt(x);              \
    }                                                      \
    ELEMENTWISE T floor(T x)                               \
    {                                                      \
        return __builtin_elementwise_floor(x);             \
    }                                                      \
    ELEMENTWISE T ceil(T x)                                \
    {                                                      \
        return __builtin_elementwise_ceil(x);              \
    }                                                      \
    ELEMENTWISE T trunc(T x)                               \
    {                                                      \
        return __builtin_elementwise_trunc(x);             \
    }                                                      \
    ELEMENTWISE T rint(T x)                                \
    {                                                      \
        return __builtin_elementwise_roundeven(x);         \
    }                                                      \
    ELEMENTWISE T fmin(T x, T y)                           \
    {                                                      \
        return __builtin_elementwise_minimumnum(x, y);     \
    }                                                      \
    ELEMENTWISE T fmax(T x, T y)                           \
    {                                                      \
        return __builtin_elementwise_maximumnum(x, y);     \
    }                                                      \
    ELEMENTWISE T rsqrt(T x)                               \
    {                                                      \
        return 1 / sqrt(x);                                \
    }                                                      \
    ELEMENTWISE T mad(T a, T b, T c)                       \
    {                                                      \
        _Pragma("clang fp contract(on)") return a * b + c; \
    }
FOR_FLOATS(BASIC)
