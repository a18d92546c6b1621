#include "compiler/transform/counters.h"

#include "compiler/analysis/steps.h"

LLVMValueRef weft_count_iterations(const struct weft_builder *b, const struct weft_loop *loop)
{
    LLVMBasicBlockRef from[] = {loop->header->dominator->ref, weft_loop_latch(loop)->ref};
    weft_build_before(b, LLVMGetFirstInstruction(loop->header->ref));
    LLVMValueRef iteration = LLVMBuildPhi(b->ir, b->i32, "iteration");
    weft_build_before(b, LLVMGetBasicBlockTerminator(from[1]));
    LLVMValueRef next = LLVMBuildNSWAdd(b->ir, iteration, weft_integer(b->i32, 1), "");
    LLVMAddIncoming(iteration, (LLVMValueRef[]){weft_integer(b->i32, 0), next}, from, 2);
    return iteration;
}

LLVMValueRef weft_first_value(const struct weft_loop *loop, LLVMValueRef phi)
{
    return LLVMGetIncomingValue(phi, LLVMGetIncomingBlock(phi, 0) == weft_loop_latch(loop)->ref);
}

LLVMValueRef weft_counter_at(const struct weft_builder *b, const struct weft_flow *flow,
                             const struct weft_loop *loop, LLVMValueRef phi, LLVMValueRef iteration)
{
    LLVMValueRef first = weft_first_value(loop, phi), step = weft_counter_step(flow, loop, phi);
    iteration = weft_resize(b, iteration, LLVMTypeOf(phi), true);
    if (step)
        return weft_binary(b, LLVMAdd, weft_binary(b, LLVMMul, iteration, step), first);
    return weft_is_shifting_phi(loop, phi) ? weft_binary(b, LLVMLShr, first, iteration) : NULL;
}
