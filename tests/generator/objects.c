/* Variables, buffers and IDs, each made when it is first wanted. */
#include "tests/generator/arithmetic.h"
#include "tests/generator/builder.h"

#include <assert.h>
#include <stdio.h>

enum { MAX_CONSTANT_BUFFERS = 4 };

struct object *new_object(struct builder *builder, const char *prefix, enum role role,
                          enum space space, struct type type)
{
    struct kernel *kernel = builder->kernel;
    assert(kernel->object_count < MAX_OBJECTS);
    unsigned index = kernel->object_count++;
    struct object *object = &kernel->objects[index];
    *object = (struct object){
        .index = index, .function = builder->scope.function, .space = space, .type = type};
    snprintf(object->name, sizeof object->name, "%s%u", prefix, index);
    builder->traits[index] = (struct traits){.role = role, .axes = VARYING, .stride = 1};
    return object;
}

struct object *pick_object(struct builder *builder, enum role role, enum axes axes)
{
    struct object *picked = NULL;
    unsigned seen = 0;
    for (unsigned i = 0; i < builder->kernel->object_count; i++) {
        struct object *object = &builder->kernel->objects[i];
        const struct traits *traits = &builder->traits[i];
        bool in_reach = object->function == builder->scope.function &&
                        (traits->pattern != GRID_STRIDE || builder->scope.grid_counter);
        if (in_reach && traits->role == role && !(traits->axes & ~axes) && !below(builder, ++seen))
            picked = object;
    }
    return picked;
}

static void lay_out_record(struct builder *builder, struct record *record)
{
    struct type common = random_type(builder);
    bool is_mixed = chance(builder, 50);
    unsigned alignment = 1;
    record->field_count = 2 + below(builder, MAX_FIELDS - 1);
    for (unsigned i = 0; i < record->field_count; i++) {
        record->fields[i] = is_mixed ? random_type(builder) : common;
        unsigned size = type_size(record->fields[i]);
        record->offsets[i] = (record->size + size - 1) / size * size;
        record->size = record->offsets[i] + size;
        alignment = size > alignment ? size : alignment;
    }
    record->size = (record->size + alignment - 1) / alignment * alignment;
}

void make_record(struct builder *builder, struct object *object)
{
    struct kernel *kernel = builder->kernel;
    if (!kernel->record_count || (kernel->record_count < MAX_RECORDS && chance(builder, 20))) {
        struct record *record = &kernel->records[kernel->record_count];
        *record = (struct record){.index = kernel->record_count++};
        lay_out_record(builder, record);
    }
    object->record = &kernel->records[below(builder, kernel->record_count)];
    object->type = type_of(OPAQUE, 1);
}

/* A value that needs nothing to have run before it. */
static struct node *first_value(struct builder *builder, struct type type, enum axes axes)
{
    struct node *index = axes == VARYING  ? id(builder, ID_LINEAR)
                         : axes & ALONG_X ? id(builder, ID_X)
                         : axes & ALONG_Y ? id(builder, ID_Y)
                                          : parameter(builder, builder->index_type, 3);
    if (in_kernel(builder) && chance(builder, 70))
        return place(builder, new_buffer(builder, INPUT, type), index);
    return coerce(builder, type, with_number(builder, MULTIPLY, index, PICK(builder, 1, 3, 37)));
}

static void fill_array(struct builder *builder, struct object *array)
{
    struct object *counter = new_object(builder, "k", HIDDEN, PRIVATE, index_type(builder));
    struct node *index = place(builder, counter, NULL);
    struct node *fill = for_loop(builder, counter, literal(builder, index->type, 0),
                                 with_number(builder, LESS, index, array->length),
                                 with_number(builder, ADD, index, 1));
    fill->kids[3] = assign(builder, place(builder, array, index),
                           wrapping(builder, ADD, first_value(builder, array->type, VARYING),
                                    coerce(builder, array->type, index)));
    array->starts_undefined = true;
    append(builder->scope.prologue, fill);
}

struct object *new_variable(struct builder *builder, struct type type, enum axes axes)
{
    struct object *variable = new_object(builder, "v", HIDDEN, PRIVATE, type);
    variable->starts_undefined = dares(builder, 60);
    if (axes == VARYING && chance(builder, 10))
        make_record(builder, variable);
    if (axes == VARYING && chance(builder, 20)) {
        variable->is_array = true;
        variable->length = (unsigned)PICK(builder, 2, 3, 4, 5, 8, 17);
        if (!variable->record && chance(builder, 60))
            fill_array(builder, variable);
    } else if (!variable->record && !variable->starts_undefined && chance(builder, 85)) {
        append(builder->scope.prologue,
               assign(builder, place(builder, variable, NULL), first_value(builder, type, axes)));
    }
    *traits_of(builder, variable) = (struct traits){.role = VARIABLE, .axes = axes};
    return variable;
}

static unsigned constant_buffer_count(const struct kernel *kernel)
{
    unsigned count = 0;
    for (unsigned i = 0; i < kernel->object_count; i++)
        count += kernel->objects[i].space == CONSTANT && is_buffer(&kernel->objects[i]);
    return count;
}

struct object *new_buffer(struct builder *builder, enum role role, struct type type)
{
    bool is_input = role == INPUT;
    bool in_constant_space = is_input && chance(builder, 8) &&
                             constant_buffer_count(builder->kernel) < MAX_CONSTANT_BUFFERS;
    struct object *buffer = new_object(builder, is_input ? "in" : "out", role,
                                       in_constant_space ? CONSTANT : GLOBAL, type);
    buffer->is_array = buffer->is_parameter = true;
    buffer->is_constant = is_input;
    buffer->is_restrict = role != SHARED && chance(builder, 20);
    buffer->guard_before = chance(builder, 30);
    buffer->random_bits = (unsigned)PICK(builder, 2, 5, 9, 64, 64);
    if (is_input)
        traits_of(builder, buffer)->axes = UNIFORM;
    return buffer;
}

struct object *new_zeros(struct builder *builder, struct type type)
{
    struct object *buffer = new_buffer(builder, HIDDEN, type);
    buffer->random_bits = 0;
    return buffer;
}

struct object *new_output(struct builder *builder, struct type type)
{
    unsigned total = volume(builder->kernel->launch.global);
    struct object *output = new_buffer(builder, OUTPUT, type);
    struct traits *traits = traits_of(builder, output);
    if (chance(builder, 15))
        make_record(builder, output);
    traits->pattern = chance(builder, 25) ? CONTIGUOUS : below(builder, GRID_STRIDE);
    if ((traits->pattern == WRAPPED && total > 256) ||
        (traits->pattern == INTERLEAVED && !has_groups(builder)))
        traits->pattern = STRIDED;
    if (builder->scope.grid_counter && chance(builder, 80))
        traits->pattern = GRID_STRIDE;
    traits->stride = (unsigned)PICK(builder, 2, 2, 3, 4, 4, 5, 8);
    traits->shift = (unsigned)PICK(builder, 0, 0, 1, 3, 9);
    if (chance(builder, 25))
        traits->limit = 1 + below(builder, total);
    return output;
}

struct object *new_shared(struct builder *builder)
{
    struct type type =
        chance(builder, 40) ? type_of(PICK(builder, INT, UINT), 1) : random_type(builder);
    bool is_global = chance(builder, 15);
    struct object *shared = is_global ? new_buffer(builder, SHARED, type)
                                      : new_object(builder, "shared", SHARED, LOCAL, type);
    struct traits *traits = traits_of(builder, shared);
    traits->pattern = chance(builder, 15) ? REVERSED : CONTIGUOUS;
    traits->stride = (unsigned)PICK(builder, 1, 1, 1, 2, 3);
    if (is_global) {
        builder->kernel->shares_global_memory = true;
        return shared;
    }
    shared->is_array = true;
    shared->length = volume(builder->kernel->launch.local) * traits->stride;
    shared->is_parameter = chance(builder, 40);
    append(builder->scope.prologue, assign(builder, slot(builder, shared, id(builder, ID_LOCAL)),
                                           first_value(builder, type, VARYING)));
    return shared;
}

struct object *new_local(struct builder *builder, struct type type, unsigned length)
{
    struct object *array = new_object(builder, "tile", HIDDEN, LOCAL, type);
    array->is_array = true;
    array->length = length;
    return array;
}

struct object *new_table(struct builder *builder, enum scalar scalar, unsigned length)
{
    struct object *table = new_object(builder, "table", HIDDEN, CONSTANT, type_of(scalar, 1));
    table->is_array = table->is_table = true;
    table->is_in_function = chance(builder, 30);
    table->length = length;
    table->random_bits = is_real(scalar) ? 9 : (unsigned)PICK(builder, 5, 9, 64);
    return table;
}

struct node *new_sum(struct builder *builder, struct type type)
{
    struct object *sum = new_object(builder, "v", VARIABLE, PRIVATE, type);
    sum->starts_undefined = dares(builder, 50);
    return place(builder, sum, NULL);
}

struct node *new_counter(struct builder *builder)
{
    return place(builder, new_object(builder, "k", HIDDEN, PRIVATE, index_type(builder)), NULL);
}

/* Specialising makes constants of arguments, but not of what is in memory. */
static struct node *hidden_number(struct builder *builder, enum scalar scalar, int64_t number)
{
    struct type type = type_of(INT, 1);
    if (!builder->zeros)
        builder->zeros = new_zeros(builder, type);
    struct node *zero = place(builder, builder->zeros, literal(builder, type, 0));
    return with_number(builder, ADD, cast(builder, scalar, zero), number);
}

struct node *parameter(struct builder *builder, enum scalar scalar, int64_t number)
{
    if (!in_kernel(builder) || chance(builder, 40))
        return literal(builder, type_of(scalar, 1), number);
    if (!is_real(scalar) && chance(builder, 30))
        return hidden_number(builder, scalar, number);
    struct object *argument = new_object(builder, "a", ARGUMENT, PRIVATE, type_of(scalar, 1));
    argument->is_parameter = true;
    argument->argument = lane_from(scalar, number);
    traits_of(builder, argument)->axes = UNIFORM;
    return place(builder, argument, NULL);
}

struct node *index_parameter(struct builder *builder, int64_t number)
{
    return parameter(builder, builder->index_type, number);
}

static struct node *asked(struct builder *builder, enum query what, unsigned dimension)
{
    struct node *value = query(builder, what, dimension);
    if (what == GLOBAL_ID && builder->kernel->launch.offset[dimension])
        value = operation(builder, SUBTRACT, value, query(builder, GLOBAL_OFFSET, dimension));
    return cast(builder, builder->index_type, value);
}

/* The linear form of an ID over the dimensions from `first` up. */
static struct node *flattened(struct builder *builder, enum query what, enum query size,
                              unsigned first)
{
    struct node *value = asked(builder, what, first);
    if (first + 1 >= builder->kernel->launch.dimensions)
        return value;
    struct node *rest = flattened(builder, what, size, first + 1);
    return operation(builder, ADD, operation(builder, MULTIPLY, rest, asked(builder, size, first)),
                     value);
}

static struct node *product(struct builder *builder, enum query size)
{
    struct node *value = asked(builder, size, 0);
    for (unsigned i = 1; i < builder->kernel->launch.dimensions; i++)
        value = operation(builder, MULTIPLY, value, asked(builder, size, i));
    return value;
}

static struct node *global_x(struct builder *builder)
{
    const struct launch *launch = &builder->kernel->launch;
    if (!has_groups(builder) || launch->global[0] % launch->local[0] || chance(builder, 75))
        return asked(builder, GLOBAL_ID, 0);
    struct node *start =
        operation(builder, MULTIPLY, asked(builder, GROUP_ID, 0), asked(builder, LOCAL_SIZE, 0));
    return operation(builder, ADD, start, id(builder, ID_LOCAL_X));
}

static struct node *id_value(struct builder *builder, enum id which)
{
    const struct launch *launch = &builder->kernel->launch;
    if (builder->scope.stand_in) {
        struct node *argument = place(builder, builder->scope.stand_in, NULL);
        return with_number(builder, BIT_AND, coerce(builder, index_type(builder), argument), 31);
    }
    switch (which) {
    case ID_X: return global_x(builder);
    case ID_Y: return asked(builder, GLOBAL_ID, 1);
    case ID_ROW: return flattened(builder, GLOBAL_ID, GLOBAL_SIZE, 1);
    case ID_LINEAR:
        if (builder->is_column_major)
            return operation(builder, ADD,
                             with_number(builder, MULTIPLY, id(builder, ID_X),
                                         (int64_t)(launch->global[1] * launch->global[2])),
                             id(builder, ID_ROW));
        return operation(builder, ADD,
                         operation(builder, MULTIPLY, id(builder, ID_ROW), id(builder, ID_WIDTH)),
                         id(builder, ID_X));
    case ID_WIDTH:
        return chance(builder, 50)
                   ? asked(builder, GLOBAL_SIZE, 0)
                   : parameter(builder, builder->index_type, (int64_t)launch->global[0]);
    case ID_TOTAL: return product(builder, GLOBAL_SIZE);
    case ID_LOCAL_X: return asked(builder, LOCAL_ID, 0);
    case ID_LOCAL_Y: return asked(builder, LOCAL_ID, 1);
    case ID_LOCAL: return flattened(builder, LOCAL_ID, LOCAL_SIZE, 0);
    case ID_GROUP_SIZE: return product(builder, LOCAL_SIZE);
    default: return flattened(builder, GROUP_ID, GROUP_COUNT, 0);
    }
}

struct node *id(struct builder *builder, enum id which)
{
    static const struct {
        const char *name;
        enum axes axes;
    } ids[ID_COUNT] = {
        {"x", ALONG_X},     {"y", ALONG_Y},     {"row", ALONG_YZ},  {"i", VARYING},
        {"width", UNIFORM}, {"total", UNIFORM}, {"lx", ALONG_X},    {"ly", ALONG_Y},
        {"l", VARYING},     {"size", UNIFORM},  {"group", UNIFORM},
    };
    if (which == ID_LINEAR && builder->kernel->launch.dimensions == 1)
        which = ID_X;
    struct object **variable = &builder->scope.ids[which];
    if (!*variable) {
        struct node *value = id_value(builder, which);
        *variable = new_object(builder, "", POSITION, PRIVATE, index_type(builder));
        snprintf((*variable)->name, MAX_NAME, "%s", ids[which].name);
        traits_of(builder, *variable)->axes = ids[which].axes;
        append(builder->scope.prologue, assign(builder, place(builder, *variable, NULL), value));
    }
    return place(builder, *variable, NULL);
}
