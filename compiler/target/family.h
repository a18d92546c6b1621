/* What work costs on a family of CPUs. The planner knows a CPU by these figures alone. They need
 * only rank plans, so they are rounded, and the tuner settles close calls. */
#ifndef WEFT_COMPILER_TARGET_FAMILY_H
#define WEFT_COMPILER_TARGET_FAMILY_H

/* The parts of a core that can limit a loop. */
enum weft_unit {
    WEFT_ISSUE, /* every operation passes through it */
    WEFT_VECTOR_UNIT,
    WEFT_MULTIPLY_UNIT,
    WEFT_SHUFFLE_UNIT,
    WEFT_DIVIDE_UNIT,
    WEFT_LOAD_UNIT,
    WEFT_STORE_UNIT,
    WEFT_UNITS,
};

struct weft_family {
    const char *models;      /* LLVM's names, with spaces between */
    float rates[WEFT_UNITS]; /* operations in a cycle */
    unsigned datapath_bytes; /* an operation on a wider vector counts as several */
    unsigned window;         /* operations among which the core finds independent ones */
    unsigned cache_bytes;    /* of the first level */

    /* Latencies, in cycles. */
    float add, multiply_add, divide, load;
    /* Cycles in which little else happens. */
    float misprediction;
    float locked;               /* an atomic on a line that other cores use too */
    float gather, scatter;      /* for each lane of those instructions */
    float masked_store;         /* of one register */
    float unprefetched_line;    /* a line from a further cache that no prefetcher foresaw */
    float gain_of_more_streams; /* in bandwidth from memory, over one stream for each buffer */
};

/* A CPU that no family lists is taken for the first. */
const struct weft_family *weft_family_of(const char *model);

#endif
