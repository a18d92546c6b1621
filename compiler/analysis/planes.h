/* A __local array of records, such as float4, can instead have a plane for each of their elements.
 * Neighbouring work-items that take neighbouring records then need no shuffles. */
#ifndef WEFT_COMPILER_ANALYSIS_PLANES_H
#define WEFT_COMPILER_ANALYSIS_PLANES_H

#include "compiler/analysis/shape.h"

/* The size of a variable's records if it can have planes and would gain by them; else 0. Then each
 * access is the variable, multiples of that size and a constant, by way of getelementptr alone. */
int64_t weft_plane_stride(const struct weft_shapes *along, LLVMValueRef variable);

/* Of an offset that may be negative. */
static inline int64_t weft_within_record(uint64_t bytes, int64_t stride)
{
    return ((int64_t)bytes % stride + stride) % stride;
}

#endif
