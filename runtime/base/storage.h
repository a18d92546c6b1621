/* The bytes behind buffers, images and shared allocations. They lie apart from the application's
 * heap and from each other, so a kernel that strays a little, as it can on a GPU, harms nothing. */
#ifndef WEFT_RUNTIME_BASE_STORAGE_H
#define WEFT_RUNTIME_BASE_STORAGE_H

#include <stdbool.h>
#include <stddef.h>

#define WEFT_MAX_STORAGE_ALIGNMENT (2 << 20)

/* All zero holds nothing. */
struct weft_storage {
    void *block;
    size_t bytes;
    struct weft_slab *slab; /* null if the block is a mapping of its own */
    bool was_used;          /* by an earlier owner, whose bytes it may still hold */
};

/* Returns `size` bytes, which are zero unless `was_used`, aligned to WEFT_ALIGNMENT or to
 * `alignment` if that is more (a power of two). Null if memory runs out. */
void *weft_storage_get(struct weft_storage *storage, size_t size, size_t alignment);

/* Zeroes what weft_storage_get gave. */
void weft_storage_clear(const struct weft_storage *storage, void *data, size_t size);

/* Zeroes it by giving its pages back, which then take no memory until they are used. Fails if
 * writing zeros is the cheaper way. */
bool weft_storage_discard(const struct weft_storage *storage);

void weft_storage_put(struct weft_storage *storage);

/* Gives the blocks that await reuse back to the system. */
void weft_storage_trim(void);

#endif
