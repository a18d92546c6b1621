/* The integer functions that do not come from libclc, and those of extensions. */
#include "builtins/ranges.h"

/* The form that LLVM knows as an averaging instruction. */
#define ROUNDED_AVERAGE(T) FORMULA(T, rhadd, (T x, T y), (x | y) - ((x ^ y) >> 1))
FOR_INTEGERS(ROUNDED_AVERAGE)

#define SATURATE_FROM_WIDER(T, Wider)    \
    FORMULA(T, mad_sat, (T x, T y, T z), \
            clamp((Wider)((Wider)x * y + z), (Wider)LOWEST(T), (Wider)HIGHEST(T)))
SATURATE_FROM_WIDER(char, short)
SATURATE_FROM_WIDER(uchar, ushort)
SATURATE_FROM_WIDER(int, long)
SATURATE_FROM_WIDER(uint, ulong)

/* Vector units multiply 32 bits by 32 at most. */
ELEMENTWISE ulong mul_hi(ulong x, ulong y)
{
    ulong x_low = (uint)x, x_high = x >> 32, y_low = (uint)y, y_high = y >> 32;
    ulong middle = x_high * y_low + (x_low * y_low >> 32);
    ulong other_middle = x_low * y_high + (uint)middle;
    return x_high * y_high + (middle >> 32) + (other_middle >> 32);
}

ELEMENTWISE long mul_hi(long x, long y)
{
    return mul_hi((ulong)x, (ulong)y) - (x < 0 ? y : 0) - (y < 0 ? x : 0);
}

/* Older releases of libclc lack these, or get them wrong. */
#define WITH_UNSIGNED(T, U)                                              \
    FORMULA(T, ctz, (T x), __builtin_ctzg((U)x, (int)BITS(T)))           \
    FORMULA(T, sub_sat, (T x, T y), __builtin_elementwise_sub_sat(x, y)) \
    FORMULA(T, mad_hi, (T x, T y, T z), (U)mul_hi(x, y) + (U)z)
WITH_UNSIGNED(char, uchar)
WITH_UNSIGNED(uchar, uchar)
WITH_UNSIGNED(short, ushort)
WITH_UNSIGNED(ushort, ushort)
WITH_UNSIGNED(int, uint)
WITH_UNSIGNED(uint, uint)
WITH_UNSIGNED(long, ulong)
WITH_UNSIGNED(ulong, ulong)

ELEMENTWISE ulong mad_sat(ulong x, ulong y, ulong z)
{
    ulong sum = add_sat(x * y, z);
    return mul_hi(x, y) == 0 ? sum : ULONG_MAX;
}

ELEMENTWISE long mad_sat(long x, long y, long z)
{
    ulong low = (ulong)x * y + z;
    long high = mul_hi(x, y) + (z >> 63) + (low < (ulong)z);
    return high == (long)low >> 63 ? (long)low : LONG_MAX ^ (high >> 63);
}

/* Operands beyond 24 bits may give any result. Not masking them keeps an index affine. */
#define MULTIPLY_24(T)                        \
    FORMULA(T, mul24, (T x, T y), (uint)x *y) \
    FORMULA(T, mad24, (T x, T y, T z), (uint)x *y + z)
MULTIPLY_24(int)
MULTIPLY_24(uint)

/* cl_khr_extended_bit_ops. Shift counts wrap, so a field of no bits is the one special case. */
#define BIT_FIELDS(T, S, U)                                                              \
    ELEMENTWISE T bitfield_insert(T base, T insert, uint offset, uint count)             \
    {                                                                                    \
        U field = count ? (U)((U) ~(U)0 >> (BITS(T) - count)) << offset : 0;             \
        return (base & ~field) | ((U)insert << offset & field);                          \
    }                                                                                    \
    FORMULA(S, bitfield_extract_signed, (T base, uint offset, uint count),               \
            count ? (S)((U)base << (BITS(T) - offset - count)) >> (BITS(T) - count) : 0) \
    FORMULA(U, bitfield_extract_unsigned, (T base, uint offset, uint count),             \
            count ? (U)((U)base << (BITS(T) - offset - count)) >> (BITS(T) - count) : 0) \
    FORMULA(T, bit_reverse, (T x), __builtin_elementwise_bitreverse(x))

#define BOTH_SIGNS(S) BIT_FIELDS(S, S, u##S) BIT_FIELDS(u##S, S, u##S)
FOR_SIGNED(BOTH_SIGNS)

/* cl_khr_integer_dot_product. Four products of bytes cannot overflow, so only the last sum can. */
#define DOT_PRODUCTS(R, A, B, signs)                                     \
    BUILTIN R dot(A a, B b)                                              \
    {                                                                    \
        return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;            \
    }                                                                    \
    BUILTIN R dot_acc_sat(A a, B b, R sum)                               \
    {                                                                    \
        return add_sat(dot(a, b), sum);                                  \
    }                                                                    \
    BUILTIN R dot_4x8packed_##signs##_##R(uint a, uint b)                \
    {                                                                    \
        return dot(as_##A(a), as_##B(b));                                \
    }                                                                    \
    BUILTIN R dot_acc_sat_4x8packed_##signs##_##R(uint a, uint b, R sum) \
    {                                                                    \
        return dot_acc_sat(as_##A(a), as_##B(b), sum);                   \
    }
DOT_PRODUCTS(uint, uchar4, uchar4, uu)
DOT_PRODUCTS(int, char4, char4, ss)
DOT_PRODUCTS(int, uchar4, char4, us)
DOT_PRODUCTS(int, char4, uchar4, su)
