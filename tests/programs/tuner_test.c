/* Trials of other plans, and what the cache keeps of them. */
#include "tests/programs/helpers.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define VERDICT "weft: the candidate of k "

enum { ITEMS = 1 << 16, STEPS = 100 };

/* The planner cannot tell where the lookups land, so several plans are worth timing. */
static const char source[] = SOURCE(kernel void k(global uint *out, int steps, global uint *table) {
    uint x = get_global_id(0);
    for (int i = 0; i < steps; i++)
        x = (x ^ x >> 7) * 69069u + table[x >> 31];
    out[get_global_id(0)] = x;
});

/* Variants take turns at the groups, so every item is checked. */
static void launch(cl_kernel kernel)
{
    static cl_uint expected[ITEMS], results[ITEMS];
    for (cl_uint item = expected[0] ? ITEMS : 0; item < ITEMS; item++) {
        expected[item] = item;
        for (int i = 0; i < STEPS; i++)
            expected[item] = (expected[item] ^ expected[item] >> 7) * 69069U + 1;
    }
    memset(results, 0, sizeof results);
    TEST_RUN(kernel, RANGE_1D(ITEMS, 256), ARG_ARRAY(results), ARG_VALUE(cl_int, STEPS),
             ARG_IN(((cl_uint[]){1, 1}), 2 * sizeof(cl_uint)));
    EXPECT_ARRAY(results, expected, ITEMS);
}

/* The log from now until the first verdict's end. */
static char *run_until_verdict(void)
{
    size_t start = strlen(captured(STDERR_FILENO));
    cl_kernel kernel = test_kernel(source, "");
    while (!strstr(captured(STDERR_FILENO) + start, VERDICT))
        launch(kernel);
    return captured(STDERR_FILENO) + start;
}

static char *changes_judged(const char *log)
{
    const char *changes = strstr(strstr(log, VERDICT), ", with ");
    return test_format("%.*s", (int)strcspn(changes, "\n") + 1, changes);
}

TEST(another_plan_is_compiled_and_takes_turns, .settings = "WEFT_LOG=variants")
{
    capture(STDERR_FILENO);
    char *log = run_until_verdict(), *compiled = strstr(log, "weft: candidate variant of k:");
    EXPECT(compiled);
    EXPECT_CONTAINS(compiled, test_format("argument-1=%d%s", STEPS, changes_judged(log)));
    EXPECT_CONTAINS(changes_judged(log), "=");
    EXPECT_LACKS(strstr(log, VERDICT), "after 0 rounds");
}

TEST(a_later_run_starts_hot_and_repeats_no_trial, .settings = "WEFT_LOG=variants")
{
    capture(STDERR_FILENO);
    char *first = run_until_verdict(), *second = run_until_verdict();
    EXPECT_CONTAINS(first, "general variant");
    EXPECT_LACKS(second, "general variant");
    EXPECT_THAT(strcmp(changes_judged(first), changes_judged(second)) != 0, "%s", second);
}

static void run_once(void)
{
    launch(test_kernel(source, ""));
    pid_t compiler;
    EXPECT_EQ(find_compilers(&compiler, 1), 0);
}

static void run_for_long(void)
{
    run_until_verdict();
}

TEST(a_later_process_needs_no_compiler, .settings = "WEFT_LOG=variants")
{
    capture(STDERR_FILENO);
    test_in_child(run_for_long);
    size_t start = strlen(captured(STDERR_FILENO));
    test_in_child(run_once);
    EXPECT_CONTAINS(captured(STDERR_FILENO) + start, "specialised variant");
    EXPECT_LACKS(captured(STDERR_FILENO) + start, "general variant");
}

TEST(a_bad_plan_fails_the_launch_with_its_reason, .settings = "WEFT_PLAN=lanes=3")
{
    capture(STDERR_FILENO);
    cl_kernel kernel = test_kernel(STORES("1"), "");
    SET_ARGUMENT(kernel, 0, cl_mem, test_buffer(sizeof(cl_int), NULL));
    cl_event event;
    cl_int status =
        clEnqueueNDRangeKernel(test_queue(), kernel, 1, NULL, &(size_t){1}, NULL, 0, NULL, &event);
    EXPECT_NE(status == CL_SUCCESS ? clWaitForEvents(1, &event) : status, CL_SUCCESS);
    EXPECT_CONTAINS(captured(STDERR_FILENO), "lanes= must be followed by a power of two");
}
