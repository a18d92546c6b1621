/* Which variants are compiled, as WEFT_LOG=variants tells it. */
#include "tests/programs/helpers.h"

#include <string.h>
#include <unistd.h>

#define LOGGED "WEFT_LOG=variants "
#define SPECIALISED "weft: specialised variant of k:"

enum { ITEMS = 256, ROUNDS = 2000 };

static const char mixer[] = SOURCE(
    kernel void k(global uint *out, global const uint *in, int rounds, uint salt, float scale) {
        uint x = in[get_global_id(0)] + (uint)scale;
        for (int i = 0; i < rounds; i++)
            x = (x ^ x >> 7) * 69069u + salt;
        out[get_global_id(0)] = x;
    });

static cl_uint mixed(cl_int rounds, cl_uint salt)
{
    cl_uint x = 1;
    for (int i = 0; i < rounds; i++)
        x = (x ^ x >> 7) * 69069U + salt;
    return x;
}

static cl_kernel make_mixer(void)
{
    capture(STDERR_FILENO);
    return test_kernel(mixer, "");
}

static void mix(cl_kernel kernel, struct test_range range, cl_int rounds, cl_uint salt)
{
    static const cl_uint zeros[ITEMS];
    cl_uint results[ITEMS];
    TEST_RUN(kernel, range, ARG_ARRAY(results), ARG_IN(zeros, sizeof zeros),
             ARG_VALUE(cl_int, rounds), ARG_VALUE(cl_uint, salt), ARG_VALUE(cl_float, 1));
    EXPECT_EQ(results[range.global[0] - 1], mixed(rounds, salt));
}

static size_t logged(const char *part)
{
    return occurrences(captured(STDERR_FILENO), part);
}

TEST(first_variant_serves_every_size_and_kernel_object, .settings = LOGGED "WEFT_SPECIALISE=never")
{
    cl_kernel kernel = make_mixer();
    for (int i = 1; i <= 50; i++)
        mix(clCloneKernel(kernel, NULL), RANGE_1D(4 * i, i), ROUNDS + i, i);
    EXPECT_STRING(captured(STDERR_FILENO), "weft: general variant of k: small-ids small-buffers\n");
}

TEST(steady_launches_get_every_fact, .settings = LOGGED)
{
    cl_kernel kernel = make_mixer();
    while (!logged(SPECIALISED))
        mix(kernel, RANGE_1D(ITEMS, 64), ROUNDS, 5);
    EXPECT_CONTAINS(captured(STDERR_FILENO),
                    SPECIALISED " small-ids small-buffers disjoint-buffers zero-offset local-size "
                                "global-size argument-2=2000 argument-3=5\n");
    mix(kernel, RANGE_1D(ITEMS, 64), ROUNDS, 5);
    mix(kernel, RANGE_1D(ITEMS, 64), ROUNDS, 6);
    mix(kernel, RANGE_1D(ITEMS, 64), 3, 5);
    mix(kernel, RANGE_1D(ITEMS, 8), ROUNDS, 5);
    mix(kernel, RANGE_1D(64, 64), ROUNDS, 5);
}

TEST(integers_in_a_structure_are_facts, .settings = LOGGED "WEFT_SPECIALISE=always")
{
    static const char source[] = SOURCE(
        typedef struct {
            float scale;
            short step;
            long size[2];
        } shape;
        kernel void k(global int *out, shape fixed, shape changed) {
            changed.size[*out] = 1000;
            *out = fixed.scale * fixed.step + fixed.size[1] + fixed.size[*out] + changed.size[0];
        });
    struct {
        cl_float scale;
        cl_short step;
        cl_long size[2];
    } shape = {2, -3, {40, 500}};
    capture(STDERR_FILENO);
    cl_kernel kernel = test_kernel(source, "");
    for (int round = 0; round < 2; round++, shape.size[1]++) {
        cl_int out[1] = {0};
        TEST_RUN(kernel, RANGE_1D(1, 1), ARG_ARRAY(out), {.size = sizeof shape, .value = &shape},
                 {.size = sizeof shape, .value = &shape});
        EXPECT_EQ(out[0], -6 + 500 + round + 40 + 1000);
    }
    EXPECT_EQ(logged("argument-1+4=65533 argument-1+8=40 argument-1+16=50"), 2);
}

TEST(facts_that_vary_are_dropped_until_they_settle, .settings = LOGGED)
{
    cl_kernel kernel = make_mixer();
    cl_uint salt = 0;
    for (const char *wanted = "local-size argument-2=2000\n"; !logged(wanted); salt++)
        mix(kernel, RANGE_1D(ITEMS >> salt % 2, 64), ROUNDS, salt);
    mix(kernel, RANGE_1D(ITEMS, 64), 3000, salt++);
    while (!logged("local-size argument-2=3000\n"))
        mix(kernel, RANGE_1D(ITEMS, 64), 3000, salt++);
    EXPECT_LE(logged(SPECIALISED), 4);
}

TEST(variants_are_bounded, .settings = LOGGED)
{
    enum { ARGUMENTS = 12, MOST = 8 };
    char *parameters = test_format("%s", "");
    for (int i = 0; i < ARGUMENTS; i++)
        parameters = test_format("%s, int a%d", parameters, i);
    capture(STDERR_FILENO);
    cl_kernel kernel = test_kernel(test_format("kernel void k(global uint *v %s) {"
                                               "for (int i = 0; i < 99999; i++) *v += *v >> a0; }",
                                               parameters),
                                   "");
    SET_ARGUMENT(kernel, 0, cl_mem, test_buffer(4, &(cl_uint){77}));
    /* Each variant is made useless by changing one more argument. */
    for (cl_int launch = 0; logged(SPECIALISED) < MOST; launch++) {
        size_t changing = logged(SPECIALISED);
        for (size_t i = 0; i < ARGUMENTS; i++)
            SET_ARGUMENT(kernel, 1 + i, cl_int, i < changing ? launch : -1);
        EXPECT_CL(try_enqueue(kernel, RANGE_1D(1, 1)));
        EXPECT_CL(clFinish(test_queue()));
    }
    EXPECT_EQ(logged(SPECIALISED " small-ids small-buffers\n"), 1);
}

TEST(long_launch_is_specialised_while_it_runs, .settings = LOGGED)
{
    capture(STDERR_FILENO);
    cl_kernel kernel =
        test_kernel(SOURCE(kernel void k(volatile global int *stop, global int *ran) {
                        for (int i = 0; i < 1000000 && !*stop; i++)
                            continue;
                        ran[get_global_id(0)]++;
                    }),
                    "");
    enum { GROUPS = 1 << 20 };
    _Atomic cl_int *stop = test_allocate(4);
    cl_mem ran = test_buffer(GROUPS * sizeof(cl_int), NULL);
    SET_ARGUMENT(kernel, 0, cl_mem,
                 clCreateBuffer(test_context(), CL_MEM_USE_HOST_PTR, 4, (void *)stop, NULL));
    SET_ARGUMENT(kernel, 1, cl_mem, ran);
    EXPECT_CL(try_enqueue(kernel, RANGE_1D(GROUPS, 1)));
    EXPECT_CL(clFlush(test_queue()));
    while (!logged(SPECIALISED))
        pause_briefly();
    *stop = 1;
    cl_int *counts = test_allocate(GROUPS * sizeof *counts);
    test_read(ran, counts, GROUPS * sizeof *counts);
    for (size_t i = 0; i < GROUPS; i++)
        EXPECT_EQ(counts[i], 1);
}

TEST(overlapping_buffers_are_not_assumed_disjoint, .settings = LOGGED "WEFT_SPECIALISE=always")
{
    capture(STDERR_FILENO);
    cl_kernel kernel = test_kernel(
        "kernel void k(global int *a, global int *b) { a[32] = 1; *b = 2; a[0] = a[32]; }", "");
    cl_mem whole = test_buffer(256, NULL);
    cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                    &(cl_buffer_region){128, 128}, NULL);
    cl_mem others[] = {test_buffer(4, NULL), part, test_buffer(4, NULL), part};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        TEST_RUN(kernel, RANGE_1D(1, 1), ARG_VALUE(cl_mem, whole), ARG_VALUE(cl_mem, others[i]));
        cl_int first;
        test_read(whole, &first, sizeof first);
        EXPECT_EQ(first, others[i] == part ? 2 : 1);
    }
    EXPECT_EQ(logged(SPECIALISED), 2);
    EXPECT_EQ(logged("disjoint-buffers"), 1);
}

static void run_specialised(void)
{
    mix(test_kernel(mixer, ""), RANGE_1D(ITEMS, 64), 10, 5);
}

TEST(specialised_variants_are_cached, .settings = "WEFT_SPECIALISE=always")
{
    test_in_child(run_specialised);
    run_specialised();
    EXPECT_EQ(find_compilers(NULL, 0), 0);
}

enum { MANY_ROUNDS = 20000000 };

/* One group cannot change its variant, and the process ends before the next is compiled. */
static void run_briefly(void)
{
    cl_uint result[1];
    TEST_RUN(test_kernel(mixer, ""), RANGE_1D(1, 1), ARG_ARRAY(result), ARG_IN(&(cl_uint){0}, 4),
             ARG_VALUE(cl_int, MANY_ROUNDS), ARG_VALUE(cl_uint, getpid()), ARG_VALUE(cl_float, 1));
}

TEST(short_runs_add_up_to_a_variant_for_what_they_share, .settings = LOGGED)
{
    static const char shared[] =
        SPECIALISED " small-ids small-buffers disjoint-buffers zero-offset "
                    "local-size global-size argument-2=20000000\n";
    capture(STDERR_FILENO);
    while (!logged(shared))
        test_in_child(run_briefly);
    size_t general = logged("general variant");
    mix(test_kernel(mixer, ""), RANGE_1D(1, 1), MANY_ROUNDS, 5);
    EXPECT_EQ(logged(shared), 2);
    EXPECT_EQ(logged("general variant"), general);
}
