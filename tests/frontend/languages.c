/* Language features that the front end lowers, run through the API. */
#include "tests/harness/opencl.h"

static cl_int result_of(cl_program program, const char *kernel)
{
    cl_int result[1] = {-1};
    TEST_RUN(test_kernel_named(program, kernel), RANGE_1D(1, 0), ARG_ARRAY(result));
    return result[0];
}

static const char counters[] =
    "global int total = 40; global long zeros[1000];"
    "int calls() { static int count; return ++count; }"
    "kernel void add(global int *out) { *out = total += calls() + zeros[999]++; }"
    "kernel void get(global int *out) { *out = total; }";

TEST(program_variables_last_and_are_shared_by_kernels)
{
    cl_program program = test_build(counters, "-cl-std=CL3.0");
    EXPECT_EQ(result_of(program, "get"), 40);
    EXPECT_EQ(result_of(program, "add"), 41);
    EXPECT_EQ(result_of(program, "add"), 44);
    EXPECT_EQ(result_of(program, "get"), 44);
    EXPECT_EQ(result_of(test_build(counters, "-cl-std=CL3.0"), "get"), 40);
}

TEST(program_variables_start_with_each_others_addresses)
{
    cl_program program = test_build(
        "struct node { char tag; global struct node *next; int3 value; };"
        "global struct node ring[3] = {{1, &ring[2], 10}, {2, &ring[0], 200}, {3, &ring[1], 3000}};"
        "global struct node *constant start = &ring[2];"
        "constant char *global text = \"abc\"; const int fixed = 5; const global int *global "
        "to_fixed = &fixed;"
        "kernel void walk(global int *out) { *out = (*&start)->next->value.z + ring->next->value.x "
        "+ text[1]; }"
        "kernel void same(global int *out) { *out = (to_fixed == &fixed) * *to_fixed; }",
        "-cl-std=CL2.0");
    EXPECT_EQ(result_of(program, "walk"), 3200 + 'b');
    EXPECT_EQ(result_of(program, "same"), 5);
}

TEST(program_variables_are_vectorised_like_buffers)
{
    cl_program program =
        test_build("global int cells[100] __attribute__((aligned(256))); global char before = 1;"
                   "kernel void fill() { cells[get_global_id(0)] = get_global_id(0); }"
                   "kernel void sum(global int *out) { *out = (size_t)cells % 256;"
                   "  for (int i = 0; i < 100; i++) *out += cells[i]; }",
                   "-cl-std=CL2.0");
    test_run(test_kernel_named(program, "fill"), RANGE_1D(99, 0), NULL, 0);
    EXPECT_EQ(result_of(program, "sum"), 98 * 99 / 2);
}

TEST(cxx_has_templates_lambdas_and_constructors)
{
    const char *source =
        "struct Counter { int n; Counter(int start) : n(start * 2) {} int next() { return ++n; } };"
        "global Counter counter(10); template <int N> int times(int x) { return N * x; }"
        "kernel void k(global int *out) { auto f = [&](int x) { return times<3>(x); };"
        "  *out = f(counter.next()) + max(1, 2); }";
    const char *options[] = {"-cl-std=CLC++", "-cl-std=CLC++2021"};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        cl_program program = test_build(source, options[i]);
        EXPECT_EQ(result_of(program, "k"), 65);
        EXPECT_EQ(result_of(program, "k"), 68);
    }
}

TEST(blocks_run)
{
    cl_program program =
        test_build("int (^const twice)(int) = ^(int x) { return 2 * x; }; int three() { return 3; }"
                   "kernel void k(global int *out) { int a = *out; int (^add)(int) = ^(int x) { "
                   "return x + a + three(); };"
                   "  *out = twice(add(10)); }",
                   "-cl-std=CL2.0");
    EXPECT_EQ(result_of(program, "k"), 24);
}

TEST(functions_may_have_the_names_of_libc_and_built_ins)
{
    cl_program program =
        test_build("int memset(int x) { return x + 1; } inline float fmaf(float x) { return 7; }"
                   "__attribute__((overloadable)) int clamp(int x, char c) { return 100; }"
                   "kernel void memcpy(global int *out) { *out = memset(1) + fmaf(0) + clamp(1, "
                   "(char)2) + clamp(50, 0, 20); }"
                   "kernel void init(global int *out) { memcpy(out); *out += 1000; }",
                   "");
    EXPECT_EQ(result_of(program, "memcpy"), 129);
    EXPECT_EQ(result_of(program, "init"), 1129);
}

TEST(an_overload_may_call_the_built_in_of_its_name)
{
    const char *source =
        "typedef struct { int re, im; } pair;"
        "__attribute__((overloadable)) int max(pair p, int least) {"
        "    return max(max(p.re, p.im), least); }"
        "kernel void k(global int *out) { pair p = {3, 9}; *out = max(p, 4) + max(10, 20); }";
    EXPECT_EQ(result_of(test_build(source, ""), "k"), 29);
    EXPECT_EQ(result_of(test_build(source, "-cl-std=CLC++"), "k"), 29);
}

TEST(a_vector_literal_may_swizzle_a_result_after_constants)
{
    const char *source = "kernel void k(global int *out) {"
                         "    int4 v = (int4)(1, 2, 3, 4) + (int)get_global_id(0);"
                         "    int4 w = (int4)((int2)(7), (v + v).wx);"
                         "    *out = w.x * 1000 + w.y * 100 + w.z * 10 + w.w; }";
    EXPECT_EQ(result_of(test_build(source, ""), "k"), 7782);
}

TEST(cxx_may_have_such_a_literal_anywhere)
{
    const char *source = "#define L(v) (int4)((int2)(7), (v + v).wx)\n"
                         "namespace n { struct S { int4 a, c; S(int4 v) : a(v), c(L(v)) {}"
                         "    int4 f() { return L(a); } friend int4 g(S &s) { return L(s.a); } }; }"
                         "extern \"C\" { kernel void k(global int *out) {"
                         "    struct T { int4 f(int4 v) { return L(v); } } t;"
                         "    n::S s((int4)(1, 2, 3, 4) + (int)get_global_id(0));"
                         "    int4 w = s.c + s.f() + g(s) + t.f(s.a) + [&] { return L(s.a); }();"
                         "    *out = w.x * 1000 + w.y * 100 + w.z * 10 + w.w; } }";
    EXPECT_EQ(result_of(test_build(source, "-cl-std=CLC++"), "k"), 5 * 7782);
}

TEST(a_queue_compares_with_zero)
{
    const char *source = "kernel void k(global int *out) { queue_t q = get_default_queue();"
                         "    *out = (q == 0) + 2 * (NULL != q) + 4 * (q == CLK_NULL_QUEUE); }";
    EXPECT_EQ(result_of(test_build(source, "-cl-std=CL2.0"), "k"), 5);
}

TEST(a_function_may_be_reached_only_through_an_alias)
{
    const char *source = "int f(int x) { return x + 8; } int g(int) __attribute__((alias(\"f\")));"
                         "kernel void k(global int *out) { *out = g(*out); }";
    EXPECT_EQ(result_of(test_build(source, ""), "k"), 7);
}

TEST(long_long_converts_to_floating_types)
{
    const char *source =
        "kernel void k(global int *out) { long x = *out;"
        "    *out = ((float)(x * 3LL << 70) + (double)(x * 5LL << 70) +"
        "        (float)(x * -700ULL << 70) + (double)(x * -9000ULL << 70)) * 0x1p-70; }";
    EXPECT_EQ(result_of(test_build(source, ""), "k"), 9692);
}
