#include "compiler/ir/offset.h"

#include "compiler/bridge/utilities.h"
#include "compiler/ir/origin.h"

#include <string.h>

enum { DEEPEST = 6 };

static bool add_term(struct weft_split_address *place, LLVMValueRef value, uint64_t scale,
                     unsigned depth)
{
    int64_t constant = 0;
    if (weft_constant_integer(value, &constant)) {
        place->offset = (int64_t)((uint64_t)place->offset + scale * (uint64_t)constant);
        return true;
    }
    LLVMOpcode opcode =
        depth && LLVMGetIntTypeWidth(LLVMTypeOf(value)) >= 32 ? weft_opcode(value) : 0;
    LLVMValueRef first = opcode ? LLVMGetOperand(value, 0) : NULL;
    if ((opcode == LLVMSExt || opcode == LLVMZExt) && LLVMGetIntTypeWidth(LLVMTypeOf(first)) == 32)
        return add_term(place, first, scale, depth - 1);
    if (opcode == LLVMAdd || (opcode == LLVMOr && weft_llvm_is_disjoint(value)))
        return add_term(place, first, scale, depth - 1) &&
               add_term(place, LLVMGetOperand(value, 1), scale, depth - 1);
    if (opcode == LLVMMul && weft_constant_integer(LLVMGetOperand(value, 1), &constant))
        return add_term(place, first, scale * (uint64_t)constant, depth - 1);
    if (opcode == LLVMShl && weft_constant_integer(LLVMGetOperand(value, 1), &constant) &&
        constant >= 0 && constant < 32)
        return add_term(place, first, scale << constant, depth - 1);
    if (place->base.count == WEFT_MOST_TERMS)
        return false;
    place->base.terms[place->base.count].value = value;
    place->base.terms[place->base.count++].scale = scale;
    return true;
}

struct weft_split_address weft_split_off_offset(LLVMValueRef address)
{
    bool small = weft_origin_of(address).small;
    struct weft_split_address place = {0};
    struct weft_llvm_offset added;
    LLVMValueRef pointer = address;
    while (LLVMIsAGetElementPtrInst(pointer) && weft_llvm_gep_offset(pointer, &added)) {
        place.offset = (int64_t)((uint64_t)place.offset + (uint64_t)added.constant);
        for (unsigned i = 0; i < added.count; i++)
            if (!add_term(&place, added.indices[i], added.scales[i], small ? DEEPEST : 0))
                return (struct weft_split_address){.base.root = address};
        pointer = LLVMGetOperand(pointer, 0);
    }
    place.base.root = pointer;
    if (small)
        place.offset = (int32_t)place.offset;
    return place;
}

bool weft_same_base(const struct weft_split_address *a, const struct weft_split_address *b)
{
    return memcmp(&a->base, &b->base, sizeof a->base) == 0;
}
