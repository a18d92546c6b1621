/* Gives __local variables their places in the thread's scratch memory, which then tells the
 * address space of a generic pointer. Needs: optimising done, as it makes use of distinct
 * variables. Guarantees: the object has no writable data. */
#include "abi/limits.h"
#include "compiler/bridge/module.h"
#include "compiler/bridge/utilities.h"
#include "compiler/ir/origin.h"
#include "compiler/target/tuning.h"
#include "compiler/transform/storage.h"
#include "compiler/transform/transform.h"

static void place(const struct weft_builder *b, LLVMValueRef body, LLVMValueRef variable,
                  bool interleaves, uint64_t *bytes)
{
    weft_expand_constant_users(variable);
    if (!LLVMGetFirstUse(variable))
        return;
    uint64_t alignment = LLVMGetAlignment(variable);
    uint64_t offset = weft_reserve(bytes, weft_size_of(b, LLVMGlobalGetValueType(variable)),
                                   alignment > WEFT_CACHE_LINE ? alignment : WEFT_CACHE_LINE);
    weft_build_at_entry(b, body);
    LLVMValueRef address = weft_advance_by(b, LLVMGetParam(body, WEFT_IN_LOCAL_VARIABLES), offset);
    if (interleaves)
        weft_interleave(b, weft_describe_array(body, variable), WEFT_IN_LOCAL_VARIABLES, offset);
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
static LLVMValueRef find_space(const struct weft_builder *b, LLVMValueRef body,
                               uint64_t local_bytes, LLVMValueRef address)
{
    LLVMValueRef scratch = LLVMGetParam(body, WEFT_IN_LOCAL_VARIABLES);
    LLVMValueRef local = weft_integer(b->i32, WEFT_LOCAL);
    LLVMValueRef space =
        weft_select(b,
                    lies_in(b, address, LLVMGetParam(body, WEFT_IN_LOCAL_ARGUMENTS),
                            weft_integer(b->i64, WEFT_LOCAL_ARGUMENT_ROOM)),
                    local, weft_integer(b->i32, WEFT_GLOBAL));
    space = weft_select(b, lies_in(b, address, scratch, LLVMGetParam(body, WEFT_IN_SCRATCH_BYTES)),
                        weft_integer(b->i32, WEFT_PRIVATE), space);
    return weft_select(b, lies_in(b, address, scratch, weft_integer(b->i64, local_bytes)), local,
                       space);
}

static void answer_space(const struct weft_builder *b, LLVMValueRef body, uint64_t local_bytes,
                         LLVMValueRef call)
{
    LLVMValueRef address = LLVMGetOperand(call, 0);
    enum weft_address_space space = WEFT_GENERIC;
    if (weft_opcode(address) == LLVMPtrToInt)
        space = weft_origin_of(LLVMGetOperand(address, 0)).space;
    weft_build_before(b, call);
    weft_replace(call, space == WEFT_GENERIC ? find_space(b, body, local_bytes, address)
                                             : weft_integer(b->i32, space));
    weft_llvm_delete_if_dead(address);
}

uint64_t weft_place_locals(LLVMValueRef body, bool interleaves)
{
    struct weft_builder b;
    weft_builder_open(&b, LLVMGetGlobalParent(body));
    uint64_t bytes = 0;
    WEFT_EACH_GLOBAL (v, b.module)
        if (weft_is_local_variable(v))
            place(&b, body, v, interleaves, &bytes);
    LLVMValueRef query = LLVMGetNamedFunction(b.module, "__weft_address_space");
    struct weft_list calls = query ? weft_users(query) : (struct weft_list){0};
    for (size_t i = 0; i < calls.count; i++)
        answer_space(&b, body, bytes, calls.items[i]);
    weft_builder_close(&b);
    return bytes;
}
