/* Types. Structures are literal, so those that match logically are one LLVM type. Images, events
 * and other handles are plain pointers, as they become in any case once built-ins are linked. */
#include "compiler/spirv/reader.h"

#include <llvm-c/Target.h>

/* Small enough that no structure's size in bits can overflow. */
#define MAX_TYPE_BYTES (UINT64_C(1) << 36)

unsigned spv_bits(LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(spv_element(type))) {
    case LLVMIntegerTypeKind: return LLVMGetIntTypeWidth(spv_element(type));
    case LLVMHalfTypeKind: return 16;
    case LLVMFloatTypeKind: return 32;
    case LLVMDoubleTypeKind: return 64;
    default: return 0;
    }
}

uint64_t spv_size_of(const struct spv_reader *r, LLVMTypeRef type)
{
    return LLVMABISizeOfType(LLVMGetModuleDataLayout(r->module), type);
}

const char *spv_type_name(LLVMTypeRef type, bool is_signed)
{
    static const char *const names[2][4] = {{"char", "short", "int", "long"},
                                            {"", "half", "float", "double"}};
    unsigned bits = spv_bits(type);
    if (bits == 1)
        return "bool";
    bool is_real = spv_is_real(type);
    return spv_print("%s%s%.0u", is_signed || is_real ? "" : "u",
                     names[is_real][(bits > 8) + (bits > 16) + (bits > 32)],
                     spv_lanes(type) > 1 ? spv_lanes(type) : 0);
}

LLVMTypeRef spv_sized_type(struct spv_reader *r, struct spv_id *id)
{
    LLVMTypeRef type = spv_type(r, id);
    if (!LLVMTypeIsSized(type))
        spv_fail(r, "the type %%%u has no size", id->number);
    return type;
}

struct spv_id *spv_pointee(struct spv_reader *r, const struct spv_id *pointer_type)
{
    if (pointer_type->opcode != SpvOpTypePointer)
        spv_fail(r, "the type %%%u is no pointer", pointer_type->number);
    struct spv_instruction definition = spv_definition(r, pointer_type);
    return spv_id(r, &definition, 1);
}

static enum weft_address_space space_of(struct spv_reader *r, uint32_t storage_class)
{
    switch (storage_class) {
    case SpvStorageClassFunction:
    case SpvStorageClassPrivate:
    case SpvStorageClassCodeSectionINTEL:
    case SpvStorageClassInput: return WEFT_PRIVATE;
    case SpvStorageClassCrossWorkgroup:
    case SpvStorageClassDeviceOnlyINTEL:
    case SpvStorageClassHostOnlyINTEL: return WEFT_GLOBAL;
    case SpvStorageClassUniformConstant: return WEFT_CONSTANT;
    case SpvStorageClassWorkgroup: return WEFT_LOCAL;
    case SpvStorageClassGeneric: return WEFT_GENERIC;
    default:
        spv_fail(r, "the storage class %s is not supported",
                 spv_name(SPV_STORAGE_CLASS, storage_class));
    }
}

static LLVMTypeRef integer_type(struct spv_reader *r, uint32_t bits)
{
    if (bits < 2 || bits > 64)
        spv_fail(r, "integers of %u bits are not supported", bits);
    return LLVMIntTypeInContext(r->context, bits);
}

static LLVMTypeRef real_type(struct spv_reader *r, const struct spv_instruction *in)
{
    if (in->count > 1)
        spv_fail(r, "only IEEE 754's encoding is supported");
    switch (spv_word(r, in, 0)) {
    case 16: return LLVMHalfTypeInContext(r->context);
    case 32: return LLVMFloatTypeInContext(r->context);
    case 64: return LLVMDoubleTypeInContext(r->context);
    default: spv_fail(r, "floats of %u bits are not supported", spv_word(r, in, 0));
    }
}

static LLVMTypeRef vector_type(struct spv_reader *r, const struct spv_instruction *in)
{
    LLVMTypeRef element = spv_type(r, spv_id(r, in, 0));
    uint32_t lanes = spv_word(r, in, 1);
    if (!spv_bits(element) || spv_lanes(element) > 1)
        spv_fail(r, "its components are not numbers or booleans");
    if (lanes < 2 || lanes > SPV_MAX_LANES)
        spv_fail(r, "vectors of %u components are not supported", lanes);
    return LLVMVectorType(element, lanes);
}

static LLVMTypeRef array_type(struct spv_reader *r, const struct spv_instruction *in)
{
    LLVMTypeRef element = spv_sized_type(r, spv_id(r, in, 0));
    uint64_t length = in->opcode == SpvOpTypeArray ? spv_constant(r, in, 1) : 0;
    uint64_t size = spv_size_of(r, element);
    if (length > MAX_TYPE_BYTES / (size ? size : 1))
        spv_fail(r, "its size is past the limit of %d GiB", (int)(MAX_TYPE_BYTES >> 30));
    return LLVMArrayType2(element, length);
}

static LLVMTypeRef structure_type(struct spv_reader *r, const struct spv_instruction *in)
{
    LLVMTypeRef *members = WEFT_NEW(LLVMTypeRef, in->count);
    for (uint32_t i = 0; i < in->count; i++)
        members[i] = spv_sized_type(r, spv_id(r, in, i));
    LLVMTypeRef type =
        LLVMStructTypeInContext(r->context, members, in->count, in->result->decorations.is_packed);
    if (spv_size_of(r, type) > MAX_TYPE_BYTES)
        spv_fail(r, "its size is past the limit of %d GiB", (int)(MAX_TYPE_BYTES >> 30));
    return type;
}

static LLVMTypeRef function_type(struct spv_reader *r, const struct spv_instruction *in)
{
    struct spv_id *result = spv_id(r, in, 0);
    LLVMTypeRef *parameters = WEFT_NEW(LLVMTypeRef, in->count);
    for (uint32_t i = 1; i < in->count; i++)
        parameters[i - 1] = spv_sized_type(r, spv_id(r, in, i));
    return LLVMFunctionType(result->opcode == SpvOpTypeVoid ? spv_type(r, result)
                                                            : spv_sized_type(r, result),
                            parameters, in->count - 1, false);
}

LLVMTypeRef spv_translate_type(struct spv_reader *r, const struct spv_instruction *in)
{
    switch (in->opcode) {
    case SpvOpTypeVoid: return LLVMVoidTypeInContext(r->context);
    case SpvOpTypeBool: return r->i1;
    case SpvOpTypeInt: return integer_type(r, spv_word(r, in, 0));
    case SpvOpTypeFloat: return real_type(r, in);
    case SpvOpTypeVector: return vector_type(r, in);
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray: return array_type(r, in);
    case SpvOpTypeStruct: return structure_type(r, in);
    case SpvOpTypeOpaque: return LLVMStructCreateNamed(r->context, "opaque");
    case SpvOpTypeFunction: return function_type(r, in);
    case SpvOpTypePointer:
        return LLVMPointerTypeInContext(r->context, space_of(r, spv_word(r, in, 0)));
    case SpvOpTypeSampledImage:
        return LLVMStructTypeInContext(r->context, (LLVMTypeRef[]){r->handle, r->handle}, 2, false);
    case SpvOpTypeImage:
    case SpvOpTypeSampler:
    case SpvOpTypeEvent:
    case SpvOpTypeDeviceEvent:
    case SpvOpTypeReserveId:
    case SpvOpTypeQueue:
    case SpvOpTypePipe: return r->handle;
    default: spv_fail(r, "the type is not supported");
    }
}
