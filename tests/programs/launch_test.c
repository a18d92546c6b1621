#include "tests/programs/helpers.h"

#include <fenv.h>
#include <math.h>
#include <pthread.h>

/* Each work-item adds a digest of all that it is told, so one that runs twice shows too. */
static const char digest_source[] = SOURCE(kernel void k(global uint *out) {
    uint digest = get_work_dim();
    for (uint axis = 0; axis < 3; axis++) {
        uint told[] = {get_global_id(axis),   get_local_id(axis),     get_group_id(axis),
                       get_local_size(axis),  get_num_groups(axis),   get_enqueued_local_size(axis),
                       get_global_size(axis), get_global_offset(axis)};
        for (int i = 0; i < 8; i++)
            digest = digest * 31 + told[i];
    }
    out[get_global_linear_id()] += digest;
});

static cl_uint expected_digest(struct test_range range, size_t linear_id)
{
    cl_uint digest = range.dimensions;
    for (cl_uint axis = 0; axis < 3; axis++) {
        bool used = axis < range.dimensions;
        size_t global = used ? range.global[axis] : 1;
        size_t local = used ? range.local[axis] : 1;
        size_t offset = used ? range.offset[axis] : 0;
        size_t id = linear_id % global;
        size_t left = global - id / local * local;
        size_t told[] = {id + offset,
                         id % local,
                         id / local,
                         left < local ? left : local,
                         (global + local - 1) / local,
                         local,
                         global,
                         offset};
        for (size_t i = 0; i < COUNT_OF(told); i++)
            digest = digest * 31 + (cl_uint)told[i];
        linear_id /= global;
    }
    return digest;
}

static void check_random_ranges(int rounds)
{
    static const size_t extents[] = {0, 3000, 70, 14};
    cl_kernel kernel = test_kernel(digest_source, "-cl-std=CL3.0");
    uint64_t random = 11;
    for (int round = 0; round < rounds; round++) {
        struct test_range range = {.dimensions = 1 + round % 3};
        size_t items = 1;
        for (cl_uint axis = 0; axis < range.dimensions; axis++) {
            items *= range.global[axis] = 1 + test_random(&random) % extents[range.dimensions];
            range.local[axis] = 1 + test_random(&random) % (axis ? 5 : 40);
            range.offset[axis] = round % 2 ? test_random(&random) >> (round % 4 == 1 ? 50 : 20) : 0;
        }
        test_note("round %d", round);
        cl_uint *results = test_allocate(items * sizeof *results);
        TEST_RUN(kernel, range, ARG_INOUT(results, items * sizeof *results));
        for (size_t i = 0; i < items; i++)
            EXPECT_EQ(results[i], expected_digest(range, i));
    }
}

TEST(every_work_item_runs_once, .settings = "WEFT_THREADS=5")
{
    check_random_ranges(150);
}

TEST(specialised_variants_run_the_same_work_items, .settings = "WEFT_SPECIALISE=always")
{
    check_random_ranges(6);
}

TEST(bad_ranges_are_refused)
{
    cl_kernel kernel = test_kernel("kernel void k() {}", "");
    const struct {
        struct test_range range;
        cl_int code;
    } cases[] = {
        {{.dimensions = 0}, CL_INVALID_WORK_DIMENSION},
        {{.dimensions = 4}, CL_INVALID_WORK_DIMENSION},
        {RANGE_1D(10, 3), CL_INVALID_WORK_GROUP_SIZE},
        {RANGE_2D(8, 8, 4, 0), CL_INVALID_WORK_GROUP_SIZE},
        {RANGE_2D(4096, 4096, 4096, 2), CL_INVALID_WORK_GROUP_SIZE},
        {RANGE_1D(1 << 20, 1 << 20), CL_INVALID_WORK_ITEM_SIZE},
        {RANGE_2D(SIZE_MAX, 2, 0, 0), CL_INVALID_GLOBAL_WORK_SIZE},
        {{1, {2}, {0}, {SIZE_MAX - 1}}, CL_INVALID_GLOBAL_OFFSET},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_note("case %zu", i);
        EXPECT_EQ(try_enqueue(kernel, cases[i].range), cases[i].code);
    }
    EXPECT_CL_ERROR(try_enqueue((cl_kernel)test_queue(), RANGE_1D(1, 1)), CL_INVALID_KERNEL);
    kernel = test_kernel("kernel void k() {}", "-cl-std=CL3.0 -cl-uniform-work-group-size");
    EXPECT_CL_ERROR(try_enqueue(kernel, RANGE_1D(10, 3)), CL_INVALID_WORK_GROUP_SIZE);
}

TEST(too_much_local_memory_is_refused)
{
    cl_kernel kernel = test_kernel("kernel void k(local int *a, local int *b) {}", "");
    static const size_t sizes[] = {200 << 10, SIZE_MAX / 2 + 1, SIZE_MAX};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        EXPECT_CL(clSetKernelArg(kernel, 0, sizes[i], NULL));
        EXPECT_CL(clSetKernelArg(kernel, 1, sizes[i], NULL));
        EXPECT_CL_ERROR(try_enqueue(kernel, RANGE_1D(1, 1)), CL_OUT_OF_RESOURCES);
    }
}

TEST(empty_range_runs_nothing)
{
    cl_kernel kernel = test_kernel(STORES("1"), "");
    cl_int result[1] = {0};
    TEST_RUN(kernel, RANGE_2D(4, 0, 0, 0), ARG_ARRAY(result));
    TEST_RUN(kernel, RANGE_1D(0, 8), ARG_ARRAY(result));
    EXPECT_EQ(result[0], 0);
}

TEST(required_local_size_is_used_and_enforced)
{
    cl_kernel kernel = test_kernel(
        "__attribute__((reqd_work_group_size(3, 1, 1)))" STORES("get_local_size(0)"), "");
    cl_int results[6];
    TEST_RUN(kernel, RANGE_1D(6, 0), ARG_ARRAY(results));
    EXPECT_EQ(results[5], 3);
    SET_ARGUMENT(kernel, 0, cl_mem, test_buffer(sizeof results, NULL));
    EXPECT_CL_ERROR(try_enqueue(kernel, RANGE_1D(6, 2)), CL_INVALID_WORK_GROUP_SIZE);
    EXPECT_CL_ERROR(try_enqueue(kernel, RANGE_1D(4, 0)), CL_INVALID_WORK_GROUP_SIZE);
    EXPECT_CL_ERROR(clEnqueueTask(test_queue(), kernel, 0, NULL, NULL), CL_INVALID_WORK_GROUP_SIZE);
}

TEST(suggested_local_size_is_the_one_used)
{
    clGetKernelSuggestedLocalWorkSizeKHR_fn suggest = clGetExtensionFunctionAddressForPlatform(
        test_platform(), "clGetKernelSuggestedLocalWorkSizeKHR");
    cl_kernel kernel =
        test_kernel(SOURCE(kernel void k(global ulong * out) {
                        if (get_global_id(0) + get_global_id(1) == 0)
                            vstore2((ulong2)(get_local_size(0), get_local_size(1)), 0, out);
                    }),
                    "");
    struct test_range range = RANGE_2D(360, 84, 0, 0);
    size_t used[2];
    size_t suggested[2];
    TEST_RUN(kernel, range, ARG_ARRAY(used));
    SET_ARGUMENT(kernel, 0, cl_mem, NULL);
    EXPECT_CL(suggest(test_queue(), kernel, 2, NULL, range.global, suggested));
    EXPECT_ARRAY(suggested, used, 2);
    EXPECT_CL_ERROR(suggest(test_queue(), kernel, 2, NULL, NULL, suggested),
                    CL_INVALID_GLOBAL_WORK_SIZE);
    const cl_queue_properties on_device[] = {
        CL_QUEUE_PROPERTIES, CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, 0};
    cl_command_queue queue =
        clCreateCommandQueueWithProperties(test_context(), test_device(), on_device, NULL);
    EXPECT(queue != NULL);
    EXPECT_CL_ERROR(suggest(queue, kernel, 2, NULL, range.global, suggested),
                    CL_INVALID_COMMAND_QUEUE);
}

TEST(kernels_have_their_own_arithmetic_state)
{
    cl_kernel kernel =
        test_kernel("kernel void k(global float *v) { v[0] += 0x1p-30f; v[1] = 1 / v[1]; }", "");
    for (int round = 0; round < 3; round++) {
        cl_float values[] = {1, 0};
        fesetround(FE_UPWARD);
        feclearexcept(FE_ALL_EXCEPT);
        test_trap_division_by_zero();
        TEST_RUN(kernel, RANGE_1D(1, 1), ARG_ARRAY(values));
        EXPECT_EQ(fetestexcept(FE_DIVBYZERO), 0);
        EXPECT_EQ(fegetround(), FE_UPWARD);
        EXPECT_NEAR(values[0], 1, 0);
    }
}

static void expect_tiny_results(const char *options, cl_float product, cl_float quotient)
{
    enum { PAIRS = 64 };
    cl_kernel kernel = test_kernel(SOURCE(kernel void k(global float *v) {
                                       v[get_global_id(0)] *= v[get_global_id(0) + 128];
                                   }),
                                   options);
    cl_float values[4 * PAIRS], expected[2 * PAIRS];
    for (int i = 0; i < 2 * PAIRS; i++) {
        values[i] = i % 2 ? 0x1p-120f : 0x1p-140f;
        values[2 * PAIRS + i] = i % 2 ? 0x1p-20f : 0x1p20f;
        expected[i] = i % 2 ? quotient : product;
    }
    TEST_RUN(kernel, RANGE_1D(2 * PAIRS, 0), ARG_ARRAY(values));
    EXPECT_ARRAY(values, expected, 2 * PAIRS);
}

TEST(denormals_are_flushed_only_on_request)
{
    expect_tiny_results("-cl-denorms-are-zero", 0, 0);
    expect_tiny_results("", 0x1p-120f, 0x1p-140f);
    expect_tiny_results("-cl-fast-relaxed-math", 0x1p-120f, 0x1p-140f);
    volatile float tiny = 0x1p-140f; /* this thread ran the kernels */
    EXPECT_NEAR(tiny * 0x1p20f, 0x1p-120f, 0);
}

TEST(a_denormal_is_taken_apart_as_itself_or_as_zero)
{
    cl_kernel kernel = test_kernel(SOURCE(kernel void k(global float *v) {
                                       int exponent;
                                       float x = v[0], rebuilt = frexp(x, &exponent);
                                       v[0] = ldexp(rebuilt, exponent + 140);
                                       v[1] = logb(x);
                                   }),
                                   "-cl-denorms-are-zero");
    cl_float values[2] = {-0x1.8p-140f};
    TEST_RUN(kernel, RANGE_1D(1, 1), ARG_ARRAY(values));
    EXPECT_THAT(values[0] == -1.5f || values[0] == 0, "frexp gives %a", values[0]);
    EXPECT_THAT(values[1] == -140 || values[1] == -INFINITY, "logb gives %a", values[1]);
}

static void *run_large_kernel(void *kernel)
{
    cl_int results[4] = {1, 2, 3, 700000};
    TEST_RUN(kernel, RANGE_1D(4, 2), ARG_ARRAY(results));
    EXPECT_ARRAY(results, ((cl_int[]){3, 7, 11, 2100003}), 4);
    return NULL;
}

TEST(large_private_array_runs_from_a_small_stack)
{
    cl_kernel kernel = test_kernel(SOURCE(kernel void k(global int *out) {
                                       int id = get_global_id(0);
                                       int large[1 << 20];
                                       for (int i = 0; i < 1 << 20; i++)
                                           large[i] = 3 * i + id;
                                       out[id] = large[out[id]];
                                   }),
                                   "");
    test_queue();
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    EXPECT_EQ(pthread_attr_setstacksize(&attributes, 128 << 10), 0);
    pthread_t thread;
    EXPECT_EQ(pthread_create(&thread, &attributes, run_large_kernel, kernel), 0);
    pthread_join(thread, NULL);
}

TEST(queued_first_launches_all_get_their_code)
{
    enum { KERNELS = 6 };
    char *source = test_format("%s", "");
    for (int i = 0; i < KERNELS; i++)
        source =
            test_format("%s kernel void k%d(global int *v) { *v = *v * 10 + %d; }", source, i, i);
    cl_program program = test_build(source, "");
    cl_mem buffer = test_buffer(4, &(cl_int){9});
    for (int i = 0; i < KERNELS; i++) {
        cl_kernel kernel = test_kernel_named(program, test_format("k%d", i));
        SET_ARGUMENT(kernel, 0, cl_mem, buffer);
        EXPECT_CL(try_enqueue(kernel, RANGE_1D(1, 1)));
        EXPECT_CL(clReleaseKernel(kernel));
    }
    EXPECT_CL(clReleaseProgram(program));
    cl_int result;
    test_read(buffer, &result, sizeof result);
    EXPECT_EQ(result, 9012345);
}
