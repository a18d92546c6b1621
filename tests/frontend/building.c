/* Languages, includes, checks and linking. */
#include "tests/frontend/support.h"

#include <sys/stat.h>

static struct weft_request condition(const char *expression, const char *options)
{
    test_note("%s with %s", expression, options);
    return request_for(test_format("#if !(%s)\n#error false\n#endif\n", expression), options);
}

TEST(each_language_has_its_macros)
{
    success(condition("__OPENCL_C_VERSION__ == 120 && __OPENCL_VERSION__ == 310", ""));
    success(condition("__OPENCL_C_VERSION__ == 110", "-cl-std=CL1.1"));
    success(condition("!defined __opencl_c_generic_address_space && cl_khr_subgroups", ""));
    success(condition("__OPENCL_C_VERSION__ == 200 && __opencl_c_pipes", "-cl-std=CL2.0"));
    success(
        condition("__OPENCL_C_VERSION__ == CL_VERSION_3_0 && __opencl_c_fp64", "-cl-std=CL3.0"));
    success(
        condition("__OPENCL_C_VERSION__ == 310 && CL_VERSION_3_1 == 310", "-cl-std=CL3.1 -Werror"));
    success(condition("__OPENCL_CPP_VERSION__ == 100", "-cl-std=CLC++"));
    success(condition("__OPENCL_CPP_VERSION__ == 202100", "-cl-std=CLC++2021"));
    success(condition("__FAST_RELAXED_MATH__ && __IMAGE_SUPPORT__", "-cl-fast-relaxed-math"));
    EXPECT_EQ(answer(condition("__FAST_RELAXED_MATH__", "")).status, WEFT_REPLY_FAILED);
}

TEST(only_what_the_device_reports_is_offered)
{
    struct weft_request request = condition(
        "cl_khr_icd && !defined cl_khr_fp64 && !defined cl_khr_fp16 && !defined __IMAGE_SUPPORT__ "
        "&& !defined __opencl_c_pipes && !defined cl_amd_media_ops",
        "-cl-std=CL3.0");
    request.extensions = "cl_khr_icd";
    request.features = "";
    success(request);
    request.options = "-cl-std=CLC++";
    EXPECT_CONTAINS(answer(request).log, "needs a device with cl_ext_cxx_for_opencl");
    request.options = "-cl-std=CL2.0";
    request.device_version = 120;
    EXPECT_CONTAINS(answer(request).log, "too new for this OpenCL 1.2 device");
}

TEST(reported_extensions_take_the_pragma)
{
    success(request_for("#pragma OPENCL EXTENSION cl_khr_expect_assume : enable\n"
                        "#pragma OPENCL EXTENSION cl_khr_subgroups : enable\n"
                        "#pragma OPENCL EXTENSION cl_khr_subgroup_ballot : enable\n",
                        "-Werror"));
    EXPECT_CONTAINS(failure_log("#pragma OPENCL EXTENSION cl_khr_subgroups : enable\n"
                                "#pragma OPENCL EXTENSION cl_amd_printf : enable\n",
                                "-Werror"),
                    "<source>:2:26: error: ");
}

TEST(intel_functions_are_declared_however_they_are_named)
{
    success(
        request_for("kernel void k(global int *a) { *a = intel_sub_group_shuffle(*a, 1); }", ""));
    struct weft_reply pasted =
        success(request_for("#define CALL(f) intel_##f\nkernel void k(global int *a) { *a = "
                            "CALL(sub_group_shuffle)(*a, 1); }",
                            ""));
    EXPECT_STRING(pasted.log, "");
}

TEST(null_handles_and_destructors_compile)
{
    struct weft_request request = request_for("kernel void k() { clk_event_t e = CLK_NULL_EVENT; "
                                              "reserve_id_t r = CLK_NULL_RESERVE_ID; }",
                                              "-cl-std=CL2.0");
    request.kind = WEFT_REQUEST_COMPILE;
    success(request);
    built("struct A { int x; ~A() { x = 0; } }; global A a; kernel void k() { a.x++; }",
          "-cl-std=CLC++");
}

TEST(syntax_errors_give_line_and_column_even_where_no_kernel_reaches)
{
    EXPECT_CONTAINS(failure_log("kernel void k() {}\nint f() { return x; }", ""),
                    "<source>:2:18: error: use of undeclared identifier 'x'");
}

TEST(source_builds_as_editors_save_it)
{
    static const char source[] =
        "\xef\xbb\xbf// caf\xe9\r\n#define A \\\r\n 1\r\nkernel void k() {}\0";
    struct weft_reply reply =
        success(weft_source_request((struct weft_bytes){source, sizeof source - 1}, ""));
    EXPECT_STRING(reply.log, "");
    EXPECT_EQ(binary_of(reply)->kernel_count, 1);
}

static bool was_missing(struct weft_reply reply, const char *path)
{
    for (size_t i = 0; i < reply.missing_count; i++)
        if (strcmp(reply.missing[i].path, path) == 0)
            return true;
    return false;
}

TEST(includes_and_failed_lookups_are_reported)
{
    mkdir("my dir", 0700);
    test_write_text("my dir/a.h", "#pragma once\n#define A 1\nconstant int once = 1;\n");
    struct weft_reply reply =
        success(request_for("#include \"a.h\"\n#include <a.h>\n"
                            "#if __has_include(<b.h>) || !A\n#error\n#endif\n",
                            "-I absent -I \"my dir\""));
    EXPECT_EQ(reply.included_count, 1);
    EXPECT_STRING(reply.included[0].path, "my dir/a.h");
    size_t size;
    const char *text = test_read_file("my dir/a.h", &size);
    struct weft_hash expected = weft_hash_of(text, size);
    EXPECT(weft_hash_equal(&reply.included[0].contents, &expected));
    EXPECT(was_missing(reply, "./b.h"));
    EXPECT(was_missing(reply, "absent/a.h"));
    EXPECT(was_missing(reply, "my dir/b.h"));
    EXPECT_EQ(reply.flags, 0);
}

TEST(a_pipe_is_not_included)
{
    EXPECT_EQ(mkfifo("pipe.h", 0600), 0);
    EXPECT_CONTAINS(failure_log("#include \"pipe.h\"\n", ""), "pipe.h");
}

TEST(the_clock_stops_caching)
{
    EXPECT_EQ(success(request_for("constant char t[] = __TIME__;", "")).flags,
              WEFT_REPLY_NOT_CACHEABLE);
    EXPECT_EQ(success(request_for("/* __TIME__ */ constant int l = __LINE__;", "")).flags, 0);
}

TEST(embedded_headers_come_first_and_find_each_other)
{
    test_write_text("b.h", "#error from the disk\n");
    const char *outer = "#include \"../b.h\"\n", *inner = "#define B 1\n";
    struct weft_embedded_header headers[] = {{"dir/a.h", {outer, strlen(outer)}},
                                             {"./b.h", {inner, strlen(inner)}},
                                             {"b.h", {"#error", 6}}};
    struct weft_request request = request_for("#include <dir/a.h>\nconstant int b = B;", "");
    request.headers = headers;
    request.header_count = COUNT_OF(headers);
    EXPECT_EQ(success(request).included_count, 0);
}

TEST(undefined_names_are_errors_only_where_a_kernel_reaches)
{
    const char *log = failure_log("int gone(int); extern constant int lost;\n"
                                  "kernel void k(global int *a) { *a = gone(lost); }",
                                  "");
    EXPECT_CONTAINS(log, "<source>:2:37: error: undefined function 'gone'");
    EXPECT_CONTAINS(log, "undefined variable 'lost'");
    EXPECT_CONTAINS(failure_log("float sinf(float); kernel void k() { sinf(1); }", ""), "'sinf'");
    built("int gone(int); int unused() { return gone(1); } kernel void k() {}", "");
}

TEST(recursion_and_assembly_are_errors)
{
    EXPECT_CONTAINS(failure_log(SOURCE(
                                    int a(int); int b(int x) { return a(x); } int a(int x) {
                                        return b(x);
                                    } kernel void k(global int *p) { *p = a(*p); }),
                                ""),
                    "error: recursive call to '");
    EXPECT_CONTAINS(failure_log("kernel void k() { k(); }", ""), "recursive call to 'k'");
    EXPECT_CONTAINS(failure_log("kernel void k() { __asm__(\"nop\"); }", ""), "inline assembly");
    built("void leaf() {} void twice() { leaf(); leaf(); } kernel void k() { twice(); leaf(); }",
          "");
}

static struct weft_input object(const char *source, const char *options)
{
    struct weft_request request = request_for(source, options);
    request.kind = WEFT_REQUEST_COMPILE;
    return (struct weft_input){success(request).binary};
}

#define LINK(options, ...) link_inputs(options, (struct weft_input[]){__VA_ARGS__, {{0}}})

static struct weft_reply link_inputs(const char *options, const struct weft_input *inputs)
{
    struct weft_request request = request_for("", options);
    request.kind = WEFT_REQUEST_LINK;
    request.inputs = inputs;
    while (inputs[request.input_count].binary.size)
        request.input_count++;
    return answer(request);
}

#define SHARED "inline int one() { return 1; } static int own() { return 2; }"

TEST(objects_and_libraries_link)
{
    struct weft_input callee =
        object(SHARED "int f() { return one() + own(); } kernel void j() {}", "");
    struct weft_input caller = object(
        SHARED
        "int f(); kernel void j(); kernel void k(global int *a) { j(); *a = f() + one() + own(); }",
        "-cl-std=CL3.0 -g");
    struct weft_reply library = LINK("-create-library", callee);
    EXPECT_EQ(binary_of(library)->type, WEFT_BINARY_LIBRARY);
    const struct weft_binary *program = binary_of(LINK("", caller, {library.binary}));
    EXPECT_EQ(program->type, WEFT_BINARY_EXECUTABLE);
    EXPECT_EQ(program->kernel_count, 2);
    EXPECT_EQ(program->flags, WEFT_BINARY_DEBUG_INFO);
    EXPECT_CONTAINS(LINK("", caller).log, "undefined function 'f'");
    EXPECT_CONTAINS(LINK("", caller).log, "undefined function 'j'");
    EXPECT_CONTAINS(LINK("", callee, callee).log, "multiply defined");
    EXPECT_EQ(LINK("", {{"junk", 4}}).status, WEFT_REPLY_INVALID_BINARY);
}

TEST(link_options_reach_only_the_libraries_that_allow_them)
{
    struct weft_input callee = object("void f() {}", "");
    struct weft_input caller = object("void f(); kernel void k() { f(); }", "");
    struct weft_input closed = {LINK("-create-library", callee).binary};
    struct weft_input open = {LINK("-create-library -enable-link-options", callee).binary};
    const char *fast = "-cl-fast-relaxed-math";
    EXPECT(binary_of(LINK(fast, caller, callee))->kernels[0].flags & WEFT_KERNEL_RELAXED_MATH);
    EXPECT(binary_of(LINK(fast, caller, open))->kernels[0].flags & WEFT_KERNEL_RELAXED_MATH);
    EXPECT(!(binary_of(LINK(fast, caller, closed))->kernels[0].flags & WEFT_KERNEL_RELAXED_MATH));
}

TEST(a_build_gives_the_same_bytes_every_time)
{
    struct weft_request request =
        request_for("kernel void k(global float *a) { *a = fabs(*a); }", "-g");
    struct weft_bytes first = success(request).binary, second = success(request).binary;
    EXPECT_EQ(first.size, second.size);
    EXPECT_BYTES(first.data, second.data, first.size);
}
