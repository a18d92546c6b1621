/* What debug.c and debug_variables.c share. */
#ifndef WEFT_COMPILER_SPIRV_DEBUG_H
#define WEFT_COMPILER_SPIRV_DEBUG_H

#include "compiler/spirv/reader.h"

#include <llvm-c/DebugInfo.h>
#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

/* The sets of debug instructions number them alike. */
#define SPV_DEBUG(name) NonSemanticShaderDebugInfo100Debug##name

enum { SPV_MAX_DEBUG_DEPTH = 256 };

struct spv_debug {
    LLVMDIBuilderRef builder;
    LLVMMetadataRef no_file, function_type;

    /* Where the instructions that follow come from. */
    LLVMMetadataRef subprogram, file;
    unsigned line, column;
    struct spv_id *scope, *inlined_at;
    struct weft_map call_sites; /* the locations of this function's DebugInlinedAt */

    struct weft_map types;
    struct weft_list variables; /* of this function: each one's storage, then its description */
};

/* A debug instruction. It cannot affect results, so a bad operand reads as null, 0 or "". */
struct spv_record {
    uint32_t kind; /* DebugInfoNone for anything else */
    const uint32_t *operands;
    uint32_t count;
    bool is_non_semantic; /* its numbers are IDs of constants, and some operands differ */
};

struct spv_record spv_record_of(struct spv_reader *r, const struct spv_id *id);
struct spv_id *spv_record_id(const struct spv_reader *r, struct spv_record record, uint32_t index);
const char *spv_record_text(const struct spv_reader *r, struct spv_record record, uint32_t index);
uint64_t spv_record_constant(struct spv_reader *r, struct spv_record record, uint32_t index);
uint64_t spv_record_number(struct spv_reader *r, struct spv_record record, uint32_t index);
/* Of a DebugSource, or of a string. */
LLVMMetadataRef spv_debug_file(struct spv_reader *r, struct spv_id *source);

void spv_declare_debug_variable(struct spv_reader *r, struct spv_record declaration);

#endif
