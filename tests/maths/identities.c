/* What programs rely on although an error bound alone would not promise it, and overloads that the
 * linker makes. */
#include "tests/harness/opencl.h"

#include <math.h>

/* Each is true where x is 0. Reading x from memory keeps the compiler from folding them. */
static const char *const identities[] = {
    "cos(x) == 1",
    "cosh(x) == 1",
    "cospi(x) == 1",
    "exp(x) == 1",
    "exp2(x) == 1",
    "exp10(x) == 1",
    "erfc(x) == 1",
    "sinpi(x + 0.5f) == 1",
    "cospi(x + 1) == -1",
    "sin(x + (T)M_PI_2) == 1",
    "4 * atan(x + 1) == (T)M_PI",
    "(float)atan(x + 10) == 0x1.789bd2p0f",
    "(float)atan2(x + 1, x - 0.23031974f) == 0x1.cc133ap0f",
    "acos(x - 1) == (T)M_PI",
    "2 * asin(x + 1) == (T)M_PI",
    "atan2(x, x - 1) == (T)M_PI",
    "atan2pi(x + INFINITY, x - INFINITY) == 0.75f",
    "atanpi(x + INFINITY) == 0.5f",
    "tanh(x + INFINITY) == 1",
    "erf(x + INFINITY) == 1",
    "expm1(x - INFINITY) == -1",
    "erfc(x - INFINITY) == 2",
    "exp2(x + 10) == 1024",
    "exp10(x + 3) == 1000",
    "(float)exp10(x + M_PI_F) == 0x1.5a5d3p10f",
    "log2(x + 1024) == 10",
    "pow(x + 2, (T)10) == 1024",
    "pow(x + 7, (T)2) == 49",
    "pow(x + 10, (T)3) == 1000",
    "cbrt(x + 27) == 3",
    "tgamma(x + 11) == 3628800",
    "isnan(nan((U)x))",
    "log10(x + 1000) == 3",
    "!isnan(half_tan((float)x + 0x1.f4cp56f))",
    "fabs(half_sin((float)x + FLT_MAX)) <= 1",
    "fabs(half_cos((float)x - FLT_MAX)) <= 1",
    "isnan(half_tan((float)x + INFINITY))",
};

static void check_identities(const char *options)
{
    char *source = "kernel void check(global T *zero, global int *holds) { T x = *zero;\n";
    for (size_t i = 0; i < COUNT_OF(identities); i++)
        source = test_format("%sholds[%zu] = %s;\n", source, i, identities[i]);
    cl_double zero = 0;
    cl_int holds[COUNT_OF(identities)] = {0};
    TEST_RUN(test_kernel(test_format("%s}", source), options), RANGE_1D(1, 1),
             ARG_IN(&zero, sizeof zero), ARG_ARRAY(holds));
    for (size_t i = 0; i < COUNT_OF(identities); i++)
        EXPECT_THAT(holds[i], "%s is false with %s", identities[i], options);
}

static void check_identities_in_both_types(void)
{
    check_identities("-DT=float -DU=uint");
    check_identities("-DT=double -DU=ulong");
}

TEST(familiar_values_are_exact)
{
    check_identities_in_both_types();
}

#ifdef __x86_64__
TEST(familiar_values_are_exact_without_fma, .settings = "WEFT_CPU=sse2")
{
    check_identities_in_both_types();
}
#endif

TEST(sine_never_passes_one)
{
    enum { COUNT = 8192 };
    static cl_float values[COUNT];
    for (int i = 0; i < COUNT; i++)
        values[i] = (float)M_PI_2 + ((float)i - COUNT / 2.0f) * 0x1p-23f;
    cl_kernel kernel = test_kernel(
        "kernel void k(global float *x) { x[get_global_id(0)] = sin(x[get_global_id(0)]); }", "");
    TEST_RUN(kernel, RANGE_1D(COUNT, 0), ARG_ARRAY(values));
    for (int i = 0; i < COUNT; i++)
        EXPECT_THAT(values[i] <= 1 && values[i] > 0.999999f, "sine %d is %a", i, values[i]);
}

/* No double is closer to a multiple of pi/2. */
TEST(hardest_angle_is_reduced_exactly)
{
    cl_double x[] = {6381956970095103.0 * 0x1p797};
    TEST_RUN(test_kernel("kernel void k(global double *x) { *x = cos(*x); }", ""), RANGE_1D(1, 1),
             ARG_ARRAY(x));
    EXPECT_NEAR(x[0], -4.687165924254627611e-19, 2e-34);
}

TEST(outputs_reach_every_address_space)
{
    const char *source = "kernel void k(global float4 *x, global int *exponents) {\n"
                         "    local float4 whole;\n"
                         "    int3 own;\n"
                         "    x[1] = modf(x[0], &whole);\n"
                         "    x[2] = whole;\n"
                         "    remquo(x[0], (float4)2, (global int4 *)exponents);\n"
                         "    frexp(x[0].xyz, &own);\n"
                         "    vstore3(own, 0, exponents + 4);\n"
                         "    frexp(x[0].w, exponents + 7);\n"
                         "    x[3] = ldexp(fmax(x[0], 2.0f), 1);\n"
                         "}\n";
    const cl_float expected[] = {1.5f, -4.25f, 8.75f, 100, 0.5f, -0.25f, 0.75f, 0,
                                 1,    -4,     8,     100, 4,    4,      17.5f, 200};
    const cl_int expected_integers[] = {1, -2, 4, 50, 1, 3, 4, 7};
    const char *versions[] = {"-cl-std=CL1.2", "-cl-std=CL3.0"};
    for (size_t i = 0; i < COUNT_OF(versions); i++) {
        cl_float x[16] = {1.5f, -4.25f, 8.75f, 100};
        cl_int integers[8] = {0};
        TEST_RUN(test_kernel(source, versions[i]), RANGE_1D(1, 1), ARG_ARRAY(x),
                 ARG_ARRAY(integers));
        EXPECT_ARRAY(x, expected, COUNT_OF(x));
        EXPECT_ARRAY(integers, expected_integers, COUNT_OF(integers));
    }
}
