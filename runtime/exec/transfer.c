#include "runtime/exec/transfer.h"

#include "runtime/arch/machine.h"
#include "runtime/base/hooks.h"
#include "runtime/base/trace.h"
#include "runtime/memory/zeroing.h"
#include "runtime/os/host.h"
#include "runtime/queue/queue.h"
#include "runtime/sched/pool.h"

#include <string.h>

enum {
    BRIEF_BYTES = 64 << 10,     /* a few microseconds */
    PARALLEL_BYTES = 512 << 10, /* less is done before a sleeping worker arrives */
    BLOCK_BYTES = 16 << 10,     /* the unit that threads share out */
    BYTES_PER_NS = 16,
    ROW_COST_BYTES = 64, /* what starting a row costs */
    TILE_BYTES = WEFT_MAX_PATTERN_BYTES,
};

struct transfer {
    struct weft_box to, from; /* from.start is null for a fill */
    size_t region[3];
    const char *tile; /* the pattern, repeated */
    bool streams;     /* too large for the cache, so it should not pass through it */
};

bool weft_box_extent(const struct weft_box *box, const size_t region[3], size_t *extent)
{
    size_t rows, slices;
    return !__builtin_mul_overflow(region[1] - 1, box->row_pitch, &rows) &&
           !__builtin_mul_overflow(region[2] - 1, box->slice_pitch, &slices) &&
           !__builtin_add_overflow(rows, slices, extent) &&
           !__builtin_add_overflow(*extent, region[0], extent);
}

static char *row_start(const struct weft_box *box, const size_t region[3], size_t row)
{
    return box->start + row / region[1] * box->slice_pitch + row % region[1] * box->row_pitch;
}

bool weft_boxes_overlap(const struct weft_box *a, const struct weft_box *b, const size_t region[3])
{
    size_t a_extent, b_extent, rows = region[1] * region[2];
    if (!weft_box_extent(a, region, &a_extent) || !weft_box_extent(b, region, &b_extent))
        return true;
    if ((uintptr_t)a->start + a_extent <= (uintptr_t)b->start ||
        (uintptr_t)b->start + b_extent <= (uintptr_t)a->start)
        return false;
    /* Each box's rows rise through memory, so merge the two sequences. */
    for (size_t a_row = 0, b_row = 0; a_row < rows && b_row < rows;) {
        uintptr_t a_start = (uintptr_t)row_start(a, region, a_row);
        uintptr_t b_start = (uintptr_t)row_start(b, region, b_row);
        if (a_start + region[0] <= b_start)
            a_row++;
        else if (b_start + region[0] <= a_start)
            b_row++;
        else
            return true;
    }
    return false;
}

static void fill(char *restrict to, const char *restrict tile, size_t size)
{
    size_t done = 0;
    for (; done + TILE_BYTES <= size; done += TILE_BYTES)
        memcpy(to + done, tile, TILE_BYTES);
    memcpy(to + done, tile, size - done);
}

static void move_span(const struct transfer *transfer, size_t row, size_t offset, size_t size)
{
    char *to = row_start(&transfer->to, transfer->region, row) + offset;
    if (!transfer->from.start) {
        fill(to, transfer->tile, size);
        return;
    }
    const char *from = row_start(&transfer->from, transfer->region, row) + offset;
    if (transfer->streams)
        weft_copy_past_cache(to, from, size);
    else
        memmove(to, from, size);
}

static size_t blocks_per_row(const struct transfer *transfer)
{
    return (transfer->region[0] - 1) / BLOCK_BYTES + 1;
}

static void move_share(void *state, struct weft_share *share)
{
    const struct transfer *transfer = state;
    size_t per_row = blocks_per_row(transfer);
    for (uint64_t block, end; weft_share_next(share, &block, &end);) {
        while (block < end) {
            size_t first = block % per_row;
            size_t count = end - block < per_row - first ? end - block : per_row - first;
            size_t stop =
                first + count == per_row ? transfer->region[0] : (first + count) * BLOCK_BYTES;
            move_span(transfer, block / per_row, first * BLOCK_BYTES, stop - first * BLOCK_BYTES);
            block += count;
        }
    }
}

/* Makes one long row of rows, and then of slices, that follow each other with no gap. */
static void join_rows(struct transfer *transfer)
{
    struct weft_box *to = &transfer->to, *from = transfer->from.start ? &transfer->from : to;
    size_t *region = transfer->region;
    if (region[1] > 1 && (to->row_pitch != region[0] || from->row_pitch != region[0]))
        return;
    region[0] *= region[1];
    region[1] = 1;
    if (to->slice_pitch == region[0] && from->slice_pitch == region[0]) {
        region[0] *= region[2];
        region[2] = 1;
    }
}

static size_t cost_in_bytes(const size_t region[3])
{
    return (region[0] + ROW_COST_BYTES) * region[1] * region[2];
}

static void move(struct transfer transfer, unsigned max_threads)
{
    join_rows(&transfer);
    if (weft_hooks)
        weft_hooks->transferred(&transfer.to, transfer.from.start ? &transfer.from : NULL,
                                transfer.region);
    /* Reading a CL_MEM_USE_HOST_PTR object into its own memory is allowed, and common. */
    if (transfer.to.start == transfer.from.start &&
        transfer.to.row_pitch == transfer.from.row_pitch &&
        transfer.to.slice_pitch == transfer.from.slice_pitch)
        return;
    bool is_one_span = transfer.region[1] * transfer.region[2] == 1;
    weft_memory_prepare(transfer.from.owner);
    weft_memory_prepare_write(transfer.to.owner, transfer.to.start,
                              is_one_span ? transfer.region[0] : 0);
    size_t rows = transfer.region[1] * transfer.region[2], cost = cost_in_bytes(transfer.region);
    if (cost < PARALLEL_BYTES) {
        for (size_t row = 0; row < rows; row++)
            move_span(&transfer, row, 0, transfer.region[0]);
        return;
    }
    transfer.streams = transfer.region[0] * rows >= weft_host_cache_bytes();
    weft_pool_run(&(struct weft_range){move_share, &transfer, rows * blocks_per_row(&transfer),
                                       cost / BYTES_PER_NS, max_threads});
}

void weft_copy(const struct weft_box *to, const struct weft_box *from, const size_t region[3],
               unsigned max_threads)
{
    move((struct transfer){*to, *from, {region[0], region[1], region[2]}, NULL, false},
         max_threads);
}

struct transfer_command {
    struct weft_command command;
    struct transfer transfer;
    char tile[]; /* only in a fill */
};

static cl_int run_transfer(struct weft_command *command)
{
    const struct transfer *transfer = &((struct transfer_command *)command)->transfer;
    uint64_t began = weft_trace_begin();
    move(*transfer, command->event.queue->thread_count);
    if (began)
        weft_trace(began, "transfer", transfer->from.start ? "copy" : "fill", "\"bytes\":%zu",
                   transfer->region[0] * transfer->region[1] * transfer->region[2]);
    return CL_SUCCESS;
}

static void release_transfer(struct weft_command *command)
{
    const struct transfer *transfer = &((struct transfer_command *)command)->transfer;
    weft_unref(transfer->to.owner);
    weft_unref(transfer->from.owner);
}

static struct transfer_command *new_transfer(cl_command_queue queue, cl_command_type type,
                                             const struct weft_box *to, const struct weft_box *from,
                                             const size_t region[3], size_t tile_bytes)
{
    static const struct weft_command_kind kind = {run_transfer, release_transfer};
    struct transfer_command *made = weft_command_new(queue, type, &kind, sizeof *made + tile_bytes);
    if (!made)
        return NULL;
    made->transfer =
        (struct transfer){*to, *from, {region[0], region[1], region[2]}, made->tile, false};
    weft_ref(to->owner);
    weft_ref(from->owner);
    if (cost_in_bytes(region) <= BRIEF_BYTES && !weft_memory_is_stale(to->owner) &&
        !weft_memory_is_stale(from->owner))
        made->command.flags |= WEFT_COMMAND_BRIEF;
    return made;
}

struct weft_command *weft_copy_command(cl_command_queue queue, cl_command_type type,
                                       const struct weft_box *to, const struct weft_box *from,
                                       const size_t region[3])
{
    return (struct weft_command *)new_transfer(queue, type, to, from, region, 0);
}

struct weft_command *weft_fill_command(cl_command_queue queue, cl_command_type type,
                                       const struct weft_box *to, const void *pattern,
                                       size_t pattern_size, const size_t region[3])
{
    struct transfer_command *made =
        new_transfer(queue, type, to, &(struct weft_box){0}, region, TILE_BYTES);
    for (size_t i = 0; made && i < TILE_BYTES; i += pattern_size)
        memcpy(made->tile + i, pattern, pattern_size);
    return (struct weft_command *)made;
}
