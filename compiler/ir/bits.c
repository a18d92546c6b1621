#include "compiler/ir/bits.h"

#include "compiler/ir/build.h"

static bool is_recast(LLVMValueRef value)
{
    return LLVMIsABitCastInst(value) ||
           (LLVMIsAConstantExpr(value) && LLVMGetConstOpcode(value) == LLVMBitCast);
}

static bool is_choice(LLVMValueRef value)
{
    return LLVMIsAPHINode(value) ||
           (LLVMIsASelectInst(value) && !weft_is_vector(LLVMTypeOf(LLVMGetOperand(value, 0))));
}

/* Whether a vector of i1 is retyped data, rather than a mask that comparisons made. */
static bool holds_data(LLVMValueRef bits, struct weft_map *seen)
{
    if (!is_choice(bits) || !weft_map_mark(seen, bits))
        return is_recast(bits) || LLVMIsALoadInst(bits);
    for (unsigned i = weft_first_option(bits); i < weft_operand_count(bits); i++)
        if (holds_data(LLVMGetOperand(bits, i), seen))
            return true;
    return false;
}

static LLVMValueRef as_bytes(const struct weft_builder *b, struct weft_map *done, LLVMValueRef bits,
                             LLVMTypeRef type)
{
    LLVMValueRef bytes = weft_map_get(done, bits);
    if (bytes)
        return bytes;
    if (LLVMIsConstant(bits))
        return LLVMConstBitCast(is_recast(bits) ? LLVMGetOperand(bits, 0) : bits, type);
    if (LLVMIsAPHINode(bits)) {
        weft_build_before(b, bits);
        weft_map_put(done, bits, bytes = LLVMBuildPhi(b->ir, type, ""));
        for (unsigned i = 0; i < LLVMCountIncoming(bits); i++)
            LLVMAddIncoming(
                bytes, (LLVMValueRef[]){as_bytes(b, done, LLVMGetIncomingValue(bits, i), type)},
                (LLVMBasicBlockRef[]){LLVMGetIncomingBlock(bits, i)}, 1);
        return bytes;
    }
    LLVMValueRef options[2] = {0};
    for (unsigned i = 0; is_choice(bits) && i < 2; i++)
        options[i] = as_bytes(b, done, LLVMGetOperand(bits, i + 1), type);
    if (LLVMIsAArgument(bits))
        weft_build_at_entry(b, LLVMGetParamParent(bits));
    else
        weft_build_after(b, bits);
    if (options[0])
        bytes = weft_select(b, LLVMGetOperand(bits, 0), options[0], options[1]);
    else if (weft_is_plain_access(bits))
        bytes = weft_load(b, type, weft_address_of(bits), LLVMGetAlignment(bits));
    else
        bytes = LLVMBuildBitCast(b->ir, is_recast(bits) ? LLVMGetOperand(bits, 0) : bits, type, "");
    weft_map_put(done, bits, bytes);
    return bytes;
}

bool weft_retype_bit_vectors(LLVMValueRef function)
{
    struct weft_builder b;
    weft_builder_open(&b, LLVMGetGlobalParent(function));
    struct weft_list all = weft_instructions(function);
    struct weft_map done = {0};
    bool changed = false;
    for (size_t i = 0; i < all.count; i++) {
        LLVMValueRef bit = all.items[i];
        if (!LLVMIsAExtractElementInst(bit) || LLVMTypeOf(bit) != b.i1)
            continue;
        LLVMValueRef bits = LLVMGetOperand(bit, 0);
        unsigned count = LLVMGetVectorSize(LLVMTypeOf(bits));
        if (count % 8 || !holds_data(bits, &(struct weft_map){0}))
            continue;
        LLVMValueRef bytes = as_bytes(&b, &done, bits, LLVMVectorType(b.i8, count / 8));
        weft_build_before(&b, bit);
        LLVMValueRef index = weft_resize(&b, LLVMGetOperand(bit, 1), b.i32, false);
        LLVMValueRef byte =
            LLVMBuildExtractElement(b.ir, bytes, weft_binary_constant(&b, LLVMLShr, index, 3), "");
        byte =
            weft_binary(&b, LLVMLShr, byte,
                        weft_resize(&b, weft_binary_constant(&b, LLVMAnd, index, 7), b.i8, false));
        LLVMReplaceAllUsesWith(bit, weft_resize(&b, byte, b.i1, false));
        changed = true;
    }
    weft_builder_close(&b);
    return changed;
}
