/* Gives every NaN that arithmetic makes the same bits. The CPU and LLVM's constant folder disagree
 * on its sign, and which operand's payload survives changes as LLVM reorders them.
 *
 * Arithmetic cannot tell one NaN from another, so a result needs fixing only where its bits show:
 * at a store, a cast to an integer, or a phi that mixes it with a value that was merely copied,
 * whose bits must be kept. Those places are marked with llvm.canonicalize before anything depends
 * on the variant. Once arrays have become registers many marks lead only to more arithmetic, and
 * are dropped or sunk out of their loops. The rest become a comparison and a select. */
#include "compiler/bridge/utilities.h"
#include "compiler/frontend/load.h"
#include "compiler/lower/defined.h"

#include <math.h>
#include <string.h>

#define MARK "llvm.canonicalize"

struct marking {
    const struct weft_builder *b;
    bool marks_arithmetic;  /* else only the marks that are there count as results */
    struct weft_map copied; /* may hold a NaN whose bits must be kept */
    struct weft_map fixed;  /* may hold a NaN that is to be fixed */
    struct weft_map shown;  /* its bits may show */
};

static bool is_real(LLVMValueRef value)
{
    LLVMTypeKind kind = LLVMGetTypeKind(weft_element_type(LLVMTypeOf(value)));
    return kind == LLVMHalfTypeKind || kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind;
}

static bool is_mark(LLVMValueRef value)
{
    return LLVMIsAIntrinsicInst(value) && weft_calls(value, MARK);
}

/* All other built-in functions compute with their floating-point arguments. */
static bool copies_bits(LLVMValueRef function)
{
    static const char *const words[] = {
        "select", "shuffle", "copysign", "signbit",   "fabs",   "nan",
        "vload",  "vstore",  "atom",     "broadcast", "rotate", "_image",
        "pipe",   "block_",  "weft",     "masked",    "fence",  "llvm.vector.",
    };
    if (weft_name_starts(function, WEFT_USER_PREFIX))
        return true;
    for (size_t i = 0; i < WEFT_COUNT(words); i++)
        if (strstr(weft_name(function), words[i]))
            return !weft_name_starts(function, "_Z5isnan");
    return false;
}

/* From one floating-point type to another, which keeps a NaN's sign and leading bits. */
static bool is_conversion(LLVMValueRef value)
{
    LLVMValueRef callee = weft_callee(value);
    if (!callee)
        return weft_opcode(value) == LLVMFPExt || weft_opcode(value) == LLVMFPTrunc;
    return LLVMGetNumArgOperands(value) == 1 && is_real(value) &&
           is_real(LLVMGetOperand(value, 0)) && weft_name_starts(callee, "_Z") &&
           strstr(weft_name(callee), "convert_");
}

/* Whether it treats all NaNs alike. */
static bool is_arithmetic(const struct marking *m, LLVMValueRef instruction)
{
    LLVMValueRef callee = weft_callee(instruction);
    switch (weft_opcode(instruction)) {
    case LLVMFAdd:
    case LLVMFSub:
    case LLVMFMul:
    case LLVMFDiv:
    case LLVMFRem:
    case LLVMFCmp:
    case LLVMFPToSI:
    case LLVMFPToUI: return true;
    default:
        return callee && (m->marks_arithmetic || LLVMGetIntrinsicID(callee)) &&
               !copies_bits(callee) && !is_conversion(instruction);
    }
}

static bool is_move(LLVMValueRef value)
{
    LLVMOpcode opcode = weft_opcode(value);
    return opcode == LLVMPHI || opcode == LLVMSelect || opcode == LLVMFreeze ||
           opcode == LLVMExtractElement || opcode == LLVMInsertElement ||
           opcode == LLVMShuffleVector || is_conversion(value);
}

/* These change a NaN's sign, so the fix must come before them. */
static bool sets_sign(LLVMValueRef value)
{
    return weft_opcode(value) == LLVMFNeg || weft_calls(value, "llvm.fabs.") ||
           weft_calls(value, "_Z4fabs");
}

static bool is_result(const struct marking *m, LLVMValueRef value)
{
    return is_mark(value) || (m->marks_arithmetic && is_arithmetic(m, value));
}

static bool is_free_of_nans(LLVMValueRef value)
{
    LLVMBool inexact;
    if (LLVMIsAConstantFP(value) && !weft_is_vector(LLVMTypeOf(value)))
        return !isnan(LLVMConstRealGetDouble(value, &inexact));
    if (LLVMIsConstant(value) && !LLVMIsAConstantExpr(value)) {
        for (unsigned i = 0; i < weft_part_count(LLVMTypeOf(value)); i++)
            if (!is_free_of_nans(LLVMGetAggregateElement(value, i)))
                return false;
        return true;
    }
    return weft_opcode(value) == LLVMSIToFP || weft_opcode(value) == LLVMUIToFP;
}

static void spread_forwards(struct weft_map *set, LLVMValueRef start)
{
    struct weft_list work = {0};
    if (weft_map_mark(set, start))
        weft_list_add(&work, start);
    while (work.count) {
        LLVMValueRef value = work.items[--work.count];
        WEFT_EACH_USE (use, value)
            if (is_move(LLVMGetUser(use)) && weft_map_mark(set, LLVMGetUser(use)))
                weft_list_add(&work, LLVMGetUser(use));
    }
}

static void show_operands(struct marking *m, LLVMValueRef user, struct weft_list *work)
{
    for (unsigned i = 0; i < weft_operand_count(user); i++) {
        LLVMValueRef operand = LLVMGetOperand(user, i);
        if (is_real(operand) && (is_move(operand) || sets_sign(operand)) &&
            weft_map_mark(&m->shown, operand))
            weft_list_add(work, operand);
    }
}

static void analyse(struct marking *m, const struct weft_list *all)
{
    struct weft_list work = {0};
    for (size_t i = 0; i < all->count; i++) {
        LLVMValueRef instruction = all->items[i];
        if (is_real(instruction) && is_result(m, instruction))
            spread_forwards(&m->fixed, instruction);
        if (!is_move(instruction)) {
            if (!sets_sign(instruction) && !is_arithmetic(m, instruction))
                show_operands(m, instruction, &work);
            continue;
        }
        /* Vector types that have been split must stay so. */
        if (!m->marks_arithmetic && LLVMIsAInsertElementInst(instruction))
            spread_forwards(&m->copied, instruction);
        for (unsigned k = 0; k < weft_operand_count(instruction); k++) {
            LLVMValueRef operand = LLVMGetOperand(instruction, k);
            if (is_real(operand) && !is_move(operand) && !is_result(m, operand) &&
                !is_free_of_nans(operand))
                spread_forwards(&m->copied, instruction);
        }
    }
    while (work.count)
        show_operands(m, work.items[--work.count], &work);
}

static bool needs_fixed_operands(const struct marking *m, LLVMValueRef user)
{
    if (is_move(user))
        return weft_map_get(&m->shown, user) && weft_map_get(&m->copied, user);
    return sets_sign(user) ? weft_map_get(&m->shown, user) != NULL : !is_arithmetic(m, user);
}

static bool needs_mark(const struct marking *m, LLVMValueRef user, unsigned index)
{
    LLVMValueRef operand = LLVMGetOperand(user, index);
    return weft_map_get(&m->fixed, operand) && !weft_map_get(&m->copied, operand) &&
           needs_fixed_operands(m, user);
}

/* A phi's mark goes on its edge, which is outside the loop that the phi follows. */
static void split_edges(const struct marking *m, LLVMValueRef phi)
{
    struct weft_list sources = {0};
    struct weft_map seen = {0};
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
        if (needs_mark(m, phi, i) && LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(from)) > 1 &&
            weft_map_mark(&seen, from))
            weft_list_add(&sources, from);
    }
    for (size_t i = 0; i < sources.count; i++)
        weft_llvm_split_edge(sources.items[i], LLVMGetInstructionParent(phi));
}

static void mark_operand(const struct marking *m, LLVMValueRef user, unsigned index)
{
    weft_build_before(m->b, LLVMIsAPHINode(user)
                                ? LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(user, index))
                                : user);
    LLVMSetOperand(user, index, weft_unary_intrinsic(m->b, MARK, LLVMGetOperand(user, index)));
}

/* A conversion makes a signalling NaN quiet, but LLVM drops a pair that widens and narrows again.
 */
static void keep_quiet(const struct weft_builder *b, LLVMValueRef conversion)
{
    LLVMTypeRef type = LLVMTypeOf(conversion);
    uint64_t size = weft_size_of(b, weft_element_type(type));
    if (size >= weft_size_of(b, weft_element_type(LLVMTypeOf(LLVMGetOperand(conversion, 0)))))
        return;
    LLVMTypeRef integer = weft_integer_type(b, 8 * size);
    if (weft_is_vector(type))
        integer = LLVMVectorType(integer, LLVMGetVectorSize(type));
    weft_build_before(b, conversion);
    LLVMValueRef value = LLVMInstructionClone(conversion);
    LLVMInsertIntoBuilder(b->ir, value);
    LLVMValueRef quiet = weft_binary_constant(
        b, LLVMOr, LLVMBuildBitCast(b->ir, value, integer, ""), size == 4 ? 1 << 22 : 1 << 9);
    weft_replace(conversion, weft_select(b, LLVMBuildFCmp(b->ir, LLVMRealUNO, value, value, ""),
                                         LLVMBuildBitCast(b->ir, quiet, type, ""), value));
}

static void place_marks(const struct weft_builder *b, LLVMValueRef function, bool marks_arithmetic)
{
    struct marking m = {.b = b, .marks_arithmetic = marks_arithmetic};
    struct weft_list all = weft_instructions(function), old = {0};
    analyse(&m, &all);
    for (size_t i = 0; m.fixed.count && i < all.count; i++) {
        LLVMValueRef user = all.items[i];
        if (is_mark(user))
            weft_list_add(&old, user);
        if (LLVMIsAPHINode(user))
            split_edges(&m, user);
        for (unsigned k = 0; k < weft_operand_count(user); k++)
            if (needs_mark(&m, user, k))
                mark_operand(&m, user, k);
    }
    for (size_t i = 0; marks_arithmetic && i < all.count; i++)
        if (is_conversion(all.items[i]) && needs_fixed_operands(&m, all.items[i]))
            keep_quiet(b, all.items[i]);
    for (size_t i = 0; i < old.count; i++)
        weft_replace(old.items[i], LLVMGetOperand(old.items[i], 0));
}

/* Needs: SSA form; built-ins not yet inlined, as each counts as one operation. */
void weft_mark_nans(LLVMModuleRef module)
{
    struct weft_builder b;
    weft_builder_open(&b, module);
    WEFT_EACH_FUNCTION (function, module)
        if (weft_name_starts(function, WEFT_USER_PREFIX))
            place_marks(&b, function, true);
    weft_builder_close(&b);
}

static struct weft_list marks_in(LLVMModuleRef module)
{
    struct weft_list marks = {0};
    WEFT_EACH_FUNCTION (function, module)
        if (weft_name_starts(function, MARK))
            WEFT_EACH_USE (use, function)
                weft_list_add(&marks, LLVMGetUser(use));
    return marks;
}

/* Keeps: the bits of all that shows. */
void weft_sink_nan_marks(LLVMModuleRef module)
{
    struct weft_builder b;
    weft_builder_open(&b, module);
    struct weft_list marks = marks_in(module), functions = {0};
    struct weft_map seen = {0};
    for (size_t i = 0; i < marks.count; i++)
        if (weft_map_mark(&seen, weft_function_of(marks.items[i])))
            weft_list_add(&functions, weft_function_of(marks.items[i]));
    for (size_t i = 0; i < functions.count; i++)
        place_marks(&b, functions.items[i], false);
    weft_builder_close(&b);
}

/* Guarantees: no marks. */
void weft_lower_nan_marks(LLVMModuleRef module)
{
    struct weft_builder b;
    weft_builder_open(&b, module);
    struct weft_list marks = marks_in(module);
    for (size_t i = 0; i < marks.count; i++) {
        LLVMValueRef value = LLVMGetOperand(marks.items[i], 0);
        weft_build_before(&b, marks.items[i]);
        weft_replace(marks.items[i],
                     weft_select(&b, LLVMBuildFCmp(b.ir, LLVMRealUNO, value, value, ""),
                                 LLVMConstReal(LLVMTypeOf(value), NAN), value));
    }
    weft_builder_close(&b);
}
