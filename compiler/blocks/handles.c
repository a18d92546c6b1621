/* Clang compares queues and events as it would pointers, which for their opaque types is invalid
 * IR. This has the built-in library turn each into a number first. */
#include "compiler/blocks/blocks.h"
#include "compiler/ir/inspect.h"

#include <llvm-c/Core.h>
#include <string.h>

static LLVMValueRef number_of(LLVMModuleRef module, LLVMBuilderRef builder, LLVMValueRef handle)
{
    LLVMTypeRef opaque = LLVMTypeOf(handle);
    bool is_queue = strcmp(LLVMGetTargetExtTypeName(opaque), "spirv.Queue") == 0;
    const char *name = is_queue ? "__weft_queue_number" : "__weft_event_number";
    LLVMTypeRef type =
        LLVMFunctionType(LLVMInt64TypeInContext(LLVMGetModuleContext(module)), &opaque, 1, false);
    LLVMValueRef function = LLVMGetNamedFunction(module, name);
    if (!function)
        function = LLVMAddFunction(module, name, type);
    return LLVMBuildCall2(builder, type, function, &handle, 1, "");
}

static void repair_block(LLVMModuleRef module, LLVMBuilderRef builder, LLVMBasicBlockRef block)
{
    WEFT_EACH_INSTRUCTION (at, block) {
        if (!LLVMIsAICmpInst(at) ||
            LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(at, 0))) != LLVMTargetExtTypeKind)
            continue;
        LLVMPositionBuilderBefore(builder, at);
        for (unsigned i = 0; i < 2; i++)
            LLVMSetOperand(at, i, number_of(module, builder, LLVMGetOperand(at, i)));
    }
}

void weft_repair_handle_comparisons(LLVMModuleRef module)
{
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
    WEFT_EACH_FUNCTION (function, module)
        WEFT_EACH_BLOCK (block, function)
            repair_block(module, builder, block);
    LLVMDisposeBuilder(builder);
}
