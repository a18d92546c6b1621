/* Small questions about the functions and variables of program IR. */
#ifndef WEFT_COMPILER_PROGRAM_VALUES_H
#define WEFT_COMPILER_PROGRAM_VALUES_H

#include "compiler/ir/inspect.h"

#include <llvm-c/Core.h>
#include <stdbool.h>
#include <string.h>

/* Clang makes each kernel a wrapper that calls a function with this before its name. */
#define WEFT_KERNEL_BODY_PREFIX "__clang_ocl_kern_imp_"

static inline unsigned weft_address_space_of(LLVMValueRef pointer)
{
    return LLVMGetPointerAddressSpace(LLVMTypeOf(pointer));
}

static inline bool weft_is_kernel(LLVMValueRef function)
{
    return LLVMGetFunctionCallConv(function) == LLVMSPIRKERNELCallConv &&
           !LLVMIsDeclaration(function);
}

static inline void weft_add_mark(LLVMValueRef function, const char *attribute)
{
    LLVMAddTargetDependentFunctionAttr(function, attribute, "");
}

static inline bool weft_has_mark(LLVMValueRef function, const char *attribute)
{
    return LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute,
                                         strlen(attribute));
}

/* With the convention that the function has, and copies of what it takes by value. */
static inline LLVMValueRef weft_call_function(LLVMBuilderRef builder, LLVMValueRef function,
                                              LLVMValueRef *arguments)
{
    unsigned count = LLVMCountParams(function), by_value = weft_attribute_kind("byval");
    LLVMValueRef call =
        LLVMBuildCall2(builder, LLVMGlobalGetValueType(function), function, arguments, count, "");
    LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(function));
    for (unsigned i = 1; i <= count; i++) {
        LLVMAttributeRef copied = LLVMGetEnumAttributeAtIndex(function, i, by_value);
        if (copied)
            LLVMAddCallSiteAttribute(call, i, copied);
    }
    return call;
}

/* The metadata of this kind on a function or variable, as a value, or null. */
static inline LLVMValueRef weft_global_metadata(LLVMValueRef global, const char *name)
{
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(global));
    unsigned kind = LLVMGetMDKindIDInContext(context, name, strlen(name));
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(global, &count);
    LLVMValueRef found = NULL;
    for (unsigned i = 0; i < count; i++)
        if (LLVMValueMetadataEntriesGetKind(entries, i) == kind)
            found = LLVMMetadataAsValue(context, LLVMValueMetadataEntriesGetMetadata(entries, i));
    LLVMDisposeValueMetadataEntries(entries);
    return found;
}

#endif
