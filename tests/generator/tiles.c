/* What tuned kernels do with local memory: exchanges, staged copies, blocked products and scans.
 * Each ends with a barrier, so that it can be repeated. */
#include "tests/generator/builder.h"

enum layout { FLAT, PADDED, ROWS, ACROSS_ROWS };

struct tile {
    struct object *array;
    enum layout layout;
    unsigned count, width;
};

static struct tile new_tile(struct builder *builder, struct type type, unsigned count)
{
    struct tile tile = {.layout = PICK(builder, FLAT, FLAT, PADDED, ROWS, ACROSS_ROWS),
                        .count = count,
                        .width = (unsigned)PICK(builder, 2, 4, 8, 9, 16, 32)};
    unsigned height = (count + tile.width - 1) / tile.width, padding = below(builder, 2);
    unsigned columns = tile.layout == ROWS          ? tile.width + padding
                       : tile.layout == ACROSS_ROWS ? height + padding
                                                    : 0;
    tile.array = new_local(builder, type,
                           !columns ? count + height
                                    : columns * (tile.layout == ROWS ? height : tile.width));
    tile.array->columns = columns;
    tile.array->is_parameter = !columns && chance(builder, 25);
    return tile;
}

static struct node *cell(struct builder *builder, struct object *array, struct node *row,
                         struct node *column)
{
    struct node *node = place(builder, array, row);
    node->kids[1] = column;
    return node;
}

static struct node *element(struct builder *builder, struct tile tile, struct node *index)
{
    struct node *quotient = with_number(builder, DIVIDE, index, tile.width);
    struct node *rest = with_number(builder, REMAINDER, index, tile.width);
    switch (tile.layout) {
    case FLAT: return place(builder, tile.array, index);
    case PADDED: return place(builder, tile.array, operation(builder, ADD, index, quotient));
    case ROWS: return cell(builder, tile.array, quotient, rest);
    default: return cell(builder, tile.array, rest, quotient);
    }
}

/* The k-th of a work-item's `each` elements: together, or dealt out in turn. */
static struct node *dealt(struct builder *builder, struct node *k, unsigned each, bool is_together)
{
    struct node *own = id(builder, ID_LOCAL);
    return is_together
               ? multiply_add(builder, own, literal(builder, own->type, each), k)
               : multiply_add(builder, k,
                              literal(builder, own->type, volume(builder->kernel->launch.local)),
                              own);
}

/* `body` for each k below `trips`, as a loop or written out. */
static struct node *for_each(struct builder *builder, struct node *k, unsigned trips,
                             struct node *statement)
{
    if (trips > 4 || chance(builder, 50))
        return repeat(builder, k, index_parameter(builder, trips), statement);
    struct node *block = new_block(builder);
    for (unsigned i = 0; i < trips; i++) {
        append(block, assign(builder, copy_of(builder, k), literal(builder, k->type, i)));
        append(block, copy_of(builder, statement));
    }
    return block;
}

/* The stages of an FFT or a sort: all store, and all load in another order. */
static struct node *exchange(struct builder *builder, struct type type)
{
    unsigned each = (unsigned)PICK(builder, 1, 2, 3, 4, 8),
             size = volume(builder->kernel->launch.local);
    each = each * size * type_size(type) > 1 << 14 ? 1 : each;
    struct tile tile = new_tile(builder, type, each * size);
    struct node *k = new_counter(builder), *sum = new_sum(builder, type),
                *block = new_block(builder);
    struct node *source =
        multiply_add(builder, id(builder, ID_GROUP), index_parameter(builder, tile.count),
                     dealt(builder, k, each, chance(builder, 30)));
    struct node *value = place(builder, new_buffer(builder, INPUT, type), source);
    for (int stages = PICK(builder, 1, 1, 2); stages > 0; stages--) {
        struct node *to = dealt(builder, k, each, chance(builder, 50));
        if (tile.count % 8 == 0 && chance(builder, 25))
            to = with_number(builder, BIT_XOR, to, PICK(builder, 1, 4, 7));
        append(block,
               for_each(builder, k, each, assign(builder, element(builder, tile, to), value)));
        append(block, barrier(builder));
        struct node *from = dealt(builder, k, each, chance(builder, 50));
        if (chance(builder, 60))
            from = lane_pattern(builder, from, tile.count);
        append(block,
               for_each(builder, k, each, mix_into(builder, sum, element(builder, tile, from))));
        append(block, barrier(builder));
        value = wrapping(builder, ADD, sum, coerce(builder, type, k));
    }
    return block;
}

/* A copy that could be read from its source, or one that only nearly could. */
static struct node *staged_value(struct builder *builder, struct object *source, struct node *index)
{
    struct node *end =
        index_parameter(builder, below(builder, volume(builder->kernel->launch.global) + 4));
    struct node *value = place(builder, source, index);
    switch (source->is_constant ? below(builder, 8) : 7) {
    case 0: return place(builder, source, operation(builder, MIN, index, end));
    case 1:
        return selection(builder, operation(builder, LESS, index, end), value,
                         literal(builder, value->type, 0));
    case 2:
        return wrapping(builder, ADD, value,
                        expression(builder, value->type, random_axes(builder), 0));
    default: return value;
    }
}

/* for (k = l; k < n; k += size) t[k] = in[start + k]; and then sums over a window of t, or all. */
static struct node *staged_copy(struct builder *builder, struct type type)
{
    unsigned size = volume(builder->kernel->launch.local),
             halo = (unsigned)PICK(builder, 0, 0, 2, 4, 9);
    struct tile tile = new_tile(builder, type, size + halo);
    bool is_overwritten = chance(builder, 25);
    struct object *source = new_buffer(builder, is_overwritten ? HIDDEN : INPUT, type);
    struct node *own = id(builder, ID_LOCAL), *k = new_counter(builder),
                *sum = new_sum(builder, type), *block = new_block(builder);
    struct node *start =
        with_number(builder, MULTIPLY, id(builder, ID_GROUP), is_overwritten ? tile.count : size);
    struct node *at = halo || chance(builder, 30) ? k : own;
    struct node *copy = assign(builder, element(builder, tile, at),
                               staged_value(builder, source, operation(builder, ADD, start, at)));
    if (at == k) {
        struct node *all =
            for_loop(builder, k->object, own, with_number(builder, LESS, k, tile.count),
                     operation(builder, ADD, k, id(builder, ID_GROUP_SIZE)));
        all->kids[3] = copy;
        copy = all;
    }
    append(block, copy);
    append(block, barrier(builder));
    if (is_overwritten) {
        builder->kernel->shares_global_memory = true;
        source->is_restrict = false;
        append(block, mix_into(builder, place(builder, source, operation(builder, ADD, start, own)),
                               coerce(builder, type, own)));
    }
    struct node *from = halo                  ? operation(builder, ADD, own, k)
                        : chance(builder, 50) ? k
                                              : lane_pattern(builder, own, size);
    append(block, for_each(builder, k,
                           halo        ? halo + 1
                           : size < 12 ? size
                                       : 12,
                           mix_into(builder, sum, element(builder, tile, from))));
    append(block, barrier(builder));
    return block;
}

/* A work-item's element of a two-dimensional tile, which may be stored transposed. */
struct block_of_matrix {
    struct object *array;
    bool is_transposed;
};

static struct block_of_matrix new_block_of_matrix(struct builder *builder, struct type type)
{
    const uint64_t *local = builder->kernel->launch.local;
    bool is_transposed = chance(builder, 35);
    unsigned columns = (unsigned)local[is_transposed] + below(builder, 2);
    struct object *array = new_local(builder, type, columns * (unsigned)local[!is_transposed]);
    array->columns = columns;
    return (struct block_of_matrix){array, is_transposed};
}

static struct node *entry(struct builder *builder, struct block_of_matrix block, struct node *row,
                          struct node *column)
{
    return block.is_transposed ? cell(builder, block.array, column, row)
                               : cell(builder, block.array, row, column);
}

/* for (t...) { a[ly][lx] = ...; b[ly][lx] = ...; barrier; for (k...) sum += a[ly][k] * b[k][lx];
 * barrier; } */
static struct node *blocked_product(struct builder *builder, struct type type)
{
    const uint64_t *local = builder->kernel->launch.local;
    struct block_of_matrix a = new_block_of_matrix(builder, type),
                           b = new_block_of_matrix(builder, type);
    struct node *lx = id(builder, ID_LOCAL_X), *ly = id(builder, ID_LOCAL_Y),
                *pitch = index_parameter(builder, PICK(builder, 19, 64));
    struct node *t = new_counter(builder), *k = new_counter(builder), *body = new_block(builder);
    struct node *column =
        multiply_add(builder, t, literal(builder, t->type, (int64_t)local[0]), lx);
    struct node *row = multiply_add(builder, t, literal(builder, t->type, (int64_t)local[1]), ly);
    append(body, assign(builder, entry(builder, a, ly, lx),
                        staged_value(builder, new_buffer(builder, INPUT, type),
                                     multiply_add(builder, id(builder, ID_Y), pitch, column))));
    append(body, assign(builder, entry(builder, b, ly, lx),
                        staged_value(builder, new_buffer(builder, INPUT, type),
                                     multiply_add(builder, row, pitch, id(builder, ID_X)))));
    append(body, barrier(builder));
    struct node *sum = new_sum(builder, type);
    struct node *term =
        wrapping(builder, MULTIPLY, entry(builder, a, ly, k), entry(builder, b, k, lx));
    append(body,
           for_each(builder, k, (unsigned)(local[0] < local[1] ? local[0] : local[1]),
                    assign(builder, copy_of(builder, sum), wrapping(builder, ADD, sum, term))));
    append(body, barrier(builder));
    return repeat(builder, t, index_parameter(builder, PICK(builder, 1, 2, 3)), body);
}

/* for (k = 1; k < size; k *= 2) { v = l >= k ? t[l - k] : 0; barrier; t[l] += v; barrier; } */
static struct node *scan(struct builder *builder, struct type type)
{
    struct tile tile = new_tile(builder, type, volume(builder->kernel->launch.local));
    struct node *own = id(builder, ID_LOCAL), *mine = element(builder, tile, own),
                *k = new_counter(builder);
    struct node *block = new_block(builder), *body = new_block(builder);
    append(block, assign(builder, copy_of(builder, mine), expression(builder, type, VARYING, 0)));
    append(block, barrier(builder));
    struct node *earlier = new_sum(builder, type);
    append(body, assign(builder, copy_of(builder, earlier),
                        selection(builder, operation(builder, GREATER_EQUAL, own, k),
                                  element(builder, tile, operation(builder, SUBTRACT, own, k)),
                                  literal(builder, type, 0))));
    append(body, barrier(builder));
    append(body, mix_into(builder, mine, earlier));
    append(body, barrier(builder));
    struct node *steps = for_loop(builder, k->object, literal(builder, k->type, 1),
                                  operation(builder, LESS, k, id(builder, ID_GROUP_SIZE)),
                                  with_number(builder, MULTIPLY, k, 2));
    steps->kids[3] = body;
    append(block, steps);
    append(block, mix_into(builder, earlier, mine));
    append(block, barrier(builder));
    return block;
}

/* t[l / 4][l % 4] = ...; barrier; and then whole vectors are read. */
static struct node *gathered_components(struct builder *builder, struct type type)
{
    unsigned size = volume(builder->kernel->launch.local);
    struct object *array = new_local(builder, type, (size + type.lanes - 1) / type.lanes);
    struct node *own = id(builder, ID_LOCAL), *block = new_block(builder);
    struct node *lane = place(builder, array, with_number(builder, DIVIDE, own, type.lanes));
    lane->kids[2] = with_number(builder, REMAINDER, own, type.lanes);
    lane->type.lanes = 1;
    append(block, assign(builder, lane, expression(builder, lane->type, VARYING, 1)));
    append(block, barrier(builder));
    append(block, mix_into(builder, new_sum(builder, type),
                           place(builder, array, lane_pattern(builder, own, size / type.lanes))));
    append(block, barrier(builder));
    return block;
}

struct node *tile_phase(struct builder *builder)
{
    const uint64_t *local = builder->kernel->launch.local;
    struct type type = random_type(builder);
    if (local[1] > 1 && local[2] == 1 && chance(builder, 45))
        return blocked_product(builder, type);
    if (type.lanes > 1 && volume(local) >= type.lanes && chance(builder, 15))
        return gathered_components(builder, type);
    if (chance(builder, 15))
        return scan(builder, type);
    return chance(builder, 50) ? exchange(builder, type) : staged_copy(builder, type);
}
