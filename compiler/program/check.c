#include "compiler/program/check.h"

#include "compiler/bridge/module.h"
#include "compiler/library/library.h"
#include "compiler/program/supported.h"
#include "compiler/program/values.h"

#include <stdlib.h>

/* Bits of weft_symbol.visit. */
enum { REPORTED = 1, ENTERED = 2, LEFT = 4, SCANNED = 8 };

/* The built-ins that the kernel compiler lowers itself. */
static const char *const lowered_functions[] = {
    "_Z12get_work_dimv",
    "_Z13get_global_idj",
    "_Z15get_global_sizej",
    "_Z17get_global_offsetj",
    "_Z12get_local_idj",
    "_Z14get_local_sizej",
    "_Z23get_enqueued_local_sizej",
    "_Z12get_group_idj",
    "_Z14get_num_groupsj",
    "_Z20get_global_linear_idv",
    "_Z19get_local_linear_idv",
    "_Z16get_sub_group_idv",
    "_Z22get_sub_group_local_idv",
    "_Z18get_sub_group_sizev",
    "_Z22get_max_sub_group_sizev",
    "_Z18get_num_sub_groupsv",
    "_Z27get_enqueued_num_sub_groupsv",
    "_Z7barrierj",
    "_Z18work_group_barrierj",
    "_Z17sub_group_barrierj",
    "printf",
};

bool weft_is_built_in(const char *name)
{
    for (size_t i = 0; i < WEFT_COUNT(lowered_functions); i++)
        if (strcmp(name, lowered_functions[i]) == 0)
            return true;
    return weft_library_defines(name);
}

static bool is_built_in(LLVMValueRef declaration)
{
    return LLVMIsAFunction(declaration) &&
           (LLVMGetIntrinsicID(declaration) || weft_is_built_in(weft_name(declaration)));
}

static void start_error(struct weft_text *log, LLVMValueRef place)
{
    unsigned length = 0;
    const char *file = place ? LLVMGetDebugLocFilename(place, &length) : NULL;
    if (length)
        weft_text_print(log, "%.*s:%u:%u: ", (int)length, file, LLVMGetDebugLocLine(place),
                        LLVMGetDebugLocColumn(place));
    weft_text_print(log, "error: ");
}

static void print_name(struct weft_text *log, const struct weft_symbol *symbol)
{
    char *name = weft_demangle(weft_name(symbol->value));
    const char *stub = strstr(name, WEFT_KERNEL_BODY_PREFIX);
    weft_text_print(log, "'%s'", stub ? stub + strlen(WEFT_KERNEL_BODY_PREFIX) : name);
    free(name);
}

static bool check_reference(const struct weft_reference *reference, struct weft_text *log)
{
    struct weft_symbol *target = reference->target;
    if (target->visit & REPORTED || !LLVMIsDeclaration(target->value))
        return true;
    target->visit |= REPORTED;
    if (is_built_in(target->value))
        return true;
    start_error(log, reference->place);
    weft_text_print(log, "undefined %s ", LLVMIsAFunction(target->value) ? "function" : "variable");
    print_name(log, target);
    weft_text_print(log, "\n");
    return false;
}

/* Reports the first in each function. */
static bool check_operations(struct weft_symbol *symbol, struct weft_text *log)
{
    if (symbol->visit & SCANNED || !LLVMIsAFunction(symbol->value))
        return true;
    symbol->visit |= SCANNED;
    WEFT_EACH_BLOCK (block, symbol->value) {
        WEFT_EACH_INSTRUCTION (at, block) {
            const char *operation = weft_unsupported_operation(at);
            if (operation) {
                start_error(log, at);
                weft_text_print(log, "%s is not supported\n", operation);
                return false;
            }
        }
    }
    return true;
}

bool weft_check_definitions(const struct weft_reach *reach, struct weft_text *log)
{
    bool sound = true;
    for (size_t i = 0; i < reach->found_count; i++) {
        struct weft_symbol *symbol = reach->found[i];
        for (size_t n = 0; n < symbol->reference_count; n++)
            sound &= check_reference(&symbol->references[n], log);
        sound &= check_operations(symbol, log);
    }
    return sound;
}

/* Recurses as deep as the program's calls nest, which the compiler's stack bounds. */
static bool search_calls(struct weft_symbol *caller, struct weft_text *log)
{
    if (caller->visit & LEFT)
        return true;
    caller->visit |= ENTERED;
    for (size_t i = 0; i < caller->reference_count; i++) {
        const struct weft_reference *call = &caller->references[i];
        if (!call->is_call)
            continue;
        if ((call->target->visit & (ENTERED | LEFT)) == ENTERED) {
            start_error(log, call->place);
            weft_text_print(log, "recursive call to ");
            print_name(log, call->target);
            weft_text_print(log, "; OpenCL does not allow recursion\n");
            return false;
        }
        if (!search_calls(call->target, log))
            return false;
    }
    caller->visit |= LEFT;
    return true;
}

bool weft_check_no_recursion(const struct weft_reach *reach, struct weft_text *log)
{
    for (size_t i = 0; i < reach->found_count; i++)
        if (!search_calls(reach->found[i], log))
            return false;
    return true;
}
