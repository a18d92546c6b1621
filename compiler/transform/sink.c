/* Moves a load that all lanes share down to the block that uses it. There it is an operand in
 * memory, where else it would wait in a register, or be spilled, across the branches between. */
#include "compiler/analysis/aliasing.h"
#include "compiler/bridge/utilities.h"
#include "compiler/ir/origin.h"
#include "compiler/transform/transform.h"

/* The one block that has all users; or null. */
static const struct weft_block *block_of_users(const struct weft_flow *flow, LLVMValueRef value)
{
    const struct weft_block *block = NULL;
    WEFT_EACH_USE (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAPHINode(user) || (block && weft_block_of(flow, user) != block))
            return NULL;
        block = weft_block_of(flow, user);
    }
    return block;
}

void weft_sink_shared_loads(const struct weft_shapes *along)
{
    const struct weft_flow *flow = along->request.subject.flow;
    struct weft_list all = weft_instructions(flow->function);
    struct weft_map known = {0};
    weft_objects written = 0;
    for (size_t i = 0; i < all.count; i++)
        written |= weft_touched_by(all.items[i], &known).written;
    for (size_t i = all.count; i-- > 0;) {
        LLVMValueRef value = all.items[i];
        LLVMValueRef load = LLVMIsAExtractElementInst(value) ? LLVMGetOperand(value, 0) : value;
        if (!LLVMIsALoadInst(load) || !weft_is_plain_access(load) ||
            !weft_is_uniform(along, value) || weft_is_integer(LLVMTypeOf(value)) ||
            weft_is_pointer(LLVMTypeOf(value)))
            continue;
        weft_objects read = weft_touched_by(load, &known).read;
        const struct weft_block *home = weft_block_of(flow, value),
                                *target = block_of_users(flow, value);
        if (read && !(read & written) && target && target != home && target->loop == home->loop &&
            home->loop->parent)
            weft_llvm_move_before(value, weft_first_after_phis(target->ref));
    }
}
