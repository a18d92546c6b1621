/* Work-items run in another order than that of their IDs. */
#include "tests/backend/forms.h"

#include <string.h>

IN_EACH_FORM(a_product_with_x_as_the_row_is_right)
{
    enum { N = 43 };
    int *a = small_numbers((size_t)N * N, 100), c[N * N] = {0};
    TEST_RUN(test_kernel(SOURCE(kernel void k(global int *a, global int *c, int n) {
                             int row = get_global_id(0), column = get_global_id(1), sum = 0;
                             if (row >= n || column >= n)
                                 return;
                             for (int j = 0; j < n; j++)
                                 sum += a[row * n + j] * a[j * n + column];
                             c[row * n + column] = sum;
                         }),
                         ""),
             RANGE_2D(48, 48, 12, 16), ARG_IN(a, sizeof c), ARG_ARRAY(c), ARG_VALUE(cl_int, N));
    for (int i = 0; i < N * N; i++) {
        int sum = 0;
        for (int j = 0; j < N; j++)
            sum += a[i / N * N + j] * a[j * N + i % N];
        EXPECT_EQ(c[i], sum);
    }
}

IN_EACH_FORM(a_grid_stride_loop_visits_each_element_once)
{
    enum { N = 10007 };
    int *a = test_allocate((N + 64) * sizeof *a), sums[COUNT] = {0};
    TEST_RUN(test_kernel(SOURCE(kernel void k(global int *a, global int *sums, int n) {
                             int sum = 0;
                             for (int i = get_global_id(0); i < n; i += get_global_size(0))
                                 sum += a[i] += i;
                             sums[get_global_id(0)] = sum;
                         }),
                         ""),
             RANGE_1D(COUNT, 40), ARG_INOUT(a, (N + 64) * sizeof *a), ARG_ARRAY(sums),
             ARG_VALUE(cl_int, N));
    for (int i = 0; i < N + 64; i++) {
        EXPECT_EQ(a[i], i < N ? i : 0);
        sums[i % COUNT] -= a[i];
    }
    EXPECT_ARRAY(sums, (int[COUNT]){0}, COUNT);
}

TEST(streams_reach_every_item_once, .settings = "WEFT_SPECIALISE=always WEFT_PLAN=streams=4")
{
    static const size_t shapes[][4] = {{16, 1, 16, 1},    {1000, 1, 50, 1},  {4096, 1, 64, 1},
                                       {70007, 1, 73, 1}, {990, 26, 33, 13}, {512, 48, 16, 16},
                                       {4800, 5, 48, 1}};
    static int counts[70007 + 64];
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        const size_t *shape = shapes[i];
        memset(counts, 0, sizeof counts);
        TEST_RUN(test_kernel(SOURCE(kernel void k(global int *counts) {
                                 int at = get_global_id(1) * get_global_size(0) + get_global_id(0);
                                 counts[at] += at + 1;
                             }),
                             ""),
                 RANGE_2D(shape[0], shape[1], shape[2], shape[3]), ARG_ARRAY(counts));
        for (size_t at = 0; at < sizeof counts / sizeof *counts; at++)
            EXPECT_EQ(counts[at], at < shape[0] * shape[1] ? at + 1 : 0);
    }
}

IN_EACH_FORM(groups_that_run_along_y_each_run_once)
{
    enum { ROWS = 37, COLUMNS = 203, PLANES = 3 };
    static int out[PLANES][ROWS][COLUMNS];
    TEST_RUN(test_kernel(SOURCE(kernel void k(global int *out, int rows, int columns) {
                             int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
                             out[(z * rows + x) * columns + y] += get_group_id(0) * 1000 + y;
                         }),
                         "-cl-std=CL2.0"),
             RANGE_3D(ROWS, COLUMNS, PLANES, 4, 16, 2), ARG_ARRAY(out), ARG_VALUE(cl_int, ROWS),
             ARG_VALUE(cl_int, COLUMNS));
    for (int z = 0; z < PLANES; z++)
        for (int x = 0; x < ROWS; x++)
            for (int y = 0; y < COLUMNS; y++)
                EXPECT_EQ(out[z][x][y], x / 4 * 1000 + y);
}
