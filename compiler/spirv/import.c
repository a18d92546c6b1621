/* Makes the translator's module as Clang would have made it. */
#include "compiler/bridge/module.h"
#include "compiler/frontend/values.h"
#include "compiler/spirv/spirv.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>

/* Clang's for spir64. The translator says the same in other words, and linking compares the words.
 */
#define DATA_LAYOUT \
    "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"

static void copy_attributes(struct weft_pool *pool, LLVMValueRef from, LLVMValueRef to,
                            LLVMAttributeIndex index)
{
    unsigned count = LLVMGetAttributeCountAtIndex(from, index);
    LLVMAttributeRef *attributes = weft_pool_allocate(pool, count * sizeof *attributes);
    LLVMGetAttributesAtIndex(from, index, attributes);
    for (unsigned i = 0; i < count; i++) {
        if (LLVMIsAFunction(to))
            LLVMAddAttributeAtIndex(to, index, attributes[i]);
        else
            LLVMAddCallSiteAttribute(to, index, attributes[i]);
    }
}

static void copy_kernel_metadata(LLVMContextRef context, LLVMValueRef from, LLVMValueRef to)
{
    unsigned debug_info = LLVMGetMDKindIDInContext(context, "dbg", strlen("dbg"));
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(from, &count);
    for (unsigned i = 0; i < count; i++)
        if (LLVMValueMetadataEntriesGetKind(entries, i) != debug_info)
            LLVMGlobalSetMetadata(to, LLVMValueMetadataEntriesGetKind(entries, i),
                                  LLVMValueMetadataEntriesGetMetadata(entries, i));
    LLVMDisposeValueMetadataEntries(entries);
}

static bool is_called(LLVMValueRef function)
{
    for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use))
        if (LLVMIsACallInst(LLVMGetUser(use)) && LLVMGetCalledValue(LLVMGetUser(use)) == function)
            return true;
    return false;
}

/* LLVM allows no call to a kernel, so its body becomes a function, which a new kernel calls. */
static void wrap_kernel(struct weft_build *build, LLVMValueRef body)
{
    const char *name = weft_pool_print(&build->pool, "%s", weft_symbol_name(body));
    const char *body_name = weft_pool_print(&build->pool, WEFT_KERNEL_BODY_PREFIX "%s", name);
    LLVMSetValueName2(body, body_name, strlen(body_name));
    LLVMSetFunctionCallConv(body, LLVMSPIRFUNCCallConv);
    LLVMTypeRef type = LLVMGlobalGetValueType(body);
    LLVMValueRef kernel = LLVMAddFunction(build->module, name, type);
    LLVMSetFunctionCallConv(kernel, LLVMSPIRKERNELCallConv);
    copy_kernel_metadata(build->context, body, kernel);
    unsigned count = LLVMCountParams(kernel);
    LLVMValueRef *arguments = weft_pool_allocate(&build->pool, count * sizeof *arguments);
    LLVMGetParams(kernel, arguments);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(build->context);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(build->context, kernel, ""));
    LLVMValueRef call = LLVMBuildCall2(builder, type, body, arguments, count, "");
    LLVMBuildRetVoid(builder);
    LLVMDisposeBuilder(builder);
    for (unsigned i = 1; i <= count; i++) {
        copy_attributes(&build->pool, body, kernel, i);
        copy_attributes(&build->pool, body, call, i);
    }
    for (LLVMUseRef use = LLVMGetFirstUse(body); use; use = LLVMGetNextUse(use))
        if (LLVMIsACallInst(LLVMGetUser(use)))
            LLVMSetInstructionCallConv(LLVMGetUser(use), LLVMSPIRFUNCCallConv);
}

/* The translator puts its temporaries where they are used, so in a loop they would pile up. */
static void hoist_allocas(LLVMBuilderRef builder, LLVMValueRef function)
{
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(function);
    for (LLVMBasicBlockRef block = LLVMGetNextBasicBlock(entry); block;
         block = LLVMGetNextBasicBlock(block)) {
        for (LLVMValueRef at = LLVMGetFirstInstruction(block), next; at; at = next) {
            next = LLVMGetNextInstruction(at);
            if (!LLVMIsAAllocaInst(at) || !LLVMIsConstant(LLVMGetOperand(at, 0)))
                continue;
            LLVMInstructionRemoveFromParent(at);
            LLVMPositionBuilderBefore(builder, LLVMGetFirstInstruction(entry));
            LLVMInsertIntoBuilder(builder, at);
        }
    }
}

static void set_attributes(LLVMContextRef context, LLVMValueRef function)
{
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                            LLVMCreateEnumAttribute(context, weft_attribute_kind("convergent"), 0));
    /* Mere hints in SPIR-V, and on every function of a module that was made without optimising. */
    LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                   weft_attribute_kind("optnone"));
    LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                   weft_attribute_kind("noinline"));
}

static void tidy_functions(struct weft_build *build)
{
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(build->context);
    for (LLVMValueRef function = LLVMGetFirstFunction(build->module); function;
         function = LLVMGetNextFunction(function)) {
        if (LLVMIsDeclaration(function))
            continue;
        if (weft_is_kernel(function) && is_called(function))
            wrap_kernel(build, function);
        set_attributes(build->context, function);
        hoist_allocas(builder, function);
    }
    LLVMDisposeBuilder(builder);
}

/* SPIR-V need not say so of these. A private one is what some producers initialise arrays from. */
static void mark_constants(LLVMModuleRef module)
{
    for (LLVMValueRef global = LLVMGetFirstGlobal(module); global;
         global = LLVMGetNextGlobal(global)) {
        unsigned space = weft_spir_space_of(global);
        if (space == WEFT_SPIR_CONSTANT || space == WEFT_SPIR_PRIVATE)
            LLVMSetGlobalConstant(global, true);
    }
}

static void erase_unused_declarations(LLVMModuleRef module)
{
    for (LLVMValueRef function = LLVMGetFirstFunction(module), next; function; function = next) {
        next = LLVMGetNextFunction(function);
        if (LLVMIsDeclaration(function) && !LLVMGetFirstUse(function))
            LLVMDeleteFunction(function);
    }
}

static bool verify(struct weft_build *build)
{
    char *complaint = NULL;
    bool broken = LLVMVerifyModule(build->module, LLVMReturnStatusAction, &complaint);
    if (broken)
        weft_text_print(&build->log, "error: the SPIR-V module is invalid: %.2000s\n", complaint);
    LLVMDisposeMessage(complaint);
    return !broken;
}

static bool read_module(struct weft_build *build, const struct weft_text *bitcode)
{
    LLVMMemoryBufferRef buffer =
        LLVMCreateMemoryBufferWithMemoryRange(bitcode->bytes, bitcode->length, "", false);
    if (LLVMGetBitcodeModuleInContext2(build->context, buffer, &build->module))
        return false;
    /* The reader's last step is fatal to a module that calls a kernel, so tidying comes first. */
    for (LLVMValueRef function = LLVMGetFirstFunction(build->module); function;
         function = LLVMGetNextFunction(function))
        weft_materialise(function);
    tidy_functions(build);
    weft_materialise_rest(build->module);
    LLVMSetDataLayout(build->module, DATA_LAYOUT);
    if (!weft_lower_spirv_operations(build->module, &build->log))
        return false;
    mark_constants(build->module);
    erase_unused_declarations(build->module);
    return verify(build);
}

bool weft_import_spirv(struct weft_build *build)
{
    struct weft_text lowered = {0}, bitcode = {0};
    bool imported = weft_prelower_spirv(build->request, &lowered, &build->log) &&
                    weft_run_translator(build->request->translator,
                                        (struct weft_bytes){lowered.bytes, lowered.length},
                                        &bitcode, &build->log) &&
                    read_module(build, &bitcode);
    /* The translator may be missing only today. */
    build->not_cacheable |= !imported;
    weft_text_free(&lowered);
    weft_text_free(&bitcode);
    return imported;
}
