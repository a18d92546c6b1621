/* A function's blocks, branches and calls.
 *
 * A block is translated only after one that branches to it, and so after all that dominate it,
 * whatever their order in the module. Only phis use values that are not yet there, and they are
 * filled last. Blocks that nothing reaches are left out. */
#include "compiler/program/indirect.h"
#include "compiler/spirv/reader.h"

struct phi {
    LLVMValueRef value;
    struct spv_id *id, *block;
};

void spv_begin_function(struct spv_reader *r, LLVMValueRef function)
{
    LLVMPositionBuilderAtEnd(r->prologue, LLVMAppendBasicBlockInContext(r->context, function, ""));
    r->builder = r->prologue;
    r->last_variable = NULL;
    r->function = NULL;
}

static LLVMBasicBlockRef reach_block(struct spv_reader *r, struct spv_id *label)
{
    if (label->opcode != SpvOpLabel || label->function != r->function)
        spv_fail(r, "%%%u is not a block of this function", label->number);
    if (!label->block) {
        label->block = LLVMAppendBasicBlockInContext(r->context, r->function->value, "");
        weft_list_add(&r->blocks, label);
    }
    return label->block;
}

static LLVMBasicBlockRef edge_to(struct spv_reader *r, const struct spv_instruction *in,
                                 uint32_t index)
{
    struct spv_id *label = spv_id(r, in, index);
    if (label == r->blocks.items[0])
        spv_fail(r, "it branches to the function's first block");
    LLVMBasicBlockRef block = reach_block(r, label);
    weft_list_add(&label->predecessors, r->block);
    return block;
}

static LLVMValueRef branch(struct spv_reader *r, const struct spv_instruction *in)
{
    return LLVMBuildBr(r->builder, edge_to(r, in, 0));
}

static LLVMValueRef branch_if(struct spv_reader *r, const struct spv_instruction *in)
{
    LLVMBasicBlockRef taken = edge_to(r, in, 1), otherwise = edge_to(r, in, 2);
    return LLVMBuildCondBr(r->builder, in->values[0], taken, otherwise);
}

static LLVMValueRef branch_by_case(struct spv_reader *r, const struct spv_instruction *in)
{
    LLVMTypeRef type = LLVMTypeOf(in->values[0]);
    uint32_t words = spv_bits(type) > 32 ? 2 : 1;
    LLVMValueRef choice = LLVMBuildSwitch(r->builder, in->values[0], edge_to(r, in, 1), 0);
    struct weft_map seen = {0};
    for (uint32_t i = 2; i < in->count; i += words + 1) {
        uint64_t high = words == 2 ? spv_word(r, in, i + 1) : 0;
        LLVMValueRef number = spv_integer(type, high << 32 | in->operands[i]);
        if (!weft_map_mark(&seen, number))
            spv_fail(r, "two cases have one value");
        LLVMAddCase(choice, number, edge_to(r, in, i + words));
    }
    return choice;
}

static LLVMValueRef leave(struct spv_reader *r, const struct spv_instruction *in)
{
    LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(r->function->value));
    if (in->opcode == SpvOpReturnValue)
        return LLVMBuildRet(r->builder, spv_expect(r, in->values[0], type));
    if (!spv_is(type, LLVMVoidTypeKind))
        spv_fail(r, "the function must return a value");
    return LLVMBuildRetVoid(r->builder);
}

static LLVMValueRef unreachable(struct spv_reader *r, const struct spv_instruction *in)
{
    (void)in;
    return LLVMBuildUnreachable(r->builder);
}

static LLVMValueRef start_phi(struct spv_reader *r, const struct spv_instruction *in)
{
    LLVMValueRef last = LLVMGetLastInstruction(r->block->block);
    if (!r->block->predecessors.count || (last && !LLVMIsAPHINode(last)))
        spv_fail(r, "it does not start a block that is branched to");
    struct phi *phi = WEFT_NEW(struct phi, 1);
    *phi = (struct phi){LLVMBuildPhi(r->builder, in->result_type, ""), in->result, r->block};
    weft_list_add(&r->phis, phi);
    return phi->value;
}

/* SPIR-V names each parent once, and LLVM once for each edge. */
static void fill_phi(struct spv_reader *r, const struct phi *phi)
{
    struct spv_instruction in = spv_definition(r, phi->id);
    r->current = &in;
    const struct weft_list *edges = &phi->block->predecessors;
    for (size_t i = 0; i < edges->count; i++)
        ((struct spv_id *)edges->items[i])->incoming = NULL;
    for (uint32_t i = 0; i < in.count; i += 2) {
        struct spv_id *parent = spv_id(r, &in, i + 1);
        if (parent->opcode != SpvOpLabel || parent->function != r->function || !parent->block)
            continue;
        LLVMPositionBuilderBefore(r->builder, LLVMGetBasicBlockTerminator(parent->block));
        parent->incoming = spv_expect(r, spv_value(r, &in, i), LLVMTypeOf(phi->value));
    }
    for (size_t i = 0; i < edges->count; i++) {
        struct spv_id *parent = edges->items[i];
        if (!parent->incoming)
            spv_fail(r, "it has no value for the block %%%u", parent->number);
        LLVMAddIncoming(phi->value, &parent->incoming, &parent->block, 1);
    }
    r->current = NULL;
}

static LLVMValueRef call(struct spv_reader *r, const struct spv_instruction *in)
{
    LLVMValueRef function = spv_declare_function(r, spv_id(r, in, 0));
    unsigned count = LLVMCountParams(function);
    if (in->count - 1 != count)
        spv_fail(r, "the function takes %u arguments", count);
    LLVMValueRef *arguments = WEFT_NEW(LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        arguments[i] =
            spv_expect(r, spv_value(r, in, i + 1), LLVMTypeOf(LLVMGetParam(function, i)));
    LLVMValueRef result = weft_call_function(r->builder, function, arguments);
    return spv_is(in->result_type, LLVMVoidTypeKind) ? NULL
                                                     : spv_expect(r, result, in->result_type);
}

static LLVMValueRef take_address(struct spv_reader *r, const struct spv_instruction *in)
{
    LLVMValueRef function = spv_declare_function(r, spv_id(r, in, 0));
    weft_add_mark(function, WEFT_ADDRESSED_ATTRIBUTE);
    return spv_expect(r, function, in->result_type);
}

static LLVMValueRef call_through(struct spv_reader *r, const struct spv_instruction *in)
{
    unsigned count = in->count - 1;
    LLVMValueRef *arguments = WEFT_NEW(LLVMValueRef, count);
    LLVMTypeRef *types = WEFT_NEW(LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++)
        types[i] = LLVMTypeOf(arguments[i] = spv_value(r, in, i + 1));
    if (in->type->opcode != SpvOpTypeVoid)
        spv_sized_type(r, in->type);
    return LLVMBuildCall2(r->builder, LLVMFunctionType(in->result_type, types, count, false),
                          spv_in_space(r, in->values[0], WEFT_PRIVATE), arguments, count, "");
}

static void translate_block(struct spv_reader *r, struct spv_id *label)
{
    r->block = label;
    LLVMPositionBuilderAtEnd(r->builder, label->block);
    spv_forget_location(r);
    struct spv_instruction in = spv_definition(r, label);
    r->current = &in;
    while (!LLVMGetBasicBlockTerminator(label->block)) {
        in = spv_decode(r, in.next);
        if (in.opcode == SpvOpLabel || in.opcode == SpvOpFunctionEnd)
            spv_fail(r, "the block before it does not end with a branch or return");
        if (!spv_follow_debug_instruction(r, &in))
            spv_translate(r, &in);
    }
    r->current = NULL;
}

/* The position of the next label at or after `position`, or 0 at the function's end. */
static uint32_t find_label(const struct spv_reader *r, uint32_t position)
{
    for (;; position += r->words[position] >> SpvWordCountShift) {
        uint32_t opcode = r->words[position] & SpvOpCodeMask;
        if (opcode == SpvOpLabel || opcode == SpvOpFunctionEnd)
            return opcode == SpvOpLabel ? position : 0;
    }
}

static void restore_order(struct spv_reader *r, uint32_t first_label)
{
    LLVMBasicBlockRef previous = LLVMGetInsertBlock(r->prologue);
    for (uint32_t position = first_label; position;) {
        struct spv_instruction label = spv_decode(r, position);
        if (label.result->block) {
            LLVMMoveBasicBlockAfter(label.result->block, previous);
            previous = label.result->block;
        }
        position = find_label(r, label.next);
    }
}

void spv_define_function(struct spv_reader *r, struct spv_id *id)
{
    uint32_t first_label = find_label(r, id->position);
    if (!first_label)
        spv_fail(r, "the function %%%u has no body, and is not imported", id->number);
    spv_begin_function(r, id->value);
    spv_describe_function(r, id);
    r->function = id;
    r->builder = r->body;
    r->blocks.count = r->phis.count = 0;
    struct weft_list parameters = spv_parameters(r, id);
    for (unsigned i = 0; i < parameters.count; i++)
        ((struct spv_id *)parameters.items[i])->value = LLVMGetParam(id->value, i);

    LLVMBasicBlockRef first = reach_block(r, spv_decode(r, first_label).result);
    for (size_t i = 0; i < r->blocks.count; i++)
        translate_block(r, r->blocks.items[i]);
    for (size_t i = 0; i < r->phis.count; i++)
        fill_phi(r, r->phis.items[i]);
    spv_place_debug_variables(r, LLVMBuildBr(r->prologue, first));
    restore_order(r, first_label);
}

const struct spv_rule spv_function_rules[] = {
    {SpvOpBranch, "-", branch, 0, NULL},
    {SpvOpBranchConditional, "-t", branch_if, 0, NULL},
    {SpvOpSwitch, "-n", branch_by_case, 0, NULL},
    {SpvOpReturn, "-", leave, 0, NULL},
    {SpvOpReturnValue, "-*", leave, 0, NULL},
    {SpvOpUnreachable, "-", unreachable, 0, NULL},
    {SpvOpPhi, "*", start_phi, 0, NULL},
    {SpvOpFunctionCall, "-", call, 0, NULL},
    {SpvOpConstantFunctionPointerINTEL, "p", take_address, 0, NULL},
    {SpvOpFunctionPointerCallINTEL, "-p", call_through, 0, NULL},
    {0},
};
