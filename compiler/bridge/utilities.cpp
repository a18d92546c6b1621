#include "compiler/bridge/utilities.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/ProfDataUtils.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

using namespace llvm;

static LLVMBasicBlockRef header_of(const Loop *loop)
{
    return loop ? wrap(loop->getHeader()) : nullptr;
}

size_t weft_llvm_describe_blocks(LLVMValueRef function, bool count_trips, weft_llvm_block *blocks)
{
    Function &f = *unwrap<Function>(function);
    DominatorTree dominators(f);
    LoopInfo loops(dominators);
    size_t count = 0;
    for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&f)) {
        DomTreeNode *above = dominators.getNode(block)->getIDom();
        Loop *loop = loops.getLoopFor(block);
        blocks[count++] = {wrap(block),
                           above ? wrap(above->getBlock()) : nullptr,
                           header_of(loop),
                           header_of(loop ? loop->getParentLoop() : nullptr),
                           0,
                           0};
    }
    if (count_trips && !loops.empty()) {
        TargetLibraryInfoImpl table(f.getParent()->getTargetTriple());
        TargetLibraryInfo library(table);
        AssumptionCache assumptions(f);
        ScalarEvolution evolution(f, library, assumptions, dominators, loops);
        for (size_t i = 0; i < count; i++) {
            if (blocks[i].loop != blocks[i].block)
                continue;
            Loop *loop = loops.getLoopFor(unwrap(blocks[i].block));
            blocks[i].trips = evolution.getSmallConstantTripCount(loop);
            blocks[i].most_trips = evolution.getSmallConstantMaxTripCount(loop);
        }
    }
    return count;
}

bool weft_llvm_gep_offset(LLVMValueRef gep, weft_llvm_offset *offset)
{
    auto *instruction = unwrap<GetElementPtrInst>(gep);
    SmallMapVector<Value *, APInt, 4> terms;
    APInt constant(64, 0);
    if (instruction->getType()->isVectorTy() ||
        !instruction->collectOffset(instruction->getDataLayout(), 64, terms, constant) ||
        terms.size() > WEFT_MAX_OFFSET_TERMS)
        return false;
    offset->constant = constant.getSExtValue();
    offset->count = 0;
    for (auto &[index, scale] : terms) {
        offset->indices[offset->count] = wrap(index);
        offset->scales[offset->count++] = scale.getSExtValue();
    }
    return true;
}

bool weft_llvm_is_speculatable(LLVMValueRef instruction)
{
    return isSafeToSpeculativelyExecute(unwrap<Instruction>(instruction));
}

bool weft_llvm_is_non_negative(LLVMValueRef instruction, unsigned operand)
{
    auto *user = unwrap<Instruction>(instruction);
    return isKnownNonNegative(user->getOperand(operand), SimplifyQuery(user->getDataLayout()));
}

uint64_t weft_llvm_greatest_value(LLVMModuleRef module, LLVMValueRef value)
{
    return computeKnownBits(unwrap(value), unwrap(module)->getDataLayout())
        .getMaxValue()
        .getZExtValue();
}

bool weft_llvm_is_disjoint(LLVMValueRef instruction)
{
    auto *bits = unwrap<PossiblyDisjointInst>(instruction);
    return bits->isDisjoint() || haveNoCommonBitsSet(bits->getOperand(0), bits->getOperand(1),
                                                     SimplifyQuery(bits->getDataLayout()));
}

int weft_llvm_rare_successor(LLVMValueRef branch)
{
    uint64_t first, second;
    if (!isa<BranchInst>(unwrap(branch)) ||
        !extractBranchWeights(*unwrap<Instruction>(branch), first, second))
        return -1;
    return first >= 100 * second ? 1 : second >= 100 * first ? 0 : -1;
}

bool weft_llvm_may_write(LLVMValueRef instruction)
{
    return unwrap<Instruction>(instruction)->mayWriteToMemory();
}

bool weft_llvm_may_read(LLVMValueRef instruction)
{
    return unwrap<Instruction>(instruction)->mayReadFromMemory();
}

bool weft_llvm_is_signed_exact_trunc(LLVMValueRef instruction)
{
    return unwrap<TruncInst>(instruction)->hasNoSignedWrap();
}

bool weft_llvm_intrinsic_widens(unsigned intrinsic)
{
    return isTriviallyVectorizable(intrinsic);
}

bool weft_llvm_intrinsic_keeps_scalar(unsigned intrinsic, unsigned argument)
{
    return isVectorIntrinsicWithScalarOpAtArg(intrinsic, argument, nullptr);
}

bool weft_llvm_intrinsic_is_overloaded_at(unsigned intrinsic, int argument)
{
    return isVectorIntrinsicWithOverloadTypeAtArg(intrinsic, argument, nullptr);
}

void weft_llvm_set_switch(const char *name, bool on)
{
    /* Some options overrule the CPU's own default only if they have a place on the command line. */
    cl::getRegisteredOptions().lookup(name)->addOccurrence(on ? 0 : 1, name, on ? "true" : "false");
}

void weft_llvm_drop_finite_flags(LLVMValueRef instruction)
{
    unwrap<Instruction>(instruction)->setHasNoNaNs(false);
    unwrap<Instruction>(instruction)->setHasNoInfs(false);
}

LLVMBasicBlockRef weft_llvm_split_block(LLVMValueRef instruction)
{
    auto *first = unwrap<Instruction>(instruction);
    return wrap(first->getParent()->splitBasicBlock(first));
}

LLVMBasicBlockRef weft_llvm_split_edge(LLVMBasicBlockRef from, LLVMBasicBlockRef to)
{
    return wrap(SplitBlockPredecessors(unwrap(to), {unwrap(from)}, ""));
}

void weft_llvm_move_before(LLVMValueRef instruction, LLVMValueRef position)
{
    unwrap<Instruction>(instruction)->moveBefore(unwrap<Instruction>(position)->getIterator());
}

void weft_llvm_move_body(LLVMValueRef from, LLVMValueRef to)
{
    Function *source = unwrap<Function>(from), *target = unwrap<Function>(to);
    target->splice(target->end(), source);
    target->setSubprogram(source->getSubprogram());
    source->setSubprogram(nullptr);
}

LLVMValueRef weft_llvm_clone_function(LLVMValueRef function)
{
    ValueToValueMapTy map;
    return wrap(CloneFunction(unwrap<Function>(function), map));
}

void weft_llvm_lower_atomic(LLVMValueRef instruction)
{
    if (auto *exchange = dyn_cast<AtomicCmpXchgInst>(unwrap(instruction)))
        lowerAtomicCmpXchgInst(exchange);
    else
        lowerAtomicRMWInst(unwrap<AtomicRMWInst>(instruction));
}

void weft_llvm_delete_if_dead(LLVMValueRef value)
{
    RecursivelyDeleteTriviallyDeadInstructions(unwrap(value));
}

void weft_llvm_drop_debug_records(LLVMValueRef instruction)
{
    unwrap<Instruction>(instruction)->dropDbgRecords();
}

struct weft_llvm_cloner {
    ValueToValueMapTy map;
};

weft_cloner weft_llvm_cloner_create(void)
{
    return new weft_llvm_cloner;
}

void weft_llvm_cloner_replace(weft_cloner cloner, LLVMValueRef from, LLVMValueRef to)
{
    cloner->map[unwrap(from)] = unwrap(to);
}

void weft_llvm_cloner_copy(weft_cloner cloner, LLVMBasicBlockRef const *blocks, size_t count,
                           LLVMValueRef function)
{
    SmallVector<BasicBlock *> copies;
    SmallPtrSet<const BasicBlock *, 32> originals;
    for (size_t i = 0; i < count; i++) {
        BasicBlock *block = unwrap(blocks[i]);
        copies.push_back(CloneBasicBlock(block, cloner->map, "", unwrap<Function>(function)));
        cloner->map.insert({block, copies.back()});
        originals.insert(block);
    }
    for (BasicBlock *copy : copies)
        for (PHINode &phi : copy->phis())
            phi.removeIncomingValueIf(
                [&](unsigned i) { return !originals.contains(phi.getIncomingBlock(i)); }, false);
    remapInstructionsInBlocks(copies, cloner->map);
}

LLVMValueRef weft_llvm_cloner_find(weft_cloner cloner, LLVMValueRef original)
{
    return wrap(cloner->map.lookup(unwrap(original)));
}

LLVMBasicBlockRef weft_llvm_cloner_find_block(weft_cloner cloner, LLVMBasicBlockRef original)
{
    return wrap(cast<BasicBlock>(cloner->map.lookup(unwrap(original))));
}

void weft_llvm_cloner_destroy(weft_cloner cloner)
{
    delete cloner;
}
