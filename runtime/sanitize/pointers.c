/* Finds the object of a pointer that has been in memory, or has been an integer. */
#include "runtime/os/pages.h"
#include "runtime/sanitize/history.h"
#include "runtime/sanitize/loans.h"

#include <stdlib.h>

enum { NULL_PAGE_BYTES = 1 << 16, REMEMBERED_BITS = 12, SMALLEST_PAGE = 4096, PROBED_PAGES = 256 };

struct weft_pointers {
    uint64_t era; /* changes with every group */
    /* Pointers that went to memory. One that is not here is looked up by where it points. */
    struct remembered {
        uint64_t pointer, handle, era;
    } remembered[1 << REMEMBERED_BITS];
    uint64_t probed[PROBED_PAGES]; /* pages outside all objects that are known to exist */
};

void weft_forget_pointers(struct weft_pointers *pointers)
{
    pointers->era++;
}

static struct weft_pointers *pointers_of(struct weft_runner *runner)
{
    if (runner->pointers)
        return runner->pointers;
    if (!(runner->pointers = calloc(1, sizeof *runner->pointers))) {
        weft_watch.has_run_out |= !runner->claim;
        weft_leave(runner);
    }
    runner->pointers->era = 1;
    return runner->pointers;
}

void weft_rt_sanitize_bind(uint64_t item, uint64_t variable, uint64_t start)
{
    struct weft_runner *runner = ((struct weft_item *)item)->runner;
    struct weft_watched *object = &runner->objects[variable];
    object->start = start;
    if (!object->history || object->history->start == start)
        return;
    /* The history of a program's variable is all runners'. */
    if (object->space != WEFT_SPACE_LOCAL)
        weft_require_order(runner);
    object->history->start = start;
}

void weft_rt_sanitize_declare(uint64_t item, uint64_t record, uint64_t variable, uint64_t start,
                              uint64_t labels)
{
    struct weft_item *owner = (struct weft_item *)item;
    struct weft_watched *object = (struct weft_watched *)record;
    *object = (struct weft_watched){
        .start = start,
        .size = weft_watch.variables[variable].size,
        .labels = (uint8_t *)labels,
        .next = owner->variables,
        .variable = variable,
        .space = WEFT_SPACE_PRIVATE,
    };
    owner->variables = object;
}

/* Kernels may use any of the application's memory, so only a page that is absent is a fault. */
static bool page_exists(struct weft_runner *runner, uintptr_t address)
{
    uint64_t page = address / SMALLEST_PAGE;
    uint64_t *probed = &pointers_of(runner)->probed[page % PROBED_PAGES];
    if (*probed == page)
        return true;
    if (!weft_pages_exist((const void *)address, 1))
        return false;
    /* An access may run on into the next page. */
    weft_recall_loans((struct weft_extent){page * SMALLEST_PAGE,
                                           (page + 1) * SMALLEST_PAGE + weft_watch.largest_access});
    *probed = page;
    return true;
}

static struct weft_watched *known_object_at(struct weft_item *item, uintptr_t address)
{
    struct weft_watched *objects = item->runner->objects;
    if (address < NULL_PAGE_BYTES)
        return &objects[WEFT_HANDLE_NULL];
    for (struct weft_watched *object = item->variables; object; object = object->next)
        if (address - object->start < object->size)
            return object;
    for (struct weft_watched *object = objects; object < objects + weft_watch.object_count;
         object++)
        if (object->start && address - object->start < object->size)
            return object;
    return weft_watch_block(item->runner, address);
}

struct weft_watched *weft_object_at(struct weft_item *item, uintptr_t address, bool is_global)
{
    struct weft_watched *object = known_object_at(item, address);
    if (object)
        return object;
    bool is_barred = is_global && weft_watch.bars_host_memory;
    return !is_barred && page_exists(item->runner, address)
               ? &weft_watch.untracked
               : &item->runner->objects[WEFT_HANDLE_UNKNOWN];
}

static struct remembered *place_for(struct weft_pointers *pointers, uint64_t pointer)
{
    return &pointers->remembered[pointer * UINT64_C(0x9e3779b97f4a7c15) >> (64 - REMEMBERED_BITS)];
}

void weft_rt_sanitize_remember(uint64_t item, uint64_t pointer, uint64_t handle)
{
    const struct weft_item *owner = (struct weft_item *)item;
    struct weft_pointers *pointers = pointers_of(owner->runner);
    struct remembered *entry = place_for(pointers, pointer);
    /* The end of one object may be the start of another, so each access must then find its own. */
    if (entry->era == pointers->era && entry->pointer == pointer &&
        weft_object_for(owner, entry->handle) != weft_object_for(owner, handle))
        handle = WEFT_HANDLE_UNKNOWN;
    *entry = (struct remembered){pointer, handle, pointers->era};
}

uint64_t weft_rt_sanitize_find(uint64_t item, uint64_t pointer)
{
    struct weft_item *owner = (struct weft_item *)item;
    struct weft_pointers *pointers = pointers_of(owner->runner);
    const struct remembered *entry = place_for(pointers, pointer);
    if (entry->era == pointers->era && entry->pointer == pointer)
        return entry->handle;
    struct weft_watched *object = known_object_at(owner, pointer);
    if (!object || (pointer == object->start && pointer && known_object_at(owner, pointer - 1)))
        return WEFT_HANDLE_UNKNOWN;
    return (uintptr_t)object;
}
