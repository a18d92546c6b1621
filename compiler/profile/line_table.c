#include "abi/launch.h"
#include "compiler/backend/assembly.h"
#include "compiler/bridge/dwarf.h"
#include "compiler/ir/lines.h"
#include "compiler/profile/profile.h"

#include <stdlib.h>
#include <string.h>

static void add_file(void *table, const char *name, const char *source)
{
    struct weft_line_file file = {strdup(name), strdup(source)};
    if (!file.name || !file.source)
        abort();
    weft_text_append(&((struct weft_line_table *)table)->files, &file, sizeof file);
}

static void add_row(void *table, int64_t offset, uint32_t file, uint32_t line, uint32_t column)
{
    struct weft_line_row row = {offset, file, line, 0, column == WEFT_FALLBACK_COLUMN};
    weft_text_append(&((struct weft_line_table *)table)->rows, &row, sizeof row);
}

static bool has_same_code(struct weft_bytes a, struct weft_bytes b)
{
    a.data = weft_llvm_section_of(a.data, a.size, WEFT_ENTRY_SYMBOL, &a.size);
    b.data = weft_llvm_section_of(b.data, b.size, WEFT_ENTRY_SYMBOL, &b.size);
    return a.size && a.size == b.size && !memcmp(a.data, b.data, a.size);
}

struct weft_line_table weft_read_line_table(const struct weft_job *job,
                                            struct weft_bytes earlier_object)
{
    struct weft_line_table table = {0};
    struct weft_bytes object = {job->object.bytes, job->object.length};
    if (!has_same_code(object, earlier_object))
        return table;
    weft_llvm_read_lines(object.data, object.size, WEFT_ENTRY_SYMBOL,
                         &(struct weft_llvm_line_reader){&table, add_file, add_row});
    struct weft_line_row *rows = (struct weft_line_row *)table.rows.bytes;
    size_t count = table.rows.length / sizeof *rows;
    weft_count_spills(job->assembly.bytes ? job->assembly.bytes : "", rows, count);
    /* Code that LLVM has merged or moved has no line, and goes with what comes before it. */
    for (size_t i = 1; i < count; i++) {
        if (!rows[i].line) {
            rows[i].file = rows[i - 1].file;
            rows[i].line = rows[i - 1].line;
            rows[i].is_fallback = rows[i - 1].is_fallback;
        }
    }
    return table;
}

void weft_line_table_free(struct weft_line_table *table)
{
    const struct weft_line_file *files = (const struct weft_line_file *)table->files.bytes;
    for (size_t i = 0; i < table->files.length / sizeof *files; i++) {
        free((char *)files[i].name);
        free((char *)files[i].source);
    }
    weft_text_free(&table->files);
    weft_text_free(&table->rows);
}
