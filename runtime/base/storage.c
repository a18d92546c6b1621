#include "runtime/base/storage.h"

#include "abi/limits.h"
#include "runtime/base/allowance.h"
#include "runtime/base/locks.h"
#include "runtime/base/slabs.h"
#include "runtime/os/host.h"
#include "runtime/os/pages.h"

#include <stdint.h>
#include <string.h>

enum {
    /* Kernels walk several buffers in step. Were all to start at one offset in a page, the elements
     * in use would fight for one cache set, and loads would wait on unrelated stores. */
    STAGGERS = 8,
    FIRST_LEVEL_SPAN = 4 << 10,
    /* Huge pages are contiguous, so in them the second-level cache's sets matter too. */
    SECOND_LEVEL_SPAN = 64 << 10,
    SECOND_LEVEL_FROM = 256 << 10,
    /* From here up, a block is a mapping of its own. Smaller ones share huge pages in slabs. */
    LARGE_FROM = 4 << 20,
    /* A huge page takes about as long to fault in as this much in ordinary pages. */
    LONGEST_ORDINARY_TAIL = 128 << 10,
    /* Slack is for a global size that is rounded up to whole groups: 1,023 work-items of 32 bytes,
     * or some rows of a picture. It takes memory only in huge pages. Before a small block lies its
     * neighbour's. */
    SMALL_SLACK = 32 << 10,
    SMALL_SLACK_SHARE = 8,
    LARGE_SLACK = 512 << 10,
    /* From here up, zeros that were written in advance would leave the cache before their use. The
     * system clears a huge page just in time. */
    DISCARDED_FROM = 16 << 20,
    MAX_SPARES = 64,
    SPARE_SHARE_OF_MEMORY = 8,
};

/* Large blocks that were freed, the oldest first. Reusing one saves the kernel clearing its pages
 * again. */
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
static size_t next_stagger(size_t span)
{
    static const uint16_t places[STAGGERS] = {2048, 768, 3328, 1408, 2688, 1024, 3584, 1664};
    static _Atomic unsigned turns;
    size_t turn = atomic_fetch_add_explicit(&turns, 1, memory_order_relaxed);
    return turn * 7 * FIRST_LEVEL_SPAN % span + places[turn % STAGGERS];
}

static struct weft_storage remove_spare(size_t index)
{
    struct weft_storage spare = spares.blocks[index];
    spares.count--;
    spares.bytes -= spare.bytes;
    memmove(&spares.blocks[index], &spares.blocks[index + 1],
            (spares.count - index) * sizeof spare);
    return spare;
}

static struct weft_storage reuse(size_t bytes)
{
    struct weft_storage found = {0};
    weft_lock(WEFT_LOCK_OF(STORAGE));
    for (size_t i = spares.count; i-- > 0 && !found.block;) {
        size_t has = spares.blocks[i].bytes;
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
        weft_pages_unmap(oldest.block, oldest.bytes);
    }
}

void weft_storage_trim(void)
{
    weft_slabs_trim();
    lock_with_room(0, 0);
    weft_unlock(WEFT_LOCK_OF(STORAGE));
}

static struct weft_storage get_large(size_t bytes)
{
    size_t tail = bytes % WEFT_HUGE_PAGE, slack = LARGE_SLACK;
    if (tail > LONGEST_ORDINARY_TAIL && tail + slack < WEFT_HUGE_PAGE)
        slack = WEFT_HUGE_PAGE - tail;
    bytes = round_up(LARGE_SLACK + bytes + slack, weft_page_bytes());
    struct weft_storage storage = reuse(bytes);
    if (storage.block)
        return storage;
    void *block = weft_pages_map_huge(bytes, LARGE_SLACK);
    return (struct weft_storage){.block = block, .bytes = block ? bytes : 0};
}

static void *try_to_get(struct weft_storage *storage, size_t size, size_t alignment)
{
    bool is_large = size >= LARGE_FROM;
    size_t span = size >= SECOND_LEVEL_FROM ? SECOND_LEVEL_SPAN : FIRST_LEVEL_SPAN;
    size_t bytes = span + alignment + size;
    *storage = is_large ? get_large(bytes)
                        : weft_slab_take(bytes + SMALL_SLACK + size / SMALL_SLACK_SHARE);
    if (!storage->block)
        return NULL;
    char *start = (char *)storage->block + (is_large ? LARGE_SLACK : 0) + next_stagger(span);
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

bool weft_storage_discard(const struct weft_storage *storage)
{
    return storage->bytes >= DISCARDED_FROM && weft_host_has_huge_pages() &&
           weft_pages_discard(storage->block, storage->bytes);
}

void weft_storage_clear(const struct weft_storage *storage, void *data, size_t size)
{
    if (storage->was_used && !weft_storage_discard(storage))
        memset(data, 0, size);
}

void weft_storage_put(struct weft_storage *storage)
{
    if (!storage->block)
        return;
    size_t bytes = storage->bytes;
    size_t allowed = weft_device_memory_bytes() / SPARE_SHARE_OF_MEMORY;
    if (storage->slab) {
        weft_slab_give_back(storage);
    } else if (bytes > allowed || !weft_pages_offer(storage->block, bytes)) {
        weft_pages_unmap(storage->block, bytes);
    } else {
        storage->was_used = true;
        lock_with_room(MAX_SPARES - 1, allowed - bytes);
        spares.blocks[spares.count++] = *storage;
        spares.bytes += bytes;
        weft_unlock(WEFT_LOCK_OF(STORAGE));
    }
    *storage = (struct weft_storage){0};
}
