/* Blocks that are too small for a mapping each, for storage.c. */
#ifndef WEFT_RUNTIME_BASE_SLABS_H
#define WEFT_RUNTIME_BASE_SLABS_H

#include "runtime/base/storage.h"

/* Whole pages, at least `bytes`, which is from 16 KiB to 8 MiB. The block is null if memory runs
 * out. */
struct weft_storage weft_slab_take(size_t bytes);
void weft_slab_give_back(const struct weft_storage *storage);

/* Gives the memory of all free blocks back to the system. */
void weft_slabs_trim(void);

#endif
