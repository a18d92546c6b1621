/* The convert_ functions. Those from a floating type to an integer always saturate, so that every
 * input has one result. */
#include "builtins/ranges.h"
#include "builtins/rounding.h"

#define BETWEEN_INTEGERS_ROUNDED(suffix, mode, To, From) \
    FORMULA(To, convert_##To##suffix, (From x), x)       \
    FORMULA(To, convert_##To##_sat##suffix, (From x), saturate_##To(x))
#define BETWEEN_INTEGERS(To, From)                                                                 \
    HELPER To saturate_##To(From x)                                                                \
    {                                                                                              \
        From low = (long)LOWEST(To) > (long)LOWEST(From) ? (From)LOWEST(To) : LOWEST(From);        \
        From high = (ulong)HIGHEST(To) < (ulong)HIGHEST(From) ? (From)HIGHEST(To) : HIGHEST(From); \
        return __builtin_elementwise_min(__builtin_elementwise_max(x, low), high);                 \
    }                                                                                              \
    FOR_ROUNDINGS(BETWEEN_INTEGERS_ROUNDED, TO_ZERO, To, From)
FOR_INTEGERS(BETWEEN_INTEGERS, char)
FOR_INTEGERS(BETWEEN_INTEGERS, uchar)
FOR_INTEGERS(BETWEEN_INTEGERS, short)
FOR_INTEGERS(BETWEEN_INTEGERS, ushort)
FOR_INTEGERS(BETWEEN_INTEGERS, int)
FOR_INTEGERS(BETWEEN_INTEGERS, uint)
FOR_INTEGERS(BETWEEN_INTEGERS, long)
FOR_INTEGERS(BETWEEN_INTEGERS, ulong)

#define ROUND_TO_WHOLE(F)                            \
    HELPER F round_to_whole(F x, enum rounding mode) \
    {                                                \
        return mode == TO_EVEN    ? rint(x)          \
               : mode == UPWARD   ? ceil(x)          \
               : mode == DOWNWARD ? floor(x)         \
                                  : x;               \
    }
ROUND_TO_WHOLE(float)
ROUND_TO_WHOLE(double)

/* HIGHEST(T) + 1, which every floating type but half holds exactly. */
#define BEYOND(T, F) ((F)(HIGHEST(T) / 2 + 1) * 2)

#define SATURATE(T, F)                                                                       \
    HELPER T saturate_##T(F x, enum rounding mode)                                           \
    {                                                                                        \
        T result;                                                                            \
        if (sizeof(T) < sizeof(int)) {                                                       \
            F inside = confine(x, (F)LOWEST(T), (F)HIGHEST(T));                              \
            bool quick = mode == TO_EVEN && sizeof(F) == sizeof(float);                      \
            result = quick ? round_small((float)inside) : (int)round_to_whole(inside, mode); \
        } else {                                                                             \
            F whole = round_to_whole(x, mode);                                               \
            F raised = whole > (F)LOWEST(T) ? whole : (F)LOWEST(T);                          \
            result = raised < BEYOND(T, F) ? (T)raised : HIGHEST(T);                         \
        }                                                                                    \
        return IS_SIGNED(T) && x != x ? 0 : result;                                          \
    }
FOR_INTEGERS(SATURATE, float)
FOR_INTEGERS(SATURATE, double)

#define TO_INTEGER_NAMED(name, T, mode)                              \
    FORMULA(T, name, (half x), saturate_##T(half_to_float(x), mode)) \
    FORMULA(T, name, (float x), saturate_##T(x, mode))               \
    FORMULA(T, name, (double x), saturate_##T(x, mode))
#define TO_INTEGER_ROUNDED(suffix, mode, T)        \
    TO_INTEGER_NAMED(convert_##T##suffix, T, mode) \
    TO_INTEGER_NAMED(convert_##T##_sat##suffix, T, mode)
#define TO_INTEGER(T) FOR_ROUNDINGS(TO_INTEGER_ROUNDED, TO_ZERO, T)
FOR_INTEGERS(TO_INTEGER)

/* An integer that a float does not hold exactly is far beyond the range of half. */
#define INTEGER_TO_FLOATING(T, suffix, mode)                            \
    FORMULA(half, convert_half##suffix, (T x), to_half((float)x, mode)) \
    FORMULA(float, convert_float##suffix, (T x), to_float(x, mode))     \
    FORMULA(double, convert_double##suffix, (T x), to_double(x, mode))

#define ROUND_INTEGER(T, F, Bits)                                                           \
    HELPER F to_##F(T x, enum rounding mode)                                                \
    {                                                                                       \
        F nearest = x;                                                                      \
        if (sizeof(T) < sizeof(F))                                                          \
            return nearest;                                                                 \
        bool fits = nearest < BEYOND(T, F);                                                 \
        T back = (T)(fits ? nearest : 0);                                                   \
        int step = rounding_step(mode, nearest < 0, !fits | (back > x), fits & (back < x)); \
        return as_##F(as_##Bits(nearest) + step);                                           \
    }
FOR_INTEGERS(ROUND_INTEGER, float, int)
FOR_INTEGERS(ROUND_INTEGER, double, long)

HELPER float to_float(double x, enum rounding mode)
{
    float nearest = (float)x;
    return as_float(as_int(nearest) + rounding_step(mode, x<0, nearest> x, nearest < x));
}

#define TO_FLOATING(suffix, mode, ...)                                   \
    FOR_INTEGERS(INTEGER_TO_FLOATING, suffix, mode)                      \
    FORMULA(half, convert_half##suffix, (half x), x)                     \
    FORMULA(half, convert_half##suffix, (float x), to_half(x, mode))     \
    FORMULA(half, convert_half##suffix, (double x), to_half(x, mode))    \
    FORMULA(float, convert_float##suffix, (half x), half_to_float(x))    \
    FORMULA(float, convert_float##suffix, (float x), x)                  \
    FORMULA(float, convert_float##suffix, (double x), to_float(x, mode)) \
    FORMULA(double, convert_double##suffix, (half x), half_to_float(x))  \
    FORMULA(double, convert_double##suffix, (float x), x)                \
    FORMULA(double, convert_double##suffix, (double x), x)
FOR_ROUNDINGS(TO_FLOATING, TO_EVEN, )
