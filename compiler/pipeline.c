/* The order of the stages that make an object file of one kernel. */
#include "compiler/library/library.h"
#include "compiler/printf/printf.h"
#include "compiler/sanitize/stages.h"
#include "compiler/stages.h"
#include "compiler/variables/variables.h"

#include <llvm-c/Analysis.h>
#include <string.h>

static const struct stage {
    const char *name;
    bool (*run)(struct weft_job *job);
} stages[] = {
    {"marks", weft_mark_for_sanitizer},
    {"arithmetic", weft_define_arithmetic},
    {"printf", weft_lower_printf},
    {"builtins", weft_link_builtins},
    {"checks", weft_instrument},
    {"variables", weft_place_variables},
    {"retarget", weft_retarget},
    {"watch", weft_watch_variables},
    {"inline", weft_inline_calls},
    {"inputs", weft_bind_inputs},
    {"work-items", weft_lower_work_items},
    {"aliases", weft_separate_memory},
    {"form", weft_choose_form},
    {"unwatch", weft_unwatch_lanes},
    {"simplify", weft_simplify},
    {"split", weft_split_vectors},
    {"totals", weft_collect_totals},
    {"locals", weft_place_local_variables},
    {"order", weft_choose_order},
    {"unroll", weft_unroll_row_walks},
    {"stops", weft_add_stops},
    {"privates", weft_place_private_variables},
    {"regions", weft_cut_regions},
    {"tiles", weft_choose_tiles},
    {"streams", weft_choose_streams},
    {"entry", weft_build_entry},
    {"mirror", weft_mirror_variables},
    {"tidy", weft_tidy},
    {"fit", weft_fit_to_machine},
    {"emit", weft_emit_object},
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
    if (!stage->run(job))
        return false;
    if (is_listed(job->dump_stages, stage->name) || is_listed(job->dump_stages, "all"))
        dump(job, stage);
    return !is_listed(job->dump_stages, "verify") || verify(job, stage);
}

bool weft_compile_kernel(struct weft_job *job)
{
    job->machine = weft_machine_for(job->target, job->optimise, &job->log);
    /* Keeping names unique takes up to a tenth of the time. */
    LLVMContextSetDiscardValueNames(LLVMGetModuleContext(job->module),
                                    !job->dump_stages || !*job->dump_stages);
    bool good = job->machine;
    for (size_t i = 0; good && i < sizeof stages / sizeof *stages; i++)
        good = run_stage(job, &stages[i]);
    job->body = NULL;
    job->checks = NULL;
    weft_free_job_memory();
    return good;
}
