#include "compiler/ir/inspect.h"

#include <llvm-c/Target.h>
#include <string.h>

struct weft_list weft_instructions(LLVMValueRef function)
{
    struct weft_list list = {0};
    WEFT_EACH_BLOCK (block, function)
        WEFT_EACH_INSTRUCTION (instruction, block)
            weft_list_add(&list, instruction);
    return list;
}

struct weft_list weft_users(LLVMValueRef value)
{
    struct weft_list list = {0};
    struct weft_map seen = {0};
    WEFT_EACH_USE (use, value)
        if (weft_map_mark(&seen, LLVMGetUser(use)))
            weft_list_add(&list, LLVMGetUser(use));
    return list;
}

LLVMValueRef weft_only_user(LLVMValueRef value)
{
    LLVMUseRef use = LLVMGetFirstUse(value);
    return use && !LLVMGetNextUse(use) ? LLVMGetUser(use) : NULL;
}

LLVMOpcode weft_opcode(LLVMValueRef value)
{
    return LLVMGetInstructionOpcode(value);
}

unsigned weft_operand_count(LLVMValueRef instruction)
{
    return LLVMIsACallInst(instruction) ? LLVMGetNumArgOperands(instruction)
                                        : (unsigned)LLVMGetNumOperands(instruction);
}

LLVMValueRef weft_function_of(LLVMValueRef instruction)
{
    return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

unsigned weft_parameter_index(LLVMValueRef parameter)
{
    unsigned index = 0;
    while ((parameter = LLVMGetPreviousParam(parameter)))
        index++;
    return index;
}

bool weft_constant_integer(LLVMValueRef value, int64_t *result)
{
    if (!LLVMIsAConstantInt(value) || !weft_is_integer(LLVMTypeOf(value)) ||
        LLVMGetIntTypeWidth(LLVMTypeOf(value)) > 64)
        return false;
    *result = LLVMConstIntGetSExtValue(value);
    return true;
}

LLVMValueRef weft_first_after_phis(LLVMBasicBlockRef block)
{
    LLVMValueRef first = LLVMGetFirstInstruction(block);
    while (LLVMIsAPHINode(first))
        first = LLVMGetNextInstruction(first);
    return first;
}

LLVMValueRef weft_phi_value_from(LLVMValueRef phi, LLVMBasicBlockRef block)
{
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
        if (LLVMGetIncomingBlock(phi, i) == block)
            return LLVMGetIncomingValue(phi, i);
    return NULL;
}

bool weft_is_choice(LLVMValueRef value)
{
    return LLVMIsAPHINode(value) || LLVMIsASelectInst(value);
}

unsigned weft_first_option(LLVMValueRef choice)
{
    return LLVMIsAPHINode(choice) ? 0 : 1;
}

const char *weft_name(LLVMValueRef value)
{
    size_t length;
    return LLVMGetValueName2(value, &length);
}

bool weft_name_starts(LLVMValueRef value, const char *prefix)
{
    return strncmp(weft_name(value), prefix, strlen(prefix)) == 0;
}

LLVMValueRef weft_callee(LLVMValueRef value)
{
    return LLVMIsACallInst(value) ? LLVMIsAFunction(LLVMGetCalledValue(value)) : NULL;
}

bool weft_calls(LLVMValueRef value, const char *prefix)
{
    LLVMValueRef callee = weft_callee(value);
    return callee && weft_name_starts(callee, prefix);
}

bool weft_is_hint(LLVMValueRef instruction)
{
    return LLVMIsAIntrinsicInst(instruction) &&
           (weft_calls(instruction, "llvm.assume") || weft_calls(instruction, "llvm.lifetime.") ||
            weft_calls(instruction, "llvm.experimental.noalias") ||
            weft_calls(instruction, "llvm.prefetch"));
}

bool weft_is_min_or_max(LLVMValueRef value)
{
    return LLVMIsAIntrinsicInst(value) &&
           (weft_calls(value, "llvm.smin.") || weft_calls(value, "llvm.smax.") ||
            weft_calls(value, "llvm.umin.") || weft_calls(value, "llvm.umax."));
}

LLVMValueRef weft_address_of(LLVMValueRef access)
{
    switch (weft_opcode(access)) {
    case LLVMLoad:
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg: return LLVMGetOperand(access, 0);
    case LLVMStore: return LLVMGetOperand(access, 1);
    default: return NULL;
    }
}

LLVMTypeRef weft_accessed_type(LLVMValueRef access)
{
    switch (weft_opcode(access)) {
    case LLVMLoad:
    case LLVMAtomicRMW: return LLVMTypeOf(access);
    case LLVMAtomicCmpXchg: return LLVMTypeOf(LLVMGetOperand(access, 1));
    case LLVMStore: return LLVMTypeOf(LLVMGetOperand(access, 0));
    default: return NULL;
    }
}

int64_t weft_accessed_size(LLVMValueRef access)
{
    LLVMModuleRef module = LLVMGetGlobalParent(weft_function_of(access));
    return (int64_t)LLVMABISizeOfType(LLVMGetModuleDataLayout(module), weft_accessed_type(access));
}

bool weft_is_plain_access(LLVMValueRef value)
{
    LLVMOpcode opcode = weft_opcode(value);
    return (opcode == LLVMLoad || opcode == LLVMStore) && !LLVMGetVolatile(value) &&
           LLVMGetOrdering(value) == LLVMAtomicOrderingNotAtomic;
}

bool weft_is_local_variable(LLVMValueRef value)
{
    return LLVMIsAGlobalVariable(value) &&
           LLVMGetPointerAddressSpace(LLVMTypeOf(value)) == WEFT_LOCAL;
}

bool weft_is_pointer(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMPointerTypeKind;
}

bool weft_is_integer(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind;
}

bool weft_is_vector(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind;
}

unsigned weft_part_count(LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMVectorTypeKind: return LLVMGetVectorSize(type);
    case LLVMArrayTypeKind: return LLVMGetArrayLength2(type);
    case LLVMStructTypeKind: return LLVMCountStructElementTypes(type);
    default: return 0;
    }
}

LLVMTypeRef weft_part_type(LLVMTypeRef type, unsigned part)
{
    return LLVMGetTypeKind(type) == LLVMStructTypeKind ? LLVMStructGetTypeAtIndex(type, part)
                                                       : LLVMGetElementType(type);
}

LLVMTypeRef weft_element_type(LLVMTypeRef type)
{
    return weft_is_vector(type) ? LLVMGetElementType(type) : type;
}

LLVMTypeRef weft_innermost_type(LLVMTypeRef type)
{
    while (weft_part_count(type))
        type = weft_part_type(type, 0);
    return type;
}

unsigned weft_attribute_kind(const char *name)
{
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

LLVMAttributeRef weft_attribute(LLVMValueRef value, LLVMAttributeIndex index, const char *name)
{
    unsigned kind = weft_attribute_kind(name);
    return LLVMIsAFunction(value) ? LLVMGetEnumAttributeAtIndex(value, index, kind)
                                  : LLVMGetCallSiteEnumAttribute(value, index, kind);
}

unsigned weft_argument_alignment(LLVMValueRef value, unsigned argument)
{
    LLVMAttributeRef align = weft_attribute(value, argument + 1, "align");
    return align ? LLVMGetEnumAttributeValue(align) : 1;
}

LLVMTypeRef weft_by_value_type(LLVMValueRef function, unsigned argument)
{
    LLVMAttributeRef by_value = weft_attribute(function, argument + 1, "byval");
    return by_value ? LLVMGetTypeAttributeValue(by_value) : NULL;
}

bool weft_has_attribute(LLVMValueRef function, const char *name)
{
    return LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                       weft_attribute_kind(name));
}

void weft_add_attribute(LLVMValueRef function, LLVMAttributeIndex index, const char *name,
                        uint64_t value)
{
    LLVMAttributeRef attribute =
        LLVMCreateEnumAttribute(LLVMGetValueContext(function), weft_attribute_kind(name), value);
    if (LLVMIsAFunction(function))
        LLVMAddAttributeAtIndex(function, index, attribute);
    else
        LLVMAddCallSiteAttribute(function, index, attribute);
}

void weft_remove_attribute(LLVMValueRef value, LLVMAttributeIndex index, const char *name)
{
    if (LLVMIsAFunction(value))
        LLVMRemoveEnumAttributeAtIndex(value, index, weft_attribute_kind(name));
    else
        LLVMRemoveCallSiteEnumAttribute(value, index, weft_attribute_kind(name));
}

unsigned weft_metadata_kind(LLVMValueRef value, const char *name)
{
    return LLVMGetMDKindIDInContext(LLVMGetValueContext(value), name, strlen(name));
}

void weft_copy_alias_tag(LLVMValueRef from, LLVMValueRef to)
{
    unsigned tbaa = weft_metadata_kind(from, "tbaa");
    LLVMSetMetadata(to, tbaa, LLVMGetMetadata(from, tbaa));
}

void weft_tag(LLVMValueRef instruction, const char *name)
{
    LLVMContextRef context = LLVMGetValueContext(instruction);
    LLVMSetMetadata(instruction, weft_metadata_kind(instruction, name),
                    LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, NULL, 0)));
}

bool weft_is_tagged(LLVMValueRef value, const char *name)
{
    return LLVMIsAInstruction(value) && LLVMHasMetadata(value) &&
           LLVMGetMetadata(value, weft_metadata_kind(value, name));
}

void weft_set_note(LLVMValueRef instruction, const char *name, int64_t number)
{
    LLVMContextRef context = LLVMGetValueContext(instruction);
    LLVMMetadataRef held =
        LLVMValueAsMetadata(LLVMConstInt(LLVMInt64TypeInContext(context), number, true));
    LLVMSetMetadata(instruction, weft_metadata_kind(instruction, name),
                    LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, &held, 1)));
}

int64_t weft_note(LLVMValueRef instruction, const char *name)
{
    LLVMValueRef note = LLVMGetMetadata(instruction, weft_metadata_kind(instruction, name)), number;
    if (!note)
        return 0;
    LLVMGetMDNodeOperands(note, &number);
    return LLVMConstIntGetSExtValue(number);
}
