#include "tests/programs/helpers.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

cl_int result_of(cl_kernel kernel)
{
    cl_int result[1] = {-1};
    TEST_RUN(kernel, RANGE_1D(1, 0), ARG_ARRAY(result));
    return result[0];
}

cl_int result_of_program(cl_program program)
{
    cl_kernel kernel = test_kernel_named(program, "k");
    cl_int result = result_of(kernel);
    EXPECT_CL(clReleaseKernel(kernel));
    return result;
}

cl_int result_of_source(const char *source, const char *options)
{
    return result_of_program(test_build(source, options));
}

cl_int try_enqueue(cl_kernel kernel, struct test_range range)
{
    return clEnqueueNDRangeKernel(test_queue(), kernel, range.dimensions, range.offset,
                                  range.global, range.local[0] ? range.local : NULL, 0, NULL, NULL);
}

void capture(int stream)
{
    fflush(NULL);
    FILE *file = test_open_file(test_format("stream-%d", stream), "w");
    EXPECT(file && dup2(fileno(file), stream) != -1);
    fclose(file);
}

char *captured(int stream)
{
    FILE *file = test_open_file(test_format("stream-%d", stream), "rt");
    EXPECT(file);
    return test_read_and_close(file, NULL);
}

size_t occurrences(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

void pause_briefly(void)
{
    usleep(2000);
}

void build_another(void)
{
    static int count;
    test_build(STORES("1"), test_format("-DPROCESS=%d -DCOUNT=%d", (int)getpid(), count++));
}

pid_t only_compiler(void)
{
    pid_t compiler;
    EXPECT_EQ(find_compilers(&compiler, 1), 1);
    return compiler;
}

void await_exit(pid_t process)
{
    while (is_running(process))
        pause_briefly();
}
