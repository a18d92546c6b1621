#include "compiler/emit/swaps.h"

/* All lanes are tested, active or not, so that a poison lane 0 cannot give a wrong run. */
LLVMValueRef weft_test_swapped_lanes(struct weft_transfer *t)
{
    const struct weft_builder *b = t->w->b;
    unsigned width = t->w->width;
    LLVMValueRef offsets = LLVMBuildFreeze(b->ir, t->addresses.offsets, "");
    LLVMValueRef expected = weft_binary(b, LLVMXor, weft_slice(b, offsets, 0, 0, width),
                                        weft_steps(b->i32, width, t->size));
    t->swap = weft_part(b, offsets, 0);
    LLVMValueRef start = weft_binary_constant(b, LLVMAnd, t->swap, ~((width - 1) * t->size));
    t->addresses = (struct weft_addresses){.base = weft_advance(b, t->addresses.base, start),
                                           .stride = t->size};
    return weft_all(b, weft_compare(b, LLVMIntEQ, offsets, expected));
}

/* A fixed shuffle for each bit of k suits every CPU, and is all that is left of a constant k. */
LLVMValueRef weft_swap_lanes(const struct weft_transfer *t, LLVMValueRef vector)
{
    const struct weft_builder *b = t->w->b;
    for (unsigned bit = 1; t->swap && bit < t->w->width; bit *= 2) {
        int picks[WEFT_MOST_LANES];
        for (unsigned lane = 0; lane < t->w->width; lane++)
            picks[lane] = (int)(lane ^ bit);
        LLVMValueRef is_set = weft_compare_constant(
            b, LLVMIntNE, weft_binary_constant(b, LLVMAnd, t->swap, bit * t->size), 0);
        vector = LLVMBuildSelect(b->ir, is_set, weft_shuffle(b, vector, NULL, picks, t->w->width),
                                 vector, "");
    }
    return vector;
}

/* LLVM would narrow a vector of i1 that crosses a choice, and widen it again. */
LLVMValueRef weft_swap_mask(const struct weft_transfer *t, LLVMValueRef mask)
{
    const struct weft_builder *b = t->w->b;
    if (!t->swap)
        return mask;
    LLVMTypeRef type = LLVMVectorType(weft_integer_type(b, 8 * t->size), t->w->width);
    return weft_compare_constant(b, LLVMIntSLT,
                                 weft_swap_lanes(t, weft_resize(b, mask, type, true)), 0);
}
