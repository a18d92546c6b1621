#include "tests/generator/arithmetic.h"
#include "tests/generator/builder.h"
#include "tests/harness/support.h"

#include <assert.h>

unsigned below(struct builder *builder, uint64_t bound)
{
    return (unsigned)(test_random(&builder->random) % bound);
}

bool chance(struct builder *builder, unsigned percent)
{
    return below(builder, 100) < percent;
}

struct node *copy_of(struct builder *builder, const struct node *node)
{
    struct kernel *kernel = builder->kernel;
    assert(kernel->node_count < MAX_NODES);
    kernel->nodes[kernel->node_count] = *node;
    return &kernel->nodes[kernel->node_count++];
}

struct node *node_of(struct builder *builder, enum node_kind kind, struct type type,
                     struct node *first, struct node *second)
{
    return copy_of(
        builder, &(struct node){.kind = kind, .type = type, .kids = {first, second}, .field = -1});
}

struct node *literal(struct builder *builder, struct type type, int64_t number)
{
    struct node *node = node_of(builder, LITERAL, type, NULL, NULL);
    node->value = lane_from(type.scalar, number);
    return node;
}

struct node *operation(struct builder *builder, enum operation operation, struct node *left,
                       struct node *right)
{
    static const enum scalar signed_of_size[] = {[1] = CHAR, [2] = SHORT, [4] = INT, [8] = LONG};
    struct type type = left->type;
    if (is_comparison(operation))
        type.scalar = type.lanes == 1 ? INT : signed_of_size[scalar_size(type.scalar)];
    struct node *node = node_of(builder, OPERATION, type, left, right);
    node->operation = operation;
    return node;
}

struct node *with_number(struct builder *builder, enum operation what, struct node *left,
                         int64_t number)
{
    bool is_identity = what == MULTIPLY ? number == 1 : what <= SUBTRACT && number == 0;
    return is_identity ? left
                       : operation(builder, what, left, literal(builder, left->type, number));
}

struct node *wrapping(struct builder *builder, enum operation what, struct node *left,
                      struct node *right)
{
    enum scalar scalar = left->type.scalar, safe = scalar;
    if (dares(builder, 70))
        return operation(builder, what, left, right);
    if (scalar == LONG)
        safe = ULONG;
    /* A lone ushort is multiplied as an int. */
    else if (scalar == INT || (scalar == USHORT && what == MULTIPLY && left->type.lanes == 1))
        safe = UINT;
    return cast(builder, scalar,
                operation(builder, what, cast(builder, safe, left),
                          right ? cast(builder, safe, right) : NULL));
}

struct node *cast(struct builder *builder, enum scalar scalar, struct node *value)
{
    if (value->type.scalar == scalar)
        return value;
    struct node *node = node_of(builder, CAST, type_of(scalar, value->type.lanes), value, NULL);
    node->flag = is_real(value->type.scalar) && !is_real(scalar) &&
                 !(value->type.lanes == 1 && dares(builder, 70));
    return node;
}

struct node *selection(struct builder *builder, struct node *condition, struct node *if_true,
                       struct node *if_false)
{
    struct node *node = node_of(builder, SELECT, if_true->type, condition, if_true);
    node->kids[2] = if_false;
    return node;
}

struct node *query(struct builder *builder, enum query query, unsigned dimension)
{
    struct node *node = node_of(builder, QUERY, type_of(ULONG, 1), NULL, NULL);
    node->query = query;
    node->number = dimension;
    return node;
}

struct node *place(struct builder *builder, struct object *object, struct node *index)
{
    struct node *node = node_of(builder, PLACE, object->type, index, NULL);
    node->object = object;
    return node;
}

struct node *component(struct builder *builder, const struct node *place, unsigned lane)
{
    struct node *node = copy_of(builder, place);
    node->picks_lanes = true;
    node->number = lane;
    node->type.lanes = 1;
    return node;
}

struct node *vector_at(struct builder *builder, const struct node *first, unsigned lanes)
{
    struct node *node = copy_of(builder, first);
    node->flag = lanes > 1;
    node->type.lanes = lanes;
    return node;
}

struct node *statement_of(struct builder *builder, enum node_kind kind, struct node *first,
                          struct node *second)
{
    return node_of(builder, kind, type_of(OPAQUE, 1), first, second);
}

struct node *assign(struct builder *builder, struct node *target, struct node *value)
{
    return statement_of(builder, ASSIGN, target, value);
}

struct node *when(struct builder *builder, struct node *condition, struct node *body)
{
    if (!condition)
        return body;
    struct node *node = statement_of(builder, IF, condition, body);
    node->kids[2] = statement_of(builder, NOTHING, NULL, NULL);
    return node;
}

struct node *mix_into(struct builder *builder, struct node *sum, struct node *value)
{
    struct node *old = wrapping(builder, MULTIPLY, sum, literal(builder, sum->type, 3));
    return assign(builder, copy_of(builder, sum), wrapping(builder, ADD, old, value));
}

struct node *barrier(struct builder *builder)
{
    return statement_of(builder, BARRIER, NULL, NULL);
}

struct node *in_step(struct builder *builder, struct node *condition, struct node *body)
{
    return statement_of(builder, IN_STEP, condition, body);
}

struct node *new_block(struct builder *builder)
{
    return statement_of(builder, BLOCK, NULL, NULL);
}

void append(struct node *block, struct node *statement)
{
    struct node **end = &block->list;
    while (*end)
        end = &(*end)->next;
    *end = statement;
}
