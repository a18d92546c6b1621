/* Describes a function's variables and their types for a debugger, if the build has -g. */
#include "compiler/spirv/debug.h"

/* From DWARF 5. */
enum {
    ATE_BOOLEAN = 2,
    ATE_FLOAT = 4,
    ATE_SIGNED = 5,
    ATE_SIGNED_CHAR,
    ATE_UNSIGNED,
    ATE_UNSIGNED_CHAR
};
enum { TAG_STRUCTURE = 0x13 };

struct type {
    LLVMMetadataRef metadata; /* null for void, and for what cannot be described */
    uint64_t bits;
};

struct describer {
    struct spv_reader *r;
    LLVMDIBuilderRef builder;
    int depth;
};

static struct type describe_type(struct describer *d, struct spv_id *id);

static struct type operand_type(struct describer *d, struct spv_record record, uint32_t index)
{
    return describe_type(d, spv_record_id(d->r, record, index));
}

static struct type basic_type(struct describer *d, struct spv_record record)
{
    static const LLVMDWARFTypeEncoding encodings[] = {
        ATE_UNSIGNED, ATE_UNSIGNED,    ATE_BOOLEAN,  ATE_FLOAT,
        ATE_SIGNED,   ATE_SIGNED_CHAR, ATE_UNSIGNED, ATE_UNSIGNED_CHAR};
    const char *name = spv_record_text(d->r, record, 0);
    uint64_t bits = spv_record_constant(d->r, record, 1);
    uint64_t encoding = spv_record_number(d->r, record, 2) % WEFT_COUNT(encodings);
    return (struct type){LLVMDIBuilderCreateBasicType(d->builder, name, strlen(name), bits,
                                                      encodings[encoding], LLVMDIFlagZero),
                         bits};
}

/* Version 200 counts with a DebugTypeSubrange, which holds the count. */
static uint64_t element_count(struct describer *d, struct spv_record record, uint32_t index)
{
    enum { SUBRANGE = 110, SUBRANGE_COUNT = 2 };
    if (record.kind == SPV_DEBUG(TypeVector))
        return spv_record_number(d->r, record, index);
    struct spv_record range = spv_record_of(d->r, spv_record_id(d->r, record, index));
    return range.kind == SUBRANGE ? spv_record_constant(d->r, range, SUBRANGE_COUNT)
                                  : spv_record_constant(d->r, record, index);
}

static struct type array_type(struct describer *d, struct spv_record record)
{
    struct type type = operand_type(d, record, 0);
    /* The translator follows the counts with lower bounds, which are zero. */
    for (uint32_t i = record.count < SPV_MAX_DEBUG_DEPTH ? record.count : 0;
         type.metadata && i-- > 1;) {
        uint64_t count = element_count(d, record, i);
        if (!count && i > 1)
            continue;
        LLVMMetadataRef range = LLVMDIBuilderGetOrCreateSubrange(d->builder, 0, (int64_t)count);
        type.bits *= count;
        type.metadata =
            LLVMDIBuilderCreateArrayType(d->builder, type.bits, 0, type.metadata, &range, 1);
    }
    return type;
}

/* Null for a member function, and for anything else that holds no data. */
static LLVMMetadataRef describe_member(struct describer *d, struct spv_record member)
{
    enum { STATIC_MEMBER = 1 << 9 };
    bool is_base = member.kind == SPV_DEBUG(TypeInheritance);
    if (!is_base && member.kind != SPV_DEBUG(TypeMember))
        return NULL;
    /* The non-semantic sets do not name the type that holds the member. */
    uint32_t offset = (is_base ? 2 : 6) - member.is_non_semantic;
    struct type type = operand_type(d, member, is_base ? offset - 1 : 1);
    if (!type.metadata || spv_record_number(d->r, member, offset + 2) & STATIC_MEMBER)
        return NULL;
    const char *name = is_base ? "" : spv_record_text(d->r, member, 0);
    return LLVMDIBuilderCreateMemberType(d->builder, NULL, name, strlen(name), NULL, 0, type.bits,
                                         0, spv_record_constant(d->r, member, offset),
                                         LLVMDIFlagZero, type.metadata);
}

static struct type composite_type(struct describer *d, struct spv_id *id, struct spv_record record)
{
    enum { SIZE = 7, MEMBERS = 9 };
    const char *name = spv_record_text(d->r, record, 0);
    uint64_t bits = spv_record_constant(d->r, record, SIZE);
    /* A member that points back to the type finds only its name. */
    *(struct type *)weft_map_get(&d->r->debug->types, id) =
        (struct type){LLVMDIBuilderCreateForwardDecl(d->builder, TAG_STRUCTURE, name, strlen(name),
                                                     NULL, NULL, 0, 0, bits, 0, "", 0),
                      bits};
    LLVMMetadataRef *members = WEFT_NEW(LLVMMetadataRef, record.count);
    unsigned count = 0;
    for (uint32_t i = MEMBERS; i < record.count; i++) {
        members[count] = describe_member(d, spv_record_of(d->r, spv_record_id(d->r, record, i)));
        count += members[count] != NULL;
    }
    return (struct type){LLVMDIBuilderCreateStructType(d->builder, NULL, name, strlen(name), NULL,
                                                       0, bits, 0, LLVMDIFlagZero, NULL, members,
                                                       count, 0, NULL, "", 0),
                         bits};
}

static struct type new_type(struct describer *d, struct spv_id *id, struct spv_record record)
{
    switch (record.kind) {
    case SPV_DEBUG(TypeBasic): return basic_type(d, record);
    case SPV_DEBUG(TypeArray):
    case SPV_DEBUG(TypeVector): return array_type(d, record);
    case SPV_DEBUG(TypeComposite): return composite_type(d, id, record);
    case SPV_DEBUG(TypeQualifier):
    case SPV_DEBUG(TypeTemplate): return operand_type(d, record, 0);
    case SPV_DEBUG(Typedef):
    case SPV_DEBUG(TypeEnum): return operand_type(d, record, 1);
    case SPV_DEBUG(TypePointer):
        return (struct type){LLVMDIBuilderCreatePointerType(
                                 d->builder, operand_type(d, record, 0).metadata, 64, 0, 0, "", 0),
                             64};
    default: return (struct type){0};
    }
}

static struct type describe_type(struct describer *d, struct spv_id *id)
{
    if (!id || d->depth == SPV_MAX_DEBUG_DEPTH)
        return (struct type){0};
    struct type *type = weft_map_get(&d->r->debug->types, id);
    if (!type) {
        type = WEFT_NEW(struct type, 1);
        weft_map_put(&d->r->debug->types, id, type);
        d->depth++;
        *type = new_type(d, id, spv_record_of(d->r, id));
        d->depth--;
    }
    return *type;
}

/* The variable or the parameter that is a declaration's storage, or null. */
static LLVMValueRef storage_of(const struct spv_reader *r, const struct spv_id *id)
{
    if (!id || id->function != r->function || !id->type || !id->value)
        return NULL;
    LLVMValueRef address = id->value;
    while (LLVMIsAAddrSpaceCastInst(address))
        address = LLVMGetOperand(address, 0);
    bool is_pointer = spv_is(LLVMTypeOf(address), LLVMPointerTypeKind);
    return LLVMIsAAllocaInst(address) || (LLVMIsAArgument(address) && is_pointer) ? address : NULL;
}

void spv_declare_debug_variable(struct spv_reader *r, struct spv_record declaration)
{
    enum { NAME, TYPE, SOURCE, LINE };
    struct spv_debug *debug = r->debug;
    struct spv_record record = spv_record_of(r, spv_record_id(r, declaration, 0));
    LLVMValueRef storage = storage_of(r, spv_record_id(r, declaration, 1));
    if (!(r->build->options.flags & WEFT_OPTION_DEBUG_INFO) || !storage || debug->inlined_at ||
        record.kind != SPV_DEBUG(LocalVariable))
        return;
    struct type type = operand_type(&(struct describer){r, debug->builder, 0}, record, TYPE);
    const char *name = spv_record_text(r, record, NAME);
    if (!type.metadata || !*name)
        return;
    unsigned line = spv_record_number(r, record, LINE);
    LLVMMetadataRef variable =
        LLVMDIBuilderCreateAutoVariable(debug->builder, debug->subprogram, name, strlen(name),
                                        spv_debug_file(r, spv_record_id(r, record, SOURCE)), line,
                                        type.metadata, false, LLVMDIFlagZero, 0);
    weft_list_add(&debug->variables, storage);
    weft_list_add(&debug->variables, variable);
}

void spv_place_debug_variables(struct spv_reader *r, LLVMValueRef before)
{
    struct spv_debug *debug = r->debug;
    if (!debug)
        return;
    for (size_t i = 0; i < debug->variables.count; i += 2) {
        LLVMMetadataRef variable = debug->variables.items[i + 1];
        LLVMDIBuilderInsertDeclareRecordBefore(
            debug->builder, debug->variables.items[i], variable,
            LLVMDIBuilderCreateExpression(debug->builder, NULL, 0),
            LLVMDIBuilderCreateDebugLocation(r->context, LLVMDIVariableGetLine(variable), 0,
                                             debug->subprogram, NULL),
            before);
    }
    debug->variables.count = 0;
}
