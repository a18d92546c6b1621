/* A slab is one mapping, cut into blocks of one size class (Bonwick, "The Slab Allocator", 1994).
 * Its records are on the heap, where no kernel that overruns a block can reach them. */
#include "runtime/base/slabs.h"

#include "runtime/base/allowance.h"
#include "runtime/base/list.h"
#include "runtime/base/locks.h"
#include "runtime/os/pages.h"

#include <stdlib.h>

enum {
    SMALLEST_LOG = 13,
    LARGEST_LOG = 23,
    CLASSES_PER_DOUBLING = 4,
    CLASS_COUNT = (LARGEST_LOG - SMALLEST_LOG) * CLASSES_PER_DOUBLING,
    MOST_BLOCKS = 64,
    USUAL_SLAB_BYTES = 16 << 20,
    /* Ordinary pages cost 10 to 30 times as much to fault in. But a huge page is resident whole,
     * so below this it would be mostly slack. */
    HUGE_PAGES_FROM = 256 << 10,
    MARGIN_BYTES = 256 << 10, /* unused, between the blocks and whatever else is mapped */
    /* Free blocks keep their pages, to spare the next owner the faults, until they come to this. */
    MOST_IDLE_BYTES = 128 << 20,
    IDLE_SHARE_OF_MEMORY = 16,
};

struct weft_slab {
    struct weft_link link; /* in its class's list, while it has a free block */
    unsigned size_class;
    char *mapping;
    size_t block_bytes, mapped_bytes;
    /* Sets of blocks. A used one has been written to since its pages were fresh. */
    uint64_t all, free, used;
};

/* Under the lock of storage. The last of a list is where a block was freed most recently. */
static struct weft_list classes[CLASS_COUNT];
static size_t idle_bytes; /* freed since the last trim, less what was taken again */

/* Rounds `bytes` up to its class. */
static unsigned class_of(size_t *bytes)
{
    unsigned log = 63 - (unsigned)__builtin_clzll(*bytes - 1);
    size_t step = ((size_t)1 << log) / CLASSES_PER_DOUBLING, steps = (*bytes - 1) / step + 1;
    *bytes = (steps * step + weft_page_bytes() - 1) & -weft_page_bytes();
    return (log - SMALLEST_LOG) * CLASSES_PER_DOUBLING + (unsigned)steps - CLASSES_PER_DOUBLING - 1;
}

static void add_slab(unsigned size_class, size_t block_bytes)
{
    size_t count = (USUAL_SLAB_BYTES - 1) / block_bytes + 1;
    if (count > MOST_BLOCKS)
        count = MOST_BLOCKS;
    bool is_huge = block_bytes >= HUGE_PAGES_FROM;
    size_t bytes = count * block_bytes;
    bytes += (is_huge ? -bytes % WEFT_HUGE_PAGE : 0) + 2 * MARGIN_BYTES;
    struct weft_slab *slab = malloc(sizeof *slab);
    char *mapping = !slab     ? NULL
                    : is_huge ? weft_pages_map_huge(bytes, MARGIN_BYTES)
                              : weft_pages_map(bytes);
    if (!mapping) {
        free(slab);
        return;
    }
    uint64_t all = UINT64_MAX >> (MOST_BLOCKS - count);
    *slab = (struct weft_slab){.size_class = size_class,
                               .mapping = mapping,
                               .block_bytes = block_bytes,
                               .mapped_bytes = bytes,
                               .all = all,
                               .free = all};
    weft_list_append(&classes[size_class], &slab->link);
}

static char *block_at(const struct weft_slab *slab, unsigned index)
{
    return slab->mapping + MARGIN_BYTES + index * slab->block_bytes;
}

static struct weft_storage take_block(struct weft_slab *slab)
{
    uint64_t warm = slab->free & slab->used;
    unsigned index = (unsigned)__builtin_ctzll(warm ? warm : slab->free);
    slab->free &= ~(UINT64_C(1) << index);
    slab->used |= UINT64_C(1) << index;
    if (warm && idle_bytes >= slab->block_bytes)
        idle_bytes -= slab->block_bytes;
    if (!slab->free)
        weft_list_remove(&classes[slab->size_class], &slab->link);
    return (struct weft_storage){block_at(slab, index), slab->block_bytes, slab, warm != 0};
}

struct weft_storage weft_slab_take(size_t bytes)
{
    unsigned size_class = class_of(&bytes);
    struct weft_storage storage = {0};
    weft_lock(WEFT_LOCK_OF(STORAGE));
    if (!classes[size_class].last)
        add_slab(size_class, bytes);
    if (classes[size_class].last)
        storage = take_block(WEFT_ITEM_OF(classes[size_class].last, struct weft_slab, link));
    weft_unlock(WEFT_LOCK_OF(STORAGE));
    return storage;
}

static void trim_slab(struct weft_slab *slab)
{
    if (slab->free == slab->all) {
        weft_list_remove(&classes[slab->size_class], &slab->link);
        weft_pages_unmap(slab->mapping, slab->mapped_bytes);
        free(slab);
        return;
    }
    for (uint64_t idle = slab->free & slab->used; idle; idle &= idle - 1) {
        if (!weft_pages_discard(block_at(slab, (unsigned)__builtin_ctzll(idle)), slab->block_bytes))
            return;
        slab->used &= ~(idle & -idle);
    }
}

static void trim_all(void)
{
    idle_bytes = 0;
    for (unsigned size_class = 0; size_class < CLASS_COUNT; size_class++) {
        for (struct weft_link *link = classes[size_class].first, *next; link; link = next) {
            next = link->next;
            trim_slab(WEFT_ITEM_OF(link, struct weft_slab, link));
        }
    }
}

void weft_slab_give_back(const struct weft_storage *storage)
{
    struct weft_slab *slab = storage->slab;
    size_t index = (size_t)((char *)storage->block - block_at(slab, 0)) / slab->block_bytes;
    uint64_t share = weft_device_memory_bytes() / IDLE_SHARE_OF_MEMORY;
    weft_lock(WEFT_LOCK_OF(STORAGE));
    slab->free |= UINT64_C(1) << index;
    weft_list_remove(&classes[slab->size_class], &slab->link);
    weft_list_append(&classes[slab->size_class], &slab->link);
    idle_bytes += slab->block_bytes;
    if (idle_bytes > (share < MOST_IDLE_BYTES ? share : MOST_IDLE_BYTES))
        trim_all();
    weft_unlock(WEFT_LOCK_OF(STORAGE));
}

void weft_slabs_trim(void)
{
    weft_lock(WEFT_LOCK_OF(STORAGE));
    trim_all();
    weft_unlock(WEFT_LOCK_OF(STORAGE));
}
