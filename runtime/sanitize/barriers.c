/* Work-items note the barrier that they wait at. The first to leave it looks at all the others. */
#include "runtime/sanitize/findings.h"
#include "runtime/sanitize/races.h"

/* Accesses and arrivals at barriers, which take about half a second. */
enum { MOST_IDLE_STEPS = 1 << 24 };

/* A divergent barrier lets those through that have come, as most GPUs do. But they may then wait
 * for ever for what the others were to do. */
void weft_watch_for_hang(struct weft_runner *runner)
{
    if (++runner->idle_steps < MOST_IDLE_STEPS)
        return;
    weft_require_order(runner);
    weft_report_incomplete(
        runner, "the launch was ended, since a group got no further after a divergent barrier");
    weft_leave(runner);
}

void weft_rt_sanitize_arrive(uint64_t site, uint64_t item, uint64_t fences, uint64_t iterations)
{
    struct weft_item *waiter = (struct weft_item *)item;
    waiter->waiting_at = site + 1;
    waiter->fences = (uint8_t)fences;
    waiter->iterations = (uint32_t)iterations;
    if (waiter->runner->idle_steps)
        weft_watch_for_hang(waiter->runner);
}

static bool waits_like(const struct weft_item *item, uint32_t site)
{
    return item->waiting_at &&
           (item->waiting_at == site + 1 ||
            weft_is_sub_group_site(item->waiting_at - 1) == weft_is_sub_group_site(site));
}

static void note_divergence(const struct weft_item *item, uint32_t site,
                            const struct weft_divergence *divergence)
{
    struct weft_runner *runner = item->runner;
    if (weft_is_news(runner, site, WEFT_FINDING_DIVERGENCE, WEFT_NO_SITE))
        weft_report_divergence(item, site, divergence);
    weft_suspect_hang(runner);
    weft_watch_for_hang(runner);
}

static void open_barrier(uint32_t site, const struct weft_item *leaver)
{
    struct weft_runner *runner = leaver->runner;
    uint32_t first = 0, count = runner->item_count;
    if (weft_is_sub_group_site(site)) {
        uint32_t lanes = weft_watch.grid->jit->kernel->sub_group_size;
        first = leaver->index & -lanes;
        count = count - first < lanes ? count - first : lanes;
    }
    /* The finding is the same whichever work-item leaves first. */
    const struct weft_item *item = &runner->items[first];
    while (item < leaver && !waits_like(item, site))
        item++;
    site = item->waiting_at ? item->waiting_at - 1 : site;
    struct weft_divergence divergence = {.expected = count};
    unsigned fences = 0;
    for (uint32_t i = first; i < first + count; i++) {
        struct weft_item *other = &runner->items[i];
        if (other->waiting_at == site + 1 && other->iterations == item->iterations) {
            divergence.arrived++;
        } else if (divergence.arrived == i - first) {
            divergence.absent = i;
            divergence.absent_waits_at = other->waiting_at;
        }
        if (waits_like(other, site)) {
            fences |= other->fences;
            other->waiting_at = 0;
            other->may_depart = true;
        }
    }
    if (divergence.arrived != count)
        note_divergence(item, site, &divergence);
    if (!weft_is_sub_group_site(site)) {
        weft_retire_copies(runner, false);
        weft_time_barrier(runner, fences);
    } else if (weft_watch.sites[site].kind == WEFT_SITE_SUB_GROUP_BARRIER) {
        weft_time_sub_group_barrier(runner, first, count);
    }
}

void weft_rt_sanitize_depart(uint64_t site, uint64_t item)
{
    struct weft_item *leaver = (struct weft_item *)item;
    if (!leaver->may_depart)
        open_barrier(site, leaver);
    leaver->may_depart = false;
}
