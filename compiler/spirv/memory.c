/* Variables, addresses, loads, stores and copies. */
#include "compiler/spirv/reader.h"

#include <llvm-c/Target.h>

static unsigned checked_alignment(struct spv_reader *r, uint64_t alignment)
{
    if (alignment & (alignment - 1) || alignment > 1 << 30)
        spv_fail(r, "an alignment is not a power of two up to 1 GiB");
    return alignment;
}

unsigned spv_declared_alignment(struct spv_reader *r, const struct spv_id *id)
{
    const struct spv_decorations *d = &id->decorations;
    return checked_alignment(r, d->alignment_id
                                    ? spv_constant_of(r, spv_id_numbered(r, d->alignment_id))
                                    : d->alignment);
}

/* Later stages expect a function to start with all of its variables. */
LLVMValueRef spv_new_variable(struct spv_reader *r, LLVMTypeRef type)
{
    LLVMBasicBlockRef block = LLVMGetInsertBlock(r->prologue);
    LLVMValueRef next = r->last_variable ? LLVMGetNextInstruction(r->last_variable)
                                         : LLVMGetFirstInstruction(block);
    LLVMPositionBuilder(r->prologue, block, next);
    r->last_variable = LLVMBuildAlloca(r->prologue, type, "");
    LLVMPositionBuilderAtEnd(r->prologue, block);
    return r->last_variable;
}

/* A module may take a built-in variable's address, so each function gets a copy. */
static LLVMValueRef copy_built_in(struct spv_reader *r, const struct spv_instruction *in,
                                  LLVMTypeRef type)
{
    LLVMValueRef value = spv_built_in_value(r, in->result->decorations.built_in, type);
    LLVMValueRef copy = spv_new_variable(r, type);
    LLVMBuildStore(r->builder, value, copy);
    return spv_expect(r, copy, in->result_type);
}

static LLVMValueRef variable(struct spv_reader *r, const struct spv_instruction *in)
{
    bool is_built_in = in->result->decorations.has_built_in;
    if (!in->result->function && !is_built_in)
        return spv_declare_variable(r, in);
    LLVMTypeRef type = spv_sized_type(r, spv_pointee(r, in->type));
    if (is_built_in)
        return copy_built_in(r, in, type);
    if (spv_word(r, in, 0) != SpvStorageClassFunction)
        spv_fail(r, "a function's variables must have the storage class Function");
    LLVMValueRef address = spv_new_variable(r, type);
    unsigned alignment = spv_declared_alignment(r, in->result);
    if (alignment > LLVMGetAlignment(address))
        LLVMSetAlignment(address, alignment);
    if (in->count > 1)
        LLVMBuildStore(r->builder, spv_expect(r, spv_value(r, in, 1), type), address);
    return address;
}

struct access {
    unsigned alignment;
    bool is_volatile;
};

/* Reads the memory operands at `*index`, if there are any, and steps past them. */
static struct access access_to(struct spv_reader *r, const struct spv_instruction *in,
                               uint32_t pointer, LLVMTypeRef type, uint32_t *index)
{
    enum {
        WITH_OPERAND = SpvMemoryAccessAlignedMask | SpvMemoryAccessMakePointerAvailableMask |
                       SpvMemoryAccessMakePointerVisibleMask |
                       SpvMemoryAccessAliasScopeINTELMaskMask | SpvMemoryAccessNoAliasINTELMaskMask
    };
    const struct spv_id *id = spv_id(r, in, pointer);
    uint32_t mask = *index < in->count ? in->operands[*index] : 0;
    struct access access = {
        .alignment = mask & SpvMemoryAccessAlignedMask
                         ? checked_alignment(r, spv_word(r, in, *index + 1))
                         : 0,
        .is_volatile = mask & SpvMemoryAccessVolatileMask || id->decorations.is_volatile,
    };
    if (!access.alignment)
        access.alignment = id->may_be_unaligned
                               ? 1
                               : LLVMABIAlignmentOfType(LLVMGetModuleDataLayout(r->module), type);
    *index += 1 + __builtin_popcount(mask & WITH_OPERAND);
    return access;
}

static LLVMValueRef with_access(LLVMValueRef instruction, struct access access)
{
    LLVMSetAlignment(instruction, access.alignment);
    LLVMSetVolatile(instruction, access.is_volatile);
    return instruction;
}

static LLVMValueRef load(struct spv_reader *r, const struct spv_instruction *in)
{
    struct access access = access_to(r, in, 0, in->result_type, &(uint32_t){1});
    return with_access(LLVMBuildLoad2(r->builder, in->result_type, in->values[0], ""), access);
}

static LLVMValueRef store(struct spv_reader *r, const struct spv_instruction *in)
{
    struct access access = access_to(r, in, 0, LLVMTypeOf(in->values[1]), &(uint32_t){2});
    return with_access(LLVMBuildStore(r->builder, in->values[1], in->values[0]), access);
}

static LLVMTypeRef pointee_of(struct spv_reader *r, const struct spv_instruction *in,
                              uint32_t pointer)
{
    return spv_sized_type(r, spv_pointee(r, spv_id(r, in, pointer)->type));
}

static LLVMValueRef copy(struct spv_reader *r, const struct spv_instruction *in)
{
    bool is_sized = in->opcode == SpvOpCopyMemorySized;
    LLVMTypeRef type = is_sized ? r->i8 : pointee_of(r, in, 0);
    LLVMValueRef size =
        is_sized ? spv_resize(r, in->values[2], r->i64) : spv_integer(r->i64, spv_size_of(r, type));
    uint32_t first = 2 + is_sized, second = first;
    struct access to = access_to(r, in, 0, type, &second);
    /* One set of operands serves both sides. */
    struct access from = access_to(r, in, 1, type, second < in->count ? &second : &first);
    LLVMValueRef call = LLVMBuildMemCpy(r->builder, in->values[0], to.alignment, in->values[1],
                                        from.alignment, size);
    LLVMSetOperand(call, 3, spv_integer(r->i1, to.is_volatile || from.is_volatile));
    return call;
}

/* Bits of a rule's detail. */
enum { IN_BOUNDS = 1, HAS_ELEMENT = 2 };

static LLVMValueRef access_chain(struct spv_reader *r, const struct spv_instruction *in)
{
    const struct spv_id *base = spv_id(r, in, 0);
    LLVMTypeRef whole = pointee_of(r, in, 0), type = whole;
    bool has_element = in->rule->detail & HAS_ELEMENT;
    LLVMValueRef *indices = WEFT_NEW(LLVMValueRef, in->count);
    unsigned count = 0;
    indices[count++] = has_element ? in->values[1] : spv_integer(r->i64, 0);
    in->result->may_be_unaligned = base->may_be_unaligned;
    in->result->decorations.is_volatile |= base->decorations.is_volatile;
    for (uint32_t i = 1 + has_element; i < in->count; i++) {
        if (spv_is(type, LLVMStructTypeKind)) {
            uint64_t member = spv_constant(r, in, i);
            if (member >= LLVMCountStructElementTypes(type))
                spv_fail(r, "the structure has no member %llu", (unsigned long long)member);
            in->result->may_be_unaligned |= LLVMIsPackedStruct(type);
            indices[count++] = spv_integer(r->i32, member);
            type = LLVMStructGetTypeAtIndex(type, member);
        } else if (spv_is(type, LLVMArrayTypeKind) ||
                   (spv_lanes(type) > 1 && spv_bits(type) % 8 == 0)) {
            indices[count++] = spv_operand(r, in, i, 'n');
            type = LLVMGetElementType(type);
        } else {
            spv_fail(r, "it has more indices than its type has levels");
        }
    }
    LLVMValueRef address =
        LLVMBuildGEPWithNoWrapFlags(r->builder, whole, in->values[0], indices, count, "",
                                    in->rule->detail & IN_BOUNDS ? LLVMGEPFlagInBounds : 0);
    return spv_expect(r, address, in->result_type);
}

static LLVMValueRef size_of(struct spv_reader *r, const struct spv_instruction *in)
{
    return spv_integer(in->result_type, spv_size_of(r, pointee_of(r, in, 0)));
}

static LLVMValueRef difference(struct spv_reader *r, const struct spv_instruction *in)
{
    LLVMValueRef bytes = LLVMBuildSub(r->builder, spv_reinterpret(r, in->values[0], r->i64),
                                      spv_reinterpret(r, in->values[1], r->i64), "");
    LLVMValueRef size = spv_integer(r->i64, spv_size_of(r, pointee_of(r, in, 0)));
    return LLVMBuildIntCast2(r->builder, LLVMBuildSDiv(r->builder, bytes, size, ""),
                             in->result_type, true, "");
}

/* `weft check` takes this for the variable's declaration. LLVM allows it only on a whole one. */
static LLVMValueRef start_lifetime(struct spv_reader *r, const struct spv_instruction *in)
{
    LLVMValueRef address = in->values[0];
    if (LLVMIsAAllocaInst(address))
        spv_call_intrinsic(r, "llvm.lifetime.start", &address, 1);
    return NULL;
}

const struct spv_rule spv_memory_rules[] = {
    {SpvOpVariable, "p", variable, 0, NULL},
    {SpvOpLoad, "*p", load, 0, NULL},
    {SpvOpStore, "-p*", store, 0, NULL},
    {SpvOpCopyMemory, "-pp", copy, 0, NULL},
    {SpvOpCopyMemorySized, "-ppn", copy, 0, NULL},
    {SpvOpAccessChain, "pp", access_chain, 0, NULL},
    {SpvOpInBoundsAccessChain, "pp", access_chain, IN_BOUNDS, NULL},
    {SpvOpPtrAccessChain, "ppn", access_chain, HAS_ELEMENT, NULL},
    {SpvOpInBoundsPtrAccessChain, "ppn", access_chain, IN_BOUNDS | HAS_ELEMENT, NULL},
    {SpvOpSizeOf, "np", size_of, 0, NULL},
    {SpvOpPtrDiff, "np^", difference, 0, NULL},
    {SpvOpLifetimeStart, "-p", start_lifetime, 0, NULL},
    {SpvOpLifetimeStop, "-", spv_ignore, 0, NULL},
    {0},
};
