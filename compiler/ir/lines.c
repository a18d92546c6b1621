#include "compiler/ir/lines.h"

#include "compiler/ir/inspect.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

enum { DWARF_VERSION = 5 };

struct source_line {
    LLVMMetadataRef file;
    unsigned number;
};

static struct source_line *new_line(LLVMMetadataRef scope, unsigned number)
{
    struct source_line *line = WEFT_NEW(struct source_line, 1);
    *line = (struct source_line){LLVMDIScopeGetFile(scope), number};
    return line;
}

static struct source_line *line_of_user(const struct weft_map *lines, LLVMValueRef value)
{
    struct source_line *line = NULL;
    for (LLVMUseRef use = LLVMGetFirstUse(value); use && !line; use = LLVMGetNextUse(use))
        line = weft_map_get(lines, LLVMGetUser(use));
    return line;
}

static struct source_line *line_of_operand(const struct weft_map *lines, LLVMValueRef instruction)
{
    struct source_line *line = NULL;
    for (unsigned i = 0; i < weft_operand_count(instruction) && !line; i++)
        line = weft_map_get(lines, LLVMGetOperand(instruction, i));
    return line;
}

static void note_if_new(struct weft_map *lines, LLVMValueRef instruction, struct source_line *line)
{
    if (line && line->file && !weft_map_get(lines, instruction))
        weft_map_put(lines, instruction, line);
}

/* What the compiler adds has no line. It is mostly there for a user further on, such as an address
 * for a load; or else for an operand, such as a branch on a mask. */
static void note_lines(struct weft_map *lines, LLVMValueRef function)
{
    struct weft_list all = weft_instructions(function);
    for (size_t i = 0; i < all.count; i++) {
        LLVMMetadataRef location = LLVMInstructionGetDebugLoc(all.items[i]);
        if (location && LLVMDILocationGetLine(location))
            note_if_new(
                lines, all.items[i],
                new_line(LLVMDILocationGetScope(location), LLVMDILocationGetLine(location)));
    }
    /* Twice, since a user's block may be listed before its operand's. */
    for (int pass = 0; pass < 2; pass++)
        for (size_t i = all.count; i-- > 0;)
            note_if_new(lines, all.items[i], line_of_user(lines, all.items[i]));
    for (size_t i = 0; i < all.count; i++)
        note_if_new(lines, all.items[i], line_of_operand(lines, all.items[i]));
}

/* Those that can be reached without falling back. */
static struct weft_map find_main_blocks(LLVMValueRef function)
{
    struct weft_map found = {0};
    struct weft_list pending = {0};
    weft_list_add(&pending, LLVMGetEntryBasicBlock(function));
    while (pending.count) {
        LLVMBasicBlockRef block = pending.items[--pending.count];
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
        if (weft_is_tagged(branch, WEFT_FALLBACK_TAG) || !weft_map_mark(&found, block))
            continue;
        for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
            weft_list_add(&pending, LLVMGetSuccessor(branch, i));
    }
    return found;
}

static void restore_lines(LLVMDIBuilderRef builder, const struct weft_map *lines,
                          LLVMValueRef function, const struct source_line *heading)
{
    const char *name = weft_name(function);
    LLVMMetadataRef subprogram = LLVMDIBuilderCreateFunction(
        builder, heading->file, name, strlen(name), "", 0, heading->file, heading->number,
        LLVMDIBuilderCreateSubroutineType(builder, heading->file, NULL, 0, LLVMDIFlagZero), false,
        true, heading->number, LLVMDIFlagZero, true);
    LLVMSetSubprogram(function, subprogram);
    struct weft_map main_blocks = find_main_blocks(function);
    WEFT_EACH_BLOCK (block, function) {
        const struct source_line *line = heading;
        unsigned column = weft_map_get(&main_blocks, block) ? 0 : WEFT_FALLBACK_COLUMN;
        WEFT_EACH_INSTRUCTION (instruction, block) {
            const struct source_line *own = weft_map_get(lines, instruction);
            line = own ? own : line;
            LLVMMetadataRef scope =
                line->file == heading->file
                    ? subprogram
                    : LLVMDIBuilderCreateLexicalBlockFile(builder, subprogram, line->file, 0);
            LLVMInstructionSetDebugLoc(
                instruction, LLVMDIBuilderCreateDebugLocation(LLVMGetValueContext(function),
                                                              line->number, column, scope, NULL));
        }
    }
}

static void set_flag(LLVMModuleRef module, const char *name, unsigned value)
{
    LLVMTypeRef type = LLVMInt32TypeInContext(LLVMGetModuleContext(module));
    if (!LLVMGetModuleFlag(module, name, strlen(name)))
        LLVMAddModuleFlag(module, LLVMModuleFlagBehaviorWarning, name, strlen(name),
                          LLVMValueAsMetadata(LLVMConstInt(type, value, false)));
}

static LLVMDIBuilderRef begin_unit(LLVMModuleRef module, LLVMMetadataRef file)
{
    set_flag(module, "Debug Info Version", LLVMDebugMetadataVersion());
    set_flag(module, "Dwarf Version", DWARF_VERSION);
    LLVMDIBuilderRef builder = LLVMCreateDIBuilder(module);
    LLVMDIBuilderCreateCompileUnit(builder, LLVMDWARFSourceLanguageOpenCL, file, "", 0, true, "", 0,
                                   0, "", 0, LLVMDWARFEmissionLineTablesOnly, 0, false, false, "",
                                   0, "", 0);
    return builder;
}

static void end_unit(LLVMDIBuilderRef builder)
{
    LLVMDIBuilderFinalize(builder);
    LLVMDisposeDIBuilder(builder);
}

void weft_keep_empty_unit(LLVMModuleRef module, LLVMMetadataRef kernel)
{
    LLVMMetadataRef file = LLVMDIScopeGetFile(kernel);
    LLVMStripModuleDebugInfo(module);
    if (file)
        end_unit(begin_unit(module, file));
}

void weft_keep_only_lines(LLVMModuleRef module, LLVMMetadataRef kernel)
{
    struct weft_map lines = {0};
    const struct source_line *heading = new_line(kernel, LLVMDISubprogramGetLine(kernel));
    WEFT_EACH_FUNCTION (function, module)
        note_lines(&lines, function);
    LLVMStripModuleDebugInfo(module);
    if (!heading->file)
        return;
    LLVMDIBuilderRef builder = begin_unit(module, heading->file);
    WEFT_EACH_FUNCTION (function, module)
        if (!LLVMIsDeclaration(function))
            restore_lines(builder, &lines, function, heading);
    end_unit(builder);
}
