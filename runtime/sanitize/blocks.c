#include "runtime/sanitize/blocks.h"

#include "abi/check.h"
#include "abi/sanitize.h"
#include "runtime/exec/transfer.h"
#include "runtime/sanitize/calls.h"
#include "runtime/sanitize/check.h"
#include "runtime/sanitize/readback.h"
#include "runtime/sanitize/shadow.h"
#include "runtime/sanitize/touches.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

enum { STRETCH = 64 };

struct weft_lock weft_blocks_lock;
static void *blocks;

/* What shared memory starts out holding. A stretch where that has changed counts as set. */
static uint8_t untouched_byte(size_t offset)
{
    return (uint8_t)(0xa7 + 29 * offset);
}

/* Blocks never overlap each other, so one that overlaps the key is the one sought. */
static int compare(const void *left, const void *right)
{
    const struct weft_block *a = left, *b = right;
    if (a->start < b->start)
        return b->start - a->start < a->size ? 0 : -1;
    return a->start - b->start < b->size ? 0 : 1;
}

/* Without memory for a block, its bytes count as set. */
void weft_check_allocated(void *start, size_t size, cl_mem_flags flags, bool host_may_write)
{
    struct weft_block *block = malloc(sizeof *block);
    if (!block)
        return;
    *block = (struct weft_block){
        (uintptr_t)start, size, flags, 1, host_may_write, .is_unset = true, .made = weft_caller()};
    for (size_t i = 0; host_may_write && i < size; i++)
        ((uint8_t *)start)[i] = untouched_byte(i);
    weft_lock(&weft_blocks_lock);
    struct weft_block **node = (struct weft_block **)tsearch(block, &blocks, compare);
    bool is_added = node && *node == block;
    weft_unlock(&weft_blocks_lock);
    if (!is_added)
        free(block);
}

static struct weft_block *find(uintptr_t address)
{
    struct weft_block key = {.start = address, .size = 1};
    struct weft_block **node = (struct weft_block **)tfind(&key, &blocks, compare);
    return node ? *node : NULL;
}

const struct weft_caller *weft_retire_block(void *start, bool rests)
{
    struct weft_block *remains = rests ? calloc(1, sizeof *remains) : NULL;
    const struct weft_caller *caller = weft_caller();
    weft_lock(&weft_blocks_lock);
    struct weft_block *block = find((uintptr_t)start);
    if (block && remains) {
        *remains = (struct weft_block){block->start, block->size, .refs = 1, .made = block->made,
                                       .freed = caller};
        *(struct weft_block **)tfind(block, &blocks, compare) = remains;
    } else if (block) {
        tdelete(block, &blocks, compare);
    }
    weft_unlock(&weft_blocks_lock);
    if (!block) {
        free(remains);
        return NULL;
    }
    const struct weft_caller *made = block->made;
    weft_forget_maps(NULL, block->start, block->size);
    weft_forget_touches((struct weft_extent){block->start, block->start + block->size});
    weft_block_unref(block);
    return made;
}

struct weft_block *weft_block_at(uintptr_t address)
{
    weft_lock(&weft_blocks_lock);
    struct weft_block *block = find(address);
    if (block)
        block->refs++;
    weft_unlock(&weft_blocks_lock);
    return block;
}

void weft_block_unref(struct weft_block *block)
{
    if (!block || --block->refs)
        return;
    if (block->labels)
        weft_count_memory(-(int64_t)block->size);
    weft_shadow_free(block->labels, block->size);
    free(block);
}

uint8_t *weft_block_labels(struct weft_block *block)
{
    if (block->labels)
        return block->labels;
    weft_count_memory((int64_t)block->size);
    uint8_t *labels = weft_shadow_new(block->size), *others = NULL;
    if (labels && block->is_unset)
        memset(labels, WEFT_LABEL_UNSET, block->size);
    if (labels && atomic_compare_exchange_strong(&block->labels, &others, labels))
        return labels;
    weft_count_memory(-(int64_t)block->size);
    weft_shadow_free(labels, block->size);
    return others;
}

static size_t stretch_size(const struct weft_block *block, size_t first)
{
    return block->size - first < STRETCH ? block->size - first : STRETCH;
}

bool weft_host_has_written(const struct weft_block *block, uintptr_t address, size_t size)
{
    const uint8_t *bytes = (const uint8_t *)block->start, *labels = block->labels;
    size_t end = address - block->start + size;
    bool is_touched = false;
    for (size_t first = (address - block->start) / STRETCH * STRETCH; first < end; first += STRETCH)
        for (size_t i = first; i < first + stretch_size(block, first); i++)
            is_touched |= (labels[i] != 0) & (bytes[i] != untouched_byte(i));
    return is_touched;
}

void weft_notice_host_writes(struct weft_block *block, uintptr_t address, size_t size)
{
    size_t end = address - block->start + size;
    for (size_t first = (address - block->start) / STRETCH * STRETCH; first < end; first += STRETCH)
        if (weft_host_has_written(block, block->start + first, 1))
            memset(block->labels + first, 0, stretch_size(block, first));
}

/* Null unless the block holds all these bytes. */
static uint8_t *labels_at(struct weft_block *block, uintptr_t address, size_t size)
{
    if (!block || size > block->size || address - block->start > block->size - size)
        return NULL;
    uint8_t *labels = weft_block_labels(block);
    if (!labels) {
        block->is_unset = false;
        weft_report_no_room("to follow what is unset in a buffer");
    }
    return labels ? labels + (address - block->start) : NULL;
}

uintptr_t weft_row_start(const struct weft_box *box, const size_t region[3], size_t row)
{
    return (uintptr_t)box->start + row / region[1] * box->slice_pitch +
           row % region[1] * box->row_pitch;
}

static void copy_labels(struct weft_block *target, const struct weft_box *to,
                        struct weft_block *source, const struct weft_box *from,
                        const size_t region[3])
{
    if (source && !source->labels && !source->is_unset)
        source = NULL;
    if (!source && !target->labels && (!target->is_unset || region[0] == target->size)) {
        target->is_unset = false;
        return;
    }
    if (source)
        target->writer = source->writer;
    for (size_t row = 0; row < region[1] * region[2]; row++) {
        uint8_t *labels = labels_at(target, weft_row_start(to, region, row), region[0]);
        const uint8_t *copied =
            source ? labels_at(source, weft_row_start(from, region, row), region[0]) : NULL;
        if (copied && source->host_may_write)
            weft_notice_host_writes(source, weft_row_start(from, region, row), region[0]);
        if (labels && copied)
            memmove(labels, copied, region[0]);
        else if (labels)
            weft_shadow_clear(labels, region[0]);
    }
}

void weft_transfer_labels(const struct weft_box *to, const struct weft_box *from,
                          const size_t region[3])
{
    struct weft_block *target = weft_block_at((uintptr_t)to->start);
    struct weft_block *source = target && from ? weft_block_at((uintptr_t)from->start) : NULL;
    if (target)
        copy_labels(target, to, source, from, region);
    else if (from && !to->owner)
        weft_check_readback(from, region);
    weft_block_unref(source);
    weft_block_unref(target);
}

void weft_check_initialised(const void *start, size_t size)
{
    weft_transfer_labels(WEFT_SPAN(start, NULL), NULL, WEFT_ROW(size));
}

static void touch(const struct weft_box *box, const size_t region[3], enum weft_use use)
{
    bool is_the_hosts = !box->owner || box->owner->host_pointer;
    if (!box->owner)
        weft_report_if_freed(box->start);
    weft_touch_box(box, region, use,
                   !is_the_hosts       ? WEFT_NO_LOAN
                   : use == WEFT_READS ? WEFT_LOAN_SOURCE
                                       : WEFT_LOAN_TARGET);
}

void weft_check_transferred(const struct weft_box *to, const struct weft_box *from,
                            const size_t region[3])
{
    if (from)
        touch(from, region, WEFT_READS);
    touch(to, region, WEFT_WRITES);
    weft_transfer_labels(to, from, region);
}
