#include "tests/programs/helpers.h"

#define GROUP_INFO(type, kernel, name)                                                         \
    ({                                                                                         \
        type value_;                                                                           \
        EXPECT_CL(clGetKernelWorkGroupInfo(kernel, NULL, name, sizeof value_, &value_, NULL)); \
        value_;                                                                                \
    })

TEST(each_of_many_kernels_is_found_by_its_name)
{
    enum { COUNT = 101 };
    char *source = "";
    for (int i = 0; i < COUNT; i++)
        source =
            test_format("%skernel void k%d(int a%d) {}", source, i * 37 % COUNT, i * 37 % COUNT);
    cl_program program = test_build(source, "");
    for (int i = 0; i < COUNT; i++) {
        char name[8];
        EXPECT_CL(clGetKernelArgInfo(test_kernel_named(program, test_format("k%d", i)), 0,
                                     CL_KERNEL_ARG_NAME, sizeof name, name, NULL));
        EXPECT_STRING(name, test_format("a%d", i));
    }
    cl_int status;
    EXPECT_POINTER(clCreateKernel(program, "k101", &status), NULL);
    EXPECT_CL_ERROR(status, CL_INVALID_KERNEL_NAME);
}

TEST(kernels_are_made_by_name_or_all_at_once)
{
    cl_program program = test_build("kernel void a() {} kernel void b(int x) {} void c() {}", "");
    cl_int status;
    EXPECT(!clCreateKernel(program, "c", &status));
    EXPECT_CL_ERROR(status, CL_INVALID_KERNEL_NAME);
    EXPECT(!clCreateKernel(program, NULL, &status));
    EXPECT_CL_ERROR(status, CL_INVALID_VALUE);
    cl_kernel kernels[2];
    cl_uint count;
    EXPECT_CL(clCreateKernelsInProgram(program, 0, NULL, &count));
    EXPECT_EQ(count, 2);
    EXPECT_CL_ERROR(clCreateKernelsInProgram(program, 1, kernels, NULL), CL_INVALID_VALUE);
    EXPECT_CL(clBuildProgram(program, 0, NULL, "", NULL, NULL)); /* so none was left behind */
    EXPECT_CL(clCreateKernelsInProgram(program, 2, kernels, NULL));
    EXPECT_CL(clReleaseProgram(program));
    char name[2];
    EXPECT_CL(clGetKernelInfo(kernels[1], CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL));
    EXPECT_STRING(name, "b");
    EXPECT_CL(clGetKernelInfo(kernels[1], CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL));
    EXPECT_EQ(count, 1);
}

TEST(arguments_are_described)
{
    cl_kernel kernel = test_kernel("kernel void k(int n, global const float4 *restrict in) {}",
                                   "-cl-kernel-arg-info");
    char text[16];
    EXPECT_CL(clGetKernelArgInfo(kernel, 1, CL_KERNEL_ARG_NAME, sizeof text, text, NULL));
    EXPECT_STRING(text, "in");
    EXPECT_CL(clGetKernelArgInfo(kernel, 1, CL_KERNEL_ARG_TYPE_NAME, sizeof text, text, NULL));
    EXPECT_STRING(text, "float4*");
    cl_kernel_arg_type_qualifier qualifiers;
    EXPECT_CL(clGetKernelArgInfo(kernel, 1, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers,
                                 &qualifiers, NULL));
    EXPECT_EQ(qualifiers, CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_RESTRICT);
    EXPECT_CL_ERROR(clGetKernelArgInfo(kernel, 2, CL_KERNEL_ARG_NAME, sizeof text, text, NULL),
                    CL_INVALID_ARG_INDEX);
}

TEST(source_describes_its_arguments_unasked)
{
    cl_kernel kernel = test_kernel("kernel void k(int n) {}", "");
    char text[16];
    EXPECT_CL(clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_NAME, sizeof text, text, NULL));
    EXPECT_STRING(text, "n");
}

TEST(work_group_queries_count_local_arguments)
{
    cl_kernel kernel = test_kernel(
        SOURCE(kernel __attribute__((reqd_work_group_size(4, 2, 1))) void k(local int *given) {
            local int own[64];
            own[get_local_id(0)] = 1;
            barrier(CLK_LOCAL_MEM_FENCE);
            *given = own[*given];
        }),
        "");
    EXPECT_EQ(GROUP_INFO(cl_ulong, kernel, CL_KERNEL_LOCAL_MEM_SIZE), 256);
    EXPECT_CL(clSetKernelArg(kernel, 0, 100, NULL));
    EXPECT_EQ(GROUP_INFO(cl_ulong, kernel, CL_KERNEL_LOCAL_MEM_SIZE), 356);
    EXPECT_EQ(GROUP_INFO(size_t, kernel, CL_KERNEL_WORK_GROUP_SIZE), 8);
    size_t sizes[3];
    EXPECT_CL(clGetKernelWorkGroupInfo(kernel, test_device(), CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                       sizeof sizes, sizes, NULL));
    EXPECT_ARRAY(sizes, ((size_t[]){4, 2, 1}), 3);
    EXPECT_CL_ERROR(clGetKernelWorkGroupInfo(kernel, NULL, CL_KERNEL_GLOBAL_WORK_SIZE, sizeof sizes,
                                             sizes, NULL),
                    CL_INVALID_VALUE);
}

TEST(clone_copies_arguments_and_then_goes_its_own_way)
{
    cl_kernel original =
        test_kernel("kernel void k(global int *out, int a, int b) { *out = a * b; }", "");
    SET_ARGUMENT(original, 1, cl_int, 6);
    SET_ARGUMENT(original, 2, cl_int, 7);
    cl_int status;
    cl_kernel clone = clCloneKernel(original, &status);
    EXPECT_CL(status);
    SET_ARGUMENT(clone, 1, cl_int, 2);
    EXPECT_EQ(result_of(original), 42);
    EXPECT_CL(clReleaseKernel(original));
    EXPECT_EQ(result_of(clone), 14);
}

static size_t ask_about_sub_groups(cl_kernel kernel, cl_kernel_sub_group_info name,
                                   const size_t *input, size_t count)
{
    size_t answer;
    EXPECT_CL(clGetKernelSubGroupInfo(kernel, NULL, name, count * sizeof *input, input,
                                      sizeof answer, &answer, NULL));
    return answer;
}

TEST(sub_group_queries_follow_the_required_size)
{
    cl_kernel kernel = test_kernel(
        "__attribute__((intel_reqd_sub_group_size(8))) " STORES("get_max_sub_group_size()"),
        "-cl-std=CL3.0");
    const size_t local[] = {5, 4};
    EXPECT_EQ(result_of(kernel), 8);
    EXPECT_EQ(ask_about_sub_groups(kernel, CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, local, 2), 8);
    EXPECT_EQ(ask_about_sub_groups(kernel, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, local, 2), 3);
    EXPECT_EQ(ask_about_sub_groups(kernel, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, local, 1), 40);
    EXPECT_EQ(
        ask_about_sub_groups(kernel, CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT, &(size_t){513}, 1),
        0);
    EXPECT_EQ(ask_about_sub_groups(kernel, CL_KERNEL_MAX_NUM_SUB_GROUPS, NULL, 0), 512);
    EXPECT_EQ(ask_about_sub_groups(kernel, CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL, NULL, 0), 8);
    EXPECT_CL_ERROR(clGetKernelSubGroupInfo(kernel, NULL, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, 3,
                                            local, 0, NULL, NULL),
                    CL_INVALID_VALUE);
}

TEST(retained_programs_and_kernels_outlive_a_release_and_the_compiler)
{
    cl_program program = test_build(STORES("7"), "");
    EXPECT_CL(clRetainProgram(program));
    EXPECT_CL(clReleaseProgram(program));
    cl_kernel kernel = test_kernel_named(program, "k");
    EXPECT_CL(clRetainKernel(kernel));
    EXPECT_CL(clReleaseKernel(kernel));
    EXPECT_CL(clUnloadCompiler());
    EXPECT_EQ(result_of(kernel), 7);
}
