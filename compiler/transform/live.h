/* The values that are live at sync points, and how each is kept meanwhile. */
#ifndef WEFT_COMPILER_TRANSFORM_LIVE_H
#define WEFT_COMPILER_TRANSFORM_LIVE_H

#include "compiler/transform/transform.h"

enum weft_keeping {
    WEFT_RECOMPUTED, /* from operands that are kept too */
    WEFT_SHARED,     /* once for the group, less its strides times the item's position */
    WEFT_PER_ITEM,
};

struct weft_live_value {
    LLVMValueRef value;
    enum weft_keeping keeping; /* at best; see weft_keeping_at */
    unsigned cost;             /* of getting it back */
    int64_t strides[3];        /* if shared */
    int64_t likely_stride;     /* along axis 0, even if it is kept for each item; or 0 */
    bool is_exact;             /* the strides do not wrap round */
    struct weft_list points;   /* where it is live */
    struct weft_item_slot *slot;
};

struct weft_item_slot {
    uint64_t offset, size;
    struct weft_map points; /* the set where it is taken */
};

/* Where a region starts. */
struct weft_point {
    struct weft_region *region;
    LLVMValueRef sync;        /* the last call in its block; null for the kernel's start */
    LLVMBasicBlockRef resume; /* that block's only successor */
    bool is_in_step;        /* all items that wait there are in the same iterations of its loops */
    struct weft_list live;  /* struct weft_live_value, users before operands */
    struct weft_map shared; /* live value -> struct weft_shared_slot */
};

static inline enum weft_keeping weft_keeping_at(const struct weft_point *point,
                                                const struct weft_live_value *live)
{
    return live->keeping == WEFT_SHARED && !point->is_in_step ? WEFT_PER_ITEM : live->keeping;
}

LLVMTypeRef weft_saved_type(const struct weft_builder *b, const struct weft_live_value *live,
                            enum weft_keeping keeping);

/* Fills in `live` and `shared` for each region's point, and takes room for them. */
void weft_find_live_values(struct weft_regions *regions, const struct weft_builder *b,
                           const struct weft_shapes *group, struct weft_point *points);
struct weft_shared_slot *weft_new_shared_slot(struct weft_regions *regions,
                                              const struct weft_builder *b, LLVMTypeRef type);

#endif
