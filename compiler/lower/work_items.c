/* Replaces work-item functions and the library's primitives with the body's inputs, or with
 * constants where the facts give them. Needs: a body.
 * Guarantees: the primitives left are barriers and sub-group operations. */
#include "abi/image.h"
#include "abi/limits.h"
#include "compiler/ir/sync.h"
#include "compiler/lower/lower.h"

#include <string.h>

struct lowering {
    struct weft_builder b;
    const struct weft_job *job;
    LLVMValueRef body, call;
};

static LLVMValueRef raw_input(const struct lowering *l, enum weft_input input)
{
    return LLVMGetParam(l->body, input);
}

static bool is_known(const struct weft_job *job, enum weft_input input, unsigned axis,
                     uint64_t *value)
{
    uint64_t local = job->facts->local_size[axis], global = job->facts->global_size[axis];
    bool no_offset = weft_knows(job, WEFT_FACT_ZERO_OFFSET);
    *value = 0;
    switch (input) {
    case WEFT_IN_GLOBAL_ID: return global == 1 && no_offset;
    case WEFT_IN_LOCAL_ID: return local == 1;
    case WEFT_IN_GROUP_ID: return local && global == local;
    case WEFT_IN_GLOBAL_OFFSET: return no_offset;
    case WEFT_IN_GLOBAL_SIZE: return (*value = global);
    case WEFT_IN_GROUP_COUNT: return local && (*value = (global + local - 1) / local);
    default: return (*value = local);
    }
}

static LLVMValueRef along(const struct lowering *l, enum weft_input input, unsigned axis)
{
    uint64_t value;
    if (is_known(l->job, input, axis, &value))
        return weft_integer(l->b.i64, value);
    return weft_resize(&l->b, raw_input(l, input + axis), l->b.i64, false);
}

static LLVMValueRef by_dimension(const struct lowering *l, int input)
{
    bool is_size = input != WEFT_IN_GLOBAL_OFFSET && input >= WEFT_IN_LOCAL_SIZE;
    LLVMValueRef dimension = LLVMGetOperand(l->call, 0), value = weft_integer(l->b.i64, is_size);
    int64_t axis;
    if (weft_constant_integer(dimension, &axis))
        return axis >= 0 && axis < 3 ? along(l, input, axis) : value;
    for (axis = 0; axis < 3; axis++)
        value = weft_select(&l->b, weft_compare_constant(&l->b, LLVMIntEQ, dimension, axis),
                            along(l, input, axis), value);
    return value;
}

static LLVMValueRef plain_input(const struct lowering *l, int input)
{
    return raw_input(l, input);
}

static LLVMValueRef linear_id(const struct lowering *l, int id)
{
    bool global = id == WEFT_IN_GLOBAL_ID;
    LLVMValueRef sum = weft_integer(l->b.i64, 0);
    for (unsigned axis = 3; axis-- > 0;) {
        LLVMValueRef index = along(l, id, axis);
        if (global)
            index = LLVMBuildNSWSub(l->b.ir, index, along(l, WEFT_IN_GLOBAL_OFFSET, axis), "");
        LLVMValueRef size = along(l, global ? WEFT_IN_GLOBAL_SIZE : WEFT_IN_LOCAL_SIZE, axis);
        sum = LLVMBuildNSWAdd(l->b.ir, LLVMBuildNSWMul(l->b.ir, sum, size, ""), index, "");
    }
    return sum;
}

static LLVMValueRef item_count(const struct lowering *l, int size)
{
    LLVMValueRef area = weft_binary(&l->b, LLVMMul, along(l, size, 0), along(l, size, 1));
    return weft_resize(&l->b, weft_binary(&l->b, LLVMMul, area, along(l, size, 2)), l->b.i32,
                       false);
}

static LLVMValueRef sub_group_count(const struct lowering *l, int size)
{
    int64_t lanes = l->job->sub_group_size;
    return weft_binary_constant(
        &l->b, LLVMUDiv, weft_binary_constant(&l->b, LLVMAdd, item_count(l, size), lanes - 1),
        lanes);
}

static LLVMValueRef sub_group_size(const struct lowering *l, int actual)
{
    LLVMValueRef full = weft_integer(l->b.i32, l->job->sub_group_size);
    const uint32_t *local = l->job->facts->local_size;
    if (!actual || (local[0] && local[0] * local[1] * local[2] % l->job->sub_group_size == 0))
        return full;
    LLVMValueRef before = weft_binary(&l->b, LLVMMul, raw_input(l, WEFT_IN_SUB_GROUP_ID), full);
    return weft_binary_intrinsic(
        &l->b, "llvm.umin", weft_binary(&l->b, LLVMSub, item_count(l, WEFT_IN_LOCAL_SIZE), before),
        full);
}

static LLVMValueRef barrier(const struct lowering *l, int of_sub_group)
{
    const uint32_t *local = l->job->facts->local_size;
    if (local[0] * local[1] * local[2] == 1)
        return weft_call_intrinsic(&l->b, "llvm.donothing", NULL, NULL, 0);
    return of_sub_group ? weft_build_marker(&l->b, WEFT_SUB_GROUP_BARRIER)
                        : weft_build_sync(&l->b, WEFT_BARRIER);
}

static LLVMValueRef image_format(const struct lowering *l, int offset)
{
    return weft_load(&l->b, l->b.i32, weft_advance_by(&l->b, LLVMGetOperand(l->call, 0), offset),
                     4);
}

static LLVMValueRef collective_scratch(const struct lowering *l, int bytes)
{
    static const char name[] = "weft.collective";
    LLVMValueRef scratch = LLVMGetNamedGlobal(l->b.module, name);
    if (!scratch) {
        LLVMTypeRef type = LLVMArrayType2(l->b.i8, bytes);
        scratch = LLVMAddGlobalInAddressSpace(l->b.module, type, name, WEFT_LOCAL);
        LLVMSetInitializer(scratch, LLVMGetUndef(type));
        LLVMSetLinkage(scratch, LLVMInternalLinkage);
        LLVMSetAlignment(scratch, WEFT_ALIGNMENT);
    }
    return scratch;
}

static const struct primitive {
    const char *name; /* how it starts, so that one row covers all overloads */
    LLVMValueRef (*lower)(const struct lowering *, int); /* null if a later stage does */
    int detail;
} primitives[] = {
    {"_Z13get_global_id", by_dimension, WEFT_IN_GLOBAL_ID},
    {"_Z12get_local_id", by_dimension, WEFT_IN_LOCAL_ID},
    {"_Z12get_group_id", by_dimension, WEFT_IN_GROUP_ID},
    {"_Z14get_local_size", by_dimension, WEFT_IN_LOCAL_SIZE},
    {"_Z23get_enqueued_local_size", by_dimension, WEFT_IN_ENQUEUED_SIZE},
    {"_Z15get_global_size", by_dimension, WEFT_IN_GLOBAL_SIZE},
    {"_Z17get_global_offset", by_dimension, WEFT_IN_GLOBAL_OFFSET},
    {"_Z14get_num_groups", by_dimension, WEFT_IN_GROUP_COUNT},
    {"_Z12get_work_dim", plain_input, WEFT_IN_DIMENSIONS},
    {"_Z20get_global_linear_id", linear_id, WEFT_IN_GLOBAL_ID},
    {"_Z19get_local_linear_id", linear_id, WEFT_IN_LOCAL_ID},
    {"_Z16get_sub_group_id", plain_input, WEFT_IN_SUB_GROUP_ID},
    {"_Z22get_sub_group_local_id", plain_input, WEFT_IN_SUB_GROUP_LANE},
    {"_Z18get_sub_group_size", sub_group_size, true},
    {"_Z22get_max_sub_group_size", sub_group_size, false},
    {"_Z18get_num_sub_groups", sub_group_count, WEFT_IN_LOCAL_SIZE},
    {"_Z27get_enqueued_num_sub_groups", sub_group_count, WEFT_IN_ENQUEUED_SIZE},
    {"_Z7barrier", barrier, false},
    {"_Z18work_group_barrier", barrier, false},
    {"_Z17sub_group_barrier", barrier, true},
    {"__weft_lane", plain_input, WEFT_IN_TILE_LANE},
    {"__weft_launch", plain_input, WEFT_IN_LAUNCH},
    {"__weft_image_format", image_format, offsetof(struct weft_image_descriptor, format)},
    {"__weft_collective_scratch", collective_scratch,
     WEFT_MAX_WORK_GROUP_SIZE * 8 + WEFT_ALIGNMENT},
    {"__weft_address_space", NULL, 0},
    {WEFT_SUB_GROUP_COLLECTIVE, NULL, 0},
    {"__weft_ballot", NULL, 0},
    {"__weft_shuffle_", NULL, 0},
    {"__weft_fill_inactive_", NULL, 0},
};

static const struct primitive *find_primitive(LLVMValueRef function)
{
    for (size_t i = 0; i < WEFT_COUNT(primitives); i++)
        if (LLVMIsDeclaration(function) && weft_name_starts(function, primitives[i].name))
            return &primitives[i];
    return NULL;
}

bool weft_is_primitive(LLVMValueRef function)
{
    return find_primitive(function);
}

void weft_lower_work_items(const struct weft_job *job, LLVMValueRef body)
{
    struct lowering l = {.job = job, .body = body};
    weft_builder_open(&l.b, job->module);
    WEFT_EACH_FUNCTION (function, job->module) {
        const struct primitive *primitive = find_primitive(function);
        if (!primitive || !primitive->lower)
            continue;
        struct weft_list calls = weft_users(function);
        for (size_t i = 0; i < calls.count; i++) {
            l.call = calls.items[i];
            weft_build_before(&l.b, l.call);
            weft_replace(l.call, primitive->lower(&l, primitive->detail));
        }
    }
    weft_builder_close(&l.b);
}
