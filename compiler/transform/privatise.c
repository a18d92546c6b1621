/* Keeps threads from fighting over a buffer that the kernel only adds to, as a histogram does.
 * Each thread collects its updates to the start of the buffer in totals of its own, without locks,
 * and entry/totals.c applies them after a run of groups. Nothing in the launch reads the buffer, so
 * nothing can tell. Needs: the body simplified. Guarantees: body->totals. */
#include "compiler/bridge/utilities.h"
#include "compiler/ir/build.h"
#include "compiler/ir/flow.h"
#include "compiler/ir/origin.h"
#include "compiler/stages.h"
#include "compiler/transform/loops.h"
#include "compiler/transform/storage.h"

/* Totals are cleared and searched for every run, and should stay in the first-level cache. */
enum { MOST_BYTES = 16 << 10, MOST_BUFFERS = 4 };

static LLVMAtomicRMWBinOp merging_operation(LLVMValueRef update)
{
    LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(update);
    return operation == LLVMAtomicRMWBinOpSub ? LLVMAtomicRMWBinOpAdd : operation;
}

static bool is_blind_update(LLVMValueRef user, LLVMValueRef pointer)
{
    if (!LLVMIsAAtomicRMWInst(user) || weft_address_of(user) != pointer || LLVMGetFirstUse(user) ||
        !weft_is_integer(LLVMTypeOf(user)))
        return false;
    switch (merging_operation(user)) {
    case LLVMAtomicRMWBinOpAdd:
    case LLVMAtomicRMWBinOpAnd:
    case LLVMAtomicRMWBinOpOr:
    case LLVMAtomicRMWBinOpXor:
    case LLVMAtomicRMWBinOpMax:
    case LLVMAtomicRMWBinOpMin:
    case LLVMAtomicRMWBinOpUMax:
    case LLVMAtomicRMWBinOpUMin: return true;
    default: return false;
    }
}

/* False if the pointer has any use but updates of one kind. */
static bool find_updates(LLVMValueRef pointer, struct weft_list *updates)
{
    WEFT_EACH_USE (use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        struct weft_llvm_offset offset;
        if (LLVMIsAAddrSpaceCastInst(user) ||
            (LLVMIsAGetElementPtrInst(user) && weft_llvm_gep_offset(user, &offset))) {
            if (!find_updates(user, updates))
                return false;
            continue;
        }
        if (!is_blind_update(user, pointer))
            return false;
        weft_list_add(updates, user);
        if (merging_operation(user) != merging_operation(updates->items[0]) ||
            LLVMTypeOf(user) != LLVMTypeOf(updates->items[0]))
            return false;
    }
    return true;
}

/* The buffer is small, so 32 bits hold any offset into it. */
static LLVMValueRef offset_of(const struct weft_builder *b, LLVMValueRef pointer)
{
    if (LLVMIsAArgument(pointer))
        return weft_integer(b->i32, 0);
    LLVMValueRef sum = offset_of(b, LLVMGetOperand(pointer, 0));
    struct weft_llvm_offset added;
    if (!LLVMIsAGetElementPtrInst(pointer) || !weft_llvm_gep_offset(pointer, &added))
        return sum;
    for (unsigned i = 0; i < added.count; i++) {
        LLVMValueRef index = weft_resize(b, added.indices[i], b->i32, true);
        sum =
            weft_binary(b, LLVMAdd, sum, weft_binary_constant(b, LLVMMul, index, added.scales[i]));
    }
    return weft_binary_constant(b, LLVMAdd, sum, added.constant);
}

static void redirect(const struct weft_job *job, const struct weft_builder *b, LLVMValueRef update,
                     struct weft_totals *totals)
{
    weft_build_before(b, update);
    LLVMValueRef offset = offset_of(b, weft_address_of(update));
    uint64_t end = weft_llvm_greatest_value(b->module, offset) + weft_size_of(b, totals->type);
    end = end < MOST_BYTES ? weft_round_up(end, WEFT_TOTALS_STEP) : MOST_BYTES;
    totals->bytes = end > totals->bytes ? end : totals->bytes;

    LLVMBasicBlockRef before = LLVMGetInstructionParent(update),
                      outside = weft_llvm_split_block(update),
                      after = weft_llvm_split_block(LLVMGetNextInstruction(update)),
                      inside = weft_new_block(b, "");
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(before));
    LLVMPositionBuilderAtEnd(b->ir, before);
    /* An aligned address may have an odd offset, in a buffer on a host pointer. */
    LLVMValueRef odd =
        weft_binary_constant(b, LLVMAnd, offset, (int64_t)weft_size_of(b, totals->type) - 1);
    LLVMValueRef fits =
        weft_binary(b, LLVMAnd, weft_compare_constant(b, LLVMIntULT, offset, MOST_BYTES),
                    weft_compare_constant(b, LLVMIntEQ, odd, 0));
    LLVMBuildCondBr(b->ir, fits, inside, outside);

    LLVMPositionBuilderAtEnd(b->ir, inside);
    LLVMValueRef start = weft_advance_by(b, LLVMGetParam(job->body->function, WEFT_IN_TOTALS),
                                         (int64_t)totals->offset);
    LLVMValueRef own =
        LLVMBuildAtomicRMW(b->ir, LLVMGetAtomicRMWBinOp(update),
                           LLVMBuildInBoundsGEP2(b->ir, b->i8, start, &offset, 1, ""),
                           LLVMGetOperand(update, 1), LLVMAtomicOrderingMonotonic, true);
    weft_tag_access(job, b, own, (struct weft_origin){.space = WEFT_PRIVATE});
    LLVMBuildBr(b->ir, after);
}

static struct weft_totals *collect(const struct weft_job *job, const struct weft_builder *b,
                                   unsigned input)
{
    LLVMValueRef buffer = LLVMGetParam(job->body->function, input);
    struct weft_list updates = {0};
    if (!weft_is_pointer(LLVMTypeOf(buffer)) || weft_origin_of(buffer).space != WEFT_GLOBAL ||
        !find_updates(buffer, &updates) || !updates.count)
        return NULL;
    job->body->styles |= WEFT_STYLE_SHARED_ATOMICS;
    if (weft_knows(job, WEFT_STYLE_SHARED_ATOMICS))
        return NULL;
    struct weft_totals *totals = WEFT_NEW(struct weft_totals, 1);
    *totals = (struct weft_totals){.input = input,
                                   .type = LLVMTypeOf(updates.items[0]),
                                   .operation = merging_operation(updates.items[0]),
                                   .offset = job->body->totals.count * MOST_BYTES};
    for (size_t i = 0; i < updates.count; i++)
        redirect(job, b, updates.items[i], totals);
    return totals;
}

bool weft_collect_totals(struct weft_job *job)
{
    struct weft_body *body = job->body;
    if (!weft_knows(job, WEFT_FACT_HOT) || !weft_knows(job, WEFT_FACT_DISJOINT_BUFFERS) ||
        !weft_knows(job, WEFT_FACT_SMALL_BUFFERS) || body->scalar ||
        weft_any_loop_waits(weft_find_flow(body->function, false)))
        return true;
    struct weft_builder b;
    weft_builder_open(&b, job->module);
    for (unsigned i = 0; i < body->argument_count && body->totals.count < MOST_BUFFERS; i++) {
        struct weft_totals *totals = collect(job, &b, WEFT_IN_ARGUMENTS + i);
        if (totals)
            weft_list_add(&body->totals, totals);
    }
    weft_builder_close(&b);
    if (body->totals.count)
        weft_run_passes(job->machine, body->function,
                        WEFT_INSTCOMBINE ",correlated-propagation,simplifycfg");
    return true;
}
