/* Sorting networks and butterflies pair work-item i with i ^ k. Where k is less than the width, a
 * vector's lanes then touch one run of memory, but in another order. */
#ifndef WEFT_COMPILER_EMIT_SWAPS_H
#define WEFT_COMPILER_EMIT_SWAPS_H

#include "compiler/emit/transfer.h"

/* Builds the test that lane i is at element i ^ k of a run. Makes `t` describe the run and k. */
LLVMValueRef weft_test_swapped_lanes(struct weft_transfer *t);

/* Gives lane i the value of lane i ^ k. Doing so twice changes nothing. */
LLVMValueRef weft_swap_lanes(const struct weft_transfer *t, LLVMValueRef vector);
LLVMValueRef weft_swap_mask(const struct weft_transfer *t, LLVMValueRef mask);

#endif
