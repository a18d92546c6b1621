/* A cell keeps one plain write, and one other access. A new access replaces one that is ordered
 * before it. One that is not stays, as whatever is ordered after it mostly follows both.
 *
 * Order through atomics is judged generously, with no vector clocks: an access comes before a
 * work-item's if its owner has released something since, and that work-item has acquired from a
 * release that is no older. */
#include "runtime/sanitize/races.h"

#include "runtime/sanitize/findings.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    STAMP_BITS = 37, /* the time, and then the work-item */
    WIDEST_CELL_SHIFT = 4,
    MAPPED_BYTES = 256 << 10,
    HUGE_BYTES = 16 << 20,
    RELEASE_PLACES = 1024,
    LOCAL_FENCE = 1,
    GLOBAL_FENCE = 2,
};

/* Plain reads and atomic changes race with each other, and atomic reads only with plain writes.
 * A record has both roles if one work-item did both at one time. */
enum role { NEUTRAL, READ, UPDATE, READ_AND_UPDATE, WRITE };

#define STAMP_MASK ((UINT64_C(1) << STAMP_BITS) - 1)
#define SEVERAL (UINT64_C(1) << STAMP_BITS) /* other work-items did the same */
#define ROLE_SHIFT (STAMP_BITS + 1)

struct __attribute__((packed)) record {
    uint32_t low;
    uint16_t site;
    uint8_t high;
};

struct weft_cell {
    struct record write, other;
};

/* Groups that follow each other and take equally long, and release equally late or not at all. */
struct stretch {
    uint64_t first_group, start, length, release;
};

static struct {
    /* Times are multiples of the step, which leaves a stamp's low bits for the work-item. */
    uint64_t now, step, time_mask;
    bool has_finer_order; /* from sub-group barriers or atomics */
    uint64_t group_start, group_release, barrier;
    uint64_t fence[2]; /* by is_local */
    struct stretch *stretches;
    size_t stretch_count, stretch_room;
    struct weft_history *histories;
    bool has_releases;
    uint64_t releases[RELEASE_PLACES]; /* by address */
} clocks;

static void *new_cells(size_t bytes)
{
    if (bytes < MAPPED_BYTES)
        return calloc(bytes, 1);
    void *cells = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (cells == MAP_FAILED)
        return NULL;
    if (bytes >= HUGE_BYTES)
        madvise(cells, bytes, MADV_HUGEPAGE);
    return cells;
}

struct weft_history *weft_new_history(uintptr_t start, size_t size, bool is_local)
{
    struct weft_history *history = malloc(sizeof *history);
    size_t bytes = (size + (1 << WIDEST_CELL_SHIFT)) * sizeof(struct weft_cell);
    if (!history)
        return NULL;
    void *cells = new_cells(bytes);
    if (!cells) {
        free(history);
        return NULL;
    }
    *history = (struct weft_history){.start = start,
                                     .cells = cells,
                                     .shift = WIDEST_CELL_SHIFT,
                                     .is_local = is_local,
                                     .bytes = bytes,
                                     .next = clocks.histories};
    return clocks.histories = history;
}

void weft_start_clock(uint32_t most_items)
{
    clocks.step = UINT64_C(1) << (32 - __builtin_clz(most_items));
    clocks.time_mask = STAMP_MASK & -clocks.step;
    clocks.now = clocks.stretch_count = 0;
    clocks.histories = NULL;
    if (clocks.has_releases)
        memset(clocks.releases, 0, sizeof clocks.releases);
    clocks.has_releases = clocks.has_finer_order = false;
}

void weft_stop_clock(void)
{
    for (struct weft_history *history; (history = clocks.histories); free(history)) {
        clocks.histories = history->next;
        if (history->bytes < MAPPED_BYTES)
            free(history->cells);
        else
            munmap(history->cells, history->bytes);
    }
}

static uint64_t tick(void)
{
    if (clocks.now == clocks.time_mask)
        weft_watch.finds_races = false;
    else
        clocks.now += clocks.step;
    return clocks.now;
}

static void close_group(void)
{
    struct stretch group = {
        weft_watch.group - 1, clocks.group_start, clocks.now + clocks.step - clocks.group_start,
        clocks.group_release ? clocks.group_release + 1 - clocks.group_start : 0};
    if (clocks.stretch_count) {
        const struct stretch *last = &clocks.stretches[clocks.stretch_count - 1];
        if (last->length == group.length && last->release == group.release)
            return;
    }
    if (!clocks.stretches || clocks.stretch_count == clocks.stretch_room) {
        size_t room = 2 * clocks.stretch_room + 16;
        struct stretch *grown = realloc(clocks.stretches, room * sizeof *grown);
        if (!grown) {
            weft_watch.finds_races = false;
            return;
        }
        clocks.stretches = grown;
        clocks.stretch_room = room;
    }
    clocks.stretches[clocks.stretch_count++] = group;
}

void weft_time_group(void)
{
    if (weft_watch.group && weft_watch.finds_races)
        close_group();
    clocks.group_start = clocks.barrier = clocks.fence[0] = clocks.fence[1] = tick();
    clocks.group_release = 0;
}

/* Of a group that has ended. */
static const struct stretch *stretch_at(uint64_t time)
{
    size_t low = 0, high = clocks.stretch_count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(clocks.stretches[middle].start <= time ? &low : &high) = middle;
    }
    return &clocks.stretches[low];
}

static void share_acquired(struct weft_item *items, uint32_t count)
{
    uint64_t latest = 0;
    for (uint32_t i = 0; clocks.has_releases && i < count; i++)
        latest = items[i].acquired > latest ? items[i].acquired : latest;
    for (uint32_t i = 0; latest && i < count; i++)
        items[i].acquired = latest;
}

void weft_time_barrier(unsigned fences)
{
    clocks.barrier = tick();
    if (fences & GLOBAL_FENCE)
        clocks.fence[false] = clocks.now;
    if (fences & LOCAL_FENCE)
        clocks.fence[true] = clocks.now;
    share_acquired(weft_watch.items, weft_watch.item_count + 1);
}

void weft_time_sub_group_barrier(uint32_t first_item, uint32_t count)
{
    weft_watch.items[first_item].sub_group_barrier = tick();
    clocks.has_finer_order = true;
    share_acquired(weft_watch.items + first_item, count);
}

static uint64_t bits_of(const struct record *record)
{
    return record->low | (uint64_t)record->high << 32;
}

static void set_bits(struct record *record, uint64_t bits)
{
    record->low = (uint32_t)bits;
    record->high = (uint8_t)(bits >> 32);
}

static uint64_t time_of(uint64_t bits)
{
    return bits & clocks.time_mask;
}

static uint32_t item_of(uint64_t bits)
{
    return bits & (clocks.step - 1);
}

static bool is_ordered_by_atomics(uint64_t time, uint32_t owner, uint32_t item)
{
    if (time > weft_watch.items[item].acquired)
        return false;
    if (time >= clocks.group_start)
        return weft_watch.items[owner].released >= time ||
               (time < clocks.barrier && clocks.group_release >= clocks.barrier);
    const struct stretch *stretch = stretch_at(time);
    return (time - stretch->start) % stretch->length < stretch->release;
}

static bool is_ordered_otherwise(uint64_t bits, uint32_t item)
{
    uint32_t lanes = weft_watch.grid->jit->kernel->sub_group_size, first = item & -lanes;
    uint64_t time = time_of(bits);
    if (time >= clocks.group_start && (item_of(bits) & -lanes) == first &&
        time < weft_watch.items[first].sub_group_barrier)
        return true;
    return clocks.has_releases && is_ordered_by_atomics(time, item_of(bits), item);
}

/* Whether a record comes before what `item` does now. `barrier` is the last that orders it. */
static inline bool is_ordered(uint64_t bits, uint32_t item, uint64_t barrier, bool is_local)
{
    uint64_t time = time_of(bits);
    if (time < clocks.group_start) {
        if (!time || is_local)
            return true;
    } else if (time < barrier || (item_of(bits) == item && !(bits & SEVERAL))) {
        return true;
    }
    return clocks.has_finer_order && is_ordered_otherwise(bits, item);
}

__attribute__((cold)) static void report(const struct weft_access *access, uint64_t cell,
                                         const struct record *record, uint16_t site)
{
    const struct weft_history *history = access->object->history;
    uint64_t bits = bits_of(record), time = time_of(bits);
    struct weft_race race = {
        .site = site,
        .item = item_of(bits),
        .group = weft_watch.group,
        .lacks_fence = time >= clocks.group_start && time < clocks.barrier,
    };
    if (!weft_watch.finds_races || !weft_is_news(access->site, WEFT_FINDING_RACE, site))
        return;
    if (time < clocks.group_start) {
        const struct stretch *stretch = stretch_at(time);
        race.group = stretch->first_group + (time - stretch->start) / stretch->length;
    }
    uintptr_t address = history->start + (cell << history->shift);
    weft_report_race(access, address > access->address ? address : access->address, &race);
}

/* In place, from the end, so that a history never needs more than it has for single bytes. */
__attribute__((cold)) static void refine(struct weft_history *history, unsigned shift)
{
    unsigned factor = history->shift - shift;
    for (uint64_t i = history->used << factor; i-- > 0;) {
        struct weft_cell cell = history->cells[i >> factor];
        if (memcmp(&history->cells[i], &cell, sizeof cell) != 0)
            history->cells[i] = cell;
    }
    history->used <<= factor;
    history->shift = shift;
}

/* Work-items that all write one value to a flag agree on the outcome. */
static bool writes_same(const struct weft_access *access, uint64_t cell, const char *bytes)
{
    const struct weft_history *history = access->object->history;
    uintptr_t address = history->start + (cell << history->shift);
    return bytes && !memcmp((const void *)address, bytes + (address - access->address),
                            (size_t)1 << history->shift);
}

__attribute__((always_inline)) static inline void note(const struct weft_access *access,
                                                       enum role role, const void *bytes)
{
    struct weft_history *history = access->object->history;
    uint64_t offset = access->address - history->start;
    if ((offset | access->size) & ((1U << history->shift) - 1))
        refine(history, __builtin_ctzll(offset | access->size));
    uint64_t end = (offset + access->size) >> history->shift;
    if (end > history->used)
        history->used = end;
    uint32_t item = access->item;
    bool is_local = history->is_local;
    uint64_t own = (uint64_t)(role & READ_AND_UPDATE) << ROLE_SHIFT | clocks.now | item;
    uint16_t site = access->site < UINT16_MAX ? access->site : UINT16_MAX;
    if (role == UPDATE)
        history->update_site = site;

    for (uint64_t i = offset >> history->shift; i < end; i++) {
        struct weft_cell *cell = &history->cells[i];
        uint64_t write = bits_of(&cell->write), other = bits_of(&cell->other);
        enum role other_role = other >> ROLE_SHIFT;
        /* Whoever wrote a value may read it, even if others wrote the same. */
        bool after_write = is_ordered(role == WRITE ? write : write & ~SEVERAL, item,
                                      clocks.fence[is_local], is_local);
        if (!after_write && role == WRITE && writes_same(access, i, bytes)) {
            set_bits(&cell->write, own | SEVERAL);
            cell->write.site = site;
            continue;
        }
        /* What was read before a barrier is in hand, whatever that barrier fences. */
        bool after_other = is_ordered(other, item, clocks.barrier, is_local);
        if (!after_write)
            report(access, i, &cell->write, cell->write.site);
        else if (!after_other && (role == WRITE || (role && other_role & ~role)))
            report(access, i, &cell->other,
                   role == READ && other_role == READ_AND_UPDATE ? history->update_site
                                                                 : cell->other.site);

        struct record *record = role == WRITE ? &cell->write : &cell->other;
        if (role != WRITE && (other & (STAMP_MASK | SEVERAL)) == (own & STAMP_MASK)) {
            set_bits(record, other | own);
            if (role == READ || other_role == NEUTRAL)
                record->site = site;
        } else if (role == WRITE ? after_write
                                 : after_other || (other_role == NEUTRAL && role != NEUTRAL)) {
            set_bits(record, own);
            record->site = site;
        } else {
            set_bits(record, bits_of(record) | SEVERAL);
        }
    }
}

__attribute__((noinline)) static void note_unusual(const struct weft_access *access, enum role role,
                                                   const char *bytes)
{
    struct weft_components components = weft_watch.sites[access->site].components;
    struct weft_access part = *access;
    if (!components.mask)
        note(access, role, bytes);
    part.size = components.bytes;
    for (unsigned left = components.mask; left; left &= left - 1) {
        uint64_t offset = __builtin_ctz(left) * part.size;
        part.address = access->address + offset;
        note(&part, role, bytes ? bytes + offset : NULL);
    }
}

__attribute__((noinline)) static void note_any_read(const struct weft_access *access)
{
    const struct weft_site *site = &weft_watch.sites[access->site];
    if (site->components.mask || site->flags & WEFT_SITE_POLLS)
        note_unusual(access, site->flags & WEFT_SITE_POLLS ? NEUTRAL : READ, NULL);
    else
        note(access, READ, NULL);
}

/* Most reads are of one cell that was written before a barrier and that others have read since. */
void weft_note_read(const struct weft_access *access)
{
    const struct weft_history *history = access->object->history;
    uint64_t offset = access->address - history->start, size = access->size;
    if (size == UINT64_C(1) << history->shift && !(offset & (size - 1))) {
        const struct weft_cell *cell = &history->cells[offset >> history->shift];
        uint64_t written = bits_of(&cell->write) & STAMP_MASK, other = bits_of(&cell->other);
        if ((other & ~STAMP_MASK) == (SEVERAL | (uint64_t)READ << ROLE_SHIFT) &&
            (other & STAMP_MASK) >= clocks.barrier && written >= clocks.group_start &&
            written < clocks.fence[history->is_local] && !clocks.has_finer_order)
            return;
    }
    note_any_read(access);
}

void weft_note_write(const struct weft_access *access, const void *bytes)
{
    if (weft_watch.sites[access->site].components.mask)
        note_unusual(access, WRITE, bytes);
    else
        note(access, WRITE, bytes);
}

void weft_note_atomic(const struct weft_access *access)
{
    const struct weft_site *site = &weft_watch.sites[access->site];
    struct weft_item *item = &weft_watch.items[access->item];
    uint64_t *release = &clocks.releases[access->address / sizeof(uint32_t) % RELEASE_PLACES];
    if (site->flags & WEFT_SITE_ACQUIRES && *release > item->acquired)
        item->acquired = *release;
    if (access->object->history)
        note(access, site->kind == WEFT_SITE_ATOMIC_READ ? NEUTRAL : UPDATE, NULL);
    if (site->flags & WEFT_SITE_RELEASES) {
        *release = item->released = clocks.group_release = clocks.now;
        clocks.has_releases = clocks.has_finer_order = true;
        tick();
    }
}
