/* Rewrites that spare gathers and scatters. Both leave the function's shapes out of date. */
#ifndef WEFT_COMPILER_TRANSFORM_GATHERS_H
#define WEFT_COMPILER_TRANSFORM_GATHERS_H

#include "compiler/analysis/shape.h"
#include "compiler/body.h"
#include "compiler/ir/build.h"

/* Whether lanes would have to fetch the address one by one. */
bool weft_is_scattered(const struct weft_builder *b, const struct weft_shapes *along,
                       LLVMValueRef access);

/* Makes one vector access of an item's accesses to neighbouring elements, such as a struct's. */
bool weft_group_neighbours(const struct weft_job *job, const struct weft_builder *b,
                           const struct weft_shapes *along);
/* Makes `a[i] += x` one operation, which each lane then does in memory. */
bool weft_fuse_updates(const struct weft_builder *b, const struct weft_shapes *along);

#endif
