/* Operations whose result OpenCL C leaves undefined for some operands. Later stages give them one,
 * so each is marked while the IR is still Clang's, and the mark becomes a test once the kernel has
 * been flattened. A mark's arguments are its site's kind and size, and then the operands. */
#include "compiler/sanitize/sanitizer.h"

#include <math.h>

#define MARK_FAULT(b, kind, size, ...)                                     \
    WEFT_CALL_MARK(b, NULL, WEFT_MARK_FAULT, weft_integer((b)->i32, kind), \
                   weft_integer((b)->i64, (int64_t)(size)), __VA_ARGS__)

static unsigned bits_of(LLVMValueRef integers)
{
    return LLVMGetIntTypeWidth(weft_element_type(LLVMTypeOf(integers)));
}

static void mark_overflow(const struct weft_builder *b, LLVMValueRef operation,
                          enum weft_site_kind kind)
{
    if (!weft_is_integer(LLVMTypeOf(operation)) || bits_of(operation) > 64 ||
        (kind != WEFT_SITE_DIVIDE && !LLVMGetNSW(operation)))
        return;
    weft_build_after(b, operation);
    MARK_FAULT(b, kind, bits_of(operation), LLVMGetOperand(operation, 0),
               LLVMGetOperand(operation, 1), operation);
}

static void mark_conversion(const struct weft_builder *b, LLVMValueRef conversion, bool is_signed)
{
    MARK_FAULT(b, is_signed ? WEFT_SITE_TO_SIGNED : WEFT_SITE_TO_UNSIGNED, bits_of(conversion),
               LLVMGetOperand(conversion, 0));
}

static bool is_unsaturated_conversion(LLVMValueRef call)
{
    if (!weft_calls(call, "_Z") || !weft_calls_named(call, "convert_") ||
        weft_calls_named(call, "_sat") || weft_operand_count(call) != 1)
        return false;
    LLVMTypeKind from = LLVMGetTypeKind(weft_element_type(LLVMTypeOf(LLVMGetOperand(call, 0))));
    return weft_is_integer(weft_element_type(LLVMTypeOf(call))) &&
           (from == LLVMHalfTypeKind || from == LLVMFloatTypeKind || from == LLVMDoubleTypeKind);
}

static void mark_vector_index(const struct weft_builder *b, LLVMValueRef user, LLVMValueRef index)
{
    int64_t known, count = weft_part_count(LLVMTypeOf(LLVMGetOperand(user, 0)));
    if (!weft_constant_integer(index, &known) || known < 0 || known >= count)
        MARK_FAULT(b, WEFT_SITE_VECTOR_INDEX, 0, index, weft_integer(b->i64, count));
}

/* Whether `start` is the address of a struct's member. Clang folds that of a variable's first
 * member into the variable's own. */
static bool is_member(LLVMValueRef start, LLVMTypeRef array)
{
    bool is_variable = LLVMIsAGlobalVariable(start);
    if (!is_variable && (weft_opcode(start) != LLVMGetElementPtr || LLVMGetNumOperands(start) != 3))
        return false;
    LLVMTypeRef whole =
        is_variable ? LLVMGlobalGetValueType(start) : LLVMGetGEPSourceElementType(start);
    int64_t index = 0;
    if (LLVMGetTypeKind(whole) != LLVMStructTypeKind || weft_part_count(whole) < 2 ||
        (!is_variable && !weft_constant_integer(LLVMGetOperand(start, 2), &index)))
        return false;
    /* A last member of one element stands for an array of any length. */
    return weft_part_type(whole, index) == array &&
           (index + 1 < weft_part_count(whole) || weft_part_count(array) > 1);
}

/* Only for subscripts of the member itself: a pointer that was taken from it may be meant for the
 * whole struct. */
static void mark_members(const struct weft_builder *b, LLVMValueRef access, LLVMValueRef address,
                         uint64_t bytes)
{
    for (LLVMValueRef step = address; weft_opcode(step) == LLVMGetElementPtr;
         step = LLVMGetOperand(step, 0)) {
        LLVMTypeRef array = LLVMGetGEPSourceElementType(step);
        if (LLVMGetTypeKind(array) != LLVMArrayTypeKind || LLVMGetNumOperands(step) != 3 ||
            !is_member(LLVMGetOperand(step, 0), array) ||
            bytes > weft_size_of(b, LLVMGetElementType(array)))
            continue;
        int64_t index;
        if (step == address && weft_constant_integer(LLVMGetOperand(step, 2), &index) &&
            (uint64_t)index < weft_part_count(array))
            continue;
        weft_build_before(b, access);
        MARK_FAULT(b, WEFT_SITE_MEMBER, bytes, address, LLVMGetOperand(step, 0),
                   weft_integer(b->i64, (int64_t)weft_size_of(b, array)));
    }
}

static void mark_access(const struct weft_builder *b, LLVMValueRef access)
{
    int64_t bytes;
    if (weft_address_of(access)) {
        mark_members(b, access, weft_address_of(access),
                     LLVMStoreSizeOfType(b->layout, weft_accessed_type(access)));
    } else if (LLVMIsAMemCpyInst(access) &&
               weft_constant_integer(LLVMGetOperand(access, 2), &bytes)) {
        mark_members(b, access, LLVMGetOperand(access, 0), bytes);
        mark_members(b, access, LLVMGetOperand(access, 1), bytes);
    } else if (weft_calls(access, "_Z") && weft_calls_named(access, "atom") &&
               weft_operand_count(access)) {
        mark_members(b, access, LLVMGetOperand(access, 0), sizeof(int32_t));
    }
}

/* Clang folds `64 / 0` and `(int)1e20f` to poison. */
static void mark_undefined_constants(const struct weft_builder *b, LLVMValueRef user)
{
    if (LLVMIsAPHINode(user) || weft_opcode(user) == LLVMFreeze)
        return;
    for (unsigned i = 0; i < weft_operand_count(user); i++) {
        LLVMValueRef operand = LLVMGetOperand(user, i), is_taken = weft_integer(b->i1, 1);
        if (!LLVMIsPoison(operand) || weft_part_count(LLVMTypeOf(operand)) ||
            weft_is_pointer(LLVMTypeOf(operand)))
            continue;
        if (LLVMIsASelectInst(user) && i) {
            is_taken = LLVMGetOperand(user, 0);
            is_taken = i == 1 ? is_taken : LLVMBuildNot(b->ir, is_taken, "");
        }
        MARK_FAULT(b, WEFT_SITE_UNDEFINED_CONSTANT, 0, is_taken);
        LLVMSetOperand(user, i, LLVMConstNull(LLVMTypeOf(operand)));
    }
}

void weft_mark_faults(const struct weft_builder *b, LLVMValueRef instruction)
{
    mark_undefined_constants(b, instruction);
    LLVMOpcode opcode = weft_opcode(instruction);
    switch (opcode) {
    case LLVMAdd: mark_overflow(b, instruction, WEFT_SITE_ADD); break;
    case LLVMSub: mark_overflow(b, instruction, WEFT_SITE_SUBTRACT); break;
    case LLVMMul: mark_overflow(b, instruction, WEFT_SITE_MULTIPLY); break;
    case LLVMSDiv:
    case LLVMUDiv:
    case LLVMSRem:
    case LLVMURem:
        MARK_FAULT(b, WEFT_SITE_ZERO_DIVISOR, 0, LLVMGetOperand(instruction, 1));
        if (opcode == LLVMSDiv)
            mark_overflow(b, instruction, WEFT_SITE_DIVIDE);
        break;
    case LLVMFPToSI:
    case LLVMFPToUI: mark_conversion(b, instruction, opcode == LLVMFPToSI); break;
    case LLVMExtractElement:
        mark_vector_index(b, instruction, LLVMGetOperand(instruction, 1));
        break;
    case LLVMInsertElement:
        mark_vector_index(b, instruction, LLVMGetOperand(instruction, 2));
        break;
    default:
        if (is_unsaturated_conversion(instruction))
            mark_conversion(b, instruction, !weft_calls_named(instruction, "convert_u"));
        mark_access(b, instruction);
    }
}

/* When the fault happens, and the two values that its report has. */
struct test {
    LLVMValueRef fails, first, second;
};

static LLVMValueRef lane_of(const struct weft_builder *b, LLVMValueRef value, unsigned lane)
{
    return weft_is_vector(LLVMTypeOf(value)) ? weft_part(b, value, lane) : value;
}

static unsigned lane_count(LLVMValueRef value)
{
    return weft_is_vector(LLVMTypeOf(value)) ? weft_part_count(LLVMTypeOf(value)) : 1;
}

/* Arithmetic on unset values is no finding until its result is used. */
static LLVMValueRef only_where_set(struct weft_sanitizer *s, LLVMValueRef fails, LLVMValueRef value)
{
    return weft_binary(&s->b, LLVMAnd, fails,
                       weft_compare_constant(&s->b, LLVMIntEQ, weft_labels_of(s, value), 0));
}

static struct test test_divisor(struct weft_sanitizer *s, LLVMValueRef mark, LLVMValueRef divisor)
{
    const struct weft_builder *b = &s->b;
    weft_instrument_use(s, mark, divisor, WEFT_SITE_DIVISOR);
    weft_build_before(b, mark);
    LLVMValueRef zeros =
        only_where_set(s, weft_compare_constant(b, LLVMIntEQ, divisor, 0), divisor);
    struct test test = {.fails = lane_of(b, zeros, 0)};
    for (unsigned i = 1; i < lane_count(zeros); i++)
        test.fails = weft_binary(b, LLVMOr, test.fails, weft_part(b, zeros, i));
    return test;
}

static struct test test_overflow(const struct weft_builder *b, enum weft_site_kind kind,
                                 LLVMValueRef left, LLVMValueRef right)
{
    static const char *const intrinsics[] = {"llvm.sadd.with.overflow", "llvm.ssub.with.overflow",
                                             "llvm.smul.with.overflow"};
    struct test test = {NULL, weft_resize(b, left, b->i64, true),
                        weft_resize(b, right, b->i64, true)};
    if (kind == WEFT_SITE_DIVIDE)
        test.fails =
            weft_binary(b, LLVMAnd, weft_compare_constant(b, LLVMIntEQ, right, -1),
                        weft_compare_constant(b, LLVMIntEQ, test.first,
                                              (int64_t)(UINT64_MAX << (bits_of(left) - 1))));
    else
        test.fails = weft_part(
            b, weft_binary_intrinsic(b, intrinsics[kind - WEFT_SITE_ADD], left, right), 1);
    return test;
}

/* By the bounds of rounding towards zero, which hold all that fits in any other mode. */
static struct test test_conversion(struct weft_sanitizer *s, LLVMValueRef reals, int bits,
                                   bool is_signed)
{
    const struct weft_builder *b = &s->b;
    LLVMTypeRef type = LLVMDoubleTypeInContext(b->context);
    double above = ldexp(1, bits - is_signed);
    double below = is_signed ? fmin(-above - 1, nextafter(-above, -INFINITY)) : -1;
    struct test test = {weft_integer(b->i1, 0), .first = weft_integer(b->i64, 0)};
    for (unsigned i = lane_count(reals); i-- > 0;) {
        LLVMValueRef real = LLVMBuildFPCast(b->ir, lane_of(b, reals, i), type, "");
        LLVMValueRef fails = weft_binary(
            b, LLVMOr, LLVMBuildFCmp(b->ir, LLVMRealUGE, real, LLVMConstReal(type, above), ""),
            LLVMBuildFCmp(b->ir, LLVMRealOLE, real, LLVMConstReal(type, below), ""));
        LLVMValueRef label = lane_of(b, weft_labels_of(s, reals), i);
        fails = weft_binary(b, LLVMAnd, fails, weft_compare_constant(b, LLVMIntEQ, label, 0));
        test.fails = weft_binary(b, LLVMOr, test.fails, fails);
        test.first = weft_select(b, fails, LLVMBuildBitCast(b->ir, real, b->i64, ""), test.first);
    }
    return test;
}

static struct test test_member(const struct weft_builder *b, LLVMValueRef mark, int64_t bytes)
{
    LLVMValueRef size = LLVMGetOperand(mark, 4);
    LLVMValueRef offset =
        weft_binary(b, LLVMSub, LLVMBuildPtrToInt(b->ir, LLVMGetOperand(mark, 2), b->i64, ""),
                    LLVMBuildPtrToInt(b->ir, LLVMGetOperand(mark, 3), b->i64, ""));
    return (struct test){
        weft_compare(b, LLVMIntUGT, offset, weft_binary_constant(b, LLVMSub, size, bytes)), offset,
        size};
}

static struct test test_for(struct weft_sanitizer *s, LLVMValueRef mark, struct weft_site site)
{
    const struct weft_builder *b = &s->b;
    LLVMValueRef first = LLVMGetOperand(mark, 2);
    switch (site.kind) {
    case WEFT_SITE_ZERO_DIVISOR: return test_divisor(s, mark, first);
    case WEFT_SITE_UNDEFINED_CONSTANT: return (struct test){.fails = first};
    case WEFT_SITE_TO_SIGNED:
    case WEFT_SITE_TO_UNSIGNED:
        return test_conversion(s, first, (int)site.size, site.kind == WEFT_SITE_TO_SIGNED);
    case WEFT_SITE_VECTOR_INDEX: {
        LLVMValueRef index = weft_resize(b, first, b->i64, true), count = LLVMGetOperand(mark, 3);
        return (struct test){weft_compare(b, LLVMIntUGE, index, count), index, count};
    }
    case WEFT_SITE_MEMBER: return test_member(b, mark, site.size);
    default: return test_overflow(b, site.kind, first, LLVMGetOperand(mark, 3));
    }
}

void weft_instrument_fault(struct weft_sanitizer *s, LLVMValueRef mark)
{
    const struct weft_builder *b = &s->b;
    struct weft_site site = {
        .kind = LLVMConstIntGetZExtValue(LLVMGetOperand(mark, 0)),
        .size = LLVMConstIntGetZExtValue(LLVMGetOperand(mark, 1)),
    };
    if (weft_map_get(&s->hashes, mark))
        return;
    weft_build_before(b, mark);
    struct test test = test_for(s, mark, site);
    if (LLVMIsNull(test.fails))
        return;
    LLVMValueRef zero = weft_integer(b->i64, 0);
    weft_guard(s, test.fails,
               WEFT_CALL_RUNTIME(b, NULL, fault, weft_new_site(s, mark, site), s->item,
                                 test.first ? test.first : zero, test.second ? test.second : zero));
}
