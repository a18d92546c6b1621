/* Tests what a tile speculates on (analysis/speculation.h). An operand is linear across the lanes,
 * so unless it wraps round, its first and last lanes tell what all of them do. */
#include "compiler/analysis/speculation.h"
#include "compiler/emit/widen.h"

struct ends {
    LLVMValueRef first, last;
    int64_t span;
};

void weft_bail_out_unless(struct weft_widener *w, LLVMValueRef condition)
{
    const struct weft_builder *b = w->b;
    LLVMBasicBlockRef holds = weft_new_block(b, "");
    /* A test may have been moved up from a path where its operands are not poison. */
    LLVMValueRef branch =
        LLVMBuildCondBr(b->ir, LLVMBuildFreeze(b->ir, condition, ""), holds, w->bail_out);
    weft_expect_taken(b, branch);
    weft_build_in(b, holds);
}

static struct ends ends_of(struct weft_widener *w, LLVMValueRef value, LLVMTypeRef type)
{
    struct ends ends = {.span = weft_shape_of(w->along, value).stride * (w->width - 1)};
    ends.first = weft_resize(w->b, weft_scalar(w, value), type, true);
    ends.last = weft_binary_constant(w->b, LLVMAdd, ends.first, ends.span);
    return ends;
}

static void check_no_wrap(struct weft_widener *w, struct ends ends, bool is_signed)
{
    if (ends.span)
        weft_bail_out_unless(w, weft_compare(w->b, is_signed ? LLVMIntSLT : LLVMIntULT,
                                             ends.span > 0 ? ends.first : ends.last,
                                             ends.span > 0 ? ends.last : ends.first));
}

static LLVMValueRef check_same(struct weft_widener *w, LLVMValueRef first, LLVMValueRef last)
{
    weft_bail_out_unless(w, weft_compare(w->b, LLVMIntEQ, first, last));
    return first;
}

static LLVMValueRef check_coherent(struct weft_widener *w, LLVMValueRef test)
{
    const struct weft_builder *b = w->b;
    LLVMValueRef holds = weft_narrow_mask(b, w->mask,
                                          weft_compare(b, LLVMGetICmpPredicate(test),
                                                       weft_wide(w, LLVMGetOperand(test, 0)),
                                                       weft_wide(w, LLVMGetOperand(test, 1))));
    return check_same(w, weft_any(b, holds), weft_all(b, holds));
}

static bool cannot_wrap(const struct weft_widener *w, LLVMValueRef value)
{
    return weft_shape_of(w->along, value).kind <= WEFT_EXACT && LLVMTypeOf(value) != w->b->i64;
}

static LLVMValueRef check_comparison(struct weft_widener *w, LLVMValueRef test)
{
    const struct weft_builder *b = w->b;
    if (weft_is_tagged(test, WEFT_COHERENT))
        return check_coherent(w, test);
    LLVMValueRef left = LLVMGetOperand(test, 0), right = LLVMGetOperand(test, 1);
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(test);
    bool is_signed = predicate >= LLVMIntSGT;
    bool exact = is_signed && cannot_wrap(w, left) && cannot_wrap(w, right);
    LLVMTypeRef type = exact ? b->i64 : LLVMTypeOf(left);
    struct ends x = ends_of(w, left, type), y = ends_of(w, right, type);
    if (predicate == LLVMIntEQ || predicate == LLVMIntNE) {
        int64_t closing = x.span - y.span;
        if (!closing)
            return weft_compare(b, predicate, x.first, y.first);
        LLVMValueRef gap = closing > 0 ? weft_binary(b, LLVMSub, y.first, x.first)
                                       : weft_binary(b, LLVMSub, x.first, y.first);
        weft_bail_out_unless(
            w, weft_compare_constant(b, LLVMIntUGT, gap, closing > 0 ? closing : -closing));
        return weft_integer(b->i1, predicate == LLVMIntNE);
    }
    if (!exact) {
        check_no_wrap(w, x, is_signed);
        check_no_wrap(w, y, is_signed);
    }
    return check_same(w, weft_compare(b, predicate, x.first, y.first),
                      weft_compare(b, predicate, x.last, y.last));
}

/* Every lane keeps its own value. The result is exact, so it must not wrap as a signed one. */
static void check_limit(struct weft_widener *w, LLVMValueRef call, struct ends x,
                        LLVMValueRef limit)
{
    bool is_signed = weft_calls(call, "llvm.s");
    bool is_minimum = weft_calls(call, is_signed ? "llvm.smin" : "llvm.umin");
    check_no_wrap(w, x, true);
    if (!is_signed)
        check_no_wrap(w, x, false);
    weft_bail_out_unless(w,
                         weft_compare(w->b, is_signed ? LLVMIntSLE : LLVMIntULE,
                                      is_minimum ? x.last : limit, is_minimum ? limit : x.first));
}

/* The lanes differ in their low bits only, and `other` treats all of those alike. */
static void check_bits(struct weft_widener *w, struct ends x, LLVMValueRef other, bool wants_ones)
{
    const struct weft_builder *b = w->b;
    int64_t low_bits = (INT64_C(1) << (64 - __builtin_clzll(x.span))) - 1;
    weft_bail_out_unless(
        w, weft_compare_constant(b, LLVMIntULE, weft_binary_constant(b, LLVMAnd, x.first, low_bits),
                                 low_bits - x.span));
    weft_bail_out_unless(w, weft_compare_constant(b, LLVMIntEQ,
                                                  weft_binary_constant(b, LLVMAnd, other, low_bits),
                                                  wants_ones ? low_bits : 0));
}

/* Lanes that are not negative have one quotient if the first's remainder leaves room for all. */
static void check_quotient(struct weft_widener *w, struct ends x, LLVMValueRef divisor)
{
    const struct weft_builder *b = w->b;
    LLVMValueRef signs = weft_binary(b, LLVMOr, weft_binary(b, LLVMOr, x.first, x.last), divisor);
    weft_bail_out_unless(w, weft_compare_constant(b, LLVMIntSGE, signs, 0));
    LLVMValueRef remainder = weft_binary(b, LLVMURem, x.first, divisor);
    weft_bail_out_unless(
        w,
        weft_compare(b, LLVMIntULT, weft_binary_constant(b, LLVMAdd, remainder, x.span), divisor));
}

LLVMValueRef weft_test_speculation(struct weft_widener *w, LLVMValueRef value)
{
    const struct weft_builder *b = w->b;
    LLVMOpcode opcode = weft_opcode(value);
    int usual = weft_usual_outcome(w->along->request.subject.flow, value);
    if (usual >= 0) {
        LLVMValueRef lanes = weft_widen_varying(w, value);
        lanes = weft_narrow_mask(b, w->mask, usual ? LLVMBuildNot(b->ir, lanes, "") : lanes);
        weft_bail_out_unless(w, LLVMBuildNot(b->ir, weft_any(b, lanes), ""));
        return weft_integer(b->i1, usual);
    }
    if (opcode == LLVMICmp)
        return check_comparison(w, value);
    bool swapped = weft_is_uniform(w->along, LLVMGetOperand(value, 0));
    struct ends x = ends_of(w, LLVMGetOperand(value, swapped), LLVMTypeOf(value));
    LLVMValueRef other = weft_scalar(w, LLVMGetOperand(value, !swapped));
    switch (opcode) {
    case LLVMCall: check_limit(w, value, x, other); return weft_resize(b, x.first, b->i64, true);
    case LLVMLShr:
    case LLVMAShr:
        return check_same(w, weft_binary(b, opcode, x.first, other),
                          weft_binary(b, opcode, x.last, other));
    case LLVMAnd: check_bits(w, x, other, !weft_is_uniform(w->along, value)); break;
    case LLVMOr:
    case LLVMXor: check_bits(w, x, other, false); break;
    default:
        check_quotient(w, x, other);
        opcode = opcode == LLVMSDiv || opcode == LLVMUDiv ? LLVMUDiv : LLVMURem;
        break;
    }
    return weft_resize(b, weft_binary(b, opcode, x.first, other), b->i64, true);
}
