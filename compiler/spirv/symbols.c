/* The names, linkage and attributes of functions and of the module's variables. */
#include "compiler/spirv/reader.h"
#include "compiler/variables/variables.h"

LLVMValueRef spv_add_function(struct spv_reader *r, const char *name, LLVMTypeRef type)
{
    LLVMValueRef function = LLVMAddFunction(r->module, name, type);
    LLVMSetFunctionCallConv(function, LLVMSPIRFUNCCallConv);
    weft_add_attribute(function, LLVMAttributeFunctionIndex, "convergent", 0);
    weft_add_attribute(function, LLVMAttributeFunctionIndex, "nounwind", 0);
    return function;
}

bool spv_make_name_free(struct spv_reader *r, const char *name)
{
    LLVMValueRef holder = LLVMGetNamedFunction(r->module, name);
    if (!holder)
        holder = LLVMGetNamedGlobal(r->module, name);
    if (holder && LLVMGetLinkage(holder) != LLVMInternalLinkage)
        return false;
    if (holder) {
        const char *other = spv_print("%s.local", name);
        LLVMSetValueName2(holder, other, strlen(other));
    }
    return true;
}

static bool is_imported(const struct spv_id *id)
{
    return id->decorations.linkage_name && id->decorations.linkage == SpvLinkageTypeImport;
}

static LLVMLinkage linkage_of(const struct spv_reader *r, const struct spv_id *id)
{
    if (is_imported(id))
        return LLVMExternalLinkage;
    if (!id->decorations.linkage_name || r->build->request->kind == WEFT_REQUEST_BUILD)
        return LLVMInternalLinkage;
    return id->decorations.linkage == SpvLinkageTypeExport ? LLVMExternalLinkage
                                                           : LLVMWeakODRLinkage;
}

bool spv_is_reserved_name(const char *name)
{
    return !strncmp(name, "llvm.", strlen("llvm.")) || !strncmp(name, "weft.", strlen("weft."));
}

static const char *name_of(struct spv_reader *r, const struct spv_id *id)
{
    const char *name = id->decorations.linkage_name ? id->decorations.linkage_name : id->name;
    if (!name || !*name)
        return spv_print("id%u", id->number);
    if (spv_is_reserved_name(name))
        name = spv_print("spirv.%s", name);
    if (linkage_of(r, id) != LLVMInternalLinkage && !spv_make_name_free(r, name))
        spv_fail(r, "two symbols are named \"%s\"", name);
    return name;
}

struct weft_list spv_parameters(struct spv_reader *r, const struct spv_id *function)
{
    struct weft_list parameters = {0};
    for (struct spv_instruction in = spv_definition(r, function);
         in.opcode != SpvOpLabel && in.opcode != SpvOpFunctionEnd; in = spv_decode(r, in.next)) {
        if (in.opcode != SpvOpFunctionParameter)
            continue;
        in.result->type = in.type;
        weft_list_add(&parameters, in.result);
    }
    return parameters;
}

static void describe_parameter(struct spv_reader *r, LLVMValueRef function, unsigned index,
                               struct spv_id *parameter)
{
    LLVMTypeRef type = spv_type(r, parameter->type);
    if (type != LLVMTypeOf(LLVMGetParam(function, index)))
        spv_fail(r, "the parameter %%%u does not match the function's type", parameter->number);
    if (parameter->type->opcode != SpvOpTypePointer)
        return;
    if (spv_has_attribute(parameter, SpvFunctionParameterAttributeByVal)) {
        LLVMTypeRef copied = spv_sized_type(r, spv_pointee(r, parameter->type));
        LLVMAddAttributeAtIndex(
            function, index + 1,
            LLVMCreateTypeAttribute(r->context, weft_attribute_kind("byval"), copied));
        unsigned alignment = spv_declared_alignment(r, parameter);
        if (alignment)
            weft_add_attribute(function, index + 1, "align", alignment);
    } else if (spv_has_attribute(parameter, SpvFunctionParameterAttributeNoAlias) ||
               parameter->decorations.is_restricted) {
        weft_add_attribute(function, index + 1, "noalias", 0);
    }
}

LLVMValueRef spv_declare_function(struct spv_reader *r, struct spv_id *id)
{
    if (id->opcode != SpvOpFunction)
        spv_fail(r, "%%%u is not a function", id->number);
    if (id->value)
        return id->value;
    struct spv_instruction in = spv_definition(r, id);
    const struct spv_instruction *outer = r->current;
    r->current = &in;
    LLVMTypeRef type = spv_type(r, spv_id(r, &in, 1));
    struct weft_list parameters = spv_parameters(r, id);
    if (!spv_is(type, LLVMFunctionTypeKind) || LLVMCountParamTypes(type) != parameters.count)
        spv_fail(r, "its type does not match its parameters");

    /* It may be a built-in function that an instruction has declared. */
    LLVMValueRef function =
        is_imported(id) ? LLVMGetNamedFunction(r->module, id->decorations.linkage_name) : NULL;
    if (!function || LLVMGlobalGetValueType(function) != type ||
        weft_map_get(&r->definitions, function)) {
        function = spv_add_function(r, name_of(r, id), type);
        LLVMSetLinkage(function, linkage_of(r, id));
    }
    for (unsigned i = 0; i < parameters.count; i++)
        describe_parameter(r, function, i, parameters.items[i]);
    if (!is_imported(id)) {
        weft_map_mark(&r->definitions, function);
        weft_list_add(&r->pending, id);
    }
    r->current = outer;
    return id->value = function;
}

static void name_for_host(struct spv_reader *r, LLVMValueRef variable,
                          const struct spv_decorations *d)
{
    const char *name = d->host_name ? d->host_name : d->linkage_name;
    if (!name)
        return;
    LLVMMetadataRef string = LLVMMDStringInContext2(r->context, name, strlen(name));
    unsigned kind = LLVMGetMDKindIDInContext(r->context, WEFT_VARIABLE_HOST_NAME,
                                             strlen(WEFT_VARIABLE_HOST_NAME));
    LLVMGlobalSetMetadata(variable, kind, LLVMMDNodeInContext2(r->context, &string, 1));
}

LLVMValueRef spv_declare_variable(struct spv_reader *r, const struct spv_instruction *in)
{
    struct spv_id *id = in->result;
    unsigned space = LLVMGetPointerAddressSpace(in->result_type);
    bool is_constant = space == WEFT_CONSTANT || space == WEFT_PRIVATE ||
                       (space == WEFT_GLOBAL && id->decorations.is_constant);
    /* Producers keep the initial values of a function's arrays in private variables. */
    if (space == WEFT_GENERIC || (space == WEFT_PRIVATE && in->count < 2))
        spv_fail(r, "a module's variable cannot have the storage class %s",
                 spv_name(SPV_STORAGE_CLASS, spv_word(r, in, 0)));
    LLVMTypeRef type = spv_sized_type(r, spv_pointee(r, in->type));
    LLVMValueRef variable = LLVMAddGlobalInAddressSpace(r->module, type, name_of(r, id), space);
    LLVMSetLinkage(variable, linkage_of(r, id));
    LLVMSetGlobalConstant(variable, is_constant && !id->decorations.host_name);
    LLVMSetAlignment(variable, spv_declared_alignment(r, id));
    if (space == WEFT_GLOBAL && !is_imported(id))
        name_for_host(r, variable, &id->decorations);
    if (!is_imported(id))
        weft_list_add(&r->pending, id);
    return variable;
}

void spv_define_variable(struct spv_reader *r, struct spv_id *id)
{
    struct spv_instruction in = spv_definition(r, id);
    r->current = &in;
    LLVMTypeRef type = LLVMGlobalGetValueType(id->value);
    LLVMValueRef value = weft_address_space_of(id->value) == WEFT_LOCAL ? LLVMGetUndef(type)
                         : in.count < 2 ? LLVMConstNull(type)
                                        : spv_expect(r, spv_value(r, &in, 1), type);
    if (!LLVMIsConstant(value))
        spv_fail(r, "its initial value cannot be worked out before the program runs");
    LLVMSetInitializer(id->value, value);
    r->current = NULL;
}
