/* Inlines all that needs to be in the kernel's body, and the rest unless that would multiply a
 * large function. Needs: no recursion.
 * Guarantees: only the kernel calls primitives; scalar variables are in SSA form. */
#include "compiler/ir/build.h"
#include "compiler/lower/primitives.h"
#include "compiler/stages.h"

/* In instructions. A call hides its pointer arguments' targets from every later stage, so such a
 * function may grow the kernel further. */
enum { TINY = 48, GROWTH = 1500, HOT_GROWTH = 4000, POINTER_FACTOR = 8, POLLING_GROWTH = 32000 };

/* Past this, later stages would take hours. Calls can double a kernel at every level. */
enum { MOST_INSTRUCTIONS = 1000000 };

struct summary {
    size_t size; /* with what is inlined into it */
    bool needs_body, inlined;
    bool polls; /* it or a callee uses the result of an atomic or volatile read */
};

static bool takes_pointers(LLVMValueRef function)
{
    for (LLVMValueRef p = LLVMGetFirstParam(function); p; p = LLVMGetNextParam(p))
        if (weft_is_pointer(LLVMTypeOf(p)))
            return true;
    return false;
}

static bool polls(LLVMValueRef instruction)
{
    LLVMValueRef address = weft_address_of(instruction);
    return address && !weft_is_plain_access(instruction) && LLVMGetFirstUse(instruction) &&
           LLVMGetPointerAddressSpace(LLVMTypeOf(address)) != WEFT_PRIVATE;
}

static bool is_worth_inlining(const struct weft_job *job, LLVMValueRef function,
                              const struct summary *summary)
{
    size_t calls = 0, size = summary->size;
    WEFT_EACH_USE (use, function)
        calls++;
    /* A loop that waits for another work-item can yield only in the body. */
    if (summary->polls && (size <= TINY || size * (calls - 1) <= POLLING_GROWTH))
        return true;
    bool pointers = takes_pointers(function);
    if (!job->optimise ||
        (weft_has_attribute(function, "noinline") && (!pointers || size > GROWTH)))
        return false;
    size_t growth = weft_knows(job, WEFT_FACT_HOT) ? HOT_GROWTH : GROWTH;
    return size <= TINY || size * (calls - 1) <= growth * (pointers ? POINTER_FACTOR : 1);
}

static bool uses_local_variable(LLVMValueRef value)
{
    if (LLVMIsAGlobalVariable(value))
        return LLVMGetPointerAddressSpace(LLVMTypeOf(value)) == WEFT_LOCAL;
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
            summary->needs_body |= uses_local_variable(instruction);
            summary->polls |= polls(instruction);
            if (!weft_callee(instruction))
                continue;
            const struct summary *callee = decide(job, summaries, weft_callee(instruction));
            summary->needs_body |= callee->needs_body;
            summary->polls |= callee->polls;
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
    WEFT_EACH_FUNCTION (function, job->module) {
        struct weft_list all = weft_instructions(function);
        for (size_t i = 0; i < all.count; i++)
            if (weft_calls(all.items[i], "llvm.lifetime."))
                LLVMInstructionEraseFromParent(all.items[i]);
    }
    weft_run_passes(job->machine, job->kernel, "sroa");
    return true;
}
