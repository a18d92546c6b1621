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
    unsetenv("TEST_NEEDS_ALL");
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
    EXPECT_CONTAINS(getenv("XDG_CACHE_HOME"), "/weft-test-");
}
