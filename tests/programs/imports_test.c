/* What kernels call where the CPU has no instruction, called as they call it. */
#include "runtime/loader/imports.h"
#include "tests/harness/test.h"

#include <math.h>

#define IMPORT(name, result, ...) ((result(WEFT_KERNEL_ABI *)(__VA_ARGS__))weft_find_import(name))

/* Each product lies halfway between two numbers, and the last term decides. */
TEST(imported_fma_rounds_once)
{
    EXPECT_NEAR(IMPORT("fmaf", float, float, float, float)(0x1.001p0f, 0x1.001p0f, 0x1p-100f),
                0x1.002002p0f, 0);
    EXPECT_NEAR(IMPORT("fma", double, double, double, double)(1 + 0x1p-26, 1 + 0x1p-27, 0x1p-200),
                1 + 0x1p-26 + 0x1p-27 + 0x1p-52, 0);
    EXPECT_NEAR(IMPORT("fma", double, double, double, double)(0x1p1000, 0x1p24, -0x1p1023),
                0x1p1023, 0);
    EXPECT_NEAR(IMPORT("fma", double, double, double, double)(INFINITY, 2, 1), INFINITY, 0);
}

TEST(imported_roundings_are_exact)
{
    EXPECT_NEAR(IMPORT("round", double, double)(0x1.fffffffffffffp-2), 0, 0);
    EXPECT_NEAR(IMPORT("roundf", float, float)(-2.5f), -3, 0);
    EXPECT_NEAR(IMPORT("roundeven", double, double)(2.5), 2, 0);
    EXPECT_NEAR(IMPORT("rint", double, double)(0x1p52 + 1), 0x1p52 + 1, 0);
    EXPECT(signbit(IMPORT("ceilf", float, float)(-0.5f)));
    EXPECT(signbit(IMPORT("trunc", double, double)(-0.5)));
    EXPECT_NEAR(IMPORT("ldexp", double, double, int)(1.5, -1074), 0x1p-1073, 0);
    EXPECT_NEAR(IMPORT("fmod", double, double, double)(0x1p1000, 3), 1, 0);
}
