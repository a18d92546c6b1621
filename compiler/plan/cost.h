/* The cost model: the cycles that a tile takes, from a CPU family's table.
 *
 * A loop's iteration takes as long as its busiest unit, its longest chain of results or the chain
 * that it hands to the next, whichever is worst. The core hides as much of a chain as its window
 * sees past. A profile sums all this once for a number of lanes, so that any number of copies and
 * rows can then be priced in a few steps. */
#ifndef WEFT_COMPILER_PLAN_COST_H
#define WEFT_COMPILER_PLAN_COST_H

#include "compiler/plan/work.h"

struct weft_profile_request {
    const struct weft_machine *machine;
    const struct weft_choices *choices;
    const struct weft_shapes *along;
    const struct weft_shapes *across[2]; /* copies and rows; null where there will be only one */
    const struct weft_shapes *variation; /* see frequency.h */
    double row;
    bool masked; /* from its start */
};

struct weft_profile {
    struct weft_profile_request request;
    struct weft_loop_profile *loops;
    bool speculates;
    /* It does so on a test such as `local_id == 0`, which fails once in every row, or column. */
    bool divides_group[2];
    bool pairs_lanes; /* or on `id ^ k` with an unknown k, which fails whenever k is under its width
                       */
    bool gathers;     /* so other values of WEFT_GATHERS are worth pricing */
};

struct weft_price {
    double cycles; /* for the whole tile */
    double size;   /* in machine instructions */
    const struct weft_loop *busiest;
    /* In that loop: */
    bool spills;
    bool needs_interleaving; /* one register's worth of it would mostly wait for results */
};

const struct weft_profile *weft_find_profile(struct weft_profile_request request);
struct weft_price weft_price_tile(const struct weft_profile *profile, unsigned copies,
                                  unsigned rows);

#endif
