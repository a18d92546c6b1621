/* How a tile makes a plain load or store. The same answer is priced and then emitted.
 *
 * An inactive lane touches nothing that could fault or that another thread could see. */
#ifndef WEFT_COMPILER_PLAN_ACCESS_H
#define WEFT_COMPILER_PLAN_ACCESS_H

#include "compiler/plan/work.h"

enum { WEFT_MOST_PARTS = 16, WEFT_MOST_TABLE_REGISTERS = 16 };

enum weft_route {
    /* These take no mask. */
    WEFT_CONTIGUOUS,
    WEFT_REVERSED,
    WEFT_TRANSPOSED,  /* a piece of 16 bytes for each lane, and shuffles */
    WEFT_INTERLEAVED, /* the run that holds all lanes' elements, and shuffles */
    WEFT_PERMUTED,    /* the same for each of several runs; see windows.h */
    WEFT_TRIPLES,     /* a run of three bytes for each lane, spread to four */
    WEFT_TABLE,       /* the whole of a small constant array, and permutes */
    WEFT_WINDOW,      /* two registers from where the test found the lanes, and a permute */
    WEFT_SINGLY,      /* a scalar access for each lane */
    /* These do. */
    WEFT_MASKED,    /* the CPU's masked access, to a contiguous run */
    WEFT_BLENDED,   /* a store that writes back what inactive lanes' places held */
    WEFT_GATHER,    /* the CPU's gather or scatter */
    WEFT_LAST_LANE, /* a store to one address */
    WEFT_EACH_LANE, /* a loop over the active lanes */
    WEFT_ROUTES,
};

enum weft_access_test {
    WEFT_NO_TEST,
    WEFT_IS_RUN,         /* every lane is active, and just after the one before */
    WEFT_IS_MASKED_RUN,  /* the active lanes are where they would be in a run */
    WEFT_IS_SWAPPED_RUN, /* lane i is at element i ^ k of a run */
    WEFT_FITS_WINDOW,    /* all active lanes are near the first */
    WEFT_FITS_TWO_ROWS,  /* each is a little after the first, or before the last */
    WEFT_CANNOT_FAULT,   /* every lane is active, or a load keeps to one page */
};

struct weft_attempt {
    enum weft_access_test test;
    enum weft_route route;
    bool redirects; /* inactive lanes load what the first active one does */
};

enum weft_addressing {
    WEFT_STRIDED,
    WEFT_PATTERNED, /* see analysis/pattern.h */
    WEFT_OFFSETS,   /* of 32 bits, from one pointer */
    WEFT_POINTERS,
};

/* Each lane accesses `count` neighbouring elements. Narrow ones may be packed into an integer,
 * which then needs shifts instead of shuffles. */
struct weft_access {
    LLVMTypeRef element;
    int64_t size; /* of an element */
    unsigned count;
    bool is_triple;      /* the element is 4 bytes, of which the lane has 3 */
    int64_t table_bytes; /* of the constant array that it reads; or 0 */

    enum weft_addressing addressing;
    int64_t stride;   /* or 0 */
    int32_t *offsets; /* of each lane from the first, unless they are known only at run time */

    struct weft_attempt attempts[3]; /* in turn, up to the first that has no test */
    struct weft_work work;
};

struct weft_access weft_plan_access(const struct weft_lanes *tile, LLVMValueRef access);
/* From one lane's element to the next lane's, in a run. */
int64_t weft_run_stride(const struct weft_access *access);
void weft_set_stride(struct weft_access *access, int64_t stride, unsigned lanes);

/* Whether a speculative tile writes a divergent loop twice, the first time with no masks. */
bool weft_plan_unmasked_copy(const struct weft_shapes *along, const struct weft_level *level);

#endif
