/* Moves the lanes of a load or store between memory and registers, by a route of plan/access.h.
 * It touches no byte for a store, and no page for a load, that is not among the lanes'. */
#ifndef WEFT_COMPILER_EMIT_TRANSFER_H
#define WEFT_COMPILER_EMIT_TRANSFER_H

#include "compiler/emit/widen.h"

/* Each lane accesses `count` neighbouring elements. */
struct weft_transfer {
    struct weft_widener *w;
    LLVMValueRef original;
    const struct weft_access *plan;
    LLVMTypeRef element;
    int64_t size; /* of an element */
    unsigned count;
    struct weft_addresses addresses;
    LLVMValueRef spilled; /* null, or their offsets in memory */
    LLVMValueRef mask;    /* for the routes that take one; or null */
    LLVMValueRef swap;    /* null, or lane 0's offset if the lanes are out of order; see swaps.h */
    LLVMValueRef halves[WEFT_MOST_LANES / 4][2]; /* of each register's window, once tested */
    LLVMValueRef parts[WEFT_MOST_PARTS];         /* a vector for each of the elements */
};

void weft_transfer(struct weft_transfer *t, enum weft_route route);

/* Gives a new access the original's alias information. */
LLVMValueRef weft_with_alias_tag(const struct weft_transfer *t, LLVMValueRef access);
/* At `index` elements from `address`. With a length of 0 it is a scalar. */
LLVMValueRef weft_load_run(const struct weft_transfer *t, LLVMValueRef address, int64_t index,
                           unsigned length);
void weft_store_run(const struct weft_transfer *t, LLVMValueRef address, int64_t index,
                    LLVMValueRef value);

/* prefetch.c */
/* The cache lines that lie `distance` bytes on from the lanes, whose offsets must be constant. */
void weft_prefetch_ahead(const struct weft_transfer *t, int64_t distance);
void weft_prefetch_masked_run(const struct weft_transfer *t);

/* permute.c */
void weft_load_permuted(struct weft_transfer *t);
void weft_store_permuted(struct weft_transfer *t);

/* lookup.c */
void weft_load_table(struct weft_transfer *t);
/* Builds the test of WEFT_FITS_WINDOW, and makes `t` describe the lanes for weft_load_window. */
LLVMValueRef weft_test_window(struct weft_transfer *t);
LLVMValueRef weft_test_two_rows(struct weft_transfer *t);
void weft_load_window(struct weft_transfer *t);

#endif
