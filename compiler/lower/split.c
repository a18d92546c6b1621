/* Splits vector types into scalars, so that each element gets a shape and a register of its own,
 * and turns block copies into loads and stores. Loads and stores of vectors stay whole, because
 * their elements are best fetched together. */
#include "compiler/bridge/utilities.h"
#include "compiler/lower/lower.h"
#include "compiler/target/tuning.h"

static LLVMValueRef reinterpret(const struct weft_builder *b, LLVMValueRef value, LLVMTypeRef type)
{
    return LLVMBuildBitCast(b->ir, value, type, "");
}

static LLVMTypeRef bits_of(const struct weft_builder *b, LLVMTypeRef type)
{
    return weft_integer_type(b, LLVMSizeOfTypeInBits(b->layout, type));
}

static LLVMValueRef pack(const struct weft_builder *b, LLVMValueRef vector)
{
    LLVMTypeRef type = LLVMTypeOf(vector), whole = bits_of(b, type);
    if (!weft_is_vector(type))
        return reinterpret(b, vector, whole);
    LLVMTypeRef piece = bits_of(b, LLVMGetElementType(type));
    LLVMValueRef packed = weft_integer(whole, 0);
    for (unsigned i = 0; i < LLVMGetVectorSize(type); i++) {
        /* An undefined element must not spoil the others. */
        LLVMValueRef element = LLVMBuildFreeze(b->ir, weft_part(b, vector, i), "");
        LLVMValueRef bits = weft_resize(b, reinterpret(b, element, piece), whole, false);
        packed =
            weft_binary(b, LLVMOr, packed,
                        weft_binary_constant(b, LLVMShl, bits, i * LLVMGetIntTypeWidth(piece)));
    }
    return packed;
}

static LLVMValueRef unpack(const struct weft_builder *b, LLVMValueRef packed, LLVMTypeRef type)
{
    if (!weft_is_vector(type))
        return reinterpret(b, packed, type);
    LLVMTypeRef element = LLVMGetElementType(type), piece = bits_of(b, element);
    LLVMValueRef vector = LLVMGetPoison(type);
    for (unsigned i = 0; i < LLVMGetVectorSize(type); i++) {
        LLVMValueRef bits =
            weft_binary_constant(b, LLVMLShr, packed, i * LLVMGetIntTypeWidth(piece));
        vector = weft_with_part(b, vector, i,
                                reinterpret(b, weft_resize(b, bits, piece, false), element));
    }
    return vector;
}

static void split_reduction(const struct weft_builder *b, LLVMValueRef call)
{
    static const struct {
        const char *name;
        LLVMOpcode opcode;
    } reductions[] = {{"llvm.vector.reduce.add", LLVMAdd},
                      {"llvm.vector.reduce.and", LLVMAnd},
                      {"llvm.vector.reduce.or", LLVMOr},
                      {"llvm.vector.reduce.xor", LLVMXor}};
    for (size_t i = 0; i < WEFT_COUNT(reductions); i++) {
        if (!weft_calls(call, reductions[i].name))
            continue;
        LLVMValueRef vector = LLVMGetOperand(call, 0), result = weft_part(b, vector, 0);
        for (unsigned part = 1; part < LLVMGetVectorSize(LLVMTypeOf(vector)); part++)
            result = weft_binary(b, reductions[i].opcode, result, weft_part(b, vector, part));
        weft_replace(call, result);
        return;
    }
}

static bool has_vectors(LLVMValueRef function)
{
    WEFT_EACH_BLOCK (block, function)
        WEFT_EACH_INSTRUCTION (instruction, block)
            if (weft_is_vector(LLVMTypeOf(instruction)) || LLVMIsAExtractElementInst(instruction))
                return true;
    return false;
}

/* LLVM's scalarizer crashes on a constant index past a vector's end, which code that never runs may
 * have. An index that is itself an element would turn constant while the pass is at work. */
static void confine_indices(const struct weft_builder *b, LLVMValueRef function)
{
    struct weft_list all = weft_instructions(function);
    for (size_t i = 0; i < all.count; i++) {
        LLVMValueRef access = all.items[i];
        if (!LLVMIsAExtractElementInst(access))
            continue;
        LLVMValueRef index = LLVMGetOperand(access, 1);
        int64_t position;
        if (LLVMIsAExtractElementInst(index)) {
            weft_build_before(b, access);
            LLVMSetOperand(access, 1, LLVMBuildFreeze(b->ir, index, ""));
        } else if (weft_constant_integer(index, &position) &&
                   (uint64_t)position >= LLVMGetVectorSize(LLVMTypeOf(LLVMGetOperand(access, 0)))) {
            LLVMSetOperand(access, 1, weft_integer(LLVMTypeOf(index), 0));
        }
    }
}

void weft_split_function(const struct weft_machine *machine, LLVMValueRef function)
{
    if (!has_vectors(function))
        return;
    struct weft_builder b;
    weft_builder_open(&b, LLVMGetGlobalParent(function));
    confine_indices(&b, function);
    weft_run_passes(machine, function, "scalarizer");
    struct weft_list all = weft_instructions(function);
    for (size_t i = 0; i < all.count; i++) {
        LLVMValueRef instruction = all.items[i];
        weft_build_before(&b, instruction);
        if (LLVMIsAIntrinsicInst(instruction)) {
            split_reduction(&b, instruction);
        } else if (weft_opcode(instruction) == LLVMBitCast) {
            LLVMValueRef from = LLVMGetOperand(instruction, 0);
            if (weft_is_vector(LLVMTypeOf(from)) || weft_is_vector(LLVMTypeOf(instruction)))
                weft_replace(instruction, unpack(&b, pack(&b, from), LLVMTypeOf(instruction)));
        }
    }
    weft_builder_close(&b);
    weft_run_passes(machine, function, "early-cse,dce");
}

/* A private array is interleaved best if all its accesses have the size of its elements. */
static int64_t best_piece_size(const struct weft_builder *b, LLVMValueRef to)
{
    LLVMValueRef variable = LLVMIsAAllocaInst(weft_origin_of(to).object);
    LLVMTypeRef type = variable ? weft_innermost_type(LLVMGetAllocatedType(variable)) : b->i32;
    uint64_t size = weft_size_of(b, type);
    return size && size <= 8 ? (int64_t)size : 4;
}

static void keep_volatile(LLVMValueRef call, LLVMValueRef access)
{
    LLVMSetVolatile(access, !LLVMIsNull(LLVMGetOperand(call, 3)) &&
                                weft_origin_of(weft_address_of(access)).space != WEFT_PRIVATE);
}

/* `filling` is null for a copy. */
static void move_piece(const struct weft_builder *b, LLVMValueRef call, LLVMValueRef filling,
                       int64_t size, LLVMValueRef offset)
{
    LLVMValueRef value = filling;
    if (!filling) {
        LLVMValueRef from =
            LLVMBuildInBoundsGEP2(b->ir, b->i8, LLVMGetOperand(call, 1), &offset, 1, "");
        value = weft_load(b, weft_integer_type(b, 8 * size), from, size);
        keep_volatile(call, value);
    }
    LLVMValueRef to = LLVMBuildInBoundsGEP2(b->ir, b->i8, LLVMGetOperand(call, 0), &offset, 1, "");
    keep_volatile(call, weft_store(b, value, to, size));
}

/* Copies or fills in pieces of the element's size, or less if the alignment is less. */
static void expand_block_operation(const struct weft_builder *b, LLVMValueRef call)
{
    bool fills = LLVMIsAMemSetInst(call);
    int64_t bytes;
    if (LLVMIsAMemMoveInst(call) || !weft_constant_integer(LLVMGetOperand(call, 2), &bytes))
        return;
    int64_t size = best_piece_size(b, LLVMGetOperand(call, 0));
    while (size > 1 && (bytes % size || weft_argument_alignment(call, 0) < size ||
                        (!fills && weft_argument_alignment(call, 1) < size)))
        size /= 2;
    weft_build_before(b, call);
    LLVMValueRef filling = NULL;
    if (fills) {
        filling = weft_resize(b, LLVMGetOperand(call, 1), weft_integer_type(b, 8 * size), false);
        filling = weft_binary_constant(b, LLVMMul, filling, 0x0101010101010101);
    }
    if (bytes / size <= WEFT_MOST_UNROLLED_PIECES) {
        for (int64_t at = 0; at < bytes; at += size)
            move_piece(b, call, filling, size, weft_integer(b->i64, at));
    } else {
        LLVMBasicBlockRef before = LLVMGetInstructionParent(call);
        LLVMBasicBlockRef after = weft_llvm_split_block(call);
        LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(before));
        LLVMPositionBuilderAtEnd(b->ir, before);
        struct weft_counted_loop loop = weft_begin_loop(b, weft_integer(b->i64, 0), "piece");
        move_piece(b, call, filling, size, loop.index);
        weft_end_loop(b, loop, size, weft_integer(b->i64, bytes));
        LLVMBuildBr(b->ir, after);
    }
    LLVMInstructionEraseFromParent(call);
}

void weft_split_vectors(const struct weft_machine *machine, LLVMValueRef body)
{
    struct weft_builder b;
    weft_builder_open(&b, LLVMGetGlobalParent(body));
    struct weft_list all = weft_instructions(body);
    for (size_t i = 0; i < all.count; i++)
        if (LLVMIsAMemIntrinsic(all.items[i]))
            expand_block_operation(&b, all.items[i]);
    weft_builder_close(&b);
    weft_split_function(machine, body);
}
