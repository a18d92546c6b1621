/* The library's side of the weft command. */
#include "abi/tool.h"
#include "abi/facts.h"
#include "icd/api.h"
#include "runtime/arch/cpu.h"
#include "runtime/core/kernel.h"
#include "runtime/core/stand_in.h"
#include "runtime/jit/cache.h"
#include "runtime/jit/plan.h"
#include "runtime/jit/request.h"
#include "runtime/jit/variants.h"
#include "runtime/os/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool find_compiler(char text[PATH_MAX])
{
    struct weft_compiler compiler;
    struct weft_answer answer;
    bool found = weft_compiler_find(&compiler, &answer);
    if (!found || !weft_real_path(compiler.path, text))
        snprintf(text, PATH_MAX, "%s", found ? compiler.path : answer.reply.log);
    return found;
}

static const char *stand_in_fault(void)
{
    const char *fault = weft_stand_in_fault();
    weft_compiler_dismiss();
    return fault;
}

static const char *instruction_set(void)
{
    return weft_cpu()->instruction_set;
}

static char *copy(const char *text)
{
    return strdup(text ? text : "");
}

static struct weft_inspection inspect_kernel(void *handle, const char *stages,
                                             const uint32_t local_size[3])
{
    cl_kernel kernel = handle;
    const struct weft_module *module = weft_kernel_jit(kernel, weft_root_device())->module;
    struct weft_facts facts = {.flags = WEFT_FACT_SMALL_IDS | WEFT_FACT_SMALL_BUFFERS};
    memcpy(facts.local_size, local_size, sizeof facts.local_size);
    if (local_size[0])
        facts.flags |= WEFT_FACT_DISJOINT_BUFFERS | WEFT_FACT_ZERO_OFFSET | WEFT_FACT_HOT;
    const struct weft_request request = {
        .kind = WEFT_REQUEST_KERNEL,
        .inputs = &(struct weft_input){{module->bytes, module->size}},
        .input_count = 1,
        .kernel = kernel->description->name,
        .target = weft_cpu()->target,
        .facts = {&facts, sizeof facts},
        .plan = weft_forced_plan(),
        .dump_stages = stages,
    };
    struct weft_compiler compiler;
    struct weft_answer answer;
    if (weft_compiler_find(&compiler, &answer))
        weft_compiler_ask(&compiler, &request, WEFT_AWAITED, &answer);
    const struct weft_reply *reply = &answer.reply;
    struct weft_inspection inspection = {reply->status == WEFT_REPLY_OK, copy(reply->log),
                                         copy(reply->dump), copy(reply->report)};
    weft_answer_free(&answer);
    return inspection;
}

static void *ask_compiler(const struct weft_request *request, size_t *size)
{
    struct weft_compiler compiler;
    struct weft_answer answer;
    if (weft_compiler_find(&compiler, &answer))
        weft_compiler_ask(&compiler, request, WEFT_AWAITED, &answer);
    void *bytes;
    bool is_encoded =
        weft_record_encode(&weft_reply_schema, &answer.reply, 0, &bytes, size) == WEFT_IO_OK;
    weft_answer_free(&answer);
    return is_encoded ? bytes : NULL;
}

static const struct weft_tool_interface *get_tool_interface(void)
{
    static const struct weft_tool_interface functions = {find_compiler,   stand_in_fault,
                                                         instruction_set, weft_cache_describe,
                                                         inspect_kernel,  ask_compiler};
    return &functions;
}

void weft_add_tool_api(cl_icd_dispatch *table)
{
    (void)table;
    /* Every device has this extension. */
    weft_add_named_function(WEFT_cl_khr_icd, WEFT_TOOL_FUNCTION,
                            (weft_any_function *)get_tool_interface);
}
