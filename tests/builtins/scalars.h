/* OpenCL's scalar types on the host, where a long double holds every value of each exactly. */
#ifndef WEFT_TESTS_BUILTINS_SCALARS_H
#define WEFT_TESTS_BUILTINS_SCALARS_H

#include "tests/harness/opencl.h"

struct scalar {
    const char *name;
    size_t size;
    bool is_floating;
    long double lowest, highest; /* finite */
    int digits, least_exponent;  /* a floating type's significant bits, and its smallest power */
};

enum { CHAR, UCHAR, SHORT, USHORT, INT, UINT, LONG, ULONG, HALF, FLOAT, DOUBLE, SCALAR_COUNT };
extern const struct scalar scalars[SCALAR_COUNT];

#define FOR_SCALARS(type, first, last) \
    for (const struct scalar *type = &scalars[first]; type <= &scalars[last]; type++)

const struct scalar *integer_type(size_t size, bool is_signed);

enum rounding { TO_EVEN, TO_ZERO, UPWARD, DOWNWARD, ROUNDING_COUNT };
extern const char *const rounding_suffixes[ROUNDING_COUNT];

/* The value of `type` that this rounds to. Integers saturate, and make NaN zero. */
long double scalar_round(const struct scalar *type, long double value, enum rounding mode);
/* The low bits, as a value of the integer `type`. */
long double scalar_wrap(const struct scalar *type, __int128 value);
long double scalar_get(const struct scalar *type, const void *array, size_t index);
void scalar_set(const struct scalar *type, void *array, size_t index, long double value);

/* The type's special values in turn, each `repeat` times, for `special_count` elements, and then
 * random ones of every magnitude. */
void *scalar_samples(const struct scalar *type, size_t count, size_t special_count, size_t repeat);
enum { SPECIALS = 12 };

/* Bit for bit, but that any NaN matches any other. */
bool same_value(long double actual, long double expected);

/* The first lines of a kernel's source, which define T as the type. */
char *source_for(const struct scalar *type, const char *body);

/* In an expression, x, y and z are vectors of T, V(name) appends their width to a name, and M is
 * the signed integer of T's size. */
struct formula {
    const char *expression;
    const struct scalar *result;
};

struct operands {
    const struct scalar *type;
    size_t count; /* a multiple of the width */
    void *x, *y, *z;
};

/* All triples of special values, and then random ones. */
struct operands sample_operands(const struct scalar *type);

/* Runs one kernel, and returns an array of `operands.count` results for each formula. */
void **evaluate(struct operands operands, unsigned width, const struct formula *formulas,
                size_t count);

#endif
