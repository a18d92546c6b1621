/* The statements that real kernels are made of, which a compiler looks out for and chance alone
 * would seldom put together. They make buffers, so they belong in the kernel itself. */
#include "tests/generator/builder.h"

/* Elements between rows that are too far apart for a prefetcher. */
enum { FAR_PITCH = 520 };

static struct node *cell(struct builder *builder, struct node *row, int pitch, struct node *column)
{
    return operation(builder, ADD,
                     operation(builder, MULTIPLY, row, index_parameter(builder, pitch)), column);
}

static struct node *add_to(struct builder *builder, struct node *target, struct node *value)
{
    return assign(builder, copy_of(builder, target), wrapping(builder, ADD, target, value));
}

/* The ID that neighbouring results differ in, or the other one. */
static struct node *axis(struct builder *builder, bool is_minor)
{
    if (builder->kernel->launch.dimensions == 1)
        return id(builder, ID_X);
    return id(builder, is_minor != builder->is_column_major ? ID_X : ID_ROW);
}

/* for (k = 0; k < n; k++) sum += a[row * pitch + k] * b[k * pitch + column]; */
static struct node *product(struct builder *builder)
{
    struct type type = random_type(builder);
    struct object *left = new_buffer(builder, INPUT, type),
                  *right = new_buffer(builder, INPUT, type);
    struct node *k = new_counter(builder), *body = new_block(builder);
    int trips = PICK(builder, 2, 4, 7, 9, 12, 21, 70);
    int pitch = type_size(type) <= 8 && chance(builder, 30) ? FAR_PITCH : 19;
    struct node *along = chance(builder, 15) ? k : cell(builder, axis(builder, false), trips, k);
    struct node *down = chance(builder, trips > 21 ? 80 : 20)
                            ? cell(builder, axis(builder, true), trips + 1, k)
                            : cell(builder, k, pitch, axis(builder, true));
    for (int sums = PICK(builder, 1, 1, 2, 3, 4); sums-- > 0;) {
        struct node *term =
            wrapping(builder, MULTIPLY, place(builder, left, along),
                     place(builder, right, with_number(builder, ADD, down, 5 * sums)));
        append(body, add_to(builder, new_sum(builder, type), term));
    }
    return repeat(builder, k, index_parameter(builder, trips), body);
}

/* for (k = i; k < n; k += many * total) sum += in[k]; with a store to out[k], or without. */
static struct node *grid_stride(struct builder *builder)
{
    struct type type = random_type(builder);
    unsigned total = volume(builder->kernel->launch.global);
    unsigned many = FAR_PITCH * 4 / type_size(type) / total + 1;
    struct node *k = new_counter(builder), *sum = new_sum(builder, type);
    struct node *end =
        index_parameter(builder, below(builder, 4) * many * total + below(builder, total));
    struct node *step = with_number(builder, MULTIPLY, id(builder, ID_TOTAL), many);
    struct node *node =
        for_loop(builder, k->object, id(builder, ID_LINEAR), operation(builder, LESS, k, end),
                 operation(builder, ADD, k, step));
    struct node *body = node->kids[3] = new_block(builder);
    append(body, add_to(builder, sum, place(builder, new_buffer(builder, INPUT, type), k)));
    if (chance(builder, 25))
        append(body, when(builder, condition(builder, VARYING, 0),
                          statement_of(builder, PICK(builder, BREAK, CONTINUE), NULL, NULL)));
    if (chance(builder, 60))
        append(body, add_to(builder, place(builder, new_buffer(builder, HIDDEN, type), k), sum));
    *traits_of(builder, k->object) = (struct traits){.role = POSITION, .axes = VARYING};
    return node;
}

/* for (k = 0; k < n; k++) out[i * n + k] = in[i * n + k] * ...; with a sum, or a recurrence. */
static struct node *own_run(struct builder *builder)
{
    struct type type = type_of(random_type(builder).scalar, 1);
    int trips = PICK(builder, 17, 40, 64, 64, 67, 80);
    struct node *k = new_counter(builder), *body = new_block(builder);
    struct node *at = cell(builder, id(builder, ID_LINEAR), trips + 1, k);
    struct node *value =
        wrapping(builder, PICK(builder, ADD, MULTIPLY),
                 place(builder, new_buffer(builder, INPUT, type), chance(builder, 80) ? at : k),
                 chance(builder, 50) ? cast(builder, type.scalar, k)
                                     : expression(builder, type, random_axes(builder), 0));
    if (chance(builder, 40))
        append(body, add_to(builder, new_sum(builder, type), value));
    struct object *output = new_buffer(builder, HIDDEN, type);
    if (chance(builder, 30))
        value = wrapping(builder, ADD, value,
                         place(builder, output, with_number(builder, ADD, at, below(builder, 2))));
    append(body, assign(builder, place(builder, output, with_number(builder, ADD, at, 1)), value));
    return repeat(builder, k, index_parameter(builder, trips), body);
}

/* for (k = 0; k < n; k++, flags >>= 1) if (flags & 1 && ...) { sum += a[k] * x; b[k] -= a[k]; }
 * as in a kernel that was written for CPUs. Alone in its group, an item keeps `a` in local memory.
 */
static struct node *pairs(struct builder *builder)
{
    struct type type = random_type(builder), word = type_of(UINT, 1);
    int trips = PICK(builder, 24, 32, 32, 32, 37, 64);
    struct node *k = new_counter(builder), *block = new_block(builder), *body = new_block(builder);
    struct node *at = cell(builder, id(builder, ID_LINEAR), trips + 1, k);
    struct node *element = place(builder, new_buffer(builder, INPUT, type), at);
    if (has_groups(builder) && volume(builder->kernel->launch.local) == 1 && chance(builder, 60)) {
        struct node *kept = place(builder, new_local(builder, type, trips), k);
        append(block, repeat(builder, k, index_parameter(builder, trips),
                             assign(builder, copy_of(builder, kept), element)));
        element = kept;
    }
    struct node *flags = new_sum(builder, word), *sum = new_sum(builder, type);
    append(block, assign(builder, copy_of(builder, flags),
                         place(builder, new_buffer(builder, INPUT, word), id(builder, ID_LINEAR))));
    struct object *output = new_buffer(builder, HIDDEN, type);
    for (int steps = PICK(builder, 2, 3, 4, 5); steps > 0; steps--) {
        struct node *term = wrapping(builder, MULTIPLY, element,
                                     expression(builder, type, random_axes(builder), 1));
        struct node *target =
            chance(builder, 35) ? sum
            : chance(builder, 50)
                ? new_sum(builder, type)
                : place(builder, output, with_number(builder, ADD, at, chance(builder, 10)));
        struct node *test =
            chance(builder, 50)
                ? with_number(builder, BIT_AND, chance(builder, 50) ? flags : k, 1)
                : operation(builder, LESS, place(builder, new_buffer(builder, INPUT, word), at),
                            place(builder, new_buffer(builder, INPUT, word), k));
        append(body,
               when(builder, chance(builder, 60) ? test : NULL,
                    assign(builder, copy_of(builder, target),
                           wrapping(builder, PICK(builder, ADD, ADD, SUBTRACT), target, term))));
    }
    append(body,
           assign(builder, copy_of(builder, flags), with_number(builder, SHIFT_RIGHT, flags, 1)));
    append(block, repeat(builder, k, index_parameter(builder, trips), body));
    append(block, assign(builder, copy_of(builder, flags), literal(builder, word, 0)));
    return block;
}

/* for (k = 0; k < n; k++) if (hash(in[i], in[k]) == in[0]) out[i] += k; */
struct node *search(struct builder *builder)
{
    struct type type = type_of(UINT, 8);
    struct object *input = new_buffer(builder, INPUT, type);
    struct node *k = new_counter(builder), *own = id(builder, ID_LINEAR);
    struct node *digest = new_sum(builder, type), *body = new_block(builder);
    struct node *mixed =
        wrapping(builder, ADD, place(builder, input, own), place(builder, input, k));
    for (int round = 0; round < 3; round++)
        mixed = operation(builder, BIT_XOR, wrapping(builder, ADD, mixed, mixed),
                          place(builder, input, k));
    append(body, assign(builder, copy_of(builder, digest), mixed));
    struct node *wanted = place(builder, input, literal(builder, k->type, 0));
    unsigned lane = below(builder, type.lanes);
    digest = component(builder, digest, lane);
    wanted = component(builder, wanted, lane);
    struct node *found = operation(builder, EQUAL, with_number(builder, SHIFT_RIGHT, digest, 27),
                                   with_number(builder, BIT_AND, wanted, 31));
    append(body,
           when(builder, found,
                add_to(builder, place(builder, new_buffer(builder, HIDDEN, k->type), own), k)));
    struct node *node =
        for_loop(builder, k->object, literal(builder, k->type, 1),
                 operation(builder, LESS, k, index_parameter(builder, PICK(builder, 9, 40))),
                 with_number(builder, ADD, k, 1));
    node->kids[3] = body;
    return node;
}

/* An index that counts up with `at` in most tiles, or is the same all through them. */
static struct node *folded(struct builder *builder, struct node *at)
{
    at = with_number(builder, ADD, with_number(builder, MULTIPLY, at, PICK(builder, 1, 1, 1, 2)),
                     PICK(builder, 0, 0, 1, 8, 50));
    switch (below(builder, 6)) {
    case 0:
        at = operation(builder, MAX, at, index_parameter(builder, PICK(builder, 1, 2, 20)));
        return operation(builder, MIN, at, index_parameter(builder, PICK(builder, 15, 30, 100)));
    case 1:
        return operation(builder, SHIFT_RIGHT, at,
                         index_parameter(builder, PICK(builder, 3, 5, 6)));
    case 2:
    case 3:
        return operation(builder, PICK(builder, DIVIDE, REMAINDER), at,
                         index_parameter(builder, PICK(builder, 24, 32, 61, 64, 96)));
    default:
        return operation(builder, PICK(builder, BIT_AND, BIT_AND, BIT_OR, BIT_XOR), at,
                         index_parameter(builder, PICK(builder, 15, 16, 32, 63, 64, 96)));
    }
}

static struct node *stencil(struct builder *builder)
{
    struct type type = random_type(builder);
    struct object *input = new_buffer(builder, INPUT, type);
    struct node *sum = new_sum(builder, type), *block = new_block(builder);
    for (int taps = PICK(builder, 1, 2, 3); taps > 0; taps--) {
        struct node *index =
            folded(builder, chance(builder, 50) ? id(builder, ID_LINEAR) : axis(builder, true));
        int patch = PICK(builder, 17, 21, 36);
        if (chance(builder, 30))
            index = cell(builder, axis(builder, false), 19, index);
        else if (chance(builder, 30))
            index = cell(builder, with_number(builder, DIVIDE, id(builder, ID_LINEAR), patch), 90,
                         with_number(builder, REMAINDER, id(builder, ID_LINEAR), patch));
        append(block, add_to(builder, sum, place(builder, input, index)));
    }
    return block;
}

/* Reads, writes and updates of the elements of a work-item's own stretch, in any order. */
static struct node *neighbours(struct builder *builder)
{
    struct type type = type_of(random_type(builder).scalar, 1);
    unsigned length = (unsigned)PICK(builder, 2, 3, 4, 4, 6, 8);
    struct object *input = new_buffer(builder, INPUT, type),
                  *output = new_buffer(builder, HIDDEN, type);
    struct node *own = id(builder, ID_LINEAR), *block = new_block(builder);
    if (chance(builder, 40))
        own = with_number(builder, BIT_XOR, own, 5);
    own = with_number(builder, MULTIPLY, own, length);
    struct node *source = chance(builder, 60) ? own : index_below(builder, 23, VARYING, 1);
    for (unsigned i = 0; i < length; i++) {
        unsigned to = chance(builder, 80) ? i : below(builder, length);
        struct node *target = place(builder, output, with_number(builder, ADD, own, to));
        struct node *value =
            chance(builder, 80)
                ? place(builder, input, with_number(builder, ADD, source, length - 1 - i))
                : place(builder, output, with_number(builder, ADD, own, below(builder, length)));
        if (chance(builder, 40))
            value =
                is_real(type.scalar) || chance(builder, 50)
                    ? wrapping(builder, PICK(builder, ADD, SUBTRACT), target, value)
                    : operation(builder, PICK(builder, BIT_AND, BIT_OR, BIT_XOR), target, value);
        append(block, assign(builder, copy_of(builder, target), value));
    }
    return block;
}

/* out[i ^ k] += in[i ^ m], in all work-items or in some. */
static struct node *butterfly(struct builder *builder)
{
    struct type type =
        chance(builder, 80) ? type_of(random_type(builder).scalar, 1) : random_type(builder);
    struct node *places[2];
    for (int i = 0; i < 2; i++) {
        struct node *partner = with_number(builder, BIT_XOR, id(builder, ID_LINEAR),
                                           PICK(builder, 1, 2, 3, 4, 7, 8, 13, 16, 37));
        places[i] = place(builder, new_buffer(builder, i ? INPUT : HIDDEN, type),
                          with_number(builder, ADD, partner, PICK(builder, 0, 0, 0, 3, 64)));
    }
    return when(builder, chance(builder, 60) ? condition(builder, VARYING, 0) : NULL,
                add_to(builder, places[0], places[1]));
}

/* out[i / 4][i % 4] = ...; or a switch on i % 2 with a swizzle in each case. */
static struct node *shared_vectors(struct builder *builder)
{
    struct type type = type_of(random_type(builder).scalar, (unsigned)PICK(builder, 2, 3, 4, 4, 8));
    unsigned share = type.lanes % 4 == 0 ? (unsigned)PICK(builder, 1, 2) : 1,
             sharers = type.lanes / share;
    struct node *own = id(builder, ID_LINEAR),
                *which = with_number(builder, REMAINDER, own, sharers);
    struct node *index = with_number(builder, DIVIDE, own, sharers);
    if (chance(builder, 40)) {
        /* The sharers are far apart, and often in other groups. */
        unsigned count = (volume(builder->kernel->launch.global) + sharers - 1) / sharers;
        which = with_number(builder, DIVIDE, own, count);
        index = with_number(builder, REMAINDER, own, count);
    }
    struct node *vector = place(builder, new_buffer(builder, HIDDEN, type), index);
    struct node *value = expression(builder, type_of(type.scalar, share), VARYING, 0);
    if (share == 1 && chance(builder, 50)) {
        vector->kids[2] = which;
        vector->type.lanes = 1;
        return add_to(builder, vector, value);
    }
    struct node *node = statement_of(builder, SWITCH, which, NULL);
    bool is_interleaved = chance(builder, 50), adds = chance(builder, 50);
    for (unsigned i = 0; i < sharers; i++) {
        struct node *label = statement_of(builder, CASE, NULL, NULL);
        label->number = i;
        unsigned pair = is_interleaved ? i << 4 | (i + sharers) : (2 * i + 1) << 4 | 2 * i;
        struct node *part = component(builder, vector, share == 1 ? i : pair);
        part->type.lanes = share;
        append(node, label);
        append(node, adds ? add_to(builder, part, value) : assign(builder, part, value));
        append(node, statement_of(builder, BREAK, NULL, NULL));
    }
    return node;
}

struct node *polling_loop(struct builder *builder)
{
    struct type type = type_of(INT, 1);
    struct node *own = id(builder, ID_LINEAR), *k = new_sum(builder, type);
    struct node *word = place(builder, new_zeros(builder, type), own);
    struct node *exchange = node_of(builder, ATOMIC, type, word, k);
    exchange->operation = EXCHANGE;
    struct node *end =
        selection(builder, with_number(builder, REMAINDER, own, 13), literal(builder, type, 2),
                  literal(builder, type, PICK(builder, 62, 63, 70, 130)));
    struct node *node =
        for_loop(builder, k->object, literal(builder, type, 1),
                 operation(builder, LESS, exchange, end), with_number(builder, ADD, k, 1));
    struct node *sum = new_sum(builder, random_type(builder));
    node->kids[3] = add_to(builder, sum, expression(builder, sum->type, VARYING, 1));
    return node;
}

struct node *idiom(struct builder *builder)
{
    if (!in_kernel(builder))
        return NULL;
    if (chance(builder, volume(builder->kernel->launch.local) == 1 ? 50 : 3))
        return pairs(builder);
    if (chance(builder, 30))
        return chance(builder, 70) ? filter(builder) : shared_vectors(builder);
    unsigned roll = below(builder, 100);
    if (roll < 4)
        return polling_loop(builder);
    if (roll < 13)
        return own_run(builder);
    if (roll < 28)
        return stencil(builder);
    if (roll < 45)
        return neighbours(builder);
    if (roll < 55)
        return butterfly(builder);
    return builder->kernel->launch.dimensions == 1 && roll < 78 ? grid_stride(builder)
                                                                : product(builder);
}
