/* Findings fold if they have the same kind, kernel and places in the source. Only the first in a
 * process and test is put into words; the rest cost an increment. */
#include "runtime/sanitize/findings.h"
#include "runtime/sanitize/journal.h"

#include <stdlib.h>
#include <string.h>

struct weft_tally {
    struct weft_tally *next;
    enum weft_finding_kind kind;
    uint32_t other_site;
    uint64_t repeats;
    char key[WEFT_KEY_BYTES];
};

/* Only serial waves have any. */
static struct {
    const struct weft_tally *tally;
    struct weft_location location;
} news;

static void locate(struct weft_place place, struct weft_location *location)
{
    weft_locate(&weft_watch.grid->jit->module->binary, weft_watch.table, place, location);
}

/* A sum, so that a race is one finding whichever of its two accesses came first. */
static void make_key(struct weft_tally *tally, uint32_t site, struct weft_location *location)
{
    uint32_t site_count = weft_watch.table->sites.count;
    uint64_t identity[] = {tally->kind, 0};
    if (tally->other_site < site_count) {
        locate(weft_watch.sites[tally->other_site].place, location);
        identity[1] = weft_hash_location(location);
    }
    locate(site < site_count ? weft_watch.sites[site].place : weft_watch.table->kernel, location);
    identity[1] += weft_hash_location(location);
    const char *kernel = weft_watch.grid->jit->kernel->name;
    struct weft_hasher hasher;
    weft_hash_start(&hasher);
    weft_hash_add(&hasher, identity, sizeof identity);
    weft_hash_add(&hasher, kernel, strlen(kernel));
    weft_make_key(&hasher, tally->key);
}

/* The site past the last stands for the kernel as a whole. */
bool weft_is_news(struct weft_runner *runner, uint32_t site, enum weft_finding_kind kind,
                  uint32_t other_site)
{
    struct weft_tally *tally = runner->tallies[site];
    while (tally && (tally->kind != kind || tally->other_site != other_site))
        tally = tally->next;
    if (tally) {
        tally->repeats++;
        return false;
    }
    if (!weft_looks_for(kind))
        return false;
    struct weft_location location;
    struct weft_tally made = {runner->tallies[site], kind, other_site, 0, ""};
    make_key(&made, site, &location);
    made.repeats = !weft_is_unreported(made.key, weft_watch.caller->test);
    if (!made.repeats)
        weft_require_order(runner);
    if (!(tally = runner->tallies[site] = malloc(sizeof *tally))) {
        runner->tallies[site] = made.next;
        weft_watch.has_run_out |= !runner->claim;
        weft_leave(runner);
    }
    *tally = made;
    if (!made.repeats) {
        news.tally = tally;
        news.location = location;
    }
    return !made.repeats;
}

void weft_send_news(const struct weft_finding *finding, struct weft_place note_place)
{
    struct weft_location note_location;
    struct weft_finding whole = *finding;
    if (note_place.line) {
        locate(note_place, &note_location);
        whole.note_location = &note_location;
    }
    whole.kind = news.tally->kind;
    whole.kernel = weft_kernel_label(weft_watch.grid->jit->kernel);
    whole.location = &news.location;
    whole.stacks[0].caption = "enqueued by";
    whole.stacks[0].caller = weft_watch.caller;
    weft_write_finding(&whole, news.tally->key);
}

void weft_close_tallies(struct weft_runner *runner, bool stands)
{
    for (uint32_t site = 0; site <= weft_watch.table->sites.count; site++) {
        for (struct weft_tally *tally = runner->tallies[site]; tally; tally = tally->next) {
            if (stands && tally->repeats)
                weft_write_repeats(tally->key, tally->repeats);
            tally->repeats = 0;
        }
    }
}

void weft_free_tallies(struct weft_runner *runner)
{
    for (uint32_t site = 0; site <= weft_watch.table->sites.count; site++)
        for (struct weft_tally *tally; (tally = runner->tallies[site]); free(tally))
            runner->tallies[site] = tally->next;
}
