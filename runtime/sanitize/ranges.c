#include "runtime/sanitize/ranges.h"

enum { WORD = 64 };

size_t weft_marks_bytes(struct weft_extent extent)
{
    return ((extent.end - 1) / WORD - extent.start / WORD + 1) * sizeof(weft_marks);
}

/* The bits of the word at `base` that are in an extent which meets it. */
static uint64_t mask_of(struct weft_extent extent, uintptr_t base)
{
    uint64_t mask = extent.start > base ? UINT64_MAX << (extent.start - base) : UINT64_MAX;
    return extent.end - base < WORD ? mask & ~(UINT64_MAX << (extent.end - base)) : mask;
}

static weft_marks *word_at(const struct weft_byte_set *set, uintptr_t address)
{
    return &set->marks[address / WORD - set->extent.start / WORD];
}

static uint64_t bits_at(const struct weft_byte_set *set, uintptr_t base)
{
    uint64_t mask = mask_of(set->extent, base);
    return set->marks ? mask & atomic_load_explicit(word_at(set, base), memory_order_relaxed)
                      : mask;
}

void weft_mark(const struct weft_byte_set *set, uintptr_t address, size_t size)
{
    for (uintptr_t base = address & -WORD; base < address + size; base += WORD) {
        uint64_t bits = mask_of((struct weft_extent){address, address + size}, base);
        weft_marks *word = word_at(set, base);
        if (bits & ~atomic_load_explicit(word, memory_order_relaxed))
            atomic_fetch_or_explicit(word, bits, memory_order_relaxed);
    }
}

struct weft_byte_set weft_narrow(const struct weft_byte_set *set, struct weft_extent part)
{
    return (struct weft_byte_set){part, set->marks ? word_at(set, part.start) : NULL};
}

bool weft_contains(const struct weft_byte_set *whole, const struct weft_byte_set *part)
{
    if (part->extent.start < whole->extent.start || part->extent.end > whole->extent.end)
        return false;
    for (uintptr_t base = part->extent.start & -WORD; whole->marks && base < part->extent.end;
         base += WORD)
        if (bits_at(part, base) & ~bits_at(whole, base))
            return false;
    return true;
}

bool weft_is_dense(const struct weft_byte_set *set)
{
    return weft_contains(set, &(struct weft_byte_set){set->extent, NULL});
}

size_t weft_count_common(const struct weft_byte_set *a, const struct weft_byte_set *b,
                         uintptr_t *first)
{
    uintptr_t start = a->extent.start > b->extent.start ? a->extent.start : b->extent.start;
    uintptr_t end = a->extent.end < b->extent.end ? a->extent.end : b->extent.end;
    size_t count = 0;
    for (uintptr_t base = start & -WORD; start < end && base < end; base += WORD) {
        uint64_t both = bits_at(a, base) & bits_at(b, base);
        if (both && !count)
            *first = base + (unsigned)__builtin_ctzll(both);
        count += (unsigned)__builtin_popcountll(both);
    }
    return count;
}
