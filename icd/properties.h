/* Property lists: names and values, ending in 0. A list may be null. */
#ifndef WEFT_ICD_PROPERTIES_H
#define WEFT_ICD_PROPERTIES_H

#include "runtime/core/error.h"

/* Each name must be one of `known`, which ends in 0 too, and come once at most. Otherwise it
 * explains and returns `code`. */
cl_int weft_check_properties(cl_context context, const cl_properties *list,
                             const cl_properties *known, cl_int code);

/* The rest take a list that has been checked. */

/* The place of the value, or null. */
const cl_properties *weft_find_property(const cl_properties *list, cl_properties name);
cl_properties weft_property(const cl_properties *list, cl_properties name, cl_properties fallback);
/* With the closing 0. This list must not be null. */
size_t weft_count_properties(const cl_properties *list);
/* Returns how many entries it copied. */
size_t weft_copy_properties(cl_properties *copy, const cl_properties *list);

#endif
