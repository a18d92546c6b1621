#include "runtime/sanitize/labels.h"

#include "runtime/sanitize/findings.h"
#include "runtime/sanitize/readback.h"

static uint8_t origin_for(const struct weft_access *access, uint8_t label)
{
    struct weft_runner *runner = access->item->runner;
    unsigned index = 0;
    while (index < runner->unset_read_count && runner->unset_reads[index].site != access->site)
        index++;
    if (index == WEFT_COUNT(runner->unset_reads))
        return 0;
    runner->unset_read_count += index == runner->unset_read_count;
    runner->unset_reads[index] = (struct weft_unset_read){access->site, access->owner,
                                                          access->address, access->object, label};
    return WEFT_FIRST_READ_ORIGIN + index;
}

void weft_read_labels(const struct weft_access *access, const uint8_t *from, uint8_t *to)
{
    const struct weft_watched *object = access->object;
    struct weft_block *block = object->usage ? object->usage->block : NULL;
    if (block && block->host_may_write &&
        weft_host_has_written(block, access->address, access->size)) {
        weft_require_order(access->item->runner);
        weft_notice_host_writes(block, access->address, access->size);
    }
    memmove(to, from, access->size);
    /* Local memory may hold a value that says already where it came from. */
    uint8_t label = 0;
    for (uint64_t i = 0; object->space != WEFT_SPACE_PRIVATE && i < access->size; i++) {
        if (!to[i] || (!block && to[i] != WEFT_LABEL_UNSET))
            continue;
        label = label ? label : WEFT_LABEL_UNSET | origin_for(access, to[i]);
        to[i] = label;
    }
}

static bool report_computed(const struct weft_access *access, const uint8_t *labels)
{
    uint8_t label = 0;
    for (uint64_t i = 0; i < access->size && !(label & WEFT_LABEL_ORIGIN); i++)
        label = labels[i] & WEFT_LABEL_COMPUTED ? labels[i] : label;
    if (label &&
        weft_is_news(access->item->runner, access->site, WEFT_FINDING_UNINITIALISED, WEFT_NO_SITE))
        weft_report_unset(access, label);
    return label;
}

/* In global memory, an origin says which store put a kernel's own unset variable there. */
static uint8_t global_label(const struct weft_access *access, uint8_t label)
{
    struct weft_runner *runner = access->item->runner;
    unsigned read = (label & WEFT_LABEL_ORIGIN) - WEFT_FIRST_READ_ORIGIN;
    if (read < runner->unset_read_count && runner->unset_reads[read].object->usage)
        return runner->unset_reads[read].label;
    if (label == WEFT_LABEL_UNSET)
        return label;
    uint8_t *known = &runner->store_origins[access->site];
    if (!*known)
        *known = WEFT_LABEL_UNSET | weft_origin_of_store(weft_watch.grid->jit, weft_watch.table,
                                                         weft_watch.sites[access->site].place);
    return *known;
}

void weft_write_labels(const struct weft_access *access, const uint8_t *from, uint8_t *to)
{
    if (access->object->space != WEFT_SPACE_GLOBAL) {
        if (to)
            memmove(to, from, access->size);
        return;
    }
    /* A finding leaves the memory set, so that one fault is not found again by every later kernel.
     */
    bool is_reported = report_computed(access, from);
    for (uint64_t i = 0; to && i < access->size; i++)
        to[i] = from[i] && !is_reported ? global_label(access, from[i]) : 0;
}

void weft_rt_sanitize_unset(uint64_t site, uint64_t item, uint64_t label)
{
    struct weft_item *user = (struct weft_item *)item;
    while (label > UINT8_MAX && !(label & WEFT_LABEL_ORIGIN))
        label >>= 8;
    if (weft_is_news(user->runner, site, WEFT_FINDING_UNINITIALISED, WEFT_NO_SITE))
        weft_report_unset(&(struct weft_access){site, user->index, .item = user}, (uint8_t)label);
}
