/* Finds loops that wait for another work-item: those whose exit depends on an atomic or volatile
 * read, other than the kinds that make progress by themselves. */
#include "compiler/body.h"
#include "compiler/bridge/utilities.h"
#include "compiler/lower/primitives.h"
#include "compiler/transform/loops.h"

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

static LLVMValueRef without_casts(LLVMValueRef value)
{
    while (LLVMIsABitCastInst(value) || LLVMIsAFreezeInst(value))
        value = LLVMGetOperand(value, 0);
    return value;
}

enum part { OLD_VALUE, SUCCESS };

/* The exchange of whose result the value is that part, or NULL. */
static LLVMValueRef exchange_behind(LLVMValueRef value, enum part part)
{
    value = without_casts(value);
    if (!LLVMIsAExtractValueInst(value) || LLVMGetIndices(value)[0] != part)
        return NULL;
    return LLVMIsAAtomicCmpXchgInst(LLVMGetOperand(value, 0));
}

static bool compares_for_equality(LLVMValueRef test, bool *if_equal)
{
    if (LLVMIsAICmpInst(test)) {
        *if_equal = LLVMGetICmpPredicate(test) == LLVMIntEQ;
        return *if_equal || LLVMGetICmpPredicate(test) == LLVMIntNE;
    }
    *if_equal = LLVMGetFCmpPredicate(test) == LLVMRealOEQ;
    return *if_equal || LLVMGetFCmpPredicate(test) == LLVMRealUNE;
}

/* The exchange that the test takes to have succeeded when it gives `*outcome`, or NULL. A test of
 * floats is mistaken only for a NaN and for zeros of different signs. */
static LLVMValueRef exchange_tested(LLVMValueRef test, bool *outcome)
{
    *outcome = true;
    if (!LLVMIsACmpInst(test))
        return exchange_behind(test, SUCCESS);
    if (!compares_for_equality(test, outcome))
        return NULL;
    for (unsigned side = 0; side < 2; side++) {
        LLVMValueRef exchange = exchange_behind(LLVMGetOperand(test, side), OLD_VALUE);
        if (exchange && without_casts(LLVMGetOperand(test, 1 - side)) ==
                            without_casts(LLVMGetOperand(exchange, 1)))
            return exchange;
    }
    return NULL;
}

/* Whether the exchange expects the very value that this round or the last saw at its address. */
static bool expects_what_it_saw(const struct weft_flow *flow, const struct weft_loop *loop,
                                LLVMValueRef exchange)
{
    LLVMValueRef seen = without_casts(LLVMGetOperand(exchange, 1));
    if (LLVMIsAPHINode(seen) && weft_block_of(flow, seen) == loop->header) {
        if (LLVMCountIncoming(seen) != 2)
            return false;
        unsigned back = LLVMGetIncomingBlock(seen, 1) == weft_loop_latch(loop)->ref;
        seen = without_casts(LLVMGetIncomingValue(seen, back));
    }
    /* C11 replaces the expected value only on failure. */
    if (LLVMIsASelectInst(seen) && exchange_behind(LLVMGetOperand(seen, 0), SUCCESS) == exchange)
        seen = LLVMGetOperand(seen, 2);
    return exchange_behind(seen, OLD_VALUE) == exchange ||
           (LLVMIsALoadInst(seen) && changes_in(flow, loop, seen) &&
            weft_address_of(seen) == weft_address_of(exchange));
}

/* Whether the block leaves its loop as soon as nobody interferes: every round tries an exchange
 * with the value just seen, and success ends the loop. Anything else may be a wait, and a
 * needless yield costs only time. */
static bool ends_retries(const struct weft_flow *flow, const struct weft_block *block)
{
    const struct weft_loop *loop = block->loop;
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block->ref);
    if (!LLVMIsABranchInst(branch) || !LLVMIsConditional(branch))
        return false;
    bool outcome;
    LLVMValueRef exchange = exchange_tested(LLVMGetCondition(branch), &outcome);
    if (!exchange || !changes_in(flow, loop, exchange) ||
        !expects_what_it_saw(flow, loop, exchange))
        return false;
    LLVMValueRef onward = LLVMGetFirstInstruction(LLVMGetSuccessor(branch, !outcome));
    const struct weft_block *passed = weft_loop_latch(loop);
    while (passed != block && passed != loop->header)
        passed = passed->dominator;
    return passed == block && !changes_in(flow, loop, onward);
}

static void add_branches(const struct weft_flow *flow, const struct weft_loop *loop,
                         bool exits_only, struct weft_list *work)
{
    for (size_t i = 0; i < loop->blocks.count; i++) {
        const struct weft_block *block = loop->blocks.items[i];
        if (!exits_only && ends_retries(flow, block))
            continue;
        for (size_t k = 0; k < block->successors.count; k++)
            if (!exits_only || !weft_loop_holds(loop, block->successors.items[k]))
                weft_list_add(work, LLVMGetBasicBlockTerminator(block->ref));
    }
}

bool weft_loop_waits(const struct weft_flow *flow, const struct weft_loop *loop)
{
    for (size_t i = 0; i < loop->blocks.count; i++) {
        const struct weft_block *block = loop->blocks.items[i];
        if (block->loop == loop && ends_retries(flow, block))
            return false;
    }
    struct weft_list work = {0};
    struct weft_map seen = {0};
    bool waits = false, has_every_branch = false;
    add_branches(flow, loop, true, &work);
    while (work.count) {
        LLVMValueRef value = work.items[--work.count];
        if (!changes_in(flow, loop, value) || !weft_map_mark(&seen, value))
            continue;
        waits |= polls(loop, value);
        if (LLVMIsAPHINode(value) && !has_every_branch) {
            const struct weft_block *block = weft_block_of(flow, value);
            has_every_branch = block != block->loop->header && LLVMCountIncoming(value) > 1;
            if (has_every_branch)
                add_branches(flow, loop, false, &work);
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
