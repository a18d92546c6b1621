/* Half, float and double values, all held as doubles. */
#ifndef WEFT_TESTS_MATHS_FORMATS_H
#define WEFT_TESTS_MATHS_FORMATS_H

#include <mpfr.h>
#include <stddef.h>
#include <stdint.h>

struct format {
    const char *name;
    int precision, max_exponent;
};

extern const struct format half_format, float_format, double_format;

double format_round(const struct format *format, mpfr_srcptr exact);
double format_nearest(const struct format *format, double x);
/* The distance from x >= 0 to the next larger value. */
double format_unit(const struct format *format, double x);
/* In units in the last place of `exact`, which is finite. */
double format_error(const struct format *format, double actual, mpfr_srcptr exact);

/* Zeros, infinities, NaN, the ends of each range, and values at which functions change form. */
enum { SPECIAL_VALUES = 36 };
double format_special(const struct format *format, size_t index);
/* From the whole range, and more densely where functions are used or are hard. */
double format_random(const struct format *format, uint64_t *state);

#endif
