/* Building vectors, arrays and structures, and taking them apart. */
#include "compiler/spirv/reader.h"

LLVMValueRef spv_lane(struct spv_reader *r, LLVMValueRef vector, unsigned lane)
{
    if (spv_lanes(LLVMTypeOf(vector)) == 1)
        return vector;
    return LLVMBuildExtractElement(r->builder, vector, spv_integer(r->i32, lane), "");
}

LLVMValueRef spv_with_lane(struct spv_reader *r, LLVMValueRef vector, unsigned lane,
                           LLVMValueRef value)
{
    if (spv_lanes(LLVMTypeOf(vector)) == 1)
        return value;
    return LLVMBuildInsertElement(r->builder, vector, value, spv_integer(r->i32, lane), "");
}

LLVMValueRef spv_with_lanes(struct spv_reader *r, LLVMValueRef vector, unsigned lanes)
{
    LLVMTypeRef type = LLVMTypeOf(vector);
    if (spv_lanes(type) == lanes)
        return vector;
    LLVMValueRef result = LLVMConstNull(spv_vector(spv_element(type), lanes));
    for (unsigned i = 0; i < lanes && i < spv_lanes(type); i++)
        result = spv_with_lane(r, result, i, spv_lane(r, vector, i));
    return result;
}

static uint64_t part_count(LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMStructTypeKind: return LLVMCountStructElementTypes(type);
    case LLVMArrayTypeKind: return LLVMGetArrayLength2(type);
    case LLVMVectorTypeKind: return LLVMGetVectorSize(type);
    default: return 0;
    }
}

static LLVMTypeRef part_type(struct spv_reader *r, LLVMTypeRef type, uint32_t index)
{
    if (index >= part_count(type))
        spv_fail(r, "the composite has no part %u", index);
    return spv_is(type, LLVMStructTypeKind) ? LLVMStructGetTypeAtIndex(type, index)
                                            : LLVMGetElementType(type);
}

static LLVMValueRef part_of(struct spv_reader *r, LLVMValueRef whole, uint32_t index)
{
    part_type(r, LLVMTypeOf(whole), index);
    return spv_is(LLVMTypeOf(whole), LLVMVectorTypeKind)
               ? spv_lane(r, whole, index)
               : LLVMBuildExtractValue(r->builder, whole, index, "");
}

static LLVMValueRef with_part(struct spv_reader *r, LLVMValueRef whole, uint32_t index,
                              LLVMValueRef part)
{
    enum { MOST_FOLDED = 256 };
    LLVMTypeRef type = LLVMTypeOf(whole);
    part = spv_expect(r, part, part_type(r, type, index));
    if (spv_is(type, LLVMVectorTypeKind))
        return spv_with_lane(r, whole, index, part);
    /* Folding would spell out all of the parts for each one that is put in. */
    if (LLVMIsConstant(whole) && part_count(type) > MOST_FOLDED)
        whole = LLVMBuildFreeze(r->builder, whole, "");
    return LLVMBuildInsertValue(r->builder, whole, part, index, "");
}

static LLVMValueRef construct_vector(struct spv_reader *r, const struct spv_instruction *in)
{
    LLVMValueRef vector = LLVMConstNull(in->result_type);
    uint32_t filled = 0;
    for (uint32_t i = 0; i < in->count; i++) {
        LLVMValueRef piece = spv_value(r, in, i);
        for (unsigned lane = 0; lane < spv_lanes(LLVMTypeOf(piece)); lane++)
            vector = with_part(r, vector, filled++, spv_lane(r, piece, lane));
    }
    if (filled != spv_lanes(in->result_type))
        spv_fail(r, "it has too few components");
    return vector;
}

static LLVMValueRef construct(struct spv_reader *r, const struct spv_instruction *in)
{
    LLVMTypeRef type = in->result_type;
    if (spv_is(type, LLVMVectorTypeKind))
        return construct_vector(r, in);
    if (in->count != part_count(type))
        spv_fail(r, "it has %u parts, and its type has not", in->count);
    LLVMValueRef *parts = WEFT_NEW(LLVMValueRef, in->count);
    bool is_constant = in->count > 0;
    for (uint32_t i = 0; i < in->count; i++) {
        parts[i] = spv_expect(r, spv_value(r, in, i), part_type(r, type, i));
        is_constant &= LLVMIsConstant(parts[i]);
    }
    if (is_constant)
        return spv_is(type, LLVMArrayTypeKind)
                   ? LLVMConstArray2(LLVMGetElementType(type), parts, in->count)
                   : LLVMConstNamedStruct(type, parts, in->count);
    LLVMValueRef whole = LLVMConstNull(type);
    for (uint32_t i = 0; i < in->count; i++)
        whole = with_part(r, whole, i, parts[i]);
    return whole;
}

static LLVMValueRef extract(struct spv_reader *r, const struct spv_instruction *in)
{
    LLVMValueRef value = in->values[0];
    for (uint32_t i = 1; i < in->count; i++)
        value = part_of(r, value, in->operands[i]);
    return spv_expect(r, value, in->result_type);
}

static LLVMValueRef insert_at(struct spv_reader *r, const struct spv_instruction *in,
                              LLVMValueRef whole, uint32_t level)
{
    uint32_t index = spv_word(r, in, level);
    LLVMValueRef part = level + 1 == in->count
                            ? in->values[0]
                            : insert_at(r, in, part_of(r, whole, index), level + 1);
    return with_part(r, whole, index, part);
}

static LLVMValueRef insert(struct spv_reader *r, const struct spv_instruction *in)
{
    return insert_at(r, in, in->values[1], 2);
}

static LLVMValueRef need_vector(struct spv_reader *r, LLVMValueRef value)
{
    if (spv_lanes(LLVMTypeOf(value)) == 1)
        spv_fail(r, "its operand is not a vector");
    return value;
}

static LLVMValueRef extract_dynamic(struct spv_reader *r, const struct spv_instruction *in)
{
    return LLVMBuildExtractElement(r->builder, need_vector(r, in->values[0]), in->values[1], "");
}

static LLVMValueRef insert_dynamic(struct spv_reader *r, const struct spv_instruction *in)
{
    return LLVMBuildInsertElement(r->builder, need_vector(r, in->values[0]),
                                  spv_expect(r, in->values[1], spv_element(in->result_type)),
                                  in->values[2], "");
}

static LLVMValueRef shuffle(struct spv_reader *r, const struct spv_instruction *in)
{
    LLVMValueRef first = need_vector(r, in->values[0]), second = need_vector(r, in->values[1]);
    unsigned first_lanes = spv_lanes(LLVMTypeOf(first)),
             second_lanes = spv_lanes(LLVMTypeOf(second));
    unsigned width = first_lanes > second_lanes ? first_lanes : second_lanes;
    unsigned count = spv_lanes(in->result_type);
    LLVMValueRef picks[SPV_MAX_LANES];
    for (unsigned i = 0; i < count; i++) {
        /* An undefined component stays in its place if it can, which costs least. */
        uint32_t pick =
            spv_word(r, in, 2 + i) == UINT32_MAX ? i % first_lanes : in->operands[2 + i];
        if (pick >= first_lanes + second_lanes)
            spv_fail(r, "the vectors have no component %u", pick);
        picks[i] = spv_integer(r->i32, pick < first_lanes ? pick : pick - first_lanes + width);
    }
    first = spv_with_lanes(r, first, width);
    second = spv_expect(r, spv_with_lanes(r, second, width), LLVMTypeOf(first));
    return LLVMBuildShuffleVector(r->builder, first, second, LLVMConstVector(picks, count), "");
}

/* Types that match logically differ only where one is packed. */
static LLVMValueRef copy_parts(struct spv_reader *r, LLVMValueRef value, LLVMTypeRef type,
                               unsigned *budget)
{
    if (LLVMTypeOf(value) == type)
        return value;
    if (!part_count(type) || part_count(type) != part_count(LLVMTypeOf(value)))
        spv_fail(r, "the types do not match");
    LLVMValueRef copy = LLVMConstNull(type);
    for (uint32_t i = 0; i < part_count(type); i++) {
        if (!--*budget)
            spv_fail(r, "the copy has too many parts");
        copy = with_part(r, copy, i,
                         copy_parts(r, part_of(r, value, i), part_type(r, type, i), budget));
    }
    return copy;
}

static LLVMValueRef copy_logical(struct spv_reader *r, const struct spv_instruction *in)
{
    unsigned budget = 4096;
    return copy_parts(r, in->values[0], in->result_type, &budget);
}

static LLVMValueRef choose(struct spv_reader *r, const struct spv_instruction *in)
{
    if (spv_lanes(LLVMTypeOf(in->values[0])) > 1)
        spv_operand(r, in, 0, 'B');
    return LLVMBuildSelect(r->builder, in->values[0], spv_expect(r, in->values[1], in->result_type),
                           spv_expect(r, in->values[2], in->result_type), "");
}

const struct spv_rule spv_composite_rules[] = {
    {SpvOpConstantComposite, "*", construct, 0, NULL},
    {SpvOpSpecConstantComposite, "*", construct, 0, NULL},
    {SpvOpCompositeConstruct, "*", construct, 0, NULL},
    {SpvOpCompositeExtract, "**", extract, 0, NULL},
    {SpvOpCompositeInsert, "**=", insert, 0, NULL},
    {SpvOpVectorExtractDynamic, "**n", extract_dynamic, 0, NULL},
    {SpvOpVectorInsertDynamic, "*=*n", insert_dynamic, 0, NULL},
    {SpvOpVectorShuffle, "***", shuffle, 0, NULL},
    {SpvOpCopyLogical, "**", copy_logical, 0, NULL},
    {SpvOpSelect, "*b**", choose, 0, NULL},
    {0},
};
