/* Cycles with several entries: webs of gotos, jumps into loops, and Duff's device. */
#include "tests/generator/builder.h"

static struct node *numbered(struct builder *builder, enum node_kind kind, unsigned number)
{
    struct node *node = statement_of(builder, kind, NULL, NULL);
    node->number = number;
    return node;
}

static struct node *count_up(struct builder *builder, struct node *k)
{
    return assign(builder, copy_of(builder, k), with_number(builder, ADD, k, 1));
}

/* Goes to one of `count` labels or on, by a switch or by a test for each. */
static struct node *dispatch(struct builder *builder, unsigned first, unsigned count,
                             enum axes axes)
{
    bool is_switch = chance(builder, 40);
    struct node *node =
        is_switch ? statement_of(builder, SWITCH, index_below(builder, count + 1, axes, 1), NULL)
                  : new_block(builder);
    for (unsigned i = 0, start = below(builder, count); i < count; i++) {
        struct node *jump = numbered(builder, GOTO, first + (start + i) % count);
        if (is_switch)
            append(node, numbered(builder, CASE, i));
        append(node, is_switch ? jump : when(builder, condition(builder, axes, 0), jump));
    }
    return node;
}

/* Each stretch may go to any other, until the count runs out. */
static void append_web(struct builder *builder, struct node *block, struct node *k, enum axes axes,
                       struct flow flow)
{
    unsigned count = (unsigned)PICK(builder, 2, 3, 3, 4), first = builder->label_count;
    builder->label_count += count + 1;
    struct node *limit = with_number(builder, ADD, index_below(builder, 5, axes, 1), 2);
    append(block, dispatch(builder, first + 1, count - 1, axes));
    for (unsigned i = 0; i < count; i++) {
        append(block, numbered(builder, LABEL, first + i));
        append(block, statement(builder, flow));
        append(block, count_up(builder, k));
        append(block, when(builder, operation(builder, GREATER, k, limit),
                           numbered(builder, GOTO, first + count)));
        unsigned target = below(builder, count);
        append(block, dispatch(builder, first + target,
                               target + 1 < count ? 1 + below(builder, 2) : 1, axes));
    }
    append(block, numbered(builder, GOTO, first));
    append(block, numbered(builder, LABEL, first + count));
}

/* Statements with labels or cases between, some of them inside a branch. */
static struct node *stretches(struct builder *builder, enum node_kind kind, unsigned first,
                              unsigned count, enum axes axes, struct flow flow)
{
    struct node *body = new_block(builder);
    append(body, statement(builder, flow));
    for (unsigned i = 0; i < count; i++) {
        struct node *stretch = new_block(builder);
        append(stretch, numbered(builder, kind, first + i));
        append(stretch, statement(builder, flow));
        append(body,
               when(builder, chance(builder, 25) ? condition(builder, axes, 0) : NULL, stretch));
    }
    return body;
}

static void append_entered_loop(struct builder *builder, struct node *block, struct node *k,
                                enum axes axes, struct flow flow)
{
    unsigned count = 1 + below(builder, 2), first = builder->label_count;
    builder->label_count += count;
    flow.may_break = flow.may_continue = true;
    append(block, dispatch(builder, first, count, axes));
    struct node *trips = with_number(builder, ADD, index_below(builder, 3, axes, 1), 1);
    append(block, repeat(builder, k, trips, stretches(builder, LABEL, first, count, axes, flow)));
}

static void append_duffs_device(struct builder *builder, struct node *block, struct node *k,
                                enum axes axes, struct flow flow)
{
    unsigned count = 1 + below(builder, 3);
    flow.may_break = true;
    flow.may_continue = false;
    struct node *node =
        statement_of(builder, SWITCH, index_below(builder, count + 1, axes, 1), NULL);
    struct node *cycle = statement_of(
        builder, DO, NULL, operation(builder, LESS_EQUAL, k, index_below(builder, 3, axes, 1)));
    cycle->kids[3] = stretches(builder, CASE, 1, count, axes, flow);
    append(cycle->kids[3], count_up(builder, k));
    append(node, numbered(builder, CASE, 0));
    append(node, cycle);
    append(block, node);
}

struct node *irreducible_cycle(struct builder *builder, struct flow flow)
{
    if (!flow.in_step || chance(builder, 70))
        flow = out_of_step(builder, flow);
    enum axes axes = flow.in_step ? UNIFORM : PICK(builder, VARYING, VARYING, ALONG_X, UNIFORM);
    flow.depth++;
    flow.loop_depth++;
    struct node *block = new_block(builder), *k = new_counter(builder);
    append(block, assign(builder, copy_of(builder, k), literal(builder, k->type, 0)));
    switch (below(builder, 4)) {
    case 0: append_entered_loop(builder, block, k, axes, flow); break;
    case 1: append_duffs_device(builder, block, k, axes, flow); break;
    default: append_web(builder, block, k, axes, flow);
    }
    traits_of(builder, k->object)->role = POSITION;
    return block;
}
