#include "compiler/analysis/calls.h"

#include "compiler/analysis/shape.h"
#include "compiler/bridge/utilities.h"
#include "compiler/ir/sync.h"
#include "compiler/target/estimate.h"

bool weft_can_widen_callee(LLVMValueRef function)
{
    if (LLVMIsDeclaration(function) || weft_has_attribute(function, "cold"))
        return false;
    WEFT_EACH_BLOCK (block, function)
        WEFT_EACH_INSTRUCTION (instruction, block)
            if (LLVMIsAAllocaInst(instruction) ||
                (weft_llvm_may_write(instruction) && !weft_is_hint(instruction)))
                return false;
    return true;
}

bool weft_is_called_per_lane(LLVMValueRef instruction)
{
    return weft_callee(instruction) && !LLVMIsAIntrinsicInst(instruction) &&
           !weft_calls(instruction, WEFT_RSQRT_ESTIMATE) && !weft_calls(instruction, "weft.") &&
           !weft_is_sub_group_call(instruction) && !weft_can_widen_callee(weft_callee(instruction));
}
