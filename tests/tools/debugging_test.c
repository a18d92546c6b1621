/* Kernels under gdb and perf. */
#include "tests/harness/opencl.h"
#include "tests/tools/common.h"

static char *debug(const char *step, const char *commands)
{
    test_beyond_emulator("gdb needs ptrace, which qemu-user lacks");
    test_needs_program("gdb");
    test_write_text("commands", test_format("set breakpoint pending on\n%s", commands));
    struct test_outcome run =
        WEFT("run", "gdb", "-batch", "-nx", "-x", "commands", "--args", APPLICATION, "debug", step);
    return test_format("%s%s", run.out, run.err);
}

TEST(gdb_stops_in_a_kernel_and_prints_a_variable)
{
    char *out = debug("count=1", "tbreak count\nrun\nbreak 5 if item == 7\ncontinue\n"
                                 "print tripled\nprint data[6]\ncontinue\n");
    EXPECT_CONTAINS(out, "Temporary breakpoint 1, count (");
    EXPECT_CONTAINS(out, "<source>:5");
    EXPECT_CONTAINS(out, "$1 = 21\n$2 = 18\n");
    EXPECT_CONTAINS(out, "\n9\n");
}

TEST(gdb_shows_a_work_items_own_values_after_a_barrier)
{
    char *out = debug("reverse=1", "tbreak reverse\nrun\ntbreak 24 if item == 5\ncontinue\n"
                                   "print pair\nprint point\nprint shared[9]\n"
                                   "tbreak larger\ncontinue\nup\nprint item\ncontinue\n");
    EXPECT_CONTAINS(out, "$1 = {5, -5}\n$2 = {5, 0.5}\n$3 = 90\n");
    EXPECT_CONTAINS(out, "larger (a=580, b=5)");
    EXPECT_CONTAINS(out, "$4 = 5\n");
    EXPECT_CONTAINS(out, "\n600\n");
}

TEST(the_perf_map_names_kernels, .settings = "WEFT_PERF_MAP=1")
{
    static const char script[] = "\"$0\" count=1 & wait; cat /tmp/perf-$!.map; rm /tmp/perf-$!.map";
    EXPECT_CONTAINS(EXITS(0, WEFT("run", "sh", "-c", script, APPLICATION)).out, " count");
}

TEST(every_kind_of_variable_survives_being_watched)
{
    cl_kernel kernel =
        test_kernel(SOURCE(
                        struct pair {
                            int a;
                            float3 b;
                        };
                        global int total = 4; int first(struct pair p) {
                            return p.a;
                        } kernel void k(global int *out, struct pair given) {
                            local int one;
                            constant int table[2] = {1, 2};
                            const sampler_t sampler = CLK_FILTER_NEAREST;
                            bool is_first = get_local_id(0) == 0;
                            if (is_first)
                                one = total;
                            work_group_barrier(CLK_LOCAL_MEM_FENCE);
                            int sum = sub_group_reduce_add(one) + work_group_reduce_add(1);
                            out[get_local_id(0)] = sum + 2 * first(given) + table[is_first];
                        }),
                    "-g -cl-std=CL2.0");
    struct {
        cl_int a;
        cl_float3 b;
    } given = {.a = 100};
    cl_int out[2] = {0};
    TEST_RUN(kernel, RANGE_1D(2, 2), ARG_ARRAY(out), {.size = sizeof given, .value = &given});
    EXPECT_EQ(out[0], 8 + 2 + 200 + 2);
    EXPECT_EQ(out[1], 8 + 2 + 200 + 1);
}
