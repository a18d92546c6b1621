#include "tests/harness/test.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static atomic_bool expected_anything;
static _Thread_local char note[1024];

void test_count_expectation(void)
{
    atomic_store_explicit(&expected_anything, true, memory_order_relaxed);
}

bool test_expected_anything(void)
{
    return atomic_load_explicit(&expected_anything, memory_order_relaxed);
}

void test_note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note, sizeof note, format, arguments);
    va_end(arguments);
}

void test_fail(const char *file, int line, const char *format, ...)
{
    fflush(stdout);
    fprintf(stderr, "%s:%d: ", file, line);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    if (note[0])
        fprintf(stderr, "note: %s\n", note);
    _exit(1);
}

void test_fail_comparison(struct test_site site, __int128 actual, const char *relation,
                          __int128 expected)
{
    test_fail(site.file, site.line,
              "%s is %s%" PRIu64 " (%#" PRIx64 "), expected %s %s%" PRIu64 " (%#" PRIx64 ")",
              site.expression, actual < 0 ? "-" : "", (uint64_t)(actual < 0 ? -actual : actual),
              (uint64_t)actual, relation, expected < 0 ? "-" : "",
              (uint64_t)(expected < 0 ? -expected : expected), (uint64_t)expected);
}

void test_expect_pointer(struct test_site site, const void *actual, const void *expected)
{
    if (actual != expected)
        test_fail(site.file, site.line, "%s is %p, expected %p", site.expression, actual, expected);
    test_count_expectation();
}

void test_expect_near(struct test_site site, double actual, double expected, double tolerance)
{
    bool both_nan = isnan(actual) && isnan(expected);
    if (!(both_nan || actual == expected || fabs(actual - expected) <= tolerance))
        test_fail(site.file, site.line, "%s is %.17g, expected %.17g within %g", site.expression,
                  actual, expected, tolerance);
    test_count_expectation();
}

void test_expect_string(struct test_site site, const char *actual, const char *expected)
{
    if (!actual || strcmp(actual, expected) != 0)
        test_fail(site.file, site.line, "%s is \"%s\", expected \"%s\"", site.expression,
                  actual ? actual : "(null)", expected);
    test_count_expectation();
}

void test_expect_part(struct test_site site, const char *text, const char *part, bool wanted)
{
    if (!text || (strstr(text, part) != NULL) != wanted)
        test_fail(site.file, site.line, "%s should %s \"%s\", and is:\n%s", site.expression,
                  wanted ? "contain" : "not contain", part, text ? text : "(null)");
    test_count_expectation();
}

enum { SHOWN_BYTES = 128 };

/* Most significant byte first, so that it reads as a number. */
static const char *hexadecimal(char text[2 * SHOWN_BYTES + 1], const uint8_t *bytes, size_t size)
{
    size_t shown = size < SHOWN_BYTES ? size : SHOWN_BYTES;
    for (size_t i = 0; i < shown; i++)
        snprintf(text + 2 * i, 3, "%02x", bytes[shown - 1 - i]);
    return text;
}

void test_expect_elements(struct test_site site, const void *actual, const void *expected,
                          size_t count, size_t element_size)
{
    for (size_t i = 0; i < count; i++) {
        const uint8_t *got = (const uint8_t *)actual + i * element_size;
        const uint8_t *wanted = (const uint8_t *)expected + i * element_size;
        if (memcmp(got, wanted, element_size) == 0)
            continue;
        char got_text[2 * SHOWN_BYTES + 1], wanted_text[2 * SHOWN_BYTES + 1];
        test_fail(site.file, site.line, "element %zu of %s is 0x%s, expected 0x%s", i,
                  site.expression, hexadecimal(got_text, got, element_size),
                  hexadecimal(wanted_text, wanted, element_size));
    }
    test_count_expectation();
}
