/* Folders as Windows' users name them. Like most applications, this one has a code page that cannot
 * spell them all. */
#include "tests/harness/windows/wide.h"
#include "tests/programs/helpers.h"

#define ODD_NAME "Zoë Иванова 布"

/* Returns its whole path, with the drive's letter. */
static char *make_include_folder(const char *name, int value)
{
    test_make_folder(name);
    test_write_text(test_format("%s\\value.h", name), test_format("#define VALUE %d\n", value));
    wchar_t path[PATH_MAX];
    EXPECT(GetFullPathNameW(test_widen(name), PATH_MAX, path, NULL));
    EXPECT_EQ(path[1], ':');
    return test_narrow(path);
}

static cl_int included_value(const char *options)
{
    test_note("the options are %s", options);
    return result_of_source("#include <value.h>\n" STORES("VALUE"), options);
}

TEST(include_folders_take_backslashes_and_drive_letters)
{
    test_make_folder("new");
    EXPECT_EQ(included_value(test_format("-I %s", make_include_folder("new\\table", 1))), 1);
    EXPECT_EQ(included_value(test_format("-I%s\\", make_include_folder("new\\rows", 2))), 2);
    EXPECT_EQ(included_value("-I .\\new\\table"), 1);
    EXPECT_EQ(included_value("-I new/rows"), 2);
    EXPECT_EQ(result_of_source("#include \"new\\table\\value.h\"\n" STORES("VALUE"), "-I ."), 1);
}

TEST(include_folders_may_have_spaces_and_any_letters)
{
    EXPECT_NE(GetACP(), CP_UTF8);
    char *options = test_format("-I \"%s\"", make_include_folder(ODD_NAME, 3));
    EXPECT_EQ(included_value(options), 3);
    test_write_text(ODD_NAME "\\value.h", "#define VALUE 4\n");
    EXPECT_EQ(included_value(options), 4);
}

TEST(the_working_folder_may_have_spaces_and_any_letters)
{
    test_enter_folder(make_include_folder(ODD_NAME, 5));
    EXPECT_EQ(included_value("-I ."), 5);
    make_include_folder("inner", 6);
    EXPECT_EQ(included_value("-I inner"), 6);
}

static void run_a_kernel(void)
{
    EXPECT_EQ(result_of_source(STORES("7"), ""), 7);
}

TEST(a_cache_in_a_folder_of_any_name_spares_the_compiler)
{
    test_set_variable("LOCALAPPDATA", make_include_folder(ODD_NAME, 0));
    test_in_child(run_a_kernel);
    EXPECT(test_exists(ODD_NAME "\\weft"));
    run_a_kernel();
    EXPECT_EQ(find_compilers(NULL, 0), 0);
}

TEST(the_compiler_may_be_in_a_folder_of_any_name)
{
    char *copy = test_format("%s\\weft-compiler.exe", make_include_folder(ODD_NAME, 0));
    EXPECT(CopyFileW(test_widen(test_compiler_path()), test_widen(copy), TRUE));
    test_set_variable("WEFT_COMPILER", copy);
    run_a_kernel();
}
