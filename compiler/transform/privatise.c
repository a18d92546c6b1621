/* Keeps threads from fighting over a buffer that is only updated (analysis/atomics.h). Updates to
 * the start of it go to a copy of the thread's own, which emit/privatised.c applies after a run of
 * groups. */
#include "compiler/analysis/atomics.h"
#include "compiler/bridge/utilities.h"
#include "compiler/ir/anchor.h"
#include "compiler/lower/lower.h"
#include "compiler/target/tuning.h"
#include "compiler/transform/storage.h"
#include "compiler/transform/transform.h"

static void redirect(const struct weft_builder *b, LLVMValueRef update,
                     struct weft_privatised *copy)
{
    weft_build_before(b, update);
    LLVMValueRef offset = weft_anchor(b, &(struct weft_map){0}, weft_address_of(update)).offset;
    uint64_t end = weft_llvm_greatest_value(b->module, offset) + weft_size_of(b, copy->type);
    end = end < WEFT_MOST_PRIVATISED_BYTES ? weft_round_up(end, WEFT_PRIVATISED_STEP)
                                           : WEFT_MOST_PRIVATISED_BYTES;
    copy->bytes = end > copy->bytes ? end : copy->bytes;

    weft_build_before(b, update);
    LLVMBasicBlockRef before = LLVMGetInstructionParent(update),
                      outside = weft_llvm_split_block(update),
                      after = weft_llvm_split_block(LLVMGetNextInstruction(update)),
                      inside = weft_new_block(b, "");
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(before));
    LLVMPositionBuilderAtEnd(b->ir, before);
    /* An aligned address may have an odd offset, in a buffer on a host pointer. */
    LLVMValueRef odd =
        weft_binary_constant(b, LLVMAnd, offset, (int64_t)weft_size_of(b, copy->type) - 1);
    LLVMValueRef fits = weft_binary(
        b, LLVMAnd, weft_compare_constant(b, LLVMIntULT, offset, WEFT_MOST_PRIVATISED_BYTES),
        weft_compare_constant(b, LLVMIntEQ, odd, 0));
    LLVMBuildCondBr(b->ir, fits, inside, outside);

    LLVMPositionBuilderAtEnd(b->ir, inside);
    LLVMValueRef start = weft_advance_by(
        b, LLVMGetParam(weft_current_function(b), WEFT_IN_PRIVATISED), (int64_t)copy->offset);
    LLVMValueRef own =
        LLVMBuildAtomicRMW(b->ir, LLVMGetAtomicRMWBinOp(update),
                           LLVMBuildInBoundsGEP2(b->ir, b->i8, start, &offset, 1, ""),
                           LLVMGetOperand(update, 1), LLVMAtomicOrderingMonotonic, true);
    weft_tag_private_access(b, own);
    LLVMBuildBr(b->ir, after);
}

struct weft_list weft_privatise_atomics(const struct weft_job *job, LLVMValueRef body)
{
    struct weft_list buffers = weft_find_updated_buffers(job->facts, weft_find_flow(body, false));
    struct weft_list copies = {0};
    struct weft_builder b;
    weft_builder_open(&b, job->module);
    for (size_t i = 0; i < buffers.count; i++) {
        const struct weft_updated_buffer *buffer = buffers.items[i];
        struct weft_privatised *copy = WEFT_NEW(struct weft_privatised, 1);
        *copy = (struct weft_privatised){.input = buffer->input,
                                         .type = buffer->type,
                                         .operation = buffer->operation,
                                         .offset = i * WEFT_MOST_PRIVATISED_BYTES};
        for (size_t k = 0; k < buffer->updates.count; k++)
            redirect(&b, buffer->updates.items[k], copy);
        weft_list_add(&copies, copy);
    }
    weft_builder_close(&b);
    weft_run_passes(job->machine, body, WEFT_INSTCOMBINE ",correlated-propagation,simplifycfg");
    weft_canonicalise(job->machine, body);
    return copies;
}
