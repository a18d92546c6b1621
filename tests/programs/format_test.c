#include "runtime/exec/printf.h"
#include "tests/harness/support.h"
#include "tests/harness/test.h"

#include <stdlib.h>
#include <string.h>

#define INTEGERS(bits, count) {WEFT_PRINTF_INTEGER, bits, count}
#define REALS(count) {WEFT_PRINTF_REAL, 64, count}
#define ONE_AND_A_HALF UINT64_C(0x3ff8000000000000)
#define MINUS_TWO UINT64_C(0xc000000000000000)

struct example {
    const char *format, *printed;
    struct weft_printf_type types[4];
    uint64_t values[4];
};

static char *print(const struct example *example, bool *valid)
{
    static FILE *stream;
    if (!stream)
        stream = fopen("printed", "w+b");
    EXPECT(stream && fseek(stream, 0, SEEK_SET) == 0);
    *valid = weft_print_formatted(stream, example->format, example->types, example->values);
    size_t size = ftell(stream);
    char *text = test_allocate(size + 1);
    EXPECT(fseek(stream, 0, SEEK_SET) == 0 && fread(text, 1, size, stream) == size);
    return text;
}

static void expect_all(const struct example *examples, size_t count, bool expected)
{
    for (size_t i = 0; i < count; i++) {
        test_note("format %s", examples[i].format);
        bool valid;
        EXPECT_STRING(print(&examples[i], &valid), examples[i].printed);
        EXPECT_EQ(valid, expected);
    }
}

TEST(formats_print_as_specified)
{
    const struct example examples[] = {
        {.format = "100%%\n", .printed = "100%\n"},
        {"%d %u", "-1 4294967295", {INTEGERS(32, 1), INTEGERS(32, 1)}, {UINT32_MAX, UINT32_MAX}},
        {"%hhd %hx", "-128 5678", {INTEGERS(32, 1), INTEGERS(32, 1)}, {0x180, 0x12345678}},
        {"%ld %lX", "-2 100000000", {INTEGERS(64, 1), INTEGERS(64, 1)}, {-2, UINT64_C(1) << 32}},
        {"%td %zx",
         "-4294967296 100000000",
         {INTEGERS(64, 1), INTEGERS(64, 1)},
         {-(UINT64_C(1) << 32), UINT64_C(1) << 32}},
        {"%ld", "-1", {INTEGERS(32, 1)}, {UINT32_MAX}},
        {"[%-+5d|%#06o]", "[+7   |000010]", {INTEGERS(32, 1), INTEGERS(32, 1)}, {7, 8}},
        {"%v3hhd", "-1,0,127", {INTEGERS(8, 3)}, {255, 0, 127}},
        {"%#v2hlx %c", "0xa,0xb A", {INTEGERS(32, 2), INTEGERS(32, 1)}, {10, 11, 'A'}},
        {"%5.1v2hlf", "  1.5, -2.0", {REALS(2)}, {ONE_AND_A_HALF, MINUS_TWO}},
        {"%a %.0e %G",
         "0x1.8p+0 -2e+00 -2",
         {REALS(1), REALS(1), REALS(1)},
         {ONE_AND_A_HALF, MINUS_TWO, MINUS_TWO}},
        {"%*.*f", "  1.50", {INTEGERS(32, 1), INTEGERS(32, 1), REALS(1)}, {6, 2, ONE_AND_A_HALF}},
        {"%.3s", "wef", {{WEFT_PRINTF_POINTER, 64, 1}}, {(uintptr_t)"weft"}},
        {"%s", "(null)", {{WEFT_PRINTF_POINTER, 64, 1}}, {0}},
        {"spare", "spare", {INTEGERS(32, 1)}, {1}},
    };
    expect_all(examples, COUNT_OF(examples), true);
}

TEST(bad_conversions_print_as_written)
{
    static const struct example examples[] = {
        {.format = "%d!", .printed = "%d!"},
        {.format = "ends in %", .printed = "ends in %"},
        {"%s %d", "%s 2", {INTEGERS(32, 1), INTEGERS(32, 1)}, {1, 2}},
        {"%n", "%n", {{WEFT_PRINTF_POINTER, 64, 1}}, {8}},
        {"%f", "%f", {INTEGERS(32, 1)}, {1}},
        {"%v4hld", "%v4hld", {INTEGERS(32, 2)}, {1, 2}},
        {"%99999999999d", "%99999999999d", {INTEGERS(32, 1)}, {1}},
    };
    expect_all(examples, COUNT_OF(examples), false);
}

/* The C library chooses the form. */
TEST(pointers_print_in_hexadecimal)
{
    struct example example = {"%p", "", {{WEFT_PRINTF_POINTER, 64, 1}}, {0xab00000040}};
    bool valid;
    char *end;
    EXPECT_EQ(strtoull(print(&example, &valid), &end, 16), example.values[0]);
    EXPECT(valid && !*end);
}

TEST(random_formats_keep_their_plain_text)
{
    static const char letters[] = "%%%%-+ #0123.*vhlzdiouxXfegacspn$";
    uint64_t random = 3;
    for (int round = 0; round < 20000; round++) {
        char format[16] = "<";
        for (int i = 1; i < 12; i++)
            format[i] = letters[test_random(&random) % (sizeof letters - 1)];
        memcpy(format + 12, ">>", sizeof ">>");
        struct example example = {format, "", {INTEGERS(16, 2), REALS(2)}, {1, 2, MINUS_TWO, 0}};
        test_note("format %s", format);
        bool valid;
        char *text = print(&example, &valid);
        EXPECT(text[0] == '<' && text[strlen(text) - 1] == '>');
    }
}
