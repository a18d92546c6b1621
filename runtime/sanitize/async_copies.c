/* Asynchronous copies. The n-th that each work-item starts is one copy of the group's. Its accesses
 * have an owner of their own, and no barrier orders them until it has been awaited. */
#include "runtime/sanitize/findings.h"

#include <stdlib.h>
#include <string.h>

struct weft_copy {
    uint64_t arguments[4];
    uint64_t event;
    uint32_t site, starter, arrived;
    bool is_awaited, is_over;
};

static unsigned owner_index(uint32_t number)
{
    return number % WEFT_COPY_OWNERS;
}

static void add_copy(struct weft_runner *runner, const struct weft_copy *copy)
{
    struct weft_copies *copies = &runner->copies;
    if (!copies->all || copies->count == copies->room) {
        uint32_t room = 2 * copies->room + 8;
        struct weft_copy *grown = realloc(copies->all, room * sizeof *grown);
        if (!grown) {
            weft_watch.has_run_out |= !runner->claim;
            weft_leave(runner);
        }
        copies->all = grown;
        copies->room = room;
    }
    unsigned owner = owner_index(copies->first + copies->count);
    if (copies->owners[owner].pending++ == 0)
        copies->owners[owner].since = runner->clock.now;
    copies->all[copies->count++] = *copy;
    runner->clock.has_finer_order = true;
}

uint64_t weft_rt_sanitize_start_copy(uint64_t site, uint64_t item, uint64_t to, uint64_t from,
                                     uint64_t count, uint64_t stride, uint64_t event)
{
    struct weft_item *starter = (struct weft_item *)item;
    struct weft_runner *runner = starter->runner;
    struct weft_copies *copies = &runner->copies;
    /* An item that missed some copies, which has been reported, catches up. */
    uint32_t number = starter->copies > copies->first ? starter->copies : copies->first;
    struct weft_copy own = {{to, from, count, stride},
                            event ? event : number + UINT64_C(1),
                            site,
                            .starter = starter->index};
    if (number - copies->first == copies->count)
        add_copy(runner, &own);
    struct weft_copy *copy = &copies->all[number - copies->first];
    copy->arrived++;
    starter->copies = number + 1;
    starter->copy_owner = runner->item_count + owner_index(number);
    static const char *const names[] = {"destination", "source", "count", "stride"};
    for (size_t i = 0; i < WEFT_COUNT(names); i++) {
        if (own.arguments[i] == copy->arguments[i])
            continue;
        if (weft_is_news(runner, site, WEFT_FINDING_ASYNC_COPY, WEFT_NO_SITE))
            weft_report_divergent_copy(starter, names[i], copy->starter);
        break;
    }
    return copy->event;
}

void weft_rt_sanitize_await_copies(uint64_t item, uint64_t count, uint64_t handle, uint64_t events)
{
    struct weft_item *waiter = (struct weft_item *)item;
    const struct weft_copies *copies = &waiter->runner->copies;
    const struct weft_watched *list = weft_object_for(waiter, handle);
    if (events - list->start >= list->size)
        list = weft_object_at(waiter, events, false);
    uint64_t offset = events - list->start;
    uint64_t room = offset < list->size ? (list->size - offset) / sizeof(uint64_t) : 0;
    for (uint64_t i = 0; i < (uint32_t)count && i < room; i++) {
        uint64_t event;
        memcpy(&event, (const void *)(events + i * sizeof event), sizeof event);
        for (uint32_t k = 0; k < copies->count; k++)
            copies->all[k].is_awaited |= copies->all[k].event == event;
    }
}

void weft_rt_sanitize_fence_copies(uint64_t item)
{
    struct weft_runner *runner = ((struct weft_item *)item)->runner;
    runner->copies.fence = runner->clock.now;
}

void weft_retire_copies(struct weft_runner *runner, bool is_end)
{
    struct weft_copies *copies = &runner->copies;
    uint32_t gone = 0;
    for (uint32_t i = 0; i < copies->count; i++) {
        struct weft_copy *copy = &copies->all[i];
        if (!copy->is_over && (copy->is_awaited || is_end)) {
            if ((!copy->is_awaited || copy->arrived != runner->item_count) &&
                weft_is_news(runner, copy->site, WEFT_FINDING_ASYNC_COPY, WEFT_NO_SITE))
                weft_report_unfinished_copy(&runner->items[copy->starter], copy->arrived);
            copy->is_over = true;
            copies->owners[owner_index(copies->first + i)].pending--;
        }
        gone += copy->is_over && gone == i;
    }
    if (!gone)
        return;
    copies->first += gone;
    copies->count -= gone;
    memmove(copies->all, copies->all + gone, copies->count * sizeof *copies->all);
}

bool weft_copy_is_pending(const struct weft_runner *runner, uint32_t owner, uint64_t time)
{
    unsigned index = owner - runner->item_count;
    return runner->copies.owners[index].pending && time >= runner->copies.owners[index].since;
}
