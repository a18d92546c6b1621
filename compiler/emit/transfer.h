/* Moves all lanes of a load or store between memory and registers, by whatever suits their
 * addresses. It touches no byte for a store, and no page for a load, that the lanes do not. */
#ifndef WEFT_COMPILER_EMIT_TRANSFER_H
#define WEFT_COMPILER_EMIT_TRANSFER_H

#include "compiler/emit/widen.h"

enum { WEFT_MOST_PARTS = 16 };

/* Each lane accesses `count` neighbouring elements. */
struct weft_transfer {
    struct weft_widener *w;
    LLVMValueRef original;
    LLVMTypeRef element;
    int64_t size; /* of an element */
    unsigned count;
    struct weft_addresses addresses;
    LLVMValueRef swap; /* null, or lane 0's offset if the lanes are out of order; see swaps.h */
    LLVMValueRef parts[WEFT_MOST_PARTS]; /* a vector for each of the elements */
};

/* Gives a new access the original's alias information. */
LLVMValueRef weft_like_original(const struct weft_transfer *t, LLVMValueRef access);
/* Whether each element is one vector in memory. */
bool weft_is_contiguous(const struct weft_transfer *t);

void weft_load_all_lanes(struct weft_transfer *t);
void weft_store_all_lanes(struct weft_transfer *t);
/* With the CPU's gather, which takes a mask. */
void weft_gather(struct weft_transfer *t, LLVMValueRef mask);
void weft_scatter(struct weft_transfer *t, LLVMValueRef mask);

#endif
