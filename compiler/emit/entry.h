/* The entry function, while it is being built. */
#ifndef WEFT_COMPILER_EMIT_ENTRY_H
#define WEFT_COMPILER_EMIT_ENTRY_H

#include "compiler/emit/emit.h"
#include "compiler/emit/widen.h"

struct weft_entry {
    const struct weft_job *job;
    const struct weft_plan *plan;
    const struct weft_transformed *kernel;
    const struct weft_builder *b;
    struct weft_private_memory memory;
    unsigned item_lanes;  /* in an item block; every tile's lanes divide that */
    LLVMValueRef *inputs; /* as for the first item; integers may be wider than the body's */
    LLVMValueRef size[3]; /* of the space that is swept, as i64 */
};

/* states.c: runs the regions until the group has finished. */
void weft_start_states(struct weft_entry *e);
void weft_run_group(struct weft_entry *e);
/* privatised.c */
void weft_clear_privatised(struct weft_entry *e);
void weft_apply_privatised(struct weft_entry *e);
/* sweep.c: runs one region for every item of the group. */
void weft_sweep(struct weft_entry *e, const struct weft_region *region);
/* outline.c: the same, behind a call. */
void weft_sweep_in_function(struct weft_entry *e, const struct weft_region *region);

/* tile.c. A tile speculates if it is given somewhere to bail out to. */
struct weft_tile {
    const struct weft_region *region;
    unsigned lanes, copies[2];
    LLVMValueRef position[3];
    LLVMValueRef mask;
    LLVMBasicBlockRef bail_out;
};
void weft_run_tile(struct weft_entry *e, const struct weft_tile *tile);

static inline const struct weft_choices *weft_choices_of(const struct weft_entry *e,
                                                         const struct weft_region *region)
{
    return &e->plan->regions[region - e->kernel->regions.items];
}

static inline LLVMValueRef weft_entry_slot(const struct weft_entry *e, enum weft_input copy,
                                           const struct weft_shared_slot *slot)
{
    return weft_advance_by(e->b, e->inputs[copy], (int64_t)slot->offset);
}

#endif
