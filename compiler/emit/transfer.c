#include "compiler/emit/transfer.h"

LLVMValueRef weft_like_original(const struct weft_transfer *t, LLVMValueRef access)
{
    unsigned tbaa = weft_metadata_kind(access, "tbaa");
    LLVMSetMetadata(access, tbaa, LLVMGetMetadata(t->original, tbaa));
    return access;
}

static bool has_stride(const struct weft_transfer *t, int64_t elements)
{
    return !t->addresses.offsets && t->addresses.stride == elements * t->size;
}

bool weft_is_contiguous(const struct weft_transfer *t)
{
    return has_stride(t, 1) && (t->count == 1 || LLVMIsALoadInst(t->original));
}

static LLVMValueRef load(const struct weft_transfer *t, LLVMValueRef address, int64_t index,
                         unsigned length)
{
    const struct weft_builder *b = t->w->b;
    return weft_like_original(t,
                              weft_load(b, length ? LLVMVectorType(t->element, length) : t->element,
                                        weft_advance_by(b, address, index * t->size), 1));
}

static void store(const struct weft_transfer *t, LLVMValueRef address, int64_t index,
                  LLVMValueRef value)
{
    const struct weft_builder *b = t->w->b;
    weft_like_original(t, weft_store(b, value, weft_advance_by(b, address, index * t->size), 1));
}

static LLVMValueRef lane_address(const struct weft_transfer *t, unsigned lane)
{
    return weft_lane_address(t->w, t->addresses, weft_integer(t->w->b->i64, lane));
}

/* Pieces of 16 bytes can be transposed without crossing the halves of a wider register. */
static unsigned piece_length(const struct weft_transfer *t)
{
    unsigned length = 16 / t->size;
    return t->size >= 4 && t->count % length == 0 && t->w->width >= length ? length : 0;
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

static void load_pieces(struct weft_transfer *t, unsigned length)
{
    for (unsigned start = 0; start < t->count; start += length) {
        for (unsigned row = 0; row < length; row++) {
            LLVMValueRef pieces[WEFT_MOST_LANES];
            for (unsigned i = 0; i < t->w->width / length; i++)
                pieces[i] = load(t, lane_address(t, i * length + row), start, length);
            t->parts[start + row] = weft_concatenate(t->w->b, pieces, t->w->width / length);
        }
        transpose(t, t->parts + start, length);
    }
}

static void store_pieces(struct weft_transfer *t, unsigned length)
{
    for (unsigned start = 0; start < t->count; start += length)
        transpose(t, t->parts + start, length);
    for (unsigned lane = 0; lane < t->w->width; lane++)
        for (unsigned start = 0; start < t->count; start += length)
            store(t, lane_address(t, lane), start,
                  weft_slice(t->w->b, t->parts[start + lane % length], (int)(lane - lane % length),
                             1, length));
}

/* Two loads cover all lanes; the second is moved back so as to end with the last lane's data. */
static void load_interleaved(struct weft_transfer *t, unsigned factor)
{
    unsigned width = t->w->width, half = width * factor / 2, moved = factor - t->count;
    LLVMValueRef low = load(t, t->addresses.base, 0, half),
                 high = load(t, t->addresses.base, half - moved, half);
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
    store(t, t->addresses.base, 0,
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

static LLVMValueRef mask_or_all(const struct weft_transfer *t, LLVMValueRef mask)
{
    return mask ? mask : LLVMConstAllOnes(LLVMVectorType(t->w->b->i1, t->w->width));
}

void weft_gather(struct weft_transfer *t, LLVMValueRef mask)
{
    LLVMTypeRef type = LLVMVectorType(t->element, t->w->width);
    for (unsigned part = 0; part < t->count; part++) {
        LLVMValueRef addresses = part_addresses(t, part);
        t->parts[part] = weft_like_original(
            t,
            weft_call_intrinsic(
                t->w->b, "llvm.masked.gather", (LLVMTypeRef[]){type, LLVMTypeOf(addresses), NULL},
                (LLVMValueRef[]){addresses, mask_or_all(t, mask), LLVMConstNull(type)}, 3));
    }
}

void weft_scatter(struct weft_transfer *t, LLVMValueRef mask)
{
    LLVMValueRef addresses = part_addresses(t, 0);
    weft_like_original(t, weft_call_intrinsic(
                              t->w->b, "llvm.masked.scatter",
                              (LLVMTypeRef[]){LLVMTypeOf(t->parts[0]), LLVMTypeOf(addresses), NULL},
                              (LLVMValueRef[]){t->parts[0], addresses, mask_or_all(t, mask)}, 3));
}

static void load_singly(struct weft_transfer *t)
{
    for (unsigned part = 0; part < t->count; part++)
        t->parts[part] = LLVMGetPoison(LLVMVectorType(t->element, t->w->width));
    for (unsigned lane = 0; lane < t->w->width; lane++) {
        LLVMValueRef address = lane_address(t, lane);
        for (unsigned part = 0; part < t->count; part++)
            t->parts[part] =
                weft_with_part(t->w->b, t->parts[part], lane, load(t, address, part, 0));
    }
}

void weft_load_all_lanes(struct weft_transfer *t)
{
    unsigned width = t->w->width;
    int64_t factor =
        t->addresses.offsets || t->addresses.stride % t->size ? 0 : t->addresses.stride / t->size;
    if (factor == 1 || factor == -1) {
        for (unsigned part = 0; part < t->count; part++) {
            t->parts[part] =
                load(t, t->addresses.base, factor > 0 ? part : (int64_t)part + 1 - width, width);
            if (factor < 0)
                t->parts[part] = weft_slice(t->w->b, t->parts[part], (int)width - 1, -1, width);
        }
    } else if (piece_length(t)) {
        load_pieces(t, piece_length(t));
    } else if (factor >= t->count && factor <= 4) {
        load_interleaved(t, factor);
    } else if (t->addresses.offsets && t->size >= 4 && t->w->job->machine->gather) {
        weft_gather(t, NULL);
    } else {
        load_singly(t);
    }
}

void weft_store_all_lanes(struct weft_transfer *t)
{
    const struct weft_builder *b = t->w->b;
    unsigned width = t->w->width;
    if (weft_is_contiguous(t)) {
        store(t, t->addresses.base, 0, t->parts[0]);
    } else if (t->count == 1 && has_stride(t, -1)) {
        store(t, t->addresses.base, 1 - (int64_t)width,
              weft_slice(b, t->parts[0], (int)width - 1, -1, width));
    } else if (piece_length(t)) {
        store_pieces(t, piece_length(t));
    } else if (has_stride(t, t->count)) {
        store_interleaved(t);
    } else {
        for (unsigned lane = 0; lane < width; lane++) {
            LLVMValueRef address = lane_address(t, lane);
            for (unsigned part = 0; part < t->count; part++)
                store(t, address, part, weft_part(b, t->parts[part], lane));
        }
    }
}
