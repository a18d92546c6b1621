/* Exact remainders, by long division with several bits in each step. */
#include "builtins/maths/exponent.h"

/* x - quotient * y, for a quotient of no more bits than a step has. */
HELPER real subtract_multiple(real x, real quotient, real y)
{
    if (__weft_has_fma())
        return __builtin_elementwise_fma(-quotient, y, x);
    return (x - quotient * upper_half(y)) - quotient * (y - upper_half(y));
}

struct division {
    real quotient, rest;
};

HELPER struct division divide(real x, real y)
{
    real quotient = integer_below(x / y), rest = subtract_multiple(x, quotient, y);
    /* The division may have rounded up to an integer. */
    bool over = rest < 0;
    return (struct division){over ? quotient - 1 : quotient, over ? rest + y : rest};
}

/* For a finite x >= 0 and y > 0. Each step divides by y times a power of two. */
HELPER real reduce(real x, real y)
{
    real step = __weft_has_fma() ? PICK(0x1p-21f, 0x1p-50) : PICK(0x1p-9f, 0x1p-23);
    real significand = significand_of(y);
    while (x >= y) {
        real multiple = significand * from_bits(bits_of(x) & EXPONENT_MASK) * step;
        x = divide(x, at_least(multiple, y)).rest;
    }
    return x;
}

HELPER bool has_remainder(real x, real y)
{
    return magnitude(x) < INFINITE && magnitude(y) > 0;
}

ELEMENTWISE real fmod(real x, real y)
{
    bool valid = has_remainder(x, y);
    return with_sign(reduce(valid ? magnitude(x) : INVALID, magnitude(y)), x);
}

ELEMENTWISE real remquo(real x, real y, private int *low_bits)
{
    /* Seven bits of the quotient are wanted. */
    const int modulus = 128;
    real divisor = magnitude(y);
    real dividend = reduce(has_remainder(x, y) ? magnitude(x) : INVALID, modulus * divisor);
    struct division division = divide(dividend, divisor);
    bool divides = dividend >= divisor;
    real rest = divides ? division.rest : dividend;
    int quotient = (int)(divides ? division.quotient : 0);

    real excess = divisor - rest;
    bool round_up = rest > excess || (rest == excess && quotient % 2);
    quotient = (quotient + round_up) & (modulus - 1);
    *low_bits = is_negative(x) != is_negative(y) ? -quotient : quotient;
    return flip(round_up ? -excess : rest, sign_of(x));
}

ELEMENTWISE real remainder(real x, real y)
{
    int low_bits;
    return remquo(x, y, &low_bits);
}
