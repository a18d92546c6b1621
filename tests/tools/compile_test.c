/* weft compile. */
#include "tests/harness/opencl.h"
#include "tests/tools/common.h"

#include <sys/stat.h>
#include <unistd.h>

static const char two_kernels[] = "kernel void scale(global int *a) { a[get_global_id(0)] *= 3; }\n"
                                  "kernel void pick(global int *a, global const int *b)\n"
                                  "{\n"
                                  "    int i = get_global_id(0);\n"
                                  "    a[i] = b[b[i] * 5];\n"
                                  "}\n";

TEST(compile_names_the_file_and_line_of_an_error)
{
    test_write_text("a \"b\\.cl",
                    "\xef\xbb\xbfkernel void k(global int *a)\r\n{\r\n    *a = nothing;\r\n}");
    char *errors = EXITS(1, WEFT("compile", "a \"b\\.cl", "-o", "out")).err;
    EXPECT_CONTAINS(errors, "a \"b\\.cl:3:10: error: use of undeclared identifier 'nothing'");
    EXPECT_NE(access("out", F_OK), 0);
}

TEST(compile_refuses_what_it_cannot_do)
{
    test_write_text("k.cl", two_kernels);
    test_write_file("wide.cl", "\xff\xfek\0", 4);
    EXPECT_CONTAINS(EXITS(2, WEFT("compile", "-DA=1")).err, "no file to compile");
    EXPECT_CONTAINS(EXITS(2, WEFT("compile", "absent.cl")).err, "absent.cl: No such file");
    EXPECT_CONTAINS(EXITS(2, WEFT("compile", ".")).err, "Is a directory");
    EXPECT_CONTAINS(EXITS(2, WEFT("compile", "wide.cl")).err, "UTF-16");
    EXPECT_CONTAINS(EXITS(2, WEFT("compile", "k.cl", "-o", "./k.cl")).err, "would overwrite");
    EXPECT_CONTAINS(EXITS(2, WEFT("compile", "k.cl", "--emit", "ptx")).err, "'ir' or 'asm'");
    EXPECT_CONTAINS(EXITS(2, WEFT("compile", "k.cl", "--cpu", "z80")).err,
                    "not an instruction set");
    EXPECT_CONTAINS(EXITS(1, WEFT("compile", "k.cl", "-cl-quick")).err, "-cl-quick");
    EXPECT_CONTAINS(EXITS(1, WEFT("compile", "k.cl", "-k", "other")).err, "scale");
}

TEST(compile_passes_each_build_option_whole_and_writes_a_binary_that_runs)
{
    mkdir("my kernels", 0700);
    mkdir("it's (odd", 0700);
    test_write_text("my kernels/near.h", "#define NEAR 100");
    test_write_text("it's (odd/far.h", "#define FAR 1000");
    test_write_text("my kernels/k.cl",
                    "#include \"near.h\"\n#include <far.h>\n"
                    "kernel void k(global int *a) { *a = NEAR + FAR + SUM + sizeof TEXT + C; }");
    EXPECT_STRING(EXITS(0, WEFT("compile", "-q", "-I", "", "-D", "SUM=(1 + 2)", "my kernels/k.cl",
                                "-DTEXT=\"a \\\"b\"", "-DC=' '", "-I", "it's (odd", "-o", "k.bin"))
                      .out,
                  "");
    size_t size = 0;
    const unsigned char *binary = (void *)test_read_file("k.bin", &size);
    cl_device_id device = test_device();
    cl_program program =
        clCreateProgramWithBinary(test_context(), 1, &device, &size, &binary, NULL, NULL);
    EXPECT_CL(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    cl_int sum[1] = {0};
    TEST_RUN(test_kernel_named(program, "k"), RANGE_1D(1, 1), ARG_ARRAY(sum));
    EXPECT_EQ(sum[0], 100 + 1000 + 3 + 5 + ' ');
}

TEST(compile_reports_tiles_and_gathers, .settings = "WEFT_VECTOR_WIDTH=4")
{
    test_write_text("k.cl", two_kernels);
    char *report = EXITS(0, WEFT("compile", "k.cl")).out;
    EXPECT_CONTAINS(report, "kernel scale:");
    EXPECT_CONTAINS(report, "kernel pick:");
    EXPECT_CONTAINS(report, "line 5: gather");
    report = EXITS(0, WEFT("compile", "k.cl", "--kernel", "scale")).out;
    EXPECT_CONTAINS(report, "region 0: lanes=4");
    EXPECT_LACKS(report, ": gather");
}

TEST(compile_forces_a_plan_and_takes_a_local_size)
{
    test_write_text("k.cl", two_kernels);
    char *plan = EXITS(0, WEFT("compile", "k.cl", "--local=8,16", "--plan=lanes=2")).out;
    EXPECT_CONTAINS(plan, "code=fast");
    EXPECT_CONTAINS(plan, "region 0: lanes=2");
    EXPECT_CONTAINS(EXITS(2, WEFT("compile", "k.cl", "--local=8x16")).err, "as in 16,8");
    EXPECT_CONTAINS(EXITS(1, WEFT("compile", "k.cl", "--plan=wider")).err, "'wider' is no choice");
}

TEST(the_tile_settings_force_choices, .settings = "WEFT_VECTOR_WIDTH=4 WEFT_TILE_ROWS=16")
{
    test_write_text("k.cl", two_kernels);
    char *plan = EXITS(0, WEFT("compile", "k.cl", "-k", "scale", "--local=4,16")).out;
    EXPECT_CONTAINS(plan, "lanes=4");
    EXPECT_CONTAINS(plan, "rows=16");
}

TEST(bad_tile_settings_are_ignored, .settings = "WEFT_VECTOR_WIDTH=6 WEFT_TILE_ROWS=wide")
{
    test_write_text("k.cl", two_kernels);
    EXPECT_LACKS(EXITS(0, WEFT("compile", "k.cl")).out, "lanes=6 ");
}

TEST(compile_says_what_kept_a_region_from_being_vectorised)
{
    test_write_text("k.cl", "kernel void k(global int *a, global const int *b)\n"
                            "{\n"
                            "    int i = b[b[b[get_global_id(0)]]];\n"
                            "    atomic_inc(a + i);\n"
                            "}\n");
    EXPECT_CONTAINS(EXITS(0, WEFT("compile", "k.cl")).out,
                    "  line 3: gather, were it vectorised\n"
                    "  line 4: repeated for each work-item, were it vectorised\n");
}

TEST(compile_emits_ir_and_assembly, .settings = "WEFT_VECTOR_WIDTH=4")
{
    test_write_text("k.cl", two_kernels);
    EXPECT_CONTAINS(EXITS(0, WEFT("compile", "k.cl", "-k", "scale", "--emit=ir")).out, "<4 x i32>");
    EXITS(0, WEFT("compile", "k.cl", "-k", "scale", "--emit=asm", "-o", "k.s"));
    EXPECT_CONTAINS(test_read_file("k.s", NULL), "\t.text");
#ifdef __x86_64__
    char *assembly = EXITS(0, WEFT("compile", "k.cl", "--emit=asm", "--cpu=sse2")).out;
    EXPECT_CONTAINS(assembly, "xmm");
    EXPECT_LACKS(assembly, "\tvmov");
#endif
}

TEST(assembly_has_the_source_lines)
{
    test_write_text("k.cl", two_kernels);
    char *assembly = EXITS(0, WEFT("compile", "k.cl", "-k", "pick", "--emit=asm")).out;
    EXPECT_CONTAINS(assembly, "\n# k.cl:5: a[i] = b[b[i] * 5];\n\t");
    EXPECT_LACKS(assembly, "k.cl:1:");
    EXPECT_LACKS(assembly, ".debug_");
    EXPECT_LACKS(assembly, "\t.loc\t");
}

TEST(compile_remarks_on_a_literals_doubles_and_not_on_a_built_ins)
{
    test_write_text("k.cl", "kernel void k(global float *x) {\n"
                            "    x[get_global_id(0)] = tgamma(x[get_global_id(0)]);\n"
                            "    x[get_global_id(0)] *= 0.1;\n}\n");
    const char *plan = EXITS(0, WEFT("compile", "k.cl")).out;
    EXPECT_CONTAINS(plan, "line 3: floats computed as doubles");
    EXPECT_LACKS(plan, "line 2: floats");
}
