/* Turns each call of printf into one of weft_rt_printf, with packed arguments (abi/printf.h).
 * Needs: to run before anything that could take printf for the C library's.
 * Guarantees: no printf is left. */
#include "compiler/printf/printf.h"

#include "abi/printf.h"
#include "compiler/ir/inspect.h"

#include <llvm-c/Core.h>

enum { MAX_ELEMENTS = 16 };

struct lowering {
    LLVMModuleRef module;
    LLVMContextRef context;
    LLVMBuilderRef builder;
    LLVMTypeRef word, constant_pointer;
};

static struct weft_printf_type classify(LLVMValueRef argument)
{
    LLVMTypeRef type = LLVMTypeOf(argument);
    unsigned count = weft_is_vector(type) ? LLVMGetVectorSize(type) : 1;
    LLVMTypeRef element = weft_element_type(type);
    struct weft_printf_type other = {WEFT_PRINTF_OTHER, 0, 0};
    if (count > MAX_ELEMENTS)
        return other;
    switch (LLVMGetTypeKind(element)) {
    case LLVMIntegerTypeKind: {
        /* A `long long` has 128 bits, but whoever prints one means C's 64. */
        unsigned bits = LLVMGetIntTypeWidth(element);
        return (struct weft_printf_type){WEFT_PRINTF_INTEGER, bits < 64 ? bits : 64, count};
    }
    case LLVMHalfTypeKind:
    case LLVMFloatTypeKind:
    case LLVMDoubleTypeKind: return (struct weft_printf_type){WEFT_PRINTF_REAL, 64, count};
    case LLVMPointerTypeKind: return (struct weft_printf_type){WEFT_PRINTF_POINTER, 64, count};
    default: return other;
    }
}

static LLVMValueRef packed_element(const struct lowering *lowering, LLVMValueRef argument,
                                   enum weft_printf_kind kind, unsigned lane)
{
    LLVMBuilderRef builder = lowering->builder;
    LLVMValueRef element = argument;
    if (weft_is_vector(LLVMTypeOf(argument)))
        element = LLVMBuildExtractElement(builder, argument,
                                          LLVMConstInt(lowering->word, lane, false), "");
    if (kind == WEFT_PRINTF_POINTER)
        return LLVMBuildPtrToInt(builder, element, lowering->word, "");
    if (kind == WEFT_PRINTF_INTEGER)
        return LLVMBuildIntCast2(builder, element, lowering->word, false, "");
    element = LLVMBuildFPCast(builder, element, LLVMDoubleTypeInContext(lowering->context), "");
    return LLVMBuildBitCast(builder, element, lowering->word, "");
}

static LLVMValueRef describe_arguments(const struct lowering *lowering, LLVMValueRef call)
{
    struct weft_text types = {0};
    for (unsigned i = 1; i < LLVMGetNumArgOperands(call); i++) {
        struct weft_printf_type type = classify(LLVMGetOperand(call, i));
        weft_text_append(&types, &type, sizeof type);
    }
    struct weft_printf_type end = {WEFT_PRINTF_END, 0, 0};
    weft_text_append(&types, &end, sizeof end);
    LLVMValueRef bytes =
        LLVMConstStringInContext2(lowering->context, types.bytes, types.length, true);
    weft_text_free(&types);

    LLVMValueRef global = LLVMAddGlobalInAddressSpace(lowering->module, LLVMTypeOf(bytes),
                                                      "printf.types", WEFT_CONSTANT);
    LLVMSetInitializer(global, bytes);
    LLVMSetGlobalConstant(global, true);
    LLVMSetLinkage(global, LLVMPrivateLinkage);
    LLVMSetUnnamedAddress(global, LLVMGlobalUnnamedAddr);
    return global;
}

/* Leaves the builder before the call. */
static LLVMValueRef pack_arguments(const struct lowering *lowering, LLVMValueRef call)
{
    LLVMBuilderRef builder = lowering->builder;
    uint64_t count = 1;
    for (unsigned i = 1; i < LLVMGetNumArgOperands(call); i++)
        count += classify(LLVMGetOperand(call, i)).count;
    LLVMValueRef function = weft_function_of(call);
    LLVMPositionBuilderBefore(builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
    LLVMValueRef values =
        LLVMBuildAlloca(builder, LLVMArrayType2(lowering->word, count), "printf.values");

    LLVMPositionBuilderBefore(builder, call);
    uint64_t next = 0;
    for (unsigned i = 1; i < LLVMGetNumArgOperands(call); i++) {
        LLVMValueRef argument = LLVMGetOperand(call, i);
        struct weft_printf_type type = classify(argument);
        for (unsigned lane = 0; lane < type.count; lane++) {
            LLVMValueRef index = LLVMConstInt(lowering->word, next++, false);
            LLVMBuildStore(builder, packed_element(lowering, argument, type.kind, lane),
                           LLVMBuildInBoundsGEP2(builder, lowering->word, values, &index, 1, ""));
        }
    }
    return values;
}

static void lower_call(const struct lowering *lowering, LLVMValueRef call)
{
    LLVMBuilderRef builder = lowering->builder;
    LLVMValueRef values = pack_arguments(lowering, call);
    LLVMValueRef arguments[] = {
        LLVMBuildPointerCast(builder, LLVMGetOperand(call, 0), lowering->constant_pointer, ""),
        describe_arguments(lowering, call),
        values,
    };
    LLVMTypeRef parameters[] = {lowering->constant_pointer, lowering->constant_pointer,
                                LLVMTypeOf(values)};
    LLVMTypeRef type = LLVMFunctionType(LLVMTypeOf(call), parameters, 3, false);
    LLVMValueRef callee = LLVMGetNamedFunction(lowering->module, WEFT_PRINTF_SYMBOL);
    if (!callee)
        callee = LLVMAddFunction(lowering->module, WEFT_PRINTF_SYMBOL, type);
    LLVMReplaceAllUsesWith(call, LLVMBuildCall2(builder, type, callee, arguments, 3, ""));
    LLVMInstructionEraseFromParent(call);
}

static bool is_printf_call(LLVMValueRef user, LLVMValueRef function)
{
    return LLVMIsACallInst(user) && LLVMGetCalledValue(user) == function &&
           LLVMGetNumArgOperands(user) > 0 &&
           LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(user, 0))) == LLVMPointerTypeKind;
}

bool weft_lower_printf(struct weft_job *job)
{
    LLVMValueRef function = LLVMGetNamedFunction(job->module, "printf");
    if (!function || !LLVMIsDeclaration(function))
        return true;
    LLVMContextRef context = LLVMGetModuleContext(job->module);
    struct lowering lowering = {job->module, context, LLVMCreateBuilderInContext(context),
                                LLVMInt64TypeInContext(context),
                                LLVMPointerTypeInContext(context, WEFT_CONSTANT)};
    LLVMUseRef use;
    while ((use = LLVMGetFirstUse(function)) && is_printf_call(LLVMGetUser(use), function))
        lower_call(&lowering, LLVMGetUser(use));
    LLVMDisposeBuilder(lowering.builder);
    if (use) {
        weft_text_print(&job->log, "error: printf can only be called, and needs a format\n");
        return false;
    }
    LLVMDeleteFunction(function);
    return true;
}
