/* Puts all that touches the kernel's memory in the kernel itself, so that one function shows where
 * each pointer and each value comes from. Nothing is optimised, which could hide a fault. */
#include "compiler/frontend/load.h"
#include "compiler/sanitize/sanitizer.h"
#include "compiler/target/machine.h"

#include <string.h>

enum { MOST_INSTRUCTIONS = 2000000 };

/* Built-ins whose results need not depend on all of their arguments. */
static bool picks_among_arguments(LLVMValueRef function)
{
    return weft_name_starts(function, "_Z6select") || weft_name_starts(function, "_Z9bitselect") ||
           weft_name_starts(function, "_Z7shuffle") || weft_name_starts(function, "_Z8shuffle2");
}

static bool is_inlined(LLVMValueRef function)
{
    if (LLVMIsDeclaration(function))
        return false;
    if (weft_name_starts(function, WEFT_USER_PREFIX) || picks_among_arguments(function))
        return true;
    if (weft_name_starts(function, "_Z27async_work_group_copy_fence")) /* for its barrier */
        return true;
    if (strstr(weft_name(function), "ocl_image"))
        return false;
    for (LLVMValueRef p = LLVMGetFirstParam(function); p; p = LLVMGetNextParam(p))
        if (weft_is_pointer(LLVMTypeOf(p)))
            return true;
    return false;
}

static void ask_to_inline(LLVMValueRef call)
{
    weft_remove_attribute(call, LLVMAttributeFunctionIndex, "noinline");
    weft_remove_attribute(weft_callee(call), LLVMAttributeFunctionIndex, "noinline");
    weft_add_attribute(weft_callee(call), LLVMAttributeFunctionIndex, "alwaysinline", 0);
}

/* What the sanitizer must still know of a built-in once it is inlined; or null. */
static const char *tag_for(LLVMValueRef function)
{
    static const char *const with_second_result[] = {"_Z6sincos", "_Z5frexp",  "_Z4modf",
                                                     "_Z5fract",  "_Z6remquo", "_Z8lgamma_r"};
    for (size_t i = 0; i < WEFT_COUNT(with_second_result); i++)
        if (weft_name_starts(function, with_second_result[i]))
            return WEFT_ARITHMETIC_TAG;
    return weft_is_async_copy(function) ? WEFT_GROUP_COPY_TAG : NULL;
}

/* Returns the function's size with all that goes into it, or some size past the limit. */
static size_t prepare(struct weft_map *sizes, LLVMValueRef function, const char *tag)
{
    size_t *size = weft_map_get(sizes, function);
    if (size)
        return *size;
    size = WEFT_NEW(size_t, 1);
    weft_map_put(sizes, function, size);
    weft_remove_attribute(function, LLVMAttributeFunctionIndex, "optnone");
    tag = tag ? tag : tag_for(function);
    struct weft_list all = weft_instructions(function);
    for (size_t i = 0; i < all.count && *size <= MOST_INSTRUCTIONS; i++) {
        LLVMValueRef callee = weft_callee(all.items[i]);
        ++*size;
        if (tag)
            weft_tag(all.items[i], tag);
        if (callee && is_inlined(callee)) {
            ask_to_inline(all.items[i]);
            *size += prepare(sizes, callee, tag);
        }
    }
    return *size;
}

/* Drops `inbounds`, or LLVM would take an address that is out of bounds for poison. */
void weft_forget_bounds(LLVMValueRef function)
{
    WEFT_EACH_BLOCK (block, function)
        WEFT_EACH_INSTRUCTION (instruction, block)
            if (LLVMIsAGetElementPtrInst(instruction))
                LLVMGEPSetNoWrapFlags(instruction, 0);
}

/* Inlining folds loads from constants, even those that are out of bounds. */
static void inline_without_folding(const struct weft_job *job)
{
    struct weft_list constants = {0};
    WEFT_EACH_GLOBAL (v, job->module) {
        if (LLVMIsGlobalConstant(v) && weft_name_starts(v, WEFT_USER_PREFIX)) {
            LLVMSetGlobalConstant(v, false);
            weft_list_add(&constants, v);
        }
    }
    weft_run_module_passes(job->machine, job->module, "always-inline");
    for (size_t i = 0; i < constants.count; i++)
        LLVMSetGlobalConstant(constants.items[i], true);
    weft_run_module_passes(job->machine, job->module, "globaldce");
}

bool weft_flatten(struct weft_job *job)
{
    WEFT_EACH_FUNCTION (function, job->module) {
        weft_remove_attribute(function, LLVMAttributeFunctionIndex, "optnone");
        /* The library's own would be inlined before the sanitizer saw the call. */
        if (!is_inlined(function))
            weft_remove_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline");
        else
            weft_erase_calls(function, "llvm.lifetime.");
    }
    weft_run_module_passes(job->machine, job->module, "globaldce,function(mem2reg)");
    weft_mark_async_copies(job->module);
    struct weft_map sizes = {0};
    if (prepare(&sizes, job->kernel, NULL) > MOST_INSTRUCTIONS) {
        weft_text_print(&job->log,
                        "error: with its calls inlined, the kernel has over the %d instructions "
                        "that can be checked\n",
                        MOST_INSTRUCTIONS);
        return false;
    }
    inline_without_folding(job);
    weft_erase_calls(job->kernel, "llvm.lifetime.");
    weft_run_passes(job->machine, job->kernel, "unreachableblockelim,mem2reg");
    weft_forget_bounds(job->kernel);
    return true;
}
