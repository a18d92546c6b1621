#include "compiler/analysis/waits.h"

#include "abi/launch.h"
#include "compiler/analysis/aliasing.h"
#include "compiler/bridge/utilities.h"
#include "compiler/ir/inputs.h"
#include "compiler/ir/origin.h"
#include "compiler/ir/sync.h"

/* Whether later loads must see other work-items' stores. After a relaxed atomic they need not. */
static bool orders_memory(LLVMValueRef instruction)
{
    if (LLVMIsAAtomicCmpXchgInst(instruction))
        return LLVMGetCmpXchgSuccessOrdering(instruction) > LLVMAtomicOrderingMonotonic;
    if (weft_address_of(instruction))
        return LLVMGetOrdering(instruction) > LLVMAtomicOrderingMonotonic;
    return weft_llvm_may_write(instruction);
}

bool weft_function_polls(LLVMValueRef function, struct weft_map *known)
{
    bool *polls = weft_map_get(known, function);
    if (polls)
        return *polls;
    weft_map_put(known, function, polls = WEFT_NEW(bool, 1));
    WEFT_EACH_BLOCK (block, function)
        WEFT_EACH_INSTRUCTION (instruction, block)
            *polls = *polls || weft_polls(instruction, known);
    return *polls;
}

bool weft_polls(LLVMValueRef instruction, struct weft_map *known)
{
    if (LLVMIsAMemIntrinsic(instruction))
        return !LLVMIsAMemSetInst(instruction) && !LLVMIsNull(LLVMGetOperand(instruction, 3)) &&
               weft_origin_of(LLVMGetOperand(instruction, 1)).space != WEFT_PRIVATE;
    /* After a fence, even plain loads must see other work-items' stores. */
    if (LLVMIsAFenceInst(instruction) || weft_calls(instruction, WEFT_SUB_GROUP_BARRIER))
        return true;
    if (weft_callee(instruction))
        return weft_function_polls(weft_callee(instruction), known);
    LLVMValueRef address = weft_address_of(instruction);
    return address && !weft_is_plain_access(instruction) && !LLVMIsAStoreInst(instruction) &&
           (LLVMGetFirstUse(instruction) || orders_memory(instruction)) &&
           weft_origin_of(address).space != WEFT_PRIVATE;
}

static void add_branches(const struct weft_loop *loop, bool exits_only, struct weft_list *work)
{
    for (size_t i = 0; i < loop->blocks.count; i++) {
        const struct weft_block *block = loop->blocks.items[i];
        for (size_t k = 0; k < block->successors.count; k++)
            if (!exits_only || !weft_loop_holds(loop, block->successors.items[k]))
                weft_list_add(work, LLVMGetBasicBlockTerminator(block->ref));
    }
}

/* Whether a branch inside the loop can decide which exit test is made, or which value a phi takes.
 */
static bool depends_on_path(const struct weft_flow *flow, const struct weft_loop *loop,
                            LLVMValueRef value)
{
    const struct weft_block *block = weft_block_of(flow, value);
    if (LLVMIsAPHINode(value))
        return LLVMCountIncoming(value) > (block == loop->header ? 2U : 1U);
    if (!LLVMIsATerminatorInst(value))
        return false;
    const struct weft_block *passed = weft_loop_latch(loop);
    while (passed != block && passed != loop->header)
        passed = passed->dominator;
    return passed != block || loop->header->predecessors.count > 2;
}

/* The reads of memory inside the loop that decide when it ends. */
static struct weft_list find_deciding_reads(const struct weft_flow *flow,
                                            const struct weft_loop *loop)
{
    struct weft_list work = {0}, reads = {0};
    struct weft_map seen = {0};
    bool has_every_branch = false;
    add_branches(loop, true, &work);
    while (work.count) {
        LLVMValueRef value = work.items[--work.count];
        if (!weft_is_in_loop(flow, loop, value) || !weft_map_mark(&seen, value))
            continue;
        if (weft_llvm_may_read(value))
            weft_list_add(&reads, value);
        if (!has_every_branch && depends_on_path(flow, loop, value)) {
            has_every_branch = true;
            add_branches(loop, false, &work);
        }
        for (unsigned i = 0; i < weft_operand_count(value); i++)
            weft_list_add(&work, LLVMGetOperand(value, i));
    }
    return reads;
}

/* Whether the access, or another at its address, takes a ticket or retries with what it last saw.
 * This is only a prediction. */
static bool advances_itself(LLVMValueRef access)
{
    LLVMValueRef address = weft_address_of(access);
    if (LLVMIsAAtomicRMWInst(access))
        return (LLVMGetAtomicRMWBinOp(access) == LLVMAtomicRMWBinOpAdd ||
                LLVMGetAtomicRMWBinOp(access) == LLVMAtomicRMWBinOpSub) &&
               !LLVMIsNull(LLVMGetOperand(access, 1));
    WEFT_EACH_USE (use, address)
        if (LLVMIsAAtomicCmpXchgInst(LLVMGetUser(use)) &&
            LLVMIsAInstruction(LLVMGetOperand(LLVMGetUser(use), 1)))
            return true;
    return false;
}

static bool loop_polls(const struct weft_loop *loop, struct weft_map *known)
{
    for (size_t i = 0; i < loop->blocks.count; i++)
        WEFT_EACH_INSTRUCTION (instruction, ((struct weft_block *)loop->blocks.items[i])->ref)
            if (weft_polls(instruction, known))
                return true;
    return false;
}

/* Whether the reads are of objects that the kernel leaves alone, as a loop's bound may be. LLVM is
 * then free to make them once. */
static bool are_invariant(const struct weft_flow *flow, const struct weft_loop *loop,
                          const struct weft_list *reads)
{
    /* A callee cannot see what its callers write. */
    if (LLVMCountParams(flow->function) < WEFT_IN_ARGUMENTS ||
        !weft_is_declared(LLVMGetParam(flow->function, WEFT_IN_TILE_BLOCK), WEFT_ORIGIN_SCRATCH))
        return false;
    struct weft_map known = {0};
    weft_objects read = 0;
    for (size_t i = 0; i < reads->count; i++) {
        if (!weft_is_plain_access(reads->items[i]) ||
            weft_origin_of(weft_address_of(reads->items[i])).space != WEFT_GLOBAL)
            return false;
        read |= weft_touched_by(reads->items[i], &known).read;
    }
    for (size_t i = 0; i < flow->block_count; i++)
        WEFT_EACH_INSTRUCTION (value, flow->blocks[i]->ref)
            if (read & weft_touched_by(value, &known).written ||
                (weft_loop_holds(loop, flow->blocks[i]) && orders_memory(value)))
                return false;
    return true;
}

enum weft_waiting weft_loop_waiting(const struct weft_flow *flow, const struct weft_loop *loop,
                                    struct weft_map *known)
{
    if (!loop_polls(loop, known))
        return WEFT_NEVER_WAITS;
    struct weft_list reads = find_deciding_reads(flow, loop);
    for (size_t i = 0; i < reads.count; i++)
        if (weft_address_of(reads.items[i]) && weft_polls(reads.items[i], known) &&
            !advances_itself(reads.items[i]))
            return WEFT_LIKELY_WAITS;
    return !loop->exits.count || (reads.count && !are_invariant(flow, loop, &reads))
               ? WEFT_MAY_WAIT
               : WEFT_NEVER_WAITS;
}

uint32_t weft_find_traits(LLVMModuleRef module)
{
    uint32_t traits = 0;
    WEFT_EACH_FUNCTION (function, module) {
        if (LLVMIsDeclaration(function))
            continue;
        const struct weft_flow *flow = weft_find_flow(function, true);
        for (size_t i = 1; i < flow->loops.count; i++)
            if (!((struct weft_loop *)flow->loops.items[i])->trips)
                traits |= WEFT_TRAIT_UNBOUNDED;
        if (weft_may_wait(function))
            traits |= WEFT_TRAIT_MAY_WAIT;
    }
    return traits;
}
