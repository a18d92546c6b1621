/* What a group or sub-group does together: collective functions, and exchanges in lock-step. */
#include "tests/generator/builder.h"

/* The neighbours that code for a GPU expects to move together. */
enum { WARP = 32 };

static enum collective pick_collective(struct builder *builder, enum party party)
{
    if (party == WORK_GROUP || chance(builder, 25))
        return PICK(builder, REDUCE, REDUCE, INCLUSIVE_SCAN, EXCLUSIVE_SCAN, VOTE_ANY, VOTE_ALL);
    if (party == ACTIVE_LANES)
        return PICK(builder, REDUCE, BROADCAST_FIRST, BALLOT);
    bool has_full_sub_groups =
        volume(builder->kernel->launch.local) % builder->kernel->sub_group_size == 0;
    return has_full_sub_groups && chance(builder, 40)
               ? SHUFFLE_XOR
               : PICK(builder, SHUFFLE, SHUFFLE, SHUFFLE, BROADCAST, BALLOT);
}

static struct node *source_lane(struct builder *builder, enum collective what)
{
    unsigned lanes = builder->kernel->sub_group_size;
    if (what == SHUFFLE_XOR)
        return parameter(builder, UINT, below(builder, lanes));
    struct node *own = cast(builder, builder->index_type, query(builder, SUB_GROUP_LANE, 0));
    struct node *lane = what == BROADCAST     ? index_parameter(builder, below(builder, lanes))
                        : chance(builder, 50) ? lane_pattern(builder, own, lanes)
                                              : index_below(builder, lanes, VARYING, 1);
    return operation(builder, REMAINDER, cast(builder, UINT, lane),
                     cast(builder, UINT, query(builder, SUB_GROUP_SIZE, 0)));
}

static struct node *collective_call(struct builder *builder, enum party party)
{
    enum collective what = pick_collective(builder, party);
    enum operation how = PICK(builder, ADD, ADD, MIN, MAX);
    struct type type = type_of(what == BALLOT ? UINT : INT, 1);
    if (what <= EXCLUSIVE_SCAN)
        type.scalar =
            how == ADD ? PICK(builder, UINT, UINT, ULONG) : PICK(builder, INT, UINT, LONG);
    else if (what < BALLOT)
        type.scalar = random_type(builder).scalar;
    struct node *operand = what >= BALLOT ? condition(builder, VARYING, 0)
                                          : expression(builder, type, random_axes(builder), 1);
    bool has_index = what >= SHUFFLE && what <= BROADCAST;
    struct node *node =
        node_of(builder, COLLECTIVE, type, operand, has_index ? source_lane(builder, what) : NULL);
    node->number = what;
    node->operation = how;
    node->party = party;
    return node;
}

struct node *collective(struct builder *builder)
{
    enum party party = !builder->kernel->sub_group_size ? WORK_GROUP
                       : in_kernel(builder) && has_full_groups(builder)
                           ? PICK(builder, SUB_GROUP, SUB_GROUP, SUB_GROUP, ACTIVE_LANES)
                           : ACTIVE_LANES;
    struct node *block = new_block(builder);
    /* Lanes that have yielded must be waited for. */
    if (in_kernel(builder) && chance(builder, 20))
        append(block, polling_loop(builder));
    struct node *test =
        party == ACTIVE_LANES && chance(builder, 60) ? condition(builder, VARYING, 0) : NULL;
    struct node *call = collective_call(builder, party);
    append(block, in_step(builder, test, assign(builder, new_sum(builder, call->type), call)));
    return block;
}

static struct node *both(struct builder *builder, struct node *first, struct node *second)
{
    return node_of(builder, BOTH, first->type, first, second);
}

/* if (l < 16) { t[l] += t[l + 16]; t[l] += t[l + 8]; ... } */
static struct node *warp_reduction(struct builder *builder, struct object *array)
{
    struct node *own = id(builder, ID_LOCAL), *mine = place(builder, array, own),
                *body = new_block(builder);
    unsigned half = 1;
    while (half < WARP / 2 && 4 * half <= array->length)
        half *= 2;
    for (unsigned step = half; step; step /= 2)
        append(body, mix_into(builder, mine,
                              place(builder, array, with_number(builder, ADD, own, step))));
    return in_step(builder, operation(builder, LESS, own, index_parameter(builder, half)), body);
}

/* for (k = 1; k < 32; k *= 2) if (l % 32 >= k) t[l] += t[l - k]; or the same with t[l ^ k]. */
static struct node *warp_scan(struct builder *builder, struct object *array)
{
    struct node *own = id(builder, ID_LOCAL), *k = new_counter(builder);
    bool is_butterfly = chance(builder, 50);
    struct node *other = operation(builder, is_butterfly ? BIT_XOR : SUBTRACT, own, k);
    struct node *test = is_butterfly ? with_number(builder, LESS, other, array->length)
                                     : operation(builder, GREATER_EQUAL,
                                                 with_number(builder, BIT_AND, own, WARP - 1), k);
    if (chance(builder, 25))
        test = both(builder, test, condition(builder, VARYING, 0));
    struct node *node =
        for_loop(builder, k->object, literal(builder, k->type, 1),
                 operation(builder, LESS, k, index_parameter(builder, PICK(builder, 4, 16, WARP))),
                 with_number(builder, MULTIPLY, k, 2));
    node->kids[3] = in_step(
        builder, test, mix_into(builder, place(builder, array, own), place(builder, array, other)));
    return node;
}

struct node *lock_step_exchange(struct builder *builder)
{
    struct type type = type_of(random_type(builder).scalar, 1);
    struct object *array = new_local(builder, type, volume(builder->kernel->launch.local));
    array->is_volatile = true;
    array->is_parameter = chance(builder, 30);
    struct node *own = id(builder, ID_LOCAL), *block = new_block(builder);
    struct node *value = expression(builder, type, VARYING, 1);
    append(block, in_step(builder, NULL, assign(builder, place(builder, array, own), value)));
    if (array->length > 1 && chance(builder, 75))
        append(block,
               chance(builder, 50) ? warp_reduction(builder, array) : warp_scan(builder, array));
    struct node *other = with_number(builder, BIT_XOR, own, PICK(builder, 1, 5, 16, WARP - 1));
    append(block, in_step(builder, with_number(builder, LESS, other, array->length),
                          mix_into(builder, new_sum(builder, type), place(builder, array, other))));
    return block;
}
