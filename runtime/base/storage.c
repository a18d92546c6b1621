#include "runtime/base/storage.h"

#include "abi/limits.h"
#include "runtime/base/allowance.h"
#include "runtime/base/locks.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define HUGE_PAGE ((size_t)2 << 20)

enum {
    /* Kernels walk several buffers in step. Were all to start at one offset in a page, the elements
     * in use would fight for one cache set, and loads would wait on unrelated stores. */
    STAGGERED_FROM = 32 << 10,
    STAGGERS = 8,
    FIRST_LEVEL_SPAN = 4 << 10,
    /* Huge pages are contiguous, so in them the second-level cache's sets matter too. */
    SECOND_LEVEL_SPAN = 64 << 10,
    /* A kernel that strays just past its buffer, as it can on a GPU, harms nothing. */
    TAIL_BYTES = WEFT_ALIGNMENT,
    MAX_SPARES = 16,
    SPARE_SHARE_OF_MEMORY = 8,
};

/* Freed blocks, the oldest first. Reusing one saves the kernel clearing its pages again. */
static struct {
    struct weft_storage blocks[MAX_SPARES];
    size_t count, bytes;
} spares;

static size_t round_up(size_t size, size_t multiple)
{
    return (size + multiple - 1) & -multiple;
}

/* An offset under `span` that puts a buffer far from the last few. It also keeps clear of the start
 * of a page, where the application's large arrays begin: memcpy takes three times as long if its
 * target lies just ahead of its source in the page. */
static size_t next_stagger(const void *block, size_t span)
{
    static const uint16_t places[STAGGERS] = {2048, 768, 3328, 1408, 2688, 1024, 3584, 1664};
    static _Atomic unsigned turns;
    size_t turn = atomic_fetch_add_explicit(&turns, 1, memory_order_relaxed);
    return turn * 7 * FIRST_LEVEL_SPAN % span +
           (places[turn % STAGGERS] - (uintptr_t)block) % FIRST_LEVEL_SPAN;
}

static struct weft_storage remove_spare(size_t index)
{
    struct weft_storage spare = spares.blocks[index];
    spares.count--;
    spares.bytes -= spare.mapped_bytes;
    memmove(&spares.blocks[index], &spares.blocks[index + 1],
            (spares.count - index) * sizeof spare);
    return spare;
}

static struct weft_storage reuse(size_t bytes)
{
    struct weft_storage found = {0};
    weft_lock(WEFT_LOCK_OF(STORAGE));
    for (size_t i = spares.count; i-- > 0 && !found.block;) {
        size_t has = spares.blocks[i].mapped_bytes;
        if (has >= bytes && has - bytes <= bytes / 4)
            found = remove_spare(i);
    }
    weft_unlock(WEFT_LOCK_OF(STORAGE));
    return found;
}

/* Unmaps the oldest spares until no more than `count` and `bytes` are left, and keeps the lock. */
static void lock_with_room(size_t count, size_t bytes)
{
    for (;;) {
        weft_lock(WEFT_LOCK_OF(STORAGE));
        if (spares.count <= count && spares.bytes <= bytes)
            return;
        struct weft_storage oldest = remove_spare(0);
        weft_unlock(WEFT_LOCK_OF(STORAGE));
        munmap(oldest.block, oldest.mapped_bytes);
    }
}

void weft_storage_trim(void)
{
    lock_with_room(0, 0);
    weft_unlock(WEFT_LOCK_OF(STORAGE));
}

static struct weft_storage map_huge(size_t bytes)
{
    char *area =
        mmap(NULL, bytes + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (area == MAP_FAILED)
        return (struct weft_storage){0};
    size_t lead = -(uintptr_t)area % HUGE_PAGE;
    if (lead)
        munmap(area, lead);
    munmap(area + lead + bytes, HUGE_PAGE - lead);
    madvise(area + lead, bytes, MADV_HUGEPAGE);
    return (struct weft_storage){area + lead, bytes};
}

static void *try_to_get(struct weft_storage *storage, size_t size, size_t alignment)
{
    size_t span = size >= HUGE_PAGE        ? SECOND_LEVEL_SPAN
                  : size >= STAGGERED_FROM ? FIRST_LEVEL_SPAN
                                           : 0;
    size_t bytes = span + alignment + size + TAIL_BYTES;
    if (size >= HUGE_PAGE) {
        bytes = round_up(bytes, (size_t)getpagesize());
        *storage = reuse(bytes);
        if (!storage->block)
            *storage = map_huge(bytes);
    } else {
        *storage = (struct weft_storage){malloc(bytes), 0};
    }
    if (!storage->block)
        return NULL;
    char *start = (char *)storage->block + (span ? next_stagger(storage->block, span) : 0);
    return start + -(uintptr_t)start % alignment;
}

void *weft_storage_get(struct weft_storage *storage, size_t size, size_t alignment)
{
    if (alignment < WEFT_ALIGNMENT)
        alignment = WEFT_ALIGNMENT;
    void *data = try_to_get(storage, size, alignment);
    if (data)
        return data;
    weft_storage_trim();
    return try_to_get(storage, size, alignment);
}

void weft_storage_clear(const struct weft_storage *storage, void *data, size_t size)
{
    if (!storage->mapped_bytes || madvise(storage->block, storage->mapped_bytes, MADV_DONTNEED))
        memset(data, 0, size);
}

void weft_storage_put(struct weft_storage *storage)
{
    size_t bytes = storage->mapped_bytes;
    size_t allowed = weft_device_memory_bytes() / SPARE_SHARE_OF_MEMORY;
    if (!bytes) {
        free(storage->block);
    } else if (bytes > allowed || madvise(storage->block, bytes, MADV_FREE)) {
        munmap(storage->block, bytes);
    } else {
        /* MADV_FREE lets the kernel take the pages whenever it needs them. */
        lock_with_room(MAX_SPARES - 1, allowed - bytes);
        spares.blocks[spares.count++] = *storage;
        spares.bytes += bytes;
        weft_unlock(WEFT_LOCK_OF(STORAGE));
    }
    *storage = (struct weft_storage){0};
}
