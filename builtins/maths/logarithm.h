/* log x as n ln 2 + log(1 + f), where 1 + f lies between the square roots of 1/2 and 2. */
#ifndef WEFT_BUILTINS_MATHS_LOGARITHM_H
#define WEFT_BUILTINS_MATHS_LOGARITHM_H

#include "builtins/maths/exponential.h"

struct split {
    real n, f;
};

HELPER word centred_bits(real x)
{
    return bits_of(x) + (bits_of(1) - bits_of(REAL(M_SQRT1_2)));
}

/* For a positive normal x. The exponent becomes a real without a conversion, which AVX2 lacks. */
HELPER struct split split_normal(real x, real exponent_offset)
{
    word bits = centred_bits(x);
    real n = from_bits(bits >> FRACTION_BITS | bits_of(WHOLE)) - exponent_offset;
    return (struct split){n, from_bits((bits & FRACTION_MASK) + bits_of(REAL(M_SQRT1_2))) - 1};
}

#define EXPONENT_OFFSET (WHOLE + BIAS)

HELPER struct split split_positive(real x)
{
    bool subnormal = x < LEAST_NORMAL;
    return split_normal(subnormal ? x * WHOLE : x,
                        subnormal ? EXPONENT_OFFSET + FRACTION_BITS : EXPONENT_OFFSET);
}

/* Replaces the logarithm of 0, infinity or NaN. The tests are apart because LLVM would merge them
 * into a test of class, which takes x86 twice the instructions. */
HELPER real with_log_limits(real x, real logarithm)
{
    logarithm = x < INFINITE ? logarithm : x;
    return x == 0 ? -INFINITE : logarithm;
}

HELPER real invalid_if_negative(real x, real result)
{
    return from_bits(bits_of(result) | (x < 0 ? (word)-1 : 0));
}

HELPER real checked_log(real x, real logarithm)
{
    return invalid_if_negative(x, with_log_limits(x, logarithm));
}

/* The logarithm of x >= 0 with about seven more bits than a real has, as pow needs.
 * With u = f / (1 + f/2), log(1 + f) = u + u^3 / 12 + ... */
HELPER struct pair precise_log(real x)
{
    struct split split = split_positive(x);
    real f = split.f, u = f / madd(f, REAL(0.5), REAL(1));
    real square = u * u, cube = square * u;
    real cube_error = madd(residue(u, u, -square), u, residue(square, u, -cube));
    real series = POLYNOMIAL(square, precise_log_ratio_terms);
    real high = madd(cube, series, u), low = residue(cube, series, u - high);
    low = madd(cube_error, series, low);
    /* What the division lost, times the slope of the series. */
    real lost = residue(u, -0.5f * f, f - u);
    low = madd(lost, madd(u, madd(u, REAL(0.25), REAL(-0.5)), REAL(1)), low);

    real sum = madd(split.n, LN2_HIGH, high);
    low = madd(split.n, LN2_LOW, low + (madd(split.n, LN2_HIGH, -sum) + high));
    return (struct pair){sum, low};
}

#if !IS_DOUBLE
/* Takes a subnormal number as zero. */
HELPER float fast_log2(float x)
{
    struct split split = split_normal(x, EXPONENT_OFFSET);
    float logarithm = madd(POLYNOMIAL(split.f, log2_terms), split.f, split.n);
    logarithm = x < INFINITE ? logarithm : x;
    logarithm = x < FLT_MIN ? -INFINITE : logarithm;
    return invalid_if_negative(x, logarithm);
}
#endif

#endif
