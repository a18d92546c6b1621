/* cl_intel_bfloat16_conversions and cl_khr_work_group_uniform_arithmetic. */
#include "tests/harness/opencl.h"

TEST(bfloat16_rounds_to_even_and_keeps_nans)
{
    cl_kernel kernel =
        test_kernel(SOURCE(kernel void k(global float *x, global ushort *one, global ushort *many) {
                        vstore8(intel_convert_bfloat168_as_ushort8(vload8(0, x)), 0, many);
                        for (int i = 0; i < 8; i++)
                            x[i] = intel_convert_as_bfloat16_float(
                                one[i] = intel_convert_bfloat16_as_ushort(x[i]));
                        vstore8(intel_convert_as_bfloat168_float8(vload8(0, many)), 1, x);
                    }),
                    "");
    cl_uint bits[16] = {0x3f808000, 0x3f818000, 0x3f808001, 0xbf807fff,
                        0x7f7fffff, 0x00018000, 0xff800000, 0x7f800001};
    const cl_ushort wanted[7] = {0x3f80, 0x3f82, 0x3f81, 0xbf80, 0x7f80, 0x0002, 0xff80};
    cl_ushort one[8] = {0}, many[8] = {0};
    TEST_RUN(kernel, RANGE_1D(1, 1), ARG_ARRAY(bits), ARG_ARRAY(one), ARG_ARRAY(many));
    EXPECT_ARRAY(one, wanted, 7);
    EXPECT_ARRAY(many, wanted, 7);
    EXPECT_GT(one[7] & 0x7fff, 0x7f80);
    EXPECT_GT(many[7] & 0x7fff, 0x7f80);
    for (int i = 0; i < 7; i++) {
        EXPECT_EQ(bits[i], (cl_uint)wanted[i] << 16);
        EXPECT_EQ(bits[8 + i], (cl_uint)wanted[i] << 16);
    }
}

TEST(work_groups_multiply_and_combine_bits)
{
    enum { ITEMS = 21, RESULTS = 8 };
    cl_kernel kernel = test_kernel(SOURCE(kernel void k(global int *out) {
                                       int i = get_local_id(0), x = 2 * i + 1;
                                       out += 8 * i;
                                       out[0] = work_group_scan_exclusive_mul((uint)x);
                                       out[1] = work_group_scan_exclusive_and(~(1 << i));
                                       out[2] = work_group_scan_inclusive_xor((long)x);
                                       out[3] = work_group_reduce_or(1 << i);
                                       out[4] = work_group_reduce_mul(i % 4 ? 1.0f : 2.0f);
                                       out[5] = work_group_scan_exclusive_logical_and(i - 5);
                                       out[6] = work_group_scan_inclusive_logical_or(i & 8);
                                       out[7] = work_group_scan_inclusive_logical_xor(x);
                                   }),
                                   "-cl-std=CL3.0");
    cl_uint out[ITEMS][RESULTS] = {0}, product = 1, parity = 0;
    TEST_RUN(kernel, RANGE_1D(ITEMS, ITEMS), ARG_INOUT(out, sizeof out));
    for (cl_uint i = 0; i < ITEMS; product *= 2 * i++ + 1) {
        parity ^= 2 * i + 1;
        const cl_uint wanted[RESULTS] = {product, ~0U << i, parity, (1 << ITEMS) - 1,
                                         64,      i <= 5,   i >= 8, i % 2 == 0};
        EXPECT_ARRAY(out[i], wanted, RESULTS);
    }
}
