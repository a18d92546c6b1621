/* The runs of memory that loop-free code reads or writes as its items go by. A prefetcher can
 * follow only so many. It is all for prices, never for proofs. */
#ifndef WEFT_COMPILER_ANALYSIS_STREAMS_H
#define WEFT_COMPILER_ANALYSIS_STREAMS_H

#include "compiler/analysis/shape.h"

struct weft_streams {
    unsigned buffers;    /* 0 if the order of items would show, as with printf or appending */
    uint64_t item_bytes; /* in all buffers together */
    unsigned far_apart;  /* runs that are read, counted up to WEFT_MOST_STREAMS */
};
struct weft_streams weft_find_streams(const struct weft_shapes *along);

#endif
