/* Where all lanes update one address, they are combined first and one atomic does for all. That is
 * one of the orders in which they could have run. */
#include "compiler/emit/widen.h"

static const struct combination {
    LLVMAtomicRMWBinOp operation;
    const char *reduction;
    bool repeats; /* an inactive lane can stand in with an active lane's value, else with 0 */
} combinations[] = {
    {LLVMAtomicRMWBinOpAdd, "llvm.vector.reduce.add", false},
    {LLVMAtomicRMWBinOpSub, "llvm.vector.reduce.add", false},
    {LLVMAtomicRMWBinOpXor, "llvm.vector.reduce.xor", false},
    {LLVMAtomicRMWBinOpOr, "llvm.vector.reduce.or", false},
    {LLVMAtomicRMWBinOpUMax, "llvm.vector.reduce.umax", false},
    {LLVMAtomicRMWBinOpAnd, "llvm.vector.reduce.and", true},
    {LLVMAtomicRMWBinOpUMin, "llvm.vector.reduce.umin", true},
    {LLVMAtomicRMWBinOpMax, "llvm.vector.reduce.smax", true},
    {LLVMAtomicRMWBinOpMin, "llvm.vector.reduce.smin", true},
};

static LLVMValueRef sums_before(struct weft_widener *w, LLVMValueRef values)
{
    LLVMValueRef sums = values;
    for (unsigned distance = 1; distance < w->width; distance *= 2) {
        int picks[WEFT_MOST_LANES];
        for (unsigned i = 0; i < w->width; i++)
            picks[i] = (int)(i < distance ? w->width : i - distance);
        sums =
            weft_binary(w->b, LLVMAdd, sums,
                        weft_shuffle(w->b, sums, LLVMConstNull(LLVMTypeOf(sums)), picks, w->width));
    }
    return weft_binary(w->b, LLVMSub, sums, values);
}

static LLVMValueRef combine(struct weft_widener *w, LLVMValueRef atomic,
                            const struct combination *how)
{
    const struct weft_builder *b = w->b;
    LLVMValueRef values = weft_wide(w, LLVMGetOperand(atomic, 1));
    LLVMValueRef neutral = LLVMConstNull(LLVMTypeOf(values));
    if (w->mask && how->repeats)
        neutral = weft_splat_first_active(b, w->mask, values);
    values = weft_blend(b, w->mask, values, neutral);
    LLVMValueRef old =
        weft_clone(w, atomic,
                   (LLVMValueRef[]){weft_scalar(w, weft_address_of(atomic)),
                                    weft_unary_intrinsic(b, how->reduction, values)});
    if (!LLVMGetFirstUse(atomic))
        return NULL;
    return weft_binary(b, how->operation == LLVMAtomicRMWBinOpAdd ? LLVMAdd : LLVMSub,
                       weft_splat(b, old, w->width), sums_before(w, values));
}

LLVMValueRef weft_widen_atomic(struct weft_widener *w, LLVMValueRef atomic)
{
    LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(atomic);
    bool counts = operation == LLVMAtomicRMWBinOpAdd || operation == LLVMAtomicRMWBinOpSub;
    if (weft_is_uniform(w->along, weft_address_of(atomic)) && (counts || !LLVMGetFirstUse(atomic)))
        for (size_t i = 0; i < WEFT_COUNT(combinations); i++)
            if (combinations[i].operation == operation)
                return combine(w, atomic, &combinations[i]);
    return weft_repeat_per_lane(w, atomic);
}
