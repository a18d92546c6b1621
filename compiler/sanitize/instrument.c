/* Adds the checks to a kernel. Needs: marks; built-ins linked; program variables not yet placed.
 * Guarantees: no marks are left, and the module has its table. */
#include "compiler/sanitize/check.h"
#include "compiler/sanitize/checker.h"

#include <llvm-c/DebugInfo.h>

static void start_prologue(struct weft_checker *c)
{
    const struct weft_builder *b = &c->b;
    LLVMValueRef start = NULL;
    WEFT_EACH_INSTRUCTION (instruction, LLVMGetEntryBasicBlock(c->kernel)) {
        if (!start && !LLVMIsAAllocaInst(instruction))
            start = instruction;
    }
    weft_build_before(b, start);
    LLVMSetCurrentDebugLocation2(b->ir, NULL);
    c->item = weft_call_item_function(b, "_Z19get_local_linear_idv", -1);
}

static void survey_declarations(struct weft_checker *c, const struct weft_list *all)
{
    for (size_t i = 0; i < all->count; i++)
        if (weft_calls(all->items[i], WEFT_MARK_DECLARED))
            weft_map_put(&c->declarations, LLVMGetOperand(all->items[i], 0), all->items[i]);
}

static void label_all(struct weft_checker *c, LLVMValueRef position, LLVMValueRef variable,
                      uint8_t label)
{
    const struct weft_builder *b = &c->b;
    LLVMValueRef labels = weft_label_array(c, variable);
    if (!labels)
        return;
    weft_build_before(b, position);
    LLVMBuildMemSet(b->ir, labels, weft_integer(b->i8, label),
                    weft_integer(b->i64, (int64_t)weft_own_size(c, variable)), 1);
}

static void check_declaration(struct weft_checker *c, LLVMValueRef mark)
{
    const struct weft_builder *b = &c->b;
    LLVMValueRef variable = LLVMGetOperand(mark, 0);
    label_all(c, mark, variable, weft_declaration_label(c->table, mark));
    /* So that a faulty kernel does the same on every run. */
    weft_build_before(b, mark);
    LLVMBuildMemSet(b->ir, variable, weft_integer(b->i8, 0),
                    weft_integer(b->i64, (int64_t)weft_own_size(c, variable)), 1);
}

static void check_divisor(struct weft_checker *c, LLVMValueRef mark)
{
    const struct weft_builder *b = &c->b;
    LLVMValueRef divisor = LLVMGetOperand(mark, 0);
    weft_check_use(c, mark, divisor, WEFT_SITE_DIVISOR);
    weft_build_before(b, mark);
    /* An unset divisor has had its finding. */
    LLVMValueRef labels = weft_resize(b, weft_labels_of(c, divisor), LLVMTypeOf(divisor), false);
    LLVMValueRef zeros =
        weft_compare_constant(b, LLVMIntEQ, weft_binary(b, LLVMOr, divisor, labels), 0);
    LLVMValueRef any = weft_is_vector(LLVMTypeOf(zeros)) ? weft_integer(b->i1, 0) : zeros;
    for (unsigned i = 0; i < weft_part_count(LLVMTypeOf(zeros)); i++)
        any = weft_binary(b, LLVMOr, any, weft_part(b, zeros, i));
    if (LLVMIsNull(any))
        return;
    LLVMValueRef site = weft_site(c, mark, (struct weft_check_site){.kind = WEFT_SITE_DIVISOR});
    weft_guard(c, any, WEFT_CALL_RUNTIME(b, NULL, division, site, c->item));
}

static void check_first_components(struct weft_checker *c, LLVMValueRef user, LLVMValueRef value,
                                   unsigned count, enum weft_site_kind kind)
{
    LLVMValueRef labels = weft_map_get(&c->labels, value);
    weft_build_before(&c->b, user);
    for (unsigned i = count; labels && i < weft_part_count(LLVMTypeOf(value)); i++)
        labels =
            weft_with_part(&c->b, labels, i, LLVMConstNull(weft_element_type(LLVMTypeOf(labels))));
    weft_check_labels(c, user, labels, kind);
}

static void check_image_write(struct weft_checker *c, LLVMValueRef call)
{
    const struct weft_builder *b = &c->b;
    LLVMValueRef position = LLVMGetOperand(call, 1), at[3];
    unsigned axes = weft_part_count(LLVMTypeOf(position));
    weft_build_before(b, call);
    for (unsigned i = 0; i < 3; i++) {
        at[i] = i < axes ? weft_part(b, position, i) : i ? weft_integer(b->i32, 0) : position;
        at[i] = weft_resize(b, at[i], b->i64, true);
    }
    LLVMValueRef site = weft_site(c, call, (struct weft_check_site){.kind = WEFT_SITE_WRITE});
    WEFT_CALL_RUNTIME(b, NULL, pixel, site, c->item, LLVMGetOperand(call, 0), at[0], at[1], at[2]);

    check_first_components(c, call, position, 3, WEFT_SITE_ADDRESS);
    /* The image may have only one channel. */
    check_first_components(c, call, LLVMGetOperand(call, 2), 1, WEFT_SITE_OUTPUT);
}

/* The runtime's other functions may fill a variable, or keep pointers from it. */
static void hand_over_variables(struct weft_checker *c, LLVMValueRef call)
{
    for (unsigned i = 0; i < weft_operand_count(call); i++)
        if (weft_is_pointer(LLVMTypeOf(LLVMGetOperand(call, i))))
            label_all(c, call, weft_root_of(LLVMGetOperand(call, i)), 0);
}

static void check_call(struct weft_checker *c, LLVMValueRef call)
{
    if (weft_calls(call, WEFT_MARK_DECLARED))
        check_declaration(c, call);
    else if (weft_calls(call, WEFT_MARK_DIVISOR))
        check_divisor(c, call);
    else if (weft_calls(call, WEFT_MARK_OUTPUT))
        weft_check_use(c, call, LLVMGetOperand(call, 0), WEFT_SITE_OUTPUT);
    else if (weft_calls_named(call, "write_image") && weft_operand_count(call) == 3)
        check_image_write(c, call);
    else if (weft_calls(call, "weft_rt_"))
        hand_over_variables(c, call);
    else
        weft_check_meeting(c, call);
}

static void check_instruction(struct weft_checker *c, LLVMValueRef instruction)
{
    if (weft_check_access(c, instruction))
        return;
    if (weft_map_get(&c->suspects, instruction))
        weft_label_result(c, instruction);
    if (LLVMIsACallInst(instruction))
        check_call(c, instruction);
    else if (LLVMIsAPtrToIntInst(instruction))
        weft_remember_pointer(c, instruction, LLVMGetOperand(instruction, 0));
    else if (LLVMIsASwitchInst(instruction))
        weft_check_use(c, instruction, LLVMGetOperand(instruction, 0), WEFT_SITE_BRANCH);
    else if (LLVMIsABranchInst(instruction) && LLVMIsConditional(instruction))
        weft_check_use(c, instruction, LLVMGetCondition(instruction), WEFT_SITE_BRANCH);
}

static void erase_marks(LLVMModuleRef module)
{
    WEFT_EACH_FUNCTION (function, module)
        while (weft_name_starts(function, "weft.mark.") && LLVMGetFirstUse(function))
            LLVMInstructionEraseFromParent(LLVMGetUser(LLVMGetFirstUse(function)));
}

static void check_kernel(struct weft_checker *c)
{
    /* In this order a value has its labels before any use but a phi's. */
    const struct weft_flow *flow = weft_find_flow(c->kernel, false);
    struct weft_list all = {0}, phis = {0};
    for (size_t i = 0; i < flow->block_count; i++)
        WEFT_EACH_INSTRUCTION (instruction, flow->blocks[i]->ref)
            weft_list_add(&all, instruction);
    survey_declarations(c, &all);
    weft_survey_atomics(c, flow, &all);
    weft_survey_components(c, &all);
    weft_find_suspects(c);
    weft_list_arguments(c);
    start_prologue(c);
    for (size_t i = 0; i < all.count; i++) {
        if (LLVMIsAPHINode(all.items[i]) && weft_map_get(&c->suspects, all.items[i]))
            weft_list_add(&phis, all.items[i]);
        check_instruction(c, all.items[i]);
    }
    for (size_t i = 0; i < phis.count; i++)
        weft_fill_label_phi(c, phis.items[i]);
    weft_place_guards(c);
}

bool weft_add_checks(struct weft_job *job)
{
    if (!job->checks)
        return true;
    if (!weft_flatten(job))
        return false;
    struct weft_checker c = {.table = job->checks, .kernel = job->kernel};
    weft_builder_open(&c.b, job->module);
    check_kernel(&c);
    erase_marks(job->module);
    weft_emit_table(c.table, &c.b);
    weft_builder_close(&c.b);
    return true;
}
