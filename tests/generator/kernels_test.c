#include "tests/harness/support.h"
#include "tests/harness/test.h"

#include <glob.h>

#define TRY_KERNELS test_build_path("tests/generator/try-kernels")

/* A random plan can be hundreds of work-items wide, and on a busy machine slow to compile. */
TEST(generated_kernels_agree_with_the_host, .seconds = 600)
{
    struct test_outcome run =
        TEST_COMMAND(TRY_KERNELS, "--count", "300", "--failures", "1", "--time-limit", "120");
    EXPECT_THAT(run.status == 0, "%s%s", run.out, run.err);
    EXPECT_STRING(run.out, "300 kernels agreed, 0 failed\n");
}

TEST(a_missing_folder_for_failures_is_refused_at_once)
{
    struct test_outcome run = TEST_COMMAND(TRY_KERNELS, "--count", "1", "--save", "missing");
    EXPECT_EQ(run.status, 2);
    EXPECT_CONTAINS(run.err, "cannot save in missing");
}

/* To keep a fault from coming back, put what --save wrote of it in cases/. */
TEST(saved_kernels_agree_with_the_host, .seconds = 300)
{
    glob_t cases;
    EXPECT_EQ(glob(test_source_path("tests/generator/cases/*.case"), 0, NULL, &cases), 0);
    for (size_t i = 0; i < cases.gl_pathc; i++) {
        test_note("%s", cases.gl_pathv[i]);
        EXPECT_STRING(TEST_COMMAND(TRY_KERNELS, "--replay", cases.gl_pathv[i]).out, "agreed\n");
    }
    globfree(&cases);
}
