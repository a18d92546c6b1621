/* Memory for objects whose handles may outlive them, as a kernel's arguments do. It stays an
 * object's until the pool is freed, so a stale handle can be looked at, and found to be stale. */
#ifndef WEFT_RUNTIME_BASE_HANDLES_H
#define WEFT_RUNTIME_BASE_HANDLES_H

#include "runtime/base/list.h"

#include <stdint.h>

/* All zero is empty. Its objects have one size. */
struct weft_handle_pool {
    struct weft_list released; /* the oldest first */
    size_t released_count;
    uint64_t serial;
};

/* Zeroed, with a serial number that no other object of the pool has had. Null if memory runs out.
 */
void *weft_handle_new(struct weft_handle_pool *pool, size_t size, uint64_t *serial);

/* Keeps the weft_object that `object` starts with as it is. */
void weft_handle_release(struct weft_handle_pool *pool, void *object);

void weft_handle_pool_free(struct weft_handle_pool *pool);

#endif
