/* What the parts of the generator share. They aim at fair kernels; the interpreter has the last
 * word. */
#ifndef WEFT_TESTS_GENERATOR_BUILDER_H
#define WEFT_TESTS_GENERATOR_BUILDER_H

#include "tests/generator/generate.h"

#define PICK(builder, ...) \
    ((const int[]){__VA_ARGS__}[below(builder, sizeof((int[]){__VA_ARGS__}) / sizeof(int))])

/* The local IDs that a value may depend on. */
enum axes { UNIFORM, ALONG_X = 1, ALONG_Y = 2, ALONG_YZ = 6, VARYING = 7 };

enum role {
    HIDDEN,   /* used only by the statement that made it */
    VARIABLE, /* private; may be an array or a struct */
    POSITION, /* an ID or a loop's counter: small, not negative, and not for assigning */
    ARGUMENT,
    INPUT,  /* a buffer that nobody writes */
    OUTPUT, /* a buffer whose elements each belong to one work-item */
    SHARED, /* has a slot for each work-item, open to its group between barriers */
    TALLY,  /* a buffer for one commutative atomic */
    LOCKS,  /* with the words that they guard */
};

/* How the elements of an output are dealt out to work-items. */
enum pattern {
    CONTIGUOUS,
    REVERSED,
    STRIDED,
    COLUMNS,
    TRANSPOSED,
    PITCHED,
    SWAPPED,
    ROTATED,
    SCATTERED,
    WRAPPED,
    INTERLEAVED, /* within the group */
    GRID_STRIDE,
};

enum phase { OWN_SLOTS, READING, TALLYING };

struct traits {
    enum role role;
    enum axes axes;
    enum pattern pattern;
    unsigned stride, shift;
    unsigned limit; /* if not 0, an output is guarded by `index - shift < limit` */
    enum phase phase;
    enum operation atomic;
    unsigned protocol;
};

enum id {
    ID_X,
    ID_Y,
    ID_ROW,
    ID_LINEAR,
    ID_WIDTH,
    ID_TOTAL,
    ID_LOCAL_X,
    ID_LOCAL_Y,
    ID_LOCAL,
    ID_GROUP_SIZE,
    ID_GROUP,
    ID_COUNT
};

/* The function being built. */
struct scope {
    struct function *function;
    struct node *prologue; /* a block that gives variables their first values as they are made */
    struct object *ids[ID_COUNT];
    struct object *grid_counter; /* inside a grid-stride loop */
    struct node *last_call;
    struct object *stand_in; /* for all IDs, in a helper that is to stay a call */
    bool has_barriers;
    bool returns_early; /* and the rest of the group goes on to barriers */
};

struct builder {
    struct kernel *kernel;
    uint64_t random;
    unsigned features;
    int statements_left;
    unsigned label_count;
    enum scalar index_type;
    struct type palette[3]; /* few types to a kernel, so that they meet */
    bool is_regular;        /* mostly idioms, with no branch between them */
    bool ignores_groups;    /* so that they may merge */
    bool is_column_major;   /* the linear ID counts up along y */
    struct object *zeros;   /* a buffer that hides numbers from the compiler */
    struct scope scope;
    struct traits traits[MAX_OBJECTS];
};

/* What may be done at a point in the code. */
struct flow {
    bool in_step; /* the whole group is here, or none of it */
    bool may_break, may_continue, may_return;
    bool holds_lock;
    unsigned depth, loop_depth;
    /* The labels in reach. Those before next_label are behind, and cost fuel. */
    unsigned first_label, next_label, end_label;
    struct object *fuel;
};

/* A place that may be used only where `guard` holds, unless that is null. */
struct access {
    struct node *place, *guard;
};

/* nodes.c: plain constructors */
unsigned below(struct builder *builder, uint64_t bound);
bool chance(struct builder *builder, unsigned percent);
struct node *node_of(struct builder *builder, enum node_kind kind, struct type type,
                     struct node *first, struct node *second);
struct node *copy_of(struct builder *builder, const struct node *node);
struct node *literal(struct builder *builder, struct type type, int64_t number);
struct node *operation(struct builder *builder, enum operation operation, struct node *left,
                       struct node *right);
struct node *with_number(struct builder *builder, enum operation what, struct node *left,
                         int64_t number);
/* Goes through an unsigned type where the operation could overflow. */
struct node *wrapping(struct builder *builder, enum operation what, struct node *left,
                      struct node *right);
struct node *cast(struct builder *builder, enum scalar scalar, struct node *value);
struct node *selection(struct builder *builder, struct node *condition, struct node *if_true,
                       struct node *if_false);
struct node *query(struct builder *builder, enum query query, unsigned dimension);
struct node *place(struct builder *builder, struct object *object, struct node *index);
struct node *component(struct builder *builder, const struct node *place, unsigned lane);
/* The place of a vload or vstore that starts at `first`, or for one lane, just that. */
struct node *vector_at(struct builder *builder, const struct node *first, unsigned lanes);
struct node *statement_of(struct builder *builder, enum node_kind kind, struct node *first,
                          struct node *second);
struct node *assign(struct builder *builder, struct node *target, struct node *value);
/* Just `body`, if there is no condition. */
struct node *when(struct builder *builder, struct node *condition, struct node *body);
/* sum = sum * 3 + value, which shows the order of the values. */
struct node *mix_into(struct builder *builder, struct node *sum, struct node *value);
struct node *barrier(struct builder *builder);
struct node *in_step(struct builder *builder, struct node *condition, struct node *body);
struct node *new_block(struct builder *builder);
void append(struct node *block, struct node *statement);

/* objects.c */
struct object *new_object(struct builder *builder, const char *prefix, enum role role,
                          enum space space, struct type type);
struct object *new_variable(struct builder *builder, struct type type, enum axes axes);
struct object *new_buffer(struct builder *builder, enum role role, struct type type);
struct object *new_zeros(struct builder *builder, struct type type);
struct object *new_output(struct builder *builder, struct type type);
struct object *new_shared(struct builder *builder);
struct object *new_local(struct builder *builder, struct type type, unsigned length);
struct object *new_table(struct builder *builder, enum scalar scalar, unsigned length);
/* The places of a new variable that starts as 0 and is checked at the end, and of one that is not.
 */
struct node *new_sum(struct builder *builder, struct type type);
struct node *new_counter(struct builder *builder);
void make_record(struct builder *builder, struct object *object);
/* Any of this function's objects that has the role and varies along no other axes, or null. */
struct object *pick_object(struct builder *builder, enum role role, enum axes axes);
struct node *id(struct builder *builder, enum id which);
/* A uniform number that the compiler may or may not know. */
struct node *parameter(struct builder *builder, enum scalar scalar, int64_t number);
struct node *index_parameter(struct builder *builder, int64_t number);

static inline struct traits *traits_of(struct builder *builder, const struct object *object)
{
    return &builder->traits[object->index];
}

static inline bool in_kernel(const struct builder *builder)
{
    return builder->scope.function->index == 0;
}

static inline bool has_groups(const struct builder *builder)
{
    return !builder->kernel->launch.driver_picks_groups && !builder->ignores_groups;
}

/* Every work-item of a group of the full size gets to each barrier. */
static inline bool has_full_groups(const struct builder *builder)
{
    const struct launch *launch = &builder->kernel->launch;
    for (unsigned axis = 0; axis < 3; axis++)
        if (launch->global[axis] % launch->local[axis])
            return false;
    return !builder->scope.returns_early;
}

/* Whether to do something undefined here. */
static inline bool dares(struct builder *builder, unsigned percent)
{
    return builder->kernel->is_undefined && chance(builder, percent);
}

static inline struct type index_type(const struct builder *builder)
{
    return type_of(builder->index_type, 1);
}

static inline unsigned volume(const uint64_t size[3])
{
    return (unsigned)(size[0] * size[1] * size[2]);
}

/* places.c: indices and the places that they lead to */
struct node *position(struct builder *builder, enum axes axes);
struct node *index_below(struct builder *builder, unsigned bound, enum axes axes, unsigned depth);
struct node *multiply_add(struct builder *builder, struct node *a, struct node *b, struct node *c);
/* A function of a local ID, as tuned kernels have. It is below `bound`. */
struct node *lane_pattern(struct builder *builder, struct node *local_id, unsigned bound);
struct node *slot(struct builder *builder, struct object *shared, struct node *local_id);
struct node *other_local_id(struct builder *builder, unsigned depth);
/* A whole element that this work-item may read, or for `own_element` write. */
struct access input_element(struct builder *builder, struct object *input, enum axes axes,
                            unsigned depth);
struct access own_element(struct builder *builder, struct object *object, unsigned depth);
struct node *load(struct builder *builder, struct type wanted, enum axes axes, unsigned depth);
/* Narrows the place of a struct to a field, and sometimes a vector's to some lanes. */
struct node *part_of(struct builder *builder, struct node *whole, enum axes axes);
struct access store_target(struct builder *builder, bool in_step);

/* expressions.c */
struct type random_type(struct builder *builder);
struct node *coerce(struct builder *builder, struct type type, struct node *value);
struct node *expression(struct builder *builder, struct type type, enum axes axes, unsigned depth);
struct node *condition(struct builder *builder, enum axes axes, unsigned depth);
enum axes random_axes(struct builder *builder);

/* statements.c, loops.c, cycles.c, idioms.c, sharing.c and helpers.c */
struct node *statement(struct builder *builder, struct flow flow);
struct node *nested_block(struct builder *builder, struct flow flow);
/* The flow once work-items may have parted. */
struct flow out_of_step(struct builder *builder, struct flow flow);
struct node *assignment(struct builder *builder, struct flow flow);
struct node *loop(struct builder *builder, struct flow flow);
struct node *for_loop(struct builder *builder, struct object *counter, struct node *start,
                      struct node *test, struct node *next);
/* for (k = 0; k < trips; k++) body */
struct node *repeat(struct builder *builder, struct node *k, struct node *trips, struct node *body);
/* A cycle with several entries. */
struct node *irreducible_cycle(struct builder *builder, struct flow flow);
/* Null in a helper. */
struct node *idiom(struct builder *builder);
/* A loop with no effect but on a match. */
struct node *search(struct builder *builder);
/* A loop that seems to wait, and in a few work-items goes on for long enough to yield. */
struct node *polling_loop(struct builder *builder);
struct node *barrier_phase(struct builder *builder, struct flow flow);
struct node *atomic_statement(struct builder *builder);
struct node *leader_store(struct builder *builder);
/* Null if no more helpers can be made. */
struct node *helper_call(struct builder *builder, struct flow flow);
struct node *helper_result(struct builder *builder);
/* Makes a statement on the lock or mailbox at `cell`, with an operand or target. */
typedef struct node *wait_maker(struct builder *builder, struct node *cell, struct node *operand,
                                struct flow flow);
/* What `make` makes, sometimes in a helper of its own that returns the operand. */
struct node *here_or_in_helper(struct builder *builder, wait_maker *make, struct node *cell,
                               struct node *operand, struct flow flow);

/* tiles.c, pixels.c, collectives.c, waits.c and undefined.c; for the kernel itself, but for a
 * collective */
struct node *tile_phase(struct builder *builder);
struct node *filter(struct builder *builder);
struct node *collective(struct builder *builder);
struct node *lock_step_exchange(struct builder *builder);
struct node *locked_update(struct builder *builder, struct flow flow);
/* For the whole group. */
struct node *group_wait(struct builder *builder, struct flow flow);
struct node *undefined_statement(struct builder *builder);

#endif
