/* Puts zero in place of undef and poison, and keeps subscripts within their vectors. Clang leaves
 * undef in the padding of a three-element vector, and SROA leaves poison for a load past a
 * variable. Lanes that nothing reads stay as they are, as in the usual way to build a vector. */
#include "compiler/bridge/utilities.h"
#include "compiler/lower/defined.h"

enum { MOST_LANES = 64, LONGEST_CHAIN = 20 };
#define ALL_LANES UINT64_MAX

static unsigned lane_count(LLVMValueRef vector)
{
    return LLVMGetVectorSize(LLVMTypeOf(vector));
}

static bool is_tracked(LLVMValueRef value)
{
    return weft_is_vector(LLVMTypeOf(value)) && lane_count(value) <= MOST_LANES;
}

static uint64_t lanes_read(LLVMValueRef vector, int steps);

/* The lanes of one operand that an instruction reads, of those that matter in its result. */
static uint64_t lanes_read_by(LLVMValueRef user, unsigned operand, int steps)
{
    LLVMValueRef vector = LLVMGetOperand(user, operand);
    int64_t index;
    if (!is_tracked(vector))
        return ALL_LANES;
    if (LLVMIsAInsertElementInst(user) && weft_constant_integer(LLVMGetOperand(user, 2), &index) &&
        (uint64_t)index < lane_count(user))
        return lanes_read(user, steps) & ~(UINT64_C(1) << index);
    if (!LLVMIsAShuffleVectorInst(user) || !is_tracked(user))
        return ALL_LANES;
    uint64_t wanted = lanes_read(user, steps), read = 0;
    for (unsigned i = 0, count = lane_count(vector); i < lane_count(user); i++) {
        int from = LLVMGetMaskValue(user, i);
        if (wanted >> i & 1 && from != LLVMGetUndefMaskElem() && (unsigned)from / count == operand)
            read |= UINT64_C(1) << (unsigned)from % count;
    }
    return read;
}

static uint64_t lanes_read(LLVMValueRef vector, int steps)
{
    LLVMValueRef user = weft_only_user(vector);
    if (!user || !steps || (!LLVMIsAInsertElementInst(user) && !LLVMIsAShuffleVectorInst(user)))
        return ALL_LANES;
    return lanes_read_by(user, LLVMGetOperand(user, 0) != vector, steps - 1);
}

static bool is_aggregate(LLVMValueRef value)
{
    return LLVMIsAConstantVector(value) || LLVMIsAConstantArray(value) ||
           LLVMIsAConstantStruct(value);
}

static bool holds_undef(LLVMValueRef value)
{
    for (int i = 0; is_aggregate(value) && i < LLVMGetNumOperands(value); i++)
        if (holds_undef(LLVMGetOperand(value, i)))
            return true;
    return LLVMIsUndef(value) && LLVMGetTypeKind(LLVMTypeOf(value)) != LLVMTargetExtTypeKind;
}

static LLVMValueRef with_zeros(LLVMValueRef constant)
{
    LLVMTypeRef type = LLVMTypeOf(constant);
    if (!holds_undef(constant))
        return constant;
    if (LLVMIsUndef(constant))
        return LLVMConstNull(type);
    unsigned count = LLVMGetNumOperands(constant);
    LLVMValueRef *parts = WEFT_NEW(LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        parts[i] = with_zeros(LLVMGetOperand(constant, i));
    return weft_is_vector(type) ? LLVMConstVector(parts, count)
           : LLVMIsAConstantArray(constant)
               ? LLVMConstArray2(LLVMGetElementType(type), parts, count)
               : LLVMConstNamedStruct(type, parts, count);
}

static bool reads_undef(LLVMValueRef instruction, unsigned operand)
{
    LLVMValueRef value = LLVMGetOperand(instruction, operand);
    if (!holds_undef(value))
        return false;
    if (!is_tracked(value))
        return true;
    uint64_t read = lanes_read_by(instruction, operand, LONGEST_CHAIN);
    for (unsigned i = 0; i < lane_count(value); i++)
        if (read >> i & 1 && LLVMIsUndef(LLVMGetAggregateElement(value, i)))
            return true;
    return false;
}

static bool has_visible_gaps(LLVMValueRef shuffle)
{
    if (!LLVMIsAShuffleVectorInst(shuffle))
        return false;
    uint64_t read = is_tracked(shuffle) ? lanes_read(shuffle, LONGEST_CHAIN) : ALL_LANES;
    for (unsigned i = 0; i < lane_count(shuffle); i++)
        if (LLVMGetMaskValue(shuffle, i) == LLVMGetUndefMaskElem() && read >> i % MOST_LANES & 1)
            return true;
    return false;
}

/* A gap takes zero if the second operand is free to give it, and else the first lane. */
static LLVMValueRef fill_gaps(const struct weft_builder *b, LLVMValueRef shuffle)
{
    LLVMValueRef first = LLVMGetOperand(shuffle, 0), second = LLVMGetOperand(shuffle, 1);
    unsigned count = lane_count(shuffle);
    LLVMValueRef *mask = WEFT_NEW(LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++) {
        int from = LLVMGetMaskValue(shuffle, i);
        if (from == LLVMGetUndefMaskElem())
            from = LLVMIsUndef(second) ? (int)lane_count(first) : 0;
        mask[i] = weft_integer(b->i32, from);
    }
    return LLVMBuildShuffleVector(b->ir, with_zeros(first), with_zeros(second),
                                  LLVMConstVector(mask, count), "");
}

static bool may_pass_end(LLVMModuleRef module, LLVMValueRef access)
{
    if (!LLVMIsAExtractElementInst(access) && !LLVMIsAInsertElementInst(access))
        return false;
    LLVMValueRef index = LLVMGetOperand(access, LLVMGetNumOperands(access) - 1);
    unsigned count = lane_count(LLVMGetOperand(access, 0));
    int64_t last;
    if (weft_calls(index, "llvm.umin.") && weft_constant_integer(LLVMGetOperand(index, 1), &last))
        return (uint64_t)last >= count;
    return LLVMGetIntTypeWidth(LLVMTypeOf(index)) > 64 ||
           weft_llvm_greatest_value(module, index) >= count;
}

static LLVMValueRef splat(const struct weft_builder *b, LLVMValueRef value, unsigned count)
{
    LLVMValueRef unused = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(value), count));
    return LLVMBuildShuffleVector(b->ir, weft_with_part(b, unused, 0, value), unused,
                                  LLVMConstNull(LLVMVectorType(b->i32, count)), "");
}

/* Past the end, a read gives the last element and a write changes none. */
static LLVMValueRef confine_subscript(const struct weft_builder *b, LLVMValueRef access)
{
    LLVMValueRef vector = LLVMGetOperand(access, 0);
    LLVMValueRef index = LLVMGetOperand(access, LLVMGetNumOperands(access) - 1);
    unsigned count = lane_count(vector);
    LLVMTypeRef type = LLVMGetIntTypeWidth(LLVMTypeOf(index)) > 32 ? b->i64 : b->i32;
    index = weft_resize(b, index, type, false);
    if (LLVMIsAExtractElementInst(access)) {
        LLVMValueRef last = weft_integer(type, count - 1);
        index = LLVMIsConstant(index) ? last : weft_binary_intrinsic(b, "llvm.umin", index, last);
        return LLVMBuildExtractElement(b->ir, vector, index, "");
    }
    LLVMValueRef *lanes = WEFT_NEW(LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        lanes[i] = weft_integer(type, i);
    return weft_select(
        b, weft_compare(b, LLVMIntEQ, splat(b, index, count), LLVMConstVector(lanes, count)),
        splat(b, LLVMGetOperand(access, 1), count), vector);
}

bool weft_yields_poison(LLVMModuleRef module, LLVMValueRef instruction)
{
    for (unsigned i = 0; i < weft_operand_count(instruction); i++)
        if (reads_undef(instruction, i))
            return true;
    return has_visible_gaps(instruction) || may_pass_end(module, instruction);
}

/* Users go first, since rewriting one changes which lanes it reads. */
void weft_replace_poison(const struct weft_builder *b, LLVMValueRef function)
{
    struct weft_list all = weft_instructions(function);
    for (size_t i = all.count; i-- > 0;) {
        LLVMValueRef instruction = all.items[i];
        for (unsigned k = 0; k < weft_operand_count(instruction); k++)
            if (reads_undef(instruction, k))
                LLVMSetOperand(instruction, k, with_zeros(LLVMGetOperand(instruction, k)));
        bool has_gaps = has_visible_gaps(instruction);
        if (!has_gaps && !may_pass_end(b->module, instruction))
            continue;
        weft_build_before(b, instruction);
        weft_replace(instruction,
                     has_gaps ? fill_gaps(b, instruction) : confine_subscript(b, instruction));
    }
}

void weft_replace_poison_in_constants(LLVMModuleRef module)
{
    WEFT_EACH_GLOBAL (v, module)
        if (LLVMIsGlobalConstant(v) && !LLVMIsDeclaration(v))
            LLVMSetInitializer(v, with_zeros(LLVMGetInitializer(v)));
}
