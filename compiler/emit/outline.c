/* Gives a region's sweep a function of its own. LLVM's time grows with a function's blocks times
 * the values that are live through them, which in a kernel of many regions would be quadratic. */
#include "compiler/emit/entry.h"

static bool is_passed(LLVMValueRef value)
{
    return value && !LLVMIsConstant(value);
}

void weft_sweep_in_function(struct weft_entry *e, const struct weft_region *region)
{
    const struct weft_builder *b = e->b;
    unsigned input_count = LLVMCountParams(e->kernel->body), count = 0;
    struct weft_entry inner = *e;
    inner.inputs = WEFT_NEW(LLVMValueRef, input_count);
    LLVMValueRef **places = WEFT_NEW(LLVMValueRef *, input_count + 3);
    for (unsigned i = 0; i < input_count; i++) {
        inner.inputs[i] = e->inputs[i];
        if (!is_passed(e->inputs[i]))
            continue;
        if (weft_uses_input(region->function, i) || i == WEFT_IN_SHARED_AFTER ||
            (i >= WEFT_IN_LOCAL_SIZE && i < WEFT_IN_ENQUEUED_SIZE))
            places[count++] = &inner.inputs[i];
        else
            inner.inputs[i] = LLVMGetPoison(LLVMTypeOf(e->inputs[i]));
    }
    for (unsigned axis = 0; axis < 3; axis++)
        if (is_passed(e->size[axis]))
            places[count++] = &inner.size[axis];

    LLVMValueRef *arguments = WEFT_NEW(LLVMValueRef, count);
    LLVMTypeRef *types = WEFT_NEW(LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++) {
        arguments[i] = *places[i];
        types[i] = LLVMTypeOf(arguments[i]);
    }
    LLVMValueRef function =
        LLVMAddFunction(b->module, "weft.sweep",
                        LLVMFunctionType(LLVMVoidTypeInContext(b->context), types, count, false));
    for (unsigned i = 0; i < count; i++) {
        *places[i] = LLVMGetParam(function, i);
        if (LLVMIsAAllocaInst(arguments[i]))
            weft_add_attribute(function, i + 1, "noalias", 0);
    }
    weft_call(b, function, arguments, count);
    LLVMBasicBlockRef caller = LLVMGetInsertBlock(b->ir);
    weft_build_in(b, LLVMAppendBasicBlockInContext(b->context, function, ""));
    weft_sweep(&inner, region);
    LLVMBuildRetVoid(b->ir);
    weft_build_in(b, caller);
}
