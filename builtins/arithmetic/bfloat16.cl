/* cl_intel_bfloat16_conversions. A bfloat16 is the high half of a float, kept in a ushort. */
#include "builtins/families.h"

/* Rounds to the nearest, and ties to even. A NaN stays one, whatever bits it loses. */
BUILTIN ushort intel_convert_bfloat16_as_ushort(float x)
{
    uint bits = as_uint(x);
    return (x != x ? bits | 0x400000 : bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

BUILTIN float intel_convert_as_bfloat16_float(ushort x)
{
    return as_float((uint)x << 16);
}

#define VECTORS(n)                                                                           \
    BUILTIN ushort##n intel_convert_bfloat16##n##_as_ushort##n(float##n x)                   \
    {                                                                                        \
        uint##n bits = as_uint##n(x);                                                        \
        return __builtin_convertvector(                                                      \
            (x != x ? bits | 0x400000 : bits + 0x7fff + (bits >> 16 & 1)) >> 16, ushort##n); \
    }                                                                                        \
    BUILTIN float##n intel_convert_as_bfloat16##n##_float##n(ushort##n x)                    \
    {                                                                                        \
        return as_float##n(__builtin_convertvector(x, uint##n) << 16);                       \
    }
FOR_VECTOR_WIDTHS(VECTORS)
