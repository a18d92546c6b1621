/* The values that are live where work-items stop, and how each is kept meanwhile. */
#ifndef WEFT_COMPILER_TRANSFORM_LIVE_H
#define WEFT_COMPILER_TRANSFORM_LIVE_H

#include "compiler/analysis/axes.h"
#include "compiler/ir/build.h"

enum weft_keeping {
    WEFT_RECOMPUTED, /* from operands that are kept too */
    WEFT_SHARED,     /* once for the group, less its strides times the IDs */
    WEFT_PER_ITEM,
};

struct weft_crossing {
    LLVMValueRef value;
    enum weft_keeping keeping;
    LLVMTypeRef stored;      /* the type in memory */
    unsigned cost;           /* of getting it back */
    int64_t strides[3];      /* if shared */
    struct weft_list points; /* where it is live */
    struct weft_item_slot *slot;
};

struct weft_item_slot {
    uint64_t offset, size;
    struct weft_map points; /* the set where it is taken */
};

/* Where a region starts. */
struct weft_point {
    struct weft_region *region;
    LLVMValueRef stop;        /* the last call in its block; null for the kernel's start */
    LLVMBasicBlockRef resume; /* that block's only successor */
    struct weft_list live;    /* struct weft_crossing, users before operands */
    struct weft_map shared;   /* crossing -> struct weft_shared_slot */
};

/* A strided pointer is kept as one item's, even if that item is idle and its unsigned index has
 * wrapped round. This has indices in small objects go below zero instead, as lanes' do. */
void weft_unwrap_indices(const struct weft_builder *b, LLVMValueRef function);
/* Fills in `live` and `shared` for every point, and the regions' `reads`. */
void weft_find_crossings(struct weft_job *job, const struct weft_builder *b,
                         const struct weft_shapes *group, struct weft_point *points, size_t count);
struct weft_shared_slot *weft_new_shared_slot(struct weft_body *body, const struct weft_builder *b,
                                              LLVMTypeRef type);

/* keep.c: builds in a region. */
struct weft_keeper {
    const struct weft_job *job;
    const struct weft_builder *b;
    struct weft_map addresses; /* item slot -> its address in this region */
};
LLVMValueRef weft_shared_address(const struct weft_builder *b, enum weft_input copy,
                                 const struct weft_shared_slot *slot);
LLVMValueRef weft_load_item(struct weft_keeper *k, struct weft_item_slot *slot, LLVMTypeRef type);
void weft_store_item(struct weft_keeper *k, struct weft_item_slot *slot, LLVMValueRef value);
/* For values that are not recomputed. */
LLVMValueRef weft_restore(struct weft_keeper *k, const struct weft_point *point,
                          const struct weft_crossing *crossing);
void weft_save(struct weft_keeper *k, const struct weft_point *point,
               const struct weft_crossing *crossing, LLVMValueRef value);
/* Deletes saves of what was restored from the same place. */
void weft_drop_needless_saves(LLVMValueRef region);

/* bounds.c: lets a test on the ID end a row, if every later item would do nothing. */
void weft_end_rows_early(struct weft_job *job, const struct weft_builder *b,
                         struct weft_region *region);

#endif
