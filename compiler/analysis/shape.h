/* How each value changes from one work-item to the next along one axis, among the work-items that
 * compute it together. */
#ifndef WEFT_COMPILER_ANALYSIS_SHAPE_H
#define WEFT_COMPILER_ANALYSIS_SHAPE_H

#include "compiler/analysis/schedule.h"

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
    bool guessed; /* it holds only after a test that the tile may fail; see guess.h */
    int64_t stride;
};

static inline bool weft_is_affine(struct weft_shape shape)
{
    return shape.kind == WEFT_EXACT || shape.kind == WEFT_MODULAR;
}

struct weft_shape_request {
    struct weft_flow *flow; /* of a function in canonical form (lower/split.h) */
    const struct weft_shape *parameters;
    unsigned extent;  /* how many work-items a guess must hold for; 0 for no guesses */
    bool one_lane;    /* then even atomics are uniform */
    bool whole_group; /* then sub-group operations are not */
    /* For the analysis across rows: the shapes along them. */
    const struct weft_shapes *lanes;
};

struct weft_shapes {
    struct weft_shape_request request;
    struct weft_schedule *schedule;
    struct weft_map shapes;
    /* Where guesses can be made: the instructions before which nothing has had an effect, and
     * those that could be moved there. */
    struct weft_map early, movable;
    bool diverges;
};

struct weft_shapes *weft_find_shapes(struct weft_shape_request request);
/* An instruction with no value is uniform if doing it once serves all lanes. */
struct weft_shape weft_shape_of(const struct weft_shapes *shapes, LLVMValueRef value);
bool weft_is_uniform(const struct weft_shapes *shapes, LLVMValueRef value);

/* A getelementptr on a small object stays within 32 bits, so that an index which wraps there is
 * as good as an exact one. */
bool weft_gep_is_small(LLVMValueRef gep);
/* Calls that only inform the optimiser. */
bool weft_is_hint(LLVMValueRef instruction);

#endif
