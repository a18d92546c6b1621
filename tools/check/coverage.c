/* Line coverage as an lcov tracefile. Within one kernel a line counts as often as its busiest
 * block; kernels and programs add up. */
#include "tools/check/check.h"
#include "tools/common/support.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { COUNTERS, INDEX, PLACE, FUNCTION = PLACE + PLACE_FIELDS };
enum { MOST_COUNTER_BYTES = 1 << 30 };

struct line {
    struct place place;
    char *counters, *function;
    size_t index;
    unsigned long long count;
};

static struct line *lines;
static size_t line_count, line_room;

void coverage_add_line(char **fields)
{
    struct place place = read_place(fields + PLACE);
    if (!place.file)
        return;
    if (line_count == line_room)
        lines = need(reallocarray(lines, line_room = 2 * line_room + 64, sizeof *lines));
    bool is_same = line_count && !strcmp(lines[line_count - 1].counters, fields[COUNTERS]);
    lines[line_count] = (struct line){
        .place = place,
        .counters = is_same ? lines[line_count - 1].counters : format_text("%s", fields[COUNTERS]),
        .function = *fields[FUNCTION] ? format_text("%s", fields[FUNCTION]) : NULL,
        .index = strtoul(fields[INDEX], NULL, 10),
    };
    line_count++;
}

/* A kernel that never ran has no file. */
static void read_counts(const char *folder)
{
    char *counts = NULL;
    size_t size = 0;
    for (size_t i = 0; i < line_count; i++) {
        if (i == 0 || lines[i].counters != lines[i - 1].counters) {
            char *path = format_text("%s/%s", folder, lines[i].counters);
            free(counts);
            counts = read_file(path, MOST_COUNTER_BYTES, &size);
            free(path);
        }
        if (counts && lines[i].index < size / sizeof(uint64_t))
            memcpy(&lines[i].count, counts + lines[i].index * sizeof(uint64_t), sizeof(uint64_t));
    }
    free(counts);
}

static int compare_lines(const void *left, const void *right)
{
    const struct line *a = left, *b = right;
    if (a->place.file != b->place.file) {
        int order = strcmp(a->place.file->name, b->place.file->name);
        return order ? order : a->place.file < b->place.file ? -1 : 1;
    }
    if (a->place.line != b->place.line)
        return a->place.line < b->place.line ? -1 : 1;
    return strcmp(a->counters, b->counters);
}

static const struct line *end_of_line(const struct line *first, const struct line *end)
{
    const struct line *next = first;
    while (next < end && next->place.line == first->place.line)
        next++;
    return next;
}

/* Of the entries for one line; with `function`, only of those that start it. */
static unsigned long long total(const struct line *first, const struct line *end,
                                const char *function)
{
    unsigned long long sum = 0, most = 0;
    for (const struct line *line = first; line < end; line++) {
        bool counts = !function || (line->function && !strcmp(line->function, function));
        most = counts && line->count > most ? line->count : most;
        if (line + 1 == end || strcmp(line->counters, line[1].counters) != 0)
            sum += most, most = 0;
    }
    return sum;
}

static bool starts_function(const struct line *first, const struct line *line)
{
    for (; line->function && first < line; first++)
        if (first->function && !strcmp(first->function, line->function))
            return false;
    return line->function;
}

struct function {
    const char *name;
    unsigned long line;
    unsigned long long count;
};

/* lcov takes a function to last until the next one starts, and refuses one that never ran if a line
 * there did, as when #if gives one body two headings. So those are left out, last first. */
static size_t list_functions(const struct line *first, const struct line *end,
                             struct function *functions)
{
    size_t count = 0;
    bool has_run = false; /* a line from here to the next function that is listed */
    for (const struct line *start = end; end > first; end = start) {
        while (start > first && start[-1].place.line == end[-1].place.line)
            start--;
        has_run |= total(start, end, NULL) > 0;
        size_t before = count;
        bool is_entered = false;
        for (const struct line *line = end; line-- > start;) {
            if (!starts_function(start, line))
                continue;
            functions[count] = (struct function){line->function, line->place.line,
                                                 total(start, end, line->function)};
            is_entered |= functions[count++].count > 0;
        }
        count = has_run && !is_entered ? before : count;
        has_run &= count == before;
    }
    return count;
}

/* Names must differ within a file, so those in the branches of an #if get their lines. */
static void write_functions(FILE *out, const struct line *first, const struct line *end)
{
    struct function *functions = need(calloc(end - first, sizeof *functions));
    size_t count = list_functions(first, end, functions), hit = 0;
    for (size_t i = count; i-- > 0;) {
        const struct function *function = &functions[i];
        size_t namesakes = 0;
        for (size_t k = 0; k < count; k++)
            namesakes += !strcmp(functions[k].name, function->name);
        char *name = namesakes > 1 ? format_text("%s (line %lu)", function->name, function->line)
                                   : format_text("%s", function->name);
        fprintf(out, "FN:%lu,%s\nFNDA:%llu,%s\n", function->line, name, function->count, name);
        hit += function->count > 0;
        free(name);
    }
    fprintf(out, "FNF:%zu\nFNH:%zu\n", count, hit);
    free(functions);
}

static void write_lines(FILE *out, const struct line *first, const struct line *end)
{
    size_t found = 0, hit = 0;
    for (const struct line *next; first < end; first = next, found++) {
        next = end_of_line(first, end);
        unsigned long long count = total(first, next, NULL);
        fprintf(out, "DA:%lu,%llu\n", first->place.line, count);
        hit += count > 0;
    }
    fprintf(out, "LF:%zu\nLH:%zu\n", found, hit);
}

/* genhtml needs every file's text. */
static char *path_of(const struct source_file *file, const char *output)
{
    char *path = format_text("%s", file->name);
    struct stat status;
    if (!file->is_on_disk && file->text && stat(output, &status) == 0 && S_ISREG(status.st_mode)) {
        char *folder = format_text("%s.sources", output), *name = path;
        make_folder(folder);
        path = format_text("%s/%s", folder, make_plain_name(name));
        write_file(path, file->text, strlen(file->text));
        free(name);
        free(folder);
    }
    char *whole = real_path(path);
    free(whole ? path : NULL);
    path = whole ? whole : path;
    for (char *newline; (newline = strpbrk(path, "\r\n"));)
        *newline = '?';
    return path;
}

/* A #line may name a file or a line that does not exist, at which genhtml would stop. */
static void write_file_record(FILE *out, const char *path, const struct line *first,
                              const struct line *end)
{
    const struct source_file *file = first->place.file;
    unsigned long last_line = 0;
    for (const char *at = file->text; at && *at; at++)
        last_line += *at == '\n' || !at[1];
    if (end[-1].place.line > last_line)
        complain("the coverage leaves out lines of %s that cannot be found", file->name);
    while (end > first && end[-1].place.line > last_line)
        end--;
    if (end == first)
        return;
    char *name = path_of(file, path);
    fprintf(out, "TN:\nSF:%s\n", name);
    free(name);
    write_functions(out, first, end);
    write_lines(out, first, end);
    fputs("end_of_record\n", out);
}

void coverage_write(FILE *out, const char *path, const char *counters_folder)
{
    if (!line_count)
        return;
    read_counts(counters_folder);
    qsort(lines, line_count, sizeof *lines, compare_lines);
    for (const struct line *first = lines, *end = first; first < lines + line_count; first = end) {
        while (end < lines + line_count && end->place.file == first->place.file)
            end++;
        write_file_record(out, path, first, end);
    }
}
