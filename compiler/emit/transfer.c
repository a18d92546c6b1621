#include "compiler/emit/transfer.h"

#include "compiler/plan/windows.h"

#include <assert.h>

LLVMValueRef weft_with_alias_tag(const struct weft_transfer *t, LLVMValueRef access)
{
    weft_copy_alias_tag(t->original, access);
    return access;
}

LLVMValueRef weft_load_run(const struct weft_transfer *t, LLVMValueRef address, int64_t index,
                           unsigned length)
{
    const struct weft_builder *b = t->w->b;
    return weft_with_alias_tag(
        t, weft_load(b, length ? LLVMVectorType(t->element, length) : t->element,
                     weft_advance_by(b, address, index * t->size), 1));
}

void weft_store_run(const struct weft_transfer *t, LLVMValueRef address, int64_t index,
                    LLVMValueRef value)
{
    const struct weft_builder *b = t->w->b;
    weft_with_alias_tag(t, weft_store(b, value, weft_advance_by(b, address, index * t->size), 1));
}

/* Loading each offset back is quicker than taking it out of the register. LLVM would do that all
 * the same, if the store were not volatile. */
static void spill_offsets(struct weft_transfer *t)
{
    if (!t->addresses.base || !t->addresses.offsets || LLVMIsConstant(t->addresses.offsets))
        return;
    t->spilled = weft_new_variable(t->w->b, LLVMTypeOf(t->addresses.offsets));
    LLVMSetVolatile(
        weft_store(t->w->b, t->addresses.offsets, t->spilled, LLVMGetAlignment(t->spilled)), true);
}

static LLVMValueRef lane_address(const struct weft_transfer *t, unsigned lane)
{
    const struct weft_builder *b = t->w->b;
    if (!t->spilled)
        return weft_lane_address(t->w, t->addresses, weft_integer(b->i64, lane));
    LLVMValueRef offset = weft_load(b, b->i32, weft_advance_by(b, t->spilled, 4 * lane), 4);
    return weft_advance(b, t->addresses.base, offset);
}

/* Transposes each square block that `length` vectors form side by side. */
static void transpose(const struct weft_transfer *t, LLVMValueRef *rows, unsigned length)
{
    unsigned width = t->w->width;
    for (unsigned run = 1; run < length; run *= 2) {
        LLVMValueRef next[4];
        for (unsigned row = 0; row < length; row++) {
            /* Interleaves runs from the low or high halves of two rows, as unpack does. */
            unsigned first = run == 1 ? row & 2 : row / 2, second = first + run;
            int picks[WEFT_MOST_LANES];
            for (unsigned i = 0; i < width; i++) {
                unsigned within = i % length;
                picks[i] = (int)(i - within + row % 2 * length / 2 + within / (2 * run) * run +
                                 within % run + within / run % 2 * width);
            }
            next[row] = weft_shuffle(t->w->b, rows[first], rows[second], picks, width);
        }
        for (unsigned row = 0; row < length; row++)
            rows[row] = next[row];
    }
}

static void load_pieces(struct weft_transfer *t)
{
    unsigned length = WEFT_PIECE_BYTES / t->size;
    for (unsigned start = 0; start < t->count; start += length) {
        for (unsigned row = 0; row < length; row++) {
            LLVMValueRef pieces[WEFT_MOST_LANES];
            for (unsigned i = 0; i < t->w->width / length; i++)
                pieces[i] = weft_load_run(t, lane_address(t, i * length + row), start, length);
            t->parts[start + row] = weft_concatenate(t->w->b, pieces, t->w->width / length);
        }
        transpose(t, t->parts + start, length);
    }
}

static void store_pieces(struct weft_transfer *t)
{
    unsigned length = WEFT_PIECE_BYTES / t->size;
    for (unsigned start = 0; start < t->count; start += length)
        transpose(t, t->parts + start, length);
    for (unsigned lane = 0; lane < t->w->width; lane++)
        for (unsigned start = 0; start < t->count; start += length)
            weft_store_run(t, lane_address(t, lane), start,
                           weft_slice(t->w->b, t->parts[start + lane % length],
                                      (int)(lane - lane % length), 1, length));
}

/* Two loads cover all lanes; the second is moved back so as to end with the last lane's data. */
static void load_interleaved(struct weft_transfer *t)
{
    unsigned factor = t->addresses.stride / t->size;
    unsigned width = t->w->width, half = width * factor / 2, moved = factor - t->count;
    LLVMValueRef low = weft_load_run(t, t->addresses.base, 0, half),
                 high = weft_load_run(t, t->addresses.base, half - moved, half);
    for (unsigned part = 0; part < t->count; part++) {
        int picks[WEFT_MOST_LANES];
        for (unsigned lane = 0; lane < width; lane++)
            picks[lane] = (int)(lane * factor + part + (lane < width / 2 ? 0 : moved));
        t->parts[part] = weft_shuffle(t->w->b, low, high, picks, width);
    }
}

static void store_interleaved(struct weft_transfer *t)
{
    unsigned width = t->w->width, padded = t->count;
    for (; padded & (padded - 1); padded++)
        t->parts[padded] = t->parts[0];
    int picks[WEFT_MOST_LANES * WEFT_MOST_PARTS];
    for (unsigned i = 0; i < width * t->count; i++)
        picks[i] = (int)(i % t->count * width + i / t->count);
    weft_store_run(t, t->addresses.base, 0,
                   weft_shuffle(t->w->b, weft_concatenate(t->w->b, t->parts, padded), NULL, picks,
                                width * t->count));
}

static LLVMValueRef part_addresses(const struct weft_transfer *t, unsigned part)
{
    struct weft_addresses addresses = t->addresses;
    LLVMValueRef *moved = addresses.base ? &addresses.base : &addresses.offsets;
    *moved = weft_advance_by(t->w->b, *moved, part * t->size);
    return weft_all_addresses(t->w, addresses);
}

static LLVMValueRef mask_or_all(const struct weft_transfer *t)
{
    return t->mask ? t->mask : LLVMConstAllOnes(LLVMVectorType(t->w->b->i1, t->w->width));
}

static void gather(struct weft_transfer *t)
{
    LLVMTypeRef type = LLVMVectorType(t->element, t->w->width);
    for (unsigned part = 0; part < t->count; part++) {
        LLVMValueRef addresses = part_addresses(t, part);
        t->parts[part] = weft_with_alias_tag(
            t, weft_call_intrinsic(t->w->b, "llvm.masked.gather",
                                   (LLVMTypeRef[]){type, LLVMTypeOf(addresses), NULL},
                                   (LLVMValueRef[]){addresses, mask_or_all(t), LLVMConstNull(type)},
                                   3));
    }
}

static void scatter(struct weft_transfer *t)
{
    LLVMValueRef addresses = part_addresses(t, 0);
    weft_with_alias_tag(
        t,
        weft_call_intrinsic(t->w->b, "llvm.masked.scatter",
                            (LLVMTypeRef[]){LLVMTypeOf(t->parts[0]), LLVMTypeOf(addresses), NULL},
                            (LLVMValueRef[]){t->parts[0], addresses, mask_or_all(t)}, 3));
}

static void load_singly(struct weft_transfer *t)
{
    for (unsigned part = 0; part < t->count; part++)
        t->parts[part] = LLVMGetPoison(LLVMVectorType(t->element, t->w->width));
    for (unsigned lane = 0; lane < t->w->width; lane++) {
        LLVMValueRef address = lane_address(t, lane);
        for (unsigned part = 0; part < t->count; part++)
            t->parts[part] =
                weft_with_part(t->w->b, t->parts[part], lane, weft_load_run(t, address, part, 0));
    }
}

static void store_singly(struct weft_transfer *t)
{
    const struct weft_builder *b = t->w->b;
    for (unsigned lane = 0; lane < t->w->width; lane++) {
        LLVMValueRef address = lane_address(t, lane);
        for (unsigned part = 0; part < t->count; part++) {
            LLVMValueRef value = weft_part(b, t->parts[part], lane);
            weft_store_run(t, address, part,
                           t->plan->is_triple
                               ? weft_resize(b, value, weft_integer_type(b, 24), false)
                               : value);
        }
    }
}

static void load_triples(struct weft_transfer *t)
{
    const struct weft_builder *b = t->w->b;
    unsigned width = t->w->width, each = weft_lanes_in_register(t->w->machine, t->plan, width);
    int picks[4 * WEFT_MOST_LANES];
    for (unsigned i = 0; i < 4 * each; i++)
        picks[i] = (int)(i / 4 * 3 + (i % 4 < 3 ? i % 4 : 2));
    LLVMValueRef registers[WEFT_MOST_LANES];
    for (unsigned i = 0; i < width / each; i++) {
        LLVMValueRef bytes = weft_with_alias_tag(
            t, weft_load(b, LLVMVectorType(b->i8, 3 * each),
                         weft_advance_by(b, t->addresses.base, 3L * each * i), 1));
        registers[i] = LLVMBuildBitCast(b->ir, weft_shuffle(b, bytes, NULL, picks, 4 * each),
                                        LLVMVectorType(b->i32, each), "");
    }
    t->parts[0] = weft_concatenate(b, registers, width / each);
}

static void store_triples(struct weft_transfer *t)
{
    const struct weft_builder *b = t->w->b;
    unsigned width = t->w->width, each = weft_lanes_in_register(t->w->machine, t->plan, width);
    int picks[3 * WEFT_MOST_LANES];
    for (unsigned i = 0; i < 3 * each; i++)
        picks[i] = (int)(i / 3 * 4 + i % 3);
    for (unsigned first = 0; first < width; first += each) {
        LLVMValueRef bytes =
            LLVMBuildBitCast(b->ir, weft_slice(b, t->parts[0], (int)first, 1, each),
                             LLVMVectorType(b->i8, 4 * each), "");
        weft_store_run(t, weft_advance_by(b, t->addresses.base, 3L * first), 0,
                       weft_shuffle(b, bytes, NULL, picks, 3 * each));
    }
}

/* A register at a time. LLVM would split a wider access itself, but from the end backwards, and
 * prefetchers then lose the stream. */
static void load_contiguous(struct weft_transfer *t)
{
    unsigned width = t->w->width, each = weft_lanes_in_register(t->w->machine, t->plan, width);
    for (unsigned part = 0; part < t->count; part++) {
        LLVMValueRef registers[WEFT_MOST_LANES];
        for (unsigned first = 0; first < width; first += each)
            registers[first / each] = weft_load_run(t, t->addresses.base, part + first, each);
        t->parts[part] = weft_concatenate(t->w->b, registers, width / each);
    }
}

static void store_contiguous(struct weft_transfer *t)
{
    unsigned width = t->w->width, each = weft_lanes_in_register(t->w->machine, t->plan, width);
    for (unsigned first = 0; first < width; first += each)
        weft_store_run(t, t->addresses.base, first,
                       weft_slice(t->w->b, t->parts[0], (int)first, 1, each));
}

static LLVMValueRef reverse(const struct weft_transfer *t, LLVMValueRef lanes)
{
    return weft_slice(t->w->b, lanes, (int)t->w->width - 1, -1, t->w->width);
}

static void load_reversed(struct weft_transfer *t)
{
    for (int64_t part = 0; part < t->count; part++)
        t->parts[part] =
            reverse(t, weft_load_run(t, t->addresses.base, part + 1 - t->w->width, t->w->width));
}

static void store_reversed(struct weft_transfer *t)
{
    weft_store_run(t, t->addresses.base, 1 - (int64_t)t->w->width, reverse(t, t->parts[0]));
}

static void load_masked(struct weft_transfer *t)
{
    const struct weft_builder *b = t->w->b;
    LLVMTypeRef type = LLVMVectorType(t->element, t->w->width);
    LLVMValueRef address = t->addresses.base;
    weft_prefetch_masked_run(t);
    for (unsigned i = 0; i < t->count; i++)
        t->parts[i] = weft_with_alias_tag(
            t, weft_call_intrinsic(b, "llvm.masked.load",
                                   (LLVMTypeRef[]){type, LLVMTypeOf(address), NULL},
                                   (LLVMValueRef[]){weft_advance_by(b, address, i * t->size),
                                                    t->mask, LLVMConstNull(type)},
                                   3));
}

static void store_masked(struct weft_transfer *t)
{
    LLVMValueRef address = t->addresses.base;
    weft_prefetch_masked_run(t);
    weft_with_alias_tag(
        t, weft_call_intrinsic(t->w->b, "llvm.masked.store",
                               (LLVMTypeRef[]){LLVMTypeOf(t->parts[0]), LLVMTypeOf(address), NULL},
                               (LLVMValueRef[]){t->parts[0], address, t->mask}, 3));
}

/* It may reach into a neighbouring variable, so it has no alias information. */
static void store_blended(struct weft_transfer *t)
{
    const struct weft_builder *b = t->w->b;
    LLVMValueRef old = weft_load(b, LLVMTypeOf(t->parts[0]), t->addresses.base, 1);
    weft_store(b, weft_blend(b, t->mask, t->parts[0], old), t->addresses.base, 1);
}

void weft_transfer(struct weft_transfer *t, enum weft_route route)
{
    static const struct {
        void (*load)(struct weft_transfer *), (*store)(struct weft_transfer *);
    } routes[WEFT_ROUTES] = {
        [WEFT_CONTIGUOUS] = {load_contiguous, store_contiguous},
        [WEFT_REVERSED] = {load_reversed, store_reversed},
        [WEFT_TRANSPOSED] = {load_pieces, store_pieces},
        [WEFT_INTERLEAVED] = {load_interleaved, store_interleaved},
        [WEFT_PERMUTED] = {weft_load_permuted, weft_store_permuted},
        [WEFT_TRIPLES] = {load_triples, store_triples},
        [WEFT_TABLE] = {weft_load_table, NULL},
        [WEFT_WINDOW] = {weft_load_window, NULL},
        [WEFT_SINGLY] = {load_singly, store_singly},
        [WEFT_MASKED] = {load_masked, store_masked},
        [WEFT_BLENDED] = {NULL, store_blended},
        [WEFT_GATHER] = {gather, scatter},
    };
    if (route == WEFT_SINGLY || route == WEFT_TRANSPOSED)
        spill_offsets(t);
    void (*make)(struct weft_transfer *) =
        LLVMIsALoadInst(t->original) ? routes[route].load : routes[route].store;
    assert(make);
    make(t);
}
