/* Values and work-items that cross barriers. */
#include "tests/backend/forms.h"

IN_EACH_FORM(items_that_return_early_skip_later_barriers)
{
    enum { GROUP = 64, N = 901 };
    int *a = small_numbers(COUNT, 1000), sums[COUNT / GROUP] = {0};
    TEST_RUN(
        test_kernel(SOURCE(kernel void k(global int *a, global int *sums, local int *t, int n) {
                        int i = get_global_id(0), own = get_local_id(0);
                        t[own] = 0;
                        if (i >= n)
                            return;
                        t[own] = a[i];
                        for (int reach = get_local_size(0) / 2; reach; reach /= 2) {
                            barrier(CLK_LOCAL_MEM_FENCE);
                            if (own < reach)
                                t[own] += t[own + reach];
                        }
                        if (own == 0)
                            sums[get_group_id(0)] = t[0];
                    }),
                    ""),
        RANGE_1D(COUNT, GROUP), ARG_IN(a, COUNT * sizeof *a), ARG_ARRAY(sums),
        ARG_LOCAL(GROUP * sizeof(int)), ARG_VALUE(cl_int, N));
    for (int i = 0; i < N; i++)
        sums[i / GROUP] -= a[i];
    EXPECT_ARRAY(sums, (int[COUNT / GROUP]){0}, COUNT / GROUP);
}

TEST(a_pointer_crosses_barriers_beside_idle_items_whose_index_wrapped,
     .settings = "WEFT_VECTOR_WIDTH=1")
{
    int out[4] = {0};
    const cl_long in[] = {0, 0, 0, 0, 2, 0};
    TEST_RUN(test_kernel(SOURCE(kernel void k(global int *out, constant long *in, uint last) {
                             uint own = get_local_id(0);
                             ulong i = last - own;
                             i = ((i * 5 + in[0]) * 3 + in[1]) * 5 + in[2];
                             i += in[3];
                             if (own == 99)
                                 out[3] = i >> 40;
                             global int *p = out + i;
                             for (int t = 0; t < in[4]; t++, p += in[5]) {
                                 barrier(CLK_GLOBAL_MEM_FENCE);
                                 if (own == last)
                                     p[t] = 9;
                             }
                         }),
                         ""),
             RANGE_1D(64, 64), ARG_ARRAY(out), ARG_IN(in, sizeof in), ARG_VALUE(cl_uint, 3));
    EXPECT_ARRAY(out, ((int[]){9, 9, 0, 0}), 4);
}

IN_EACH_FORM(regions_in_functions_of_their_own_pass_values_on)
{
    enum { STEPS = 40, GROUP = 24 };
    char *steps = "";
    for (int step = 1; step <= STEPS; step++)
        steps =
            test_format("%s ring[l] = v + turn; barrier(CLK_LOCAL_MEM_FENCE);"
                        "v = ring[(l + 1) %% 24] + %d; turn += n; barrier(CLK_LOCAL_MEM_FENCE);",
                        steps, step);
    int out[2 * GROUP] = {0};
    TEST_RUN(test_kernel(test_format("kernel void k(global int *out, int n) { local int ring[24];"
                                     "int l = get_local_id(0), v = l, turn = 0; %s"
                                     "out[get_global_id(0)] = v; }",
                                     steps),
                         ""),
             RANGE_1D(2 * GROUP, GROUP), ARG_ARRAY(out), ARG_VALUE(cl_int, 1));
    for (int i = 0; i < 2 * GROUP; i++)
        EXPECT_EQ(out[i], (i + STEPS) % GROUP + STEPS * STEPS);
}
