/* The findings in SARIF 2.1.0. */
#include "tools/check/check.h"
#include "tools/common/command.h"
#include "tools/common/support.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SNIPPET_BYTES = 1000 };

/* The length of the well-formed UTF-8 character of several bytes at `text`, or 0. */
static size_t character_bytes(const unsigned char *text, size_t left)
{
    size_t length = *text >= 0xf5   ? 0
                    : *text >= 0xf0 ? 4
                    : *text >= 0xe0 ? 3
                    : *text >= 0xc2 ? 2
                                    : 0;
    if (!length || length > left)
        return 0;
    unsigned char least = *text == 0xe0 ? 0xa0 : *text == 0xf0 ? 0x90 : 0x80;
    unsigned char most = *text == 0xed ? 0x9f : *text == 0xf4 ? 0x8f : 0xbf;
    for (size_t i = 1; i < length; i++, least = 0x80, most = 0xbf)
        if (text[i] < least || text[i] > most)
            return 0;
    return length;
}

static void write_text(FILE *out, const char *text, size_t length)
{
    const unsigned char *next = (const unsigned char *)text, *end = next + length;
    fputs("{\"text\": \"", out);
    while (next < end) {
        size_t bytes = character_bytes(next, end - next);
        if (bytes)
            fwrite(next, 1, bytes, out);
        else if (*next < ' ' || *next == '"' || *next == '\\' || *next >= 0x7f)
            fprintf(out, "\\u%04x", *next > 0x7f ? 0xfffd : *next);
        else
            fputc(*next, out);
        next += bytes ? bytes : 1;
    }
    fputs("\"}", out);
}

static void write_uri(FILE *out, const char *path)
{
    fputs(*path == '/' ? "\"file://" : "\"", out);
    for (const unsigned char *next = (const unsigned char *)path; *next; next++)
        fprintf(out, isalnum(*next) || strchr("/-._~", *next) ? "%c" : "%%%02X", *next);
    fputc('"', out);
}

static void write_location(FILE *out, struct place place)
{
    fputs("\"physicalLocation\": {\"artifactLocation\": {\"uri\": ", out);
    write_uri(out, place.file->name);
    fputc('}', out);
    if (place.line) {
        size_t length;
        const char *line = source_line(place, &length);
        unsigned long column = place.column;
        for (size_t i = 0; i + 1 < place.column && i < length; i++)
            column -= (line[i] & 0xc0) == 0x80;
        fprintf(out, ", \"region\": {\"startLine\": %lu", place.line);
        if (column)
            fprintf(out, ", \"startColumn\": %lu", column);
        if (line && length <= MOST_SNIPPET_BYTES) {
            fprintf(out, "}, \"contextRegion\": {\"startLine\": %lu, \"snippet\": ", place.line);
            write_text(out, line, length);
        }
        fputc('}', out);
    }
    fputc('}', out);
}

static const char *level_of(const struct kind *kind)
{
    return kind->is_error ? "error" : "warning";
}

static void write_message(FILE *out, const struct finding *finding)
{
    bool has_own_note = *finding->note && !finding->note_place.file;
    char *text = !*finding->kernel
                     ? format_text("%s", finding->message)
                     : format_text("%s, in kernel '%s'%s%s%s%s", finding->message, finding->kernel,
                                   *finding->item ? ", " : "", finding->item,
                                   has_own_note ? "; " : "", has_own_note ? finding->note : "");
    write_text(out, text, strlen(text));
    free(text);
}

static void write_result(FILE *out, const struct finding *finding, struct place otherwise)
{
    fprintf(out, "    {\"ruleId\": \"%s\", \"ruleIndex\": %td, \"level\": \"%s\", ",
            finding->kind->name, finding->kind - check_kinds, level_of(finding->kind));
    fprintf(out, "\"occurrenceCount\": %llu,\n     \"message\": ", finding->count);
    write_message(out, finding);
    fputs(",\n     \"locations\": [{", out);
    write_location(out, finding->place.file ? finding->place : otherwise);
    fputs("}]", out);
    if (finding->note_place.file) {
        fputs(",\n     \"relatedLocations\": [{\"id\": 1, ", out);
        write_location(out, finding->note_place);
        fputs(", \"message\": ", out);
        write_text(out, finding->note, strlen(finding->note));
        fputs("}]", out);
    }
    fputc('}', out);
}

void sarif_write(FILE *out, char *program)
{
    fputs(
        "{\"$schema\": \"https://json.schemastore.org/sarif-2.1.0.json\", \"version\": \"2.1.0\",\n"
        " \"runs\": [{\n"
        "  \"tool\": {\"driver\": {\"name\": \"weft check\", \"version\": \"" WEFT_VERSION
        "\", \"rules\": [",
        out);
    for (size_t i = 0; i < COUNT_OF(check_kinds); i++)
        fprintf(out,
                "%s\n    {\"id\": \"%s\", \"shortDescription\": {\"text\": \"%s\"}, "
                "\"defaultConfiguration\": {\"level\": \"%s\"}}",
                i ? "," : "", check_kinds[i].name, check_kinds[i].meaning,
                level_of(&check_kinds[i]));
    fputs("]}},\n  \"columnKind\": \"unicodeCodePoints\",\n  \"results\": [", out);
    const char *separator = "\n";
    for (const struct finding *finding = findings_first(); finding; finding = finding->next) {
        if (finding->is_suppressed)
            continue;
        fputs(separator, out);
        write_result(out, finding, (struct place){.file = &(struct source_file){.name = program}});
        separator = ",\n";
    }
    fputs("]}]}\n", out);
}
