/* Chooses how many work-items each region runs at once. A first variant gets one vector under a
 * mask, which compiles quickly. A hot one also gets a fast tile, with as many vectors and rows as
 * hide latency and share loads without running out of registers.
 * Needs: regions. Guarantees: every width divides body->item_lanes. */
#include "compiler/analysis/axes.h"
#include "compiler/analysis/speculation.h"
#include "compiler/emit/widen.h"
#include "compiler/plan/cost.h"
#include "compiler/stages.h"
#include "compiler/transform/gathers.h"
#include "compiler/transform/search.h"

enum {
    /* In instructions, to bound compile time. */
    LARGEST_COPIED = 6000,
    LARGEST_DOUBLED = 1500,
    LARGEST_QUADRUPLED = 250,
    MOST_WIDENED_BLOCKS = 4000,     /* in the body; the masks of more take quadratic time */
    MOST_PRIVATE_BYTES = 64 * 1024, /* for each lane */
    MOST_ROWS = 4,
    MOST_OVERBOOKED = 3, /* times the registers; double-precision built-ins still gain at that */
    UNSURE = 3,          /* the factor by which the costs may be out */
};

enum { SHORTEST_CHAIN = 40 }; /* in instructions */

static const struct weft_tile single = {.width = 1, .rows = 1};

struct choice {
    struct weft_job *job;
    struct weft_region *region;
    struct weft_flow *flow;
    unsigned widest; /* that a row can fill */
    bool is_huge;
    const struct weft_shapes *rejected; /* of a vector that would cost more than it saved */
};

static unsigned smaller(unsigned a, unsigned b)
{
    return a < b ? a : b;
}

static unsigned power_of_two_below(unsigned value)
{
    return 1U << (31 - __builtin_clz(value));
}

static struct weft_tile tile_of(const struct choice *c, unsigned width, bool guesses)
{
    return (struct weft_tile){.width = width,
                              .rows = 1,
                              .along = weft_shapes_along_lanes(c->job, c->flow, width, guesses)};
}

static struct weft_cost cost_of(const struct choice *c, struct weft_tile tile)
{
    return weft_estimate_cost(c->job->machine, tile.along, tile.width);
}

static bool add_rows(const struct choice *c, struct weft_tile *tile, unsigned axis, unsigned rows)
{
    if (rows < 2 || tile->along->diverges)
        return false;
    const struct weft_shapes *across = weft_shapes_across_rows(c->job, tile->along, axis, rows);
    if (across->diverges)
        return false;
    *tile = (struct weft_tile){tile->width, rows, axis, tile->along, across};
    return true;
}

static unsigned count_shared_loads(struct weft_tile tile, const struct weft_loop *loop)
{
    unsigned count = 0;
    for (size_t i = 0; i < loop->blocks.count; i++)
        WEFT_EACH_INSTRUCTION (load, ((struct weft_block *)loop->blocks.items[i])->ref)
            count += LLVMIsALoadInst(load) && !weft_is_uniform(tile.along, load) &&
                     weft_is_uniform(tile.across, load);
    return count;
}

static unsigned carried_bytes(const struct choice *c, const struct weft_shapes *shapes,
                              const struct weft_loop *loop)
{
    unsigned bytes = 0;
    WEFT_EACH_PHI (phi, loop->header->ref)
        if (weft_shape_of(shapes, phi).kind > WEFT_CONGRUENT)
            bytes += LLVMStoreSizeOfType(c->job->machine->layout, LLVMTypeOf(phi));
    return bytes;
}

/* As in a matrix product, where half the registers should hold sums. */
static bool choose_rows(const struct choice *c, unsigned vector, struct weft_cost cost)
{
    const struct weft_machine *machine = c->job->machine;
    struct weft_tile tile = c->region->fast;
    bool loops = cost.busiest->parent;
    unsigned height = c->job->body->local_size[1];
    unsigned sums = loops ? carried_bytes(c, tile.along, cost.busiest)
                          : weft_register_pressure(machine, tile.along, cost.busiest) / 2;
    if (height < 2 || !sums || cost.instructions > (loops ? LARGEST_DOUBLED : LARGEST_QUADRUPLED))
        return false;
    unsigned items = machine->vector_registers / 2 * machine->vector_bytes / sums;
    unsigned width = smaller(c->widest, items >= 4 * vector ? 2 * vector : vector);
    unsigned rows =
        smaller(smaller(height & -height, MOST_ROWS), power_of_two_below(items / width | 1));
    tile = tile_of(c, width, true);
    if (!add_rows(c, &tile, 1, rows) ||
        count_shared_loads(tile, cost.busiest) < (loops ? 1 : MOST_ROWS))
        return false;
    c->region->fast = tile;
    /* Safe tiles must cover exactly what a fast one gives up. */
    if (c->region->safe.width > width)
        c->region->safe = tile_of(c, width, false);
    c->region->by_columns = loops;
    return true;
}

/* Offers the styles that would change a count of vectors, and applies the variant's own. */
static unsigned styled(const struct choice *c, unsigned count, unsigned most)
{
    count = smaller(count, most ? most : 1);
    if (2 * count <= most)
        c->job->body->styles |= WEFT_STYLE_WIDER;
    if (count > 1)
        c->job->body->styles |= WEFT_STYLE_NARROWER;
    if (weft_knows(c->job, WEFT_STYLE_WIDER) && 2 * count <= most)
        return 2 * count;
    return weft_knows(c->job, WEFT_STYLE_NARROWER) && count > 1 ? count / 2 : count;
}

/* Spills cost less than idle units, so the registers may be overbooked a little, and more where the
 * work is one long chain. */
static unsigned count_vectors(const struct choice *c, const struct weft_shapes *shapes,
                              unsigned vector, struct weft_cost cost)
{
    const struct weft_machine *machine = c->job->machine;
    unsigned bytes = weft_register_pressure(machine, shapes, cost.busiest) * vector;
    unsigned count = cost.instructions > LARGEST_DOUBLED                               ? 1
                     : cost.instructions > LARGEST_QUADRUPLED && !cost.busiest->parent ? 2
                                                                                       : 4;
    unsigned all_registers = machine->vector_registers * machine->vector_bytes;
    double wanted = weft_vectors_to_hide_latency(machine, shapes, cost.busiest, vector);
    while (count > 1 && count * bytes > (count == 2 ? 2 : 1) * all_registers)
        count /= 2;
    /* What a loop carries would go through memory at every step, with no latency left to hide. */
    if (wanted < 0.6 && cost.busiest->parent &&
        count * carried_bytes(c, shapes, cost.busiest) * vector > all_registers)
        count = 1;
    /* Memory is a tenth faster when each of many streams is read a line at a time. */
    if (c->flow->loops.count == 1 && weft_only_reads_streams(shapes))
        count = 1;
    bool is_idle = wanted > 1.1 * count;
    if (shapes->diverges)
        count = smaller(count, 2);
    else if (is_idle && count > 1 && count * cost.instructions <= LARGEST_DOUBLED &&
             2 * count * bytes <= MOST_OVERBOOKED * all_registers)
        count *= 2;
    /* A large rival takes a core for a second, which is wasted if the units are busy already. */
    if (cost.instructions > LARGEST_DOUBLED && !is_idle)
        return 1;
    return styled(c, count, smaller(c->widest / vector, WEFT_MOST_ROWS));
}

static bool overflows_registers(const struct choice *c, struct weft_tile tile,
                                struct weft_cost cost)
{
    const struct weft_machine *machine = c->job->machine;
    return weft_register_pressure(machine, tile.along, cost.busiest) * tile.width >
           machine->vector_registers * machine->vector_bytes;
}

static void widen_further(const struct choice *c, struct weft_cost cost)
{
    struct weft_tile *fast = &c->region->fast;
    unsigned vector = c->job->machine->vector_bytes / cost.lane_bytes;
    if (choose_rows(c, vector, cost))
        return;
    unsigned width = smaller(c->widest, vector * count_vectors(c, fast->along, vector, cost));
    /* A guess that holds for one vector may not hold for several. */
    for (; width > fast->width; width /= 2) {
        struct weft_tile wider = tile_of(c, width, true);
        if (cost_of(c, wider).wide <= 1.1 * cost.wide) {
            *fast = wider;
            c->job->body->keeps_interleaving |=
                !cost.busiest->parent && width > 2 * vector && overflows_registers(c, wider, cost);
            /* Such a loop waits on its loads, whether or not the guesses hold. */
            if (c->region->safe.along &&
                wider.along->schedule->levels[cost.busiest->index].divergent &&
                cost.busiest->parent && cost.instructions <= LARGEST_QUADRUPLED)
                c->region->safe = tile_of(c, width, false);
            return;
        }
    }
}

/* The CPU by itself overlaps short items, and two at a time of longer ones. */
static bool is_long_chain(const struct choice *c, const struct weft_shapes *shapes,
                          struct weft_cost cost)
{
    return cost.instructions >= SHORTEST_CHAIN &&
           weft_vectors_to_hide_latency(c->job->machine, shapes, cost.busiest, 1) > 2;
}

/* Items whose own vectors fill registers still gain from running side by side, in a loop or a long
 * chain. */
static void interleave_items(struct choice *c)
{
    unsigned rows = smaller(c->widest, WEFT_MOST_ROWS);
    if (rows == 1)
        return;
    struct weft_tile tile = tile_of(c, 1, true);
    bool searches = !add_rows(c, &tile, 0, rows);
    if (searches) {
        c->flow = weft_cut_out_finds(c->job, weft_shapes_across_rows(c->job, tile.along, 0, rows));
        if (!c->flow)
            return;
        tile = tile_of(c, 1, true);
        if (!add_rows(c, &tile, 0, rows))
            return;
    }
    struct weft_cost cost = weft_estimate_cost(c->job->machine, tile.across, 1);
    bool gains = cost.busiest->parent ? searches || carried_bytes(c, tile.across, cost.busiest)
                                      : !searches && is_long_chain(c, tile.across, cost);
    if (!gains)
        return;
    tile.rows = smaller(tile.rows, count_vectors(c, tile.across, 1, cost));
    if (tile.rows < 2)
        return;
    c->region->fast = tile;
    c->job->body->keeps_interleaving |= !cost.busiest->parent;
}

static void choose_given(const struct choice *c, unsigned width)
{
    struct weft_region *region = c->region;
    region->safe = tile_of(c, width, false);
    if (!weft_knows(c->job, WEFT_FACT_HOT))
        return;
    region->fast = tile_of(c, width, true);
    if (!c->job->body->sub_groups)
        add_rows(c, &region->fast, 1, smaller(c->job->target->tile_rows, WEFT_MOST_ROWS));
}

static void choose_by_cost(struct choice *c)
{
    struct weft_region *region = c->region;
    bool hot = weft_knows(c->job, WEFT_FACT_HOT);
    unsigned width = smaller(c->job->machine->vector_bytes / 4, c->widest);
    struct weft_tile tile = tile_of(c, width, hot);
    struct weft_cost cost = cost_of(c, tile);
    bool is_close = cost.wide < UNSURE * cost.scalar && cost.scalar < UNSURE * cost.wide;
    c->job->body->styles |= is_close ? WEFT_STYLE_OTHER_LANES : 0;
    if ((cost.wide >= cost.scalar) != (is_close && weft_knows(c->job, WEFT_STYLE_OTHER_LANES))) {
        c->rejected = tile.along;
        return;
    }
    region->safe = hot && cost.guesses ? tile_of(c, width, false) : tile;
    if (!hot || cost.instructions > LARGEST_COPIED)
        return;
    if (cost.guesses && cost_of(c, region->safe).wide >= cost.scalar)
        region->safe = single;
    region->fast = tile;
    if (c->job->target->tile_rows)
        add_rows(c, &region->fast, 1, smaller(c->job->target->tile_rows, WEFT_MOST_ROWS));
    else
        widen_further(c, cost);
}

static void spare_gathers(const struct choice *c)
{
    struct weft_builder b;
    weft_builder_open(&b, c->job->module);
    unsigned width = c->job->machine->vector_bytes / 4;
    const struct weft_shapes *along = weft_shapes_along_lanes(c->job, c->flow, width, true);
    if (weft_group_neighbours(c->job, &b, along))
        along = weft_shapes_along_lanes(c->job, c->flow, width, true);
    weft_fuse_updates(&b, along);
    weft_builder_close(&b);
}

static void choose(struct choice *c)
{
    const struct weft_job *job = c->job;
    const struct weft_body *body = job->body;
    bool hot = weft_knows(job, WEFT_FACT_HOT);
    c->region->safe = single;
    if (body->scalar ||
        (!body->sub_groups && (body->waits || c->is_huge || body->tile_bytes > MOST_PRIVATE_BYTES)))
        return;
    c->flow = weft_find_flow(c->region->function, hot);
    if (hot && !body->whole_vectors && c->widest > 1)
        spare_gathers(c);
    if (body->sub_groups)
        choose_given(c, job->sub_group_size);
    else if (job->target->vector_width)
        choose_given(c, power_of_two_below(smaller(job->target->vector_width, WEFT_MOST_LANES)));
    else if (!body->whole_vectors && c->widest > 1)
        choose_by_cost(c);
    else if (hot)
        interleave_items(c);
}

static unsigned widest_tile(const struct weft_job *job)
{
    bool merged = job->body->merges_groups;
    uint64_t row =
        merged ? job->facts->global_size[job->body->transposed] : job->body->local_size[0];
    if (!row)
        return merged ? WEFT_MOST_LANES : job->machine->vector_bytes / 2;
    return power_of_two_below(row < WEFT_MOST_LANES ? row : WEFT_MOST_LANES);
}

static void report(struct weft_job *job, size_t index)
{
    const struct weft_region *region = &job->body->regions[index];
    struct weft_tile tile = region->fast.width ? region->fast : region->safe;
    weft_text_print(&job->report, "region %zu: tile of %u x %u work-items\n", index,
                    tile.row_axis ? tile.width : tile.width * tile.rows,
                    tile.row_axis ? tile.rows : 1);
}

static void report_obstacles(const struct choice *c)
{
    const struct weft_shapes *along = c->rejected;
    for (size_t i = 0; along && i < c->flow->block_count; i++)
        WEFT_EACH_INSTRUCTION (value, c->flow->blocks[i]->ref)
            if (weft_obstacle(along, value))
                weft_report_line(&c->job->report, value, weft_obstacle(along, value),
                                 ", were it vectorised");
}

bool weft_choose_tiles(struct weft_job *job)
{
    struct weft_body *body = job->body;
    bool is_huge = LLVMCountBasicBlocks(body->function) > MOST_WIDENED_BLOCKS;
    body->item_lanes = 1;
    for (size_t i = 0; i < body->region_count; i++) {
        struct weft_region *region = &body->regions[i];
        struct choice choice = {
            .job = job, .region = region, .widest = widest_tile(job), .is_huge = is_huge};
        choose(&choice);
        if (region->fast.along)
            weft_hoist_guesses(region->fast.along);
        if (region->fast.across)
            weft_hoist_guesses(region->fast.across);
        unsigned width =
            region->fast.width > region->safe.width ? region->fast.width : region->safe.width;
        body->item_lanes = width > body->item_lanes ? width : body->item_lanes;
        if (region->fast.width == 1)
            width = region->fast.rows;
        body->widest_tile = width > body->widest_tile ? width : body->widest_tile;
        report(job, i);
        report_obstacles(&choice);
    }
    return true;
}
