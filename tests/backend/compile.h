/* Compiles kernel k of a source for a fixed target, and runs nothing. */
#ifndef WEFT_TESTS_BACKEND_COMPILE_H
#define WEFT_TESTS_BACKEND_COMPILE_H

#include "tests/harness/opencl.h"

#define AVX2 "+sse2,+sse4.2,+avx,+avx2,+fma"
#define AVX512 AVX2 ",+avx512f,+avx512bw,+avx512vl,+avx512dq"
#define GENERAL "3"
#define HOT "31"

struct variant {
    const char *flags, *local, *stage, *features, *triple, *tuning, *global, *options, *plan;
};

struct test_outcome try_compiling(const char *source, struct variant variant);
/* The IR after a stage, if one is named, and then the plan. The IR is verified throughout. */
char *compile(const char *source, struct variant variant);
#define COMPILE(source, ...) compile(source, (struct variant){.flags = __VA_ARGS__})

size_t count_of(const char *text, const char *part);

/* if (i < n) a[i] += b[i] */
extern const char guarded_add[];

#endif
