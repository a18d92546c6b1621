/* Sets each private variable to zero where it is declared. The slot for a function's result is one
 * too, so a missing `return` gives zero.
 * Needs: variables in allocas, with their lifetime markers; the checks of `weft check` in place.
 * Guarantees: no load from a variable of fixed size gives undef. */
#include "compiler/lower/defined.h"

/* How far to look for an initialiser, in instructions. */
enum { MOST_SEARCHED = 32 };

static uint64_t bytes_written(const struct weft_builder *b, LLVMValueRef user,
                              LLVMValueRef variable)
{
    int64_t bytes = 0;
    if (LLVMIsAStoreInst(user) && weft_address_of(user) == variable)
        return LLVMStoreSizeOfType(b->layout, weft_accessed_type(user));
    if (LLVMIsAMemIntrinsic(user) && LLVMGetOperand(user, 0) == variable &&
        LLVMGetOperand(user, 1) != variable)
        weft_constant_integer(LLVMGetOperand(user, 2), &bytes);
    return (uint64_t)bytes;
}

/* LLVM reads an array in place that is only ever copied from a constant, unless it is zeroed. */
static bool is_initialised(const struct weft_builder *b, LLVMValueRef variable, uint64_t size,
                           LLVMValueRef from)
{
    for (int step = 0; from && step < MOST_SEARCHED; step++, from = LLVMGetNextInstruction(from))
        for (unsigned i = 0; i < weft_operand_count(from); i++)
            if (LLVMGetOperand(from, i) == variable)
                return bytes_written(b, from, variable) >= size;
    return false;
}

static void zero_before(const struct weft_builder *b, LLVMValueRef variable, LLVMValueRef position)
{
    LLVMTypeRef type = LLVMGetAllocatedType(variable);
    uint64_t count = LLVMConstIntGetZExtValue(LLVMGetOperand(variable, 0));
    uint64_t size = count * weft_size_of(b, type);
    if (!size || is_initialised(b, variable, size, position))
        return;
    weft_build_before(b, position);
    LLVMSetCurrentDebugLocation2(b->ir, NULL);
    if (weft_is_vector(type) && LLVMGetVectorSize(type) == 3)
        type = LLVMVectorType(LLVMGetElementType(type), 4);
    if (count == 1 && (weft_is_vector(type) || !weft_part_count(type)))
        weft_store(b, LLVMConstNull(type), variable, LLVMGetAlignment(variable));
    else
        LLVMBuildMemSet(b->ir, variable, weft_integer(b->i8, 0), weft_integer(b->i64, size),
                        LLVMGetAlignment(variable));
}

/* Zeroing at each start of its scope spares a loop from carrying the variable round. */
static void zero_variable(const struct weft_builder *b, LLVMValueRef variable,
                          LLVMValueRef after_allocas)
{
    bool has_scope = false;
    struct weft_list users = weft_users(variable);
    for (size_t i = 0; i < users.count; i++) {
        if (weft_calls(users.items[i], "llvm.lifetime.start")) {
            has_scope = true;
            zero_before(b, variable, LLVMGetNextInstruction(users.items[i]));
        }
    }
    if (!has_scope)
        zero_before(b, variable, after_allocas);
}

void weft_zero_variables(LLVMModuleRef module)
{
    struct weft_builder b;
    weft_builder_open(&b, module);
    WEFT_EACH_FUNCTION (function, module) {
        struct weft_list all = weft_instructions(function);
        LLVMValueRef after_allocas = NULL;
        for (size_t i = all.count; i-- > 0;) {
            LLVMValueRef instruction = all.items[i];
            if (!LLVMIsAAllocaInst(instruction))
                after_allocas = instruction;
            else if (LLVMIsAConstantInt(LLVMGetOperand(instruction, 0)) &&
                     LLVMGetTypeKind(LLVMGetAllocatedType(instruction)) != LLVMTargetExtTypeKind)
                zero_variable(&b, instruction, after_allocas);
        }
    }
    weft_builder_close(&b);
}
