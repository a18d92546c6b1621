/* For the tests of the weft command. */
#ifndef WEFT_TESTS_TOOLS_COMMON_H
#define WEFT_TESTS_TOOLS_COMMON_H

#include "tests/harness/support.h"
#include "tests/harness/test.h"

#define WEFT_PATH test_build_path("tools/weft")
#define WEFT(...) TEST_COMMAND(WEFT_PATH, __VA_ARGS__)
#define APPLICATION test_build_path("tests/tools/application")
#define REPEATER test_build_path("tests/tools/repeater")
/* Made up, in the form of clinfo's plain output: a CPU, and then a GPU. */
#define LISTING test_source_path("tests/tools/two_devices.clinfo")

/* Takes an outcome, and gives it back. */
#define EXITS(status, ...) expect_exit(__FILE__, __LINE__, status, __VA_ARGS__)

static inline struct test_outcome expect_exit(const char *file, int line, int status,
                                              struct test_outcome outcome)
{
    if (outcome.status != status)
        test_fail(file, line, "exit status %d, not %d, after:\n%s%s", outcome.status, status,
                  outcome.out, outcome.err);
    test_count_expectation();
    return outcome;
}

#endif
