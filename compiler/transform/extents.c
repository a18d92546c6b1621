/* Where a region does nothing unless `id < 8`, as in a tree reduction, only those items run it, and
 * with no test. */
#include "compiler/analysis/effects.h"
#include "compiler/ir/sync.h"
#include "compiler/lower/lower.h"
#include "compiler/transform/transform.h"

/* Narrows the space to the items whose local ID is under the limit, if that is one. */
static bool limit_id(struct weft_iteration_space *space, LLVMValueRef id, int64_t limit)
{
    unsigned input = LLVMIsAArgument(id) ? weft_parameter_index(id) : 0;
    if (input < WEFT_IN_LOCAL_ID || input >= WEFT_IN_LOCAL_ID + 3 || limit < 1)
        return false;
    for (unsigned axis = space->merged; axis < 3; axis++) {
        if (!space->strides[axis][input] || !space->group[axis])
            continue;
        if (limit < space->group[axis])
            space->group[axis] = (uint32_t)limit;
        if (axis == 0)
            space->row = space->group[0];
        return true;
    }
    return false;
}

static bool limit_to_zero(struct weft_iteration_space *space, LLVMValueRef value)
{
    if (weft_opcode(value) != LLVMOr)
        return limit_id(space, value, 1);
    bool first = limit_to_zero(space, LLVMGetOperand(value, 0));
    return limit_to_zero(space, LLVMGetOperand(value, 1)) && first;
}

/* Only items for which the test has that outcome need to run. True if it has for all that are left.
 */
static bool narrow(struct weft_iteration_space *space, LLVMValueRef test, bool outcome)
{
    int64_t limit;
    if (weft_opcode(test) == (outcome ? LLVMAnd : LLVMOr)) {
        bool first = narrow(space, LLVMGetOperand(test, 0), outcome);
        return narrow(space, LLVMGetOperand(test, 1), outcome) && first;
    }
    if (!LLVMIsAICmpInst(test) || !weft_constant_integer(LLVMGetOperand(test, 1), &limit))
        return false;
    LLVMValueRef id = LLVMGetOperand(test, 0);
    switch (LLVMGetICmpPredicate(test)) {
    case LLVMIntEQ: return outcome && !limit && limit_to_zero(space, id);
    case LLVMIntNE: return !outcome && !limit && limit_to_zero(space, id);
    case LLVMIntULT:
    case LLVMIntSLT: return outcome && limit_id(space, id, limit);
    case LLVMIntUGT:
    case LLVMIntSGT: return !outcome && limit < INT32_MAX && limit_id(space, id, limit + 1);
    default: return false;
    }
}

void weft_narrow_extents(const struct weft_machine *machine, struct weft_region *region)
{
    const struct weft_block *entry = weft_find_flow(region->function, false)->blocks[0];
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(entry->ref);
    if (entry->successors.count != 2 || weft_block_has_effect(entry) ||
        weft_uses_sub_groups(region->function))
        return;
    bool outcome = !weft_reaches_effect(entry->successors.items[1]);
    if ((!outcome && weft_reaches_effect(entry->successors.items[0])) ||
        !narrow(&region->space, LLVMGetCondition(branch), outcome))
        return;
    LLVMSetCondition(branch, weft_integer(LLVMTypeOf(LLVMGetCondition(branch)), outcome));
    weft_run_passes(machine, region->function, "simplifycfg,adce");
    weft_canonicalise(machine, region->function);
}
