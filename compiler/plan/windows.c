#include "compiler/plan/windows.h"

#include <stdlib.h>

unsigned weft_lanes_in_register(const struct weft_machine *machine,
                                const struct weft_access *access, unsigned lanes)
{
    unsigned most = machine->vector_bytes / access->size;
    return lanes < most ? lanes : most;
}

static int compare(const void *left, const void *right)
{
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

/* A length that is a power of two is one instruction. */
static struct weft_window round_up(struct weft_window window, const struct weft_access *access,
                                   unsigned lanes)
{
    int64_t lowest = 0, end = 0, length = 1;
    for (unsigned lane = 0; lane < lanes; lane++) {
        int64_t position = access->offsets[lane] / access->size;
        lowest = position < lowest ? position : lowest;
        end = position + access->count > end ? position + access->count : end;
    }
    while (length < window.length)
        length *= 2;
    if (length > end - lowest)
        return (struct weft_window){window.start, length / 2};
    return (struct weft_window){window.start + length > end ? end - length : window.start, length};
}

struct weft_list weft_find_windows(const struct weft_machine *machine,
                                   const struct weft_access *access, unsigned lanes, unsigned first,
                                   bool loads)
{
    size_t count = (size_t)weft_lanes_in_register(machine, access, lanes) * access->count;
    int64_t *wanted = WEFT_NEW(int64_t, count), longest = machine->vector_bytes / access->size;
    for (size_t i = 0; i < count; i++)
        wanted[i] = access->offsets[first + i / access->count] / access->size +
                    (int64_t)(i % access->count);
    qsort(wanted, count, sizeof *wanted, compare);

    struct weft_list windows = {0};
    for (size_t i = 0; i < count;) {
        size_t last = i;
        while (last + 1 < count && wanted[last + 1] < wanted[i] + longest &&
               (loads || wanted[last + 1] <= wanted[last] + 1))
            last++;
        struct weft_window *window = WEFT_NEW(struct weft_window, 1);
        *window = (struct weft_window){wanted[i], wanted[last] - wanted[i] + 1};
        if (loads)
            *window = round_up(*window, access, lanes);
        else
            window->length = 1U << (31 - __builtin_clz(window->length));
        weft_list_add(&windows, window);
        while (i < count && wanted[i] < window->start + window->length)
            i++;
    }
    return windows;
}
