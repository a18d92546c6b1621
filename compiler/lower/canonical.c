#include "compiler/lower/irreducible.h"
#include "compiler/lower/lower.h"

/* LLVM leaves the phi at a loop's exit when it hoists the value out of the loop. After a divergent
 * loop the value would then seem to vary. */
static void drop_exit_phis(LLVMBasicBlockRef block)
{
    for (LLVMValueRef phi; LLVMIsAPHINode(phi = LLVMGetFirstInstruction(block)) &&
                           LLVMCountIncoming(phi) == 1 && LLVMGetIncomingValue(phi, 0) != phi;)
        weft_replace(phi, LLVMGetIncomingValue(phi, 0));
}

void weft_canonicalise(const struct weft_machine *machine, LLVMValueRef function)
{
    struct weft_builder b;
    weft_builder_open(&b, LLVMGetGlobalParent(function));
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    WEFT_EACH_BLOCK (block, function) {
        drop_exit_phis(block);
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
