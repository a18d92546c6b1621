/* Atomics, fences and barriers. As in the built-in library, an atomic reaches every scope. */
#include "compiler/spirv/reader.h"

/* OpenCL C's memory_order and memory_scope. */
enum { ORDER_ACQUIRE = 2, ORDER_RELEASE = 3, ORDER_BOTH = 4, ORDER_SEQUENTIAL = 5 };
enum { SCOPE_WORK_GROUP = 1, SCOPE_DEVICE = 2 };

/* Unoptimised code computes its semantics, and the strongest order serves for any. */
static LLVMAtomicOrdering ordering_of(LLVMValueRef semantics)
{
    enum { BOTH = SpvMemorySemanticsAcquireMask | SpvMemorySemanticsReleaseMask };
    if (!LLVMIsAConstantInt(semantics))
        return LLVMAtomicOrderingSequentiallyConsistent;
    uint64_t bits = LLVMConstIntGetZExtValue(semantics);
    if (bits & SpvMemorySemanticsSequentiallyConsistentMask)
        return LLVMAtomicOrderingSequentiallyConsistent;
    if (bits & SpvMemorySemanticsAcquireReleaseMask || (bits & BOTH) == BOTH)
        return LLVMAtomicOrderingAcquireRelease;
    return bits & SpvMemorySemanticsAcquireMask   ? LLVMAtomicOrderingAcquire
           : bits & SpvMemorySemanticsReleaseMask ? LLVMAtomicOrderingRelease
                                                  : LLVMAtomicOrderingMonotonic;
}

/* A load can only acquire, and a store can only release. */
static LLVMAtomicOrdering one_way_ordering(LLVMValueRef semantics, LLVMAtomicOrdering way)
{
    LLVMAtomicOrdering ordering = ordering_of(semantics);
    if (ordering == LLVMAtomicOrderingMonotonic ||
        ordering == LLVMAtomicOrderingSequentiallyConsistent)
        return ordering;
    return way;
}

/* Floats and pointers move as integers. */
static LLVMTypeRef word_for(struct spv_reader *r, LLVMTypeRef type)
{
    unsigned bits = spv_is(type, LLVMPointerTypeKind) ? 64 : spv_bits(type);
    if (bits < 8 || bits & (bits - 1) || spv_lanes(type) > 1)
        spv_fail(r, "its type cannot be atomic");
    return LLVMIntTypeInContext(r->context, bits);
}

static LLVMValueRef as_word(struct spv_reader *r, LLVMValueRef value)
{
    return spv_reinterpret(r, value, word_for(r, LLVMTypeOf(value)));
}

static LLVMValueRef load(struct spv_reader *r, const struct spv_instruction *in)
{
    LLVMValueRef word = LLVMBuildLoad2(r->builder, word_for(r, in->result_type), in->values[0], "");
    LLVMSetOrdering(word, one_way_ordering(in->values[2], LLVMAtomicOrderingAcquire));
    return spv_reinterpret(r, word, in->result_type);
}

static LLVMValueRef store(struct spv_reader *r, const struct spv_instruction *in)
{
    LLVMValueRef word =
        in->opcode == SpvOpAtomicFlagClear ? spv_integer(r->i32, 0) : as_word(r, in->values[3]);
    LLVMSetOrdering(LLVMBuildStore(r->builder, word, in->values[0]),
                    one_way_ordering(in->values[2], LLVMAtomicOrderingRelease));
    return NULL;
}

static LLVMValueRef update_with(struct spv_reader *r, const struct spv_instruction *in,
                                LLVMValueRef operand)
{
    word_for(r, LLVMTypeOf(operand));
    return LLVMBuildAtomicRMW(r->builder, in->rule->detail, in->values[0], operand,
                              ordering_of(in->values[2]), false);
}

static LLVMValueRef update(struct spv_reader *r, const struct spv_instruction *in)
{
    return update_with(r, in, in->values[3]);
}

static LLVMValueRef step(struct spv_reader *r, const struct spv_instruction *in)
{
    return update_with(r, in, spv_integer(in->result_type, 1));
}

static LLVMValueRef exchange(struct spv_reader *r, const struct spv_instruction *in)
{
    return spv_reinterpret(r, update_with(r, in, as_word(r, in->values[3])), in->result_type);
}

static LLVMValueRef test_and_set(struct spv_reader *r, const struct spv_instruction *in)
{
    return spv_is_not_zero(r, update_with(r, in, spv_integer(r->i32, 1)));
}

/* The weak form never fails spuriously. */
static LLVMValueRef compare_exchange(struct spv_reader *r, const struct spv_instruction *in)
{
    LLVMValueRef desired = as_word(r, in->values[4]), expected = as_word(r, in->values[5]);
    LLVMValueRef outcome = LLVMBuildAtomicCmpXchg(
        r->builder, in->values[0], expected, desired, ordering_of(in->values[2]),
        one_way_ordering(in->values[3], LLVMAtomicOrderingAcquire), false);
    return spv_reinterpret(r, LLVMBuildExtractValue(r->builder, outcome, 0, ""), in->result_type);
}

static LLVMValueRef fence_flags(struct spv_reader *r, LLVMValueRef semantics)
{
    enum { LOCAL = 1, GLOBAL = 2, IMAGE = 4 };
    uint64_t bits =
        LLVMIsAConstantInt(semantics) ? LLVMConstIntGetZExtValue(semantics) : UINT64_MAX;
    return spv_integer(r->i32,
                       (bits & SpvMemorySemanticsWorkgroupMemoryMask ? LOCAL : 0) |
                           (bits & SpvMemorySemanticsCrossWorkgroupMemoryMask ? GLOBAL : 0) |
                           (bits & SpvMemorySemanticsImageMemoryMask ? IMAGE : 0));
}

static bool may_span_groups(LLVMValueRef scope)
{
    return !LLVMIsAConstantInt(scope) || LLVMConstIntGetZExtValue(scope) <= SpvScopeDevice;
}

static LLVMValueRef build_fence(struct spv_reader *r, LLVMValueRef scope, LLVMValueRef semantics)
{
    LLVMAtomicOrdering ordering = ordering_of(semantics);
    /* Some producers give mem_fence no order at all. */
    unsigned order = ordering == LLVMAtomicOrderingSequentiallyConsistent ? ORDER_SEQUENTIAL
                     : ordering == LLVMAtomicOrderingAcquire              ? ORDER_ACQUIRE
                     : ordering == LLVMAtomicOrderingRelease              ? ORDER_RELEASE
                                                                          : ORDER_BOTH;
    struct spv_call call = {0};
    spv_pass(r, &call, fence_flags(r, semantics), false);
    spv_pass_as(&call, spv_integer(r->i32, order), "memory_order");
    spv_pass_as(&call,
                spv_integer(r->i32, may_span_groups(scope) ? SCOPE_DEVICE : SCOPE_WORK_GROUP),
                "memory_scope");
    return spv_call(r, LLVMVoidTypeInContext(r->context), "atomic_work_item_fence", &call);
}

static LLVMValueRef fence(struct spv_reader *r, const struct spv_instruction *in)
{
    return build_fence(r, in->values[0], in->values[1]);
}

static LLVMValueRef barrier(struct spv_reader *r, const struct spv_instruction *in)
{
    if (may_span_groups(in->values[1]))
        build_fence(r, in->values[1], in->values[2]);
    LLVMValueRef flags = fence_flags(r, in->values[2]);
    return spv_call_with(r, in->result_type, spv_print("%s_barrier", spv_group_name(r, in, 0)),
                         &flags, 1, false);
}

/* Every scope has the same clock. */
static LLVMValueRef read_clock(struct spv_reader *r, const struct spv_instruction *in)
{
    return spv_reinterpret(r, spv_call_with(r, r->i64, "clock_read_device", NULL, 0, false),
                           in->result_type);
}

const struct spv_rule spv_atomic_rules[] = {
    {SpvOpAtomicLoad, "*pnn", load, 0, NULL},
    {SpvOpAtomicStore, "-pnn*", store, 0, NULL},
    {SpvOpAtomicExchange, "*pnn=", exchange, LLVMAtomicRMWBinOpXchg, NULL},
    {SpvOpAtomicCompareExchange, "*pnnn==", compare_exchange, 0, NULL},
    {SpvOpAtomicCompareExchangeWeak, "*pnnn==", compare_exchange, 0, NULL},
    {SpvOpAtomicIIncrement, "npnn", step, LLVMAtomicRMWBinOpAdd, NULL},
    {SpvOpAtomicIDecrement, "npnn", step, LLVMAtomicRMWBinOpSub, NULL},
    {SpvOpAtomicIAdd, "npnn=", update, LLVMAtomicRMWBinOpAdd, NULL},
    {SpvOpAtomicISub, "npnn=", update, LLVMAtomicRMWBinOpSub, NULL},
    {SpvOpAtomicSMin, "npnn=", update, LLVMAtomicRMWBinOpMin, NULL},
    {SpvOpAtomicUMin, "npnn=", update, LLVMAtomicRMWBinOpUMin, NULL},
    {SpvOpAtomicSMax, "npnn=", update, LLVMAtomicRMWBinOpMax, NULL},
    {SpvOpAtomicUMax, "npnn=", update, LLVMAtomicRMWBinOpUMax, NULL},
    {SpvOpAtomicAnd, "npnn=", update, LLVMAtomicRMWBinOpAnd, NULL},
    {SpvOpAtomicOr, "npnn=", update, LLVMAtomicRMWBinOpOr, NULL},
    {SpvOpAtomicXor, "npnn=", update, LLVMAtomicRMWBinOpXor, NULL},
    {SpvOpAtomicFAddEXT, "fpnn=", update, LLVMAtomicRMWBinOpFAdd, NULL},
    {SpvOpAtomicFMinEXT, "fpnn=", update, LLVMAtomicRMWBinOpFMin, NULL},
    {SpvOpAtomicFMaxEXT, "fpnn=", update, LLVMAtomicRMWBinOpFMax, NULL},
    {SpvOpAtomicFlagTestAndSet, "tpnn", test_and_set, LLVMAtomicRMWBinOpXchg, NULL},
    {SpvOpAtomicFlagClear, "-pnn", store, 0, NULL},
    {SpvOpMemoryBarrier, "-nn", fence, 0, NULL},
    {SpvOpControlBarrier, "-nnn", barrier, 0, NULL},
    {SpvOpReadClockKHR, "in", read_clock, 0, NULL},
    {0},
};
