/* Taking numbers apart and scaling them, subnormal ones too. */
#ifndef WEFT_BUILTINS_MATHS_EXPONENT_H
#define WEFT_BUILTINS_MATHS_EXPONENT_H

#include "builtins/maths/real.h"

/* Finite and not zero. */
HELPER bool is_ordinary(real x)
{
    return magnitude(x) > 0 && magnitude(x) < INFINITE;
}

HELPER bool is_subnormal(real x)
{
    return magnitude(x) < LEAST_NORMAL;
}

HELPER word normalised_bits(real x)
{
    return bits_of(x * (is_subnormal(x) ? WHOLE : 1));
}

HELPER int exponent_of(real x)
{
    int field = (int)((normalised_bits(x) & EXPONENT_MASK) >> FRACTION_BITS);
    return field - (is_subnormal(x) ? BIAS + FRACTION_BITS : BIAS);
}

/* From 1 to 2, with the sign of x. */
HELPER real significand_of(real x)
{
    return from_bits((normalised_bits(x) & ~EXPONENT_MASK) | bits_of(1));
}

HELPER int normal_exponent(int n)
{
    return n < 1 - BIAS ? 1 - BIAS : n > BIAS ? BIAS : n;
}

/* The largest step comes last, so an earlier one is inexact only if the result is 0 or infinite. */
HELPER real times_power_of_two(real x, int n)
{
    int last = normal_exponent(n), second = normal_exponent(n - last);
    int first = normal_exponent(n - last - second);
    return x * power_of_two(first) * power_of_two(second) * power_of_two(last);
}

#endif
