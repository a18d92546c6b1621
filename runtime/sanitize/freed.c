/* Shared memory that the application has freed. It keeps its addresses, but not its pages, for a
 * while, so that a late use of it meets nothing else. */
#include "runtime/os/pages.h"
#include "runtime/sanitize/blocks.h"
#include "runtime/sanitize/check.h"
#include "runtime/sanitize/journal.h"
#include "runtime/sanitize/touches.h"

enum { MOST_ALLOCATIONS = 1024, MOST_BYTES = 1 << 30 };

struct resting {
    void *start;
    struct weft_storage storage;
};

/* A ring, under the lock of order. */
static struct resting resting[MOST_ALLOCATIONS];
static size_t first, count, bytes;

void weft_report_if_freed(const void *pointer)
{
    struct weft_block *block = weft_block_at((uintptr_t)pointer);
    if (block && block->freed)
        weft_report_released(
            weft_say("%s uses shared memory that has been freed", weft_caller()->call).text,
            "freed by", block->freed, block->made);
    weft_block_unref(block);
}

void weft_check_freeing(void *start)
{
    weft_report_if_freed(start);
    struct weft_block *block = weft_block_at((uintptr_t)start);
    if (block && block->host_may_write && !block->freed && block->start == (uintptr_t)start)
        weft_touch(&(struct weft_touch){{{block->start, block->start + block->size}, NULL},
                                        .use = WEFT_WRITES});
    weft_block_unref(block);
}

static struct weft_extent extent_of(const struct weft_storage *storage)
{
    return (struct weft_extent){(uintptr_t)storage->block,
                                (uintptr_t)storage->block + storage->bytes};
}

/* Takes out the oldest, if there is no room for `entry`; or else puts that in. */
static bool take_oldest(const struct resting *entry, struct resting *oldest)
{
    weft_lock(&weft_order_lock);
    bool is_full =
        count == MOST_ALLOCATIONS || (count && bytes + entry->storage.bytes > MOST_BYTES);
    if (is_full) {
        *oldest = resting[first++ % MOST_ALLOCATIONS];
        count--;
        bytes -= oldest->storage.bytes;
    } else {
        resting[(first + count++) % MOST_ALLOCATIONS] = *entry;
        bytes += entry->storage.bytes;
    }
    weft_unlock(&weft_order_lock);
    return is_full;
}

void weft_check_freed(void *start, struct weft_storage *storage)
{
    const struct weft_caller *made = weft_retire_block(start, true);
    if (!made)
        return;
    struct resting entry = {start, *storage};
    *storage = (struct weft_storage){0};
    struct weft_extent extent = extent_of(&entry.storage);
    weft_recall_loans(extent);
    uintptr_t page = weft_page_bytes(), whole = (extent.start + page - 1) & -page;
    if (whole < (extent.end & -page))
        weft_pages_discard((void *)whole, (extent.end & -page) - whole);
    weft_guard_freed(&entry.storage, made);
    for (struct resting oldest; take_oldest(&entry, &oldest);) {
        weft_recall_loans(extent_of(&oldest.storage));
        weft_retire_block(oldest.start, false);
        weft_storage_put(&oldest.storage);
    }
}
