#include "compiler/analysis/arrays.h"

#include "compiler/bridge/utilities.h"
#include "compiler/ir/inputs.h"

#include <llvm-c/Target.h>

struct search {
    struct weft_map pointers; /* the set of those derived from the variable */
    struct weft_list derived, accesses;
};

static bool follow(struct search *s, LLVMValueRef pointer, LLVMValueRef user)
{
    struct weft_llvm_offset offset;
    switch (weft_opcode(user)) {
    case LLVMLoad:
    case LLVMStore:
        weft_list_add(&s->accesses, user);
        return weft_is_plain_access(user) &&
               (LLVMIsALoadInst(user) || LLVMGetOperand(user, 0) != pointer);
    case LLVMGetElementPtr:
        if (!weft_llvm_gep_offset(user, &offset))
            return false;
        break;
    case LLVMAddrSpaceCast:
    case LLVMPHI:
    case LLVMSelect: break;
    default: return false;
    }
    if (weft_map_mark(&s->pointers, user))
        weft_list_add(&s->derived, user);
    return true;
}

static bool does_not_escape(struct search *s, LLVMValueRef function, LLVMValueRef variable)
{
    weft_map_mark(&s->pointers, variable);
    weft_list_add(&s->derived, variable);
    for (size_t i = 0; i < s->derived.count; i++) {
        WEFT_EACH_USE (use, s->derived.items[i]) {
            LLVMValueRef user = LLVMGetUser(use);
            bool is_elsewhere = LLVMIsAInstruction(user) ? weft_function_of(user) != function
                                                         : !LLVMGetFirstUse(user);
            if (!is_elsewhere && !follow(s, s->derived.items[i], user))
                return false;
        }
    }
    for (size_t i = 0; i < s->derived.count; i++) {
        LLVMValueRef pointer = s->derived.items[i];
        if (!weft_is_choice(pointer))
            continue;
        for (unsigned k = weft_first_option(pointer); k < weft_operand_count(pointer); k++)
            if (!weft_map_get(&s->pointers, LLVMGetOperand(pointer, k)))
                return false;
    }
    return true;
}

/* Of an access's scalars. It is 0 unless they are whole bytes, and at most 8. */
static uint64_t element_size(LLVMTargetDataRef layout, LLVMValueRef access)
{
    LLVMTypeRef element = weft_element_type(weft_accessed_type(access));
    uint64_t size = LLVMABISizeOfType(layout, element);
    return weft_part_count(element) || size > 8 || LLVMSizeOfTypeInBits(layout, element) != 8 * size
               ? 0
               : size;
}

/* The one size of all elements accessed, or else 4. It is 0 if an access could straddle units. */
static uint64_t find_unit(LLVMTargetDataRef layout, const struct weft_list *accesses)
{
    uint64_t unit = 1;
    for (size_t i = 0; i < accesses->count; i++) {
        uint64_t size = element_size(layout, accesses->items[i]);
        if (!size)
            return 0;
        unit = i == 0 || unit == size ? size : 4;
    }
    for (size_t i = 0; i < accesses->count; i++) {
        uint64_t size = element_size(layout, accesses->items[i]);
        if (LLVMGetAlignment(accesses->items[i]) < (size < unit ? size : unit))
            return 0;
    }
    return unit;
}

struct weft_array weft_describe_array(LLVMValueRef function, LLVMValueRef variable)
{
    struct search s = {0};
    if (!does_not_escape(&s, function, variable))
        return (struct weft_array){0};
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(function));
    return (struct weft_array){s.accesses, find_unit(layout, &s.accesses)};
}

int64_t weft_interleavable_local_bytes(LLVMValueRef body)
{
    for (LLVMValueRef p = LLVMGetFirstParam(body); p; p = LLVMGetNextParam(p))
        if (LLVMGetFirstUse(p) && weft_is_pointer(LLVMTypeOf(p)) &&
            LLVMGetPointerAddressSpace(LLVMTypeOf(p)) == WEFT_LOCAL)
            return -1;
    LLVMModuleRef module = LLVMGetGlobalParent(body);
    LLVMValueRef query = LLVMGetNamedFunction(module, "__weft_address_space");
    if (query && LLVMGetFirstUse(query))
        return -1;
    int64_t bytes = 0;
    WEFT_EACH_GLOBAL (v, module) {
        if (!weft_is_local_variable(v))
            continue;
        if (!weft_describe_array(body, v).unit)
            return -1;
        bytes +=
            (int64_t)LLVMABISizeOfType(LLVMGetModuleDataLayout(module), LLVMGlobalGetValueType(v));
    }
    return bytes;
}
