/* weft profile. Samples are of CPU time, so a busy machine does not change the shares. */
#include "tests/tools/common.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Long, since the loop's counter gets the samples of whatever a CPU retires together with it. */
#define HEAVY_LINE "sum += x[at[at[at[(i + j) & 65535]]]] * x[at[at[at[at[(i ^ j) & 65535]]]]];"

static const char source[] = "kernel void light(global float *x, global const int *at)\n"
                             "{\n"
                             "    x[get_global_id(0)] = at[get_global_id(0)];\n"
                             "}\n"
                             "kernel void heavy(global float *x, global int *at)\n"
                             "{\n"
                             "    int i = get_global_id(0);\n"
                             "    float sum = x[i];\n"
                             "    for (int j = 0; j < 64; j++)\n"
                             "        " HEAVY_LINE "\n"
                             "    if (sum < 0)\n"
                             "        at[i] = 0;\n"
                             "}\n";

struct first_line {
    double share;
    char *text; /* its place, its source and its remarks */
};

/* qemu delivers a signal only between blocks of instructions, unless each block holds just one. */
static void sample_every_instruction(void)
{
    setenv("QEMU_ONE_INSN_PER_TB", "1", true);
    setenv("QEMU_SINGLESTEP", "1", true); /* its name before qemu 8.1 */
}

static struct first_line first_line(const char *summary)
{
    EXPECT_CONTAINS(summary, "CPU ms  line\n");
    char *at = strstr(summary, "CPU ms  line\n") + strlen("CPU ms  line\n");
    struct first_line first = {.share = strtod(at, &at)};
    strtod(at + 1, &at);
    char *end = strchr(at, '\n');
    while (end[1 + strspn(end + 1, " ")] == '|' || end[1 + strspn(end + 1, " ")] == '^')
        end = strchr(end + 1, '\n');
    first.text = test_format("%.*s", (int)(end + 1 - at), at);
    return first;
}

TEST(profile_puts_the_heavy_line_first_with_its_reason, .settings = "WEFT_VECTOR_WIDTH=4")
{
    sample_every_instruction();
    test_write_text("k.cl", source);
    /* The second run has its code from the cache. */
    for (int run = 0; run < 2; run++) {
        char *summary = EXITS(0, WEFT("profile", REPEATER, "k.cl", "light=0", "heavy=400")).err;
        test_note("%s", summary);
        struct first_line first = first_line(summary);
        EXPECT_CONTAINS(first.text, "  k.cl:10 in heavy\n");
        EXPECT_CONTAINS(first.text, "| " HEAVY_LINE "\n");
        EXPECT_CONTAINS(first.text, "gather");
        EXPECT(first.share > 70);
        EXPECT(strstr(summary, "  heavy\n") < strstr(summary, "  light\n"));
        EXPECT_CONTAINS(summary, "\nplan of heavy");
        EXPECT_LACKS(summary, "no line known");
    }
}

TEST(profile_shows_an_optimised_sycl_kernel_by_its_label_and_its_users_line,
     .settings = "WEFT_VECTOR_WIDTH=4")
{
    sample_every_instruction();
    EXITS(0, TEST_COMMAND("spirv-as", "--target-env", "spv1.2",
                          test_source_path("tests/tools/sycl.spvasm"), "-o", "k.spv"));
    char *summary = EXITS(0, WEFT("profile", REPEATER, "k.spv", "_ZTS4lookIfE=400")).err;
    EXPECT_CONTAINS(first_line(summary).text, "main.cpp:12 in look<float>\n");
    EXPECT_CONTAINS(summary, "gather");
    EXPECT_LACKS(summary, "  _ZTS");
}

static bool falls_back(const char *plan)
{
    setenv("WEFT_PLAN", plan, true);
    char *summary = EXITS(0, WEFT("profile", REPEATER, "k.cl", "k=300")).err;
    test_note("%s", summary);
    return strstr(first_line(summary).text, "^ runs in the fallback tile");
}

TEST(profile_says_that_a_line_runs_in_the_fallback_tile, .settings = "WEFT_SPECIALISE=never")
{
    sample_every_instruction();
    test_write_text("k.cl",
                    "__attribute__((reqd_work_group_size(8, 1, 1)))\n"
                    "kernel void k(global float *x, global int *at) {\n"
                    "    x[get_global_id(0)] = cos(x[get_global_id(0)] + get_local_id(0));\n}\n");
    EXPECT(!falls_back("lanes=4 copies=2 rows=1 fallback=1"));
    EXPECT(falls_back("lanes=4 copies=4 rows=1 fallback=1"));
}

TEST(profile_counts_launches_over_all_processes)
{
    char *summary =
        EXITS(5, WEFT("profile", "sh", "-c",
                      "cd /; \"$0\" count=300 & \"$0\" count=400; wait; exit 5", APPLICATION))
            .err;
    EXPECT_CONTAINS(summary, "  count\n");
    char *row = strstr(summary, "  count\n") - strlen("       700         0.0");
    EXPECT_EQ(strtol(row, NULL, 10), 700);
    EXPECT_CONTAINS(summary, "run the kernels for longer");
    EXPECT_STRING(EXITS(0, WEFT("profile", "--html=p", "true")).err,
                  "weft profile: no kernel ran\n");
    EXPECT_CONTAINS(EXITS(2, WEFT("profile", "--html=a/b", "true")).err, "a/b: No such file");
}

TEST(profile_follows_a_fork_and_outlives_a_crash, .settings = "WEFT_SPECIALISE=never")
{
    test_beyond_emulator(TEST_THREADS_AFTER_FORK);
    test_write_text("k.cl", source);
    char *summary =
        EXITS(1, WEFT("profile", REPEATER, "k.cl", "heavy=0", "fork", "heavy=400", "abort")).err;
    test_note("%s", summary);
    EXPECT_CONTAINS(first_line(summary).text, "  k.cl:10 in heavy\n");
    EXPECT(strtod(summary + strlen("weft profile: "), NULL) > 0.25);
}

TEST(profile_finds_a_line_in_a_header_and_says_that_it_uses_doubles)
{
    sample_every_instruction();
    mkdir("sub", 0700);
    test_write_text("sub/step.h", "float step_once(float x)\n"
                                  "{\n"
                                  "    return (x * 0.1 + 0.7) / (x * 0.3 + 1.1);\n"
                                  "}\n");
    test_write_text("sub/k.cl", "#include \"step.h\"\n\n\n"
                                "kernel void k(global float *x, global const int *at)\n"
                                "{\n"
                                "    float v = x[get_global_id(0)];\n"
                                "    for (int j = 0; j < 100; j++)\n"
                                "        v = step_once(v);\n"
                                "    x[get_global_id(0)] = v;\n"
                                "}\n");
    char *summary = EXITS(0, WEFT("profile", "env", "-C", "sub", REPEATER, "k.cl", "k=300")).err;
    test_note("%s", summary);
    char *first = first_line(summary).text;
    EXPECT_CONTAINS(first, "  sub/step.h:3 in k\n");
    EXPECT_CONTAINS(first, "| return (x * 0.1");
    EXPECT_CONTAINS(first, "^ floats computed as doubles");
}

TEST(profile_says_that_a_line_spills, .settings = "WEFT_VECTOR_WIDTH=4")
{
    test_write_text("k.cl", "#define EIGHT(F, p) F(p##0) F(p##1) F(p##2) F(p##3) \\\n"
                            "                    F(p##4) F(p##5) F(p##6) F(p##7)\n"
                            "#define ALL(F) EIGHT(F, 1) EIGHT(F, 2) EIGHT(F, 3) EIGHT(F, 4) \\\n"
                            "               EIGHT(F, 5) EIGHT(F, 6) EIGHT(F, 7) EIGHT(F, 8)\n"
                            "#define BEGIN(n) float s##n = v + n;\n"
                            "#define STEP(n) s##n = s##n * v + w;\n"
                            "#define END(n) v += s##n;\n"
                            "kernel void k(global float *x, global const int *at)\n"
                            "{\n"
                            "    float v = x[get_global_id(0)], w = v * v;\n"
                            "    ALL(BEGIN)\n"
                            "    for (int j = at[0]; j < 200; j++) { ALL(STEP) }\n"
                            "    ALL(END)\n"
                            "    x[get_global_id(0)] = v;\n"
                            "}\n");
    char *summary = EXITS(0, WEFT("profile", REPEATER, "k.cl", "k=300")).err;
    test_note("%s", summary);
    EXPECT_CONTAINS(first_line(summary).text, "  k.cl:12 in k\n");
    EXPECT_CONTAINS(first_line(summary).text, "^ spills registers\n");
}

/* Prints the kinds of element and attribute that Python's parser finds, and then the text. */
static const char page_reader[] = "import html.parser\n"
                                  "names, text = set(), []\n"
                                  "parser = html.parser.HTMLParser()\n"
                                  "parser.handle_starttag = lambda tag, attributes: "
                                  "names.update([tag], dict(attributes))\n"
                                  "parser.handle_data = text.append\n"
                                  "parser.feed(open('page.html', encoding='utf-8').read())\n"
                                  "print('', *names, '')\n"
                                  "print(''.join(text))\n";

#define MARKUP "</td></table><script>alert('1')</script><img src=x onerror=\"y\"> &lt; <!--"
#define FILE_NAME "<b onclick='x'>&amp;\".cl"

TEST(profile_keeps_source_and_names_as_text, .settings = "PYTHONIOENCODING=utf-8")
{
    test_write_text(FILE_NAME, "// " MARKUP " \xc3\xa9 \xff\r\n"
                               "kernel void k(global float *x, global const int *at)\r\n"
                               "{\r\n"
                               "    for (int j = 0; j < 99; j++) x[get_global_id(0)] = "
                               "sin(x[get_global_id(0)] + j); // \x1b[2J" MARKUP "\r\n"
                               "}");
    char *summary =
        EXITS(0, WEFT("profile", "--html", "page.html", REPEATER, FILE_NAME, "k=200", "<u>")).err;
    EXPECT_CONTAINS(summary, FILE_NAME ":4 in k\n");
    EXPECT_LACKS(summary, "\x1b");

    char *text = EXITS(0, TEST_COMMAND("python3", "-c", page_reader)).out;
    char *names = strsep(&text, "\n");
    static const char *const foreign[] = {"script", "img", "src", "onerror", "onclick", "b", "u"};
    for (size_t i = 0; i < COUNT_OF(foreign); i++)
        EXPECT_LACKS(names, test_format(" %s ", foreign[i]));
    EXPECT_CONTAINS(names, " rect ");
    EXPECT_CONTAINS(text, "1// " MARKUP " \xc3\xa9 \xef\xbf\xbd\n");
    EXPECT_CONTAINS(text, "+ j); // \xef\xbf\xbd[2J" MARKUP);
    EXPECT_CONTAINS(text, FILE_NAME ":4");
    EXPECT_CONTAINS(text, "k=200 '<u>'");
}
