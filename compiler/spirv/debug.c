/* Source positions, from OpLine and from the OpenCL and non-semantic sets of debug instructions.
 *
 * LLVM is strict about scopes and SPIR-V is not, so the module's lexical blocks are not copied.
 * Each function gets a description of its own, and a position's scope is that, or the inlined
 * function's, with the position's file. */
#include "compiler/spirv/debug.h"

#include "compiler/program/label.h"

/* Operands of DebugFunction and of DebugLexicalBlock. */
enum { NAME, SOURCE = 2, LINE, FLAGS = 7, FUNCTION = 9 };
enum { BLOCK_SOURCE, DISCRIMINATOR_PARENT = 2, BLOCK_PARENT };

static const char *set_name(const struct spv_reader *r, const struct spv_instruction *in)
{
    const struct spv_id *set = spv_is_extended(in) && in->count >= 2 && in->operands[0] < r->bound
                                   ? r->ids[in->operands[0]]
                                   : NULL;
    return set && set->opcode == SpvOpExtInstImport && set->name ? set->name : "";
}

static bool starts(const char *text, const char *start)
{
    return !strncmp(text, start, strlen(start));
}

static bool is_debug_set(const char *name)
{
    return !strcmp(name, "OpenCL.DebugInfo.100") || !strcmp(name, "SPIRV.debug") ||
           starts(name, "NonSemantic.Shader.DebugInfo.");
}

static struct spv_record record_in(const struct spv_reader *r, const struct spv_instruction *in)
{
    const char *set = set_name(r, in);
    if (!is_debug_set(set))
        return (struct spv_record){0};
    return (struct spv_record){in->operands[1], in->operands + 2, in->count - 2,
                               starts(set, "NonSemantic.")};
}

struct spv_record spv_record_of(struct spv_reader *r, const struct spv_id *id)
{
    if (!id || !id->position)
        return (struct spv_record){0};
    struct spv_instruction in = spv_definition(r, id);
    return record_in(r, &in);
}

struct spv_id *spv_record_id(const struct spv_reader *r, struct spv_record record, uint32_t index)
{
    return index < record.count && record.operands[index] < r->bound
               ? r->ids[record.operands[index]]
               : NULL;
}

const char *spv_record_text(const struct spv_reader *r, struct spv_record record, uint32_t index)
{
    const struct spv_id *id = spv_record_id(r, record, index);
    return id && id->opcode == SpvOpString && id->name ? id->name : "";
}

uint64_t spv_record_constant(struct spv_reader *r, struct spv_record record, uint32_t index)
{
    const struct spv_id *id = spv_record_id(r, record, index);
    if (!id || id->opcode != SpvOpConstant)
        return 0;
    struct spv_instruction in = spv_definition(r, id);
    return in.count ? in.operands[0] : 0;
}

uint64_t spv_record_number(struct spv_reader *r, struct spv_record record, uint32_t index)
{
    if (record.is_non_semantic)
        return spv_record_constant(r, record, index);
    return index < record.count ? record.operands[index] : 0;
}

void spv_note_debug_instruction(struct spv_reader *r, const struct spv_instruction *in)
{
    struct spv_record record = record_in(r, in);
    r->has_lines |= in->opcode == SpvOpLine || record.kind;
    r->is_optimised |=
        record.kind == SPV_DEBUG(Function) &&
        spv_record_number(r, record, FLAGS) & NonSemanticShaderDebugInfo100FlagIsOptimized;
    if (record.kind == SPV_DEBUG(Function) && !record.is_non_semantic && record.count > FUNCTION)
        spv_id(r, in, 2 + FUNCTION)->description = in->result;
    else if (record.kind == SPV_DEBUG(FunctionDefinition))
        spv_id(r, in, 3)->description = spv_id(r, in, 2);
}

LLVMMetadataRef spv_debug_file(struct spv_reader *r, struct spv_id *source)
{
    struct spv_record record = spv_record_of(r, source);
    if (record.kind == SPV_DEBUG(Source))
        source = spv_record_id(r, record, 0);
    if (!source || source->opcode != SpvOpString || !source->name)
        return r->debug->no_file;
    if (!source->metadata)
        source->metadata =
            LLVMDIBuilderCreateFile(r->debug->builder, source->name, strlen(source->name), "", 0);
    return source->metadata;
}

static void add_module_flag(struct spv_reader *r, const char *name, unsigned value)
{
    LLVMAddModuleFlag(r->module, LLVMModuleFlagBehaviorWarning, name, strlen(name),
                      LLVMValueAsMetadata(spv_integer(r->i32, value)));
}

/* DPC++ passes on the -g of `-O2 -g`. Such a module has lost its variables, and is meant to be
 * fast. */
static void ignore_g_if_optimised(const struct spv_reader *r)
{
    if (!r->is_optimised || r->build->options.flags & WEFT_OPTION_NO_OPTIMISING)
        return;
    r->build->options.flags &= ~WEFT_OPTION_DEBUG_INFO;
    r->build->binary.flags &= ~WEFT_BINARY_DEBUG_INFO;
}

void spv_begin_debug_info(struct spv_reader *r)
{
    static const char no_file[] = "<SPIR-V>";
    if (!r->has_lines)
        return;
    ignore_g_if_optimised(r);
    struct spv_debug *debug = r->debug = WEFT_NEW(struct spv_debug, 1);
    debug->builder = LLVMCreateDIBuilder(r->module);
    debug->no_file = LLVMDIBuilderCreateFile(debug->builder, no_file, strlen(no_file), "", 0);
    bool has_variables = r->build->options.flags & WEFT_OPTION_DEBUG_INFO;
    LLVMDIBuilderCreateCompileUnit(
        debug->builder, LLVMDWARFSourceLanguageC_plus_plus_14, debug->no_file, "", 0, true, "", 0,
        0, "", 0, has_variables ? LLVMDWARFEmissionFull : LLVMDWARFEmissionLineTablesOnly, 0, false,
        false, "", 0, "", 0);
    debug->function_type =
        LLVMDIBuilderCreateSubroutineType(debug->builder, debug->no_file, NULL, 0, LLVMDIFlagZero);
    add_module_flag(r, "Dwarf Version", 5);
    add_module_flag(r, "Debug Info Version", LLVMDebugMetadataVersion());
}

void spv_end_debug_info(struct spv_reader *r)
{
    if (!r->debug)
        return;
    LLVMDIBuilderFinalize(r->debug->builder);
    LLVMDisposeDIBuilder(r->debug->builder);
    r->debug = NULL;
}

static LLVMMetadataRef new_subprogram(struct spv_reader *r, const char *name, LLVMMetadataRef file,
                                      unsigned line)
{
    name = weft_short_name(&r->build->pool, name);
    return LLVMDIBuilderCreateFunction(r->debug->builder, file, name, strlen(name), "", 0, file,
                                       line, r->debug->function_type, false, true, line,
                                       LLVMDIFlagZero, true);
}

static LLVMMetadataRef described_subprogram(struct spv_reader *r, struct spv_record record)
{
    return new_subprogram(r, spv_record_text(r, record, NAME),
                          spv_debug_file(r, spv_record_id(r, record, SOURCE)),
                          spv_record_number(r, record, LINE));
}

/* A function that has no DebugFunction starts at its first OpLine. */
static LLVMMetadataRef describe(struct spv_reader *r, LLVMValueRef function, struct spv_id *id)
{
    struct spv_record record = spv_record_of(r, id->description);
    LLVMMetadataRef subprogram;
    if (record.kind == SPV_DEBUG(Function)) {
        subprogram = described_subprogram(r, record);
    } else {
        struct spv_instruction in = spv_definition(r, id);
        while (in.opcode != SpvOpLine && in.opcode != SpvOpFunctionEnd)
            in = spv_decode(r, in.next);
        bool has_line = in.opcode == SpvOpLine;
        subprogram = new_subprogram(r, id->name ? id->name : weft_name(function),
                                    spv_debug_file(r, has_line ? spv_id(r, &in, 0) : NULL),
                                    has_line ? spv_word(r, &in, 1) : 0);
    }
    LLVMSetSubprogram(function, subprogram);
    return subprogram;
}

void spv_describe_function(struct spv_reader *r, struct spv_id *id)
{
    if (!r->debug)
        return;
    r->debug->subprogram = describe(r, id->value, id);
    r->debug->call_sites = (struct weft_map){0};
}

LLVMMetadataRef spv_describe_wrapper(struct spv_reader *r, LLVMValueRef wrapper,
                                     struct spv_id *body)
{
    if (!r->debug)
        return NULL;
    return LLVMDIBuilderCreateDebugLocation(r->context, 0, 0, describe(r, wrapper, body), NULL);
}

static LLVMMetadataRef file_of_scope(struct spv_reader *r, const struct spv_id *scope)
{
    struct spv_record record = spv_record_of(r, scope);
    return spv_debug_file(
        r, spv_record_id(r, record, record.kind == SPV_DEBUG(Function) ? SOURCE : BLOCK_SOURCE));
}

/* Null if the scope is in no function. */
static LLVMMetadataRef inlined_function(struct spv_reader *r, struct spv_id *scope)
{
    for (int depth = 0; depth < SPV_MAX_DEBUG_DEPTH; depth++) {
        struct spv_record record = spv_record_of(r, scope);
        if (record.kind == SPV_DEBUG(Function))
            return scope->metadata ? scope->metadata
                                   : (scope->metadata = described_subprogram(r, record));
        if (!record.kind)
            break;
        scope = spv_record_id(r, record,
                              record.kind == SPV_DEBUG(LexicalBlock) ? BLOCK_PARENT
                                                                     : DISCRIMINATOR_PARENT);
    }
    return NULL;
}

static LLVMMetadataRef location(struct spv_reader *r, LLVMMetadataRef file, unsigned line,
                                unsigned column, struct spv_id *scope, LLVMMetadataRef call_site)
{
    LLVMMetadataRef function = call_site ? inlined_function(r, scope) : NULL;
    LLVMMetadataRef within = function ? function : r->debug->subprogram;
    if (file && file != LLVMDIScopeGetFile(within))
        within = LLVMDIBuilderCreateLexicalBlockFile(r->debug->builder, within, file, 0);
    return LLVMDIBuilderCreateDebugLocation(r->context, line, column, within,
                                            function ? call_site : NULL);
}

static LLVMMetadataRef call_site(struct spv_reader *r, struct spv_id *id, int depth)
{
    struct spv_record record = spv_record_of(r, id);
    if (record.kind != SPV_DEBUG(InlinedAt) || depth == SPV_MAX_DEBUG_DEPTH)
        return NULL;
    LLVMMetadataRef site = weft_map_get(&r->debug->call_sites, id);
    if (site)
        return site;
    /* Version 200 has a column after the line. */
    const struct spv_id *second = spv_record_id(r, record, 1);
    uint32_t has_column = second && second->opcode == SpvOpConstant;
    struct spv_id *scope = spv_record_id(r, record, 1 + has_column);
    site = location(r, file_of_scope(r, scope), spv_record_number(r, record, 0),
                    spv_record_constant(r, record, 1), scope,
                    call_site(r, spv_record_id(r, record, 2 + has_column), depth + 1));
    weft_map_put(&r->debug->call_sites, id, site);
    return site;
}

static bool is_in_library(LLVMMetadataRef place)
{
    static const char *const folders[] = {"/include/sycl/", "/include/c++/", "/include/hip/",
                                          "/include/AdaptiveCpp/"};
    unsigned length;
    const char *name =
        LLVMDIFileGetFilename(LLVMDIScopeGetFile(LLVMDILocationGetScope(place)), &length);
    for (size_t i = 0; i < WEFT_COUNT(folders) && length; i++)
        if (memmem(name, length, folders[i], strlen(folders[i])))
            return true;
    return false;
}

/* What was inlined from the language's headers counts towards the line that calls it, as a built-in
 * function does. */
static LLVMMetadataRef outside_library(LLVMMetadataRef place)
{
    for (LLVMMetadataRef caller = place; caller; caller = LLVMDILocationGetInlinedAt(caller))
        if (!is_in_library(caller))
            return caller;
    return place;
}

/* LLVM wants a location on every call, so line 0 stands for none. */
static void update_location(struct spv_reader *r)
{
    struct spv_debug *debug = r->debug;
    LLVMMetadataRef place = location(r, debug->file, debug->line, debug->column, debug->scope,
                                     call_site(r, debug->inlined_at, 0));
    bool has_variables = r->build->options.flags & WEFT_OPTION_DEBUG_INFO;
    LLVMSetCurrentDebugLocation2(r->body, has_variables ? place : outside_library(place));
}

static void set_line(struct spv_reader *r, struct spv_id *source, unsigned line, unsigned column)
{
    r->debug->file = source ? spv_debug_file(r, source) : NULL;
    r->debug->line = line;
    r->debug->column = column;
    update_location(r);
}

void spv_forget_location(struct spv_reader *r)
{
    if (!r->debug)
        return;
    r->debug->scope = r->debug->inlined_at = NULL;
    set_line(r, NULL, 0, 0);
}

static void follow_record(struct spv_reader *r, struct spv_record record)
{
    switch (record.kind) {
    case SPV_DEBUG(Line):
        set_line(r, spv_record_id(r, record, 0), spv_record_number(r, record, 1),
                 spv_record_number(r, record, 3));
        break;
    case SPV_DEBUG(NoLine): set_line(r, NULL, 0, 0); break;
    case SPV_DEBUG(Scope):
    case SPV_DEBUG(NoScope):
        r->debug->scope = spv_record_id(r, record, 0);
        r->debug->inlined_at = spv_record_id(r, record, 1);
        update_location(r);
        break;
    case SPV_DEBUG(Declare): spv_declare_debug_variable(r, record); break;
    default: break;
    }
}

bool spv_follow_debug_instruction(struct spv_reader *r, const struct spv_instruction *in)
{
    if (in->opcode == SpvOpLine) {
        set_line(r, spv_id(r, in, 0), spv_word(r, in, 1), spv_word(r, in, 2));
        return true;
    }
    if (in->opcode == SpvOpNoLine) {
        if (r->debug)
            set_line(r, NULL, 0, 0);
        return true;
    }
    const char *set = set_name(r, in);
    if (r->debug)
        follow_record(r, record_in(r, in));
    return is_debug_set(set) || starts(set, "NonSemantic.") || !strcmp(set, "DebugInfo");
}
