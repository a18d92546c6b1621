#include "tests/backend/compile.h"

#include <string.h>

struct test_outcome try_compiling(const char *source, struct variant v)
{
    test_write_text("k.cl", source);
    return TEST_COMMAND(
        test_build_path("compiler/weft-compiler"), "--source", "k.cl", "--kernel", "k", "--report",
        "--triple", v.triple ? v.triple : "x86_64-unknown-linux-gnu", "--features",
        v.features ? v.features : AVX2, "--flags", v.flags, "--local", v.local ? v.local : "0,0,0",
        "--global", v.global ? v.global : "0,0,0", "--tuning", v.tuning ? v.tuning : "generic",
        "--options", v.options ? v.options : "", "--plan", v.plan ? v.plan : "", "--dump",
        test_format("verify,%s", v.stage ? v.stage : ""));
}

char *compile(const char *source, struct variant variant)
{
    struct test_outcome outcome = try_compiling(source, variant);
    EXPECT_THAT(outcome.status == 0, "the compiler failed: %s", outcome.err);
    return outcome.out;
}

size_t count_of(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

const char guarded_add[] = SOURCE(kernel void k(global float *a, global float *b, int n) {
    int i = get_global_id(0);
    if (i < n)
        a[i] += b[i];
});
