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

enum { RELEASE_PLACES = 1024, LOCAL_FENCE = 1, GLOBAL_FENCE = 2, IMAGE_FENCE = 4 };

/* Groups that follow each other and take equally long, and release equally late or not at all. */
struct stretch {
    uint64_t first_group, start, length, release;
};

/* Only serial waves use this. */
static struct {
    struct stretch *stretches;
    size_t stretch_count, stretch_room;
    bool has_group;
    bool has_releases;
    uint64_t shared_time;
    uint64_t releases[RELEASE_PLACES]; /* times, by address */
} past;

void weft_start_clocks(void)
{
    weft_watch.step = UINT64_C(1) << (32 - __builtin_clz(weft_watch.most_items + WEFT_COPY_OWNERS));
    weft_watch.time_mask = WEFT_STAMP_MASK & -weft_watch.step;
    if (past.has_releases)
        memset(past.releases, 0, sizeof past.releases);
    past.has_releases = false;
    past.shared_time = 0;
}

void weft_share_time(struct weft_runner *runner)
{
    if (runner->clock.now > past.shared_time)
        past.shared_time = runner->clock.now;
    runner->clock.now = past.shared_time;
}

void weft_time_wave(void)
{
    past.stretch_count = 0;
    past.has_group = false;
}

static bool has_time(const struct weft_runner *runner)
{
    return runner->clock.now != weft_watch.time_mask;
}

/* Time lasts for 2^32 ticks at the least, which take minutes. */
static uint64_t tick(struct weft_runner *runner)
{
    if (!has_time(runner))
        return runner->clock.now;
    if (runner->clock.now + weft_watch.step == weft_watch.time_mask) {
        weft_require_order(runner);
        weft_report_incomplete(runner, "the launch is too long for its later races to be found");
    }
    return runner->clock.now += weft_watch.step;
}

static void close_group(struct weft_runner *runner)
{
    const struct weft_clock *clock = &runner->clock;
    struct stretch group = {
        runner->group - 1, clock->group_start, clock->now + weft_watch.step - clock->group_start,
        clock->group_release ? clock->group_release + 1 - clock->group_start : 0};
    if (past.stretch_count) {
        const struct stretch *last = &past.stretches[past.stretch_count - 1];
        if (last->length == group.length && last->release == group.release)
            return;
    }
    if (!past.stretches || past.stretch_count == past.stretch_room) {
        size_t room = 2 * past.stretch_room + 16;
        struct stretch *grown = realloc(past.stretches, room * sizeof *grown);
        if (!grown) {
            weft_watch.has_run_out = true;
            weft_leave(runner);
        }
        past.stretches = grown;
        past.stretch_room = room;
    }
    past.stretches[past.stretch_count++] = group;
}

void weft_time_group(struct weft_runner *runner)
{
    struct weft_clock *clock = &runner->clock;
    if (!runner->claim) {
        if (past.has_group && has_time(runner))
            close_group(runner);
        past.has_group = true;
    }
    clock->group_start = clock->barrier = clock->fence[0] = clock->fence[1] = tick(runner);
    clock->group_release = 0;
    clock->has_finer_order = !runner->claim && past.has_releases;
}

/* Of a group that has ended. */
static const struct stretch *stretch_at(uint64_t time)
{
    size_t low = 0, high = past.stretch_count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(past.stretches[middle].start <= time ? &low : &high) = middle;
    }
    return &past.stretches[low];
}

static void share_acquired(struct weft_item *items, uint32_t count)
{
    uint64_t latest = 0;
    for (uint32_t i = 0; past.has_releases && i < count; i++)
        latest = items[i].acquired > latest ? items[i].acquired : latest;
    for (uint32_t i = 0; latest && i < count; i++)
        items[i].acquired = latest;
}

void weft_time_barrier(struct weft_runner *runner, unsigned fences)
{
    struct weft_clock *clock = &runner->clock;
    clock->barrier = tick(runner);
    if (fences & (GLOBAL_FENCE | IMAGE_FENCE))
        clock->fence[false] = clock->now;
    if (fences & LOCAL_FENCE)
        clock->fence[true] = clock->now;
    share_acquired(runner->items, runner->item_count);
}

void weft_time_sub_group_barrier(struct weft_runner *runner, uint32_t first_item, uint32_t count)
{
    runner->items[first_item].sub_group_barrier = tick(runner);
    runner->clock.has_finer_order = true;
    share_acquired(runner->items + first_item, count);
}

static uint64_t time_of(uint64_t record)
{
    return record & weft_watch.time_mask;
}

static uint32_t owner_of(uint64_t record)
{
    return record & (weft_watch.step - 1);
}

static bool is_ordered_by_atomics(const struct weft_item *item, uint64_t record)
{
    const struct weft_runner *runner = item->runner;
    const struct weft_clock *clock = &runner->clock;
    uint64_t time = time_of(record);
    uint32_t owner = owner_of(record);
    bool is_released = time >= clock->group_start && owner < runner->item_count &&
                       runner->items[owner].released >= time;
    /* The release does what the barrier's fence would. DPC++'s reductions rely on that. */
    if (is_released && time < clock->barrier)
        return true;
    if (time > item->acquired)
        return false;
    if (time >= clock->group_start)
        return is_released || (time < clock->barrier && clock->group_release >= clock->barrier);
    const struct stretch *stretch = stretch_at(time);
    return (time - stretch->start) % stretch->length < stretch->release;
}

static bool is_pending(const struct weft_runner *runner, uint64_t record)
{
    return time_of(record) >= runner->clock.group_start && owner_of(record) >= runner->item_count &&
           weft_copy_is_pending(runner, owner_of(record), time_of(record));
}

/* `is_plainly_ordered` is what barriers of the whole group alone would say. */
__attribute__((noinline)) static bool is_finely_ordered(const struct weft_access *access,
                                                        uint64_t record, bool is_plainly_ordered)
{
    const struct weft_runner *runner = access->item->runner;
    bool is_fenced = access->owner >= runner->item_count && time_of(record) <= runner->copies.fence;
    if (is_pending(runner, record) && !is_fenced)
        return owner_of(record) == access->owner && !(record & WEFT_SEVERAL);
    if (is_plainly_ordered)
        return true;
    uint32_t lanes = weft_watch.grid->jit->kernel->sub_group_size;
    uint32_t first = access->item->index & -lanes;
    uint64_t time = time_of(record);
    if (time >= runner->clock.group_start && (owner_of(record) & -lanes) == first &&
        time < runner->items[first].sub_group_barrier)
        return true;
    return is_ordered_by_atomics(access->item, record);
}

/* Whether a record comes before the access. `barrier` is the last that orders it. */
WEFT_ALWAYS_INLINE bool is_ordered(const struct weft_access *access, const struct weft_clock *clock,
                                   uint64_t record, uint64_t barrier, bool is_local)
{
    uint64_t time = time_of(record);
    if (time < clock->group_start && (!time || is_local))
        return true;
    bool is_plainly_ordered =
        time >= clock->group_start &&
        (time < barrier || (owner_of(record) == access->owner && !(record & WEFT_SEVERAL)));
    return clock->has_finer_order ? is_finely_ordered(access, record, is_plainly_ordered)
                                  : is_plainly_ordered;
}

/* `record` is 0 for an access that has been folded into a summary. */
__attribute__((cold)) static void report(const struct weft_access *access, uint64_t cell,
                                         uint64_t record, uint32_t site)
{
    struct weft_runner *runner = access->item->runner;
    const struct weft_clock *clock = &runner->clock;
    const struct weft_history *history = access->object->history;
    uint64_t time = time_of(record);
    struct weft_race race = {
        .site = site < WEFT_SOME_SITE ? site : WEFT_NO_SITE,
        .owner = owner_of(record),
        .group = record ? runner->group : WEFT_EARLIER_GROUP,
        .lacks_fence = time >= clock->group_start && time < clock->barrier,
        .is_pending = is_pending(runner, record),
    };
    if (!has_time(runner) || !weft_is_news(runner, access->site, WEFT_FINDING_RACE, race.site))
        return;
    if (record && time < clock->group_start) {
        const struct stretch *stretch = stretch_at(time);
        race.group = stretch->first_group + (time - stretch->start) / stretch->length;
    }
    uintptr_t address = history->start + (cell << history->shift);
    weft_report_race(access, address > access->address ? address : access->address, &race);
}

/* Work-items that all write one value to a flag agree on the outcome. */
static bool writes_same(const struct weft_access *access, uint64_t cell, const char *bytes)
{
    const struct weft_history *history = access->object->history;
    uintptr_t address = history->start + (cell << history->shift);
    return bytes && !memcmp((const void *)address, bytes + (address - access->address),
                            (size_t)1 << history->shift);
}

__attribute__((noinline)) static void compare_with_summary(const struct weft_access *access,
                                                           uint64_t cell, enum weft_role role,
                                                           const void *bytes)
{
    unsigned summary = access->object->history->summaries[cell];
    bool races = summary >= WEFT_WRITE ? role != WEFT_WRITE || !writes_same(access, cell, bytes)
                                       : role && summary & ~role;
    if (races && !access->item->acquired)
        report(access, cell, 0, summary >= WEFT_WRITE ? summary - WEFT_WRITE : WEFT_NO_SITE);
}

static uint16_t short_site(uint32_t site)
{
    return site < WEFT_SOME_SITE ? site : WEFT_SOME_SITE;
}

/* The record of an access that is no plain write, once `own` has joined `other`. */
WEFT_ALWAYS_INLINE uint64_t merge(uint64_t other, uint64_t own, bool follows)
{
    unsigned roles = WEFT_RECORD_ROLES(other), own_roles = WEFT_RECORD_ROLES(own);
    if ((other & (WEFT_STAMP_MASK | WEFT_SEVERAL)) == (own & WEFT_STAMP_MASK))
        return (own_roles == WEFT_READ || !roles ? own : other) | (uint64_t)(roles | own_roles)
                                                                      << WEFT_ROLE_SHIFT;
    return follows || (!roles && own_roles) ? own : other | WEFT_SEVERAL;
}

WEFT_ALWAYS_INLINE void note_cell(const struct weft_access *access, uint64_t index,
                                  enum weft_role role, const void *bytes)
{
    struct weft_runner *runner = access->item->runner;
    const struct weft_clock *clock = &runner->clock;
    struct weft_history *history = access->object->history;
    struct weft_cell *cell = weft_cell_at(runner, history, index, role);
    if (history->summaries && history->summaries[index] && (!cell || !cell->write))
        compare_with_summary(access, index, role, bytes);
    if (!cell)
        return;
    bool is_local = history->cells;
    uint64_t write = cell->write, other = cell->other;
    uint64_t own = (uint64_t)short_site(access->site) << WEFT_SITE_SHIFT |
                   (uint64_t)(role & ~WEFT_WRITE) << WEFT_ROLE_SHIFT | clock->now | access->owner;
    /* Whoever wrote a value may read it, even if others wrote the same. */
    bool after_write = is_ordered(access, clock, role == WEFT_WRITE ? write : write & ~WEFT_SEVERAL,
                                  clock->fence[is_local], is_local);
    if (!after_write && role == WEFT_WRITE && writes_same(access, index, bytes)) {
        cell->write = own | WEFT_SEVERAL;
        return;
    }
    /* A read needs no fence: it has its value by the time that it reaches any barrier. */
    bool after_other = is_ordered(access, clock, other, clock->barrier, is_local);
    unsigned roles = WEFT_RECORD_ROLES(other);
    if (!after_write)
        report(access, index, write, WEFT_RECORD_SITE(write));
    else if (!after_other && (role == WEFT_WRITE || (role && roles & ~role)))
        report(access, index, other,
               role == WEFT_READ && roles == (WEFT_READ | WEFT_UPDATE) ? history->update_site
                                                                       : WEFT_RECORD_SITE(other));
    if (role == WEFT_WRITE)
        cell->write = after_write ? own : write | WEFT_SEVERAL;
    else
        cell->other = merge(other, own, after_other);
}

WEFT_ALWAYS_INLINE void note(const struct weft_access *access, enum weft_role role,
                             const void *bytes)
{
    const struct weft_history *history = access->object->history;
    if (!history->cells && weft_watch.takes_turns)
        return;
    uint64_t offset = access->address - history->start;
    uint64_t last = (offset + access->size - 1) >> history->shift;
    /* A misaligned write, which is a finding already, would seem to race with its neighbours. */
    if (role == WEFT_WRITE && (offset | access->size) & ((1U << history->shift) - 1)) {
        weft_require_order(access->item->runner);
        return;
    }
    for (uint64_t i = offset >> history->shift; i <= last; i++)
        note_cell(access, i, role, bytes);
}

__attribute__((noinline)) static void note_unusual(const struct weft_access *access,
                                                   enum weft_role role, const char *bytes)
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

void weft_note_read(const struct weft_access *access)
{
    const struct weft_site *site = &weft_watch.sites[access->site];
    if (site->components.mask || site->flags & WEFT_SITE_POLLS)
        note_unusual(access, site->flags & WEFT_SITE_POLLS ? WEFT_NEUTRAL : WEFT_READ, NULL);
    else
        note(access, WEFT_READ, NULL);
}

void weft_note_write(const struct weft_access *access, const void *bytes)
{
    if (weft_watch.sites[access->site].components.mask)
        note_unusual(access, WEFT_WRITE, bytes);
    else
        note(access, WEFT_WRITE, bytes);
}

void weft_note_atomic(const struct weft_access *access)
{
    const struct weft_site *site = &weft_watch.sites[access->site];
    struct weft_item *item = access->item;
    struct weft_runner *runner = item->runner;
    struct weft_history *history = access->object->history;
    bool is_local = access->object->space == WEFT_SPACE_LOCAL;
    /* Only updates whose results are ignored come to the same in any order of the groups. */
    if (site->flags & (WEFT_SITE_ACQUIRES | WEFT_SITE_RELEASES) ||
        (!is_local &&
         (site->kind != WEFT_SITE_ATOMIC_UPDATE || site->flags & WEFT_SITE_USES_RESULT)))
        weft_require_order(runner);
    uint64_t *release = &past.releases[access->address / sizeof(uint32_t) % RELEASE_PLACES];
    if (site->flags & WEFT_SITE_ACQUIRES && *release > item->acquired)
        item->acquired = *release;
    if (history && site->kind != WEFT_SITE_ATOMIC_READ && (is_local || !runner->claim))
        history->update_site = short_site(access->site);
    if (history)
        note(access, site->kind == WEFT_SITE_ATOMIC_READ ? WEFT_NEUTRAL : WEFT_UPDATE, NULL);
    if (site->flags & WEFT_SITE_RELEASES) {
        *release = item->released = runner->clock.group_release = runner->clock.now;
        past.has_releases = runner->clock.has_finer_order = true;
        tick(runner);
    }
}
