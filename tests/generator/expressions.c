/* Expressions with no side effects. */
#include "tests/generator/arithmetic.h"
#include "tests/generator/builder.h"
#include "tests/harness/support.h"

static const struct type truth = {INT, 1};

struct type random_type(struct builder *builder)
{
    return builder->palette[PICK(builder, 0, 0, 1, 1, 2)];
}

enum axes random_axes(struct builder *builder)
{
    enum axes axes = PICK(builder, UNIFORM, UNIFORM, ALONG_X, ALONG_Y, VARYING, VARYING, VARYING);
    return axes == ALONG_Y && builder->kernel->launch.dimensions == 1 ? VARYING : axes;
}

struct node *coerce(struct builder *builder, struct type type, struct node *value)
{
    unsigned lanes = value->type.lanes;
    if (lanes > 1 && lanes != type.lanes) {
        value = node_of(builder, SWIZZLE, type_of(value->type.scalar, type.lanes), value, NULL);
        for (unsigned lane = 0; lane < type.lanes; lane++)
            value->number |= below(builder, lanes) << 4 * lane;
    }
    value = cast(builder, type.scalar, value);
    return value->type.lanes == type.lanes ? value : node_of(builder, VECTOR, type, value, NULL);
}

static struct node *random_literal(struct builder *builder, struct type type)
{
    struct node *node =
        literal(builder, type, PICK(builder, 0, 1, 2, 3, 5, 8, 31, 100, 255, -1, -7));
    if (is_real(type.scalar))
        node->value.real *= 0.375;
    else if (chance(builder, 20))
        node->value = lane_from(type.scalar, (int64_t)test_random(&builder->random));
    else if (chance(builder, 5))
        node->value = lane_from(type.scalar, INT64_MAX >> (64 - 8 * scalar_size(type.scalar)));
    return node;
}

static struct node *raw_id(struct builder *builder, enum axes axes)
{
    if (builder->scope.stand_in)
        return id(builder, ID_X);
    if (builder->kernel->sub_group_size && axes == VARYING && chance(builder, 40))
        return query(builder, PICK(builder, SUB_GROUP_LANE, SUB_GROUP_ID, SUB_GROUP_SIZE), 0);
    unsigned dimension = (unsigned)PICK(builder, 0, 0, 0, 1, 1, 2);
    bool local = has_groups(builder) && chance(builder, 50);
    if (axes >> dimension & 1)
        return query(builder, local ? LOCAL_ID : GLOBAL_ID, dimension);
    return query(builder,
                 local ? PICK(builder, GROUP_ID, LOCAL_SIZE, GROUP_COUNT)
                       : PICK(builder, GLOBAL_SIZE, GLOBAL_OFFSET),
                 dimension);
}

static struct node *leaf(struct builder *builder, struct type type, enum axes axes, unsigned depth)
{
    struct object *object = pick_object(builder, VARIABLE, axes);
    if (object && chance(builder, 55))
        return coerce(builder, type,
                      part_of(builder, own_element(builder, object, depth).place, axes));
    switch (below(builder, 8)) {
    case 0: return random_literal(builder, type);
    case 1: return coerce(builder, type, raw_id(builder, axes));
    case 2:
    case 3: return coerce(builder, type, position(builder, axes));
    case 4:
        return coerce(builder, type,
                      parameter(builder, type.scalar, PICK(builder, 0, 1, 3, 10, -2, -9, 77777)));
    default: return load(builder, type, axes, depth);
    }
}

static struct node *operand(struct builder *builder, struct type type, enum axes axes,
                            unsigned depth)
{
    if (chance(builder, 20))
        return random_literal(builder, type);
    return expression(builder, type, chance(builder, 25) ? axes & random_axes(builder) : axes,
                      depth);
}

static struct node *division(struct builder *builder, struct node *dividend, enum axes axes,
                             unsigned depth)
{
    struct type type = dividend->type;
    enum operation what = PICK(builder, DIVIDE, REMAINDER);
    if (chance(builder, 20))
        return with_number(builder, what, dividend, PICK(builder, 2, 3, 7, 16, 100));
    struct node *divisor = expression(builder, type, chance(builder, 50) ? UNIFORM : axes, depth);
    if (dares(builder, 80)) {
        /* Clang would divide two constants itself, with another result. */
        struct node *zero = with_number(builder, BIT_AND, id(builder, ID_X), 0);
        return operation(builder, what, dividend,
                         operation(builder, BIT_OR, divisor, coerce(builder, type, zero)));
    }
    if (type.lanes == 1 && chance(builder, 40)) /* lanes that do not divide may hold 0 or -1 */
        return selection(builder, with_number(builder, GREATER, divisor, 0),
                         operation(builder, what, dividend, divisor), dividend);
    if (!is_signed(type.scalar) && chance(builder, 50))
        return operation(builder, what, dividend, with_number(builder, MAX, divisor, 1));
    divisor = with_number(builder, ADD, with_number(builder, BIT_AND, divisor, 63), 1);
    if (is_signed(type.scalar) && chance(builder, 40))
        divisor = operation(builder, COMPLEMENT, divisor, NULL);
    return operation(builder, what, dividend, divisor);
}

static struct node *integer_operation(struct builder *builder, struct type type, enum axes axes,
                                      unsigned depth)
{
    struct node *left = expression(builder, type, axes, depth);
    enum operation what =
        PICK(builder, ADD, ADD, ADD, SUBTRACT, SUBTRACT, MULTIPLY, MULTIPLY, DIVIDE, DIVIDE,
             BIT_AND, BIT_OR, BIT_XOR, BIT_XOR, SHIFT_LEFT, SHIFT_RIGHT, NEGATE, COMPLEMENT, MIN);
    switch (what) {
    case DIVIDE: return division(builder, left, axes, depth);
    case NEGATE: return wrapping(builder, NEGATE, left, NULL);
    case COMPLEMENT: return operation(builder, PICK(builder, COMPLEMENT, POPCOUNT), left, NULL);
    case MIN: what = PICK(builder, MIN, MAX, ROTATE, MUL_HI, ADD_SAT, SUB_SAT, RHADD); break;
    default: break;
    }
    struct node *right = operand(builder, type, axes, depth);
    return what <= MULTIPLY ? wrapping(builder, what, left, right)
                            : operation(builder, what, left, right);
}

static struct node *real_operation(struct builder *builder, struct type type, enum axes axes,
                                   unsigned depth)
{
    struct node *left = expression(builder, type, axes, depth);
    enum operation what = PICK(builder, ADD, ADD, ADD, SUBTRACT, SUBTRACT, MULTIPLY, MULTIPLY,
                               MULTIPLY, DIVIDE, FMA, NEGATE, FLOOR, SQRT);
    if (what == SQRT)
        left = operation(builder, FABS, left, NULL);
    bool is_unary = what > DIVIDE && what != FMA;
    struct node *node =
        operation(builder, what, left, is_unary ? NULL : operand(builder, type, axes, depth));
    if (what == FMA)
        node->kids[2] = operand(builder, type, axes, depth);
    return node;
}

static struct node *comparison(struct builder *builder, struct type type, enum axes axes,
                               unsigned depth)
{
    enum operation what =
        PICK(builder, LESS, LESS, LESS_EQUAL, GREATER, GREATER, GREATER_EQUAL, EQUAL, NOT_EQUAL);
    struct node *left = expression(builder, type, axes, depth);
    return operation(builder, what, left, operand(builder, type, axes, 0));
}

static struct node *conversion(struct builder *builder, struct type type, enum axes axes,
                               unsigned depth)
{
    struct node *value = expression(builder, random_type(builder), axes, depth);
    if (!is_real(value->type.scalar) || value->type.lanes > 1 || type.lanes > 1 ||
        !is_signed(type.scalar))
        return coerce(builder, type, value);
    struct node *fits = with_number(builder, LESS, operation(builder, FABS, value, NULL), 127);
    return selection(builder, fits, node_of(builder, CAST, type, value, NULL),
                     literal(builder, type, 1));
}

static struct node *vector_of_parts(struct builder *builder, struct type type, enum axes axes)
{
    struct node *node = node_of(builder, VECTOR, type, NULL, NULL);
    unsigned count = type.lanes == 8 || (type.lanes == 4 && chance(builder, 30)) ? 2 : type.lanes;
    for (unsigned i = 0; i < count; i++)
        node->kids[i] = operand(builder, type_of(type.scalar, type.lanes / count), axes, 0);
    return node;
}

struct node *expression(struct builder *builder, struct type type, enum axes axes, unsigned depth)
{
    if (depth == 0 || chance(builder, 20))
        return leaf(builder, type, axes, depth);
    depth--;
    if (chance(builder, 12)) {
        struct node *test = type.lanes > 1 && chance(builder, 50)
                                ? comparison(builder, type, axes, 0)
                                : condition(builder, axes & random_axes(builder), 0);
        struct node *if_true = expression(builder, type, axes, depth);
        return selection(builder, test, if_true, operand(builder, type, axes, 0));
    }
    if (chance(builder, 10))
        return conversion(builder, type, axes, depth);
    if (type.lanes > 1 && chance(builder, 20))
        return vector_of_parts(builder, type, axes);
    return is_real(type.scalar) ? real_operation(builder, type, axes, depth)
                                : integer_operation(builder, type, axes, depth);
}

/* Such as `lid < s` or `gid >= n`, which a compiler may turn into the bounds of a loop. */
static struct node *test_on_id(struct builder *builder, enum axes axes)
{
    const struct launch *launch = &builder->kernel->launch;
    struct node *left = position(builder, axes);
    if (chance(builder, 20))
        left = with_number(builder, PICK(builder, ADD, MULTIPLY), left, PICK(builder, 2, 3));
    else if (chance(builder, 20))
        left = with_number(builder, SUBTRACT, cast(builder, PICK(builder, INT, UINT, UCHAR), left),
                           PICK(builder, 1, 2, 5));
    else if (chance(builder, 8))
        left = coerce(builder, type_of(PICK(builder, CHAR, INT, UINT, ULONG), 1),
                      raw_id(builder, axes));
    uint64_t span = chance(builder, 50) ? launch->global[0] : (uint64_t)PICK(builder, 3, 8, 20);
    struct node *right =
        chance(builder, 25)
            ? cast(builder, left->type.scalar, position(builder, axes & random_axes(builder)))
            : parameter(builder, left->type.scalar, (int64_t)below(builder, span + 3) - 1);
    enum operation what = PICK(builder, LESS, LESS, LESS, LESS_EQUAL, GREATER, GREATER_EQUAL,
                               GREATER_EQUAL, EQUAL, NOT_EQUAL);
    return chance(builder, 80) ? operation(builder, what, left, right)
                               : operation(builder, what, right, left);
}

struct node *condition(struct builder *builder, enum axes axes, unsigned depth)
{
    if (depth && chance(builder, 30)) {
        struct node *first = condition(builder, axes & random_axes(builder), depth - 1);
        struct node *node = node_of(builder, PICK(builder, BOTH, EITHER), truth, first,
                                    condition(builder, axes, depth - 1));
        return chance(builder, 15) ? operation(builder, NOT, node, NULL) : node;
    }
    if (chance(builder, 35))
        return test_on_id(builder, axes);
    if (chance(builder, 50)) {
        struct node *bits = expression(builder, type_of(UINT, 1), axes, depth ? 1 : 0);
        return with_number(builder, PICK(builder, EQUAL, NOT_EQUAL),
                           with_number(builder, BIT_AND, bits, PICK(builder, 1, 1, 2, 3, 16)), 0);
    }
    struct node *test = comparison(builder, random_type(builder), axes, depth ? 1 : 0);
    return test->type.lanes > 1 ? node_of(builder, ANY, truth, test, NULL) : test;
}
