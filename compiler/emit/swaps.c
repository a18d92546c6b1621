#include "compiler/emit/swaps.h"

#include "compiler/bridge/utilities.h"
#include "compiler/ir/origin.h"

enum { DEEPEST_XOR = 5 };

static bool counts_up(struct weft_shape shape)
{
    return shape.kind <= WEFT_LIKELY && shape.stride == 1;
}

/* Through casts, and sums with uniform values. */
static bool comes_from_xor(const struct weft_shapes *along, LLVMValueRef value, unsigned depth)
{
    LLVMOpcode opcode = weft_opcode(value);
    if (!depth || !LLVMIsAInstruction(value) ||
        !(LLVMIsACastInst(value) || opcode == LLVMGetElementPtr || opcode == LLVMAdd ||
          opcode == LLVMOr || opcode == LLVMAnd || opcode == LLVMXor))
        return false;
    LLVMValueRef moving = NULL;
    for (unsigned i = 0; i < weft_operand_count(value); i++) {
        if (weft_is_uniform(along, LLVMGetOperand(value, i)))
            continue;
        if (moving)
            return false;
        moving = LLVMGetOperand(value, i);
    }
    return moving && (opcode == LLVMXor ? counts_up(weft_shape_of(along, moving))
                                        : comes_from_xor(along, moving, depth - 1));
}

bool weft_may_swap_lanes(const struct weft_machine *machine, const struct weft_shapes *along,
                         LLVMValueRef access, bool is_masked)
{
    LLVMValueRef address = weft_address_of(access);
    LLVMTypeRef type = weft_accessed_type(access);
    if (weft_part_count(type) || weft_shape_of(along, address).kind < WEFT_LIKELY ||
        !weft_origin_of(address).small || !comes_from_xor(along, address, DEEPEST_XOR))
        return false;
    uint64_t size = LLVMStoreSizeOfType(machine->layout, type);
    struct weft_llvm_offset added;
    bool is_element = LLVMIsAGetElementPtrInst(address) && weft_llvm_gep_offset(address, &added) &&
                      (added.count != 1 || added.scales[0] == (int64_t)size);
    return is_element && !(size & (size - 1)) &&
           (!is_masked || machine->mask_registers || (machine->masked_access && size >= 4));
}

/* All lanes are tested, active or not, so that a poison lane 0 cannot give a wrong run. */
LLVMValueRef weft_test_swapped_lanes(struct weft_transfer *t)
{
    const struct weft_builder *b = t->w->b;
    unsigned width = t->w->width;
    LLVMValueRef offsets = LLVMBuildFreeze(b->ir, t->addresses.offsets, "");
    LLVMValueRef expected = weft_binary(b, LLVMXor, weft_slice(b, offsets, 0, 0, width),
                                        weft_steps(b->i32, width, t->size));
    t->swap = weft_part(b, offsets, 0);
    LLVMValueRef start = weft_binary_constant(b, LLVMAnd, t->swap, ~((width - 1) * t->size));
    t->addresses = (struct weft_addresses){.base = weft_advance(b, t->addresses.base, start),
                                           .stride = t->size};
    return weft_all(b, weft_compare(b, LLVMIntEQ, offsets, expected));
}

/* A fixed shuffle for each bit of k suits every CPU, and is all that is left of a constant k. */
LLVMValueRef weft_swap_lanes(const struct weft_transfer *t, LLVMValueRef vector)
{
    const struct weft_builder *b = t->w->b;
    for (unsigned bit = 1; t->swap && bit < t->w->width; bit *= 2) {
        int picks[WEFT_MOST_LANES];
        for (unsigned lane = 0; lane < t->w->width; lane++)
            picks[lane] = (int)(lane ^ bit);
        LLVMValueRef is_set = weft_compare_constant(
            b, LLVMIntNE, weft_binary_constant(b, LLVMAnd, t->swap, bit * t->size), 0);
        vector = LLVMBuildSelect(b->ir, is_set, weft_shuffle(b, vector, NULL, picks, t->w->width),
                                 vector, "");
    }
    return vector;
}

/* LLVM would narrow a vector of i1 that crosses a choice, and widen it again. */
LLVMValueRef weft_swap_mask(const struct weft_transfer *t, LLVMValueRef mask)
{
    const struct weft_builder *b = t->w->b;
    if (!t->swap)
        return mask;
    LLVMTypeRef type = LLVMVectorType(weft_integer_type(b, 8 * t->size), t->w->width);
    return weft_compare_constant(b, LLVMIntSLT,
                                 weft_swap_lanes(t, weft_resize(b, mask, type, true)), 0);
}
