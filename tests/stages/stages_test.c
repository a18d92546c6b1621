/* Makes a test of each .ll and .cl file in the folders here, which are named as the compiler's.
 * The file's RUN line gives the options of weft-compiler, and FileCheck holds its output against
 * the file's CHECK lines. */
#include "tests/harness/support.h"
#include "tests/harness/test.h"

#include <glob.h>
#include <string.h>

enum { MAX_WORDS = 40 };

static void check_file(void)
{
    const char *path = test_current()->file;
    /* A fixed target, so that every host expects the same. */
    const char *command[MAX_WORDS] = {test_build_path("compiler/weft-compiler"),
                                      "--source",
                                      path,
                                      "--triple",
                                      "x86_64-unknown-linux-gnu",
                                      "--features",
                                      "+sse2,+sse4.2,+avx,+avx2,+fma"};
    size_t count = 0;
    while (command[count])
        count++;
    char *line = strstr(test_read_file(path, NULL), "RUN: "), *rest = NULL;
    EXPECT_THAT(line, "there is no RUN line");
    line[strcspn(line, "\n")] = '\0';
    strtok_r(line, " ", &rest);
    while ((command[count] = strtok_r(NULL, " ", &rest)))
        EXPECT_LT(++count, MAX_WORDS);

    struct test_outcome compiled = test_command(command);
    EXPECT_THAT(compiled.status == 0, "the compiler failed: %s", compiled.err);
    test_write_text("output", compiled.out);
    struct test_outcome checked = TEST_COMMAND("FileCheck-22", "--input-file", "output", path);
    EXPECT_THAT(checked.status == 0, "FileCheck-22 gave %d:\n%s", checked.status, checked.err);
}

__attribute__((constructor)) static void register_files(void)
{
    const char *folder = test_source_path("tests/stages/");
    glob_t files;
    if (glob(test_source_path("tests/stages/*/*.[cl]l"), 0, NULL, &files) != 0)
        FAIL("%s has no tests", folder);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        struct test *test = test_allocate(sizeof *test);
        const char *path = test_format("%s", files.gl_pathv[i]);
        *test = (struct test){.name = path + strlen(folder), .file = path, .run = check_file};
        test_register(test);
    }
    globfree(&files);
}
