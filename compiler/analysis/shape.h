/* How each value changes from one work-item to the next along one axis, among the work-items that
 * compute it together. */
#ifndef WEFT_COMPILER_ANALYSIS_SHAPE_H
#define WEFT_COMPILER_ANALYSIS_SHAPE_H

#include "compiler/analysis/schedule.h"
#include "compiler/analysis/space.h"

/* From most known to least. The four in the middle say that lane i holds base + i * stride. */
enum weft_shape_kind {
    WEFT_UNSEEN,
    WEFT_UNIFORM,
    WEFT_EXACT,     /* even when sign-extended to 64 bits */
    WEFT_MODULAR,   /* wrapping round at the type's width */
    WEFT_CONGRUENT, /* in the low 32 of its 64 bits */
    WEFT_LIKELY,    /* as a rule, so it is worth a test before a gather */
    WEFT_VARYING,
};

struct weft_shape {
    enum weft_shape_kind kind;
    bool speculated; /* it holds only after a test that the tile may fail; see speculation.h */
    int64_t stride;
};

/* A note on a load: the stride that its result has as a rule. */
#define WEFT_LIKELY_STRIDE "weft.likely_stride"

static inline bool weft_is_affine(struct weft_shape shape)
{
    return shape.kind == WEFT_EXACT || shape.kind == WEFT_MODULAR;
}

/* The code to analyse. */
struct weft_subject {
    struct weft_flow *flow;                   /* of a function in canonical form (lower/lower.h) */
    const struct weft_iteration_space *space; /* null for a function that a body calls */
    const struct weft_map *racy_loads;        /* or null; see aliasing.h */
    /* For prices alone: take addresses as transform/offsets.c will leave them, and variables as
     * transform/interleave.c will. */
    bool will_be_anchored, will_be_placed;
    const struct weft_map *packed_loads; /* or null; likewise, see packing.h */
};

struct weft_shape_request {
    struct weft_subject subject;
    const struct weft_shape *parameters;
    unsigned lanes;  /* 0 if they are no tile's; with 1, even atomics are uniform */
    unsigned extent; /* how many work-items a speculation must hold for; 0 for none */
    bool spans_sub_groups;
    const struct weft_shapes *along; /* for the analysis across copies: that of their lanes */
};

struct weft_shapes {
    struct weft_shape_request request;
    struct weft_schedule *schedule;
    struct weft_map shapes;
    /* Where a tile can speculate: the instructions before which nothing has had an effect, and
     * those that could be moved there. */
    struct weft_map early, movable;
    struct weft_map abandoned; /* the set of rare blocks at which it bails out */
    struct weft_map *patterns; /* filled in as pattern.c is asked */
    struct weft_map *planes;   /* and as planes.c is */
    bool diverges;
};

struct weft_shapes *weft_find_shapes(struct weft_shape_request request);
/* An instruction with no value is uniform if doing it once serves all lanes. */
struct weft_shape weft_shape_of(const struct weft_shapes *shapes, LLVMValueRef value);
bool weft_is_uniform(const struct weft_shapes *shapes, LLVMValueRef value);

/* Whether a getelementptr stays within 32 bits of its base, so that an index which wraps there is
 * as good as an exact one. */
bool weft_gep_is_small(const struct weft_shapes *shapes, LLVMValueRef gep);
/* Whether the lanes of an access's address are 32-bit offsets from one pointer. */
bool weft_has_small_offsets(const struct weft_shapes *shapes, LLVMValueRef address);

#endif
