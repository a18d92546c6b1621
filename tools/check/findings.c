/* Folds the findings of all processes, and prints each as a compiler would. */
#include "tools/check/check.h"
#include "tools/common/support.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

enum {
    KEY,
    KIND,
    KERNEL,
    PLACE,
    MESSAGE = PLACE + PLACE_FIELDS,
    ITEM,
    NOTE_PLACE,
    NOTE = NOTE_PLACE + PLACE_FIELDS
};
/* Of a long line, so many bytes are quoted on each side of the column. */
enum { QUOTED_BYTES = 100 };

struct alias {
    char *name; /* a key, or an identity */
    struct finding *finding;
};

static void *aliases;
static struct finding *first, **last_link = &first;

static int compare_aliases(const void *left, const void *right)
{
    return strcmp(((const struct alias *)left)->name, ((const struct alias *)right)->name);
}

static struct finding *find(const char *name)
{
    struct alias wanted = {.name = (char *)name};
    struct alias **node = (struct alias **)tfind(&wanted, &aliases, compare_aliases);
    return node ? (*node)->finding : NULL;
}

static void add_alias(const char *name, struct finding *finding)
{
    struct alias *alias = need(malloc(sizeof *alias));
    *alias = (struct alias){format_text("%s", name), finding};
    need(tsearch(alias, &aliases, compare_aliases));
}

/* The text is the application's, and must not steer the terminal. */
static void print_text(FILE *out, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        fputc(((unsigned char)text[i] < ' ' && text[i] != '\t') || text[i] == '\x7f' ? '?'
                                                                                     : text[i],
              out);
}

static void print_place(FILE *out, struct place place)
{
    if (!place.file) {
        fputs("weft", out);
        return;
    }
    print_text(out, place.file->name, strlen(place.file->name));
    if (place.line)
        fprintf(out, ":%lu", place.line);
    if (place.line && place.column)
        fprintf(out, ":%lu", place.column);
}

static void print_source(FILE *out, struct place place)
{
    size_t length;
    const char *line = source_line(place, &length);
    if (!line)
        return;
    size_t column = place.column && place.column <= length ? place.column - 1 : 0;
    size_t start = column > QUOTED_BYTES ? column - QUOTED_BYTES : 0;
    size_t end = length - column > QUOTED_BYTES ? column + QUOTED_BYTES : length;
    int margin = fprintf(out, "%5lu", place.line);
    fputs(" | ", out);
    print_text(out, line + start, end - start);
    fputc('\n', out);
    if (!place.column)
        return;
    fprintf(out, "%*s | ", margin, "");
    for (size_t i = start; i < column; i++)
        if ((line[i] & 0xc0) != 0x80) /* one space for a whole UTF-8 character */
            fputc(line[i] == '\t' ? '\t' : ' ', out);
    fputs("^\n", out);
}

/* In one write, so that the program's own output cannot get in between. */
static void print_finding(const struct finding *finding)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = need(open_memstream(&text, &size));
    print_place(out, finding->place);
    fputs(finding->kind->is_error ? ": error: " : ": warning: ", out);
    print_text(out, finding->message, strlen(finding->message));
    fprintf(out, " [%s]\n", finding->kind->name);
    print_source(out, finding->place);
    if (*finding->kernel)
        fprintf(out, "  in kernel '%s'%s%s\n", finding->kernel, *finding->item ? ", " : "",
                finding->item);
    if (*finding->note && finding->note_place.file) {
        print_place(out, finding->note_place);
        fprintf(out, ": note: %s\n", finding->note);
        print_source(out, finding->note_place);
    } else if (*finding->note) {
        fprintf(out, "  %s\n", finding->note);
    }
    fclose(out);
    fwrite(text, 1, size, stderr);
    free(text);
}

static char *place_text(struct place place)
{
    return format_text("%s:%lu:%lu", place.file ? place.file->name : "", place.line, place.column);
}

/* Programs that differ but come from one file have different keys for one fault. */
static char *identify(const struct finding *finding, const char *key)
{
    if (!finding->place.file)
        return format_text("%s %s", finding->kind->name, key);
    bool has_two = finding->kind == &check_kinds[WEFT_FINDING_RACE];
    char *one = place_text(finding->place);
    char *other = place_text(has_two ? finding->note_place : finding->place);
    bool swaps = strcmp(one, other) > 0;
    char *identity = format_text("%s %s %s %s", finding->kind->name, finding->kernel,
                                 swaps ? other : one, swaps ? one : other);
    free(one);
    free(other);
    return identity;
}

static struct finding *keep(const struct finding *read)
{
    struct finding *finding = *last_link = need(malloc(sizeof *finding));
    last_link = &finding->next;
    *finding = *read;
    finding->kernel = format_text("%s", read->kernel);
    finding->message = format_text("%s", read->message);
    finding->item = format_text("%s", read->item);
    finding->note = format_text("%s", read->note);
    finding->is_suppressed = suppressions_match(finding);
    if (!finding->is_suppressed)
        print_finding(finding);
    return finding;
}

void findings_add(char **fields)
{
    struct finding *finding = find(fields[KEY]);
    if (!finding) {
        struct finding read = {
            .kind = kind_named(fields[KIND]),
            .kernel = fields[KERNEL],
            .message = fields[MESSAGE],
            .item = fields[ITEM],
            .note = fields[NOTE],
            .place = read_place(fields + PLACE),
            .note_place = read_place(fields + NOTE_PLACE),
        };
        if (!read.kind)
            return;
        char *identity = identify(&read, fields[KEY]);
        if (!(finding = find(identity)))
            add_alias(identity, finding = keep(&read));
        add_alias(fields[KEY], finding);
        free(identity);
    }
    finding->count++;
}

void findings_repeat(const char *key, unsigned long long count)
{
    struct finding *finding = find(key);
    if (finding)
        finding->count += count;
}

const struct finding *findings_first(void)
{
    return first;
}

static void print_count(const struct finding *finding)
{
    fprintf(stderr, "%12llu  %s  ", finding->count, finding->kind->name);
    if (finding->place.file) {
        print_place(stderr, finding->place);
        fprintf(stderr, " in '%s'", finding->kernel);
    } else {
        print_text(stderr, finding->message, strnlen(finding->message, QUOTED_BYTES));
    }
    fputc('\n', stderr);
}

bool findings_summarise(void)
{
    size_t errors = 0, warnings = 0, suppressed = 0;
    bool has_repeats = false;
    for (const struct finding *finding = first; finding; finding = finding->next) {
        ++*(finding->is_suppressed ? &suppressed : finding->kind->is_error ? &errors : &warnings);
        if (finding->is_suppressed || finding->count < 2)
            continue;
        if (!has_repeats)
            fputs("weft check: times that repeated findings occurred:\n", stderr);
        has_repeats = true;
        print_count(finding);
    }
    fprintf(stderr, "weft check: %zu error%s, %zu warning%s", errors, errors == 1 ? "" : "s",
            warnings, warnings == 1 ? "" : "s");
    if (suppressed)
        fprintf(stderr, ", %zu suppressed", suppressed);
    fputc('\n', stderr);
    return errors;
}
