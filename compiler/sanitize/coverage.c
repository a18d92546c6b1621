/* Counts how often each block of the program's own code runs, and lists the lines in each. */
#include "compiler/bridge/module.h"
#include "compiler/frontend/load.h"
#include "compiler/program/values.h"
#include "compiler/sanitize/sanitizer.h"

#include <stdlib.h>
#include <string.h>

static void add_line(struct weft_table *table, struct weft_place place, uint32_t function)
{
    struct weft_covered_line *line = WEFT_NEW(struct weft_covered_line, 1);
    place.column = 0;
    *line = (struct weft_covered_line){place, table->head.counter_count, function};
    weft_list_add(&table->lines, line);
}

static uint32_t function_name(struct weft_table *table, LLVMValueRef function)
{
    const char *name = weft_name(function);
    if (weft_name_starts(function, WEFT_USER_PREFIX))
        name += strlen(WEFT_USER_PREFIX);
    if (!strncmp(name, WEFT_KERNEL_BODY_PREFIX, strlen(WEFT_KERNEL_BODY_PREFIX)))
        name += strlen(WEFT_KERNEL_BODY_PREFIX);
    char *plain = weft_demangle(name);
    uint32_t text = plain ? weft_table_text(table, plain, strlen(plain)) : 0;
    free(plain);
    return text;
}

/* Jumps that only join blocks and the ends of scopes lie on lines with no code of their own. */
static bool stands_for_code(LLVMValueRef instruction)
{
    if (LLVMIsABranchInst(instruction) && !LLVMIsConditional(instruction))
        return false;
    return !LLVMIsAPHINode(instruction) && !LLVMIsAReturnInst(instruction) &&
           !LLVMIsAUnreachableInst(instruction) && !weft_calls(instruction, "llvm.lifetime.");
}

static void count_block(struct weft_table *table, const struct weft_builder *b,
                        LLVMBasicBlockRef block)
{
    size_t lines_before = table->lines.count;
    LLVMValueRef function = LLVMGetBasicBlockParent(block);
    struct weft_place last = {0};
    if (block == LLVMGetEntryBasicBlock(function) &&
        (last = weft_place_of_function(table, function)).line)
        add_line(table, last, function_name(table, function));
    WEFT_EACH_INSTRUCTION (instruction, block) {
        struct weft_place place = weft_place_of(table, instruction);
        if (!place.line || !stands_for_code(instruction) ||
            (place.line == last.line && place.file == last.file))
            continue;
        add_line(table, last = place, 0);
    }
    if (table->lines.count == lines_before)
        return;
    weft_build_before(b, LLVMGetBasicBlockTerminator(block));
    WEFT_CALL_RUNTIME(b, NULL, count, weft_integer(b->i64, table->head.counter_count));
    table->head.counter_count++;
}

void weft_count_lines(struct weft_table *table, const struct weft_builder *b)
{
    WEFT_EACH_FUNCTION (function, b->module)
        WEFT_EACH_BLOCK (block, function)
            count_block(table, b, block);
}
