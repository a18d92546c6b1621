/* Checks each access to memory, and keeps those that would do harm from happening. */
#include "runtime/sanitize/findings.h"
#include "runtime/sanitize/labels.h"
#include "runtime/sanitize/races.h"

#include <string.h>

WEFT_ALWAYS_INLINE struct weft_access access_to(uint64_t site, uint64_t item, uint64_t handle,
                                                uint64_t address, uint64_t size)
{
    struct weft_item *by = (struct weft_item *)item;
    bool is_copy = weft_watch.sites[site].flags & WEFT_SITE_IN_ASYNC_COPY;
    return (struct weft_access){
        site, is_copy ? by->copy_owner : by->index, by, weft_object_for(by, handle), address, size};
}

static bool is_inside(const struct weft_access *access)
{
    uint64_t offset = access->address - access->object->start, size = access->object->size;
    return offset <= size && access->size <= size - offset;
}

static void report(const struct weft_access *access, enum weft_finding_kind kind)
{
    if (weft_is_news(access->item->runner, access->site, kind, WEFT_NO_SITE))
        weft_report_access(access, kind);
}

/* A group that reaches new memory is not going round in circles. */
static void watch_for_hang(const struct weft_access *access, bool writes)
{
    struct weft_runner *runner = access->item->runner;
    const struct weft_usage *usage = access->object->usage;
    const struct weft_extent *extent =
        usage ? &usage->extents[writes ? WEFT_WRITES : WEFT_READS] : NULL;
    bool is_plain = weft_watch.sites[access->site].kind < WEFT_SITE_ATOMIC_READ;
    bool is_new = extent && is_plain && is_inside(access) &&
                  (access->address < extent->start || access->address >= extent->end);
    if (is_new || (extent && is_plain && writes))
        weft_note_work(runner);
    if (!runner->idle_steps)
        return;
    if (is_new)
        runner->idle_steps = 1;
    weft_watch_for_hang(runner);
}

__attribute__((noinline)) static bool examine(struct weft_access *access, bool writes)
{
    const struct weft_site *site = &weft_watch.sites[access->site];
    if (access->object->variable == WEFT_HANDLE_UNKNOWN && !access->object->usage)
        access->object =
            weft_object_at(access->item, access->address, site->flags & WEFT_SITE_IS_GLOBAL);
    const struct weft_watched *object = access->object;
    if (object->cautions & WEFT_MAY_HANG)
        watch_for_hang(access, writes);
    if (!is_inside(access)) {
        bool is_null = !object->start && object->variable != WEFT_HANDLE_UNKNOWN;
        report(access, is_null ? WEFT_FINDING_NULL : WEFT_FINDING_OUT_OF_BOUNDS);
        return false;
    }
    if (object->cautions & WEFT_FREED) {
        report(access, WEFT_FINDING_RELEASED);
        return false;
    }
    if ((access->address - object->start) & (site->alignment - 1)) {
        report(access, WEFT_FINDING_MISALIGNED);
        if (site->kind >= WEFT_SITE_ATOMIC_READ)
            return false;
    }
    if (object->cautions & WEFT_PARTLY_MAPPED &&
        weft_how_mapped(access->address, access->size) >=
            (writes ? WEFT_MAPPED_TO_READ : WEFT_MAPPED_TO_WRITE))
        report(access, WEFT_FINDING_MAPPED);
    bool reads = site->kind != WEFT_SITE_WRITE && site->kind != WEFT_SITE_PART_READ &&
                 site->kind != WEFT_SITE_ATOMIC_WRITE;
    if (reads && object->cautions & WEFT_NO_READS)
        report(access, WEFT_FINDING_WRITE_ONLY);
    if (writes && object->cautions & WEFT_NO_WRITES) {
        report(access, WEFT_FINDING_READ_ONLY);
        /* Other drivers let a buffer be written, but a constant may be in read-only pages. */
        if (!object->usage)
            return false;
    }
    if (writes && !object->history && object->space != WEFT_SPACE_PRIVATE)
        weft_require_order(access->item->runner);
    return true;
}

WEFT_ALWAYS_INLINE bool is_plainly_fine(const struct weft_access *access, bool reads, bool writes)
{
    const struct weft_watched *object = access->object;
    unsigned cautions = WEFT_PARTLY_MAPPED | WEFT_FREED | WEFT_MAY_HANG |
                        (reads ? WEFT_NO_READS : 0) | (writes ? WEFT_NO_WRITES : 0);
    uint64_t misalignment =
        (access->address - object->start) & (weft_watch.sites[access->site].alignment - 1);
    return is_inside(access) && !misalignment && !(object->cautions & cautions) &&
           (!writes || object->history || object->space == WEFT_SPACE_PRIVATE);
}

/* Whether the access may go ahead. Its object may change from unknown to known. */
WEFT_ALWAYS_INLINE bool admit(struct weft_access *access, bool reads, bool writes)
{
    return is_plainly_fine(access, reads, writes) || examine(access, writes);
}

/* Null if the object has none. */
WEFT_ALWAYS_INLINE uint8_t *labels_of(const struct weft_access *access)
{
    const struct weft_watched *object = access->object;
    return object->labels ? object->labels + (access->address - object->start) : NULL;
}

__attribute__((noinline)) static struct weft_load_source load(uint64_t site, uint64_t item,
                                                              uint64_t handle, uint64_t address)
{
    struct weft_access access = access_to(site, item, handle, address, weft_watch.sites[site].size);
    uintptr_t zeros = (uintptr_t)weft_watch.zeros;
    if (!admit(&access, true, false))
        return (struct weft_load_source){zeros, zeros};
    if (weft_watch.sites[site].kind == WEFT_SITE_ATOMIC_READ) {
        weft_note_use(&access, WEFT_UPDATES);
        weft_note_atomic(&access);
    } else {
        weft_note_use(&access, WEFT_READS);
        if (access.object->history)
            weft_note_read(&access);
    }
    if (weft_watch.sites[site].kind == WEFT_SITE_ATOMIC_READ ||
        weft_watch.sites[site].flags & WEFT_SITE_IS_VOLATILE)
        weft_watch_for_stall(&access);
    const uint8_t *labels = labels_of(&access);
    if (!labels || !weft_has_label(labels, access.size))
        return (struct weft_load_source){address, zeros};
    uint8_t *own = weft_item_bytes(access.item);
    weft_read_labels(&access, labels, own);
    return (struct weft_load_source){address, (uintptr_t)own};
}

/* The common case by itself: a plain read of set memory, with a size that the compiler knows. */
WEFT_ALWAYS_INLINE struct weft_load_source
load_of_size(uint64_t site, uint64_t item, uint64_t handle, uint64_t address, uint64_t size)
{
    struct weft_access access = access_to(site, item, handle, address, size);
    if (!is_plainly_fine(&access, true, false))
        return load(site, item, handle, address);
    /* A parallel wave must claim memory before it may look at the labels. */
    const struct weft_history *history = access.object->history;
    if (history && !weft_is_known_read(&access.item->runner->clock, history, address, size))
        weft_note_read(
            &(struct weft_access){site, access.owner, access.item, access.object, address, size});
    weft_note_use(&access, WEFT_READS);
    const uint8_t *labels = labels_of(&access);
    if (!labels || !weft_has_label(labels, size))
        return (struct weft_load_source){address, (uintptr_t)weft_watch.zeros};
    uint8_t *own = weft_item_bytes(access.item);
    weft_read_labels(
        &(struct weft_access){site, access.owner, access.item, access.object, address, size},
        labels, own);
    return (struct weft_load_source){address, (uintptr_t)own};
}

struct weft_load_source weft_rt_sanitize_load(uint64_t site, uint64_t item, uint64_t handle,
                                              uint64_t address)
{
    const struct weft_site *where = &weft_watch.sites[site];
    bool is_plain = where->kind == WEFT_SITE_READ && !(where->flags & WEFT_SITE_IS_VOLATILE);
    switch (is_plain ? where->size : 0) {
    case 1: return load_of_size(site, item, handle, address, 1);
    case 4: return load_of_size(site, item, handle, address, 4);
    case 8: return load_of_size(site, item, handle, address, 8);
    case 16: return load_of_size(site, item, handle, address, 16);
    default: return load(site, item, handle, address);
    }
}

/* All but the write itself. `labels` is null for a value that is all set. `size` is the
 * access's, where the compiler may know it. */
WEFT_ALWAYS_INLINE void note_write(const struct weft_access *access, const void *bytes,
                                   const uint8_t *labels, uint64_t size)
{
    struct weft_usage *usage = access->object->usage;
    if (access->object->history)
        weft_note_write(access, bytes);
    weft_note_use(access, WEFT_WRITES);
    if (usage && usage->element_bytes < weft_watch.sites[access->site].element_bytes)
        usage->element_bytes = weft_watch.sites[access->site].element_bytes;
    uint8_t *to = labels_of(access);
    if (labels && weft_has_label(labels, size))
        weft_write_labels(access, labels, to);
    else if (to && weft_has_label(to, size)) /* pages of zeros take no memory till written */
        memset(to, 0, size);
}

WEFT_ALWAYS_INLINE void store_of_size(uint64_t site, uint64_t item, uint64_t handle,
                                      uint64_t address, const uint8_t *bytes, uint64_t size)
{
    struct weft_access access = access_to(site, item, handle, address, size);
    if (!admit(&access, false, true))
        return;
    note_write(&access, bytes, bytes + size, size);
    memmove((void *)address, bytes, size);
}

void weft_rt_sanitize_store(uint64_t site, uint64_t item, uint64_t handle, uint64_t address,
                            uint64_t value)
{
    const uint8_t *bytes = (const uint8_t *)value;
    switch (weft_watch.sites[site].size) {
    case 4: store_of_size(site, item, handle, address, bytes, 4); break;
    case 8: store_of_size(site, item, handle, address, bytes, 8); break;
    default: store_of_size(site, item, handle, address, bytes, weft_watch.sites[site].size);
    }
}

uint64_t weft_rt_sanitize_atomic(uint64_t site, uint64_t item, uint64_t handle, uint64_t address)
{
    struct weft_access access = access_to(site, item, handle, address, weft_watch.sites[site].size);
    struct weft_runner *runner = access.item->runner;
    if (!admit(&access, true, true))
        return (uintptr_t)memset(runner->elsewhere, 0, sizeof runner->elsewhere);
    weft_note_use(&access, WEFT_UPDATES);
    weft_note_atomic(&access);
    if (weft_watch.sites[site].flags & WEFT_SITE_USES_RESULT)
        weft_watch_for_stall(&access);
    uint8_t *labels = labels_of(&access), *own = weft_item_bytes(access.item);
    if (!labels || !weft_has_label(labels, access.size))
        return address;
    if (access.object->space != WEFT_SPACE_LOCAL)
        weft_require_order(runner);
    weft_read_labels(&access, labels, own);
    if (weft_has_label(own, access.size) && weft_watch.sites[site].kind != WEFT_SITE_ATOMIC_WRITE &&
        weft_is_news(runner, site, WEFT_FINDING_UNINITIALISED, WEFT_NO_SITE))
        weft_report_unset(&access, 0);
    memset(labels, 0, access.size);
    return address;
}

/* The target's labels serve as the value's on their way. */
static void copy_labels(const struct weft_access *target, const struct weft_access *source)
{
    const uint8_t *from = labels_of(source);
    uint8_t *to = labels_of(target);
    if (!from || !weft_has_label(from, source->size)) {
        note_write(target, (const void *)source->address, NULL, target->size);
        return;
    }
    if (!to) {
        note_write(target, (const void *)source->address, from, target->size);
        return;
    }
    struct weft_watched unlabelled = *target->object;
    struct weft_access bare = *target;
    unlabelled.labels = NULL;
    bare.object = &unlabelled;
    note_write(&bare, (const void *)source->address, NULL, bare.size);
    weft_read_labels(source, from, to);
    weft_write_labels(target, to, to);
}

void weft_rt_sanitize_copy(uint64_t site, uint64_t item, uint64_t to_handle, uint64_t to,
                           uint64_t from_handle, uint64_t from, uint64_t size)
{
    struct weft_access source = access_to(site + 1, item, from_handle, from, size);
    struct weft_access target = access_to(site, item, to_handle, to, size);
    if (!size)
        return;
    if (!admit(&source, true, false)) {
        weft_rt_sanitize_fill(site, item, to_handle, to, 0, size);
        return;
    }
    weft_note_use(&source, WEFT_READS);
    if (source.object->history)
        weft_note_read(&source);
    if (!admit(&target, false, true))
        return;
    copy_labels(&target, &source);
    memmove((void *)to, (const void *)from, size);
}

void weft_rt_sanitize_fill(uint64_t site, uint64_t item, uint64_t handle, uint64_t address,
                           uint64_t byte, uint64_t size)
{
    struct weft_access access = access_to(site, item, handle, address, size);
    if (!size || !admit(&access, false, true))
        return;
    note_write(&access, NULL, NULL, size);
    memset((void *)address, (int)byte, size);
}
