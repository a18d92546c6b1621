/* Work-group and sub-group operations, as calls to OpenCL C's functions. */
#include "compiler/spirv/reader.h"

/* Bits of a rule's detail. */
enum { SIGNED = 1, NO_SCOPE = 2, TWO_VALUES = 4 };

const char *spv_group_name(struct spv_reader *r, const struct spv_instruction *in, uint32_t index)
{
    uint64_t scope = spv_constant(r, in, index);
    if (scope != SpvScopeWorkgroup && scope != SpvScopeSubgroup)
        spv_fail(r, "its execution scope is not Workgroup or Subgroup");
    return scope == SpvScopeWorkgroup ? "work_group" : "sub_group";
}

static const char *function_name(struct spv_reader *r, const struct spv_instruction *in)
{
    return spv_print("%s_%s",
                     in->rule->detail & NO_SCOPE ? "intel_sub_group" : spv_group_name(r, in, 0),
                     in->rule->name);
}

/* OpenCL C has an int for a boolean, and no pointers here. */
static LLVMValueRef as_number(struct spv_reader *r, LLVMValueRef value)
{
    if (LLVMTypeOf(value) == r->i1)
        return spv_resize(r, value, r->i32);
    return spv_is(LLVMTypeOf(value), LLVMPointerTypeKind) ? spv_reinterpret(r, value, r->i64)
                                                          : value;
}

static LLVMValueRef from_number(struct spv_reader *r, LLVMValueRef number, LLVMTypeRef type)
{
    return type == r->i1 ? spv_is_not_zero(r, number) : spv_reinterpret(r, number, type);
}

/* Calls a scalar function for each lane of `values`, with `rest` after them. */
static LLVMValueRef call_by_lane(struct spv_reader *r, const struct spv_instruction *in,
                                 const char *name, const LLVMValueRef *values,
                                 const struct spv_call *rest)
{
    LLVMValueRef result = LLVMConstNull(in->result_type);
    for (unsigned lane = 0; lane < spv_lanes(in->result_type); lane++) {
        struct spv_call call = {0};
        for (int i = 0; i < (in->rule->detail & TWO_VALUES ? 2 : 1); i++)
            spv_pass(r, &call, as_number(r, spv_lane(r, values[i], lane)),
                     in->rule->detail & SIGNED);
        for (unsigned i = 0; i < rest->count; i++)
            call.arguments[call.count++] = rest->arguments[i];
        call.mangled = spv_print("%s%s", call.mangled, rest->count ? rest->mangled : "");
        LLVMValueRef number = spv_call(r, LLVMTypeOf(call.arguments[0]), name, &call);
        result =
            spv_with_lane(r, result, lane, from_number(r, number, spv_element(in->result_type)));
    }
    return result;
}

static LLVMValueRef combine(struct spv_reader *r, const struct spv_instruction *in)
{
    static const char *const forms[] = {"reduce", "scan_inclusive", "scan_exclusive",
                                        "clustered_reduce"};
    uint32_t form = spv_word(r, in, 1);
    if (form >= WEFT_COUNT(forms))
        spv_fail(r, "there is no group operation %u", form);
    const char *group = spv_group_name(r, in, 0);
    struct spv_call rest = {0};
    if (form == SpvGroupOperationClusteredReduce)
        spv_pass(r, &rest, spv_resize(r, spv_operand(r, in, 3, 'n'), r->i32), false);
    else if (!strcmp(group, "sub_group")) /* the uniform ones are the same, and fewer */
        group = "sub_group_non_uniform";
    return call_by_lane(r, in, spv_print("%s_%s_%s", group, forms[form], in->rule->name),
                        &in->values[2], &rest);
}

/* The operands after the values choose the work-item. */
static LLVMValueRef move(struct spv_reader *r, const struct spv_instruction *in)
{
    int detail = in->rule->detail;
    uint32_t first = !(detail & NO_SCOPE), count = strlen(in->rule->form) - 1;
    const char *name = function_name(r, in);
    LLVMTypeRef index_type = strstr(name, "work_group") ? r->i64 : r->i32;
    struct spv_call rest = {0};
    if (first + (detail & TWO_VALUES ? 2 : 1) < count) {
        LLVMValueRef index = in->values[count - 1];
        for (unsigned i = 0; i < spv_lanes(LLVMTypeOf(index)) && i < 3; i++)
            spv_pass(r, &rest, spv_resize(r, spv_lane(r, index, i), index_type), false);
    }
    return call_by_lane(r, in, name, &in->values[first], &rest);
}

static LLVMValueRef rotate(struct spv_reader *r, const struct spv_instruction *in)
{
    struct spv_call rest = {0};
    spv_pass(r, &rest, spv_resize(r, in->values[2], r->i32), true);
    if (in->count > 3)
        spv_pass(r, &rest, spv_resize(r, spv_operand(r, in, 3, 'n'), r->i32), false);
    const char *name =
        spv_print("%s_%srotate", spv_group_name(r, in, 0), in->count > 3 ? "clustered_" : "");
    return call_by_lane(r, in, name, &in->values[1], &rest);
}

/* Those with one result for all of their operands: predicates are ints, and the rest unsigned. */
static LLVMValueRef query(struct spv_reader *r, const struct spv_instruction *in)
{
    struct spv_call call = {0};
    for (size_t i = 1; i < strlen(in->rule->form) - 1; i++) {
        LLVMValueRef value = in->values[i];
        LLVMTypeRef type = LLVMTypeOf(value);
        spv_pass(r, &call, spv_lanes(type) == 1 ? spv_resize(r, value, r->i32) : value,
                 type == r->i1);
    }
    LLVMTypeRef type = spv_vector(r->i32, in->opcode == SpvOpGroupNonUniformBallot ? 4 : 1);
    LLVMValueRef result = spv_call(r, type, function_name(r, in), &call);
    if (in->result_type == r->i1)
        return spv_is_not_zero(r, result);
    return type == r->i32 ? spv_resize(r, result, in->result_type) : result;
}

static LLVMValueRef all_equal(struct spv_reader *r, const struct spv_instruction *in)
{
    LLVMValueRef result = spv_integer(r->i1, true);
    for (unsigned i = 0; i < spv_lanes(LLVMTypeOf(in->values[1])); i++) {
        LLVMValueRef lane = as_number(r, spv_lane(r, in->values[1], i));
        LLVMValueRef same = spv_call_with(r, r->i32, function_name(r, in), &lane, 1, true);
        result = LLVMBuildAnd(r->builder, result, spv_is_not_zero(r, same), "");
    }
    return result;
}

static LLVMValueRef count_ballot(struct spv_reader *r, const struct spv_instruction *in)
{
    static const char *const forms[] = {"bit_count", "inclusive_scan", "exclusive_scan"};
    uint32_t form = spv_word(r, in, 1);
    if (form >= WEFT_COUNT(forms))
        spv_fail(r, "there is no group operation %u", form);
    const char *name = spv_print("%s_ballot_%s", spv_group_name(r, in, 0), forms[form]);
    return spv_resize(r, spv_call_with(r, r->i32, name, &in->values[2], 1, false), in->result_type);
}

/* In a block, each work-item's components lie a sub-group apart. */
static LLVMValueRef block_address(struct spv_reader *r, LLVMValueRef start, LLVMTypeRef type,
                                  unsigned component)
{
    LLVMValueRef size = spv_call_with(r, r->i32, "get_max_sub_group_size", NULL, 0, false);
    LLVMValueRef lane = spv_call_with(r, r->i32, "get_sub_group_local_id", NULL, 0, false);
    LLVMValueRef index = LLVMBuildNSWAdd(
        r->builder, LLVMBuildNSWMul(r->builder, size, spv_integer(r->i32, component), ""), lane,
        "");
    return LLVMBuildGEP2(r->builder, spv_element(type), start, &index, 1, "");
}

static LLVMValueRef read_block(struct spv_reader *r, const struct spv_instruction *in)
{
    LLVMTypeRef type = in->result_type;
    LLVMValueRef data = LLVMConstNull(type);
    for (unsigned i = 0; i < spv_lanes(type); i++) {
        LLVMValueRef address = block_address(r, in->values[0], type, i);
        data =
            spv_with_lane(r, data, i, LLVMBuildLoad2(r->builder, spv_element(type), address, ""));
    }
    return data;
}

static LLVMValueRef write_block(struct spv_reader *r, const struct spv_instruction *in)
{
    LLVMTypeRef type = LLVMTypeOf(in->values[1]);
    for (unsigned i = 0; i < spv_lanes(type); i++) {
        LLVMValueRef address = block_address(r, in->values[0], type, i);
        LLVMBuildStore(r->builder, spv_lane(r, in->values[1], i), address);
    }
    return NULL;
}

static LLVMValueRef copy_together(struct spv_reader *r, const struct spv_instruction *in)
{
    if (spv_constant(r, in, 0) != SpvScopeWorkgroup)
        spv_fail(r, "its execution scope is not Workgroup");
    LLVMTypeRef element = spv_type(r, spv_pointee(r, spv_id(r, in, 1)->type));
    LLVMValueRef stride = spv_resize(r, in->values[4], r->i64);
    bool is_strided = stride != spv_integer(r->i64, 1);
    struct spv_call call = {0};
    spv_pass_pointer(r, &call, in->values[1], element, false);
    spv_pass_pointer(r, &call, in->values[2], element, false);
    spv_pass(r, &call, spv_resize(r, in->values[3], r->i64), false);
    if (is_strided)
        spv_pass(r, &call, stride, false);
    spv_pass_as(&call, spv_expect(r, in->values[5], r->handle), "ocl_event");
    const char *name = is_strided ? "async_work_group_strided_copy" : "async_work_group_copy";
    return spv_expect(r, spv_call(r, r->handle, name, &call), in->result_type);
}

static LLVMValueRef wait_for_copies(struct spv_reader *r, const struct spv_instruction *in)
{
    LLVMValueRef arguments[] = {spv_resize(r, in->values[1], r->i32),
                                spv_in_space(r, in->values[2], WEFT_GENERIC)};
    return spv_call_symbol(r, in->result_type, "_Z17wait_group_eventsiPU3AS49ocl_event", arguments,
                           2);
}

const struct spv_rule spv_group_rules[] = {
    {SpvOpGroupIAdd, "i--=", combine, SIGNED, "add"},
    {SpvOpGroupFAdd, "f--=", combine, 0, "add"},
    {SpvOpGroupIMulKHR, "i--=", combine, SIGNED, "mul"},
    {SpvOpGroupFMulKHR, "f--=", combine, 0, "mul"},
    {SpvOpGroupSMin, "i--=", combine, SIGNED, "min"},
    {SpvOpGroupUMin, "i--=", combine, 0, "min"},
    {SpvOpGroupFMin, "f--=", combine, 0, "min"},
    {SpvOpGroupSMax, "i--=", combine, SIGNED, "max"},
    {SpvOpGroupUMax, "i--=", combine, 0, "max"},
    {SpvOpGroupFMax, "f--=", combine, 0, "max"},
    {SpvOpGroupBitwiseAndKHR, "i--=", combine, 0, "and"},
    {SpvOpGroupBitwiseOrKHR, "i--=", combine, 0, "or"},
    {SpvOpGroupBitwiseXorKHR, "i--=", combine, 0, "xor"},
    {SpvOpGroupLogicalAndKHR, "*--=", combine, SIGNED, "logical_and"},
    {SpvOpGroupLogicalOrKHR, "*--=", combine, SIGNED, "logical_or"},
    {SpvOpGroupLogicalXorKHR, "*--=", combine, SIGNED, "logical_xor"},
    {SpvOpGroupNonUniformIAdd, "i--=", combine, SIGNED, "add"},
    {SpvOpGroupNonUniformFAdd, "f--=", combine, 0, "add"},
    {SpvOpGroupNonUniformIMul, "i--=", combine, SIGNED, "mul"},
    {SpvOpGroupNonUniformFMul, "f--=", combine, 0, "mul"},
    {SpvOpGroupNonUniformSMin, "i--=", combine, SIGNED, "min"},
    {SpvOpGroupNonUniformUMin, "i--=", combine, 0, "min"},
    {SpvOpGroupNonUniformFMin, "f--=", combine, 0, "min"},
    {SpvOpGroupNonUniformSMax, "i--=", combine, SIGNED, "max"},
    {SpvOpGroupNonUniformUMax, "i--=", combine, 0, "max"},
    {SpvOpGroupNonUniformFMax, "f--=", combine, 0, "max"},
    {SpvOpGroupNonUniformBitwiseAnd, "i--=", combine, 0, "and"},
    {SpvOpGroupNonUniformBitwiseOr, "i--=", combine, 0, "or"},
    {SpvOpGroupNonUniformBitwiseXor, "i--=", combine, 0, "xor"},
    {SpvOpGroupNonUniformLogicalAnd, "*--=", combine, SIGNED, "logical_and"},
    {SpvOpGroupNonUniformLogicalOr, "*--=", combine, SIGNED, "logical_or"},
    {SpvOpGroupNonUniformLogicalXor, "*--=", combine, SIGNED, "logical_xor"},

    {SpvOpGroupBroadcast, "*-=i", move, 0, "broadcast"},
    {SpvOpGroupNonUniformBroadcast, "*-=n", move, 0, "non_uniform_broadcast"},
    {SpvOpGroupNonUniformBroadcastFirst, "*-=", move, 0, "broadcast_first"},
    {SpvOpGroupNonUniformShuffle, "*-=n", move, 0, "shuffle"},
    {SpvOpGroupNonUniformShuffleXor, "*-=n", move, 0, "shuffle_xor"},
    {SpvOpGroupNonUniformShuffleUp, "*-=n", move, 0, "shuffle_up"},
    {SpvOpGroupNonUniformShuffleDown, "*-=n", move, 0, "shuffle_down"},
    {SpvOpGroupNonUniformRotateKHR, "*-=n", rotate, 0, NULL},
    {SpvOpSubgroupShuffleINTEL, "*=n", move, NO_SCOPE, "shuffle"},
    {SpvOpSubgroupShuffleXorINTEL, "*=n", move, NO_SCOPE, "shuffle_xor"},
    {SpvOpSubgroupShuffleUpINTEL, "*==n", move, NO_SCOPE | TWO_VALUES, "shuffle_up"},
    {SpvOpSubgroupShuffleDownINTEL, "*==n", move, NO_SCOPE | TWO_VALUES, "shuffle_down"},
    {SpvOpSubgroupBlockReadINTEL, "*p", read_block, 0, NULL},
    {SpvOpSubgroupBlockWriteINTEL, "-p*", write_block, 0, NULL},

    {SpvOpGroupAll, "t-t", query, 0, "all"},
    {SpvOpGroupAny, "t-t", query, 0, "any"},
    {SpvOpGroupNonUniformElect, "t-", query, 0, "elect"},
    {SpvOpGroupNonUniformAll, "t-t", query, 0, "non_uniform_all"},
    {SpvOpGroupNonUniformAny, "t-t", query, 0, "non_uniform_any"},
    {SpvOpGroupNonUniformAllEqual, "t-*", all_equal, 0, "non_uniform_all_equal"},
    {SpvOpGroupNonUniformBallot, "i-t", query, 0, "ballot"},
    {SpvOpGroupNonUniformInverseBallot, "t-i", query, 0, "inverse_ballot"},
    {SpvOpGroupNonUniformBallotBitExtract, "t-in", query, 0, "ballot_bit_extract"},
    {SpvOpGroupNonUniformBallotFindLSB, "n-i", query, 0, "ballot_find_lsb"},
    {SpvOpGroupNonUniformBallotFindMSB, "n-i", query, 0, "ballot_find_msb"},
    {SpvOpGroupNonUniformBallotBitCount, "n--i", count_ballot, 0, NULL},

    {SpvOpGroupAsyncCopy, "h-ppnnh", copy_together, 0, NULL},
    {SpvOpGroupWaitEvents, "--np", wait_for_copies, 0, NULL},
    {0},
};
