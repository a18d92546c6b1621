#include "compiler/backend/masks.h"

#include "compiler/ir/lanes.h"

struct widening {
    const struct weft_builder *b;
    LLVMTypeRef element;
    struct weft_map wide;
    struct weft_list phis;
};

static bool is_mask(const struct weft_builder *b, LLVMValueRef value)
{
    return weft_is_vector(LLVMTypeOf(value)) && LLVMGetElementType(LLVMTypeOf(value)) == b->i1;
}

static bool is_logic(LLVMValueRef mask)
{
    LLVMOpcode opcode = weft_opcode(mask);
    return opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor || opcode == LLVMFreeze ||
           (opcode == LLVMSelect && weft_is_vector(LLVMTypeOf(LLVMGetOperand(mask, 0))));
}

static LLVMValueRef build_logic(const struct weft_builder *b, LLVMOpcode opcode,
                                LLVMValueRef const *in)
{
    if (opcode == LLVMFreeze)
        return LLVMBuildFreeze(b->ir, in[0], "");
    if (opcode != LLVMSelect)
        return weft_binary(b, opcode, in[0], in[1]);
    if (LLVMIsNull(in[2]))
        return weft_binary(b, LLVMAnd, in[0], in[1]);
    if (in[1] == LLVMConstAllOnes(LLVMTypeOf(in[1])))
        return weft_binary(b, LLVMOr, in[0], in[2]);
    return weft_binary(b, LLVMOr, weft_binary(b, LLVMAnd, in[0], in[1]),
                       weft_binary(b, LLVMAnd, LLVMBuildNot(b->ir, in[0], ""), in[2]));
}

static LLVMValueRef widen(struct widening *w, LLVMValueRef mask)
{
    const struct weft_builder *b = w->b;
    LLVMValueRef wide = weft_map_get(&w->wide, mask), operands[3] = {0};
    if (wide)
        return wide;
    LLVMTypeRef type = LLVMVectorType(w->element, LLVMGetVectorSize(LLVMTypeOf(mask)));
    for (unsigned i = 0; is_logic(mask) && i < weft_operand_count(mask); i++)
        operands[i] = widen(w, LLVMGetOperand(mask, i));
    if (LLVMIsAPHINode(mask)) {
        weft_build_before(b, mask);
        wide = LLVMBuildPhi(b->ir, type, "");
        weft_list_add(&w->phis, mask);
    } else {
        if (LLVMIsAInstruction(mask))
            weft_build_after(b, mask);
        else if (LLVMIsAArgument(mask))
            weft_build_at_entry(b, LLVMGetParamParent(mask));
        if (weft_splatted(mask))
            wide = weft_splat(b, LLVMBuildSExt(b->ir, weft_splatted(mask), w->element, ""),
                              LLVMGetVectorSize(type));
        else
            wide = is_logic(mask) ? build_logic(b, weft_opcode(mask), operands)
                                  : LLVMBuildSExt(b->ir, mask, type, "");
    }
    weft_map_put(&w->wide, mask, wide);
    return wide;
}

static bool crosses_blocks(LLVMValueRef mask, LLVMBasicBlockRef block, struct weft_map *near)
{
    if (!LLVMIsAInstruction(mask) || weft_map_get(near, mask) == block)
        return false;
    if (LLVMIsAPHINode(mask) || weft_splatted(mask) || LLVMGetInstructionParent(mask) != block)
        return true;
    for (unsigned i = 0; is_logic(mask) && i < weft_operand_count(mask); i++)
        if (crosses_blocks(LLVMGetOperand(mask, i), block, near))
            return true;
    weft_map_put(near, mask, block);
    return false;
}

static LLVMTypeRef usual_element(const struct weft_builder *b, const struct weft_list *all)
{
    size_t counts[9] = {0};
    for (size_t i = 0; i < all->count; i++) {
        if (!LLVMIsACmpInst(all->items[i]) || !is_mask(b, all->items[i]))
            continue;
        uint64_t size =
            weft_size_of(b, LLVMGetElementType(LLVMTypeOf(LLVMGetOperand(all->items[i], 0))));
        counts[size < 8 ? size : 8]++;
    }
    return counts[8] > 2 * counts[4] ? b->i64 : b->i32;
}

void weft_keep_masks_wide(const struct weft_builder *b, LLVMValueRef function)
{
    struct weft_list all = weft_instructions(function);
    struct widening w = {.b = b, .element = usual_element(b, &all)};
    struct weft_map near = {0};
    for (size_t i = 0; i < all.count; i++) {
        LLVMValueRef user = all.items[i];
        if (is_mask(b, user) && (is_logic(user) || LLVMIsAPHINode(user)))
            continue;
        for (unsigned k = 0; k < weft_operand_count(user); k++) {
            LLVMValueRef mask = LLVMGetOperand(user, k);
            if (!is_mask(b, mask) || !crosses_blocks(mask, LLVMGetInstructionParent(user), &near))
                continue;
            LLVMValueRef wide = widen(&w, mask);
            weft_build_before(b, user);
            LLVMSetOperand(user, k, weft_compare_constant(b, LLVMIntSLT, wide, 0));
        }
    }
    for (size_t i = 0; i < w.phis.count; i++) {
        LLVMValueRef phi = w.phis.items[i];
        for (unsigned k = 0; k < LLVMCountIncoming(phi); k++)
            LLVMAddIncoming(weft_map_get(&w.wide, phi),
                            (LLVMValueRef[]){widen(&w, LLVMGetIncomingValue(phi, k))},
                            (LLVMBasicBlockRef[]){LLVMGetIncomingBlock(phi, k)}, 1);
    }
}
