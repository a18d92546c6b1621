/* Checked groups run in order, and launches one at a time, so a wait for a later one never ends. A
 * long loop that tests a flag looks the same, so the launch goes on after the warning. */
#include "runtime/memory/memory.h"
#include "runtime/sanitize/findings.h"

#include <string.h>

enum { MOST_SAME_POLLS = 1 << 24 };

void weft_watch_for_stall(const struct weft_access *access)
{
    struct weft_item *item = access->item;
    struct weft_runner *runner = item->runner;
    const struct weft_usage *usage = access->object->usage;
    if (access->object->space != WEFT_SPACE_GLOBAL || (usage && weft_is_the_hosts(usage)))
        return;
    uint64_t now[2] = {access->address, 0};
    memcpy(&now[1], (const void *)access->address,
           access->size < sizeof now[1] ? access->size : sizeof now[1]);
    runner->same_polls = memcmp(now, item->polled, sizeof now) ? 0 : runner->same_polls + 1;
    memcpy(item->polled, now, sizeof now);
    if (runner->same_polls != MOST_SAME_POLLS)
        return;
    weft_require_order(runner);
    if (!weft_is_news(runner, access->site, WEFT_FINDING_STALL, WEFT_NO_SITE))
        return;
    struct weft_phrase who = weft_name_owner(runner->group, item->index);
    weft_send_news(
        &(struct weft_finding){
            .message = "a group keeps reading a value that does not change",
            .item = who.text,
            .note = "if it waits for a later group or another launch, it will never end: those "
                    "cannot start while this one is checked"},
        (struct weft_place){0});
}
