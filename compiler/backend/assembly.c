#include "compiler/backend/assembly.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct line {
    const char *start;
    size_t length; /* without the newline */
};

static bool next_line(const char **rest, struct line *line)
{
    *line = (struct line){*rest, strcspn(*rest, "\n")};
    *rest += line->length + ((*rest)[line->length] == '\n');
    return *rest > line->start;
}

static bool starts(struct line line, const char *prefix)
{
    return !strncmp(line.start, prefix, strlen(prefix));
}

static const char *find(struct line line, const char *text)
{
    return memmem(line.start, line.length, text, strlen(text));
}

/* Of ".loc FILE LINE COLUMN". */
static bool read_location(struct line line, unsigned long *file, unsigned long *number)
{
    if (!starts(line, "\t.loc\t"))
        return false;
    char *end;
    *file = strtoul(line.start + strlen("\t.loc\t"), &end, 10);
    *number = strtoul(end, NULL, 10);
    return true;
}

/* The directive's own comment starts with "NAME:LINE". */
static void print_location(struct line line, unsigned long number, struct weft_text *out)
{
    char ending[32];
    snprintf(ending, sizeof ending, ":%lu", number);
    const char *hash = find(line, " # "), *slashes = find(line, " // ");
    const char *name = hash && (!slashes || hash < slashes) ? hash + 3
                       : slashes                            ? slashes + 4
                                                            : NULL;
    const char *end = find(line, ending);
    if (name && end > name)
        weft_text_print(out, "# %.*s:%lu\n", (int)(end - name), name, number);
}

void weft_tidy_assembly(const char *assembly, struct weft_text *out)
{
    unsigned long file, number, last_file = 0, last_number = 0;
    bool is_in_debug_section = false;
    for (struct line line; next_line(&assembly, &line);) {
        if (starts(line, "\t.section\t") || starts(line, "\t.text"))
            is_in_debug_section = find(line, ".debug_");
        if (read_location(line, &file, &number)) {
            if (!number || (file == last_file && number == last_number))
                continue;
            print_location(line, number, out);
            last_file = file, last_number = number;
        } else if (!is_in_debug_section && !starts(line, "\t.file\t") && !starts(line, "\t.cfi_") &&
                   !(starts(line, ".Ltmp") && line.start[line.length - 1] == ':')) {
            weft_text_print(out, "%.*s\n", (int)line.length, line.start);
        }
    }
}

static bool is_spill(struct line line)
{
    const char *size = find(line, "-byte ");
    if (!size || !starts(line, "\t"))
        return false;
    struct line rest = {size, line.length - (size - line.start)};
    return find(rest, " Spill") || find(rest, " Reload");
}

/* Each .loc makes one row. */
void weft_count_spills(const char *assembly, struct weft_line_row *rows, size_t count)
{
    size_t seen = 0;
    bool matches = true;
    unsigned long file, number;
    for (struct line line; matches && next_line(&assembly, &line);) {
        if (read_location(line, &file, &number)) {
            matches = seen < count && rows[seen].line == number;
            seen++;
        } else if (seen && is_spill(line)) {
            rows[seen - 1].spills++;
        }
    }
    for (size_t i = 0; i < count && (!matches || seen < count); i++)
        rows[i].spills = 0;
}
