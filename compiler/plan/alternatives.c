/* The plans that the tuner should time against the chosen one: the cheapest of each kind, since
 * those that resemble it would tell little. */
#include "compiler/plan/planner.h"
#include "compiler/target/tuning.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct alternative {
    const char *change;
    double ratio;
};

enum kind {
    OTHER_LANES,
    LARGER,
    SMALLER,
    OTHER_SHAPE,
    OTHER_STREAMS,
    OTHER_GATHERS,
    KINDS = OTHER_GATHERS + WEFT_GATHERINGS
};

void weft_offer(struct weft_planner *planner, struct weft_text change, double ratio)
{
    if (ratio <= WEFT_PRICE_ERROR) {
        struct alternative *offered = WEFT_NEW(struct alternative, 1);
        *offered = (struct alternative){
            memcpy(WEFT_NEW(char, change.length + 1), change.bytes, change.length), ratio};
        weft_list_add(&planner->alternatives, offered);
    }
    weft_text_free(&change);
}

static int items_in(const int *of)
{
    return of[WEFT_LANES] * of[WEFT_COPIES] * of[WEFT_ROWS];
}

/* KINDS if it is too like the best to be worth a trial. */
static enum kind kind_of(const int *best, const int *other)
{
    if ((best[WEFT_LANES] > 1) != (other[WEFT_LANES] > 1))
        return OTHER_LANES;
    if (other[WEFT_GATHERS] != best[WEFT_GATHERS])
        return OTHER_GATHERS + other[WEFT_GATHERS];
    if (items_in(other) != items_in(best))
        return items_in(other) > items_in(best) ? LARGER : SMALLER;
    if (other[WEFT_ROWS] != best[WEFT_ROWS])
        return OTHER_SHAPE;
    return other[WEFT_STREAMS] != best[WEFT_STREAMS] ? OTHER_STREAMS : KINDS;
}

static const struct weft_candidate *cheapest_of_kind(const struct weft_list *candidates,
                                                     enum kind kind)
{
    const struct weft_candidate *best = candidates->items[0];
    for (size_t i = 1; i < candidates->count; i++) {
        const struct weft_candidate *other = candidates->items[i];
        if (other->distance > best->distance || other->price > WEFT_PRICE_ERROR * best->price)
            break;
        if (kind_of(best->choices.of, other->choices.of) == kind)
            return other;
    }
    return NULL;
}

void weft_offer_tiles(struct weft_planner *planner, const struct weft_list *candidates,
                      const double *shares, size_t count)
{
    for (enum kind kind = 0; kind < KINDS; kind++) {
        struct weft_text change = {0};
        double before = 0, after = 0;
        for (size_t i = 0; i < count; i++) {
            const struct weft_candidate *best = candidates[i].items[0],
                                        *other = cheapest_of_kind(&candidates[i], kind);
            if (!other || shares[i] < WEFT_SHARE_THAT_MATTERS / 2)
                continue;
            before += shares[i];
            after += shares[i] * other->price / best->price;
            weft_text_print(&change, "%sregion %zu:", change.length ? "; " : "", i);
            for (enum weft_choice choice = WEFT_FIRST_REGION_CHOICE; choice < WEFT_CHOICES;
                 choice++)
                if (other->choices.of[choice] != best->choices.of[choice] &&
                    choice != WEFT_FALLBACK && choice != WEFT_ORDER && choice != WEFT_CHAINS)
                    weft_print_choice(&change, choice, other->choices.of[choice]);
        }
        /* The model is seldom wrong about a smaller tile. A larger one may overlap cache misses
         * that it cannot see. */
        double ratio = after / before * (kind == SMALLER ? WEFT_TRUST_IN_MODEL : 1);
        /* Whether lanes pay at all turns on trip counts and branches, which are guesses. */
        if (kind == OTHER_LANES)
            ratio = sqrt(ratio);
        weft_offer(planner, change,
                   before < WEFT_SHARE_THAT_MATTERS ? INFINITY : ratio / sqrt(before));
    }
}

static int compare(const void *left, const void *right)
{
    const struct alternative *a = *(void *const *)left, *b = *(void *const *)right;
    return a->ratio != b->ratio ? (a->ratio > b->ratio) - (a->ratio < b->ratio)
                                : strcmp(a->change, b->change);
}

void weft_write_alternatives(const struct weft_planner *planner)
{
    struct weft_job *job = planner->job;
    const struct weft_list *all = &planner->alternatives;
    if (all->count)
        qsort((void *)all->items, all->count, sizeof *all->items, compare);
    for (size_t i = 0; i < all->count && i < WEFT_MOST_ALTERNATIVES; i++) {
        const struct alternative *alternative = all->items[i];
        if (job->changes && *job->changes)
            weft_text_print(&job->alternatives, "%s; ", job->changes);
        weft_text_print(&job->alternatives, "%s\n", alternative->change);
        weft_text_print(&job->report, "# worth timing: %s\n", alternative->change);
    }
}
