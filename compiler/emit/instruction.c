/* Widens one instruction. A uniform one is copied and a strided one computes lane 0 alone, in 64
 * bits, which is exact for the active lanes even if lane 0 itself would overflow. Others compute
 * every lane, active or not, so they carry no flags that make poison. */
#include "compiler/analysis/pattern.h"
#include "compiler/bridge/utilities.h"
#include "compiler/emit/widen.h"
#include "compiler/ir/sync.h"

static LLVMValueRef wide_operand(struct weft_widener *w, LLVMValueRef instruction, unsigned index)
{
    return weft_wide(w, LLVMGetOperand(instruction, index));
}

static LLVMValueRef copy_uniform(struct weft_widener *w, LLVMValueRef instruction)
{
    unsigned count = weft_operand_count(instruction);
    LLVMValueRef operands[count + 1];
    for (unsigned i = 0; i < count; i++)
        operands[i] = weft_scalar(w, LLVMGetOperand(instruction, i));
    return weft_clone(w, instruction, operands);
}

static LLVMValueRef gep_base(struct weft_widener *w, LLVMValueRef gep)
{
    const struct weft_builder *b = w->b;
    struct weft_llvm_offset offset;
    weft_llvm_gep_offset(gep, &offset);
    LLVMValueRef base = weft_base(w, LLVMGetOperand(gep, 0));
    for (unsigned i = 0; i < offset.count; i++) {
        LLVMValueRef index = weft_base(w, offset.indices[i]);
        if (weft_shape_of(w->along, offset.indices[i]).kind > WEFT_EXACT)
            index = weft_resize(b, weft_resize(b, index, b->i32, true), b->i64, true);
        base = weft_advance(b, base, weft_binary_constant(b, LLVMMul, index, offset.scales[i]));
    }
    return weft_advance_by(b, base, offset.constant);
}

static LLVMValueRef strided_base(struct weft_widener *w, LLVMValueRef value)
{
    const struct weft_builder *b = w->b;
    LLVMOpcode opcode = weft_opcode(value);
    if (opcode == LLVMGetElementPtr)
        return gep_base(w, value);
    if (opcode == LLVMSelect)
        return weft_select(b, weft_scalar(w, LLVMGetOperand(value, 0)),
                           weft_base(w, LLVMGetOperand(value, 1)),
                           weft_base(w, LLVMGetOperand(value, 2)));
    LLVMValueRef base = weft_base(w, LLVMGetOperand(value, 0));
    if (LLVMIsABinaryOperator(value))
        return weft_binary(b, opcode == LLVMOr ? LLVMAdd : opcode, base,
                           weft_base(w, LLVMGetOperand(value, 1)));
    if (opcode == LLVMPtrToInt || opcode == LLVMIntToPtr || opcode == LLVMAddrSpaceCast)
        return LLVMBuildCast(b->ir, opcode, base, LLVMTypeOf(value), "");
    return opcode == LLVMFreeze ? LLVMBuildFreeze(b->ir, base, "") : base;
}

/* No CPU here divides vectors of integers, but a double holds any 32-bit quotient exactly. Half
 * a unit more keeps a product with the rounded reciprocal on the right side of each integer. */
static LLVMValueRef divide_as_reals(struct weft_widener *w, LLVMValueRef division, bool is_signed)
{
    const struct weft_builder *b = w->b;
    LLVMValueRef divisor = LLVMGetOperand(division, 1), dividend = wide_operand(w, division, 0);
    LLVMTypeRef real = LLVMGetIntTypeWidth(LLVMTypeOf(division)) <= 16
                           ? LLVMFloatTypeInContext(b->context)
                           : LLVMDoubleTypeInContext(b->context);
    LLVMTypeRef reals = LLVMVectorType(real, w->width);
    LLVMOpcode to_real = is_signed ? LLVMSIToFP : LLVMUIToFP;
    LLVMValueRef quotient = LLVMBuildCast(b->ir, to_real, dividend, reals, "");
    if (weft_is_uniform(w->along, divisor)) {
        LLVMValueRef half = LLVMConstReal(reals, 0.5);
        if (is_signed)
            half = weft_binary_intrinsic(b, "llvm.copysign", half, quotient);
        LLVMValueRef reciprocal =
            weft_binary(b, LLVMFDiv, LLVMConstReal(real, 1),
                        LLVMBuildCast(b->ir, to_real, weft_scalar(w, divisor), real, ""));
        quotient = weft_binary(b, LLVMFMul, weft_binary(b, LLVMFAdd, quotient, half),
                               weft_splat(b, reciprocal, w->width));
    } else {
        quotient = weft_binary(b, LLVMFDiv, quotient,
                               LLVMBuildCast(b->ir, to_real, weft_wide(w, divisor), reals, ""));
    }
    return LLVMBuildCast(b->ir, is_signed ? LLVMFPToSI : LLVMFPToUI, quotient, LLVMTypeOf(dividend),
                         "");
}

static LLVMValueRef widen_division(struct weft_widener *w, LLVMValueRef division)
{
    const struct weft_builder *b = w->b;
    LLVMOpcode opcode = weft_opcode(division);
    LLVMValueRef dividend = wide_operand(w, division, 0), divisor = wide_operand(w, division, 1);
    if (LLVMIsAConstantInt(LLVMGetOperand(division, 1)))
        return weft_binary(b, opcode, dividend, divisor);
    if (LLVMGetIntTypeWidth(LLVMTypeOf(division)) > 32)
        return weft_repeat_per_lane(w, division);
    LLVMValueRef quotient = divide_as_reals(w, division, opcode == LLVMSDiv || opcode == LLVMSRem);
    if (opcode == LLVMSDiv || opcode == LLVMUDiv)
        return quotient;
    return weft_binary(b, LLVMSub, dividend, weft_binary(b, LLVMMul, quotient, divisor));
}

static LLVMValueRef widen_gep(struct weft_widener *w, LLVMValueRef gep)
{
    unsigned count = weft_operand_count(gep);
    LLVMValueRef operands[count];
    bool any_wide = false;
    for (unsigned i = count; i-- > 0;) {
        LLVMValueRef operand = LLVMGetOperand(gep, i);
        bool wide = !weft_is_uniform(w->along, operand) || (i == 0 && !any_wide);
        operands[i] = wide ? weft_wide(w, operand) : weft_scalar(w, operand);
        any_wide |= wide;
    }
    return LLVMBuildGEP2(w->b->ir, LLVMGetGEPSourceElementType(gep), operands[0], operands + 1,
                         count - 1, "");
}

/* Insertions and extractions only pick parts of the aggregate that holds the lanes. */
static LLVMValueRef widen_part(struct weft_widener *w, LLVMValueRef value, bool inserts)
{
    int64_t index;
    if (LLVMIsAInsertValueInst(value) || LLVMIsAExtractValueInst(value)) {
        if (LLVMGetNumIndices(value) != 1)
            return weft_repeat_per_lane(w, value);
        index = LLVMGetIndices(value)[0];
    } else if (!weft_constant_integer(LLVMGetOperand(value, 1 + inserts), &index) ||
               (uint64_t)index >= LLVMGetVectorSize(LLVMTypeOf(LLVMGetOperand(value, 0)))) {
        return weft_repeat_per_lane(w, value);
    }
    LLVMValueRef whole = wide_operand(w, value, 0);
    return inserts ? weft_with_part(w->b, whole, index, wide_operand(w, value, 1))
                   : weft_part(w->b, whole, index);
}

static LLVMValueRef widen_select(struct weft_widener *w, LLVMValueRef select)
{
    LLVMValueRef condition = LLVMGetOperand(select, 0);
    if (weft_is_vector(LLVMTypeOf(condition)))
        return weft_repeat_per_lane(w, select);
    /* A scalar condition would become a branch. */
    return weft_blend(w->b, weft_wide(w, condition), wide_operand(w, select, 1),
                      wide_operand(w, select, 2));
}

static LLVMValueRef widen_arithmetic(struct weft_widener *w, LLVMValueRef value)
{
    const struct weft_builder *b = w->b;
    LLVMOpcode opcode = weft_opcode(value);
    LLVMValueRef first = wide_operand(w, value, 0);
    switch (opcode) {
    case LLVMSDiv:
    case LLVMUDiv:
    case LLVMSRem:
    case LLVMURem: return widen_division(w, value);
    case LLVMFNeg: return LLVMBuildFNeg(b->ir, first, "");
    case LLVMFreeze: return LLVMBuildFreeze(b->ir, first, "");
    case LLVMICmp:
        return weft_compare(b, LLVMGetICmpPredicate(value), first, wide_operand(w, value, 1));
    case LLVMFCmp:
        return LLVMBuildFCmp(b->ir, LLVMGetFCmpPredicate(value), first, wide_operand(w, value, 1),
                             "");
    case LLVMOr:
        opcode = weft_pattern_of(w->along, value) ? weft_pattern_opcode(value) : opcode;
        break;
    case LLVMUIToFP:
        /* x86 converts signed integers only. */
        opcode = LLVMGetNNeg(value) ? LLVMSIToFP : opcode;
        break;
    default: break;
    }
    if (LLVMIsACastInst(value))
        return LLVMBuildCast(b->ir, opcode, first, weft_wide_type(LLVMTypeOf(value), w->width), "");
    if (LLVMIsABinaryOperator(value))
        return weft_binary(b, opcode, first, wide_operand(w, value, 1));
    return weft_repeat_per_lane(w, value);
}

LLVMValueRef weft_widen_varying(struct weft_widener *w, LLVMValueRef value)
{
    switch (weft_opcode(value)) {
    case LLVMLoad:
    case LLVMStore:
        return weft_is_plain_access(value) ? weft_widen_access(w, value)
                                           : weft_repeat_per_lane(w, value);
    case LLVMAtomicRMW: return weft_widen_atomic(w, value);
    case LLVMCall: return weft_widen_call(w, value);
    case LLVMSelect: return widen_select(w, value);
    case LLVMInsertElement:
    case LLVMInsertValue: return widen_part(w, value, true);
    case LLVMExtractElement:
    case LLVMExtractValue: return widen_part(w, value, false);
    default: break;
    }
    if (weft_part_count(LLVMTypeOf(value)) || !weft_operand_count(value) ||
        weft_part_count(LLVMTypeOf(LLVMGetOperand(value, 0))))
        return weft_repeat_per_lane(w, value);
    return LLVMIsAGetElementPtrInst(value) ? widen_gep(w, value) : widen_arithmetic(w, value);
}

static bool has_uniform_operands(const struct weft_widener *w, LLVMValueRef instruction)
{
    for (unsigned i = 0; i < weft_operand_count(instruction); i++)
        if (!weft_is_uniform(w->along, LLVMGetOperand(instruction, i)))
            return false;
    return true;
}

static struct weft_value widen_copy(struct weft_widener *w, LLVMValueRef value)
{
    struct weft_shape shape = weft_shape_of(w->along, value);
    struct weft_value forms = {0};
    if (weft_is_sub_group_call(value)) {
        *(shape.kind == WEFT_UNIFORM ? &forms.scalar : &forms.wide) =
            weft_widen_sub_group_call(w, value);
        return forms;
    }
    if (shape.speculated)
        forms.scalar = weft_test_speculation(w, value);
    else if (shape.kind == WEFT_UNIFORM && has_uniform_operands(w, value))
        forms.scalar = copy_uniform(w, value);
    else if (shape.kind <= WEFT_CONGRUENT)
        forms.scalar = strided_base(w, value);
    if (shape.kind == WEFT_UNIFORM && weft_is_integer(LLVMTypeOf(value)))
        forms.scalar = weft_resize(w->b, forms.scalar, LLVMTypeOf(value), true);
    if (shape.kind < WEFT_CONGRUENT)
        return forms;

    forms.wide = weft_widen_varying(w, value);
    if (forms.wide && LLVMCanValueUseFastMathFlags(value) && LLVMGetFastMathFlags(value) &&
        weft_opcode(forms.wide) == weft_opcode(value) && LLVMCanValueUseFastMathFlags(forms.wide))
        LLVMSetFastMathFlags(forms.wide, LLVMGetFastMathFlags(value));
    return forms;
}

/* Along an axis where a test is taken to be the same, it is made in the other copies too. */
static void test_other_copies(struct weft_widener *w, LLVMValueRef test)
{
    bool speculates[2];
    for (unsigned axis = 0; axis < 2; axis++)
        speculates[axis] = w->across[axis] && weft_shape_of(w->across[axis], test).speculated;
    if (!speculates[0] && !speculates[1])
        return;
    LLVMValueRef agree = weft_integer(w->b->i1, 1);
    for (w->copy = 1; w->copy < w->copies[0] * w->copies[1]; w->copy++)
        if (weft_copy_with(w, test) != w->copy)
            agree = weft_binary(
                w->b, LLVMAnd,
                weft_compare(w->b, LLVMIntEQ, widen_copy(w, test).scalar, weft_scalar(w, test)),
                agree);
    w->copy = 0;
    weft_bail_out_unless(w, agree);
}

void weft_widen_instruction(struct weft_widener *w, LLVMValueRef instruction)
{
    weft_build_for(w->b, instruction);
    if (weft_is_hint(instruction) || weft_calls(instruction, WEFT_SUB_GROUP_MARKER))
        return;
    WEFT_EACH_COPY(w, instruction)
    {
        struct weft_value forms = widen_copy(w, instruction);
        *weft_value_of(w, instruction) = forms;
    }
    test_other_copies(w, instruction);
}
