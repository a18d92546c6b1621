/* Payne and Hanek's reduction of huge angles, in floating point so that it vectorises. It is a
 * rolled loop because every kernel that takes a sine has to compile it. */
#define IS_DOUBLE 1
#include "builtins/maths/real.h"

#define DIGIT_BITS 24
/* Enough for 53 bits after the 62 that cancel in the worst case. */
#define DIGITS_USED 9

/* 1/pi in base 2^24. */
static constant int digits[] = {
    0x517cc1, 0xb72722, 0x0a94fe, 0x13abe8, 0xfa9a6e, 0xe06db1, 0x4acc9e, 0x21c820, 0xff28b1,
    0xd5ef5d, 0xe2b0db, 0x92371d, 0x2126e9, 0x700324, 0x977504, 0xe8c90e, 0x7f0ef5, 0x8e5894,
    0xd39f74, 0x411afa, 0x975da2, 0x4274ce, 0x38135a, 0x2fbf20, 0x9cc8eb, 0x1cc1a9, 0x9cfa4e,
    0x422fc5, 0xdefc94, 0x1d8ffc, 0x4bffef, 0x02cc07, 0xf79788, 0xc5ad05, 0x368fb6, 0x9b3f67,
    0x93e584, 0xdba7a3, 0x1fb34f, 0x2ff516, 0xba93dd, 0x63f5f2, 0xf8bd9e, 0x839cfb, 0xc52949,
    0x7535fd, 0xafd88f, 0xc6ae84, 0x2b0198,
};

/* What is left of x after the nearest multiple of `unit`, a power of two. */
HELPER double left_by(double x, double unit)
{
    return x - ((x + SHIFTER * unit) - SHIFTER * unit);
}

COLD double __weft_reduce_large_angle(double x, double half_turns)
{
    /* Earlier digits would only add whole turns. */
    int last_place = (int)((bits_of(x) & EXPONENT_MASK) >> FRACTION_BITS) - BIAS - FRACTION_BITS;
    int first = (int)((uint)(last_place > 1 ? last_place - 1 : 0) / DIGIT_BITS);
    x *= power_of_two(-DIGIT_BITS * (first + 1));

    /* Each half of x times a digit is exact. The sum stays within half a half turn of 0. */
    double part = upper_half(x), other_part = x - part, shifted_count = SHIFTER;
    struct pair sum = {half_turns, 0};
#pragma nounroll
    for (int i = 0; i < 2 * DIGITS_USED; i++) {
        double term = left_by(left_by(part * digits[first + (i >> 1)], 0x1p40), 2);
        struct pair next = exact_sum(sum.high, term);
        double rest = left_by(next.high, 1), low = sum.low + next.low;
        shifted_count += next.high - rest;
        sum.high = rest + low;
        sum.low = (rest - sum.high) + low;

        double later_part = part * 0x1p-24;
        part = other_part;
        other_part = later_part;
    }
    double angle = madd(sum.high, PI, madd(sum.high, 0x1.1a62633145c07p-53, sum.low * PI));
    return flip(angle, bits_of(shifted_count) << SIGN_SHIFT);
}
