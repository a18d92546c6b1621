#include "compiler/frontend/load.h"

#include "compiler/frontend/build.h"
#include "compiler/program/reach.h"
#include "compiler/program/values.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Comdat.h>
#include <stdlib.h>

static void make_private(LLVMValueRef value, struct weft_pool *pool)
{
    if (LLVMIsDeclaration(value))
        return;
    const char *name = weft_pool_print(pool, WEFT_USER_PREFIX "%s", weft_name(value));
    LLVMSetValueName2(value, name, strlen(name));
    LLVMSetVisibility(value, LLVMDefaultVisibility);
    LLVMSetLinkage(value, LLVMInternalLinkage);
    if (!LLVMIsAGlobalAlias(value)) {
        LLVMSetComdat(value, NULL);
        LLVMSetSection(value, "");
    }
}

static void keep_only_kernel(struct weft_job *job)
{
    struct weft_pool pool = {0};
    struct weft_reach reach;
    weft_reach_start(&reach, job->module, &pool);
    weft_reach_walk(&reach, job->kernel);
    weft_erase_unreached(&reach);
    for (size_t i = 0; i < reach.found_count; i++)
        make_private(reach.found[i]->value, &pool);
    LLVMSetLinkage(job->kernel, LLVMExternalLinkage);
    weft_pool_free(&pool);
}

static bool read_module(struct weft_job *job, struct weft_bytes ir)
{
    LLVMContextRef context = weft_create_context(&job->log);
    /* The module takes the buffer, and has done with its bytes once the kernel is loaded. */
    LLVMMemoryBufferRef buffer = LLVMCreateMemoryBufferWithMemoryRange(ir.data, ir.size, "", false);
    if (LLVMGetBitcodeModuleInContext2(context, buffer, &job->module)) {
        LLVMContextDispose(context);
        return false;
    }
    return true;
}

static bool load_described(struct weft_job *job, const struct weft_binary *binary,
                           const struct weft_kernel_description *description)
{
    if (!read_module(job, binary->ir))
        return false;
    job->kernel = LLVMGetNamedFunction(job->module, description->name);
    if (!job->kernel || !weft_is_kernel(job->kernel) ||
        LLVMCountParams(job->kernel) != description->argument_count) {
        weft_text_print(&job->log, "error: the program's IR does not match its description\n");
        return false;
    }
    job->name = strdup(description->name);
    keep_only_kernel(job);
    uint32_t *offsets = calloc(description->argument_count + 1, sizeof *offsets);
    if (!offsets)
        abort();
    for (size_t i = 0; i < description->argument_count; i++)
        offsets[i] = description->arguments[i].offset;
    job->argument_offsets = offsets;
    job->sub_group_size = description->sub_group_size;
    job->relaxed_math = description->flags & WEFT_KERNEL_RELAXED_MATH;
    job->debug_info = binary->flags & WEFT_BINARY_DEBUG_INFO;
    job->optimise = !(binary->flags & WEFT_BINARY_NO_OPTIMISING) && !job->debug_info;
    return true;
}

enum weft_reply_status weft_load_kernel(struct weft_job *job, struct weft_bytes bytes,
                                        const char *kernel)
{
    *job = (struct weft_job){0};
    struct weft_binary binary;
    if (weft_binary_read(bytes.data, bytes.size, &binary) != WEFT_IO_OK) {
        weft_text_print(&job->log, "error: the input is not a program binary\n");
        return WEFT_REPLY_INVALID_BINARY;
    }
    const struct weft_kernel_description *description = weft_binary_kernel(&binary, kernel);
    if (!description)
        description = weft_binary_hidden_kernel(&binary, kernel);
    enum weft_reply_status status = WEFT_REPLY_FAILED;
    if (description)
        status =
            load_described(job, &binary, description) ? WEFT_REPLY_OK : WEFT_REPLY_INVALID_BINARY;
    else
        weft_text_print(&job->log, "error: the program has no kernel named '%s'\n", kernel);
    weft_binary_free(&binary);
    return status;
}

void weft_job_free(struct weft_job *job)
{
    if (job->module)
        LLVMContextDispose(LLVMGetModuleContext(job->module));
    free((void *)job->argument_offsets);
    free((void *)job->name);
    weft_text_free(&job->object);
    weft_text_free(&job->assembly);
    weft_text_free(&job->log);
    weft_text_free(&job->dump);
    weft_text_free(&job->report);
    weft_text_free(&job->alternatives);
    *job = (struct weft_job){0};
}
