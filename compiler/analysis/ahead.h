/* A group that works on a tile of a matrix reads a short piece of each of many rows, which a CPU's
 * prefetchers cannot follow. But the next tile is known: it is that of the next iteration of the
 * loop around a barrier, or else that of the next group. */
#ifndef WEFT_COMPILER_ANALYSIS_AHEAD_H
#define WEFT_COMPILER_ANALYSIS_AHEAD_H

#include "compiler/analysis/shape.h"

struct weft_ahead {
    LLVMValueRef access;
    int64_t bytes; /* from its address to the one to prefetch */
};

/* Returns struct weft_ahead, with one for each cache line that is worth prefetching. */
struct weft_list weft_look_ahead(struct weft_subject body);

#endif
