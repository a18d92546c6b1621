/* Kernels that wait for other groups, for other queues or for the host. A failure is a hang. */
#include "tests/programs/helpers.h"

#include <stdatomic.h>

#define MEETS                                                                     \
    "kernel void k(global uint *out, volatile global uint *arrived, uint goal) {" \
    "    atomic_inc(arrived);"                                                    \
    "    while (atomic_or(arrived, 0) < goal);"                                   \
    "    out[get_global_id(0)] = goal; }"

/* Many launches that need not wait come first, so that the kernel looks brief. */
static void meet(cl_uint groups)
{
    cl_kernel kernel = test_kernel(MEETS, "");
    cl_uint *out = test_allocate(groups * sizeof *out), arrived = 0;
    for (int round = 0; round <= 100; round++)
        TEST_RUN(kernel, RANGE_1D(groups, 1), ARG_INOUT(out, groups * sizeof *out),
                 ARG_INOUT(&arrived, sizeof arrived),
                 ARG_VALUE(cl_uint, round < 100 ? 0 : arrived + groups));
    for (cl_uint i = 0; i < groups; i++)
        EXPECT_EQ(out[i], 101 * groups);
}

TEST(as_many_groups_as_compute_units_meet, .settings = "WEFT_THREADS=3")
{
    meet(3);
}

TEST(more_groups_than_compute_units_meet, .settings = "WEFT_THREADS=2")
{
    meet(13);
}

TEST(groups_meet_on_one_compute_unit, .settings = "WEFT_THREADS=1")
{
    meet(3);
}

TEST(early_groups_may_wait_for_the_last_of_many, .settings = "WEFT_THREADS=2")
{
    enum { GROUPS = 5000 };
    cl_kernel kernel =
        test_kernel(SOURCE(kernel void k(volatile global uint * flag, global uint * seen) {
                        uint group = get_group_id(0), value;
                        if (group == get_num_groups(0) - 1)
                            atomic_xchg(flag, 7);
                        if (group % (get_num_groups(0) / 2) == 0) {
                            while (!(value = atomic_or(flag, 0)))
                                ;
                            atomic_add(seen, value);
                        }
                    }),
                    "");
    cl_uint flag[1] = {0}, seen[1] = {0};
    TEST_RUN(kernel, RANGE_1D(GROUPS, 1), ARG_ARRAY(flag), ARG_ARRAY(seen));
    EXPECT_EQ(seen[0], 14);
}

static cl_command_queue another_queue(cl_command_queue_properties modes)
{
    cl_int status;
    cl_command_queue queue = clCreateCommandQueue(test_context(), test_device(), modes, &status);
    EXPECT_CL(status);
    return queue;
}

/* One launch in each of `count` queues, which may all be the same. */
static void meet_across(const cl_command_queue *queues, cl_uint count)
{
    cl_kernel kernel = test_kernel(MEETS, "");
    cl_mem out = test_buffer(4, NULL), arrived = test_buffer(4, &(cl_uint){0});
    SET_ARGUMENT(kernel, 0, cl_mem, out);
    SET_ARGUMENT(kernel, 1, cl_mem, arrived);
    for (int round = 0; round <= 100; round++) {
        SET_ARGUMENT(kernel, 2, cl_uint, round < 100 ? 0 : 101 * count);
        for (cl_uint i = 0; i < count; i++)
            EXPECT_CL(clEnqueueTask(queues[i], kernel, 0, NULL, NULL));
        for (cl_uint i = 0; i < count; i++)
            EXPECT_CL(clFinish(queues[i]));
    }
    cl_uint goal;
    test_read(out, &goal, sizeof goal);
    EXPECT_EQ(goal, 101 * count);
}

TEST(launches_meet_across_more_queues_than_compute_units, .settings = "WEFT_THREADS=1")
{
    cl_command_queue queues[6];
    for (size_t i = 0; i < COUNT_OF(queues); i++)
        queues[i] = another_queue(0);
    meet_across(queues, COUNT_OF(queues));
}

TEST(launches_meet_in_an_out_of_order_queue)
{
    cl_command_queue queue = another_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    meet_across((cl_command_queue[]){queue, queue}, 2);
}

TEST(a_kernel_that_was_brief_may_wait_for_the_host)
{
    static atomic_uint arrived;
    cl_kernel kernel = test_kernel(MEETS, "");
    cl_int status;
    cl_mem out = test_buffer(4, NULL);
    cl_mem shared =
        clCreateBuffer(test_context(), CL_MEM_USE_HOST_PTR, sizeof arrived, &arrived, &status);
    EXPECT_CL(status);
    SET_ARGUMENT(kernel, 0, cl_mem, out);
    SET_ARGUMENT(kernel, 1, cl_mem, shared);
    for (int round = 0; round <= 100; round++) {
        EXPECT_CL(clFinish(test_queue()));
        SET_ARGUMENT(kernel, 2, cl_uint, round < 100 ? 0 : 102);
        EXPECT_CL(try_enqueue(kernel, RANGE_1D(1, 1)));
    }
    arrived++;
    cl_uint goal;
    test_read(out, &goal, sizeof goal);
    EXPECT_EQ(goal, 102);
}

/* The last launch would take centuries. */
TEST(enqueueing_a_kernel_that_was_brief_does_not_wait_for_its_loop)
{
    cl_kernel kernel = test_kernel(SOURCE(kernel void k(global ulong * count) {
                                       ulong x = 1;
                                       for (ulong i = count[0]; i; i--)
                                           x = (x ^ x >> 7) * 5;
                                       count[1] = x;
                                   }),
                                   "");
    cl_mem count = test_buffer(16, (cl_ulong[2]){0});
    SET_ARGUMENT(kernel, 0, cl_mem, count);
    for (int round = 0; round < 100; round++) {
        EXPECT_CL(try_enqueue(kernel, RANGE_1D(1, 1)));
        EXPECT_CL(clFinish(test_queue()));
    }
    EXPECT_CL(clEnqueueWriteBuffer(test_queue(), count, CL_TRUE, 0, 8, &(cl_ulong){CL_ULONG_MAX}, 0,
                                   NULL, NULL));
    EXPECT_CL(try_enqueue(kernel, RANGE_1D(1, 1)));
}
