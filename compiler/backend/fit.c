/* Last rewrites for the CPU's sake, which the optimiser would undo. Needs: optimising done.
 * Guarantees: no primitive is left, and no access to a buffer faults for want of alignment, which
 * host pointers need not have. */
#include "compiler/backend/backend.h"
#include "compiler/backend/logic.h"
#include "compiler/backend/masks.h"
#include "compiler/backend/products.h"
#include "compiler/ir/bits.h"
#include "compiler/ir/lanes.h"
#include "compiler/ir/origin.h"
#include "compiler/target/estimate.h"

enum { TRUSTED_ALIGNMENT = 8 };

static void loosen_block_operation(LLVMValueRef call)
{
    for (unsigned i = 0; i < 2; i++) {
        if (weft_argument_alignment(call, i) > TRUSTED_ALIGNMENT &&
            !LLVMIsAAllocaInst(LLVMGetOperand(call, i))) {
            weft_remove_attribute(call, i + 1, "align");
            weft_add_attribute(call, i + 1, "align", TRUSTED_ALIGNMENT);
        }
    }
}

/* LLVM would make a masked store of a blend with what the memory held. Without mask registers that
 * takes AMD's CPUs ten times as long, and with them the next load of it must wait. */
static void keep_store_whole(LLVMValueRef store)
{
    LLVMValueRef value = LLVMGetOperand(store, 0);
    while (LLVMIsABitCastInst(value))
        value = LLVMGetOperand(value, 0);
    if (weft_is_vector(LLVMTypeOf(value)) && LLVMIsASelectInst(value))
        LLVMSetVolatile(store, true);
}

/* Passes an access's mask through empty assembly, so that LLVM knows nothing about it. `hidden` has
 * the masks that earlier accesses got. */
static void hide_lanes(const struct weft_builder *b, struct weft_map *hidden, LLVMValueRef access,
                       unsigned operand)
{
    LLVMValueRef mask = LLVMGetOperand(access, operand), earlier = weft_map_get(hidden, mask);
    if (earlier && LLVMGetInstructionParent(earlier) == LLVMGetInstructionParent(access)) {
        LLVMSetOperand(access, operand, earlier);
        return;
    }
    LLVMTypeRef bits = LLVMIntTypeInContext(b->context, LLVMGetVectorSize(LLVMTypeOf(mask)));
    if (LLVMGetIntTypeWidth(bits) > WEFT_MOST_LANES)
        return;
    weft_build_before(b, access);
    LLVMTypeRef word = b->i64, type = LLVMFunctionType(word, &word, 1, false);
    LLVMValueRef nothing = LLVMGetInlineAsm(type, "", 0, "=r,0", sizeof "=r,0" - 1, false, false,
                                            LLVMInlineAsmDialectATT, false);
    LLVMValueRef lanes = LLVMBuildZExt(b->ir, LLVMBuildBitCast(b->ir, mask, bits, ""), word, "");
    lanes = LLVMBuildTrunc(b->ir, LLVMBuildCall2(b->ir, type, nothing, &lanes, 1, ""), bits, "");
    LLVMSetOperand(access, operand, LLVMBuildBitCast(b->ir, lanes, LLVMTypeOf(mask), ""));
    weft_map_put(hidden, mask, LLVMGetOperand(access, operand));
}

/* Two faults of LLVM 22 with AVX-512. It folds a load into an operation under the same mask, and
 * may take it out again unmasked. And it folds a truncation into a store, which it makes at the old
 * width if it finds that only one lane is on. */
static void protect_masked_access(const struct weft_builder *b, struct weft_map *hidden,
                                  LLVMValueRef access)
{
    if (weft_calls(access, "llvm.masked.load"))
        hide_lanes(b, hidden, access, 1);
    else if (weft_calls(access, "llvm.masked.store") &&
             (LLVMIsConstant(LLVMGetOperand(access, 2)) ||
              LLVMIsATruncInst(LLVMGetOperand(access, 0))))
        hide_lanes(b, hidden, access, 2);
}

static void fit_function(const struct weft_job *job, const struct weft_builder *b,
                         LLVMValueRef function)
{
    if (weft_retype_bit_vectors(function))
        weft_run_passes(job->machine, function, "adce");
    struct weft_list all = weft_instructions(function);
    struct weft_map hidden = {0};
    bool has_vectors = false;
    for (size_t i = 0; i < all.count; i++) {
        LLVMValueRef instruction = all.items[i];
        has_vectors |= weft_is_vector(LLVMTypeOf(instruction));
        if (LLVMIsAStoreInst(instruction) && job->machine->masked_access)
            keep_store_whole(instruction);
        if (job->machine->mask_registers)
            protect_masked_access(b, &hidden, instruction);
        if (weft_calls(instruction, WEFT_RSQRT_ESTIMATE)) {
            weft_build_before(b, instruction);
            weft_replace(instruction,
                         weft_estimate_rsqrt(job->machine, b, LLVMGetOperand(instruction, 0)));
        } else if (weft_address_of(instruction) && !LLVMIsAtomic(instruction) &&
                   LLVMGetAlignment(instruction) > TRUSTED_ALIGNMENT &&
                   !LLVMIsAAllocaInst(weft_address_of(instruction))) {
            LLVMSetAlignment(instruction, TRUSTED_ALIGNMENT);
        } else if (LLVMIsAMemIntrinsic(instruction)) {
            loosen_block_operation(instruction);
        } else {
            weft_expand_long_product(job->machine, b, instruction);
        }
    }
    if (!has_vectors || !job->optimise)
        return;
    if (job->machine->mask_registers)
        weft_fuse_logic(b, function);
    else
        weft_keep_masks_wide(b, function);
    weft_run_passes(job->machine, function, "adce");
}

void weft_fit_to_machine(const struct weft_job *job)
{
    struct weft_builder b;
    weft_builder_open(&b, job->module);
    WEFT_EACH_FUNCTION (function, job->module)
        if (!LLVMIsDeclaration(function))
            fit_function(job, &b, function);
    weft_builder_close(&b);
}
