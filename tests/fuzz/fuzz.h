/* libFuzzer targets for the parsers that Weft has of its own. tests/fuzz/run builds and runs them.
 * A finding is a crash, a leak, a sanitizer's report, or a broken promise. */
#ifndef WEFT_TESTS_FUZZ_FUZZ_H
#define WEFT_TESTS_FUZZ_FUZZ_H

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int fuzz(const uint8_t *bytes, size_t size) __asm__("LLVMFuzzerTestOneInput");

#define PROMISED(condition) ((condition) ? (void)0 : abort())

/* With a NUL after it. The caller frees it. */
static inline char *fuzz_copy(const uint8_t *bytes, size_t size)
{
    char *copy = calloc(size + 1, 1);
    PROMISED(copy);
    return memcpy(copy, bytes, size);
}

/* Reads the whole string, for AddressSanitizer to check. */
static inline void fuzz_read_text(const char *text)
{
    volatile size_t length = strlen(text);
    (void)length;
}

#endif
