#include "runtime/sanitize/shadow.h"

#include "runtime/os/host.h"
#include "runtime/os/pages.h"
#include "runtime/sanitize/journal.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAPPED_BYTES = 128 << 10, DISCARDED_BYTES = 16 << 20 };

static _Atomic int64_t used;
static int64_t room;

/* The rest is for the application's own copies of its data. */
static void measure_room(void)
{
    room = (int64_t)(weft_host_allowance().memory_bytes / 8 * 3) * 2;
}

void weft_count_memory(int64_t bytes)
{
    atomic_fetch_add_explicit(&used, bytes, memory_order_relaxed);
}

void *weft_shadow_new(size_t bytes)
{
    static struct weft_once once;
    weft_once(&once, measure_room);
    if (bytes >= MAPPED_BYTES && used + (int64_t)bytes > room)
        return NULL;
    void *shadow = bytes < MAPPED_BYTES ? calloc(bytes + 1, 1) : weft_pages_map(bytes);
    if (shadow)
        weft_count_memory((int64_t)bytes);
    return shadow;
}

void weft_shadow_free(void *shadow, size_t bytes)
{
    if (!shadow)
        return;
    weft_count_memory(-(int64_t)bytes);
    if (bytes < MAPPED_BYTES)
        free(shadow);
    else
        weft_pages_unmap(shadow, bytes);
}

void weft_shadow_clear(void *start, size_t bytes)
{
    size_t page = weft_page_bytes(), head = -(uintptr_t)start % page;
    size_t middle = bytes < DISCARDED_BYTES ? 0 : (bytes - head) / page * page;
    if (!middle || !weft_pages_discard((char *)start + head, middle))
        head = middle = 0;
    memset(start, 0, head);
    memset((char *)start + head + middle, 0, bytes - head - middle);
}

void weft_shadow_trim(void *start, size_t bytes)
{
    size_t page = weft_page_bytes();
    for (size_t at = -(uintptr_t)start % page; at + DISCARDED_BYTES <= bytes;
         at += DISCARDED_BYTES) {
        char *part = (char *)start + at;
        if (!*part && !memcmp(part, part + 1, DISCARDED_BYTES - 1))
            weft_pages_discard(part, DISCARDED_BYTES);
    }
}

void weft_report_no_room(const char *task)
{
    struct weft_phrase message =
        weft_say("there is not enough memory %s: buffers and what is known of them take %" PRId64
                 " MiB, of the %" PRId64 " MiB that they may have",
                 task, (int64_t)used >> 20, room >> 20);
    weft_report(&(struct weft_finding){WEFT_FINDING_INCOMPLETE, message.text,
                                       .stacks = {{"in", weft_caller()}}},
                task);
}
