/* Gives __local variables their places in the thread's scratch memory, which then tells the
 * address space of a generic pointer. Needs: optimising done, as it makes use of distinct
 * variables. Guarantees: the object has no writable data. */
#include "abi/limits.h"
#include "compiler/bridge/utilities.h"
#include "compiler/ir/build.h"
#include "compiler/ir/origin.h"
#include "compiler/stages.h"
#include "compiler/transform/storage.h"

enum { CACHE_LINE = 64 };

static void place(const struct weft_builder *b, struct weft_body *body, LLVMValueRef variable)
{
    weft_llvm_expand_constant_uses(variable);
    if (!LLVMGetFirstUse(variable))
        return;
    uint64_t alignment = LLVMGetAlignment(variable);
    uint64_t offset =
        weft_reserve(&body->local_bytes, weft_size_of(b, LLVMGlobalGetValueType(variable)),
                     alignment > CACHE_LINE ? alignment : CACHE_LINE);
    weft_build_before(b, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(body->function)));
    LLVMValueRef address =
        weft_advance_by(b, LLVMGetParam(body->function, WEFT_IN_LOCAL_VARIABLES), offset);
    struct weft_list users = weft_users(variable);
    for (size_t i = 0; i < users.count; i++)
        for (int k = 0;
             LLVMIsAInstruction(users.items[i]) && k < LLVMGetNumOperands(users.items[i]); k++)
            if (LLVMGetOperand(users.items[i], k) == variable)
                LLVMSetOperand(users.items[i], k, address);
}

static LLVMValueRef lies_in(const struct weft_builder *b, LLVMValueRef address, LLVMValueRef start,
                            LLVMValueRef bytes)
{
    return weft_compare(
        b, LLVMIntULE,
        weft_binary(b, LLVMSub, address, LLVMBuildPtrToInt(b->ir, start, b->i64, "")), bytes);
}

/* Scratch memory holds the variables and then all private memory. */
static LLVMValueRef find_space(const struct weft_builder *b, const struct weft_body *body,
                               LLVMValueRef address)
{
    LLVMValueRef scratch = LLVMGetParam(body->function, WEFT_IN_LOCAL_VARIABLES);
    LLVMValueRef local = weft_integer(b->i32, WEFT_LOCAL);
    LLVMValueRef space =
        weft_select(b,
                    lies_in(b, address, LLVMGetParam(body->function, WEFT_IN_LOCAL_ARGUMENTS),
                            weft_integer(b->i64, WEFT_LOCAL_ARGUMENT_ROOM)),
                    local, weft_integer(b->i32, WEFT_GLOBAL));
    space = weft_select(
        b, lies_in(b, address, scratch, LLVMGetParam(body->function, WEFT_IN_SCRATCH_BYTES)),
        weft_integer(b->i32, WEFT_PRIVATE), space);
    return weft_select(b, lies_in(b, address, scratch, weft_integer(b->i64, body->local_bytes)),
                       local, space);
}

static void answer_space(const struct weft_builder *b, const struct weft_body *body,
                         LLVMValueRef call)
{
    LLVMValueRef address = LLVMGetOperand(call, 0);
    enum weft_address_space space = WEFT_GENERIC;
    if (weft_opcode(address) == LLVMPtrToInt)
        space = weft_origin_of(LLVMGetOperand(address, 0)).space;
    weft_build_before(b, call);
    weft_replace(call, space == WEFT_GENERIC ? find_space(b, body, address)
                                             : weft_integer(b->i32, space));
    weft_llvm_delete_if_dead(address);
}

bool weft_place_local_variables(struct weft_job *job)
{
    struct weft_builder b;
    weft_builder_open(&b, job->module);
    for (LLVMValueRef v = LLVMGetFirstGlobal(job->module); v; v = LLVMGetNextGlobal(v))
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(v)) == WEFT_LOCAL)
            place(&b, job->body, v);
    LLVMValueRef question = LLVMGetNamedFunction(job->module, "__weft_address_space");
    struct weft_list calls = question ? weft_users(question) : (struct weft_list){0};
    for (size_t i = 0; i < calls.count; i++)
        answer_space(&b, job->body, calls.items[i]);
    weft_builder_close(&b);
    return true;
}
