/* cl_khr_extended_async_copies and cl_khr_async_work_group_copy_fence. */
#include "tests/harness/opencl.h"

#include <string.h>

enum { GROUPS = 2, WIDTH = 13, HEIGHT = 11, DEPTH = 4, AREA = WIDTH * HEIGHT, ALL = AREA * DEPTH };
enum { COLUMNS = 7, ROWS = 9, FROM = WIDTH + 2, TO = 5 };

/* Each group moves a box of its volume through a tile with other pitches. */
static void check_box(size_t size, size_t planes, const char *copies)
{
    size_t bytes = size * GROUPS * ALL;
    unsigned char *in = test_allocate(bytes), *out = test_allocate(bytes),
                  *expected = test_allocate(bytes);
    for (size_t i = 0; i < bytes; i++)
        in[i] = (unsigned char)(1 + i % 251);
    for (size_t group = 0; group < GROUPS; group++)
        for (size_t line = 0; line < planes * ROWS; line++) {
            size_t at = group * ALL + line / ROWS * AREA + line % ROWS * WIDTH;
            memcpy(expected + (at + TO) * size, in + (at + FROM) * size, COLUMNS * size);
        }
    const char *source =
        test_format("#pragma OPENCL EXTENSION cl_khr_extended_async_copies : enable\n"
                    "#pragma OPENCL EXTENSION cl_khr_async_work_group_copy_fence : enable\n"
                    "enum { WIDTH = %d, AREA = %d, ALL = %d, COLUMNS = %d, ROWS = %d, FROM = %d,"
                    "       TO = %d };"
                    "kernel void k(global char *in, global char *out, local char *tile, uint size,"
                    "              uint planes) {"
                    "    size_t own = get_group_id(0) * ALL; event_t event = 0;"
                    "    %s wait_group_events(1, &event); }",
                    WIDTH, AREA, ALL, COLUMNS, ROWS, FROM, TO, copies);
    test_note("%zu planes of %zu-byte elements", planes, size);
    TEST_RUN(test_kernel(source, "-Werror"), RANGE_2D(5 * GROUPS, 3, 5, 3), ARG_IN(in, bytes),
             ARG_INOUT(out, bytes), ARG_LOCAL(ALL * size), ARG_VALUE(cl_uint, (cl_uint)size),
             ARG_VALUE(cl_uint, (cl_uint)planes));
    EXPECT_BYTES(out, expected, bytes);
}

TEST(groups_copy_rectangles_and_boxes)
{
    const size_t sizes[] = {1, 4, 47};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        check_box(sizes[i], 1,
                  "event = async_work_group_copy_2D2D(tile, 3, in, own + FROM, size, COLUMNS, ROWS,"
                  "                                   WIDTH, 8, event);"
                  "async_work_group_copy_fence(CLK_LOCAL_MEM_FENCE);"
                  "event = async_work_group_copy_2D2D(out, own + TO, tile, 3, size, COLUMNS, ROWS,"
                  "                                   8, WIDTH, event);");
        check_box(sizes[i], i * 2,
                  "event = async_work_group_copy_3D3D(tile, 3, in, own + FROM, size, COLUMNS, ROWS,"
                  "                                   planes, WIDTH, AREA, 8, 75, event);"
                  "async_work_group_copy_fence(CLK_LOCAL_MEM_FENCE);"
                  "event = async_work_group_copy_3D3D(out, own + TO, tile, 3, size, COLUMNS, ROWS,"
                  "                                   planes, 8, 75, WIDTH, AREA, event);");
    }
}

/* Other work-items read each element than wrote it, and than will overwrite it. */
TEST(a_fence_orders_asynchronous_copies)
{
    cl_kernel kernel =
        test_kernel(SOURCE(kernel void k(global int *first, global int *second, global int *out) {
                        local int tile[200];
                        event_t event = async_work_group_copy(tile, first, 200, 0);
                        async_work_group_copy_fence(CLK_LOCAL_MEM_FENCE);
                        async_work_group_copy(out, tile + 50, 150, event);
                        async_work_group_copy_fence(CLK_LOCAL_MEM_FENCE);
                        async_work_group_copy(tile, second, 200, event);
                        wait_group_events(1, &event);
                        out[150 + get_local_id(0)] = tile[199 - get_local_id(0)];
                    }),
                    "");
    cl_int first[200], second[200], out[250] = {0};
    for (int i = 0; i < 200; i++) {
        first[i] = i;
        second[i] = -i;
    }
    TEST_RUN(kernel, RANGE_1D(100, 100), ARG_ARRAY(first), ARG_ARRAY(second), ARG_ARRAY(out));
    for (int i = 0; i < 250; i++)
        EXPECT_EQ(out[i], i < 150 ? i + 50 : i - 349);
}
