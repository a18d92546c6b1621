/* Makes an executable of a module that holds a whole program. */
#include "compiler/blocks/blocks.h"
#include "compiler/frontend/describe.h"
#include "compiler/program/check.h"
#include "compiler/program/indirect.h"
#include "compiler/program/label.h"
#include "compiler/program/supported.h"
#include "compiler/program/values.h"
#include "compiler/variables/variables.h"

static LLVMValueRef only_caller(LLVMValueRef function)
{
    LLVMValueRef user = weft_only_user(function);
    return LLVMIsACallInst(user) ? weft_function_of(user) : NULL;
}

/* Where nothing else calls a kernel's body, it replaces the wrapper, and saves inlining it. A body
 * that came through SPIR-V has Clang's name, but no description of its arguments. */
static void unwrap_kernel(struct weft_build *build, LLVMValueRef body)
{
    LLVMValueRef wrapper = only_caller(body);
    if (!wrapper || !weft_is_kernel(wrapper) || LLVMGetFirstUse(wrapper) ||
        !weft_global_metadata(body, "kernel_arg_type") ||
        LLVMGlobalGetValueType(wrapper) != LLVMGlobalGetValueType(body))
        return;
    const char *name = weft_pool_print(&build->pool, "%s", weft_name(wrapper));
    if (weft_has_mark(wrapper, WEFT_UNIFORM_GROUPS_ATTRIBUTE))
        weft_add_mark(body, WEFT_UNIFORM_GROUPS_ATTRIBUTE);
    LLVMDeleteFunction(wrapper);
    LLVMSetValueName2(body, name, strlen(name));
    LLVMSetLinkage(body, LLVMExternalLinkage);
    LLVMSetFunctionCallConv(body, LLVMSPIRKERNELCallConv);
    weft_remove_attribute(body, LLVMAttributeFunctionIndex, "alwaysinline");
}

static void unwrap_kernels(struct weft_build *build)
{
    WEFT_EACH_FUNCTION (function, build->module)
        if (strstr(weft_name(function), WEFT_KERNEL_BODY_PREFIX) && !LLVMIsDeclaration(function))
            unwrap_kernel(build, function);
}

static bool describe_kernels(struct weft_build *build, struct weft_reach *reach)
{
    struct weft_kernel_description *kernels = NULL, *hidden = NULL;
    struct weft_binary *binary = &build->binary;
    bool sound = true;
    WEFT_EACH_FUNCTION (kernel, build->module) {
        if (!weft_is_kernel(kernel))
            continue;
        weft_reach_walk(reach, kernel);
        sound &= weft_check_definitions(reach, &build->log);
        struct weft_kernel_description description;
        if (!weft_check_no_recursion(reach, &build->log) ||
            !weft_describe_kernel(build, reach, &description))
            return false;
        if (weft_is_hidden_kernel(kernel))
            WEFT_PUSH(&build->pool, hidden, binary->hidden_kernel_count, description);
        else
            WEFT_PUSH(&build->pool, kernels, binary->kernel_count, description);
    }
    weft_label_kernels(&build->pool, kernels, binary->kernel_count);
    binary->kernels = kernels;
    binary->hidden_kernels = hidden;
    return sound;
}

bool weft_finish_executable(struct weft_build *build)
{
    if (build->binary.flags & WEFT_BINARY_FROM_IL)
        weft_make_calls_direct(build);
    unwrap_kernels(build);
    weft_remove_empty_assembly(build->module);
    weft_number_blocks(build->module);
    if (!weft_lay_out_variables(build->module, &build->binary.variable_bytes, &build->log))
        return false;
    weft_describe_variables(build);
    struct weft_reach reach;
    weft_reach_start(&reach, build->module, &build->pool);
    if (!describe_kernels(build, &reach))
        return false;
    weft_erase_unreached(&reach);
    return true;
}
