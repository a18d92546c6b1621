/* Helper functions, each built to fit the place of its first call. */
#include "tests/generator/builder.h"

struct node *helper_result(struct builder *builder)
{
    if (in_kernel(builder))
        return NULL;
    struct type type = builder->scope.function->result;
    struct node *value = expression(builder, type, VARYING, 1);
    struct object *variable = pick_object(builder, VARIABLE, VARYING);
    if (!variable)
        return value;
    struct node *part = part_of(builder, own_element(builder, variable, 0).place, VARYING);
    return wrapping(builder, ADD, value, coerce(builder, type, part));
}

static struct node *address(struct builder *builder, struct node *target)
{
    return node_of(builder, ADDRESS, type_of(OPAQUE, 1), target, NULL);
}

/* What a helper's pointer parameter stands for. */
struct loan {
    struct object *object;
    bool is_whole; /* the helper indexes it by the caller's rules; else it is one element */
    struct node *argument;
};

static struct loan lend(struct builder *builder)
{
    enum role role =
        PICK(builder, VARIABLE, VARIABLE, OUTPUT, OUTPUT, INPUT, SHARED, SHARED, TALLY);
    struct object *object = pick_object(builder, role, VARYING);
    if (!object || (role == VARIABLE && traits_of(builder, object)->axes != VARYING) ||
        traits_of(builder, object)->pattern == GRID_STRIDE)
        object = new_variable(builder, random_type(builder), VARYING);
    const struct traits *traits = traits_of(builder, object);
    bool is_own = traits->role == VARIABLE || (traits->role == OUTPUT && !traits->limit);
    if (object->is_array && (!is_own || chance(builder, 50))) {
        struct node *first = place(builder, object, literal(builder, type_of(INT, 1), 0));
        return (struct loan){object, true, address(builder, first)};
    }
    struct node *argument = address(builder, own_element(builder, object, 1).place);
    if (object->space == PRIVATE && !object->is_generic && !object->record && chance(builder, 30)) {
        struct object *other = new_object(builder, "v", VARIABLE, PRIVATE, object->type);
        argument = selection(builder, condition(builder, random_axes(builder), 0), argument,
                             address(builder, place(builder, other, NULL)));
    }
    return (struct loan){object, false, argument};
}

static void add_pointer_parameter(struct builder *builder, struct loan loan)
{
    const struct object *lent = loan.object;
    struct object *pointer = new_object(builder, "p", VARIABLE, lent->space, lent->type);
    pointer->record = lent->record;
    pointer->is_parameter = pointer->is_pointer = true;
    pointer->is_constant = lent->is_constant;
    pointer->is_generic = lent->is_generic || (builder->kernel->is_opencl_2 &&
                                               lent->space != CONSTANT && chance(builder, 60));
    if (loan.is_whole) {
        pointer->is_array = true;
        pointer->length = lent->length;
        *traits_of(builder, pointer) = *traits_of(builder, lent);
    }
}

static void build_helper(struct builder *builder, struct node *call, struct loan loan,
                         struct flow caller)
{
    struct scope outer = builder->scope;
    bool has_barriers = caller.in_step && outer.has_barriers && chance(builder, 60);
    struct node *body = call->function->body = new_block(builder);
    builder->scope = (struct scope){
        .function = call->function, .prologue = new_block(builder), .has_barriers = has_barriers};
    append(body, builder->scope.prologue);
    unsigned first_parameter = builder->kernel->object_count;
    for (unsigned i = 0; i < MAX_KIDS && call->kids[i]; i++) {
        if (call->kids[i] == loan.argument)
            add_pointer_parameter(builder, loan);
        else
            new_object(builder, "a", VARIABLE, PRIVATE, call->kids[i]->type)->is_parameter = true;
    }
    /* Asking for an ID would have it inlined. */
    if (!has_barriers && (outer.stand_in || (!loan.object && chance(builder, 80))))
        builder->scope.stand_in = &builder->kernel->objects[first_parameter];
    struct flow flow = {
        .in_step = has_barriers, .may_return = true, .depth = 1, .loop_depth = caller.loop_depth};
    if (has_barriers)
        append(body, barrier_phase(builder, flow));
    append(body, nested_block(builder, flow));
    struct node *last = statement_of(builder, RETURN, helper_result(builder), NULL);
    append(body,
           when(builder, dares(builder, 50) ? condition(builder, random_axes(builder), 0) : NULL,
                last));
    builder->scope = outer;
    if (!has_barriers && (!loan.object || traits_of(builder, loan.object)->role != SHARED))
        builder->scope.last_call = call;
}

static struct node *new_call(struct builder *builder, struct type result)
{
    static const char *const attributes[] = {"", "static inline ", "__attribute__((noinline)) ",
                                             "__attribute__((noinline)) static "};
    struct kernel *kernel = builder->kernel;
    struct function *function = &kernel->functions[kernel->function_count];
    *function = (struct function){.index = kernel->function_count++,
                                  .result = result,
                                  .attribute = attributes[below(builder, 4)]};
    struct node *call = node_of(builder, CALL, result, NULL, NULL);
    call->function = function;
    return call;
}

struct node *here_or_in_helper(struct builder *builder, wait_maker *make, struct node *cell,
                               struct node *operand, struct flow flow)
{
    if (builder->kernel->function_count == MAX_FUNCTIONS || chance(builder, 65))
        return make(builder, cell, operand, flow);
    struct node *call = new_call(builder, operand->type);
    call->kids[0] = operand;
    call->kids[1] = address(builder, cell);

    struct scope outer = builder->scope;
    struct node *body = call->function->body = new_block(builder);
    builder->scope = (struct scope){.function = call->function, .prologue = new_block(builder)};
    append(body, builder->scope.prologue);
    struct object *argument = builder->scope.stand_in =
        new_object(builder, "a", HIDDEN, PRIVATE, operand->type);
    struct object *pointer = new_object(builder, "p", HIDDEN, cell->object->space, cell->type);
    argument->is_parameter = pointer->is_parameter = pointer->is_pointer = true;
    *traits_of(builder, pointer) = *traits_of(builder, cell->object);
    append(body, make(builder, place(builder, pointer, literal(builder, index_type(builder), 0)),
                      place(builder, argument, NULL),
                      (struct flow){.depth = flow.depth, .loop_depth = flow.loop_depth}));
    append(body, statement_of(builder, RETURN, place(builder, argument, NULL), NULL));
    builder->scope = outer;
    return assign(builder, copy_of(builder, operand), call);
}

struct node *helper_call(struct builder *builder, struct flow flow)
{
    if (builder->scope.last_call && chance(builder, 50)) {
        struct node *call = copy_of(builder, builder->scope.last_call);
        call->kids[0] = expression(builder, call->kids[0]->type, random_axes(builder), 1);
        return call;
    }
    if (builder->kernel->function_count == MAX_FUNCTIONS)
        return NULL;

    struct node *call = new_call(builder, random_type(builder));
    unsigned count = 1 + below(builder, 2);
    for (unsigned i = 0; i < count; i++)
        call->kids[i] = expression(builder, random_type(builder), random_axes(builder), 1);
    struct loan loan = chance(builder, 55) ? lend(builder) : (struct loan){0};
    call->kids[count] = loan.argument;
    build_helper(builder, call, loan, flow);
    return call;
}
