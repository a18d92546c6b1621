/* The choices that hold for a whole kernel. Each candidate is priced by its best tile, as if the
 * body were one region and had been transformed already. */
#include "compiler/analysis/ahead.h"
#include "compiler/analysis/aliasing.h"
#include "compiler/analysis/arrays.h"
#include "compiler/analysis/atomics.h"
#include "compiler/analysis/axes.h"
#include "compiler/analysis/iterations.h"
#include "compiler/analysis/packing.h"
#include "compiler/analysis/planes.h"
#include "compiler/analysis/walks.h"
#include "compiler/ir/sync.h"
#include "compiler/plan/planner.h"
#include "compiler/target/tuning.h"

#include <assert.h>
#include <math.h>
#include <string.h>

struct search {
    struct weft_planner *planner;
    const struct weft_job *job;
    struct weft_forms forms;
    struct weft_flow *flows[WEFT_FORMS];
    struct weft_choices forced;
};

bool weft_start_planner(struct weft_planner *planner, struct weft_job *job)
{
    *planner = (struct weft_planner){.job = job, .kernel = job->name ? job->name : ""};
    struct weft_text forced = {0};
    weft_text_print(&forced, "%s\nkernel:\n%s", job->plan ? job->plan : "",
                    job->changes ? job->changes : "");
    bool is_plan =
        weft_read_constraints(forced.bytes, planner->kernel, &planner->constraints, &job->log);
    weft_text_free(&forced);
    return is_plan;
}

struct weft_iteration_space weft_space_of_plan(const struct weft_job *job, LLVMValueRef body,
                                               const struct weft_choices *kernel)
{
    return weft_make_space(job->facts, body, kernel->of[WEFT_AXIS],
                           !weft_must_stay_scalar(job) && !weft_uses_sub_groups(body) &&
                               !kernel->of[WEFT_PACKING]);
}

static struct weft_subject subject_of(struct search *s, const struct weft_choices *choices)
{
    enum weft_form form = choices->of[WEFT_VECTORS];
    struct weft_iteration_space *space = WEFT_NEW(struct weft_iteration_space, 1);
    *space = weft_space_of_plan(s->job, s->forms.of[form], choices);
    if (!s->flows[form])
        s->flows[form] = weft_find_flow(s->forms.of[form], true);
    return (struct weft_subject){
        .flow = s->flows[form], .space = space, .will_be_anchored = true, .will_be_placed = true};
}

/* A sub-group is a tile, and its items are neighbours by linear ID. */
static enum weft_axis axis_of_sub_groups(const struct weft_job *job)
{
    const uint32_t *local = job->facts->local_size;
    return local[0] && (local[0] % job->sub_group_size == 0 || local[1] * local[2] == 1)
               ? WEFT_ALONG_X
               : WEFT_ALONG_XY;
}

/* Groups that run side by side must come to each barrier together. */
static bool can_interleave_groups(struct search *s, const struct weft_choices *choices)
{
    LLVMValueRef body = s->forms.of[WEFT_SPLIT];
    int64_t bytes = weft_interleavable_local_bytes(body);
    if (s->job->facts->local_size[2] != 1 || !weft_knows(s->job, WEFT_FACT_SMALL_IDS) ||
        bytes < 0 || bytes > WEFT_MOST_INTERLEAVED_LOCAL || weft_has_sync(body, WEFT_LOCKSTEP))
        return false;
    struct weft_subject subject = subject_of(s, choices);
    subject.racy_loads = weft_find_racy_loads(subject.flow);
    const struct weft_schedule *schedule = weft_shapes_in_group(subject, WEFT_EVERY_AXIS)->schedule;
    for (size_t i = 0; i < subject.flow->block_count; i++)
        WEFT_EACH_INSTRUCTION (value, subject.flow->blocks[i]->ref)
            if (weft_sync_of(value) && !weft_is_convergent(schedule, subject.flow->blocks[i]))
                return false;
    return true;
}

static bool has_parallel_loop(struct search *s, const struct weft_choices *choices)
{
    const uint32_t *local = s->job->facts->local_size;
    const struct weft_flow *flow = subject_of(s, choices).flow;
    if (local[0] * local[1] * local[2] != 1 || weft_must_stay_scalar(s->job))
        return false;
    for (size_t i = 1; i < flow->loops.count; i++)
        if (weft_as_parallel_loop(flow, flow->loops.items[i]))
            return true;
    return false;
}

static bool is_legal_axis(struct search *s, const struct weft_choices *choices)
{
    enum weft_axis axis = choices->of[WEFT_AXIS];
    LLVMValueRef body = s->forms.of[choices->of[WEFT_VECTORS]];
    if (weft_uses_sub_groups(body))
        return axis == axis_of_sub_groups(s->job);
    /* An item that waits for an earlier group needs the usual order of groups. */
    if (axis == WEFT_ALONG_X || choices->of[WEFT_VECTORS] == WEFT_WHOLE ||
        !s->job->facts->local_size[0] || weft_may_wait(body))
        return axis == WEFT_ALONG_X;
    if (axis == WEFT_ALONG_LOOPS)
        return has_parallel_loop(s, choices);
    return axis != WEFT_ALONG_GROUPS || can_interleave_groups(s, choices);
}

static bool axis_may_pay(struct search *s, const struct weft_choices *choices)
{
    const uint32_t *local = s->job->facts->local_size;
    unsigned vector = s->job->machine->vector_bytes / sizeof(float);
    struct weft_choices usual = *choices;
    usual.of[WEFT_AXIS] = WEFT_ALONG_X;
    LLVMValueRef body = s->forms.of[choices->of[WEFT_VECTORS]];
    if (choices->of[WEFT_AXIS] == WEFT_ALONG_X || weft_uses_sub_groups(body))
        return true;
    if (!local[0] || !choices->of[WEFT_CODE])
        return false;
    switch (choices->of[WEFT_AXIS]) {
    case WEFT_ALONG_Y: return local[1] > 1;
    case WEFT_ALONG_XY:
        return local[0] < vector && local[1] > 1 &&
               !weft_space_of_plan(s->job, body, &usual).merged;
    case WEFT_ALONG_GROUPS:
        return weft_space_of_plan(s->job, body, choices).row >= vector &&
               !weft_space_of_plan(s->job, body, &usual).merged;
    default: return true;
    }
}

static bool any_loop(struct search *s, const struct weft_choices *choices, enum weft_choice option)
{
    struct weft_subject subject = subject_of(s, choices);
    if (subject.flow->loops.count == 1 || !weft_is_within_group(choices->of[WEFT_AXIS]))
        return false;
    const struct weft_shapes *along = weft_shapes_in_group(subject, 0);
    for (size_t i = 1; i < subject.flow->loops.count; i++)
        if (option == WEFT_WALKS ? weft_row_walk_unrolling(along, subject.flow->loops.items[i]) > 1
                                 : weft_suits_lockstep(along, subject.flow->loops.items[i]))
            return true;
    return false;
}

static bool any_planes(struct search *s, const struct weft_choices *choices)
{
    if (choices->of[WEFT_VECTORS] != WEFT_SPLIT || choices->of[WEFT_AXIS] == WEFT_ALONG_GROUPS)
        return false;
    /* The strides are not known until the loops have become regions. */
    if (choices->of[WEFT_AXIS] == WEFT_ALONG_LOOPS)
        return true;
    const struct weft_shapes *along = NULL;
    WEFT_EACH_GLOBAL (v, s->job->module) {
        if (weft_is_local_variable(v) && !along)
            along = weft_shapes_along_lanes(subject_of(s, choices),
                                            s->job->machine->vector_bytes / sizeof(float), true);
        if (weft_plane_stride(along, v))
            return true;
    }
    return false;
}

/* Whether turning one of the options on is legal, and would change anything. */
static bool applies(struct search *s, const struct weft_choices *choices, enum weft_choice option)
{
    LLVMValueRef body = s->forms.of[choices->of[WEFT_VECTORS]];
    if (weft_must_stay_scalar(s->job))
        return false;
    switch (option) {
    case WEFT_ATOMICS:
        return weft_find_updated_buffers(s->job->facts, subject_of(s, choices).flow).count;
    case WEFT_PREFETCH: return weft_look_ahead(subject_of(s, choices)).count;
    case WEFT_PACKING:
        return choices->of[WEFT_VECTORS] == WEFT_SPLIT &&
               weft_find_packable_loads(subject_of(s, choices))->count;
    case WEFT_LOCALS: return any_planes(s, choices);
    case WEFT_WALKS: return choices->of[WEFT_VECTORS] == WEFT_SPLIT && any_loop(s, choices, option);
    default:
        return !weft_uses_sub_groups(body) && !weft_has_sync(body, WEFT_YIELD) &&
               !weft_has_sync(body, WEFT_LOCKSTEP) && any_loop(s, choices, option);
    }
}

static bool forced_or(const struct search *s, enum weft_choice choice, bool otherwise)
{
    return s->forced.of[choice] == WEFT_FREE ? otherwise : s->forced.of[choice];
}

static void add(struct weft_list *candidates, struct weft_choices choices)
{
    struct weft_candidate *candidate = WEFT_NEW(struct weft_candidate, 1);
    candidate->choices = choices;
    weft_list_add(candidates, candidate);
}

/* With all the options on that apply, and with each of those off in turn. */
static void add_options(struct search *s, struct weft_choices choices, struct weft_list *candidates)
{
    for (enum weft_choice option = WEFT_ATOMICS; option <= WEFT_FAR_LOOPS; option++)
        choices.of[option] =
            forced_or(s, option, choices.of[WEFT_CODE]) && applies(s, &choices, option);
    add(candidates, choices);
    for (enum weft_choice option = WEFT_ATOMICS; option <= WEFT_FAR_LOOPS; option++) {
        struct weft_choices without = choices;
        without.of[option] = false;
        if (choices.of[option] && s->forced.of[option] == WEFT_FREE)
            add(candidates, without);
    }
}

static void add_axes(struct search *s, struct weft_choices choices, struct weft_list *candidates)
{
    choices.of[WEFT_AXIS] = s->forced.of[WEFT_AXIS];
    bool is_forced = choices.of[WEFT_AXIS] != WEFT_FREE;
    if (is_forced && is_legal_axis(s, &choices)) {
        add_options(s, choices, candidates);
        return;
    }
    for (enum weft_axis axis = WEFT_ALONG_X; axis < WEFT_AXES; axis++) {
        choices.of[WEFT_AXIS] = axis;
        if (axis_may_pay(s, &choices) && is_legal_axis(s, &choices))
            add_options(s, choices, candidates);
    }
}

static double price_of(struct search *s, const struct weft_choices *choices)
{
    struct weft_region_outline body = {.subject = subject_of(s, choices)};
    if (choices->of[WEFT_PACKING])
        body.subject.packed_loads = weft_find_packable_loads(body.subject);
    const struct weft_candidate *best =
        weft_list_tiles(s->job, &body, choices, &s->forced).items[0];
    enum weft_axis axis = choices->of[WEFT_AXIS];
    return best->price *
           (axis == WEFT_ALONG_X || axis == WEFT_ALONG_LOOPS ? 1 : WEFT_PRICE_OF_ANOTHER_AXIS);
}

static void offer(const struct search *s, const struct weft_candidate *best,
                  const struct weft_candidate *other)
{
    struct weft_text change = {0};
    weft_text_print(&change, "kernel:");
    unsigned differences = 0;
    for (enum weft_choice choice = 0; choice < WEFT_FIRST_REGION_CHOICE; choice++) {
        if (other->choices.of[choice] == best->choices.of[choice])
            continue;
        differences++;
        weft_print_choice(&change, choice, other->choices.of[choice]);
    }
    double ratio = other->price / best->price;
    /* Private copies are cleared and applied for each run of groups, whose length is not known. */
    if (other->choices.of[WEFT_ATOMICS] != best->choices.of[WEFT_ATOMICS] && differences == 1)
        ratio = fmin(ratio, WEFT_PRICE_ERROR / WEFT_TRUST_IN_MODEL);
    if (other->choices.of[WEFT_PREFETCH] != best->choices.of[WEFT_PREFETCH] && differences == 1)
        ratio = WEFT_PRICE_OF_NO_PREFETCH;
    /* Another axis changes how memory is walked, which the model knows least about. */
    bool has_other_axis = other->choices.of[WEFT_AXIS] != best->choices.of[WEFT_AXIS];
    ratio = has_other_axis ? sqrt(ratio) : ratio * WEFT_TRUST_IN_MODEL;
    weft_offer(s->planner, change, ratio);
}

static bool has_same_lanes(const struct weft_candidate *a, const struct weft_candidate *b)
{
    return a->choices.of[WEFT_VECTORS] == b->choices.of[WEFT_VECTORS] &&
           a->choices.of[WEFT_AXIS] == b->choices.of[WEFT_AXIS];
}

/* Another form or axis is offered once, with its best options. */
static bool is_best_of_its_kind(const struct weft_list *candidates, size_t index,
                                const struct weft_candidate *best)
{
    const struct weft_candidate *own = candidates->items[index];
    for (size_t i = 0; !has_same_lanes(own, best) && i < candidates->count; i++) {
        const struct weft_candidate *other = candidates->items[i];
        if (has_same_lanes(own, other) &&
            (other->price < own->price || (other->price == own->price && i < index)))
            return false;
    }
    return true;
}

struct weft_choices weft_plan_kernel(struct weft_planner *planner, struct weft_forms forms)
{
    struct search s = {.planner = planner,
                       .job = planner->job,
                       .forms = forms,
                       .forced = weft_forced_for_kernel(&planner->constraints)};
    struct weft_choices choices = {0};
    choices.of[WEFT_CODE] =
        s.job->optimise && forced_or(&s, WEFT_CODE, weft_knows(s.job, WEFT_FACT_HOT));
    choices.of[WEFT_RUNS] =
        choices.of[WEFT_CODE] && !weft_must_stay_scalar(s.job) && forced_or(&s, WEFT_RUNS, true);
    struct weft_list candidates = {0};
    for (enum weft_form form = 0; form < WEFT_FORMS; form++) {
        choices.of[WEFT_VECTORS] = form;
        if (forms.of[form])
            add_axes(&s, choices, &candidates);
    }

    assert(candidates.count); /* there is a form, and one axis is always legal */
    const struct weft_candidate *best = candidates.items[0];
    for (size_t i = 0; candidates.count > 1 && i < candidates.count; i++) {
        struct weft_candidate *candidate = candidates.items[i];
        candidate->price = price_of(&s, &candidate->choices);
        best = candidate->price < best->price ? candidate : best;
    }
    /* Regions' choices would not carry over to another kernel's. */
    for (size_t i = 0; !planner->constraints.regions.count && i < candidates.count; i++)
        if (candidates.items[i] != best && best->price && is_best_of_its_kind(&candidates, i, best))
            offer(&s, best, candidates.items[i]);
    return best->choices;
}
