/* The instructions that loads and stores become. */
#include "tests/backend/compile.h"

TEST(an_int_index_gives_contiguous_access)
{
    char *code = COMPILE(guarded_add, GENERAL, .stage = "tidy");
    EXPECT_CONTAINS(code, "fadd <8 x float>");
    EXPECT_LACKS(code, "masked.gather");
    EXPECT_LACKS(code, "masked.scatter");
}

TEST(a_hot_guard_leaves_an_unmasked_tile)
{
    char *code = COMPILE(guarded_add, HOT, "256,1,1", "tidy", .plan = "lanes=32");
    EXPECT_GE(count_of(code, "store <8 x float>"), 4);
}

TEST(an_index_that_may_wrap_is_tested_before_it_is_trusted)
{
    char *code = COMPILE(SOURCE(kernel void k(global int *a, global int *b) {
                             b[get_global_id(0)] = a[(uchar)get_global_id(0)];
                         }),
                         GENERAL, .stage = "tidy");
    EXPECT_CONTAINS(code, "llvm.masked.gather");
    EXPECT_CONTAINS(code, "llvm.masked.load.v8i32");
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

TEST(a_volatile_private_index_is_still_affine)
{
    EXPECT_LACKS(COMPILE(SOURCE(kernel void k(global float *a) {
                             volatile int i = get_global_id(0);
                             a[i] *= 2;
                         }),
                         GENERAL),
                 ": gather");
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
                 ": gather");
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
                                b[get_global_id(0)] =
                                    a[get_global_id(0) ^ (int)b[get_global_id(0)].x];
                            }),
                            HOT, "256,1,1"),
                    ": gather");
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

TEST(a_loop_that_lanes_leave_late_runs_unmasked_until_then)
{
    char *code = COMPILE(SOURCE(kernel void k(global float *a, global float *out, int n) {
                             float sum = 0;
                             for (int i = get_local_id(0); i < n; i += 64)
                                 sum += a[i];
                             out[get_global_id(0)] = sum;
                         }),
                         HOT, "64,1,1", "tidy", .plan = "lanes=16");
    EXPECT_CONTAINS(code, "load <8 x float>");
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

TEST(a_component_that_only_passes_through_local_memory_is_dropped)
{
    char *code = COMPILE(SOURCE(kernel void k(global float *a, global float *b) {
                             local float4 t[65];
                             int i = get_local_id(0);
                             t[i] = (float4)(a[i], sqrt(b[i]), 1, 2);
                             barrier(CLK_LOCAL_MEM_FENCE);
                             float4 sum = t[i] + t[i + 1];
                             barrier(CLK_LOCAL_MEM_FENCE);
                             t[i] = sum;
                             barrier(CLK_LOCAL_MEM_FENCE);
                             a[i] = t[i + 1].x;
                         }),
                         HOT, "64,1,1", "planes");
    EXPECT_CONTAINS(code, "locals=planes");
    EXPECT_LACKS(code, "call float @llvm.sqrt");
    EXPECT_EQ(count_of(code, "= fadd"), 1);
}

TEST(a_value_hoisted_out_of_a_divergent_loop_stays_uniform)
{
    EXPECT_LACKS(COMPILE(SOURCE(kernel void k(global float *a, global float *b, local float *t) {
                             int y = get_global_id(1), i = get_local_id(0);
                             for (; i < 270; i += 256)
                                 for (int k = 0; k < 3; k++)
                                     t[k * 270 + i] = a[(k * 480 + y) * 640 + i];
                             barrier(CLK_LOCAL_MEM_FENCE);
                             for (int k = 0; k < 3; k++)
                                 b[(k * 480 + y) * 640 + get_local_id(0)] = t[k];
                         }),
                         HOT, "256,1,1"),
                 ": scatter");
}

TEST(a_tile_of_a_matrix_prefetches_the_next)
{
    static const char source[] = SOURCE(kernel void k(global float *a, local float *t) {
        int at = get_global_id(1) * 4096 + get_global_id(0);
        t[get_local_id(1) * 16 + get_local_id(0)] = a[at];
        barrier(CLK_LOCAL_MEM_FENCE);
        a[at] = t[get_local_id(0) * 16 + get_local_id(1)];
    });
    EXPECT_CONTAINS(COMPILE(source, HOT, "16,16,1", "tidy"), "call void @llvm.prefetch");
    EXPECT_LACKS(COMPILE(source, HOT, "16,16,1", "tidy", .plan = "prefetch=none"), "llvm.prefetch");
}

TEST(a_small_table_is_looked_up_in_registers)
{
    char *code = COMPILE(
        SOURCE(constant int table[8] = {3, 1, 4, 1, 5, 9, 2, 6}; kernel void k(global int *a) {
            a[get_global_id(0)] = table[a[get_global_id(0)] & 7];
        }),
        HOT, "64,1,1", "assembly");
    EXPECT_CONTAINS(code, "vperm");
    EXPECT_LACKS(code, "gatherd");
}
