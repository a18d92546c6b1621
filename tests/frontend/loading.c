/* What the back end is given. */
#include "compiler/variables/variables.h"
#include "tests/frontend/support.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>

static const char *loaded_ir(const char *source, const char *kernel, const char *options)
{
    struct weft_job job;
    bool loaded = weft_job_from_source(&job, source, kernel, options);
    EXPECT_THAT(loaded, "%s", job.log.bytes);
    EXPECT(weft_place_variables(&job));
    EXPECT(!LLVMVerifyModule(job.module, LLVMPrintMessageAction, NULL));
    char *printed = LLVMPrintModuleToString(job.module);
    const char *ir = test_format("%s", printed);
    LLVMDisposeMessage(printed);
    weft_job_free(&job);
    return ir;
}

static const char two_kernels[] =
    "constant int used[] = {1, 2}; constant int spare[] = {3, 4};"
    "int memcpy(int i) { return used[i]; } int other(int i) { return spare[i]; }"
    "kernel void inner(global int *a) { *a = memcpy(*a); }"
    "kernel void outer(global int *a) { inner(a); *a = other(*a); }";

TEST(a_job_has_only_what_its_kernel_reaches_under_safe_names)
{
    const char *ir = loaded_ir(two_kernels, "inner", "");
    EXPECT_CONTAINS(ir, "spir_kernel void @cl.inner(");
    EXPECT_CONTAINS(ir, "define internal spir_func i32 @cl.memcpy(");
    EXPECT_CONTAINS(ir, "@cl.used = internal");
    EXPECT_CONTAINS(ir, "!DILocation(line: 1");
    EXPECT_LACKS(ir, "@cl.spare");
    EXPECT_LACKS(ir, "@cl.other");
    EXPECT_LACKS(ir, "@cl.outer");
}

TEST(a_called_kernel_is_a_function_in_its_caller)
{
    const char *ir = loaded_ir(two_kernels, "outer", "");
    EXPECT_CONTAINS(ir, "@cl.memcpy(");
    EXPECT_LACKS(strstr(ir, "spir_kernel") + 1, "spir_kernel");
}

TEST(turning_optimising_off_marks_no_function)
{
    const char *ir = loaded_ir(two_kernels, "outer", "-cl-opt-disable");
    EXPECT_LACKS(ir, "optnone");
    EXPECT_LACKS(ir, "noinline");
}

TEST(an_unknown_kernel_is_named)
{
    struct weft_job job;
    EXPECT(!weft_job_from_source(&job, two_kernels, "other", ""));
    EXPECT_CONTAINS(job.log.bytes, "no kernel named 'other'");
    weft_job_free(&job);
}

TEST(variables_leave_the_module)
{
    const char *source = "global int n[4] = {1}; global int *constant last = &n[3];"
                         "int next() { static int calls; return calls++; }"
                         "kernel void k(global int *a) { *a = next() + (*a ? n[2] : **&last); }";
    const char *kernels[] = {"k", WEFT_INITIALISER_KERNEL};
    for (size_t i = 0; i < COUNT_OF(kernels); i++) {
        const char *ir = loaded_ir(source, kernels[i], "-cl-std=CL2.0");
        EXPECT_CONTAINS(ir, "@__weft_launch()");
        EXPECT_LACKS(ir, "addrspace(1) global");
        EXPECT_LACKS(ir, "@cl.last");
    }
}
