/* Assignments, branches, switches and jumps. */
#include "tests/generator/builder.h"

enum { MAX_DEPTH = 4, MAX_LOOP_DEPTH = 3, MAX_BACKWARD_JUMPS = 3 };

struct flow out_of_step(struct builder *builder, struct flow flow)
{
    if (flow.in_step && builder->scope.has_barriers) {
        /* A jump from here could take some of the group past a barrier. */
        flow.may_break = flow.may_continue = false;
        flow.may_return = builder->scope.returns_early;
        flow.end_label = flow.first_label;
    }
    flow.in_step = false;
    return flow;
}

static struct node *copy_record(struct builder *builder, struct access target)
{
    struct object *source = pick_object(builder, PICK(builder, VARIABLE, INPUT, OUTPUT), VARYING);
    const struct record *record = target.place->object->record;
    if (!source || source->record != record) {
        source = in_kernel(builder) ? new_buffer(builder, INPUT, target.place->type)
                                    : target.place->object;
        source->record = record;
    }
    struct access from = source->is_constant ? input_element(builder, source, VARYING, 1)
                                             : own_element(builder, source, 1);
    return when(builder, from.guard, assign(builder, target.place, from.place));
}

struct node *assignment(struct builder *builder, struct flow flow)
{
    struct access access = store_target(builder, flow.in_step);
    if (access.place->object->record && chance(builder, 40))
        return when(builder, access.guard, copy_record(builder, access));

    enum axes axes = traits_of(builder, access.place->object)->axes;
    struct node *target = access.place->flag ? access.place : part_of(builder, access.place, axes);
    if (chance(builder, 20))
        axes &= random_axes(builder);
    struct node *value =
        expression(builder, target->type, axes, (unsigned)PICK(builder, 0, 1, 1, 2));
    /* Building on the old value shows how often and in what order statements ran. */
    if (chance(builder, 60)) {
        struct node *old = copy_of(builder, target);
        if (chance(builder, 30))
            old = wrapping(builder, MULTIPLY, old, literal(builder, old->type, 3));
        value = wrapping(builder, ADD, old, value);
    }
    return when(builder, access.guard, assign(builder, target, value));
}

static struct node *leap(struct builder *builder, struct flow flow, struct node **test)
{
    struct node *node = statement_of(builder, GOTO, NULL, NULL);
    node->number = flow.first_label + below(builder, flow.end_label - flow.first_label);
    if (node->number >= flow.next_label)
        return node;
    struct node *fuel = place(builder, flow.fuel, NULL), *block = new_block(builder);
    *test = node_of(builder, BOTH, (*test)->type,
                    with_number(builder, LESS, fuel, MAX_BACKWARD_JUMPS), *test);
    append(block, assign(builder, copy_of(builder, fuel), with_number(builder, ADD, fuel, 1)));
    append(block, node);
    return block;
}

/* A conditional break, continue, goto or return; or null if there is nowhere to go. */
static struct node *jump(struct builder *builder, struct flow flow)
{
    bool must_agree = flow.in_step && builder->scope.has_barriers;
    struct node *test =
        condition(builder, must_agree || chance(builder, 20) ? UNIFORM : VARYING, 1);
    struct node *body = new_block(builder), *last = NULL;
    if (flow.end_label > flow.first_label && chance(builder, 70))
        last = leap(builder, flow, &test);
    else if (flow.may_continue && chance(builder, 40))
        last = statement_of(builder, CONTINUE, NULL, NULL);
    else if (flow.may_break && chance(builder, 80))
        last = statement_of(builder, BREAK, NULL, NULL);
    else if (flow.may_return && (flow.depth || !in_kernel(builder) || chance(builder, 30)))
        last = statement_of(builder, RETURN, helper_result(builder), NULL);
    else
        return NULL;
    if (chance(builder, 40))
        append(body, assignment(builder, must_agree ? flow : out_of_step(builder, flow)));
    append(body, last);
    return when(builder, test, body);
}

struct node *nested_block(struct builder *builder, struct flow flow)
{
    struct node *block = new_block(builder);
    flow.depth++;
    for (int count = PICK(builder, 1, 1, 2, 2, 3); count > 0; count--) {
        append(block, statement(builder, flow));
        if (builder->statements_left <= 0)
            break;
    }
    return block;
}

/* Picks what a branch depends on, and changes the flow to that inside it. */
static enum axes branch_axes(struct builder *builder, struct flow *flow)
{
    enum axes axes = flow->in_step && chance(builder, 25) ? UNIFORM : random_axes(builder);
    if (axes != UNIFORM)
        *flow = out_of_step(builder, *flow);
    return axes;
}

static struct node *branch(struct builder *builder, struct flow flow)
{
    enum axes axes = branch_axes(builder, &flow);
    struct node *test = condition(builder, axes, 2);
    struct node *call = axes == VARYING && chance(builder, 15) ? helper_call(builder, flow) : NULL;
    if (call)
        test = node_of(builder, PICK(builder, BOTH, EITHER), test->type, test,
                       with_number(builder, GREATER, coerce(builder, test->type, call), 4));
    struct node *node = when(builder, test, nested_block(builder, flow));
    node->flag = chance(builder, 20);
    node->number = below(builder, 2);
    if (chance(builder, 45))
        node->kids[2] = nested_block(builder, flow);
    return node;
}

static struct node *switch_statement(struct builder *builder, struct flow flow)
{
    enum axes axes = branch_axes(builder, &flow);
    struct node *node = statement_of(builder, SWITCH, index_below(builder, 8, axes, 2), NULL);
    unsigned count = 2 + below(builder, 3), default_at = below(builder, count + 1), value = 0;
    flow.may_break = true;
    flow.depth++;
    for (unsigned i = 0; i < count; i++) {
        struct node *label = statement_of(builder, CASE, NULL, NULL);
        label->number = value + below(builder, 2);
        label->flag = i == default_at;
        value = label->number + 1;
        append(node, label);
        if (chance(builder, 85))
            append(node, statement(builder, flow));
        if (chance(builder, 65))
            append(node, statement_of(builder, BREAK, NULL, NULL));
    }
    return node;
}

/* Labelled stretches with jumps among them. A jump in past the first label, with another back to
 * it, makes a loop with two entries. */
static struct node *web_of_jumps(struct builder *builder, struct flow flow)
{
    if (chance(builder, 70))
        flow = out_of_step(builder, flow);
    struct node *block = new_block(builder);
    flow.depth++;
    flow.fuel = new_object(builder, "fuel", HIDDEN, PRIVATE, type_of(INT, 1));
    flow.first_label = flow.next_label = builder->label_count;
    flow.end_label = builder->label_count += 2 + below(builder, 2);
    for (;;) {
        struct node *exit = jump(builder, flow);
        if (exit)
            append(block, exit);
        if (flow.next_label == flow.end_label)
            return block;
        struct node *label = statement_of(builder, LABEL, NULL, NULL);
        label->number = flow.next_label++;
        append(block, label);
        append(block, statement(builder, flow));
    }
}

static struct node *call_statement(struct builder *builder, struct flow flow)
{
    struct node *call = helper_call(builder, flow);
    if (!call)
        return NULL;
    struct object *result = new_object(builder, "v", VARIABLE, PRIVATE, call->type);
    return assign(builder, place(builder, result, NULL), call);
}

static struct node *compound(struct builder *builder, struct flow flow)
{
    if (flow.in_step && builder->scope.has_barriers && chance(builder, 40))
        return barrier_phase(builder, flow);
    unsigned roll = below(builder, 100);
    if (roll < 6)
        return idiom(builder);
    if (roll < 37)
        return branch(builder, flow);
    if (roll < 43)
        return flow.loop_depth < MAX_LOOP_DEPTH ? irreducible_cycle(builder, flow) : NULL;
    if (roll < 69)
        return flow.loop_depth < MAX_LOOP_DEPTH ? loop(builder, flow) : NULL;
    if (roll < 76)
        return switch_statement(builder, flow);
    return roll < 84 ? web_of_jumps(builder, flow) : call_statement(builder, flow);
}

/* One divergent branch anywhere would keep a region from having several rows. */
static struct node *regular_statement(struct builder *builder, struct flow flow)
{
    builder->statements_left -= 5;
    if (builder->scope.has_barriers && chance(builder, 50))
        return barrier_phase(builder, flow);
    if (dares(builder, 20))
        return undefined_statement(builder);
    return chance(builder, 85) ? idiom(builder) : assignment(builder, flow);
}

struct node *statement(struct builder *builder, struct flow flow)
{
    if (builder->is_regular && flow.depth == 0 && in_kernel(builder))
        return regular_statement(builder, flow);
    struct node *node = NULL;
    builder->statements_left--;
    if (in_kernel(builder) && dares(builder, 15))
        node = undefined_statement(builder);
    else if (in_kernel(builder) && builder->features & WAITS && !flow.holds_lock &&
             chance(builder, 8))
        node = locked_update(builder, flow);
    else if (builder->statements_left > 0 && flow.depth < MAX_DEPTH && chance(builder, 55))
        node = compound(builder, flow);
    else if (chance(builder, flow.may_break ? 35 : 12))
        node = jump(builder, flow);
    else if (chance(builder, 12))
        node = atomic_statement(builder);
    else if (chance(builder, 4))
        node = leader_store(builder);
    return node ? node : assignment(builder, flow);
}
