/* Describes the lanes of a pointer as cheaply as can be: by a stride, by 32-bit offsets from one
 * pointer, or as whole pointers, which take twice the registers. */
#include "compiler/bridge/utilities.h"
#include "compiler/emit/widen.h"

static LLVMValueRef narrow_index(struct weft_widener *w, LLVMValueRef index, int depth)
{
    const struct weft_builder *b = w->b;
    struct weft_shape shape = weft_shape_of(w->along, index);
    LLVMOpcode opcode = weft_opcode(index);
    if (LLVMTypeOf(index) == b->i64 && shape.kind <= WEFT_CONGRUENT)
        return weft_binary(
            b, LLVMAdd, weft_splat(b, weft_resize(b, weft_base(w, index), b->i32, true), w->width),
            weft_steps(b->i32, w->width, shape.stride));
    if (LLVMTypeOf(index) == b->i64 && depth &&
        (opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul || opcode == LLVMAnd ||
         opcode == LLVMOr))
        return weft_binary(b, opcode, narrow_index(w, LLVMGetOperand(index, 0), depth - 1),
                           narrow_index(w, LLVMGetOperand(index, 1), depth - 1));
    if (opcode == LLVMSExt || opcode == LLVMZExt)
        index = LLVMGetOperand(index, 0);
    return weft_resize(b, weft_wide(w, index), LLVMVectorType(b->i32, w->width),
                       opcode != LLVMZExt);
}

static bool find_offsets(struct weft_widener *w, LLVMValueRef pointer, struct weft_addresses *found)
{
    const struct weft_builder *b = w->b;
    struct weft_shape shape = weft_shape_of(w->along, pointer);
    struct weft_llvm_offset added;
    if (shape.kind <= WEFT_EXACT) {
        *found = (struct weft_addresses){weft_scalar(w, pointer),
                                         weft_steps(b->i32, w->width, shape.stride), 0};
        return true;
    }
    if (LLVMIsAAddrSpaceCastInst(pointer))
        return find_offsets(w, LLVMGetOperand(pointer, 0), found);
    if (!LLVMIsAGetElementPtrInst(pointer) || !weft_gep_is_small(pointer) ||
        !weft_llvm_gep_offset(pointer, &added) ||
        !find_offsets(w, LLVMGetOperand(pointer, 0), found))
        return false;
    found->base = weft_advance_by(b, found->base, added.constant);
    for (unsigned i = 0; i < added.count; i++) {
        LLVMValueRef term =
            weft_binary_constant(b, LLVMMul, narrow_index(w, added.indices[i], 4), added.scales[i]);
        found->offsets =
            LLVMIsNull(found->offsets) ? term : weft_binary(b, LLVMAdd, found->offsets, term);
    }
    return true;
}

struct weft_addresses weft_addresses_of(struct weft_widener *w, LLVMValueRef pointer)
{
    struct weft_shape shape = weft_shape_of(w->along, pointer);
    if (shape.kind <= WEFT_EXACT)
        return (struct weft_addresses){.base = weft_scalar(w, pointer), .stride = shape.stride};
    struct weft_addresses found;
    if (!find_offsets(w, pointer, &found))
        return (struct weft_addresses){.offsets = weft_wide(w, pointer)};
    /* A call would need the pointer's own type. */
    found.base = LLVMBuildPointerCast(w->b->ir, found.base, LLVMTypeOf(pointer), "");
    return found;
}

LLVMValueRef weft_lane_address(struct weft_widener *w, struct weft_addresses addresses,
                               LLVMValueRef lane)
{
    const struct weft_builder *b = w->b;
    if (!addresses.offsets)
        return weft_advance(b, addresses.base,
                            weft_binary_constant(b, LLVMMul, lane, addresses.stride));
    LLVMValueRef offset = LLVMBuildExtractElement(b->ir, addresses.offsets, lane, "");
    return addresses.base ? weft_advance(b, addresses.base, offset) : offset;
}

LLVMValueRef weft_all_addresses(struct weft_widener *w, struct weft_addresses addresses)
{
    if (!addresses.base)
        return addresses.offsets;
    return weft_advance(w->b, addresses.base,
                        addresses.offsets ? addresses.offsets
                                          : weft_steps(w->b->i32, w->width, addresses.stride));
}
