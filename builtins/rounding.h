/* Conversions that round or saturate. Half ones are spelt out for CPUs on which a cast would be a
 * library call in each lane. */
#ifndef WEFT_BUILTINS_ROUNDING_H
#define WEFT_BUILTINS_ROUNDING_H

#include "builtins/families.h"

enum rounding { TO_EVEN, TO_ZERO, UPWARD, DOWNWARD };

/* The suffixes of function names, where `plain` is what no suffix means. */
#define FOR_ROUNDINGS(M, plain, ...) \
    M(, plain, __VA_ARGS__)          \
    M(_rte, TO_EVEN, __VA_ARGS__)    \
    M(_rtz, TO_ZERO, __VA_ARGS__)    \
    M(_rtp, UPWARD, __VA_ARGS__)     \
    M(_rtn, DOWNWARD, __VA_ARGS__)

/* Every CPU with FMA also converts halves. */
#define CONVERTS_HALVES __weft_has_fma()

#define HALF_SHIFT 13                  /* the bits of significand that a float adds */
#define HALF_REBIAS ((127 - 15) << 23) /* the difference in exponent bias */
#define HALF_INFINITY 0x7c00

HELPER float half_to_float(half x)
{
    if (CONVERTS_HALVES)
        return x;
    int bits = as_ushort(x);
    int magnitude = bits & 0x7fff;
    int normal = (magnitude << HALF_SHIFT) + HALF_REBIAS;
    int special = normal + HALF_REBIAS;
    int subnormal = as_int((float)magnitude * 0x1p-24f);
    int result = magnitude < 0x400 ? subnormal : magnitude < HALF_INFINITY ? normal : special;
    return as_float(result | (uint)(bits & 0x8000) << 16);
}

HELPER half to_half(float x)
{
    if (CONVERTS_HALVES)
        return (half)x;
    int magnitude = as_int(x) & INT_MAX;
    int odd = magnitude >> HALF_SHIFT & 1;
    int normal = (magnitude - HALF_REBIAS + 0xfff + odd) >> HALF_SHIFT;
    /* The last place of 0.5f is that of a subnormal half, so the addition rounds. */
    int subnormal = as_int(as_float(magnitude) + 0.5f) - as_int(0.5f);
    int result = magnitude < as_int(0x1p-14f) ? subnormal : normal;
    result = result < HALF_INFINITY ? result : HALF_INFINITY;
    result = x != x ? 0x7e00 | (magnitude >> HALF_SHIFT & 0x1ff) : result;
    return as_half((ushort)(result | (as_uint(x) >> 16 & 0x8000)));
}

/* Rounding to odd on the way through float keeps the second rounding right. */
HELPER half to_half(double x)
{
    const ulong dropped = (1UL << (DBL_MANT_DIG - FLT_MANT_DIG)) - 1;
    ulong bits = as_ulong(x);
    return to_half((float)as_double((bits | ((bits & dropped) + dropped)) & ~dropped));
}

/* What to add to the bits of the nearest value, which may lie above or below the exact one. */
HELPER int rounding_step(enum rounding mode, bool negative, bool above, bool below)
{
    switch (mode) {
    case TO_ZERO: return -(negative ? below : above);
    case UPWARD: return below ? (negative ? -1 : 1) : 0;
    case DOWNWARD: return above ? (negative ? 1 : -1) : 0;
    default: return 0;
    }
}

#define ROUND_TO_HALF(F)                                        \
    HELPER half to_half(F x, enum rounding mode)                \
    {                                                           \
        half nearest = to_half(x);                              \
        F back = half_to_float(nearest);                        \
        int step = rounding_step(mode, x<0, back> x, back < x); \
        return as_half((ushort)(as_ushort(nearest) + step));    \
    }
ROUND_TO_HALF(float)
ROUND_TO_HALF(double)

/* Ties go to even, and the magnitude must be under 2^22. One addition does it on any CPU. */
#define ROUND_SMALL(n)                                       \
    HELPER int##n round_small(float##n x)                    \
    {                                                        \
        return as_int##n(x + 0x1.8p23f) - as_int(0x1.8p23f); \
    }
ROUND_SMALL()
ROUND_SMALL(4)

/* Each comparison is one instruction on x86, and NaN becomes `low`. */
#define CONFINE(T)                            \
    HELPER T confine(T x, T low, T high)      \
    {                                         \
        T raised = x > low ? x : low;         \
        return raised < high ? raised : high; \
    }
CONFINE(int)
CONFINE(float)
CONFINE(float4)
CONFINE(double)

#endif
