/* Exact fused multiply-add for CPUs without the instruction, after Boldo and Melquiond, "Emulation
 * of FMA and correctly rounded sums: proved algorithms using rounding to odd" (2008). */
#include "builtins/rounding.h"

#include "builtins/maths/exponent.h"

/* An inexact sum gets an odd last bit, so that a later, coarser rounding is still right. */
HELPER real sum_rounded_to_odd(real a, real b)
{
    struct pair sum = exact_sum(a, b);
    word bits = bits_of(sum.high), towards_zero = (bits ^ bits_of(sum.low)) >> SIGN_SHIFT;
    return magnitude(sum.low) > 0 ? from_bits((bits - towards_zero) | 1) : sum.high;
}

#if !IS_DOUBLE

ELEMENTWISE half fma(half a, half b, half c)
{
    return to_half(sum_rounded_to_odd(half_to_float(a) * half_to_float(b), half_to_float(c)));
}

#else

BUILTIN float __weft_software_fma(float a, float b, float c)
{
    return (float)sum_rounded_to_odd((double)a * (double)b, (double)c);
}

/* Veltkamp's split: both parts have 26 bits. */
HELPER struct pair halves(double x)
{
    double scaled = x * (0x1p27 + 1), high = scaled - (scaled - x);
    return (struct pair){high, x - high};
}

/* The rounded result, and a number with the sign of its error. Nothing may overflow or underflow.
 */
HELPER struct pair fma_in_range(double a, double b, double c)
{
    struct pair x = halves(a), y = halves(b);
    double product = a * b;
    double error = ((x.high * y.high - product) + x.high * y.low + x.low * y.high) + x.low * y.low;
    struct pair sum = exact_sum(c, product);
    return exact_sum(sum.high, sum_rounded_to_odd(sum.low, error));
}

static COLD double fma_of_extremes(double a, double b, double c)
{
    /* An addend or a product this many places below the other can only break a tie. */
    const int reach = 110;
    int exponent = exponent_of(a) + exponent_of(b), gap = exponent_of(c) - exponent;
    int near_gap = gap < -reach ? -reach : gap > reach ? reach : gap;
    double addend = c == 0 ? 0 : significand_of(c) * power_of_two(near_gap);
    struct pair sum = fma_in_range(significand_of(a), significand_of(b), addend);
    double result = times_power_of_two(sum.high, exponent);

    /* A subnormal result was rounded twice, which is wrong if the first rounding made a tie. */
    double lost = sum.high - times_power_of_two(result, -exponent);
    bool tied = magnitude(lost) == times_power_of_two(1.0, -1075 - exponent);
    result = tied && lost * sum.low > 0 ? result + with_sign(0x1p-1074, lost) : result;

    result = c != 0 && (gap > reach || !is_ordinary(c)) ? c : result;
    return is_ordinary(a) && is_ordinary(b) ? result : a * b + c;
}

BUILTIN double __weft_software_fma(double a, double b, double c)
{
    double product = a * b;
    bool is_zero = a == 0 || b == 0;
    bool fits = magnitude(a) + magnitude(b) + magnitude(c) + magnitude(product) < 0x1p990 &&
                (is_zero || magnitude(product) > 0x1p-900);
    double result = is_zero ? product + c : fma_in_range(a, b, c).high;
    if (RARELY(!fits))
        result = fma_of_extremes(a, b, c);
    return result;
}

#endif
