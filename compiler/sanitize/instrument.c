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
    s->item = weft_call_item_function(b, "_Z19get_local_linear_idv", -1);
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

static void instrument_divisor(struct weft_sanitizer *s, LLVMValueRef mark)
{
    const struct weft_builder *b = &s->b;
    LLVMValueRef divisor = LLVMGetOperand(mark, 0);
    weft_instrument_use(s, mark, divisor, WEFT_SITE_DIVISOR);
    weft_build_before(b, mark);
    /* An unset divisor has had its finding. */
    LLVMValueRef labels = weft_resize(b, weft_labels_of(s, divisor), LLVMTypeOf(divisor), false);
    LLVMValueRef zeros =
        weft_compare_constant(b, LLVMIntEQ, weft_binary(b, LLVMOr, divisor, labels), 0);
    LLVMValueRef any = weft_is_vector(LLVMTypeOf(zeros)) ? weft_integer(b->i1, 0) : zeros;
    for (unsigned i = 0; i < weft_part_count(LLVMTypeOf(zeros)); i++)
        any = weft_binary(b, LLVMOr, any, weft_part(b, zeros, i));
    if (LLVMIsNull(any))
        return;
    LLVMValueRef site = weft_new_site(s, mark, (struct weft_site){.kind = WEFT_SITE_DIVISOR});
    weft_guard(s, any, WEFT_CALL_RUNTIME(b, NULL, division, site, s->item));
}

static void instrument_first_components(struct weft_sanitizer *s, LLVMValueRef user,
                                        LLVMValueRef value, unsigned count,
                                        enum weft_site_kind kind)
{
    LLVMValueRef labels = weft_map_get(&s->labels, value);
    weft_build_before(&s->b, user);
    for (unsigned i = count; labels && i < weft_part_count(LLVMTypeOf(value)); i++)
        labels =
            weft_with_part(&s->b, labels, i, LLVMConstNull(weft_element_type(LLVMTypeOf(labels))));
    weft_instrument_labels(s, user, labels, kind);
}

static void instrument_image_write(struct weft_sanitizer *s, LLVMValueRef call)
{
    const struct weft_builder *b = &s->b;
    LLVMValueRef position = LLVMGetOperand(call, 1), at[3];
    unsigned axes = weft_part_count(LLVMTypeOf(position));
    weft_build_before(b, call);
    for (unsigned i = 0; i < 3; i++) {
        at[i] = i < axes ? weft_part(b, position, i) : i ? weft_integer(b->i32, 0) : position;
        at[i] = weft_resize(b, at[i], b->i64, true);
    }
    LLVMValueRef site = weft_new_site(s, call, (struct weft_site){.kind = WEFT_SITE_WRITE});
    WEFT_CALL_RUNTIME(b, NULL, pixel, site, s->item, LLVMGetOperand(call, 0), at[0], at[1], at[2]);

    instrument_first_components(s, call, position, 3, WEFT_SITE_ADDRESS);
    /* The image may have only one channel. */
    instrument_first_components(s, call, LLVMGetOperand(call, 2), 1, WEFT_SITE_OUTPUT);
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
    else if (weft_calls(call, WEFT_MARK_DIVISOR))
        instrument_divisor(s, call);
    else if (weft_calls(call, WEFT_MARK_OUTPUT))
        weft_instrument_use(s, call, LLVMGetOperand(call, 0), WEFT_SITE_OUTPUT);
    else if (weft_calls_named(call, "write_image") && weft_operand_count(call) == 3)
        instrument_image_write(s, call);
    else if (weft_calls(call, "weft_rt_"))
        hand_over_variables(s, call);
    else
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
    const struct weft_flow *flow = weft_find_flow(s->kernel, false);
    struct weft_list all = {0}, phis = {0};
    for (size_t i = 0; i < flow->block_count; i++)
        WEFT_EACH_INSTRUCTION (instruction, flow->blocks[i]->ref)
            weft_list_add(&all, instruction);
    survey_declarations(s, &all);
    weft_survey_atomics(s, flow, &all);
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
