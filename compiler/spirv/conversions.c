/* Conversions between numbers, and casts of pointers. */
#include "compiler/spirv/reader.h"

enum { FROM_SIGNED = 1 << 8, TO_SIGNED = 1 << 9, SATURATES = 1 << 10, CAST_MASK = 0xff };

LLVMValueRef spv_resize(struct spv_reader *r, LLVMValueRef integer, LLVMTypeRef type)
{
    return LLVMBuildIntCast2(r->builder, integer, type, false, "");
}

LLVMValueRef spv_is_not_zero(struct spv_reader *r, LLVMValueRef integer)
{
    return LLVMBuildICmp(r->builder, LLVMIntNE, integer, LLVMConstNull(LLVMTypeOf(integer)), "");
}

static bool is_pointer(LLVMTypeRef type)
{
    return spv_is(type, LLVMPointerTypeKind);
}

static unsigned total_bits(LLVMTypeRef type)
{
    return is_pointer(type) ? 64 : spv_bits(type) * spv_lanes(type);
}

LLVMValueRef spv_reinterpret(struct spv_reader *r, LLVMValueRef value, LLVMTypeRef type)
{
    LLVMTypeRef from = LLVMTypeOf(value);
    if (from == type || (is_pointer(from) && is_pointer(type)))
        return spv_expect(r, value, type);
    if (!total_bits(type) || total_bits(type) != total_bits(from))
        spv_fail(r, "its types are not numbers or pointers of one size");
    if (is_pointer(from))
        value = LLVMBuildPtrToInt(r->builder, value, r->i64, "");
    if (is_pointer(type))
        return LLVMBuildIntToPtr(r->builder, LLVMBuildBitCast(r->builder, value, r->i64, ""), type,
                                 "");
    return LLVMBuildBitCast(r->builder, value, type, "");
}

LLVMValueRef spv_expect(struct spv_reader *r, LLVMValueRef value, LLVMTypeRef type)
{
    if (LLVMTypeOf(value) == type)
        return value;
    if (!is_pointer(type) || !is_pointer(LLVMTypeOf(value)))
        spv_fail(r, "an operand has the wrong type");
    return LLVMBuildAddrSpaceCast(r->builder, value, type, "");
}

LLVMValueRef spv_in_space(struct spv_reader *r, LLVMValueRef pointer, enum weft_address_space space)
{
    return spv_expect(r, pointer, LLVMPointerTypeInContext(r->context, space));
}

const char *spv_rounding_suffix(struct spv_reader *r, uint32_t mode)
{
    static const char *const suffixes[] = {"_rte", "_rtz", "_rtp", "_rtn"};
    if (mode >= WEFT_COUNT(suffixes))
        spv_fail(r, "there is no rounding mode %u", mode);
    return suffixes[mode];
}

static LLVMValueRef convert(struct spv_reader *r, const struct spv_instruction *in)
{
    const struct spv_decorations *d = &in->result->decorations;
    LLVMValueRef value = in->values[0];
    LLVMTypeRef type = in->result_type;
    int detail = in->rule->detail;
    bool saturates = (d->saturates || detail & SATURATES) && !spv_is_real(type);
    if (saturates || d->has_rounding) {
        const char *name = spv_print("convert_%s%s%s", spv_type_name(type, detail & TO_SIGNED),
                                     saturates ? "_sat" : "",
                                     d->has_rounding ? spv_rounding_suffix(r, d->rounding) : "");
        return spv_call_with(r, type, name, &value, 1, detail & FROM_SIGNED);
    }
    if (detail & CAST_MASK)
        return LLVMBuildCast(r->builder, detail & CAST_MASK, value, type, "");
    return spv_is_real(type) ? LLVMBuildFPCast(r->builder, value, type, "")
                             : LLVMBuildIntCast2(r->builder, value, type, detail & FROM_SIGNED, "");
}

static LLVMValueRef convert_bfloat16(struct spv_reader *r, const struct spv_instruction *in)
{
    if (spv_bits(in->result_type) != (unsigned)in->rule->detail)
        spv_fail(r, "its result has the wrong width");
    LLVMValueRef result = LLVMConstNull(in->result_type);
    for (unsigned i = 0; i < spv_lanes(in->result_type); i++) {
        LLVMValueRef lane = spv_lane(r, in->values[0], i);
        lane = spv_call_with(r, spv_element(in->result_type), in->rule->name, &lane, 1, false);
        result = spv_with_lane(r, result, i, lane);
    }
    return result;
}

static LLVMValueRef cast(struct spv_reader *r, const struct spv_instruction *in)
{
    return LLVMBuildCast(r->builder, in->rule->detail, in->values[0], in->result_type, "");
}

static LLVMValueRef reinterpret(struct spv_reader *r, const struct spv_instruction *in)
{
    return spv_reinterpret(r, in->values[0], in->result_type);
}

static LLVMValueRef cast_if_in_space(struct spv_reader *r, const struct spv_instruction *in)
{
    unsigned space = LLVMGetPointerAddressSpace(in->result_type);
    const char *symbol = space == WEFT_GLOBAL  ? "__to_global"
                         : space == WEFT_LOCAL ? "__to_local"
                                               : "__to_private";
    LLVMValueRef pointer = spv_in_space(r, in->values[0], WEFT_GENERIC);
    return spv_call_symbol(r, in->result_type, symbol, &pointer, 1);
}

/* The semantics are OpenCL C's fence flags, eight bits higher. */
static LLVMValueRef semantics_of_pointer(struct spv_reader *r, const struct spv_instruction *in)
{
    LLVMValueRef pointer = spv_in_space(r, in->values[0], WEFT_GENERIC);
    LLVMValueRef flags = spv_call_symbol(r, r->i32, "_Z9get_fencePU3AS4v", &pointer, 1);
    return LLVMBuildShl(r->builder, flags, spv_integer(r->i32, 8), "");
}

const struct spv_rule spv_conversion_rules[] = {
    {SpvOpConvertFToU, "iF", convert, LLVMFPToUI, NULL},
    {SpvOpConvertFToS, "iF", convert, LLVMFPToSI | TO_SIGNED, NULL},
    {SpvOpConvertUToF, "fI", convert, LLVMUIToFP, NULL},
    {SpvOpConvertSToF, "fI", convert, LLVMSIToFP | FROM_SIGNED, NULL},
    {SpvOpUConvert, "iI", convert, 0, NULL},
    {SpvOpSConvert, "iI", convert, FROM_SIGNED | TO_SIGNED, NULL},
    {SpvOpFConvert, "fF", convert, 0, NULL},
    {SpvOpSatConvertSToU, "iI", convert, FROM_SIGNED | SATURATES, NULL},
    {SpvOpSatConvertUToS, "iI", convert, TO_SIGNED | SATURATES, NULL},
    {SpvOpConvertFToBF16INTEL, "iF", convert_bfloat16, 16, "intel_convert_bfloat16_as_ushort"},
    {SpvOpConvertBF16ToFINTEL, "fI", convert_bfloat16, 32, "intel_convert_as_bfloat16_float"},
    {SpvOpConvertPtrToU, "nh", cast, LLVMPtrToInt, NULL},
    {SpvOpConvertUToPtr, "hn", cast, LLVMIntToPtr, NULL},
    {SpvOpBitcast, "**", reinterpret, 0, NULL},
    {SpvOpPtrCastToGeneric, "hh", reinterpret, 0, NULL},
    {SpvOpGenericCastToPtr, "hh", reinterpret, 0, NULL},
    {SpvOpPtrCastToCrossWorkgroupINTEL, "pp", reinterpret, 0, NULL},
    {SpvOpCrossWorkgroupCastToPtrINTEL, "pp", reinterpret, 0, NULL},
    {SpvOpGenericCastToPtrExplicit, "pp", cast_if_in_space, 0, NULL},
    {SpvOpGenericPtrMemSemantics, "np", semantics_of_pointer, 0, NULL},
    {0},
};
