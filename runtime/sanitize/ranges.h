/* Sets of bytes, as a range of addresses with an optional bitmap. */
#ifndef WEFT_RUNTIME_SANITIZE_RANGES_H
#define WEFT_RUNTIME_SANITIZE_RANGES_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Reads and atomic updates race with each other, and writes with anything. */
enum weft_use { WEFT_READS, WEFT_UPDATES, WEFT_WRITES, WEFT_USE_COUNT };

struct weft_extent {
    uintptr_t start, end;
};

/* A bit for each byte. A word stands for 64 aligned bytes, the first for those that hold `start`.
 */
typedef _Atomic uint64_t weft_marks;

struct weft_byte_set {
    struct weft_extent extent;
    weft_marks *marks; /* null for all of the extent */
};

static inline bool weft_extents_meet(struct weft_extent a, struct weft_extent b)
{
    return a.start < b.end && b.start < a.end;
}

/* Of the marks for an extent that is not empty. */
size_t weft_marks_bytes(struct weft_extent extent);
/* Any number of threads may do this at once. */
void weft_mark(const struct weft_byte_set *set, uintptr_t address, size_t size);
/* The same marks, for a part that holds all that is marked. */
struct weft_byte_set weft_narrow(const struct weft_byte_set *set, struct weft_extent part);

bool weft_is_dense(const struct weft_byte_set *set);
bool weft_contains(const struct weft_byte_set *whole, const struct weft_byte_set *part);
/* How many bytes are in both. `first` is set if there are any. */
size_t weft_count_common(const struct weft_byte_set *a, const struct weft_byte_set *b,
                         uintptr_t *first);

#endif
