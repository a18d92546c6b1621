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

static void write_functions(FILE *out, const struct line *first, const struct line *end)
{
    size_t found = 0, hit = 0;
    for (const struct line *next; first < end; first = next) {
        next = end_of_line(first, end);
        for (const struct line *line = first; line < next; line++) {
            if (!starts_function(first, line))
                continue;
            unsigned long long count = total(first, next, line->function);
            fprintf(out, "FN:%lu,%s\nFNDA:%llu,%s\n", line->place.line, line->function, count,
                    line->function);
            found++;
            hit += count > 0;
        }
    }
    fprintf(out, "FNF:%zu\nFNH:%zu\n", found, hit);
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
        mkdir(folder, 0777);
        for (char *slash; (slash = strchr(name, '/'));)
            *slash = '_';
        path = format_text("%s/%s", folder, name);
        write_file(path, file->text, strlen(file->text));
        free(name);
        free(folder);
    }
    char *whole = realpath(path, NULL);
    free(whole ? path : NULL);
    path = whole ? whole : path;
    for (char *newline; (newline = strpbrk(path, "\r\n"));)
        *newline = '?';
    return path;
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
        char *name = path_of(first->place.file, path);
        fprintf(out, "TN:\nSF:%s\n", name);
        free(name);
        write_functions(out, first, end);
        write_lines(out, first, end);
        fputs("end_of_record\n", out);
    }
}
