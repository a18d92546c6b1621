#include "compiler/ir/flow.h"

#include "compiler/bridge/utilities.h"

struct weft_block *weft_flow_block(const struct weft_flow *flow, LLVMBasicBlockRef ref)
{
    return weft_map_get(&flow->by_ref, ref);
}

struct weft_block *weft_block_of(const struct weft_flow *flow, LLVMValueRef instruction)
{
    return weft_flow_block(flow, LLVMGetInstructionParent(instruction));
}

bool weft_loop_holds(const struct weft_loop *loop, const struct weft_block *block)
{
    const struct weft_loop *inner = block->loop;
    while (inner->depth > loop->depth)
        inner = inner->parent;
    return inner == loop;
}

struct weft_block *weft_loop_latch(const struct weft_loop *loop)
{
    const struct weft_list *predecessors = &loop->header->predecessors;
    return predecessors->items[predecessors->count - 1];
}

static struct weft_loop *add_loop(struct weft_flow *flow, struct weft_block *header,
                                  struct weft_loop *parent, const struct weft_llvm_block *found)
{
    struct weft_loop *loop = WEFT_NEW(struct weft_loop, 1);
    *loop = (struct weft_loop){.index = flow->loops.count,
                               .header = header,
                               .parent = parent,
                               .depth = parent ? parent->depth + 1 : 0,
                               .trips = found->trips,
                               .most_trips = found->most_trips,
                               .innermost = true};
    if (parent)
        parent->innermost = false;
    weft_list_add(&flow->loops, loop);
    return loop;
}

static struct weft_loop *loop_headed_by(const struct weft_flow *flow, LLVMBasicBlockRef header)
{
    return header ? weft_flow_block(flow, header)->loop : flow->loops.items[0];
}

/* Numbers the dominator tree in pre-order, taking children in reverse post-order. */
static void order_blocks(struct weft_flow *flow, struct weft_block *all)
{
    size_t *subtree = WEFT_NEW(size_t, flow->block_count);
    size_t *next_free = WEFT_NEW(size_t, flow->block_count);
    for (size_t i = flow->block_count; i-- > 1;)
        subtree[all[i].dominator - all] += ++subtree[i];
    for (size_t i = 0; i < flow->block_count; i++) {
        if (i) {
            all[i].index = next_free[all[i].dominator - all];
            next_free[all[i].dominator - all] += subtree[i];
        }
        next_free[i] = all[i].index + 1;
        flow->blocks[all[i].index] = &all[i];
    }
}

/* Only the predecessors before it are known yet, which leaves out back edges. */
static bool is_rare(const struct weft_block *block)
{
    for (size_t i = 0; i < block->predecessors.count; i++) {
        const struct weft_block *from = block->predecessors.items[i];
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(from->ref);
        int rare = weft_loop_holds(from->loop, block) ? weft_llvm_rare_successor(branch) : -1;
        if (!from->rare && (rare < 0 || LLVMGetSuccessor(branch, rare) != block->ref))
            return false;
    }
    return block->predecessors.count;
}

static void connect(struct weft_flow *flow, struct weft_block *block)
{
    for (struct weft_loop *loop = block->loop; loop; loop = loop->parent)
        weft_list_add(&loop->blocks, block);
    block->rare = is_rare(block);
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block->ref);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
        struct weft_block *next = weft_flow_block(flow, LLVMGetSuccessor(branch, i));
        if (weft_list_has(&block->successors, next))
            continue;
        weft_list_add(&block->successors, next);
        weft_list_add(&next->predecessors, block);
        for (struct weft_loop *left = block->loop; !weft_loop_holds(left, next);
             left = left->parent)
            if (!weft_list_has(&left->exits, next))
                weft_list_add(&left->exits, next);
    }
}

struct weft_flow *weft_find_flow(LLVMValueRef function, bool count_trips)
{
    struct weft_flow *flow = WEFT_NEW(struct weft_flow, 1);
    struct weft_llvm_block *found =
        WEFT_NEW(struct weft_llvm_block, LLVMCountBasicBlocks(function));
    flow->function = function;
    flow->block_count = weft_llvm_describe_blocks(function, count_trips, found);
    flow->blocks = WEFT_NEW(struct weft_block *, flow->block_count);
    struct weft_block *all = WEFT_NEW(struct weft_block, flow->block_count);
    add_loop(flow, all, NULL, &(struct weft_llvm_block){.trips = 1});
    for (size_t i = 0; i < flow->block_count; i++) {
        all[i].ref = found[i].block;
        weft_map_put(&flow->by_ref, found[i].block, &all[i]);
        all[i].dominator = i ? weft_flow_block(flow, found[i].dominator) : NULL;
        all[i].loop =
            found[i].loop == found[i].block
                ? add_loop(flow, &all[i], loop_headed_by(flow, found[i].outer_loop), &found[i])
                : loop_headed_by(flow, found[i].loop);
    }
    order_blocks(flow, all);
    for (size_t i = 0; i < flow->block_count; i++)
        connect(flow, flow->blocks[i]);
    return flow;
}

bool weft_is_in_loop(const struct weft_flow *flow, const struct weft_loop *loop, LLVMValueRef value)
{
    const struct weft_block *block = LLVMIsAInstruction(value) ? weft_block_of(flow, value) : NULL;
    return block && weft_loop_holds(loop, block);
}

bool weft_leaves_only_at_latch(const struct weft_loop *loop)
{
    const struct weft_block *exit = loop->exits.count == 1 ? loop->exits.items[0] : NULL;
    return exit && exit->predecessors.count == 1 &&
           exit->predecessors.items[0] == weft_loop_latch(loop);
}
