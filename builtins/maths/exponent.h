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

/* A subnormal is scaled by WHOLE, but not by multiplying it, which -cl-denorms-are-zero would turn
 * into 0 even where is_ordinary has gone by its bits. */
HELPER word normalised_bits(real x)
{
    real fraction = from_bits((bits_of(x) & FRACTION_MASK) | bits_of(WHOLE)) - WHOLE;
    return bits_of(is_subnormal(x) ? with_sign(fraction * LEAST_NORMAL, x) : x);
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
