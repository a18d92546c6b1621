#include "compiler/ir/origin.h"

#include <string.h>

void weft_declare_origin(LLVMValueRef value, const char *origin)
{
    if (!LLVMIsAArgument(value)) {
        weft_tag(value, origin);
        return;
    }
    LLVMAddAttributeAtIndex(
        LLVMGetParamParent(value), weft_parameter_index(value) + 1,
        LLVMCreateStringAttribute(LLVMGetValueContext(value), origin, strlen(origin), "", 0));
}

void weft_copy_parameter_attributes(LLVMValueRef from, LLVMValueRef to)
{
    for (unsigned index = 1; index <= LLVMCountParams(from); index++) {
        unsigned count = LLVMGetAttributeCountAtIndex(from, index);
        if (!count || !LLVMGetFirstUse(LLVMGetParam(to, index - 1)))
            continue;
        LLVMAttributeRef attributes[count];
        LLVMGetAttributesAtIndex(from, index, attributes);
        for (unsigned i = 0; i < count; i++)
            LLVMAddAttributeAtIndex(to, index, attributes[i]);
    }
}

bool weft_is_declared(LLVMValueRef value, const char *origin)
{
    if (!LLVMIsAArgument(value))
        return weft_is_tagged(value, origin);
    return LLVMGetStringAttributeAtIndex(LLVMGetParamParent(value), weft_parameter_index(value) + 1,
                                         origin, strlen(origin));
}

static struct weft_origin describe(LLVMValueRef object)
{
    enum weft_address_space space =
        LLVMGetPointerAddressSpace(weft_element_type(LLVMTypeOf(object)));
    if (space == WEFT_LOCAL)
        return (struct weft_origin){object, WEFT_LOCAL, true, true, false};
    if (weft_is_declared(object, WEFT_ORIGIN_SCRATCH))
        return (struct weft_origin){object, WEFT_PRIVATE, true, true, false};
    if (LLVMIsAAllocaInst(object))
        return (struct weft_origin){object, WEFT_PRIVATE, true, false, false};
    /* libclc uses the private address space for generic pointers. */
    return (struct weft_origin){object, space == WEFT_PRIVATE ? WEFT_GENERIC : space,
                                LLVMIsAGlobalVariable(object) ||
                                    weft_is_declared(object, WEFT_ORIGIN_SMALL),
                                false, weft_is_declared(object, WEFT_ORIGIN_BY_VALUE)};
}

static LLVMValueRef strip_offsets(LLVMValueRef pointer)
{
    for (;;) {
        LLVMOpcode opcode =
            LLVMIsAConstantExpr(pointer) ? LLVMGetConstOpcode(pointer) : weft_opcode(pointer);
        if (opcode != LLVMGetElementPtr && opcode != LLVMAddrSpaceCast && opcode != LLVMFreeze)
            return pointer;
        pointer = LLVMGetOperand(pointer, 0);
    }
}

static struct weft_origin either(struct weft_origin a, struct weft_origin b)
{
    return (struct weft_origin){NULL, a.space == b.space ? a.space : WEFT_GENERIC,
                                a.small && b.small, a.owned && b.owned, a.read_only && b.read_only};
}

struct weft_origin weft_origin_of(LLVMValueRef pointer)
{
    pointer = strip_offsets(pointer);
    if (!weft_is_choice(pointer))
        return describe(pointer);

    struct weft_origin origin = {.space = WEFT_GENERIC};
    bool found = false;
    struct weft_map seen = {0};
    struct weft_list work = {0};
    weft_list_add(&work, pointer);
    while (work.count) {
        LLVMValueRef value = strip_offsets(work.items[--work.count]);
        /* Null is what an unset pointer holds, and leads to no memory. */
        if (LLVMIsUndef(value) || LLVMIsAConstantPointerNull(value) || !weft_map_mark(&seen, value))
            continue;
        if (weft_is_choice(value)) {
            for (unsigned i = weft_first_option(value); i < weft_operand_count(value); i++)
                weft_list_add(&work, LLVMGetOperand(value, i));
            continue;
        }
        origin = found ? either(origin, describe(value)) : describe(value);
        found = true;
    }
    return origin;
}
