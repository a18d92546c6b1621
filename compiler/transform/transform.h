/* The stages that reshape a body as its plan says. They make no choices. Each file says what its
 * stage needs and guarantees; all need and keep canonical form. */
#ifndef WEFT_COMPILER_TRANSFORM_TRANSFORM_H
#define WEFT_COMPILER_TRANSFORM_TRANSFORM_H

#include "compiler/analysis/shape.h"
#include "compiler/ir/sync.h"
#include "compiler/support/job.h"

/* What a thread has yet to apply to the first bytes of a buffer that is only updated. */
struct weft_privatised {
    unsigned input; /* the buffer */
    LLVMTypeRef type;
    LLVMAtomicRMWBinOp operation;
    uint64_t offset, bytes; /* multiples of WEFT_PRIVATISED_STEP */
};
enum { WEFT_PRIVATISED_STEP = 64 };

/* In bytes for each work-item, in the two kinds of block of ir/inputs.h. */
struct weft_private_memory {
    uint64_t tile_bytes, item_bytes, alignment;
};

/* A value that is saved once for the group. */
struct weft_shared_slot {
    LLVMTypeRef type;
    uint64_t offset;
};

/* The code from one sync point to whichever comes next. */
struct weft_region {
    LLVMValueRef function;
    enum weft_sync starts_at;
    double turns;                      /* how often a group is expected to run it */
    struct weft_iteration_space space; /* the kernel's, less any items that have nothing to do */
    struct weft_list reads;            /* struct weft_shared_slot */
    struct weft_list successors;       /* struct weft_region; null where the kernel ends */
    struct weft_shared_slot *occupied; /* if items diverge: set when one stops here */
    struct weft_shared_slot *row_ends; /* or null: set when the rest of the row has nothing to do */
};

struct weft_regions {
    struct weft_region *items; /* in the order in which divergent items come to them */
    size_t count;
    /* Items may stop at different points, so each remembers its own. Else `next` says where. */
    bool diverge;
    struct weft_shared_slot *next;
    bool may_wait;
    struct weft_shared_slot
        *timed_out; /* or null: set once WEFT_TRY_RECONVERGE is to wait no more */
    uint64_t shared_bytes;
    struct weft_private_memory memory; /* the variables', and that of values which items save */
};

/* In the order in which they run. */
void weft_spread_iterations(const struct weft_machine *machine, LLVMValueRef body);
/* Its note on a barrier: the extent of the region that starts there. */
#define WEFT_POSITIONS "weft.positions"
void weft_make_planes(const struct weft_machine *machine, const struct weft_shapes *along);
void weft_pack_loads(const struct weft_machine *machine, struct weft_subject body);
/* Returns the bytes that one group takes. */
uint64_t weft_place_locals(LLVMValueRef body, bool interleaves);
/* Returns struct weft_privatised, by rising offset. */
struct weft_list weft_privatise_atomics(const struct weft_job *job, LLVMValueRef body);
void weft_unroll_row_walks(const struct weft_machine *machine, struct weft_subject body);
void weft_run_far_loops_in_lockstep(struct weft_subject body);
void weft_bound_region_copies(struct weft_subject body);
struct weft_private_memory weft_place_privates(const struct weft_job *job, LLVMValueRef body,
                                               bool interleaves);
void weft_merge_neighbours(const struct weft_job *job, const struct weft_shapes *along);
void weft_fuse_updates(const struct weft_shapes *along);
void weft_sink_shared_loads(const struct weft_shapes *along);
void weft_mark_prefetches(struct weft_subject body);
/* Its note on an access, in bytes. */
#define WEFT_AHEAD "weft.ahead"
void weft_anchor_addresses(const struct weft_machine *machine, const struct weft_shapes *along);
struct weft_regions weft_cut_regions(const struct weft_machine *machine, LLVMValueRef body,
                                     const struct weft_iteration_space *space,
                                     struct weft_private_memory memory);
void weft_narrow_extents(const struct weft_machine *machine, struct weft_region *region);
void weft_end_rows_early(struct weft_regions *regions);
void weft_hoist_speculation(const struct weft_shapes *shapes);

#endif
