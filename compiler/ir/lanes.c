#include "compiler/ir/lanes.h"

LLVMTypeRef weft_wide_type(LLVMTypeRef type, unsigned width)
{
    unsigned count = weft_part_count(type);
    if (LLVMGetTypeKind(type) != LLVMStructTypeKind)
        return count || LLVMGetTypeKind(type) == LLVMArrayTypeKind
                   ? LLVMArrayType2(weft_wide_type(LLVMGetElementType(type), width), count)
                   : LLVMVectorType(type, width);
    LLVMTypeRef *parts = WEFT_NEW(LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++)
        parts[i] = weft_wide_type(weft_part_type(type, i), width);
    return LLVMStructTypeInContext(LLVMGetTypeContext(type), parts, count, false);
}

LLVMValueRef weft_splat(const struct weft_builder *b, LLVMValueRef value, unsigned width)
{
    LLVMTypeRef type = weft_wide_type(LLVMTypeOf(value), width);
    LLVMValueRef wide = LLVMGetPoison(type);
    if (weft_is_vector(type))
        return weft_slice(b, weft_with_part(b, wide, 0, value), 0, 0, width);
    for (unsigned i = 0; i < weft_part_count(type); i++)
        wide = weft_with_part(b, wide, i, weft_splat(b, weft_part(b, value, i), width));
    return wide;
}

LLVMValueRef weft_steps(LLVMTypeRef integer, unsigned width, int64_t stride)
{
    LLVMValueRef steps[WEFT_MOST_LANES];
    for (unsigned i = 0; i < width; i++)
        steps[i] = weft_integer(integer, (int64_t)((uint64_t)stride * i));
    return LLVMConstVector(steps, width);
}

LLVMValueRef weft_lane(const struct weft_builder *b, LLVMValueRef wide, LLVMTypeRef type,
                       LLVMValueRef lane)
{
    if (weft_is_vector(LLVMTypeOf(wide)))
        return LLVMBuildExtractElement(b->ir, wide, lane, "");
    LLVMValueRef value = LLVMGetPoison(type);
    for (unsigned i = 0; i < weft_part_count(type); i++)
        value = weft_with_part(b, value, i,
                               weft_lane(b, weft_part(b, wide, i), weft_part_type(type, i), lane));
    return value;
}

LLVMValueRef weft_with_lane(const struct weft_builder *b, LLVMValueRef wide, LLVMValueRef lane,
                            LLVMValueRef value)
{
    if (weft_is_vector(LLVMTypeOf(wide)))
        return LLVMBuildInsertElement(b->ir, wide, value, lane, "");
    for (unsigned i = 0; i < weft_part_count(LLVMTypeOf(wide)); i++)
        wide = weft_with_part(
            b, wide, i, weft_with_lane(b, weft_part(b, wide, i), lane, weft_part(b, value, i)));
    return wide;
}

LLVMValueRef weft_blend(const struct weft_builder *b, LLVMValueRef mask, LLVMValueRef yes,
                        LLVMValueRef no)
{
    if (!mask)
        return yes;
    if (weft_is_vector(LLVMTypeOf(yes)))
        return weft_select(b, mask, yes, no);
    LLVMValueRef wide = LLVMGetPoison(LLVMTypeOf(yes));
    for (unsigned i = 0; i < weft_part_count(LLVMTypeOf(yes)); i++)
        wide = weft_with_part(b, wide, i,
                              weft_blend(b, mask, weft_part(b, yes, i), weft_part(b, no, i)));
    return wide;
}

LLVMValueRef weft_splatted(LLVMValueRef vector)
{
    if (!LLVMIsAShuffleVectorInst(vector) || !LLVMIsAInsertElementInst(LLVMGetOperand(vector, 0)))
        return NULL;
    for (unsigned i = 0; i < LLVMGetNumMaskElements(vector); i++)
        if (LLVMGetMaskValue(vector, i) != 0)
            return NULL;
    LLVMValueRef insertion = LLVMGetOperand(vector, 0);
    return LLVMIsNull(LLVMGetOperand(insertion, 2)) ? LLVMGetOperand(insertion, 1) : NULL;
}

LLVMValueRef weft_shuffle(const struct weft_builder *b, LLVMValueRef first, LLVMValueRef second,
                          const int *picks, unsigned count)
{
    LLVMValueRef indices[count];
    for (unsigned i = 0; i < count; i++)
        indices[i] = picks[i] < 0 ? LLVMGetPoison(b->i32) : weft_integer(b->i32, picks[i]);
    return LLVMBuildShuffleVector(b->ir, first, second ? second : LLVMGetPoison(LLVMTypeOf(first)),
                                  LLVMConstVector(indices, count), "");
}

LLVMValueRef weft_slice(const struct weft_builder *b, LLVMValueRef vector, int start, int step,
                        unsigned count)
{
    int picks[count];
    for (unsigned i = 0; i < count; i++)
        picks[i] = start + step * (int)i;
    return weft_shuffle(b, vector, NULL, picks, count);
}

LLVMValueRef weft_concatenate(const struct weft_builder *b, LLVMValueRef *vectors, unsigned count)
{
    for (; count > 1; count /= 2) {
        unsigned length = 2 * LLVMGetVectorSize(LLVMTypeOf(vectors[0]));
        int picks[length];
        for (unsigned i = 0; i < length; i++)
            picks[i] = (int)i;
        for (unsigned i = 0; i < count / 2; i++)
            vectors[i] = weft_shuffle(b, vectors[2 * i], vectors[2 * i + 1], picks, length);
    }
    return vectors[0];
}

LLVMValueRef weft_narrow_mask(const struct weft_builder *b, LLVMValueRef mask,
                              LLVMValueRef condition)
{
    return weft_blend(b, mask, condition, LLVMConstNull(LLVMTypeOf(condition)));
}

LLVMValueRef weft_mask_bits(const struct weft_builder *b, LLVMValueRef mask)
{
    return LLVMBuildBitCast(b->ir, mask, weft_integer_type(b, LLVMGetVectorSize(LLVMTypeOf(mask))),
                            "");
}

LLVMValueRef weft_any(const struct weft_builder *b, LLVMValueRef mask)
{
    return weft_compare_constant(b, LLVMIntNE, weft_mask_bits(b, mask), 0);
}

LLVMValueRef weft_all(const struct weft_builder *b, LLVMValueRef mask)
{
    return weft_compare_constant(b, LLVMIntEQ, weft_mask_bits(b, mask), -1);
}

LLVMValueRef weft_lowest_bit(const struct weft_builder *b, LLVMValueRef bits)
{
    bits = weft_resize(b, bits, b->i64, false);
    return weft_binary_intrinsic(b, "llvm.cttz", bits, weft_integer(b->i1, 1));
}

LLVMValueRef weft_splat_first_active(const struct weft_builder *b, LLVMValueRef mask,
                                     LLVMValueRef vector)
{
    LLVMValueRef first = weft_lowest_bit(b, weft_mask_bits(b, mask));
    return weft_splat(b, LLVMBuildExtractElement(b->ir, vector, first, ""),
                      LLVMGetVectorSize(LLVMTypeOf(vector)));
}
