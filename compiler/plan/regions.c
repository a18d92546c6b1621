/* Gives each region its best tile, and writes the plan out. */
#include "compiler/plan/planner.h"

#include <float.h>

static void print_choices(struct weft_text *text, const struct weft_choices *choices,
                          enum weft_choice first, enum weft_choice end)
{
    for (enum weft_choice choice = first; choice < end; choice++)
        weft_print_choice(text, choice, choices->of[choice]);
}

static double cycles_of_group(const struct weft_region_outline *region,
                              const struct weft_candidate *tile)
{
    const uint32_t *group = region->subject.space->group;
    return tile->cycles * region->turns * (group[0] ? (double)group[0] * group[1] * group[2] : 1);
}

struct weft_plan weft_plan_regions(struct weft_planner *planner, struct weft_choices kernel,
                                   const struct weft_region_outline *regions, size_t count)
{
    struct weft_text *report = &planner->job->report;
    struct weft_plan plan = {kernel, WEFT_NEW(struct weft_choices, count), count};
    struct weft_list *candidates = WEFT_NEW(struct weft_list, count);
    weft_text_print(report, "kernel %s:", planner->kernel);
    print_choices(report, &kernel, 0, WEFT_FIRST_REGION_CHOICE);
    weft_text_print(report, "\n");
    double *shares = WEFT_NEW(double, count), total = DBL_MIN;
    for (size_t i = 0; i < count; i++) {
        struct weft_choices forced = weft_forced_for_region(&planner->constraints, i);
        candidates[i] = weft_list_tiles(planner->job, &regions[i], &kernel, &forced);
        total += shares[i] = cycles_of_group(&regions[i], candidates[i].items[0]);
    }
    for (size_t i = 0; i < count; i++) {
        shares[i] /= total;
        weft_discount_tiles(&candidates[i], shares[i]);
        const struct weft_candidate *best = candidates[i].items[0];
        plan.regions[i] = best->choices;
        weft_text_print(report, "region %zu:", i);
        print_choices(report, &best->choices, WEFT_FIRST_REGION_CHOICE, WEFT_CHOICES);
        if (best->profile)
            weft_text_print(report, " # %.3g cycles for each work-item", best->cycles);
        weft_text_print(report, "\n");
        weft_write_remarks(report, &candidates[i]);
    }
    if (weft_knows(planner->job, WEFT_FACT_HOT) && !planner->constraints.seed) {
        weft_offer_tiles(planner, candidates, shares, count);
        weft_write_alternatives(planner);
    }
    return plan;
}
