/* Marks what the sanitizer must know of the program's own code and later stages would hide: where
 * variables are declared, operations that may be undefined, and what printf prints. Also adds the
 * counters for coverage.
 * Needs: program IR as Clang made it. Guarantees: job->checks, if the target asks for any. */
#include "compiler/bridge/module.h"
#include "compiler/bridge/utilities.h"
#include "compiler/sanitize/sanitizer.h"
#include "compiler/sanitize/stages.h"

#include <llvm-c/DebugInfo.h>

/* A store, unlike a call, lets the variable become a value. */
static void mark_declaration(const struct weft_builder *b, LLVMValueRef variable)
{
    LLVMTypeRef type = LLVMGetAllocatedType(variable);
    if (LLVMGetTypeKind(type) == LLVMTargetExtTypeKind)
        return;
    if (LLVMGetTypeKind(type) == LLVMStructTypeKind || LLVMGetTypeKind(type) == LLVMArrayTypeKind) {
        WEFT_CALL_MARK(b, NULL, WEFT_MARK_DECLARED, variable);
        return;
    }
    LLVMValueRef unset = LLVMBuildFreeze(b->ir, LLVMGetPoison(type), "");
    weft_tag(unset, WEFT_UNSET_TAG);
    weft_store(b, unset, variable, LLVMGetAlignment(variable));
}

static void mark_variable(const struct weft_builder *b, LLVMValueRef variable)
{
    bool has_scope = false;
    struct weft_list users = weft_users(variable);
    for (size_t i = 0; i < users.count; i++) {
        if (weft_calls(users.items[i], "llvm.lifetime.start")) {
            has_scope = true;
            weft_build_before(b, users.items[i]);
            mark_declaration(b, variable);
        }
    }
    if (has_scope)
        return;
    LLVMValueRef start = variable;
    while (LLVMIsAAllocaInst(start))
        start = LLVMGetNextInstruction(start);
    weft_build_before(b, start);
    LLVMSetCurrentDebugLocation2(b->ir, NULL);
    mark_declaration(b, variable);
}

static void mark_instruction(const struct weft_builder *b, LLVMValueRef instruction)
{
    weft_build_before(b, instruction);
    if (LLVMIsAAllocaInst(instruction)) {
        mark_variable(b, instruction);
        return;
    }
    if (weft_calls(instruction, "printf"))
        for (unsigned i = 1; i < weft_operand_count(instruction); i++)
            WEFT_CALL_MARK(b, NULL, WEFT_MARK_OUTPUT, LLVMGetOperand(instruction, i));
    weft_mark_faults(b, instruction);
}

static void mark_functions(const struct weft_builder *b)
{
    WEFT_EACH_GLOBAL (v, b->module)
        weft_expand_constant_users(v);
    WEFT_EACH_FUNCTION (function, b->module) {
        weft_forget_bounds(function);
        struct weft_list all = weft_instructions(function);
        for (size_t i = 0; i < all.count; i++)
            mark_instruction(b, all.items[i]);
    }
}

bool weft_mark_for_sanitizer(struct weft_job *job)
{
    uint32_t checks = job->target->checks;
    if (!checks)
        return true;
    struct weft_builder b;
    weft_builder_open(&b, job->module);
    job->checks = WEFT_NEW(struct weft_table, 1);
    job->checks->head.kernel = weft_place_of_function(job->checks, job->kernel);
    if (checks & WEFT_SANITIZE_COVERAGE)
        weft_count_lines(job->checks, &b);
    if (checks & WEFT_SANITIZE_ONLY_TABLE) {
        weft_delete_definition(job->kernel);
        weft_build_in(&b, LLVMAppendBasicBlockInContext(b.context, job->kernel, ""));
        LLVMBuildRetVoid(b.ir);
    } else {
        mark_functions(&b);
    }
    weft_builder_close(&b);
    return true;
}
