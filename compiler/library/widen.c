/* Makes a vector overload by repeating a scalar built-in's instructions on whole vectors, so that
 * a kernel written with vector types runs well even when work-items are not put in lanes.
 *
 * Calls without arguments (__weft_has_fma) and what follows from them alone stay scalar, and so do
 * branches on them. A branch to a slow path is taken if any lane wants it. */
#include "compiler/ir/inspect.h"
#include "compiler/library/overload.h"

#include "compiler/support/text.h"

#include <string.h>

enum { MAX_OPERANDS = 4 };

struct widener {
    LLVMBuilderRef builder;
    LLVMModuleRef module;
    unsigned width;
    struct weft_map copies; /* by the scalar's value or block */
};

/* Intrinsics that work lane by lane. */
static const struct intrinsic {
    const char *names;
    unsigned scalar_operands; /* a bit for each that is not widened */
    bool overloads_result, overloads_operand;
} intrinsics[] = {
    {"fabs copysign sqrt fma fmuladd floor ceil trunc rint roundeven round nearbyint minnum maxnum"
     " minimumnum maximumnum minimum maximum smin smax umin umax sadd.sat ssub.sat uadd.sat"
     " usub.sat fshl fshr ctpop bswap bitreverse",
     0, true, false},
    {"abs ctlz cttz", 1U << 1, true, false},
    {"fptosi.sat fptoui.sat scmp ucmp", 0, true, true},
    {"is.fpclass", 1U << 1, false, true},
};

static LLVMValueRef mapped(const struct widener *w, LLVMValueRef value)
{
    return LLVMIsAConstant(value) ? value : weft_map_get(&w->copies, value);
}

static bool is_vector(LLVMValueRef value)
{
    return weft_is_vector(LLVMTypeOf(value));
}

static bool is_number(LLVMTypeRef type)
{
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    return kind == LLVMIntegerTypeKind || kind == LLVMHalfTypeKind || kind == LLVMFloatTypeKind ||
           kind == LLVMDoubleTypeKind;
}

static LLVMTypeRef wide_type(const struct widener *w, LLVMValueRef value)
{
    return LLVMVectorType(LLVMTypeOf(value), w->width);
}

static LLVMValueRef wide(const struct widener *w, LLVMValueRef original)
{
    LLVMValueRef value = mapped(w, original);
    if (is_vector(value))
        return value;
    LLVMTypeRef index = LLVMInt32TypeInContext(LLVMGetValueContext(value));
    LLVMValueRef poison = LLVMGetPoison(wide_type(w, value));
    LLVMValueRef first =
        LLVMBuildInsertElement(w->builder, poison, value, LLVMConstNull(index), "");
    return LLVMBuildShuffleVector(w->builder, first, poison,
                                  LLVMConstNull(LLVMVectorType(index, w->width)), "");
}

static const struct intrinsic *find_intrinsic(unsigned id)
{
    size_t length;
    const char *name = LLVMIntrinsicGetName(id, &length);
    if (!name || length < strlen("llvm."))
        return NULL;
    for (size_t i = 0; i < WEFT_COUNT(intrinsics); i++)
        if (weft_is_listed(intrinsics[i].names, name + strlen("llvm.")))
            return &intrinsics[i];
    return NULL;
}

/* Calls the callee's own vector form, which is made on first use. */
static LLVMValueRef widen_library_call(struct widener *w, LLVMValueRef call, unsigned count)
{
    LLVMValueRef callee = LLVMGetCalledValue(call), arguments[MAX_OPERANDS];
    LLVMTypeRef types[MAX_OPERANDS];
    for (unsigned i = 0; i < count; i++) {
        if (!is_number(LLVMTypeOf(LLVMGetOperand(call, i))))
            return NULL;
        arguments[i] = wide(w, LLVMGetOperand(call, i));
        types[i] = LLVMTypeOf(arguments[i]);
    }
    LLVMTypeRef type = LLVMFunctionType(wide_type(w, call), types, count, false);
    struct weft_text name = {0};
    weft_text_print(&name, "vector%u.%s", w->width, weft_name(callee));
    LLVMValueRef function = LLVMGetNamedFunction(w->module, name.bytes);
    if (!function) {
        function = LLVMAddFunction(w->module, name.bytes, type);
        LLVMSetLinkage(function, LLVMInternalLinkage);
        if (!weft_define_elementwise(function, callee)) {
            LLVMDeleteFunction(function);
            function = NULL;
        }
    }
    weft_text_free(&name);
    return function ? LLVMBuildCall2(w->builder, type, function, arguments, count, "") : NULL;
}

static LLVMValueRef widen_call(struct widener *w, LLVMValueRef call)
{
    LLVMValueRef callee = LLVMGetCalledValue(call);
    unsigned count = LLVMGetNumArgOperands(call);
    if (!LLVMIsAFunction(callee) || count == 0 || count > MAX_OPERANDS)
        return NULL;
    unsigned id = LLVMGetIntrinsicID(callee);
    if (!id)
        return widen_library_call(w, call, count);
    const struct intrinsic *intrinsic = find_intrinsic(id);
    if (!intrinsic)
        return NULL;
    LLVMValueRef arguments[MAX_OPERANDS];
    for (unsigned i = 0; i < count; i++) {
        LLVMValueRef operand = LLVMGetOperand(call, i);
        arguments[i] = intrinsic->scalar_operands >> i & 1 ? operand : wide(w, operand);
    }
    LLVMTypeRef types[2];
    unsigned type_count = 0;
    if (intrinsic->overloads_result)
        types[type_count++] = wide_type(w, call);
    if (intrinsic->overloads_operand)
        types[type_count++] = LLVMTypeOf(arguments[0]);
    LLVMValueRef function = LLVMGetIntrinsicDeclaration(w->module, id, types, type_count);
    return LLVMBuildCall2(w->builder, LLVMGlobalGetValueType(function), function, arguments, count,
                          "");
}

static LLVMValueRef widen_store(struct widener *w, LLVMValueRef store)
{
    LLVMValueRef address = LLVMGetOperand(store, 1);
    if (!LLVMIsAArgument(address))
        return NULL;
    LLVMValueRef result =
        LLVMBuildStore(w->builder, wide(w, LLVMGetOperand(store, 0)), mapped(w, address));
    LLVMSetAlignment(result, LLVMGetAlignment(store));
    return result;
}

static LLVMValueRef widen_arithmetic(struct widener *w, LLVMValueRef instruction)
{
    LLVMValueRef in[MAX_OPERANDS] = {0};
    unsigned count = (unsigned)LLVMGetNumOperands(instruction);
    for (unsigned i = 0; i < count; i++) {
        if (i == MAX_OPERANDS || !is_number(LLVMTypeOf(LLVMGetOperand(instruction, i))))
            return NULL;
        in[i] = wide(w, LLVMGetOperand(instruction, i));
    }
    LLVMBuilderRef builder = w->builder;
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    switch (opcode) {
    case LLVMICmp:
        return LLVMBuildICmp(builder, LLVMGetICmpPredicate(instruction), in[0], in[1], "");
    case LLVMFCmp:
        return LLVMBuildFCmp(builder, LLVMGetFCmpPredicate(instruction), in[0], in[1], "");
    case LLVMSelect: return LLVMBuildSelect(builder, in[0], in[1], in[2], "");
    case LLVMFNeg: return LLVMBuildFNeg(builder, in[0], "");
    case LLVMFreeze: return LLVMBuildFreeze(builder, in[0], "");
    default: break;
    }
    if (LLVMIsACastInst(instruction))
        return LLVMBuildCast(builder, opcode, in[0], wide_type(w, instruction), "");
    if (LLVMIsABinaryOperator(instruction))
        return LLVMBuildBinOp(builder, opcode, in[0], in[1], "");
    return NULL;
}

static LLVMValueRef copy(struct widener *w, LLVMValueRef instruction)
{
    LLVMValueRef clone = LLVMInstructionClone(instruction);
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(clone); i++)
        LLVMSetOperand(clone, i, mapped(w, LLVMGetOperand(clone, i)));
    LLVMInsertIntoBuilder(w->builder, clone);
    return clone;
}

/* As COLD in builtins/families.h marks it. */
static bool is_cold(LLVMValueRef function)
{
    return LLVMIsAFunction(function) && weft_has_attribute(function, "cold");
}

/* Whether this block is entered only by one branch, which it then rejoins, and can run for lanes
 * that did not take that branch. */
static bool is_slow_path(LLVMBasicBlockRef block, LLVMBasicBlockRef join)
{
    LLVMValueRef exit = LLVMGetBasicBlockTerminator(block);
    if (LLVMGetNextUse(LLVMGetFirstUse(LLVMBasicBlockAsValue(block))) ||
        LLVMGetNumSuccessors(exit) != 1 || LLVMGetSuccessor(exit, 0) != join)
        return false;
    bool calls_cold = false;
    WEFT_EACH_INSTRUCTION (instruction, block) {
        LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
        LLVMValueRef callee = opcode == LLVMCall ? LLVMGetCalledValue(instruction) : NULL;
        if (opcode == LLVMStore || opcode == LLVMSDiv || opcode == LLVMUDiv || opcode == LLVMSRem ||
            opcode == LLVMURem || (callee && !is_cold(callee) && !LLVMGetIntrinsicID(callee)))
            return false;
        calls_cold |= callee && is_cold(callee);
    }
    return calls_cold;
}

static LLVMBasicBlockRef mapped_block(const struct widener *w, LLVMBasicBlockRef block)
{
    return LLVMValueAsBasicBlock(mapped(w, LLVMBasicBlockAsValue(block)));
}

/* Maps the branch to the mask of lanes that take its slow path. */
static LLVMValueRef widen_branch(struct widener *w, LLVMValueRef branch)
{
    unsigned side = is_slow_path(LLVMGetSuccessor(branch, 0), LLVMGetSuccessor(branch, 1)) ? 0 : 1;
    LLVMBasicBlockRef slow = LLVMGetSuccessor(branch, side), join = LLVMGetSuccessor(branch, !side);
    if (!is_slow_path(slow, join))
        return NULL;
    LLVMValueRef mask = mapped(w, LLVMGetCondition(branch)), any = NULL;
    if (side == 1)
        mask = LLVMBuildNot(w->builder, mask, "");
    LLVMTypeRef index = LLVMInt32TypeInContext(LLVMGetModuleContext(w->module));
    for (unsigned i = 0; i < w->width; i++) {
        LLVMValueRef lane =
            LLVMBuildExtractElement(w->builder, mask, LLVMConstInt(index, i, false), "");
        any = any ? LLVMBuildOr(w->builder, any, lane, "") : lane;
    }
    LLVMBuildCondBr(w->builder, any, mapped_block(w, slow), mapped_block(w, join));
    return mask;
}

static LLVMValueRef widen_instruction(struct widener *w, LLVMValueRef instruction)
{
    bool has_number = is_number(LLVMTypeOf(instruction));
    if (LLVMIsAPHINode(instruction))
        return has_number ? LLVMBuildPhi(w->builder, wide_type(w, instruction), "") : NULL;
    bool is_uniform = true;
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef original = LLVMGetOperand(instruction, i), operand = mapped(w, original);
        if (!operand || is_vector(original))
            return NULL;
        is_uniform &=
            !is_vector(operand) && (is_number(LLVMTypeOf(operand)) || !LLVMIsAArgument(operand));
    }
    if (LLVMIsAReturnInst(instruction))
        return LLVMBuildRet(w->builder, wide(w, LLVMGetOperand(instruction, 0)));
    if (LLVMIsAStoreInst(instruction))
        return widen_store(w, instruction);
    if (is_uniform && (has_number || LLVMIsABranchInst(instruction)))
        return copy(w, instruction);
    if (LLVMIsABranchInst(instruction))
        return widen_branch(w, instruction);
    if (!has_number)
        return NULL;
    return LLVMIsACallInst(instruction) ? widen_call(w, instruction)
                                        : widen_arithmetic(w, instruction);
}

/* Lanes that did not want a slow path keep the value that they had before it. */
static LLVMValueRef incoming_value(struct widener *w, LLVMValueRef phi, unsigned index)
{
    LLVMValueRef value = wide(w, LLVMGetIncomingValue(phi, index));
    LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, index);
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(phi, i));
        LLVMValueRef mask = mapped(w, branch);
        if (i != index && is_vector(mask) &&
            (LLVMGetSuccessor(branch, 0) == from || LLVMGetSuccessor(branch, 1) == from))
            return LLVMBuildSelect(w->builder, mask, value, wide(w, LLVMGetIncomingValue(phi, i)),
                                   "");
    }
    return value;
}

static void connect_phis(struct widener *w, LLVMBasicBlockRef block)
{
    WEFT_EACH_PHI (phi, block) {
        for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
            LLVMBasicBlockRef from = mapped_block(w, LLVMGetIncomingBlock(phi, i));
            LLVMPositionBuilderBefore(w->builder, LLVMGetBasicBlockTerminator(from));
            LLVMValueRef value = incoming_value(w, phi, i);
            LLVMAddIncoming(mapped(w, phi), &value, &from, 1);
        }
    }
}

static bool widen_body(struct widener *w, LLVMValueRef function, LLVMValueRef scalar)
{
    LLVMContextRef context = LLVMGetModuleContext(w->module);
    for (unsigned i = 0; i < LLVMCountParams(scalar); i++)
        weft_map_put(&w->copies, LLVMGetParam(scalar, i), LLVMGetParam(function, i));
    WEFT_EACH_BLOCK (block, scalar)
        weft_map_put(&w->copies, LLVMBasicBlockAsValue(block),
                     LLVMBasicBlockAsValue(LLVMAppendBasicBlockInContext(context, function, "")));
    WEFT_EACH_BLOCK (block, scalar) {
        LLVMPositionBuilderAtEnd(w->builder, mapped_block(w, block));
        WEFT_EACH_INSTRUCTION (instruction, block) {
            LLVMValueRef result = widen_instruction(w, instruction);
            if (!result)
                return false;
            weft_map_put(&w->copies, instruction, result);
        }
    }
    WEFT_EACH_BLOCK (block, scalar)
        connect_phis(w, block);
    return true;
}

static void delete_body(LLVMValueRef function)
{
    WEFT_EACH_BLOCK (block, function) {
        for (LLVMValueRef last; (last = LLVMGetLastInstruction(block));) {
            if (LLVMGetFirstUse(last))
                LLVMReplaceAllUsesWith(last, LLVMGetPoison(LLVMTypeOf(last)));
            LLVMInstructionEraseFromParent(last);
        }
    }
    while (LLVMCountBasicBlocks(function) > 0)
        LLVMDeleteBasicBlock(LLVMGetLastBasicBlock(function));
}

bool weft_define_widened(LLVMValueRef overload, LLVMValueRef scalar, unsigned width)
{
    if (LLVMIsDeclaration(scalar) || is_cold(scalar))
        return false;
    struct widener w = {.module = LLVMGetGlobalParent(overload), .width = width};
    w.builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(w.module));
    bool widened = widen_body(&w, overload, scalar);
    if (!widened)
        delete_body(overload);
    LLVMDisposeBuilder(w.builder);
    return widened;
}
