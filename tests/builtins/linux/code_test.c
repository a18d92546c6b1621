/* The instructions that built-in functions become, where no result could show them. */
#include "tests/harness/opencl.h"

#include <string.h>

struct cpu {
    const char *triple, *features;
};

static const struct cpu aarch64 = {"aarch64-unknown-linux-gnu", "+neon"};

static const char *assembly(struct cpu cpu, const char *source)
{
    test_write_text("k.cl", source);
    struct test_outcome outcome =
        TEST_COMMAND(test_build_path("compiler/weft-compiler"), "--source", "k.cl", "--kernel", "k",
                     "--triple", cpu.triple, "--features", cpu.features, "--tuning", "generic",
                     "--options", "-cl-std=CL3.0", "--dump", "assembly");
    EXPECT_THAT(outcome.status == 0, "the compiler failed: %s", outcome.err);
    return outcome.out;
}

static bool barrier_fences(const char *function, const char *scope)
{
    const char *source = test_format("kernel void k(global int *a, global int *b) {"
                                     "    a[get_global_id(0)] = 1;"
                                     "    %s(CLK_GLOBAL_MEM_FENCE, memory_scope_%s);"
                                     "    b[get_global_id(0)] = 2; }",
                                     function, scope);
    return strstr(assembly(aarch64, source), "\tdmb\t");
}

TEST(a_barrier_fences_only_if_its_scope_has_other_groups)
{
    EXPECT(barrier_fences("work_group_barrier", "device"));
    EXPECT(barrier_fences("sub_group_barrier", "all_svm_devices"));
    EXPECT(!barrier_fences("work_group_barrier", "work_group"));
}
