/* The library's index and linker, on small modules. */
#include "compiler/library/library.h"
#include "tests/harness/support.h"
#include "tests/harness/test.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <string.h>

static struct weft_job parse(const char *text)
{
    struct weft_job job = {0};
    char *message = NULL;
    LLVMMemoryBufferRef buffer =
        LLVMCreateMemoryBufferWithMemoryRange(text, strlen(text), "", true);
    EXPECT_THAT(!LLVMParseIRInContext2(LLVMContextCreate(), buffer, &job.module, &message), "%s",
                message);
    LLVMDisposeMemoryBuffer(buffer);
    job.kernel = LLVMGetNamedFunction(job.module, "kernel");
    return job;
}

static struct weft_job linked(const char *text)
{
    struct weft_job job = parse(text);
    char *message = NULL;
    EXPECT_THAT(weft_link_builtins(&job), "%s", job.log.bytes);
    EXPECT_THAT(!LLVMVerifyModule(job.module, LLVMReturnStatusAction, &message), "%s", message);
    LLVMDisposeMessage(message);
    return job;
}

static char *text_of(const struct weft_job *job, const char *function)
{
    LLVMValueRef value = LLVMGetNamedFunction(job->module, function);
    EXPECT_THAT(value, "there is no %s", function);
    char *text = LLVMPrintValueToString(value), *copy = test_format("%s", text);
    LLVMDisposeMessage(text);
    return copy;
}

static char *unary_overload(const char *name, const char *type)
{
    struct weft_job job = linked(test_format("declare %s @%s(%s)\n"
                                             "define %s @kernel(%s %%x) {\n"
                                             "  %%y = call %s @%s(%s %%x)\n"
                                             "  ret %s %%y\n}",
                                             type, name, type, type, type, type, name, type, type));
    return text_of(&job, name);
}

TEST(finds_overloads_in_every_form)
{
    const char *names[] = {
        "_Z3expf",
        "_Z3expDv16_Dh",
        "_Z4fmaxDv4_ff",
        "_Z3madDv3_dS_S_",
        "_Z6sincosDv8_fPU3AS1S_",
        "_Z6remquoDv2_fS_PDv2_i",
        "_Z5frexpdPU3AS3i",
        "_Z16convert_int4_satDv4_f",
        "_Z6vload4mPU3AS2Kf",
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        EXPECT_THAT(weft_library_defines(names[i]), "%s is missing", names[i]);
}

TEST(refuses_other_and_malformed_names)
{
    const char *names[] = {
        "",
        "exp",
        "_Z",
        "_Z3exp",
        "_Z3expi",
        "_Z3expff",
        "_Z9exp",
        "_Z3expS_",
        "_Z3expDv4_",
        "_Z3expD",
        "_Z3powDv4_fDv2_f",
        "_Z3expPU3AS",
        "_Z99999999999999999999999expf",
        "_Z3expfffffffffffffff",
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        EXPECT_THAT(!weft_library_defines(names[i]), "%s is found", names[i]);
}

TEST(straight_line_functions_stay_whole_vector)
{
    const char *names[] = {"_Z4fabsDv8_f", "_Z5floorDv8_f", "_Z3expDv8_f", "_Z3logDv8_f",
                           "_Z3sinDv8_f"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char *text = unary_overload(names[i], "<8 x float>");
        EXPECT_CONTAINS(text, "define internal");
        EXPECT_LACKS(text, "extractelement <8 x float>");
    }
}

TEST(functions_with_loops_are_called_for_each_lane)
{
    EXPECT_CONTAINS(unary_overload("_Z6tgammaDv2_d", "<2 x double>"), "double @_Z6tgammad(");
}

TEST(links_only_what_is_called)
{
    struct weft_job job =
        linked("declare float @_Z4fabsf(float)\n"
               "define void @kernel() { call float @_Z4fabsf(float 1.0)\n ret void }");
    EXPECT_CONTAINS(text_of(&job, "_Z4fabsf"), "llvm.fabs");
    EXPECT(!LLVMGetNamedFunction(job.module, "_Z4sqrtf"));
}

TEST(library_ignores_a_programs_own_overload)
{
    struct weft_job job = linked("define float @_Z3expf(float %x) { ret float 42.0 }\n"
                                 "declare half @_Z3expDh(half)\n"
                                 "define void @kernel() {\n"
                                 "  call float @_Z3expf(float 1.0)\n"
                                 "  call half @_Z3expDh(half 1.0)\n"
                                 "  ret void\n}");
    EXPECT_CONTAINS(text_of(&job, "kernel"), "@_Z3expf.program(");
    EXPECT_CONTAINS(text_of(&job, "_Z3expDh"), "@_Z3expf(");
    EXPECT_CONTAINS(text_of(&job, "_Z3expf"), "llvm.fmuladd");
}

TEST(handles_become_pointers)
{
    struct weft_job job =
        linked("declare target(\"spirv.Sampler\") @__translate_sampler_initializer(i32)\n"
               "define void @kernel(target(\"spirv.Event\") %event, i32 %bits, ptr %out) {\n"
               "  %events = alloca { i32, [2 x target(\"spirv.Event\")] }\n"
               "  store target(\"spirv.Event\") %event, ptr %events\n"
               "  store target(\"spirv.Event\") zeroinitializer, ptr %events\n"
               "  %s = call target(\"spirv.Sampler\") @__translate_sampler_initializer(i32 %bits)\n"
               "  store target(\"spirv.Sampler\") %s, ptr %out\n"
               "  ret void\n}");
    EXPECT_POINTER(job.kernel, LLVMGetNamedFunction(job.module, "kernel"));
    EXPECT_LACKS(text_of(&job, "kernel"), "spirv");
    EXPECT_CONTAINS(text_of(&job, "kernel"), "inttoptr i32 %bits");
    EXPECT(!LLVMGetNamedFunction(job.module, "__translate_sampler_initializer"));
}

TEST(calls_are_converted_to_their_callees_types)
{
    struct weft_job job = linked("declare float @_Z5frexpfPi(float, ptr addrspace(4))\n"
                                 "define void @kernel(ptr addrspace(4) %p) {\n"
                                 "  call float @_Z5frexpfPi(float 1.0, ptr addrspace(4) %p)\n"
                                 "  ret void\n}");
    EXPECT_CONTAINS(text_of(&job, "kernel"), "addrspacecast ptr addrspace(4) %p to ptr");
}

TEST(a_declaration_of_the_wrong_type_is_an_error)
{
    struct weft_job job =
        parse("declare i8 @_Z3expDv4_f(double)\n"
              "define void @kernel() { call i8 @_Z3expDv4_f(double 1.0)\n ret void }");
    EXPECT(!weft_link_builtins(&job));
    EXPECT_CONTAINS(job.log.bytes, "_Z3expDv4_f is called with the wrong types");
    weft_text_free(&job.log);
}
