/* weft run on kernels: summaries, traces and standing in. */
#include "tests/tools/common.h"

#include <stdlib.h>
#include <string.h>

struct row {
    int launches;
    double total, mean, compiling;
};

static struct row summary_row(const char *summary, const char *kernel)
{
    const char *line = strstr(summary, test_format("  %s\n", kernel));
    EXPECT_THAT(line, "no row for %s in:\n%s", kernel, summary);
    while (line[-1] != '\n')
        line--;
    char *at = NULL;
    struct row row = {.launches = (int)strtol(line, &at, 10)};
    row.total = strtod(at, &at);
    row.mean = strtod(at, &at);
    row.compiling = strtod(at, &at);
    return row;
}

static char *query(const char *path, const char *filter)
{
    return EXITS(0, TEST_COMMAND("jq", "-c", filter, path)).out;
}

TEST(the_summary_and_the_trace_agree_across_processes)
{
    test_write_text("t \"1\".json", "an older trace");
    struct test_outcome run =
        EXITS(0, WEFT("run", "--summary", "--require-kernels", "--trace=t \"1\".json", "sh", "-c",
                      "cd /; \"$0\" count=3 stage=256 & \"$0\" count=4; wait", APPLICATION));
    EXPECT_CONTAINS(run.out, "127\n");
    EXPECT_CONTAINS(run.out, "36\n");
    EXPECT_CONTAINS(run.err, "program builds: 2 in ");
    EXPECT_EQ(summary_row(run.err, "stage").launches, 1);
    struct row row = summary_row(run.err, "count");
    EXPECT_EQ(row.launches, 7);
    EXPECT_NEAR(row.mean, row.total / 7, 0.001);
    EXPECT(row.compiling > 0);

    EXITS(0, TEST_COMMAND("mv", "t \"1\".json", "t"));
#define LAUNCHES "map(select(.cat == \"kernel\" and .name == \"count\")) | "
    EXPECT_STRING(
        query("t", LAUNCHES "[length, (map(.pid) | unique | length), .[0].ph, .[0].args]"),
        "[7,2,\"X\",{\"global\":[64,1,1],\"local\":[64,1,1]}]\n");
    EXPECT_NEAR(strtod(query("t", LAUNCHES "map(.dur) | add"), NULL) / 1000, row.total, 0.001);
}

TEST(a_run_inside_a_run_counts_for_both)
{
    static const char script[] = "\"$1\" count=1 && \"$0\" run --summary \"$1\" count=2 2>inner &&"
                                 " ! \"$0\" run --require-kernels true";
    char *outer =
        EXITS(0, WEFT("run", "--summary", "sh", "-c", script, WEFT_PATH, APPLICATION)).err;
    EXPECT_EQ(summary_row(test_read_file("inner", NULL), "count").launches, 2);
    EXPECT_EQ(summary_row(outer, "count").launches, 3);
}

TEST(a_run_lifts_dpcpps_list_of_devices)
{
    EXPECT_STRING(EXITS(0, WEFT("run", "printenv", "SYCL_DEVICE_ALLOWLIST")).out,
                  "BackendName:opencl\n");
}

TEST(a_program_that_wants_a_gpu_runs_as_gpu)
{
    EXPECT_STRING(EXITS(3, WEFT("run", APPLICATION, "gpu", "count=1")).out, "error -1\n");
    struct test_outcome run = EXITS(0, WEFT("run", "--as", "gpu", APPLICATION, "gpu", "count=1"));
    EXPECT_STRING(run.out, "9\n");
    EXPECT_STRING(run.err, "");
}

TEST(too_much_local_memory_fails_with_the_reason)
{
    EXPECT_STRING(EXITS(0, WEFT("run", APPLICATION, "stage=65536")).out, "100\n");
    EXPECT_STRING(EXITS(0, WEFT("run", "--as", LISTING, APPLICATION, "stage=32768")).out, "100\n");
    struct test_outcome run = EXITS(3, WEFT("run", "--as", LISTING, APPLICATION, "stage=65536"));
    EXPECT_STRING(run.out, "error -5\n");
    EXPECT_CONTAINS(run.err, "local memory");
    EXPECT_CONTAINS(run.err, "65536");
    EXPECT_CONTAINS(run.err, "32768");
    EXITS(0, WEFT("run", "--as", LISTING, "--as-device", "plain", APPLICATION, "stage=65536"));
}
