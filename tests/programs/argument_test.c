#include "tests/programs/helpers.h"

TEST(values_of_every_alignment_arrive)
{
    struct pair {
        cl_char tag;
        cl_double weight;
    };
    cl_kernel kernel =
        test_kernel(SOURCE(
                        struct pair {
                            char tag;
                            double weight;
                        };
                        kernel void k(global long *out, char a, long16 b, short c, uchar3 d,
                                      struct pair e, float f, constant int *g, global int *absent) {
                            long all[] = {a, b.sf, c, d.z, e.tag, e.weight, f, g[1], absent == 0};
                            for (int i = 0; i < 9; i++)
                                out[i] = all[i];
                        }),
                    "");
    cl_long results[9];
    const cl_int table[] = {0, 8};
    TEST_RUN(kernel, RANGE_1D(1, 1), ARG_ARRAY(results), ARG_VALUE(cl_char, -1),
             ARG_VALUE(cl_long16, {.s[15] = 2}), ARG_VALUE(cl_short, -3),
             ARG_VALUE(cl_uchar3, {.s[2] = 4}), ARG_VALUE(struct pair, {5, 6.0}),
             ARG_VALUE(cl_float, 7.0F), ARG_IN(table, sizeof table), ARG_VALUE(cl_mem, NULL));
    EXPECT_ARRAY(results, ((cl_long[]){-1, 2, -3, 4, 5, 6, 7, 8, 1}), 9);
}

TEST(local_arguments_are_aligned_and_apart)
{
    cl_kernel kernel = test_kernel(
        SOURCE(kernel void k(global int *out, local char *a, local long16 *b, local int *c) {
            int id = get_local_id(0);
            a[id] = id;
            b[id] = 10 * id;
            c[id] = 100 * id;
            barrier(CLK_LOCAL_MEM_FENCE);
            out[get_global_id(0)] = a[2 - id] + b[2 - id].s0 + c[2 - id] + (size_t)b % 128;
        }),
        "");
    cl_int results[6];
    TEST_RUN(kernel, RANGE_1D(6, 3), ARG_ARRAY(results), ARG_LOCAL(3), ARG_LOCAL(3 * 128),
             ARG_LOCAL(12));
    EXPECT_ARRAY(results, ((cl_int[]){222, 111, 0, 222, 111, 0}), 6);
}

TEST(a_refused_argument_keeps_its_earlier_value)
{
    cl_kernel kernel =
        test_kernel("kernel void k(global int *a, local int *b, int c) { *a = c; }", "");
    cl_mem buffer = test_buffer(4, NULL);
    cl_int number = 1;
    cl_command_queue queue = test_queue();
    cl_device_id device = test_device();
    cl_mem foreign =
        clCreateBuffer(clCreateContext(NULL, 1, &device, NULL, NULL, NULL), 0, 4, NULL, NULL);
    const struct {
        cl_uint index;
        cl_int code;
        size_t size;
        const void *value;
    } cases[] = {
        {0, CL_INVALID_ARG_SIZE, 4, (void *)&buffer},
        {0, CL_INVALID_MEM_OBJECT, sizeof queue, (void *)&queue},
        {0, CL_INVALID_CONTEXT, sizeof foreign, (void *)&foreign},
        {1, CL_INVALID_ARG_VALUE, 4, &number},
        {2, CL_INVALID_ARG_SIZE, 8, (void *)&buffer},
        {2, CL_INVALID_ARG_VALUE, 4, NULL},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_note("case %zu", i);
        SET_ARGUMENT(kernel, 0, cl_mem, buffer);
        EXPECT_CL(clSetKernelArg(kernel, 1, 4, NULL));
        SET_ARGUMENT(kernel, 2, cl_int, 50 + i);
        EXPECT_EQ(clSetKernelArg(kernel, cases[i].index, cases[i].size, cases[i].value),
                  cases[i].code);
        EXPECT_CL(try_enqueue(kernel, RANGE_1D(1, 1)));
        test_read(buffer, &number, sizeof number);
        EXPECT_EQ(number, 50 + i);
    }
    EXPECT_CL_ERROR(clSetKernelArg(kernel, 3, 4, &number), CL_INVALID_ARG_INDEX);
}

static void CL_CALLBACK note_release(cl_mem memory, void *released)
{
    (void)memory;
    *(_Atomic bool *)released = true;
}

TEST(launch_keeps_its_arguments_and_the_kernel_does_not)
{
    cl_kernel kernel = test_kernel(
        "kernel void k(global int *out, global int *in, int n) { *out = *in + n; }", "");
    cl_mem out = test_buffer(4, NULL);
    cl_mem in = test_buffer(4, &(cl_int){40});
    static _Atomic bool released;
    EXPECT_CL(clSetMemObjectDestructorCallback(in, note_release, (void *)&released));
    SET_ARGUMENT(kernel, 0, cl_mem, out);
    SET_ARGUMENT(kernel, 1, cl_mem, in);
    SET_ARGUMENT(kernel, 2, cl_int, 2);
    cl_event gate = clCreateUserEvent(test_context(), NULL);
    EXPECT_CL(clEnqueueTask(test_queue(), kernel, 1, &gate, NULL));
    SET_ARGUMENT(kernel, 2, cl_int, 1000);
    EXPECT_CL(clReleaseMemObject(in));
    EXPECT(!released);
    EXPECT_CL(clSetUserEventStatus(gate, CL_COMPLETE));
    cl_int result;
    test_read(out, &result, sizeof result);
    EXPECT_EQ(result, 42);
    while (!released)
        pause_briefly();
}

TEST(a_released_argument_is_refused_even_when_its_handle_is_reused)
{
    cl_kernel kernel = test_kernel(STORES("1"), "");
    cl_mem released = test_buffer(4, NULL);
    SET_ARGUMENT(kernel, 0, cl_mem, released);
    EXPECT_CL(clReleaseMemObject(released));
    EXPECT_CL_ERROR(clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&released),
                    CL_INVALID_MEM_OBJECT);
    EXPECT_CL_ERROR(try_enqueue(kernel, RANGE_1D(1, 1)), CL_INVALID_KERNEL_ARGS);
    for (cl_mem other; (other = test_buffer(4, NULL)) != released;)
        EXPECT_CL(clReleaseMemObject(other));
    EXPECT_CL_ERROR(try_enqueue(kernel, RANGE_1D(1, 1)), CL_INVALID_KERNEL_ARGS);
}
