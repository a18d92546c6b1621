/* The order in which lanes that go different ways run a function's blocks.
 *
 * This is partial control-flow linearization (Moll and Hack, PLDI 2018). Each loop is a level whose
 * steps are its own blocks and its inner loops. Control goes to the earliest step that some lane
 * is waiting for, so uniform branches stay branches and only divergent ones defer anything. */
#ifndef WEFT_COMPILER_ANALYSIS_SCHEDULE_H
#define WEFT_COMPILER_ANALYSIS_SCHEDULE_H

#include "compiler/ir/flow.h"

struct weft_step {
    struct weft_level *level;
    size_t position;
    struct weft_block *block;
    struct weft_level *inner; /* if the step is the whole loop that `block` heads */
    /* A bit for each later position that other lanes may be waiting for when this step starts. */
    uint64_t *deferred;
    bool splits;       /* lanes may leave it for different places */
    bool may_be_empty; /* control may get here with no lane that wants to */
    /* An earlier step that exactly the same lanes run, or null. */
    struct weft_step *same_lanes;
};

struct weft_level {
    struct weft_loop *loop;
    struct weft_step *outer; /* the step that it is; null for the function */
    struct weft_step *steps;
    size_t count;   /* also the position that stands for leaving the level */
    bool divergent; /* lanes may leave it at different times */
};

struct weft_schedule {
    struct weft_flow *flow;
    struct weft_level *levels; /* by loop index */
    /* By block index: */
    struct weft_step **steps;
    bool *divergent_branch; /* set by the caller */
    bool *joins;            /* lanes may arrive by different edges or at different times */
};

struct weft_schedule *weft_schedule_create(struct weft_flow *flow);
/* Takes account of `divergent_branch`. Returns whether that gave new joins. */
bool weft_schedule_update(struct weft_schedule *schedule);

/* A level's position for a block that one of its steps branches to. */
size_t weft_position_of(const struct weft_schedule *schedule, const struct weft_level *level,
                        const struct weft_block *target);
/* SIZE_MAX if nothing is deferred. */
size_t weft_first_deferred(const struct weft_step *step);
bool weft_is_deferred(const struct weft_step *step, size_t position);
/* Of struct weft_block: each loop's come together, before those that it exits to. */
struct weft_list weft_blocks_in_order(const struct weft_schedule *schedule);
/* Whether all lanes that entered the function run the block together, if any does. */
bool weft_is_convergent(const struct weft_schedule *schedule, const struct weft_block *block);

#endif
