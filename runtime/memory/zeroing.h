/* New objects read as zero, as programs written for GPUs expect. One that reuses storage is stale
 * until the first command runs on it, which zeroes only what it will not itself overwrite. So
 * whatever lets anyone see an object's bytes must prepare it first. */
#ifndef WEFT_RUNTIME_MEMORY_ZEROING_H
#define WEFT_RUNTIME_MEMORY_ZEROING_H

#include "runtime/memory/memory.h"

/* For a new object. Zeroes it now, or leaves it stale. */
void weft_memory_plan_zeroing(cl_mem memory);

/* `memory` may be null. Once false, it stays so. */
static inline bool weft_memory_is_stale(cl_mem memory)
{
    return memory &&
           atomic_load_explicit(&weft_memory_root(memory)->is_stale, memory_order_acquire);
}

void weft_memory_zero_around(cl_mem memory, const char *start, size_t size);

/* Before `size` bytes of `memory`, which may be null, are overwritten at `start`. */
static inline void weft_memory_prepare_write(cl_mem memory, const char *start, size_t size)
{
    if (weft_memory_is_stale(memory))
        weft_memory_zero_around(memory, start, size);
}

/* Before any other use. */
static inline void weft_memory_prepare(cl_mem memory)
{
    if (weft_memory_is_stale(memory))
        weft_memory_zero_around(memory, memory->data, 0);
}

#endif
