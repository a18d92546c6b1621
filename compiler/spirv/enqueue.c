/* Pipes, device-side enqueue and its events, as calls to the functions that Clang calls. */
#include "compiler/spirv/reader.h"

/* Integers are 32 bits wide, and pointers generic. */
static LLVMValueRef argument(struct spv_reader *r, const struct spv_instruction *in, uint32_t index)
{
    switch (in->rule->form[index + 1]) {
    case 'n': return spv_resize(r, in->values[index], r->i32);
    case 'p': return spv_in_space(r, in->values[index], WEFT_GENERIC);
    default: return spv_expect(r, in->values[index], r->handle);
    }
}

static LLVMValueRef call_symbol(struct spv_reader *r, const struct spv_instruction *in,
                                const char *symbol, const LLVMValueRef *arguments, unsigned count)
{
    char result = in->rule->form[0];
    LLVMTypeRef type = result == 'n' ? r->i32 : result == 'h' ? r->handle : in->result_type;
    return spv_call_symbol(r, type, symbol, arguments, count);
}

static LLVMValueRef forward_to(struct spv_reader *r, const struct spv_instruction *in,
                               const char *symbol)
{
    LLVMValueRef arguments[SPV_MAX_OPERANDS];
    unsigned count = 0;
    for (uint32_t i = 0; in->rule->form[i + 1]; i++)
        if (in->values[i])
            arguments[count++] = argument(r, in, i);
    return call_symbol(r, in, symbol, arguments, count);
}

static LLVMValueRef forward(struct spv_reader *r, const struct spv_instruction *in)
{
    return forward_to(r, in, in->rule->name);
}

static LLVMValueRef forward_for_group(struct spv_reader *r, const struct spv_instruction *in)
{
    return forward_to(r, in, spv_print("__%s_%s", spv_group_name(r, in, 0), in->rule->name));
}

static LLVMValueRef count_packets(struct spv_reader *r, const struct spv_instruction *in)
{
    bool writes = spv_access_of(r, spv_id(r, in, 0)->type) == SpvAccessQualifierWriteOnly;
    return forward_to(r, in, spv_print("%s_%s", in->rule->name, writes ? "wo" : "ro"));
}

static LLVMValueRef capture_times(struct spv_reader *r, const struct spv_instruction *in)
{
    LLVMValueRef arguments[] = {argument(r, in, 0), argument(r, in, 1),
                                spv_in_space(r, in->values[2], WEFT_GLOBAL)};
    return call_symbol(r, in, in->rule->name, arguments, 3);
}

/* As struct weft_block_range. */
static LLVMTypeRef range_type(struct spv_reader *r)
{
    LLVMTypeRef sizes = LLVMArrayType2(r->i64, 3);
    return LLVMStructTypeInContext(r->context, (LLVMTypeRef[]){r->i32, sizes, sizes, sizes}, 4,
                                   false);
}

static LLVMValueRef build_range(struct spv_reader *r, const struct spv_instruction *in)
{
    static const unsigned members[] = {2, 3, 1}; /* of the global size, local size and offset */
    LLVMTypeRef type = LLVMTypeOf(in->values[0]);
    bool is_array = spv_is(type, LLVMArrayTypeKind);
    uint64_t axes = is_array ? LLVMGetArrayLength2(type) : 1;
    if (axes > 3 || (is_array ? LLVMGetElementType(type) : type) != r->i64)
        spv_fail(r, "its sizes are not one to three 64-bit integers");
    LLVMValueRef range = LLVMBuildInsertValue(r->builder, LLVMConstNull(range_type(r)),
                                              spv_integer(r->i32, axes), 0, "");
    for (size_t i = 0; i < WEFT_COUNT(members); i++) {
        LLVMValueRef sizes = LLVMConstNull(LLVMArrayType2(r->i64, 3));
        for (unsigned axis = 0; axis < axes; axis++) {
            LLVMValueRef size = is_array
                                    ? LLVMBuildExtractValue(r->builder, in->values[i], axis, "")
                                    : in->values[i];
            sizes = LLVMBuildInsertValue(r->builder, sizes, size, axis, "");
        }
        range = LLVMBuildInsertValue(r->builder, range, sizes, members[i], "");
    }
    return range;
}

/* The specification passes a range's value, and producers its address. */
static LLVMValueRef range_address(struct spv_reader *r, LLVMValueRef range)
{
    if (spv_is(LLVMTypeOf(range), LLVMPointerTypeKind))
        return spv_in_space(r, range, WEFT_PRIVATE);
    LLVMValueRef copy = spv_new_variable(r, range_type(r));
    LLVMBuildStore(r->builder, spv_expect(r, range, range_type(r)), copy);
    return copy;
}

/* Adds the block's kernel and literal, from the operand at `index` and the next. */
static unsigned add_block(struct spv_reader *r, const struct spv_instruction *in, uint32_t index,
                          LLVMValueRef *arguments, unsigned count)
{
    LLVMValueRef kernel = spv_block_kernel(r, spv_id(r, in, index));
    arguments[count++] = spv_in_space(r, kernel, WEFT_GENERIC);
    arguments[count++] = argument(r, in, index + 1);
    return count;
}

/* Again, producers pass the addresses of the sizes. */
static LLVMValueRef local_sizes(struct spv_reader *r, const struct spv_instruction *in,
                                uint32_t first)
{
    LLVMValueRef sizes = spv_new_variable(r, LLVMArrayType2(r->i64, in->count - first + 1));
    for (uint32_t i = first; i < in->count; i++) {
        LLVMValueRef size = spv_value(r, in, i), index = spv_integer(r->i64, i - first);
        size = spv_is(LLVMTypeOf(size), LLVMPointerTypeKind)
                   ? LLVMBuildLoad2(r->builder, r->i64, size, "")
                   : spv_resize(r, spv_operand(r, in, i, 'n'), r->i64);
        LLVMBuildStore(r->builder, size, LLVMBuildGEP2(r->builder, r->i64, sizes, &index, 1, ""));
    }
    return sizes;
}

static LLVMValueRef enqueue(struct spv_reader *r, const struct spv_instruction *in)
{
    enum { RANGE = 2, INVOKE = 6, LOCAL_SIZES = 10 };
    LLVMValueRef arguments[SPV_MAX_OPERANDS];
    for (uint32_t i = 0; i < INVOKE; i++)
        arguments[i] = i == RANGE ? range_address(r, in->values[i]) : argument(r, in, i);
    unsigned count = add_block(r, in, INVOKE, arguments, INVOKE);
    arguments[count++] = spv_integer(r->i32, in->count - LOCAL_SIZES);
    arguments[count++] = local_sizes(r, in, LOCAL_SIZES);
    return call_symbol(r, in, in->rule->name, arguments, count);
}

static LLVMValueRef query_block(struct spv_reader *r, const struct spv_instruction *in)
{
    LLVMValueRef arguments[3];
    unsigned count = 0;
    if (in->values[0])
        arguments[count++] = range_address(r, in->values[0]);
    return call_symbol(r, in, in->rule->name, arguments, add_block(r, in, count, arguments, count));
}

const struct spv_rule spv_enqueue_rules[] = {
    {SpvOpReadPipe, "nhpnn", forward, 0, "__read_pipe_2"},
    {SpvOpWritePipe, "nhpnn", forward, 0, "__write_pipe_2"},
    {SpvOpReservedReadPipe, "nhhnpnn", forward, 0, "__read_pipe_4"},
    {SpvOpReservedWritePipe, "nhhnpnn", forward, 0, "__write_pipe_4"},
    {SpvOpReserveReadPipePackets, "hhnnn", forward, 0, "__reserve_read_pipe"},
    {SpvOpReserveWritePipePackets, "hhnnn", forward, 0, "__reserve_write_pipe"},
    {SpvOpCommitReadPipe, "-hhnn", forward, 0, "__commit_read_pipe"},
    {SpvOpCommitWritePipe, "-hhnn", forward, 0, "__commit_write_pipe"},
    {SpvOpIsValidReserveId, "th", forward, 0, "_Z19is_valid_reserve_id13ocl_reserveid"},
    {SpvOpGetNumPipePackets, "nhnn", count_packets, 0, "__get_pipe_num_packets"},
    {SpvOpGetMaxPipePackets, "nhnn", count_packets, 0, "__get_pipe_max_packets"},
    {SpvOpGroupReserveReadPipePackets, "h-hnnn", forward_for_group, 0, "reserve_read_pipe"},
    {SpvOpGroupReserveWritePipePackets, "h-hnnn", forward_for_group, 0, "reserve_write_pipe"},
    {SpvOpGroupCommitReadPipe, "--hhnn", forward_for_group, 0, "commit_read_pipe"},
    {SpvOpGroupCommitWritePipe, "--hhnn", forward_for_group, 0, "commit_write_pipe"},

    {SpvOpGetDefaultQueue, "h", forward, 0, "_Z17get_default_queuev"},
    {SpvOpBuildNDRange, "**^^", build_range, 0, NULL},
    {SpvOpEnqueueKernel, "nhn*npp-pnn", enqueue, 0, "__enqueue_kernel_events_varargs"},
    {SpvOpEnqueueMarker, "nhnpp", forward, 0,
     "_Z14enqueue_marker9ocl_queuejPU3AS4K12ocl_clkeventPU3AS4S0_"},
    {SpvOpGetKernelWorkGroupSize, "n-p", query_block, 0, "__get_kernel_work_group_size_impl"},
    {SpvOpGetKernelPreferredWorkGroupSizeMultiple, "n-p", query_block, 0,
     "__get_kernel_preferred_work_group_size_multiple_impl"},
    {SpvOpGetKernelNDrangeSubGroupCount, "n*-p", query_block, 0,
     "__get_kernel_sub_group_count_for_ndrange_impl"},
    {SpvOpGetKernelNDrangeMaxSubGroupSize, "n*-p", query_block, 0,
     "__get_kernel_max_sub_group_size_for_ndrange_impl"},
    {SpvOpCreateUserEvent, "h", forward, 0, "_Z17create_user_eventv"},
    {SpvOpIsValidEvent, "th", forward, 0, "_Z14is_valid_event12ocl_clkevent"},
    {SpvOpRetainEvent, "-h", forward, 0, "_Z12retain_event12ocl_clkevent"},
    {SpvOpReleaseEvent, "-h", forward, 0, "_Z13release_event12ocl_clkevent"},
    {SpvOpSetUserEventStatus, "-hn", forward, 0, "_Z21set_user_event_status12ocl_clkeventi"},
    {SpvOpCaptureEventProfilingInfo, "-hnp", capture_times, 0,
     "_Z28capture_event_profiling_info12ocl_clkeventiPU3AS1v"},
    {0},
};
