/* The order of the stages that make an object file of one kernel. */
#include "compiler/library/library.h"
#include "compiler/lower/defined.h"
#include "compiler/lower/irreducible.h"
#include "compiler/printf/printf.h"
#include "compiler/sanitize/stages.h"
#include "compiler/stages.h"
#include "compiler/variables/variables.h"

#include <llvm-c/Analysis.h>
#include <string.h>

static const struct stage {
    const char *name;
    bool (*run)(struct weft_job *job);
    void (*rewrite)(LLVMModuleRef module); /* in its place, for a stage that needs no more */
} stages[] = {
    {"marks", .run = weft_mark_for_sanitizer},
    {"components", .rewrite = weft_narrow_component_stores},
    {"arithmetic", .rewrite = weft_define_arithmetic},
    {"printf", .run = weft_lower_printf},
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
    {"inputs", .run = weft_bind_inputs},
    {"work-items", .run = weft_lower_work_items},
    {"aliases", .run = weft_separate_memory},
    {"form", .run = weft_choose_form},
    {"unwatch", .run = weft_unwatch_lanes},
    {"simplify", .run = weft_simplify},
    {"split", .run = weft_split_vectors},
    {"sink-nans", .rewrite = weft_sink_nan_marks},
    {"reducible", .rewrite = weft_make_all_reducible},
    {"totals", .run = weft_collect_totals},
    {"locals", .run = weft_place_local_variables},
    {"order", .run = weft_choose_order},
    {"unroll", .run = weft_unroll_row_walks},
    {"stops", .run = weft_add_stops},
    {"privates", .run = weft_place_private_variables},
    {"regions", .run = weft_cut_regions},
    {"tiles", .run = weft_choose_tiles},
    {"streams", .run = weft_choose_streams},
    {"entry", .run = weft_build_entry},
    {"mirror", .run = weft_mirror_variables},
    {"tidy", .run = weft_tidy},
    {"lower-nans", .rewrite = weft_lower_nan_marks},
    {"fit", .run = weft_fit_to_machine},
    {"emit", .run = weft_emit_object},
};

static bool is_listed(const char *list, const char *name)
{
    while (list && *list) {
        size_t length = strcspn(list, ",");
        if (length == strlen(name) && !strncmp(list, name, length))
            return true;
        list += length + (list[length] == ',');
    }
    return false;
}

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

static bool run_stage(struct weft_job *job, const struct stage *stage)
{
    if (stage->run == weft_emit_object && is_listed(job->dump_stages, "assembly"))
        weft_dump_assembly(job);
    if (stage->rewrite)
        stage->rewrite(job->module);
    else if (!stage->run(job))
        return false;
    if (is_listed(job->dump_stages, stage->name) || is_listed(job->dump_stages, "all"))
        dump(job, stage);
    return !is_listed(job->dump_stages, "verify") || verify(job, stage);
}

static bool run_stages(struct weft_job *job, const char *only)
{
    job->machine = weft_machine_for(job->target, job->optimise, &job->log);
    /* Keeping names unique takes up to a tenth of the time. */
    LLVMContextSetDiscardValueNames(LLVMGetModuleContext(job->module),
                                    !job->dump_stages || !*job->dump_stages);
    bool good = job->machine;
    for (size_t i = 0; good && i < sizeof stages / sizeof *stages; i++)
        good = (only && !is_listed(only, stages[i].name)) || run_stage(job, &stages[i]);
    job->body = NULL;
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
    for (size_t i = 0; i < sizeof stages / sizeof *stages; i++)
        known += is_listed(names, stages[i].name);
    if (known != asked)
        weft_text_print(&job->log, "error: '%s' is not a list of stages\n", names);
    return known == asked && run_stages(job, names);
}
