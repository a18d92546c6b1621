#include "compiler/plan/frequency.h"

#include "compiler/analysis/steps.h"
#include "compiler/analysis/waits.h"
#include "compiler/target/tuning.h"

#include <math.h>

struct estimate {
    const struct weft_shapes *along, *variation;
    double lanes, row;
    struct weft_frequencies found;
    struct weft_map polling;
};

/* Whether neighbours nearly always agree on it, as on `id < n`. */
static bool is_coherent(const struct weft_shapes *shapes, LLVMValueRef value, unsigned depth)
{
    if (weft_shape_of(shapes, value).kind < WEFT_VARYING)
        return true;
    bool is_test = LLVMIsAInstruction(value) && !LLVMIsAPHINode(value) && !weft_address_of(value) &&
                   (LLVMIsATerminatorInst(value) ||
                    LLVMTypeOf(value) == LLVMInt1TypeInContext(LLVMGetValueContext(value)));
    for (unsigned i = 0; is_test && depth && i < weft_operand_count(value); i++)
        if (!is_coherent(shapes, LLVMGetOperand(value, i), depth - 1))
            return false;
    return is_test && depth;
}

static bool branches_on_data(const struct estimate *e, const struct weft_block *block)
{
    return !is_coherent(e->variation, LLVMGetBasicBlockTerminator(block->ref), WEFT_SHALLOW_SEARCH);
}

/* The successor of the items for which two integers are equal, if the test is that; or -1. */
static int successor_if_equal(const struct estimate *e, const struct weft_block *block)
{
    LLVMValueRef test = LLVMGetCondition(LLVMGetBasicBlockTerminator(block->ref));
    if (!LLVMIsAICmpInst(test) || weft_is_uniform(e->variation, test))
        return -1;
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(test);
    return predicate == LLVMIntEQ ? 0 : predicate == LLVMIntNE ? 1 : -1;
}

static bool is_onward(const struct weft_schedule *schedule, const struct weft_level *level,
                      const struct weft_block *target)
{
    return !target->rare && weft_position_of(schedule, level, target) < level->count;
}

/* Whether one of two successors is the body of an `if` with no `else`. */
static bool is_guarded(const struct weft_list *successors, size_t index)
{
    const struct weft_block *own = successors->items[index], *other = successors->items[!index];
    return own->predecessors.count == 1 && other->predecessors.count > 1;
}

/* The share of a block's items that go to the first of two successors. */
static double share_of_first(const struct estimate *e, const struct weft_block *block)
{
    int equal = successor_if_equal(e, block);
    /* A test that is not on data is like `id == 0`, which one item of a row passes. */
    double share_if_equal = branches_on_data(e, block) ? WEFT_DATA_EQUAL : 1 / e->row;
    if (equal >= 0)
        return equal ? 1 - share_if_equal : share_if_equal;
    return is_guarded(&block->successors, 0)   ? WEFT_GUARD_PASSED
           : is_guarded(&block->successors, 1) ? 1 - WEFT_GUARD_PASSED
                                               : 0.5;
}

struct chances {
    double item, tile;
};

static void hand_on(struct estimate *e, const struct weft_step *step, struct chances *chances)
{
    const struct weft_schedule *schedule = e->along->schedule;
    const struct weft_list *targets =
        step->inner ? &step->inner->loop->exits : &step->block->successors;
    struct chances here = chances[step->position];
    size_t onward = 0;
    for (size_t i = 0; i < targets->count; i++)
        onward += is_onward(schedule, step->level, targets->items[i]);
    bool forks = !step->inner && onward == 2, on_data = forks && branches_on_data(e, step->block);
    if (on_data)
        e->found.mispredictions[step->level->loop->index] +=
            WEFT_MISPREDICTED * here.tile / sqrt(e->lanes);
    for (size_t i = 0; i < targets->count && here.tile > 0; i++) {
        size_t position = weft_position_of(schedule, step->level, targets->items[i]);
        if (!position || !is_onward(schedule, step->level, targets->items[i]))
            continue;
        double share =
            forks ? fabs((double)i - share_of_first(e, step->block)) : 1.0 / (double)onward;
        double any = share;
        if (step->splits && (on_data || !forks || successor_if_equal(e, step->block) >= 0))
            any = 1 - pow(1 - share, fmax(e->lanes * here.item / here.tile, 1));
        chances[position].item += here.item * share;
        chances[position].tile += here.tile * any;
    }
}

static bool ends_on_data(const struct estimate *e, const struct weft_loop *loop)
{
    for (size_t i = 0; i < loop->blocks.count; i++) {
        const struct weft_block *block = loop->blocks.items[i];
        for (size_t k = 0; block->loop == loop && k < block->successors.count; k++)
            if (!weft_loop_holds(loop, block->successors.items[k]) && branches_on_data(e, block))
                return true;
    }
    return false;
}

static void follow_level(struct estimate *e, const struct weft_level *level, double entries,
                         double density);

static void follow_loop(struct estimate *e, const struct weft_level *level, double chance,
                        double density)
{
    const struct weft_loop *loop = level->loop;
    double trips = weft_likely_trips(loop);
    if (ends_on_data(e, loop)) {
        e->found.mispredictions[loop->parent->index] += chance * WEFT_EXIT_MISPREDICTED;
        double stretch = 1 + WEFT_IDLE_BY_DOUBLING * log2(e->lanes);
        trips *= stretch;
        density /= stretch;
    }
    /* Lanes spin until they yield, even if it is their neighbour that holds the lock. */
    if (e->lanes > 1 &&
        weft_loop_waiting(e->along->request.subject.flow, loop, &e->polling) == WEFT_LIKELY_WAITS)
        trips = WEFT_SPINS_OF_A_WAIT * e->lanes;
    e->found.trips[loop->index] = trips;
    follow_level(e, level, chance * e->found.turns[loop->parent->index], density);
}

static void follow_level(struct estimate *e, const struct weft_level *level, double entries,
                         double density)
{
    e->found.turns[level->loop->index] = entries * e->found.trips[level->loop->index];
    struct chances *chances = WEFT_NEW(struct chances, level->count);
    chances[0] = (struct chances){1, 1};
    for (size_t i = 0; i < level->count; i++) {
        const struct weft_step *step = &level->steps[i];
        if (step->same_lanes)
            chances[i] = chances[step->same_lanes->position];
        chances[i].tile = fmin(chances[i].tile, 1);
        double active =
            density * (chances[i].tile ? fmin(chances[i].item / chances[i].tile, 1) : 1);
        if (step->inner) {
            follow_loop(e, step->inner, chances[i].tile, active);
        } else {
            e->found.chance[step->block->index] = chances[i].tile;
            e->found.density[step->block->index] = active;
        }
        hand_on(e, step, chances);
    }
}

struct weft_frequencies weft_find_frequencies(const struct weft_shapes *along,
                                              const struct weft_shapes *variation, double row)
{
    const struct weft_flow *flow = along->request.subject.flow;
    struct estimate e = {
        .along = along,
        .variation = variation,
        .lanes = along->request.lanes,
        .row = fmax(row, 2),
        .found = {WEFT_NEW(double, flow->block_count), WEFT_NEW(double, flow->block_count),
                  WEFT_NEW(double, flow->loops.count), WEFT_NEW(double, flow->loops.count),
                  WEFT_NEW(double, flow->loops.count)}};
    e.found.trips[0] = 1;
    follow_level(&e, along->schedule->levels, 1, 1);
    return e.found;
}
