#include "compiler/analysis/schedule.h"

#include <string.h>

static size_t words_of(const struct weft_level *level)
{
    return level->count / 64 + 1;
}

static size_t first_of(const uint64_t *set, size_t words)
{
    for (size_t i = 0; i < words; i++)
        if (set[i])
            return 64 * i + __builtin_ctzll(set[i]);
    return SIZE_MAX;
}

size_t weft_first_deferred(const struct weft_step *step)
{
    return first_of(step->deferred, words_of(step->level));
}

bool weft_is_deferred(const struct weft_step *step, size_t position)
{
    return step->deferred[position / 64] >> position % 64 & 1;
}

size_t weft_position_of(const struct weft_schedule *schedule, const struct weft_level *level,
                        const struct weft_block *target)
{
    const struct weft_step *step = schedule->steps[target->index];
    if (step->level == level)
        return step->position;
    step = step->level->outer;
    return step && step->level == level && step->block == target ? step->position : level->count;
}

bool weft_is_convergent(const struct weft_schedule *schedule, const struct weft_block *block)
{
    for (const struct weft_step *step = schedule->steps[block->index]; step;
         step = step->level->outer)
        if (weft_first_deferred(step) != SIZE_MAX || (step->level->outer && step->level->divergent))
            return false;
    return true;
}

static void list_blocks(const struct weft_level *level, struct weft_list *blocks)
{
    for (size_t i = 0; i < level->count; i++) {
        if (level->steps[i].inner)
            list_blocks(level->steps[i].inner, blocks);
        else
            weft_list_add(blocks, level->steps[i].block);
    }
}

struct weft_list weft_blocks_in_order(const struct weft_schedule *schedule)
{
    struct weft_list blocks = {0};
    list_blocks(schedule->levels, &blocks);
    return blocks;
}

static const struct weft_list *targets_of(const struct weft_step *step)
{
    return step->inner ? &step->inner->loop->exits : &step->block->successors;
}

static struct weft_step *add_step(struct weft_level *level, struct weft_block *block)
{
    struct weft_step *step = &level->steps[level->count];
    *step = (struct weft_step){.level = level, .position = level->count++, .block = block};
    return step;
}

/* A step has its dominator's lanes if nothing between the two can branch past it. */
static void find_same_lanes(const struct weft_schedule *schedule, struct weft_level *level)
{
    size_t *furthest = WEFT_NEW(size_t, level->count);
    for (size_t i = 0; i < level->count; i++) {
        struct weft_step *step = &level->steps[i];
        const struct weft_list *targets = targets_of(step);
        furthest[i] = targets->count ? 0 : level->count;
        for (size_t k = 0; k < targets->count; k++) {
            size_t position = weft_position_of(schedule, level, targets->items[k]);
            position = position ? position : level->count;
            furthest[i] = position > furthest[i] ? position : furthest[i];
        }
        if (i == 0)
            continue;
        struct weft_step *above = schedule->steps[step->block->dominator->index];
        while (above->level != level)
            above = above->level->outer;
        step->same_lanes = above;
        for (size_t k = above->position; k < i && step->same_lanes; k++)
            if (furthest[k] > i)
                step->same_lanes = NULL;
    }
}

struct weft_schedule *weft_schedule_create(struct weft_flow *flow)
{
    struct weft_schedule *schedule = WEFT_NEW(struct weft_schedule, 1);
    *schedule = (struct weft_schedule){
        .flow = flow,
        .levels = WEFT_NEW(struct weft_level, flow->loops.count),
        .steps = WEFT_NEW(struct weft_step *, flow->block_count),
        .divergent_branch = WEFT_NEW(bool, flow->block_count),
        .joins = WEFT_NEW(bool, flow->block_count),
    };
    for (size_t i = 0; i < flow->loops.count; i++) {
        struct weft_loop *loop = flow->loops.items[i];
        schedule->levels[i].loop = loop;
        schedule->levels[i].steps = WEFT_NEW(struct weft_step, loop->blocks.count);
    }
    for (size_t i = 0; i < flow->block_count; i++) {
        struct weft_block *block = flow->blocks[i];
        struct weft_level *level = &schedule->levels[block->loop->index];
        if (block->loop->header == block && block->loop->parent) {
            level->outer = add_step(&schedule->levels[block->loop->parent->index], block);
            level->outer->inner = level;
        }
        schedule->steps[i] = add_step(level, block);
    }
    for (size_t i = 0; i < flow->loops.count; i++) {
        struct weft_level *level = &schedule->levels[i];
        for (size_t k = 0; k < level->count; k++)
            level->steps[k].deferred = WEFT_NEW(uint64_t, words_of(level));
        find_same_lanes(schedule, level);
    }
    weft_schedule_update(schedule);
    return schedule;
}

/* Control goes to the earliest of `wanted`, which defers the rest. It is sure to find lanes
 * there only if that is `taken`. */
static void hand_on(struct weft_level *level, uint64_t *wanted, size_t taken)
{
    size_t next = first_of(wanted, words_of(level));
    if (next >= level->count)
        return;
    struct weft_step *step = &level->steps[next];
    wanted[next / 64] &= ~(UINT64_C(1) << next % 64);
    for (size_t i = 0; i < words_of(level); i++)
        step->deferred[i] |= wanted[i];
    step->may_be_empty |= next != taken;
}

static bool follow_step(struct weft_schedule *schedule, struct weft_step *step)
{
    struct weft_level *level = step->level;
    const struct weft_list *targets = targets_of(step);
    bool others_wait = weft_first_deferred(step) != SIZE_MAX, new_joins = false;
    bool staggered = step->inner && step->inner->divergent;
    step->splits = targets->count > 1 &&
                   (step->inner ? staggered : schedule->divergent_branch[step->block->index]);
    step->may_be_empty &= others_wait && !step->same_lanes;

    uint64_t wanted[words_of(level)];
    memcpy(wanted, step->deferred, sizeof wanted);
    if (step->may_be_empty || !targets->count)
        hand_on(level, wanted, SIZE_MAX);
    memcpy(wanted, step->deferred, sizeof wanted);
    for (size_t i = 0; i < targets->count; i++) {
        const struct weft_block *target = targets->items[i];
        size_t position = weft_position_of(schedule, level, target);
        if (position == 0)
            continue;
        if (position == level->count) {
            level->divergent |= step->splits || others_wait;
        } else if (staggered || weft_is_deferred(step, position)) {
            new_joins |= !schedule->joins[target->index];
            schedule->joins[target->index] = true;
        }
        wanted[position / 64] |= UINT64_C(1) << position % 64;
        if (!step->splits) {
            hand_on(level, wanted, position);
            memcpy(wanted, step->deferred, sizeof wanted);
        }
    }
    if (step->splits)
        hand_on(level, wanted, SIZE_MAX);
    return new_joins;
}

bool weft_schedule_update(struct weft_schedule *schedule)
{
    bool new_joins = false;
    for (size_t i = schedule->flow->loops.count; i-- > 0;) {
        struct weft_level *level = &schedule->levels[i];
        level->divergent = !level->outer;
        for (size_t k = 0; k < level->count; k++) {
            memset(level->steps[k].deferred, 0, words_of(level) * sizeof(uint64_t));
            level->steps[k].may_be_empty = false;
        }
        for (size_t k = 0; k < level->count; k++)
            new_joins |= follow_step(schedule, &level->steps[k]);
    }
    return new_joins;
}
