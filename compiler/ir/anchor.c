#include "compiler/ir/anchor.h"

#include "compiler/bridge/utilities.h"
#include "compiler/ir/origin.h"

#include <stdlib.h>

LLVMValueRef weft_strip_short_offsets(LLVMValueRef pointer, int64_t *bytes)
{
    struct weft_llvm_offset added;
    for (*bytes = 0;; pointer = LLVMGetOperand(pointer, 0)) {
        if (LLVMIsAAddrSpaceCastInst(pointer))
            continue;
        if (!LLVMIsAGetElementPtrInst(pointer) || !weft_llvm_gep_offset(pointer, &added) ||
            added.count || added.constant < -WEFT_SHORT_BYTES ||
            added.constant > WEFT_SHORT_BYTES || llabs(*bytes + added.constant) > WEFT_SHORT_BYTES)
            return pointer;
        *bytes += added.constant;
    }
}

static bool is_anchor(LLVMValueRef pointer, struct weft_map *seen)
{
    int64_t bytes;
    LLVMValueRef start = weft_strip_short_offsets(pointer, &bytes);
    if (!weft_is_choice(start))
        return weft_is_tagged(start, WEFT_ANCHOR) ||
               ((LLVMIsAArgument(start) || LLVMIsAGlobalVariable(start) ||
                 LLVMIsAAllocaInst(start)) &&
                weft_origin_of(start).small);
    /* A loop could add up short offsets without end. */
    if (bytes)
        return false;
    if (!weft_map_mark(seen, start))
        return true;
    for (unsigned i = weft_first_option(start); i < weft_operand_count(start); i++)
        if (!is_anchor(LLVMGetOperand(start, i), seen))
            return false;
    return true;
}

bool weft_is_anchor(LLVMValueRef pointer)
{
    return is_anchor(pointer, &(struct weft_map){0});
}

static bool is_narrow(LLVMValueRef index)
{
    if (LLVMIsASExtInst(index))
        index = LLVMGetOperand(index, 0);
    else if (LLVMIsAZExtInst(index))
        return LLVMGetIntTypeWidth(LLVMTypeOf(LLVMGetOperand(index, 0))) <=
               (LLVMGetNNeg(index) ? 32U : 31U);
    return LLVMGetIntTypeWidth(LLVMTypeOf(index)) <= 32;
}

bool weft_is_anchored(LLVMValueRef gep)
{
    struct weft_llvm_offset added;
    if (!weft_llvm_gep_offset(gep, &added) || added.count != 1 || !is_narrow(added.indices[0]) ||
        added.constant < -WEFT_SHORT_BYTES || added.constant > WEFT_SHORT_BYTES)
        return false;
    /* A private variable's start differs from lane to lane, and lower/bounds.c has kept every
     * access near it. */
    struct weft_origin origin = weft_origin_of(gep);
    return (origin.space == WEFT_PRIVATE && origin.owned) || weft_is_anchor(LLVMGetOperand(gep, 0));
}

static void build_after_definition(const struct weft_builder *b, LLVMValueRef value)
{
    if (LLVMIsAInstruction(value))
        weft_build_after(b, value);
    else
        weft_build_at_entry(b, weft_current_function(b));
}

static bool keeps_low_bits(LLVMValueRef value)
{
    int64_t by;
    switch (weft_opcode(value)) {
    case LLVMAdd:
    case LLVMSub:
    case LLVMMul:
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor: return true;
    case LLVMShl: return weft_constant_integer(LLVMGetOperand(value, 1), &by) && by >= 0 && by < 32;
    default: return false;
    }
}

LLVMValueRef weft_narrow_index(const struct weft_builder *b, struct weft_map *built,
                               LLVMValueRef index)
{
    LLVMValueRef narrow = LLVMTypeOf(index) == b->i32 ? index : weft_map_get(built, index);
    if (narrow)
        return narrow;
    if (LLVMTypeOf(index) == b->i64 && keeps_low_bits(index)) {
        LLVMValueRef left = weft_narrow_index(b, built, LLVMGetOperand(index, 0)),
                     right = weft_narrow_index(b, built, LLVMGetOperand(index, 1));
        bool adds = weft_opcode(index) == LLVMOr && weft_llvm_is_disjoint(index);
        weft_build_after(b, index);
        narrow = weft_binary(b, adds ? LLVMAdd : weft_opcode(index), left, right);
        if (weft_opcode(index) == LLVMAnd && right == weft_integer(b->i32, -1))
            narrow = left;
    } else {
        bool extends = LLVMIsASExtInst(index) || LLVMIsAZExtInst(index);
        build_after_definition(b, index);
        narrow = weft_resize(b, extends ? LLVMGetOperand(index, 0) : index, b->i32,
                             !LLVMIsAZExtInst(index));
    }
    weft_map_put(built, index, narrow);
    return narrow;
}

static LLVMValueRef like(const struct weft_builder *b, LLVMValueRef anchor, LLVMValueRef pointer)
{
    return LLVMBuildPointerCast(b->ir, anchor, LLVMTypeOf(pointer), "");
}

static void anchor_phi(const struct weft_builder *b, struct weft_map *built, LLVMValueRef phi,
                       struct weft_anchored *made)
{
    LLVMValueRef object = weft_origin_of(phi).object;
    weft_build_before(b, phi);
    made->anchor = object ? object : LLVMBuildPhi(b->ir, LLVMTypeOf(phi), "");
    made->offset = LLVMBuildPhi(b->ir, b->i32, "");
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
        struct weft_anchored incoming = weft_anchor(b, built, LLVMGetIncomingValue(phi, i));
        LLVMAddIncoming(made->offset, &incoming.offset, &from, 1);
        weft_build_before(b, LLVMGetBasicBlockTerminator(from));
        if (!object)
            LLVMAddIncoming(made->anchor, (LLVMValueRef[]){like(b, incoming.anchor, phi)}, &from,
                            1);
    }
}

static struct weft_anchored anchor_select(const struct weft_builder *b, struct weft_map *built,
                                          LLVMValueRef select)
{
    LLVMValueRef condition = LLVMGetOperand(select, 0);
    struct weft_anchored yes = weft_anchor(b, built, LLVMGetOperand(select, 1)),
                         no = weft_anchor(b, built, LLVMGetOperand(select, 2));
    weft_build_after(b, select);
    if (yes.anchor != no.anchor)
        yes.anchor =
            weft_select(b, condition, like(b, yes.anchor, select), like(b, no.anchor, select));
    return (struct weft_anchored){yes.anchor, weft_select(b, condition, yes.offset, no.offset)};
}

static struct weft_anchored anchor_gep(const struct weft_builder *b, struct weft_map *built,
                                       LLVMValueRef gep, const struct weft_llvm_offset *added)
{
    struct weft_anchored sum = weft_anchor(b, built, LLVMGetOperand(gep, 0));
    for (unsigned i = 0; i < added->count; i++) {
        LLVMValueRef index = weft_narrow_index(b, built, added->indices[i]);
        weft_build_before(b, gep);
        index = weft_binary_constant(b, LLVMMul, index, added->scales[i]);
        sum.offset = LLVMIsNull(sum.offset) ? index : weft_binary(b, LLVMAdd, sum.offset, index);
    }
    weft_build_before(b, gep);
    sum.offset = weft_binary_constant(b, LLVMAdd, sum.offset, added->constant);
    return sum;
}

/* For forms that nothing else knows, such as constant expressions. */
static struct weft_anchored anchor_by_subtracting(const struct weft_builder *b,
                                                  LLVMValueRef pointer)
{
    LLVMValueRef object = weft_origin_of(pointer).object;
    if (!object || object == pointer)
        return (struct weft_anchored){pointer, weft_integer(b->i32, 0)};
    build_after_definition(b, pointer);
    LLVMValueRef distance = weft_binary(b, LLVMSub, LLVMBuildPtrToInt(b->ir, pointer, b->i64, ""),
                                        LLVMBuildPtrToInt(b->ir, object, b->i64, ""));
    return (struct weft_anchored){object, weft_resize(b, distance, b->i32, true)};
}

struct weft_anchored weft_anchor(const struct weft_builder *b, struct weft_map *built,
                                 LLVMValueRef pointer)
{
    struct weft_anchored *made = weft_map_get(built, pointer);
    if (made)
        return *made;
    made = WEFT_NEW(struct weft_anchored, 1);
    struct weft_llvm_offset added;
    if (LLVMIsAPHINode(pointer)) {
        weft_map_put(built, pointer, made);
        anchor_phi(b, built, pointer, made);
    } else if (LLVMIsASelectInst(pointer)) {
        *made = anchor_select(b, built, pointer);
    } else if (LLVMIsAGetElementPtrInst(pointer) && weft_llvm_gep_offset(pointer, &added)) {
        *made = anchor_gep(b, built, pointer, &added);
    } else if (LLVMIsAAddrSpaceCastInst(pointer) || LLVMIsAFreezeInst(pointer)) {
        *made = weft_anchor(b, built, LLVMGetOperand(pointer, 0));
    } else {
        *made = anchor_by_subtracting(b, pointer);
    }
    weft_map_put(built, pointer, made);
    return *made;
}
