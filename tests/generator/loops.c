/* Loops, each with a counter of its own that bounds it and can be read after it. */
#include "tests/generator/builder.h"

struct node *for_loop(struct builder *builder, struct object *counter, struct node *start,
                      struct node *test, struct node *next)
{
    struct node *node =
        statement_of(builder, FOR, assign(builder, place(builder, counter, NULL), start), test);
    node->kids[2] = assign(builder, place(builder, counter, NULL), next);
    return node;
}

struct node *repeat(struct builder *builder, struct node *k, struct node *trips, struct node *body)
{
    struct node *node =
        for_loop(builder, k->object, literal(builder, k->type, 0),
                 operation(builder, LESS, k, trips), with_number(builder, ADD, k, 1));
    node->kids[3] = body;
    return node;
}

static struct node *trip_count(struct builder *builder, enum axes axes)
{
    if (axes == UNIFORM && chance(builder, 60))
        return parameter(builder, builder->index_type, PICK(builder, 0, 1, 2, 3, 4, 5, 9));
    return index_below(builder, (unsigned)PICK(builder, 3, 4, 5, 8), axes, 2);
}

static struct node *counted_loop(struct builder *builder, struct object *counter, enum axes axes)
{
    struct node *count = place(builder, counter, NULL), *zero = literal(builder, count->type, 0);
    struct node *trips = trip_count(builder, axes);
    switch (below(builder, 8)) {
    case 0:
        return for_loop(builder, counter, trips, with_number(builder, GREATER, count, 0),
                        with_number(builder, SUBTRACT, count, 1));
    case 1:
        return for_loop(builder, counter, position(builder, axes),
                        with_number(builder, GREATER, count, 0),
                        with_number(builder, SHIFT_RIGHT, count, PICK(builder, 1, 2)));
    case 2:
        return for_loop(builder, counter, trips,
                        operation(builder, LESS, count, trip_count(builder, UNIFORM)),
                        with_number(builder, ADD, count, 1));
    case 3:
        return for_loop(builder, counter, zero, operation(builder, LESS_EQUAL, count, trips),
                        with_number(builder, ADD, count, PICK(builder, 1, 2, 3)));
    case 4:
        return for_loop(builder, counter, zero,
                        node_of(builder, BOTH, type_of(INT, 1),
                                with_number(builder, LESS, count, 6), condition(builder, axes, 1)),
                        with_number(builder, ADD, count, 1));
    default:
        return for_loop(builder, counter, zero, operation(builder, LESS, count, trips),
                        with_number(builder, ADD, count, 1));
    }
}

/* for (uchar k = 254; k != 2; k++) */
static struct node *wrapping_loop(struct builder *builder, struct object *counter, enum axes axes)
{
    counter->type = type_of(UCHAR, 1);
    struct node *count = place(builder, counter, NULL);
    struct node *start = cast(builder, UCHAR, index_below(builder, 4, axes, 1));
    return for_loop(builder, counter, with_number(builder, ADD, start, 253),
                    with_number(builder, NOT_EQUAL, count, 2), with_number(builder, ADD, count, 1));
}

/* for (k = first; k < n; k += step), over a few steps and a part of one. */
static struct node *striding_loop(struct builder *builder, struct object *counter, enum id first,
                                  enum id step, unsigned step_size)
{
    struct node *count = place(builder, counter, NULL);
    struct node *end = parameter(builder, builder->index_type, below(builder, 4 * step_size + 1));
    return for_loop(builder, counter, id(builder, first), operation(builder, LESS, count, end),
                    operation(builder, ADD, count, id(builder, step)));
}

/* do { k++; ... } while (k < n) */
static struct node *bottom_tested_loop(struct builder *builder, struct object *counter,
                                       enum axes axes, struct flow flow)
{
    struct node *count = place(builder, counter, NULL), *block = new_block(builder);
    struct node *node =
        statement_of(builder, DO, NULL, operation(builder, LESS, count, trip_count(builder, axes)));
    node->kids[3] = new_block(builder);
    append(node->kids[3],
           assign(builder, copy_of(builder, count), with_number(builder, ADD, count, 1)));
    append(node->kids[3], nested_block(builder, flow));
    append(block, assign(builder, copy_of(builder, count), literal(builder, count->type, 0)));
    append(block, node);
    return block;
}

struct node *loop(struct builder *builder, struct flow flow)
{
    const struct launch *launch = &builder->kernel->launch;
    if (!flow.in_step || chance(builder, builder->scope.has_barriers ? 45 : 70))
        flow = out_of_step(builder, flow);
    enum axes axes = flow.in_step ? UNIFORM : random_axes(builder);
    flow.may_break = flow.may_continue = true;
    flow.loop_depth++;

    struct object *counter = new_object(builder, "k", HIDDEN, PRIVATE, index_type(builder));
    struct object *outer_grid_counter = builder->scope.grid_counter;
    struct traits *traits = traits_of(builder, counter);
    struct node *node = NULL;
    if (axes == VARYING && chance(builder, 30)) {
        node = striding_loop(builder, counter, ID_LINEAR, ID_TOTAL, volume(launch->global));
        builder->scope.grid_counter = counter;
    } else if (axes == VARYING && has_groups(builder) && chance(builder, 15)) {
        node = striding_loop(builder, counter, ID_LOCAL, ID_GROUP_SIZE, volume(launch->local));
    } else if (chance(builder, 8)) {
        node = wrapping_loop(builder, counter, axes);
    } else if (chance(builder, 85)) {
        node = counted_loop(builder, counter, axes);
    }

    *traits = (struct traits){.role = POSITION, .axes = axes};
    if (node)
        node->kids[3] = nested_block(builder, flow);
    else
        node = bottom_tested_loop(builder, counter, axes, flow);
    /* Work-items may have left in different iterations. */
    if (!flow.in_step)
        traits->axes = VARYING;
    builder->scope.grid_counter = outer_grid_counter;
    return node;
}
