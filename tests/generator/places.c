/* Indices of every shape, and the loads and stores that use them. */
#include "tests/generator/builder.h"

/* Over any launch's number of work-items, so multiplying modulo it shuffles them. */
enum { SCATTER_PRIME = 1201 };

struct node *multiply_add(struct builder *builder, struct node *a, struct node *b, struct node *c)
{
    return operation(builder, ADD, operation(builder, MULTIPLY, a, b), c);
}

/* size - 1 - index */
static struct node *mirrored(struct builder *builder, struct node *size, struct node *index)
{
    return operation(builder, SUBTRACT, with_number(builder, SUBTRACT, size, 1), index);
}

static struct node *narrowed(struct builder *builder, enum scalar scalar, struct node *index,
                             int64_t shift)
{
    return cast(builder, scalar, operation(builder, ADD, index, index_parameter(builder, shift)));
}

struct node *position(struct builder *builder, enum axes axes)
{
    struct object *known = pick_object(builder, POSITION, axes);
    if (known && chance(builder, axes && !traits_of(builder, known)->axes ? 20 : 50))
        return cast(builder, builder->index_type, place(builder, known, NULL));
    bool local = has_groups(builder) && chance(builder, 35);
    if (axes == VARYING && chance(builder, 60))
        return id(builder, local ? ID_LOCAL : ID_LINEAR);
    if (axes & ALONG_Y && builder->kernel->launch.dimensions > 1 &&
        (!(axes & ALONG_X) || chance(builder, 40)))
        return id(builder, local ? ID_LOCAL_Y : ID_Y);
    if (axes & ALONG_X)
        return id(builder, local ? ID_LOCAL_X : ID_X);
    return local ? id(builder, ID_GROUP) : index_parameter(builder, below(builder, 9));
}

struct node *index_below(struct builder *builder, unsigned bound, enum axes axes, unsigned depth)
{
    if (chance(builder, 25))
        return index_parameter(builder, below(builder, bound));
    struct node *value = chance(builder, 40)
                             ? position(builder, axes)
                             : expression(builder, type_of(UINT, 1), axes, depth ? depth - 1 : 0);
    value = bound & (bound - 1) ? with_number(builder, REMAINDER, value, bound)
                                : with_number(builder, BIT_AND, value, bound - 1);
    return cast(builder, builder->index_type, value);
}

static struct node *bits_reversed(struct builder *builder, struct node *index, int count)
{
    struct node *reversed = literal(builder, index->type, 0);
    for (int bit = 0; bit < count; bit++)
        reversed = operation(
            builder, BIT_OR, with_number(builder, SHIFT_LEFT, reversed, 1),
            with_number(builder, BIT_AND, with_number(builder, SHIFT_RIGHT, index, bit), 1));
    return reversed;
}

struct node *lane_pattern(struct builder *builder, struct node *local_id, unsigned bound)
{
    int k = PICK(builder, 2, 3, 4, 4, 8, 8, 9, 16, 32);
    struct node *rest = with_number(builder, REMAINDER, local_id, k);
    struct node *quotient = with_number(builder, DIVIDE, local_id, k), *index;
    switch (below(builder, 8)) {
    case 0: index = with_number(builder, MULTIPLY, rest, PICK(builder, 1, 1, 2, 17)); break;
    case 1: index = with_number(builder, MULTIPLY, quotient, PICK(builder, 1, 1, 2, 17)); break;
    case 2: index = with_number(builder, BIT_XOR, local_id, k - (int)below(builder, 2)); break;
    case 3: index = operation(builder, ADD, local_id, quotient); break;
    case 4: index = bits_reversed(builder, local_id, PICK(builder, 2, 3, 4, 6)); break;
    case 5: index = multiply_add(builder, quotient, index_parameter(builder, 2 * k), rest); break;
    case 6: index = with_number(builder, MULTIPLY, local_id, k); break;
    default:
        index = multiply_add(builder, rest, index_parameter(builder, PICK(builder, 4, 8, 9, 33)),
                             quotient);
    }
    return with_number(builder, REMAINDER, index, bound);
}

/* `index - shift < limit`, where the difference wraps or is negative for the first few. */
static struct access guarded(struct builder *builder, struct object *buffer, struct node *index,
                             unsigned shift, unsigned limit)
{
    bool is_unsigned = chance(builder, 60);
    enum scalar scalar = is_unsigned ? UINT : INT;
    index = with_number(builder, SUBTRACT, cast(builder, scalar, index), shift);
    struct node *guard = operation(builder, LESS, index, parameter(builder, scalar, limit));
    if (shift && !is_unsigned)
        guard = node_of(builder, BOTH, guard->type, with_number(builder, GREATER_EQUAL, index, 0),
                        guard);
    return (struct access){place(builder, buffer, index), guard};
}

static struct node *input_index(struct builder *builder, enum axes axes, unsigned depth)
{
    struct node *at = position(builder, axes);
    if (axes & ALONG_X && has_groups(builder) && chance(builder, 12)) {
        struct node *own =
            id(builder, axes == VARYING ? PICK(builder, ID_LOCAL, ID_LOCAL_X) : ID_LOCAL_X);
        return multiply_add(builder, position(builder, UNIFORM),
                            index_parameter(builder, PICK(builder, 1, 16, 72)),
                            lane_pattern(builder, own, 2048));
    }
    switch (below(builder, 16)) {
    case 0:
    case 1: return with_number(builder, ADD, at, PICK(builder, 1, 2, 7));
    case 2: return operation(builder, ADD, at, position(builder, axes & random_axes(builder)));
    case 3:
        return operation(builder, SUBTRACT,
                         index_parameter(builder, volume(builder->kernel->launch.global)), at);
    case 4:
    case 5:
        return with_number(builder, ADD,
                           with_number(builder, MULTIPLY, at, PICK(builder, 2, 3, 4, 5, 8)),
                           below(builder, 3));
    case 6:
    case 7:
        return multiply_add(builder, position(builder, axes & PICK(builder, UNIFORM, ALONG_Y)),
                            index_parameter(builder, PICK(builder, 1, 5, 16, 19)), at);
    case 8:
        return multiply_add(builder, at, index_parameter(builder, PICK(builder, 0, 1, 1, 2, 7)),
                            position(builder, UNIFORM));
    case 9:
        return narrowed(builder, UCHAR, with_number(builder, MULTIPLY, at, PICK(builder, 1, 1, 3)),
                        200 + below(builder, 56));
    case 10:
        return with_number(builder, ADD,
                           cast(builder, INT, narrowed(builder, CHAR, at, 90 + below(builder, 40))),
                           128);
    case 11:
        return with_number(builder, PICK(builder, DIVIDE, REMAINDER, BIT_XOR, BIT_AND, BIT_OR, MIN),
                           at, PICK(builder, 1, 2, 3, 7, 12, 16, 31));
    case 12: return index_below(builder, (unsigned)PICK(builder, 4, 23, 64), axes, depth);
    default: return at;
    }
}

struct access input_element(struct builder *builder, struct object *input, enum axes axes,
                            unsigned depth)
{
    unsigned total = volume(builder->kernel->launch.global);
    if (depth && chance(builder, 8)) {
        /* The lanes that fail this guard hold wild addresses. */
        struct node *index = expression(builder, type_of(UINT, 1), axes, depth - 1);
        return (struct access){place(builder, input, index), with_number(builder, LESS, index, 40)};
    }
    struct node *index = input_index(builder, axes, depth);
    if (chance(builder, 25))
        return guarded(builder, input, index, (unsigned)PICK(builder, 0, 0, 1, 5),
                       1 + below(builder, total));
    return (struct access){place(builder, input, index), NULL};
}

/* group * size + l % ways * (size / ways) + l / ways */
static struct node *interleaved(struct builder *builder, unsigned ways)
{
    unsigned run = (volume(builder->kernel->launch.local) + ways - 1) / ways;
    struct node *own = id(builder, ID_LOCAL);
    struct node *row =
        multiply_add(builder, id(builder, ID_GROUP), literal(builder, own->type, ways),
                     with_number(builder, REMAINDER, own, ways));
    return multiply_add(builder, row, literal(builder, own->type, run),
                        with_number(builder, DIVIDE, own, ways));
}

static struct node *output_index(struct builder *builder, const struct traits *traits,
                                 unsigned depth)
{
    if (traits->pattern == GRID_STRIDE)
        return place(builder, builder->scope.grid_counter, NULL);
    struct node *linear = id(builder, ID_LINEAR);
    switch (traits->pattern) {
    case REVERSED: return mirrored(builder, id(builder, ID_TOTAL), linear);
    case STRIDED:
        return operation(builder, ADD, with_number(builder, MULTIPLY, linear, traits->stride),
                         index_below(builder, traits->stride, random_axes(builder), depth));
    case COLUMNS:
        return multiply_add(builder,
                            index_below(builder, traits->stride, random_axes(builder), depth),
                            id(builder, ID_TOTAL), linear);
    case TRANSPOSED:
        return multiply_add(
            builder, id(builder, ID_X),
            operation(builder, DIVIDE, id(builder, ID_TOTAL), id(builder, ID_WIDTH)),
            id(builder, ID_ROW));
    case PITCHED:
        return multiply_add(builder, id(builder, ID_ROW),
                            with_number(builder, ADD, id(builder, ID_WIDTH), traits->stride),
                            id(builder, ID_X));
    case SWAPPED: return with_number(builder, BIT_XOR, linear, traits->stride - 1);
    case ROTATED:
        return operation(builder, REMAINDER, with_number(builder, ADD, linear, traits->stride),
                         id(builder, ID_TOTAL));
    case SCATTERED:
        return with_number(builder, REMAINDER, with_number(builder, MULTIPLY, linear, 37),
                           SCATTER_PRIME);
    case WRAPPED: return narrowed(builder, UCHAR, linear, 256 - traits->stride);
    case INTERLEAVED: return interleaved(builder, traits->stride);
    default: return with_number(builder, ADD, linear, traits->shift);
    }
}

struct node *slot(struct builder *builder, struct object *shared, struct node *local_id)
{
    const struct traits *traits = traits_of(builder, shared);
    struct node *index = local_id;
    if (traits->pattern == REVERSED)
        index = mirrored(builder, id(builder, ID_GROUP_SIZE), index);
    if (shared->space == GLOBAL)
        index =
            multiply_add(builder, id(builder, ID_GROUP),
                         index_parameter(builder, volume(builder->kernel->launch.local)), index);
    return place(builder, shared, with_number(builder, MULTIPLY, index, traits->stride));
}

struct node *other_local_id(struct builder *builder, unsigned depth)
{
    struct node *own = id(builder, ID_LOCAL), *size = id(builder, ID_GROUP_SIZE), *any;
    switch (below(builder, 8)) {
    case 0: return mirrored(builder, size, own);
    case 1: return literal(builder, own->type, 0);
    case 2: return id(builder, ID_LOCAL_X);
    case 3: return operation(builder, SUBTRACT, own, id(builder, ID_LOCAL_X));
    case 4:
        return operation(builder, MIN, with_number(builder, ADD, own, PICK(builder, 1, 2, 16)),
                         with_number(builder, SUBTRACT, size, 1));
    case 5:
        any = chance(builder, 50) ? lane_pattern(builder, own, 256)
                                  : index_below(builder, 256, VARYING, depth);
        break;
    case 6: any = position(builder, UNIFORM); break;
    default: any = operation(builder, ADD, own, position(builder, UNIFORM)); break;
    }
    return operation(builder, REMAINDER, any, size);
}

struct access own_element(struct builder *builder, struct object *object, unsigned depth)
{
    const struct traits *traits = traits_of(builder, object);
    struct node *index = NULL;
    if (traits->role == SHARED)
        return (struct access){slot(builder, object, id(builder, ID_LOCAL)), NULL};
    if (traits->role == OUTPUT)
        index = output_index(builder, traits, depth);
    else if (object->is_array)
        index = index_below(builder, object->length, random_axes(builder), depth);
    if (traits->limit)
        return guarded(builder, object, index, traits->shift, traits->limit);
    return (struct access){place(builder, object, index), NULL};
}

/* No lane twice, so that it can be stored to. */
static struct node *swizzled(struct builder *builder, struct node *vector)
{
    unsigned lanes = vector->type.lanes, taken = 0;
    struct node *part = component(builder, vector, 0);
    part->type.lanes = 2 + below(builder, lanes < 4 ? lanes - 1 : 3);
    for (unsigned i = 0, lane = below(builder, lanes); i < part->type.lanes; i++) {
        while (taken >> lane & 1)
            lane = (lane + (unsigned)PICK(builder, 1, 1, 2)) % lanes;
        taken |= 1U << lane;
        part->number |= lane << 4 * i;
    }
    return part;
}

struct node *part_of(struct builder *builder, struct node *whole, enum axes axes)
{
    struct node *part = copy_of(builder, whole);
    const struct record *record = part->object->record;
    if (record) {
        part->field = (int)below(builder, record->field_count);
        part->type = record->fields[part->field];
    }
    if (part->type.lanes == 1 || chance(builder, 70))
        return part;
    if (chance(builder, 75))
        return chance(builder, 50) ? swizzled(builder, part)
                                   : component(builder, part, below(builder, part->type.lanes));
    part->kids[2] = index_below(builder, part->type.lanes, axes, 0);
    part->type.lanes = 1;
    return part;
}

static struct access shared_element(struct builder *builder, struct object *shared, unsigned depth)
{
    if (traits_of(builder, shared)->phase == OWN_SLOTS)
        return own_element(builder, shared, depth);
    if (chance(builder, 75))
        return (struct access){slot(builder, shared, other_local_id(builder, depth)), NULL};
    struct node *own = id(builder, ID_LOCAL);
    int distance = PICK(builder, 1, 2, 4, 17);
    return (struct access){slot(builder, shared, with_number(builder, SUBTRACT, own, distance)),
                           with_number(builder, GREATER_EQUAL, own, distance)};
}

static struct access readable_element(struct builder *builder, struct type wanted, enum axes axes,
                                      unsigned depth)
{
    struct object *shared = pick_object(builder, SHARED, axes);
    enum phase phase = shared ? traits_of(builder, shared)->phase : TALLYING;
    if (phase != TALLYING && chance(builder, phase == READING ? 75 : 15))
        return shared_element(builder, shared, depth);
    struct object *output = pick_object(builder, OUTPUT, axes);
    if (output && chance(builder, 20))
        return own_element(builder, output, depth);
    struct object *input = pick_object(builder, INPUT, axes);
    if (in_kernel(builder) && (!input || chance(builder, 30))) {
        input = new_buffer(builder, INPUT, type_of(wanted.scalar, PICK(builder, 1, wanted.lanes)));
        if (chance(builder, 20))
            make_record(builder, input);
    }
    return input ? input_element(builder, input, axes, depth) : (struct access){0};
}

struct node *load(struct builder *builder, struct type wanted, enum axes axes, unsigned depth)
{
    if (chance(builder, 5)) {
        struct object *table = new_table(builder, wanted.scalar,
                                         (unsigned)PICK(builder, 2, 5, 8, 16, 17, 32, 64, 100));
        return coerce(builder, wanted,
                      place(builder, table, index_below(builder, table->length, axes, depth)));
    }
    struct access access = readable_element(builder, wanted, axes, depth);
    if (!access.place)
        return coerce(builder, wanted, position(builder, axes));
    struct node *value = part_of(builder, access.place, axes);
    const struct object *object = value->object;
    if (object->is_constant && !object->record && object->type.lanes == 1 && wanted.lanes > 1)
        value = vector_at(builder, value, wanted.lanes);
    if (access.guard)
        value = selection(builder, access.guard, value, literal(builder, value->type, 7));
    return coerce(builder, wanted, value);
}

/* A vstore to the front of a work-item's own stretch of an output. */
static struct node *vector_store_target(struct builder *builder, struct object *output)
{
    unsigned stride = traits_of(builder, output)->stride;
    struct node *target =
        place(builder, output, with_number(builder, MULTIPLY, id(builder, ID_LINEAR), stride));
    return vector_at(builder, target, stride == 5 ? 4 : stride);
}

struct access store_target(struct builder *builder, bool in_step)
{
    struct object *object = pick_object(builder, SHARED, VARYING);
    if (!object || traits_of(builder, object)->phase != OWN_SLOTS || chance(builder, 75))
        object = pick_object(builder, OUTPUT, VARYING);
    if (in_kernel(builder) && (!object || chance(builder, 35)))
        object = new_output(builder, random_type(builder));
    if (!object || chance(builder, 55)) {
        object = pick_object(builder, VARIABLE, VARYING);
        if (!object || chance(builder, 20) ||
            (traits_of(builder, object)->axes == UNIFORM && !in_step))
            object = new_variable(builder, random_type(builder),
                                  in_step && chance(builder, 40) ? random_axes(builder) : VARYING);
    }
    const struct traits *traits = traits_of(builder, object);
    if (traits->pattern == STRIDED && !traits->limit && !object->record &&
        object->type.lanes == 1 && chance(builder, 40))
        return (struct access){vector_store_target(builder, object), NULL};
    return own_element(builder, object, 1);
}
