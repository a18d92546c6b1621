/* A plan: every choice that the compiler makes about a kernel, as plain data. Any legal plan gives
 * the same results. docs/plans.md says what each choice means to a user. */
#ifndef WEFT_COMPILER_PLAN_PLAN_H
#define WEFT_COMPILER_PLAN_PLAN_H

#include <stddef.h>

enum weft_choice {
    /* For the whole kernel. */
    WEFT_VECTORS,   /* enum weft_form */
    WEFT_AXIS,      /* enum weft_axis */
    WEFT_ATOMICS,   /* whether threads update private copies; see analysis/atomics.h */
    WEFT_LOCALS,    /* whether arrays of records have planes; see analysis/planes.h */
    WEFT_PACKING,   /* whether rows share a table of scattered loads; see analysis/packing.h */
    WEFT_PREFETCH,  /* whether a matrix's next tile is prefetched; see analysis/ahead.h */
    WEFT_WALKS,     /* whether loops along an item's own row are unrolled */
    WEFT_FAR_LOOPS, /* whether a group runs loops that jump far in lock-step */
    WEFT_RUNS,      /* whether a loop's iterations may fill lanes; see analysis/runs.h */
    WEFT_CODE,      /* whether speed is worth more code and compile time */

    /* For each region. A tile holds lanes * copies work-items along axis 0, in each of its rows.
     * The lanes share instructions, and copies and rows share what is the same in them. */
    WEFT_LANES,
    WEFT_COPIES,
    WEFT_ROWS,
    /* The lanes of the masked tile that runs wherever that one does not fit or bails out. With 0
     * the tile is itself masked, speculates on nothing, and has one copy and one row. */
    WEFT_FALLBACK,
    WEFT_ORDER,   /* whether tiles follow each other down columns */
    WEFT_STREAMS, /* tiles take turns at so many rows, or stretches of a single row */
    WEFT_CHAINS,  /* whether LLVM must leave independent chains of operations interleaved */
    WEFT_GATHERS, /* enum weft_gathering */
    WEFT_CHOICES,
    WEFT_FIRST_REGION_CHOICE = WEFT_LANES,
};

enum weft_gathering { WEFT_BY_INSTRUCTION, WEFT_BY_LOADS, WEFT_BY_WINDOW, WEFT_GATHERINGS };

enum { WEFT_FREE = -1, WEFT_MOST_COPIES = 16 };

struct weft_choices {
    int of[WEFT_CHOICES];
};

struct weft_plan {
    struct weft_choices kernel;
    struct weft_choices *regions; /* each repeats the kernel's */
    size_t region_count;
};

#endif
