/* What kernels call to use a pipe. */
#ifndef WEFT_RUNTIME_EXEC_PIPE_H
#define WEFT_RUNTIME_EXEC_PIPE_H

#include "abi/pipe.h"

#include <stdint.h>

/* The first slot in the low half and `count` in the high half, or WEFT_PIPE_REFUSED. */
WEFT_KERNEL_ABI uint64_t weft_rt_reserve_packets(struct weft_pipe *pipe, uint32_t count,
                                                 uint32_t is_writing);

#endif
