/* Plans as text: what is printed reads back, and what is forced is followed. */
#include "tests/backend/compile.h"

#include <string.h>

static const char two_regions[] = SOURCE(kernel void k(global float *a, global float *b) {
    local float t[256];
    int x = get_local_id(0), y = get_local_id(1);
    t[y * 16 + x] = a[get_global_id(1) * 4096 + get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    b[get_global_id(1) * 4096 + get_global_id(0)] = t[x * 16 + y];
});

static char *plan_under(const char *forced)
{
    return COMPILE(two_regions, HOT, "16,16,1", .global = "4096,4096,1", .plan = forced);
}

static char *code_under(const char *forced)
{
    char *text =
        COMPILE(two_regions, HOT, "16,16,1", "fit", .global = "4096,4096,1", .plan = forced);
    *strstr(text, "kernel k:") = '\0';
    return text;
}

TEST(a_printed_plan_gives_the_same_code)
{
    EXPECT_STRING(code_under(plan_under("")), code_under(""));
    for (int seed = 0; seed < 6; seed++) {
        char *random = test_format("random:%d", seed);
        EXPECT_STRING(code_under(plan_under(random)), code_under(random));
    }
}

TEST(random_plans_differ_by_seed)
{
    EXPECT_STRING(plan_under("random:1"), plan_under("random:1"));
    EXPECT(strcmp(plan_under("random:1"), plan_under("random:2")) != 0);
}

TEST(a_choice_holds_for_every_region_or_for_one)
{
    char *plan = plan_under("axis=x lanes=4 copies=1; region 1: lanes=8 rows=16");
    EXPECT_CONTAINS(plan, "region 0: lanes=4 copies=1");
    EXPECT_CONTAINS(plan, "region 1: lanes=8 copies=1 rows=16");
}

TEST(choices_for_another_kernel_are_left_out)
{
    EXPECT_STRING(plan_under("kernel other: lanes=2\nregion 0: rows=2"), plan_under(""));
    EXPECT_CONTAINS(plan_under("kernel other: lanes=2\nkernel k: lanes=4"), "lanes=4");
}

TEST(a_plan_may_be_saved_by_any_editor)
{
    EXPECT_STRING(
        plan_under("\xef\xbb\xbf kernel k:\taxis=y\r\n\r\nregion 0: lanes=4, rows=2 \r\n"),
        plan_under("kernel k: axis=y\nregion 0: lanes=4 rows=2"));
}

TEST(an_illegal_choice_gives_the_nearest_legal_plan)
{
    EXPECT_CONTAINS(COMPILE(guarded_add, GENERAL, .plan = "axis=groups"), "axis=x");
}

TEST(a_mistake_is_named)
{
    static const char *const cases[][2] = {
        {"lane=4", "'lane' is no choice"},
        {"lanes=3", "lanes= must be followed by a power of two up to 64"},
        {"axis=z", "axis= must be followed by x, y, xy, groups or loops"},
        {"region 0: axis=x", "'axis' is no choice of a region"},
        {"loop 1: lanes=4", "must start with"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct test_outcome outcome =
            try_compiling(guarded_add, (struct variant){GENERAL, .plan = cases[i][0]});
        EXPECT_EQ(outcome.status, 1);
        EXPECT_CONTAINS(outcome.err, cases[i][1]);
    }
}
