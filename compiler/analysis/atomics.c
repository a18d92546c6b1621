#include "compiler/analysis/atomics.h"

#include "compiler/analysis/aliasing.h"
#include "compiler/ir/inputs.h"
#include "compiler/ir/origin.h"
#include "compiler/ir/sync.h"
#include "compiler/target/tuning.h"

static LLVMAtomicRMWBinOp merging_operation(LLVMValueRef update)
{
    LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(update);
    return operation == LLVMAtomicRMWBinOpSub ? LLVMAtomicRMWBinOpAdd : operation;
}

static bool is_write_only_update(LLVMValueRef user, LLVMValueRef pointer)
{
    if (!LLVMIsAAtomicRMWInst(user) || weft_address_of(user) != pointer || LLVMGetFirstUse(user) ||
        !weft_is_integer(LLVMTypeOf(user)))
        return false;
    switch (merging_operation(user)) {
    case LLVMAtomicRMWBinOpAdd:
    case LLVMAtomicRMWBinOpAnd:
    case LLVMAtomicRMWBinOpOr:
    case LLVMAtomicRMWBinOpXor:
    case LLVMAtomicRMWBinOpMax:
    case LLVMAtomicRMWBinOpMin:
    case LLVMAtomicRMWBinOpUMax:
    case LLVMAtomicRMWBinOpUMin: return true;
    default: return false;
    }
}

/* False if the pointer has any use but updates of one kind. */
static bool find_updates(LLVMValueRef pointer, struct weft_list *updates)
{
    WEFT_EACH_USE (use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAAddrSpaceCastInst(user) || LLVMIsAGetElementPtrInst(user)) {
            if (!find_updates(user, updates))
                return false;
            continue;
        }
        if (!is_write_only_update(user, pointer))
            return false;
        weft_list_add(updates, user);
        if (merging_operation(user) != merging_operation(updates->items[0]) ||
            LLVMTypeOf(user) != LLVMTypeOf(updates->items[0]))
            return false;
    }
    return true;
}

/* A pointer that came from memory may point into any buffer, and a fence or a release promises a
 * kernel on another queue that earlier updates have landed. */
static bool could_expose_updates(LLVMValueRef instruction, struct weft_map *known)
{
    if (LLVMIsAFenceInst(instruction))
        return !LLVMIsAtomicSingleThread(instruction);
    struct weft_touched touched = weft_touched_by(instruction, known);
    if (!((touched.read | touched.written) & WEFT_GLOBAL_OBJECTS))
        return false;
    LLVMValueRef address = weft_address_of(instruction);
    if (!address || !weft_origin_of(address).small)
        return true;
    if (LLVMIsAAtomicCmpXchgInst(instruction))
        return LLVMGetCmpXchgSuccessOrdering(instruction) > LLVMAtomicOrderingAcquire;
    return LLVMGetOrdering(instruction) > LLVMAtomicOrderingAcquire &&
           !is_write_only_update(instruction, address);
}

static bool keeps_updates_unseen(const struct weft_flow *body)
{
    struct weft_list all = weft_instructions(body->function);
    struct weft_map known = {0};
    for (size_t i = 0; i < all.count; i++)
        if (could_expose_updates(all.items[i], &known))
            return false;
    return !weft_may_wait(body->function);
}

struct weft_list weft_find_updated_buffers(const struct weft_facts *facts,
                                           const struct weft_flow *body)
{
    const uint32_t needed = WEFT_FACT_DISJOINT_BUFFERS | WEFT_FACT_SMALL_BUFFERS;
    struct weft_list buffers = {0};
    if ((facts->flags & needed) != needed)
        return buffers;
    for (unsigned input = WEFT_IN_ARGUMENTS;
         input < LLVMCountParams(body->function) && buffers.count < WEFT_MOST_PRIVATISED_BUFFERS;
         input++) {
        LLVMValueRef pointer = LLVMGetParam(body->function, input);
        struct weft_list updates = {0};
        if (!weft_is_pointer(LLVMTypeOf(pointer)) || weft_origin_of(pointer).space != WEFT_GLOBAL ||
            !find_updates(pointer, &updates) || !updates.count)
            continue;
        struct weft_updated_buffer *buffer = WEFT_NEW(struct weft_updated_buffer, 1);
        *buffer = (struct weft_updated_buffer){input, LLVMTypeOf(updates.items[0]),
                                               merging_operation(updates.items[0]), updates};
        weft_list_add(&buffers, buffer);
    }
    return buffers.count && keeps_updates_unseen(body) ? buffers : (struct weft_list){0};
}
