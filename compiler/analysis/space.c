#include "compiler/analysis/space.h"

#include "compiler/analysis/arrays.h"
#include "compiler/ir/sync.h"

#include <string.h>

static bool uses_local_memory(LLVMValueRef body)
{
    struct weft_list all = weft_instructions(body);
    for (size_t i = 0; i < all.count; i++) {
        for (unsigned k = 0; k < weft_operand_count(all.items[i]); k++) {
            LLVMValueRef operand = LLVMGetOperand(all.items[i], k);
            while (LLVMIsAConstantExpr(operand))
                operand = LLVMGetOperand(operand, 0);
            if (weft_is_pointer(LLVMTypeOf(operand)) &&
                LLVMGetPointerAddressSpace(LLVMTypeOf(operand)) == WEFT_LOCAL)
                return true;
        }
        if (weft_calls(all.items[i], "__weft_address_space"))
            return true;
    }
    return false;
}

/* Groups that share nothing, and do not ask where one ends, may as well be one. */
static bool can_merge(const struct weft_facts *facts, LLVMValueRef body, unsigned dimension)
{
    return !weft_has_sync(body, WEFT_BARRIER) &&
           !weft_uses_input(body, WEFT_IN_LOCAL_ID + dimension) &&
           (facts->local_size[dimension] == 1 ||
            !weft_uses_input(body, WEFT_IN_GROUP_ID + dimension)) &&
           !uses_local_memory(body);
}

static void lay_dimension(struct weft_iteration_space *space, unsigned axis, unsigned dimension)
{
    space->group[axis] = space->local[dimension];
    space->strides[axis][WEFT_IN_GLOBAL_ID + dimension] = 1;
    space->strides[axis][WEFT_IN_LOCAL_ID + dimension] = 1;
}

static uint64_t count_groups(const struct weft_facts *facts, unsigned dimension)
{
    return facts->local_size[dimension]
               ? facts->global_size[dimension] / facts->local_size[dimension]
               : 0;
}

/* A run ends with its row of groups, or with the thread's share of them. */
static uint64_t groups_in_run(const struct weft_facts *facts, unsigned dimension)
{
    uint64_t row = count_groups(facts, dimension);
    double all = (double)count_groups(facts, 0) * (double)count_groups(facts, 1) *
                 (double)count_groups(facts, 2);
    double share = all / (facts->threads ? facts->threads : 1);
    return share >= (double)row ? row : share > 1 ? (uint64_t)share : 1;
}

struct weft_iteration_space weft_make_space(const struct weft_facts *facts, LLVMValueRef body,
                                            enum weft_axis axis, bool may_merge)
{
    struct weft_iteration_space space = {.axis = axis,
                                         .has_no_offset = facts->flags & WEFT_FACT_ZERO_OFFSET};
    const uint32_t *local = memcpy(space.local, facts->local_size, sizeof space.local);
    for (unsigned each = 0; each < 3; each++)
        space.strides[each][WEFT_IN_POSITION + each] = 1;
    if (axis == WEFT_ALONG_XY) {
        space.row = space.group[0] = local[0] * local[1] * local[2];
        space.group[1] = space.group[2] = 1;
    } else if (axis == WEFT_ALONG_LOOPS) {
        space.row = space.group[0] = space.group[1] = space.group[2] = 1;
    } else if (axis == WEFT_ALONG_GROUPS) {
        space.run = count_groups(facts, 1) > count_groups(facts, 0);
        space.merged = true;
        int64_t bytes = weft_interleavable_local_bytes(body);
        space.group_bytes = bytes > 0 ? bytes : 0;
        space.group[0] = 1;
        space.row = groups_in_run(facts, space.run);
        space.strides[0][WEFT_IN_GROUP_ID + space.run] = 1;
        space.strides[0][WEFT_IN_GLOBAL_ID + space.run] = (int32_t)local[space.run];
        lay_dimension(&space, 1, 0);
        lay_dimension(&space, 2, 1);
    } else {
        space.run = axis == WEFT_ALONG_Y;
        lay_dimension(&space, 0, space.run);
        lay_dimension(&space, 1, !space.run);
        lay_dimension(&space, 2, 2);
        space.merged = may_merge && can_merge(facts, body, space.run);
        space.row = local[space.run] * (space.merged ? groups_in_run(facts, space.run) : 1);
        /* Merged groups ask for it only if they are one item wide. */
        space.strides[0][WEFT_IN_GROUP_ID + space.run] = space.merged;
    }
    return space;
}
