#include "compiler/program/reach.h"

#include "compiler/bridge/module.h"
#include "compiler/ir/inspect.h"

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <stdlib.h>

static int compare_symbols(const void *a, const void *b)
{
    uintptr_t left = (uintptr_t)((const struct weft_symbol *)a)->value;
    uintptr_t right = (uintptr_t)((const struct weft_symbol *)b)->value;
    return (left > right) - (left < right);
}

static void add_symbols(struct weft_reach *reach, LLVMValueRef first,
                        LLVMValueRef (*next)(LLVMValueRef))
{
    for (LLVMValueRef value = first; value; value = next(value))
        WEFT_PUSH(reach->pool, reach->symbols, reach->symbol_count,
                  (struct weft_symbol){.value = value});
}

void weft_reach_start(struct weft_reach *reach, LLVMModuleRef module, struct weft_pool *pool)
{
    *reach = (struct weft_reach){.module = module, .pool = pool};
    add_symbols(reach, LLVMGetFirstFunction(module), LLVMGetNextFunction);
    add_symbols(reach, LLVMGetFirstGlobal(module), LLVMGetNextGlobal);
    add_symbols(reach, LLVMGetFirstGlobalAlias(module), LLVMGetNextGlobalAlias);
    if (reach->symbol_count)
        qsort(reach->symbols, reach->symbol_count, sizeof reach->symbols[0], compare_symbols);
    reach->found = weft_pool_allocate(pool, reach->symbol_count * sizeof reach->found[0]);
}

static struct weft_symbol *symbol_of(const struct weft_reach *reach, LLVMValueRef value)
{
    struct weft_symbol key = {.value = value};
    return bsearch(&key, reach->symbols, reach->symbol_count, sizeof key, compare_symbols);
}

static void note_operand(struct weft_reach *reach, struct weft_symbol *user, LLVMValueRef place,
                         LLVMValueRef operand)
{
    if (!operand)
        return;
    switch (LLVMGetValueKind(operand)) {
    case LLVMFunctionValueKind:
    case LLVMGlobalVariableValueKind:
    case LLVMGlobalAliasValueKind: {
        bool is_call = place ? LLVMIsACallInst(place) && LLVMGetCalledValue(place) == operand
                             : LLVMIsAGlobalAlias(user->value) != NULL;
        WEFT_PUSH(reach->pool, user->references, user->reference_count,
                  (struct weft_reference){symbol_of(reach, operand), place, is_call});
        break;
    }
    case LLVMConstantExprValueKind:
    case LLVMConstantArrayValueKind:
    case LLVMConstantStructValueKind:
    case LLVMConstantVectorValueKind:
        for (int i = 0, count = LLVMGetNumOperands(operand); i < count; i++)
            note_operand(reach, user, place, LLVMGetOperand(operand, i));
        break;
    default: break;
    }
}

static void scan_function(struct weft_reach *reach, struct weft_symbol *function)
{
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(reach->module);
    weft_materialise(function->value);
    WEFT_EACH_BLOCK (block, function->value) {
        WEFT_EACH_INSTRUCTION (instruction, block) {
            if (LLVMIsAAllocaInst(instruction))
                function->stack_bytes +=
                    LLVMABISizeOfType(layout, LLVMGetAllocatedType(instruction));
            for (int i = 0, count = LLVMGetNumOperands(instruction); i < count; i++)
                note_operand(reach, function, instruction, LLVMGetOperand(instruction, i));
        }
    }
}

static void visit(struct weft_reach *reach, struct weft_symbol *symbol)
{
    if (symbol->last_walk == reach->walk_count)
        return;
    symbol->last_walk = reach->walk_count;
    reach->found[reach->found_count++] = symbol;
    if (symbol->reached)
        return;
    symbol->reached = true;
    if (LLVMIsAFunction(symbol->value))
        scan_function(reach, symbol);
    else if (LLVMIsAGlobalAlias(symbol->value))
        note_operand(reach, symbol, NULL, LLVMAliasGetAliasee(symbol->value));
    else
        note_operand(reach, symbol, NULL, LLVMGetInitializer(symbol->value));
}

void weft_reach_walk(struct weft_reach *reach, LLVMValueRef root)
{
    reach->walk_count++;
    reach->found_count = 0;
    visit(reach, symbol_of(reach, root));
    for (size_t i = 0; i < reach->found_count; i++)
        for (size_t n = 0; n < reach->found[i]->reference_count; n++)
            visit(reach, reach->found[i]->references[n].target);
}

void weft_erase_unreached(struct weft_reach *reach)
{
    for (size_t i = 0; i < reach->symbol_count; i++)
        if (!reach->symbols[i].reached)
            weft_delete_definition(reach->symbols[i].value);
    weft_materialise_rest(reach->module);
    for (size_t i = 0; i < reach->symbol_count; i++)
        if (!reach->symbols[i].reached)
            weft_erase_global(reach->symbols[i].value);
}
