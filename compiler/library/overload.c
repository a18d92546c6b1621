#include "compiler/library/overload.h"

#include "compiler/ir/inspect.h"
#include "compiler/library/signature.h"

enum { MAX_ARGUMENTS = 32 };

static unsigned width_of(LLVMTypeRef type)
{
    return weft_is_vector(type) ? LLVMGetVectorSize(type) : 1;
}

static LLVMTypeRef result_type_of(LLVMValueRef function)
{
    return LLVMGetReturnType(LLVMGlobalGetValueType(function));
}

LLVMValueRef weft_build_conversion(LLVMBuilderRef builder, LLVMValueRef value, LLVMTypeRef type)
{
    LLVMTypeRef from = LLVMTypeOf(value);
    if (from == type)
        return value;
    if (weft_is_pointer(from) && (weft_is_pointer(type) || weft_is_integer(type)))
        return LLVMBuildPointerCast(builder, value, type, "");
    if (weft_is_integer(from) && weft_is_pointer(type))
        return LLVMBuildIntToPtr(builder, value, type, "");
    if (weft_is_integer(from) && weft_is_integer(type))
        return LLVMBuildIntCast2(builder, value, type, false, "");
    return NULL;
}

static LLVMValueRef build_call(LLVMBuilderRef builder, LLVMValueRef callee, LLVMValueRef *arguments)
{
    LLVMValueRef call = LLVMBuildCall2(builder, LLVMGlobalGetValueType(callee), callee, arguments,
                                       LLVMCountParams(callee), "");
    LLVMSetInstructionCallConv(call, LLVMGetFunctionCallConv(callee));
    return call;
}

LLVMValueRef weft_build_converted_call(LLVMBuilderRef builder, LLVMValueRef callee,
                                       LLVMValueRef *arguments, unsigned count,
                                       LLVMTypeRef result_type)
{
    if (count != LLVMCountParams(callee))
        return NULL;
    for (unsigned i = 0; i < count; i++) {
        LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(callee, i));
        arguments[i] = weft_build_conversion(builder, arguments[i], type);
        if (!arguments[i])
            return NULL;
    }
    LLVMValueRef call = build_call(builder, callee, arguments);
    if (LLVMGetTypeKind(result_type) == LLVMVoidTypeKind)
        return call;
    return weft_build_conversion(builder, call, result_type);
}

static LLVMBuilderRef begin_body(LLVMValueRef function)
{
    LLVMContextRef context = LLVMGetValueContext(function);
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, function, ""));
    return builder;
}

bool weft_define_forwarding(LLVMValueRef overload, LLVMValueRef target)
{
    LLVMValueRef arguments[MAX_ARGUMENTS];
    unsigned count = LLVMCountParams(overload);
    if (count > MAX_ARGUMENTS)
        return false;
    LLVMGetParams(overload, arguments);
    LLVMBuilderRef builder = begin_body(overload);
    LLVMTypeRef type = result_type_of(overload);
    LLVMValueRef result = weft_build_converted_call(builder, target, arguments, count, type);
    if (result && LLVMGetTypeKind(type) == LLVMVoidTypeKind)
        LLVMBuildRetVoid(builder);
    else if (result)
        LLVMBuildRet(builder, result);
    LLVMDisposeBuilder(builder);
    return result != NULL;
}

/* What the scalar stores through a pointer parameter, or null if that cannot be seen. */
static LLVMTypeRef output_type(LLVMValueRef parameter)
{
    WEFT_EACH_USE (use, parameter) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAStoreInst(user))
            return LLVMTypeOf(LLVMGetOperand(user, 0));
    }
    return NULL;
}

static bool fits_lanes(LLVMValueRef overload, LLVMValueRef scalar, unsigned width)
{
    unsigned count = LLVMCountParams(overload);
    if (count != LLVMCountParams(scalar) || count > WEFT_SIGNATURE_PARAMETERS ||
        weft_element_type(result_type_of(overload)) != result_type_of(scalar) ||
        LLVMGetTypeKind(result_type_of(scalar)) == LLVMVoidTypeKind)
        return false;
    for (unsigned i = 0; i < count; i++) {
        LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(overload, i));
        LLVMValueRef parameter = LLVMGetParam(scalar, i);
        if (weft_is_pointer(type)) {
            if (!weft_is_pointer(LLVMTypeOf(parameter)) || !output_type(parameter))
                return false;
        } else if (weft_element_type(type) != LLVMTypeOf(parameter) ||
                   (width_of(type) != 1 && width_of(type) != width)) {
            return false;
        }
    }
    return true;
}

static LLVMValueRef lane_index(LLVMValueRef beside, unsigned lane)
{
    return LLVMConstInt(LLVMInt32TypeInContext(LLVMGetValueContext(beside)), lane, false);
}

/* Calls the scalar for one lane. Its outputs pass through `slots`, which are private. */
static LLVMValueRef build_lane(LLVMBuilderRef builder, LLVMValueRef overload, LLVMValueRef scalar,
                               const LLVMValueRef *slots, unsigned lane)
{
    LLVMValueRef index = lane_index(overload, lane), arguments[WEFT_SIGNATURE_PARAMETERS];
    unsigned count = LLVMCountParams(overload);
    for (unsigned i = 0; i < count; i++) {
        arguments[i] = slots[i] ? slots[i] : LLVMGetParam(overload, i);
        if (weft_is_vector(LLVMTypeOf(arguments[i])))
            arguments[i] = LLVMBuildExtractElement(builder, arguments[i], index, "");
    }
    LLVMValueRef result = build_call(builder, scalar, arguments);
    for (unsigned i = 0; i < count; i++) {
        if (!slots[i])
            continue;
        LLVMTypeRef type = LLVMGetAllocatedType(slots[i]);
        LLVMValueRef address =
            LLVMBuildInBoundsGEP2(builder, type, LLVMGetParam(overload, i), &index, 1, "");
        LLVMBuildStore(builder, LLVMBuildLoad2(builder, type, slots[i], ""), address);
    }
    return result;
}

static void define_by_lane(LLVMValueRef overload, LLVMValueRef scalar, unsigned width)
{
    LLVMBuilderRef builder = begin_body(overload);
    LLVMValueRef slots[WEFT_SIGNATURE_PARAMETERS] = {0};
    for (unsigned i = 0; i < LLVMCountParams(scalar); i++) {
        LLVMValueRef parameter = LLVMGetParam(scalar, i);
        if (weft_is_pointer(LLVMTypeOf(parameter)))
            slots[i] = LLVMBuildAlloca(builder, output_type(parameter), "");
    }
    LLVMValueRef result = LLVMGetPoison(result_type_of(overload));
    for (unsigned lane = 0; lane < width; lane++) {
        LLVMValueRef value = build_lane(builder, overload, scalar, slots, lane);
        result = width == 1
                     ? value
                     : LLVMBuildInsertElement(builder, result, value, lane_index(value, lane), "");
    }
    LLVMBuildRet(builder, result);
    LLVMDisposeBuilder(builder);
}

bool weft_define_elementwise(LLVMValueRef overload, LLVMValueRef scalar)
{
    unsigned width = width_of(result_type_of(overload));
    if (!fits_lanes(overload, scalar, width))
        return false;
    if (width == 1 || !weft_define_widened(overload, scalar, width))
        define_by_lane(overload, scalar, width);
    return true;
}
