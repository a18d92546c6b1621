#include "compiler/ir/sync.h"

#include "compiler/ir/inputs.h"

#define PREFIX "weft.sync."
#define WAITS "weft.waits"

static const char *const names[WEFT_SYNC_KINDS] = {
    [WEFT_BARRIER] = PREFIX "barrier",       [WEFT_LOCKSTEP] = PREFIX "lockstep",
    [WEFT_YIELD] = PREFIX "yield",           [WEFT_HANDOVER] = PREFIX "handover",
    [WEFT_RECONVERGE] = PREFIX "reconverge", [WEFT_TRY_RECONVERGE] = PREFIX "try_reconverge",
};

enum weft_sync weft_sync_of(LLVMValueRef value)
{
    if (!weft_calls(value, PREFIX))
        return WEFT_NO_SYNC;
    enum weft_sync kind = WEFT_BARRIER;
    while (!weft_calls(value, names[kind]))
        kind++;
    return kind;
}

bool weft_has_sync(LLVMValueRef function, enum weft_sync kind)
{
    LLVMValueRef marker = LLVMGetNamedFunction(LLVMGetGlobalParent(function), names[kind]);
    for (LLVMUseRef use = marker ? LLVMGetFirstUse(marker) : NULL; use; use = LLVMGetNextUse(use))
        if (weft_function_of(LLVMGetUser(use)) == function)
            return true;
    return false;
}

bool weft_has_any_sync(LLVMValueRef function)
{
    for (enum weft_sync kind = WEFT_BARRIER; kind < WEFT_SYNC_KINDS; kind++)
        if (weft_has_sync(function, kind))
            return true;
    return false;
}

bool weft_may_wait(LLVMValueRef function)
{
    return weft_has_sync(function, WEFT_YIELD) ||
           LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, WAITS,
                                         sizeof WAITS - 1);
}

void weft_declare_wait(LLVMValueRef function)
{
    LLVMAddAttributeAtIndex(
        function, LLVMAttributeFunctionIndex,
        LLVMCreateStringAttribute(LLVMGetValueContext(function), WAITS, sizeof WAITS - 1, "", 0));
}

bool weft_is_sub_group_call(LLVMValueRef value)
{
    return weft_calls(value, "__weft_ballot") || weft_calls(value, "__weft_shuffle") ||
           weft_calls(value, "__weft_fill_inactive");
}

bool weft_uses_sub_groups(LLVMValueRef body)
{
    WEFT_EACH_FUNCTION (function, LLVMGetGlobalParent(body)) {
        LLVMUseRef use = LLVMGetFirstUse(function);
        if (use && (weft_is_sub_group_call(LLVMGetUser(use)) ||
                    weft_name_starts(function, WEFT_SUB_GROUP_MARKER)))
            return true;
    }
    return weft_uses_input(body, WEFT_IN_SUB_GROUP_ID) ||
           weft_uses_input(body, WEFT_IN_SUB_GROUP_LANE);
}

LLVMValueRef weft_build_marker(const struct weft_builder *b, const char *name)
{
    LLVMValueRef function = LLVMGetNamedFunction(b->module, name);
    if (!function) {
        function = LLVMAddFunction(
            b->module, name, LLVMFunctionType(LLVMVoidTypeInContext(b->context), NULL, 0, false));
        weft_add_attribute(function, LLVMAttributeFunctionIndex, "convergent", 0);
        weft_add_attribute(function, LLVMAttributeFunctionIndex, "nounwind", 0);
    }
    return weft_call(b, function, NULL, 0);
}

LLVMValueRef weft_build_sync(const struct weft_builder *b, enum weft_sync kind)
{
    return weft_build_marker(b, names[kind]);
}
