/* Accesses whole runs of memory, and permutes their elements into the lanes or out of them. */
#include "compiler/emit/transfer.h"
#include "compiler/plan/windows.h"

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
