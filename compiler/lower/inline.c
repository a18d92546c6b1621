/* Inlines all that needs to be in the kernel's body, and the rest unless that would multiply a
 * large function. Needs: no recursion.
 * Guarantees: only the kernel calls primitives; scalar variables are in SSA form. */
#include "compiler/lower/lower.h"
#include "compiler/target/tuning.h"

/* Past this, later stages would take hours. Calls can double a kernel at every level. */
enum { MOST_INSTRUCTIONS = 1000000 };

struct summary {
    size_t size; /* with what is inlined into it */
    bool needs_body, inlined;
};

static bool takes_pointers(LLVMValueRef function)
{
    for (LLVMValueRef p = LLVMGetFirstParam(function); p; p = LLVMGetNextParam(p))
        if (weft_is_pointer(LLVMTypeOf(p)))
            return true;
    return false;
}

/* lockstep.c orders only accesses that are in the body, so a function with one is inlined. */
static bool may_need_lockstep(LLVMValueRef instruction)
{
    if (LLVMIsAFenceInst(instruction))
        return LLVMIsAtomicSingleThread(instruction);
    if ((!LLVMIsALoadInst(instruction) && !LLVMIsAStoreInst(instruction)) ||
        !LLVMGetVolatile(instruction) || LLVMIsAtomic(instruction))
        return false;
    enum weft_address_space space = weft_origin_of(weft_address_of(instruction)).space;
    return space == WEFT_LOCAL ||
           LLVMGetPointerAddressSpace(LLVMTypeOf(weft_address_of(instruction))) == WEFT_GENERIC;
}

static bool is_worth_inlining(const struct weft_job *job, LLVMValueRef function,
                              const struct summary *summary)
{
    size_t calls = 0, size = summary->size;
    WEFT_EACH_USE (use, function)
        calls++;
    bool pointers = takes_pointers(function);
    if (!job->optimise ||
        (weft_has_attribute(function, "noinline") && (!pointers || size > WEFT_INLINING_GROWTH)))
        return false;
    size_t growth =
        weft_knows(job, WEFT_FACT_HOT) ? WEFT_HOT_INLINING_GROWTH : WEFT_INLINING_GROWTH;
    return size <= WEFT_ALWAYS_INLINED ||
           size * (calls - 1) <= growth * (pointers ? WEFT_OPAQUE_CALL_FACTOR : 1);
}

static bool uses_local_variable(LLVMValueRef value)
{
    if (LLVMIsAGlobalVariable(value))
        return weft_is_local_variable(value);
    for (int i = 0; i < LLVMGetNumOperands(value); i++) {
        LLVMValueRef operand = LLVMGetOperand(value, i);
        if ((LLVMIsAConstantExpr(operand) || LLVMIsAGlobalVariable(operand)) &&
            uses_local_variable(operand))
            return true;
    }
    return false;
}

static const struct summary *decide(const struct weft_job *job, struct weft_map *summaries,
                                    LLVMValueRef function)
{
    struct summary *summary = weft_map_get(summaries, function);
    if (summary)
        return summary;
    summary = WEFT_NEW(struct summary, 1);
    weft_map_put(summaries, function, summary);
    if (LLVMIsDeclaration(function)) {
        summary->needs_body = weft_is_primitive(function);
        return summary;
    }
    WEFT_EACH_BLOCK (block, function) {
        WEFT_EACH_INSTRUCTION (instruction, block) {
            summary->size++;
            summary->needs_body |=
                uses_local_variable(instruction) || may_need_lockstep(instruction);
            if (!weft_callee(instruction))
                continue;
            const struct summary *callee = decide(job, summaries, weft_callee(instruction));
            summary->needs_body |= callee->needs_body;
            if (callee->inlined && summary->size <= MOST_INSTRUCTIONS)
                summary->size += callee->size;
            weft_remove_attribute(instruction, LLVMAttributeFunctionIndex, "noinline");
        }
    }
    summary->inlined = summary->needs_body || is_worth_inlining(job, function, summary);
    weft_remove_attribute(function, LLVMAttributeFunctionIndex,
                          summary->inlined ? "noinline" : "alwaysinline");
    weft_add_attribute(function, LLVMAttributeFunctionIndex,
                       summary->inlined ? "alwaysinline" : "noinline", 0);
    return summary;
}

static bool has_fixed_frames(struct weft_job *job)
{
    WEFT_EACH_FUNCTION (function, job->module) {
        struct weft_list all = weft_instructions(function);
        for (size_t i = 0; i < all.count; i++) {
            if (LLVMIsAAllocaInst(all.items[i]) &&
                !LLVMIsAConstantInt(LLVMGetOperand(all.items[i], 0))) {
                weft_text_print(&job->log, "error: a private array has no fixed size\n");
                return false;
            }
        }
    }
    return true;
}

bool weft_inline_calls(struct weft_job *job)
{
    /* Sizes mean little before this, and folding the library's questions drops whole callees. */
    size_t definitions = 0;
    WEFT_EACH_FUNCTION (function, job->module)
        definitions += !LLVMIsDeclaration(function);
    if (definitions > 1) {
        weft_run_module_passes(job->machine, job->module, "function(sroa,simplifycfg),globaldce");
        struct weft_map summaries = {0};
        if (decide(job, &summaries, job->kernel)->size > MOST_INSTRUCTIONS) {
            weft_text_print(&job->log,
                            "error: with its calls inlined, the kernel is past the limit of %d "
                            "instructions\n",
                            MOST_INSTRUCTIONS);
            return false;
        }
        weft_run_module_passes(job->machine, job->module, "always-inline,globaldce");
    }
    WEFT_EACH_FUNCTION (function, job->module)
        weft_erase_calls(function, "llvm.lifetime.");
    weft_run_passes(job->machine, job->kernel, "sroa");
    return has_fixed_frames(job);
}
