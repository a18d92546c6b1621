/* SPIR-V through the API. */
#include "tests/harness/opencl.h"

#include <string.h>

enum { SPIRV_EXTENSIONS = 0x12BA, SPIRV_CAPABILITIES = 0x12BB, OPERATION_RESULTS = 23 };

static void expect_success(struct test_outcome outcome)
{
    EXPECT_THAT(outcome.status == 0, "%s", outcome.err);
}

static cl_program from_file(const char *path)
{
    size_t size;
    const char *il = test_read_file(path, &size);
    cl_int status;
    cl_program program = clCreateProgramWithIL(test_context(), il, size, &status);
    EXPECT_CL(status);
    return program;
}

static cl_program assembled(const char *path, const char *version)
{
    expect_success(TEST_COMMAND("spirv-as", "--target-env", version, path, "-o", "il"));
    return from_file("il");
}

static cl_program translated(const char *source, const char *optimising)
{
    test_write_text("k.cl", source);
    /* Distributions have one release or the other, and translator 15 needs typed pointers. */
    bool is_old = test_has_program("llvm-spirv-15");
    /* Translator 19 aborts on an enqueue whose sizes LLVM has optimised. */
    const char *spared = strstr(source, "enqueue_kernel") ? "-disable-llvm-passes" : "-w";
    expect_success(TEST_COMMAND(is_old ? "clang-15" : "clang-19", "-target", "spir64",
                                "-cl-std=CL2.0", optimising, "-c", "-emit-llvm", "k.cl", "-o",
                                "k.bc", "-Xclang", is_old ? "-no-opaque-pointers" : spared));
    expect_success(TEST_COMMAND(is_old ? "llvm-spirv-15" : "llvm-spirv-19", "--spirv-ext=+all",
                                "k.bc", "-o", "il"));
    return from_file("il");
}

/* By LLVM's own SPIR-V back end. */
static cl_program compiled(const char *source, const char *optimising)
{
    test_write_text("k.cl", source);
    expect_success(TEST_COMMAND("clang-22", "--target=spirv64", "-cl-std=CL2.0", optimising, "-g",
                                "-c", "k.cl", "-o", "il"));
    return from_file("il");
}

static cl_kernel built_kernel(cl_program program, const char *name)
{
    cl_int status = clBuildProgram(program, 0, NULL, "", NULL, NULL);
    EXPECT_THAT(status == CL_SUCCESS, "%s", test_build_log(program));
    return test_kernel_named(program, name);
}

static cl_program operations(void)
{
    return assembled(test_source_path("tests/frontend/operations.spvasm"), "spv1.4");
}

static const cl_uint *run_operations(cl_program program)
{
    cl_uint *results = test_allocate(OPERATION_RESULTS * sizeof *results);
    TEST_RUN(built_kernel(program, "operations"), RANGE_1D(1, 1),
             ARG_INOUT(results, OPERATION_RESULTS * sizeof *results),
             ARG_VALUE(cl_uint, 0xffffff02), ARG_VALUE(cl_uint, 0x80000305));
    return results;
}

TEST(instructions_that_opencl_c_never_gives_are_right)
{
    const cl_uint a = 0xffffff02, b = 0x80000305;
    const cl_uint high = (uint64_t)a * b >> 32;
    const cl_uint signed_high = (cl_uint)((int64_t)(int32_t)a * (int32_t)b >> 32);
    /* clang-format off */
    const cl_uint expected[OPERATION_RESULTS] = {
        a + b, 1, b - a, 1, a * b, high, a * b, signed_high,
        0xfffff052, -1, 0xff, 57,               /* bit fields, and the count of bits */
        10 - 3 + 128, 10 - 3 - 128, UINT32_MAX, /* dot products */
        -24, 1, a + b,                          /* pointers, and the logical copy */
        7, 1, 3, 2,                             /* the constants' defaults, and 7 modulo 5 */
        a + b,
    };
    /* clang-format on */
    EXPECT_ARRAY(run_operations(operations()), expected, OPERATION_RESULTS);
}

TEST(each_work_item_has_its_own_initialised_variable)
{
    cl_program program = assembled(test_source_path("tests/frontend/variables.spvasm"), "spv1.2");
    cl_ulong results[40] = {0};
    TEST_RUN(built_kernel(program, "variables"), RANGE_1D(40, 20),
             ARG_INOUT(results, sizeof results));
    for (size_t i = 0; i < 40; i++)
        EXPECT_EQ(results[i], 140 + i);
}

TEST(translated_kernels_enqueue_blocks)
{
    const cl_queue_properties on_device[] = {CL_QUEUE_PROPERTIES,
                                             CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT |
                                                 CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE,
                                             0};
    EXPECT(clCreateCommandQueueWithProperties(test_context(), test_device(), on_device, NULL));
    const char *source =
        "kernel void k(global int *out) {"
        "    queue_t queue = get_default_queue(); clk_event_t filled; int step = 10;"
        "    size_t size[2] = {2, 2};"
        "    enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_2D(size), 0, 0, &filled,"
        "        ^{ out[get_global_linear_id()] = step * get_global_id(1) + get_global_id(0); });"
        "    enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(4, 4), 1, &filled, 0,"
        "        ^(local void *room) { local int *copy = room; int i = get_local_id(0);"
        "            copy[i] = out[i]; barrier(CLK_LOCAL_MEM_FENCE); out[i] = copy[3 - i]; }, 16u);"
        "    release_event(filled); }";
    for (int optimise = 0; optimise < 2; optimise++) {
        cl_int out[4] = {0};
        const cl_int expected[4] = {11, 10, 1, 0};
        TEST_RUN(built_kernel(translated(source, optimise ? "-O2" : "-O0"), "k"), RANGE_1D(1, 1),
                 ARG_INOUT(out, sizeof out));
        EXPECT_ARRAY(out, expected, 4);
    }
}

TEST(translated_kernels_use_sub_groups_and_atomics)
{
    const char *source =
        "__attribute__((intel_reqd_sub_group_size(8)))"
        "kernel void k(global int *out, global atomic_int *least, global atomic_float *sum) {"
        "    int i = get_sub_group_local_id(); out += 8 * i;"
        "    out[0] = sub_group_scan_inclusive_add(i);"
        "    out[1] = sub_group_rotate(i, 3);"
        "    out[2] = sub_group_shuffle_xor(i, 1);"
        "    out[3] = sub_group_ballot(i > 5).x;"
        "    out[4] = sub_group_clustered_reduce_max(i - 6, 4);"
        "    out[5] = i % 2 ? sub_group_non_uniform_reduce_min(i - 4) : 9;"
        "    out[6] = sub_group_non_uniform_all_equal(i) + 2 * sub_group_elect();"
        "    out[7] = sub_group_reduce_max((uint)(i - 1));"
        "    atomic_fetch_min(least, i - 3); atomic_fetch_add(sum, 0.5f); }";
    cl_int out[8][8] = {0}, least = 5;
    cl_float sum = 1;
    TEST_RUN(built_kernel(translated(source, "-O2"), "k"), RANGE_1D(8, 8),
             ARG_INOUT(out, sizeof out), ARG_INOUT(&least, sizeof least),
             ARG_INOUT(&sum, sizeof sum));
    for (int i = 0; i < 8; i++) {
        const cl_int expected[8] = {i * (i + 1) / 2, (i + 3) % 8,    i ^ 1,          0xc0,
                                    i < 4 ? -3 : 1,  i % 2 ? -3 : 9, i == 0 ? 2 : 0, -1};
        EXPECT_ARRAY(out[i], expected, 8);
    }
    EXPECT_EQ(least, -3);
    EXPECT(sum == 5);
}

TEST(specialisation_constants_take_effect)
{
    cl_program program = operations();
    EXPECT_CL(clSetProgramSpecializationConstant(program, 1, 4, &(cl_uint){14}));
    EXPECT_CL(clSetProgramSpecializationConstant(program, 2, 1, &(cl_uchar){0}));
    EXPECT_CL(clSetProgramSpecializationConstant(program, 3, 8, &(cl_ulong){UINT64_C(9) << 32}));
    EXPECT_CL_ERROR(clSetProgramSpecializationConstant(program, 3, 4, &(cl_uint){0}),
                    CL_INVALID_VALUE);
    EXPECT_CL_ERROR(clSetProgramSpecializationConstant(program, 4, 4, &(cl_uint){0}),
                    CL_INVALID_SPEC_ID);
    EXPECT_ARRAY(run_operations(program) + 18, ((cl_uint[]){14, 0, 9, 4}), 4);
}

TEST(translated_kernels_run_optimised_or_not)
{
    const char *source =
        "typedef struct { char c; int n; } pair; global int bias = 100;"
        "__attribute__((noinline)) kernel void inner(global int *a, pair p) { a[get_global_id(0)] "
        "+= p.n + bias; }"
        "kernel void outer(global int *a, pair p, local int *l, global int *count) {"
        "  l[get_local_id(0)] = a[get_global_id(0)]; barrier(CLK_LOCAL_MEM_FENCE);"
        "  a[get_global_id(0)] = l[7 - get_local_id(0)] + (int)fmax(1.0f, p.c);"
        "  atomic_inc(count); inner(a, p); }";
    const char *levels[] = {"-O0", "-O2"};
    for (size_t round = 0; round < 2 * COUNT_OF(levels); round++) {
        cl_int values[16], count[1] = {0};
        for (int i = 0; i < 16; i++)
            values[i] = i;
        const cl_int pair[2] = {2, 30};
        cl_program program = (round % 2 ? compiled : translated)(source, levels[round / 2]);
        TEST_RUN(built_kernel(program, "outer"), RANGE_1D(16, 8), ARG_ARRAY(values),
                 {.size = sizeof pair, .value = pair}, ARG_LOCAL(32), ARG_ARRAY(count));
        TEST_RUN(test_kernel_named(program, "inner"), RANGE_1D(16, 8), ARG_ARRAY(values),
                 {.size = sizeof pair, .value = pair});
        for (int i = 0; i < 16; i++)
            EXPECT_EQ(values[i], (i ^ 7) + 2 + 2 * 130);
        EXPECT_EQ(count[0], 16);
    }
}

TEST(clangs_invalid_instructions_mean_what_the_source_says)
{
    cl_program program = compiled("kernel void k(global int *out, long x) {"
                                  "  int2 v = vload2(0, out);"
                                  "  out[0] = any(v); out[1] = all(v); out[2] = (uchar)x; }",
                                  "-O0");
    cl_int out[3] = {-2, 1, 0};
    TEST_RUN(built_kernel(program, "k"), RANGE_1D(1, 1), ARG_ARRAY(out),
             ARG_VALUE(cl_long, 0x5500001234));
    EXPECT_ARRAY(out, ((cl_int[]){1, 0, 0x34}), 3);
}

TEST(translated_kernels_reverse_bits)
{
    cl_program program =
        translated("kernel void k(global uint *x) { *x = __builtin_bitreverse32(*x); }", "-O2");
    cl_uint x[1] = {0x1e};
    TEST_RUN(built_kernel(program, "k"), RANGE_1D(1, 1), ARG_ARRAY(x));
    EXPECT_EQ(x[0], 0x78000000);
}

TEST(vectors_may_be_long_and_integers_short)
{
    cl_program program = assembled(test_source_path("tests/frontend/odd_sizes.spvasm"), "spv1.2");
    cl_uchar rows[19][128];
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        memset(rows[i], (int)(0xa0 + i), sizeof rows[i]);
    TEST_RUN(built_kernel(program, "k"), RANGE_1D(19, 19), ARG_INOUT(rows, sizeof rows));
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        EXPECT_EQ(rows[i][0], i % 16);
        EXPECT_EQ(rows[i][1], 0xa0 + i);
    }
}

TEST(translated_kernels_sample_images)
{
    cl_program program = translated("typedef sampler_t filter; constant sampler_t edge = "
                                    "CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;"
                                    "kernel void k(read_only image2d_t image, filter s, global "
                                    "uint *out) { int x = get_global_id(0);"
                                    "  out[x] = read_imageui(image, edge, (int2)(x, 0)).x + 10 * "
                                    "read_imageui(image, s, (int2)(x, 0)).y; }",
                                    "-O2");
    cl_uchar pixels[] = {1, 2, 0, 0, 3, 4, 0, 0};
    cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
    cl_mem image =
        clCreateImage2D(test_context(), CL_MEM_COPY_HOST_PTR, &format, 2, 1, 0, pixels, NULL);
    cl_sampler border =
        clCreateSampler(test_context(), CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, NULL);
    cl_uint out[3] = {0};
    TEST_RUN(built_kernel(program, "k"), RANGE_1D(3, 0), ARG_VALUE(cl_mem, image),
             ARG_VALUE(cl_sampler, border), ARG_ARRAY(out));
    EXPECT_ARRAY(out, ((cl_uint[]){21, 43, 3}), 3);
}

TEST(instructions_reach_the_levels_of_a_mipmap)
{
    cl_program program = assembled(test_source_path("tests/frontend/mipmaps.spvasm"), "spv1.2");
    const cl_image_desc desc = {CL_MEM_OBJECT_IMAGE2D, 8, 2, .num_mip_levels = 3};
    cl_mem image = clCreateImage(test_context(), 0, &(cl_image_format){CL_R, CL_SIGNED_INT16},
                                 &desc, NULL, NULL);
    cl_sampler sampler =
        clCreateSampler(test_context(), CL_TRUE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, NULL);
    cl_kernel write = built_kernel(program, "write");
    for (cl_int level = 0; level < 3; level++)
        TEST_RUN(write, RANGE_1D(1, 0), ARG_VALUE(cl_mem, image), ARG_VALUE(cl_int, level),
                 ARG_VALUE(cl_int, -10 - level));
    cl_int out[8] = {0};
    TEST_RUN(test_kernel_named(program, "read"), RANGE_1D(1, 0), ARG_VALUE(cl_mem, image),
             ARG_VALUE(cl_sampler, sampler), ARG_ARRAY(out));
    EXPECT_ARRAY(out, ((cl_int[]){-11, -12, -12, -10, 2, 1, 3, 0}), 8);
}

TEST(translated_kernels_use_levels_of_detail)
{
    cl_program program = translated(
        "kernel void fill(write_only image2d_t image, int level) {"
        "  write_imagei(image, (int2)0, level, (int4)(-5 - get_image_num_mip_levels(image))); }"
        "kernel void k(read_only image2d_t image, sampler_t s, float level, global int *out) {"
        "  out[0] = read_imagei(image, s, (float2)0.1f, level).x;"
        "  out[1] = read_imagei(image, s, (float2)0.1f, (float2)(1, 0), (float2)0).x; }",
        "-O2");
    cl_image_format format = {CL_RGBA, CL_SIGNED_INT8};
    cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, 4, 4, .num_mip_levels = 3};
    cl_mem image = clCreateImage(test_context(), 0, &format, &shape, NULL, NULL);
    cl_sampler sampler =
        clCreateSampler(test_context(), CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, NULL);
    TEST_RUN(built_kernel(program, "fill"), RANGE_1D(1, 1), ARG_VALUE(cl_mem, image),
             ARG_VALUE(cl_int, 2));
    cl_int out[2] = {0};
    TEST_RUN(test_kernel_named(program, "k"), RANGE_1D(1, 1), ARG_VALUE(cl_mem, image),
             ARG_VALUE(cl_sampler, sampler), ARG_VALUE(cl_float, 2), ARG_ARRAY(out));
    EXPECT_ARRAY(out, ((cl_int[]){-8, -8}), 2);
}

TEST(a_module_calls_through_pointers_and_shares_a_variable_with_the_host)
{
    cl_int (*write_variable)(cl_command_queue, cl_program, const char *, cl_bool, size_t, size_t,
                             const void *, cl_uint, const cl_event *, cl_event *) =
        clGetExtensionFunctionAddressForPlatform(test_platform(),
                                                 "clEnqueueWriteGlobalVariableINTEL");
    cl_program program = assembled(test_source_path("tests/frontend/cpp.spvasm"), "spv1.4");
    cl_kernel kernel =
        built_kernel(program, "_ZTSZZ4mainENKUlRN4sycl3_V17handlerEE_clES2_EUlNS0_2idILi1EEEE0_");
    EXPECT_CL(write_variable(test_queue(), program, "bias", CL_TRUE, 4, 0, &(cl_int){500}, 0, NULL,
                             NULL));
    cl_int out[3] = {7, 7, 7};
    TEST_RUN(kernel, RANGE_1D(3, 0), ARG_ARRAY(out));
    EXPECT_ARRAY(out, ((cl_int[]){1014, 1049, 1000}), 3);
}

TEST(spirv_links_with_source)
{
    cl_program objects[] = {
        translated("int half_of(int); kernel void k(global int *a) { *a = half_of(*a); }", "-O2"),
        test_program("int half_of(int x) { return x / 2; }"),
    };
    for (size_t i = 0; i < COUNT_OF(objects); i++)
        EXPECT_CL(clCompileProgram(objects[i], 0, NULL, "", 0, NULL, NULL, NULL, NULL));
    cl_int status, value[1] = {84};
    cl_program program =
        clLinkProgram(test_context(), 0, NULL, "", 2, objects, NULL, NULL, &status);
    EXPECT_CL(status);
    TEST_RUN(test_kernel_named(program, "k"), RANGE_1D(1, 0), ARG_ARRAY(value));
    EXPECT_EQ(value[0], 42);
}

static const char *failure_of(const char *model, const char *rest, const char *version)
{
    test_write_text("text", test_format("OpCapability Addresses\nOpCapability Kernel\n"
                                        "OpMemoryModel %s OpenCL\n%s",
                                        model, rest));
    cl_program program = assembled("text", version);
    EXPECT_CL_ERROR(clBuildProgram(program, 0, NULL, "", NULL, NULL), CL_BUILD_PROGRAM_FAILURE);
    return test_build_log(program);
}

TEST(bad_modules_get_an_error_and_a_log)
{
    EXPECT_CONTAINS(failure_of("Physical32", "", "spv1.0"), "not Physical64");
    EXPECT_CONTAINS(failure_of("Physical64", "OpCapability Geometry\n", "spv1.6"),
                    "the capability Geometry is not supported");
    EXPECT_EQ(run_operations(operations())[1], 1);
}

static void *device_info(cl_device_info name, size_t *size)
{
    EXPECT_CL(clGetDeviceInfo(test_device(), name, 0, NULL, size));
    void *value = test_allocate(*size + 1);
    EXPECT_CL(clGetDeviceInfo(test_device(), name, *size, value, NULL));
    return value;
}

TEST(spirv_queries_list_each_capability_once)
{
    size_t size, kernels = 0, groups = 0, enqueues = 0, assumes = 0;
    const cl_uint *capabilities = device_info(SPIRV_CAPABILITIES, &size);
    for (size_t i = 0; i < size / sizeof *capabilities; i++) {
        kernels += capabilities[i] == 6;
        groups += capabilities[i] == 18;
        enqueues += capabilities[i] == 19;
    }
    const char *const *extensions = device_info(SPIRV_EXTENSIONS, &size);
    for (size_t i = 0; i < size / sizeof *extensions; i++)
        assumes += strcmp(extensions[i], "SPV_KHR_expect_assume") == 0;
    EXPECT_EQ(kernels, 1);
    EXPECT_EQ(groups, 1);
    EXPECT_EQ(enqueues, 1);
    EXPECT_EQ(assumes, 1);
}

TEST(a_module_enqueues_blocks)
{
    static const char source[] =
        "kernel void k(global int *out, queue_t queue) {"
        "    int base = out[0];"
        "    clk_event_t filled;"
        "    size_t size[2] = {2, 2};"
        "    void (^fill)(void) = ^{ out[get_global_linear_id()] = base + get_global_id(1); };"
        "    enqueue_kernel(queue, 0, ndrange_2D(size), 0, NULL, &filled, fill);"
        "    enqueue_kernel(queue, 0, ndrange_1D(4, 4), 1, &filled, NULL, ^(local void *memory) {"
        "        local int *copy = memory;"
        "        copy[get_local_id(0)] = out[get_local_id(0)];"
        "        barrier(CLK_LOCAL_MEM_FENCE);"
        "        out[get_local_id(0)] = copy[3 - get_local_id(0)];"
        "    }, 16u);"
        "    release_event(filled);"
        "    out[4] = get_kernel_work_group_size(fill) > 0;"
        "}";
    const cl_queue_properties on_device[] = {
        CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
    cl_command_queue queue =
        clCreateCommandQueueWithProperties(test_context(), test_device(), on_device, NULL);
    static const char *const levels[] = {"-O0", "-O2"};
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        test_note("%s", levels[i]);
        cl_program program = translated(source, levels[i]);
        cl_int out[5] = {5};
        TEST_RUN(built_kernel(program, "k"), RANGE_1D(1, 1), ARG_ARRAY(out),
                 ARG_VALUE(cl_command_queue, queue));
        EXPECT_ARRAY(out, ((cl_int[]){6, 6, 5, 5, 1}), 5);
        char names[64];
        EXPECT_CL(clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, sizeof names, names, NULL));
        EXPECT_STRING(names, "k");
    }
}

TEST(a_module_may_declare_all_that_is_reported_and_add_halves_atomically)
{
    cl_uint capabilities[128];
    const char *extensions[32], *text = "";
    size_t size;
    EXPECT_CL(clGetDeviceInfo(test_device(), SPIRV_CAPABILITIES, sizeof capabilities, capabilities,
                              &size));
    for (size_t i = 0; i < size / sizeof *capabilities; i++)
        text = test_format("%sOpCapability !%u\n", text, capabilities[i]);
    EXPECT_CL(clGetDeviceInfo(test_device(), SPIRV_EXTENSIONS, sizeof extensions,
                              (void *)extensions, &size));
    for (size_t i = 0; i < size / sizeof *extensions; i++)
        text = test_format("%sOpExtension \"%s\"\n", text, extensions[i]);
    const char *rest =
        "OpMemoryModel Physical64 OpenCL\n OpEntryPoint Kernel %k \"k\"\n"
        "%void = OpTypeVoid\n %half = OpTypeFloat 16\n %int = OpTypeInt 32 0\n"
        "%pointer = OpTypePointer CrossWorkgroup %half\n"
        "%type = OpTypeFunction %void %pointer\n %step = OpConstant %half 1.5\n"
        "%device = OpConstant %int 1\n %relaxed = OpConstant %int 0\n"
        "%k = OpFunction %void None %type\n %sum = OpFunctionParameter %pointer\n"
        "%start = OpLabel\n %old = OpAtomicFAddEXT %half %sum %device %relaxed %step\n"
        "OpReturn\n OpFunctionEnd\n";
    test_write_text("k.spvasm", test_format("%s%s", text, rest));
    cl_half sum[1] = {0};
    TEST_RUN(built_kernel(assembled("k.spvasm", "spv1.4"), "k"), RANGE_1D(64, 16), ARG_ARRAY(sum));
    EXPECT_EQ(sum[0], 0x5600); /* 96 */
}
