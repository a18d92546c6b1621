/* Finds loops that wait for another work-item: those whose exit depends on an atomic or volatile
 * read, other than the kinds that make progress by themselves. */
#include "compiler/body.h"
#include "compiler/bridge/utilities.h"
#include "compiler/lower/primitives.h"
#include "compiler/regions/loops.h"

enum { SPINS = 64 };

static bool changes_in(const struct weft_flow *flow, const struct weft_loop *loop,
                       LLVMValueRef value)
{
    return LLVMIsAInstruction(value) && weft_loop_holds(loop, weft_block_of(flow, value));
}

static bool is_updated_twice(const struct weft_loop *loop, LLVMValueRef update)
{
    for (size_t i = 0; i < loop->blocks.count; i++)
        WEFT_EACH_INSTRUCTION (other, ((struct weft_block *)loop->blocks.items[i])->ref)
            if (other != update && LLVMIsAAtomicRMWInst(other) &&
                weft_address_of(other) == weft_address_of(update))
                return true;
    return false;
}

/* Taking tickets from a counter is no waiting, unless they are handed back. */
static bool polls(const struct weft_loop *loop, LLVMValueRef value)
{
    if (!weft_address_of(value) || weft_is_plain_access(value))
        return false;
    if (!LLVMIsAAtomicRMWInst(value))
        return true;
    LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(value);
    return (operation != LLVMAtomicRMWBinOpAdd && operation != LLVMAtomicRMWBinOpSub) ||
           LLVMIsNull(LLVMGetOperand(value, 1)) || is_updated_twice(loop, value);
}

/* Whether an operand of the exchange is computed from a value seen at the address that it tries.
 * Any other may be the same each time, as may one that only a test of that value changes. */
static bool follows_memory(const struct weft_flow *flow, const struct weft_loop *loop,
                           LLVMValueRef exchange, unsigned operand)
{
    struct weft_list work = {0};
    struct weft_map seen = {0};
    weft_list_add(&work, LLVMGetOperand(exchange, operand));
    while (work.count) {
        LLVMValueRef value = work.items[--work.count];
        if (!changes_in(flow, loop, value) || !weft_map_mark(&seen, value))
            continue;
        if (weft_address_of(value) == weft_address_of(exchange))
            return true;
        if (LLVMTypeOf(value) == LLVMInt1TypeInContext(LLVMGetTypeContext(LLVMTypeOf(value))))
            continue;
        for (unsigned i = 0; i < weft_operand_count(value); i++)
            weft_list_add(&work, LLVMGetOperand(value, i));
    }
    return false;
}

/* Retrying with the value just seen succeeds as soon as nobody interferes, unless the loop may
 * also go round without trying, as a semaphore's does. */
static bool retries(const struct weft_flow *flow, const struct weft_loop *loop, LLVMValueRef value)
{
    if (!LLVMIsAAtomicCmpXchgInst(value) || !follows_memory(flow, loop, value, 1) ||
        !follows_memory(flow, loop, value, 2))
        return false;
    const struct weft_block *home = weft_block_of(flow, value), *block = weft_loop_latch(loop);
    while (block != home && block != loop->header)
        block = block->dominator;
    return block == home || home->loop != loop;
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

bool weft_loop_waits(const struct weft_flow *flow, const struct weft_loop *loop)
{
    struct weft_list work = {0};
    struct weft_map seen = {0};
    bool waits = false, has_every_branch = false;
    add_branches(loop, true, &work);
    while (work.count) {
        LLVMValueRef value = work.items[--work.count];
        if (!changes_in(flow, loop, value) || !weft_map_mark(&seen, value))
            continue;
        if (retries(flow, loop, value))
            return false;
        waits |= polls(loop, value);
        if (LLVMIsAPHINode(value) && !has_every_branch) {
            const struct weft_block *block = weft_block_of(flow, value);
            has_every_branch = block != block->loop->header && LLVMCountIncoming(value) > 1;
            if (has_every_branch)
                add_branches(loop, false, &work);
        }
        for (unsigned i = 0; i < weft_operand_count(value); i++)
            weft_list_add(&work, LLVMGetOperand(value, i));
    }
    return waits;
}

bool weft_any_loop_waits(const struct weft_flow *flow)
{
    for (size_t i = 1; i < flow->loops.count; i++)
        if (weft_loop_waits(flow, flow->loops.items[i]))
            return true;
    return false;
}

void weft_add_yield(const struct weft_builder *b, const struct weft_loop *loop)
{
    LLVMBasicBlockRef header = loop->header->ref;
    LLVMValueRef first = LLVMGetFirstInstruction(header);
    while (LLVMIsAPHINode(first))
        first = LLVMGetNextInstruction(first);
    LLVMBasicBlockRef rest = weft_llvm_split_block(first);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(header));
    weft_build_in(b, header);
    LLVMValueRef spins = LLVMBuildPhi(b->ir, b->i32, "spins");
    LLVMValueRef more = weft_binary_constant(b, LLVMAdd, spins, 1), zero = weft_integer(b->i32, 0);
    LLVMBasicBlockRef preheader = loop->header->dominator->ref;
    WEFT_EACH_USE (use, LLVMBasicBlockAsValue(header)) {
        LLVMBasicBlockRef from = LLVMGetInstructionParent(LLVMGetUser(use));
        LLVMAddIncoming(spins, from == preheader ? &zero : &more, &from, 1);
    }
    LLVMBasicBlockRef yield = weft_new_block(b, "yield");
    LLVMBuildCondBr(
        b->ir,
        weft_compare_constant(b, LLVMIntNE, weft_binary_constant(b, LLVMAnd, more, SPINS - 1), 0),
        rest, yield);
    weft_build_in(b, yield);
    weft_mark_stop(b, WEFT_YIELD);
    LLVMBuildBr(b->ir, rest);
}
