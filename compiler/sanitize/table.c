#include "compiler/sanitize/table.h"

#include "compiler/support/text.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

/* Texts lie right behind the head, so their offsets are known at once. */
uint32_t weft_table_text(struct weft_table *table, const char *text, size_t length)
{
    length = length ? strnlen(text, length) : 0;
    if (!length)
        return 0;
    weft_list_add(&table->texts, memcpy(WEFT_NEW(char, length + 1), text, length));
    table->text_bytes += length + 1;
    return sizeof table->head + table->text_bytes - (length + 1);
}

static struct weft_place place_in(struct weft_table *table, LLVMMetadataRef scope, unsigned line,
                                  unsigned column)
{
    LLVMMetadataRef file = LLVMDIScopeGetFile(scope);
    if (!file || !line)
        return (struct weft_place){0};
    struct weft_place *start = weft_map_get(&table->files, file);
    if (!start) {
        start = WEFT_NEW(struct weft_place, 1);
        unsigned length;
        const char *text = LLVMDIFileGetFilename(file, &length);
        start->file = weft_table_text(table, text, length);
        text = LLVMDIFileGetSource(file, &length);
        start->source = weft_table_text(table, text, length);
        weft_map_put(&table->files, file, start);
    }
    return (struct weft_place){start->file, start->source, line, column};
}

struct weft_place weft_place_of(struct weft_table *table, LLVMValueRef instruction)
{
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
    if (!location)
        return (struct weft_place){0};
    return place_in(table, LLVMDILocationGetScope(location), LLVMDILocationGetLine(location),
                    LLVMDILocationGetColumn(location));
}

struct weft_place weft_place_of_function(struct weft_table *table, LLVMValueRef function)
{
    LLVMMetadataRef description = LLVMGetSubprogram(function);
    if (!description)
        return (struct weft_place){0};
    return place_in(table, description, LLVMDISubprogramGetLine(description), 0);
}

static uint32_t add_entry(struct weft_list *list, const void *entry, size_t size)
{
    weft_list_add(list, memcpy(weft_job_memory(size), entry, size));
    return list->count - 1;
}

uint32_t weft_add_site(struct weft_table *table, struct weft_site site)
{
    if (!site.place.line)
        site.place = table->head.kernel;
    return add_entry(&table->sites, &site, sizeof site);
}

uint32_t weft_add_variable(struct weft_table *table, struct weft_tracked_variable variable)
{
    return add_entry(&table->variables, &variable, sizeof variable);
}

uint8_t weft_declaration_label(struct weft_table *table, LLVMValueRef instruction)
{
    struct weft_place place = weft_place_of(table, instruction);
    unsigned origin = 1;
    while (origin <= table->origin_count &&
           memcmp(&table->head.origins[origin], &place, sizeof place) != 0)
        origin++;
    if (!place.line || origin == WEFT_FIRST_READ_ORIGIN)
        return WEFT_LABEL_UNSET;
    if (origin > table->origin_count)
        table->head.origins[++table->origin_count] = place;
    return WEFT_LABEL_UNSET | origin;
}

static struct weft_table_array append_array(struct weft_text *bytes, const struct weft_list *list,
                                            size_t entry_size)
{
    static const char padding[sizeof(uint64_t)];
    weft_text_append(bytes, padding, -bytes->length % sizeof padding);
    struct weft_table_array array = {bytes->length, list->count};
    for (size_t i = 0; i < list->count; i++)
        weft_text_append(bytes, list->items[i], entry_size);
    return array;
}

void weft_emit_table(struct weft_table *table, const struct weft_builder *b)
{
    struct weft_text bytes = {0};
    struct weft_sanitizer_table *head = &table->head;
    weft_text_append(&bytes, head, sizeof *head);
    for (size_t i = 0; i < table->texts.count; i++)
        weft_text_append(&bytes, table->texts.items[i], strlen(table->texts.items[i]) + 1);
    head->sites = append_array(&bytes, &table->sites, sizeof(struct weft_site));
    head->variables = append_array(&bytes, &table->variables, sizeof(struct weft_tracked_variable));
    head->lines = append_array(&bytes, &table->lines, sizeof(struct weft_covered_line));
    memcpy(bytes.bytes, head, sizeof *head);

    LLVMValueRef contents = LLVMConstStringInContext2(b->context, bytes.bytes, bytes.length, true);
    LLVMValueRef global =
        LLVMAddGlobal(b->module, LLVMTypeOf(contents), WEFT_SANITIZE_TABLE_SYMBOL);
    LLVMSetInitializer(global, contents);
    LLVMSetGlobalConstant(global, true);
    LLVMSetAlignment(global, sizeof(uint64_t));
    weft_text_free(&bytes);
}
