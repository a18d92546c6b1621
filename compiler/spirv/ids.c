/* Reads operands, and translates the module's types, constants and variables on first use. */
#include "compiler/spirv/reader.h"

/* LLVM walks types and constants by recursion, and a shared part once for each use. */
enum { MAX_DEPTH = 512, MAX_WEIGHT = 1 << 24 };

struct spv_instruction spv_decode(struct spv_reader *r, uint32_t position)
{
    uint32_t first = r->words[position];
    struct spv_instruction in = {
        .opcode = first & SpvOpCodeMask,
        .position = position,
        .next = position + (first >> SpvWordCountShift),
        .operands = r->words + position + 1,
        .count = (first >> SpvWordCountShift) - 1,
    };
    bool has_result, has_type;
    spv_result_form(in.opcode, &has_result, &has_type);
    const struct spv_instruction *outer = r->current;
    r->current = &in;
    if (has_type)
        in.type = spv_id(r, &in, 0);
    if (has_result)
        in.result = spv_id(r, &in, has_type);
    r->current = outer;
    in.operands += has_type + has_result;
    in.count -= has_type + has_result;
    return in;
}

struct spv_instruction spv_definition(struct spv_reader *r, const struct spv_id *id)
{
    if (!id->position)
        spv_fail(r, "%%%u is not defined", id->number);
    struct spv_instruction in = spv_decode(r, id->position);
    in.count += id->continued_words;
    return in;
}

uint32_t spv_word(struct spv_reader *r, const struct spv_instruction *in, uint32_t index)
{
    if (index >= in->count)
        spv_fail(r, "it has too few operands");
    return in->operands[index];
}

const char *spv_string(struct spv_reader *r, const struct spv_instruction *in, uint32_t index)
{
    if (index >= in->count ||
        !memchr(in->operands + index, '\0', (in->count - index) * sizeof(uint32_t)))
        spv_fail(r, "a string is cut short");
    return (const char *)(in->operands + index);
}

uint32_t spv_string_words(const char *string)
{
    return strlen(string) / sizeof(uint32_t) + 1;
}

struct spv_id *spv_id_numbered(struct spv_reader *r, uint32_t number)
{
    if (!number || number >= r->bound)
        spv_fail(r, "the ID %%%u is out of bounds", number);
    if (!r->ids[number]) {
        r->ids[number] = WEFT_NEW(struct spv_id, 1);
        r->ids[number]->number = number;
    }
    return r->ids[number];
}

struct spv_id *spv_id(struct spv_reader *r, const struct spv_instruction *in, uint32_t index)
{
    return spv_id_numbered(r, spv_word(r, in, index));
}

static bool is_type(const struct spv_id *id)
{
    return id->opcode >= SpvOpTypeVoid && id->opcode <= SpvOpTypePipe;
}

static void resolve(struct spv_reader *r, struct spv_id *id)
{
    if (id->is_resolving)
        spv_fail(r, "%%%u is defined in terms of itself", id->number);
    if (r->nesting == MAX_DEPTH)
        spv_fail(r, "its parts are nested past the limit of %d", MAX_DEPTH);
    struct spv_instruction in = spv_definition(r, id);
    const struct spv_instruction *outer_instruction = r->current;
    struct spv_id *outer = r->resolving;
    LLVMBuilderRef outer_builder = r->builder;
    r->current = &in;
    r->resolving = id;
    r->builder = r->prologue;
    r->nesting++;
    id->is_resolving = true;
    id->depth = id->weight = 1;
    if (is_type(id)) {
        id->llvm_type = spv_translate_type(r, &in);
    } else {
        spv_translate(r, &in);
        if (!id->value)
            spv_fail(r, "it is used as a value");
        id->computed_in = LLVMIsConstant(id->value) ? NULL : LLVMGetInsertBlock(r->prologue);
    }
    id->is_resolving = false;
    r->nesting--;
    r->builder = outer_builder;
    r->resolving = outer;
    r->current = outer_instruction;
}

static void count_part(struct spv_reader *r, const struct spv_id *part)
{
    struct spv_id *whole = r->resolving;
    if (!whole || is_type(whole) != is_type(part))
        return;
    whole->weight += part->weight;
    if (whole->depth <= part->depth)
        whole->depth = part->depth + 1;
    if (whole->depth > MAX_DEPTH)
        spv_fail(r, "its parts are nested past the limit of %d", MAX_DEPTH);
    if (whole->weight > MAX_WEIGHT)
        spv_fail(r, "its parts are past the limit of %d", MAX_WEIGHT);
}

LLVMTypeRef spv_type(struct spv_reader *r, struct spv_id *id)
{
    if (!is_type(id) && id->position)
        spv_fail(r, "%%%u is an %s, where a supported type is needed", id->number,
                 spv_name(SPV_OPCODE, id->opcode));
    if (!id->llvm_type)
        resolve(r, id);
    count_part(r, id);
    return id->llvm_type;
}

LLVMValueRef spv_value_of(struct spv_reader *r, struct spv_id *id)
{
    if (is_type(id) || id->opcode == SpvOpLabel || id->opcode == SpvOpFunction)
        spv_fail(r, "%%%u is an %s, where a value is needed", id->number,
                 spv_name(SPV_OPCODE, id->opcode));
    if (id->function) {
        if (id->function != r->function || r->resolving || !id->value)
            spv_fail(r, "%%%u has no value here", id->number);
        return id->value;
    }
    if (!id->value || (id->computed_in && id->computed_in != LLVMGetInsertBlock(r->prologue)))
        resolve(r, id);
    count_part(r, id);
    return id->value;
}

LLVMValueRef spv_value(struct spv_reader *r, const struct spv_instruction *in, uint32_t index)
{
    return spv_value_of(r, spv_id(r, in, index));
}

uint64_t spv_constant_of(struct spv_reader *r, struct spv_id *id)
{
    LLVMValueRef value = spv_value_of(r, id);
    if (!LLVMIsAConstantInt(value) || spv_lanes(LLVMTypeOf(value)) > 1)
        spv_fail(r, "%%%u is not a constant integer", id->number);
    return LLVMConstIntGetZExtValue(value);
}

uint64_t spv_constant(struct spv_reader *r, const struct spv_instruction *in, uint32_t index)
{
    return spv_constant_of(r, spv_id(r, in, index));
}
