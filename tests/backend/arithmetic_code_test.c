/* The instructions that arithmetic becomes. */
#include "tests/backend/compile.h"

#include <string.h>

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

TEST(division_by_a_uniform_value_has_no_integer_divide)
{
    EXPECT_LACKS(COMPILE(SOURCE(kernel void k(global int *a, int n) { a[get_global_id(0)] /= n; }),
                         GENERAL, .stage = "assembly"),
                 "idiv");
}

/* With libclc's own flags LLVM used an estimate in vector code, and divided in scalar code. */
TEST(native_division_and_roots_leave_llvm_no_choice_of_result)
{
    char *code = COMPILE(SOURCE(kernel void k(global float *a) {
                             int i = get_global_id(0);
                             a[i] = native_divide(native_sqrt(a[i]), half_recip(a[i + 64]));
                         }),
                         HOT, "64,1,1", "tidy");
    EXPECT_CONTAINS(code, "= fdiv <");
    EXPECT_LACKS(code, " afn ");
    EXPECT_LACKS(code, " arcp ");
}
