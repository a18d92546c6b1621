/* Work-items that wait for one another: at locks, and for messages from others of their group. */
#include "tests/generator/builder.h"
#include "tests/generator/protocols.h"

static const struct type word = {UINT, 1};

static unsigned pick_protocol(struct builder *builder, const struct protocol *protocols,
                              unsigned count)
{
    unsigned index;
    do
        index = below(builder, count);
    while (protocols[index].needs_opencl_2 && !builder->kernel->is_opencl_2);
    return index;
}

static struct node *wait_at(struct builder *builder, enum node_kind kind, struct node *cell,
                            struct node *second)
{
    struct node *node = statement_of(builder, kind, cell->kids[0], second);
    node->object = cell->object;
    node->number = traits_of(builder, cell->object)->protocol;
    return node;
}

/* A variable that the statements around leave alone. */
static struct node *new_operand(struct builder *builder, struct node *block, struct node *value)
{
    struct node *operand =
        place(builder, new_object(builder, "v", HIDDEN, PRIVATE, value->type), NULL);
    append(block, assign(builder, copy_of(builder, operand), value));
    return operand;
}

static struct node *update(struct builder *builder, struct node *cell, unsigned index,
                           struct node *value)
{
    struct node *target =
        place(builder, cell->object,
              with_number(builder, ADD, cell->kids[0], FIRST_GUARDED_WORD + index));
    struct node *node = node_of(builder, UPDATE, word, target, value);
    node->operation = traits_of(builder, cell->object)->atomic == BIT_XOR ? BIT_XOR : ADD;
    node->flag = true;
    return node;
}

static struct node *critical_section(struct builder *builder, struct node *cell,
                                     struct node *operand, struct flow flow)
{
    struct node *body = new_block(builder);
    /* The sum of the numbers drawn is right only if none is drawn twice. */
    bool draws = traits_of(builder, cell->object)->atomic == EXCHANGE;
    struct node *change =
        draws ? update(builder, cell, 1, update(builder, cell, 0, literal(builder, word, 1)))
              : update(builder, cell, below(builder, 2), operand);
    if (in_kernel(builder) && chance(builder, 15))
        append(body, polling_loop(builder));
    append(body, statement_of(builder, EVALUATE, change, NULL));
    if (builder->statements_left > 0 && chance(builder, 40))
        append(body, nested_block(builder, (struct flow){.holds_lock = true,
                                                         .depth = flow.depth + 1,
                                                         .loop_depth = flow.loop_depth}));
    return wait_at(builder, CRITICAL, cell, body);
}

static void choose_lock_traits(struct builder *builder, struct object *locks)
{
    struct traits *traits = traits_of(builder, locks);
    traits->protocol = pick_protocol(builder, lock_protocols, LOCK_PROTOCOLS);
    traits->atomic = PICK(builder, ADD, BIT_XOR, EXCHANGE);
    traits->stride = (unsigned)PICK(builder, 1, 1, 2, 5);
}

static struct node *use_lock(struct builder *builder, struct object *locks, struct flow flow)
{
    struct node *block = new_block(builder);
    struct node *which =
        index_below(builder, traits_of(builder, locks)->stride, random_axes(builder), 1);
    struct node *index =
        new_operand(builder, block, with_number(builder, MULTIPLY, which, LOCK_WORDS));
    struct node *operand = new_operand(builder, block, expression(builder, word, VARYING, 1));
    append(block, here_or_in_helper(builder, critical_section, place(builder, locks, index),
                                    operand, flow));
    return block;
}

struct node *locked_update(struct builder *builder, struct flow flow)
{
    struct object *locks = pick_object(builder, LOCKS, VARYING);
    if (!locks || chance(builder, 40)) {
        locks = new_zeros(builder, word);
        locks->is_restrict = false;
        traits_of(builder, locks)->role = LOCKS;
        choose_lock_traits(builder, locks);
    }
    return use_lock(builder, locks, flow);
}

static struct object *new_cleared_local(struct builder *builder, struct node *block,
                                        unsigned length)
{
    struct object *array = new_local(builder, word, length);
    array->is_parameter = chance(builder, 30);
    struct node *k = new_counter(builder);
    struct node *clear =
        for_loop(builder, k->object, id(builder, ID_LOCAL), with_number(builder, LESS, k, length),
                 operation(builder, ADD, k, id(builder, ID_GROUP_SIZE)));
    clear->kids[3] = assign(builder, place(builder, array, k), literal(builder, word, 0));
    append(block, clear);
    append(block, barrier(builder));
    return array;
}

static struct node *local_lock(struct builder *builder, struct flow flow)
{
    struct node *block = new_block(builder), *sum = new_sum(builder, word);
    struct object *locks = new_cleared_local(builder, block, 5 * LOCK_WORDS);
    choose_lock_traits(builder, locks);
    struct node *test = chance(builder, 30) ? condition(builder, VARYING, 0) : NULL;
    append(block, when(builder, test, use_lock(builder, locks, flow)));
    append(block, barrier(builder));
    append(block, mix_into(builder, sum,
                           place(builder, locks,
                                 with_number(builder, REMAINDER,
                                             with_number(builder, ADD, id(builder, ID_LOCAL),
                                                         FIRST_GUARDED_WORD),
                                             locks->length))));
    append(block, barrier(builder));
    return block;
}

/* A mailbox for each work-item of a group, in each round. */
struct mail {
    struct object *boxes;
    struct node *first; /* the number of the group's first mailbox in this round */
    struct node *sum;   /* of what a work-item has received, which is also what it sends */
    struct flow flow;
};

static struct node *mailbox(struct builder *builder, const struct mail *mail, struct node *owner)
{
    return place(
        builder, mail->boxes,
        with_number(builder, MULTIPLY, operation(builder, ADD, mail->first, owner), MAILBOX_WORDS));
}

static struct node *send(struct builder *builder, const struct mail *mail)
{
    return wait_at(builder, SEND, mailbox(builder, mail, id(builder, ID_LOCAL)), mail->sum);
}

static struct node *receive_into(struct builder *builder, struct node *cell, struct node *target,
                                 struct flow flow)
{
    (void)flow;
    return wait_at(builder, RECEIVE, cell, copy_of(builder, target));
}

static struct node *receive(struct builder *builder, const struct mail *mail, struct node *sender)
{
    struct node *block = new_block(builder),
                *value = new_operand(builder, block, literal(builder, word, 0));
    append(block, here_or_in_helper(builder, receive_into, mailbox(builder, mail, sender), value,
                                    mail->flow));
    append(block, mix_into(builder, mail->sum, value));
    return block;
}

static struct node *receive_if_there(struct builder *builder, const struct mail *mail,
                                     struct node *sender)
{
    return when(builder, operation(builder, LESS, sender, id(builder, ID_GROUP_SIZE)),
                receive(builder, mail, sender));
}

static struct node *one_round(struct builder *builder, const struct mail *mail)
{
    struct node *own = id(builder, ID_LOCAL), *block = new_block(builder), *other;
    int distance = PICK(builder, 1, 1, 2, 7, 16);
    switch (below(builder, 6)) {
    case 0: /* a chain from the first work-item */
        append(block, when(builder, with_number(builder, GREATER_EQUAL, own, distance),
                           receive(builder, mail, with_number(builder, SUBTRACT, own, distance))));
        break;
    case 1: /* a tree */
        for (int i = 1; i <= 2; i++)
            append(block, receive_if_there(builder, mail,
                                           with_number(builder, ADD,
                                                       with_number(builder, MULTIPLY, own, 2), i)));
        break;
    case 2: /* one flag for all */
        other = index_parameter(builder, below(builder, volume(builder->kernel->launch.local)));
        append(block, when(builder, operation(builder, NOT_EQUAL, own, other),
                           receive(builder, mail, other)));
        break;
    case 3: /* an exchange */
        append(block, send(builder, mail));
        append(block, receive(builder, mail, other_local_id(builder, 1)));
        return block;
    default: /* a chain from the last */
        append(block, receive_if_there(builder, mail, with_number(builder, ADD, own, distance)));
    }
    append(block, send(builder, mail));
    return block;
}

static struct node *messages(struct builder *builder, struct flow flow)
{
    unsigned size = volume(builder->kernel->launch.local),
             rounds = (unsigned)PICK(builder, 1, 1, 3);
    struct node *block = new_block(builder), *k = new_counter(builder), *round = k;
    /* Only local mailboxes are cleared for the next turn of a loop around. */
    bool is_local = flow.depth || chance(builder, 40);
    struct mail mail = {
        .boxes = is_local ? new_cleared_local(builder, block, MAILBOX_WORDS * size * rounds)
                          : new_zeros(builder, word),
        .sum = new_sum(builder, word),
        .flow = flow};
    mail.boxes->is_restrict = false;
    traits_of(builder, mail.boxes)->protocol =
        pick_protocol(builder, flag_protocols, FLAG_PROTOCOLS);
    if (!is_local)
        round = multiply_add(builder, id(builder, ID_GROUP), literal(builder, k->type, rounds), k);
    mail.first = with_number(builder, MULTIPLY, round, size);
    append(block, mix_into(builder, mail.sum, expression(builder, word, VARYING, 1)));
    struct node *body = new_block(builder);
    append(body, one_round(builder, &mail));
    /* This is no code. It has the interpreter finish a round before it starts the next. */
    append(body, in_step(builder, NULL, new_block(builder)));
    append(block, rounds > 1 ? repeat(builder, k, index_parameter(builder, rounds), body) : body);
    if (is_local)
        append(block, barrier(builder));
    return block;
}

struct node *group_wait(struct builder *builder, struct flow flow)
{
    return chance(builder, 30) ? local_lock(builder, flow) : messages(builder, flow);
}
