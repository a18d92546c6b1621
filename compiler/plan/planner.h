/* Makes a kernel's plan, in three steps between which the pipeline does what has been chosen so
 * far. It changes no IR. Where the forced choices are not legal, it takes the nearest plan that is.
 */
#ifndef WEFT_COMPILER_PLAN_PLANNER_H
#define WEFT_COMPILER_PLAN_PLANNER_H

#include "compiler/lower/lower.h"
#include "compiler/plan/text.h"
#include "compiler/plan/tiles.h"

struct weft_planner {
    struct weft_job *job;
    const char *kernel;
    struct weft_constraints constraints;
    struct weft_list alternatives;
};

/* False, with the reason in the job's log, if the job's plan cannot be read. */
bool weft_start_planner(struct weft_planner *planner, struct weft_job *job);

/* Whether a form is worth making, to be priced. At least one is. */
bool weft_plan_form(const struct weft_planner *planner, LLVMValueRef body, enum weft_form form);
struct weft_choices weft_plan_kernel(struct weft_planner *planner, struct weft_forms forms);
/* Also writes the job's report and alternatives. */
struct weft_plan weft_plan_regions(struct weft_planner *planner, struct weft_choices kernel,
                                   const struct weft_region_outline *regions, size_t count);

struct weft_iteration_space weft_space_of_plan(const struct weft_job *job, LLVMValueRef body,
                                               const struct weft_choices *kernel);

/* alternatives.c: `change` is text to add to the forced choices, and `ratio` its price over that of
 * the plan. The tuner is offered the cheapest few. */
void weft_offer(struct weft_planner *planner, struct weft_text change, double ratio);
void weft_offer_tiles(struct weft_planner *planner, const struct weft_list *candidates,
                      const double *shares, size_t count);
void weft_write_alternatives(const struct weft_planner *planner);

/* remarks.c */
void weft_write_remarks(struct weft_text *report, const struct weft_list *candidates);

#endif
