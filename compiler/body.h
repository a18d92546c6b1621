/* A kernel as the later stages hold it: the code of one work-item, with everything that it can
 * ask about its launch as a parameter. Its regions have the same parameters. */
#ifndef WEFT_COMPILER_BODY_H
#define WEFT_COMPILER_BODY_H

#include "compiler/support/job.h"
#include "compiler/support/memory.h"

#include <llvm-c/Core.h>

enum weft_input {
    /* Three of each, for x, y and z. */
    WEFT_IN_GLOBAL_ID = 0,
    WEFT_IN_LOCAL_ID = 3,
    WEFT_IN_GROUP_ID = 6,
    WEFT_IN_LOCAL_SIZE = 9,
    WEFT_IN_ENQUEUED_SIZE = 12,
    WEFT_IN_GLOBAL_SIZE = 15,
    WEFT_IN_GLOBAL_OFFSET = 18,
    WEFT_IN_GROUP_COUNT = 21,

    WEFT_IN_DIMENSIONS = 24,
    WEFT_IN_SUB_GROUP_ID,
    WEFT_IN_SUB_GROUP_LANE,
    WEFT_IN_LAUNCH,
    WEFT_IN_LOCAL_ARGUMENTS,
    WEFT_IN_LOCAL_VARIABLES,
    WEFT_IN_SCRATCH_BYTES, /* from the local variables to the end of private memory */
    /* Private memory comes in blocks that a number of lanes share: a block, a work-item's lane in
     * it, and that number. A tile's block lasts while the tile runs, an item's for the group. */
    WEFT_IN_TILE_BLOCK,
    WEFT_IN_TILE_LANE,
    WEFT_IN_TILE_LANES,
    WEFT_IN_ITEM_BLOCK,
    WEFT_IN_ITEM_LANE,
    WEFT_IN_ITEM_LANES,
    /* Values that cross a barrier once for the group: as a region found them, and as it leaves
     * them. With one copy, a tile would see what the tile before it left. */
    WEFT_IN_SHARED_BEFORE,
    WEFT_IN_SHARED_AFTER,
    WEFT_IN_TOTALS,    /* the thread's own; see struct weft_totals */
    WEFT_IN_ARGUMENTS, /* the kernel's own, from here on */
};

enum weft_stop { WEFT_AT_LOCKSTEP, WEFT_AT_YIELD, WEFT_AT_BARRIER, WEFT_AT_START };

/* Calls that mark where a work-item stops to let others run. */
#define WEFT_BARRIER "weft.stop.barrier"
#define WEFT_LOCKSTEP "weft.stop.lockstep" /* in a loop that items leave at different times */
#define WEFT_YIELD "weft.stop.yield"       /* in a loop that waits for another item */
#define WEFT_MEETING "weft.stop.meeting"   /* where a sub-group waits for lanes that yielded */
#define WEFT_ANY_STOP "weft.stop."
/* Keeps memory accesses in order until the sub-group has become one tile. */
#define WEFT_SUB_GROUP_BARRIER "weft.sub_group_barrier"

/* `width` work-items in the lanes of each value, times `rows` copies of the code. */
struct weft_tile {
    unsigned width, rows;
    unsigned row_axis;                        /* y, or x if the width is 1 */
    const struct weft_shapes *along, *across; /* null for a single item or row */
};

struct weft_shared_slot {
    LLVMTypeRef type;
    uint64_t offset;
};

/* What a thread has yet to apply to the first bytes of a buffer that is only updated. */
struct weft_totals {
    unsigned input; /* the buffer */
    LLVMTypeRef type;
    LLVMAtomicRMWBinOp operation;
    uint64_t offset, bytes; /* multiples of WEFT_TOTALS_STEP */
};
enum { WEFT_TOTALS_STEP = 64 };

struct weft_region {
    LLVMValueRef function;
    struct weft_list reads;      /* struct weft_shared_slot */
    struct weft_list successors; /* struct weft_region; null where the kernel ends */
    enum weft_stop starts_at;
    struct weft_shared_slot *waiting; /* in a loose kernel: set when an item stops here */

    /* `fast` runs whole tiles and gives up on those that break its guesses; it is absent if its
     * width is 0. `safe` runs anything. */
    struct weft_tile fast, safe;
    struct weft_shared_slot *row_ends; /* or null: set when the rest of the row has nothing to do */
    bool by_columns;                   /* tiles follow each other along y first */
    unsigned streams; /* or 0: tiles take turns at so many rows, or stretches of a single row */
};

struct weft_body {
    LLVMValueRef function;
    LLVMTypeRef type;
    unsigned argument_count;
    bool *by_reference; /* for each argument: the parameter points to its bytes */
    bool *restricted;   /* for each argument: it was declared `restrict` */

    bool scalar;             /* nothing is to be widened */
    bool whole_vectors;      /* vector types stay as they are, so tiles are one item wide */
    bool keeps_interleaving; /* a tile hides latency with chains that scheduling must not part */
    bool sub_groups;         /* a tile is one sub-group */
    bool linear;             /* and its lanes may span rows */
    bool waits;              /* some loop may yield */
    bool merges_groups;      /* a run of groups counts as one wide group */

    /* The body's x IDs are the launch's y IDs and the reverse; so are the sizes here.
     * Runs of groups lie along the body's x. */
    bool transposed;
    uint32_t local_size[3]; /* 0 if unknown */
    uint32_t traits;
    uint32_t styles; /* worth trying */

    struct weft_list totals; /* struct weft_totals, by rising offset */
    uint64_t local_bytes;
    uint64_t tile_bytes, item_bytes; /* of private memory, for each work-item */
    uint64_t private_alignment;
    uint64_t shared_bytes;
    uint64_t scratch_bytes; /* that do not depend on the group's size */

    struct weft_region *regions;
    size_t region_count;
    /* Items may stop at different places, so each remembers its own. Else `next` says where. */
    bool loose;
    struct weft_shared_slot *next;
    unsigned item_lanes;
    unsigned widest_tile; /* in work-items along x, be they lanes or rows */
};

static inline bool weft_knows(const struct weft_job *job, enum weft_fact_flags fact)
{
    return job->facts->flags & fact;
}

static inline bool weft_uses_input(LLVMValueRef function, unsigned input)
{
    return LLVMGetFirstUse(LLVMGetParam(function, input));
}

#endif
