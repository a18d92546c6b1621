/* Widens loads and stores, by the tests and routes that plan/access.h gives. */
#include "compiler/emit/swaps.h"
#include "compiler/ir/origin.h"
#include "compiler/target/tuning.h"
#include "compiler/transform/transform.h"

#include <stdlib.h>

static bool is_load(const struct weft_transfer *t)
{
    return LLVMIsALoadInst(t->original);
}

static LLVMTypeRef lanes_type(const struct weft_transfer *t)
{
    return LLVMVectorType(t->element, t->w->width);
}

static bool is_packed(const struct weft_transfer *t)
{
    return t->element != weft_element_type(weft_accessed_type(t->original));
}

static void take_apart(struct weft_transfer *t, LLVMValueRef value)
{
    const struct weft_builder *b = t->w->b;
    LLVMTypeRef type = weft_accessed_type(t->original);
    if (!is_packed(t)) {
        for (unsigned i = 0; i < t->count; i++)
            t->parts[i] = weft_is_vector(type) ? weft_part(b, value, i) : value;
        return;
    }
    unsigned bits = 8 * weft_size_of(b, LLVMGetElementType(type)), each = 8 * t->size / bits;
    for (unsigned i = 0; i < LLVMGetVectorSize(type); i++) {
        /* An undefined element must not spoil those that it is packed with. */
        LLVMValueRef piece =
            LLVMBuildBitCast(b->ir, LLVMBuildFreeze(b->ir, weft_part(b, value, i), ""),
                             LLVMVectorType(weft_integer_type(b, bits), t->w->width), "");
        piece = weft_binary_constant(b, LLVMShl, weft_resize(b, piece, lanes_type(t), false),
                                     i % each * bits);
        t->parts[i / each] = i % each ? weft_binary(b, LLVMOr, t->parts[i / each], piece) : piece;
    }
}

static void take_stored_value(struct weft_transfer *t)
{
    take_apart(t, weft_wide(t->w, LLVMGetOperand(t->original, 0)));
    t->parts[0] = weft_swap_lanes(t, t->parts[0]);
}

static LLVMValueRef put_together(struct weft_transfer *t)
{
    const struct weft_builder *b = t->w->b;
    LLVMTypeRef type = weft_accessed_type(t->original);
    if (!is_load(t))
        return NULL;
    t->parts[0] = weft_swap_lanes(t, t->parts[0]);
    if (!weft_is_vector(type))
        return t->parts[0];
    LLVMValueRef value = LLVMGetPoison(weft_wide_type(type, t->w->width));
    unsigned bits = 8 * weft_size_of(b, LLVMGetElementType(type)), each = 8 * t->size / bits;
    for (unsigned i = 0; i < LLVMGetVectorSize(type); i++) {
        LLVMValueRef piece = t->parts[i / each];
        if (is_packed(t)) {
            piece = weft_resize(b, weft_binary_constant(b, LLVMLShr, piece, i % each * bits),
                                LLVMVectorType(weft_integer_type(b, bits), t->w->width), false);
            piece = LLVMBuildBitCast(b->ir, piece,
                                     LLVMVectorType(LLVMGetElementType(type), t->w->width), "");
        }
        value = weft_with_part(b, value, i, piece);
    }
    return value;
}

/* Inactive lanes read what the first active one does. */
static void redirect(struct weft_transfer *t)
{
    const struct weft_builder *b = t->w->b;
    LLVMValueRef offsets = t->addresses.offsets
                               ? t->addresses.offsets
                               : weft_steps(b->i32, t->w->width, t->addresses.stride);
    t->addresses.offsets =
        weft_blend(b, t->mask, offsets, weft_splat_first_active(b, t->mask, offsets));
}

/* A fourth byte on the next page might not be there, so such a lane reads one byte earlier. */
static void load_three_bytes(struct weft_transfer *t, enum weft_route route)
{
    const struct weft_builder *b = t->w->b;
    LLVMValueRef fourth =
        LLVMBuildPtrToInt(b->ir, weft_advance_by(b, t->addresses.base, 3), b->i32, "");
    fourth = weft_binary(b, LLVMAdd, t->addresses.offsets, weft_splat(b, fourth, t->w->width));
    LLVMValueRef is_last = weft_compare_constant(
        b, LLVMIntEQ, weft_binary_constant(b, LLVMAnd, fourth, WEFT_SMALLEST_PAGE - 1), 0);
    t->addresses.offsets =
        weft_select(b, is_last, weft_binary_constant(b, LLVMSub, t->addresses.offsets, 1),
                    t->addresses.offsets);
    weft_transfer(t, route);
    t->parts[0] =
        weft_select(b, is_last, weft_binary_constant(b, LLVMLShr, t->parts[0], 8), t->parts[0]);
}

static LLVMValueRef take_route(struct weft_transfer t, const struct weft_attempt *attempt)
{
    if (attempt->route == WEFT_EACH_LANE)
        return weft_repeat_per_lane(t.w, t.original);
    if (t.plan->offsets && weft_note(t.original, WEFT_AHEAD))
        weft_prefetch_ahead(&t, weft_note(t.original, WEFT_AHEAD));
    if (attempt->redirects)
        redirect(&t);
    t.mask = t.mask ? weft_swap_mask(&t, t.mask) : NULL;
    if (!is_load(&t))
        take_stored_value(&t);
    if (t.plan->is_triple && is_load(&t) && attempt->route >= WEFT_SINGLY)
        load_three_bytes(&t, attempt->route);
    else
        weft_transfer(&t, attempt->route);
    return put_together(&t);
}

static LLVMValueRef test_masked_run(struct weft_transfer *t)
{
    struct weft_access *run = WEFT_NEW(struct weft_access, 1);
    *run = *t->plan;
    weft_set_stride(run, weft_run_stride(run), t->w->width);
    t->plan = run;
    return weft_test_stride(t->w, weft_address_of(t->original), &t->addresses);
}

static LLVMValueRef test_run(struct weft_transfer *t)
{
    const struct weft_builder *b = t->w->b;
    LLVMValueRef holds = test_masked_run(t), mask = t->mask;
    t->mask = NULL;
    return mask ? weft_binary(b, LLVMAnd, holds, weft_all(b, mask)) : holds;
}

/* Some lane is active, so a load from a buffer cannot fault while it keeps to one page. */
static LLVMValueRef test_cannot_fault(struct weft_transfer *t)
{
    const struct weft_builder *b = t->w->b;
    LLVMValueRef all = weft_all(b, t->mask);
    LLVMValueRef object = weft_origin_of(weft_address_of(t->original)).object;
    t->mask = NULL;
    if (!is_load(t) || !t->plan->offsets || !object ||
        !(LLVMIsAArgument(object) || weft_is_declared(object, WEFT_ORIGIN_PIXELS)))
        return all;
    int64_t lowest = 0, highest = 0;
    for (unsigned lane = 0; lane < t->w->width; lane++) {
        lowest = t->plan->offsets[lane] < lowest ? t->plan->offsets[lane] : lowest;
        highest = t->plan->offsets[lane] > highest ? t->plan->offsets[lane] : highest;
    }
    int64_t bytes = highest - lowest + weft_run_stride(t->plan);
    if (bytes > WEFT_SMALLEST_PAGE / 4)
        return all;
    LLVMValueRef first =
        LLVMBuildPtrToInt(b->ir, weft_advance_by(b, t->addresses.base, lowest), b->i64, "");
    LLVMValueRef in_page = weft_binary_constant(b, LLVMAnd, first, WEFT_SMALLEST_PAGE - 1);
    return weft_binary(b, LLVMOr, all,
                       weft_compare_constant(b, LLVMIntULE, in_page, WEFT_SMALLEST_PAGE - bytes));
}

/* Each test changes the transfer to what it is if the test holds. */
static LLVMValueRef (*const tests[])(struct weft_transfer *) = {
    [WEFT_IS_RUN] = test_run,
    [WEFT_IS_MASKED_RUN] = test_masked_run,
    [WEFT_IS_SWAPPED_RUN] = weft_test_swapped_lanes,
    [WEFT_FITS_WINDOW] = weft_test_window,
    [WEFT_FITS_TWO_ROWS] = weft_test_two_rows,
    [WEFT_CANNOT_FAULT] = test_cannot_fault,
};

static LLVMValueRef make_attempts(struct weft_transfer t, const struct weft_attempt *attempt)
{
    const struct weft_builder *b = t.w->b;
    if (attempt->test == WEFT_NO_TEST)
        return take_route(t, attempt);
    struct weft_transfer tested = t;
    LLVMValueRef holds = tests[attempt->test](&tested);
    LLVMBasicBlockRef paths[] = {weft_new_block(b, ""), weft_new_block(b, "")},
                      after = weft_new_block(b, "");
    weft_expect_taken(b, LLVMBuildCondBr(b->ir, holds, paths[0], paths[1]));
    LLVMValueRef result =
        is_load(&t) ? weft_new_variable(b, weft_wide_type(LLVMTypeOf(t.original), t.w->width))
                    : NULL;
    for (int i = 0; i < 2; i++) {
        LLVMPositionBuilderAtEnd(b->ir, paths[i]);
        LLVMValueRef value = i ? make_attempts(t, attempt + 1) : take_route(tested, attempt);
        if (result)
            weft_store(b, value, result, LLVMGetAlignment(result));
        LLVMBuildBr(b->ir, after);
    }
    LLVMPositionBuilderAtEnd(b->ir, after);
    return result ? weft_read(b, result) : NULL;
}

/* All lanes store to one address, so only the last active one's value stays. */
static void store_last_lane(struct weft_widener *w, LLVMValueRef store)
{
    const struct weft_builder *b = w->b;
    LLVMValueRef value = LLVMGetOperand(store, 0), lane = weft_integer(b->i64, w->width - 1);
    if (w->mask) {
        LLVMValueRef bits = weft_resize(b, weft_mask_bits(b, w->mask), b->i64, false);
        lane = weft_binary_constant(
            b, LLVMXor, weft_binary_intrinsic(b, "llvm.ctlz", bits, weft_integer(b->i1, 1)), 63);
    }
    weft_clone(w, store,
               (LLVMValueRef[]){weft_lane(b, weft_wide(w, value), LLVMTypeOf(value), lane),
                                weft_scalar(w, weft_address_of(store))});
}

LLVMValueRef weft_widen_access(struct weft_widener *w, LLVMValueRef access)
{
    struct weft_access plan =
        weft_plan_access(&(struct weft_lanes){w->machine, w->along, w->choices, .masked = w->mask,
                                              .density = WEFT_GUARD_PASSED},
                         access);
    if (plan.attempts[0].route == WEFT_LAST_LANE) {
        store_last_lane(w, access);
        return NULL;
    }
    struct weft_transfer t = {.w = w,
                              .original = access,
                              .plan = &plan,
                              .element = plan.element,
                              .size = plan.size,
                              .count = plan.count,
                              .mask = w->mask};
    t.addresses = plan.addressing == WEFT_PATTERNED
                      ? weft_patterned_addresses(w, weft_address_of(access), plan.offsets)
                      : weft_addresses_of(w, weft_address_of(access));
    if (plan.stride)
        t.addresses = (struct weft_addresses){.base = t.addresses.base, .stride = plan.stride};
    return make_attempts(t, plan.attempts);
}
