/* What needs no kernel to run: options, help, exit statuses, and weft cache. */
#include "tests/tools/common.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

TEST(the_command_gives_its_version_and_help)
{
    EXPECT_STRING(EXITS(0, WEFT("--version")).out, "weft " WEFT_VERSION "\n");
    EXPECT_CONTAINS(EXITS(0, WEFT("--help")).out, "\n  doctor ");
    EXPECT_CONTAINS(EXITS(0, WEFT("help", "run")).out, "[WEFT_REQUIRE_KERNELS]");
    EXPECT_CONTAINS(EXITS(2, TEST_COMMAND(WEFT_PATH)).err, "usage:");
}

TEST(the_manual_has_every_command_and_option)
{
    char *manual = test_read_file(test_build_path("tools/weft.1"), NULL), *out = manual;
    for (const char *at = manual; *at; at++)
        if (*at != '\\')
            *out++ = *at;
    *out = '\0';
    for (const char *line = WEFT("--help").out; (line = strstr(line, "\n  ")); line++) {
        char *name = test_format("%.*s", (int)strcspn(line + 3, " "), line + 3);
        EXPECT_CONTAINS(manual, test_format(".SS weft %s\n", name));
        for (const char *at = WEFT(name, "--help").out; (at = strstr(at, " --")); at++)
            EXPECT_CONTAINS(manual, test_format("%.*s", (int)strcspn(at + 1, " \n,.="), at + 1));
    }
}

TEST(mistakes_in_usage_are_named)
{
    EXPECT_CONTAINS(EXITS(2, WEFT("fly")).err, "no command 'fly'");
    EXPECT_CONTAINS(EXITS(2, WEFT("run")).err, "no program to run");
    EXPECT_CONTAINS(EXITS(2, WEFT("run", "--sumary", "true")).err, "no option '--sumary'");
    EXPECT_CONTAINS(EXITS(2, WEFT("run", "-xy", "true")).err, "no option '-xy'");
    EXPECT_CONTAINS(EXITS(2, WEFT("run", "--as")).err, "--as needs a value");
    EXPECT_CONTAINS(EXITS(2, WEFT("run", "--trace", "--", "true")).err, "--trace needs a value");
    EXPECT_CONTAINS(EXITS(2, WEFT("run", "--summary=no", "true")).err, "takes no value");
    EXPECT_CONTAINS(EXITS(2, WEFT("run", "--as", "GTX", "true")).err, "GTX: No such file");
    EXPECT_CONTAINS(EXITS(2, WEFT("run", "--as-device", "1", "true")).err, "needs --as");
    EXPECT_CONTAINS(EXITS(2, WEFT("run", "--trace", "a/b", "touch", "ran")).err, "a/b: No such");
    EXPECT_NE(access("ran", F_OK), 0);
    EXPECT_CONTAINS(EXITS(2, WEFT("cache", "clean")).err, "'show' or 'clear'");
    setenv("WEFT_SUMMARY", "yes", true);
    EXPECT_CONTAINS(EXITS(2, WEFT("run", "true")).err, "WEFT_SUMMARY must be 0 or 1");
}

TEST(run_passes_on_arguments_and_status)
{
    EXPECT_STRING(EXITS(0, WEFT("run", "printf", "%s|", "--help", "a b", "")).out, "--help|a b||");
    EXPECT_STRING(EXITS(42, WEFT("run", "--", "sh", "-c", "exit 42")).err, "");
    EXITS(42, WEFT("run", "--require-kernels", "sh", "-c", "exit 42"));
    EXPECT_CONTAINS(EXITS(128 + SIGKILL, WEFT("run", "sh", "-c", "kill -9 $$")).err, "Killed");
    EXPECT_CONTAINS(EXITS(127, WEFT("run", "./absent")).err, "cannot run ./absent");
    EXITS(126, WEFT("run", LISTING));
}

TEST(run_passes_on_a_request_to_end)
{
    static const char script[] =
        "mkfifo ready; \"$0\" run sh -c 'trap \"exit 7\" TERM; echo >ready;"
        " while :; do sleep 0.02; done' & read line <ready; kill $!; wait $!";
    EXITS(7, TEST_COMMAND("sh", "-c", script, WEFT_PATH));
}

TEST(run_makes_weft_the_only_driver_and_leaves_nothing_behind)
{
    mkdir("odd 'tmp'", 0700);
    setenv("TMPDIR", "odd 'tmp'", true);
    setenv("OCL_ICD_VENDORS", "/nowhere", true);
    EXPECT_EQ(symlink(WEFT_PATH, "link"), 0);
    char *out = EXITS(0, TEST_COMMAND("./link", "run", "sh", "-c", "cd / && clinfo -l")).out;
    EXPECT_CONTAINS(out, "Platform #0: Weft");
    EXPECT_LACKS(out, "Platform #1");
    EXPECT_EQ(rmdir("odd 'tmp'"), 0);
}

/* The loader in PyOpenCL's wheels adds vendor files of its own to those of the folder. */
TEST(run_lists_weft_once_however_often_it_is_registered)
{
    static const char script[] =
        "cp \"$0\" copy.so; echo \"$PWD/copy.so\" >\"$OCL_ICD_VENDORS/a.icd\";"
        "echo \"$0\" >\"$OCL_ICD_VENDORS/b.icd\"; clinfo -l; \"$1\" count=1";
    char *out =
        EXITS(0, WEFT("run", "sh", "-c", script, test_build_path("icd/libweft.so"), APPLICATION))
            .out;
    EXPECT_CONTAINS(out, "Platform #0: Weft");
    EXPECT_LACKS(out, "Platform #1");
    /* The copy has no compiler beside it. */
    EXPECT_CONTAINS(out, "\n9\n");
}

TEST(require_kernels_fails_a_program_that_only_builds)
{
    EXPECT_CONTAINS(EXITS(1, WEFT("run", "--require-kernels", APPLICATION)).err, "no kernel ran");
    setenv("WEFT_REQUIRE_KERNELS", "1", true);
    EXITS(1, WEFT("run", "true"));
    setenv("WEFT_REQUIRE_KERNELS", "0", true);
    EXITS(0, WEFT("run", "true"));
}

TEST(cache_shows_and_clears_only_its_entries, .settings = "WEFT_CACHE_DIR=kept WEFT_CACHE_MB=7")
{
    EXPECT_STRING(EXITS(0, WEFT("cache")).out,
                  "Folder   kept\nEntries  0\nSize     0.0 MiB of 7 MiB\n");
    EXITS(0, WEFT("run", APPLICATION));
    test_write_text("kept/notes", "mine");
    EXPECT_CONTAINS(EXITS(0, WEFT("cache", "show")).out, "Entries  1\n");
    EXPECT_CONTAINS(EXITS(0, WEFT("cache", "clear")).out, "Entries  0\n");
    EXPECT_STRING(test_read_file("kept/notes", NULL), "mine");
    chmod("kept", 0777);
    EXPECT_CONTAINS(WEFT("cache").out, "It is not used");
}
