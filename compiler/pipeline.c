/* The order of the stages that make an object file of one kernel, and what each is handed. */
#include "compiler/analysis/axes.h"
#include "compiler/analysis/waits.h"
#include "compiler/backend/backend.h"
#include "compiler/bridge/module.h"
#include "compiler/bridge/utilities.h"
#include "compiler/debug/debug.h"
#include "compiler/library/library.h"
#include "compiler/lower/defined.h"
#include "compiler/lower/irreducible.h"
#include "compiler/plan/planner.h"
#include "compiler/printf/printf.h"
#include "compiler/sanitize/stages.h"
#include "compiler/variables/variables.h"

#include <llvm-c/Analysis.h>
#include <string.h>

/* The results so far. No stage sees this. */
struct results {
    struct weft_job *job;
    struct weft_planner planner;
    struct weft_forms forms;
    uint32_t traits;
    struct weft_plan plan;
    struct weft_transformed kernel;
    struct weft_private_memory variables;
    struct weft_emitted entry;
};

static void bind_inputs(struct results *r)
{
    r->kernel.body = weft_bind_inputs(r->job);
}

static void lower_work_items(struct results *r)
{
    weft_lower_work_items(r->job, r->kernel.body);
}

static void separate_memory(struct results *r)
{
    weft_separate_memory(r->job, r->kernel.body);
}

static void make_forms(struct results *r)
{
    LLVMValueRef body = r->kernel.body;
    bool splits = weft_plan_form(&r->planner, body, WEFT_SPLIT);
    r->forms.of[WEFT_SPLIT] = splits ? body : NULL;
    if (weft_plan_form(&r->planner, body, WEFT_WHOLE))
        r->forms.of[WEFT_WHOLE] = splits ? weft_llvm_clone_function(body) : body;
    if (splits && r->job->debug_info)
        weft_unwatch_variables(r->job->module);
}

static void simplify(struct results *r)
{
    weft_simplify(r->job, r->forms);
}

static void split_vectors(struct results *r)
{
    if (r->forms.of[WEFT_SPLIT])
        weft_split_vectors(r->job->machine, r->forms.of[WEFT_SPLIT]);
}

static void canonicalise(struct results *r, LLVMValueRef body)
{
    weft_canonicalise(r->job->machine, body);
    WEFT_EACH_GLOBAL (v, r->job->module)
        if (weft_is_local_variable(v))
            weft_expand_constant_users(v);
}

static void mark_matches_rare(struct results *r)
{
    if (r->forms.of[WEFT_WHOLE] && weft_knows(r->job, WEFT_FACT_HOT))
        weft_mark_matches_rare(r->forms.of[WEFT_WHOLE]);
}

static void add_yields(struct results *r)
{
    weft_add_yields(r->job, r->forms);
    r->traits = weft_find_traits(r->job->module);
}

static void make_resumable(struct results *r)
{
    weft_make_callees_resumable(r->job, r->forms);
}

static void add_lockstep(struct results *r, LLVMValueRef body)
{
    weft_add_lockstep(r->job, body);
}

static void add_reconvergence(struct results *r, LLVMValueRef body)
{
    (void)r;
    weft_add_reconvergence(body);
}

static bool chose(const struct results *r, enum weft_choice choice)
{
    return r->plan.kernel.of[choice];
}

static void plan_kernel(struct results *r)
{
    r->plan.kernel = weft_plan_kernel(&r->planner, r->forms);
    enum weft_form form = r->plan.kernel.of[WEFT_VECTORS];
    r->kernel.body = r->forms.of[form];
    if (r->forms.of[!form])
        LLVMDeleteFunction(r->forms.of[!form]);
    r->kernel.space = weft_space_of_plan(r->job, r->kernel.body, &r->plan.kernel);
}

static struct weft_subject subject_of(const struct results *r, LLVMValueRef function,
                                      bool will_be_anchored)
{
    return (struct weft_subject){.flow = weft_find_flow(function, chose(r, WEFT_CODE)),
                                 .space = &r->kernel.space,
                                 .will_be_anchored = will_be_anchored};
}

static const struct weft_shapes *lanes_of_body(const struct results *r, bool will_be_anchored)
{
    return weft_shapes_along_lanes(subject_of(r, r->kernel.body, will_be_anchored),
                                   r->job->machine->vector_bytes / sizeof(float), will_be_anchored);
}

static bool is_split(const struct results *r)
{
    return r->plan.kernel.of[WEFT_VECTORS] == WEFT_SPLIT;
}

static void privatise_atomics(struct results *r)
{
    if (chose(r, WEFT_ATOMICS))
        r->kernel.privatised = weft_privatise_atomics(r->job, r->kernel.body);
}

static void spread_iterations(struct results *r)
{
    if (r->kernel.space.axis == WEFT_ALONG_LOOPS)
        weft_spread_iterations(r->job->machine, r->kernel.body);
}

static void make_planes(struct results *r)
{
    if (chose(r, WEFT_LOCALS))
        weft_make_planes(r->job->machine, lanes_of_body(r, true));
}

static void pack_loads(struct results *r)
{
    if (chose(r, WEFT_PACKING))
        weft_pack_loads(r->job->machine, subject_of(r, r->kernel.body, true));
}

static void place_locals(struct results *r)
{
    r->kernel.local_bytes =
        weft_place_locals(r->kernel.body, r->kernel.space.axis == WEFT_ALONG_GROUPS);
}

static void unroll_walks(struct results *r)
{
    if (chose(r, WEFT_WALKS))
        weft_unroll_row_walks(r->job->machine, subject_of(r, r->kernel.body, true));
}

static void add_syncs(struct results *r)
{
    if (chose(r, WEFT_FAR_LOOPS))
        weft_run_far_loops_in_lockstep(subject_of(r, r->kernel.body, true));
    if (weft_has_any_sync(r->kernel.body))
        weft_bound_region_copies(subject_of(r, r->kernel.body, true));
}

static void place_privates(struct results *r)
{
    r->variables = weft_place_privates(r->job, r->kernel.body, is_split(r));
}

static void merge_accesses(struct results *r)
{
    if (!is_split(r) || !chose(r, WEFT_CODE))
        return;
    weft_merge_neighbours(r->job, lanes_of_body(r, true));
    weft_fuse_updates(lanes_of_body(r, true));
}

static void sink_loads(struct results *r)
{
    if (is_split(r) && chose(r, WEFT_CODE) &&
        weft_find_flow(r->kernel.body, false)->loops.count > 1)
        weft_sink_shared_loads(lanes_of_body(r, true));
}

static void mark_prefetches(struct results *r)
{
    if (chose(r, WEFT_PREFETCH))
        weft_mark_prefetches(subject_of(r, r->kernel.body, true));
}

/* A value that has been saved at a sync point no longer shows its anchor. A body of one region can
 * wait until it is known to have lanes. */
static void anchor_before_cutting(struct results *r)
{
    if (is_split(r) && weft_has_any_sync(r->kernel.body))
        weft_anchor_addresses(r->job->machine, lanes_of_body(r, false));
}

static void cut_regions(struct results *r)
{
    r->kernel.regions =
        weft_cut_regions(r->job->machine, r->kernel.body, &r->kernel.space, r->variables);
    if (r->kernel.regions.count == 1 || !chose(r, WEFT_CODE) || weft_must_stay_scalar(r->job))
        return;
    for (size_t i = 0; i < r->kernel.regions.count; i++)
        weft_narrow_extents(r->job->machine, &r->kernel.regions.items[i]);
    weft_end_rows_early(&r->kernel.regions);
}

static struct weft_subject subject_of_region(const struct results *r, size_t index,
                                             bool will_be_anchored)
{
    const struct weft_region *region = &r->kernel.regions.items[index];
    struct weft_subject subject = subject_of(r, region->function, will_be_anchored);
    subject.space = &region->space;
    return subject;
}

static void plan_regions(struct results *r)
{
    const struct weft_regions *regions = &r->kernel.regions;
    struct weft_region_outline *outlines = WEFT_NEW(struct weft_region_outline, regions->count);
    for (size_t i = 0; i < regions->count; i++)
        outlines[i] = (struct weft_region_outline){
            .subject = subject_of_region(r, i, regions->count == 1 && is_split(r)),
            .turns = regions->items[i].turns,
            .moves_on = regions->items[i].starts_at == WEFT_LOCKSTEP,
            .is_slow_path = weft_is_slow_path(regions->items[i].starts_at),
            .may_be_reordered = regions->count == 1,
            .private_bytes = regions->memory.tile_bytes};
    r->plan = weft_plan_regions(&r->planner, r->plan.kernel, outlines, regions->count);
}

static void anchor_after_planning(struct results *r)
{
    const int *of = r->plan.regions[0].of;
    if (r->plan.region_count == 1 && of[WEFT_LANES] > 1)
        weft_anchor_addresses(r->job->machine, lanes_of_body(r, false));
}

static void hoist_speculation(struct results *r)
{
    for (size_t i = 0; i < r->plan.region_count; i++) {
        const int *of = r->plan.regions[i].of;
        if (!of[WEFT_FALLBACK])
            continue;
        const struct weft_shapes *along =
            weft_shapes_along_lanes(subject_of_region(r, i, false), of[WEFT_LANES], true);
        weft_hoist_speculation(along);
        for (unsigned axis = 0; axis < 2; axis++)
            if (of[WEFT_COPIES + axis] > 1)
                weft_hoist_speculation(weft_shapes_across_copies(along, axis));
    }
}

static void emit_entry(struct results *r)
{
    r->entry = weft_emit_entry(r->job, &r->plan, &r->kernel);
    r->entry.needs.traits = r->traits;
    weft_mirror_variables(r->job);
}

static void tidy(struct results *r)
{
    weft_tidy(r->job, &r->plan, r->entry.function);
}

static void fit(struct results *r)
{
    weft_fit_to_machine(r->job);
}

/* Each has one of the four kinds of function. */
static const struct stage {
    const char *name;
    bool (*run)(struct weft_job *job); /* false, with a reason in the log, on failure */
    void (*rewrite)(LLVMModuleRef module);
    void (*step)(struct results *results);
    void (*on_each_form)(struct results *results, LLVMValueRef body);
} stages[] = {
    /* Lower. */
    {"marks", .run = weft_mark_for_sanitizer},
    {"components", .rewrite = weft_narrow_component_stores},
    {"arithmetic", .rewrite = weft_define_arithmetic},
    {"printf", .run = weft_lower_printf},
    {"collectives", .rewrite = weft_mark_collectives},
    {"builtins", .run = weft_link_builtins},
    {"checks", .run = weft_instrument},
    {"variables", .run = weft_place_variables},
    {"unset", .rewrite = weft_zero_variables},
    {"retarget", .run = weft_retarget},
    {"watch", .run = weft_watch_variables},
    {"define", .rewrite = weft_define_before_inlining},
    {"mark-nans", .rewrite = weft_mark_nans},
    {"inline", .run = weft_inline_calls},
    {"confine", .rewrite = weft_define_after_inlining},
    {"inputs", .step = bind_inputs},
    {"work-items", .step = lower_work_items},
    {"aliases", .step = separate_memory},
    {"forms", .step = make_forms},
    {"simplify", .step = simplify},
    {"split", .step = split_vectors},
    {"sink-nans", .rewrite = weft_sink_nan_marks},
    {"reducible", .rewrite = weft_make_all_reducible},
    {"canonical", .on_each_form = canonicalise},
    {"finds", .step = mark_matches_rare},
    {"yields", .step = add_yields},
    {"resumable", .step = make_resumable},
    {"lockstep", .on_each_form = add_lockstep},
    {"reconverge", .on_each_form = add_reconvergence},
    /* Plan the kernel, and transform it. */
    {"plan-kernel", .step = plan_kernel},
    {"iterations", .step = spread_iterations},
    {"planes", .step = make_planes},
    {"pack", .step = pack_loads},
    {"locals", .step = place_locals},
    {"privatise", .step = privatise_atomics},
    {"unroll", .step = unroll_walks},
    {"syncs", .step = add_syncs},
    {"privates", .step = place_privates},
    {"merge", .step = merge_accesses},
    {"sink", .step = sink_loads},
    {"prefetch", .step = mark_prefetches},
    {"anchor", .step = anchor_before_cutting},
    {"regions", .step = cut_regions},
    /* Plan its regions, and emit them. */
    {"plan-regions", .step = plan_regions},
    {"anchor-region", .step = anchor_after_planning},
    {"hoist", .step = hoist_speculation},
    {"entry", .step = emit_entry},
    {"tidy", .step = tidy},
    {"lower-nans", .rewrite = weft_lower_nan_marks},
    {"fit", .step = fit},
};

static void dump(struct weft_job *job, const struct stage *stage)
{
    char *text = LLVMPrintModuleToString(job->module);
    weft_text_print(&job->dump, "; after %s\n%s\n", stage->name, text);
    LLVMDisposeMessage(text);
}

static bool verify(struct weft_job *job, const struct stage *stage)
{
    if (stage->rewrite == weft_define_after_inlining &&
        !weft_verify_defined(job->module, &job->log))
        return false;
    /* Regions borrow the body's source locations, which the verifier would refuse. */
    if (job->debug_info)
        return true;
    char *message;
    bool broken = LLVMVerifyModule(job->module, LLVMReturnStatusAction, &message);
    if (broken)
        weft_text_print(&job->log, "internal error: stage '%s' left invalid code:\n%s", stage->name,
                        message);
    LLVMDisposeMessage(message);
    return !broken;
}

static bool run_stage(struct results *r, const struct stage *stage)
{
    struct weft_job *job = r->job;
    if (stage->run && !stage->run(job))
        return false;
    if (stage->rewrite)
        stage->rewrite(job->module);
    if (stage->step)
        stage->step(r);
    for (enum weft_form form = 0; stage->on_each_form && form < WEFT_FORMS; form++)
        if (r->forms.of[form])
            stage->on_each_form(r, r->forms.of[form]);
    if (weft_is_listed(job->dump_stages, stage->name) || weft_is_listed(job->dump_stages, "all"))
        dump(job, stage);
    return !weft_is_listed(job->dump_stages, "verify") || verify(job, stage);
}

static bool run_stages(struct weft_job *job, const char *only)
{
    /* A stage that is run alone takes the kernel for its body. */
    struct results r = {.job = job, .kernel.body = job->kernel};
    r.forms.of[WEFT_SPLIT] = only ? job->kernel : NULL;
    job->machine = weft_machine_for(job->target, job->optimise, &job->log);
    /* Keeping names unique takes up to a tenth of the time. */
    LLVMContextSetDiscardValueNames(LLVMGetModuleContext(job->module),
                                    !job->dump_stages || !*job->dump_stages);
    bool good = job->machine && weft_start_planner(&r.planner, job);
    for (size_t i = 0; good && i < WEFT_COUNT(stages); i++)
        good = (only && !weft_is_listed(only, stages[i].name)) || run_stage(&r, &stages[i]);
    if (good && !only && weft_is_listed(job->dump_stages, "assembly"))
        weft_dump_assembly(job, &r.plan, r.entry.function);
    good = good && (only || weft_write_object(job, &r.plan, r.entry));
    job->checks = NULL;
    weft_free_job_memory();
    return good;
}

bool weft_compile_kernel(struct weft_job *job)
{
    return run_stages(job, NULL);
}

bool weft_run_stages(struct weft_job *job, const char *names)
{
    size_t asked = 1, known = 0;
    for (const char *at = names; *at; at++)
        asked += *at == ',';
    for (size_t i = 0; i < WEFT_COUNT(stages); i++)
        known += weft_is_listed(names, stages[i].name);
    if (known != asked)
        weft_text_print(&job->log, "error: '%s' is not a list of stages\n", names);
    return known == asked && run_stages(job, names);
}
