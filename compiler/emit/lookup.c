/* Loads scattered elements by permuting the few registers' worth of memory that holds them all. The
 * CPU permutes words, so a narrower element is then shifted out of its word. */
#include "compiler/emit/transfer.h"
#include "compiler/ir/origin.h"
#include "compiler/target/tuning.h"

static unsigned words_in_register(const struct weft_transfer *t)
{
    return t->w->machine->vector_bytes / sizeof(int32_t);
}

/* The picks wrap round at the next power of two. */
static LLVMValueRef permute(const struct weft_transfer *t, const LLVMValueRef *registers,
                            unsigned count, LLVMValueRef picks)
{
    const struct weft_builder *b = t->w->b;
    if (t->w->machine->mask_registers && count <= 2)
        return weft_call_intrinsic(b, "llvm.x86.avx512.vpermi2var.d.512", NULL,
                                   (LLVMValueRef[]){registers[0], picks, registers[count - 1]}, 3);
    if (count == 1)
        return weft_call_intrinsic(b, "llvm.x86.avx2.permd", NULL,
                                   (LLVMValueRef[]){registers[0], picks}, 2);
    unsigned half = 1U << (31 - __builtin_clz(count - 1));
    LLVMValueRef is_low = weft_compare_constant(
        b, LLVMIntEQ, weft_binary_constant(b, LLVMAnd, picks, (int64_t)half * words_in_register(t)),
        0);
    return weft_select(b, is_low, permute(t, registers, half, picks),
                       permute(t, registers + half, count - half, picks));
}

static LLVMValueRef look_up(const struct weft_transfer *t, const LLVMValueRef *registers,
                            unsigned count, LLVMValueRef offsets)
{
    const struct weft_builder *b = t->w->b;
    LLVMValueRef picks = weft_binary_constant(b, LLVMLShr, offsets, 2);
    LLVMValueRef words = permute(t, registers, count, picks);
    LLVMValueRef shift =
        weft_binary_constant(b, LLVMShl, weft_binary_constant(b, LLVMAnd, offsets, 3), 3);
    LLVMTypeRef type = LLVMTypeOf(words);
    if (t->plan->is_triple)
        return weft_call_intrinsic(
            b, "llvm.fshr", (LLVMTypeRef[]){type, NULL},
            (LLVMValueRef[]){
                permute(t, registers, count, weft_binary_constant(b, LLVMAdd, picks, 1)), words,
                shift},
            3);
    if (t->size < 4)
        words = weft_resize(b, weft_binary(b, LLVMLShr, words, shift),
                            LLVMVectorType(weft_integer_type(b, 8 * t->size), words_in_register(t)),
                            false);
    return LLVMBuildBitCast(b->ir, words, LLVMVectorType(t->element, words_in_register(t)), "");
}

/* No more than `bytes` are read. */
static LLVMValueRef load_register(const struct weft_transfer *t, LLVMValueRef start, int64_t at,
                                  int64_t bytes)
{
    const struct weft_builder *b = t->w->b;
    int size = (int)t->w->machine->vector_bytes, length = bytes < size ? (int)bytes : size;
    LLVMValueRef loaded = weft_with_alias_tag(
        t, weft_load(b, LLVMVectorType(b->i8, length), weft_advance_by(b, start, at), 1));
    int picks[WEFT_MOST_LANES];
    for (int i = 0; i < size; i++)
        picks[i] = i < length ? i : 0;
    return LLVMBuildBitCast(b->ir, weft_shuffle(b, loaded, NULL, picks, size),
                            LLVMVectorType(b->i32, words_in_register(t)), "");
}

void weft_load_table(struct weft_transfer *t)
{
    const struct weft_builder *b = t->w->b;
    unsigned width = t->w->width, each = words_in_register(t), count = 0;
    LLVMValueRef table = weft_origin_of(weft_address_of(t->original)).object;
    LLVMValueRef registers[WEFT_MOST_TABLE_REGISTERS] = {0}, results[WEFT_MOST_LANES];
    for (int64_t at = 0; at < t->plan->table_bytes; at += t->w->machine->vector_bytes)
        registers[count++] = load_register(t, table, at, t->plan->table_bytes - at);
    LLVMValueRef start =
        weft_binary(b, LLVMSub, LLVMBuildPtrToInt(b->ir, t->addresses.base, b->i32, ""),
                    LLVMBuildPtrToInt(b->ir, table, b->i32, ""));
    LLVMValueRef offsets = weft_binary(b, LLVMAdd, LLVMBuildFreeze(b->ir, t->addresses.offsets, ""),
                                       weft_splat(b, start, width));
    for (unsigned part = 0; part < t->count; part++) {
        for (unsigned i = 0; i < width / each; i++)
            results[i] = look_up(
                t, registers, count,
                weft_binary_constant(b, LLVMAdd, weft_slice(b, offsets, (int)(i * each), 1, each),
                                     part * t->size));
        t->parts[part] = weft_concatenate(b, results, width / each);
    }
}

static LLVMValueRef is_in_one_page(const struct weft_transfer *t, LLVMValueRef start, int64_t bytes)
{
    const struct weft_builder *b = t->w->b;
    LLVMValueRef in_page = weft_binary_constant(
        b, LLVMAnd, LLVMBuildPtrToInt(b->ir, start, b->i64, ""), WEFT_SMALLEST_PAGE - 1);
    return weft_compare_constant(b, LLVMIntULE, in_page,
                                 WEFT_SMALLEST_PAGE - bytes - (t->count - 1) * t->size);
}

/* Inactive lanes take the first active one's. */
static LLVMValueRef active_offsets(const struct weft_transfer *t)
{
    const struct weft_builder *b = t->w->b;
    LLVMValueRef offsets = LLVMBuildFreeze(b->ir, t->addresses.offsets, "");
    if (!t->mask)
        return offsets;
    return weft_blend(b, t->mask, offsets, weft_splat_first_active(b, t->mask, offsets));
}

static LLVMValueRef lie_within(const struct weft_transfer *t, LLVMValueRef offsets, int64_t bytes)
{
    const struct weft_builder *b = t->w->b;
    return t->plan->is_triple
               ? weft_compare_constant(b, LLVMIntULE, offsets, bytes - 3)
               : weft_compare_constant(
                     b, LLVMIntEQ, weft_binary_constant(b, LLVMAnd, offsets, ~(bytes - t->size)),
                     0);
}

/* Each register's window is two registers long, and starts a little before its first lane. It must
 * lie in that lane's page. */
LLVMValueRef weft_test_window(struct weft_transfer *t)
{
    const struct weft_builder *b = t->w->b;
    unsigned width = t->w->width, each = words_in_register(t);
    int64_t size = t->w->machine->vector_bytes, lead = size / 4;
    LLVMValueRef offsets = active_offsets(t), within[WEFT_MOST_LANES];
    LLVMValueRef fits = weft_integer(b->i1, 1);
    for (unsigned i = 0; i < width / each; i++) {
        LLVMValueRef start =
            weft_binary_constant(b, LLVMSub, weft_part(b, offsets, i * each), lead);
        within[i] = weft_binary(b, LLVMSub, weft_slice(b, offsets, (int)(i * each), 1, each),
                                weft_splat(b, start, each));
        t->halves[i][0] = weft_advance(b, t->addresses.base, start);
        t->halves[i][1] = weft_advance_by(b, t->halves[i][0], size);
        fits = weft_binary(b, LLVMAnd, fits, is_in_one_page(t, t->halves[i][0], 2 * size));
    }
    t->addresses.offsets = weft_concatenate(b, within, width / each);
    return weft_binary(b, LLVMAnd, fits,
                       weft_all(b, lie_within(t, t->addresses.offsets, 2 * size)));
}

/* One half of the window starts with the first lane, and the other ends with the last. */
LLVMValueRef weft_test_two_rows(struct weft_transfer *t)
{
    const struct weft_builder *b = t->w->b;
    unsigned width = t->w->width, each = words_in_register(t);
    int64_t size = t->w->machine->vector_bytes;
    LLVMValueRef offsets = active_offsets(t), within[WEFT_MOST_LANES];
    LLVMValueRef fits = weft_integer(b->i1, 1);
    for (unsigned i = 0; i < width / each; i++) {
        LLVMValueRef own = weft_slice(b, offsets, (int)(i * each), 1, each), from[2], is_in[2];
        for (unsigned half = 0; half < 2; half++) {
            LLVMValueRef start = weft_binary_constant(
                b, LLVMSub, weft_part(b, own, half * (each - 1)), half * (size - t->size));
            t->halves[i][half] = weft_advance(b, t->addresses.base, start);
            fits = weft_binary(b, LLVMAnd, fits, is_in_one_page(t, t->halves[i][half], size));
            from[half] = weft_binary(b, LLVMSub, own, weft_splat(b, start, each));
            is_in[half] = lie_within(t, from[half], size);
        }
        within[i] =
            weft_select(b, is_in[0], from[0], weft_binary_constant(b, LLVMAdd, from[1], size));
        fits =
            weft_binary(b, LLVMAnd, fits, weft_all(b, weft_binary(b, LLVMOr, is_in[0], is_in[1])));
    }
    t->addresses.offsets = weft_concatenate(b, within, width / each);
    return fits;
}

void weft_load_window(struct weft_transfer *t)
{
    const struct weft_builder *b = t->w->b;
    unsigned width = t->w->width, each = words_in_register(t);
    int64_t size = t->w->machine->vector_bytes;
    for (unsigned part = 0; part < t->count; part++) {
        LLVMValueRef results[WEFT_MOST_LANES];
        for (unsigned i = 0; i < width / each; i++) {
            LLVMValueRef registers[] = {load_register(t, t->halves[i][0], part * t->size, size),
                                        load_register(t, t->halves[i][1], part * t->size, size)};
            results[i] = look_up(t, registers, 2,
                                 weft_slice(b, t->addresses.offsets, (int)(i * each), 1, each));
        }
        t->parts[part] = weft_concatenate(b, results, width / each);
    }
}
