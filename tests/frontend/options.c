#include "tests/frontend/support.h"

/* Clang's arguments with bars between, or the log after "refused: ". */
static const char *parsed(const char *text, bool linking)
{
    struct weft_pool pool = {0};
    struct weft_text log = {0};
    struct weft_options options;
    const char *result = "";
    if (weft_parse_options(text, linking, &options, &pool, &log))
        for (size_t i = 0; i < options.clang.count; i++)
            result = test_format("%s%s%s", result, i ? "|" : "", options.clang.items[i]);
    else
        result = test_format("refused: %s", log.bytes);
    weft_pool_free(&pool);
    weft_text_free(&log);
    return result;
}

TEST(options_split_as_applications_expect)
{
    static const char *const cases[][2] = {
        {"", ""},
        {" \t-w\r\n", "-w"},
        {"-DA -D B=2 -UC", "-D|A|-D|B=2|-U|C"},
        {"-D EMPTY=", "-D|EMPTY="},
        {"-I \"a b\" -I\"c d\" -I'e f' -I g\\ h", "-I|a b|-I|c d|-I|e f|-I|g h"},
        {"-I C:\\kernels", "-I|C:\\kernels"},
        {"-I \"\"", "-I|."},
        {"-I -w", "-I|-w"},
        {"-D \"SUM=a + b\" -DN=\"1 + 2\"", "-D|SUM=a + b|-D|N=1 + 2"},
        {"-DTEXT=\\\"hi\\\"", "-D|TEXT=\"hi\""},
        {"-DLETTER='a'", "-D|LETTER='a'"},
        {"-D F(x)=((x)+1) -w", "-D|F(x)=((x)+1)|-w"},
        {"-D V=(int2)(1, 2) -DW=(3 + 4)", "-D|V=(int2)(1, 2)|-D|W=(3 + 4)"},
        {"-D OPEN=( -w", "-D|OPEN=(|-w"},
        {"-cl-nv-maxrregcount=32 -O3 -cl-mad-enable", "-cl-mad-enable"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        EXPECT_STRING(parsed(cases[i][0], false), cases[i][1]);
}

TEST(bad_options_are_named)
{
    EXPECT_CONTAINS(parsed("-frobnicate", false), "refused: error: unknown option '-frobnicate'");
    EXPECT_CONTAINS(parsed("-load x.so", false), "unknown option '-load'");
    EXPECT_CONTAINS(parsed("-w -D", false), "-D needs a macro name");
    EXPECT_CONTAINS(parsed("-I", false), "-I needs a directory");
    EXPECT_CONTAINS(parsed("-I \"open", false), "a quote is not closed");
    EXPECT_CONTAINS(parsed("-cl-std=CL9.9", false), "-cl-std=CL9.9 names no language");
    EXPECT_CONTAINS(parsed("-create-library", false), "only clLinkProgram");
    EXPECT_CONTAINS(parsed("-enable-link-options", true), "needs -create-library");
    EXPECT_STRING(parsed("-create-library -enable-link-options", true), "");
    EXPECT_EQ(answer(request_for("", "-x")).status, WEFT_REPLY_INVALID_OPTIONS);
}

TEST(random_options_are_parsed_or_refused_with_a_reason)
{
    static const char letters[] = "-DI-\"'\\ ()=w";
    for (uint64_t round = 0, seed = 3; round < 3000; round++) {
        char text[16] = "";
        for (size_t i = 0; i < round % sizeof text; i++)
            text[i] = letters[test_random(&seed) % (sizeof letters - 1)];
        test_note("%s", text);
        const char *result = parsed(text, false);
        EXPECT(!*result || *result == '-' || strstr(result, "refused: error: "));
    }
}

TEST(foreign_options_get_a_note)
{
    EXPECT_CONTAINS(success(request_for("", "-cl-nv-verbose")).log,
                    "note: ignoring -cl-nv-verbose");
}

TEST(warning_options_take_effect)
{
    const char *source = "void f(global float *); kernel void k(global int *a) { f(a); }"
                         "void f(global float *p) {}";
    EXPECT_CONTAINS(success(request_for(source, "")).log,
                    "warning: not portable: incompatible pointer types");
    EXPECT_STRING(success(request_for(source, "-w")).log, "");
    EXPECT_CONTAINS(failure_log(source, "-Werror"), "error: incompatible pointer types");
}
