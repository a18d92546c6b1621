/* Sync points: calls that mark where a work-item lets the others of its group run. */
#ifndef WEFT_COMPILER_IR_SYNC_H
#define WEFT_COMPILER_IR_SYNC_H

#include "compiler/ir/build.h"

enum weft_sync {
    WEFT_NO_SYNC,
    WEFT_BARRIER,  /* it goes on once no other item can */
    WEFT_LOCKSTEP, /* it goes on once no item is at an earlier lock-step point */
    WEFT_YIELD,    /* it may be waiting for another item, and takes turns with them */
    WEFT_HANDOVER, /* a yield for items that have yielded already; others pass through */
    /* It waits for the lanes of its sub-group that have yielded. */
    WEFT_RECONVERGE,
    WEFT_TRY_RECONVERGE, /* but not for ever, since they may be waiting for it */
    WEFT_SYNC_KINDS,
};

/* Two calls that vanish once a sub-group is one tile. Both need all of its lanes, and the first
 * also keeps accesses in order. */
#define WEFT_SUB_GROUP_BARRIER "weft.sub_group.barrier"
#define WEFT_SUB_GROUP_COLLECTIVE "weft.sub_group.collective"
#define WEFT_SUB_GROUP_MARKER "weft.sub_group."

/* Only items that have yielded come to a region that starts so. */
static inline bool weft_is_slow_path(enum weft_sync kind)
{
    return kind == WEFT_YIELD || kind == WEFT_HANDOVER;
}

enum weft_sync weft_sync_of(LLVMValueRef value);
bool weft_has_sync(LLVMValueRef function, enum weft_sync kind);
bool weft_has_any_sync(LLVMValueRef function);
/* Whether a function may wait for another work-item, at a yield or in a loop of barriers. */
bool weft_may_wait(LLVMValueRef function);
void weft_declare_wait(LLVMValueRef function);
/* The library's ballots and shuffles. */
bool weft_is_sub_group_call(LLVMValueRef value);
/* Whether a body can tell how work-items are divided into sub-groups. */
bool weft_uses_sub_groups(LLVMValueRef body);

LLVMValueRef weft_build_sync(const struct weft_builder *b, enum weft_sync kind);
/* A call that LLVM neither removes nor moves past a branch. */
LLVMValueRef weft_build_marker(const struct weft_builder *b, const char *name);

#endif
