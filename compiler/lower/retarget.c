/* Makes the module one for the target CPU, and settles all that could let two variants differ.
 * Needs: built-ins linked.
 * Guarantees: one calling convention; no fmuladd; no alias information from the source; only the
 * primitives that need it are convergent; the library's questions about the CPU are answered. */
#include "compiler/ir/sync.h"
#include "compiler/lower/lower.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

static void remove_attributes(LLVMValueRef value, unsigned parameter_count)
{
    /* `restrict` would carry loads over barriers. */
    for (unsigned index = 0; index <= parameter_count; index++)
        weft_remove_attribute(value, index, "noalias");
    weft_remove_attribute(value, LLVMAttributeFunctionIndex, "convergent");
    weft_remove_attribute(value, LLVMAttributeFunctionIndex, "optnone");
}

static bool is_convergent(LLVMValueRef function)
{
    return weft_name_starts(function, "__weft_ballot") ||
           weft_name_starts(function, "__weft_shuffle") ||
           weft_name_starts(function, "__weft_fill_inactive") ||
           weft_name_starts(function, WEFT_SUB_GROUP_MARKER);
}

/* Marks the callers `nomerge` until they are inlined. Otherwise equal calls in both arms of a
 * branch become one, and the arms' work-items act together. */
static void keep_callers_apart(LLVMValueRef function)
{
    struct weft_list pending = {0};
    weft_list_add(&pending, function);
    while (pending.count) {
        LLVMValueRef callee = pending.items[--pending.count];
        WEFT_EACH_USE (use, callee) {
            if (!LLVMIsACallInst(LLVMGetUser(use)))
                continue;
            LLVMValueRef caller = weft_function_of(LLVMGetUser(use));
            if (weft_has_attribute(caller, "nomerge"))
                continue;
            weft_add_attribute(caller, LLVMAttributeFunctionIndex, "nomerge", 0);
            weft_list_add(&pending, caller);
        }
    }
}

static void retarget_function(LLVMValueRef function, bool is_kernel)
{
    LLVMSetFunctionCallConv(function, LLVMCCallConv);
    if (LLVMGetIntrinsicID(function))
        return;
    /* The kernel's own `restrict` is read later. */
    remove_attributes(function, is_kernel ? 0 : LLVMCountParams(function));
    if (is_convergent(function)) {
        weft_add_attribute(function, LLVMAttributeFunctionIndex, "convergent", 0);
        keep_callers_apart(function);
    }
    static const char *const stale[] = {"target-cpu", "target-features", "frame-pointer",
                                        "min-legal-vector-width"};
    for (size_t i = 0; i < WEFT_COUNT(stale); i++)
        LLVMRemoveStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, stale[i],
                                         strlen(stale[i]));
}

static LLVMValueRef resolve_multiply_add(const struct weft_builder *b, LLVMValueRef call, bool fma)
{
    LLVMValueRef operands[] = {LLVMGetOperand(call, 0), LLVMGetOperand(call, 1),
                               LLVMGetOperand(call, 2)};
    LLVMTypeRef type = LLVMTypeOf(call);
    weft_build_before(b, call);
    LLVMValueRef sum =
        fma && LLVMGetTypeKind(weft_element_type(type)) != LLVMHalfTypeKind
            ? weft_call_intrinsic(b, "llvm.fma", (LLVMTypeRef[]){type, NULL}, operands, 3)
            : weft_binary(b, LLVMFAdd, weft_binary(b, LLVMFMul, operands[0], operands[1]),
                          operands[2]);
    if (LLVMIsAInstruction(sum))
        LLVMSetFastMathFlags(sum, LLVMGetFastMathFlags(call));
    return sum;
}

static void retarget_call(const struct weft_job *job, const struct weft_builder *b,
                          LLVMValueRef call)
{
    LLVMSetInstructionCallConv(call, LLVMCCallConv);
    remove_attributes(call, LLVMGetNumArgOperands(call));
    if (weft_calls(call, "llvm.fmuladd"))
        weft_replace(call, resolve_multiply_add(b, call, job->machine->fma));
    else if (weft_calls(call, "__weft_has_fma"))
        weft_replace(call, weft_integer(LLVMTypeOf(call), job->machine->fma));
    else if (weft_calls(call, "__weft_relaxed_math"))
        weft_replace(call, weft_integer(LLVMTypeOf(call), job->relaxed_math));
    else if (weft_calls(call, "llvm.lifetime."))
        LLVMInstructionEraseFromParent(call);
}

bool weft_retarget(struct weft_job *job)
{
    LLVMSetTarget(job->module, job->target->triple);
    LLVMSetModuleDataLayout(job->module, job->machine->layout);
    struct weft_builder b;
    weft_builder_open(&b, job->module);
    WEFT_EACH_FUNCTION (function, job->module) {
        retarget_function(function, function == job->kernel);
        struct weft_list all = weft_instructions(function);
        for (size_t i = 0; i < all.count; i++) {
            LLVMValueRef instruction = all.items[i];
            if (LLVMHasMetadata(instruction)) {
                LLVMSetMetadata(instruction, weft_metadata_kind(instruction, "tbaa"), NULL);
                LLVMSetMetadata(instruction, weft_metadata_kind(instruction, "tbaa.struct"), NULL);
            }
            /* Kernels steer a GPU's register allocation with these. */
            if (job->optimise && weft_address_of(instruction) &&
                LLVMIsAAllocaInst(weft_origin_of(weft_address_of(instruction)).object))
                LLVMSetVolatile(instruction, false);
            if (LLVMIsACallInst(instruction))
                retarget_call(job, &b, instruction);
        }
    }
    weft_builder_close(&b);
    return true;
}
