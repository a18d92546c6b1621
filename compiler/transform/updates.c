/* Makes a scattered `a[i] += x` one operation, which each lane then does in memory. It becomes a
 * single-thread atomic, which a tile repeats for each lane and the back end makes plain again. */
#include "compiler/analysis/walks.h"
#include "compiler/bridge/utilities.h"
#include "compiler/target/tuning.h"
#include "compiler/transform/transform.h"

static const struct update {
    LLVMOpcode opcode;
    LLVMAtomicRMWBinOp operation;
    bool commutes;
} updates[] = {
    {LLVMAdd, LLVMAtomicRMWBinOpAdd, true},    {LLVMSub, LLVMAtomicRMWBinOpSub, false},
    {LLVMAnd, LLVMAtomicRMWBinOpAnd, true},    {LLVMOr, LLVMAtomicRMWBinOpOr, true},
    {LLVMXor, LLVMAtomicRMWBinOpXor, true},    {LLVMFAdd, LLVMAtomicRMWBinOpFAdd, true},
    {LLVMFSub, LLVMAtomicRMWBinOpFSub, false},
};

static bool reads_what_it_replaces(LLVMValueRef load, LLVMValueRef store)
{
    if (!LLVMIsALoadInst(load) || !weft_is_plain_access(load) || !weft_only_user(load) ||
        weft_address_of(load) != weft_address_of(store))
        return false;
    LLVMValueRef between = load;
    for (unsigned i = 0; i < WEFT_FURTHEST_MOVE && between && !weft_llvm_may_write(between); i++)
        between = LLVMGetNextInstruction(between);
    return between == store;
}

static void fuse(const struct weft_builder *b, LLVMValueRef store, const struct update *update)
{
    LLVMValueRef value = LLVMGetOperand(store, 0);
    for (unsigned side = 0; side <= update->commutes; side++) {
        LLVMValueRef load = LLVMGetOperand(value, side);
        if (!reads_what_it_replaces(load, store))
            continue;
        weft_build_before(b, store);
        LLVMValueRef fused =
            LLVMBuildAtomicRMW(b->ir, update->operation, weft_address_of(store),
                               LLVMGetOperand(value, !side), LLVMAtomicOrderingMonotonic, true);
        weft_copy_alias_tag(store, fused);
        LLVMInstructionEraseFromParent(store);
        LLVMInstructionEraseFromParent(value);
        LLVMInstructionEraseFromParent(load);
        return;
    }
}

void weft_fuse_updates(const struct weft_shapes *along)
{
    struct weft_builder b;
    weft_builder_open(&b, LLVMGetGlobalParent(along->request.subject.flow->function));
    struct weft_list all = weft_instructions(along->request.subject.flow->function);
    for (size_t i = 0; i < all.count; i++) {
        LLVMValueRef store = all.items[i];
        if (!LLVMIsAStoreInst(store) || !weft_is_plain_access(store) ||
            !weft_is_scattered(along, store))
            continue;
        LLVMValueRef value = LLVMGetOperand(store, 0);
        LLVMOpcode opcode = weft_opcode(value);
        unsigned bits = LLVMSizeOfTypeInBits(b.layout, LLVMTypeOf(value));
        if (weft_part_count(LLVMTypeOf(value)) || bits < 8 || bits > 64 || bits & (bits - 1) ||
            !weft_only_user(value))
            continue;
        for (size_t k = 0; k < WEFT_COUNT(updates); k++)
            if (updates[k].opcode == opcode)
                fuse(&b, store, &updates[k]);
    }
    weft_builder_close(&b);
}
