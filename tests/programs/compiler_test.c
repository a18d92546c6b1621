/* How the library starts, shares and replaces its compilers. */
#include "tests/programs/helpers.h"

#include <pthread.h>
#include <stdlib.h>

TEST(killed_compiler_is_replaced)
{
    build_another();
    pid_t compiler = only_compiler();
    kill_process(compiler);
    await_exit(compiler);
    build_another();
    EXPECT_NE(only_compiler(), compiler);
}

TEST(queued_first_launches_share_a_few_threads, .settings = "WEFT_THREADS=2")
{
    enum { KERNELS = 24 };
    char *source = test_format("%s", "");
    for (int i = 0; i < KERNELS; i++)
        source = test_format("%s kernel void k%d(global int *v) { *v += %d; }", source, i, i);
    cl_program program = test_build(source, "");
    cl_mem sum = test_buffer(4, NULL);
    for (int i = 0; i < KERNELS; i++) {
        cl_kernel kernel = test_kernel_named(program, test_format("k%d", i));
        SET_ARGUMENT(kernel, 0, cl_mem, sum);
        EXPECT_CL(try_enqueue(kernel, RANGE_1D(1, 1)));
    }
    EXPECT_LE(test_count_threads("weft-compile"), 2 + 2); /* and two that are ending */
    cl_int result;
    test_read(sum, &result, sizeof result);
    EXPECT_EQ(result, KERNELS * (KERNELS - 1) / 2);
}

static void *build_and_run(void *number)
{
    for (int round = 0; round < 3; round++) {
        int value = *(int *)number * 10 + round;
        EXPECT_EQ(result_of_source(STORES("VALUE"), test_format("-DVALUE=%d", value)), value);
    }
    return NULL;
}

TEST(threads_build_at_once, .settings = "WEFT_THREADS=2")
{
    pthread_t threads[6];
    int numbers[COUNT_OF(threads)];
    test_queue();
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        numbers[i] = (int)i;
        EXPECT_EQ(pthread_create(&threads[i], NULL, build_and_run, &numbers[i]), 0);
    }
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        pthread_join(threads[i], NULL);
    EXPECT_LE(find_compilers(NULL, 0), 3);
}
