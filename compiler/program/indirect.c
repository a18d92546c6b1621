/* Function pointers, as HIP's virtual functions use. Later stages must see every callee, so a
 * function's address becomes a number, and a call through one becomes a switch over the functions
 * of its type. A call through any other value does nothing, and gives zero.
 * Needs: a whole program. */
#include "compiler/program/indirect.h"

#include "compiler/program/values.h"
#include "compiler/support/memory.h"

/* C++ takes an odd pointer to a member function for an offset in a table. */
enum { NUMBER_STEP = 8 };

static LLVMValueRef number_of(LLVMContextRef context, size_t index)
{
    return LLVMConstInt(LLVMInt64TypeInContext(context), (index + 1) * NUMBER_STEP, false);
}

static void set_callee(LLVMValueRef call, LLVMValueRef callee)
{
    LLVMSetOperand(call, LLVMGetNumArgOperands(call), callee);
}

static void replace_address(LLVMValueRef function, LLVMValueRef number)
{
    struct weft_list calls = {0};
    WEFT_EACH_USE (use, function) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsACallInst(user) && LLVMGetCalledValue(user) == function &&
            LLVMGetCalledFunctionType(user) == LLVMGlobalGetValueType(function))
            weft_list_add(&calls, user);
    }
    LLVMReplaceAllUsesWith(function, LLVMConstIntToPtr(number, LLVMTypeOf(function)));
    for (size_t i = 0; i < calls.count; i++)
        set_callee(calls.items[i], function);
}

static void build_return(LLVMBuilderRef builder, LLVMTypeRef type, LLVMValueRef value)
{
    if (LLVMGetTypeKind(type) == LLVMVoidTypeKind)
        LLVMBuildRetVoid(builder);
    else
        LLVMBuildRet(builder, value ? value : LLVMConstNull(type));
}

/* It takes the arguments of `type`, and then the pointer. */
static LLVMValueRef make_dispatcher(struct weft_build *build, LLVMTypeRef type,
                                    const struct weft_list *targets)
{
    unsigned count = LLVMCountParamTypes(type);
    LLVMTypeRef result = LLVMGetReturnType(type), *types = WEFT_NEW(LLVMTypeRef, count + 1);
    LLVMGetParamTypes(type, types);
    types[count] = LLVMInt64TypeInContext(build->context);
    LLVMValueRef dispatcher = LLVMAddFunction(build->module, "(a call through a pointer)",
                                              LLVMFunctionType(result, types, count + 1, false));
    LLVMSetLinkage(dispatcher, LLVMInternalLinkage);
    LLVMSetFunctionCallConv(dispatcher, LLVMSPIRFUNCCallConv);
    weft_add_attribute(dispatcher, LLVMAttributeFunctionIndex, "convergent", 0);
    LLVMValueRef *arguments = WEFT_NEW(LLVMValueRef, count + 1);
    LLVMGetParams(dispatcher, arguments);

    LLVMBuilderRef builder = LLVMCreateBuilderInContext(build->context);
    LLVMPositionBuilderAtEnd(builder,
                             LLVMAppendBasicBlockInContext(build->context, dispatcher, ""));
    LLVMBasicBlockRef block = LLVMAppendBasicBlockInContext(build->context, dispatcher, "");
    LLVMValueRef choice = LLVMBuildSwitch(builder, arguments[count], block, 0);
    LLVMPositionBuilderAtEnd(builder, block);
    build_return(builder, result, NULL);
    for (size_t i = 0; i < targets->count; i++) {
        if (LLVMGlobalGetValueType(targets->items[i]) != type)
            continue;
        block = LLVMAppendBasicBlockInContext(build->context, dispatcher, "");
        LLVMAddCase(choice, number_of(build->context, i), block);
        LLVMPositionBuilderAtEnd(builder, block);
        build_return(builder, result, weft_call_function(builder, targets->items[i], arguments));
    }
    LLVMDisposeBuilder(builder);
    return dispatcher;
}

static void dispatch(LLVMBuilderRef builder, LLVMValueRef call, LLVMValueRef dispatcher)
{
    unsigned count = LLVMGetNumArgOperands(call);
    LLVMValueRef *arguments = WEFT_NEW(LLVMValueRef, count + 1);
    for (unsigned i = 0; i < count; i++)
        arguments[i] = LLVMGetOperand(call, i);
    LLVMPositionBuilderBefore(builder, call);
    arguments[count] = LLVMBuildPtrToInt(builder, LLVMGetCalledValue(call),
                                         LLVMTypeOf(LLVMGetLastParam(dispatcher)), "");
    LLVMReplaceAllUsesWith(call, weft_call_function(builder, dispatcher, arguments));
    LLVMInstructionEraseFromParent(call);
}

static bool is_indirect_call(LLVMValueRef instruction)
{
    if (!LLVMIsACallInst(instruction))
        return false;
    LLVMValueRef callee = LLVMGetCalledValue(instruction);
    return !LLVMIsAGlobalValue(callee) && !LLVMIsAInlineAsm(callee);
}

void weft_make_calls_direct(struct weft_build *build)
{
    struct weft_list targets = {0}, calls = {0};
    WEFT_EACH_FUNCTION (f, build->module) {
        if (!weft_has_mark(f, WEFT_ADDRESSED_ATTRIBUTE))
            continue;
        replace_address(f, number_of(build->context, targets.count));
        weft_list_add(&targets, f);
    }
    WEFT_EACH_FUNCTION (f, build->module)
        WEFT_EACH_BLOCK (b, f)
            WEFT_EACH_INSTRUCTION (at, b)
                if (is_indirect_call(at))
                    weft_list_add(&calls, at);

    struct weft_map dispatchers = {0};
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(build->context);
    for (size_t i = 0; i < calls.count; i++) {
        LLVMTypeRef type = LLVMGetCalledFunctionType(calls.items[i]);
        if (!weft_map_get(&dispatchers, type))
            weft_map_put(&dispatchers, type, make_dispatcher(build, type, &targets));
        dispatch(builder, calls.items[i], weft_map_get(&dispatchers, type));
    }
    LLVMDisposeBuilder(builder);
    weft_free_job_memory();
}
