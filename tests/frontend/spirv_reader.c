/* The SPIR-V reader, on bad, damaged and large modules. */
#include "abi/spirv.h"
#include "compiler/program/label.h"
#include "compiler/spirv/spirv.h"
#include "tests/frontend/support.h"

#include <llvm-c/Core.h>

static struct weft_bytes assemble_file(const char *path)
{
    struct test_outcome outcome =
        TEST_COMMAND("spirv-as", "--target-env", "spv1.4", path, "-o", "il");
    EXPECT_THAT(outcome.status == 0, "%s", outcome.err);
    struct weft_bytes il;
    il.data = test_read_file("il", &il.size);
    return il;
}

/* A module with one kernel, `k`, whose argument is %out. */
static struct weft_request module_with(const char *declarations, const char *body)
{
    test_write_text(
        "k.spvasm",
        test_format("OpCapability Addresses\n OpCapability Kernel\n"
                    "%%std = OpExtInstImport \"OpenCL.std\"\n"
                    "OpMemoryModel Physical64 OpenCL\n OpEntryPoint Kernel %%k \"k\"\n"
                    "%%void = OpTypeVoid\n %%int = OpTypeInt 32 0\n %%float = OpTypeFloat 32\n"
                    "%%pointer = OpTypePointer CrossWorkgroup %%int\n"
                    "%%type = OpTypeFunction %%void %%pointer\n"
                    "%%one = OpConstant %%int 1\n %%half = OpConstant %%float 0.5\n %s\n"
                    "%%k = OpFunction %%void None %%type\n %%out = OpFunctionParameter %%pointer\n"
                    "%%start = OpLabel\n %s\n OpReturn\n OpFunctionEnd\n",
                    declarations, body));
    struct weft_request request = request_for("", "");
    request.il = assemble_file("k.spvasm");
    return request;
}

static const char *refusal_of(struct weft_request request)
{
    struct weft_reply reply = answer(request);
    EXPECT_EQ(reply.status, WEFT_REPLY_FAILED);
    return reply.log;
}

TEST(a_bad_module_has_its_instruction_and_fault_named)
{
    static const struct {
        const char *declarations, *body, *instruction, *fault;
    } cases[] = {
        {"OpCapability Geometry", "", "OpCapability", "the capability Geometry is not supported"},
        {"OpCapability !6022", "", "OpCapability", "CooperativeMatrixKHR is not supported"},
        {"", "%x = OpDPdx %float %half", "OpDPdx", "the instruction is not supported"},
        {"", "%x = OpIAdd %int %one %half", "OpIAdd", "is not of the result's type"},
        {"", "%x = OpIAdd %int %one %x", "OpIAdd", "has no value here"},
        {"", "OpStore %out %nothing", "OpStore", "is not defined"},
        {"", "%x = OpExtInst %int %std sin %one", "OpExtInst", "no built-in function sin(int)"},
        {"", "OpBranch %start", "OpBranch", "branches to the function's first block"},
        {"%v = OpTypeVector %int 999", "%x = OpUndef %v", "OpTypeVector", "999 components"},
        {"%s = OpTypeStruct %s", "%x = OpUndef %s", "OpTypeStruct", "in terms of itself"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *log = refusal_of(module_with(cases[i].declarations, cases[i].body));
        EXPECT_CONTAINS(log, test_format("%s, at byte ", cases[i].instruction));
        EXPECT_CONTAINS(log, cases[i].fault);
    }
}

TEST(a_newer_version_of_spirv_is_refused)
{
    struct weft_request request = module_with("", "");
    uint32_t *words = memcpy(test_allocate(request.il.size), request.il.data, request.il.size);
    request.il.data = words;
    words[WEFT_SPIRV_VERSION_WORD] = 0x10600;
    EXPECT_EQ(binary_of(success(request))->kernel_count, 1);
    words[WEFT_SPIRV_VERSION_WORD] = 0x10700;
    EXPECT_CONTAINS(refusal_of(request), "it is SPIR-V 1.7");
}

TEST(types_that_nest_or_double_without_end_are_refused)
{
    const char *nested = "%t0 = OpTypeStruct\n", *doubled = nested;
    for (int i = 1; i <= 600; i++)
        nested = test_format("%s%%t%d = OpTypeStruct %%t%d\n", nested, i, i - 1);
    for (int i = 1; i <= 60; i++)
        doubled = test_format("%s%%t%d = OpTypeStruct %%t%d %%t%d\n", doubled, i, i - 1, i - 1);
    EXPECT_CONTAINS(refusal_of(module_with(nested, "%x = OpUndef %t600")), "limit of 512");
    EXPECT_CONTAINS(refusal_of(module_with(doubled, "%x = OpUndef %t60")), "past the limit");
}

TEST(what_no_kernel_reaches_is_not_translated)
{
    const char *unused = "%f = OpFunction %void None %type\n %p = OpFunctionParameter %pointer\n"
                         "%l = OpLabel\n %x = OpDPdx %float %half\n OpReturn\n OpFunctionEnd";
    EXPECT_EQ(binary_of(success(module_with(unused, "OpStore %out %one")))->kernel_count, 1);
    EXPECT_CONTAINS(refusal_of(module_with(unused, "%c = OpFunctionCall %void %f %out")), "OpDPdx");
}

TEST(mangled_kernels_get_short_labels_that_differ)
{
    static const char *const cases[][2] = {
        {"plain", "plain"},
        {"_Znot mangled", "_Znot mangled"},
        {"_Z5scaleIfLi4EEvPT_", "scale<float,4>"},
        {"_ZTSN4sycl3_V16detail19__pf_kernel_wrapperI5triadEE", "__pf_kernel_wrapper<triad>"},
        {"_Z3addPf", "add(float*)"},
        {"_Z3addPi", "add(int*)"},
        {"_ZTSN4dpnp6tensor7kernels17merge_sort_detail24sort_over_work_group_"
         "krnIfN4dpnp6tensor4Less"
         "IfEEEE",
         "sort_over_work_group_krn<float,Less<float>>"},
        {"_ZTS3runI28a_very_long_name_of_a_policyI29and_a_longer_name_of_its_typeI11and_"
         "anotherEEiE",
         "run<a_very_long_name_of_a_policy<>,int>#462f"},
    };
    struct weft_kernel_description kernels[COUNT_OF(cases)] = {0};
    struct weft_pool pool = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        kernels[i].name = cases[i][0];
    weft_label_kernels(&pool, kernels, COUNT_OF(cases));
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        EXPECT_STRING(weft_kernel_label(&kernels[i]), cases[i][1]);
    weft_pool_free(&pool);

    struct weft_request request = request_for("", "");
    request.il = assemble_file(test_source_path("tests/frontend/cpp.spvasm"));
    EXPECT_STRING(binary_of(success(request))->kernels[0].label, "main::lambda::lambda0");
}

TEST(damaged_spirv_is_read_or_refused)
{
    struct weft_bytes original =
        assemble_file(test_source_path("tests/frontend/operations.spvasm"));
    uint32_t *words = test_allocate_guarded(original.size);
    size_t accepted = 0, refused = 0;
    for (uint64_t round = 0, seed = 5; round < 2000; round++) {
        memcpy(words, original.data, original.size);
        for (uint64_t i = 0; i <= round % 2; i++)
            words[test_random(&seed) % (original.size / 4)] ^= 1U << test_random(&seed) % 20;
        struct weft_request request = {.il = {words, original.size}};
        struct weft_build build = {.request = &request, .context = LLVMContextCreate()};
        EXPECT_LE(weft_spirv_constant_size(request.il, 1), 8);
        if (weft_read_spirv(&build)) {
            accepted++;
        } else {
            EXPECT_CONTAINS(build.log.bytes, "error: cannot use the SPIR-V module: ");
            refused++;
        }
        weft_build_free(&build);
    }
    EXPECT_GT(accepted, 100);
    EXPECT_GT(refused, 500);
}
