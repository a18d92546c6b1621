/* The plans that small kernels get, for a fixed target. */
#include "tests/backend/compile.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The first region's. */
static long chosen(const char *plan, const char *choice)
{
    const char *found = strstr(plan, test_format(" %s=", choice));
    EXPECT(found);
    return strtol(strchr(found, '=') + 1, NULL, 10);
}

TEST(each_instruction_set_gets_its_own_width)
{
    EXPECT_CONTAINS(COMPILE(guarded_add, GENERAL, .features = "+sse2"), "lanes=4 ");
    EXPECT_CONTAINS(
        COMPILE(guarded_add, GENERAL, .features = "+neon", .triple = "aarch64-unknown-linux-gnu"),
        "lanes=4 copies=1 ");
    char *wide = COMPILE(guarded_add, GENERAL, .stage = "assembly", .features = AVX512);
    EXPECT_CONTAINS(wide, "lanes=16 copies=1 ");
    EXPECT_CONTAINS(wide, "zmm");
    EXPECT_CONTAINS(wide, "k1}");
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
        EXPECT_GE(chosen(report, "rows"), 4);
        EXPECT_LACKS(report, ": gather");
        EXPECT_EQ(strstr(report, "kernel k: vectors=split axis=y") != NULL, row_axis == 0);
    }
}

TEST(interleaved_sums_fit_the_registers)
{
    static const char source[] = SOURCE(kernel void k(global float *a, global float *b, int n) {
        local float left[16][16], right[16][16];
        int x = get_local_id(0), y = get_local_id(1);
        float sum = 0;
        for (int base = 0; base < n; base += 16) {
            left[y][x] = a[get_global_id(1) * n + base + x];
            right[y][x] = a[(base + y) * n + get_global_id(0)];
            barrier(CLK_LOCAL_MEM_FENCE);
            for (int j = 0; j < 16; j++)
                sum += left[y][j] * right[j][x];
            barrier(CLK_LOCAL_MEM_FENCE);
        }
        b[get_global_id(1) * n + get_global_id(0)] = sum;
    });
    char *sums = strstr(COMPILE(source, HOT, "16,16,1", .tuning = "znver3"), "\nregion 1:");
    EXPECT(sums);
    EXPECT_EQ(chosen(sums, "lanes") * chosen(sums, "copies") * chosen(sums, "rows"), 8 * 8);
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
        "lanes=1 ");
}

TEST(vector_types_that_fill_a_register_stay_whole)
{
    static const char source[] = SOURCE(kernel void k(global uint8 * a) {
        uint8 x = a[get_global_id(0)];
        a[get_global_id(0)] = (x * x + 3) ^ x >> 5;
    });
    EXPECT_CONTAINS(COMPILE(source, HOT, "64,1,1"), "lanes=1 ");
}

static char *chain_kernel(const char *body)
{
    return test_format(
        "#define STEP x = mad(y, x, y); y = mad(x, y, x);\n"
        "#define STEPS STEP STEP STEP STEP STEP STEP STEP STEP STEP STEP STEP STEP STEP\n"
        "kernel void k(global float16 *in, global float *out, float a, int n) {%s}",
        body);
}

TEST(whole_vectors_in_one_long_chain_run_side_by_side)
{
    char *source = chain_kernel("float16 x = a, y = in[get_global_id(0)]; STEPS STEPS STEPS "
                                "in[get_global_id(0)] = y;");
    char *plan = COMPILE(source, HOT, "64,1,1", .features = AVX512);
    EXPECT_CONTAINS(plan, "vectors=whole");
    EXPECT_GE(chosen(plan, "copies"), 8);
}

TEST(a_tile_of_long_vectors_stays_in_the_registers)
{
    char *source = chain_kernel(
        "float16 x = a + (float16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);"
        "float16 y = get_global_id(0); for (int i = 0; i < n; i++) { STEPS }"
        "float4 sum = y.s0123 + y.s4567 + y.s89ab + y.scdef; out[get_global_id(0)] = dot(sum, 1);");
    char *plan = COMPILE(source, HOT, "64,1,1", .features = AVX512);
    EXPECT_GE(chosen(plan, "lanes") * chosen(plan, "copies"), 8);
    EXPECT_LE(chosen(plan, "lanes") * chosen(plan, "copies"), 16);
    EXPECT_LE(chosen(COMPILE(source, HOT, "64,1,1"), "lanes"), 8);
}

TEST(less_than_a_register_stays_whole_if_it_only_passes_through)
{
    static const char source[] = SOURCE(kernel void k(global T * a, global T * b) {
        a[get_global_id(0)] += b[get_global_id(0)] * b[0];
    });
    for (int i = 0; i < 2; i++) {
        char *typed = test_format("#define T %s\n%s", i ? "float8" : "uchar16", source);
        EXPECT_CONTAINS(COMPILE(typed, HOT, "64,1,1", .features = AVX512), "lanes=1 ");
    }
}

TEST(a_xeon_walks_large_buffers_in_several_streams)
{
    static const char append[] = SOURCE(kernel void k(global int *a, global int *b, global int *n) {
        b[get_global_id(0)] = a[get_global_id(0)] + atomic_inc(n);
    });
    const char *xeon = "icelake-server", *large = "16777216,1,1";
    EXPECT_CONTAINS(COMPILE(guarded_add, HOT, "64,1,1", .tuning = xeon, .global = large),
                    "streams=8");
    EXPECT_CONTAINS(COMPILE(guarded_add, HOT, "64,1,1", .tuning = xeon, .global = "65536,1,1"),
                    "streams=1 ");
    EXPECT_CONTAINS(COMPILE(guarded_add, HOT, "64,1,1", .tuning = "znver3", .global = large),
                    "streams=1 ");
    EXPECT_CONTAINS(COMPILE(append, HOT, "64,1,1", .tuning = xeon, .global = large), "streams=1 ");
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
    EXPECT_CONTAINS(sum_of_sixteen("i + j * 100000"), "lanes=8 copies=1 ");
    EXPECT_LACKS(sum_of_sixteen("i + j"), "lanes=8 copies=1 ");
    EXPECT_LACKS(sum_of_sixteen("min(i + j, 99999)"), "lanes=8 copies=1 ");
}

TEST(chains_get_enough_vectors_to_hide_their_latency)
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
    char *chain = test_format("#define FIRST y\n#define SECOND x\n%s", source),
         *sums = test_format("#define FIRST 1\n#define SECOND 2\n%s", source);
    EXPECT_EQ(chosen(COMPILE(chain, HOT, "256,1,1", .features = AVX512), "lanes"), 64);
    EXPECT_GE(chosen(COMPILE(chain, HOT, "256,1,1"), "lanes"), 32);
    EXPECT_GE(chosen(COMPILE(sums, HOT, "256,1,1"), "lanes"), 32);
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
    EXPECT_CONTAINS(COMPILE(source, GENERAL), "lanes=1 ");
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
    EXPECT_CONTAINS(code, "lanes=1 ");
    EXPECT_CONTAINS(code, "load <8 x i32>");
    EXPECT_LACKS(COMPILE(test_format("#define T float\n%s", source), HOT, "16,1,1", "tidy"),
                 "vector.body");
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
    EXPECT_GT(chosen(COMPILE(test_format("#define ALSO\n%s", source), HOT, "8,1,1",
                             .plan = "vectors=whole"),
                     "copies"),
              1);
    EXPECT_CONTAINS(COMPILE(test_format("#define ALSO found[i] = 0;\n%s", source), HOT, "8,1,1",
                            .plan = "vectors=whole"),
                    "lanes=1 copies=1 ");
}

TEST(a_grid_stride_loop_runs_in_lockstep_once_hot)
{
    static const char source[] = SOURCE(kernel void k(global float *a, int n) {
        for (int i = get_global_id(0); i < n; i += get_global_size(0))
            a[i] *= 2;
    });
    EXPECT_CONTAINS(COMPILE(source, HOT, "64,1,1", "syncs"), "call void @weft.sync.lockstep");
    EXPECT_LACKS(COMPILE(source, GENERAL, .stage = "syncs"), "weft.sync.lockstep");
}

/* One turn reads 8 MiB, which caches hold, and all of them 128 MiB. */
TEST(a_lockstep_loop_that_waits_for_memory_gets_no_tile_that_spills)
{
    static const char source[] =
        SOURCE(kernel void k(global double *a, global double *b, global double *sums, long n) {
            long i = get_group_id(0) * 512 * 16 + get_local_id(0);
            double sum = 0;
            for (int turn = 0; turn < 16 && i < n; turn++, i += 512)
                sum += a[i] * b[i];
            sums[get_global_id(0)] = sum;
        });
    char *plan = COMPILE(source, HOT, "512,1,1", .tuning = "znver3", .global = "524288,1,1");
    EXPECT_CONTAINS(plan, "far-loops=lockstep");
    EXPECT_LE(chosen(strstr(plan, "\nregion 1:"), "lanes"), 32);
}

TEST(a_butterfly_has_no_scalar_fallback)
{
    static const char source[] = SOURCE(kernel void k(global uint * keys, int distance) {
        int i = get_global_id(0), partner = i ^ distance;
        if (partner > i) {
            uint mine = keys[i], theirs = keys[partner];
            if (mine > theirs) {
                keys[i] = theirs;
                keys[partner] = mine;
            }
        }
    });
    char *plan = COMPILE(source, HOT, "256,1,1", .tuning = "znver3", .global = "1048576,1,1");
    EXPECT_GE(chosen(plan, "lanes"), 8);
    EXPECT_LACKS(plan, "fallback=1 ");
}

TEST(records_that_a_loop_scatters_get_no_planes)
{
    static const char source[] = SOURCE(kernel void k(global float4 * a, global int *at) {
        local float4 tile[64];
        int i = get_local_id(0);
        tile[i] = a[i];
        STEP STEP STEP;
        float4 sum = 0;
        for (int j = 0; j < TURNS; j++)
            sum += tile[at[i + j]];
        a[i] = sum;
    });
    for (int loops = 0; loops < 2; loops++) {
        const char *whole = test_format("#define STEP barrier(1); tile[i] *= tile[0]; barrier(1);\n"
                                        "#define TURNS %s\n%s",
                                        loops ? "1000" : "1", source);
        EXPECT_CONTAINS(COMPILE(whole, HOT, "64,1,1", .plan = "vectors=split locals=planes"),
                        loops ? "locals=records" : "locals=planes");
    }
}

static char *plan_of_pairs(const char *statement, const char *local)
{
    return COMPILE(test_format("kernel void k(global float *restrict a, global float *restrict b) {"
                               "float sum = 0; for (int j = 0; j < 64; j++) {"
                               "float e = exp(a[j] * a[get_global_id(0)]); %s }"
                               "b[99 + get_global_id(0)] = sum; }",
                               statement),
                   HOT, local, .plan = "axis=loops");
}

TEST(an_item_alone_in_its_group_fills_lanes_with_independent_iterations)
{
    const char *parallel = "if (e > 1) { sum += e * e; b[j] -= e; }";
    EXPECT_CONTAINS(plan_of_pairs(parallel, "1,1,1"), "kernel k: vectors=split axis=loops");
    EXPECT_LACKS(plan_of_pairs(parallel, "2,1,1"), "axis=loops");
    EXPECT_LACKS(plan_of_pairs("b[j + 1] = b[j] + e;", "1,1,1"), "axis=loops");
    EXPECT_LACKS(plan_of_pairs("sum = sum * e + 1;", "1,1,1"), "axis=loops");
    EXPECT_LACKS(plan_of_pairs("sum += e; b[j] = sum;", "1,1,1"), "axis=loops");
}

TEST(rows_that_every_row_of_a_group_reads_are_packed_unless_they_may_change)
{
    static const char source[] = SOURCE(kernel void k(global float *a, global float *b) {
        int x = get_global_id(0), y = get_global_id(1);
        float sum = 0;
        for (int j = 0; j < 512; j++)
            sum += a[x * 512 + j] * a[y * 512 + j];
        OUT[y * 4096 + x] = sum;
    });
    for (int changes = 0; changes < 2; changes++)
        EXPECT_CONTAINS(COMPILE(test_format("#define OUT %c\n%s", "ba"[changes], source), HOT,
                                "16,16,1", .plan = "packing=table"),
                        changes ? "packing=none" : "packing=table");
}

TEST(a_long_loop_that_lanes_leave_nearly_together_runs_without_masks)
{
    static const char source[] = SOURCE(kernel void k(global float4 * a, global int *at, int n) {
        float8 sum = 0;
        for (int j = at[get_group_id(0)] + get_local_id(0); j < n; j += 16) {
            float4 v = a[at[j]];
            STEP STEP STEP STEP STEP STEP
        }
        a[get_global_id(0)] = sum.lo * sum.hi;
    });
    char *plan = COMPILE(test_format("#define STEP v = v * v.yzwx + sum.odd; sum = sum * "
                                     "v.xyzwwzyx - sum.s12345670; v = v / sum.even - 1;\n%s",
                                     source),
                         HOT, "16,1,1", .plan = "vectors=split axis=x", .tuning = "znver3");
    EXPECT_GE(chosen(plan, "fallback"), 1);
    EXPECT_LACKS(plan, "gathers=loads");
}

static char *plan_of_lookup(const char *statements)
{
    return COMPILE(test_format("kernel void k(global int *a, global int *b, global float *f) {"
                               "int i = get_global_id(0); %s }",
                               statements),
                   HOT, "64,1,1", .plan = "lanes=8", .tuning = "znver3");
}

TEST(a_window_is_expected_only_where_neighbours_stay_close)
{
    const char *window = "gathers=window #";
    EXPECT_CONTAINS(plan_of_lookup("b[i] = a[(int)f[i] * 500 + i];"), window);
    EXPECT_LACKS(plan_of_lookup("b[i] = a[b[i] * 500 + i];"), window);
    EXPECT_LACKS(plan_of_lookup("b[i] = a[b[i] * 512 + i];"), window);
    EXPECT_LACKS(plan_of_lookup("int own[40]; for (int j = 0; j < 40; j++) own[j] = a[j] * i;"
                                "b[i] = own[b[i]];"),
                 window);
}

TEST(a_search_before_a_long_loop_keeps_its_lanes)
{
    static const char source[] = SOURCE(kernel void k(global int *a, int n) {
        local int found[2048], count;
        int x = get_global_id(0);
        _Pragma("unroll") for (int y = 0; y < 8; y++) if (a[y * n + x] == 2)
            found[atomic_inc(&count)] = x + y;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 0; i < 1000; i++)
            for (int j = found[(i + x) % 2048]; j; j = a[j])
                a[j + 1]++;
    });
    EXPECT_GE(chosen(COMPILE(source, HOT, "32,1,1", .plan = "axis=x", .tuning = "znver3"), "lanes"),
              8);
}

TEST(lanes_are_timed_before_prefetches_are_left_out)
{
    static const char source[] =
        SOURCE(kernel void k(global int *start, global float *a, global float *b, int n) {
            int at = get_global_id(1) * n + get_global_id(0);
            float sum = 0;
            for (int j = start[at]; j < start[at + 1]; j++)
                sum += a[j];
            b[at] = sum;
            barrier(CLK_GLOBAL_MEM_FENCE);
            start[at] = b[at ^ 1];
        });
    char *plan = COMPILE(source, HOT, "16,16,1", .tuning = "znver3");
    char *lanes = strstr(plan, "worth timing: region 0: lanes="),
         *prefetch = strstr(plan, "worth timing: kernel: prefetch=none");
    EXPECT(lanes && prefetch && lanes < prefetch);
}
