/* What a kernel hands to the runtime when it enqueues a block. Valid as OpenCL C too.
 *
 * A block's kernel is named by its index among the program's hidden kernels. Its first argument is
 * the address of the block's literal, and the rest are __local pointers. */
#ifndef WEFT_ABI_ENQUEUE_H
#define WEFT_ABI_ENQUEUE_H

/* The start of a block's literal. What the block has captured follows. */
struct weft_block_literal {
    unsigned int size, alignment;
};

/* An ndrange_t. A local size of 0 leaves the choice to the runtime. */
struct weft_block_range {
    unsigned int dimensions;
    __UINT64_TYPE__ offset[3], global_size[3], local_size[3];
};

/* CLK_NULL_EVENT */
#define WEFT_NO_EVENT (~(__UINT64_TYPE__)0)

enum weft_block_query {
    WEFT_BLOCK_GROUP_SIZE,
    WEFT_BLOCK_SUB_GROUP_SIZE,
    WEFT_BLOCK_SUB_GROUP_COUNT,
};

#endif
