/* Tests of the generator itself, which need no driver. */
#include "tests/generator/builder.h"
#include "tests/generator/generate.h"
#include "tests/generator/shrink.h"
#include "tests/generator/trial.h"
#include "tests/harness/support.h"
#include "tests/harness/test.h"

#include <string.h>

static struct kernel kernel;
static struct trial trial;

static void prepare(uint64_t seed)
{
    generate(&kernel, seed, DEFAULT_STATEMENTS, ALL_FEATURES);
    EXPECT_POINTER(make_trial(&trial, &kernel), NULL);
}

TEST(generator_covers_the_language)
{
    static const char *const wanted[] = {
        "break;",
        "continue;",
        "return;",
        "switch (",
        "goto ",
        "do {",
        " && ",
        "barrier",
        "local ",
        "noinline",
        "private ",
        "double",
        "float4",
        "struct ",
        "uchar",
        "atomic_",
        "atom_",
        "vload",
        "vstore",
        "get_local_id",
        " % ",
        "total",
        "fuel",
        "any(",
        "restrict",
        "CLK_GLOBAL_",
        "constant ",
        "offset",
        "while (atomic_xchg(",
        "sub_group_non",
        "__builtin_expect",
        "sub_group_shuffle",
        "work_group_",
        "uchar3",
        "vload3",
        "float8",
        "clamp(",
        "table",
        "][",
        "volatile local",
        "uint ticket",
        "word[1] = ",
        "__builtin_assume",
    };
    enum { SEEDS = 400 };
    unsigned found[COUNT_OF(wanted)] = {0}, refused = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        refused += generate(&kernel, seed, DEFAULT_STATEMENTS, ALL_FEATURES);
        EXPECT_POINTER(make_trial(&trial, &kernel), NULL);
        for (size_t i = 0; i < COUNT_OF(wanted); i++)
            found[i] += strstr(trial.source, wanted[i]) != NULL;
    }
    for (size_t i = 0; i < COUNT_OF(wanted); i++)
        EXPECT_THAT(found[i] > 0, "no kernel has %s", wanted[i]);
    /* If many were turned down, what is left would lean towards the dull. */
    EXPECT_LT(refused, SEEDS / 3);
}

/* Why the interpreter turns down a kernel of one statement, run by two work-items. */
static const char *objection_to(struct node *(*make)(struct builder *builder))
{
    static struct builder builder = {.kernel = &kernel, .index_type = INT};
    kernel.launch = (struct launch){.dimensions = 1, .global = {2, 1, 1}, .local = {2, 1, 1}};
    kernel.function_count = 1;
    kernel.object_count = 0;
    struct node *body = kernel.functions[0].body = new_block(&builder);
    builder.scope = (struct scope){.function = &kernel.functions[0], .prologue = body};
    append(body, make(&builder));
    return make_trial(&trial, &kernel);
}

static struct node *store(struct builder *builder, struct node *index, struct node *value)
{
    return assign(builder, place(builder, new_buffer(builder, OUTPUT, value->type), index), value);
}

static struct node *racing_store(struct builder *builder)
{
    return store(builder, id(builder, ID_GROUP), id(builder, ID_X));
}

static struct node *division_by_id(struct builder *builder)
{
    struct node *x = id(builder, ID_X);
    return store(builder, x, operation(builder, DIVIDE, x, x));
}

static struct node *barrier_for_one(struct builder *builder)
{
    return when(builder, id(builder, ID_X), statement_of(builder, BARRIER, NULL, NULL));
}

static struct node *shared_component(struct builder *builder)
{
    struct object *vectors = new_buffer(builder, OUTPUT, type_of(INT, 2));
    struct node *lane = component(builder, place(builder, vectors, id(builder, ID_GROUP)), 1);
    return assign(builder, lane, id(builder, ID_X));
}

static struct node *wait_for_nobody(struct builder *builder)
{
    struct type word = type_of(UINT, 1);
    struct node *wait =
        statement_of(builder, RECEIVE, literal(builder, word, 0), new_sum(builder, word));
    wait->object = new_zeros(builder, word);
    return wait;
}

static struct node *update_without_lock(struct builder *builder)
{
    struct node *two = literal(builder, type_of(UINT, 1), FIRST_GUARDED_WORD);
    struct node *update = node_of(builder, UPDATE, two->type,
                                  place(builder, new_zeros(builder, two->type), two), two);
    update->flag = true;
    return statement_of(builder, EVALUATE, update, NULL);
}

TEST(generator_refuses_unfair_kernels)
{
    EXPECT_STRING(objection_to(shared_component), "work-items race");
    EXPECT_STRING(objection_to(wait_for_nobody), "a wait may never end");
    EXPECT_STRING(objection_to(update_without_lock), "work-items race");
    EXPECT_STRING(objection_to(racing_store), "work-items race");
    EXPECT_STRING(objection_to(division_by_id), "arithmetic is undefined");
    EXPECT_STRING(objection_to(barrier_for_one), "a barrier diverges");
}

TEST(generator_notices_one_wrong_bit)
{
    char message[256];
    for (uint64_t seed = 0; seed < 20; seed++) {
        prepare(seed);
        const struct trial_argument *buffer = &trial.arguments[trial.argument_count - 1];
        if (buffer->kind < BUFFER_AFTER_GUARD || trial.rules[buffer->start] != EXACT)
            continue;
        uint8_t *actual = test_allocate(buffer->size);
        memcpy(actual, trial.expected + buffer->start, buffer->size);
        EXPECT(is_expected(&trial, buffer, actual, message, sizeof message));
        actual[0] ^= 1;
        EXPECT(!is_expected(&trial, buffer, actual, message, sizeof message));
        EXPECT_CONTAINS(message, buffer->name);
    }
}

TEST(generator_holds_later_variants_to_the_bits_that_the_first_settled)
{
    char message[256];
    const struct trial_argument *buffer = NULL;
    for (uint64_t seed = 0; !buffer; seed++) {
        prepare(seed);
        for (unsigned i = 0; i < trial.argument_count; i++)
            if (trial.arguments[i].kind == BUFFER_AFTER_GUARD &&
                trial.rules[trial.arguments[i].start] == UNSPECIFIED)
                buffer = &trial.arguments[i];
    }
    uint8_t *actual = test_allocate(buffer->size);
    memcpy(actual, trial.expected + buffer->start, buffer->size);
    actual[0] ^= 1;
    EXPECT(is_expected(&trial, buffer, actual, message, sizeof message));
    settle(&trial, buffer, actual);
    EXPECT(is_expected(&trial, buffer, actual, message, sizeof message));
    actual[0] ^= 1;
    EXPECT(!is_expected(&trial, buffer, actual, message, sizeof message));
}

/* Other atomics also occur inside protocols, which are single nodes and so cannot shrink. */
static bool has_atomic_xor(struct kernel *candidate, void *context)
{
    (void)context;
    return !make_trial(&trial, candidate) && strstr(trial.source, "atomic_xor(");
}

TEST(generator_shrinks_to_the_cause)
{
    uint64_t seed = 0;
    do
        prepare(seed++);
    while (!has_atomic_xor(&kernel, NULL) || kernel.function_count > 1 ||
           strlen(trial.source) < 2000);
    shrink(&kernel, has_atomic_xor, NULL);
    EXPECT(has_atomic_xor(&kernel, NULL));
    EXPECT_THAT(strlen(trial.source) < 400, "this is left:\n%s", trial.source);
    EXPECT_EQ(volume(kernel.launch.global), 1);
}

static char *as_text(const struct trial *written)
{
    FILE *file = fopen("trial.case", "w");
    EXPECT(file);
    write_trial(file, written, "A=1 B=2", true);
    fclose(file);
    return test_read_file("trial.case", NULL);
}

TEST(generator_reads_what_it_saves)
{
    static struct trial copy;
    char settings[MAX_SETTINGS];
    for (uint64_t seed = 0; seed < 10; seed++) {
        prepare(seed);
        const char *text = as_text(&trial);
        FILE *file = fopen("trial.case", "r");
        EXPECT(file && read_trial(file, &copy, settings));
        fclose(file);
        EXPECT_CONTAINS(settings, "A=1 B=2");
        EXPECT_STRING(as_text(&copy), text);
    }
}
