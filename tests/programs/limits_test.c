/* Programs that are small as text and vast in what they ask for. */
#include "tests/programs/helpers.h"

#include <unistd.h>

/* Returns what the context was told. */
static char *failed_launch(const char *source)
{
    cl_kernel kernel = test_kernel(source, "");
    SET_ARGUMENT(kernel, 0, cl_mem, test_buffer(64, NULL));
    capture(STDERR_FILENO);
    EXPECT_CL(try_enqueue(kernel, RANGE_1D(1, 0)));
    EXPECT_CL_ERROR(clFinish(test_queue()), CL_OUT_OF_RESOURCES);
    return captured(STDERR_FILENO);
}

TEST(large_tables_cost_only_what_is_used_of_them)
{
    static const char source[] =
        "constant int fixed[1 << 28] = {1, 2};"
        "constant int *constant second = &fixed[1];"
        "global struct { int first, rest[1 << 27]; long last; } changing = {30, {400}, 5000};"
        "kernel void k(global int *out) {"
        "    int i = *out + 1;"
        "    changing.rest[i + 9]++;"
        "    *out = fixed[i] + second[i] + fixed[i + (1 << 27)] + changing.first +"
        "           changing.rest[i] + changing.last + changing.rest[9] * 60000;"
        "}";
    test_queue();
    size_t before = test_peak_bytes();
    cl_kernel kernel = test_kernel(source, "-cl-std=CL2.0");
    EXPECT_EQ(result_of(kernel), 65433);
    EXPECT_EQ(result_of(kernel), 125433);
    EXPECT_LT(test_peak_bytes() - before, 256 << 20);
}

TEST(variables_start_as_zero_in_reused_memory)
{
    static const char source[] =
        "global int counts[1 << 20];" STORES("counts[out[0] + 99999]++ + 7");
    for (int round = 0; round < 2; round++) {
        cl_program program = test_build(source, "-cl-std=CL2.0");
        EXPECT_EQ(result_of_program(program), 7);
        EXPECT_CL(clReleaseProgram(program));
    }
}

TEST(calls_that_double_at_every_level_are_refused)
{
    char *source = "int f0(int x) { return x * x + get_global_id(0); }";
    for (int n = 1; n < 80; n++)
        source = test_format("%s int f%d(int x) { return x > 5 ? f%d(x) + f%d(x + 1) : x; }",
                             source, n, n - 1, n - 1);
    EXPECT_CONTAINS(failed_launch(test_format("%s" STORES("f79(*out)"), source)),
                    "past the limit of 1000000 instructions");
}

static const char vast_source[] = SOURCE(kernel void k(global int *out) {
    char vast[1ul << 60];
    vast[out[0]] = 1;
    out[0] = vast[out[1]];
});

TEST(private_memory_past_the_limit_is_refused)
{
    EXPECT_CONTAINS(failed_launch(vast_source), "bytes of private memory");
    EXPECT_EQ(result_of_source(STORES("3"), ""), 3);
}

/* PyOpenCL asks for an event with each launch, and seldom looks at it. */
TEST(a_failed_launch_is_reported_unless_its_event_has_shown_that)
{
    enum { READ, FINISH, WAIT, WAYS };
    cl_command_queue queue = test_queue();
    cl_kernel kernel = test_kernel(vast_source, "");
    cl_mem buffer = test_buffer(64, NULL);
    SET_ARGUMENT(kernel, 0, cl_mem, buffer);
    capture(STDERR_FILENO);
    for (int way = READ; way < WAYS; way++) {
        cl_event event;
        EXPECT_CL(clEnqueueTask(queue, kernel, 0, NULL, &event));
        if (way == READ)
            EXPECT_CL_ERROR(
                clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, 1, &(char){0}, 0, NULL, NULL),
                CL_OUT_OF_RESOURCES);
        else if (way == FINISH)
            EXPECT_CL_ERROR(clFinish(queue), CL_OUT_OF_RESOURCES);
        else
            EXPECT_CL_ERROR(clWaitForEvents(1, &event),
                            CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
        EXPECT_CL(clFinish(queue));
    }
}

static void CL_CALLBACK ignore_status(cl_event event, cl_int status, void *data)
{
    (void)event, (void)status, (void)data;
}

TEST(each_failed_launch_is_told_of_once)
{
    cl_kernel kernel = test_kernel(vast_source, "");
    SET_ARGUMENT(kernel, 0, cl_mem, test_buffer(64, NULL));
    capture(STDERR_FILENO);
    for (cl_uint seen = 1; seen <= 2; seen++) {
        cl_event events[2];
        for (size_t i = 0; i < COUNT_OF(events); i++) {
            EXPECT_CL(clEnqueueTask(test_queue(), kernel, 0, NULL, &events[i]));
            EXPECT_CL(clSetEventCallback(events[i], CL_COMPLETE, ignore_status, NULL));
        }
        EXPECT_CL_ERROR(clWaitForEvents(seen, events),
                        CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
        EXPECT_CL_ERROR(clFinish(test_queue()), seen == 2 ? CL_SUCCESS : CL_OUT_OF_RESOURCES);
        EXPECT_CL_ERROR(clWaitForEvents(2, events), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    }
}

TEST(macros_that_double_at_every_level_are_refused)
{
    char *source = "#define M0 ;;;;;;;;;;;;;;;;\n";
    for (int n = 1; n < 60; n++)
        source = test_format("%s#define M%d M%d M%d\n", source, n, n - 1, n - 1);
    EXPECT_CONTAINS(test_build_failure(test_format("%skernel void k(void) { M59 }", source), ""),
                    "tokens after preprocessing");
}
