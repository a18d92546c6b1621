/* Builds the table that tells the runtime about a checked kernel (abi/sanitize.h). */
#ifndef WEFT_COMPILER_SANITIZE_TABLE_H
#define WEFT_COMPILER_SANITIZE_TABLE_H

#include "abi/sanitize.h"
#include "compiler/ir/build.h"

struct weft_table {
    struct weft_sanitizer_table head;
    struct weft_list sites, variables, lines;
    struct weft_list texts;
    uint32_t text_bytes;
    struct weft_map files; /* a file's description -> a place in it */
    unsigned origin_count;
};

uint32_t weft_table_text(struct weft_table *table, const char *text, size_t length);
/* All zero where the instruction or function has no source location. */
struct weft_place weft_place_of(struct weft_table *table, LLVMValueRef instruction);
struct weft_place weft_place_of_function(struct weft_table *table, LLVMValueRef function);

/* Each returns the new entry's index. */
uint32_t weft_add_site(struct weft_table *table, struct weft_site site);
uint32_t weft_add_variable(struct weft_table *table, struct weft_tracked_variable variable);

/* The label for what a declaration leaves unset. */
uint8_t weft_declaration_label(struct weft_table *table, LLVMValueRef instruction);

void weft_emit_table(struct weft_table *table, const struct weft_builder *b);

#endif
