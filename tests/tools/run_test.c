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

static const char stray_source[] =
    "kernel void fine(global float *x, global const int *at) { x[get_global_id(0)] = 1; }\n"
    "kernel void stray(global float *x, global const int *at)\n"
    "{\n"
    "    *(global float *)(size_t)(at[0] & 4) = x[0];\n"
    "}\n";

TEST(a_kernel_that_crashes_is_named)
{
    /* AddressSanitizer would turn the signal into an exit status of its own. */
    const char *options = getenv("ASAN_OPTIONS");
    if (options)
        setenv("ASAN_OPTIONS", test_format("%s:handle_segv=0", options), 1);
    test_write_text("k.cl", stray_source);
    char *err = EXITS(139, WEFT("run", REPEATER, "k.cl", "fine=0", "stray=0")).err;
    EXPECT_CONTAINS(err, "Segmentation fault\nweft: kernel 'stray' was running when process ");
    EXPECT_CONTAINS(err, "'weft check'");
    EXPECT_LACKS(err, "fine");
    /* The advice is good. */
    EXPECT_CONTAINS(EXITS(1, WEFT("check", REPEATER, "k.cl", "stray=0")).err, "k.cl:4:");

    err = EXITS(7, WEFT("run", "sh", "-c", "\"$0\" k.cl fork stray=0 || exit 7", REPEATER)).err;
    EXPECT_CONTAINS(err, "kernel 'stray' was running");
}

TEST(a_crash_on_the_host_is_put_down_to_no_kernel)
{
    test_write_text("k.cl", stray_source);
    char *err = EXITS(134, WEFT("run", REPEATER, "k.cl", "fine=0", "abort")).err;
    EXPECT_CONTAINS(err, "ended by a signal: Aborted");
    EXPECT_LACKS(err, "kernel");
}
