/* How the runtime calls a compiled kernel. Every variant follows this one convention. */
#ifndef WEFT_ABI_LAUNCH_H
#define WEFT_ABI_LAUNCH_H

#include <stdint.h>

/* What is the same for all work-groups of a launch. Unused dimensions have size 1 and offset 0. */
struct weft_launch {
    /* Each argument at the offset that the kernel's description gives. A buffer, pipe or queue is
     * an address, a __local pointer is a 64-bit offset into local_arguments, an image is the
     * address of its descriptor, a sampler is its bits in 64, and the rest are passed by value. */
    const void *arguments;
    void *program_variables;
    void *host; /* the runtime's own state, for imported functions such as printf */
    uint64_t global_size[3];
    uint64_t global_offset[3];
    uint64_t group_count[3];
    uint32_t enqueued_local_size[3];
    uint32_t dimensions;
};

/* Work-groups that are neighbours along the variant's run_axis, and have one size. */
struct weft_group_run {
    uint64_t first_group[3];
    uint64_t count; /* at least 1 */
    uint32_t local_size[3];
    /* Both belong to the calling thread, as does a page on either side, and hold nothing between
     * calls. */
    void *local_arguments;
    void *scratch;
};

typedef WEFT_KERNEL_ABI void weft_kernel_entry(const struct weft_launch *launch,
                                               const struct weft_group_run *run);

enum weft_variant_traits {
    /* Some loop reads an atomic or volatile value, and may go on until another thread changes it.
     */
    WEFT_TRAIT_MAY_WAIT = 1 << 0,
    /* Some loop's trip count is not a constant, so one launch's time says nothing of the next's. */
    WEFT_TRAIT_UNBOUNDED = 1 << 1,
};

/* A group that may be waiting calls this now and then, so that the one it waits for can have the
 * CPU. */
#define WEFT_PAUSE_SYMBOL "weft_rt_pause"
WEFT_KERNEL_ABI void weft_rt_pause(void);

/* What a variant needs from the thread that runs it. */
struct weft_variant_needs {
    uint64_t stack_bytes;
    uint64_t scratch_bytes;
    uint64_t scratch_bytes_per_item;
    uint32_t tile[2]; /* scratch is counted in whole tiles */
    uint64_t traits;
    uint32_t run_items; /* a run that is shorter leaves part of a tile empty */
    uint32_t run_axis;  /* 0 or 1 */
};

/* The two symbols that every object defines. */
#define WEFT_ENTRY_SYMBOL "weft.entry"
#define WEFT_NEEDS_SYMBOL "weft.needs"

static inline uint64_t weft_scratch_size(const struct weft_variant_needs *needs,
                                         const uint32_t local_size[3])
{
    uint64_t items = local_size[2];
    for (int axis = 0; axis < 2; axis++)
        items *= (uint64_t)(local_size[axis] + needs->tile[axis] - 1) / needs->tile[axis] *
                 needs->tile[axis];
    return needs->scratch_bytes + needs->scratch_bytes_per_item * items;
}

#endif
