/* The command's options, and the files that it writes. */
#include "tests/tools/common.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SUBJECT test_build_path("tests/check/check-subject")

static const char two_faults[] = "KERNEL(spill)\n"
                                 "{\n"
                                 "\t/* \"\xc3\xa9\xff\x1b\" */ out[ID + 2] = 1;\n"
                                 "}\n"
                                 "KERNEL(clash)\n"
                                 "{\n"
                                 "    fresh[ID] = out[0];\n"
                                 "    out[ID] = 1;\n"
                                 "}\n";
#define FILE_NAME "my kernels/a\"b.cl"

static void write_faults(void)
{
    mkdir("my kernels", 0700);
    test_write_text(FILE_NAME, two_faults);
}

static char *query(const char *filter)
{
    return EXITS(0, TEST_COMMAND("jq", "-j", filter, "out.sarif")).out;
}

TEST(a_finding_reads_like_a_compiler_error)
{
    write_faults();
    EXPECT_CONTAINS(EXITS(1, WEFT("check", SUBJECT, FILE_NAME, "faulty")).err,
                    FILE_NAME ":3:27: error: out-of-bounds write of 4 bytes to global argument "
                              "'out' at offset 256 (size 256) [out-of-bounds]\n"
                              "    3 | \t/* \"\xc3\xa9\xff?\" */ out[ID + 2] = 1;\n"
                              "      | \t                        ^\n"
                              "  in kernel 'spill', work-item 62 (local ID 14 in group 3)\n");
}

TEST(a_program_from_no_file_has_a_name_and_its_text)
{
    const char *report = EXITS(1, WEFT("check", SUBJECT, "sub_buffer", "faulty")).err;
    EXPECT(!strncmp(report, "program-", strlen("program-")));
    EXPECT_CONTAINS(report, ".cl:5:");
    EXPECT_CONTAINS(report, "    5 | kernel void k(global int *data)");
    char *saved = strstr(report, " is saved as ");
    EXPECT(saved);
    saved += strlen(" is saved as ");
    EXPECT_CONTAINS(test_read_file(strsep(&saved, "\n"), NULL), "#define FAULT 1\n");
}

TEST(a_file_from_windows_keeps_its_name_when_read_as_text)
{
    test_write_text("windows.cl", "\xef\xbb\xbfKERNEL(k)\r\n{\r\n    out[ID + 1] = 1;\r\n}\r\n");
    test_write_text("as_read", "KERNEL(k)\n{\n    out[ID + 1] = 1;\n}\n");
    EXPECT_CONTAINS(EXITS(1, WEFT("check", SUBJECT, "as_read", "faulty")).err, "windows.cl:3:17:");
}

TEST(a_finding_in_a_header_names_it)
{
    test_write_text("divide.h", "\nint divide(int a, int b) { return a / b; }\n");
    test_write_text("main.cl", "#include \"divide.h\"\nKERNEL(k) { out[ID] = divide(n, ID); }\n");
    const char *report = EXITS(1, WEFT("check", SUBJECT, "main.cl", "faulty")).err;
    EXPECT_CONTAINS(report, "divide.h:2:37: error: integer division by zero");
    EXPECT_CONTAINS(report, "    2 | int divide(");
}

TEST(repeats_fold_across_processes_and_programs)
{
    write_faults();
    const char *report =
        EXITS(1, WEFT("check", "sh", "-c", "\"$0\" \"$1\" right; \"$0\" \"$1\" faulty", SUBJECT,
                      FILE_NAME))
            .err;
    EXPECT_CONTAINS(report, " 4  out-of-bounds  " FILE_NAME ":3:27 in 'spill'\n");
    EXPECT_CONTAINS(report, "weft check: 2 errors, 0 warnings\n");
}

TEST(the_programs_own_failure_is_passed_on)
{
    EXITS(7, WEFT("check", "sh", "-c", "\"$0\" sub_buffer faulty; exit 7", SUBJECT));
    EXITS(1, WEFT("check", "--require-kernels", "true"));
}

TEST(checked_and_plain_kernels_share_a_cache)
{
    EXITS(0, WEFT("run", SUBJECT, "transfers", "faulty"));
    EXITS(1, WEFT("check", SUBJECT, "transfers", "faulty"));
    EXITS(0, WEFT("run", SUBJECT, "transfers", "faulty"));
    EXITS(1, WEFT("check", "--as", "gpu", SUBJECT, "transfers", "faulty"));
}

TEST(kinds_can_be_switched_off)
{
    write_faults();
    const char *report =
        EXITS(1, WEFT("check", "--disable", "data-race", SUBJECT, FILE_NAME, "faulty")).err;
    EXPECT_CONTAINS(report, "[out-of-bounds]");
    EXPECT_LACKS(report, "data-race");
    EXITS(0, WEFT("check", "--disable", "data-race", "--disable", "out-of-bounds", SUBJECT,
                  FILE_NAME, "faulty"));
    /* The subject fails unless the write is still suppressed. */
    EXITS(0, WEFT("check", "--disable=leak,out-of-bounds", SUBJECT, "sub_buffer", "faulty"));
    EXPECT_CONTAINS(EXITS(2, WEFT("check", "--disable", "races", "true")).err, "'races'");
}

TEST(a_read_only_buffer_is_written_all_the_same)
{
    EXPECT_CONTAINS(EXITS(1, WEFT("check", SUBJECT, "read_only_buffer", "faulty")).out, "written");
}

TEST(a_crash_is_an_error)
{
    const char *report = EXITS(137, WEFT("check", SUBJECT, "crash", "faulty")).err;
    EXPECT_CONTAINS(report, "error: the program ended early (Killed)");
    EXPECT_CONTAINS(report, "weft check: 1 error, 0 warnings\n");
}

TEST(a_finding_has_the_hosts_stack_and_is_printed_before_the_wait_returns)
{
    const char *report =
        EXITS(1, WEFT("check", "sh", "-c", "\"$0\" sub_buffer faulty; echo after >&2", SUBJECT))
            .err;
    const char *stack = strstr(report, "  enqueued by clEnqueueNDRangeKernel\n    launch at ");
    EXPECT(stack);
    EXPECT_CONTAINS(stack, "tests/check/scenarios.c:");
    EXPECT_CONTAINS(stack, "\nafter\n");
}

TEST(each_test_that_has_a_finding_gets_a_report)
{
    static const char script[] =
        "for t in faulty right faulty; do n=$((n + 1));"
        "  PYTEST_CURRENT_TEST=\"t.py::t$n (call)\" \"$0\" sub_buffer $t >/dev/null; done;"
        "jq -j '.test, .kind, .error, (.text | contains(\"data[ID\"))' "
        "\"$WEFT_CHECK_FOLDER/reports\"";
    struct test_outcome outcome = EXITS(1, WEFT("check", "sh", "-c", script, SUBJECT));
    EXPECT_STRING(outcome.out,
                  "t.py::t1 (call)out-of-boundstruetruet.py::t3 (call)out-of-boundstruetrue");
    EXPECT_CONTAINS(outcome.err, "  in test t.py::t1 (call)\n");
    EXPECT_CONTAINS(outcome.err, "1 error");
}

TEST(it_can_stop_at_the_first_error)
{
    write_faults();
    struct test_outcome outcome =
        EXITS(1, WEFT("check", "--stop-at-error", SUBJECT, FILE_NAME, "faulty"));
    EXPECT_LACKS(outcome.out, "finished");
    EXPECT_CONTAINS(outcome.err, "stopped at the first error");
    EXPECT_CONTAINS(outcome.err, "1 error, 0 warnings");
}

TEST(the_call_with_the_most_arguments_gets_them_all)
{
    EXPECT_CONTAINS(WEFT("check", test_build_path("tests/api/test-api"),
                         "image_and_rectangle_commands_are_recorded")
                        .out,
                    "1 passed, 0 failed");
}

TEST(it_says_when_nothing_was_checked)
{
    EXPECT_CONTAINS(EXITS(0, WEFT("check", "true")).err, "no kernel ran, so none was checked");
}

static struct test_outcome check_suppressing(const char *lines)
{
    test_write_text("known", lines);
    return WEFT("check", "--suppressions", "known", SUBJECT, FILE_NAME, "faulty");
}

TEST(known_findings_are_suppressed)
{
    write_faults();
    EXPECT_STRING(
        EXITS(0, check_suppressing("# known\r\nout-of-bounds sp*\r\n\n* * my kernels/*.cl:8 # why"))
            .err,
        "weft check: 0 errors, 0 warnings, 2 suppressed\n");
    EXPECT_CONTAINS(
        EXITS(1, check_suppressing("data-race clash a\"b.cl:7\n* spill a*:4\nnull *")).err,
        "1 error, 0 warnings, 1 suppressed");
}

TEST(suppressions_may_be_pasted)
{
    write_faults();
    EXITS(0, check_suppressing("\xef\xbb\xbf# old Mac\rout-of-bounds\xc2\xa0spill\xc2\xa0\r"
                               "  data-race\tclash ./my kernels/*.cl\r"));
    EXITS(1, check_suppressing("* * *.cl#old"));
    EXITS(0,
          check_suppressing(test_format("* * %s/my kernels/*.cl", realpath(".", (char[4096]){0}))));
    EXITS(1, check_suppressing("* Reduction<>::lambda#7fec"));
}

TEST(a_bad_suppression_is_refused_with_its_line)
{
    EXPECT_CONTAINS(EXITS(2, check_suppressing("\nrace k")).err, "known:2: there is no kind");
    EXPECT_CONTAINS(EXITS(2, check_suppressing("null")).err, "known:1: a kernel's name");
    EXPECT_CONTAINS(EXITS(2, check_suppressing("null k a.cl:x")).err, "is not FILE or FILE:LINE");
    EXPECT_CONTAINS(EXITS(2, check_suppressing("null a.cl:3")).err, "is no kernel's name");
    EXPECT_CONTAINS(EXITS(2, check_suppressing("null 'k'")).err, "is no kernel's name");
    EXPECT_CONTAINS(EXITS(2, check_suppressing("null k a.cl old bug")).err, "a comment with #");
    EXPECT_CONTAINS(EXITS(2, check_suppressing("null k // why")).err, "a comment with #");
    EXPECT_CONTAINS(EXITS(2, check_suppressing("null k src\\a.cl")).err, "/ between folders");
    test_write_file("wide", "\xff\xfe#\0\n\0", 6);
    EXPECT_CONTAINS(EXITS(2, WEFT("check", "--suppressions", "wide", "true")).err, "UTF-16");
    EXITS(2, WEFT("check", "--suppressions", "absent", "true"));
}

TEST(sarif_has_each_finding_with_its_places)
{
    write_faults();
    EXITS(1, WEFT("check", "--sarif", "out.sarif", SUBJECT, FILE_NAME, "faulty"));
    EXPECT_STRING(query(".version"), "2.1.0");
    EXPECT_STRING(
        query(".runs[0] | .tool.driver.rules as $rules | .results[] | "
              "$rules[.ruleIndex].id == .ruleId, .ruleId, .level, .occurrenceCount, \" \""),
        "trueout-of-boundserror2 truedata-raceerror63 ");
    EXPECT_STRING(
        query(".runs[0].results[0].locations[0].physicalLocation | .artifactLocation.uri, "
              "\" \", .region.startLine, \" \", .region.startColumn, "
              ".contextRegion.snippet.text"),
        "my%20kernels/a%22b.cl 3 26\t/* \"\xc3\xa9\xef\xbf\xbd\x1b\" */ out[ID + 2] = 1;");
    EXPECT_STRING(query(".runs[0].results[1] | (.locations, .relatedLocations) | "
                        ".[0].physicalLocation.region.startLine"),
                  "78");
    EXITS(0, WEFT("check", "--sarif", "out.sarif", SUBJECT, "leak", "faulty"));
    EXPECT_CONTAINS(query(".runs[0].results[0] | .locations[0][].artifactLocation.uri, .level"),
                    "tests/check/subject.cwarning");
    EXITS(0, WEFT("check", "--sarif", "out.sarif", "true"));
    EXPECT_STRING(query(".runs[0].results | length"), "0");
}

TEST(sarif_has_what_code_scanning_requires)
{
    mkdir(".git", 0700);
    mkdir("build", 0700);
    write_faults();
    EXPECT_EQ(chdir("build"), 0);
    EXITS(1, WEFT("check", "--sarif=out.sarif", "--sources=..", SUBJECT,
                  test_format("../%s", FILE_NAME), "faulty"));
    EXPECT_STRING(query(".runs[0].results[0].locations[0].physicalLocation | "
                        ".artifactLocation.uri, \" \", .region.endLine, \" \", .region.endColumn"),
                  "my%20kernels/a%22b.cl 3 30");
    EXPECT_STRING(query(".runs[0].results[1] | (.message.text | test(\"; \\\\[.+]\\\\(1\\\\)\")), "
                        ".relatedLocations[0].id"),
                  "true1");
    EXPECT_STRING(query(".runs[0].tool.driver.rules | all(.fullDescription.text and .help.text)"),
                  "true");
}

TEST(coverage_gives_each_function_a_name_of_its_own)
{
    test_write_text("twice.cl", "#ifdef SECOND\n"
                                "KERNEL(k) { out[ID] = 1; }\n"
                                "#else\n"
                                "KERNEL(k) { out[ID] = 2; }\n"
                                "#endif\n");
    static const char script[] = "(echo '#define SECOND'; cat twice.cl) >second.txt;"
                                 "\"$0\" twice.cl right && \"$0\" second.txt right";
    EXITS(0, WEFT("check", "--coverage", "out.info", "sh", "-c", script, SUBJECT));
    EXPECT_CONTAINS(test_read_file("out.info", NULL),
                    "FN:2,k (line 2)\nFNDA:64,k (line 2)\nFN:4,k (line 4)\nFNDA:64,k (line 4)\n");
}

TEST(coverage_counts_lines_over_all_processes)
{
    EXITS(0, WEFT("check", "--coverage", "out.info", "sh", "-c",
                  "\"$0\" one_kernel_of_two right && \"$0\" one_kernel_of_two right", SUBJECT));
    char *record = test_read_file("out.info", NULL);
    EXPECT_CONTAINS(record, "FN:5,unused\nFNDA:0,unused\nFN:9,k\nFNDA:128,k\nFNF:2\nFNH:1\n"
                            "DA:5,0\nDA:7,0\nDA:9,128\nDA:11,512\nDA:12,384\nDA:13,128\nDA:14,0\n"
                            "LF:7\nLH:4\nend_of_record\n");
    char *source = strstr(record, "SF:") + strlen("SF:");
    EXPECT_CONTAINS(test_read_file(strsep(&source, "\n"), NULL), "kernel void unused");
}

TEST(coverage_names_the_file_that_a_program_came_from)
{
    write_faults();
    EXITS(1, WEFT("check", "--coverage", "out.info", SUBJECT, FILE_NAME, "faulty"));
    const char *record = test_read_file("out.info", NULL);
    EXPECT_CONTAINS(record, "/" FILE_NAME "\nFN:1,spill\nFNDA:64,spill\n");
    EXPECT_CONTAINS(record, "DA:8,64\n");
    EXPECT_NE(access("out.info.sources", F_OK), 0);
}

TEST(an_output_that_cannot_be_written_stops_it_at_once)
{
    EXITS(2, WEFT("check", "--sarif", "absent/out.sarif", "touch", "ran"));
    EXITS(2, WEFT("check", "--coverage", "absent/out.info", "touch", "ran"));
    EXPECT_NE(access("ran", F_OK), 0);
}
