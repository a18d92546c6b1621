/* Describes the lanes of a pointer as cheaply as can be: by a stride, by 32-bit offsets from one
 * pointer, or as whole pointers, which take twice the registers. */
#include "compiler/analysis/pattern.h"
#include "compiler/bridge/utilities.h"
#include "compiler/emit/widen.h"
#include "compiler/ir/anchor.h"

static LLVMValueRef narrow_index(struct weft_widener *w, LLVMValueRef index)
{
    LLVMOpcode opcode = weft_opcode(index);
    if (opcode == LLVMSExt || opcode == LLVMZExt)
        index = LLVMGetOperand(index, 0);
    return weft_resize(w->b, weft_wide(w, index), LLVMVectorType(w->b->i32, w->width),
                       opcode != LLVMZExt);
}

static LLVMValueRef scaled_offsets(struct weft_widener *w, LLVMValueRef gep,
                                   const struct weft_llvm_offset *added)
{
    const struct weft_builder *b = w->b;
    int64_t stride = weft_shape_of(w->along, LLVMGetOperand(gep, 0)).stride;
    LLVMValueRef offsets =
        weft_binary_constant(b, LLVMMul, narrow_index(w, added->indices[0]), added->scales[0]);
    return stride ? weft_binary(b, LLVMAdd, offsets, weft_steps(b->i32, w->width, stride))
                  : offsets;
}

/* The pointer that an anchored one starts from, with all that is constant added to it. */
static LLVMValueRef find_base(struct weft_widener *w, LLVMValueRef pointer, LLVMValueRef *gep,
                              struct weft_llvm_offset *added)
{
    int64_t bytes;
    *gep = weft_strip_short_offsets(pointer, &bytes);
    weft_llvm_gep_offset(*gep, added);
    LLVMValueRef base =
        weft_advance_by(w->b, weft_scalar(w, LLVMGetOperand(*gep, 0)), bytes + added->constant);
    /* A call would need the pointer's own type. */
    return LLVMBuildPointerCast(w->b->ir, base, LLVMTypeOf(pointer), "");
}

struct weft_addresses weft_addresses_of(struct weft_widener *w, LLVMValueRef pointer)
{
    struct weft_shape shape = weft_shape_of(w->along, pointer);
    if (shape.kind <= WEFT_EXACT)
        return (struct weft_addresses){.base = weft_scalar(w, pointer), .stride = shape.stride};
    if (!weft_has_small_offsets(w->along, pointer))
        return (struct weft_addresses){.offsets = weft_wide(w, pointer)};
    LLVMValueRef gep;
    struct weft_llvm_offset added;
    LLVMValueRef base = find_base(w, pointer, &gep, &added);
    return (struct weft_addresses){.base = base, .offsets = scaled_offsets(w, gep, &added)};
}

/* Computes lane 0 of a value that has a pattern, by scalar instructions as far as it can. */
static LLVMValueRef first_lane(struct weft_widener *w, LLVMValueRef value, struct weft_map *built)
{
    const struct weft_builder *b = w->b;
    LLVMValueRef first = weft_map_get(built, value);
    if (first)
        return first;
    if (weft_shape_of(w->along, value).kind <= WEFT_MODULAR || LLVMIsAArgument(value))
        first = weft_resize(b, weft_scalar(w, value), LLVMTypeOf(value), true);
    else if (LLVMIsABinaryOperator(value))
        first = weft_binary(b, weft_pattern_opcode(value),
                            first_lane(w, LLVMGetOperand(value, 0), built),
                            first_lane(w, LLVMGetOperand(value, 1), built));
    else if (LLVMIsACastInst(value))
        first =
            LLVMBuildCast(b->ir, weft_opcode(value), first_lane(w, LLVMGetOperand(value, 0), built),
                          LLVMTypeOf(value), "");
    else
        first = weft_part(b, weft_wide(w, value), 0);
    weft_map_put(built, value, first);
    return first;
}

struct weft_addresses weft_patterned_addresses(struct weft_widener *w, LLVMValueRef pointer,
                                               const int32_t *offsets)
{
    const struct weft_builder *b = w->b;
    LLVMValueRef gep, lanes[WEFT_MOST_LANES];
    struct weft_llvm_offset added;
    LLVMValueRef base = find_base(w, pointer, &gep, &added);
    LLVMValueRef index = first_lane(w, added.indices[0], &(struct weft_map){0});
    index = weft_binary_constant(b, LLVMMul, weft_resize(b, index, b->i32, true), added.scales[0]);
    for (unsigned lane = 0; lane < w->width; lane++)
        lanes[lane] = weft_integer(b->i32, offsets[lane]);
    return (struct weft_addresses){.base = weft_advance(b, base, index),
                                   .offsets = LLVMConstVector(lanes, w->width)};
}

struct stride_test {
    struct weft_widener *w;
    struct weft_map firsts;
    LLVMValueRef holds;
};

/* Returns lane 0 of a vector of integers. */
static LLVMValueRef test_lanes(struct stride_test *t, LLVMValueRef lanes, int64_t stride)
{
    const struct weft_builder *b = t->w->b;
    lanes = LLVMBuildFreeze(b->ir, lanes, "");
    LLVMValueRef expected =
        weft_binary(b, LLVMAdd, weft_slice(b, lanes, 0, 0, t->w->width),
                    weft_steps(LLVMGetElementType(LLVMTypeOf(lanes)), t->w->width, stride));
    LLVMValueRef strays =
        weft_narrow_mask(b, t->w->mask, weft_compare(b, LLVMIntNE, lanes, expected));
    LLVMValueRef holds = LLVMBuildNot(b->ir, weft_any(b, strays), "");
    t->holds = t->holds ? weft_binary(b, LLVMAnd, t->holds, holds) : holds;
    return weft_part(b, lanes, 0);
}

static bool is_linear(LLVMValueRef value)
{
    int64_t constant;
    switch (weft_opcode(value)) {
    case LLVMAdd:
    case LLVMSub: return true;
    case LLVMOr: return weft_llvm_is_disjoint(value);
    case LLVMMul: return weft_constant_integer(LLVMGetOperand(value, 1), &constant);
    case LLVMShl:
        return weft_constant_integer(LLVMGetOperand(value, 1), &constant) &&
               (uint64_t)constant < 32;
    default: return false;
    }
}

/* Returns lane 0 of an index, modulo 2^32. The test is made where the stride is lost, as at a
 * clamp. Many accesses share that, so LLVM merges their tests and moves them out of loops. */
static LLVMValueRef test_index(struct stride_test *t, LLVMValueRef value)
{
    struct weft_widener *w = t->w;
    struct weft_shape shape = weft_shape_of(w->along, value);
    LLVMValueRef first = weft_map_get(&t->firsts, value);
    if (first)
        return first;
    bool is_whole = LLVMGetIntTypeWidth(LLVMTypeOf(value)) >= 32;
    if (is_whole && shape.kind <= WEFT_MODULAR)
        first = weft_resize(w->b, weft_scalar(w, value), w->b->i32, true);
    else if (is_whole && is_linear(value))
        first =
            weft_binary(w->b, weft_pattern_opcode(value), test_index(t, LLVMGetOperand(value, 0)),
                        test_index(t, LLVMGetOperand(value, 1)));
    else if (is_whole &&
             (LLVMIsASExtInst(value) || LLVMIsAZExtInst(value) || LLVMIsATruncInst(value)) &&
             LLVMGetIntTypeWidth(LLVMTypeOf(LLVMGetOperand(value, 0))) >= 32)
        first = test_index(t, LLVMGetOperand(value, 0));
    else
        first = test_lanes(t, narrow_index(w, value), shape.stride);
    weft_map_put(&t->firsts, value, first);
    return first;
}

LLVMValueRef weft_test_stride(struct weft_widener *w, LLVMValueRef pointer,
                              struct weft_addresses *addresses)
{
    const struct weft_builder *b = w->b;
    struct stride_test t = {.w = w};
    int64_t stride = weft_shape_of(w->along, pointer).stride;
    LLVMValueRef gep, first;
    struct weft_llvm_offset added;
    if (!addresses->base) {
        first = test_lanes(
            &t, LLVMBuildPtrToInt(b->ir, addresses->offsets, LLVMVectorType(b->i64, w->width), ""),
            stride);
        first = LLVMBuildIntToPtr(b->ir, first, LLVMTypeOf(pointer), "");
    } else {
        first = find_base(w, pointer, &gep, &added);
        first = weft_advance(
            b, first,
            weft_binary_constant(b, LLVMMul, test_index(&t, added.indices[0]), added.scales[0]));
    }
    *addresses = (struct weft_addresses){.base = first, .stride = stride};
    return t.holds ? t.holds : weft_integer(b->i1, 1);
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
