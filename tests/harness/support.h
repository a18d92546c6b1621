/* Memory, files, commands and random numbers for tests. Whatever goes wrong fails the test.
 * Returned memory lasts until the test ends, and is not to be freed. */
#ifndef WEFT_TESTS_HARNESS_SUPPORT_H
#define WEFT_TESTS_HARNESS_SUPPORT_H

#include "tests/harness/emulation.h"
#include "tests/harness/skip.h"
#include "tests/harness/system.h"

#include <stddef.h>
#include <stdint.h>

/* Zeroed, and aligned for any OpenCL type. */
__attribute__((returns_nonnull)) void *test_allocate(size_t size);
__attribute__((format(printf, 1, 2))) char *test_format(const char *format, ...);

/* Absolute paths inside the build folder and the source tree. Name a program without .exe. */
char *test_build_path(const char *relative);
char *test_source_path(const char *relative);
/* The compiler that the library uses, which is never a script. */
char *test_compiler_path(void);

/* NUL-terminated. `size` may be null. */
char *test_read_file(const char *path, size_t *size);
char *test_read_and_close(FILE *file, size_t *size);
void test_write_file(const char *path, const void *bytes, size_t size);
void test_write_text(const char *path, const char *text);

/* SplitMix64: any value of `state` is a good seed. */
static inline uint64_t test_random(uint64_t *state)
{
    uint64_t bits = *state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

void test_fill_random(void *bytes, size_t size, uint64_t seed);

#endif
