/* The code that barriers, waits and atomics become. */
#include "tests/backend/compile.h"

#include <string.h>

TEST(ids_and_uniform_values_cross_a_barrier_without_item_storage)
{
    char *code = COMPILE(SOURCE(kernel void k(global int *a, global int *b, local int *t, int n) {
                             int i = get_global_id(0) * 2 + 1, u = b[n];
                             t[get_local_id(0)] = a[i];
                             barrier(CLK_LOCAL_MEM_FENCE);
                             a[i] = t[get_local_id(0) ^ 1] + u;
                         }),
                         HOT, .stage = "regions");
    EXPECT_EQ(count_of(code, "define void @weft.region"), 2);
    EXPECT_LACKS(code, "weft.kept");
}

TEST(a_varying_value_crosses_a_barrier_in_item_storage)
{
    EXPECT_CONTAINS(COMPILE(SOURCE(kernel void k(global int *a) {
                                int mine = a[get_global_id(0)];
                                barrier(CLK_GLOBAL_MEM_FENCE);
                                a[get_global_id(0) ^ 1] = mine;
                            }),
                            GENERAL, .stage = "regions"),
                    "weft.kept");
}

static size_t loads_after_conditional_barriers(int count)
{
    const char *source = "kernel void k(global int *a, int n) { int i = get_global_id(0);";
    for (int i = 0; i < count; i++)
        source = test_format("%s if (n & %d) barrier(CLK_GLOBAL_MEM_FENCE); a[i] += a[i + %d];",
                             source, i + 1, i + 1);
    return count_of(COMPILE(test_format("%s }", source), GENERAL, .stage = "regions"), "= load");
}

TEST(code_grows_linearly_with_conditional_barriers)
{
    EXPECT_LT(loads_after_conditional_barriers(32), 5 * loads_after_conditional_barriers(8));
}

static int turns_before_yielding(const char *body)
{
    char *code = COMPILE(
        test_format("kernel void k(global int *a) { float old = as_float(*a), was; %s }", body),
        GENERAL, .stage = "yields", .options = "-cl-std=CL3.0");
    return !strstr(code, "call void @weft.sync.yield") ? 0
           : strstr(code, ", 4095")                    ? 4096
           : strstr(code, ", 63")                      ? 64
                                                       : -1;
}

TEST(a_loop_of_barriers_needs_no_yield)
{
    EXPECT_EQ(turns_before_yielding("while (atomic_or(a, 0)) barrier(CLK_LOCAL_MEM_FENCE);"), 0);
    EXPECT_EQ(turns_before_yielding("while (atomic_or(a, 0)) if (a[1]) barrier(0);"), 64);
}

TEST(a_spin_yields_soon_and_a_counted_loop_never)
{
    EXPECT_EQ(turns_before_yielding("while (atomic_cmpxchg(a, 0, 1));"), 64);
    EXPECT_EQ(turns_before_yielding("for (int i = 0; i < old; i++) a[i + 1] = atomic_inc(a);"), 0);
}

TEST(every_usual_way_to_add_floats_yields_late)
{
    static const char *const loops[] = {
        "while (!atomic_compare_exchange_weak((global atomic_float *)a, &old, old + 1));",
        "do { was = old; old = as_float(atomic_cmpxchg(a, as_int(was), as_int(was + 1))); }"
        "while (as_int(old) != as_int(was));",
        "do { was = old; old = as_float(atomic_cmpxchg(a, as_int(was), as_int(was + 1))); }"
        "while (old != was);",
    };
    for (size_t i = 0; i < COUNT_OF(loops); i++)
        EXPECT_EQ(turns_before_yielding(loops[i]), 4096);
}

TEST(only_global_atomics_take_a_lock)
{
    static const char source[] = SOURCE(kernel void k(global int *a, SPACE int *counts) {
        atomic_inc(&counts[a[get_global_id(0)]]);
    });
    EXPECT_LACKS(
        COMPILE(test_format("#define SPACE local\n%s", source), GENERAL, .stage = "assembly"),
        "\tlock");
    EXPECT_CONTAINS(
        COMPILE(test_format("#define SPACE global\n%s", source), GENERAL, .stage = "assembly"),
        "\tlock");
}

TEST(a_masked_exchange_keeps_its_lanes_results_in_arrays)
{
    char *code = COMPILE(SOURCE(kernel void k(global int *a, global float *b) {
                             int i = get_global_id(0);
                             b[i] = exp(b[i]) + atomic_cmpxchg(a, i, 1);
                         }),
                         GENERAL, .stage = "tidy");
    EXPECT_CONTAINS(code, "<8 x float>");
    EXPECT_CONTAINS(code, "cmpxchg");
    EXPECT_LACKS(code, "insertelement <8 x i32> %");
}

TEST(a_buffer_that_is_only_updated_is_privatised)
{
    static const char source[] = SOURCE(kernel void k(global uchar * a, global int *counts) {
        int i = get_global_id(0);
        USE atomic_inc(&counts[a[i]]);
    });
    char *code = COMPILE(test_format("#define USE\n%s", source), HOT, "64,1,1", "assembly");
    EXPECT_EQ(count_of(code, "\tlock"), 1);
    EXPECT_CONTAINS(COMPILE(test_format("#define USE\n%s", source), HOT, .stage = "entry"),
                    "apply:");
    EXPECT_LACKS(COMPILE(test_format("#define USE a[i] =\n%s", source), HOT, .stage = "entry"),
                 "apply:");
    EXPECT_LACKS(
        COMPILE(test_format("#define USE a[i] = counts[0];\n%s", source), HOT, .stage = "entry"),
        "apply:");
}

TEST(a_bound_that_nothing_writes_makes_no_wait)
{
    static const char source[] = SOURCE(kernel void k(global int *a, global int *b) {
        for (int i = 0; i < BOUND[1]; i++)
            if (a[i + 2] == get_global_id(0))
                a[atomic_inc(a)] = i;
    });
    for (int written = 0; written < 2; written++) {
        char *code = COMPILE(test_format("#define BOUND %c\n%s", "ba"[written], source), HOT,
                             "64,1,1", "yields");
        EXPECT_EQ(strstr(code, "call void @weft.sync.yield") != NULL, written);
    }
}
