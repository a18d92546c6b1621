/* How often a tile runs each block, as far as that can be foreseen. */
#ifndef WEFT_COMPILER_PLAN_FREQUENCY_H
#define WEFT_COMPILER_PLAN_FREQUENCY_H

#include "compiler/analysis/shape.h"

struct weft_frequencies {
    double *chance;         /* by block: of being run in an iteration of its loop */
    double *density;        /* by block: the share of lanes that are then active */
    double *trips;          /* by loop: for each time that it is entered */
    double *turns;          /* by loop: its iterations for the whole tile */
    double *mispredictions; /* by loop: in an iteration */
};

/* `variation` has the shapes along a row, which tell what depends on the item even in a tile of
 * one. `row` is its length. */
struct weft_frequencies weft_find_frequencies(const struct weft_shapes *along,
                                              const struct weft_shapes *variation, double row);

#endif
