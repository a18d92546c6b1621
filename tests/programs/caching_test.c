/* What the cache may spare, and what it must never hide. */
#include "tests/programs/helpers.h"

#include <unistd.h>

static bool used_compiler(void)
{
    bool used = find_compilers(NULL, 0) > 0;
    EXPECT_CL(clUnloadPlatformCompiler(test_platform()));
    while (find_compilers(NULL, 0) > 0)
        pause_briefly();
    return used;
}

static void run_with_a_warning(void)
{
    cl_program program = test_build("#warning mind the gap\n" STORES("5"), "");
    EXPECT_CONTAINS(test_build_log(program), "mind the gap");
    EXPECT_EQ(result_of_program(program), 5);
}

TEST(warm_run_starts_no_compiler)
{
    test_in_child(run_with_a_warning);
    run_with_a_warning();
    EXPECT(!used_compiler());
}

TEST(options_are_part_of_the_key)
{
    EXPECT_EQ(result_of_source(STORES("VALUE"), "-DVALUE=1"), 1);
    EXPECT_EQ(result_of_source(STORES("VALUE"), "-DVALUE=2"), 2);
}

static cl_int included_value(void)
{
    return result_of_source("#include <value.h>\n" STORES("VALUE"), "-I first -I second");
}

TEST(included_files_are_checked_on_each_hit)
{
    test_make_folder("first");
    test_make_folder("second");
    test_write_text("second/value.h", "#define VALUE 1\n");
    EXPECT_EQ(included_value(), 1);
    EXPECT(used_compiler());
    EXPECT_EQ(included_value(), 1);
    EXPECT(!used_compiler());
    test_write_text("second/value.h", "#define VALUE 2\n");
    EXPECT_EQ(included_value(), 2);
    test_write_text("first/value.h", "#define VALUE 3\n");
    EXPECT_EQ(included_value(), 3);
    unlink("first/value.h");
    EXPECT_EQ(included_value(), 2);

    test_make_folder("elsewhere");
    test_enter_folder("elsewhere");
    test_make_folder("second");
    test_write_text("second/value.h", "#define VALUE 4\n");
    EXPECT_EQ(included_value(), 4);
}

TEST(source_with_the_time_is_not_cached)
{
    for (int round = 0; round < 2; round++) {
        test_build(STORES("__TIME__[0]"), "");
        EXPECT(used_compiler());
    }
}

TEST(dumps_bypass_the_cache, .settings = "WEFT_DUMP=all")
{
    capture(STDERR_FILENO);
    EXPECT_EQ(result_of_source(STORES("31337"), ""), 31337);
    size_t once = occurrences(captured(STDERR_FILENO), "31337");
    EXPECT_GT(once, 0);
    EXPECT_EQ(result_of_source(STORES("31337"), ""), 31337);
    EXPECT_EQ(occurrences(captured(STDERR_FILENO), "31337"), 2 * once);
}
