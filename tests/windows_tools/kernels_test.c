/* What weft.exe does with kernels. */
#include "tests/windows_tools/machine.h"

#define KERNEL_FILE AWKWARD "\\k.cl"

static void write_kernel(void)
{
    test_make_folder(AWKWARD);
    test_write_text(KERNEL_FILE, "kernel void k(global int *data)\r\n"
                                 "{\r\n"
                                 "    data[get_global_id(0)] = 7;\r\n"
                                 "}\r\n");
}

TEST(run_sums_up_and_traces_launches)
{
    register_built_weft();
    write_kernel();
    struct test_outcome outcome =
        EXITS(0, WEFT("run", "--summary", "--require-kernels", "--trace", AWKWARD ".json", SUBJECT,
                      "launch", KERNEL_FILE, "4"));
    EXPECT_STRING(outcome.out, "7\n");
    EXPECT_CONTAINS(outcome.err, "  k\n");
    EXPECT_CONTAINS(test_read_file(AWKWARD ".json", NULL), "\"kernel\"");
}

TEST(check_finds_the_file_and_line_of_a_stray_write)
{
    register_built_weft();
    write_kernel();
    char *said = EXITS(1, WEFT("check", "--sarif", "out.sarif", "--coverage", "out.info", SUBJECT,
                               "launch", KERNEL_FILE, "5"))
                     .err;
    EXPECT_CONTAINS(said, AWKWARD "/k.cl:3:");
    EXPECT_CONTAINS(said, "[out-of-bounds]");
    EXPECT_CONTAINS(test_read_file("out.sarif", NULL), "\"a%20b%20%C3%A9%20%E8%AA%9E/k.cl\"");
    EXPECT_CONTAINS(test_read_file("out.info", NULL), "\nDA:3,5\n");
    said = EXITS(1, WEFT("check", "--stop-at-error", SUBJECT, "launch", KERNEL_FILE, "5")).err;
    EXPECT_CONTAINS(said, "stopped at the first error");
}

TEST(compile_finds_includes_beside_an_awkward_path)
{
    test_make_folder(AWKWARD);
    test_write_text(AWKWARD "/seven.h", "#define SEVEN 7\r\n");
    test_write_text(KERNEL_FILE, "#include \"seven.h\"\r\n"
                                 "kernel void k(global int *data) { *data = SEVEN + N; }\r\n");
    EXPECT_CONTAINS(EXITS(0, WEFT("compile", "--emit", "asm", KERNEL_FILE, "-DN=1")).out,
                    "k.cl:2: kernel void k(");
    EXPECT_CONTAINS(EXITS(1, WEFT("compile", KERNEL_FILE)).err, AWKWARD "/k.cl:2:");
    EXPECT_CONTAINS(EXITS(2, WEFT("compile", "-o", AWKWARD "/K.CL", KERNEL_FILE)).err, "overwrite");
}

TEST(the_doctor_runs_a_kernel_and_the_cache_keeps_it)
{
    register_built_weft();
    EXPECT_CONTAINS(EXITS(0, WEFT("doctor")).out, "gives the right answer");
    write_kernel();
    EXITS(0, WEFT("run", SUBJECT, "launch", KERNEL_FILE, "4"));
    EXPECT_LACKS(EXITS(0, WEFT("cache")).out, "Entries  0\n");
    EXPECT_CONTAINS(EXITS(0, WEFT("cache", "clear")).out, "Entries  0\n");
}
