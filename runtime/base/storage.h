/* The bytes behind buffers, images and shared allocations. */
#ifndef WEFT_RUNTIME_BASE_STORAGE_H
#define WEFT_RUNTIME_BASE_STORAGE_H

#include <stdbool.h>
#include <stddef.h>

#define WEFT_MAX_STORAGE_ALIGNMENT (2 << 20)

/* All zero holds nothing. */
struct weft_storage {
    void *block;
    size_t mapped_bytes; /* 0 if the block is from malloc */
};

/* Returns `size` bytes with any contents, aligned to WEFT_ALIGNMENT or to `alignment` if that is
 * more (a power of two). Null if memory runs out. */
void *weft_storage_get(struct weft_storage *storage, size_t size, size_t alignment);
/* Zeroes what weft_storage_get gave. A large block then takes no memory until it is used. */
void weft_storage_clear(const struct weft_storage *storage, void *data, size_t size);
void weft_storage_put(struct weft_storage *storage);

/* Gives the blocks that await reuse back to the system. */
void weft_storage_trim(void);

#endif
