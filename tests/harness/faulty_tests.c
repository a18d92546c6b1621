/* Tests that go wrong in every way. harness_test.c checks that each is caught. */
#include "tests/harness/support.h"
#include "tests/harness/test.h"

#include <stdlib.h>
#include <unistd.h>

TEST(wrong_integer)
{
    int answer = -1;
    test_note("case %d", 7);
    EXPECT_EQ(answer, UINT64_MAX);
}

TEST(wrong_element)
{
    const uint16_t actual[] = {1, 2, 0x1234}, expected[] = {1, 2, 3};
    EXPECT_ARRAY(actual, expected, 3);
}

TEST(wrong_real)
{
    EXPECT_NEAR(__builtin_nan(""), 1.0, 0.5);
}

TEST(wrong_text)
{
    EXPECT_CONTAINS("warp", "weft");
}

TEST(overruns_a_guard)
{
    volatile char *bytes = test_allocate_guarded(10);
    EXPECT_EQ(bytes[9], 0);
    EXPECT_EQ(bytes[10], 0);
}

TEST(hangs, .seconds = 1)
{
    sleep(1000);
}

TEST(exits_early)
{
    exit(0);
}

TEST(expects_nothing)
{
}

TEST(is_right)
{
    EXPECT_LT(-1, 1U);
}

TEST(lacks_a_program)
{
    TEST_COMMAND("no-such-program");
}
