/* Replaces each program-scope variable by its address in the program's block.
 * Needs: offsets from layout.c; calls to __weft_launch not yet lowered.
 * Guarantees: only __local variables are writable. */
#include "abi/launch.h"
#include "compiler/bridge/module.h"
#include "compiler/program/values.h"
#include "compiler/variables/variables.h"

#include <stddef.h>

struct placer {
    LLVMModuleRef module;
    LLVMContextRef context;
    LLVMBuilderRef builder;
    LLVMTypeRef pointer;
};

static LLVMValueRef launch_function(const struct placer *placer)
{
    LLVMValueRef function = LLVMGetNamedFunction(placer->module, "__weft_launch");
    if (!function) {
        function = LLVMAddFunction(placer->module, "__weft_launch",
                                   LLVMFunctionType(placer->pointer, NULL, 0, false));
        LLVMSetFunctionCallConv(function, LLVMSPIRFUNCCallConv);
        /* The value 0 of `memory` says that it touches none. */
        static const char *const purity[] = {"memory", "nounwind", "willreturn"};
        for (size_t i = 0; i < WEFT_COUNT(purity); i++)
            weft_add_attribute(function, LLVMAttributeFunctionIndex, purity[i], 0);
    }
    return function;
}

static LLVMValueRef add_offset(const struct placer *placer, LLVMValueRef base, LLVMValueRef offset)
{
    return LLVMBuildInBoundsGEP2(placer->builder, LLVMInt8TypeInContext(placer->context), base,
                                 &offset, 1, "");
}

static LLVMValueRef load_block_address(const struct placer *placer)
{
    LLVMValueRef function = launch_function(placer);
    LLVMValueRef launch =
        LLVMBuildCall2(placer->builder, LLVMGlobalGetValueType(function), function, NULL, 0, "");
    LLVMSetInstructionCallConv(launch, LLVMGetFunctionCallConv(function));
    LLVMValueRef offset = LLVMConstInt(LLVMInt64TypeInContext(placer->context),
                                       offsetof(struct weft_launch, program_variables), false);
    LLVMValueRef block = LLVMBuildLoad2(placer->builder, placer->pointer,
                                        add_offset(placer, launch, offset), "variables");
    LLVMSetMetadata(
        block,
        LLVMGetMDKindIDInContext(placer->context, "invariant.load", strlen("invariant.load")),
        LLVMMetadataAsValue(placer->context, LLVMMDNodeInContext2(placer->context, NULL, 0)));
    return block;
}

static LLVMValueRef address_in(const struct placer *placer, LLVMValueRef function,
                               LLVMValueRef variable)
{
    LLVMValueRef offset;
    LLVMGetMDNodeOperands(weft_global_metadata(variable, WEFT_VARIABLE_OFFSET), &offset);
    LLVMValueRef start = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
    while (LLVMIsAAllocaInst(start))
        start = LLVMGetNextInstruction(start);
    LLVMPositionBuilderBefore(placer->builder, start);
    return LLVMBuildPointerCast(placer->builder,
                                add_offset(placer, load_block_address(placer), offset),
                                LLVMTypeOf(variable), "");
}

static void place_variable(const struct placer *placer, LLVMValueRef variable)
{
    weft_expand_constant_users(variable);
    LLVMValueRef function = NULL, address = NULL;
    for (LLVMUseRef use; (use = LLVMGetFirstUse(variable));) {
        LLVMValueRef user = LLVMGetUser(use);
        LLVMValueRef owner = weft_function_of(user);
        /* A function's uses mostly follow each other; the optimiser merges the rest. */
        if (owner != function)
            address = address_in(placer, function = owner, variable);
        for (int i = 0, count = LLVMGetNumOperands(user); i < count; i++)
            if (LLVMGetOperand(user, i) == variable)
                LLVMSetOperand(user, i, address);
    }
    weft_erase_global(variable);
}

bool weft_place_variables(struct weft_job *job)
{
    LLVMContextRef context = LLVMGetModuleContext(job->module);
    struct placer placer = {
        .module = job->module,
        .context = context,
        .builder = LLVMCreateBuilderInContext(context),
        .pointer = LLVMPointerTypeInContext(context, WEFT_GLOBAL),
    };
    for (LLVMValueRef variable = LLVMGetFirstGlobal(job->module), next; variable; variable = next) {
        next = LLVMGetNextGlobal(variable);
        if (weft_is_program_variable(variable))
            place_variable(&placer, variable);
    }
    LLVMDisposeBuilder(placer.builder);
    return true;
}
