/* Each file in maths_sources is compiled twice, with `real` as float and as double. */
#ifndef WEFT_BUILTINS_MATHS_REAL_H
#define WEFT_BUILTINS_MATHS_REAL_H

#include "builtins/families.h"

#if IS_DOUBLE
typedef double real;
typedef ulong word;
typedef long signed_word;
#define PICK(for_float, for_double) (for_double)
#else
#pragma clang diagnostic error "-Wdouble-promotion"
typedef float real;
typedef uint word;
typedef int signed_word;
#define PICK(for_float, for_double) (for_float)
#endif

#define REAL(constant) ((real)(constant))
#define FRACTION_BITS PICK(23, 52)
#define BIAS PICK(127, 1023)
#define FRACTION_MASK (((word)1 << FRACTION_BITS) - 1)
#define SIGN_SHIFT PICK(31, 63)
#define SIGN_MASK ((word)1 << SIGN_SHIFT)
#define EXPONENT_MASK (~SIGN_MASK & ~FRACTION_MASK)
#define LEAST_NORMAL PICK(FLT_MIN, DBL_MIN)
#define INFINITE REAL(INFINITY)
#define INVALID REAL(__builtin_nan(""))
#define PI REAL(M_PI)

/* From here up every number is an integer. It also makes any subnormal number normal. */
#define WHOLE PICK(0x1p23f, 0x1p52)
/* Adding this rounds a number below WHOLE / 2 to an integer, and leaves that in the low bits. */
#define SHIFTER (1.5f * WHOLE)

/* What a function returns under -cl-fast-relaxed-math, which relaxes only single precision. */
#if IS_DOUBLE
#define RELAXED_FORM(result)
#else
#define RELAXED_FORM(result)   \
    if (__weft_relaxed_math()) \
    return result
#endif

#define RARELY(condition) __builtin_expect(condition, false)

HELPER word bits_of(real x)
{
    return __builtin_astype(x, word);
}
HELPER real from_bits(word bits)
{
    return __builtin_astype(bits, real);
}
HELPER word sign_of(real x)
{
    return bits_of(x) & SIGN_MASK;
}
HELPER bool is_negative(real x)
{
    return (signed_word)bits_of(x) < 0;
}
HELPER real flip(real x, word sign)
{
    return from_bits(bits_of(x) ^ sign);
}
HELPER real magnitude(real x)
{
    return __builtin_elementwise_abs(x);
}
HELPER real with_sign(real x, real sign)
{
    return __builtin_elementwise_copysign(x, sign);
}
HELPER real root(real x)
{
    return __builtin_elementwise_sqrt(x);
}

/* One instruction each on x86. NaN passes through. */
HELPER real at_most(real x, real limit)
{
    return x > limit ? limit : x;
}
HELPER real at_least(real x, real limit)
{
    return x < limit ? limit : x;
}

/* For an exponent in the normal range. */
HELPER real power_of_two(int exponent)
{
    return from_bits((word)(uint)(exponent + BIAS) << FRACTION_BITS);
}

/* Fused where the CPU can, and accurate enough in either case. */
#define MULTIPLY_ADD(T)                                    \
    HELPER T madd(T a, T b, T c)                           \
    {                                                      \
        _Pragma("clang fp contract(on)") return a * b + c; \
    }
MULTIPLY_ADD(float)
MULTIPLY_ADD(double)

/* The top half of the significand, so that the product of two is exact. */
HELPER real upper_half(real x)
{
    return from_bits(bits_of(x) & (word)-1 << PICK(12, 27));
}

/* a * b + c, where the two nearly cancel and the product's rounding error matters. */
HELPER real residue(real a, real b, real c)
{
    if (__weft_has_fma())
        return __builtin_elementwise_fma(a, b, c);
    real a1 = upper_half(a), a2 = a - a1, b1 = upper_half(b), b2 = b - b1, product = a * b;
    return (product + c) + (((a1 * b1 - product) + a1 * b2 + a2 * b1) + a2 * b2);
}

/* The unevaluated sum of a number and a much smaller one. */
struct pair {
    real high, low;
};

HELPER struct pair exact_sum(real a, real b)
{
    real sum = a + b, b_part = sum - a;
    return (struct pair){sum, (a - (sum - b_part)) + (b - b_part)};
}

/* Horner's rule. Long polynomials take two terms at a time, which halves the chain of dependent
 * operations for one more multiplication. */
HELPER real evaluate(real x, constant real *terms, int count)
{
    real sum = terms[count - 1];
    if (count < 7) {
#pragma unroll
        for (int i = count - 2; i >= 0; i--)
            sum = madd(sum, x, terms[i]);
        return sum;
    }
    /* The last step stays single: it decides the rounding error. */
    real square = x * x;
    if (count % 2 == 1)
        sum = madd(sum, x, terms[count - 2]);
#pragma unroll
    for (int i = count - 3 - count % 2; i >= 1; i -= 2)
        sum = madd(sum, square, madd(terms[i + 1], x, terms[i]));
    return madd(sum, x, terms[0]);
}

#define POLYNOMIAL(x, terms) evaluate(x, terms, sizeof terms / sizeof *terms)
#define COEFFICIENTS(name, ...) __attribute__((unused)) static constant real name[] = {__VA_ARGS__}
#include "builtins/maths/polynomials.h"

/* Every CPU with FMA also rounds to integers. On the oldest it would be a call in each lane. */
HELPER real nearest_integer(real x)
{
    if (__weft_has_fma())
        return __builtin_elementwise_roundeven(x);
    real a = magnitude(x), shifter = a < WHOLE ? WHOLE : 0;
    return with_sign((a + shifter) - shifter, x);
}

HELPER real integer_below(real x)
{
    if (__weft_has_fma())
        return __builtin_elementwise_floor(x);
    real nearest = nearest_integer(x);
    return nearest - (nearest > x ? REAL(1) : 0);
}

HELPER real integer_part(real x)
{
    if (__weft_has_fma())
        return __builtin_elementwise_trunc(x);
    return with_sign(integer_below(magnitude(x)), x);
}

#endif
