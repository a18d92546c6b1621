/* Accesses whole runs of memory, and permutes their elements into the lanes or out of them. */
#include "compiler/emit/transfer.h"
#include "compiler/plan/windows.h"
#include "compiler/target/tuning.h"

static int64_t position_of(const struct weft_transfer *t, unsigned lane, unsigned part)
{
    return t->plan->offsets[lane] / t->size + part;
}

/* Gives `sofar` those of its lanes, from `first` on, that the window holds. */
static LLVMValueRef take_from_window(const struct weft_transfer *t, LLVMValueRef sofar,
                                     unsigned first, unsigned part,
                                     const struct weft_window *window, LLVMValueRef run)
{
    const struct weft_builder *b = t->w->b;
    unsigned lanes = LLVMGetVectorSize(LLVMTypeOf(sofar));
    int picks[WEFT_MOST_LANES], blend[WEFT_MOST_LANES];
    bool any = false;
    for (unsigned lane = 0; lane < lanes; lane++) {
        int64_t within = position_of(t, first + lane, part) - window->start;
        bool is_inside = within >= 0 && within < window->length;
        picks[lane] = is_inside ? (int)within : -1;
        blend[lane] = (int)(is_inside ? lanes + lane : lane);
        any |= is_inside;
    }
    return any ? weft_shuffle(b, sofar, weft_shuffle(b, run, NULL, picks, lanes), blend, lanes)
               : sofar;
}

void weft_load_permuted(struct weft_transfer *t)
{
    unsigned width = t->w->width, each = weft_lanes_in_register(t->w->machine, t->plan, width);
    LLVMValueRef registers[WEFT_MOST_PARTS][WEFT_MOST_LANES];
    for (unsigned first = 0; first < width; first += each) {
        struct weft_list windows = weft_find_windows(t->w->machine, t->plan, width, first, true);
        for (unsigned part = 0; part < t->count; part++)
            registers[part][first / each] = LLVMGetPoison(LLVMVectorType(t->element, each));
        for (size_t i = 0; i < windows.count; i++) {
            const struct weft_window *window = windows.items[i];
            LLVMValueRef run = weft_load_run(t, t->addresses.base, window->start, window->length);
            for (unsigned part = 0; part < t->count; part++)
                registers[part][first / each] =
                    take_from_window(t, registers[part][first / each], first, part, window, run);
        }
    }
    for (unsigned part = 0; part < t->count; part++)
        t->parts[part] = weft_concatenate(t->w->b, registers[part], width / each);
}

/* Where lanes store to one place, the last one's value stays. */
static void store_window(const struct weft_transfer *t, unsigned first, unsigned lanes,
                         const struct weft_window *window, LLVMValueRef all_parts)
{
    int picks[WEFT_MOST_LANES];
    for (unsigned lane = 0; lane < lanes; lane++) {
        for (unsigned part = 0; part < t->count; part++) {
            int64_t within = position_of(t, first + lane, part) - window->start;
            if (within >= 0 && within < window->length)
                picks[within] = (int)(part * lanes + lane);
        }
    }
    weft_store_run(t, t->addresses.base, window->start,
                   weft_shuffle(t->w->b, all_parts, NULL, picks, window->length));
}

void weft_store_permuted(struct weft_transfer *t)
{
    unsigned width = t->w->width, each = weft_lanes_in_register(t->w->machine, t->plan, width);
    for (unsigned first = 0; first < width; first += each) {
        LLVMValueRef parts[WEFT_MOST_PARTS];
        unsigned count = 0;
        for (; count < t->count || count & (count - 1); count++)
            parts[count] = weft_slice(t->w->b, t->parts[count % t->count], (int)first, 1, each);
        LLVMValueRef all_parts = weft_concatenate(t->w->b, parts, count);
        struct weft_list windows = weft_find_windows(t->w->machine, t->plan, width, first, false);
        for (size_t i = 0; i < windows.count; i++)
            store_window(t, first, each, windows.items[i], all_parts);
    }
}

/* Each register's window is two registers long, and starts a little before its first lane. It must
 * lie in that lane's page. */
LLVMValueRef weft_test_window(struct weft_transfer *t)
{
    const struct weft_builder *b = t->w->b;
    unsigned width = t->w->width, each = t->w->machine->vector_bytes / t->size;
    int64_t bytes = 2 * t->w->machine->vector_bytes, lead = bytes / 8;
    LLVMValueRef offsets = LLVMBuildFreeze(b->ir, t->addresses.offsets, ""),
                 within[WEFT_MOST_LANES];
    if (t->mask) {
        LLVMValueRef active = weft_lowest_bit(b, weft_mask_bits(b, t->mask));
        offsets =
            weft_blend(b, t->mask, offsets,
                       weft_splat(b, LLVMBuildExtractElement(b->ir, offsets, active, ""), width));
    }
    LLVMValueRef is_safe = weft_integer(b->i1, 1);
    for (unsigned i = 0; i < width / each; i++) {
        LLVMValueRef start =
            weft_binary_constant(b, LLVMSub, weft_part(b, offsets, i * each), lead);
        within[i] = weft_binary(b, LLVMSub, weft_slice(b, offsets, (int)(i * each), 1, each),
                                weft_splat(b, start, each));
        t->starts[i] = weft_advance(b, t->addresses.base, start);
        LLVMValueRef in_page = weft_binary_constant(
            b, LLVMAnd, LLVMBuildPtrToInt(b->ir, t->starts[i], b->i64, ""), WEFT_SMALLEST_PAGE - 1);
        is_safe = weft_binary(
            b, LLVMAnd,
            weft_compare_constant(b, LLVMIntULE, in_page,
                                  WEFT_SMALLEST_PAGE - bytes - (t->count - 1) * t->size),
            is_safe);
    }
    t->addresses.offsets = weft_concatenate(b, within, width / each);
    LLVMValueRef strays =
        weft_binary_constant(b, LLVMAnd, t->addresses.offsets, ~(bytes - t->size));
    return weft_binary(b, LLVMAnd, is_safe,
                       weft_all(b, weft_compare_constant(b, LLVMIntEQ, strays, 0)));
}

static LLVMValueRef permute_two(const struct weft_transfer *t, LLVMValueRef *runs,
                                LLVMValueRef picks)
{
    const struct weft_builder *b = t->w->b;
    if (t->w->machine->mask_registers)
        return weft_call_intrinsic(b, "llvm.x86.avx512.vpermi2var.d.512", NULL,
                                   (LLVMValueRef[]){runs[0], picks, runs[1]}, 3);
    for (int i = 0; i < 2; i++)
        runs[i] = weft_call_intrinsic(b, "llvm.x86.avx2.permd", NULL,
                                      (LLVMValueRef[]){runs[i], picks}, 2);
    return weft_select(
        b, weft_compare_constant(b, LLVMIntSLT, picks, LLVMGetVectorSize(LLVMTypeOf(picks))),
        runs[0], runs[1]);
}

void weft_load_window(struct weft_transfer *t)
{
    const struct weft_builder *b = t->w->b;
    unsigned width = t->w->width, each = t->w->machine->vector_bytes / t->size;
    LLVMValueRef picks = weft_binary_constant(b, LLVMLShr, t->addresses.offsets, 2);
    for (unsigned part = 0; part < t->count; part++) {
        LLVMValueRef registers[WEFT_MOST_LANES];
        for (unsigned i = 0; i < width / each; i++) {
            LLVMValueRef runs[2];
            for (unsigned half = 0; half < 2; half++)
                runs[half] = LLVMBuildBitCast(
                    b->ir, weft_load_run(t, t->starts[i], part + half * each, each),
                    LLVMVectorType(b->i32, each), "");
            registers[i] = permute_two(t, runs, weft_slice(b, picks, (int)(i * each), 1, each));
        }
        t->parts[part] = LLVMBuildBitCast(b->ir, weft_concatenate(b, registers, width / each),
                                          LLVMVectorType(t->element, width), "");
    }
}
