/* Barriers, and the functions that all work-items of a group or sub-group call together. */
#include "compiler/sanitize/sanitizer.h"

static bool calls_any(LLVMValueRef call, const char *const *parts)
{
    while (*parts && !weft_calls_named(call, *parts))
        parts++;
    return *parts;
}
#define CALLS_ANY(call, ...) calls_any(call, (const char *const[]){__VA_ARGS__, NULL})

/* A hash of how many iterations the loop and those around it have made. */
static LLVMValueRef iterations_of(struct weft_sanitizer *s, const struct weft_loop *loop)
{
    const struct weft_builder *b = &s->b;
    LLVMValueRef hash = loop->depth ? weft_map_get(&s->iterations, loop) : weft_integer(b->i32, 0);
    if (hash)
        return hash;
    LLVMValueRef outer = iterations_of(s, loop->parent);
    weft_build_before(b, LLVMGetFirstInstruction(loop->header->ref));
    hash = LLVMBuildPhi(b->ir, b->i32, "");
    weft_map_put(&s->iterations, loop, hash);
    /* A switch may lead here more than once, and needs the same value each time. */
    WEFT_EACH_USE (use, LLVMBasicBlockAsValue(loop->header->ref)) {
        LLVMBasicBlockRef from = LLVMGetInstructionParent(LLVMGetUser(use));
        LLVMValueRef value = NULL;
        for (unsigned i = 0; i < LLVMCountIncoming(hash); i++)
            if (LLVMGetIncomingBlock(hash, i) == from)
                value = LLVMGetIncomingValue(hash, i);
        weft_build_before(b, LLVMGetUser(use));
        if (!value)
            value = weft_loop_holds(loop, weft_flow_block(s->flow, from))
                        ? weft_binary_constant(b, LLVMAdd, hash, 1)
                        : weft_binary_constant(b, LLVMMul, outer, 0x2c1b3c6d);
        LLVMAddIncoming(hash, &value, &from, 1);
    }
    return hash;
}

static void instrument_collective(struct weft_sanitizer *s, LLVMValueRef call,
                                  enum weft_site_kind kind, LLVMValueRef fences)
{
    const struct weft_builder *b = &s->b;
    LLVMValueRef site = weft_new_site(s, call, (struct weft_site){.kind = kind});
    LLVMValueRef zero = weft_integer(b->i32, 0), iterations = zero;
    if (kind == WEFT_SITE_BARRIER || kind == WEFT_SITE_GROUP_FUNCTION)
        iterations = iterations_of(s, weft_block_of(s->flow, call)->loop);
    weft_build_before(b, call);
    WEFT_CALL_RUNTIME(b, NULL, arrive, site, s->item, fences ? fences : zero, iterations);
    weft_build_after(b, call);
    WEFT_CALL_RUNTIME(b, NULL, depart, site, s->item);
}

void weft_instrument_collective(struct weft_sanitizer *s, LLVMValueRef call)
{
    if (!weft_calls(call, "_Z"))
        return;
    if (weft_calls(call, "_Z7barrier") || weft_calls(call, "_Z18work_group_barrier"))
        instrument_collective(s, call, WEFT_SITE_BARRIER, LLVMGetOperand(call, 0));
    else if (weft_calls(call, "_Z17sub_group_barrier"))
        instrument_collective(s, call, WEFT_SITE_SUB_GROUP_BARRIER, LLVMGetOperand(call, 0));
    else if (weft_calls_named(call, "work_group_"))
        instrument_collective(s, call, WEFT_SITE_GROUP_FUNCTION, NULL);
    else if (CALLS_ANY(call, "sub_group_reduce_", "sub_group_scan_", "_Z13sub_group_a",
                       "_Z19sub_group_broadcast"))
        instrument_collective(s, call, WEFT_SITE_SUB_GROUP_FUNCTION, NULL);
}

bool weft_takes_from_others(LLVMValueRef call)
{
    return weft_calls(call, "_Z") && weft_calls_named(call, "_group_") &&
           CALLS_ANY(call, "_broadcast", "_shuffle", "_rotate");
}

bool weft_can_exchange_labels(LLVMValueRef call)
{
    if (!weft_calls(call, "_Z") || !weft_calls_named(call, "_group_") || !weft_operand_count(call))
        return false;
    LLVMTypeRef type = LLVMTypeOf(call);
    if (type != LLVMTypeOf(LLVMGetOperand(call, 0)) || weft_part_count(type) ||
        weft_is_pointer(type) || CALLS_ANY(call, "intel_", "reduce_xor", "sive_xor", "logical_xor"))
        return false;
    return weft_takes_from_others(call) ||
           CALLS_ANY(call, "_reduce_", "_scan_", "group_anyi", "group_alli");
}

static LLVMValueRef number(LLVMTypeRef type, int value)
{
    return weft_is_integer(type) ? weft_integer(type, value) : LLVMConstReal(type, value);
}

/* The same function, given 0 or 1 in place of each work-item's value, says whom an unset one
 * reaches. The first item of an exclusive scan gets the identity, which must not count. */
LLVMValueRef weft_unset_reaches(struct weft_sanitizer *s, LLVMValueRef call, LLVMValueRef is_unset)
{
    const struct weft_builder *b = &s->b;
    LLVMTypeRef type = LLVMTypeOf(call);
    bool zero_wins = CALLS_ANY(call, "_min", "_mul", "_and", "group_alli");
    bool is_maximum = weft_calls_named(call, "_max");
    LLVMValueRef flag = weft_select(b, is_unset, number(type, !zero_wins), number(type, zero_wins));
    LLVMValueRef twin = LLVMInstructionClone(call);
    LLVMInsertIntoBuilder(b->ir, twin);
    LLVMSetOperand(twin, 0, flag);
    weft_instrument_collective(s, twin);
    weft_build_before(b, call);
    LLVMValueRef mark = number(type, is_maximum);
    LLVMValueRef is_equal = weft_is_integer(type)
                                ? weft_compare(b, LLVMIntEQ, twin, mark)
                                : LLVMBuildFCmp(b->ir, LLVMRealOEQ, twin, mark, "");
    return zero_wins || is_maximum ? is_equal : LLVMBuildNot(b->ir, is_equal, "");
}
