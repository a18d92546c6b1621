/* Removes undefined behaviour on both sides of inlining: before, since the inliner folds what it
 * copies, and after, since only then is it known which array a callee's pointer leads to.
 * Needs: built-ins linked, variables zeroed, and the checks of `weft check` in place.
 * Guarantees: what weft_verify_defined tests, and no access outside a private or constant array. */
#include "compiler/lower/defined.h"

#include <llvm-c/ErrorHandling.h>
#include <llvm-c/Transforms/PassBuilder.h>

static void promote_variables(LLVMModuleRef module)
{
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMCantFail(LLVMRunPasses(module, "function(sroa)", NULL, options));
    LLVMDisposePassBuilderOptions(options);
}

/* The inliner would make poison of a load past a constant array, and its clean-up would delete what
 * follows a store to null. Both are held off until the accesses can be clamped. */
static void shield_accesses(LLVMModuleRef module, bool on)
{
    WEFT_EACH_GLOBAL (v, module)
        if (LLVMIsGlobalConstant(v) && !LLVMIsDeclaration(v))
            LLVMSetExternallyInitialized(v, on);
    WEFT_EACH_FUNCTION (function, module) {
        if (on && !LLVMIsDeclaration(function))
            weft_add_attribute(function, LLVMAttributeFunctionIndex, "null_pointer_is_valid", 0);
        else
            weft_remove_attribute(function, LLVMAttributeFunctionIndex, "null_pointer_is_valid");
    }
}

/* Clang writes null as a cast from the generic address space, which LLVM does not see through. */
static void use_plain_nulls(LLVMModuleRef module)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    LLVMValueRef generic = LLVMConstNull(LLVMPointerTypeInContext(context, WEFT_GENERIC));
    for (unsigned space = WEFT_PRIVATE; space < WEFT_GENERIC; space++) {
        LLVMTypeRef type = LLVMPointerTypeInContext(context, space);
        LLVMValueRef cast = LLVMConstAddrSpaceCast(generic, type);
        if (LLVMIsAConstantExpr(cast))
            LLVMReplaceAllUsesWith(cast, LLVMConstNull(type));
    }
}

void weft_define_before_inlining(LLVMModuleRef module)
{
    struct weft_builder b;
    weft_builder_open(&b, module);
    WEFT_EACH_FUNCTION (function, module)
        weft_drop_promises(function);
    use_plain_nulls(module);
    promote_variables(module);
    weft_replace_poison_in_constants(module);
    WEFT_EACH_FUNCTION (function, module)
        weft_replace_poison(&b, function);
    weft_wrap_overflow(module);
    shield_accesses(module, true);
    weft_builder_close(&b);
}

void weft_define_after_inlining(LLVMModuleRef module)
{
    struct weft_builder b;
    weft_builder_open(&b, module);
    shield_accesses(module, false);
    WEFT_EACH_FUNCTION (function, module) {
        weft_drop_promises(function);
        weft_replace_poison(&b, function);
    }
    weft_clamp_accesses(&b);
    weft_wrap_overflow(module);
    weft_builder_close(&b);
}

bool weft_verify_defined(LLVMModuleRef module, struct weft_text *log)
{
    struct weft_list left = weft_find_visible_overflow(module);
    WEFT_EACH_FUNCTION (function, module)
        WEFT_EACH_BLOCK (block, function)
            WEFT_EACH_INSTRUCTION (instruction, block)
                if (weft_is_promise(instruction) || weft_yields_poison(module, instruction))
                    weft_list_add(&left, instruction);
    for (size_t i = 0; i < left.count; i++) {
        char *text = LLVMPrintValueToString(left.items[i]);
        weft_text_print(log, "internal error: undefined behaviour is left in:%s\n", text);
        LLVMDisposeMessage(text);
    }
    return !left.count;
}
