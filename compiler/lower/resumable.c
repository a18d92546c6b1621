/* Lets a function that was not inlined yield. It keeps its variables in a frame of the caller's,
 * and returns false at a yield; the caller then yields, and calls it again to go on from there.
 *
 *     x = f(a);    becomes    frame.state = 0;
 *                             while (!f(a, &frame)) yield();
 *                             x = frame.result;
 *
 * Needs: yields added; no recursion. Guarantees: only the forms yield. Keeps: canonical form. */
#include "compiler/bridge/utilities.h"
#include "compiler/ir/sync.h"
#include "compiler/lower/lower.h"

#include <string.h>

enum { FRAME_ALIGNMENT = 128 };

/* The state is an int at the start. */
struct frame {
    uint64_t bytes, alignment, result;
};

static uint64_t add_field(struct frame *frame, uint64_t bytes, uint64_t alignment)
{
    uint64_t offset = (frame->bytes + alignment - 1) / alignment * alignment;
    frame->bytes = offset + bytes;
    frame->alignment = alignment > frame->alignment ? alignment : frame->alignment;
    return offset;
}

/* The function may change its own copy of a structure, which must outlast the call. */
static LLVMValueRef own_argument(const struct weft_builder *b, LLVMValueRef old, unsigned index,
                                 LLVMValueRef parameter)
{
    LLVMTypeRef type = weft_by_value_type(old, index);
    if (!type)
        return parameter;
    LLVMValueRef copy = weft_new_variable(b, type);
    LLVMSetAlignment(copy, FRAME_ALIGNMENT);
    LLVMBuildMemCpy(b->ir, copy, 1, parameter, 1, weft_integer(b->i64, weft_size_of(b, type)));
    return copy;
}

static LLVMValueRef move_to_new_function(const struct weft_builder *b, LLVMValueRef old)
{
    unsigned count = LLVMCountParams(old);
    LLVMTypeRef *types = WEFT_NEW(LLVMTypeRef, count + 1);
    LLVMGetParamTypes(LLVMGlobalGetValueType(old), types);
    types[count] = b->pointer;
    LLVMValueRef function = LLVMAddFunction(b->module, weft_name(old),
                                            LLVMFunctionType(b->i1, types, count + 1, false));
    LLVMSetLinkage(function, LLVMInternalLinkage);
    weft_add_attribute(function, LLVMAttributeFunctionIndex, "noinline", 0);
    weft_llvm_move_body(old, function);
    weft_build_at_entry(b, function);
    for (unsigned i = 0; i < count; i++)
        LLVMReplaceAllUsesWith(LLVMGetParam(old, i),
                               own_argument(b, old, i, LLVMGetParam(function, i)));
    return function;
}

static void return_through_frame(const struct weft_builder *b, LLVMValueRef function,
                                 const struct frame *frame)
{
    WEFT_EACH_BLOCK (block, function) {
        LLVMValueRef last = LLVMGetBasicBlockTerminator(block);
        if (!LLVMIsAReturnInst(last))
            continue;
        weft_build_before(b, last);
        if (weft_operand_count(last))
            weft_store(b, LLVMGetOperand(last, 0),
                       weft_advance_by(b, LLVMGetLastParam(function), (int64_t)frame->result), 1);
        LLVMBuildRet(b->ir, weft_integer(b->i1, true));
        LLVMInstructionEraseFromParent(last);
    }
}

/* Gives each yield a block to itself, and then keeps no value in a register between blocks. */
static void demote_values(const struct weft_machine *machine, LLVMValueRef function)
{
    struct weft_list all = weft_instructions(function);
    for (size_t i = 0; i < all.count; i++) {
        if (weft_sync_of(all.items[i]) != WEFT_YIELD)
            continue;
        weft_llvm_split_block(all.items[i]);
        weft_llvm_split_block(LLVMGetNextInstruction(all.items[i]));
    }
    weft_run_passes(machine, function, "reg2mem");
}

static void resume_by_state(const struct weft_builder *b, LLVMValueRef function,
                            struct frame *frame)
{
    struct weft_list all = weft_instructions(function);
    LLVMValueRef address = LLVMGetLastParam(function);
    LLVMBasicBlockRef start = LLVMGetEntryBasicBlock(function);
    weft_build_in(b, LLVMInsertBasicBlockInContext(b->context, start, "resume"));
    LLVMValueRef choice = LLVMBuildSwitch(b->ir, weft_load(b, b->i32, address, 1), start, 1);
    for (size_t i = 0; i < all.count; i++) {
        LLVMValueRef value = all.items[i];
        if (LLVMIsAAllocaInst(value)) {
            uint64_t bytes = weft_size_of(b, LLVMGetAllocatedType(value)) *
                             LLVMConstIntGetZExtValue(LLVMGetOperand(value, 0));
            weft_build_before(b, choice);
            weft_replace(
                value, weft_advance_by(b, address,
                                       (int64_t)add_field(frame, bytes, LLVMGetAlignment(value))));
        } else if (weft_sync_of(value) == WEFT_YIELD) {
            LLVMValueRef onward = all.items[++i];
            LLVMValueRef state = weft_integer(b->i32, LLVMGetNumSuccessors(choice));
            LLVMAddCase(choice, state, LLVMGetSuccessor(onward, 0));
            weft_build_before(b, value);
            weft_store(b, state, address, 1);
            LLVMBuildRet(b->ir, weft_integer(b->i1, false));
            LLVMInstructionEraseFromParent(value);
            LLVMInstructionEraseFromParent(onward);
        }
    }
}

static void call_until_done(const struct weft_builder *b, LLVMValueRef call, LLVMValueRef function,
                            const struct frame *frame, struct weft_map *frames)
{
    weft_build_before(b, call);
    LLVMValueRef address = weft_map_get(frames, weft_function_of(call));
    if (!address) {
        address = weft_new_variable(b, LLVMArrayType2(b->i8, frame->bytes));
        LLVMSetAlignment(address, frame->alignment);
        weft_map_put(frames, weft_function_of(call), address);
    }
    weft_store(b, weft_integer(b->i32, 0), address, 1);
    unsigned count = weft_operand_count(call);
    LLVMValueRef *arguments = WEFT_NEW(LLVMValueRef, count + 1);
    for (unsigned i = 0; i < count; i++)
        arguments[i] = LLVMGetOperand(call, i);
    arguments[count] = address;

    LLVMBasicBlockRef attempt = weft_llvm_split_block(call), done = weft_llvm_split_block(call);
    LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(attempt));
    LLVMPositionBuilderAtEnd(b->ir, attempt);
    LLVMBasicBlockRef yield = weft_new_block(b, "yield");
    LLVMBuildCondBr(b->ir, weft_call(b, function, arguments, count + 1), done, yield);
    weft_build_in(b, yield);
    weft_build_sync(b, WEFT_YIELD);
    LLVMBuildBr(b->ir, attempt);
    weft_build_before(b, call);
    if (LLVMGetFirstUse(call))
        LLVMReplaceAllUsesWith(
            call,
            weft_load(b, LLVMTypeOf(call), weft_advance_by(b, address, (int64_t)frame->result), 1));
    LLVMInstructionEraseFromParent(call);
}

static void make_resumable(const struct weft_machine *machine, const struct weft_builder *b,
                           LLVMValueRef old)
{
    struct frame frame = {.bytes = sizeof(int32_t), .alignment = sizeof(int32_t)};
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(old));
    frame.result = add_field(&frame, LLVMTypeIsSized(result) ? weft_size_of(b, result) : 0, 1);
    LLVMValueRef function = move_to_new_function(b, old);
    return_through_frame(b, function, &frame);
    demote_values(machine, function);
    resume_by_state(b, function, &frame);
    struct weft_list calls = weft_users(old);
    struct weft_map frames = {0};
    for (size_t i = 0; i < calls.count; i++)
        if (weft_callee(calls.items[i]) == old)
            call_until_done(b, calls.items[i], function, &frame, &frames);
    LLVMSetLinkage(old, LLVMExternalLinkage);
}

static void list_callees_first(LLVMValueRef function, struct weft_map *seen, struct weft_list *list)
{
    if (LLVMIsDeclaration(function) || !weft_map_mark(seen, function))
        return;
    WEFT_EACH_BLOCK (block, function)
        WEFT_EACH_INSTRUCTION (instruction, block)
            if (weft_callee(instruction))
                list_callees_first(weft_callee(instruction), seen, list);
    weft_list_add(list, function);
}

void weft_make_callees_resumable(const struct weft_job *job, struct weft_forms forms)
{
    struct weft_list functions = {0};
    struct weft_map seen = {0};
    WEFT_EACH_FUNCTION (function, job->module)
        list_callees_first(function, &seen, &functions);
    struct weft_builder b;
    weft_builder_open(&b, job->module);
    bool any = false;
    for (size_t i = 0; i < functions.count; i++) {
        if (weft_is_form(forms, functions.items[i]) ||
            !weft_has_sync(functions.items[i], WEFT_YIELD))
            continue;
        make_resumable(job->machine, &b, functions.items[i]);
        any = true;
    }
    weft_builder_close(&b);
    for (enum weft_form form = 0; any && form < WEFT_FORMS; form++)
        if (forms.of[form])
            weft_canonicalise(job->machine, forms.of[form]);
}
