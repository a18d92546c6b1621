/* The loops that take a region's tiles over a group. Where the main tile does not fit or bails out,
 * fallback tiles cover its place. */
#include "compiler/emit/entry.h"
#include "compiler/ir/lines.h"

struct sweep {
    struct weft_entry *e;
    const struct weft_builder *b;
    const struct weft_region *region;
    const int *choices;
    unsigned extent[2];   /* of the main tile */
    uint64_t multiple[2]; /* what the first two sizes are known to be multiples of */
    LLVMValueRef size[3], position[3];
};

static struct weft_counted_loop begin_axis(struct sweep *s, unsigned axis, LLVMValueRef first)
{
    struct weft_counted_loop loop = weft_begin_loop(s->b, first,
                                                    axis == 0   ? "x"
                                                    : axis == 1 ? "y"
                                                                : "z");
    s->position[axis] = loop.index;
    return loop;
}

static void end_axis(const struct sweep *s, struct weft_counted_loop loop, unsigned step,
                     LLVMValueRef limit)
{
    weft_forbid_unrolling(weft_end_loop(s->b, loop, step, limit));
}

static struct weft_tile tile_here(const struct sweep *s, unsigned lanes)
{
    return (struct weft_tile){.region = s->region,
                              .lanes = lanes,
                              .copies = {1, 1},
                              .position = {s->position[0], s->position[1], s->position[2]}};
}

static void run_masked(const struct sweep *s, unsigned lanes)
{
    const struct weft_builder *b = s->b;
    struct weft_tile tile = tile_here(s, lanes);
    if (s->multiple[0] % lanes) {
        LLVMValueRef left =
            weft_resize(b, weft_binary(b, LLVMSub, s->size[0], s->position[0]), b->i32, true);
        tile.mask =
            weft_compare(b, LLVMIntSLT, weft_steps(b->i32, lanes, 1), weft_splat(b, left, lanes));
    }
    weft_run_tile(s->e, &tile);
}

static void fall_back(struct sweep s)
{
    const struct weft_builder *b = s.b;
    LLVMValueRef ends[2];
    for (unsigned axis = 0; axis < 2; axis++) {
        ends[axis] = weft_binary_constant(b, LLVMAdd, s.position[axis], s.extent[axis]);
        if (s.multiple[axis] % s.extent[axis])
            ends[axis] = weft_binary_intrinsic(b, "llvm.smin", ends[axis], s.size[axis]);
    }
    struct weft_counted_loop y = begin_axis(&s, 1, s.position[1]),
                             x = begin_axis(&s, 0, s.position[0]);
    run_masked(&s, s.choices[WEFT_FALLBACK]);
    end_axis(&s, x, s.choices[WEFT_FALLBACK], ends[0]);
    end_axis(&s, y, 1, ends[1]);
}

static void run_main(const struct sweep *s)
{
    const struct weft_builder *b = s->b;
    if (!s->choices[WEFT_FALLBACK]) {
        run_masked(s, s->choices[WEFT_LANES]);
        return;
    }
    struct weft_tile tile = tile_here(s, s->choices[WEFT_LANES]);
    tile.bail_out = weft_new_block(b, "fallback");
    LLVMBasicBlockRef done = weft_new_block(b, "");
    for (unsigned axis = 0; axis < 2; axis++) {
        tile.copies[axis] = s->choices[WEFT_COPIES + axis];
        if (s->multiple[axis] % s->extent[axis] == 0)
            continue;
        LLVMBasicBlockRef fits = weft_new_block(b, "");
        LLVMValueRef last = weft_binary_constant(b, LLVMSub, s->size[axis], s->extent[axis]);
        weft_expect_taken(b, LLVMBuildCondBr(b->ir,
                                             weft_compare(b, LLVMIntSLE, s->position[axis], last),
                                             fits, tile.bail_out));
        weft_build_in(b, fits);
    }
    weft_run_tile(s->e, &tile);
    LLVMBuildBr(b->ir, done);
    if (LLVMGetFirstUse(LLVMBasicBlockAsValue(tile.bail_out))) {
        weft_build_in(b, tile.bail_out);
        fall_back(*s);
        weft_tag(LLVMGetBasicBlockTerminator(tile.bail_out), WEFT_FALLBACK_TAG);
        LLVMBuildBr(b->ir, done);
    } else {
        LLVMDeleteBasicBlock(tile.bail_out);
    }
    weft_build_in(b, done);
}

static void sweep_plane(struct sweep *s)
{
    const struct weft_builder *b = s->b;
    const struct weft_region *region = s->region;
    const unsigned *extent = s->extent, inner = s->choices[WEFT_ORDER], outer = !inner;
    LLVMValueRef zero = weft_integer(b->i64, 0), limit = s->size[inner];
    LLVMValueRef ends = region->row_ends && extent[1] == 1 && inner == 0
                            ? weft_entry_slot(s->e, WEFT_IN_SHARED_AFTER, region->row_ends)
                            : NULL;

    struct weft_counted_loop lines = begin_axis(s, outer, zero);
    if (ends)
        weft_store(b, weft_integer(b->i8, 0), ends, 1);
    struct weft_counted_loop tiles = begin_axis(s, inner, zero);
    run_main(s);
    LLVMBasicBlockRef line_done = weft_new_block(b, "");
    if (ends) {
        LLVMBasicBlockRef goes_on = weft_new_block(b, "");
        LLVMBuildCondBr(b->ir, weft_compare_constant(b, LLVMIntEQ, weft_load(b, b->i8, ends, 1), 0),
                        goes_on, line_done);
        weft_build_in(b, goes_on);
    }
    end_axis(s, tiles, extent[inner], limit);
    LLVMBuildBr(b->ir, line_done);
    weft_build_in(b, line_done);
    end_axis(s, lines, extent[outer], s->size[outer]);
}

/* Takes a few rows at a time, and those column by column. */
static void sweep_bands(struct sweep *s)
{
    const struct weft_builder *b = s->b;
    const unsigned *extent = s->extent, rows = s->choices[WEFT_STREAMS];
    LLVMValueRef zero = weft_integer(b->i64, 0);
    struct weft_counted_loop bands = weft_begin_loop(b, zero, "band");
    LLVMValueRef band_end = weft_binary_intrinsic(
        b, "llvm.smin", weft_binary_constant(b, LLVMAdd, bands.index, rows), s->size[1]);
    struct weft_counted_loop x = begin_axis(s, 0, zero), y = begin_axis(s, 1, bands.index);
    run_main(s);
    end_axis(s, y, 1, band_end);
    end_axis(s, x, extent[0], s->size[0]);
    end_axis(s, bands, rows, s->size[1]);
}

/* Cuts a single row into equal stretches and a rest. Their length in tiles is rounded down to an
 * odd number, which keeps them in different sets of the cache. */
static void sweep_stretches(struct sweep *s)
{
    const struct weft_builder *b = s->b;
    const unsigned *extent = s->extent, count = s->choices[WEFT_STREAMS];
    LLVMValueRef zero = weft_integer(b->i64, 0);
    LLVMValueRef tiles = weft_binary_constant(
        b, LLVMUDiv, weft_binary_constant(b, LLVMAdd, s->size[0], extent[0] - 1), extent[0]);
    LLVMValueRef each = weft_binary_constant(b, LLVMUDiv, tiles, count);
    LLVMValueRef has_stretches = weft_compare_constant(b, LLVMIntNE, each, 0);
    each = weft_binary_constant(b, LLVMOr, weft_binary_constant(b, LLVMSub, each, 1), 1);
    LLVMValueRef in_stretches =
        weft_select(b, has_stretches, weft_binary_constant(b, LLVMMul, each, count), zero);

    struct weft_counted_loop turns = weft_begin_loop(b, zero, "turn");
    LLVMValueRef stretch = weft_binary_constant(b, LLVMURem, turns.index, count);
    LLVMValueRef tile = weft_binary(b, LLVMAdd, weft_binary(b, LLVMMul, stretch, each),
                                    weft_binary_constant(b, LLVMUDiv, turns.index, count));
    tile =
        weft_select(b, weft_compare(b, LLVMIntULT, turns.index, in_stretches), tile, turns.index);
    s->position[0] = weft_binary_constant(b, LLVMMul, tile, extent[0]);
    s->position[1] = zero;
    run_main(s);
    end_axis(s, turns, 1, tiles);
}

void weft_sweep(struct weft_entry *e, const struct weft_region *region)
{
    const int *of = weft_choices_of(e, region)->of;
    const uint32_t *group = region->space.group;
    struct sweep s = {.e = e,
                      .b = e->b,
                      .region = region,
                      .choices = of,
                      .extent = {of[WEFT_LANES] * of[WEFT_COPIES], of[WEFT_ROWS]},
                      .multiple = {group[0] ? group[0] : 1, group[1] ? group[1] : 1},
                      .size = {e->size[0], e->size[1], e->size[2]}};
    for (unsigned axis = 0; axis < 3; axis++)
        if (group[axis] != e->kernel->space.group[axis])
            s.size[axis] = weft_integer(e->b->i64, group[axis]);
    struct weft_counted_loop z = begin_axis(&s, 2, weft_integer(e->b->i64, 0));
    if (of[WEFT_STREAMS] == 1)
        sweep_plane(&s);
    else if (group[1] > 1)
        sweep_bands(&s);
    else
        sweep_stretches(&s);
    end_axis(&s, z, 1, s.size[2]);
}
