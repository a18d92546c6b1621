/* Blocks, and kernels that enqueue them. */
#include "tests/programs/helpers.h"

#define ON_DEVICE (CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)

static cl_command_queue make_queue(cl_command_queue_properties modes, cl_int expected)
{
    cl_int status;
    cl_command_queue queue = clCreateCommandQueueWithProperties(
        test_context(), test_device(), (cl_queue_properties[]){CL_QUEUE_PROPERTIES, modes, 0},
        &status);
    EXPECT_EQ(status, expected);
    return queue;
}

static cl_command_queue default_queue(void)
{
    cl_command_queue queue;
    EXPECT_CL(clGetCommandQueueInfo(test_queue(), CL_QUEUE_DEVICE_DEFAULT, sizeof(void *),
                                    (void *)&queue, NULL));
    return queue;
}

static cl_kernel parent_kernel(const char *source, const char *options)
{
    make_queue(ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT, CL_SUCCESS);
    return test_kernel(source, test_format("-cl-std=CL3.0 %s", options));
}

TEST(default_device_queue_is_shared_replaced_and_forgotten)
{
    EXPECT_POINTER(default_queue(), NULL);
    make_queue(CL_QUEUE_ON_DEVICE, CL_INVALID_VALUE);
    make_queue(CL_QUEUE_ON_DEVICE_DEFAULT, CL_INVALID_VALUE);
    cl_command_queue first = make_queue(ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT, CL_SUCCESS);
    EXPECT_POINTER(make_queue(ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT, CL_SUCCESS), first);
    EXPECT_CL(clReleaseCommandQueue(first));
    EXPECT_POINTER(default_queue(), first);
    EXPECT_CL_ERROR(clFinish(first), CL_INVALID_COMMAND_QUEUE);
    EXPECT_CL_ERROR(clEnqueueBarrier(first), CL_INVALID_COMMAND_QUEUE);

    cl_command_queue second = make_queue(ON_DEVICE, CL_SUCCESS);
    EXPECT_CL_ERROR(clSetDefaultDeviceCommandQueue(test_context(), test_device(), test_queue()),
                    CL_INVALID_COMMAND_QUEUE);
    EXPECT_CL(clSetDefaultDeviceCommandQueue(test_context(), test_device(), second));
    EXPECT_CL(clReleaseCommandQueue(first));
    EXPECT_POINTER(default_queue(), second);
    EXPECT_CL(clReleaseCommandQueue(second));
    EXPECT_POINTER(default_queue(), NULL);
}

TEST(blocks_are_called_with_what_they_captured)
{
    static const char source[] =
        "int (^const next)(int) = ^(int x) { return x + 1; };"
        "kernel void k(global int *out) {"
        "    int i = get_global_id(0);"
        "    int (^scale)(int) = ^(int x) { return x * i + (int)get_global_size(0); };"
        "    out[i] = next(scale(3));"
        "}";
    cl_int out[37] = {0};
    TEST_RUN(test_kernel(source, "-cl-std=CL2.0"), RANGE_1D(37, 0), ARG_ARRAY(out));
    for (int i = 0; i < 37; i++)
        EXPECT_EQ(out[i], 3 * i + 38);
}

TEST(each_work_item_enqueues_its_own_range)
{
    static const char source[] =
        "kernel void k(global int *out, queue_t queue) {"
        "    int row = get_global_id(0);"
        "    long4 wide = (long4)(row, 1, 2, 3);"
        "    if (row % 3)"
        "        enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(2, row, 4), ^{"
        "            out[row * 64 + get_global_id(0)] = wide.x * 100 + get_local_size(0);"
        "        });"
        "}";
    cl_int out[50 * 64] = {0};
    cl_kernel kernel = test_kernel(source, "-cl-std=CL3.0");
    EXPECT_CL_ERROR(clSetKernelArg(kernel, 1, sizeof(void *), (cl_command_queue[]){test_queue()}),
                    CL_INVALID_DEVICE_QUEUE);
    TEST_RUN(kernel, RANGE_1D(50, 0), ARG_ARRAY(out),
             ARG_VALUE(cl_command_queue, make_queue(ON_DEVICE, CL_SUCCESS)));
    for (int row = 0; row < 50; row++) {
        for (int i = -2; i < 62; i++) {
            bool ran = row % 3 && i >= 0 && i < row;
            EXPECT_EQ(out[row * 64 + i + 2], ran ? row * 100 + (i < row / 4 * 4 ? 4 : row % 4) : 0);
        }
    }
}

TEST(children_have_local_memory_and_barriers)
{
    static const char source[] =
        "kernel void k(global int *out) {"
        "    size_t all[2] = {64, 32}, group[2] = {8, 4};"
        "    enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL,"
        "                   ndrange_2D(all, group), ^(local void *first, local void *second) {"
        "        local int *a = first, *b = second;"
        "        int i = get_local_linear_id();"
        "        a[i] = i;"
        "        b[i] = 100 * get_group_id(1);"
        "        barrier(CLK_LOCAL_MEM_FENCE);"
        "        out[get_global_linear_id()] = a[31 - i] + b[31 - i];"
        "    }, 128u, 128u);"
        "}";
    cl_int out[64 * 32] = {0};
    TEST_RUN(parent_kernel(source, ""), RANGE_1D(1, 0), ARG_ARRAY(out));
    for (int y = 0; y < 32; y++)
        for (int x = 0; x < 64; x++)
            EXPECT_EQ(out[y * 64 + x], 31 - (y % 4 * 8 + x % 8) + 100 * (y / 4));
}

TEST(a_block_may_enqueue_itself)
{
    static const char source[] =
        "void visit(global int *count, int depth, int children) {"
        "    atomic_inc(count);"
        "    for (int i = 0; depth && i < children; i++)"
        "        enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(1),"
        "                       ^{ visit(count, depth - 1, children); });"
        "}"
        "kernel void k(global int *out) { visit(out, 100000, 1); visit(out + 1, 13, 2); }";
    cl_int out[2] = {0};
    TEST_RUN(parent_kernel(source, ""), RANGE_1D(1, 0), ARG_ARRAY(out));
    EXPECT_EQ(out[0], 100001);
    EXPECT_EQ(out[1], (1 << 14) - 1);
}

TEST(an_event_ends_after_its_grandchildren)
{
    static const char source[] =
        "#define THEN(n, list, event, ...) \\\n"
        "    enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), n, list, event, ^{ __VA_ARGS__; "
        "})\n"
        "void note(global long *out, int digit) { *out = *out * 10 + digit; }\n"
        "kernel void k(global long *out) {"
        "    clk_event_t gate = create_user_event(), child, marker;"
        "    THEN(1, &gate, &child, note(out, 2);"
        "         THEN(0, NULL, NULL, note(out, 3); THEN(0, NULL, NULL, note(out, 4))));"
        "    capture_event_profiling_info(child, CLK_PROFILING_COMMAND_EXEC_TIME, out + 1);"
        "    enqueue_marker(get_default_queue(), 1, &child, &marker);"
        "    THEN(1, &marker, NULL, note(out, 5));"
        "    release_event(child);"
        "    release_event(marker);"
        "    THEN(0, NULL, NULL, note(out, 1); set_user_event_status(gate, CL_COMPLETE));"
        "}";
    cl_long out[3] = {0};
    TEST_RUN(parent_kernel(source, ""), RANGE_1D(1, 0), ARG_ARRAY(out));
    EXPECT_EQ(out[0], 12345);
    EXPECT_GT(out[1], 0);
    EXPECT_GT(out[2], out[1]);
}

TEST(bad_enqueues_are_refused)
{
    static const char source[] =
        "kernel void k(global int *out) {"
        "    queue_t queue = get_default_queue(), none = CLK_NULL_QUEUE;"
        "    clk_event_t gone = create_user_event();"
        "    release_event(gone);"
        "    void (^block)(void) = ^{ out[0] = 1; };"
        "    void (^with_local)(local void *) = ^(local void *memory) { out[0] = 1; };"
        "    size_t most = get_kernel_work_group_size(block);"
        "    out[0] = enqueue_kernel(none, 0, ndrange_1D(1), block);"
        "    out[1] = enqueue_kernel(queue, 0, ndrange_1D(2 * most, 2 * most), block);"
        "    out[2] = enqueue_kernel(queue, 0, ndrange_1D(1), 1, &gone, NULL, block);"
        "    out[3] = enqueue_kernel(queue, 0, ndrange_1D(1), with_local, 0u);"
        "    out[4] = enqueue_kernel(queue, 0, ndrange_1D(1), with_local, 1u << 30);"
        "    out[5] = is_valid_event(gone) + is_valid_event(CLK_NULL_EVENT) +"
        "             (queue == CLK_NULL_QUEUE) + (gone == CLK_NULL_EVENT);"
        "    out[6] = get_kernel_sub_group_count_for_ndrange(ndrange_1D(99, 33), block);"
        "}";
    cl_int out[7] = {0};
    TEST_RUN(parent_kernel(source, "-g"), RANGE_1D(1, 0), ARG_ARRAY(out));
    EXPECT_ARRAY(out, ((cl_int[]){-102, -160, -57, -51, -5, 0, 3}), 7);
    TEST_RUN(parent_kernel(source, ""), RANGE_1D(1, 0), ARG_ARRAY(out));
    EXPECT_ARRAY(out, ((cl_int[]){-101, -101, -101, -101, -101, 0, 3}), 7);
}

TEST(a_child_that_cannot_run_fails_the_launch)
{
    static const char source[] =
        "kernel void k(global int *out, int status) {"
        "    clk_event_t gate = create_user_event();"
        "    enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), 1, &gate, NULL, ^{ *out = 1; });"
        "    if (status)"
        "        set_user_event_status(gate, status);"
        "}";
    cl_kernel kernel = parent_kernel(source, "");
    cl_mem out = test_buffer(sizeof(cl_int), NULL);
    SET_ARGUMENT(kernel, 0, cl_mem, out);
    for (cl_int status = 0; status >= -1; status--) {
        SET_ARGUMENT(kernel, 1, cl_int, status);
        cl_event event;
        EXPECT_CL(clEnqueueTask(test_queue(), kernel, 0, NULL, &event));
        EXPECT_CL_ERROR(clWaitForEvents(1, &event), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    }
    cl_int result;
    test_read(out, &result, sizeof result);
    EXPECT_EQ(result, 0);
}

/* Each has a private function of one name, and so a block of one name. */
static cl_program compile_adder(const char *head, int amount)
{
    cl_program object = test_program(test_format(
        "static void add(global int *out) {"
        "    enqueue_kernel(get_default_queue(), 0, ndrange_1D(2), ^{ atomic_add(out, %d); });"
        "}"
        "%s add(out); }",
        amount, head));
    EXPECT_CL(clCompileProgram(object, 0, NULL, "-cl-std=CL2.0 -cl-opt-disable", 0, NULL, NULL,
                               NULL, NULL));
    return object;
}

TEST(linked_objects_keep_their_own_blocks)
{
    make_queue(ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT, CL_SUCCESS);
    cl_program objects[] = {
        compile_adder("void other(global int *out) {", 10),
        compile_adder("void other(global int *); kernel void k(global int *out) { other(out);",
                      100),
    };
    cl_int status;
    cl_program program =
        clLinkProgram(test_context(), 0, NULL, NULL, 2, objects, NULL, NULL, &status);
    EXPECT_CL(status);
    EXPECT_EQ(result_of_program(program), 219);
}
