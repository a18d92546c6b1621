/* The loops that take a region's tiles over a group. Where a fast tile does not fit or gives up,
 * safe tiles cover its place. */
#include "compiler/emit/entry.h"
#include "compiler/ir/lanes.h"

struct sweep {
    struct weft_entry *e;
    const struct weft_builder *b;
    const struct weft_region *region;
    LLVMValueRef size[3], position[3];
    uint64_t multiple[2]; /* what the sizes along x and y are known to be multiples of */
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
    weft_set_loop_property(weft_end_loop(s->b, loop, step, limit), "llvm.loop.unroll.disable");
}

static void run_safe(const struct sweep *s)
{
    const struct weft_builder *b = s->b;
    unsigned width = s->region->safe.width;
    LLVMValueRef mask = NULL;
    if (s->multiple[0] % width) {
        LLVMValueRef left =
            weft_resize(b, weft_binary(b, LLVMSub, s->size[0], s->position[0]), b->i32, true);
        mask =
            weft_compare(b, LLVMIntSLT, weft_steps(b->i32, width, 1), weft_splat(b, left, width));
    }
    weft_run_tile(s->e, s->region, s->region->safe, s->position, mask, NULL);
}

static void cover_safely(struct sweep s, const unsigned extent[2])
{
    const struct weft_builder *b = s.b;
    LLVMValueRef ends[2];
    for (unsigned axis = 0; axis < 2; axis++) {
        ends[axis] = weft_binary_constant(b, LLVMAdd, s.position[axis], extent[axis]);
        if (s.multiple[axis] % extent[axis])
            ends[axis] = weft_binary_intrinsic(b, "llvm.smin", ends[axis], s.size[axis]);
    }
    struct weft_counted_loop y = begin_axis(&s, 1, s.position[1]),
                             x = begin_axis(&s, 0, s.position[0]);
    run_safe(&s);
    end_axis(&s, x, s.region->safe.width, ends[0]);
    end_axis(&s, y, 1, ends[1]);
}

static void run_fast(const struct sweep *s, const unsigned extent[2])
{
    const struct weft_builder *b = s->b;
    LLVMBasicBlockRef give_up = weft_new_block(b, "safe"), done = weft_new_block(b, "");
    for (unsigned axis = 0; axis < 2; axis++) {
        if (s->multiple[axis] % extent[axis] == 0)
            continue;
        LLVMBasicBlockRef fits = weft_new_block(b, "");
        LLVMValueRef last = weft_binary_constant(b, LLVMSub, s->size[axis], extent[axis]);
        weft_expect_taken(b, LLVMBuildCondBr(b->ir,
                                             weft_compare(b, LLVMIntSLE, s->position[axis], last),
                                             fits, give_up));
        weft_build_in(b, fits);
    }
    weft_run_tile(s->e, s->region, s->region->fast, s->position, NULL, give_up);
    LLVMBuildBr(b->ir, done);
    if (LLVMGetFirstUse(LLVMBasicBlockAsValue(give_up))) {
        weft_build_in(b, give_up);
        cover_safely(*s, extent);
        LLVMBuildBr(b->ir, done);
    } else {
        LLVMDeleteBasicBlock(give_up);
    }
    weft_build_in(b, done);
}

static void sweep_plane(struct sweep *s)
{
    const struct weft_builder *b = s->b;
    const struct weft_region *region = s->region;
    unsigned extent[2] = {region->fast.width ? region->fast.width : region->safe.width, 1};
    if (region->fast.width)
        extent[region->fast.row_axis] *= region->fast.rows;
    unsigned inner = region->by_columns, outer = !inner;
    LLVMValueRef zero = weft_integer(b->i64, 0), limit = s->size[inner];
    LLVMValueRef ends = region->row_ends && extent[1] == 1
                            ? weft_entry_slot(s->e, WEFT_IN_SHARED_AFTER, region->row_ends)
                            : NULL;

    struct weft_counted_loop lines = begin_axis(s, outer, zero);
    if (ends)
        weft_store(b, weft_integer(b->i8, 0), ends, 1);
    struct weft_counted_loop tiles = begin_axis(s, inner, zero);
    if (region->fast.width)
        run_fast(s, extent);
    else
        run_safe(s);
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
    const unsigned extent[2] = {s->region->fast.width, 1}, rows = s->region->streams;
    LLVMValueRef zero = weft_integer(b->i64, 0);
    struct weft_counted_loop bands = weft_begin_loop(b, zero, "band");
    LLVMValueRef band_end = weft_binary_intrinsic(
        b, "llvm.smin", weft_binary_constant(b, LLVMAdd, bands.index, rows), s->size[1]);
    struct weft_counted_loop x = begin_axis(s, 0, zero), y = begin_axis(s, 1, bands.index);
    run_fast(s, extent);
    end_axis(s, y, 1, band_end);
    end_axis(s, x, extent[0], s->size[0]);
    end_axis(s, bands, rows, s->size[1]);
}

/* Cuts a single row into equal stretches and a rest. Their length in tiles is rounded down to an
 * odd number, which keeps them in different sets of the cache. */
static void sweep_stretches(struct sweep *s)
{
    const struct weft_builder *b = s->b;
    const unsigned extent[2] = {s->region->fast.width, 1}, count = s->region->streams;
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
    run_fast(s, extent);
    end_axis(s, turns, 1, tiles);
}

void weft_sweep(struct weft_entry *e, const struct weft_region *region)
{
    const struct weft_builder *b = e->b;
    const uint32_t *local = e->job->body->local_size;
    struct sweep s = {e, b, region, {e->size[0], e->size[1], e->size[2]}, {0}, {1, 1}};
    if (e->job->body->linear) {
        s.size[0] =
            weft_binary(b, LLVMMul, s.size[0], weft_binary(b, LLVMMul, s.size[1], s.size[2]));
        s.size[1] = s.size[2] = weft_integer(b->i64, 1);
        s.multiple[0] = local[0] ? (uint64_t)local[0] * local[1] * local[2] : 1;
    } else if (local[0]) {
        s.multiple[0] = local[0];
        s.multiple[1] = local[1];
    }
    struct weft_counted_loop z = begin_axis(&s, 2, weft_integer(b->i64, 0));
    if (!region->streams)
        sweep_plane(&s);
    else if (local[1] > 1)
        sweep_bands(&s);
    else
        sweep_stretches(&s);
    end_axis(&s, z, 1, s.size[2]);
}
