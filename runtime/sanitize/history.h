/* What a launch remembers of the accesses to memory that it may write.
 *
 * Local memory has a cell for every few bytes. Global memory has them only in the chunks that the
 * present wave has touched; between waves those are folded into a summary of two bytes a cell. */
#ifndef WEFT_RUNTIME_SANITIZE_HISTORY_H
#define WEFT_RUNTIME_SANITIZE_HISTORY_H

#include "runtime/sanitize/watch.h"

/* Atomic reads are neutral: they race only with plain writes. A record has two roles if one
 * work-item did both at one time. */
enum weft_role { WEFT_NEUTRAL = 0, WEFT_READ = 1, WEFT_UPDATE = 2, WEFT_WRITE = 4 };

/* A record is a site, a role, a flag, and a stamp: a time and its owner. All zero is none. */
enum { WEFT_STAMP_BITS = 45, WEFT_ROLE_SHIFT = 46, WEFT_SITE_SHIFT = 48 };
#define WEFT_STAMP_MASK ((UINT64_C(1) << WEFT_STAMP_BITS) - 1)
#define WEFT_SEVERAL (UINT64_C(1) << WEFT_STAMP_BITS) /* other work-items did the same */
#define WEFT_RECORD_ROLES(record) \
    ((unsigned)((record) >> WEFT_ROLE_SHIFT) & (WEFT_READ | WEFT_UPDATE))
#define WEFT_RECORD_SITE(record) ((uint16_t)((record) >> WEFT_SITE_SHIFT))

/* A summary is the roles of a cell that was not written, or WEFT_WRITE plus a write's site. */
enum { WEFT_SOME_SITE = UINT16_MAX - WEFT_WRITE }; /* stands for all from here up */

struct weft_cell {
    uint64_t write, other;
};

/* A claim is the roles that a cell has seen in a parallel wave, and above them the group that
 * played them, or WEFT_SHARED. Only that group uses the cell's records. */
enum { WEFT_CHUNK_CELLS = 64, WEFT_CLAIM_SHIFT = 3, WEFT_CLAIM_ROLES = 7 };
#define WEFT_SHARED (UINT32_MAX << WEFT_CLAIM_SHIFT)

struct weft_chunk {
    struct weft_cell cells[WEFT_CHUNK_CELLS];
    _Atomic uint32_t claims[WEFT_CHUNK_CELLS];
    struct weft_chunk *next;
    struct weft_history *history;
    uint64_t index;
    uint8_t saved[]; /* in a parallel wave: the bytes and labels from before it */
};

struct weft_history {
    uintptr_t start;
    unsigned shift;          /* a cell covers 1 << shift bytes */
    struct weft_cell *cells; /* null for global memory, which has the rest */
    _Atomic(struct weft_chunk *) *chunks;
    uint16_t *summaries;  /* null until the first fold */
    uint16_t update_site; /* the latest; a cell with a read and an update has only the first */
    size_t size;
    uint8_t *labels; /* may be null */
    struct weft_history *next;
};

/* `grain` divides the size and offset of every write. Null if memory runs out. The caller frees a
 * local one; global ones last until weft_free_histories. */
struct weft_history *weft_new_local_history(size_t size, uint64_t grain);
struct weft_history *weft_new_global_history(uintptr_t start, size_t size, uint64_t grain,
                                             uint8_t *labels);
void weft_free_histories(void);
void weft_abandon_histories(void); /* in a forked child */

struct weft_chunk *weft_add_chunk(struct weft_runner *runner, struct weft_history *history,
                                  uint64_t index);
/* How many chunks there are, could be, and should be at most. */
uint64_t weft_chunk_count(void), weft_possible_chunks(void), weft_chunk_limit(void);
/* These end a wave. Folding fails if memory runs out. */
bool weft_fold_chunks(void);
void weft_undo_chunks(void);
void weft_free_arena(struct weft_runner *runner);

/* Leaves the wave if another group has used the cell in a way that may race with this. Returns
 * whether the cell's records are this group's. */
bool weft_claim_cell(struct weft_runner *runner, _Atomic uint32_t *claim, enum weft_role role);

/* Null if several groups of a parallel wave share it. */
WEFT_ALWAYS_INLINE struct weft_cell *weft_cell_at(struct weft_runner *runner,
                                                  struct weft_history *history, uint64_t index,
                                                  enum weft_role role)
{
    if (history->cells)
        return &history->cells[index];
    struct weft_chunk *chunk =
        atomic_load_explicit(&history->chunks[index / WEFT_CHUNK_CELLS], memory_order_acquire);
    if (!chunk)
        chunk = weft_add_chunk(runner, history, index / WEFT_CHUNK_CELLS);
    index %= WEFT_CHUNK_CELLS;
    return !runner->claim || weft_claim_cell(runner, &chunk->claims[index], role)
               ? &chunk->cells[index]
               : NULL;
}

#endif
