/* Image filters as libraries write them on buffers: packed pixels, borders and tables of weights.
 */
#include "tests/generator/builder.h"

enum border {
    CLAMPED,
    MIN_AND_MAX,
    REFLECTED,
    REFLECTED_BY_MAX,
    REPEATED,
    ZERO,
    UNCHECKED,
    BORDERS
};

enum packing { VECTORS, VLOADS, CHANNELS };

struct picture {
    struct object *buffer;
    enum packing packing;
    struct type pixel;
};

static struct picture new_picture(struct builder *builder, enum role role, struct type pixel)
{
    enum packing packing = pixel.lanes == 1 ? VECTORS
                                            : PICK(builder, VECTORS, VLOADS, VLOADS,
                                                   pixel.lanes <= MAX_KIDS ? CHANNELS : VLOADS);
    return (struct picture){
        new_buffer(builder, role, packing == VECTORS ? pixel : type_of(pixel.scalar, 1)), packing,
        pixel};
}

static struct node *channel(struct builder *builder, struct picture picture, struct node *index,
                            unsigned lane)
{
    if (picture.packing != VECTORS)
        index = with_number(builder, ADD,
                            with_number(builder, MULTIPLY, index, picture.pixel.lanes), lane);
    return place(builder, picture.buffer, index);
}

static struct node *pixel_at(struct builder *builder, struct picture picture, struct node *index)
{
    struct node *first = channel(builder, picture, index, 0);
    if (picture.packing != CHANNELS)
        return picture.packing == VLOADS ? vector_at(builder, first, picture.pixel.lanes) : first;
    struct node *node = node_of(builder, VECTOR, picture.pixel, first, NULL);
    for (unsigned lane = 1; lane < picture.pixel.lanes; lane++)
        node->kids[lane] = channel(builder, picture, index, lane);
    return node;
}

static void append_store(struct builder *builder, struct node *block, struct picture picture,
                         struct node *value)
{
    struct node *index = id(builder, ID_LINEAR);
    if (picture.packing != CHANNELS) {
        append(block, assign(builder, pixel_at(builder, picture, index), value));
        return;
    }
    struct node *result =
        place(builder, new_object(builder, "v", HIDDEN, PRIVATE, picture.pixel), NULL);
    append(block, assign(builder, copy_of(builder, result), value));
    for (unsigned lane = 0; lane < picture.pixel.lanes; lane++)
        append(block, assign(builder, channel(builder, picture, index, lane),
                             component(builder, result, lane)));
}

/* `at` is no more than `size` outside the picture. */
static struct node *inside(struct builder *builder, enum border border, struct node *at,
                           struct node *size)
{
    struct node *zero = literal(builder, at->type, 0),
                *last = with_number(builder, SUBTRACT, size, 1), *node;
    struct node *before = operation(builder, NEGATE, at, NULL);
    struct node *after = operation(builder, SUBTRACT, with_number(builder, MULTIPLY, last, 2), at);
    switch (border) {
    case CLAMPED:
        node = operation(builder, CLAMP, at, zero);
        node->kids[2] = last;
        return node;
    case MIN_AND_MAX: return operation(builder, MIN, operation(builder, MAX, at, zero), last);
    case REFLECTED:
        return selection(builder, with_number(builder, LESS, at, 0), before,
                         selection(builder, operation(builder, GREATER, at, last), after, at));
    case REFLECTED_BY_MAX:
        return operation(builder, MIN, operation(builder, MAX, at, before), after);
    case REPEATED: return operation(builder, REMAINDER, operation(builder, ADD, at, size), size);
    case UNCHECKED: return with_number(builder, ADD, at, 4);
    default: return at;
    }
}

struct sampler {
    struct picture picture;
    enum border border;
    struct node *x, *y, *width, *height;
    bool is_vertical;
};

static struct sampler new_sampler(struct builder *builder, struct type pixel)
{
    const struct launch *launch = &builder->kernel->launch;
    struct sampler sampler = {.picture = new_picture(builder, INPUT, pixel),
                              .border = below(builder, BORDERS),
                              .x = cast(builder, INT, id(builder, ID_X)),
                              .y = cast(builder, INT, id(builder, ID_Y)),
                              .is_vertical = launch->global[1] > 1 && chance(builder, 30)};
    int64_t width = (int64_t)launch->global[0];
    if (chance(builder, 25)) {
        /* Resizing. */
        int quarters = PICK(builder, 1, 2, 3, 6, 8);
        struct node *scale = with_number(builder, DIVIDE, parameter(builder, FLOAT, quarters), 4);
        sampler.x =
            chance(builder, 50)
                ? with_number(builder, SHIFT_RIGHT,
                              with_number(builder, MULTIPLY, sampler.x, quarters), 2)
                : cast(builder, INT,
                       operation(builder, MULTIPLY, cast(builder, FLOAT, sampler.x), scale));
        width = width * quarters / 4 + 1;
    }
    sampler.width = parameter(builder, INT, width < 5 ? 5 : width);
    sampler.height =
        parameter(builder, INT, launch->global[1] < 5 ? 5 : (int64_t)launch->global[1]);
    return sampler;
}

static struct node *sample(struct builder *builder, const struct sampler *sampler,
                           struct node *offset)
{
    struct node *size = sampler->is_vertical ? sampler->height : sampler->width;
    struct node *at =
        operation(builder, ADD, sampler->is_vertical ? sampler->y : sampler->x, offset);
    struct node *moved = inside(builder, sampler->border, at, size);
    struct node *index = multiply_add(builder, sampler->is_vertical ? moved : sampler->y,
                                      sampler->width, sampler->is_vertical ? sampler->x : moved);
    struct node *pixel = pixel_at(builder, sampler->picture, index);
    if (sampler->border != ZERO)
        return pixel;
    struct node *is_inside =
        operation(builder, LESS, cast(builder, UINT, at), cast(builder, UINT, size));
    return selection(builder, is_inside, pixel, literal(builder, pixel->type, 0));
}

static struct node *tap(struct builder *builder, const struct sampler *sampler, struct node *sum,
                        struct object *weights, struct node *k)
{
    struct node *pixel =
        sample(builder, sampler, with_number(builder, SUBTRACT, k, weights->length / 2));
    struct node *term = operation(builder, MULTIPLY, coerce(builder, sum->type, pixel),
                                  coerce(builder, sum->type, place(builder, weights, k)));
    return assign(builder, copy_of(builder, sum), operation(builder, ADD, sum, term));
}

struct node *filter(struct builder *builder)
{
    struct type pixel = type_of(PICK(builder, UCHAR, UCHAR, UCHAR, USHORT, SHORT, FLOAT, FLOAT),
                                (unsigned)PICK(builder, 1, 1, 2, 3, 3, 4, 4, 8));
    struct type wide =
        type_of(pixel.scalar == FLOAT || chance(builder, 30) ? FLOAT : INT, pixel.lanes);
    struct sampler sampler = new_sampler(builder, pixel);
    struct object *weights =
        new_table(builder, wide.scalar, (unsigned)PICK(builder, 1, 2, 3, 3, 5, 7));
    weights->random_bits = (unsigned)PICK(builder, 3, 5, 8);
    struct node *sum = place(builder, new_object(builder, "v", HIDDEN, PRIVATE, wide), NULL),
                *block = new_block(builder);
    append(block,
           assign(builder, copy_of(builder, sum), literal(builder, wide, PICK(builder, 0, 8))));
    if (chance(builder, 50)) {
        struct node *k =
            place(builder, new_object(builder, "k", HIDDEN, PRIVATE, type_of(INT, 1)), NULL);
        append(block, repeat(builder, k, parameter(builder, INT, weights->length),
                             tap(builder, &sampler, sum, weights, k)));
    } else {
        for (unsigned i = 0; i < weights->length; i++)
            append(block,
                   tap(builder, &sampler, sum, weights, literal(builder, type_of(INT, 1), i)));
    }
    struct node *result =
        wide.scalar == INT ? with_number(builder, SHIFT_RIGHT, sum, PICK(builder, 2, 4, 8)) : sum;
    result = cast(builder, pixel.scalar, result);
    if (wide.scalar == INT)
        result->flag = chance(builder, 70);
    append_store(builder, block, new_picture(builder, HIDDEN, pixel), result);
    return block;
}
