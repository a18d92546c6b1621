/* Widens loads and stores. An inactive lane touches nothing that could fault or that another
 * thread could see; where the CPU has no cheap mask, a test picks the path for all lanes. */
#include "compiler/emit/swaps.h"
#include "compiler/ir/origin.h"

#include <stdlib.h>

enum { CACHE_LINE = 64, SMALLEST_PAGE = 4096 };

static bool is_load(const struct weft_transfer *t)
{
    return LLVMIsALoadInst(t->original);
}

static LLVMTypeRef lanes_type(const struct weft_transfer *t)
{
    return LLVMVectorType(t->element, t->w->width);
}

/* A few narrow elements go as one integer, which then needs shifts instead of shuffles. */
static bool is_packed(const struct weft_transfer *t)
{
    return t->element != weft_element_type(weft_accessed_type(t->original));
}

static bool describe(struct weft_transfer *t)
{
    const struct weft_builder *b = t->w->b;
    LLVMTypeRef type = weft_accessed_type(t->original);
    t->element = weft_element_type(type);
    t->count = weft_is_vector(type) ? LLVMGetVectorSize(type) : 1;
    t->size = (int64_t)weft_size_of(b, t->element);
    if (weft_part_count(t->element) || t->count > WEFT_MOST_PARTS || !t->size || t->size > 8 ||
        LLVMSizeOfTypeInBits(b->layout, t->element) != 8 * (uint64_t)t->size)
        return false;
    t->addresses = weft_addresses_of(t->w, weft_address_of(t->original));
    int64_t bytes = t->size * t->count;
    if (t->count > 1 && t->size < 4 && !weft_is_contiguous(t) && (bytes == 2 || bytes % 4 == 0)) {
        t->size = bytes == 2 ? 2 : 4;
        t->count = bytes / t->size;
        t->element = weft_integer_type(b, 8 * t->size);
    }
    return true;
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
    unsigned each = LLVMGetVectorSize(type) / t->count, bits = 8 * t->size / each;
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
    unsigned each = LLVMGetVectorSize(type) / t->count, bits = 8 * t->size / each;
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

static LLVMValueRef access_all_lanes(struct weft_transfer t)
{
    if (is_load(&t)) {
        weft_load_all_lanes(&t);
    } else {
        take_stored_value(&t);
        weft_store_all_lanes(&t);
    }
    return put_together(&t);
}

/* On AMD's CPUs a masked access that misses the cache starts no prefetching, and holds up the next.
 */
static void fetch_lines(const struct weft_transfer *t)
{
    const struct weft_builder *b = t->w->b;
    LLVMValueRef address = t->addresses.base;
    for (int64_t at = 0; at < t->size * t->w->width; at += CACHE_LINE)
        weft_call_intrinsic(b, "llvm.prefetch", (LLVMTypeRef[]){LLVMTypeOf(address), NULL},
                            (LLVMValueRef[]){weft_advance_by(b, address, at),
                                             weft_integer(b->i32, 0), weft_integer(b->i32, 3),
                                             weft_integer(b->i32, 1)},
                            4);
}

static LLVMValueRef access_with_mask(struct weft_transfer t)
{
    const struct weft_builder *b = t.w->b;
    LLVMValueRef address = t.addresses.base, mask = weft_swap_mask(&t, t.w->mask);
    LLVMTypeRef overloads[] = {lanes_type(&t), LLVMTypeOf(address), NULL};
    if (!t.w->job->machine->mask_registers)
        fetch_lines(&t);
    if (!is_load(&t)) {
        take_stored_value(&t);
        weft_like_original(&t, weft_call_intrinsic(b, "llvm.masked.store", overloads,
                                                   (LLVMValueRef[]){t.parts[0], address, mask}, 3));
        return NULL;
    }
    for (unsigned i = 0; i < t.count; i++)
        t.parts[i] = weft_like_original(
            &t, weft_call_intrinsic(b, "llvm.masked.load", overloads,
                                    (LLVMValueRef[]){weft_advance_by(b, address, i * t.size), mask,
                                                     LLVMConstNull(lanes_type(&t))},
                                    3));
    return put_together(&t);
}

/* It may reach into a neighbouring variable, so it has no alias information. */
static void store_by_rewriting(struct weft_transfer t)
{
    const struct weft_builder *b = t.w->b;
    take_stored_value(&t);
    LLVMValueRef old = weft_load(b, lanes_type(&t), t.addresses.base, 1);
    weft_store(b, weft_blend(b, t.w->mask, t.parts[0], old), t.addresses.base, 1);
}

/* Inactive lanes read what the first active one does. */
static LLVMValueRef load_through_active_lane(struct weft_transfer t)
{
    const struct weft_builder *b = t.w->b;
    LLVMValueRef offsets = t.addresses.offsets;
    LLVMValueRef safe = LLVMBuildExtractElement(
        b->ir, offsets, weft_lowest_bit(b, weft_mask_bits(b, t.w->mask)), "");
    t.addresses.offsets = weft_blend(b, t.w->mask, offsets, weft_splat(b, safe, t.w->width));
    return access_all_lanes(t);
}

static bool can_mask(const struct weft_transfer *t)
{
    const struct weft_machine *machine = t->w->job->machine;
    return weft_is_contiguous(t) &&
           (machine->mask_registers || (machine->masked_access && t->size >= 4));
}

/* What works for any lanes and addresses. */
static LLVMValueRef access_any_lanes(struct weft_transfer t)
{
    const struct weft_machine *machine = t.w->job->machine;
    if (can_mask(&t))
        return access_with_mask(t);
    if (is_load(&t) && machine->gather && t.size >= 4 && t.count <= 2) {
        weft_gather(&t, t.w->mask);
        return put_together(&t);
    }
    if (!is_load(&t) && machine->mask_registers && t.size >= 4 && t.count == 1) {
        take_stored_value(&t);
        weft_scatter(&t, t.w->mask);
        return NULL;
    }
    if (is_load(&t) && t.addresses.offsets)
        return t.w->mask ? load_through_active_lane(t) : access_all_lanes(t);
    return weft_repeat_per_lane(t.w, t.original);
}

struct path {
    LLVMValueRef (*access)(struct weft_transfer);
    struct weft_transfer t;
};

static LLVMValueRef choose_at_run_time(LLVMValueRef condition, struct path usual,
                                       struct path otherwise)
{
    const struct weft_builder *b = usual.t.w->b;
    LLVMBasicBlockRef paths[] = {weft_new_block(b, ""), weft_new_block(b, "")},
                      after = weft_new_block(b, "");
    weft_expect_taken(b, LLVMBuildCondBr(b->ir, condition, paths[0], paths[1]));
    LLVMValueRef result =
        is_load(&usual.t)
            ? weft_new_variable(b, weft_wide_type(LLVMTypeOf(usual.t.original), usual.t.w->width))
            : NULL;
    for (int i = 0; i < 2; i++) {
        weft_build_in(b, paths[i]);
        LLVMValueRef value = i ? otherwise.access(otherwise.t) : usual.access(usual.t);
        if (result)
            weft_store(b, value, result, LLVMGetAlignment(result));
        LLVMBuildBr(b->ir, after);
    }
    weft_build_in(b, after);
    return result ? weft_read(b, result) : NULL;
}

static bool may_swap(const struct weft_transfer *t)
{
    return t->addresses.base && t->addresses.offsets &&
           weft_may_swap_lanes(t->w->job->machine, t->w->along, t->original, t->w->mask);
}

static LLVMValueRef test_swaps(struct weft_transfer t)
{
    struct weft_transfer run = t;
    LLVMValueRef is_run = weft_test_swapped_lanes(&run);
    return choose_at_run_time(is_run,
                              (struct path){t.w->mask ? access_with_mask : access_all_lanes, run},
                              (struct path){access_any_lanes, t});
}

static LLVMValueRef test_stride(struct weft_transfer t, int64_t stride)
{
    struct weft_widener *w = t.w;
    const struct weft_builder *b = w->b;
    struct weft_transfer usual = t;
    usual.addresses.offsets = LLVMBuildFreeze(b->ir, t.addresses.offsets, "");
    LLVMValueRef offsets = usual.addresses.offsets;
    if (!t.addresses.base)
        offsets = LLVMBuildPtrToInt(b->ir, offsets, LLVMVectorType(b->i64, w->width), "");
    LLVMValueRef expected =
        weft_binary(b, LLVMAdd, weft_slice(b, offsets, 0, 0, w->width),
                    weft_steps(LLVMGetElementType(LLVMTypeOf(offsets)), w->width, stride));
    LLVMValueRef agree =
        weft_narrow_mask(b, w->mask, weft_compare(b, LLVMIntEQ, offsets, expected));
    usual.addresses = (struct weft_addresses){
        .base = weft_lane_address(w, usual.addresses, weft_integer(b->i64, 0)), .stride = stride};
    return choose_at_run_time(weft_all(b, agree), (struct path){access_all_lanes, usual},
                              (struct path){may_swap(&t) ? test_swaps : access_any_lanes, t});
}

/* Some lane is active, so a load from a buffer cannot fault while it keeps to one page. */
static LLVMValueRef is_safe_for_all_lanes(const struct weft_transfer *t)
{
    const struct weft_builder *b = t->w->b;
    LLVMValueRef all = weft_all(b, t->w->mask);
    LLVMValueRef object = weft_origin_of(weft_address_of(t->original)).object;
    int64_t reach = t->addresses.stride * (t->w->width - 1);
    int64_t bytes = llabs(reach) + t->size * t->count;
    if (!is_load(t) || t->addresses.offsets || bytes > SMALLEST_PAGE / 4 || !object ||
        !LLVMIsAArgument(object))
        return all;
    LLVMValueRef first = LLVMBuildPtrToInt(
        b->ir, weft_advance_by(b, t->addresses.base, reach < 0 ? reach : 0), b->i64, "");
    LLVMValueRef in_page = weft_binary_constant(b, LLVMAnd, first, SMALLEST_PAGE - 1);
    return weft_binary(b, LLVMOr, all,
                       weft_compare_constant(b, LLVMIntULE, in_page, SMALLEST_PAGE - bytes));
}

/* Of all the lanes' values, the last would be the one left. */
static void store_last_lane(struct weft_widener *w, LLVMValueRef store)
{
    const struct weft_builder *b = w->b;
    LLVMValueRef value = LLVMGetOperand(store, 0), lane = weft_integer(b->i64, w->width - 1);
    if (w->mask) {
        LLVMValueRef bits = weft_resize(b, weft_mask_bits(b, w->mask), b->i64, false);
        lane = weft_binary_constant(
            b, LLVMXor, weft_binary_intrinsic(b, "llvm.ctlz", bits, weft_integer(b->i1, 1)), 63);
    }
    weft_copy(w, store,
              (LLVMValueRef[]){weft_lane(b, weft_wide(w, value), LLVMTypeOf(value), lane),
                               weft_scalar(w, weft_address_of(store))});
}

LLVMValueRef weft_widen_access(struct weft_widener *w, LLVMValueRef access)
{
    struct weft_transfer t = {.w = w, .original = access};
    struct weft_shape shape = weft_shape_of(w->along, weft_address_of(access));
    if (shape.kind == WEFT_UNIFORM && !is_load(&t)) {
        store_last_lane(w, access);
        return NULL;
    }
    if (!describe(&t))
        return weft_repeat_per_lane(w, access);
    if (shape.kind == WEFT_LIKELY && shape.stride == t.size * t.count)
        return test_stride(t, shape.stride);
    if (may_swap(&t))
        return test_swaps(t);
    if (t.addresses.offsets)
        weft_report(w, access, is_load(&t) ? "gather" : "scatter");
    if (!w->mask)
        return access_all_lanes(t);

    bool is_cheap = can_mask(&t) && (is_load(&t) || w->job->machine->mask_registers);
    if (weft_is_contiguous(&t) && weft_origin_of(weft_address_of(access)).owned) {
        if (is_load(&t))
            return access_all_lanes(t);
        store_by_rewriting(t);
        return NULL;
    }
    if (is_cheap || (t.addresses.offsets && (is_load(&t) || !weft_knows(w->job, WEFT_FACT_HOT))))
        return access_any_lanes(t);
    return choose_at_run_time(is_safe_for_all_lanes(&t), (struct path){access_all_lanes, t},
                              (struct path){access_any_lanes, t});
}
