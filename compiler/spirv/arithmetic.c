/* Arithmetic, logic and comparisons. */
#include "compiler/spirv/reader.h"

/* A module's own fast-math flags are not passed on, because LLVM would use them differently in each
 * variant of a kernel. A build option accepts that. */
static LLVMValueRef relaxed(const struct spv_reader *r, LLVMValueRef value)
{
    if (r->build->options.flags & WEFT_OPTION_RELAXED_MATH && LLVMIsAInstruction(value) &&
        LLVMCanValueUseFastMathFlags(value))
        LLVMSetFastMathFlags(value, LLVMFastMathAll);
    return value;
}

static LLVMValueRef binary(struct spv_reader *r, const struct spv_instruction *in)
{
    return relaxed(r,
                   LLVMBuildBinOp(r->builder, in->rule->detail, in->values[0], in->values[1], ""));
}

static LLVMValueRef with_wrap_flags(const struct spv_instruction *in, LLVMValueRef value)
{
    if (LLVMIsAInstruction(value)) {
        LLVMSetNSW(value, in->result->decorations.no_signed_wrap);
        LLVMSetNUW(value, in->result->decorations.no_unsigned_wrap);
    }
    return value;
}

static LLVMValueRef wrapping(struct spv_reader *r, const struct spv_instruction *in)
{
    return with_wrap_flags(in, binary(r, in));
}

static LLVMValueRef negate(struct spv_reader *r, const struct spv_instruction *in)
{
    return spv_is_real(in->result_type)
               ? relaxed(r, LLVMBuildFNeg(r->builder, in->values[0], ""))
               : with_wrap_flags(in, LLVMBuildNeg(r->builder, in->values[0], ""));
}

static LLVMValueRef invert(struct spv_reader *r, const struct spv_instruction *in)
{
    return LLVMBuildNot(r->builder, in->values[0], "");
}

/* The count wraps, as in OpenCL C. */
static LLVMValueRef shift(struct spv_reader *r, const struct spv_instruction *in)
{
    LLVMTypeRef type = in->result_type;
    unsigned bits = spv_bits(type);
    LLVMValueRef count = spv_resize(r, in->values[1], type);
    count = bits & (bits - 1) ? LLVMBuildURem(r->builder, count, spv_integer(type, bits), "")
                              : LLVMBuildAnd(r->builder, count, spv_integer(type, bits - 1), "");
    LLVMValueRef result = LLVMBuildBinOp(r->builder, in->rule->detail, in->values[0], count, "");
    return in->rule->detail == LLVMShl ? with_wrap_flags(in, result) : result;
}

static bool is_fusable_product(struct spv_reader *r, const struct spv_instruction *in,
                               uint32_t index)
{
    const struct spv_id *id = spv_id(r, in, index);
    return in->result->decorations.may_contract && id->decorations.may_contract &&
           id->opcode == SpvOpFMul && LLVMIsAInstruction(id->value) &&
           LLVMGetInstructionParent(id->value) == LLVMGetInsertBlock(r->builder);
}

/* Fusing here, where the module allows it, gives every variant the same bits. */
static LLVMValueRef add_reals(struct spv_reader *r, const struct spv_instruction *in)
{
    uint32_t product = !is_fusable_product(r, in, 0);
    if (!is_fusable_product(r, in, product))
        return binary(r, in);
    LLVMValueRef terms[] = {LLVMGetOperand(in->values[product], 0),
                            LLVMGetOperand(in->values[product], 1), in->values[!product]};
    if (in->opcode == SpvOpFSub) {
        LLVMValueRef *subtracted = &terms[product ? 0 : 2];
        *subtracted = LLVMBuildFNeg(r->builder, *subtracted, "");
    }
    return relaxed(r, spv_call_intrinsic(r, "llvm.fmuladd", terms, 3));
}

static LLVMValueRef scale(struct spv_reader *r, const struct spv_instruction *in)
{
    LLVMValueRef factor = spv_expect(r, in->values[1], spv_element(in->result_type));
    LLVMValueRef factors = LLVMConstNull(in->result_type);
    for (unsigned i = 0; i < spv_lanes(in->result_type); i++)
        factors = spv_with_lane(r, factors, i, factor);
    return relaxed(r, LLVMBuildFMul(r->builder, in->values[0], factors, ""));
}

static LLVMValueRef built_in(struct spv_reader *r, const struct spv_instruction *in)
{
    return spv_call_with(r, in->result_type, in->rule->name, in->values, strlen(in->rule->form) - 1,
                         in->rule->detail);
}

/* Unlike a remainder, a modulus has the sign of the divisor. */
static LLVMValueRef integer_modulus(struct spv_reader *r, const struct spv_instruction *in)
{
    LLVMBuilderRef b = r->builder;
    LLVMValueRef divisor = in->values[1], rest = LLVMBuildSRem(b, in->values[0], divisor, "");
    LLVMValueRef differs = LLVMBuildICmp(b, LLVMIntSLT, LLVMBuildXor(b, rest, divisor, ""),
                                         LLVMConstNull(in->result_type), "");
    return LLVMBuildSelect(b, LLVMBuildAnd(b, differs, spv_is_not_zero(r, rest), ""),
                           LLVMBuildAdd(b, rest, divisor, ""), rest, "");
}

static LLVMValueRef real_modulus(struct spv_reader *r, const struct spv_instruction *in)
{
    LLVMValueRef divisor = in->values[1], rest = built_in(r, in);
    LLVMValueRef same_sign =
        spv_call_intrinsic(r, "llvm.copysign", (LLVMValueRef[]){rest, divisor}, 2);
    return LLVMBuildSelect(r->builder, LLVMBuildFCmp(r->builder, LLVMRealONE, rest, same_sign, ""),
                           LLVMBuildFAdd(r->builder, rest, divisor, ""), same_sign, "");
}

static LLVMValueRef fold_lanes(struct spv_reader *r, LLVMOpcode operation, LLVMValueRef vector)
{
    LLVMValueRef result = spv_lane(r, vector, 0);
    for (unsigned i = 1; i < spv_lanes(LLVMTypeOf(vector)); i++)
        result = LLVMBuildBinOp(r->builder, operation, result, spv_lane(r, vector, i), "");
    return result;
}

/* LLVM 22's back end passes on the integers of OpenCL C's any and all, whose top bits count. */
static LLVMValueRef fold(struct spv_reader *r, const struct spv_instruction *in)
{
    LLVMValueRef truths = in->values[0];
    LLVMTypeRef type = LLVMTypeOf(truths);
    if (spv_bits(type) != 1)
        truths = LLVMBuildICmp(r->builder, LLVMIntSLT, spv_operand(r, in, 0, 'i'),
                               LLVMConstNull(type), "");
    return fold_lanes(r, in->rule->detail, truths);
}

/* LLVM 22's back end makes (uint)(uchar)x a mask of x, and forgets to give x the result's width. */
static LLVMValueRef mask(struct spv_reader *r, const struct spv_instruction *in)
{
    return LLVMBuildAnd(r->builder, spv_resize(r, in->values[0], in->result_type), in->values[1],
                        "");
}

static LLVMValueRef real_dot(struct spv_reader *r, const struct spv_instruction *in)
{
    LLVMTypeRef type = LLVMTypeOf(in->values[0]);
    if (spv_lanes(type) <= 4)
        return spv_call_with(r, spv_element(type), "dot", in->values, 2, true);
    return fold_lanes(r, LLVMFAdd, LLVMBuildFMul(r->builder, in->values[0], in->values[1], ""));
}

/* Bits of a rule's detail. */
enum { FIRST_SIGNED = 1, BOTH_SIGNED = 3 };

static LLVMValueRef integer_dot(struct spv_reader *r, const struct spv_instruction *in)
{
    LLVMValueRef factors[2];
    for (int i = 0; i < 2; i++) {
        factors[i] = in->values[i];
        if (spv_lanes(LLVMTypeOf(factors[i])) == 1) /* four packed bytes */
            factors[i] = spv_reinterpret(r, factors[i], LLVMVectorType(r->i8, 4));
        LLVMTypeRef wide = spv_vector(in->result_type, spv_lanes(LLVMTypeOf(factors[i])));
        factors[i] = LLVMBuildIntCast2(r->builder, factors[i], wide, in->rule->detail >> i & 1, "");
    }
    LLVMValueRef sum = fold_lanes(r, LLVMAdd, LLVMBuildMul(r->builder, factors[0], factors[1], ""));
    if (!in->rule->name)
        return sum;
    return spv_call_intrinsic(r, in->rule->name, (LLVMValueRef[]){sum, in->values[2]}, 2);
}

/* The result and its carry, borrow or high half. */
static LLVMValueRef extended(struct spv_reader *r, const struct spv_instruction *in)
{
    LLVMBuilderRef b = r->builder;
    LLVMValueRef x = in->values[0], y = in->values[1], high;
    LLVMTypeRef type = LLVMTypeOf(x);
    LLVMValueRef low = LLVMBuildBinOp(b, in->rule->detail, x, y, "");
    if (in->opcode == SpvOpIAddCarry)
        high = spv_resize(r, LLVMBuildICmp(b, LLVMIntULT, low, x, ""), type);
    else if (in->opcode == SpvOpISubBorrow)
        high = spv_resize(r, LLVMBuildICmp(b, LLVMIntULT, x, y, ""), type);
    else
        high = spv_call_with(r, type, "mul_hi", in->values, 2, in->opcode == SpvOpSMulExtended);
    LLVMValueRef pair =
        LLVMConstNull(LLVMStructTypeInContext(r->context, (LLVMTypeRef[]){type, type}, 2, false));
    return LLVMBuildInsertValue(b, LLVMBuildInsertValue(b, pair, low, 0, ""), high, 1, "");
}

static LLVMValueRef bit_field(struct spv_reader *r, const struct spv_instruction *in)
{
    unsigned count = strlen(in->rule->form) - 1;
    LLVMValueRef arguments[4];
    for (unsigned i = 0; i < count; i++)
        arguments[i] = i + 2 < count ? in->values[i] : spv_resize(r, in->values[i], r->i32);
    return spv_call_with(r, in->result_type, in->rule->name, arguments, count, false);
}

static LLVMValueRef on_bits(struct spv_reader *r, const struct spv_instruction *in)
{
    LLVMValueRef value = in->values[0];
    return spv_resize(r, spv_call_intrinsic(r, in->rule->name, &value, 1), in->result_type);
}

static LLVMValueRef compare(struct spv_reader *r, const struct spv_instruction *in)
{
    return spv_is_real(LLVMTypeOf(in->values[0]))
               ? LLVMBuildFCmp(r->builder, in->rule->detail, in->values[0], in->values[1], "")
               : LLVMBuildICmp(r->builder, in->rule->detail, in->values[0], in->values[1], "");
}

/* OpenCL C's tests give an int, or a vector of integers as wide as the floats. */
static LLVMValueRef classify(struct spv_reader *r, const struct spv_instruction *in)
{
    LLVMTypeRef type = LLVMTypeOf(in->values[0]);
    LLVMTypeRef mask =
        spv_lanes(type) == 1
            ? r->i32
            : LLVMVectorType(LLVMIntTypeInContext(r->context, spv_bits(type)), spv_lanes(type));
    return spv_is_not_zero(r, spv_call_with(r, mask, in->rule->name, in->values, 1, true));
}

const struct spv_rule spv_arithmetic_rules[] = {
    {SpvOpSNegate, "i=", negate, 0, NULL},
    {SpvOpIAdd, "i==", wrapping, LLVMAdd, NULL},
    {SpvOpISub, "i==", wrapping, LLVMSub, NULL},
    {SpvOpIMul, "i==", wrapping, LLVMMul, NULL},
    {SpvOpUDiv, "i==", binary, LLVMUDiv, NULL},
    {SpvOpSDiv, "i==", binary, LLVMSDiv, NULL},
    {SpvOpUMod, "i==", binary, LLVMURem, NULL},
    {SpvOpSRem, "i==", binary, LLVMSRem, NULL},
    {SpvOpSMod, "i==", integer_modulus, 0, NULL},
    {SpvOpIAddCarry, "*i^", extended, LLVMAdd, NULL},
    {SpvOpISubBorrow, "*i^", extended, LLVMSub, NULL},
    {SpvOpUMulExtended, "*i^", extended, LLVMMul, NULL},
    {SpvOpSMulExtended, "*i^", extended, LLVMMul, NULL},
    {SpvOpSDot, "ni^", integer_dot, BOTH_SIGNED, NULL},
    {SpvOpUDot, "ni^", integer_dot, 0, NULL},
    {SpvOpSUDot, "ni^", integer_dot, FIRST_SIGNED, NULL},
    {SpvOpSDotAccSat, "ni^=", integer_dot, BOTH_SIGNED, "llvm.sadd.sat"},
    {SpvOpUDotAccSat, "ni^=", integer_dot, 0, "llvm.uadd.sat"},
    {SpvOpSUDotAccSat, "ni^=", integer_dot, FIRST_SIGNED, "llvm.sadd.sat"},

    {SpvOpFNegate, "f=", negate, 0, NULL},
    {SpvOpFAdd, "f==", add_reals, LLVMFAdd, NULL},
    {SpvOpFSub, "f==", add_reals, LLVMFSub, NULL},
    {SpvOpFMul, "f==", binary, LLVMFMul, NULL},
    {SpvOpFDiv, "f==", binary, LLVMFDiv, NULL},
    {SpvOpFRem, "f==", built_in, 0, "fmod"},
    {SpvOpFMod, "f==", real_modulus, 0, "fmod"},
    {SpvOpFmaKHR, "f===", built_in, 0, "fma"},
    {SpvOpVectorTimesScalar, "f=f", scale, 0, NULL},
    {SpvOpDot, "ff^", real_dot, 0, NULL},

    {SpvOpShiftLeftLogical, "i=I", shift, LLVMShl, NULL},
    {SpvOpShiftRightLogical, "i=I", shift, LLVMLShr, NULL},
    {SpvOpShiftRightArithmetic, "i=I", shift, LLVMAShr, NULL},
    {SpvOpBitwiseAnd, "iI=", mask, 0, NULL},
    {SpvOpBitwiseOr, "i==", binary, LLVMOr, NULL},
    {SpvOpBitwiseXor, "i==", binary, LLVMXor, NULL},
    {SpvOpNot, "i=", invert, 0, NULL},
    {SpvOpBitFieldInsert, "i==nn", bit_field, 0, "bitfield_insert"},
    {SpvOpBitFieldSExtract, "i=nn", bit_field, 0, "bitfield_extract_signed"},
    {SpvOpBitFieldUExtract, "i=nn", bit_field, 0, "bitfield_extract_unsigned"},
    {SpvOpBitReverse, "i=", on_bits, 0, "llvm.bitreverse"},
    {SpvOpBitCount, "iI", on_bits, 0, "llvm.ctpop"},

    {SpvOpLogicalAnd, "b==", binary, LLVMAnd, NULL},
    {SpvOpLogicalOr, "b==", binary, LLVMOr, NULL},
    {SpvOpLogicalNot, "b=", invert, 0, NULL},
    {SpvOpLogicalEqual, "b==", compare, LLVMIntEQ, NULL},
    {SpvOpLogicalNotEqual, "b==", compare, LLVMIntNE, NULL},
    {SpvOpAny, "t*", fold, LLVMOr, NULL},
    {SpvOpAll, "t*", fold, LLVMAnd, NULL},

    {SpvOpIEqual, "bI^", compare, LLVMIntEQ, NULL},
    {SpvOpINotEqual, "bI^", compare, LLVMIntNE, NULL},
    {SpvOpUGreaterThan, "bI^", compare, LLVMIntUGT, NULL},
    {SpvOpSGreaterThan, "bI^", compare, LLVMIntSGT, NULL},
    {SpvOpUGreaterThanEqual, "bI^", compare, LLVMIntUGE, NULL},
    {SpvOpSGreaterThanEqual, "bI^", compare, LLVMIntSGE, NULL},
    {SpvOpULessThan, "bI^", compare, LLVMIntULT, NULL},
    {SpvOpSLessThan, "bI^", compare, LLVMIntSLT, NULL},
    {SpvOpULessThanEqual, "bI^", compare, LLVMIntULE, NULL},
    {SpvOpSLessThanEqual, "bI^", compare, LLVMIntSLE, NULL},
    {SpvOpPtrEqual, "th^", compare, LLVMIntEQ, NULL},
    {SpvOpPtrNotEqual, "th^", compare, LLVMIntNE, NULL},
    {SpvOpFOrdEqual, "bF^", compare, LLVMRealOEQ, NULL},
    {SpvOpFUnordEqual, "bF^", compare, LLVMRealUEQ, NULL},
    {SpvOpFOrdNotEqual, "bF^", compare, LLVMRealONE, NULL},
    {SpvOpFUnordNotEqual, "bF^", compare, LLVMRealUNE, NULL},
    {SpvOpFOrdLessThan, "bF^", compare, LLVMRealOLT, NULL},
    {SpvOpFUnordLessThan, "bF^", compare, LLVMRealULT, NULL},
    {SpvOpFOrdGreaterThan, "bF^", compare, LLVMRealOGT, NULL},
    {SpvOpFUnordGreaterThan, "bF^", compare, LLVMRealUGT, NULL},
    {SpvOpFOrdLessThanEqual, "bF^", compare, LLVMRealOLE, NULL},
    {SpvOpFUnordLessThanEqual, "bF^", compare, LLVMRealULE, NULL},
    {SpvOpFOrdGreaterThanEqual, "bF^", compare, LLVMRealOGE, NULL},
    {SpvOpFUnordGreaterThanEqual, "bF^", compare, LLVMRealUGE, NULL},
    {SpvOpLessOrGreater, "bF^", compare, LLVMRealONE, NULL},
    {SpvOpOrdered, "bF^", compare, LLVMRealORD, NULL},
    {SpvOpUnordered, "bF^", compare, LLVMRealUNO, NULL},
    {SpvOpIsNan, "bF", classify, 0, "isnan"},
    {SpvOpIsInf, "bF", classify, 0, "isinf"},
    {SpvOpIsFinite, "bF", classify, 0, "isfinite"},
    {SpvOpIsNormal, "bF", classify, 0, "isnormal"},
    {SpvOpSignBitSet, "bF", classify, 0, "signbit"},
    {0},
};
