/* The parameters of a body: the code of one work-item, with everything that it can ask about its
 * launch passed in. The regions that it is cut into have the same parameters. */
#ifndef WEFT_COMPILER_IR_INPUTS_H
#define WEFT_COMPILER_IR_INPUTS_H

#include "compiler/ir/inspect.h"

enum weft_input {
    /* Three of each, for x, y and z. */
    WEFT_IN_GLOBAL_ID = 0,
    WEFT_IN_LOCAL_ID = 3,
    WEFT_IN_GROUP_ID = 6,
    WEFT_IN_POSITION = 9, /* along the axes of analysis/space.h, which the plan chooses */
    WEFT_ID_INPUTS = 12,
    WEFT_IN_LOCAL_SIZE = WEFT_ID_INPUTS,
    WEFT_IN_ENQUEUED_SIZE = 15,
    WEFT_IN_GLOBAL_SIZE = 18,
    WEFT_IN_GLOBAL_OFFSET = 21,
    WEFT_IN_GROUP_COUNT = 24,

    WEFT_IN_DIMENSIONS = 27,
    WEFT_IN_SUB_GROUP_ID,
    WEFT_IN_SUB_GROUP_LANE,
    WEFT_IN_LAUNCH,
    WEFT_IN_LOCAL_ARGUMENTS,
    WEFT_IN_LOCAL_VARIABLES,
    WEFT_IN_SCRATCH_BYTES, /* from the local variables to the end of private memory */
    /* Private memory comes in blocks that a number of lanes share: a block, a work-item's lane in
     * it, and that number. A tile's block lasts while the tile runs, an item's for the group. */
    WEFT_IN_TILE_BLOCK,
    WEFT_IN_TILE_LANE,
    WEFT_IN_TILE_LANES,
    WEFT_IN_ITEM_BLOCK,
    WEFT_IN_ITEM_LANE,
    WEFT_IN_ITEM_LANES,
    /* Values that are saved once for the group: as a region found them, and as it leaves them.
     * With one copy, a tile would see what the tile before it left. */
    WEFT_IN_SHARED_BEFORE,
    WEFT_IN_SHARED_AFTER,
    WEFT_IN_PRIVATISED, /* the thread's copies of buffers that only atomics touch */
    WEFT_IN_ARGUMENTS,  /* the kernel's own, from here on */
};

static inline bool weft_uses_input(LLVMValueRef function, unsigned input)
{
    return input < LLVMCountParams(function) && LLVMGetFirstUse(LLVMGetParam(function, input));
}

static inline bool weft_is_input(LLVMValueRef value, enum weft_input input)
{
    return value && LLVMIsAArgument(value) && weft_parameter_index(value) == input;
}

#endif
