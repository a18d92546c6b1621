#include "tests/frontend/support.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>

TEST(arguments_have_their_kinds_places_and_names)
{
    const struct weft_kernel_description *kernel =
        built("typedef struct { char c; float4 v; } pair; typedef image3d_t volume;"
              "kernel void k(char c, global const float *restrict in, uchar3 rgb, pair p, "
              "local volatile int *l, constant int *t, read_only volume v, write_only "
              "image1d_array_t w, "
              "sampler_t s, read_only pipe int q, long16 wide) {}",
              "-cl-std=CL2.0")
            ->kernels;
    enum {
        PRIVATE = CL_KERNEL_ARG_ADDRESS_PRIVATE,
        GLOBAL = CL_KERNEL_ARG_ADDRESS_GLOBAL,
        NONE = CL_KERNEL_ARG_ACCESS_NONE,
        READ = CL_KERNEL_ARG_ACCESS_READ_ONLY,
        CONST = CL_KERNEL_ARG_TYPE_CONST,
    };
    static const struct weft_argument_description expected[] = {
        {WEFT_ARGUMENT_VALUE, 0, 1, PRIVATE, NONE, 0, 0, 1, "c", "char", NULL, 0},
        {WEFT_ARGUMENT_BUFFER, 8, 8, GLOBAL, NONE, CONST | CL_KERNEL_ARG_TYPE_RESTRICT, 0, 0, "in",
         "float*", NULL, 0},
        {WEFT_ARGUMENT_VALUE, 16, 4, PRIVATE, NONE, 0, 0, 0, "rgb", "uchar3", NULL, 0},
        {WEFT_ARGUMENT_VALUE, 32, 32, PRIVATE, NONE, 0, 0, 0, "p", "pair", NULL, 0},
        {WEFT_ARGUMENT_LOCAL, 64, 8, CL_KERNEL_ARG_ADDRESS_LOCAL, NONE, CL_KERNEL_ARG_TYPE_VOLATILE,
         0, 0, "l", "int*", NULL, 0},
        {WEFT_ARGUMENT_BUFFER, 72, 8, CL_KERNEL_ARG_ADDRESS_CONSTANT, NONE, CONST, 0, 0, "t",
         "int*", NULL, 0},
        {WEFT_ARGUMENT_IMAGE, 80, 8, GLOBAL, READ, 0, CL_MEM_OBJECT_IMAGE3D, 0, "v", "volume", NULL,
         0},
        {WEFT_ARGUMENT_IMAGE, 88, 8, GLOBAL, CL_KERNEL_ARG_ACCESS_WRITE_ONLY, 0,
         CL_MEM_OBJECT_IMAGE1D_ARRAY, 0, "w", "image1d_array_t", NULL, 0},
        {WEFT_ARGUMENT_SAMPLER, 96, 8, PRIVATE, NONE, 0, 0, 0, "s", "sampler_t", NULL, 0},
        {WEFT_ARGUMENT_PIPE, 104, 8, GLOBAL, READ, CL_KERNEL_ARG_TYPE_PIPE, 0, 0, "q", "int", NULL,
         0},
        {WEFT_ARGUMENT_VALUE, 128, 128, PRIVATE, NONE, 0, 0, 0, "wide", "long16", NULL, 0},
    };
    EXPECT_EQ(kernel->argument_count, COUNT_OF(expected));
    EXPECT_EQ(kernel->argument_bytes, 256);
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        test_note("argument %zu", i);
        const struct weft_argument_description *actual = &kernel->arguments[i];
        EXPECT_EQ(actual->kind, expected[i].kind);
        EXPECT_EQ(actual->offset, expected[i].offset);
        EXPECT_EQ(actual->size, expected[i].size);
        EXPECT_EQ(actual->address_qualifier, expected[i].address_qualifier);
        EXPECT_EQ(actual->access_qualifier, expected[i].access_qualifier);
        EXPECT_EQ(actual->type_qualifier, expected[i].type_qualifier);
        EXPECT_EQ(actual->image_type, expected[i].image_type);
        EXPECT_EQ(actual->is_integer, expected[i].is_integer);
        EXPECT_STRING(actual->name, expected[i].name);
        EXPECT_STRING(actual->type_name, expected[i].type_name);
    }
}

TEST(attributes_are_described)
{
    const struct weft_kernel_description *kernel =
        built("kernel __attribute__((reqd_work_group_size(8, 2, 1), vec_type_hint(ushort4), "
              "work_group_size_hint(1, 2, 3), intel_reqd_sub_group_size(32))) void k() {}",
              "")
            ->kernels;
    EXPECT_STRING(kernel->attributes, "vec_type_hint(ushort4) work_group_size_hint(1,2,3) "
                                      "reqd_work_group_size(8,2,1) intel_reqd_sub_group_size(32)");
    EXPECT_ARRAY(kernel->required_local_size, ((uint32_t[]){8, 2, 1}), 3);
    EXPECT_EQ(kernel->sub_group_size, 32);
    EXPECT_CONTAINS(
        failure_log("kernel __attribute__((intel_reqd_sub_group_size(12))) void k() {}", ""),
        "the sizes are 8, 16, 32 and 64");
}

TEST(needs_count_all_that_a_kernel_reaches_and_no_more)
{
    const struct weft_binary *binary = built(
        "void say(int i) { int big[100]; printf(\"%d\", big[i]); }"
        "kernel void inner() { local float a[64]; a[0] = 1; barrier(CLK_LOCAL_MEM_FENCE); say(1); }"
        "kernel void outer() { local int b[8]; b[0] = 1; inner(); }"
        "kernel void plain() {}",
        "");
    const struct weft_kernel_description *outer = weft_binary_kernel(binary, "outer");
    EXPECT_EQ(weft_binary_kernel(binary, "inner")->local_bytes, 256);
    EXPECT_EQ(outer->local_bytes, 288);
    EXPECT_GE(outer->private_bytes, 400);
    EXPECT_EQ(outer->flags,
              WEFT_KERNEL_UNIFORM_GROUPS | WEFT_KERNEL_USES_PRINTF | WEFT_KERNEL_USES_BARRIER);
    EXPECT_EQ(weft_binary_kernel(binary, "plain")->flags, WEFT_KERNEL_UNIFORM_GROUPS);
    EXPECT_EQ(weft_binary_kernel(binary, "plain")->local_bytes, 0);
}

TEST(options_set_the_kernel_flags)
{
    const char *source = "kernel void k() {}";
    EXPECT_EQ(built(source, "-cl-std=CL3.0")->kernels->flags, 0);
    EXPECT_EQ(built(source, "-cl-std=CL3.0 -cl-uniform-work-group-size")->kernels->flags,
              WEFT_KERNEL_UNIFORM_GROUPS);
    EXPECT_EQ(built(source, "-cl-std=CL2.0 -cl-denorms-are-zero")->kernels->flags,
              WEFT_KERNEL_FLUSH_DENORMALS);
    EXPECT_EQ(built(source, "-cl-opt-disable -cl-kernel-arg-info")->flags,
              WEFT_BINARY_NO_OPTIMISING | WEFT_BINARY_ARGUMENT_INFO);
}

TEST(variables_need_an_initialiser_only_if_one_is_not_zero)
{
    const struct weft_binary *zeros =
        built("global char c; global long n[4]; kernel void k() { n[c]++; } kernel void j() {}",
              "-cl-std=CL2.0");
    EXPECT_EQ(zeros->variable_bytes, 40);
    EXPECT_EQ(zeros->hidden_kernel_count, 0);
    EXPECT_EQ(weft_binary_kernel(zeros, "k")->flags, WEFT_KERNEL_USES_VARIABLES);
    EXPECT_EQ(weft_binary_kernel(zeros, "j")->flags, 0);
    const struct weft_binary *set = built("global int n = 1; kernel void k() {}", "-cl-std=CL2.0");
    EXPECT_EQ(set->kernel_count, 1);
    EXPECT(weft_binary_hidden_kernel(set, WEFT_INITIALISER_KERNEL));
    EXPECT_CONTAINS(failure_log("global char huge[1L << 33];", "-cl-std=CL2.0"), "limit of 4 GiB");
}

TEST(a_table_that_is_only_read_stays_with_the_code)
{
    EXPECT_EQ(built("const int table[] = {1, 2}; kernel void k(global int *a) { *a = table[*a]; }",
                    "-cl-std=CL2.0")
                  ->variable_bytes,
              0);
}
