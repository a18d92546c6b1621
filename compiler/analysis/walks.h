/* How work-items walk through memory. It is all for prices, never for proofs. */
#ifndef WEFT_COMPILER_ANALYSIS_WALKS_H
#define WEFT_COMPILER_ANALYSIS_WALKS_H

#include "compiler/analysis/shape.h"

/* Whether lanes would have to fetch the address one by one. */
bool weft_is_scattered(const struct weft_shapes *along, LLVMValueRef access);

/* A guess at how an address with no stride changes from lane to lane. A sum moves as the last of
 * its terms in this list. */
enum weft_motion {
    WEFT_MOVES_ANYHOW,
    WEFT_FOLLOWS_INDICES, /* loaded integers, which differ among lanes more than real numbers do */
    WEFT_FOLLOWS_LANES,   /* by a little, as in a resized picture */
    WEFT_WRAPS_ROWS,      /* as in a[i / 36 * pitch + i % 36] */
    WEFT_CROSSES_ROWS,    /* as in a rotated picture, or in a[row[i] * pitch + i] */
};
enum weft_motion weft_motion_of(const struct weft_shapes *along, LLVMValueRef access);
/* Whether work-item i accesses the element of i ^ k, as in sorting networks and butterflies. */
bool weft_pairs_lanes(const struct weft_shapes *along, LLVMValueRef access);

/* Whether each item reads or writes along a row of its own, an element in each iteration. */
bool weft_walks_own_row(const struct weft_shapes *along, LLVMValueRef access);
/* By how much to unroll a loop so that such accesses become one short vector for each item. */
unsigned weft_row_walk_unrolling(const struct weft_shapes *along, const struct weft_loop *loop);

/* Whether neighbours access it side by side, while its loop jumps further than prefetchers follow.
 */
bool weft_jumps_far(const struct weft_shapes *along, LLVMValueRef access);
/* Whether a loop has such accesses and could be run by a group an iteration at a time, which reads
 * memory in order (Kim et al., CGO 2015). */
bool weft_suits_lockstep(const struct weft_shapes *along, const struct weft_loop *loop);

#endif
