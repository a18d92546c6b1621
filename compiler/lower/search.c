/* A search runs a loop that has no effect until a test for equality succeeds, as in brute-force
 * hashing. This marks what follows such a test as rare, so that a speculative tile can leave it to
 * the fallback. Needs: canonical form. Keeps: all but branch weights. */
#include "compiler/analysis/effects.h"
#include "compiler/lower/lower.h"
#include "compiler/target/tuning.h"

static int outcome_if_unequal(LLVMValueRef value, unsigned depth);

static int outcome_of_comparison(LLVMValueRef test, unsigned depth)
{
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(test);
    LLVMValueRef right = LLVMGetOperand(test, 1);
    int64_t constant;
    /* Flags and remainders are often equal to a constant, so that counts only for other tests. */
    if (!LLVMIsConstant(right))
        return predicate == LLVMIntEQ ? 0 : predicate == LLVMIntNE ? 1 : -1;
    int bits = outcome_if_unequal(LLVMGetOperand(test, 0), depth);
    if (bits < 0 || !weft_constant_integer(right, &constant))
        return -1;
    switch (predicate) {
    case LLVMIntEQ: return -bits == constant;
    case LLVMIntNE: return -bits != constant;
    case LLVMIntSLT: return -bits < constant;
    case LLVMIntSGT: return -bits > constant;
    default: return -1;
    }
}

/* What all bits of a value are when no two varying integers are equal; else -1. It is only a
 * prediction.
 */
static int outcome_if_unequal(LLVMValueRef value, unsigned depth)
{
    if (!LLVMIsAInstruction(value) || !depth--)
        return -1;
    LLVMOpcode opcode = weft_opcode(value);
    if (opcode == LLVMICmp)
        return outcome_of_comparison(value, depth);
    if (opcode == LLVMFreeze || opcode == LLVMBitCast || opcode == LLVMSExt ||
        opcode == LLVMExtractElement || opcode == LLVMShuffleVector ||
        weft_calls(value, "llvm.vector.reduce."))
        return outcome_if_unequal(LLVMGetOperand(value, 0), depth);
    if (opcode != LLVMSelect && opcode != LLVMAnd && opcode != LLVMOr)
        return -1;
    int first = outcome_if_unequal(LLVMGetOperand(value, 0), depth);
    if (first < 0)
        return -1;
    int other =
        outcome_if_unequal(LLVMGetOperand(value, opcode == LLVMSelect ? 2 - first : 1), depth);
    return opcode == LLVMSelect || other == first ? other : -1;
}

static bool dominates_an_effect(const struct weft_flow *flow, const struct weft_block *top)
{
    for (size_t i = top->index; i < flow->block_count; i++) {
        if (i > top->index && flow->blocks[i]->dominator->index < top->index)
            break;
        WEFT_EACH_INSTRUCTION (instruction, flow->blocks[i]->ref)
            if (weft_has_effect(instruction))
                return true;
    }
    return false;
}

void weft_mark_matches_rare(LLVMValueRef body)
{
    const struct weft_flow *flow = weft_find_flow(body, false);
    struct weft_builder b;
    weft_builder_open(&b, LLVMGetGlobalParent(body));
    for (size_t i = 0; i < flow->block_count; i++) {
        const struct weft_block *block = flow->blocks[i];
        const struct weft_list *next = &block->successors;
        if (!block->loop->parent || next->count != 2 ||
            !weft_loop_holds(block->loop, next->items[0]) ||
            !weft_loop_holds(block->loop, next->items[1]))
            continue;
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block->ref);
        int outcome = outcome_if_unequal(LLVMGetCondition(branch), WEFT_DEEPEST_SEARCH);
        const struct weft_block *find = outcome < 0 ? NULL : next->items[outcome];
        if (find && find->predecessors.count == 1 && dominates_an_effect(flow, find))
            (outcome ? weft_expect_taken : weft_expect_not_taken)(&b, branch);
    }
    weft_builder_close(&b);
}
