/* Optimises the tiles together with the loops around them. A first variant gets only what makes
 * code generation quicker. Needs: the entry function. */
#include "compiler/bridge/utilities.h"
#include "compiler/ir/inspect.h"
#include "compiler/stages.h"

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

static const char *passes_for(const struct weft_job *job)
{
    if (!job->optimise)
        return "sroa,simplifycfg";
    if (!weft_knows(job, WEFT_FACT_HOT))
        return "sroa,early-cse,simplifycfg,adce";
    return "sroa,early-cse,simplifycfg," WEFT_INSTCOMBINE ",loop(loop-instsimplify,loop-deletion),"
           "simplifycfg,early-cse<memssa>,loop-mssa(licm,simple-loop-unswitch),jump-threading,"
           "simplifycfg,loop(indvars),loop-unroll<O2;no-runtime;no-partial;no-peeling>,"
           "early-cse<memssa>," WEFT_INSTCOMBINE ",loop-mssa(licm),adce,simplifycfg";
}

bool weft_tidy(struct weft_job *job)
{
    WEFT_EACH_FUNCTION (function, job->module) {
        if (!LLVMIsDeclaration(function) && function != job->body->function)
            LLVMSetLinkage(function, LLVMInternalLinkage);
    }
    weft_run_module_passes(job->machine, job->module, "globaldce");
    WEFT_EACH_FUNCTION (function, job->module) {
        if (LLVMIsDeclaration(function))
            continue;
        weft_tune_function(job->machine, function);
        lower_unshared_atomics(function);
        weft_run_passes(job->machine, function, passes_for(job));
    }
    return true;
}
