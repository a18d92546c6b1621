/* Takes the addresses of code out of a program: that of a block's kernel becomes its index, and
 * that of its function, which every call names directly, becomes null. So a kernel does not reach
 * the blocks that it enqueues, and a block that enqueues itself is no recursion. */
#include "compiler/blocks/blocks.h"

#include "abi/binary.h"
#include "compiler/program/values.h"

/* Clang names a block's function and its kernel so, and SPIR-V keeps the names. */
#define BLOCK_NAME_PART "_block_invoke"

static bool is_cast(LLVMValueRef user)
{
    if (LLVMIsAConstantExpr(user))
        return LLVMGetTypeKind(LLVMTypeOf(user)) == LLVMPointerTypeKind;
    return LLVMIsAAddrSpaceCastInst(user);
}

bool weft_is_hidden_kernel(LLVMValueRef kernel)
{
    const char *name = weft_name(kernel);
    return strcmp(name, WEFT_INITIALISER_KERNEL) == 0 ||
           (strncmp(name, "__", 2) == 0 && strstr(name, BLOCK_NAME_PART)) ||
           !weft_global_metadata(kernel, "kernel_arg_type");
}

void weft_keep_blocks_private(LLVMModuleRef module)
{
    WEFT_EACH_FUNCTION (function, module)
        if (weft_is_kernel(function) && weft_is_hidden_kernel(function))
            LLVMSetLinkage(function, LLVMInternalLinkage);
}

/* An address is a generic pointer, so it is always taken by a cast. */
static void replace_address(LLVMValueRef function, uint64_t number)
{
    LLVMTypeRef word = LLVMInt64TypeInContext(LLVMGetValueContext(function));
    for (LLVMUseRef use = LLVMGetFirstUse(function), next; use; use = next) {
        next = LLVMGetNextUse(use);
        LLVMValueRef user = LLVMGetUser(use);
        if (!is_cast(user))
            continue;
        LLVMReplaceAllUsesWith(
            user, LLVMConstIntToPtr(LLVMConstInt(word, number, false), LLVMTypeOf(user)));
        if (LLVMIsAInstruction(user))
            LLVMInstructionEraseFromParent(user);
    }
}

void weft_number_blocks(LLVMModuleRef module)
{
    uint64_t index = 0;
    WEFT_EACH_FUNCTION (function, module) {
        if (weft_is_kernel(function) && weft_is_hidden_kernel(function))
            replace_address(function, index++);
        else if (strstr(weft_name(function), BLOCK_NAME_PART))
            replace_address(function, 0);
    }
}
