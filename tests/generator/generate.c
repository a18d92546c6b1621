#include "tests/generator/generate.h"
#include "tests/generator/builder.h"
#include "tests/generator/interpret.h"
#include "tests/harness/support.h"

enum { MAX_WORK_ITEMS = 512, MAX_ITEMS_IN_MANY_GROUPS = 1200, MAX_RESULTS = 8 };

static uint64_t random_offset(struct builder *builder)
{
    /* IDs that cross the end of int or of uint part of the way through a vector. */
    if (chance(builder, 20))
        return (UINT64_C(1) << PICK(builder, 31, 32)) - 1 - below(builder, 20);
    return (uint64_t)PICK(builder, 0, 1, 3, 16, 250);
}

/* Enough small groups to fill a vector with one work-item from each. */
static struct launch many_groups(struct builder *builder)
{
    static const uint64_t sizes[][2] = {{1, 1}, {1, 1},  {2, 1},  {4, 1},  {8, 1},
                                        {9, 1}, {16, 1}, {32, 1}, {64, 1}, {72, 1},
                                        {1, 4}, {2, 2},  {4, 4},  {8, 2},  {8, 8}};
    const uint64_t *size = sizes[below(builder, sizeof sizes / sizeof *sizes)];
    bool is_flat = size[1] == 1 && chance(builder, 80);
    return (struct launch){
        .dimensions = is_flat ? 1 : 2,
        .local = {size[0], size[1], 1},
        .global = {size[0] * (uint64_t)(is_flat ? PICK(builder, 8, 16, 16, 17, 32, 37)
                                                : PICK(builder, 2, 4, 5, 8, 17)),
                   size[1] * (uint64_t)(is_flat ? 1 : PICK(builder, 2, 4, 9)), 1},
        .offset = {chance(builder, 15) ? random_offset(builder) : 0}};
}

static struct launch random_launch(struct builder *builder)
{
    struct launch launch = {.dimensions = (unsigned)PICK(builder, 1, 1, 1, 2, 2, 2, 3),
                            .driver_picks_groups = chance(builder, 10),
                            .global = {1, 1, 1},
                            .local = {1, 1, 1}};
    bool has_offset = chance(builder, 25);
    /* Most collectives need full groups, so this is drawn once for all axes. */
    bool has_partial_groups = builder->kernel->is_opencl_2 && chance(builder, 40);
    for (unsigned axis = 0; axis < launch.dimensions; axis++) {
        int local = axis ? PICK(builder, 1, 2, 2, 3, 4, 4, 5, 8)
                         : PICK(builder, 1, 2, 3, 4, 5, 7, 8, 8, 12, 15, 16, 16, 17, 24, 31, 32, 32,
                                33, 48, 64, 64, 65, 72, 100, 128, 256);
        if (builder->is_regular && chance(builder, 75))
            local = axis ? PICK(builder, 2, 4, 4, 8, 16)
                         : PICK(builder, 1, 4, 8, 8, 16, 16, 32, 64, 72);
        uint64_t global = (uint64_t)local * (axis ? PICK(builder, 1, 2) : PICK(builder, 1, 2, 3));
        if (!axis && local < 4 && chance(builder, 50))
            global *= 11;
        if (launch.driver_picks_groups || (has_partial_groups && chance(builder, 80)))
            global += below(builder, (uint64_t)local);
        launch.global[axis] = global;
        launch.local[axis] = launch.driver_picks_groups ? 1 : (uint64_t)local;
        launch.offset[axis] = has_offset ? random_offset(builder) : 0;
    }
    return launch;
}

static struct launch choose_launch(struct builder *builder)
{
    bool has_many = chance(builder, builder->is_regular ? 35 : 15);
    struct launch launch;
    do
        launch = has_many ? many_groups(builder) : random_launch(builder);
    while (volume(launch.local) > MAX_GROUP_ITEMS ||
           volume(launch.global) > (has_many ? MAX_ITEMS_IN_MANY_GROUPS : MAX_WORK_ITEMS));
    return launch;
}

static void choose_types(struct builder *builder)
{
    builder->index_type = PICK(builder, INT, INT, INT, UINT, UINT, ULONG, LONG);
    bool has_vectors = chance(builder, 35);
    for (unsigned i = 0; i < 3; i++) {
        struct type *type = &builder->palette[i];
        type->scalar =
            chance(builder, 45) ? PICK(builder, INT, UINT, FLOAT) : (int)below(builder, OPAQUE);
        type->lanes = has_vectors ? (unsigned)PICK(builder, 1, 1, 2, 3, 4, 4, 8) : 1;
    }
    /* Vectors that fill a register are left whole. */
    if (chance(builder, 6))
        for (unsigned i = 0; i < 3; i++)
            builder->palette[i] = type_of(PICK(builder, UINT, FLOAT), 8);
    else if (builder->is_regular && chance(builder, 15))
        builder->palette[0] = builder->palette[1] = type_of(DOUBLE, 1);
    else if (chance(builder, 15))
        builder->palette[0] = builder->palette[1] =
            chance(builder, 40) ? type_of(UCHAR, (unsigned)PICK(builder, 3, 4))
                                : type_of(FLOAT, (unsigned)PICK(builder, 2, 4, 8));
}

/* Stores what variables and local memory hold at the end, so that their values are checked. */
static void store_results(struct builder *builder, struct node *body)
{
    unsigned stored = 0;
    for (unsigned i = builder->kernel->object_count; i-- > 0 && stored < MAX_RESULTS;) {
        struct object *object = &builder->kernel->objects[i];
        enum role role = builder->traits[i].role;
        bool is_counter = role == POSITION && object->name[0] == 'k';
        if (object->function->index || is_buffer(object) ||
            !(role == VARIABLE || role == SHARED || (is_counter && chance(builder, 40))))
            continue;
        struct object *output = new_buffer(builder, HIDDEN, object->type);
        output->record = object->record;
        struct node *target = place(builder, output, id(builder, ID_LINEAR));
        struct node *value = own_element(builder, object, 0).place;
        /* This shows up a work-item that runs twice. */
        if (!stored && !object->record)
            value = wrapping(builder, ADD, copy_of(builder, target), value);
        append(body, assign(builder, target, value));
        stored++;
    }
}

/* if (i >= n) return; */
static struct node *range_guard(struct builder *builder)
{
    const struct launch *launch = &builder->kernel->launch;
    bool is_linear = chance(builder, 50);
    unsigned size = is_linear ? volume(launch->global) : (unsigned)launch->global[0];
    struct node *end = parameter(builder, builder->index_type, size - below(builder, size / 2 + 1));
    struct node *test =
        operation(builder, GREATER_EQUAL, id(builder, is_linear ? ID_LINEAR : ID_X), end);
    if (!is_linear && launch->global[1] > 1)
        test = node_of(builder, EITHER, test->type, test,
                       operation(builder, GREATER_EQUAL, id(builder, ID_Y),
                                 parameter(builder, builder->index_type,
                                           (int64_t)launch->global[1] - below(builder, 2))));
    return when(builder, test, statement_of(builder, RETURN, NULL, NULL));
}

static void build_kernel(struct builder *builder, unsigned statements)
{
    struct kernel *kernel = builder->kernel;
    kernel->node_count = kernel->object_count = kernel->record_count = 0;
    kernel->function_count = 1;
    kernel->shares_global_memory = false;
    kernel->data_seed = test_random(&builder->random);
    kernel->is_opencl_2 = chance(builder, 40);
    kernel->is_undefined = builder->features & UNDEFINED;
    builder->zeros = NULL;
    builder->ignores_groups = chance(builder, 20);
    kernel->launch = choose_launch(builder);
    builder->is_column_major = kernel->launch.global[1] >= 4 && chance(builder, 30);
    choose_types(builder);

    struct node *body = new_block(builder);
    kernel->functions[0] = (struct function){.body = body};
    builder->scope = (struct scope){
        .function = &kernel->functions[0],
        .prologue = new_block(builder),
        .has_barriers = has_groups(builder) &&
                        chance(builder, builder->features & (WAITS | LOCK_STEP) ? 80 : 50)};
    append(body, builder->scope.prologue);
    if (!builder->scope.has_barriers && chance(builder, 35))
        append(builder->scope.prologue, range_guard(builder));
    kernel->sub_group_size =
        builder->scope.has_barriers && kernel->is_opencl_2 && chance(builder, 60)
            ? (unsigned)PICK(builder, 8, 8, 16, 32)
            : 0;
    builder->scope.returns_early = builder->scope.has_barriers && chance(builder, 20);

    builder->statements_left = (int)(statements / 2 + 1 + below(builder, statements));
    /* A search is only run as one if little else is around it. */
    if (builder->palette[0].lanes == 8 && builder->is_regular && chance(builder, 60)) {
        append(body, search(builder));
        builder->statements_left = (int)below(builder, 2);
    }
    int tail = builder->statements_left / 4;
    struct flow flow = {.in_step = true, .may_return = true};
    while (builder->statements_left > 0) {
        if (builder->scope.returns_early && chance(builder, 25))
            append(body, range_guard(builder));
        append(body, statement(builder, flow));
        /* Past the last barrier, work-items may return as they please. */
        flow.in_step &= builder->is_regular || builder->statements_left > tail;
    }
    store_results(builder, body);
}

/* How many assignments no work-item reached. */
static unsigned count_dead(const struct kernel *kernel, const struct memory *memory)
{
    unsigned dead = 0;
    for (unsigned i = 0; i < kernel->node_count; i++)
        dead += kernel->nodes[i].kind == ASSIGN && !memory->reached[i];
    return dead;
}

unsigned generate(struct kernel *kernel, uint64_t seed, unsigned statements, unsigned features)
{
    static struct builder builder;
    static struct memory memory;
    builder = (struct builder){.kernel = kernel, .random = test_random(&seed)};
    builder.is_regular = chance(&builder, 40);
    /* Most kernels have none, since each turns off some of what the compiler can do. */
    builder.features =
        features & ((chance(&builder, 15) ? WAITS : 0) | (chance(&builder, 7) ? LOCK_STEP : 0) |
                    (chance(&builder, 20) ? UNDEFINED : 0));
    /* Code that never runs tests little, so the first few attempts must have little of it. */
    for (unsigned refused = 0, dead_allowed = statements / 8;; dead_allowed++) {
        builder.label_count = 0;
        build_kernel(&builder, statements);
        memory_open(&memory, kernel);
        const char *reason = interpret(kernel, &memory);
        memory_close(&memory);
        if (!reason && count_dead(kernel, &memory) <= dead_allowed)
            return refused;
        refused += reason != NULL;
    }
}
