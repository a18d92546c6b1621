/* Optimises the tiles together with the loops around them. Small code, or a function of very
 * many loops, gets only what makes code generation quicker.
 * Needs: the entry function. Keeps: every result's bits. */
#include "compiler/analysis/runs.h"
#include "compiler/backend/backend.h"
#include "compiler/bridge/utilities.h"
#include "compiler/ir/build.h"
#include "compiler/ir/inspect.h"
#include "compiler/target/tuning.h"

/* One thread owns a group, so what only its items see needs no lock. */
static void lower_unshared_atomics(LLVMValueRef function)
{
    struct weft_list all = weft_instructions(function);
    for (size_t i = 0; i < all.count; i++) {
        LLVMValueRef access = all.items[i];
        if (!weft_address_of(access) || !LLVMIsAtomic(access) || !LLVMIsAtomicSingleThread(access))
            continue;
        if (LLVMIsALoadInst(access) || LLVMIsAStoreInst(access))
            LLVMSetOrdering(access, LLVMAtomicOrderingMonotonic);
        else
            weft_llvm_lower_atomic(access);
    }
}

/* LLVM's loop passes take time cubic in the loops, of which tiles make several copies. */
static bool is_thorough(const struct weft_plan *plan, LLVMValueRef function)
{
    return plan->kernel.of[WEFT_CODE] &&
           weft_find_flow(function, false)->loops.count <= 3UL * WEFT_MOST_OPTIMISED_LOOPS;
}

static const char *passes_for(const struct weft_job *job, bool thorough)
{
    if (!job->optimise)
        return "sroa,simplifycfg";
    if (!thorough)
        return "sroa,early-cse,simplifycfg,adce";
    return "sroa,early-cse,simplifycfg," WEFT_INSTCOMBINE ",loop(loop-instsimplify,loop-deletion),"
           "simplifycfg,early-cse<memssa>,loop-mssa(licm,simple-loop-unswitch),jump-threading,"
           "simplifycfg,loop(indvars),loop-unroll<O2;no-runtime;no-partial;no-peeling>,"
           "early-cse<memssa>," WEFT_INSTCOMBINE ",loop-mssa(licm),adce,simplifycfg";
}

/* LLVM's loop vectoriser keeps the order of arithmetic, so results stay the same. */
static void widen_runs(const struct weft_job *job, LLVMValueRef function)
{
    const struct weft_flow *flow = weft_find_flow(function, false);
    struct weft_list others = {0};
    for (size_t i = 1; i < flow->loops.count; i++)
        if (!weft_loop_is_run(job->machine->layout, flow, flow->loops.items[i]))
            weft_list_add(&others, flow->loops.items[i]);
    if (others.count == flow->loops.count - 1)
        return;
    for (size_t i = 0; i < others.count; i++)
        weft_set_loop_property(LLVMGetBasicBlockTerminator(weft_loop_latch(others.items[i])->ref),
                               "llvm.loop.disable_nonforced");
    weft_run_passes(job->machine, function,
                    "loop-vectorize," WEFT_INSTCOMBINE ",simplifycfg,early-cse,loop-mssa(licm)");
}

void weft_tidy(const struct weft_job *job, const struct weft_plan *plan, LLVMValueRef entry)
{
    WEFT_EACH_FUNCTION (function, job->module) {
        if (!LLVMIsDeclaration(function) && function != entry)
            LLVMSetLinkage(function, LLVMInternalLinkage);
    }
    weft_run_module_passes(job->machine, job->module, "globaldce");
    WEFT_EACH_FUNCTION (function, job->module) {
        if (LLVMIsDeclaration(function))
            continue;
        weft_tune_function(job->machine, function);
        lower_unshared_atomics(function);
        bool thorough = is_thorough(plan, function);
        weft_run_passes(job->machine, function, passes_for(job, thorough));
        if (thorough && plan->kernel.of[WEFT_RUNS])
            widen_runs(job, function);
    }
}
