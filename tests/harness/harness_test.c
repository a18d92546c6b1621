#include "tests/harness/support.h"
#include "tests/harness/test.h"

#include <stdlib.h>

TEST(harness_catches_every_fault, .settings = "TEST_TIME_SCALE=1 TEST_NEEDS_ALL=1")
{
    struct test_outcome run = TEST_COMMAND(test_build_path("tests/harness/faulty-tests"));
    EXPECT_EQ(run.status, 1);
    EXPECT_CONTAINS(run.out, "answer is -1 (0xffffffffffffffff), expected == 18446744073709551615");
    EXPECT_CONTAINS(run.out, "note: case 7");
    EXPECT_CONTAINS(run.out, "element 2 of actual is 0x1234, expected 0x0003");
    EXPECT_CONTAINS(run.out, "out of time");
    EXPECT_CONTAINS(run.out, "exited before its end");
    EXPECT_CONTAINS(run.out, "expects_nothing expects nothing");
    EXPECT_CONTAINS(run.out, "\n1 passed, 9 failed\n");
}

TEST(harness_names_and_counts_a_test_that_lacks_its_program)
{
    test_set_variable("TEST_NEEDS_ALL", NULL);
    EXPECT_STRING(TEST_COMMAND(test_build_path("tests/harness/faulty-tests"), "lacks_a").out,
                  "SKIP lacks_a_program: no-such-program is not installed\n"
                  "0 passed, 0 failed, 1 skipped\n");
}

TEST(harness_filters_by_name)
{
    struct test_outcome run = TEST_COMMAND(test_build_path("tests/harness/faulty-tests"), "right");
    EXPECT_EQ(run.status, 0);
    EXPECT_STRING(run.out, "1 passed, 0 failed\n");
}

TEST(harness_applies_settings, .settings = "FIRST=1 SECOND=a=b")
{
    EXPECT_STRING(getenv("FIRST"), "1");
    EXPECT_STRING(getenv("SECOND"), "a=b");
    EXPECT_CONTAINS(test_folder(), "weft-test-");
}

TEST(harness_passes_any_argument_unchanged)
{
    const char *program = test_build_path("tests/harness/faulty-tests");
    EXPECT_STRING(TEST_COMMAND(program, "--list", "x\\", "x\" hangs \\\"", "is_right").out,
                  "is_right\n");
}

static void leave_a_note(void)
{
    test_write_text("note", getenv("FIRST"));
}

TEST(harness_gives_a_child_the_folder_and_the_variables, .settings = "FIRST=1")
{
    test_in_child(leave_a_note);
    EXPECT_STRING(test_read_file("note", NULL), "1");
}
