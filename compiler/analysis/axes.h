/* The shapes of a body or a region, for each way of lining work-items up. */
#ifndef WEFT_COMPILER_ANALYSIS_AXES_H
#define WEFT_COMPILER_ANALYSIS_AXES_H

#include "compiler/analysis/shape.h"
#include "compiler/body.h"

enum { WEFT_EVERY_AXIS = 3 };

/* Among a whole group, or a line through it. */
struct weft_shapes *weft_shapes_in_group(const struct weft_job *job, struct weft_flow *flow,
                                         unsigned axis);
/* Among a tile's lanes. */
struct weft_shapes *weft_shapes_along_lanes(const struct weft_job *job, struct weft_flow *flow,
                                            unsigned width, bool guesses);
/* Among a fast tile's rows. */
struct weft_shapes *weft_shapes_across_rows(const struct weft_job *job,
                                            const struct weft_shapes *along, unsigned axis,
                                            unsigned rows);

#endif
