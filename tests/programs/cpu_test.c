#include "runtime/arch/cpu.h"
#include "tests/harness/test.h"

#include <string.h>

#ifdef __x86_64__

static bool lists(const char *feature)
{
    return strstr(weft_cpu()->target.features, feature) != NULL;
}

TEST(features_agree_with_the_c_compiler, .settings = "WEFT_CPU=unheard-of")
{
    EXPECT(lists("+sse2"));
    EXPECT_EQ(lists("+sse4.1"), !!__builtin_cpu_supports("sse4.1"));
    EXPECT_EQ(lists("+avx2"), __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"));
    EXPECT_EQ(lists("+avx512f"), !!__builtin_cpu_supports("avx512vl"));
    EXPECT_EQ(weft_cpu()->has_fma, lists("+fma"));
    EXPECT_EQ(weft_cpu()->vector_bytes, lists("+avx512f") ? 64 : lists("+avx") ? 32 : 16);
}

TEST(cap_leaves_only_sse2, .settings = "WEFT_CPU=sse2")
{
    EXPECT_STRING(weft_cpu()->target.features, "+sse2");
    EXPECT_EQ(weft_cpu()->vector_bytes, 16);
    EXPECT(!weft_cpu()->has_fma);
}

TEST(cap_never_adds_features, .settings = "WEFT_CPU=avx512")
{
    EXPECT_EQ(lists("+avx512f"), !!__builtin_cpu_supports("avx512vl"));
}

#else

TEST(cap_leaves_only_neon, .settings = "WEFT_CPU=neon")
{
    EXPECT_STRING(weft_cpu()->target.features, "+neon");
}

#endif
