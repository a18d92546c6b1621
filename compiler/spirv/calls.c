/* Calls to built-in functions, under the mangled names that Clang gives them. Types are spelled in
 * full, with no substitutions, which the library's index does not mind. */
#include "compiler/bridge/module.h"
#include "compiler/program/check.h"
#include "compiler/spirv/reader.h"

#include <stdlib.h>

static const char *mangled_number(struct spv_reader *r, LLVMTypeRef type, bool is_signed)
{
    static const char *const scalars[3][4] = {
        {"h", "t", "j", "m"}, {"c", "s", "i", "l"}, {NULL, "Dh", "f", "d"}};
    unsigned bits = spv_bits(type);
    if (bits < 8 || bits & (bits - 1))
        spv_fail(r, "an operand is not a number of 8, 16, 32 or 64 bits");
    const char *scalar = scalars[spv_is_real(type) ? 2 : is_signed][__builtin_ctz(bits / 8)];
    return spv_lanes(type) == 1 ? scalar : spv_print("Dv%u_%s", spv_lanes(type), scalar);
}

static void add_argument(struct spv_call *call, LLVMValueRef value, const char *mangled)
{
    call->arguments[call->count++] = value;
    call->mangled = call->mangled ? spv_print("%s%s", call->mangled, mangled) : mangled;
}

void spv_pass(struct spv_reader *r, struct spv_call *call, LLVMValueRef number, bool is_signed)
{
    add_argument(call, number, mangled_number(r, LLVMTypeOf(number), is_signed));
}

void spv_pass_as(struct spv_call *call, LLVMValueRef value, const char *type_name)
{
    add_argument(call, value, spv_print("%zu%s", strlen(type_name), type_name));
}

void spv_pass_pointer(struct spv_reader *r, struct spv_call *call, LLVMValueRef pointer,
                      LLVMTypeRef pointee, bool is_signed)
{
    unsigned space = weft_address_space_of(pointer);
    add_argument(
        call, pointer,
        spv_print("P%s%.0u%s", space ? "U3AS" : "", space, mangled_number(r, pointee, is_signed)));
}

LLVMValueRef spv_declare_built_in(struct spv_reader *r, const char *symbol, LLVMTypeRef type)
{
    LLVMValueRef function = LLVMGetNamedFunction(r->module, symbol);
    if (function && !weft_map_get(&r->definitions, function) &&
        LLVMGlobalGetValueType(function) == type)
        return function;
    if (!weft_is_built_in(symbol)) {
        char *demangled = weft_demangle(symbol);
        const char *name = spv_print("%s", demangled);
        free(demangled);
        spv_fail(r, "there is no built-in function %s", name);
    }
    if (spv_make_name_free(r, symbol))
        return spv_add_function(r, symbol, type);
    /* A library may export a built-in's name for its own wrapper. To the index, a leading zero in
     * the name's length makes no difference. */
    if (!weft_map_get(&r->definitions, function) || strncmp(symbol, "_Z", 2) != 0)
        spv_fail(r, "the built-in function %s is used with two types", symbol);
    return spv_declare_built_in(r, spv_print("_Z0%s", symbol + 2), type);
}

LLVMValueRef spv_call_symbol(struct spv_reader *r, LLVMTypeRef result, const char *symbol,
                             const LLVMValueRef *arguments, unsigned count)
{
    LLVMTypeRef types[SPV_MAX_OPERANDS];
    for (unsigned i = 0; i < count; i++)
        types[i] = LLVMTypeOf(arguments[i]);
    LLVMTypeRef type = LLVMFunctionType(result, types, count, false);
    return weft_call_function(r->builder, spv_declare_built_in(r, symbol, type),
                              (LLVMValueRef *)arguments);
}

LLVMValueRef spv_call(struct spv_reader *r, LLVMTypeRef result, const char *name,
                      const struct spv_call *call)
{
    const char *symbol =
        spv_print("_Z%zu%s%s", strlen(name), name, call->count ? call->mangled : "v");
    return spv_call_symbol(r, result, symbol, call->arguments, call->count);
}

LLVMValueRef spv_call_with(struct spv_reader *r, LLVMTypeRef result, const char *name,
                           const LLVMValueRef *numbers, unsigned count, bool is_signed)
{
    struct spv_call call = {0};
    for (unsigned i = 0; i < count; i++)
        spv_pass(r, &call, numbers[i], is_signed);
    return spv_call(r, result, name, &call);
}

LLVMValueRef spv_call_intrinsic(struct spv_reader *r, const char *name, LLVMValueRef *arguments,
                                unsigned count)
{
    LLVMTypeRef type = LLVMTypeOf(arguments[0]);
    LLVMValueRef function =
        LLVMGetIntrinsicDeclaration(r->module, LLVMLookupIntrinsicID(name, strlen(name)), &type, 1);
    return LLVMBuildCall2(r->builder, LLVMGlobalGetValueType(function), function, arguments, count,
                          "");
}
