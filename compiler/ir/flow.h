/* A function's control-flow graph with its dominators and loops. */
#ifndef WEFT_COMPILER_IR_FLOW_H
#define WEFT_COMPILER_IR_FLOW_H

#include "compiler/ir/inspect.h"

struct weft_block {
    LLVMBasicBlockRef ref;
    size_t index;
    struct weft_block *dominator;
    struct weft_loop *loop; /* the innermost */
    struct weft_list predecessors, successors;
    bool rare; /* only a branch that is all but never taken leads to it */
};

/* The function itself counts as the outermost loop, of depth 0. */
struct weft_loop {
    size_t index;
    struct weft_block *header;
    struct weft_loop *parent;
    unsigned depth;
    unsigned trips;          /* 0 if unknown or not asked for */
    unsigned most_trips;     /* likewise, if they are bounded */
    struct weft_list blocks; /* those of inner loops too */
    struct weft_list exits;  /* the blocks outside that it branches to */
    bool innermost;
};

struct weft_flow {
    LLVMValueRef function;
    /* In an order where only back edges lead backwards, and where the blocks that a block
     * dominates follow it with no others between. */
    struct weft_block **blocks;
    size_t block_count;
    struct weft_list loops; /* outer before inner */
    struct weft_map by_ref;
};

struct weft_flow *weft_find_flow(LLVMValueRef function, bool count_trips);
/* Null for an unreachable block. */
struct weft_block *weft_flow_block(const struct weft_flow *flow, LLVMBasicBlockRef ref);
struct weft_block *weft_block_of(const struct weft_flow *flow, LLVMValueRef instruction);
bool weft_loop_holds(const struct weft_loop *loop, const struct weft_block *block);
/* False for a value that is no instruction, or is in a block that the flow does not know. */
bool weft_is_in_loop(const struct weft_flow *flow, const struct weft_loop *loop,
                     LLVMValueRef value);
bool weft_leaves_only_at_latch(const struct weft_loop *loop);
/* The last block that branches back to the header. */
struct weft_block *weft_loop_latch(const struct weft_loop *loop);

#endif
