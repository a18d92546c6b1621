#include "runtime/base/handles.h"

#include "runtime/base/locks.h"
#include "runtime/base/object.h"

#include <stdlib.h>
#include <string.h>

/* A released handle is refused as stale, and not reused, until this many more are released. */
enum { QUARANTINED_HANDLES = 64 };

struct released {
    struct weft_object object;
    struct weft_link link;
};

static struct released *take_oldest(struct weft_handle_pool *pool)
{
    struct released *oldest = WEFT_ITEM_OF(pool->released.first, struct released, link);
    weft_list_remove(&pool->released, &oldest->link);
    pool->released_count--;
    return oldest;
}

void *weft_handle_new(struct weft_handle_pool *pool, size_t size, uint64_t *serial)
{
    weft_lock(WEFT_LOCK_OF(HANDLES));
    size_t quarantined = weft_hooks ? WEFT_QUARANTINED_OBJECTS : QUARANTINED_HANDLES;
    void *object = pool->released_count > quarantined ? take_oldest(pool) : NULL;
    *serial = ++pool->serial;
    weft_unlock(WEFT_LOCK_OF(HANDLES));
    return object ? memset(object, 0, size) : calloc(1, size);
}

void weft_handle_release(struct weft_handle_pool *pool, void *object)
{
    weft_lock(WEFT_LOCK_OF(HANDLES));
    weft_list_append(&pool->released, &((struct released *)object)->link);
    pool->released_count++;
    weft_unlock(WEFT_LOCK_OF(HANDLES));
}

void weft_handle_pool_free(struct weft_handle_pool *pool)
{
    while (pool->released_count)
        weft_object_free(take_oldest(pool));
}
