/* Entry points. As in Clang's output, each kernel is a wrapper that calls a plain function, and
 * carries the metadata that describes its arguments and attributes. */
#include "compiler/spirv/reader.h"

static void set_metadata(struct spv_reader *r, LLVMValueRef kernel, const char *kind,
                         LLVMMetadataRef *operands, size_t count)
{
    LLVMGlobalSetMetadata(kernel, LLVMGetMDKindIDInContext(r->context, kind, strlen(kind)),
                          LLVMMDNodeInContext2(r->context, operands, count));
}

static const char *type_name(struct spv_reader *r, struct spv_id *type, bool is_signed)
{
    switch (type->opcode) {
    case SpvOpTypeBool:
    case SpvOpTypeInt:
    case SpvOpTypeFloat:
    case SpvOpTypeVector: return spv_type_name(spv_type(r, type), is_signed);
    case SpvOpTypeImage: return spv_print("%s_t", spv_image_name(r, type));
    case SpvOpTypeSampler: return "sampler_t";
    case SpvOpTypeQueue: return "queue_t";
    case SpvOpTypePipe: return "pipe";
    case SpvOpTypeStruct:
        if (type->name && !strncmp(type->name, "struct.", strlen("struct.")))
            return spv_print("struct %s", type->name + strlen("struct."));
        return type->name ? spv_print("struct %s", type->name) : "struct";
    default: return "void";
    }
}

static const char *argument_name(struct spv_reader *r, const struct spv_id *parameter)
{
    (void)r;
    return parameter->name ? parameter->name : "";
}

static const char *argument_type(struct spv_reader *r, const struct spv_id *parameter)
{
    bool is_signed = !spv_has_attribute(parameter, SpvFunctionParameterAttributeZext);
    if (parameter->type->opcode != SpvOpTypePointer)
        return type_name(r, parameter->type, is_signed);
    return spv_print("%s%s", type_name(r, spv_pointee(r, parameter->type), is_signed),
                     spv_has_attribute(parameter, SpvFunctionParameterAttributeByVal) ? "" : "*");
}

static const char *argument_access(struct spv_reader *r, const struct spv_id *parameter)
{
    static const char *const names[] = {"read_only", "write_only", "read_write"};
    if (parameter->type->opcode != SpvOpTypeImage && parameter->type->opcode != SpvOpTypePipe)
        return "none";
    return names[spv_access_of(r, parameter->type)];
}

static const char *argument_qualifiers(struct spv_reader *r, const struct spv_id *parameter)
{
    (void)r;
    if (parameter->type->opcode == SpvOpTypePipe)
        return "pipe";
    if (parameter->type->opcode != SpvOpTypePointer ||
        spv_has_attribute(parameter, SpvFunctionParameterAttributeByVal))
        return "";
    bool is_restricted = parameter->decorations.is_restricted ||
                         spv_has_attribute(parameter, SpvFunctionParameterAttributeNoAlias);
    return spv_print(
        "%s%s%s",
        spv_has_attribute(parameter, SpvFunctionParameterAttributeNoWrite) ? "const " : "",
        is_restricted ? "restrict " : "", parameter->decorations.is_volatile ? "volatile" : "");
}

static void describe_arguments(struct spv_reader *r, LLVMValueRef kernel,
                               const struct weft_list *parameters)
{
    static const struct {
        const char *kind;
        const char *(*describe)(struct spv_reader *r, const struct spv_id *parameter);
    } rows[] = {
        {"kernel_arg_name", argument_name},
        {"kernel_arg_type", argument_type},
        {"kernel_arg_base_type", argument_type},
        {"kernel_arg_access_qual", argument_access},
        {"kernel_arg_type_qual", argument_qualifiers},
    };
    LLVMMetadataRef *strings = WEFT_NEW(LLVMMetadataRef, parameters->count);
    for (size_t row = 0; row < WEFT_COUNT(rows); row++) {
        for (size_t i = 0; i < parameters->count; i++) {
            const char *text = rows[row].describe(r, parameters->items[i]);
            strings[i] = LLVMMDStringInContext2(r->context, text, strlen(text));
        }
        set_metadata(r, kernel, rows[row].kind, strings, parameters->count);
    }
}

static void set_sizes(struct spv_reader *r, LLVMValueRef kernel, const char *kind,
                      const struct spv_instruction *mode, uint32_t count)
{
    LLVMMetadataRef sizes[3];
    for (uint32_t i = 0; i < count; i++) {
        uint64_t size = mode->opcode == SpvOpExecutionModeId ? spv_constant(r, mode, 2 + i)
                                                             : spv_word(r, mode, 2 + i);
        sizes[i] = LLVMValueAsMetadata(spv_integer(r->i64, size));
    }
    set_metadata(r, kernel, kind, sizes, count);
}

static void set_type_hint(struct spv_reader *r, LLVMValueRef kernel, uint32_t hint)
{
    LLVMTypeRef elements[] = {r->i8,
                              LLVMInt16TypeInContext(r->context),
                              r->i32,
                              r->i64,
                              LLVMHalfTypeInContext(r->context),
                              LLVMFloatTypeInContext(r->context),
                              LLVMDoubleTypeInContext(r->context)};
    uint32_t element = hint & 0xffff, lanes = hint >> 16;
    if (element >= WEFT_COUNT(elements) || lanes > 16)
        return;
    LLVMMetadataRef operands[] = {
        LLVMValueAsMetadata(LLVMConstNull(spv_vector(elements[element], lanes ? lanes : 1))),
        LLVMValueAsMetadata(spv_integer(r->i32, true))};
    set_metadata(r, kernel, "vec_type_hint", operands, 2);
}

static void apply_mode(struct spv_reader *r, LLVMValueRef kernel, const struct spv_instruction *in)
{
    r->current = in;
    switch (spv_word(r, in, 1)) {
    case SpvExecutionModeLocalSize:
    case SpvExecutionModeLocalSizeId: set_sizes(r, kernel, "reqd_work_group_size", in, 3); break;
    case SpvExecutionModeLocalSizeHint:
    case SpvExecutionModeLocalSizeHintId:
        set_sizes(r, kernel, "work_group_size_hint", in, 3);
        break;
    case SpvExecutionModeSubgroupSize:
        set_sizes(r, kernel, "intel_reqd_sub_group_size", in, 1);
        break;
    case SpvExecutionModeVecTypeHint: set_type_hint(r, kernel, spv_word(r, in, 2)); break;
    case SpvExecutionModeSubgroupsPerWorkgroup:
    case SpvExecutionModeSubgroupsPerWorkgroupId:
        spv_fail(r, "the mode %s is not supported", spv_name(SPV_EXECUTION_MODE, in->operands[1]));
    default: break; /* a hint, or what always holds */
    }
}

static bool has_mode(struct spv_reader *r, const struct spv_id *function, SpvExecutionMode mode)
{
    for (size_t i = 0; i < function->modes.count; i++)
        if (spv_word(r, function->modes.items[i], 1) == mode)
            return true;
    return false;
}

/* Some producers' entry points only pass their arguments on. The callee has the names and lines. */
static struct spv_id *body_of(struct spv_reader *r, struct spv_id *function)
{
    struct weft_list parameters = spv_parameters(r, function);
    struct spv_instruction in = spv_definition(r, function);
    uint32_t type = spv_word(r, &in, 1);
    do
        in = spv_decode(r, in.next);
    while (in.opcode == SpvOpFunctionParameter || in.opcode == SpvOpLabel);
    if (in.opcode != SpvOpFunctionCall || in.count != parameters.count + 1 ||
        spv_decode(r, in.next).opcode != SpvOpReturn)
        return function;
    struct spv_id *callee = spv_id(r, &in, 0);
    if (callee->opcode != SpvOpFunction || callee->decorations.linkage == SpvLinkageTypeImport)
        return function;
    struct spv_instruction definition = spv_definition(r, callee);
    struct weft_list others = spv_parameters(r, callee);
    if (spv_word(r, &definition, 1) != type || others.count != parameters.count)
        return function;
    for (size_t i = 0; i < parameters.count; i++) {
        const struct spv_id *own = parameters.items[i], *other = others.items[i];
        if (spv_id(r, &in, i + 1) != own ||
            spv_has_attribute(own, SpvFunctionParameterAttributeByVal) !=
                spv_has_attribute(other, SpvFunctionParameterAttributeByVal))
            return function;
    }
    return callee;
}

/* A kernel takes a structure or an array by its address, and never a boolean. */
static LLVMTypeRef passed_type(const struct spv_reader *r, LLVMTypeRef type)
{
    if (spv_is(type, LLVMStructTypeKind) || spv_is(type, LLVMArrayTypeKind))
        return r->handle;
    return type == r->i1 ? r->i8 : type;
}

static LLVMValueRef receive_argument(struct spv_reader *r, LLVMValueRef kernel, LLVMValueRef body,
                                     unsigned index)
{
    static const char *const attributes[] = {"byval", "align", "noalias"};
    LLVMValueRef argument = LLVMGetParam(kernel, index);
    LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(body, index));
    for (size_t i = 0; i < WEFT_COUNT(attributes); i++) {
        LLVMAttributeRef attribute =
            LLVMGetEnumAttributeAtIndex(body, index + 1, weft_attribute_kind(attributes[i]));
        if (attribute)
            LLVMAddAttributeAtIndex(kernel, index + 1, attribute);
    }
    if (type == LLVMTypeOf(argument))
        return argument;
    if (type == r->i1)
        return spv_is_not_zero(r, argument);
    LLVMAddAttributeAtIndex(
        kernel, index + 1, LLVMCreateTypeAttribute(r->context, weft_attribute_kind("byval"), type));
    return LLVMBuildLoad2(r->builder, type, argument, "");
}

static LLVMValueRef wrap(struct spv_reader *r, struct spv_id *function, const char *name)
{
    LLVMValueRef body = spv_declare_function(r, function);
    unsigned count = LLVMCountParams(body);
    LLVMTypeRef *types = WEFT_NEW(LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++)
        types[i] = passed_type(r, LLVMTypeOf(LLVMGetParam(body, i)));
    LLVMValueRef kernel = spv_add_function(
        r, name, LLVMFunctionType(LLVMVoidTypeInContext(r->context), types, count, false));
    LLVMSetFunctionCallConv(kernel, LLVMSPIRKERNELCallConv);
    weft_map_mark(&r->definitions, kernel);

    /* A block's kernel is made in the middle of the function that enqueues it. */
    LLVMBuilderRef outer = r->builder;
    r->builder = r->wrapper;
    LLVMPositionBuilderAtEnd(r->builder, LLVMAppendBasicBlockInContext(r->context, kernel, ""));
    LLVMSetCurrentDebugLocation2(r->builder, spv_describe_wrapper(r, kernel, function));
    LLVMValueRef *arguments = WEFT_NEW(LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        arguments[i] = receive_argument(r, kernel, body, i);
    weft_call_function(r->builder, body, arguments);
    LLVMBuildRetVoid(r->builder);
    r->builder = outer;
    return kernel;
}

LLVMValueRef spv_block_kernel(struct spv_reader *r, struct spv_id *function)
{
    LLVMValueRef kernel = weft_map_get(&r->block_kernels, function);
    if (!kernel) {
        kernel = wrap(r, function, "__block_invoke_kernel");
        LLVMSetLinkage(kernel, LLVMInternalLinkage);
        weft_map_put(&r->block_kernels, function, kernel);
    }
    return kernel;
}

void spv_list_initialisers(struct spv_reader *r)
{
    if (!r->initialisers.count)
        return;
    LLVMValueRef *entries = WEFT_NEW(LLVMValueRef, r->initialisers.count);
    for (size_t i = 0; i < r->initialisers.count; i++) {
        LLVMValueRef fields[] = {spv_integer(r->i32, UINT16_MAX), r->initialisers.items[i],
                                 LLVMConstNull(r->handle)};
        entries[i] = LLVMConstStructInContext(r->context, fields, 3, false);
    }
    LLVMValueRef all = LLVMConstArray2(LLVMTypeOf(entries[0]), entries, r->initialisers.count);
    LLVMValueRef list =
        LLVMAddGlobalInAddressSpace(r->module, LLVMTypeOf(all), "llvm.global_ctors", WEFT_GLOBAL);
    LLVMSetInitializer(list, all);
    LLVMSetLinkage(list, LLVMAppendingLinkage);
}

static void check_arguments(struct spv_reader *r, const struct weft_list *parameters)
{
    for (size_t i = 0; i < parameters->count; i++) {
        const struct spv_id *parameter = parameters->items[i];
        uint32_t opcode = parameter->type->opcode;
        bool is_valid = spv_type(r, parameter->type) != r->handle || opcode == SpvOpTypeImage ||
                        opcode == SpvOpTypeSampler || opcode == SpvOpTypePipe ||
                        opcode == SpvOpTypeQueue ||
                        (opcode == SpvOpTypePointer &&
                         spv_has_attribute(parameter, SpvFunctionParameterAttributeByVal));
        if (!is_valid)
            spv_fail(r, "the host cannot pass the kernel's argument %zu", i);
    }
}

void spv_add_entry_point(struct spv_reader *r, const struct spv_instruction *in)
{
    r->current = in;
    const char *name = spv_string(r, in, 2);
    struct spv_id *entry = spv_id(r, in, 1);
    if (in->operands[0] != SpvExecutionModelKernel || entry->opcode != SpvOpFunction)
        spv_fail(r, "\"%s\" is not a kernel", name);
    if (!*name || spv_is_reserved_name(name))
        spv_fail(r, "a kernel cannot be named \"%s\"", name);
    struct spv_id *function = body_of(r, entry);
    LLVMValueRef body = spv_declare_function(r, function);
    if (has_mode(r, entry, SpvExecutionModeInitializer)) {
        if (LLVMCountParams(body))
            spv_fail(r, "an initialiser cannot take arguments");
        weft_list_add(&r->initialisers, body);
        return;
    }
    /* Clang's kernels for blocks are made where they are enqueued. */
    if (has_mode(r, entry, SpvExecutionModeFinalizer) ||
        (!strncmp(name, "__", 2) && strstr(name, "_block_invoke")))
        return;

    /* Under Clang's name for it, the body replaces the wrapper if nothing else calls it. */
    bool is_void = spv_is(LLVMGetReturnType(LLVMGlobalGetValueType(body)), LLVMVoidTypeKind);
    if (!is_void || !weft_map_get(&r->definitions, body))
        spv_fail(r, "the kernel \"%s\" returns a value or has no body", name);
    if (LLVMGetLinkage(body) == LLVMInternalLinkage || !strcmp(weft_name(body), name)) {
        const char *body_name = spv_print(WEFT_KERNEL_BODY_PREFIX "%s", name);
        LLVMSetValueName2(body, body_name, strlen(body_name));
    }
    if (!spv_make_name_free(r, name))
        spv_fail(r, "two symbols are named \"%s\"", name);
    struct weft_list parameters = spv_parameters(r, function);
    check_arguments(r, &parameters);
    LLVMValueRef both[] = {wrap(r, function, name), body};
    if (LLVMGetLinkage(body) == LLVMWeakODRLinkage)
        LLVMSetLinkage(both[0], LLVMWeakODRLinkage);
    for (size_t i = 0; i < WEFT_COUNT(both); i++) {
        describe_arguments(r, both[i], &parameters);
        for (size_t n = 0; n < entry->modes.count; n++)
            apply_mode(r, both[i], entry->modes.items[n]);
    }
}
