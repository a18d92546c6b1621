/* Decides in what order work-items run: whether neighbouring groups merge into one, and whether
 * lanes lie along y, as suits a kernel that takes x for the row of a matrix.
 * Needs: __local variables placed. Guarantees: canonical form. */
#include "compiler/analysis/axes.h"
#include "compiler/ir/origin.h"
#include "compiler/lower/primitives.h"
#include "compiler/lower/split.h"
#include "compiler/plan/cost.h"
#include "compiler/stages.h"
#include "compiler/transform/loops.h"

#include <math.h>
#include <string.h>

/* Kernels are written, and their groups shaped, for lanes along x. */
static const double clearly_cheaper = 0.7;

static bool can_merge_groups(const struct weft_job *job)
{
    const struct weft_body *body = job->body;
    for (LLVMValueRef p = LLVMGetFirstParam(body->function); p; p = LLVMGetNextParam(p))
        if (LLVMGetFirstUse(p) && weft_is_pointer(LLVMTypeOf(p)) &&
            LLVMGetPointerAddressSpace(LLVMTypeOf(p)) == WEFT_LOCAL)
            return false;
    return !body->scalar && !body->sub_groups && !weft_has_barriers(job) &&
           !weft_uses_input(body->function, WEFT_IN_LOCAL_ID) &&
           (body->local_size[0] == 1 || !weft_uses_input(body->function, WEFT_IN_GROUP_ID));
}

static double cost_along(const struct weft_job *job, struct weft_flow *flow, unsigned axis)
{
    unsigned width = job->machine->vector_bytes / 4;
    while (width > job->body->local_size[axis] && !(axis == 0 && job->body->merges_groups))
        width /= 2;
    struct weft_cost cost =
        weft_estimate_cost(job->machine, weft_shapes_in_group(job, flow, axis), width);
    return width > 1 ? fmin(cost.wide, cost.scalar) : cost.scalar;
}

static bool is_better_along_y(const struct weft_job *job)
{
    const struct weft_body *body = job->body;
    if (body->scalar || body->sub_groups || body->whole_vectors || body->local_size[1] < 2)
        return false;
    struct weft_flow *flow = weft_find_flow(body->function, true);
    /* An item that waits for an earlier group needs the usual order of groups. */
    return !weft_any_loop_waits(flow) &&
           cost_along(job, flow, 1) < clearly_cheaper * cost_along(job, flow, 0);
}

static void swap_with_next(LLVMValueRef function, unsigned input)
{
    LLVMValueRef x = LLVMGetParam(function, input), y = LLVMGetParam(function, input + 1);
    struct weft_list all = weft_instructions(function);
    for (size_t i = 0; i < all.count; i++) {
        for (unsigned k = 0; k < weft_operand_count(all.items[i]); k++) {
            LLVMValueRef operand = LLVMGetOperand(all.items[i], k);
            if (operand == x || operand == y)
                LLVMSetOperand(all.items[i], k, operand == x ? y : x);
        }
    }
    unsigned range = LLVMGetEnumAttributeKindForName("range", strlen("range"));
    LLVMAttributeRef ranges[2];
    for (unsigned i = 0; i < 2; i++)
        ranges[i] = LLVMGetEnumAttributeAtIndex(function, input + i + 1, range);
    for (unsigned i = 0; i < 2 && ranges[0]; i++) {
        LLVMRemoveEnumAttributeAtIndex(function, input + i + 1, range);
        LLVMAddAttributeAtIndex(function, input + i + 1, ranges[!i]);
    }
}

bool weft_choose_order(struct weft_job *job)
{
    struct weft_body *body = job->body;
    const uint32_t *local = job->facts->local_size;
    memcpy(body->local_size, local, sizeof body->local_size);
    body->merges_groups = can_merge_groups(job);
    weft_canonicalise(job->machine, body->function);
    body->transposed = is_better_along_y(job);
    if (body->transposed) {
        swap_with_next(body->function, WEFT_IN_GLOBAL_ID);
        swap_with_next(body->function, WEFT_IN_LOCAL_ID);
        swap_with_next(body->function, WEFT_IN_GROUP_ID);
        body->local_size[0] = local[1];
        body->local_size[1] = local[0];
        body->merges_groups = can_merge_groups(job);
        weft_text_print(&job->report, "lanes lie along y\n");
    }
    return true;
}
