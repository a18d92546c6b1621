#include "tests/programs/helpers.h"

#include <unistd.h>

TEST(printf_takes_every_type)
{
    cl_kernel kernel = test_kernel(
        SOURCE(kernel void k(global int *out) {
            char small = -3;
            *out = printf("%d %c %s %lu %.2f %g|", small, 'w', "text", ULONG_MAX, 1.5f, 0.25);
            printf("%v2hhd %v3hu %v4hlx %v2ld|", (char2)(-1, 2), (ushort3)(1, 2, 65535),
                   (uint4)(10, 11, 12, 13), (long2)(LONG_MIN, 0));
            printf("%.1v3hlf %v2lg|", (float3)(1, 2, 3), (double2)(0.5, 1e100));
            printf("plain\n");
        }),
        "");
    capture(STDOUT_FILENO);
    EXPECT_EQ(result_of(kernel), 0);
    EXPECT_STRING(captured(STDOUT_FILENO), "-3 w text 18446744073709551615 1.50 0.25|"
                                           "-1,2 1,2,65535 a,b,c,d -9223372036854775808,0|"
                                           "1.0,2.0,3.0 0.5,1e+100|plain\n");
}

TEST(printf_takes_long_long_as_64_bits)
{
    capture(STDOUT_FILENO);
    EXPECT_EQ(result_of_source(STORES("printf(\"%llu %lld %d\", 5000000000ULL, -2LL, 3)"), ""), 0);
    EXPECT_STRING(captured(STDOUT_FILENO), "5000000000 -2 3");
}

TEST(printf_keeps_the_high_half_of_a_long)
{
    cl_kernel kernel = test_kernel(SOURCE(kernel void k(long n) {
                                       printf("%ld %li %lu %#lx %lX %lo %+014ld %v2lx", -n, n, n, n,
                                              n, n, n, (long2)(n, -n));
                                   }),
                                   "");
    capture(STDOUT_FILENO);
    TEST_RUN(kernel, RANGE_1D(1, 0), ARG_VALUE(cl_long, 0xa00000001));
    EXPECT_STRING(captured(STDOUT_FILENO),
                  "-42949672961 42949672961 42949672961 0xa00000001 A00000001 500000000001 "
                  "+0042949672961 a00000001,fffffff5ffffffff");
}

TEST(printf_reports_a_missing_argument)
{
    capture(STDOUT_FILENO);
    EXPECT_EQ(result_of_source(STORES("printf(\"%d and %s\", 1)"), ""), -1);
    EXPECT_STRING(captured(STDOUT_FILENO), "1 and %s");
}

TEST(each_active_work_item_prints_whole_lines, .settings = "WEFT_THREADS=4")
{
    enum { ITEMS = 3000 };
    cl_kernel kernel = test_kernel(SOURCE(kernel void k(int step) {
                                       int id = get_global_id(0);
                                       if (id % step == 1)
                                           printf("<%d %v2hld>\n", id, (int2)(-id, 2 * id));
                                   }),
                                   "");
    capture(STDOUT_FILENO);
    TEST_RUN(kernel, RANGE_1D(ITEMS, 30), ARG_VALUE(cl_int, 3));
    char *text = captured(STDOUT_FILENO);
    EXPECT_EQ(occurrences(text, "\n"), ITEMS / 3);
    for (int id = 1; id < ITEMS; id += 3)
        EXPECT_CONTAINS(text, test_format("<%d %d,%d>\n", id, -id, 2 * id));
}
