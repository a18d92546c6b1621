/* Drops what the source promises and may not keep: that a value is set, finite or in range, that a
 * loop ends, that a condition holds, or that a place is never reached. LLVM would delete the code
 * that follows a broken promise. */
#include "compiler/bridge/utilities.h"
#include "compiler/lower/defined.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

static const char *const value_attributes[] = {
    "noundef", "nonnull", "dereferenceable", "dereferenceable_or_null", "range", "nofpclass"};
static const char *const function_attributes[] = {"mustprogress", "noreturn"};
static const char *const value_metadata[] = {
    "noundef", "nonnull", "range", "align", "dereferenceable", "dereferenceable_or_null"};

static void drop_attributes(LLVMValueRef value, unsigned parameter_count)
{
    for (unsigned index = 0; index <= parameter_count; index++) {
        bool has_any = LLVMIsAFunction(value) ? LLVMGetAttributeCountAtIndex(value, index)
                                              : LLVMGetCallSiteAttributeCount(value, index);
        for (size_t i = 0; has_any && i < WEFT_COUNT(value_attributes); i++)
            weft_remove_attribute(value, index, value_attributes[i]);
    }
    for (size_t i = 0; i < WEFT_COUNT(function_attributes); i++)
        weft_remove_attribute(value, LLVMAttributeFunctionIndex, function_attributes[i]);
}

static bool says_loop_ends(LLVMValueRef property)
{
    static const char wanted[] = "llvm.loop.mustprogress";
    unsigned length = 0;
    LLVMValueRef first = LLVMIsAMDNode(property) && LLVMGetMDNodeNumOperands(property) == 1
                             ? LLVMGetOperand(property, 0)
                             : NULL;
    const char *name = first ? LLVMGetMDString(first, &length) : NULL;
    return name && length == strlen(wanted) && !memcmp(name, wanted, length);
}

/* The operand of a branch's loop node that promises an end, or 0. */
static unsigned find_loop_promise(LLVMValueRef branch, LLVMValueRef *loop)
{
    *loop = LLVMGetMetadata(branch, weft_metadata_kind(branch, "llvm.loop"));
    for (unsigned i = 1; *loop && i < LLVMGetMDNodeNumOperands(*loop); i++)
        if (LLVMGetOperand(*loop, i) && says_loop_ends(LLVMGetOperand(*loop, i)))
            return i;
    return 0;
}

static void drop_metadata(LLVMValueRef instruction)
{
    LLVMValueRef loop;
    unsigned promise =
        LLVMIsATerminatorInst(instruction) ? find_loop_promise(instruction, &loop) : 0;
    if (promise) {
        LLVMContextRef context = LLVMGetValueContext(instruction);
        LLVMMetadataRef name = LLVMMDStringInContext2(context, "weft.loop", strlen("weft.loop"));
        LLVMReplaceMDNodeOperandWith(loop, promise, LLVMMDNodeInContext2(context, &name, 1));
    }
    if (LLVMIsALoadInst(instruction) || LLVMIsACallInst(instruction))
        for (size_t i = 0; i < WEFT_COUNT(value_metadata); i++)
            LLVMSetMetadata(instruction, weft_metadata_kind(instruction, value_metadata[i]), NULL);
}

/* With -cl-finite-math-only, LLVM would delete a store of `x / 0.0f`. */
static bool promises_finite(LLVMValueRef instruction)
{
    return LLVMCanValueUseFastMathFlags(instruction) &&
           LLVMGetFastMathFlags(instruction) & (LLVMFastMathNoNaNs | LLVMFastMathNoInfs);
}

/* Their second argument says that one input gives poison. */
static bool excludes_an_input(LLVMValueRef call)
{
    return LLVMIsAIntrinsicInst(call) &&
           (weft_calls(call, "llvm.ctlz.") || weft_calls(call, "llvm.cttz.") ||
            weft_calls(call, "llvm.abs.")) &&
           !LLVMIsNull(LLVMGetOperand(call, 1));
}

static bool is_dead_end(LLVMBasicBlockRef block)
{
    return LLVMIsAUnreachableInst(LLVMGetFirstInstruction(block));
}

/* Sends a branch another way where it leads straight to `unreachable`. Clang ends scopes with such
 * switches, and a return there would look like a way round the barriers that follow. */
static void avoid_dead_ends(LLVMValueRef branch)
{
    unsigned count = LLVMGetNumSuccessors(branch), live = 0;
    while (live < count && is_dead_end(LLVMGetSuccessor(branch, live)))
        live++;
    for (unsigned i = 0; live < count && i < count; i++) {
        if (!is_dead_end(LLVMGetSuccessor(branch, i)))
            continue;
        LLVMBasicBlockRef from = LLVMGetInstructionParent(branch);
        LLVMBasicBlockRef to = LLVMGetSuccessor(branch, live);
        LLVMSetSuccessor(branch, i, to);
        WEFT_EACH_PHI (phi, to)
            LLVMAddIncoming(phi, (LLVMValueRef[]){weft_phi_value_from(phi, from)}, &from, 1);
    }
}

static void return_instead(LLVMValueRef unreachable)
{
    LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(weft_function_of(unreachable)));
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetValueContext(unreachable));
    LLVMPositionBuilderBefore(builder, unreachable);
    LLVMBuildRet(builder, LLVMTypeIsSized(type) ? LLVMConstNull(type) : NULL);
    LLVMDisposeBuilder(builder);
    LLVMInstructionEraseFromParent(unreachable);
}

void weft_drop_promises(LLVMValueRef function)
{
    if (LLVMGetIntrinsicID(function))
        return;
    drop_attributes(function, LLVMCountParams(function));
    WEFT_EACH_BLOCK (block, function)
        avoid_dead_ends(LLVMGetBasicBlockTerminator(block));
    struct weft_list all = weft_instructions(function);
    for (size_t i = 0; i < all.count; i++) {
        LLVMValueRef instruction = all.items[i];
        drop_metadata(instruction);
        if (promises_finite(instruction))
            weft_llvm_drop_finite_flags(instruction);
        if (LLVMIsAUnreachableInst(instruction))
            return_instead(instruction);
        else if (weft_calls(instruction, "llvm.assume"))
            LLVMInstructionEraseFromParent(instruction);
        else if (excludes_an_input(instruction))
            LLVMSetOperand(instruction, 1,
                           LLVMConstNull(LLVMTypeOf(LLVMGetOperand(instruction, 1))));
        else if (LLVMIsACallInst(instruction))
            drop_attributes(instruction, LLVMGetNumArgOperands(instruction));
    }
}

bool weft_is_promise(LLVMValueRef instruction)
{
    LLVMValueRef loop;
    for (size_t i = 0; i < WEFT_COUNT(value_metadata); i++)
        if (weft_is_tagged(instruction, value_metadata[i]))
            return true;
    return LLVMIsAUnreachableInst(instruction) || weft_calls(instruction, "llvm.assume") ||
           excludes_an_input(instruction) || promises_finite(instruction) ||
           find_loop_promise(instruction, &loop);
}
