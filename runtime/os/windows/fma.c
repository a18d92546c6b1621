#include "runtime/os/windows/fma.h"

#include <float.h>
#include <math.h>
#include <stdint.h>

/* digits * 2^exponent */
struct number {
    __int128 digits;
    int exponent;
};

/* With `zeros` more bits after the 53. */
static struct number take_apart(double x, int zeros)
{
    int exponent;
    int64_t digits = (int64_t)ldexp(frexp(x, &exponent), DBL_MANT_DIG);
    return (struct number){digits * ((__int128)1 << zeros), exponent - DBL_MANT_DIG - zeros};
}

/* Rounds to odd, so that the last bit tells a later rounding whether any were lost. */
static __int128 digits_at(struct number x, int exponent)
{
    int shift = exponent - x.exponent < 126 ? exponent - x.exponent : 126;
    return x.digits >> shift | ((x.digits & (((__int128)1 << shift) - 1)) != 0);
}

static int larger(int x, int y)
{
    return x > y ? x : y;
}

static int bit_count(unsigned __int128 x)
{
    uint64_t high = (uint64_t)(x >> 64);
    return high ? 128 - __builtin_clzll(high) : 64 - __builtin_clzll((uint64_t)x);
}

double weft_fma(double x, double y, double z, int digits, int least_exponent)
{
    if (!isfinite(x) || !isfinite(y) || x == 0 || y == 0)
        return x * y + z;
    if (!isfinite(z))
        return z;
    /* Both terms get about 125 bits. One loses any only if it is too small to cancel the other. */
    struct number a = take_apart(x, 19), b = take_apart(y, 0);
    struct number product = {a.digits * b.digits, a.exponent + b.exponent};
    struct number addend = z == 0 ? (struct number){0, product.exponent} : take_apart(z, 72);
    int exponent = larger(product.exponent, addend.exponent);
    __int128 sum = digits_at(product, exponent) + digits_at(addend, exponent);
    if (sum == 0)
        return 0;

    struct number size = {sum < 0 ? -sum : sum, exponent};
    int last = larger(exponent + bit_count(size.digits), least_exponent) - digits;
    last = larger(last, exponent + 2);
    int64_t quarters = (int64_t)digits_at(size, last - 2);
    int64_t rounded = (quarters + 1 + (quarters >> 2 & 1)) >> 2;
    return ldexp(sum < 0 ? -(double)rounded : (double)rounded, last);
}
