/* Calls from an instrumented kernel to the runtime, and the marks that stand for them meanwhile. */
#include "compiler/bridge/utilities.h"
#include "compiler/sanitize/sanitizer.h"

#include <string.h>

struct guard {
    LLVMValueRef condition, call;
};

LLVMValueRef weft_call_runtime(const struct weft_builder *b, LLVMTypeRef result, const char *name,
                               LLVMValueRef *arguments, unsigned count)
{
    LLVMTypeRef *types = WEFT_NEW(LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++) {
        types[i] = b->i64;
        arguments[i] = weft_is_pointer(LLVMTypeOf(arguments[i]))
                           ? LLVMBuildPtrToInt(b->ir, arguments[i], b->i64, "")
                           : weft_resize(b, arguments[i], b->i64, false);
    }
    LLVMValueRef function = LLVMGetNamedFunction(b->module, name);
    if (!function) {
        result = result ? result : LLVMVoidTypeInContext(b->context);
        function = LLVMAddFunction(b->module, name, LLVMFunctionType(result, types, count, false));
        weft_add_attribute(function, LLVMAttributeFunctionIndex, "nounwind", 0);
    }
    return weft_call(b, function, arguments, count);
}

LLVMValueRef weft_call_mark(const struct weft_builder *b, LLVMTypeRef result, const char *name,
                            LLVMValueRef *arguments, unsigned count)
{
    LLVMValueRef function = LLVMGetNamedFunction(b->module, name);
    if (!function) {
        result = result ? result : LLVMVoidTypeInContext(b->context);
        function = LLVMAddFunction(b->module, name, LLVMFunctionType(result, NULL, 0, true));
    }
    return weft_call(b, function, arguments, count);
}

bool weft_calls_named(LLVMValueRef instruction, const char *part)
{
    return weft_callee(instruction) && strstr(weft_name(weft_callee(instruction)), part);
}

LLVMValueRef weft_new_site(struct weft_sanitizer *s, LLVMValueRef instruction,
                           struct weft_site site)
{
    site.place = weft_place_of(s->table, instruction);
    return weft_integer(s->b.i64, weft_add_site(s->table, site));
}

void weft_guard(struct weft_sanitizer *s, LLVMValueRef condition, LLVMValueRef call)
{
    struct guard *guard = WEFT_NEW(struct guard, 1);
    *guard = (struct guard){condition, call};
    weft_list_add(&s->guards, guard);
}

/* Last first, so that no instruction moves to a new block more than twice. */
void weft_place_guards(struct weft_sanitizer *s)
{
    for (size_t i = s->guards.count; i-- > 0;) {
        const struct guard *guard = s->guards.items[i];
        LLVMBasicBlockRef before = LLVMGetInstructionParent(guard->call);
        LLVMBasicBlockRef after = weft_llvm_split_block(LLVMGetNextInstruction(guard->call));
        LLVMBasicBlockRef guarded = weft_llvm_split_block(guard->call);
        LLVMValueRef jump = LLVMGetBasicBlockTerminator(before);
        weft_build_before(&s->b, jump);
        LLVMValueRef holds = LLVMBuildFreeze(s->b.ir, guard->condition, "");
        LLVMValueRef is_fine = LLVMBuildNot(s->b.ir, holds, "");
        weft_expect_taken(&s->b, LLVMBuildCondBr(s->b.ir, is_fine, after, guarded));
        LLVMInstructionEraseFromParent(jump);
    }
}
