/* Built-in variables, as calls to OpenCL C's work-item functions. */
#include "compiler/spirv/reader.h"

enum shape { FOR_EACH_AXIS, SIZE, NUMBER, MASK };

static const struct {
    SpvBuiltIn built_in;
    enum shape shape;
    const char *name;
} rows[] = {
    {SpvBuiltInGlobalInvocationId, FOR_EACH_AXIS, "get_global_id"},
    {SpvBuiltInGlobalSize, FOR_EACH_AXIS, "get_global_size"},
    {SpvBuiltInGlobalOffset, FOR_EACH_AXIS, "get_global_offset"},
    {SpvBuiltInLocalInvocationId, FOR_EACH_AXIS, "get_local_id"},
    {SpvBuiltInWorkgroupSize, FOR_EACH_AXIS, "get_local_size"},
    {SpvBuiltInEnqueuedWorkgroupSize, FOR_EACH_AXIS, "get_enqueued_local_size"},
    {SpvBuiltInWorkgroupId, FOR_EACH_AXIS, "get_group_id"},
    {SpvBuiltInNumWorkgroups, FOR_EACH_AXIS, "get_num_groups"},
    {SpvBuiltInGlobalLinearId, SIZE, "get_global_linear_id"},
    {SpvBuiltInLocalInvocationIndex, SIZE, "get_local_linear_id"},
    {SpvBuiltInWorkDim, NUMBER, "get_work_dim"},
    {SpvBuiltInSubgroupId, NUMBER, "get_sub_group_id"},
    {SpvBuiltInSubgroupLocalInvocationId, NUMBER, "get_sub_group_local_id"},
    {SpvBuiltInSubgroupSize, NUMBER, "get_sub_group_size"},
    {SpvBuiltInSubgroupMaxSize, NUMBER, "get_max_sub_group_size"},
    {SpvBuiltInNumSubgroups, NUMBER, "get_num_sub_groups"},
    {SpvBuiltInNumEnqueuedSubgroups, NUMBER, "get_enqueued_num_sub_groups"},
    {SpvBuiltInSubgroupEqMask, MASK, "get_sub_group_eq_mask"},
    {SpvBuiltInSubgroupGeMask, MASK, "get_sub_group_ge_mask"},
    {SpvBuiltInSubgroupGtMask, MASK, "get_sub_group_gt_mask"},
    {SpvBuiltInSubgroupLeMask, MASK, "get_sub_group_le_mask"},
    {SpvBuiltInSubgroupLtMask, MASK, "get_sub_group_lt_mask"},
};

static LLVMValueRef call_query(struct spv_reader *r, enum shape shape, const char *name)
{
    if (shape != FOR_EACH_AXIS) {
        LLVMTypeRef type = shape == SIZE ? r->i64 : spv_vector(r->i32, shape == MASK ? 4 : 1);
        return spv_call_with(r, type, name, NULL, 0, false);
    }
    LLVMValueRef all = LLVMConstNull(LLVMVectorType(r->i64, 3));
    for (unsigned i = 0; i < 3; i++) {
        LLVMValueRef axis = spv_integer(r->i32, i);
        all = spv_with_lane(r, all, i, spv_call_with(r, r->i64, name, &axis, 1, false));
    }
    return all;
}

LLVMValueRef spv_built_in_value(struct spv_reader *r, uint32_t built_in, LLVMTypeRef type)
{
    for (size_t i = 0; i < WEFT_COUNT(rows); i++) {
        if (rows[i].built_in != built_in)
            continue;
        LLVMValueRef value = call_query(r, rows[i].shape, rows[i].name);
        if (spv_bits(type) < 32 || spv_is_real(type) ||
            spv_lanes(type) != spv_lanes(LLVMTypeOf(value)))
            spv_fail(r, "the built-in %s has the wrong type", spv_name(SPV_BUILT_IN, built_in));
        return spv_resize(r, value, type);
    }
    spv_fail(r, "the built-in %s is not supported", spv_name(SPV_BUILT_IN, built_in));
}
