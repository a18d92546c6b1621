#include "compiler/program/supported.h"

#include "compiler/library/library.h"
#include "compiler/program/pool.h"
#include "compiler/program/values.h"

#include <llvm-c/Target.h>

enum { WIDEST_ATOMIC_BYTES = 8 };

/* The intrinsics that every target expands in line, or calls a function of runtime/'s imports for.
 * A name stands for all that continue it after a dot. */
// clang-format off
static const char *const intrinsics[] = {
    "abs", "smax", "smin", "umax", "umin", "scmp", "ucmp", "sadd", "uadd", "ssub", "usub",
    "smul.with", "umul.with", "sshl", "ushl",
    "bitreverse", "bswap", "ctlz", "ctpop", "cttz", "fshl", "fshr",
    "ceil", "floor", "nearbyint", "rint", "round", "roundeven", "trunc",
    "canonicalize", "copysign", "fabs", "fma", "fmuladd", "frexp", "ldexp", "sqrt",
    "maximum", "maximumnum", "maxnum", "minimum", "minimumnum", "minnum",
    "convert", "fptosi.sat", "fptoui.sat", "is.fpclass", "vector.reduce",
    "memcpy", "memmove", "memset", "prefetch", "ptrmask", "readcyclecounter", "trap",
    "annotation", "ptr.annotation", "var.annotation", "arithmetic.fence", "assume", "dbg",
    "donothing", "expect", "experimental.noalias", "invariant", "is.constant", "lifetime",
    "objectsize",
};
// clang-format on

static bool is_supported_intrinsic(const char *name)
{
    const char *rest = name + strlen("llvm.");
    for (size_t i = 0; i < WEFT_COUNT(intrinsics); i++) {
        size_t length = strlen(intrinsics[i]);
        if (!strncmp(rest, intrinsics[i], length) && (!rest[length] || rest[length] == '.'))
            return true;
    }
    return weft_library_replaces(name);
}

static bool is_odd_real(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    if (LLVMGetTypeKind(type) == LLVMVectorTypeKind)
        type = LLVMGetElementType(type);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind == LLVMFP128TypeKind || kind == LLVMX86_FP80TypeKind ||
           kind == LLVMPPC_FP128TypeKind || kind == LLVMBFloatTypeKind;
}

static bool computes_with_odd_reals(LLVMValueRef instruction)
{
    if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction))
        return false;
    return is_odd_real(instruction) ||
           (LLVMGetNumOperands(instruction) && is_odd_real(LLVMGetOperand(instruction, 0)));
}

static const char *unsupported_call(LLVMValueRef callee)
{
    if (LLVMIsAInlineAsm(callee))
        return "inline assembly";
    if (LLVMIsAFunction(callee) && LLVMGetIntrinsicID(callee) &&
        !is_supported_intrinsic(weft_name(callee)))
        return weft_name(callee);
    return NULL;
}

/* Variables of fixed size may be declared anywhere, but a call of alloca would have to give new
 * memory each time. */
static bool is_fixed_allocation(LLVMValueRef allocation)
{
    LLVMValueRef count = LLVMGetOperand(allocation, 0);
    return LLVMIsAConstantInt(count) &&
           (LLVMConstIntGetZExtValue(count) == 1 ||
            !LLVMGetPreviousBasicBlock(LLVMGetInstructionParent(allocation)));
}

static const char *unsupported_atomic(LLVMValueRef access, LLVMValueRef value)
{
    LLVMValueRef function = weft_function_of(access);
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(LLVMGetGlobalParent(function));
    uint64_t bytes = LLVMStoreSizeOfType(layout, LLVMTypeOf(value));
    return bytes > WIDEST_ATOMIC_BYTES || bytes > LLVMGetAlignment(access)
               ? "an atomic access that is misaligned or wider than 64 bits"
               : NULL;
}

const char *weft_unsupported_operation(LLVMValueRef instruction)
{
    if (computes_with_odd_reals(instruction))
        return "arithmetic on a floating type other than half, float and double";
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMCall:
    case LLVMCallBr:
        return unsupported_call(LLVMGetOperand(instruction, LLVMGetNumOperands(instruction) - 1));
    case LLVMAlloca:
        return is_fixed_allocation(instruction) ? NULL : "allocating private memory at run time";
    case LLVMIndirectBr: return "a computed goto";
    case LLVMVAArg: return "a variable argument list";
    case LLVMLoad:
        return LLVMIsAtomic(instruction) ? unsupported_atomic(instruction, instruction) : NULL;
    case LLVMStore:
        return LLVMIsAtomic(instruction)
                   ? unsupported_atomic(instruction, LLVMGetOperand(instruction, 0))
                   : NULL;
    case LLVMAtomicRMW:
    case LLVMAtomicCmpXchg: return unsupported_atomic(instruction, LLVMGetOperand(instruction, 1));
    default: return NULL;
    }
}

static bool is_empty_assembly(LLVMValueRef instruction)
{
    if (!LLVMIsACallInst(instruction) || !LLVMIsAInlineAsm(LLVMGetCalledValue(instruction)))
        return false;
    size_t length;
    const char *text = LLVMGetInlineAsmAsmString(LLVMGetCalledValue(instruction), &length);
    return !length || strspn(text, " \t\n;") == length;
}

/* In asm("" : "+r"(x)) the result is the last operand. Other results are undefined. */
static void remove_assembly(LLVMValueRef call)
{
    if (LLVMGetFirstUse(call)) {
        unsigned count = LLVMGetNumArgOperands(call);
        if (count != 1 || LLVMTypeOf(LLVMGetOperand(call, 0)) != LLVMTypeOf(call))
            return;
        LLVMReplaceAllUsesWith(call, LLVMGetOperand(call, 0));
    }
    LLVMInstructionEraseFromParent(call);
}

void weft_remove_empty_assembly(LLVMModuleRef module)
{
    WEFT_EACH_FUNCTION (f, module) {
        WEFT_EACH_BLOCK (b, f) {
            for (LLVMValueRef at = LLVMGetFirstInstruction(b), next; at; at = next) {
                next = LLVMGetNextInstruction(at);
                if (is_empty_assembly(at))
                    remove_assembly(at);
            }
        }
    }
}
