/* Calls every function that Clang's full header declares for the device's extensions and features.
 * The build fails if Weft lacks a declaration or a definition. */
#include "tests/harness/opencl.h"

#include <stdio.h>
#include <string.h>

/* Clang's arguments that enable exactly what the device reports. */
static void write_capabilities(const char *path, bool has_features)
{
    cl_name_version names[256];
    size_t size = 0, more = 0;
    EXPECT_CL(clGetDeviceInfo(test_device(), CL_DEVICE_EXTENSIONS_WITH_VERSION, sizeof names, names,
                              &size));
    if (has_features)
        EXPECT_CL(clGetDeviceInfo(test_device(), CL_DEVICE_OPENCL_C_FEATURES, sizeof names - size,
                                  names + size / sizeof *names, &more));
    const char *list = "-Xclang -cl-ext=-all", *macros = "";
    for (size_t i = 0; i < (size + more) / sizeof *names; i++) {
        list = test_format("%s,+%s", list, names[i].name);
        macros = test_format("%s -D%s", macros, names[i].name);
    }
    test_write_text(path, test_format("%s %s", list, macros));
}

/* Handles have no constants, so the kernel has a variable of each type, named after it. */
static const char *variable_for(const char *type)
{
    char *name = test_format("a_%s", type);
    for (char *space; (space = strchr(name, ' '));)
        *space = '_';
    return name;
}

static void print_argument(FILE *source, char *type)
{
    const char *const handles[] = {"image", "sampler_t", "reserve_id_t", "queue_t", "clk_event_t"};
    char *star = strrchr(type, '*');
    if (star)
        star[1] = '\0';
    else if (strncmp(type, "__private ", strlen("__private ")) == 0)
        type += strlen("__private ");
    bool is_handle = false;
    for (size_t i = 0; i < COUNT_OF(handles); i++)
        is_handle |= !star && strstr(type, handles[i]);
    if (is_handle)
        fputs(variable_for(type), source);
    else if (strcmp(type, "void") != 0)
        fprintf(source, "(%s)0", type);
}

/* The line ends as in: vload2 'float2 (__private size_t, const __global float *__private)' */
static void print_call(FILE *source, char *line)
{
    char *quote = strchr(line, '\''), *parameters = strchr(quote, '(') + 1;
    quote[-1] = '\0';
    *strchr(parameters, ')') = '\0';
    fprintf(source, "(void)%s(", strrchr(line, ' ') + 1);
    for (char *type; (type = strsep(&parameters, ","));) {
        print_argument(source, type + (*type == ' '));
        fputs(parameters ? ", " : ");\n", source);
    }
}

/* The header declares these, but the specification has them only for images with one access. */
static bool names_level_of_read_write_image(const char *line)
{
    size_t commas = 0;
    for (const char *c = strchr(line, '\''); c && *c && *c != ')'; c++)
        commas += *c == ',';
    return strstr(line, "_image") && strstr(line, "__read_write") && commas >= 3;
}

static void print_opening(FILE *source, bool has_features)
{
    const char *const accesses[] = {"read_only", "write_only", "read_write"};
    const char *const images[] = {"1d",       "1d_array", "1d_buffer",      "2d",
                                  "2d_array", "2d_depth", "2d_array_depth", "3d"};
    fputs("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\nkernel void call_all(", source);
    for (size_t a = 0; a < COUNT_OF(accesses) - !has_features; a++)
        for (size_t i = 0; i < COUNT_OF(images); i++) {
            const char *type = test_format("__%s image%s_t", accesses[a], images[i]);
            fprintf(source, "%s %s, ", type, variable_for(type));
        }
    fputs(
        "sampler_t a_sampler_t) {\n"
        "#ifdef __opencl_c_pipes\nreserve_id_t a_reserve_id_t;\n#endif\n"
        "#ifdef __opencl_c_device_enqueue\nqueue_t a_queue_t; clk_event_t a_clk_event_t;\n#endif\n",
        source);
}

static void call_all(const char *language, bool has_features)
{
    write_capabilities("capabilities", has_features);
    test_write_text("all.cl", "#include <opencl-c.h>\n");
    struct test_outcome dump =
        TEST_COMMAND(CLANG, "--target=spir64", language, "@capabilities", "-cl-no-stdinc",
                     "-fsyntax-only", "-Xclang", "-ast-dump", "all.cl");
    EXPECT_THAT(dump.status == 0, "%s", dump.err);

    FILE *source = fopen("calls.cl", "w");
    EXPECT(source);
    print_opening(source, has_features);
    size_t count = 0;
    for (char *line; (line = strsep(&dump.out, "\n"));) {
        if (strlen(line) < 2 || strncmp(line + 1, "-FunctionDecl", strlen("-FunctionDecl")) != 0 ||
            strstr(line, " printf ") || names_level_of_read_write_image(line))
            continue;
        print_call(source, line);
        count++;
    }
    fputs("}", source);
    EXPECT_EQ(fclose(source), 0);
    EXPECT_GT(count, 10000);
    test_build(test_read_file("calls.cl", NULL), test_format("%s -w", language));
}

TEST(every_built_in_of_opencl_c_1_2_is_defined)
{
    call_all("-cl-std=CL1.2", false);
}

TEST(every_built_in_of_opencl_c_3_0_is_defined)
{
    call_all("-cl-std=CL3.0", true);
}
