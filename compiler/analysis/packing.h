/* In a matrix product, each lane may read a row of its own, which takes a transposition or a
 * gather. If all rows of the group read the same, one of them can do that beforehand, into a table
 * that the loop then reads in order. BLAS libraries call this packing. */
#ifndef WEFT_COMPILER_ANALYSIS_PACKING_H
#define WEFT_COMPILER_ANALYSIS_PACKING_H

#include "compiler/analysis/shape.h"

/* The set of a body's loads that can be packed. Each is made in every iteration of an outermost
 * loop of constant length that all items run, and its address comes from the loop's counters. */
const struct weft_map *weft_find_packable_loads(struct weft_subject body);

#endif
