#include "compiler/transform/search.h"

#include "compiler/analysis/speculation.h"
#include "compiler/bridge/utilities.h"
#include "compiler/ir/build.h"
#include "compiler/lower/split.h"

enum { DEEPEST = 24 };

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

/* What all bits of a value are when no two varying integers are equal; else -1. It is only a bet.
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

static bool has_effect_in_loop(const struct weft_flow *flow)
{
    for (size_t i = 0; i < flow->block_count; i++)
        WEFT_EACH_INSTRUCTION (instruction, flow->blocks[i]->ref)
            if (flow->blocks[i]->loop->parent && weft_has_effect(instruction))
                return true;
    return false;
}

static void assume_outcome(const struct weft_builder *b, LLVMValueRef branch, bool outcome)
{
    LLVMValueRef marker = LLVMGetNamedFunction(b->module, WEFT_GIVE_UP_IF);
    if (!marker)
        marker = LLVMAddFunction(
            b->module, WEFT_GIVE_UP_IF,
            LLVMFunctionType(LLVMVoidTypeInContext(b->context), (LLVMTypeRef[]){b->i1}, 1, false));
    weft_build_before(b, branch);
    LLVMValueRef fails = LLVMGetCondition(branch);
    if (outcome)
        fails = LLVMBuildNot(b->ir, fails, "");
    weft_call(b, marker, &fails, 1);
    LLVMSetCondition(branch, weft_integer(b->i1, outcome));
}

static bool gives_up_before_any_effect(struct weft_flow *flow)
{
    struct weft_shapes shapes = {.request.flow = flow, .schedule = weft_schedule_create(flow)};
    weft_find_guessable(&shapes);
    struct weft_list all = weft_instructions(flow->function);
    for (size_t i = 0; i < all.count; i++)
        if (weft_calls(all.items[i], WEFT_GIVE_UP_IF) && !weft_map_get(&shapes.early, all.items[i]))
            return false;
    return true;
}

struct weft_flow *weft_cut_out_finds(const struct weft_job *job, const struct weft_shapes *across)
{
    const struct weft_flow *flow = across->request.flow;
    if (!has_effect_in_loop(flow))
        return NULL;
    LLVMValueRef copy = weft_llvm_clone_function(flow->function);
    LLVMSetLinkage(copy, LLVMInternalLinkage);
    struct weft_builder b;
    weft_builder_open(&b, job->module);
    LLVMBasicBlockRef twin = LLVMGetFirstBasicBlock(copy);
    WEFT_EACH_BLOCK (ref, flow->function) {
        const struct weft_block *block = weft_flow_block(flow, ref);
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(twin);
        twin = LLVMGetNextBasicBlock(twin);
        if (!block || !block->loop->parent || !across->schedule->divergent_branch[block->index] ||
            !weft_loop_holds(block->loop, block->successors.items[0]) ||
            !weft_loop_holds(block->loop, block->successors.items[1]))
            continue;
        int outcome = outcome_if_unequal(LLVMGetCondition(branch), DEEPEST);
        if (outcome >= 0)
            assume_outcome(&b, branch, outcome);
    }
    weft_builder_close(&b);
    weft_run_passes(job->machine, copy, "simplifycfg,adce");
    weft_canonicalise(job->machine, copy);
    struct weft_flow *cut = weft_find_flow(copy, true);
    return gives_up_before_any_effect(cut) ? cut : NULL;
}
