/* A search runs a loop that has no effect until a test for equality succeeds, as in brute-force
 * hashing. A fast tile can leave out all that follows such a test, and give up if one does succeed:
 * nothing has happened by then that the safe tile would repeat. */
#ifndef WEFT_COMPILER_TRANSFORM_SEARCH_H
#define WEFT_COMPILER_TRANSFORM_SEARCH_H

#include "compiler/analysis/shape.h"
#include "compiler/support/job.h"

/* A call that has the tile give up if its argument holds for any item. */
#define WEFT_GIVE_UP_IF "weft.give_up_if"

/* A copy of a region without what follows a find, or null if it is no search. `across` says which
 * branches differ between the items of a tile. The copy is removed with other unused functions. */
struct weft_flow *weft_cut_out_finds(const struct weft_job *job, const struct weft_shapes *across);

#endif
