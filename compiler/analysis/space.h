/* The iteration space of a region: a box of work-items whose three axes are swept by nested loops.
 * A tile is a smaller box, with its lanes along axis 0. Which IDs count along which axis is the
 * plan's choice, and all that later stages know of it. */
#ifndef WEFT_COMPILER_ANALYSIS_SPACE_H
#define WEFT_COMPILER_ANALYSIS_SPACE_H

#include "abi/facts.h"
#include "compiler/ir/inputs.h"

/* What the lanes lie along. */
enum weft_axis {
    WEFT_ALONG_X,
    WEFT_ALONG_Y,
    WEFT_ALONG_XY,     /* the linear local ID, so that a tile may span rows */
    WEFT_ALONG_GROUPS, /* each lane is the same work-item of another group */
    WEFT_ALONG_LOOPS,  /* each is an iteration; see iterations.h */
    WEFT_AXES,
};

/* Whether the lanes are work-items of one group. */
static inline bool weft_is_within_group(enum weft_axis axis)
{
    return axis != WEFT_ALONG_GROUPS && axis != WEFT_ALONG_LOOPS;
}

struct weft_iteration_space {
    enum weft_axis axis;
    unsigned run;         /* the dimension along which the runtime hands out runs of groups */
    bool merged;          /* axis 0 goes on through a run of neighbouring groups */
    uint32_t group[3];    /* one group's extent along each axis; 0 if unknown */
    uint64_t row;         /* what axis 0 is expected to hold, for prices; 0 if unknown */
    uint32_t local[3];    /* the local size along x, y and z; 0 if unknown */
    uint64_t group_bytes; /* along groups: the __local memory of each lane */
    bool has_no_offset;   /* so global IDs are as aligned as local ones */
    /* What each ID grows by with a step along each axis. Along xy, positions are divided instead.
     */
    int32_t strides[3][WEFT_ID_INPUTS];
};

struct weft_iteration_space weft_make_space(const struct weft_facts *facts, LLVMValueRef body,
                                            enum weft_axis axis, bool may_merge);

#endif
