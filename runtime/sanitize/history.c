#include "runtime/sanitize/history.h"

#include "runtime/sanitize/shadow.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* 16 MiB of words, in about 120 MB. Buffers of up to half that are never folded. */
    LEAST_CHUNK_LIMIT = 1 << 16,
    CHUNK_SHARE = 64, /* of larger buffers, so small a part has chunks at once */
    SLAB_BYTES = 256 << 10,
    MOST_SPARE_SLABS = 512,
};

struct slab {
    struct slab *next;
    uint64_t words[(SLAB_BYTES - sizeof(struct slab *)) / sizeof(uint64_t)];
};

/* A runner's chunks. */
struct weft_arena {
    struct weft_chunk *chunks;
    struct slab *slabs;
    size_t words_left;
};

static struct weft_history *histories;
static uint64_t possible_chunks;
static _Atomic uint64_t chunk_count;

/* Kept between launches, since fresh pages cost more than all that is done with them. */
static struct {
    struct weft_lock lock;
    struct slab *first;
    size_t count;
} spares;

static unsigned shift_for(uint64_t grain)
{
    return __builtin_ctzll(grain | WEFT_WIDEST_WRITE);
}

struct weft_history *weft_new_local_history(size_t size, uint64_t grain)
{
    size_t cells = (size >> shift_for(grain)) + 1;
    struct weft_history *history = calloc(1, sizeof *history + cells * sizeof(struct weft_cell));
    if (history) {
        history->shift = shift_for(grain);
        history->cells = (struct weft_cell *)(history + 1);
    }
    return history;
}

static size_t chunks_in(const struct weft_history *history)
{
    return (history->size >> history->shift) / WEFT_CHUNK_CELLS + 1;
}

static size_t summary_bytes(const struct weft_history *history)
{
    return chunks_in(history) * WEFT_CHUNK_CELLS * sizeof *history->summaries;
}

struct weft_history *weft_new_global_history(uintptr_t start, size_t size, uint64_t grain,
                                             uint8_t *labels)
{
    struct weft_history *history = malloc(sizeof *history);
    if (!history)
        return NULL;
    *history = (struct weft_history){start, shift_for(grain), .size = size, .next = histories};
    history->labels = labels;
    history->chunks = weft_shadow_new(chunks_in(history) * sizeof *history->chunks);
    if (!history->chunks) {
        free(history);
        return NULL;
    }
    possible_chunks += chunks_in(history);
    return histories = history;
}

void weft_free_histories(void)
{
    for (struct weft_history *history; (history = histories); free(history)) {
        histories = history->next;
        weft_shadow_free((void *)history->chunks, chunks_in(history) * sizeof *history->chunks);
        weft_shadow_free(history->summaries, summary_bytes(history));
    }
    possible_chunks = chunk_count = 0;
}

uint64_t weft_chunk_count(void)
{
    return atomic_load_explicit(&chunk_count, memory_order_relaxed);
}

uint64_t weft_possible_chunks(void)
{
    return possible_chunks;
}

uint64_t weft_chunk_limit(void)
{
    uint64_t share = possible_chunks / CHUNK_SHARE;
    return share > LEAST_CHUNK_LIMIT ? share : LEAST_CHUNK_LIMIT;
}

static struct slab *take_slab(void)
{
    weft_lock(&spares.lock);
    struct slab *slab = spares.first;
    if (slab) {
        spares.first = slab->next;
        spares.count--;
    }
    weft_unlock(&spares.lock);
    return slab ? slab : weft_shadow_new(sizeof *slab);
}

/* No wave is running, so the spares need no lock. */
static void empty_arena(struct weft_arena *arena)
{
    for (struct slab *slab; (slab = arena->slabs);) {
        arena->slabs = slab->next;
        if (spares.count == MOST_SPARE_SLABS) {
            weft_shadow_free(slab, sizeof *slab);
            continue;
        }
        slab->next = spares.first;
        spares.first = slab;
        spares.count++;
    }
    *arena = (struct weft_arena){0};
}

void weft_free_arena(struct weft_runner *runner)
{
    if (runner->arena)
        empty_arena(runner->arena);
    free(runner->arena);
}

void weft_abandon_histories(void)
{
    histories = NULL;
    possible_chunks = chunk_count = 0;
    memset(&spares, 0, sizeof spares);
}

static void *carve(struct weft_runner *runner, size_t bytes)
{
    size_t words = (bytes + sizeof(uint64_t) - 1) / sizeof(uint64_t);
    if (!runner->arena && !(runner->arena = calloc(1, sizeof *runner->arena)))
        return NULL;
    struct weft_arena *arena = runner->arena;
    if (arena->words_left < words) {
        struct slab *slab = take_slab();
        if (!slab)
            return NULL;
        slab->next = arena->slabs;
        arena->slabs = slab;
        arena->words_left = WEFT_COUNT(slab->words);
    }
    arena->words_left -= words;
    return &arena->slabs->words[WEFT_COUNT(arena->slabs->words) - arena->words_left - words];
}

/* How many of `bytes` at `offset` the history covers. */
static size_t clip(const struct weft_history *history, size_t offset, size_t bytes)
{
    return history->size - offset < bytes ? history->size - offset : bytes;
}

struct weft_chunk *weft_add_chunk(struct weft_runner *runner, struct weft_history *history,
                                  uint64_t index)
{
    size_t span = (size_t)WEFT_CHUNK_CELLS << history->shift, offset = index * span;
    struct weft_chunk *chunk = carve(runner, sizeof *chunk + (runner->claim ? 2 * span : 0));
    if (!chunk) {
        weft_watch.has_run_out |= !runner->claim;
        weft_leave(runner);
    }
    memset(chunk, 0, sizeof *chunk);
    chunk->history = history;
    chunk->index = index;
    if (runner->claim) {
        memcpy(chunk->saved, (const void *)(history->start + offset), clip(history, offset, span));
        if (history->labels)
            memcpy(chunk->saved + span, history->labels + offset, clip(history, offset, span));
    }
    /* No group writes to memory that has no chunk, so the winner has saved the right bytes. */
    struct weft_chunk *winner = NULL;
    if (!atomic_compare_exchange_strong(&history->chunks[index], &winner, chunk))
        return winner;
    chunk->next = runner->arena->chunks;
    runner->arena->chunks = chunk;
    if (atomic_fetch_add_explicit(&chunk_count, 1, memory_order_relaxed) >= weft_chunk_limit())
        weft_require_order(runner);
    return chunk;
}

bool weft_claim_cell(struct weft_runner *runner, _Atomic uint32_t *claim, enum weft_role role)
{
    /* This group may be polling for one that has left. */
    if (role == WEFT_NEUTRAL || atomic_load_explicit(&weft_watch.is_left, memory_order_relaxed))
        weft_leave(runner);
    uint32_t seen = atomic_load_explicit(claim, memory_order_relaxed), wanted;
    do {
        uint32_t roles = (seen & WEFT_CLAIM_ROLES) | role;
        bool is_own = !seen || (seen & WEFT_SHARED) == runner->claim;
        if (!is_own && roles != WEFT_READ && roles != WEFT_UPDATE)
            weft_leave(runner);
        wanted = (is_own ? runner->claim : WEFT_SHARED) | roles;
    } while (wanted != seen &&
             !atomic_compare_exchange_weak_explicit(claim, &seen, wanted, memory_order_relaxed,
                                                    memory_order_relaxed));
    return wanted < WEFT_SHARED;
}

static bool fold(const struct weft_chunk *chunk)
{
    struct weft_history *history = chunk->history;
    if (!history->summaries && !(history->summaries = weft_shadow_new(summary_bytes(history))))
        return false;
    uint16_t *summaries = history->summaries + chunk->index * WEFT_CHUNK_CELLS;
    for (size_t i = 0; i < WEFT_CHUNK_CELLS; i++) {
        const struct weft_cell *cell = &chunk->cells[i];
        if (cell->write)
            summaries[i] = WEFT_WRITE + WEFT_RECORD_SITE(cell->write);
        else if (summaries[i] < WEFT_WRITE)
            summaries[i] |= WEFT_RECORD_ROLES(cell->other);
    }
    return true;
}

/* Only what a group wrote: another command may be using the bytes beside it. */
static bool undo(const struct weft_chunk *chunk)
{
    const struct weft_history *history = chunk->history;
    size_t cell_bytes = (size_t)1 << history->shift, span = WEFT_CHUNK_CELLS * cell_bytes;
    for (size_t i = 0; i < WEFT_CHUNK_CELLS; i++) {
        size_t within = i * cell_bytes, offset = chunk->index * span + within;
        if (!(atomic_load_explicit(&chunk->claims[i], memory_order_relaxed) &
              (WEFT_UPDATE | WEFT_WRITE)))
            continue;
        size_t bytes = clip(history, offset, cell_bytes);
        memcpy((void *)(history->start + offset), chunk->saved + within, bytes);
        if (history->labels)
            memcpy(history->labels + offset, chunk->saved + span + within, bytes);
    }
    return true;
}

static bool remove_chunks(bool (*visit)(const struct weft_chunk *chunk))
{
    bool succeeded = true;
    for (struct weft_runner *runner = weft_watch.runners; runner; runner = runner->next) {
        if (!runner->arena)
            continue;
        for (const struct weft_chunk *chunk = runner->arena->chunks; chunk; chunk = chunk->next) {
            succeeded &= visit(chunk);
            atomic_store_explicit(&chunk->history->chunks[chunk->index], NULL,
                                  memory_order_relaxed);
        }
        empty_arena(runner->arena);
    }
    chunk_count = 0;
    return succeeded;
}

bool weft_fold_chunks(void)
{
    return remove_chunks(fold);
}

void weft_undo_chunks(void)
{
    remove_chunks(undo);
}
