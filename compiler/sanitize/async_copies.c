/* Tells the runtime when each asynchronous copy starts, and when it is awaited. The built-ins pass
 * their event on unread, so the runtime can give each copy an event of its own. */
#include "compiler/frontend/load.h"
#include "compiler/sanitize/sanitizer.h"

static bool copies_boxes(LLVMValueRef function)
{
    return weft_name_starts(function, "_Z26async_work_group_copy_");
}

bool weft_is_async_copy(LLVMValueRef function)
{
    return weft_name_starts(function, "_Z21async_work_group_copy") ||
           weft_name_starts(function, "_Z29async_work_group_strided_copy") ||
           copies_boxes(function);
}

/* A hash of some arguments. The runtime only asks whether all work-items give the same. */
static LLVMValueRef mix(const struct weft_builder *b, LLVMValueRef call, unsigned first,
                        unsigned end)
{
    LLVMValueRef hash = weft_integer(b->i64, 0), prime = weft_integer(b->i64, 0x100000001b3);
    for (unsigned i = first; i < end; i++) {
        LLVMValueRef value = LLVMGetOperand(call, i);
        if (weft_is_pointer(LLVMTypeOf(value)))
            value = LLVMBuildPtrToInt(b->ir, value, b->i64, "");
        hash = LLVMBuildAdd(b->ir, LLVMBuildMul(b->ir, hash, prime, ""), value, "");
    }
    return hash;
}

static void mark_copy(const struct weft_builder *b, LLVMValueRef call)
{
    /* Where the arguments for the source, the count and the stride start. */
    static const unsigned line[] = {1, 2, 3}, plane[] = {2, 4, 7}, box[] = {2, 4, 8};
    unsigned last = weft_operand_count(call) - 1;
    const unsigned *starts = !copies_boxes(weft_callee(call))                     ? line
                             : weft_calls(call, "_Z26async_work_group_copy_2D2D") ? plane
                                                                                  : box;
    LLVMValueRef event = LLVMGetOperand(call, last), parts[4];
    for (unsigned i = 0; i < 4; i++)
        parts[i] = mix(b, call, i ? starts[i - 1] : 0, i < 3 ? starts[i] : last);
    LLVMSetOperand(call, last,
                   WEFT_CALL_MARK(b, LLVMTypeOf(event), WEFT_MARK_COPY, parts[0], parts[1],
                                  parts[2], parts[3], event));
}

static void mark_call(const struct weft_builder *b, LLVMValueRef call)
{
    weft_build_before(b, call);
    if (weft_calls(call, "_Z17wait_group_events"))
        WEFT_CALL_MARK(b, NULL, WEFT_MARK_AWAIT, LLVMGetOperand(call, 0), LLVMGetOperand(call, 1));
    else if (weft_calls(call, "_Z27async_work_group_copy_fence"))
        WEFT_CALL_MARK(b, NULL, WEFT_MARK_AWAIT, LLVMGetOperand(call, 0));
    else if (weft_is_async_copy(weft_callee(call)))
        mark_copy(b, call);
}

void weft_mark_async_copies(LLVMModuleRef module)
{
    struct weft_builder b;
    weft_builder_open(&b, module);
    WEFT_EACH_FUNCTION (function, module) {
        if (!weft_name_starts(function, WEFT_USER_PREFIX))
            continue;
        WEFT_EACH_BLOCK (block, function)
            WEFT_EACH_INSTRUCTION (instruction, block)
                if (weft_callee(instruction))
                    mark_call(&b, instruction);
    }
    weft_builder_close(&b);
}

void weft_instrument_async_copy(struct weft_sanitizer *s, LLVMValueRef mark)
{
    const struct weft_builder *b = &s->b;
    if (weft_operand_count(mark) == 1) {
        weft_build_before(b, mark);
        WEFT_CALL_RUNTIME(b, NULL, fence_copies, s->item);
        return;
    }
    LLVMValueRef first = LLVMGetOperand(mark, 0), second = LLVMGetOperand(mark, 1);
    if (weft_calls(mark, WEFT_MARK_AWAIT)) {
        LLVMValueRef handle = weft_handle_of(s, second);
        weft_build_before(b, mark);
        WEFT_CALL_RUNTIME(b, NULL, await_copies, s->item, first, handle, second);
        return;
    }
    LLVMValueRef site = weft_new_site(s, mark, (struct weft_site){.kind = WEFT_SITE_ASYNC_COPY});
    weft_build_before(b, mark);
    LLVMValueRef event = WEFT_CALL_RUNTIME(b, b->i64, start_copy, site, s->item, first, second,
                                           LLVMGetOperand(mark, 2), LLVMGetOperand(mark, 3),
                                           LLVMGetOperand(mark, 4));
    LLVMReplaceAllUsesWith(mark, LLVMBuildIntToPtr(b->ir, event, LLVMTypeOf(mark), ""));
}
