/* Reserves packets in a pipe, for kernels. The lanes of a vector would all retry the same exchange,
 * so each calls this in turn. builtins/memory/pipes.cl does the rest. */
#include "runtime/exec/pipe.h"

#include <stdbool.h>

uint64_t weft_rt_reserve_packets(struct weft_pipe *pipe, uint32_t count, uint32_t is_writing)
{
    struct weft_pipe_end *own = is_writing ? &pipe->writer : &pipe->reader;
    const struct weft_pipe_end *other = is_writing ? &pipe->reader : &pipe->writer;
    uint64_t lead = is_writing ? pipe->capacity : 0;
    uint64_t first = __atomic_load_n(&own->reserved, __ATOMIC_SEQ_CST);
    do {
        if (first + count > __atomic_load_n(&other->released, __ATOMIC_SEQ_CST) + lead)
            return WEFT_PIPE_REFUSED;
    } while (!__atomic_compare_exchange_n(&own->reserved, &first, first + count, true,
                                          __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST));
    return (uint64_t)count << 32 | first % pipe->capacity;
}
