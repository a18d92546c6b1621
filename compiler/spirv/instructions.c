/* Finds an instruction's rule, checks its operands and result against that, and applies it. */
#include "compiler/spirv/reader.h"

#include <ctype.h>

LLVMValueRef spv_ignore(struct spv_reader *r, const struct spv_instruction *in)
{
    (void)r, (void)in;
    return NULL;
}

LLVMValueRef spv_first_operand(struct spv_reader *r, const struct spv_instruction *in)
{
    (void)r;
    return in->values[0];
}

static LLVMValueRef extended(struct spv_reader *r, const struct spv_instruction *in)
{
    const struct spv_id *set = spv_id(r, in, 0);
    if (set->opcode != SpvOpExtInstImport)
        spv_fail(r, "%%%u is no set of instructions", set->number);
    if (strcmp(set->name, "OpenCL.std") != 0)
        spv_fail(r, "the instruction set \"%s\" is not supported", set->name);
    struct spv_instruction own = *in;
    own.opcode = spv_word(r, in, 1);
    own.operands += 2;
    own.count -= 2;
    return spv_translate_opencl_std(r, &own);
}

static const struct spv_rule general_rules[] = {
    {SpvOpExtInst, "-", extended, 0, NULL},
    {SpvOpCopyObject, "*=", spv_first_operand, 0, NULL},
    /* Hints. A wrong assumption would let LLVM delete code. */
    {SpvOpExpectKHR, "*=", spv_first_operand, 0, NULL},
    {SpvOpArithmeticFenceEXT, "*=", spv_first_operand, 0, NULL},
    {SpvOpAssumeTrueKHR, "-", spv_ignore, 0, NULL},
    {SpvOpNop, "-", spv_ignore, 0, NULL},
    {SpvOpLoopMerge, "-", spv_ignore, 0, NULL},
    {SpvOpSelectionMerge, "-", spv_ignore, 0, NULL},
    {SpvOpLoopControlINTEL, "-", spv_ignore, 0, NULL},
    {SpvOpSubgroupBlockPrefetchINTEL, "-", spv_ignore, 0, NULL},
    {0},
};

void spv_index_rules(struct spv_reader *r)
{
    static const struct spv_rule *const tables[] = {
        general_rules,      spv_arithmetic_rules, spv_atomic_rules,  spv_composite_rules,
        spv_constant_rules, spv_conversion_rules, spv_enqueue_rules, spv_function_rules,
        spv_group_rules,    spv_image_rules,      spv_memory_rules,
    };
    r->rules = WEFT_NEW(const struct spv_rule *, SPV_OPCODE_END);
    for (size_t i = 0; i < WEFT_COUNT(tables); i++)
        for (const struct spv_rule *rule = tables[i]; rule->form; rule++)
            r->rules[rule->opcode] = rule;
}

/* Null if the type is what the letter asks for, or else what it should be. */
static const char *mismatch(const struct spv_reader *r, char letter, const struct spv_id *id,
                            LLVMTypeRef result, LLVMTypeRef previous)
{
    LLVMTypeRef type = id->llvm_type;
    bool is_boolean = spv_bits(type) == 1, is_real = spv_is_real(type);
    bool is_integer = spv_bits(type) > 1 && !is_real;
    if (isupper((unsigned char)letter) && spv_lanes(type) != spv_lanes(result))
        return "as long as the result";
    switch (tolower((unsigned char)letter)) {
    case 'i': return is_integer ? NULL : "an integer or a vector of them";
    case 'f': return is_real ? NULL : "a float or a vector of them";
    case 'b': return is_boolean ? NULL : "a boolean or a vector of them";
    case 'n': return is_integer && spv_lanes(type) == 1 ? NULL : "an integer";
    case 't': return type == r->i1 ? NULL : "a boolean";
    case 'p': return id->opcode == SpvOpTypePointer ? NULL : "a pointer";
    case 'h': return spv_is(type, LLVMPointerTypeKind) ? NULL : "an opaque object";
    case '=': return type == result ? NULL : "of the result's type";
    case '^': return type == previous ? NULL : "of the same type as the operand before it";
    default: return LLVMTypeIsSized(type) ? NULL : "of a type that has values";
    }
}

LLVMValueRef spv_operand(struct spv_reader *r, const struct spv_instruction *in, uint32_t index,
                         char letter)
{
    struct spv_id *id = spv_id(r, in, index);
    LLVMValueRef value = spv_value_of(r, id);
    LLVMTypeRef previous = letter == '^' ? LLVMTypeOf(spv_value(r, in, index - 1)) : NULL;
    const char *wanted = mismatch(r, letter, id->type, in->result_type, previous);
    if (wanted)
        spv_fail(r, "%%%u is not %s", id->number, wanted);
    return value;
}

void spv_check_form(struct spv_reader *r, struct spv_instruction *in, const char *form)
{
    const char *wanted = *form == '-' ? NULL : mismatch(r, *form, in->type, in->result_type, NULL);
    if (wanted)
        spv_fail(r, "its result is not %s", wanted);
    for (uint32_t i = 0; form[i + 1]; i++)
        in->values[i] = form[i + 1] == '-' ? NULL : spv_operand(r, in, i, form[i + 1]);
}

LLVMValueRef spv_apply_rule(struct spv_reader *r, struct spv_instruction *in)
{
    in->rule = in->opcode < SPV_OPCODE_END ? r->rules[in->opcode] : NULL;
    if (!in->rule)
        spv_fail(r, "the instruction is not supported");
    in->result_type = in->type ? spv_type(r, in->type) : LLVMVoidTypeInContext(r->context);
    spv_check_form(r, in, in->rule->form);
    return in->rule->translate(r, in);
}

/* All else needs a function around it. */
static bool may_be_global(uint32_t opcode)
{
    return (opcode >= SpvOpConstantTrue && opcode <= SpvOpSpecConstantOp) || opcode == SpvOpUndef ||
           opcode == SpvOpVariable || opcode == SpvOpConstantFunctionPointerINTEL;
}

void spv_translate(struct spv_reader *r, struct spv_instruction *in)
{
    if (r->resolving && !may_be_global(in->opcode))
        spv_fail(r, "it is used as a value, and is not a supported constant");
    LLVMValueRef value = spv_apply_rule(r, in);
    if (!in->type || spv_is(in->result_type, LLVMVoidTypeKind))
        return;
    if (!value || LLVMTypeOf(value) != in->result_type)
        spv_fail(r, "its result has the wrong type");
    in->result->type = in->type;
    in->result->value = value;
}
