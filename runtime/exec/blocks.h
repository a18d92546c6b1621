/* What running kernels call to enqueue blocks and to ask about them. See abi/enqueue.h. */
#ifndef WEFT_RUNTIME_EXEC_BLOCKS_H
#define WEFT_RUNTIME_EXEC_BLOCKS_H

#include "abi/enqueue.h"
#include "abi/launch.h"

WEFT_KERNEL_ABI uint64_t weft_rt_default_queue(const struct weft_launch *from);

WEFT_KERNEL_ABI int32_t weft_rt_enqueue_block(const struct weft_launch *from, uint64_t queue,
                                              const struct weft_block_range *range,
                                              uint32_t wait_count, const uint64_t *wait_list,
                                              uint64_t *event, uint64_t index,
                                              const struct weft_block_literal *literal,
                                              uint32_t local_count, const uint64_t *local_bytes);

WEFT_KERNEL_ABI int32_t weft_rt_enqueue_marker(const struct weft_launch *from, uint64_t queue,
                                               uint32_t wait_count, const uint64_t *wait_list,
                                               uint64_t *event);

/* `query` is a weft_block_query. Only the count of sub-groups needs a range. */
WEFT_KERNEL_ABI uint32_t weft_rt_query_block(const struct weft_launch *from, uint32_t query,
                                             uint64_t index, const struct weft_block_range *given);

#endif
