/* LLVM IR for the instructions that prelower.c carried through the translator as calls. The
 * operands of an invalid module may have any type, so each builder checks them and may give null.
 */
#include "abi/spirv.h"
#include "compiler/frontend/values.h"
#include "compiler/spirv/spirv.h"

#include <llvm-c/Target.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_OPERANDS = 4 };

struct operation {
    LLVMModuleRef module;
    LLVMContextRef context;
    LLVMBuilderRef builder;
    unsigned opcode;
    LLVMTypeRef type;
    LLVMValueRef operands[MAX_OPERANDS];
    unsigned count;
};

static bool has_kind(LLVMTypeRef type, LLVMTypeKind kind)
{
    return LLVMGetTypeKind(type) == kind;
}

static LLVMTypeRef element_of(LLVMTypeRef type)
{
    return has_kind(type, LLVMVectorTypeKind) ? LLVMGetElementType(type) : type;
}

static unsigned lanes_of(LLVMTypeRef type)
{
    return has_kind(type, LLVMVectorTypeKind) ? LLVMGetVectorSize(type) : 1;
}

static bool is_integer(LLVMTypeRef type)
{
    return has_kind(element_of(type), LLVMIntegerTypeKind);
}

static bool are_integers(const struct operation *op)
{
    for (unsigned i = 0; i < op->count; i++)
        if (!is_integer(LLVMTypeOf(op->operands[i])))
            return false;
    return true;
}

static LLVMValueRef call_named(const struct operation *op, const char *name, LLVMTypeRef result,
                               LLVMValueRef *arguments, unsigned count)
{
    LLVMTypeRef types[MAX_OPERANDS];
    for (unsigned i = 0; i < count; i++)
        types[i] = LLVMTypeOf(arguments[i]);
    LLVMTypeRef type = LLVMFunctionType(result, types, count, false);
    LLVMValueRef function = LLVMGetNamedFunction(op->module, name);
    if (!function) {
        function = LLVMAddFunction(op->module, name, type);
        LLVMSetFunctionCallConv(function, LLVMSPIRFUNCCallConv);
    }
    LLVMValueRef call = LLVMBuildCall2(op->builder, type, function, arguments, count, "");
    LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(function));
    return call;
}

static const char *mangled_scalar(LLVMTypeRef type)
{
    if (!is_integer(type))
        return has_kind(type, LLVMHalfTypeKind)    ? "Dh"
               : has_kind(type, LLVMFloatTypeKind) ? "f"
                                                   : "d";
    unsigned bits = LLVMGetIntTypeWidth(type);
    return bits == 8 ? "c" : bits == 16 ? "s" : bits == 32 ? "i" : "l";
}

/* The first `alike` operands, one or two, have the result's type, and the rest become uint. */
static LLVMValueRef call_built_in(struct operation *op, const char *name, unsigned alike)
{
    char vector[16] = "", mangled[80];
    if (lanes_of(op->type) > 1)
        snprintf(vector, sizeof vector, "Dv%u_", lanes_of(op->type));
    const char *scalar = mangled_scalar(element_of(op->type));
    const char *second = alike == 1 ? "" : *vector ? "S_" : scalar;
    snprintf(mangled, sizeof mangled, "_Z%zu%s%s%s%s%s", strlen(name), name, vector, scalar, second,
             op->count > alike ? "jj" : "");
    for (unsigned i = 0; i < op->count; i++) {
        LLVMTypeRef type = LLVMTypeOf(op->operands[i]);
        if (i < alike ? type != op->type : !has_kind(type, LLVMIntegerTypeKind))
            return NULL;
        if (i >= alike)
            op->operands[i] = LLVMBuildIntCast2(op->builder, op->operands[i],
                                                LLVMInt32TypeInContext(op->context), false, "");
    }
    return call_named(op, mangled, op->type, op->operands, op->count);
}

static LLVMValueRef call_intrinsic(const struct operation *op, const char *name,
                                   LLVMValueRef *arguments, unsigned count)
{
    LLVMTypeRef type = LLVMTypeOf(arguments[0]);
    LLVMValueRef function = LLVMGetIntrinsicDeclaration(
        op->module, LLVMLookupIntrinsicID(name, strlen(name)), &type, 1);
    return LLVMBuildCall2(op->builder, LLVMGlobalGetValueType(function), function, arguments, count,
                          "");
}

/* OpIAddCarry, OpISubBorrow and the two extended multiplications. */
static LLVMValueRef build_pair(struct operation *op)
{
    LLVMBuilderRef builder = op->builder;
    LLVMValueRef a = op->operands[0], b = op->operands[1], low, high;
    LLVMTypeRef type = LLVMTypeOf(a);
    if (!is_integer(type) || LLVMTypeOf(b) != type || !has_kind(op->type, LLVMStructTypeKind) ||
        LLVMCountStructElementTypes(op->type) != 2 ||
        LLVMStructGetTypeAtIndex(op->type, 0) != type ||
        LLVMStructGetTypeAtIndex(op->type, 1) != type)
        return NULL;
    if (op->opcode == WEFT_OP_I_ADD_CARRY) {
        low = LLVMBuildAdd(builder, a, b, "");
        high = LLVMBuildZExt(builder, LLVMBuildICmp(builder, LLVMIntULT, low, a, ""), type, "");
    } else if (op->opcode == WEFT_OP_I_SUB_BORROW) {
        low = LLVMBuildSub(builder, a, b, "");
        high = LLVMBuildZExt(builder, LLVMBuildICmp(builder, LLVMIntULT, a, b, ""), type, "");
    } else {
        struct operation product = *op;
        product.type = type;
        low = LLVMBuildMul(builder, a, b, "");
        high = call_built_in(&product, "mul_hi", 2);
        if (op->opcode == WEFT_OP_U_MUL_EXTENDED) {
            /* Read as unsigned, a negative factor adds the other factor to the high half. */
            LLVMValueRef zero = LLVMConstNull(type);
            for (int i = 0; i < 2; i++) {
                LLVMValueRef negative =
                    LLVMBuildICmp(builder, LLVMIntSLT, op->operands[i], zero, "");
                LLVMValueRef other = LLVMBuildSelect(builder, negative, op->operands[!i], zero, "");
                high = LLVMBuildAdd(builder, high, other, "");
            }
        }
    }
    LLVMValueRef pair = LLVMBuildInsertValue(builder, LLVMGetPoison(op->type), low, 0, "");
    return LLVMBuildInsertValue(builder, pair, high, 1, "");
}

static LLVMValueRef build_bit_count(struct operation *op)
{
    if (!are_integers(op) || !is_integer(op->type) ||
        lanes_of(op->type) != lanes_of(LLVMTypeOf(op->operands[0])))
        return NULL;
    return LLVMBuildIntCast2(op->builder, call_intrinsic(op, "llvm.ctpop", op->operands, 1),
                             op->type, false, "");
}

static uint64_t member_count(LLVMTypeRef type)
{
    return has_kind(type, LLVMStructTypeKind)  ? LLVMCountStructElementTypes(type)
           : has_kind(type, LLVMArrayTypeKind) ? LLVMGetArrayLength2(type)
                                               : 0;
}

static LLVMValueRef copy_members(LLVMBuilderRef builder, LLVMValueRef value, LLVMTypeRef type)
{
    if (LLVMTypeOf(value) == type)
        return value;
    if (!member_count(type) || member_count(type) != member_count(LLVMTypeOf(value)))
        return NULL;
    LLVMValueRef copy = LLVMGetPoison(type);
    for (unsigned i = 0; i < member_count(type); i++) {
        LLVMTypeRef member_type = has_kind(type, LLVMStructTypeKind)
                                      ? LLVMStructGetTypeAtIndex(type, i)
                                      : LLVMGetElementType(type);
        LLVMValueRef member =
            copy_members(builder, LLVMBuildExtractValue(builder, value, i, ""), member_type);
        if (!member)
            return NULL;
        copy = LLVMBuildInsertValue(builder, copy, member, i, "");
    }
    return copy;
}

static LLVMValueRef build_pointee_size(const struct operation *op, LLVMTypeRef type)
{
    LLVMTypeRef pointee = LLVMTypeOf(op->operands[op->count - 1]);
    if (!has_kind(type, LLVMIntegerTypeKind) || !LLVMTypeIsSized(pointee))
        return NULL;
    return LLVMConstInt(type, LLVMABISizeOfType(LLVMGetModuleDataLayout(op->module), pointee),
                        false);
}

static LLVMValueRef build_pointer_comparison(const struct operation *op)
{
    LLVMBuilderRef builder = op->builder;
    LLVMValueRef a = op->operands[0], b = op->operands[1];
    if (!has_kind(LLVMTypeOf(a), LLVMPointerTypeKind) || LLVMTypeOf(a) != LLVMTypeOf(b))
        return NULL;
    if (op->opcode != WEFT_OP_PTR_DIFF)
        return LLVMBuildICmp(builder, op->opcode == WEFT_OP_PTR_EQUAL ? LLVMIntEQ : LLVMIntNE, a, b,
                             "");
    LLVMTypeRef wide = LLVMInt64TypeInContext(op->context);
    LLVMValueRef size = build_pointee_size(op, wide);
    if (!size || !has_kind(op->type, LLVMIntegerTypeKind))
        return NULL;
    LLVMValueRef bytes = LLVMBuildSub(builder, LLVMBuildPtrToInt(builder, a, wide, ""),
                                      LLVMBuildPtrToInt(builder, b, wide, ""), "");
    return LLVMBuildIntCast2(builder, LLVMBuildSDiv(builder, bytes, size, ""), op->type, true, "");
}

/* A 32-bit scalar holds four bytes. */
static LLVMValueRef dot_factor(const struct operation *op, unsigned index, unsigned lane,
                               bool is_signed)
{
    LLVMValueRef vector = op->operands[index];
    if (lanes_of(LLVMTypeOf(vector)) == 1)
        vector = LLVMBuildBitCast(op->builder, vector,
                                  LLVMVectorType(LLVMInt8TypeInContext(op->context), 4), "");
    LLVMValueRef position = LLVMConstInt(LLVMInt32TypeInContext(op->context), lane, false);
    return LLVMBuildIntCast2(op->builder,
                             LLVMBuildExtractElement(op->builder, vector, position, ""), op->type,
                             is_signed, "");
}

static LLVMValueRef build_dot(const struct operation *op)
{
    LLVMTypeRef factors = LLVMTypeOf(op->operands[0]);
    bool is_packed = lanes_of(factors) == 1;
    if (!are_integers(op) || !has_kind(op->type, LLVMIntegerTypeKind) ||
        LLVMTypeOf(op->operands[1]) != factors ||
        (is_packed && LLVMGetIntTypeWidth(factors) != 32) ||
        (op->count == 3 && LLVMTypeOf(op->operands[2]) != op->type))
        return NULL;
    bool both_signed = op->opcode == WEFT_OP_S_DOT || op->opcode == WEFT_OP_S_DOT_ACC_SAT;
    bool first_signed = op->opcode != WEFT_OP_U_DOT && op->opcode != WEFT_OP_U_DOT_ACC_SAT;
    LLVMValueRef sum = LLVMConstNull(op->type);
    for (unsigned lane = 0; lane < (is_packed ? 4 : lanes_of(factors)); lane++) {
        LLVMValueRef a = dot_factor(op, 0, lane, first_signed);
        LLVMValueRef b = dot_factor(op, 1, lane, both_signed);
        sum = LLVMBuildAdd(op->builder, sum, LLVMBuildMul(op->builder, a, b, ""), "");
    }
    if (op->count == 2)
        return sum;
    return call_intrinsic(op, first_signed ? "llvm.sadd.sat" : "llvm.uadd.sat",
                          (LLVMValueRef[]){sum, op->operands[2]}, 2);
}

/* Every scope has the same clock. */
static LLVMValueRef build_clock(const struct operation *op)
{
    if (!is_integer(op->type) ||
        lanes_of(op->type) * LLVMGetIntTypeWidth(element_of(op->type)) != 64)
        return NULL;
    LLVMValueRef ticks =
        call_named(op, "_Z17clock_read_devicev", LLVMInt64TypeInContext(op->context), NULL, 0);
    return LLVMBuildBitCast(op->builder, ticks, op->type, "");
}

/* The strongest order and scope serve for any. */
static LLVMValueRef build_atomic_add(const struct operation *op)
{
    if (!has_kind(LLVMTypeOf(op->operands[0]), LLVMPointerTypeKind) ||
        !has_kind(LLVMTypeOf(op->operands[3]), LLVMHalfTypeKind))
        return NULL;
    return LLVMBuildAtomicRMW(op->builder, LLVMAtomicRMWBinOpFAdd, op->operands[0], op->operands[3],
                              LLVMAtomicOrderingSequentiallyConsistent, false);
}

static LLVMValueRef build_operation(struct operation *op)
{
    /* Both the opcode and the number of operands must be what prelower.c gives. */
#define FORM(opcode, count) ((opcode) * 8 + (count))
    switch (FORM(op->opcode, op->count)) {
    case FORM(WEFT_OP_I_ADD_CARRY, 2):
    case FORM(WEFT_OP_I_SUB_BORROW, 2):
    case FORM(WEFT_OP_U_MUL_EXTENDED, 2):
    case FORM(WEFT_OP_S_MUL_EXTENDED, 2): return build_pair(op);
    case FORM(WEFT_OP_BIT_FIELD_INSERT, 4): return call_built_in(op, "bitfield_insert", 2);
    case FORM(WEFT_OP_BIT_FIELD_S_EXTRACT, 3):
        return call_built_in(op, "bitfield_extract_signed", 1);
    case FORM(WEFT_OP_BIT_FIELD_U_EXTRACT, 3):
        return call_built_in(op, "bitfield_extract_unsigned", 1);
    case FORM(WEFT_OP_BIT_COUNT, 1): return build_bit_count(op);
    case FORM(WEFT_OP_SIZE_OF, 2): return build_pointee_size(op, op->type);
    case FORM(WEFT_OP_COPY_LOGICAL, 1): return copy_members(op->builder, op->operands[0], op->type);
    case FORM(WEFT_OP_PTR_EQUAL, 2):
    case FORM(WEFT_OP_PTR_NOT_EQUAL, 2):
    case FORM(WEFT_OP_PTR_DIFF, 3): return build_pointer_comparison(op);
    case FORM(WEFT_OP_S_DOT, 2):
    case FORM(WEFT_OP_U_DOT, 2):
    case FORM(WEFT_OP_SU_DOT, 2):
    case FORM(WEFT_OP_S_DOT_ACC_SAT, 3):
    case FORM(WEFT_OP_U_DOT_ACC_SAT, 3):
    case FORM(WEFT_OP_SU_DOT_ACC_SAT, 3): return build_dot(op);
    case FORM(WEFT_OP_READ_CLOCK, 1): return build_clock(op);
    case FORM(WEFT_OP_ATOMIC_F_ADD, 4): return build_atomic_add(op);
    case FORM(WEFT_OP_EXPECT, 1): return op->operands[0];
    default: return NULL;
    }
#undef FORM
}

/* 0 if the instruction is not such a call. */
static unsigned carried_opcode(LLVMValueRef instruction)
{
    if (!LLVMIsACallInst(instruction) || LLVMGetNumArgOperands(instruction) > MAX_OPERANDS)
        return 0;
    const char *name = weft_symbol_name(LLVMGetCalledValue(instruction));
    size_t length = strlen(WEFT_SPIRV_OPERATION_PREFIX);
    return strncmp(name, WEFT_SPIRV_OPERATION_PREFIX, length) == 0
               ? (uint16_t)strtoul(name + length, NULL, 10)
               : 0;
}

static bool lower_instruction(struct operation *op, LLVMValueRef instruction)
{
    op->opcode = carried_opcode(instruction);
    if (!op->opcode && LLVMGetInstructionOpcode(instruction) != LLVMFRem)
        return true;
    op->type = LLVMTypeOf(instruction);
    op->count = op->opcode ? LLVMGetNumArgOperands(instruction) : 2;
    for (unsigned i = 0; i < op->count; i++)
        op->operands[i] = LLVMGetOperand(instruction, i);
    LLVMPositionBuilderBefore(op->builder, instruction);
    LLVMValueRef result = op->opcode ? build_operation(op) : call_built_in(op, "fmod", 2);
    if (!result || LLVMTypeOf(result) != op->type)
        return false;
    LLVMReplaceAllUsesWith(instruction, result);
    LLVMInstructionEraseFromParent(instruction);
    return true;
}

static bool lower_function(struct operation *op, LLVMValueRef function)
{
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block)) {
        for (LLVMValueRef at = LLVMGetFirstInstruction(block), next; at; at = next) {
            next = LLVMGetNextInstruction(at);
            if (!lower_instruction(op, at))
                return false;
        }
    }
    return true;
}

bool weft_lower_spirv_operations(LLVMModuleRef module, struct weft_text *log)
{
    struct operation op = {.module = module, .context = LLVMGetModuleContext(module)};
    op.builder = LLVMCreateBuilderInContext(op.context);
    bool sound = true;
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function && sound;
         function = LLVMGetNextFunction(function))
        sound = lower_function(&op, function);
    LLVMDisposeBuilder(op.builder);
    if (!sound)
        weft_text_print(log, "error: a SPIR-V instruction with opcode %u has the wrong types\n",
                        op.opcode);
    return sound;
}
