/* Instruments a kernel. Needs: marks; built-ins linked; program variables not yet placed.
 * Guarantees: no marks are left, and the module has its table. */
#include "compiler/sanitize/sanitizer.h"
#include "compiler/sanitize/stages.h"

#include <llvm-c/DebugInfo.h>

static void start_prologue(struct weft_sanitizer *s)
{
    const struct weft_builder *b = &s->b;
    LLVMValueRef start = NULL;
    WEFT_EACH_INSTRUCTION (instruction, LLVMGetEntryBasicBlock(s->kernel)) {
        if (!start && !LLVMIsAAllocaInst(instruction))
            start = instruction;
    }
    weft_build_before(b, start);
    LLVMSetCurrentDebugLocation2(b->ir, NULL);
    static const char name[] = "_Z19get_local_linear_idv";
    LLVMValueRef id = LLVMGetNamedFunction(b->module, name);
    if (!id)
        id = LLVMAddFunction(b->module, name, LLVMFunctionType(b->i64, NULL, 0, false));
    s->item = WEFT_CALL_RUNTIME(b, b->i64, item, weft_call(b, id, NULL, 0));
}

static void survey_declarations(struct weft_sanitizer *s, const struct weft_list *all)
{
    for (size_t i = 0; i < all->count; i++)
        if (weft_calls(all->items[i], WEFT_MARK_DECLARED))
            weft_map_put(&s->declarations, LLVMGetOperand(all->items[i], 0), all->items[i]);
}

static void label_all(struct weft_sanitizer *s, LLVMValueRef position, LLVMValueRef variable,
                      uint8_t label)
{
    const struct weft_builder *b = &s->b;
    LLVMValueRef labels = weft_label_array(s, variable);
    if (!labels)
        return;
    weft_build_before(b, position);
    LLVMBuildMemSet(b->ir, labels, weft_integer(b->i8, label),
                    weft_integer(b->i64, (int64_t)weft_own_size(s, variable)), 1);
}

static void instrument_declaration(struct weft_sanitizer *s, LLVMValueRef mark)
{
    const struct weft_builder *b = &s->b;
    LLVMValueRef variable = LLVMGetOperand(mark, 0);
    label_all(s, mark, variable, weft_declaration_label(s->table, mark));
    /* So that a faulty kernel does the same on every run. */
    weft_build_before(b, mark);
    LLVMBuildMemSet(b->ir, variable, weft_integer(b->i8, 0),
                    weft_integer(b->i64, (int64_t)weft_own_size(s, variable)), 1);
}

/* The runtime's other functions may fill a variable, or keep pointers from it. */
static void hand_over_variables(struct weft_sanitizer *s, LLVMValueRef call)
{
    for (unsigned i = 0; i < weft_operand_count(call); i++)
        if (weft_is_pointer(LLVMTypeOf(LLVMGetOperand(call, i))))
            label_all(s, call, weft_root_of(LLVMGetOperand(call, i)), 0);
}

static void instrument_call(struct weft_sanitizer *s, LLVMValueRef call)
{
    if (weft_calls(call, WEFT_MARK_DECLARED))
        instrument_declaration(s, call);
    else if (weft_calls(call, WEFT_MARK_FAULT))
        weft_instrument_fault(s, call);
    else if (weft_calls(call, WEFT_MARK_OUTPUT))
        weft_instrument_use(s, call, LLVMGetOperand(call, 0), WEFT_SITE_OUTPUT);
    else if (weft_calls(call, WEFT_MARK_COPY) || weft_calls(call, WEFT_MARK_AWAIT))
        weft_instrument_async_copy(s, call);
    else if (weft_calls(call, "weft_rt_"))
        hand_over_variables(s, call);
    else if (!weft_instrument_image_access(s, call))
        weft_instrument_collective(s, call);
}

static void instrument_instruction(struct weft_sanitizer *s, LLVMValueRef instruction)
{
    if (weft_instrument_access(s, instruction))
        return;
    if (weft_map_get(&s->maybe_unset, instruction))
        weft_label_result(s, instruction);
    if (LLVMIsACallInst(instruction))
        instrument_call(s, instruction);
    else if (LLVMIsAPtrToIntInst(instruction))
        weft_remember_pointer(s, instruction, LLVMGetOperand(instruction, 0));
    else if (LLVMIsASwitchInst(instruction))
        weft_instrument_use(s, instruction, LLVMGetOperand(instruction, 0), WEFT_SITE_BRANCH);
    else if (LLVMIsABranchInst(instruction) && LLVMIsConditional(instruction))
        weft_instrument_use(s, instruction, LLVMGetCondition(instruction), WEFT_SITE_BRANCH);
}

static void erase_marks(LLVMModuleRef module)
{
    WEFT_EACH_FUNCTION (function, module)
        while (weft_name_starts(function, "weft.mark.") && LLVMGetFirstUse(function))
            LLVMInstructionEraseFromParent(LLVMGetUser(LLVMGetFirstUse(function)));
}

static void instrument_kernel(struct weft_sanitizer *s)
{
    /* In this order a value has its labels before any use but a phi's. */
    const struct weft_flow *flow = s->flow = weft_find_flow(s->kernel, false);
    struct weft_list all = {0}, phis = {0};
    for (size_t i = 0; i < flow->block_count; i++)
        WEFT_EACH_INSTRUCTION (instruction, flow->blocks[i]->ref)
            weft_list_add(&all, instruction);
    survey_declarations(s, &all);
    weft_survey_atomics(s, &all);
    weft_survey_hashes(s, &all);
    weft_survey_components(s, &all);
    weft_find_maybe_unset(s);
    weft_list_arguments(s);
    start_prologue(s);
    for (size_t i = 0; i < all.count; i++) {
        if (LLVMIsAPHINode(all.items[i]) && weft_map_get(&s->maybe_unset, all.items[i]))
            weft_list_add(&phis, all.items[i]);
        instrument_instruction(s, all.items[i]);
    }
    for (size_t i = 0; i < phis.count; i++)
        weft_fill_label_phi(s, phis.items[i]);
    weft_place_guards(s);
}

bool weft_instrument(struct weft_job *job)
{
    if (!job->checks)
        return true;
    if (!weft_flatten(job))
        return false;
    struct weft_sanitizer s = {.table = job->checks, .kernel = job->kernel};
    weft_builder_open(&s.b, job->module);
    instrument_kernel(&s);
    erase_marks(job->module);
    weft_emit_table(s.table, &s.b);
    weft_builder_close(&s.b);
    return true;
}
