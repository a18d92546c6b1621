/* Lists the legal tiles for a region, and prices each. */
#ifndef WEFT_COMPILER_PLAN_TILES_H
#define WEFT_COMPILER_PLAN_TILES_H

#include "compiler/plan/cost.h"
#include "compiler/support/job.h"

/* What the planner is told of a region, or of a body that is priced as if it were one. */
struct weft_region_outline {
    struct weft_subject subject;
    double turns;           /* for each group */
    bool moves_on;          /* to other memory in each turn, as a loop in lockstep does */
    bool is_slow_path;      /* see ir/sync.h */
    bool may_be_reordered;  /* its rows need not be swept from start to end */
    uint64_t private_bytes; /* for each lane */
};

struct weft_candidate {
    struct weft_choices choices;
    double cycles;     /* for each work-item; 0 if it was the only candidate and not priced */
    double size;       /* in machine instructions */
    double price;      /* the cycles, raised for the size */
    unsigned distance; /* from the forced choices */
    const struct weft_profile *profile; /* null if it was not priced */
    struct weft_price tile;
};

/* Of struct weft_candidate, never empty, the best first. */
struct weft_list weft_list_tiles(const struct weft_job *job,
                                 const struct weft_region_outline *region,
                                 const struct weft_choices *kernel,
                                 const struct weft_choices *forced);

/* Prices size again, for a region that takes only this share of the kernel's time. */
void weft_discount_tiles(struct weft_list *candidates, double share);

/* For a debugger or the sanitizer, which follow one work-item at a time. */
static inline bool weft_must_stay_scalar(const struct weft_job *job)
{
    return job->debug_info || job->checks || !job->optimise;
}

#endif
