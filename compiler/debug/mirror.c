/* Gives each marked variable a stack slot for debuggers to read.
 * Needs: the entry function. Guarantees: no markers. */
#include "compiler/debug/debug.h"
#include "compiler/debug/marker.h"
#include "compiler/ir/build.h"

#include <llvm-c/DebugInfo.h>

enum { DW_OP_DEREF = 6 };

static LLVMMetadataRef marked_variable(LLVMValueRef marker)
{
    size_t count = 0;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(marker, &count);
    LLVMMetadataRef variable = LLVMValueMetadataEntriesGetMetadata(entries, 0);
    LLVMDisposeValueMetadataEntries(entries);
    return variable;
}

static LLVMValueRef new_slot(const struct weft_builder *b, LLVMDIBuilderRef describer,
                             LLVMValueRef call, LLVMMetadataRef inlined_at)
{
    LLVMMetadataRef variable = marked_variable(weft_callee(call));
    LLVMValueRef slot = weft_new_variable(b, LLVMTypeOf(LLVMGetOperand(call, 0)));
    LLVMMetadataRef place =
        LLVMDIBuilderCreateDebugLocation(b->context, LLVMDIVariableGetLine(variable), 0,
                                         LLVMDIVariableGetScope(variable), inlined_at);
    LLVMMetadataRef expression = LLVMDIBuilderCreateExpression(
        describer, (uint64_t[]){DW_OP_DEREF}, weft_calls(call, WEFT_ADDRESS_MARKER));
    LLVMDIBuilderInsertDeclareRecordBefore(describer, slot, variable, expression, place,
                                           LLVMGetNextInstruction(slot));
    return slot;
}

/* A function that is inlined in several places has a slot for each. */
static void mirror(const struct weft_builder *b, LLVMDIBuilderRef describer, LLVMValueRef call,
                   struct weft_map *slots)
{
    LLVMMetadataRef place = LLVMInstructionGetDebugLoc(call);
    if (!place || !LLVMGetSubprogram(weft_function_of(call)))
        return;
    LLVMMetadataRef inlined_at = LLVMDILocationGetInlinedAt(place);
    const void *copy = inlined_at ? (void *)inlined_at : weft_function_of(call);
    weft_build_before(b, call);
    if (!weft_map_get(slots, copy))
        weft_map_put(slots, copy, new_slot(b, describer, call, inlined_at));
    LLVMSetVolatile(LLVMBuildStore(b->ir, LLVMGetOperand(call, 0), weft_map_get(slots, copy)),
                    true);
}

void weft_unwatch_variables(LLVMModuleRef module)
{
    WEFT_EACH_FUNCTION (marker, module)
        while (weft_name_starts(marker, WEFT_ANY_MARKER) && LLVMGetFirstUse(marker))
            LLVMInstructionEraseFromParent(LLVMGetUser(LLVMGetFirstUse(marker)));
}

void weft_mirror_variables(const struct weft_job *job)
{
    if (!job->debug_info)
        return;
    struct weft_builder b;
    weft_builder_open(&b, job->module);
    LLVMDIBuilderRef describer = LLVMCreateDIBuilder(job->module);
    for (LLVMValueRef marker = LLVMGetFirstFunction(job->module), next; marker; marker = next) {
        next = LLVMGetNextFunction(marker);
        if (!weft_name_starts(marker, WEFT_ANY_MARKER))
            continue;
        struct weft_list calls = weft_users(marker);
        struct weft_map slots = {0};
        for (size_t i = 0; i < calls.count; i++) {
            mirror(&b, describer, calls.items[i], &slots);
            LLVMInstructionEraseFromParent(calls.items[i]);
        }
        LLVMDeleteFunction(marker);
    }
    LLVMDisposeDIBuilder(describer);
    weft_builder_close(&b);
}
