/* The test harness. Each test runs in a process of its own, in an empty working folder, with an
 * empty cache, and with the built Weft as the only OpenCL driver.
 *
 *     TEST(adds_vectors) { EXPECT_EQ(sum, 3); }
 *     TEST(adds_on_sse2, .settings = "WEFT_CPU=sse2 WEFT_VECTOR_WIDTH=4", .seconds = 120) { ... }
 *
 * A failed expectation ends its test, from any thread. A test also fails if it exits early or
 * expects nothing. Its output is shown only if it fails. `PROGRAM --help` lists the options. */
#ifndef WEFT_TESTS_HARNESS_TEST_H
#define WEFT_TESTS_HARNESS_TEST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

struct test {
    const char *name;
    const char *file;
    void (*run)(void);
    const char *settings; /* NAME=VALUE words for the test's environment */
    unsigned seconds;     /* the time limit, if not the default of 60 */
    size_t number;
    struct test *next;
};

void test_register(struct test *test);
/* For a function that is registered as several tests. */
const struct test *test_current(void);

#define TEST(test_name, ...)                                                                  \
    static void test_body_##test_name(void);                                                  \
    __attribute__((constructor)) static void test_register_##test_name(void)                  \
    {                                                                                         \
        static struct test test = {                                                           \
            .name = #test_name, .file = __FILE__, .run = test_body_##test_name, __VA_ARGS__}; \
        test_register(&test);                                                                 \
    }                                                                                         \
    static void test_body_##test_name(void)

/* Sets a note, such as the case or the index in hand, that any later failure prints. */
__attribute__((format(printf, 1, 2))) void test_note(const char *format, ...);

#define FAIL(...) test_fail(__FILE__, __LINE__, __VA_ARGS__)

#define EXPECT_THAT(condition, ...) ((condition) ? test_count_expectation() : FAIL(__VA_ARGS__))
#define EXPECT(condition) EXPECT_THAT(condition, "expected %s", #condition)

/* Integers of any type, compared by value: -1 never equals an unsigned number. */
#define EXPECT_EQ(actual, expected) TEST_COMPARE(actual, ==, expected)
#define EXPECT_NE(actual, expected) TEST_COMPARE(actual, !=, expected)
#define EXPECT_LT(actual, expected) TEST_COMPARE(actual, <, expected)
#define EXPECT_LE(actual, expected) TEST_COMPARE(actual, <=, expected)
#define EXPECT_GT(actual, expected) TEST_COMPARE(actual, >, expected)
#define EXPECT_GE(actual, expected) TEST_COMPARE(actual, >=, expected)

#define EXPECT_POINTER(actual, expected) test_expect_pointer(TEST_SITE(actual), actual, expected)

/* A tolerance of 0 asks for equality. NaN matches only NaN. */
#define EXPECT_NEAR(actual, expected, tolerance) \
    test_expect_near(TEST_SITE(actual), actual, expected, tolerance)

#define EXPECT_STRING(actual, expected) test_expect_string(TEST_SITE(actual), actual, expected)
#define EXPECT_CONTAINS(text, part) test_expect_part(TEST_SITE(text), text, part, true)
#define EXPECT_LACKS(text, part) test_expect_part(TEST_SITE(text), text, part, false)

/* Bit for bit. A failure shows the first element that differs. */
#define EXPECT_ARRAY(actual, expected, count) \
    test_expect_elements(TEST_SITE(actual), actual, expected, count, sizeof((actual)[0]))
#define EXPECT_BYTES(actual, expected, size) \
    test_expect_elements(TEST_SITE(actual), actual, expected, size, 1)

/* The rest serves the macros above. */

struct test_site {
    const char *file;
    int line;
    const char *expression;
};

#define TEST_SITE(expression) ((struct test_site){__FILE__, __LINE__, #expression})

#define TEST_COMPARE(actual, relation, expected)                                            \
    do {                                                                                    \
        __int128 test_actual = (actual), test_expected = (expected);                        \
        if (!(test_actual relation test_expected))                                          \
            test_fail_comparison(TEST_SITE(actual), test_actual, #relation, test_expected); \
        test_count_expectation();                                                           \
    } while (0)

__attribute__((noreturn, format(printf, 3, 4))) void test_fail(const char *file, int line,
                                                               const char *format, ...);
__attribute__((noreturn)) void test_fail_comparison(struct test_site site, __int128 actual,
                                                    const char *relation, __int128 expected);
void test_count_expectation(void);
bool test_expected_anything(void);
void test_expect_pointer(struct test_site site, const void *actual, const void *expected);
void test_expect_near(struct test_site site, double actual, double expected, double tolerance);
void test_expect_string(struct test_site site, const char *actual, const char *expected);
void test_expect_part(struct test_site site, const char *text, const char *part, bool wanted);
void test_expect_elements(struct test_site site, const void *actual, const void *expected,
                          size_t count, size_t element_size);

#endif
