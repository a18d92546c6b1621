/* Finds data races by what orders accesses, not by when they happen to run. A clock ticks at each
 * group's start, barrier and atomic release, and memory keeps the times of its accesses. */
#ifndef WEFT_RUNTIME_SANITIZE_RACES_H
#define WEFT_RUNTIME_SANITIZE_RACES_H

#include "runtime/sanitize/watch.h"

/* The accesses to a stretch of memory, in 14 bytes for each cell. */
struct weft_history {
    uintptr_t start;
    struct weft_cell *cells;
    unsigned shift; /* a cell covers 1 << shift bytes: as many as every access so far allows */
    bool is_local;
    uint16_t update_site; /* the latest; a cell with a read and an update has only the first */
    uint64_t used;        /* later cells are untouched */
    size_t bytes;
    struct weft_history *next;
};

/* Lasts until the clock stops. Null if memory runs out. */
struct weft_history *weft_new_history(uintptr_t start, size_t size, bool is_local);

void weft_start_clock(uint32_t most_items);
void weft_stop_clock(void);
void weft_time_group(void);
void weft_time_barrier(unsigned fences);
void weft_time_sub_group_barrier(uint32_t first_item, uint32_t count);

struct weft_access {
    uint32_t site, item;
    const struct weft_watched *object;
    uintptr_t address;
    uint64_t size;
};

/* For objects that have a history. `bytes` are what will be written, or null if not known. */
void weft_note_read(const struct weft_access *access);
void weft_note_write(const struct weft_access *access, const void *bytes);
/* For any object, since the operation may also order accesses to others. */
void weft_note_atomic(const struct weft_access *access);

#endif
