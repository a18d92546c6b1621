#include "compiler/plan/tiles.h"

#include "compiler/analysis/axes.h"
#include "compiler/analysis/streams.h"
#include "compiler/ir/lanes.h"
#include "compiler/ir/sync.h"
#include "compiler/lower/lower.h"
#include "compiler/target/tuning.h"

#include <math.h>
#include <stdlib.h>

struct search {
    const struct weft_job *job;
    const struct weft_region_outline *region;
    const struct weft_iteration_space *space;
    const int *forced;
    struct weft_choices base;
    bool has_sub_groups;
    unsigned vector; /* the lanes of the usual tile: a register of floats, if a row fills that */
    double row, height;

    const struct weft_shapes *variation;
    const struct weft_shapes *masked_shapes[WEFT_MOST_LANES + 1];
    const struct weft_profile *masked[WEFT_MOST_LANES + 1][WEFT_GATHERINGS];
    struct weft_streams streams;
    struct weft_list candidates;
};

/* Whether to list a value: it is the forced one, or nothing is forced and it may pay. */
static bool lists(const struct search *s, enum weft_choice choice, unsigned value, bool may_pay)
{
    return s->forced[choice] == WEFT_FREE ? may_pay : s->forced[choice] == (int)value;
}

static void add(struct search *s, struct weft_candidate made)
{
    for (enum weft_choice choice = WEFT_FIRST_REGION_CHOICE; choice < WEFT_CHOICES; choice++)
        if (s->forced[choice] != WEFT_FREE && s->forced[choice] != made.choices.of[choice])
            made.distance += 1U << (WEFT_CHOICES - choice);
    struct weft_candidate *kept = WEFT_NEW(struct weft_candidate, 1);
    *kept = made;
    weft_list_add(&s->candidates, kept);
}

static const struct weft_profile *profile_of(const struct search *s, struct weft_choices choices,
                                             struct weft_profile_request request)
{
    struct weft_choices *kept = WEFT_NEW(struct weft_choices, 1);
    *kept = choices;
    request.machine = s->job->machine;
    request.choices = kept;
    request.variation = s->variation;
    request.row = s->row;
    return weft_find_profile(request);
}

static const struct weft_profile *masked_profile(struct search *s, struct weft_choices choices,
                                                 unsigned lanes)
{
    const struct weft_profile **profiles = s->masked[lanes];
    int gathers = choices.of[WEFT_GATHERS];
    for (int other = 0; other < WEFT_GATHERINGS; other++)
        if (profiles[other] && (other == gathers || !profiles[other]->gathers))
            return profiles[other];
    if (!s->masked_shapes[lanes])
        s->masked_shapes[lanes] = weft_shapes_along_lanes(s->region->subject, lanes, false);
    bool is_partial = !s->space->group[0] || s->space->group[0] % lanes;
    return profiles[gathers] =
               profile_of(s, choices,
                          (struct weft_profile_request){.along = s->masked_shapes[lanes],
                                                        .masked = lanes > 1 && is_partial});
}

/* For each of so many items in a row. */
static double masked_cycles(struct weft_price tile, unsigned lanes, double items)
{
    return tile.cycles * ceil(items / lanes) / items;
}

static bool has_many_streams(const struct search *s)
{
    return s->streams.far_apart >= WEFT_MOST_STREAMS / 2;
}

/* With many streams memory is the limit, and it is faster when each is read a line at a time. */
static double cycles_of_many_streams(const struct search *s, const struct weft_choices *choices)
{
    if (!has_many_streams(s))
        return 0;
    double lines = (double)s->streams.far_apart * sizeof(float) / WEFT_CACHE_LINE;
    bool is_wide = choices->of[WEFT_LANES] * choices->of[WEFT_COPIES] > (int)s->vector;
    return lines * s->job->machine->family->unprefetched_line *
           (is_wide ? 1 + WEFT_PRICE_OF_WIDE_STREAMS : 1);
}

/* In a whole launch. */
static double streamed_bytes(const struct search *s)
{
    const uint64_t *size = s->job->facts->global_size;
    return (double)s->streams.item_bytes * (s->region->moves_on ? s->region->turns : 1) *
           (double)size[0] * (double)size[1] * (double)size[2];
}

/* No tile saves this time, so beside it a larger one gains less. */
static double cycles_of_streaming(const struct search *s)
{
    return (double)s->streams.item_bytes / (streamed_bytes(s) >= WEFT_UNCACHED_BYTES
                                                ? WEFT_MEMORY_BYTES_IN_CYCLE
                                                : WEFT_CACHED_BYTES_IN_CYCLE);
}

static void add_priced(struct search *s, struct weft_candidate made, double size)
{
    made.cycles += cycles_of_streaming(s) + cycles_of_many_streams(s, &made.choices);
    made.size = size;
    made.price = made.cycles * pow(1 + WEFT_PRICE_OF_DOUBLING, log2(size));
    /* Rows multiply the planes that a stencil reads from memory at once. */
    if (s->space->group[2] > 1 && streamed_bytes(s) >= WEFT_UNCACHED_BYTES)
        made.price *= 1 + WEFT_PRICE_OF_STENCIL_ROWS * log2(made.choices.of[WEFT_ROWS]);
    add(s, made);
}

static void add_masked_tile(struct search *s, struct weft_choices choices)
{
    unsigned lanes = choices.of[WEFT_LANES];
    struct weft_candidate made = {.choices = choices, .profile = masked_profile(s, choices, lanes)};
    made.tile = weft_price_tile(made.profile, 1, 1);
    made.cycles = masked_cycles(made.tile, lanes, s->row);
    add_priced(s, made, made.tile.size);
}

/* The share of a speculative tile's runs in which it bails out. */
static double chance_of_bailing_out(const struct search *s, const struct weft_candidate *made)
{
    const int *of = made->choices.of;
    double width = of[WEFT_LANES] * of[WEFT_COPIES], chance = 0;
    uint64_t launched = s->job->facts->global_size[s->space->run];
    if (made->profile->speculates)
        chance += WEFT_SPECULATION_FAILS + width / (double)(launched ? launched : WEFT_USUAL_SIZE);
    /* Sorts and transforms take each power of two in turn. */
    if (made->profile->pairs_lanes)
        chance += log2(width) / log2(WEFT_USUAL_SIZE);
    if (made->profile->divides_group[0])
        chance += width / s->row;
    if (made->profile->divides_group[1] && of[WEFT_ROWS] > 1)
        chance += of[WEFT_ROWS] / s->height;
    return fmin(chance, 1);
}

static void add_with_fallback(struct search *s, struct weft_candidate made, unsigned lanes)
{
    int *of = made.choices.of;
    of[WEFT_FALLBACK] = (int)lanes;
    struct weft_price fallback = weft_price_tile(masked_profile(s, made.choices, lanes), 1, 1);
    double width = of[WEFT_LANES] * of[WEFT_COPIES], rest = fmod(s->row, width);
    /* The share of the items that lie in whole tiles. */
    double fits = (1 - rest / s->row) * (1 - fmod(s->height, of[WEFT_ROWS]) / s->height);
    double fails = chance_of_bailing_out(s, &made);
    made.cycles =
        fits * (made.tile.cycles / width / of[WEFT_ROWS] + fails * fallback.cycles / lanes) +
        (1 - fits) * masked_cycles(fallback, lanes, rest ? rest : s->row);
    bool is_needed =
        fails || !s->space->group[0] || s->space->group[0] % (unsigned)width || fits < 1;
    add_priced(s, made, made.tile.size + (is_needed ? fallback.size : 0));
}

static void add_speculative_tile(struct search *s, struct weft_candidate made)
{
    int *of = made.choices.of;
    unsigned lanes = of[WEFT_LANES], instances = of[WEFT_COPIES] * of[WEFT_ROWS];
    made.tile = weft_price_tile(made.profile, of[WEFT_COPIES], of[WEFT_ROWS]);
    bool is_forced = of[WEFT_COPIES] == s->forced[WEFT_COPIES] ||
                     of[WEFT_ROWS] == s->forced[WEFT_ROWS] ||
                     (instances == 1 && (int)lanes == s->forced[WEFT_LANES]);
    if (made.tile.size > WEFT_LARGEST_TILE * (is_forced ? WEFT_FORCED_TILE_FACTOR : 1))
        return;
    bool loops = made.tile.busiest->parent;
    of[WEFT_ORDER] = lists(s, WEFT_ORDER, true, of[WEFT_ROWS] > 1 && loops);
    of[WEFT_CHAINS] =
        lists(s, WEFT_CHAINS, true,
              made.tile.needs_interleaving && !loops && (instances > 1 || lanes > 2 * s->vector));
    unsigned usual = s->has_sub_groups || lanes < s->vector ? lanes : s->vector;
    for (unsigned fallback = s->has_sub_groups ? lanes : 1; fallback <= lanes; fallback *= 2)
        if (fallback == usual || lists(s, WEFT_FALLBACK, fallback, fallback == 1))
            add_with_fallback(s, made, fallback);
}

static const struct weft_shapes *shapes_across(const struct search *s,
                                               const struct weft_shapes *along, unsigned axis)
{
    enum weft_choice choice = WEFT_COPIES + axis;
    double room = axis ? s->height : s->row / along->request.lanes;
    bool is_legal =
        s->space->axis != (axis ? WEFT_ALONG_XY : WEFT_ALONG_GROUPS) && !along->diverges;
    if (!is_legal || (s->forced[choice] == WEFT_FREE ? room < 2 || !s->base.of[WEFT_CODE]
                                                     : s->forced[choice] == 1))
        return NULL;
    const struct weft_shapes *across = weft_shapes_across_copies(along, axis);
    return across->diverges ? NULL : across;
}

static void add_copies_and_rows(struct search *s, struct weft_candidate made)
{
    const struct weft_shapes *const *across = made.profile->request.across;
    unsigned lanes = made.choices.of[WEFT_LANES];
    double registers = weft_vector_operations(s->job->machine, 4.0 * lanes);
    for (unsigned copies = 1; copies <= (across[0] ? WEFT_MOST_COPIES : 1); copies *= 2) {
        for (unsigned rows = 1; rows <= (across[1] ? WEFT_MOST_COPIES : 1); rows *= 2) {
            bool may_pay = registers * copies * rows <= WEFT_MOST_REGISTERS_OF_A_VALUE;
            if ((copies > 1 &&
                 !lists(s, WEFT_COPIES, copies,
                        may_pay && lanes * copies <= fmin(s->row, WEFT_MOST_LANES))) ||
                (rows > 1 && !lists(s, WEFT_ROWS, rows, may_pay && rows <= s->height)) ||
                lanes * copies * rows == 1)
                continue;
            made.choices.of[WEFT_COPIES] = (int)copies;
            made.choices.of[WEFT_ROWS] = (int)rows;
            add_speculative_tile(s, made);
        }
    }
}

/* Scalar loads make much more code, and need it only where there is a gather at all. */
static bool lists_gathering(const struct search *s, int gathers, bool has_gathers)
{
    return lists(s, WEFT_GATHERS, gathers, !gathers || (has_gathers && s->base.of[WEFT_CODE]));
}

static void add_masked_tiles(struct search *s, unsigned lanes)
{
    if (lanes > 1 && !s->has_sub_groups && !lists(s, WEFT_LANES, lanes, lanes == s->vector))
        return;
    struct weft_choices choices = s->base;
    choices.of[WEFT_LANES] = (int)lanes;
    bool has_gathers = false;
    for (int gathers = 0; gathers < WEFT_GATHERINGS; gathers++) {
        if (!lists_gathering(s, gathers, has_gathers))
            continue;
        choices.of[WEFT_GATHERS] = gathers;
        add_masked_tile(s, choices);
        has_gathers |= masked_profile(s, choices, lanes)->gathers;
    }
}

static void add_speculative_tiles(struct search *s, unsigned lanes)
{
    bool is_forced =
        s->forced[WEFT_FALLBACK] > 0 || s->forced[WEFT_COPIES] > 1 || s->forced[WEFT_ROWS] > 1;
    if (!is_forced && (!s->base.of[WEFT_CODE] || s->region->is_slow_path))
        return;
    struct weft_profile_request request = {
        .along = weft_shapes_along_lanes(s->region->subject, lanes, true)};
    for (unsigned axis = 0; axis < 2; axis++)
        request.across[axis] = shapes_across(s, request.along, axis);
    struct weft_choices choices = s->base;
    choices.of[WEFT_LANES] = (int)lanes;
    bool has_gathers = false;
    for (int gathers = 0; gathers < WEFT_GATHERINGS; gathers++) {
        if (!lists_gathering(s, gathers, has_gathers))
            continue;
        choices.of[WEFT_GATHERS] = gathers;
        const struct weft_profile *profile = profile_of(s, choices, request);
        has_gathers |= profile->gathers;
        add_copies_and_rows(s, (struct weft_candidate){.choices = choices, .profile = profile});
    }
}

static bool lanes_may_pay(const struct search *s, unsigned lanes)
{
    if (lanes == 1 || lanes == s->vector)
        return true;
    unsigned most = s->region->subject.will_be_placed ? 2 * s->vector : WEFT_MOST_LANES;
    return s->base.of[WEFT_CODE] && 2 * lanes >= s->vector && lanes >= 4 && lanes <= s->row &&
           lanes <= most;
}

static bool lists_lanes(const struct search *s, unsigned lanes)
{
    if (s->has_sub_groups)
        return lanes == s->job->sub_group_size;
    if (s->base.of[WEFT_VECTORS] == WEFT_WHOLE)
        return lanes == 1;
    return lists(s, WEFT_LANES, lanes, lanes_may_pay(s, lanes));
}

static bool can_add_streams(const struct search *s, const struct weft_choices *choices)
{
    return s->streams.buffers && s->space->merged && s->space->group[0] &&
           s->region->may_be_reordered && choices->of[WEFT_FALLBACK] && choices->of[WEFT_ROWS] == 1;
}

/* The forced number, or as many as a prefetcher can follow if the code is small and the data large.
 */
static unsigned count_streams(const struct search *s, const struct weft_candidate *made)
{
    if (s->forced[WEFT_STREAMS] != WEFT_FREE)
        return (unsigned)s->forced[WEFT_STREAMS];
    if (streamed_bytes(s) < WEFT_UNCACHED_BYTES / 8.0 ||
        made->tile.size > 2 * WEFT_LARGEST_SMALL_LOOP || has_many_streams(s))
        return 1;
    unsigned streams = WEFT_MOST_COPIES / 2;
    while (streams * s->streams.buffers > WEFT_MOST_STREAMS)
        streams /= 2;
    return streams;
}

/* A core's prefetcher runs only so far ahead in each stream, so more streams keep more loads in
 * flight. Data that the caches hold is read faster in order. */
static void add_streams(struct search *s, struct weft_candidate made)
{
    unsigned streams = count_streams(s, &made);
    if (streams < 2 || !can_add_streams(s, &made.choices))
        return;
    made.choices.of[WEFT_STREAMS] = (int)streams;
    made.choices.of[WEFT_ORDER] = false;
    made.distance = 0;
    made.price *= 1 + WEFT_PRICE_OF_DOUBLING;
    uint64_t row = s->job->facts->global_size[s->space->run];
    if (streamed_bytes(s) >= WEFT_UNCACHED_BYTES && row >= WEFT_SMALLEST_PAGE / sizeof(float))
        made.price /= s->job->machine->family->gain_of_more_streams;
    add(s, made);
}

static int compare(const void *left, const void *right)
{
    const struct weft_candidate *a = *(void *const *)left, *b = *(void *const *)right;
    if (a->distance != b->distance)
        return a->distance < b->distance ? -1 : 1;
    if (a->price != b->price)
        return a->price < b->price ? -1 : 1;
    for (enum weft_choice choice = 0; choice < WEFT_CHOICES; choice++)
        if (a->choices.of[choice] != b->choices.of[choice])
            return a->choices.of[choice] - b->choices.of[choice];
    return 0;
}

static void sort(struct weft_list *candidates)
{
    qsort((void *)candidates->items, candidates->count, sizeof *candidates->items, compare);
}

/* That of a hot kernel's smallest vector tile. Shares rest on guessed trip counts, so a small one
 * must not make a region scalar. */
static double size_always_allowed(const struct weft_list *candidates)
{
    double least = INFINITY;
    for (size_t i = 0; i < candidates->count; i++) {
        const struct weft_candidate *candidate = candidates->items[i];
        if (candidate->choices.of[WEFT_CODE] && candidate->choices.of[WEFT_LANES] > 1)
            least = fmin(least, candidate->size);
    }
    return isfinite(least) ? fmax(least, 1) : 1;
}

void weft_discount_tiles(struct weft_list *candidates, double share)
{
    double allowed = size_always_allowed(candidates);
    double more = fmin(WEFT_SHARE_THAT_MATTERS / share, 1 / WEFT_PRICE_OF_DOUBLING / 2) - 1;
    for (size_t i = 0; more > 0 && i < candidates->count; i++) {
        struct weft_candidate *candidate = candidates->items[i];
        candidate->price *=
            pow(1 + WEFT_PRICE_OF_DOUBLING * more, log2(fmax(candidate->size, allowed)));
    }
    sort(candidates);
}

static struct search start_search(const struct weft_job *job,
                                  const struct weft_region_outline *region,
                                  const struct weft_choices *kernel)
{
    const struct weft_iteration_space *space = region->subject.space;
    struct search s = {.job = job,
                       .region = region,
                       .space = space,
                       .base = *kernel,
                       .has_sub_groups = weft_uses_sub_groups(region->subject.flow->function),
                       .vector = job->machine->vector_bytes / sizeof(float),
                       .height = space->group[1] ? space->group[1] : 1};
    s.row = space->row ? (double)space->row : space->merged ? WEFT_USUAL_SIZE : 2 * s.vector;
    if (space->merged && !job->facts->global_size[0])
        s.row = WEFT_USUAL_SIZE;
    while (s.vector >= 2 * s.row)
        s.vector /= 2;
    for (enum weft_choice choice = WEFT_FIRST_REGION_CHOICE; choice < WEFT_CHOICES; choice++)
        s.base.of[choice] = choice <= WEFT_ROWS || choice == WEFT_STREAMS;
    return s;
}

static size_t count_branches(const struct weft_flow *flow)
{
    size_t count = 0;
    for (size_t i = 0; i < flow->block_count; i++)
        count += flow->blocks[i]->successors.count > 1;
    return count;
}

struct weft_list weft_list_tiles(const struct weft_job *job,
                                 const struct weft_region_outline *region,
                                 const struct weft_choices *kernel,
                                 const struct weft_choices *forced)
{
    struct search s = start_search(job, region, kernel);
    s.forced = forced->of;
    bool is_huge = count_branches(region->subject.flow) > WEFT_MOST_VECTORISED_BRANCHES ||
                   region->private_bytes > WEFT_MOST_VECTORISED_PRIVATE;
    if (weft_must_stay_scalar(job) || is_huge ||
        (region->is_slow_path && s.forced[WEFT_LANES] == WEFT_FREE)) {
        s.base.of[WEFT_LANES] = s.has_sub_groups ? (int)job->sub_group_size : 1;
        add(&s, (struct weft_candidate){.choices = s.base});
        return s.candidates;
    }
    s.variation = weft_shapes_in_group(region->subject, 0);
    if (s.base.of[WEFT_CODE])
        s.streams = weft_find_streams(s.variation);
    for (unsigned lanes = 1; lanes <= WEFT_MOST_LANES; lanes *= 2) {
        if (!lists_lanes(&s, lanes))
            continue;
        add_masked_tiles(&s, lanes);
        add_speculative_tiles(&s, lanes);
    }
    sort(&s.candidates);
    add_streams(&s, *(struct weft_candidate *)s.candidates.items[0]);
    sort(&s.candidates);
    return s.candidates;
}
