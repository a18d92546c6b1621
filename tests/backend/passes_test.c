/* What the compiler's stages make of small kernels, for a fixed target. */
#include "tests/harness/opencl.h"

#include <stdio.h>
#include <string.h>

#define AVX2 "+sse2,+sse4.2,+avx,+avx2,+fma"
#define AVX512 AVX2 ",+avx512f,+avx512bw,+avx512vl,+avx512dq"
#define GENERAL "3"
#define HOT "31"

struct variant {
    const char *flags, *local, *stage, *features, *triple, *tuning, *global, *options;
};

/* The IR after a stage, if one is named, and then the report. The IR is verified throughout. */
static char *compile(const char *source, struct variant v)
{
    test_write_text("k.cl", source);
    struct test_outcome outcome = TEST_COMMAND(
        test_build_path("compiler/weft-compiler"), "--source", "k.cl", "--kernel", "k", "--report",
        "--triple", v.triple ? v.triple : "x86_64-unknown-linux-gnu", "--features",
        v.features ? v.features : AVX2, "--flags", v.flags, "--local", v.local ? v.local : "0,0,0",
        "--global", v.global ? v.global : "0,0,0", "--tuning", v.tuning ? v.tuning : "generic",
        "--options", v.options ? v.options : "", "--dump",
        test_format("verify,%s", v.stage ? v.stage : ""));
    EXPECT_THAT(outcome.status == 0, "the compiler failed: %s", outcome.err);
    return outcome.out;
}

#define COMPILE(source, ...) compile(source, (struct variant){.flags = __VA_ARGS__})

static size_t count_of(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static const char guarded_add[] = SOURCE(kernel void k(global float *a, global float *b, int n) {
    int i = get_global_id(0);
    if (i < n)
        a[i] += b[i];
});

TEST(an_int_index_gives_contiguous_access)
{
    char *code = COMPILE(guarded_add, GENERAL, .stage = "tidy");
    EXPECT_CONTAINS(code, "fadd <8 x float>");
    EXPECT_LACKS(code, "gather");
    EXPECT_LACKS(code, "scatter");
}

TEST(each_instruction_set_gets_its_own_width)
{
    EXPECT_CONTAINS(COMPILE(guarded_add, GENERAL, .features = "+sse2"), "tile of 4 x 1");
    EXPECT_CONTAINS(
        COMPILE(guarded_add, GENERAL, .features = "+neon", .triple = "aarch64-unknown-linux-gnu"),
        "tile of 4 x 1");
    char *wide = COMPILE(guarded_add, GENERAL, .stage = "assembly", .features = AVX512);
    EXPECT_CONTAINS(wide, "tile of 16 x 1");
    EXPECT_CONTAINS(wide, "zmm");
    EXPECT_CONTAINS(wide, "k1}");
}

TEST(a_hot_guard_leaves_an_unmasked_tile)
{
    EXPECT_CONTAINS(COMPILE(guarded_add, HOT, "256,1,1", "tidy"), "store <32 x float>");
}

TEST(an_index_that_may_wrap_is_tested_before_it_is_trusted)
{
    char *code = COMPILE(SOURCE(kernel void k(global int *a, global int *b) {
                             b[get_global_id(0)] = a[(uchar)get_global_id(0)];
                         }),
                         GENERAL, .stage = "tidy");
    EXPECT_CONTAINS(code, "llvm.masked.gather");
    EXPECT_CONTAINS(code, "load <8 x i32>");
}

TEST(a_uniform_loop_keeps_its_scalar_counter_and_loads)
{
    char *code = COMPILE(SOURCE(kernel void k(global float *a, global float *w, int n) {
                             float sum = 0;
                             for (int j = 0; j < n; j++)
                                 sum += w[j] * a[get_global_id(0) + j];
                             a[get_global_id(0)] = sum;
                         }),
                         GENERAL, .stage = "tidy");
    EXPECT_CONTAINS(code, "load float");
    EXPECT_LACKS(code, "phi <8 x i32>");
}

static const char matrix_product[] =
    SOURCE(kernel void k(global float *a, global float *b, global float *c, int n) {
        int row = get_global_id(ROW_AXIS), column = get_global_id(1 - ROW_AXIS);
        float sum = 0;
        for (int j = 0; j < n; j++)
            sum += a[row * n + j] * b[j * n + column];
        c[row * n + column] = sum;
    });

TEST(a_matrix_product_gets_rows_whichever_axis_is_the_row)
{
    for (int row_axis = 0; row_axis < 2; row_axis++) {
        char *report = COMPILE(test_format("#define ROW_AXIS %d\n%s", row_axis, matrix_product),
                               HOT, "16,16,1");
        EXPECT_CONTAINS(report, "tile of 16 x 4");
        EXPECT_LACKS(report, "gather");
        EXPECT_EQ(strstr(report, "lanes lie along y") != NULL, row_axis == 0);
    }
}

TEST(a_sparse_row_runs_one_item_at_a_time)
{
    EXPECT_CONTAINS(
        COMPILE(SOURCE(kernel void k(global int *start, global int *column, global float *a,
                                     global float *x, global float *y) {
                    int row = get_global_id(0);
                    float sum = 0;
                    for (int j = start[row]; j < start[row + 1]; j++)
                        sum += a[j] * x[column[j]];
                    y[row] = sum;
                }),
                HOT, "64,1,1"),
        "tile of 1 x 1");
}

TEST(vector_types_that_fill_a_register_stay_whole)
{
    static const char source[] = SOURCE(kernel void k(global uint8 * a) {
        uint8 x = a[get_global_id(0)];
        a[get_global_id(0)] = (x * x + 3) ^ x >> 5;
    });
    EXPECT_CONTAINS(COMPILE(source, HOT, "64,1,1"), "tile of 1 x 1");
}

static char *chain_kernel(const char *body)
{
    return test_format("#define STEP x = mad(y, x, y); y = mad(x, y, x);\n"
                       "#define STEPS STEP STEP STEP STEP STEP STEP STEP STEP\n"
                       "kernel void k(global float16 *in, global float *out, float a, int n) {%s}",
                       body);
}

TEST(whole_vectors_in_one_long_chain_run_side_by_side)
{
    char *source = chain_kernel("float16 x = a, y = in[get_global_id(0)]; STEPS STEPS STEPS "
                                "in[get_global_id(0)] = y;");
    EXPECT_CONTAINS(COMPILE(source, HOT, "64,1,1", .features = AVX512), "tile of 8 x 1");
}

TEST(vectors_that_stay_in_registers_are_split_and_not_doubled)
{
    char *source = chain_kernel(
        "float16 x = a + (float16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);"
        "float16 y = get_global_id(0); for (int i = 0; i < n; i++) { STEPS }"
        "float4 sum = y.s0123 + y.s4567 + y.s89ab + y.scdef; out[get_global_id(0)] = dot(sum, 1);");
    EXPECT_CONTAINS(COMPILE(source, HOT, "64,1,1", .features = AVX512), "tile of 16 x 1");
    EXPECT_CONTAINS(COMPILE(source, HOT, "64,1,1"), "tile of 4 x 1");
}

TEST(independent_chains_in_a_loop_keep_their_order)
{
    char *code = COMPILE(SOURCE(kernel void k(global int *a, int n) {
                             int x = a[get_global_id(0)], y = x >> 9;
                             for (int i = 0; i < n; i++) {
                                 x *= 101;
                                 y *= 103;
                                 x ^= 105;
                                 y ^= 107;
                             }
                             a[get_global_id(0)] = x + y;
                         }),
                         GENERAL, .stage = "simplify");
    for (int factor = 101; factor < 107; factor += 2) {
        const char *step = strstr(code, test_format(", %d,", factor));
        EXPECT_THAT(step && strstr(step, test_format(", %d,", factor + 2)), "%s", code);
    }
}

TEST(a_function_of_three_bits_is_one_instruction)
{
    char *code = COMPILE(SOURCE(kernel void k(global uint * a, global uint * b, global uint * c) {
                             int i = get_global_id(0);
                             a[i] = bitselect(a[i], b[i], a[i] ^ c[i]);
                         }),
                         GENERAL, .stage = "assembly", .features = AVX512);
    EXPECT_CONTAINS(code, "vpternlogd\t$232");
    EXPECT_LACKS(code, "vpxor");
}

TEST(high_halves_of_long_products_stay_in_vectors)
{
    static const char source[] = SOURCE(kernel void k(global ulong * a, ulong m) {
        ulong x = a[get_global_id(0)];
        for (int i = 0; i < 99; i++)
            x ^= mul_hi(x, x) + mul_hi(x, m) + mul_hi(x, 0xd2e7470ee14c6c93) + x % 1000003;
        a[get_global_id(0)] = x;
    });
    char *code = COMPILE(source, HOT, "64,1,1", "fit", .features = AVX512);
    EXPECT_CONTAINS(code, "x i64>");
    EXPECT_LACKS(code, "x i128>");
    EXPECT_LACKS(code, "urem <");
}

TEST(less_than_a_register_stays_whole_if_it_only_passes_through)
{
    static const char source[] = SOURCE(kernel void k(global T * a, global T * b) {
        a[get_global_id(0)] += b[get_global_id(0)] * b[0];
    });
    for (int i = 0; i < 2; i++) {
        char *typed = test_format("#define T %s\n%s", i ? "float8" : "uchar16", source);
        EXPECT_CONTAINS(COMPILE(typed, HOT, "64,1,1", .features = AVX512), "tile of 1 x 1");
    }
}

TEST(local_memory_needs_no_masked_access)
{
    char *code = COMPILE(SOURCE(kernel void k(global int *a) {
                             local int t[64];
                             int i = get_local_id(0), x = a[i];
                             if (x > 3)
                                 t[i] = x;
                             barrier(CLK_LOCAL_MEM_FENCE);
                             a[i] = t[i];
                         }),
                         HOT, "64,1,1", "fit", .features = AVX512);
    EXPECT_CONTAINS(code, "store volatile <");
    EXPECT_LACKS(code, "llvm.masked");
}

TEST(a_xeon_walks_large_buffers_in_several_streams)
{
    static const char append[] = SOURCE(kernel void k(global int *a, global int *b, global int *n) {
        b[get_global_id(0)] = a[get_global_id(0)] + atomic_inc(n);
    });
    const char *xeon = "icelake-server", *large = "16777216,1,1";
    EXPECT_CONTAINS(COMPILE(guarded_add, HOT, "64,1,1", .tuning = xeon, .global = large),
                    "8 streams");
    EXPECT_LACKS(COMPILE(guarded_add, HOT, "64,1,1", .tuning = xeon, .global = "65536,1,1"),
                 "streams");
    EXPECT_LACKS(COMPILE(guarded_add, HOT, "64,1,1", .tuning = "znver3", .global = large),
                 "streams");
    EXPECT_LACKS(COMPILE(append, HOT, "64,1,1", .tuning = xeon, .global = large), "streams");
}

static char *sum_of_sixteen(const char *index)
{
    const char *source = "kernel void k(global float *a, global float *out) {"
                         "int i = get_global_id(0); out[i] = 0";
    for (int j = 0; j < 16; j++)
        source = test_format("%s + a[INDEX(%d)]", source, j);
    return COMPILE(test_format("#define INDEX(j) %s\n%s; }", index, source), HOT, "64,1,1");
}

TEST(many_distant_streams_are_read_a_vector_at_a_time)
{
    EXPECT_CONTAINS(sum_of_sixteen("i + j * 100000"), "tile of 8 x 1");
    EXPECT_LACKS(sum_of_sixteen("i + j"), "tile of 8 x 1");
    EXPECT_LACKS(sum_of_sixteen("min(i + j, 99999)"), "tile of 8 x 1");
}

TEST(struct_fields_are_fetched_together)
{
    char *code = COMPILE(SOURCE(
                             struct point { float x, y, z, w; };
                             kernel void k(global struct point * p, global float *out) {
                                 int i = get_global_id(0);
                                 out[i] = sqrt(p[i].x * p[i].y + p[i].z * p[i].w);
                             }),
                         HOT, "64,1,1", "tidy");
    EXPECT_CONTAINS(code, "load <4 x float>");
    EXPECT_LACKS(code, "load float");
}

TEST(ids_and_uniform_values_cross_a_barrier_without_item_storage)
{
    char *code = COMPILE(SOURCE(kernel void k(global int *a, local int *t, int n) {
                             int i = get_global_id(0) * 2 + 1, u = a[n];
                             t[get_local_id(0)] = a[i];
                             barrier(CLK_LOCAL_MEM_FENCE);
                             a[i] = t[get_local_id(0) ^ 1] + u;
                         }),
                         GENERAL, .stage = "regions");
    EXPECT_EQ(count_of(code, "define void @weft.region"), 2);
    EXPECT_LACKS(code, "weft.kept");
}

TEST(a_varying_value_crosses_a_barrier_in_item_storage)
{
    EXPECT_CONTAINS(COMPILE(SOURCE(kernel void k(global int *a) {
                                int mine = a[get_global_id(0)];
                                barrier(CLK_GLOBAL_MEM_FENCE);
                                a[get_global_id(0) ^ 1] = mine;
                            }),
                            GENERAL, .stage = "regions"),
                    "weft.kept");
}

static size_t loads_after_conditional_barriers(int count)
{
    const char *source = "kernel void k(global int *a, int n) { int i = get_global_id(0);";
    for (int i = 0; i < count; i++)
        source = test_format("%s if (n & %d) barrier(CLK_GLOBAL_MEM_FENCE); a[i] += a[i + %d];",
                             source, i + 1, i + 1);
    return count_of(COMPILE(test_format("%s }", source), GENERAL, .stage = "regions"), "= load");
}

TEST(code_grows_linearly_with_conditional_barriers)
{
    EXPECT_LT(loads_after_conditional_barriers(32), 5 * loads_after_conditional_barriers(8));
}

TEST(a_grid_stride_loop_runs_in_lockstep_once_hot)
{
    static const char source[] = SOURCE(kernel void k(global float *a, int n) {
        for (int i = get_global_id(0); i < n; i += get_global_size(0))
            a[i] *= 2;
    });
    EXPECT_CONTAINS(COMPILE(source, HOT, "64,1,1", "stops"), "call void @weft.stop.lockstep");
    EXPECT_LACKS(COMPILE(source, GENERAL, .stage = "stops"), "weft.stop.lockstep");
}

TEST(a_spin_yields_and_a_retry_does_not)
{
    EXPECT_CONTAINS(COMPILE(SOURCE(kernel void k(global int *lock) {
                                while (atomic_cmpxchg(lock, 0, 1))
                                    ;
                            }),
                            GENERAL, .stage = "stops"),
                    "weft.stop.yield");
    EXPECT_LACKS(COMPILE(SOURCE(kernel void k(volatile global int *a) {
                             int old;
                             do
                                 old = *a;
                             while (atomic_cmpxchg(a, old, old * 3) != old);
                         }),
                         GENERAL, .stage = "stops"),
                 "weft.stop.yield");
}

TEST(no_usual_way_to_add_floats_yields)
{
    static const char *const loops[] = {
        "while (!atomic_compare_exchange_weak((global atomic_float *)a, &old, old + 1));",
        "do { was = old; old = as_float(atomic_cmpxchg(a, as_int(was), as_int(was + 1))); }"
        "while (as_int(old) != as_int(was));",
        "do { was = old; old = as_float(atomic_cmpxchg(a, as_int(was), as_int(was + 1))); }"
        "while (old != was);",
    };
    for (size_t i = 0; i < sizeof loops / sizeof *loops; i++)
        EXPECT_LACKS(COMPILE(test_format("kernel void k(global int *a) {"
                                         "  float old = as_float(*a), was; %s }",
                                         loops[i]),
                             GENERAL, .stage = "stops", .options = "-cl-std=CL3.0"),
                     "weft.stop.yield");
}

TEST(only_global_atomics_take_a_lock)
{
    static const char source[] = SOURCE(kernel void k(global int *a, SPACE int *counts) {
        atomic_inc(&counts[a[get_global_id(0)]]);
    });
    EXPECT_LACKS(
        COMPILE(test_format("#define SPACE local\n%s", source), GENERAL, .stage = "assembly"),
        "\tlock");
    EXPECT_CONTAINS(
        COMPILE(test_format("#define SPACE global\n%s", source), GENERAL, .stage = "assembly"),
        "\tlock");
}

TEST(division_by_a_uniform_value_has_no_integer_divide)
{
    EXPECT_LACKS(COMPILE(SOURCE(kernel void k(global int *a, int n) { a[get_global_id(0)] /= n; }),
                         GENERAL, .stage = "assembly"),
                 "idiv");
}

TEST(a_volatile_private_index_is_still_affine)
{
    EXPECT_LACKS(COMPILE(SOURCE(kernel void k(global float *a) {
                             volatile int i = get_global_id(0);
                             a[i] *= 2;
                         }),
                         GENERAL),
                 "gather");
}

TEST(an_index_summed_in_a_loop_is_still_affine)
{
    EXPECT_LACKS(COMPILE(SOURCE(kernel void k(global float *a, global float *out) {
                             int first = get_group_id(0) * get_local_size(0) * 64 + get_local_id(0);
                             float sum = 0;
                             for (int j = 0; j < 64; j++)
                                 if (a[first + j * get_local_size(0)] > sum)
                                     out[get_global_id(0)] = sum++;
                         }),
                         HOT, "256,1,1", "tidy"),
                 "gather");
}

TEST(a_partner_in_the_same_vector_is_reached_by_a_shuffle)
{
    char *code = COMPILE(SOURCE(kernel void k(global int *a, global int *b) {
                             int i = get_global_id(0);
                             b[i] = a[i ^ 1];
                         }),
                         HOT, "8,1,1", "tidy");
    EXPECT_CONTAINS(code, "<i32 1, i32 0, i32 3, i32 2, i32 5, i32 4, i32 7, i32 6");
}

TEST(a_partner_that_no_shuffle_reaches_is_reported)
{
    EXPECT_CONTAINS(COMPILE(SOURCE(kernel void k(global float2 * a, global float2 * b) {
                                b[get_global_id(0)] = a[get_global_id(0) ^ 1];
                            }),
                            HOT, "256,1,1"),
                    "gather");
}

TEST(a_masked_exchange_keeps_its_lanes_results_in_arrays)
{
    char *code = COMPILE(SOURCE(kernel void k(global int *a, global float *b) {
                             int i = get_global_id(0);
                             b[i] = exp(b[i]) + atomic_cmpxchg(a, i, 1);
                         }),
                         GENERAL, .stage = "tidy");
    EXPECT_CONTAINS(code, "<8 x float>");
    EXPECT_CONTAINS(code, "cmpxchg");
    EXPECT_LACKS(code, "insertelement <8 x i32> %");
}

TEST(a_long_chain_gets_more_vectors_than_independent_sums)
{
    const char *source = SOURCE(kernel void k(global float *a, int n) {
        float x = a[get_global_id(0)], y = x + 1;
        for (int j = 0; j < n; j++) {
            x = x * x + FIRST;
            y = y * y + SECOND;
            x = x * x + FIRST;
            y = y * y + SECOND;
        }
        a[get_global_id(0)] = x + y;
    });
    EXPECT_CONTAINS(
        COMPILE(test_format("#define FIRST y\n#define SECOND x\n%s", source), HOT, "256,1,1"),
        "tile of 64 x 1");
    EXPECT_CONTAINS(
        COMPILE(test_format("#define FIRST 1\n#define SECOND 2\n%s", source), HOT, "256,1,1"),
        "tile of 32 x 1");
}

TEST(a_huge_switch_is_not_widened)
{
    enum { CASES = 2500, CASE_BYTES = 64 };
    char *cases = test_allocate((size_t)CASES * CASE_BYTES);
    for (int i = 0, length = 0; i < CASES; i++)
        length += snprintf(cases + length, CASE_BYTES, "case %d: a[i + %d] *= %d; break;", 3 * i, i,
                           i + 2);
    char *source = test_format(
        "kernel void k(global int *a) { int i = get_global_id(0); switch (a[i]) { %s } }", cases);
    EXPECT_CONTAINS(COMPILE(source, GENERAL), "tile of 1 x 1");
}

TEST(a_loop_that_indexes_a_private_array_by_data_is_not_unrolled)
{
    const char *source = SOURCE(kernel void k(global uchar * in, global uint * out) {
        int y = get_global_id(0);
        uint bins[4] = {0};
        for (int x = 0; x < 70; x++)
            bins[in[y * 70 + x] & 3]++;
        for (int i = 0; i < 4; i++)
            out[y * 4 + i] = bins[i];
    });
    size_t loads = count_of(COMPILE(source, HOT, .stage = "simplify"), "load i8");
    EXPECT_THAT(loads == 1, "the loop's load appears %zu times", loads);
}

TEST(a_buffer_that_is_only_updated_gets_totals_of_the_threads_own)
{
    static const char source[] = SOURCE(kernel void k(global uchar * a, global int *counts) {
        int i = get_global_id(0);
        USE atomic_inc(&counts[a[i]]);
    });
    char *code = COMPILE(test_format("#define USE\n%s", source), HOT, "64,1,1", "assembly");
    EXPECT_EQ(count_of(code, "\tlock"), 1);
    EXPECT_CONTAINS(COMPILE(test_format("#define USE\n%s", source), HOT, .stage = "entry"),
                    "apply:");
    EXPECT_LACKS(COMPILE(test_format("#define USE a[i] =\n%s", source), HOT, .stage = "entry"),
                 "apply:");
    EXPECT_LACKS(
        COMPILE(test_format("#define USE a[i] = counts[0];\n%s", source), HOT, .stage = "entry"),
        "apply:");
}

TEST(a_long_run_of_one_item_fills_the_lanes_unless_it_sums_floats)
{
    static const char source[] = SOURCE(kernel void k(global T * a, global T * out) {
        int first = get_global_id(0) * 4096;
        T sum = 0;
        for (int i = first; i < first + 4096; i++)
            sum += a[i];
        out[get_global_id(0)] = sum;
    });
    char *code = COMPILE(test_format("#define T int\n%s", source), HOT, "16,1,1", "tidy");
    EXPECT_CONTAINS(code, "tile of 1 x 1");
    EXPECT_CONTAINS(code, "load <8 x i32>");
    EXPECT_LACKS(COMPILE(test_format("#define T float\n%s", source), HOT, "16,1,1", "tidy"),
                 "vector.body");
}

TEST(a_loop_that_lanes_leave_late_runs_unmasked_until_then)
{
    char *code = COMPILE(SOURCE(kernel void k(global float *a, global float *out, int n) {
                             float sum = 0;
                             for (int i = get_local_id(0); i < n; i += 64)
                                 sum += a[i];
                             out[get_global_id(0)] = sum;
                         }),
                         HOT, "64,1,1", "tidy");
    EXPECT_CONTAINS(code, "load <16 x float>");
    EXPECT_CONTAINS(code, "llvm.masked.load.v16f32");
}

TEST(local_memory_is_written_without_masked_stores)
{
    char *code = COMPILE(SOURCE(kernel void k(global int *a, local int *shared) {
                             if (a[get_global_id(0)] > 0)
                                 shared[get_local_id(0)] = 1;
                         }),
                         HOT, "64,1,1", "assembly");
    EXPECT_CONTAINS(code, "ymm");
    EXPECT_LACKS(code, "maskmov");
}

TEST(items_of_a_search_run_side_by_side_unless_it_has_other_effects)
{
    static const char source[] = SOURCE(kernel void k(global uint8 * a, global int *found, int n) {
        uint8 own = a[get_global_id(0)];
        for (int i = 0; i < n; i++) {
            uint8 digest = ((own ^ a[i]) * 3 + own) * 5 ^ own >> 3;
            if (any(digest == a[0]))
                found[get_global_id(0)] = i;
            ALSO
        }
    });
    EXPECT_CONTAINS(COMPILE(test_format("#define ALSO\n%s", source), HOT, "8,1,1"),
                    "tile of 4 x 1");
    EXPECT_CONTAINS(COMPILE(test_format("#define ALSO found[i] = 0;\n%s", source), HOT, "8,1,1"),
                    "tile of 1 x 1");
}
