/* The library's sub-group primitives, where the tile is the sub-group. */
#include "compiler/emit/widen.h"

static LLVMValueRef shuffle(struct weft_widener *w, LLVMValueRef value, LLVMValueRef lane)
{
    const struct weft_builder *b = w->b;
    if (weft_is_uniform(w->along, value))
        return weft_scalar(w, value);
    /* An inactive lane's value is arbitrary, but must not be poison. */
    LLVMValueRef values = LLVMBuildFreeze(b->ir, weft_wide(w, value), "");
    if (weft_is_uniform(w->along, lane))
        return LLVMBuildExtractElement(
            b->ir, values, weft_binary_constant(b, LLVMAnd, weft_scalar(w, lane), w->width - 1),
            "");
    LLVMValueRef lanes = weft_binary_constant(b, LLVMAnd, weft_wide(w, lane), w->width - 1);
    if (LLVMIsConstant(lanes))
        return LLVMBuildShuffleVector(b->ir, values, LLVMGetPoison(LLVMTypeOf(values)), lanes, "");
    LLVMValueRef result = LLVMGetPoison(LLVMTypeOf(values));
    for (unsigned i = 0; i < w->width; i++)
        result = weft_with_part(b, result, i,
                                LLVMBuildExtractElement(b->ir, values, weft_part(b, lanes, i), ""));
    return result;
}

LLVMValueRef weft_widen_sub_group_call(struct weft_widener *w, LLVMValueRef call)
{
    const struct weft_builder *b = w->b;
    LLVMValueRef first = LLVMGetOperand(call, 0), result;
    if (weft_calls(call, "__weft_fill_inactive"))
        return weft_blend(b, w->mask, weft_wide(w, first), weft_wide(w, LLVMGetOperand(call, 1)));
    if (weft_calls(call, "__weft_ballot"))
        return weft_resize(b, weft_mask_bits(b, weft_narrow_mask(b, w->mask, weft_wide(w, first))),
                           b->i64, false);
    result = shuffle(w, first, LLVMGetOperand(call, 1));
    if (!weft_is_uniform(w->along, call) && !weft_is_vector(LLVMTypeOf(result)))
        result = weft_splat(b, result, w->width);
    return result;
}
