/* Folds the findings of all processes. */
#include "tools/check/check.h"
#include "tools/common/support.h"

#include <json-c/json.h>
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
    NOTE = NOTE_PLACE + PLACE_FIELDS,
    TEST,
    STACKS,
};
enum { QUOTED_BYTES = 100 }; /* of a message, in the summary */

struct alias {
    char *name; /* a key, or an identity */
    struct finding *finding;
};

static void *aliases;
static FILE *reports;
static bool has_error;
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

static void read_stacks(struct finding *finding, char **fields)
{
    for (size_t i = 0; i < WEFT_MOST_STACKS && fields[2 * i] && fields[2 * i + 1]; i++)
        finding->stacks[i] = stack_read(fields[2 * i], fields[2 * i + 1]);
    if (!finding->place.file)
        finding->place = stack_place(&finding->stacks[0]);
}

static void free_stacks(struct finding *finding)
{
    for (struct stack *stack = finding->stacks; stack < finding->stacks + WEFT_MOST_STACKS;
         stack++) {
        free(stack->caption);
        for (size_t i = 0; i < stack->count; i++) {
            free(stack->frames[i].function);
            free(stack->frames[i].object);
        }
    }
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
    has_error |= finding->kind->is_error && !finding->is_suppressed;
    return finding;
}

static void add_string(json_object *parent, const char *key, const char *bytes)
{
    char *text = valid_text(bytes, strlen(bytes));
    json_object_object_add(parent, key, need(json_object_new_string(text)));
    free(text);
}

static void report(const struct finding *finding, const char *test, bool is_first)
{
    char *text = finding_text(finding, test);
    if (is_first) /* in one write, so that the program's own output cannot get in between */
        fwrite(text, 1, strlen(text), stderr);
    json_object *line = need(json_object_new_object());
    add_string(line, "test", test);
    add_string(line, "kind", finding->kind->name);
    json_object_object_add(line, "error", need(json_object_new_boolean(finding->kind->is_error)));
    add_string(line, "text", text);
    fprintf(reports, "%s\n",
            (char *)need((void *)json_object_to_json_string_ext(line, JSON_C_TO_STRING_PLAIN)));
    fflush(reports);
    json_object_put(line);
    free(text);
}

void findings_set_up(FILE *file)
{
    reports = file;
}

void findings_add(char **fields)
{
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
    struct finding *known = find(fields[KEY]);
    bool is_new_key = !known;
    known = known ? known : find(identity);
    bool is_wanted = !known || (*fields[TEST] && !known->is_suppressed);
    if (is_wanted)
        read_stacks(&read, fields + STACKS);
    struct finding *finding = known ? known : keep(&read);
    if (!known)
        add_alias(identity, finding);
    if (is_new_key)
        add_alias(fields[KEY], finding);
    free(identity);
    finding->count++;
    if (is_wanted && !finding->is_suppressed)
        report(&read, fields[TEST], !known);
    if (known)
        free_stacks(&read);
}

void findings_add_crash(const char *signal)
{
    char *message =
        format_text("the program ended early (%s), so the rest of it is unchecked", signal);
    const struct finding *finding = keep(&(struct finding){
        .kind = &check_kinds[WEFT_FINDING_INCOMPLETE], "", message, "", "", .count = 1});
    if (!finding->is_suppressed)
        report(finding, "", true);
    free(message);
}

bool findings_have_error(void)
{
    return has_error;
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
        if (*finding->kernel)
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
