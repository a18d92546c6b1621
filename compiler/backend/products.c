#include "compiler/backend/products.h"

#include "compiler/ir/lanes.h"

/* The 64-bit vector that a factor was extended from, or null. */
static LLVMValueRef narrow_factor(const struct weft_builder *b, LLVMValueRef factor,
                                  LLVMTypeRef type)
{
    if (LLVMIsAZExtInst(factor) && LLVMTypeOf(LLVMGetOperand(factor, 0)) == type)
        return LLVMGetOperand(factor, 0);
    LLVMValueRef uniform = weft_splatted(factor);
    if (uniform && LLVMIsAZExtInst(uniform) && LLVMTypeOf(LLVMGetOperand(uniform, 0)) == b->i64)
        return weft_splat(b, LLVMGetOperand(uniform, 0), LLVMGetVectorSize(type));
    if (!LLVMIsConstant(factor) || !LLVMIsNull(weft_binary_constant(b, LLVMLShr, factor, 64)))
        return NULL;
    return LLVMBuildTrunc(b->ir, factor, type, "");
}

static LLVMValueRef low(const struct weft_builder *b, LLVMValueRef value)
{
    return weft_binary_constant(b, LLVMAnd, value, UINT32_MAX);
}

static LLVMValueRef high(const struct weft_builder *b, LLVMValueRef value)
{
    return weft_binary_constant(b, LLVMLShr, value, 32);
}

static LLVMValueRef multiply_add(const struct weft_builder *b, LLVMValueRef x, LLVMValueRef y,
                                 LLVMValueRef addend)
{
    return weft_binary(b, LLVMAdd, weft_binary(b, LLVMMul, x, y), addend);
}

static LLVMValueRef high_half(const struct weft_builder *b, LLVMValueRef x, LLVMValueRef y)
{
    LLVMValueRef lowest = weft_binary(b, LLVMMul, low(b, x), low(b, y));
    LLVMValueRef middle = multiply_add(b, high(b, x), low(b, y), high(b, lowest));
    LLVMValueRef other_middle = multiply_add(b, low(b, x), high(b, y), low(b, middle));
    LLVMValueRef carries = weft_binary(b, LLVMAdd, high(b, middle), high(b, other_middle));
    return multiply_add(b, high(b, x), high(b, y), carries);
}

/* LLVM has recognised the built-in's formula, and made it one 128-bit product. */
static void expand_high_half(const struct weft_builder *b, LLVMValueRef instruction)
{
    LLVMValueRef shift = LLVMGetOperand(instruction, 0);
    if (weft_opcode(shift) != LLVMLShr ||
        LLVMGetIntTypeWidth(LLVMGetElementType(LLVMTypeOf(shift))) != 128 ||
        LLVMGetOperand(shift, 1) != weft_integer(LLVMTypeOf(shift), 64) ||
        weft_opcode(LLVMGetOperand(shift, 0)) != LLVMMul)
        return;
    LLVMValueRef product = LLVMGetOperand(shift, 0);
    LLVMTypeRef type = LLVMVectorType(b->i64, LLVMGetVectorSize(LLVMTypeOf(shift)));
    weft_build_before(b, instruction);
    LLVMValueRef x = narrow_factor(b, LLVMGetOperand(product, 0), type),
                 y = narrow_factor(b, LLVMGetOperand(product, 1), type);
    if (x && y)
        weft_replace(instruction,
                     weft_resize(b, high_half(b, x, y), LLVMTypeOf(instruction), false));
}

/* Granlund and Montgomery, "Division by invariant integers using multiplication", figure 4.1. */
static LLVMValueRef divide(const struct weft_builder *b, LLVMValueRef x, uint64_t divisor)
{
    int bits = 64 - __builtin_clzll(divisor);
    unsigned __int128 excess = ((unsigned __int128)1 << bits) - divisor;
    uint64_t factor = (uint64_t)((excess << 64) / divisor) + 1;
    LLVMValueRef part = high_half(b, x, weft_integer(LLVMTypeOf(x), (int64_t)factor));
    LLVMValueRef rest = weft_binary_constant(b, LLVMLShr, weft_binary(b, LLVMSub, x, part), 1);
    return weft_binary_constant(b, LLVMLShr, weft_binary(b, LLVMAdd, part, rest), bits - 1);
}

static LLVMValueRef negate_if(const struct weft_builder *b, LLVMValueRef condition, LLVMValueRef x)
{
    return weft_select(b, condition, LLVMBuildNeg(b->ir, x, ""), x);
}

static void expand_division(const struct weft_builder *b, LLVMValueRef division)
{
    LLVMOpcode opcode = weft_opcode(division);
    LLVMValueRef x = LLVMGetOperand(division, 0), y = LLVMGetOperand(division, 1);
    bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem;
    LLVMValueRef first = LLVMIsConstant(y) ? LLVMGetAggregateElement(y, 0) : NULL;
    int64_t divisor;
    if (!first || LLVMTypeOf(first) != b->i64 || !weft_constant_integer(first, &divisor) ||
        y != weft_integer(LLVMTypeOf(y), divisor) || (is_signed && divisor < 0) ||
        __builtin_popcountll(divisor) < 2)
        return;
    weft_build_before(b, division);
    LLVMValueRef result;
    if (is_signed) {
        LLVMValueRef is_negative = weft_compare_constant(b, LLVMIntSLT, x, 0);
        result = negate_if(b, is_negative, divide(b, negate_if(b, is_negative, x), divisor));
    } else {
        result = divide(b, x, divisor);
    }
    if (opcode == LLVMSRem || opcode == LLVMURem)
        result = weft_binary(b, LLVMSub, x, weft_binary(b, LLVMMul, result, y));
    weft_replace(division, result);
}

/* A high half gains from four lanes in a register, and a division from eight. */
void weft_expand_long_product(const struct weft_machine *machine, const struct weft_builder *b,
                              LLVMValueRef instruction)
{
    LLVMTypeRef type = LLVMTypeOf(instruction);
    LLVMOpcode opcode = weft_opcode(instruction);
    unsigned lanes = weft_is_vector(type) ? LLVMGetVectorSize(type) : 1;
    lanes = lanes < machine->vector_bytes / 8 ? lanes : machine->vector_bytes / 8;
    if (lanes >= 4 && opcode == LLVMTrunc)
        expand_high_half(b, instruction);
    else if (lanes >= 8 &&
             (opcode == LLVMSDiv || opcode == LLVMUDiv || opcode == LLVMSRem || opcode == LLVMURem))
        expand_division(b, instruction);
}
