#include "compiler/analysis/runs.h"

#include "compiler/analysis/steps.h"
#include "compiler/bridge/utilities.h"
#include "compiler/target/tuning.h"

struct run {
    LLVMTargetDataRef layout;
    const struct weft_flow *flow;
    const struct weft_loop *loop;
};

static bool is_inside(const struct run *r, LLVMValueRef value)
{
    return LLVMIsAInstruction(value) && LLVMGetInstructionParent(value) == r->loop->header->ref;
}

static bool counts(const struct run *r, LLVMValueRef phi)
{
    return weft_step_in_loop(r->flow, r->loop, phi) > 0;
}

/* Whether a value comes from counters alone. */
static bool is_counted(const struct run *r, LLVMValueRef value, unsigned depth)
{
    if (!is_inside(r, value))
        return true;
    if (LLVMIsAPHINode(value))
        return counts(r, value);
    if (!depth || weft_address_of(value))
        return false;
    for (unsigned i = 0; i < weft_operand_count(value); i++)
        if (!is_counted(r, LLVMGetOperand(value, i), depth - 1))
            return false;
    return true;
}

/* A sum of floats keeps its order, unless the build allows otherwise. */
static bool reduces(const struct run *r, LLVMValueRef phi)
{
    LLVMValueRef next = weft_phi_value_from(phi, r->loop->header->ref);
    WEFT_EACH_USE (use, phi)
        if (LLVMGetUser(use) != next)
            return false;
    if (!is_inside(r, next) || !LLVMCanValueUseFastMathFlags(next))
        return is_inside(r, next);
    return LLVMGetFastMathFlags(next) & LLVMFastMathAllowReassoc;
}

static bool suits(const struct run *r, LLVMValueRef value)
{
    if (weft_is_vector(LLVMTypeOf(value)))
        return false;
    if (LLVMIsAPHINode(value))
        return counts(r, value) || reduces(r, value);
    if (LLVMIsACallInst(value))
        return LLVMIsAIntrinsicInst(value) &&
               weft_llvm_intrinsic_widens(LLVMGetIntrinsicID(weft_callee(value)));
    if (LLVMIsABranchInst(value))
        return LLVMIsConditional(value) && is_counted(r, LLVMGetCondition(value), 4);
    LLVMValueRef address = weft_address_of(value);
    if (!address)
        return true;
    LLVMTypeRef type = weft_accessed_type(value);
    double step = weft_step_in_loop(r->flow, r->loop, address);
    return weft_is_plain_access(value) && !weft_part_count(type) && is_counted(r, address, 8) &&
           (step == (double)LLVMStoreSizeOfType(r->layout, type) ||
            (!is_inside(r, address) && LLVMIsALoadInst(value)));
}

bool weft_loop_is_run(LLVMTargetDataRef layout, const struct weft_flow *flow,
                      const struct weft_loop *loop)
{
    if (!loop->parent || loop->blocks.count > 1 || (loop->trips && loop->trips < WEFT_USUAL_TRIPS))
        return false;
    const struct run r = {layout, flow, loop};
    size_t size = 0, accesses = 0;
    WEFT_EACH_INSTRUCTION (value, loop->header->ref) {
        if (++size > 2UL * WEFT_LARGEST_SMALL_LOOP || !suits(&r, value))
            return false;
        accesses += weft_address_of(value) && is_inside(&r, weft_address_of(value));
    }
    return accesses;
}
