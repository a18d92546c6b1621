/* Has every loop that may wait for another work-item count its iterations, and yield after so many.
 * Needs: the forms in canonical form. Keeps: that. */
#include "compiler/analysis/waits.h"
#include "compiler/bridge/utilities.h"
#include "compiler/ir/sync.h"
#include "compiler/lower/lower.h"
#include "compiler/target/tuning.h"

/* LLVM may have rotated the loop, so that an item at its header still holds what it has taken, as
 * in `while (atomic_inc(p)) atomic_dec(p);`. Just before it looks again it holds nothing.
 * The sanitizer's calls around an access must stay with it, though. */
static LLVMValueRef place_to_yield(const struct weft_loop *loop, struct weft_map *known)
{
    LLVMValueRef first = weft_first_after_phis(loop->header->ref);
    for (LLVMValueRef value = first; value; value = LLVMGetNextInstruction(value)) {
        if (weft_polls(value, known))
            return value;
        if (LLVMIsACallInst(value) && !LLVMIsAIntrinsicInst(value))
            break;
    }
    return first;
}

static void add_yield(const struct weft_builder *b, const struct weft_loop *loop, int64_t limit,
                      struct weft_map *known)
{
    LLVMBasicBlockRef header = loop->header->ref;
    LLVMBasicBlockRef rest = weft_llvm_split_block(place_to_yield(loop, known));
    weft_build_before(b, LLVMGetFirstInstruction(header));
    LLVMValueRef spins = LLVMBuildPhi(b->ir, b->i32, "spins");
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(header));
    weft_build_in(b, header);
    LLVMValueRef more = weft_binary_constant(b, LLVMAdd, spins, 1), zero = weft_integer(b->i32, 0);
    LLVMBasicBlockRef preheader = loop->header->dominator->ref;
    WEFT_EACH_USE (use, LLVMBasicBlockAsValue(header)) {
        LLVMBasicBlockRef from = LLVMGetInstructionParent(LLVMGetUser(use));
        LLVMAddIncoming(spins, from == preheader ? &zero : &more, &from, 1);
    }
    LLVMBasicBlockRef yield = weft_new_block(b, "yield");
    LLVMValueRef goes_on =
        weft_compare_constant(b, LLVMIntNE, weft_binary_constant(b, LLVMAnd, more, limit - 1), 0);
    weft_expect_taken(b, LLVMBuildCondBr(b->ir, goes_on, rest, yield));
    weft_build_in(b, yield);
    weft_build_sync(b, WEFT_YIELD);
    LLVMBuildBr(b->ir, rest);
}

/* The others of the group then get their turn in every iteration anyway. */
static bool always_meets_barrier(const struct weft_loop *loop)
{
    if (loop->header->predecessors.count > 2)
        return false;
    for (const struct weft_block *block = weft_loop_latch(loop); block != loop->header->dominator;
         block = block->dominator)
        WEFT_EACH_INSTRUCTION (value, block->ref)
            if (weft_sync_of(value) == WEFT_BARRIER)
                return true;
    return false;
}

static void add_yields_to(const struct weft_builder *b, LLVMValueRef function,
                          struct weft_map *known)
{
    const struct weft_flow *flow = weft_find_flow(function, false);
    enum weft_waiting *waiting = WEFT_NEW(enum weft_waiting, flow->loops.count);
    for (size_t i = 1; i < flow->loops.count; i++) {
        waiting[i] = weft_loop_waiting(flow, flow->loops.items[i], known);
        if (waiting[i] != WEFT_NEVER_WAITS && always_meets_barrier(flow->loops.items[i])) {
            weft_declare_wait(function);
            waiting[i] = WEFT_NEVER_WAITS;
        }
    }
    /* Inner loops go first, because an outer one's header may be their preheader. */
    for (size_t i = flow->loops.count; i-- > 1;)
        if (waiting[i] != WEFT_NEVER_WAITS)
            add_yield(b, flow->loops.items[i],
                      waiting[i] == WEFT_LIKELY_WAITS ? WEFT_SPINS_OF_A_WAIT
                                                      : WEFT_SPINS_OF_A_RETRY,
                      known);
}

void weft_add_yields(const struct weft_job *job, struct weft_forms forms)
{
    struct weft_builder b;
    weft_builder_open(&b, job->module);
    struct weft_map known = {0};
    WEFT_EACH_FUNCTION (function, job->module) {
        if (!weft_function_polls(function, &known))
            continue;
        if (!weft_is_form(forms, function))
            weft_canonicalise(job->machine, function);
        add_yields_to(&b, function, &known);
    }
    weft_builder_close(&b);
}
