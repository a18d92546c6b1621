/* Which accesses to shared memory may touch the same bytes, from the tags of lower/aliases.c. */
#ifndef WEFT_COMPILER_ANALYSIS_ALIASING_H
#define WEFT_COMPILER_ANALYSIS_ALIASING_H

#include "compiler/ir/flow.h"

/* A set of objects, each with a bit. Where there are too many, several share one. */
typedef uint64_t weft_objects;
#define WEFT_GLOBAL_OBJECTS UINT64_C(0x00000000ffffffff)
#define WEFT_LOCAL_OBJECTS UINT64_C(0xffffffff00000000)

struct weft_touched {
    weft_objects read, written;
};

/* What an instruction, or a function that it calls, may touch of global and local memory. `known`
 * starts empty, and keeps the objects' bits the same from call to call. */
struct weft_touched weft_touched_by(LLVMValueRef instruction, struct weft_map *known);

/* The set of a body's loads that a store by another work-item may overtake, with no barrier
 * between. Two items can get different values from such a load at one address. */
const struct weft_map *weft_find_racy_loads(const struct weft_flow *flow);

#endif
