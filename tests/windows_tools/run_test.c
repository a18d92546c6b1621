/* weft run, check and cache, as far as they need no compiler. */
#include "tests/windows_tools/machine.h"

#include <stdlib.h>
#include <string.h>

TEST(the_help_lists_what_windows_has)
{
    char *help = EXITS(0, WEFT("--help")).out;
    EXPECT_CONTAINS(help, "\n  unregister ");
    EXPECT_LACKS(help, "profile");
    EXPECT_CONTAINS(EXITS(2, WEFT("profile", SUBJECT)).err, "works only on Linux");
}

TEST(mistakes_in_usage_are_named_on_windows)
{
    EXPECT_CONTAINS(EXITS(2, WEFT("run", "--sumary", SUBJECT)).err, "no option '--sumary'");
    EXPECT_CONTAINS(EXITS(2, WEFT("run", "-xy", SUBJECT)).err, "no option '-xy'");
    EXPECT_CONTAINS(EXITS(2, WEFT("run", "--as")).err, "--as needs a value");
    EXPECT_CONTAINS(EXITS(2, WEFT("run", "--trace", "--", SUBJECT)).err, "--trace needs a value");
    EXPECT_CONTAINS(EXITS(2, WEFT("run", "--summary=no", SUBJECT)).err, "takes no value");
    EXPECT_CONTAINS(EXITS(2, WEFT("run", "--as", "GTX", SUBJECT)).err, "GTX: No such file");
    EXPECT_CONTAINS(EXITS(2, WEFT("compile", "-DN=1", "-cl-std=CL3.0", "-q", "no.cl")).err,
                    "cannot read no.cl: No such file");
    EXPECT_CONTAINS(EXITS(2, WEFT("register", "x")).err, "takes no 'x'");
}

TEST(run_passes_awkward_arguments_unchanged)
{
    test_make_folder(AWKWARD);
    EXPECT(CopyFileA(SUBJECT, AWKWARD "/my program.exe", TRUE));
    const char *program = AWKWARD "\\my program";
    EXPECT_STRING(EXITS(0, WEFT("run", program, "echo", "--help", "", AWKWARD, "*", "a\"b",
                                "\\\\\"", "c d\\", "e\\\\f", "%PATH%&^", "\t"))
                      .out,
                  "--help||" AWKWARD "|*|a\"b|\\\\\"|c d\\|e\\\\f|%PATH%&^|\t|");
}

TEST(a_batch_file_gets_its_arguments_as_text)
{
    test_write_text("job.bat", "@echo %1\r\n");
    EXPECT_STRING(EXITS(0, WEFT("run", "job.bat", "a&b")).out, "\"a&b\"\n");
    EXPECT_CONTAINS(EXITS(2, WEFT("run", "job.bat", "50%")).err, "cannot be given '50%'");
}

TEST(run_passes_on_the_status_and_names_crashes)
{
    EXPECT_LACKS(EXITS(42, WEFT("run", SUBJECT, "exit", "42")).err, "exception");
    EXPECT_LACKS(EXITS(-11, WEFT("run", SUBJECT, "exit", "-11")).err, "exception");
    EXPECT_CONTAINS(EXITS((int)0xC0000005, WEFT("run", SUBJECT, "exit", "0xC0000005")).err,
                    "access violation, 0xC0000005");
    EXPECT_CONTAINS(EXITS((int)0xC0000005, WEFT("check", SUBJECT, "exit", "0xC0000005")).err,
                    "the program ended early (access violation");
    EXPECT_CONTAINS(EXITS(127, WEFT("run", "absent")).err, "cannot run absent");
    EXPECT_CONTAINS(EXITS(1, WEFT("run", "--require-kernels", SUBJECT)).err, "no kernel ran");
}

TEST(what_the_program_starts_outlives_the_command)
{
    DWORD number = strtoul(EXITS(0, WEFT("run", SUBJECT, "leave-child")).out, NULL, 10);
    EXPECT_NE(number, 0);
    HANDLE child = OpenProcess(SYNCHRONIZE | PROCESS_TERMINATE, FALSE, number);
    EXPECT_EQ(WaitForSingleObject(child, 500), WAIT_TIMEOUT);
    EXPECT(TerminateProcess(child, 0));
}

TEST(run_names_the_library_beside_it_in_plain_letters)
{
    char *weft = unpack_into(AWKWARD);
    EXPECT_CONTAINS(EXITS(0, TEST_COMMAND(weft, "run", SUBJECT, "variable", "WEFT_CHOSEN")).out,
                    "\\" AWKWARD "\\weft.dll");
    char *name = EXITS(0, TEST_COMMAND(weft, "run", SUBJECT, "variable", "OCL_ICD_FILENAMES")).out;
    EXPECT_LACKS(name, "語");
    EXPECT(DeleteFileA(name));
    EXPECT_CONTAINS(EXITS(2, TEST_COMMAND(weft, "run", SUBJECT)).err, "cannot find weft.dll");
}

TEST(the_cache_is_shown_and_cleared_in_an_awkward_folder)
{
    test_set_variable("WEFT_CACHE_DIR", NULL);
    test_set_variable("LOCALAPPDATA", test_format("%s/" AWKWARD, test_folder()));
    EXPECT_CONTAINS(EXITS(0, WEFT("cache")).out, AWKWARD);
    EXPECT_CONTAINS(EXITS(0, WEFT("cache", "clear")).out, "Entries  0\n");
}

TEST(check_prints_a_finding_before_the_program_goes_on, .settings = "WEFT_COMPILER=absent")
{
    register_built_weft();
    test_make_folder(AWKWARD);
    test_set_variable("TMP", AWKWARD);
    const char *report = AWKWARD ".sarif";
    char *said = EXITS(0, WEFT("check", "--sarif", report, SUBJECT, "bad-call")).err;
    EXPECT_CONTAINS(said, "[api-error]");
    EXPECT_CONTAINS(strstr(said, "[api-error]"), "after the call");
    char *sarif = test_read_file(report, NULL);
    EXPECT_CONTAINS(sarif, "\"ruleId\":\"api-error\"");
    EXPECT_LACKS(sarif, "\r");
    EXPECT(RemoveDirectoryA(AWKWARD)); /* so nothing was left in it */
}

TEST(suppressions_take_a_shells_patterns, .settings = "WEFT_COMPILER=absent")
{
    register_built_weft();
    static const char *const matching[] = {"*", "a?i-*r", "[a-c]pi*[!x]", "*r*r*"};
    static const char *const others[] = {"[!a]*", "*e", "l?a[j-l]"};
    for (size_t i = 0; i < COUNT_OF(matching) + COUNT_OF(others); i++) {
        bool matches = i < COUNT_OF(matching);
        const char *pattern = matches ? matching[i] : others[i - COUNT_OF(matching)];
        test_note("%s", pattern);
        test_write_text("known", test_format("%s *\r\n", pattern));
        EXPECT_CONTAINS(EXITS(0, WEFT("check", "--suppressions", "known", SUBJECT, "bad-call")).err,
                        matches ? "0 warnings, 1 suppressed\n" : "1 warning\n");
    }
}
