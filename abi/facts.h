/* What a variant of a kernel may assume of the launches that use it.
 *
 * A launch's first variant assumes only the base facts: the two WEFT_FACT_SMALL flags where they
 * hold, and each image's format and each sampler. The rest come with specialising. */
#ifndef WEFT_ABI_FACTS_H
#define WEFT_ABI_FACTS_H

#include <stdint.h>

/* Short of 2^31 by more than any tile spans, so no lane's 32-bit ID or offset wraps. */
#define WEFT_SMALL_LIMIT UINT64_C(0x7f000000)

enum weft_fact_flags {
    /* global_offset + global_size is under WEFT_SMALL_LIMIT in every dimension. */
    WEFT_FACT_SMALL_IDS = 1 << 0,
    /* Each buffer or image argument is null or points into an allocation of known size, under
     * WEFT_SMALL_LIMIT bytes. */
    WEFT_FACT_SMALL_BUFFERS = 1 << 1,
    /* No two buffer or image arguments overlap, and no other global memory is handed over. */
    WEFT_FACT_DISJOINT_BUFFERS = 1 << 2,
    WEFT_FACT_ZERO_OFFSET = 1 << 3,
    /* Set on every variant but the first: the compiler may take longer over it. */
    WEFT_FACT_HOT = 1 << 4,
};

struct weft_argument_fact {
    uint32_t index;
    uint16_t offset, size; /* of an integer in a structure; otherwise zeros */
    /* A scalar of up to 8 bytes or a sampler: its bits, zero-extended. An image: its format. */
    uint64_t value;
};

struct weft_facts {
    uint32_t flags;
    uint32_t local_size[3];  /* all 0 if unknown; else enqueued, and of every group that it runs */
    uint64_t global_size[3]; /* all 0 if unknown */
    uint32_t threads;        /* that share the groups out, or 0; for prices only */
    uint32_t argument_count;
    struct weft_argument_fact arguments[];
};

#endif
