#include "compiler/lower/irreducible.h"
#include "compiler/lower/lower.h"

void weft_canonicalise(const struct weft_machine *machine, LLVMValueRef function)
{
    struct weft_builder b;
    weft_builder_open(&b, LLVMGetGlobalParent(function));
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    WEFT_EACH_BLOCK (block, function) {
        LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
        if (weft_opcode(last) != LLVMUnreachable)
            continue;
        LLVMInstructionEraseFromParent(last);
        weft_build_in(&b, block);
        LLVMBuildRet(b.ir, LLVMTypeIsSized(result) ? LLVMGetPoison(result) : NULL);
    }
    weft_builder_close(&b);
    weft_make_reducible(function);
    weft_run_passes(machine, function,
                    "lower-switch,unreachableblockelim,mergereturn,loop-simplify,lcssa");
}
