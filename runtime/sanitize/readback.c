/* What the host does with bytes that it has read back cannot be seen, so their pattern decides:
 *
 * - A hole that is smaller than the elements which the kernel writes is padding, and no finding.
 * - If the kernel had no other output, nothing tells the host which elements to trust. It is then
 * an error that the kernel stored an unset variable, or that scattered work-items wrote nothing.
 * - Any other hole may be a part of the buffer that is not used, and is a warning. */
#include "runtime/sanitize/readback.h"

#include "runtime/exec/transfer.h"
#include "runtime/jit/variants.h"
#include "runtime/sanitize/journal.h"

#include <stdlib.h>
#include <string.h>

enum {
    LEAST_SCATTERED_HOLES = 4,
    /* Elements, on average. Longer stretches are rows with a border, or the outputs of groups. */
    MOST_SCATTERED_STRETCH = 8,
    ROW_FOR_MARGIN = 4, /* at least, if equal holes at equal distances are the margins of rows */
};

struct store {
    struct weft_location location;
    char kernel[];
};

/* By origin. Under the lock of blocks; an entry never changes. */
static struct store *stores[WEFT_LABEL_ORIGIN + 1];

uint8_t weft_origin_of_store(const struct weft_jit_kernel *jit,
                             const struct weft_sanitizer_table *table, struct weft_place place)
{
    size_t name_bytes = strlen(weft_kernel_label(jit->kernel)) + 1;
    struct store *store = calloc(1, sizeof *store + name_bytes);
    if (!store)
        return 0;
    weft_locate(&jit->module->binary, table, place, &store->location);
    memcpy(store->kernel, weft_kernel_label(jit->kernel), name_bytes);
    weft_lock(&weft_blocks_lock);
    size_t origin = 1;
    while (origin < WEFT_COUNT(stores) && stores[origin] &&
           (weft_hash_location(&stores[origin]->location) != weft_hash_location(&store->location) ||
            strcmp(stores[origin]->kernel, store->kernel) != 0))
        origin++;
    if (origin < WEFT_COUNT(stores) && !stores[origin])
        stores[origin] = store;
    else
        free(store);
    weft_unlock(&weft_blocks_lock);
    return origin % WEFT_COUNT(stores);
}

struct holes {
    size_t count, bytes, first;
    size_t inner_count, inner_bytes; /* of those that have set bytes on both sides */
    size_t set_bytes;
    size_t last_end, pitch, margin; /* of the last inner one, from the one before */
    bool is_irregular;
    uint8_t origin; /* of the first that a kernel stored */
};

static size_t count_set(const uint8_t *labels, size_t size)
{
    size_t done = 0;
    for (uint64_t word; done + sizeof word <= size; done += sizeof word)
        if (memcpy(&word, labels + done, sizeof word), word)
            break;
    while (done < size && !labels[done])
        done++;
    return done;
}

static void add_inner_hole(struct holes *holes, size_t start, size_t length)
{
    size_t pitch = start + length - holes->last_end;
    holes->is_irregular |= (holes->inner_count > 0 && length != holes->margin) ||
                           (holes->inner_count > 1 && pitch != holes->pitch);
    holes->last_end = start + length;
    holes->pitch = pitch;
    holes->margin = length;
    holes->inner_count++;
    holes->inner_bytes += length;
}

static void survey_row(struct holes *holes, const struct weft_block *block, size_t start,
                       size_t size)
{
    const uint8_t *labels = block->labels + start;
    size_t unset = 0;
    for (size_t at = 0, length; (at += count_set(labels + at, size - at)) < size; at += length) {
        const uint8_t *end = memchr(labels + at, 0, size - at);
        length = end ? (size_t)(end - labels) - at : size - at;
        if (length < block->writer.element_bytes)
            continue;
        unset += length;
        if (!holes->count++)
            holes->first = start + at;
        if (at && end)
            add_inner_hole(holes, start + at, length);
        /* Past any padding that ends the element before. */
        if (!holes->origin)
            holes->origin =
                labels[at + block->writer.element_bytes - !!block->writer.element_bytes] &
                WEFT_LABEL_ORIGIN;
    }
    holes->bytes += unset;
    holes->set_bytes += size - unset;
}

/* There was a work-item for each element, so it is not that the kernel writes with a stride. */
static bool are_scattered(const struct holes *holes, const struct weft_writer *writer)
{
    bool are_margins = !holes->is_irregular && holes->pitch >= ROW_FOR_MARGIN * holes->margin;
    return !are_margins && holes->inner_count >= LEAST_SCATTERED_HOLES &&
           holes->set_bytes / holes->inner_count <=
               MOST_SCATTERED_STRETCH * (size_t)writer->element_bytes &&
           (holes->set_bytes + holes->inner_bytes) / writer->element_bytes <= writer->items;
}

static void report(const struct weft_block *block, const struct holes *holes)
{
    const struct weft_writer *writer = &block->writer;
    const struct store *store = stores[holes->origin];
    bool is_error = writer->has_no_other_output && writer->element_bytes &&
                    (store || are_scattered(holes, writer));
    struct weft_phrase extent =
        weft_say("%zu bytes, from offset %zu (size %zu)", holes->bytes, holes->first, block->size);
    struct weft_phrase message =
        store ? weft_say("an uninitialised value is stored, and the host reads it back: %s",
                         extent.text)
              : weft_say("the host reads back memory that nothing has written: %s", extent.text);
    struct weft_finding finding = {
        is_error ? WEFT_FINDING_UNINITIALISED : WEFT_FINDING_UNSET_OUTPUT,
        message.text,
        .kernel = store ? store->kernel : NULL,
        .location = store ? &store->location : NULL,
        .stacks = {{"read by", weft_caller()},
                   {"last written by", writer->caller},
                   {"made by", writer->caller ? NULL : block->made}},
    };
    weft_report(&finding, "readback");
}

void weft_check_readback(const struct weft_box *box, const size_t region[3])
{
    struct weft_block *block = weft_block_at((uintptr_t)box->start);
    size_t extent, offset = block ? (uintptr_t)box->start - block->start : 0;
    struct holes holes = {.first = offset};
    /* The host may have filled shared memory with the very bytes that it started with. */
    if (block && !block->host_may_write && weft_box_extent(box, region, &extent) &&
        extent <= block->size - offset) {
        if (!block->labels && block->is_unset)
            holes.bytes = region[0] * region[1] * region[2];
        for (size_t row = 0; block->labels && row < region[1] * region[2]; row++)
            survey_row(&holes, block, weft_row_start(box, region, row) - block->start, region[0]);
    }
    if (holes.bytes)
        report(block, &holes);
    weft_block_unref(block);
}
