/* The findings in SARIF 2.1.0, with what GitHub's code scanning requires of it. */
#include "tools/check/check.h"
#include "tools/common/support.h"

#include <ctype.h>
#include <json-c/json.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_SNIPPET_BYTES = 1000, NOTE_ID = 1 };

static json_object *set(json_object *parent, const char *key, json_object *value)
{
    json_object_object_add(parent, key, need(value));
    return value;
}

static json_object *add_object(json_object *parent, const char *key)
{
    return set(parent, key, json_object_new_object());
}

static json_object *add_array(json_object *parent, const char *key)
{
    return set(parent, key, json_object_new_array());
}

static json_object *append_object(json_object *array)
{
    json_object *item = need(json_object_new_object());
    json_object_array_add(array, item);
    return item;
}

static void add_number(json_object *parent, const char *key, uint64_t number)
{
    set(parent, key, json_object_new_uint64(number));
}

static void add_string(json_object *parent, const char *key, const char *bytes)
{
    char *text = valid_text(bytes, strlen(bytes));
    set(parent, key, json_object_new_string(text));
    free(text);
}

static void add_text(json_object *parent, const char *key, const char *text)
{
    add_string(add_object(parent, key), "text", text);
}

/* The work tree that holds the working folder, or else that folder; with no closing slash. */
static char *find_root(void)
{
    char *folder = real_path(".");
    if (!folder)
        return format_text("%s", "");
    for (int length = (int)strlen(folder); length > 0; length--) {
        if (folder[length] && folder[length] != '/')
            continue;
        char *marker = format_text("%.*s/.git", length, folder);
        bool is_root = access(marker, F_OK) == 0;
        free(marker);
        if (is_root) {
            folder[length] = '\0';
            break;
        }
    }
    return folder;
}

/* Code scanning reads a relative path from the repository's root, and follows no link. */
static void add_uri(json_object *parent, const struct source_file *file, const char *root)
{
    char *whole = file->is_on_disk ? real_path(file->name) : NULL;
    const char *path = whole ? whole : file->name;
    if (!strncmp(path, root, strlen(root)) && path[strlen(root)] == '/')
        path += strlen(root) + 1;
    char *uri = need(malloc(strlen(path) * 3 + sizeof "file:///"));
    char *end = stpcpy(uri, !is_absolute(path) ? "" : *path == '/' ? "file://" : "file:///");
    for (const unsigned char *next = (const unsigned char *)path; *next; next++)
        end += sprintf(end, isalnum(*next) || strchr("/-._~", *next) ? "%c" : "%%%02X", *next);
    add_string(parent, "uri", uri);
    free(uri);
    free(whole);
}

/* From 1, of the character at a byte. */
static unsigned long column_at(const char *line, size_t offset)
{
    unsigned long column = 1;
    for (size_t i = 0; i < offset; i++)
        column += (line[i] & 0xc0) != 0x80;
    return column;
}

/* The region runs from the place to the end of its line. */
static void add_location(json_object *location, struct place place, const char *root)
{
    json_object *physical = add_object(location, "physicalLocation");
    add_uri(add_object(physical, "artifactLocation"), place.file, root);
    size_t length, offset = place.column ? place.column - 1 : 0;
    const char *line = source_line(place, &length);
    bool is_known = line && offset < length;
    json_object *region = add_object(physical, "region");
    add_number(region, "startLine", place.line ? place.line : 1);
    add_number(region, "startColumn", is_known ? column_at(line, offset) : offset + 1);
    add_number(region, "endLine", place.line ? place.line : 1);
    add_number(region, "endColumn", is_known ? column_at(line, length) : offset + 2);
    if (line && length <= MOST_SNIPPET_BYTES) {
        json_object *context = add_object(physical, "contextRegion");
        char *snippet = format_text("%.*s", (int)length, line);
        add_number(context, "startLine", place.line);
        add_text(context, "snippet", snippet);
        free(snippet);
    }
}

/* In a message, brackets make a link and braces a placeholder. */
static void print_literally(FILE *out, const char *text)
{
    for (; *text; text++) {
        if (strchr("[]\\{}", *text))
            fputc(strchr("{}", *text) ? *text : '\\', out);
        fputc(*text, out);
    }
}

/* A related location is shown only if the message links to it. */
static void add_message(json_object *result, const struct finding *finding)
{
    struct gathering gathering;
    FILE *out = start_gathering(&gathering);
    print_literally(out, finding->message);
    if (*finding->kernel)
        fprintf(out, ", in kernel '%s'", finding->kernel);
    fputs(*finding->item ? ", " : "", out);
    print_literally(out, finding->item);
    if (*finding->note) {
        fputs(finding->note_place.file ? "; [" : "; ", out);
        print_literally(out, finding->note);
        if (finding->note_place.file)
            fprintf(out, "](%d)", NOTE_ID);
    }
    char *text = finish_gathering(&gathering);
    add_text(result, "message", text);
    free(text);
}

static const char *level_of(const struct kind *kind)
{
    return kind->is_error ? "error" : "warning";
}

static void describe_finding(json_object *result, const struct finding *finding,
                             struct place otherwise, const char *root)
{
    add_string(result, "ruleId", finding->kind->name);
    add_number(result, "ruleIndex", finding->kind - check_kinds);
    add_string(result, "level", level_of(finding->kind));
    add_number(result, "occurrenceCount", finding->count);
    add_message(result, finding);
    add_location(append_object(add_array(result, "locations")),
                 finding->place.file ? finding->place : otherwise, root);
    if (finding->note_place.file) {
        json_object *related = append_object(add_array(result, "relatedLocations"));
        add_number(related, "id", NOTE_ID);
        add_location(related, finding->note_place, root);
        add_text(related, "message", finding->note);
    }
}

static void describe_kind(json_object *rule, const struct kind *kind)
{
    char *help = format_text("%s. 'weft check' on the same command shows the source and the "
                             "work-item. To accept a finding, list it for --suppressions.",
                             kind->meaning);
    *help = (char)toupper(*help);
    add_string(rule, "id", kind->name);
    add_text(rule, "shortDescription", kind->meaning);
    add_text(rule, "fullDescription", kind->meaning);
    add_text(rule, "help", help);
    add_string(add_object(rule, "defaultConfiguration"), "level", level_of(kind));
    free(help);
}

void sarif_write(FILE *out, char *program)
{
    json_object *log = need(json_object_new_object());
    add_string(log, "$schema", "https://json.schemastore.org/sarif-2.1.0.json");
    add_string(log, "version", "2.1.0");
    json_object *run = append_object(add_array(log, "runs"));
    json_object *driver = add_object(add_object(run, "tool"), "driver");
    add_string(driver, "name", "weft check");
    add_string(driver, "version", WEFT_VERSION);
    json_object *rules = add_array(driver, "rules");
    for (size_t i = 0; i < COUNT_OF(check_kinds); i++)
        describe_kind(append_object(rules), &check_kinds[i]);
    add_string(run, "columnKind", "unicodeCodePoints");

    char *root = find_root();
    struct source_file executable = {.name = program, .is_on_disk = file_name(program) != program};
    json_object *results = add_array(run, "results");
    for (const struct finding *finding = findings_first(); finding; finding = finding->next)
        if (!finding->is_suppressed)
            describe_finding(append_object(results), finding, (struct place){.file = &executable},
                             root);
    const int style = JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_NOSLASHESCAPE;
    fprintf(out, "%s\n", (char *)need((void *)json_object_to_json_string_ext(log, style)));
    json_object_put(log);
    free(root);
}
