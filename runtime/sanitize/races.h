/* Finds data races by what orders accesses, not by when they happen to run. A clock ticks at each
 * group's start, barrier and atomic release, and memory keeps the times of its accesses. */
#ifndef WEFT_RUNTIME_SANITIZE_RACES_H
#define WEFT_RUNTIME_SANITIZE_RACES_H

#include "runtime/sanitize/history.h"

void weft_start_clocks(void);
/* Before a serial wave, whose groups follow each other on one runner. */
void weft_time_wave(void);
/* Whenever a runner gets the turn or gives it up, so that time never goes back. */
void weft_share_time(struct weft_runner *runner);
void weft_time_group(struct weft_runner *runner);
void weft_time_barrier(struct weft_runner *runner, unsigned fences);
void weft_time_sub_group_barrier(struct weft_runner *runner, uint32_t first_item, uint32_t count);

/* For objects that have a history. A write that may be of what the memory holds already has in
 * `bytes` what to compare the memory with; otherwise that is null. */
void weft_note_read(const struct weft_access *access);
void weft_note_write(const struct weft_access *access, const void *bytes);
/* For any object, since the operation may also order accesses to others. */
void weft_note_atomic(const struct weft_access *access);

/* Most reads of local memory are of one cell that was written before a barrier and that others have
 * read since. Such a read changes nothing. */
WEFT_ALWAYS_INLINE bool weft_is_known_read(const struct weft_clock *clock,
                                           const struct weft_history *history, uintptr_t address,
                                           uint64_t size)
{
    uint64_t offset = address - history->start, index = offset >> history->shift;
    if (!history->cells || index != (offset + size - 1) >> history->shift)
        return false;
    uint64_t written = history->cells[index].write & WEFT_STAMP_MASK;
    uint64_t other = history->cells[index].other;
    return other & WEFT_SEVERAL && WEFT_RECORD_ROLES(other) == WEFT_READ &&
           (other & WEFT_STAMP_MASK) >= clock->barrier && written < clock->fence[true] &&
           !clock->has_finer_order;
}

#endif
