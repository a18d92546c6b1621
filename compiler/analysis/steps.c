#include "compiler/analysis/steps.h"

#include "compiler/bridge/utilities.h"
#include "compiler/target/tuning.h"

#include <math.h>

struct search {
    const struct weft_flow *flow;
    const struct weft_loop *loop;
};

static bool is_inside(const struct search *s, LLVMValueRef value)
{
    return weft_is_in_loop(s->flow, s->loop, value);
}

/* An unknown amount is taken for the size of a row or a grid. */
static double magnitude(LLVMValueRef value)
{
    int64_t constant;
    return weft_constant_integer(value, &constant) ? fabs((double)constant) : WEFT_USUAL_SIZE;
}

static double step_of_phi(const struct search *s, LLVMValueRef phi)
{
    if (weft_block_of(s->flow, phi) != s->loop->header)
        return 0;
    LLVMValueRef next = weft_phi_value_from(phi, weft_loop_latch(s->loop)->ref);
    struct weft_llvm_offset offset;
    if (LLVMIsAGetElementPtrInst(next) && weft_llvm_gep_offset(next, &offset))
        return offset.count ? WEFT_USUAL_SIZE : fabs((double)offset.constant);
    if (weft_opcode(next) != LLVMAdd)
        return 0;
    LLVMValueRef added = LLVMGetOperand(next, LLVMGetOperand(next, 0) == phi);
    return is_inside(s, added) ? 0 : magnitude(added);
}

static double step_of(const struct search *s, LLVMValueRef value, unsigned depth)
{
    if (!is_inside(s, value) || !depth--)
        return 0;
    if (LLVMIsAPHINode(value))
        return step_of_phi(s, value);
    struct weft_llvm_offset offset;
    if (LLVMIsAGetElementPtrInst(value) && weft_llvm_gep_offset(value, &offset)) {
        double step = step_of(s, LLVMGetOperand(value, 0), depth);
        for (unsigned i = 0; i < offset.count; i++)
            step += step_of(s, offset.indices[i], depth) * fabs((double)offset.scales[i]);
        return step;
    }
    if (LLVMIsACastInst(value))
        return step_of(s, LLVMGetOperand(value, 0), depth);
    if (!LLVMIsABinaryOperator(value))
        return 0;
    LLVMValueRef left = LLVMGetOperand(value, 0), right = LLVMGetOperand(value, 1);
    switch (weft_opcode(value)) {
    case LLVMMul:
        return step_of(s, left, depth) * magnitude(right) +
               step_of(s, right, depth) * magnitude(left);
    case LLVMShl: return step_of(s, left, depth) * exp2(fmin(magnitude(right), 32));
    default: return step_of(s, left, depth) + step_of(s, right, depth);
    }
}

double weft_step_in_loop(const struct weft_flow *flow, const struct weft_loop *loop,
                         LLVMValueRef value)
{
    return step_of(&(struct search){flow, loop}, value, WEFT_SHALLOW_SEARCH);
}

/* A bound that is not the type's own is likely to be reached. */
unsigned weft_likely_trips(const struct weft_loop *loop)
{
    return loop->trips                                         ? loop->trips
           : loop->most_trips && loop->most_trips < UINT16_MAX ? loop->most_trips
                                                               : WEFT_USUAL_TRIPS;
}

LLVMValueRef weft_counter_step(const struct weft_flow *flow, const struct weft_loop *loop,
                               LLVMValueRef phi)
{
    if (weft_block_of(flow, phi) != loop->header)
        return NULL;
    LLVMValueRef next = weft_phi_value_from(phi, weft_loop_latch(loop)->ref);
    for (unsigned i = 0; weft_opcode(next) == LLVMAdd && i < 2; i++)
        if (LLVMGetOperand(next, i) == phi &&
            !weft_is_in_loop(flow, loop, LLVMGetOperand(next, !i)))
            return LLVMGetOperand(next, !i);
    return NULL;
}

bool weft_is_shifting_phi(const struct weft_loop *loop, LLVMValueRef phi)
{
    LLVMValueRef next = weft_phi_value_from(phi, weft_loop_latch(loop)->ref);
    int64_t by;
    return weft_opcode(next) == LLVMLShr && LLVMGetOperand(next, 0) == phi &&
           weft_constant_integer(LLVMGetOperand(next, 1), &by) && by == 1 && loop->trips &&
           loop->trips <= LLVMGetIntTypeWidth(LLVMTypeOf(phi));
}
