#include "tools/run/timeline.h"

#include "tools/common/support.h"

#include <inttypes.h>
#include <json-c/json.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

/* The driver writes one event on each line. */
struct reader {
    FILE *file;
    char line[4096]; /* the event's object, without the comma */
    json_object *event;
    const char *category, *name;
    double milliseconds;
};

static struct reader open_events(const char *path)
{
    return (struct reader){.file = open_file(path, "r")};
}

static void close_events(struct reader *reader)
{
    json_object_put(reader->event);
    if (reader->file)
        fclose(reader->file);
}

/* Passes over a line that a full disk cut short. */
static bool next_event(struct reader *reader)
{
    while (reader->file && fgets(reader->line, sizeof reader->line, reader->file)) {
        char *comma = strstr(reader->line, ",\n");
        if (!comma)
            continue;
        *comma = '\0';
        json_object_put(reader->event);
        json_object *event = reader->event = json_tokener_parse(reader->line);
        reader->category = json_object_get_string(json_object_object_get(event, "cat"));
        reader->name = json_object_get_string(json_object_object_get(event, "name"));
        reader->milliseconds = json_object_get_double(json_object_object_get(event, "dur")) / 1000;
        if (reader->category && reader->name)
            return true;
    }
    return false;
}

static bool is_kind(const struct reader *reader, const char *category)
{
    return !strcmp(reader->category, category);
}

bool timeline_export(const char *path, FILE *out)
{
    struct reader reader = open_events(path);
    fputs("[", out);
    for (const char *separator = ""; next_event(&reader); separator = ",")
        fprintf(out, "%s\n%s", separator, reader.line);
    fputs("\n]\n", out);
    close_events(&reader);
    return !ferror(out);
}

bool timeline_append(const char *path, FILE *out)
{
    lock_file(out);
    if (fseek(out, 0, SEEK_END) != 0 || ftello(out) == 0)
        fputs("[\n", out);
    fflush(out);
    unlock_file(out);
    struct reader reader = open_events(path);
    while (next_event(&reader)) {
        fprintf(out, "%s,\n", reader.line);
        fflush(out); /* since other processes add whole lines meanwhile */
    }
    close_events(&reader);
    return !ferror(out);
}

bool timeline_has_launch(const char *path)
{
    struct reader reader = open_events(path);
    bool found = false;
    while (!found && next_event(&reader))
        found = is_kind(&reader, "kernel");
    close_events(&reader);
    return found;
}

struct total {
    uint64_t count;
    double milliseconds;
};

struct kernel_totals {
    char *name;
    struct total launches, compiles;
};

struct summary {
    void *by_name; /* a tsearch tree of `kernels` */
    struct kernel_totals **kernels;
    size_t count;
    struct total builds, transfers;
};

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const struct kernel_totals *)a)->name, ((const struct kernel_totals *)b)->name);
}

static int longest_first(const void *a, const void *b)
{
    const struct kernel_totals *first = *(void *const *)a, *second = *(void *const *)b;
    double excess = second->launches.milliseconds - first->launches.milliseconds;
    return excess != 0 ? (excess > 0) - (excess < 0) : compare_names(first, second);
}

static struct kernel_totals *kernel_named(struct summary *summary, const char *name)
{
    void **found =
        tfind(&(struct kernel_totals){.name = (char *)name}, &summary->by_name, compare_names);
    if (found)
        return *found;
    struct kernel_totals *kernel = need(calloc(1, sizeof *kernel));
    kernel->name = need(strdup(name));
    need(tsearch(kernel, &summary->by_name, compare_names));
    summary->kernels = need(reallocarray(summary->kernels, summary->count + 1, sizeof kernel));
    return summary->kernels[summary->count++] = kernel;
}

static struct total *total_for(struct summary *summary, struct reader *reader)
{
    if (is_kind(reader, "kernel"))
        return &kernel_named(summary, reader->name)->launches;
    if (is_kind(reader, "compile"))
        return &kernel_named(summary, reader->name)->compiles;
    if (is_kind(reader, "build"))
        return &summary->builds;
    return is_kind(reader, "transfer") ? &summary->transfers : NULL;
}

static void print_summary(const struct summary *summary, FILE *out)
{
    fprintf(out, "weft: summary\n%10s %12s %12s %12s  %s\n", "launches", "total ms", "mean ms",
            "compile ms", "kernel");
    for (size_t i = 0; i < summary->count; i++) {
        const struct kernel_totals *kernel = summary->kernels[i];
        const struct total *launches = &kernel->launches;
        if (launches->count)
            fprintf(out, "%10" PRIu64 " %12.3f %12.3f %12.3f  %s\n", launches->count,
                    launches->milliseconds, launches->milliseconds / (double)launches->count,
                    kernel->compiles.milliseconds, kernel->name);
    }
    fprintf(out, "program builds: %" PRIu64 " in %.3f ms\n", summary->builds.count,
            summary->builds.milliseconds);
    fprintf(out, "copies and fills: %" PRIu64 " in %.3f ms\n", summary->transfers.count,
            summary->transfers.milliseconds);
}

void timeline_summarise(const char *path, FILE *out)
{
    struct summary summary = {0};
    struct reader reader = open_events(path);
    while (next_event(&reader)) {
        struct total *total = total_for(&summary, &reader);
        if (total)
            *total = (struct total){total->count + 1, total->milliseconds + reader.milliseconds};
    }
    close_events(&reader);
    if (summary.count)
        qsort(summary.kernels, summary.count, sizeof *summary.kernels, longest_first);
    print_summary(&summary, out);
    for (size_t i = 0; i < summary.count; i++) {
        tdelete(summary.kernels[i], &summary.by_name, compare_names);
        free(summary.kernels[i]->name);
        free(summary.kernels[i]);
    }
    free(summary.kernels);
}
