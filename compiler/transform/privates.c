/* Moves private variables to scratch memory. An array whose address does not escape is interleaved
 * by lane, so that work-items that use the same index make one vector access.
 * Needs: block copies expanded; every stop in place. Guarantees: canonical form, no alloca. */
#include "compiler/bridge/utilities.h"
#include "compiler/lower/split.h"
#include "compiler/stages.h"
#include "compiler/transform/storage.h"

/* Keeps every offset in a block of 64 lanes within 32 bits. */
enum { MOST_INTERLEAVED_BYTES = 1 << 20 };

struct array {
    LLVMValueRef variable;
    struct weft_map pointers; /* the set of those derived from it */
    struct weft_list derived, accesses;
    struct weft_map offsets; /* pointer -> its distance from the start, as an int */
    uint64_t unit;
    LLVMValueRef start, lanes;
};

LLVMValueRef weft_private_address(const struct weft_builder *b, enum weft_input block,
                                  uint64_t offset, uint64_t unit)
{
    LLVMValueRef function = weft_current_function(b);
    LLVMValueRef lane = weft_resize(b, LLVMGetParam(function, block + 1), b->i64, true);
    LLVMValueRef lanes = weft_resize(b, LLVMGetParam(function, block + 2), b->i64, true);
    LLVMValueRef start = weft_advance(b, LLVMGetParam(function, block),
                                      weft_binary_constant(b, LLVMMul, lanes, offset));
    return weft_advance(b, start, weft_binary_constant(b, LLVMMul, lane, unit));
}

static bool follow(struct array *array, LLVMValueRef pointer, LLVMValueRef user)
{
    struct weft_llvm_offset offset;
    switch (weft_opcode(user)) {
    case LLVMLoad:
    case LLVMStore:
        weft_list_add(&array->accesses, user);
        return weft_is_plain_access(user) &&
               (LLVMIsALoadInst(user) || LLVMGetOperand(user, 0) != pointer);
    case LLVMGetElementPtr:
        if (!weft_llvm_gep_offset(user, &offset))
            return false;
        break;
    case LLVMAddrSpaceCast:
    case LLVMPHI:
    case LLVMSelect: break;
    default: return false;
    }
    if (weft_map_mark(&array->pointers, user))
        weft_list_add(&array->derived, user);
    return true;
}

static bool stays_private(struct array *array)
{
    weft_map_mark(&array->pointers, array->variable);
    weft_list_add(&array->derived, array->variable);
    for (size_t i = 0; i < array->derived.count; i++)
        WEFT_EACH_USE (use, array->derived.items[i])
            if (!follow(array, array->derived.items[i], LLVMGetUser(use)))
                return false;
    for (size_t i = 0; i < array->derived.count; i++) {
        LLVMValueRef pointer = array->derived.items[i];
        if (!LLVMIsAPHINode(pointer) && !LLVMIsASelectInst(pointer))
            continue;
        for (unsigned k = !LLVMIsAPHINode(pointer); k < weft_operand_count(pointer); k++)
            if (!weft_map_get(&array->pointers, LLVMGetOperand(pointer, k)))
                return false;
    }
    return true;
}

/* The one size of all elements accessed, or else 4. False if an access could straddle units. */
static bool choose_unit(const struct weft_builder *b, struct array *array)
{
    for (int checking = 0; checking < 2; checking++) {
        for (size_t i = 0; i < array->accesses.count; i++) {
            LLVMValueRef access = array->accesses.items[i];
            LLVMTypeRef element = weft_element_type(weft_accessed_type(access));
            uint64_t size = weft_size_of(b, element);
            if (weft_part_count(element) || size > 8 || !size ||
                LLVMSizeOfTypeInBits(b->layout, element) != 8 * size)
                return false;
            if (!checking)
                array->unit = i == 0 || array->unit == size ? size : 4;
            else if (LLVMGetAlignment(access) < (size < array->unit ? size : array->unit))
                return false;
        }
    }
    return array->unit;
}

static LLVMValueRef offset_of(const struct weft_builder *b, struct array *array,
                              LLVMValueRef pointer);

static LLVMValueRef offset_of_phi(const struct weft_builder *b, struct array *array,
                                  LLVMValueRef pointer)
{
    weft_build_before(b, pointer);
    LLVMValueRef phi = LLVMBuildPhi(b->ir, b->i32, "");
    weft_map_put(&array->offsets, pointer, phi);
    for (unsigned i = 0; i < LLVMCountIncoming(pointer); i++) {
        LLVMValueRef offset = offset_of(b, array, LLVMGetIncomingValue(pointer, i));
        LLVMAddIncoming(phi, &offset, (LLVMBasicBlockRef[]){LLVMGetIncomingBlock(pointer, i)}, 1);
    }
    return phi;
}

static LLVMValueRef offset_of(const struct weft_builder *b, struct array *array,
                              LLVMValueRef pointer)
{
    LLVMValueRef offset = weft_map_get(&array->offsets, pointer);
    if (offset)
        return offset;
    if (pointer == array->variable)
        return weft_integer(b->i32, 0);
    if (LLVMIsAPHINode(pointer))
        return offset_of_phi(b, array, pointer);
    bool selects = LLVMIsASelectInst(pointer);
    offset = offset_of(b, array, LLVMGetOperand(pointer, selects));
    LLVMValueRef other = selects ? offset_of(b, array, LLVMGetOperand(pointer, 2)) : NULL;
    weft_build_before(b, pointer);
    struct weft_llvm_offset added;
    if (selects) {
        offset = weft_select(b, LLVMGetOperand(pointer, 0), offset, other);
    } else if (LLVMIsAGetElementPtrInst(pointer) && weft_llvm_gep_offset(pointer, &added)) {
        for (unsigned i = 0; i < added.count; i++) {
            LLVMValueRef index = added.indices[i];
            if ((LLVMIsASExtInst(index) || LLVMIsAZExtInst(index)) &&
                LLVMTypeOf(LLVMGetOperand(index, 0)) == b->i32)
                index = LLVMGetOperand(index, 0);
            offset =
                weft_binary(b, LLVMAdd, offset,
                            weft_binary_constant(b, LLVMMul, weft_resize(b, index, b->i32, true),
                                                 added.scales[i]));
        }
        offset = weft_binary_constant(b, LLVMAdd, offset, added.constant);
    }
    weft_map_put(&array->offsets, pointer, offset);
    return offset;
}

/* Loads or stores one piece that lies within a unit. */
static LLVMValueRef access_piece(const struct weft_builder *b, const struct array *array,
                                 LLVMValueRef like, LLVMValueRef offset, LLVMTypeRef type,
                                 LLVMValueRef stored)
{
    uint64_t size = weft_size_of(b, type);
    LLVMValueRef within = weft_integer(b->i32, 0);
    if (size < array->unit) {
        within = weft_binary_constant(b, LLVMAnd, offset, array->unit - 1);
        offset = weft_binary(b, LLVMSub, offset, within);
    }
    offset = weft_binary(b, LLVMAdd, weft_binary(b, LLVMMul, offset, array->lanes), within);
    offset = weft_resize(b, offset, b->i64, true);
    LLVMValueRef address = LLVMBuildInBoundsGEP2(b->ir, b->i8, array->start, &offset, 1, "");
    LLVMValueRef access =
        stored ? weft_store(b, stored, address, size) : weft_load(b, type, address, size);
    unsigned tbaa = weft_metadata_kind(like, "tbaa");
    LLVMSetMetadata(access, tbaa, LLVMGetMetadata(like, tbaa));
    return access;
}

static LLVMValueRef access_element(const struct weft_builder *b, const struct array *array,
                                   LLVMValueRef like, LLVMValueRef offset, LLVMTypeRef type,
                                   LLVMValueRef stored)
{
    if (weft_size_of(b, type) <= array->unit)
        return access_piece(b, array, like, offset, type, stored);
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
        piece = access_piece(b, array, like, weft_binary_constant(b, LLVMAdd, offset, 4 * half),
                             b->i32, piece);
        if (!stored)
            whole = weft_binary(
                b, LLVMOr, whole,
                weft_binary_constant(b, LLVMShl, weft_resize(b, piece, b->i64, false), 32 * half));
    }
    return LLVMBuildCast(b->ir, pointer ? LLVMIntToPtr : LLVMBitCast, whole, type, "");
}

static void interleave_access(const struct weft_builder *b, struct array *array,
                              LLVMValueRef access)
{
    LLVMValueRef offset = offset_of(b, array, weft_address_of(access));
    LLVMValueRef stored = LLVMIsAStoreInst(access) ? LLVMGetOperand(access, 0) : NULL;
    LLVMTypeRef type = weft_accessed_type(access);
    LLVMValueRef result = LLVMGetPoison(type);
    weft_build_before(b, access);
    if (!weft_is_vector(type))
        result = access_element(b, array, access, offset, type, stored);
    for (unsigned i = 0; i < weft_part_count(type); i++) {
        LLVMValueRef element =
            access_element(b, array, access,
                           weft_binary_constant(b, LLVMAdd, offset, weft_part_offset(b, type, i)),
                           LLVMGetElementType(type), stored ? weft_part(b, stored, i) : NULL);
        if (!stored)
            result = weft_with_part(b, result, i, element);
    }
    if (!stored)
        LLVMReplaceAllUsesWith(access, result);
    LLVMInstructionEraseFromParent(access);
}

static void place(const struct weft_builder *b, struct weft_body *body, LLVMValueRef variable,
                  bool lasts)
{
    enum weft_input block = lasts ? WEFT_IN_ITEM_BLOCK : WEFT_IN_TILE_BLOCK;
    uint64_t alignment = LLVMGetAlignment(variable) < 8 ? 8 : LLVMGetAlignment(variable);
    uint64_t size = weft_round_up(weft_size_of(b, LLVMGetAllocatedType(variable)) *
                                      LLVMConstIntGetZExtValue(LLVMGetOperand(variable, 0)),
                                  alignment);
    uint64_t offset = weft_reserve(lasts ? &body->item_bytes : &body->tile_bytes, size, alignment);
    if (alignment > body->private_alignment)
        body->private_alignment = alignment;

    struct array array = {.variable = variable, .lanes = LLVMGetParam(body->function, block + 2)};
    bool interleaves = !body->whole_vectors && size <= MOST_INTERLEAVED_BYTES &&
                       stays_private(&array) && choose_unit(b, &array);
    weft_build_before(b, variable);
    array.start = weft_private_address(b, block, offset, interleaves ? array.unit : size);
    for (size_t i = 0; interleaves && i < array.accesses.count; i++)
        interleave_access(b, &array, array.accesses.items[i]);
    weft_replace(variable, array.start);
}

bool weft_place_private_variables(struct weft_job *job)
{
    struct weft_list all = weft_instructions(job->body->function), variables = {0};
    bool stops = false;
    for (size_t i = 0; i < all.count; i++) {
        stops |= weft_calls(all.items[i], WEFT_ANY_STOP);
        if (!LLVMIsAAllocaInst(all.items[i]))
            continue;
        if (!LLVMIsAConstantInt(LLVMGetOperand(all.items[i], 0))) {
            weft_text_print(&job->log, "error: a private array has no fixed size\n");
            return false;
        }
        weft_list_add(&variables, all.items[i]);
    }
    struct weft_builder b;
    weft_builder_open(&b, job->module);
    job->body->private_alignment = 8;
    for (size_t i = 0; i < variables.count; i++)
        place(&b, job->body, variables.items[i], stops);
    weft_builder_close(&b);
    if (variables.count && job->optimise) {
        weft_run_passes(job->machine, job->body->function, "early-cse,adce");
        weft_canonicalise(job->machine, job->body->function);
    }
    return true;
}
