#include "tests/generator/arithmetic.h"

#include <math.h>
#include <string.h>

static union lane wrapped(enum scalar scalar, uint64_t bits)
{
    unsigned spare = 64 - 8 * scalar_size(scalar);
    bits <<= spare;
    return is_signed(scalar) ? (union lane){.integer = (int64_t)bits >> spare}
                             : (union lane){.bits = bits >> spare};
}

static union lane rounded(enum scalar scalar, double real)
{
    return (union lane){.real = scalar == FLOAT ? (float)real : real};
}

static __int128 exact(enum scalar scalar, union lane lane)
{
    return is_signed(scalar) ? (__int128)lane.integer : (__int128)lane.bits;
}

union lane lane_from(enum scalar scalar, int64_t number)
{
    return is_real(scalar) ? rounded(scalar, (double)number) : wrapped(scalar, (uint64_t)number);
}

union lane lane_load(enum scalar scalar, const uint8_t *bytes)
{
    union lane lane = {0};
    if (scalar == FLOAT) {
        float real;
        memcpy(&real, bytes, sizeof real);
        return (union lane){.real = real};
    }
    for (unsigned i = scalar_size(scalar); i-- > 0;)
        lane.bits = lane.bits << 8 | bytes[i];
    return scalar == DOUBLE ? lane : wrapped(scalar, lane.bits);
}

void lane_store(enum scalar scalar, uint8_t *bytes, union lane lane)
{
    if (scalar == FLOAT) {
        memcpy(bytes, &(float){(float)lane.real}, sizeof(float));
        return;
    }
    for (unsigned i = 0; i < scalar_size(scalar); i++)
        bytes[i] = (uint8_t)(lane.bits >> 8 * i);
}

static bool compare(enum operation operation, enum scalar scalar, union lane a, union lane b)
{
    bool real = is_real(scalar);
    bool less = real ? a.real < b.real : exact(scalar, a) < exact(scalar, b);
    bool greater = real ? a.real > b.real : exact(scalar, a) > exact(scalar, b);
    bool equal = real ? a.real == b.real : a.bits == b.bits;
    switch (operation) {
    case LESS: return less;
    case LESS_EQUAL: return less || equal;
    case GREATER: return greater;
    case GREATER_EQUAL: return greater || equal;
    case EQUAL: return equal;
    default: return !equal;
    }
}

/* A double has over twice a float's digits, so rounding twice is harmless but for fma. */
static double operate_on_reals(enum operation operation, enum scalar scalar, double a, double b,
                               double c)
{
    switch (operation) {
    case ADD: return a + b;
    case SUBTRACT: return a - b;
    case MULTIPLY: return a * b;
    case DIVIDE: return a / b;
    case NEGATE: return -a;
    case FABS: return fabs(a);
    case FLOOR: return floor(a);
    case SQRT: return sqrt(a);
    default: return scalar == FLOAT ? fmaf((float)a, (float)b, (float)c) : fma(a, b, c);
    }
}

static __int128 highest(enum scalar scalar)
{
    return ((__int128)1 << (8 * scalar_size(scalar) - is_signed(scalar))) - 1;
}

static __int128 lowest(enum scalar scalar)
{
    return is_signed(scalar) ? -highest(scalar) - 1 : 0;
}

static __int128 clamped(__int128 value, __int128 least, __int128 most)
{
    return value < least ? least : value > most ? most : value;
}

static __int128 saturated(enum scalar scalar, __int128 value)
{
    return clamped(value, lowest(scalar), highest(scalar));
}

union lane lane_identity(enum operation operation, enum scalar scalar)
{
    return wrapped(scalar, (uint64_t)(operation == MIN   ? highest(scalar)
                                      : operation == MAX ? lowest(scalar)
                                                         : 0));
}

static __int128 operate_on_integers(enum operation operation, struct type type, __int128 a,
                                    __int128 b, __int128 c)
{
    unsigned width = 8 * scalar_size(type.scalar);
    unsigned shifted_width = type.lanes == 1 && width < 32 ? 32 : width; /* scalars are promoted */
    unsigned __int128 unsigned_a = (uint64_t)a & UINT64_MAX >> (64 - width);
    __int128 product = (__int128)((unsigned __int128)a * (unsigned __int128)b);
    switch (operation) {
    case ADD: return a + b;
    case SUBTRACT: return a - b;
    case MULTIPLY: return product;
    case DIVIDE: return b ? a / b : a;
    case REMAINDER: return b ? a % b : 0;
    case BIT_AND: return a & b;
    case BIT_OR: return a | b;
    case BIT_XOR: return a ^ b;
    case SHIFT_LEFT: return (__int128)(unsigned_a << (b & (shifted_width - 1)));
    case SHIFT_RIGHT: return a >> (b & (shifted_width - 1));
    case NEGATE: return -a;
    case COMPLEMENT: return ~a;
    case NOT: return !a;
    case MIN: return a < b ? a : b;
    case MAX: return a > b ? a : b;
    case ROTATE: return (__int128)((unsigned_a << width | unsigned_a) >> (-b & (width - 1)));
    case MUL_HI: return product >> width;
    case POPCOUNT: return __builtin_popcountll((uint64_t)unsigned_a);
    case CLAMP: return clamped(a, b, c);
    case ADD_SAT: return saturated(type.scalar, a + b);
    case SUB_SAT: return saturated(type.scalar, a - b);
    case RHADD: return (a + b + 1) >> 1;
    default: return b;
    }
}

bool lane_operate(enum operation operation, struct type type, const union lane operands[3],
                  union lane *result)
{
    enum scalar scalar = type.scalar;
    if (is_comparison(operation)) {
        int64_t truth = compare(operation, scalar, operands[0], operands[1]);
        result->integer = type.lanes == 1 ? truth : -truth;
        return true;
    }
    if (is_real(scalar)) {
        *result = rounded(scalar, operate_on_reals(operation, scalar, operands[0].real,
                                                   operands[1].real, operands[2].real));
        return true;
    }
    __int128 a = exact(scalar, operands[0]), b = exact(scalar, operands[1]);
    __int128 whole = operate_on_integers(operation, type, a, b, exact(scalar, operands[2]));
    *result = wrapped(scalar, (uint64_t)whole);
    if (operation == DIVIDE || operation == REMAINDER)
        return b != 0 && b != -1;
    bool may_overflow = operation <= MULTIPLY || operation == NEGATE;
    return !(may_overflow && (scalar == INT || scalar == LONG) && result->integer != whole);
}

static bool real_to_integer(enum scalar to, bool saturate, union lane *lane)
{
    bool is_nan = isnan(lane->real);
    __int128 whole = is_nan ? 0 : (__int128)fmax(-0x1p70, fmin(lane->real, 0x1p70));
    enum scalar through = to < INT ? INT : to;
    bool fits_through = !is_nan && saturated(through, whole) == whole;
    *lane = wrapped(to, (uint64_t)(saturate       ? saturated(to, whole)
                                   : fits_through ? whole
                                                  : lowest(through)));
    return saturate || (!is_nan && saturated(to, whole) == whole);
}

bool lane_convert(enum scalar from, enum scalar to, bool saturate, union lane *lane)
{
    if (is_real(from) && !is_real(to))
        return real_to_integer(to, saturate, lane);
    if (is_real(from))
        *lane = rounded(to, lane->real);
    else if (to == FLOAT)
        lane->real = (float)exact(from, *lane);
    else if (to == DOUBLE)
        lane->real = (double)exact(from, *lane);
    else
        *lane = wrapped(to, saturate ? (uint64_t)saturated(to, exact(from, *lane)) : lane->bits);
    return true;
}
