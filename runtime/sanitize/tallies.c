/* Findings fold if they have the same kind, kernel and places in the source. Only the first in a
 * process is put into words; the rest cost an increment. */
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

static struct {
    const struct weft_tally *tally;
    struct weft_location location;
} news;

static void locate(struct weft_place place, struct weft_location *location)
{
    weft_locate(&weft_watch.grid->jit->module->binary, weft_watch.table, place, location);
}

static uint64_t hash_location(const struct weft_location *location)
{
    struct weft_hasher hasher;
    weft_hash_start(&hasher);
    weft_hash_add_part(&hasher, location->file, strlen(location->file));
    weft_hash_add_part(&hasher, location->copy, strlen(location->copy));
    weft_hash_add(&hasher, (uint32_t[]){location->line, location->column}, 2 * sizeof(uint32_t));
    uint64_t bits;
    memcpy(&bits, weft_hash_finish(&hasher).bytes, sizeof bits);
    return bits;
}

/* A sum, so that a race is one finding whichever of its two accesses came first. */
static void make_key(struct weft_tally *tally, uint32_t site)
{
    uint32_t site_count = weft_watch.table->sites.count;
    uint64_t identity[] = {tally->kind, 0};
    if (tally->other_site < site_count) {
        locate(weft_watch.sites[tally->other_site].place, &news.location);
        identity[1] = hash_location(&news.location);
    }
    locate(site < site_count ? weft_watch.sites[site].place : weft_watch.table->kernel,
           &news.location);
    identity[1] += hash_location(&news.location);
    const char *kernel = weft_watch.grid->jit->kernel->name;
    struct weft_hasher hasher;
    weft_hash_start(&hasher);
    weft_hash_add(&hasher, identity, sizeof identity);
    weft_hash_add(&hasher, kernel, strlen(kernel));
    weft_make_key(&hasher, tally->key);
}

/* The site past the last stands for the kernel as a whole. */
bool weft_is_news(uint32_t site, enum weft_finding_kind kind, uint32_t other_site)
{
    struct weft_tally *tally = weft_watch.tallies[site];
    while (tally && (tally->kind != kind || tally->other_site != other_site))
        tally = tally->next;
    if (tally) {
        tally->repeats++;
        return false;
    }
    if (!weft_looks_for(kind) || !(tally = malloc(sizeof *tally)))
        return false;
    *tally = (struct weft_tally){weft_watch.tallies[site], kind, other_site, 0, ""};
    news.tally = weft_watch.tallies[site] = tally;
    make_key(tally, site);
    tally->repeats = !weft_is_new_key(tally->key);
    return !tally->repeats;
}

void weft_send_news(const char *message, const char *item, struct weft_place note_place,
                    const char *note)
{
    struct weft_location note_location;
    if (note_place.line)
        locate(note_place, &note_location);
    weft_write_finding(&(struct weft_finding){
        .kind = news.tally->kind,
        .key = news.tally->key,
        .kernel = weft_watch.grid->jit->kernel->name,
        .message = message,
        .item = item,
        .note = note,
        .location = &news.location,
        .note_location = note_place.line ? &note_location : NULL,
    });
}

void weft_close_tallies(void)
{
    for (uint32_t site = 0; site <= weft_watch.table->sites.count; site++) {
        for (struct weft_tally *tally; (tally = weft_watch.tallies[site]); free(tally)) {
            weft_watch.tallies[site] = tally->next;
            if (tally->repeats)
                weft_write_repeats(tally->key, tally->repeats);
        }
    }
}
