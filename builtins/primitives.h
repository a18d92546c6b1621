/* What the kernel compiler provides to the built-in library, beside the work-item functions
 * (get_global_id and its relatives, and the sub-group ID and size queries), barrier,
 * work_group_barrier and sub_group_barrier, which it lowers under their standard names.
 *
 * Atomics are plain LLVM atomic instructions. A call to an undefined function named weft_rt_* is
 * left for the code loader to resolve, and is made once for each active work-item. */
#ifndef WEFT_BUILTINS_PRIMITIVES_H
#define WEFT_BUILTINS_PRIMITIVES_H

#include "abi/image.h"
#include "abi/limits.h"

#define WEFT_PURE __attribute__((const))

/* Constants by the time that anything is optimised. */
WEFT_PURE bool __weft_has_fma(void);
WEFT_PURE bool __weft_relaxed_math(void);
/* The CPU's estimate of 1/sqrt(x), to at least 11 bits, alike in scalar and vector code. */
WEFT_PURE float __weft_rsqrt_estimate(float x);

/* The address of the launch block. */
WEFT_PURE global void *__weft_launch(void);

/* Image and sampler handles are pointers by the time that the library is linked, and the library's
 * own handles are rewritten to match. An image points to its weft_image_descriptor; a sampler's
 * address is its bits. The format is a constant where the image is a kernel argument. */
WEFT_PURE uint __weft_image_format(const global struct weft_image_descriptor *image);

/* The address space that a generic pointer points into: 0 private, 1 global, 3 local. */
WEFT_PURE uint __weft_address_space(ulong address);

/* WEFT_MAX_WORK_GROUP_SIZE * 8 + WEFT_ALIGNMENT aligned bytes, for work-group functions. */
WEFT_PURE local void *__weft_collective_scratch(void);

/* Sub-group operations act on the work-items that are active at the call. */
#define WEFT_CONVERGENT __attribute__((convergent))
WEFT_CONVERGENT ulong __weft_ballot(bool predicate);
/* The value that work-item (lane modulo the sub-group size) holds. */
WEFT_CONVERGENT uint __weft_shuffle_32(uint value, uint lane);
WEFT_CONVERGENT ulong __weft_shuffle_64(ulong value, uint lane);
/* `value` in active lanes and `identity` in the others. Arithmetic, selects and shuffles compute
 * every lane, active or not, so branch-free trees of them on this make reductions and scans. */
WEFT_CONVERGENT uint __weft_fill_inactive_32(uint value, uint identity);
WEFT_CONVERGENT ulong __weft_fill_inactive_64(ulong value, ulong identity);
/* The lane's number, for those trees. get_sub_group_local_id will not do: LLVM applies what the
 * kernel's branches say about it, which is false in the inactive lanes. */
WEFT_PURE uint __weft_lane(void);

#endif
