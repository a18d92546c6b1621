/* Turns the debug records of a -g kernel into markers.
 * Needs: variables still in allocas. Guarantees: no debug records. */
#include "compiler/bridge/utilities.h"
#include "compiler/debug/debug.h"
#include "compiler/debug/marker.h"
#include "compiler/ir/build.h"

#include <llvm-c/DebugInfo.h>

/* Operands of a DISubprogram and of a DIVariable, for which LLVM-C has no functions. */
enum { FUNCTION_NAME = 2, FUNCTION_LINKAGE_NAME = 3 };
enum { VARIABLE_NAME = 1, VARIABLE_TYPE = 3, GLOBAL_DISPLAY_NAME = 4 };

struct watched {
    LLVMValueRef address, marker;
    LLVMTypeRef type; /* null if the marker takes the address */
    LLVMMetadataRef description;
    LLVMMetadataRef inlined_at; /* the sanitizer has inlined functions by now */
};

/* Such a variable can go on to live in a register, where the later stages understand it best. */
static LLVMTypeRef type_if_simple(LLVMValueRef address)
{
    LLVMTypeRef type = LLVMIsAAllocaInst(address) ? LLVMGetAllocatedType(address) : NULL;
    if (!type || (weft_part_count(type) && !weft_is_vector(type)))
        return NULL;
    WEFT_EACH_USE (use, address) {
        LLVMValueRef user = LLVMGetUser(use);
        if (weft_address_of(user) != address && !weft_calls(user, "llvm.lifetime."))
            return NULL;
    }
    return type;
}

static struct watched *watch(const struct weft_builder *b, LLVMValueRef address,
                             LLVMMetadataRef description, LLVMMetadataRef inlined_at)
{
    struct watched *variable = WEFT_NEW(struct watched, 1);
    LLVMTypeRef type = type_if_simple(address), taken = type ? type : LLVMTypeOf(address);
    LLVMValueRef marker =
        LLVMAddFunction(b->module, type ? WEFT_VALUE_MARKER : WEFT_ADDRESS_MARKER,
                        LLVMFunctionType(LLVMVoidTypeInContext(b->context), &taken, 1, false));
    weft_add_attribute(marker, LLVMAttributeFunctionIndex, "nounwind", 0);
    weft_add_attribute(marker, LLVMAttributeFunctionIndex, "nomerge", 0);
    LLVMGlobalSetMetadata(marker, weft_metadata_kind(marker, WEFT_MARKED_VARIABLE), description);
    *variable = (struct watched){address, marker, type, description, inlined_at};
    return variable;
}

/* Where the builder stands. Line 0 keeps a breakpoint on the function behind its arguments. */
static void mark(const struct weft_builder *b, const struct watched *variable)
{
    LLVMMetadataRef place = LLVMGetCurrentDebugLocation2(b->ir);
    if (!place || LLVMDILocationGetInlinedAt(place) != variable->inlined_at)
        LLVMSetCurrentDebugLocation2(
            b->ir, LLVMDIBuilderCreateDebugLocation(b->context, 0, 0,
                                                    LLVMDIVariableGetScope(variable->description),
                                                    variable->inlined_at));
    LLVMValueRef shown =
        variable->type ? weft_load(b, variable->type, variable->address, 1) : variable->address;
    weft_call(b, variable->marker, &shown, 1);
}

static void mark_changes(const struct weft_builder *b, const struct watched *variable,
                         LLVMValueRef start)
{
    if (!variable->type) {
        LLVMPositionBuilderBefore(b->ir, start);
        LLVMSetCurrentDebugLocation2(b->ir, NULL);
        mark(b, variable);
        return;
    }
    struct weft_list users = weft_users(variable->address);
    for (size_t i = 0; i < users.count; i++) {
        if (!LLVMIsALoadInst(users.items[i]) && weft_address_of(users.items[i])) {
            weft_build_after(b, users.items[i]);
            mark(b, variable);
        }
    }
}

static void watch_private_variables(const struct weft_builder *b, LLVMValueRef instruction,
                                    struct weft_list *variables)
{
    for (LLVMDbgRecordRef record = LLVMGetFirstDbgRecord(instruction); record;
         record = LLVMGetNextDbgRecord(record)) {
        LLVMValueRef address = LLVMDbgRecordGetKind(record) == LLVMDbgRecordDeclare
                                   ? LLVMDbgVariableRecordGetValue(record, 0)
                                   : NULL;
        if (address && (LLVMIsAAllocaInst(address) || LLVMIsAArgument(address)))
            weft_list_add(variables,
                          watch(b, address, LLVMDbgVariableRecordGetVariable(record),
                                LLVMDILocationGetInlinedAt(LLVMDbgRecordGetDebugLoc(record))));
    }
    weft_llvm_drop_debug_records(instruction);
}

static LLVMMetadataRef description_of_global(LLVMValueRef global)
{
    size_t count = 0;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(global, &count);
    LLVMMetadataRef found = NULL;
    for (unsigned i = 0; i < count; i++)
        if (LLVMValueMetadataEntriesGetKind(entries, i) == weft_metadata_kind(global, "dbg"))
            found = LLVMDIGlobalVariableExpressionGetVariable(
                LLVMValueMetadataEntriesGetMetadata(entries, i));
    LLVMDisposeValueMetadataEntries(entries);
    return found;
}

/* Clang describes them as statics, but they have no fixed address: the static loses its name. */
static void watch_local_variables(const struct weft_builder *b, LLVMMetadataRef subprogram,
                                  struct weft_list *variables)
{
    LLVMDIBuilderRef describer = LLVMCreateDIBuilder(b->module);
    WEFT_EACH_GLOBAL (v, b->module) {
        LLVMMetadataRef fixed = description_of_global(v);
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(v)) != WEFT_LOCAL || !fixed ||
            LLVMDIVariableGetScope(fixed) != subprogram)
            continue;
        LLVMValueRef node = LLVMMetadataAsValue(b->context, fixed);
        unsigned length = 0;
        const char *name = LLVMGetMDString(LLVMGetOperand(node, VARIABLE_NAME), &length);
        LLVMMetadataRef moving = LLVMDIBuilderCreateAutoVariable(
            describer, subprogram, name, length, LLVMDIVariableGetFile(fixed),
            LLVMDIVariableGetLine(fixed), LLVMValueAsMetadata(LLVMGetOperand(node, VARIABLE_TYPE)),
            false, LLVMDIFlagZero, 0);
        weft_list_add(variables, watch(b, v, moving, NULL));
        LLVMReplaceMDNodeOperandWith(node, GLOBAL_DISPLAY_NAME, NULL);
    }
    LLVMDisposeDIBuilder(describer);
}

/* `known` maps each function that has been seen to itself if it does, and else to the map. */
static bool reaches_barrier(LLVMValueRef function, struct weft_map *known)
{
    if (!weft_map_get(known, function)) {
        bool reaches = weft_name_starts(function, "_Z7barrier") ||
                       weft_name_starts(function, "_Z18work_group_barrier");
        WEFT_EACH_BLOCK (block, function)
            WEFT_EACH_INSTRUCTION (instruction, block)
                reaches |=
                    weft_callee(instruction) && reaches_barrier(weft_callee(instruction), known);
        weft_map_put(known, function, reaches ? (void *)function : known);
    }
    return weft_map_get(known, function) == function;
}

static void watch_function(const struct weft_builder *b, LLVMValueRef function,
                           struct weft_map *barriers)
{
    struct weft_list all = weft_instructions(function), variables = {0};
    size_t allocas = 0;
    while (LLVMIsAAllocaInst(all.items[allocas]))
        allocas++;
    for (size_t i = 0; i < all.count; i++)
        watch_private_variables(b, all.items[i], &variables);
    watch_local_variables(b, LLVMGetSubprogram(function), &variables);
    for (size_t i = 0; i < variables.count; i++) {
        const struct watched *variable = variables.items[i];
        mark_changes(b, variable, all.items[allocas]);
    }
    /* Other work-items have used the slots meanwhile. */
    for (size_t i = 0; i < all.count; i++) {
        if (!weft_callee(all.items[i]) || !reaches_barrier(weft_callee(all.items[i]), barriers))
            continue;
        weft_build_after(b, all.items[i]);
        for (size_t k = 0; k < variables.count; k++)
            mark(b, variables.items[k]);
    }
}

bool weft_watch_variables(struct weft_job *job)
{
    if (!job->debug_info)
        return true;
    struct weft_builder b;
    weft_builder_open(&b, job->module);
    struct weft_map barriers = {0};
    WEFT_EACH_FUNCTION (function, job->module) {
        if (LLVMIsDeclaration(function) || !LLVMGetSubprogram(function))
            continue;
        watch_function(&b, function, &barriers);
        /* Else a debugger would know a kernel by the name of Clang's copy of it. */
        LLVMValueRef node = LLVMMetadataAsValue(b.context, LLVMGetSubprogram(function));
        LLVMValueRef name = LLVMGetOperand(node, FUNCTION_NAME);
        if (name)
            LLVMReplaceMDNodeOperandWith(node, FUNCTION_LINKAGE_NAME, LLVMValueAsMetadata(name));
    }
    weft_builder_close(&b);
    return true;
}
