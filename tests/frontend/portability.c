/* Source that only some vendors accept, and source that no launch could run. */
#include "abi/message.h"
#include "tests/harness/opencl.h"

#include <string.h>

struct form {
    const char *declarations, *body;
    const char *detail; /* options, or a part of the log */
};

static const char *source_of(const struct form *form)
{
    test_note("%s %s", form->declarations, form->body);
    return test_format("%s\nkernel void k(global uint *out) {"
                       "uint i = get_global_id(0); global uint *o = out + i; %s }",
                       form->declarations, form->body);
}

/* Each form stores i + 7. Returns the log. */
static const char *expect_ramp(const struct form *form)
{
    cl_program program = test_build(source_of(form), form->detail);
    cl_uint out[40] = {0};
    TEST_RUN(test_kernel_named(program, "k"), RANGE_1D(40, 40), ARG_ARRAY(out));
    for (cl_uint i = 0; i < COUNT_OF(out); i++)
        EXPECT_EQ(out[i], i + 7);
    return test_build_log(program);
}

TEST(what_nvidia_takes_runs_with_a_warning)
{
    static const struct form forms[] = {
        {"", "*(uint *)o = i + 7;", "-Werror"},
        {"uint *same(uint *p) { return p; } struct s { uint *p; };",
         "local uint l[40]; struct s s = {l + i}; *s.p = i; *same(o) = *same(s.p) + 7;", ""},
        {"void set(uint **p, uint x) { **p = x; }", "global uint *p[] = {0, o}; set(p + 1, i + 7);",
         ""},
        {"const uint a = 3; static const uint b[] = {1, 1}; uint c = 2;",
         "static const uint d = 1; *o = i + a + b[i % 2] + c + d;", ""},
        {"#define SIZE(n) (int)(n * 1.5f)\nconstant float n = 2; typedef char three[SIZE(n)];",
         "char a[SIZE(sizeof(three))], b[(int)n][SIZE(1)]; *o = i + sizeof a + sizeof b + 1;",
         "-cl-std=CL1.2"},
        {"", "unsigned __int128 x = (unsigned __int128)(i + 7) << 70; *o = x / 4 >> 68;", ""},
        {"", "local half h[40]; vstore_half(i + 7.f, i, h); *o = vload_half(i, h);", ""},
        {"",
         "typeof(i) x = i; asm volatile(\"\" ::: \"memory\"); asm(\"\" : \"+r\"(x)); *o = x + 7;",
         ""},
        {"sampler_t s = CLK_FILTER_NEAREST;", "*o = i + 7;", ""},
        {"void unused() { missing(1); }", "if (0) absent(); *o = i + 7;", ""},
        {"", "work_group_barrier(CLK_LOCAL_MEM_FENCE); *o = get_local_linear_id() + ctz(128);", ""},
        {"", "*o = 0.5L * i * 2 + 7;", "-Werror"},
        {"",
         "local ulong n; local float f[40]; if (!i) n = 0; __syncthreads(); f[i] = 2;"
         "atomic_add(&n, 1UL << 32); __syncthreads();"
         "atomic_xchg(o, i + (n >> 35) + atomic_xchg(f + i, 0.5f));",
         ""},
        {"", "long double x = i + 7; *o = x * x / x;", ""},
        {"f(int x) { return x + 7; }", "*o = f(i);", ""},
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        const char *log = expect_ramp(&forms[i]);
        EXPECT_CONTAINS(log, WEFT_NOT_PORTABLE);
        EXPECT_THAT(!strstr(log, "error"), "%s", log);
    }
}

TEST(the_warning_has_the_place_and_the_reason_and_obeys_w)
{
    EXPECT_CONTAINS(expect_ramp(&(struct form){"\nuint seven = 7;", "*o = i + seven;", ""}),
                    "<source>:2:6: warning: not portable: program scope variable must reside in");
    EXPECT_STRING(expect_ramp(&(struct form){"uint seven = 7;", "*o = i + seven;", "-w"}), "");
}

TEST(a_valid_program_keeps_its_language)
{
    EXPECT_STRING(expect_ramp(&(struct form){
                      "", "int asm = 1, typeof = __OPENCL_C_VERSION__ / 20; *o = i + asm + typeof;",
                      "-Werror"}),
                  "");
    EXPECT_CONTAINS(test_build_failure("uint seven = 7;", "-cl-std=CL1.2"), "must reside in");
}

TEST(a_mistake_is_not_hidden_among_errors_of_portability)
{
    const char *log = test_build_failure("uint a, b; kernel void k() { a = c; }", "");
    EXPECT_CONTAINS(log, "error: use of undeclared identifier 'c'");
    EXPECT(!strstr(log, "must reside"));
}

TEST(clang_built_ins_run)
{
    static const struct form forms[] = {
        {"", "*o = i + (uint)(4 * __builtin_atanf(1000.f + i)) + (uint)__builtin_cosh(i / 99.);",
         ""},
        {"",
         "*o = i + __builtin_powif(2, 3 + i / 40) - __builtin_elementwise_cos((float4)(i / 40)).z;",
         ""},
        {"", "_Complex float c = i + 1; __imag__ c = 1; *o = __imag__(c * c) / 2 + 6;", ""},
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        expect_ramp(&forms[i]);
}

TEST(what_could_not_launch_does_not_build)
{
    static const struct form forms[] = {
        {"", "*o = *(uint *)__builtin_alloca(4 * i);", "allocating private memory at run time"},
        {"", "void *p = i ? &&a : &&b; goto *p; a: *o = 1; b:;", "error: "},
        {"", "*o = __builtin_lroundf(i);", "llvm.lround.i64.f32 is not supported"},
        {"", "__sync_fetch_and_add((global long long *)out, 1);", "wider than 64 bits"},
        {"", "asm(\"mov.u32 %0, %%laneid;\" : \"=r\"(i));", "inline assembly"},
        {"", "char a[i + 1];", "variable length arrays are not supported"},
        {"", "*o = sqrr(2.f);", "use of undeclared identifier 'sqrr'"},
        {"int f() { return g(1); } int g(float x) { return x; }", "*o = f();", "identifier 'g'"},
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        EXPECT_CONTAINS(test_build_failure(source_of(&forms[i]), ""), forms[i].detail);
}
