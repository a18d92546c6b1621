#include "compiler/plan/access.h"

#include "compiler/analysis/pattern.h"
#include "compiler/analysis/planes.h"
#include "compiler/analysis/walks.h"
#include "compiler/ir/anchor.h"
#include "compiler/ir/origin.h"
#include "compiler/plan/routes.h"
#include "compiler/target/tuning.h"

#include <math.h>
#include <stdlib.h>

struct planning {
    struct weft_routing routing;
    struct weft_access access;
    LLVMValueRef instruction;
    struct weft_origin origin;
    struct weft_shape shape;
    unsigned lanes, attempts;
    double remaining; /* the chance that every test so far has failed */
};

struct option {
    struct weft_attempt attempt;
    struct weft_work work;
    double cycles;
};

int64_t weft_run_stride(const struct weft_access *access)
{
    return access->is_triple ? 3 : access->size * access->count;
}

void weft_set_stride(struct weft_access *a, int64_t stride, unsigned lanes)
{
    a->stride = stride;
    a->offsets = WEFT_NEW(int32_t, lanes);
    for (unsigned lane = 0; lane < lanes; lane++)
        a->offsets[lane] = (int32_t)(stride * lane);
}

static bool find_pattern(struct planning *p)
{
    const struct weft_pattern *pattern =
        weft_pattern_of(p->routing.tile->along, weft_address_of(p->instruction));
    if (!pattern)
        return false;
    int32_t *offsets = WEFT_NEW(int32_t, p->lanes);
    bool is_strided = true;
    for (unsigned lane = 1; lane < p->lanes; lane++) {
        offsets[lane] = (int32_t)(pattern->offsets[lane] - pattern->offsets[0]);
        if (offsets[lane] < -WEFT_SHORT_BYTES || offsets[lane] > WEFT_SHORT_BYTES)
            return false;
        is_strided &= offsets[lane] == offsets[1] * (int64_t)lane;
    }
    p->access.offsets = offsets;
    p->access.stride = is_strided ? offsets[1] : 0;
    return true;
}

static void find_addressing(struct planning *p)
{
    const struct weft_shapes *along = p->routing.tile->along;
    if (p->shape.kind <= WEFT_EXACT) {
        p->access.addressing = WEFT_STRIDED;
        weft_set_stride(&p->access, p->shape.stride, p->lanes);
    } else if (!weft_has_small_offsets(along, weft_address_of(p->instruction))) {
        p->access.addressing = WEFT_POINTERS;
    } else {
        p->access.addressing = find_pattern(p) ? WEFT_PATTERNED : WEFT_OFFSETS;
    }
}

static void pack(struct weft_access *a, LLVMContextRef context, int64_t size)
{
    a->count = (a->size * a->count + size - 1) / size;
    a->size = size;
    a->element = LLVMIntTypeInContext(context, 8 * size);
}

/* False for a type that has no vector of elements. */
static bool find_elements(struct planning *p)
{
    struct weft_access *a = &p->access;
    LLVMTargetDataRef layout = p->routing.tile->machine->layout;
    LLVMTypeRef type = weft_accessed_type(p->instruction);
    a->element = weft_element_type(type);
    a->count = weft_is_vector(type) ? LLVMGetVectorSize(type) : 1;
    a->size = (int64_t)LLVMABISizeOfType(layout, a->element);
    if (weft_part_count(a->element) || a->count > WEFT_MOST_PARTS || !a->size || a->size > 8 ||
        LLVMSizeOfTypeInBits(layout, a->element) != 8 * (uint64_t)a->size)
        return false;
    int64_t bytes = a->size * a->count;
    if (a->count == 1 || a->size >= 4 || (a->stride == a->size && p->routing.loads))
        return true;
    a->is_triple = bytes == 3 && (a->addressing == WEFT_OFFSETS || a->stride == 3);
    if (bytes == 2 || bytes % 4 == 0 || a->is_triple)
        pack(a, LLVMGetTypeContext(type), bytes == 2 ? 2 : 4);
    return true;
}

static void consider(const struct weft_routing *r, struct weft_attempt attempt, struct option *best)
{
    struct option option = {.attempt = attempt};
    if (!weft_price_route(r, attempt.route, &option.work))
        return;
    if (attempt.redirects)
        weft_add_operations(&option.work, WEFT_SHUFFLE_UNIT, 4);
    option.cycles = weft_throughput_cycles(r->tile->machine->family, &option.work);
    if (option.cycles < best->cycles)
        *best = option;
}

/* The plan says whether a gather is the CPU's own, since no table knows where it will land. */
static void consider_scattered(const struct weft_routing *r, bool redirects, struct option *best)
{
    struct option own = {.cycles = INFINITY};
    if (r->loads && !r->access->offsets &&
        r->tile->choices->of[WEFT_GATHERS] == WEFT_BY_INSTRUCTION)
        consider(r, (struct weft_attempt){.route = WEFT_GATHER}, &own);
    if (own.cycles == INFINITY)
        consider(r, (struct weft_attempt){.route = WEFT_SINGLY, .redirects = redirects}, &own);
    if (own.cycles < best->cycles)
        *best = own;
}

static struct option best_for_all_lanes(const struct weft_routing *r)
{
    struct option best = {.cycles = INFINITY};
    for (enum weft_route route = WEFT_CONTIGUOUS; route <= WEFT_TABLE; route++) {
        consider(r, (struct weft_attempt){.route = route}, &best);
        if (route <= WEFT_REVERSED && best.cycles < INFINITY)
            return best;
    }
    consider_scattered(r, false, &best);
    return best;
}

static struct option best_under_mask(const struct weft_routing *r)
{
    struct option best = {.cycles = INFINITY};
    consider(r, (struct weft_attempt){.route = WEFT_MASKED}, &best);
    if (best.cycles < INFINITY)
        return best;
    if (r->loads && r->access->addressing >= WEFT_OFFSETS && !r->access->offsets) {
        consider(r, (struct weft_attempt){.route = WEFT_TRANSPOSED, .redirects = true}, &best);
        consider_scattered(r, true, &best);
        return best;
    }
    consider(r, (struct weft_attempt){.route = WEFT_GATHER}, &best);
    consider(r, (struct weft_attempt){.route = WEFT_EACH_LANE}, &best);
    if (r->loads && r->access->offsets && !r->access->is_triple) {
        /* Once redirected, the offsets are known only at run time. */
        struct weft_access moved = *r->access;
        moved.offsets = NULL;
        const struct weft_routing redirected = {r->tile, &moved, true};
        consider(&redirected, (struct weft_attempt){.route = WEFT_TRANSPOSED, .redirects = true},
                 &best);
    }
    return best;
}

static void attempt(struct planning *p, enum weft_access_test test, double chance,
                    struct option option)
{
    struct weft_work *work = &p->access.work, testing = {0};
    if (test != WEFT_NO_TEST) {
        double vectors = weft_vector_operations(p->routing.tile->machine, 4.0 * p->lanes);
        weft_add_operations(&testing, WEFT_ISSUE, 3);
        weft_add_operations(&testing, WEFT_VECTOR_UNIT,
                            test == WEFT_CANNOT_FAULT    ? 1
                            : test <= WEFT_IS_MASKED_RUN ? vectors
                                                         : 4 * vectors);
        weft_add_work(work, &testing, p->remaining);
    }
    weft_add_work(work, &option.work, p->remaining * chance);
    work->latency += option.work.latency * (float)(p->remaining * chance);
    work->size += option.work.size + testing.size;
    p->remaining *= 1 - chance;
    option.attempt.test = test;
    p->access.attempts[p->attempts++] = option.attempt;
}

static struct option only(const struct weft_routing *r, enum weft_route route)
{
    struct option option = {.cycles = INFINITY};
    consider(r, (struct weft_attempt){.route = route}, &option);
    return option;
}

static double chance_of_all_lanes(const struct planning *p)
{
    const struct weft_lanes *tile = p->routing.tile;
    return tile->masked ? (1 - WEFT_SPECULATION_FAILS) * pow(tile->density, log2(p->lanes)) : 1;
}

static void attempt_runs(struct planning *p)
{
    const struct weft_lanes *tile = p->routing.tile;
    struct weft_access run = p->access;
    struct weft_routing r = {tile, &run, p->routing.loads};
    weft_set_stride(&run, weft_run_stride(&run), p->lanes);
    run.table_bytes = 0;
    if (p->shape.kind == WEFT_LIKELY && p->shape.stride == run.stride) {
        struct option masked = only(&r, WEFT_MASKED);
        if (tile->masked && masked.cycles < INFINITY && (r.loads || tile->machine->mask_registers))
            attempt(p, WEFT_IS_MASKED_RUN, WEFT_STRIDE_HOLDS, masked);
        else
            attempt(p, WEFT_IS_RUN, WEFT_STRIDE_HOLDS * chance_of_all_lanes(p),
                    best_for_all_lanes(&r));
    }
    if (p->access.addressing != WEFT_OFFSETS)
        return;
    struct option swapped = only(&r, tile->masked ? WEFT_MASKED : WEFT_CONTIGUOUS),
                  window = only(&p->routing, WEFT_WINDOW);
    if (swapped.cycles < INFINITY && weft_pairs_lanes(tile->along, p->instruction)) {
        weft_add_operations(&swapped.work, WEFT_SHUFFLE_UNIT, swapped.work.size * log2(p->lanes));
        attempt(p, WEFT_IS_SWAPPED_RUN, WEFT_STRIDE_HOLDS, swapped);
    } else if (window.cycles < INFINITY && tile->choices->of[WEFT_GATHERS] == WEFT_BY_WINDOW) {
        enum weft_motion motion = weft_motion_of(tile->along, p->instruction);
        attempt(p, motion == WEFT_WRAPS_ROWS ? WEFT_FITS_TWO_ROWS : WEFT_FITS_WINDOW,
                motion == WEFT_FOLLOWS_LANES || motion == WEFT_WRAPS_ROWS ? WEFT_WINDOW_FITS : 0,
                window);
    }
}

static int64_t spread_of(const struct planning *p)
{
    int64_t furthest = 0;
    for (unsigned lane = 0; lane < p->lanes; lane++)
        furthest =
            llabs(p->access.offsets[lane]) > furthest ? llabs(p->access.offsets[lane]) : furthest;
    return furthest + p->access.size * p->access.count;
}

static void plan_under_mask(struct planning *p)
{
    const struct weft_routing *r = &p->routing;
    bool is_near = p->access.offsets && spread_of(p) <= WEFT_SMALLEST_PAGE / 2;
    struct option all = best_for_all_lanes(r), some = best_under_mask(r);
    if (p->origin.owned && is_near && r->loads)
        some = all;
    else if (p->origin.owned && only(r, WEFT_BLENDED).cycles < INFINITY)
        some = only(r, WEFT_BLENDED);
    else if ((p->access.offsets || (!r->loads && r->tile->choices->of[WEFT_CODE])) &&
             !(some.attempt.route == WEFT_MASKED && (r->loads || r->tile->machine->mask_registers)))
        attempt(p, WEFT_CANNOT_FAULT,
                r->loads && is_near ? 1 - WEFT_SPECULATION_FAILS : chance_of_all_lanes(p), all);
    attempt(p, WEFT_NO_TEST, 1, some);
}

static void find_table(struct planning *p)
{
    LLVMValueRef object = p->origin.object;
    if (LLVMIsAGlobalVariable(object) && LLVMIsGlobalConstant(object) &&
        (p->access.is_triple || LLVMGetAlignment(p->instruction) >= p->access.size) &&
        LLVMGetAlignment(object) >= p->access.size)
        p->access.table_bytes =
            weft_bytes_of(p->routing.tile->machine, LLVMGlobalGetValueType(object));
}

/* For pricing a body: takes the access as it will be once its variable has been laid out. */
static void assume_placed(struct planning *p)
{
    const struct weft_lanes *tile = p->routing.tile;
    if (tile->choices->of[WEFT_LOCALS] && weft_plane_stride(tile->along, p->origin.object) &&
        p->access.stride)
        weft_set_stride(&p->access, p->access.size, p->lanes);
    /* Each element will be in a run of its own, so a store has the routes of a load. */
    if (p->access.stride == p->access.size && p->origin.space != WEFT_GLOBAL)
        p->routing.loads |= p->access.count > 1;
}

struct weft_access weft_plan_access(const struct weft_lanes *tile, LLVMValueRef access)
{
    struct planning p = {.routing = {tile, &p.access, LLVMIsALoadInst(access)},
                         .instruction = access,
                         .origin = weft_origin_of(weft_address_of(access)),
                         .shape = weft_shape_of(tile->along, weft_address_of(access)),
                         .lanes = tile->along->request.lanes,
                         .remaining = 1};
    find_addressing(&p);
    bool has_elements = find_elements(&p);
    find_table(&p);
    if (tile->along->request.subject.will_be_placed)
        assume_placed(&p);
    if (p.shape.kind == WEFT_UNIFORM || !has_elements) {
        attempt(&p, WEFT_NO_TEST, 1,
                only(&p.routing, p.shape.kind == WEFT_UNIFORM ? WEFT_LAST_LANE : WEFT_EACH_LANE));
        return p.access;
    }
    struct option table = only(&p.routing, WEFT_TABLE);
    if (table.cycles < INFINITY && table.cycles <= best_for_all_lanes(&p.routing).cycles) {
        attempt(&p, WEFT_NO_TEST, 1, table);
        return p.access;
    }
    /* No kind of gather beats one load for each lane's short vector. */
    p.access.work.gathers = p.routing.loads && !p.access.offsets &&
                            best_for_all_lanes(&p.routing).attempt.route != WEFT_TRANSPOSED;
    if (!p.access.offsets)
        attempt_runs(&p);
    if (tile->masked && p.attempts < 2)
        plan_under_mask(&p);
    else
        attempt(&p, WEFT_NO_TEST, 1,
                tile->masked ? best_under_mask(&p.routing) : best_for_all_lanes(&p.routing));
    return p.access;
}

/* Masks cost most on accesses, and lanes that count towards a common limit leave nearly together.
 */
bool weft_plan_unmasked_copy(const struct weft_shapes *along, const struct weft_level *level)
{
    const struct weft_loop *loop = level->loop;
    if (!along->request.extent || !level->divergent || !loop->innermost || !loop->parent)
        return false;
    size_t size = 0, strided = 0;
    for (size_t i = 0; i < loop->blocks.count; i++) {
        WEFT_EACH_INSTRUCTION (value, ((struct weft_block *)loop->blocks.items[i])->ref) {
            size++;
            strided += weft_address_of(value) &&
                       weft_is_affine(weft_shape_of(along, weft_address_of(value)));
        }
    }
    return strided && size <= WEFT_LARGEST_COPIED_LOOP;
}
