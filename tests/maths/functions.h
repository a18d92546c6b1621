/* Each maths function, with its exact value and the error that the specification allows. */
#ifndef WEFT_TESTS_MATHS_FUNCTIONS_H
#define WEFT_TESTS_MATHS_FUNCTIONS_H

#include "tests/maths/formats.h"

#include <stdbool.h>

struct arguments {
    double x, y, z;
};

enum inputs {
    UNARY,
    BINARY,
    WITH_INTEGER, /* y is the int n */
    POWER,        /* half of the results are in range */
    MULTIPLY_ADD, /* many sums cancel or are subnormal */
};

struct function {
    /* OpenCL C in x, y, z and the int n. It may write to w, or to the int k. */
    const char *expression;
    enum inputs inputs;
    double ulps, half_ulps; /* 0 means correctly rounded */

    /* One of these gives the exact value. */
    int (*unary)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
    int (*binary)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
    void (*general)(mpfr_ptr, struct arguments, const struct format *);

    bool is_integer;
    bool any_zero;   /* the sign of a zero result is free */
    double absolute; /* an error of so many units in the last place of 1 passes too */

    /* For the fast forms, which promise nothing for subnormal numbers. */
    bool is_fast;
    double limit;         /* on |x|, if not 0 */
    double ulps_per_unit; /* of |x| */
};

struct function_list {
    const struct function *items;
    size_t count;
};

extern const struct function_list accurate_functions, native_functions, relaxed_functions;

void function_exact(const struct function *function, mpfr_ptr result, struct arguments arguments,
                    const struct format *format);

#endif
