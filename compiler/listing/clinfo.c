/* Finds a device and its limits in the lines of clinfo, or of AMD's program of the same name. */
#include "compiler/listing/labels.h"
#include "compiler/support/memory.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

enum { CPU = 1 << 1, GPU = 1 << 2, ACCELERATOR = 1 << 3, CUSTOM = 1 << 4 };
enum { MAX_FLAGS_BYTES = 512, MAX_NAME_BYTES = 128 };

static const struct weft_clinfo_row name_row = {.label = "Device Name", .key = "NAME"};
static const struct weft_clinfo_row board_row = {.label = "Device Board Name (AMD)",
                                                 .key = "BOARD_NAME_AMD"};

struct reader {
    struct weft_listing *listing;
    const char *text;
    const char *bad_line; /* the first whose value cannot be read; or null */
    bool is_in_floats;    /* under the heading for single precision */
    bool is_in_names;
    bool has_too_many_names;
    char last_word[MAX_NAME_BYTES]; /* of the line before, in a list of names */
};

static int line_length(const char *line)
{
    return (int)strcspn(line, "\n");
}

static const char *next_line(const char *line)
{
    line += line_length(line);
    return line + (*line == '\n');
}

static bool starts_with(const char *text, const char *prefix)
{
    return !strncasecmp(text, prefix, strlen(prefix));
}

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

/* What follows a label that starts the line; else null. */
static const char *after(const char *line, const char *label)
{
    /* Every line is held against every row, and the first letter settles nearly all of those. */
    if (!label || (*line | ' ') != (*label | ' ') || !starts_with(line, label))
        return NULL;
    line += strlen(label);
    line += *line == ':';
    return *line > ' ' ? NULL : line + (*line == ' ');
}

static bool is_keyed(const char *line)
{
    return *line == 'C' && !strncmp(line, "CL_DEVICE_", strlen("CL_DEVICE_"));
}

static const char *value_in(const char *line, const struct weft_clinfo_row *row)
{
    return is_keyed(line) ? after(line + strlen("CL_DEVICE_"), row->key) : after(line, row->label);
}

static bool mentions(const char *value, const char *word)
{
    for (; *value && *value != '\n'; value++)
        if (starts_with(value, word))
            return true;
    return false;
}

/* The first value of a field stands. */
static void note(struct weft_listing *listing, unsigned field, uint64_t value)
{
    if (!listing->fields[field].is_listed)
        listing->fields[field].value = value;
    listing->fields[field].is_listed = true;
}

/* Null unless it is a plain number: one with a unit or with its digits grouped would be misread. */
static const char *read_number(const char *text, uint64_t *number)
{
    char *end = NULL;
    errno = 0;
    *number = is_digit(*text) ? strtoull(text, &end, 10) : 0;
    if (!end || errno || !strchr(" \nx,", *end) || (*end == ',' && end[1] > ' ') ||
        (*end == ' ' && end[1] && strchr("kKMGT", end[1])))
        return NULL;
    return end;
}

/* A value that starts otherwise is a longer label's, or clinfo's note of a failed query. */
static bool read_numbers(struct weft_listing *listing, const struct weft_clinfo_row *row,
                         const char *value)
{
    if (!is_digit(value[*value == '-' || *value == '+']))
        return true;
    uint64_t number, sum = 0;
    for (unsigned i = 0; row->form == WEFT_FORM_SIZES ? is_digit(*value) : i <= row->further; i++) {
        if (!(value = read_number(value, &number)))
            return false;
        sum |= number;
        if (row->form == WEFT_FORM_NUMBERS)
            note(listing, row->first + i, number);
        value += strspn(value, " x,");
    }
    note(listing, row->first, sum);
    /* More digits, here or on the next line, are the rest of a number that was cut. */
    value += strspn(value, "\nx");
    return !is_digit(*value);
}

/* Some flags of --raw begin as its keys do. */
static bool starts_entry(const char *line)
{
    static const char *const flags[] = {"SVM_COARSE", "SVM_FINE", "SVM_ATOMICS",
                                        "PARTITION_EQUALLY", "PARTITION_BY"};
    for (size_t i = 0; is_keyed(line) && i < WEFT_COUNT(flags); i++)
        if (starts_with(line + strlen("CL_DEVICE_"), flags[i]))
            return false;
    return is_keyed(line) || !*line;
}

/* --raw has flags on one long line, so what a terminal has wrapped is joined again. */
static bool has_flag(const char *line, const char *value, const char *word)
{
    char flags[MAX_FLAGS_BYTES] = "";
    size_t used = 0;
    value += !is_keyed(line) && *value == '\n';
    do {
        used += snprintf(flags + used, sizeof flags - used, "%.*s", line_length(value), value);
        value = next_line(value);
    } while (is_keyed(line) && !starts_entry(value) && used < sizeof flags);
    return mentions(flags, word);
}

static void read_truth(struct weft_listing *listing, const struct weft_clinfo_row *row,
                       const char *value)
{
    static const char *const words[] = {"No",    "Yes",  "0",        "1",
                                        "false", "true", "CL_FALSE", "CL_TRUE"};
    for (size_t i = 0; i < WEFT_COUNT(words); i++)
        if (after(value, words[i]))
            note(listing, row->first, i % 2);
}

static unsigned type_in(const char *value)
{
    return mentions(value, "GPU")           ? GPU
           : mentions(value, "CPU")         ? CPU
           : mentions(value, "Custom")      ? CUSTOM
           : mentions(value, "Accelerator") ? ACCELERATOR
                                            : 0;
}

/* 0 if there is none. */
static unsigned version_in(const char *value)
{
    value = after(value, "OpenCL");
    if (!value || !is_digit(value[0]) || value[1] != '.' || !is_digit(value[2]))
        return 0;
    return (value[0] - '0') * 100U + (value[2] - '0') * 10U;
}

static bool read_value(struct reader *reader, const struct weft_clinfo_row *row, const char *line,
                       const char *value)
{
    struct weft_listing *listing = reader->listing;
    /* The line may have been wrapped just after the label. */
    value += *value == '\n' && row->form != WEFT_FORM_FLAG;
    switch (row->form) {
    case WEFT_FORM_NUMBERS:
    case WEFT_FORM_SIZES: return read_numbers(listing, row, value);
    case WEFT_FORM_FLOAT_TRUTH:
    case WEFT_FORM_TRUTH:
        if (row->form == WEFT_FORM_TRUTH || reader->is_in_floats)
            read_truth(listing, row, value);
        break;
    case WEFT_FORM_FLAG: note(listing, row->first, has_flag(line, value, row->word)); break;
    case WEFT_FORM_TYPE: note(listing, row->first, type_in(value)); return type_in(value);
    case WEFT_FORM_VERSION: note(listing, row->first, version_in(value)); return version_in(value);
    case WEFT_FORM_NAMES: reader->is_in_names = true; break;
    }
    return true;
}

static bool starts_name(const char *word)
{
    return !strncmp(word, "cl_", 3) || !strncmp(word, "cles_", 5) ||
           !strncmp(word, "__opencl_c_", 11);
}

static void add_name(struct reader *reader, const char *name)
{
    char *names = reader->listing->names;
    if (!starts_name(name) || reader->has_too_many_names ||
        weft_listing_names(reader->listing, name))
        return;
    size_t used = strlen(names), room = sizeof reader->listing->names - used;
    reader->has_too_many_names = (size_t)snprintf(names + used, room, " %s", name) >= room;
}

/* A terminal may have cut a name in two anywhere. So the words on either side of a line's end are
 * added both apart and joined: whichever is wrong is the name of nothing, unless the cut came just
 * before an underscore. */
static void read_names(struct reader *reader, const char *line)
{
    char word[MAX_NAME_BYTES], *last = reader->last_word;
    const char *next = next_line(line);
    for (const char *at = line; *at && *at != '\n';) {
        int length = (int)strspn(at, NAME_CHARACTERS);
        snprintf(word, sizeof word, "%.*s", length, at);
        bool is_joined = at == line && *last && length;
        size_t used = is_joined ? strlen(last) : 0;
        snprintf(last + used, MAX_NAME_BYTES - used, "%.*s", length, at);
        at += length;
        if (*at != '\n' || next[0] != '_' || next[1] == '_' || next[1] == '\n') {
            add_name(reader, word);
            add_name(reader, last);
        }
        if (*at && *at != '\n') {
            *last = '\0';
            at++;
        }
        if (is_joined && *at == '\n' && starts_name(word))
            snprintf(last, MAX_NAME_BYTES, "%s", word);
    }
}

/* AMD's program starts with the type, and gives the name near the end. */
static bool starts_device(const char *line)
{
    return value_in(line, &name_row) || starts_with(line, "Device Type: CL_DEVICE_TYPE_");
}

/* AMD's devices have two, such as "gfx906 (AMD Radeon VII)". */
static void read_device_name(struct weft_listing *listing, const char *line)
{
    const char *name = value_in(line, &name_row);
    name = name ? name : value_in(line, &board_row);
    name = name ? name : after(line, "Board name:");
    name = name ? name : after(line, "Name:");
    size_t used = strlen(listing->name);
    if (name && line_length(name))
        snprintf(listing->name + used, sizeof listing->name - used, used ? " (%.*s)" : "%.*s",
                 line_length(name), name);
}

static bool starts_devices(const char *line)
{
    return after(line, "Number of devices") || after(line, "#DEVICES");
}

/* The devices are named once more at the end, with no limits. */
static bool ends_devices(const char *line)
{
    return !*line || after(line, "NULL platform behavior");
}

static bool ends_device(const char *line)
{
    return ends_devices(line) || starts_device(line) || starts_devices(line) ||
           after(line, "Platform Name") || starts_with(line, "CL_PLATFORM_");
}

static void read_line(struct reader *reader, const char *line)
{
    read_device_name(reader->listing, line);
    const char *rest = line + strspn(line, NAME_CHARACTERS);
    if (*rest && starts_with(rest + 1, "precision"))
        reader->is_in_floats = starts_with(line, "Single");
    /* Labels start with a capital, and have a second word that is no name. */
    const char *second = line + strcspn(line, " \n");
    if (isupper(*line) && !(*second && starts_name(second + 1)))
        reader->is_in_names = false;
    reader->is_in_names &= !is_keyed(line);
    reader->is_in_names |= starts_name(line);
    for (const struct weft_clinfo_row *row = weft_clinfo_rows;
         row < weft_clinfo_rows + weft_clinfo_row_count; row++) {
        const char *value = value_in(line, row);
        if (value && !read_value(reader, row, line, value) && !reader->bad_line)
            reader->bad_line = line;
    }
    if (reader->is_in_names)
        read_names(reader, line);
    else
        *reader->last_word = '\0';
}

static void read_device(struct reader *reader, const char *start)
{
    *reader = (struct reader){.listing = reader->listing, .text = reader->text};
    memset(reader->listing, 0, sizeof *reader->listing);
    for (const char *line = start; line == start || !ends_device(line); line = next_line(line))
        read_line(reader, line);
}

/* The platforms are described apart from their lists of devices, in the same order. */
static void read_platform_version(const struct reader *reader, const char *device)
{
    unsigned platforms = 0;
    for (const char *line = reader->text; line < device; line = next_line(line))
        platforms += starts_devices(line);
    for (const char *line = reader->text; *line && platforms; line = next_line(line)) {
        const char *value = after(line, "Platform Version");
        value = value ? value : after(line, "CL_PLATFORM_VERSION");
        if (value && !--platforms)
            note(reader->listing, WEFT_LISTED_PLATFORM_VERSION,
                 version_in(value + (*value == '\n')));
    }
}

static bool finish(const struct reader *reader, const char *device, struct weft_text *fault)
{
    const struct weft_listing *listing = reader->listing;
    const char *lacking = strstr(listing->names, " cl_") ? NULL : "Device Extensions";
    for (const struct weft_clinfo_row *row = weft_clinfo_rows + WEFT_REQUIRED_CLINFO_ROWS;
         row-- > weft_clinfo_rows;)
        if (!listing->fields[row->first].value)
            lacking = row->label;
    if (reader->bad_line)
        weft_text_print(fault,
                        "the value in '%.*s' is not as clinfo prints it, or the line was wrapped; "
                        "save it with 'clinfo >FILE'",
                        line_length(reader->bad_line) < 200 ? line_length(reader->bad_line) : 200,
                        reader->bad_line);
    else if (lacking)
        weft_text_print(fault,
                        "it gives no '%s' for %s; save the whole output of clinfo, without -l",
                        lacking, listing->name);
    else if (reader->has_too_many_names)
        weft_text_print(fault, "the names of its extensions take over %zu bytes",
                        sizeof listing->names);
    else
        read_platform_version(reader, device);
    return !fault->length;
}

static bool is_chosen(const struct weft_listing *listing, unsigned number, const char *choice)
{
    if (!*choice)
        return listing->fields[WEFT_LISTED_TYPE].value == GPU;
    if (strlen(choice) <= 2 && !choice[strspn(choice, "0123456789")])
        return strtoul(choice, NULL, 10) == number;
    return strcasestr(listing->name, choice) != NULL;
}

static bool choose_device(struct reader *reader, const char *choice, struct weft_text *fault)
{
    const char *first = NULL;
    char seen[400] = "";
    unsigned count = 0;
    for (const char *line = reader->text; !ends_devices(line); line = next_line(line)) {
        if (!starts_device(line))
            continue;
        read_device(reader, line);
        /* A type that cannot be read may be that of the GPU that is wanted. */
        if (is_chosen(reader->listing, count, choice) ||
            (!*choice && reader->bad_line && !reader->listing->fields[WEFT_LISTED_TYPE].value))
            return finish(reader, line, fault);
        first = first ? first : line;
        snprintf(seen + strlen(seen), sizeof seen - strlen(seen), "%s%u: %.100s", count ? ", " : "",
                 count, reader->listing->name);
        count++;
    }
    if (first && !*choice) {
        read_device(reader, first);
        return finish(reader, first, fault);
    }
    if (first)
        weft_text_print(fault, "it has no device '%.60s', only %s", choice, seen);
    else
        weft_text_print(fault, "it names no device; it should be the output of clinfo, plain or "
                               "with --raw or --json, with nothing before each line");
    return false;
}

bool weft_read_listing(struct weft_bytes bytes, const char *choice, struct weft_listing *listing,
                       struct weft_text *fault)
{
    struct weft_text lines = {0};
    bool is_read =
        weft_listing_lines(bytes, &lines, fault) &&
        choose_device(&(struct reader){.listing = listing, .text = lines.bytes}, choice, fault);
    weft_text_free(&lines);
    return is_read;
}
