#include "tests/harness/support.h"
#include "tests/harness/test.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 128 };

/* Each block starts with a link to the one before, so that leak checkers count none as lost. */
static void *_Atomic last_block;

void *test_allocate(size_t size)
{
    void *block = test_allocate_aligned(ALIGNMENT, ALIGNMENT + size);
    *(void **)block = atomic_exchange(&last_block, block);
    return memset((char *)block + ALIGNMENT, 0, size);
}

char *test_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = test_allocate(size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

char *test_build_path(const char *relative)
{
    return test_as_program(test_format("%s/%s", TEST_BUILD_ROOT, relative));
}

char *test_compiler_path(void)
{
    const char *native = getenv("TEST_COMPILER");
    return test_format("%s", native ? native : TEST_BUILD_ROOT "/" TEST_BUILT_COMPILER);
}

char *test_source_path(const char *relative)
{
    return test_format("%s/%s", TEST_SOURCE_ROOT, relative);
}

/* Reads to the end without asking for a size, which files in /proc do not give. */
char *test_read_and_close(FILE *file, size_t *size)
{
    size_t capacity = 4096, length = 0;
    char *bytes = test_allocate(capacity + 1);
    while ((length += fread(bytes + length, 1, capacity - length, file)) == capacity) {
        capacity *= 4;
        bytes = memcpy(test_allocate(capacity + 1), bytes, length);
    }
    fclose(file);
    bytes[length] = '\0'; /* a stream of text may leave more there */
    if (size)
        *size = length;
    return bytes;
}

char *test_read_file(const char *path, size_t *size)
{
    FILE *file = test_open_file(path, "r");
    if (!file)
        FAIL("cannot read %s: %m", path);
    return test_read_and_close(file, size);
}

void test_write_file(const char *path, const void *bytes, size_t size)
{
    FILE *file = test_open_file(path, "w");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
        FAIL("cannot write %s: %m", path);
}

void test_write_text(const char *path, const char *text)
{
    test_write_file(path, text, strlen(text));
}

void test_fill_random(void *bytes, size_t size, uint64_t seed)
{
    for (size_t done = 0; done < size; done += sizeof seed) {
        uint64_t bits = test_random(&seed);
        memcpy((char *)bytes + done, &bits, size - done < sizeof bits ? size - done : sizeof bits);
    }
}
