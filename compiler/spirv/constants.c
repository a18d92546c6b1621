/* Constants. Specialisation constants take their values here, so LLVM sees only plain ones. */
#include "abi/image.h"
#include "compiler/spirv/reader.h"

LLVMValueRef spv_integer(LLVMTypeRef type, uint64_t number)
{
    LLVMValueRef lanes[SPV_MAX_LANES];
    lanes[0] = LLVMConstInt(spv_element(type), number & UINT64_MAX >> (64 - spv_bits(type)), false);
    for (unsigned i = 1; i < spv_lanes(type); i++)
        lanes[i] = lanes[0];
    return spv_lanes(type) == 1 ? lanes[0] : LLVMConstVector(lanes, spv_lanes(type));
}

static uint64_t specialised(const struct spv_reader *r, const struct spv_instruction *in,
                            uint64_t otherwise)
{
    const struct spv_decorations *d = &in->result->decorations;
    const struct weft_specialisation *given =
        in->opcode >= SpvOpSpecConstantTrue && d->has_spec_id
            ? weft_map_get(&r->specialisations, spv_key(d->spec_id))
            : NULL;
    return given ? given->value : otherwise;
}

static LLVMValueRef boolean(struct spv_reader *r, const struct spv_instruction *in)
{
    return spv_integer(r->i1, specialised(r, in, in->rule->detail) != 0);
}

static LLVMValueRef number(struct spv_reader *r, const struct spv_instruction *in)
{
    unsigned bits = spv_bits(in->result_type);
    if (!bits || spv_lanes(in->result_type) > 1)
        spv_fail(r, "its type is not a number");
    uint64_t value = spv_word(r, in, 0) | (bits > 32 ? (uint64_t)spv_word(r, in, 1) << 32 : 0);
    return LLVMConstBitCast(
        spv_integer(LLVMIntTypeInContext(r->context, bits), specialised(r, in, value)),
        in->result_type);
}

/* OpUndef too: LLVM would delete code that uses an undefined value, and optimisers leave many
 * that the source did not have. */
static LLVMValueRef zero(struct spv_reader *r, const struct spv_instruction *in)
{
    (void)r;
    return LLVMConstNull(in->result_type);
}

static LLVMValueRef sampler(struct spv_reader *r, const struct spv_instruction *in)
{
    uint32_t addressing = spv_word(r, in, 0), filter = spv_word(r, in, 2);
    if (addressing > SpvSamplerAddressingModeRepeatMirrored || filter > SpvSamplerFilterModeLinear)
        spv_fail(r, "its modes are not valid");
    uint32_t bits = addressing << 1 | (spv_word(r, in, 1) ? WEFT_SAMPLER_NORMALIZED : 0) |
                    (filter ? WEFT_SAMPLER_LINEAR : WEFT_SAMPLER_NEAREST);
    return LLVMConstIntToPtr(spv_integer(r->i64, bits), r->handle);
}

/* Those with a result and no effect. */
static bool is_expression(uint32_t opcode)
{
    return (opcode >= SpvOpAccessChain && opcode <= SpvOpPtrAccessChain) ||
           opcode == SpvOpInBoundsPtrAccessChain ||
           (opcode >= SpvOpVectorShuffle && opcode <= SpvOpCompositeInsert) ||
           (opcode >= SpvOpConvertFToU && opcode <= SpvOpNot);
}

static LLVMValueRef expression(struct spv_reader *r, const struct spv_instruction *in)
{
    struct spv_instruction inner = *in;
    inner.opcode = spv_word(r, in, 0);
    inner.operands++;
    inner.count--;
    if (!is_expression(inner.opcode))
        spv_fail(r, "%s is not supported in it", spv_name(SPV_OPCODE, inner.opcode));
    return spv_apply_rule(r, &inner);
}

const struct spv_rule spv_constant_rules[] = {
    {SpvOpConstantTrue, "t", boolean, true, NULL},
    {SpvOpConstantFalse, "t", boolean, false, NULL},
    {SpvOpSpecConstantTrue, "t", boolean, true, NULL},
    {SpvOpSpecConstantFalse, "t", boolean, false, NULL},
    {SpvOpConstant, "*", number, 0, NULL},
    {SpvOpSpecConstant, "*", number, 0, NULL},
    {SpvOpConstantNull, "*", zero, 0, NULL},
    {SpvOpUndef, "*", zero, 0, NULL},
    {SpvOpConstantSampler, "h", sampler, 0, NULL},
    {SpvOpSpecConstantOp, "*", expression, 0, NULL},
    {0},
};
