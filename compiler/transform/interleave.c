/* Lays the lanes' copies of an array side by side, a unit at a time. Lanes that use the same index
 * then make one vector access. */
#include "compiler/ir/anchor.h"
#include "compiler/transform/storage.h"

struct share {
    uint64_t unit;
    LLVMValueRef start, lanes;
    struct weft_map offsets;
};

/* Groups that run side by side have the lanes of their items. */
static enum weft_input lane_input(enum weft_input block)
{
    return block == WEFT_IN_TILE_BLOCK ? WEFT_IN_TILE_LANE : WEFT_IN_ITEM_LANE;
}

LLVMValueRef weft_lane_share(const struct weft_builder *b, enum weft_input block, uint64_t offset,
                             uint64_t unit)
{
    LLVMValueRef function = weft_current_function(b);
    LLVMValueRef lane = weft_resize(b, LLVMGetParam(function, lane_input(block)), b->i64, true);
    LLVMValueRef lanes =
        weft_resize(b, LLVMGetParam(function, lane_input(block) + 1), b->i64, true);
    LLVMValueRef start = weft_advance(b, LLVMGetParam(function, block),
                                      weft_binary_constant(b, LLVMMul, lanes, offset));
    return weft_advance(b, start, weft_binary_constant(b, LLVMMul, lane, unit));
}

/* Loads or stores one piece that lies within a unit. */
static LLVMValueRef access_piece(const struct weft_builder *b, const struct share *share,
                                 LLVMValueRef like, LLVMValueRef offset, LLVMTypeRef type,
                                 LLVMValueRef stored)
{
    uint64_t size = weft_size_of(b, type);
    LLVMValueRef within = weft_integer(b->i32, 0);
    if (size < share->unit) {
        within = weft_binary_constant(b, LLVMAnd, offset, share->unit - 1);
        offset = weft_binary(b, LLVMSub, offset, within);
    }
    offset = weft_binary(b, LLVMAdd, weft_binary(b, LLVMMul, offset, share->lanes), within);
    offset = weft_resize(b, offset, b->i64, true);
    LLVMValueRef address = LLVMBuildInBoundsGEP2(b->ir, b->i8, share->start, &offset, 1, "");
    LLVMValueRef access =
        stored ? weft_store(b, stored, address, size) : weft_load(b, type, address, size);
    weft_copy_alias_tag(like, access);
    return access;
}

static LLVMValueRef access_element(const struct weft_builder *b, const struct share *share,
                                   LLVMValueRef like, LLVMValueRef offset, LLVMTypeRef type,
                                   LLVMValueRef stored)
{
    if (weft_size_of(b, type) <= share->unit)
        return access_piece(b, share, like, offset, type, stored);
    /* Eight bytes in units of four. */
    bool pointer = weft_is_pointer(type);
    LLVMValueRef whole = weft_integer(b->i64, 0);
    if (stored)
        stored = LLVMBuildCast(b->ir, pointer ? LLVMPtrToInt : LLVMBitCast, stored, b->i64, "");
    for (int half = 0; half < 2; half++) {
        LLVMValueRef piece =
            stored ? weft_resize(b, weft_binary_constant(b, LLVMLShr, stored, 32 * half), b->i32,
                                 false)
                   : NULL;
        piece = access_piece(b, share, like, weft_binary_constant(b, LLVMAdd, offset, 4 * half),
                             b->i32, piece);
        if (!stored)
            whole = weft_binary(
                b, LLVMOr, whole,
                weft_binary_constant(b, LLVMShl, weft_resize(b, piece, b->i64, false), 32 * half));
    }
    return LLVMBuildCast(b->ir, pointer ? LLVMIntToPtr : LLVMBitCast, whole, type, "");
}

static void interleave_access(const struct weft_builder *b, struct share *share,
                              LLVMValueRef access)
{
    LLVMValueRef offset = weft_anchor(b, &share->offsets, weft_address_of(access)).offset;
    LLVMValueRef stored = LLVMIsAStoreInst(access) ? LLVMGetOperand(access, 0) : NULL;
    LLVMTypeRef type = weft_accessed_type(access);
    LLVMValueRef result = LLVMGetPoison(type);
    weft_build_before(b, access);
    if (!weft_is_vector(type))
        result = access_element(b, share, access, offset, type, stored);
    for (unsigned i = 0; i < weft_part_count(type); i++) {
        LLVMValueRef element =
            access_element(b, share, access,
                           weft_binary_constant(b, LLVMAdd, offset, weft_part_offset(b, type, i)),
                           LLVMGetElementType(type), stored ? weft_part(b, stored, i) : NULL);
        if (!stored)
            result = weft_with_part(b, result, i, element);
    }
    if (!stored)
        LLVMReplaceAllUsesWith(access, result);
}

void weft_interleave(const struct weft_builder *b, struct weft_array array, enum weft_input block,
                     uint64_t offset)
{
    struct share share = {.unit = array.unit,
                          .start = weft_lane_share(b, block, offset, array.unit),
                          .lanes = LLVMGetParam(weft_current_function(b), lane_input(block) + 1)};
    /* An index may be loaded from the same array, and the load is about to be replaced. */
    for (size_t i = 0; i < array.accesses.count; i++)
        weft_anchor(b, &share.offsets, weft_address_of(array.accesses.items[i]));
    for (size_t i = 0; i < array.accesses.count; i++)
        interleave_access(b, &share, array.accesses.items[i]);
    for (size_t i = 0; i < array.accesses.count; i++)
        LLVMInstructionEraseFromParent(array.accesses.items[i]);
}
