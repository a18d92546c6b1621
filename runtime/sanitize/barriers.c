/* Work-items note the barrier that they wait at. The first to leave it looks at all the others. */
#include "runtime/sanitize/findings.h"
#include "runtime/sanitize/races.h"

void weft_rt_sanitize_arrive(uint64_t site, uint64_t item, uint64_t fences)
{
    weft_watch.items[item].waiting_at = site + 1;
    weft_watch.items[item].fences = (uint8_t)fences;
}

static bool waits_like(uint32_t item, uint32_t site)
{
    uint32_t waiting_at = weft_watch.items[item].waiting_at;
    return waiting_at && weft_is_sub_group_site(waiting_at - 1) == weft_is_sub_group_site(site);
}

static void open_barrier(uint32_t site, uint32_t item)
{
    uint32_t first = 0, count = weft_watch.item_count;
    if (weft_is_sub_group_site(site)) {
        uint32_t lanes = weft_watch.grid->jit->kernel->sub_group_size;
        first = item & -lanes;
        count = count - first < lanes ? count - first : lanes;
    }
    /* The finding is the same whichever work-item leaves first. */
    for (uint32_t i = item; i-- > first;)
        if (waits_like(i, site))
            site = weft_watch.items[item = i].waiting_at - 1;
    struct weft_divergence divergence = {.expected = count};
    unsigned fences = 0;
    for (uint32_t i = first; i < first + count; i++) {
        struct weft_item *other = &weft_watch.items[i];
        if (other->waiting_at == site + 1) {
            divergence.arrived++;
        } else if (divergence.arrived == i - first) {
            divergence.absent = i;
            divergence.absent_waits_at = other->waiting_at;
        }
        if (waits_like(i, site)) {
            fences |= other->fences;
            other->waiting_at = 0;
            other->may_depart = true;
        }
    }
    if (divergence.arrived != count && weft_is_news(site, WEFT_FINDING_DIVERGENCE, WEFT_NO_SITE))
        weft_report_divergence(site, item, &divergence);
    if (!weft_is_sub_group_site(site))
        weft_time_barrier(fences);
    else if (weft_watch.sites[site].kind == WEFT_SITE_SUB_GROUP_BARRIER)
        weft_time_sub_group_barrier(first, count);
}

void weft_rt_sanitize_depart(uint64_t site, uint64_t item)
{
    if (!weft_watch.items[item].may_depart)
        open_barrier(site, item);
    weft_watch.items[item].may_depart = false;
}
