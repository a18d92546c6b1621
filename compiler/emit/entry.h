/* The function that the runtime calls, while it is being built. */
#ifndef WEFT_COMPILER_EMIT_ENTRY_H
#define WEFT_COMPILER_EMIT_ENTRY_H

#include "compiler/ir/build.h"
#include "compiler/stages.h"

struct weft_entry {
    struct weft_job *job;
    const struct weft_builder *b;
    LLVMValueRef *inputs; /* as for the group's first item; integers may be wider than the body's */
    LLVMValueRef size[3]; /* of the group, merged or not, as i64 */
};

/* states.c: runs the regions until the group has finished. */
void weft_run_group(struct weft_entry *e);
/* totals.c */
void weft_start_totals(struct weft_entry *e);
void weft_apply_totals(struct weft_entry *e);
/* sweep.c: runs one region for every item of the group. */
void weft_sweep(struct weft_entry *e, const struct weft_region *region);
/* outline.c: the same, behind a call. */
void weft_sweep_in_function(struct weft_entry *e, const struct weft_region *region);
/* tile.c: runs one tile. In a linear body, position[0] is the linear ID. */
void weft_run_tile(struct weft_entry *e, const struct weft_region *region, struct weft_tile tile,
                   LLVMValueRef const position[3], LLVMValueRef mask, LLVMBasicBlockRef give_up);

static inline LLVMValueRef weft_entry_slot(const struct weft_entry *e, enum weft_input copy,
                                           const struct weft_shared_slot *slot)
{
    return weft_advance_by(e->b, e->inputs[copy], (int64_t)slot->offset);
}

#endif
