/* Statements that OpenCL C leaves undefined. Overflow, unset variables and missing returns come up
 * all through such a kernel; see `dares`. */
#include "tests/generator/builder.h"

/* Sometimes in range, and often a constant only once the kernel is specialised. */
static struct node *wild_index(struct builder *builder, unsigned length)
{
    if (chance(builder, 40))
        return parameter(builder, INT,
                         PICK(builder, -1, (int)length, (int)length + 1, 1000, INT32_MAX));
    if (chance(builder, 30))
        return expression(builder, type_of(PICK(builder, INT, UINT, UCHAR), 1), VARYING, 0);
    return with_number(
        builder, SUBTRACT,
        cast(builder, INT, index_below(builder, length + 3, random_axes(builder), 1)), 1);
}

/* A place that may be past the end of a private array or a vector; or null. */
static struct node *wild_place(struct builder *builder)
{
    struct object *object = pick_object(builder, VARIABLE, VARYING);
    for (int tries = 0; tries < 4 && !(object && (object->is_array || object->type.lanes > 1) &&
                                       traits_of(builder, object)->axes == VARYING);
         tries++)
        object = tries < 2 ? pick_object(builder, VARIABLE, VARYING) : NULL;
    if (!object) {
        object = new_sum(builder, random_type(builder))->object;
        object->is_array = true;
        object->length = (unsigned)PICK(builder, 1, 2, 4, 5, 17);
    }
    if (object->is_array)
        return part_of(builder, place(builder, object, wild_index(builder, object->length)),
                       VARYING);
    struct node *lane = place(builder, object, NULL);
    lane->kids[2] = wild_index(builder, object->type.lanes);
    lane->type.lanes = 1;
    return lane;
}

static struct node *unspecified_value(struct builder *builder)
{
    struct type type = random_type(builder);
    if (chance(builder, 55))
        return wild_place(builder);
    if (chance(builder, 65)) {
        struct object *table =
            new_table(builder, type.scalar, (unsigned)PICK(builder, 1, 4, 7, 16));
        return vector_at(builder, place(builder, table, wild_index(builder, table->length)),
                         chance(builder, 30) ? type.lanes : 1);
    }
    struct node *real =
        expression(builder, type_of(PICK(builder, FLOAT, DOUBLE), (unsigned)PICK(builder, 2, 4)),
                   random_axes(builder), 1);
    return node_of(builder, CAST, type_of(below(builder, FLOAT), real->type.lanes), real, NULL);
}

struct node *undefined_statement(struct builder *builder)
{
    if (chance(builder, 15)) {
        struct node *node =
            statement_of(builder, ASSUME, condition(builder, random_axes(builder), 0), NULL);
        node->flag = chance(builder, 50);
        return node;
    }
    if (chance(builder, 45)) {
        struct node *target = wild_place(builder);
        return assign(builder, target, expression(builder, target->type, VARYING, 1));
    }
    struct node *value = unspecified_value(builder);
    if (chance(builder, 50))
        value = wrapping(builder, PICK(builder, ADD, MULTIPLY), value,
                         expression(builder, value->type, VARYING, 0));
    struct object *output = new_buffer(builder, HIDDEN, value->type);
    output->is_unspecified = true;
    return assign(builder, place(builder, output, id(builder, ID_LINEAR)), value);
}
