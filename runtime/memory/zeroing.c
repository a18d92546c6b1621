#include "runtime/memory/zeroing.h"

#include "runtime/sched/pool.h"

#include <string.h>

enum {
    DEFERRED_FROM = 32 << 10, /* less takes no longer to zero than to keep track of */
    BLOCK_BYTES = 16 << 10,   /* the unit that threads share out */
    BYTES_PER_NS = 32,
};

void weft_memory_plan_zeroing(cl_mem memory)
{
    /* The sanitizer and the creator of a pipe reach the bytes with no command. */
    if (memory->size < DEFERRED_FROM || weft_hooks || memory->type == CL_MEM_OBJECT_PIPE)
        weft_storage_clear(&memory->storage, memory->data, memory->size);
    else
        atomic_init(&memory->is_stale, memory->storage.was_used);
}

struct span {
    char *start;
    size_t size;
};

static void zero_share(void *state, struct weft_share *share)
{
    const struct span *span = state;
    for (uint64_t begin, end; weft_share_next(share, &begin, &end);) {
        size_t stop = end * BLOCK_BYTES < span->size ? end * BLOCK_BYTES : span->size;
        memset(span->start + begin * BLOCK_BYTES, 0, stop - begin * BLOCK_BYTES);
    }
}

static void zero(cl_mem root, size_t from, size_t to)
{
    struct span span = {root->data + from, to - from};
    weft_pool_run(
        &(struct weft_range){zero_share, &span, (span.size + BLOCK_BYTES - 1) / BLOCK_BYTES,
                             span.size / BYTES_PER_NS, root->context->devices[0]->compute_units});
}

/* Commands on other parts of the object may be starting in other queues. They wait here. */
void weft_memory_zero_around(cl_mem memory, const char *start, size_t size)
{
    cl_mem root = weft_memory_root(memory);
    size_t offset = (size_t)(start - root->data);
    weft_long_lock(&root->zeroing);
    if (root->is_stale && (size > root->size / 8 || !weft_storage_discard(&root->storage))) {
        zero(root, 0, offset);
        zero(root, offset + size, root->size);
    }
    root->is_stale = false;
    weft_long_unlock(&root->zeroing);
}
