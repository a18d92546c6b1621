/* The shapes of a body or a region, for each way of lining work-items up. */
#ifndef WEFT_COMPILER_ANALYSIS_AXES_H
#define WEFT_COMPILER_ANALYSIS_AXES_H

#include "compiler/analysis/shape.h"

enum { WEFT_EVERY_AXIS = 3 };

/* Among a whole group, or a line through it along one axis of the space. */
struct weft_shapes *weft_shapes_in_group(struct weft_subject subject, unsigned axis);
/* Among a tile's lanes. */
struct weft_shapes *weft_shapes_along_lanes(struct weft_subject subject, unsigned lanes,
                                            bool speculates);
/* Among the copies of those lanes in a speculative tile, however many there are. */
struct weft_shapes *weft_shapes_across_copies(const struct weft_shapes *along, unsigned axis);

#endif
