/* The ways in which work-items share memory without racing: barriers, atomics and a leader. */
#include "tests/generator/builder.h"

static bool takes_atomics(const struct object *object)
{
    return object->type.lanes == 1 && object->type.scalar >= INT && object->type.scalar <= ULONG &&
           !object->is_generic;
}

static enum operation commutative_operation(struct builder *builder)
{
    return PICK(builder, ADD, ADD, ADD, SUBTRACT, MIN, MAX, BIT_AND, BIT_OR, BIT_XOR);
}

static struct node *atomic(struct builder *builder, enum operation what, struct node *target,
                           struct node *value, bool in_any_order)
{
    struct node *node = node_of(builder, ATOMIC, target->type, target, value);
    node->operation = what;
    node->flag = in_any_order;
    return node;
}

static struct node *tally(struct builder *builder, struct node *target)
{
    struct node *value = chance(builder, 25)
                             ? literal(builder, target->type, 1)
                             : expression(builder, target->type, random_axes(builder), 1);
    return statement_of(
        builder, EVALUATE,
        atomic(builder, traits_of(builder, target->object)->atomic, target, value, true), NULL);
}

/* The sum of the tickets drawn is the same whoever draws which, but only if none is drawn twice. */
static struct node *sum_of_tickets(struct builder *builder)
{
    struct type type = type_of(UINT, 1);
    struct node *first = literal(builder, type_of(INT, 1), 0);
    struct node *dispenser = place(builder, new_buffer(builder, HIDDEN, type), first);
    struct node *sum = place(builder, new_buffer(builder, HIDDEN, type), first);
    struct node *ticket = atomic(builder, ADD, dispenser, literal(builder, type, 1), true);
    return statement_of(builder, EVALUATE, atomic(builder, ADD, sum, ticket, true), NULL);
}

static struct node *atomic_on_own_element(struct builder *builder, struct object *output)
{
    struct access access = own_element(builder, output, 1);
    enum operation what = chance(builder, 30) ? EXCHANGE : commutative_operation(builder);
    struct node *value = expression(builder, output->type, VARYING, 1);
    struct object *old = new_object(builder, "v", VARIABLE, PRIVATE, output->type);
    return when(builder, access.guard,
                assign(builder, place(builder, old, NULL),
                       atomic(builder, what, access.place, value, false)));
}

struct node *atomic_statement(struct builder *builder)
{
    struct object *object = pick_object(builder, SHARED, VARYING);
    if (object && traits_of(builder, object)->phase == TALLYING)
        return tally(builder, slot(builder, object, other_local_id(builder, 1)));
    object = pick_object(builder, OUTPUT, VARYING);
    if (object && takes_atomics(object) && chance(builder, 30))
        return atomic_on_own_element(builder, object);
    if (in_kernel(builder) && chance(builder, 15))
        return sum_of_tickets(builder);

    object = pick_object(builder, TALLY, VARYING);
    if (in_kernel(builder) && (!object || chance(builder, 50))) {
        object =
            new_buffer(builder, TALLY, type_of(PICK(builder, INT, UINT, UINT, LONG, ULONG), 1));
        traits_of(builder, object)->atomic = commutative_operation(builder);
    }
    if (!object || !takes_atomics(object))
        return NULL;
    struct node *bin =
        index_below(builder, (unsigned)PICK(builder, 2, 5, 32), random_axes(builder), 1);
    /* A thread keeps totals of its own for the first 16 KiB only. */
    if (chance(builder, 25))
        bin = with_number(builder, ADD, bin, (16 << 10) / type_size(object->type) - 1);
    return tally(builder, place(builder, object, bin));
}

/* if (l == 0) out[group] = ... */
struct node *leader_store(struct builder *builder)
{
    if (!in_kernel(builder) || !has_groups(builder))
        return NULL;
    struct object *output = new_buffer(builder, HIDDEN, random_type(builder));
    struct node *leader = parameter(builder, builder->index_type, PICK(builder, 0, 0, 0, 1, 9));
    return when(builder, operation(builder, EQUAL, id(builder, ID_LOCAL), leader),
                assign(builder, place(builder, output, id(builder, ID_GROUP)),
                       expression(builder, output->type, VARYING, 1)));
}

/* for (s = 32; s > 0; s >>= 1) { if (l < s) t[l] += t[l + s]; barrier(); } */
static struct node *reduction(struct builder *builder, struct object *shared)
{
    const struct launch *launch = &builder->kernel->launch;
    unsigned half = 1, size = volume(launch->local);
    while (2 * half < size)
        half *= 2;
    struct object *counter = new_object(builder, "s", HIDDEN, PRIVATE, index_type(builder));
    struct node *step = place(builder, counter, NULL), *own = id(builder, ID_LOCAL);
    struct node *other = operation(builder, ADD, own, step);
    struct node *test = operation(builder, LESS, own, step);
    if (2 * half != size || builder->kernel->is_opencl_2)
        test = node_of(builder, BOTH, test->type, test,
                       operation(builder, LESS, other, id(builder, ID_GROUP_SIZE)));
    struct node *sum =
        wrapping(builder, ADD, slot(builder, shared, own), slot(builder, shared, other));
    struct node *node = for_loop(builder, counter, parameter(builder, builder->index_type, half),
                                 with_number(builder, GREATER, step, 0),
                                 with_number(builder, SHIFT_RIGHT, step, 1));
    node->kids[3] = new_block(builder);
    append(node->kids[3], when(builder, test, assign(builder, slot(builder, shared, own), sum)));
    append(node->kids[3], barrier(builder));
    return node;
}

/* The first statement makes sure that the phase is put to use. */
static struct node *phase_body(struct builder *builder, struct object *shared, struct flow flow)
{
    struct traits *traits = traits_of(builder, shared);
    struct node *block = new_block(builder);
    traits->phase = takes_atomics(shared) && chance(builder, 40) ? TALLYING : READING;
    traits->atomic = commutative_operation(builder);
    struct node *other = slot(builder, shared, other_local_id(builder, 1));
    if (traits->phase == TALLYING) {
        struct node *test = chance(builder, 50) ? condition(builder, VARYING, 1) : NULL;
        append(block, when(builder, test, tally(builder, other)));
    } else {
        struct object *copy = new_object(builder, "v", VARIABLE, PRIVATE, shared->type);
        append(block, assign(builder, place(builder, copy, NULL), other));
    }
    /* No jump may skip the closing barrier. */
    flow = out_of_step(builder, flow);
    flow.in_step = true;
    if (chance(builder, 60))
        append(block, nested_block(builder, flow));
    traits->phase = OWN_SLOTS;
    return block;
}

struct node *barrier_phase(struct builder *builder, struct flow flow)
{
    if (builder->kernel->is_opencl_2 &&
        (builder->kernel->sub_group_size ? chance(builder, 60)
                                         : has_full_groups(builder) && chance(builder, 60)))
        return collective(builder);
    if (in_kernel(builder) && has_full_groups(builder)) {
        if (builder->features & WAITS && chance(builder, 50))
            return group_wait(builder, flow);
        if (builder->features & LOCK_STEP && chance(builder, 50))
            return lock_step_exchange(builder);
        if (chance(builder, builder->is_regular ? 70 : 25))
            return tile_phase(builder);
    }
    struct object *shared = pick_object(builder, SHARED, VARYING);
    if (in_kernel(builder) && (!shared || chance(builder, 20)))
        shared = new_shared(builder);
    if (!shared || traits_of(builder, shared)->phase != OWN_SLOTS || chance(builder, 20))
        return barrier(builder);

    struct node *block = new_block(builder);
    if (chance(builder, 70))
        append(block, assign(builder, slot(builder, shared, id(builder, ID_LOCAL)),
                             expression(builder, shared->type, VARYING, 1)));
    append(block, barrier(builder));
    if (chance(builder, 20)) {
        append(block, reduction(builder, shared));
        return block;
    }
    append(block, phase_body(builder, shared, flow));
    append(block, barrier(builder));
    return block;
}
