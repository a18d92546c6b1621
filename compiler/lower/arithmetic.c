/* Gives the kernel's own divisions, shifts and float-to-integer casts a result for every operand,
 * so that none traps and LLVM cannot delete code once specialising makes the operands constant.
 * x / 0 is x, INT_MIN / -1 is INT_MIN, and both remainders are 0. A shift's count wraps. A float
 * that does not fit gives the type's lowest value; narrow types are converted through int.
 * Needs: built-ins not yet linked, as they keep their operands in range.
 * Guarantees: no such operation is undefined. */
#include "compiler/bridge/utilities.h"
#include "compiler/lower/defined.h"

#include <math.h>

static bool is_safe_divisor(LLVMValueRef divisor)
{
    int64_t value;
    return weft_constant_integer(divisor, &value) && value != 0 && value != -1;
}

/* Only the divisor is tested, so that a uniform one stays uniform. */
static void define_division(const struct weft_builder *b, LLVMValueRef division)
{
    LLVMOpcode opcode = weft_opcode(division);
    LLVMValueRef dividend = LLVMGetOperand(division, 0), divisor = LLVMGetOperand(division, 1);
    if (is_safe_divisor(divisor))
        return;
    weft_build_before(b, division);
    divisor = LLVMBuildFreeze(b->ir, divisor, "");
    LLVMValueRef one = weft_integer(LLVMTypeOf(divisor), 1);
    LLVMValueRef safe =
        opcode == LLVMUDiv || opcode == LLVMURem
            ? weft_binary_intrinsic(b, "llvm.umax", divisor, one)
            : weft_select(b,
                          weft_compare(b, LLVMIntULE, weft_binary(b, LLVMAdd, divisor, one), one),
                          one, divisor);
    if (opcode == LLVMSDiv)
        dividend = weft_select(b, weft_compare_constant(b, LLVMIntEQ, divisor, -1),
                               LLVMBuildNeg(b->ir, dividend, ""), dividend);
    weft_replace(division, weft_binary(b, opcode, dividend, safe));
}

static LLVMTypeRef with_elements(LLVMTypeRef like, LLVMTypeRef element)
{
    return weft_is_vector(like) ? LLVMVectorType(element, LLVMGetVectorSize(like)) : element;
}

static void define_conversion(const struct weft_builder *b, LLVMValueRef cast)
{
    LLVMTypeRef type = LLVMTypeOf(cast);
    unsigned bits = LLVMGetIntTypeWidth(weft_element_type(type));
    bool is_signed = weft_opcode(cast) == LLVMFPToSI || bits < 32;
    bits = bits <= 32 ? 32 : bits <= 64 ? 64 : bits <= 128 ? 128 : bits;
    LLVMTypeRef wide = with_elements(type, weft_integer_type(b, bits));

    weft_build_before(b, cast);
    LLVMValueRef real = LLVMGetOperand(cast, 0);
    if (LLVMGetTypeKind(weft_element_type(LLVMTypeOf(real))) == LLVMHalfTypeKind)
        real = LLVMBuildFPExt(b->ir, real, with_elements(type, LLVMFloatTypeInContext(b->context)),
                              "");
    LLVMValueRef limit = LLVMConstReal(LLVMTypeOf(real), ldexp(1, (int)bits - is_signed));
    LLVMValueRef size = is_signed ? weft_unary_intrinsic(b, "llvm.fabs", real) : real;
    LLVMValueRef fits = LLVMBuildFCmp(b->ir, LLVMRealOLT, size, limit, "");
    if (!is_signed)
        fits = weft_binary(
            b, LLVMAnd, fits,
            LLVMBuildFCmp(b->ir, LLVMRealOGT, real, LLVMConstReal(LLVMTypeOf(real), -1), ""));
    LLVMValueRef whole = LLVMBuildCast(b->ir, is_signed ? LLVMFPToSI : LLVMFPToUI, real, wide, "");
    whole = weft_select(b, fits, whole,
                        weft_binary_constant(b, LLVMShl, weft_integer(wide, is_signed), bits - 1));
    weft_replace(cast, weft_resize(b, whole, type, is_signed));
}

/* Clang does this itself for OpenCL C, but SPIR-V leaves a large count undefined. */
static void define_shift(const struct weft_builder *b, LLVMValueRef shift)
{
    LLVMValueRef count = LLVMGetOperand(shift, 1);
    unsigned bits = LLVMGetIntTypeWidth(weft_element_type(LLVMTypeOf(shift)));
    if (bits <= 64 && weft_llvm_greatest_value(b->module, count) < bits)
        return;
    weft_build_before(b, shift);
    LLVMSetOperand(shift, 1,
                   bits & (bits - 1) ? weft_binary_constant(b, LLVMURem, count, bits)
                                     : weft_binary_constant(b, LLVMAnd, count, bits - 1));
}

void weft_define_arithmetic(LLVMModuleRef module)
{
    struct weft_builder b;
    weft_builder_open(&b, module);
    WEFT_EACH_FUNCTION (function, module) {
        struct weft_list all = weft_instructions(function);
        for (size_t i = 0; i < all.count; i++) {
            switch (weft_opcode(all.items[i])) {
            case LLVMSDiv:
            case LLVMUDiv:
            case LLVMSRem:
            case LLVMURem: define_division(&b, all.items[i]); break;
            case LLVMFPToSI:
            case LLVMFPToUI: define_conversion(&b, all.items[i]); break;
            case LLVMShl:
            case LLVMLShr:
            case LLVMAShr: define_shift(&b, all.items[i]); break;
            default: break;
            }
        }
    }
    weft_builder_close(&b);
}
