/* Work-items that share a vector, each storing to components of its own. */
#include "tests/backend/forms.h"

/* Two neighbours share `p`; each stores `a` and `b`, which start as 1 and as 2. */
static void expect_both_stores(const char *type, const char *even, const char *odd,
                               const int expected[4])
{
    static const char *const spaces[] = {"global", "local", "generic"};
    for (size_t space = 0; space < COUNT_OF(spaces); space++) {
        test_note("%s %s: %s; %s", spaces[space], type, even, odd);
        int out[64][4] = {{0}};
        const char *source =
            test_format("kernel void k(global int4 *out, int n) { local int4 t[32];"
                        "  int l = get_local_id(0), a = n, b = 2 * n, base = 32 * get_group_id(0);"
                        "  if (l < 32) out[base + l] = t[l] = 100;"
                        "  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);"
                        "  %s %s *p = (%s %s *)%s + l / 2;"
                        "  if (l & 1) { %s; } else { %s; }"
                        "  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);"
                        "  if (l < 32 && %d) out[base + l] = t[l]; }",
                        spaces[space], type, spaces[space], type, space == 1 ? "t" : "out + base",
                        odd, even, space == 1);
        TEST_RUN(test_kernel(source, "-cl-std=CL2.0"), RANGE_1D(128, 64), ARG_ARRAY(out),
                 ARG_VALUE(cl_int, 1));
        for (int i = 0; i < 64; i++)
            EXPECT_ARRAY(out[i], expected, 4);
    }
}

IN_EACH_FORM(a_store_to_a_swizzle_spares_the_other_components)
{
    expect_both_stores("int4", "p->wx = (int2)(a, b)", "p->yz += (int2)(a, b)",
                       (int[]){2, 101, 102, 1});
    expect_both_stores("int3", "p->x++", "p->zy = (int2)(a, b)", (int[]){101, 2, 1, 100});
    expect_both_stores("short8", "p->hi.even = (short2)(a, b)", "p->lo = (short4)(a, 0, b, 0)",
                       (int[]){1, 2, 1, 2});
}

IN_EACH_FORM(a_store_to_a_subscript_spares_the_other_components)
{
    expect_both_stores("int4", "(*p)[a] = 7; (*p)[a + 3] = 9", "(*p)[b] *= 3; (*p)[-a] = 9",
                       (int[]){100, 7, 300, 100});
}
