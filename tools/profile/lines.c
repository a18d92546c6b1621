/* Gives a variant's samples to source lines. The compiler makes the same code again, this time with
 * a line table, and its report says why a line may be slow. */
#include "abi/binary.h"
#include "abi/check.h"
#include "abi/profile.h"
#include "tools/common/driver.h"
#include "tools/profile/profile.h"

#include <search.h>
#include <string.h>

/* Compiling takes time, so a variant with less of the profile than this gets no lines. */
#define LEAST_VARIANT_PERCENT 0.5
#define LEAST_REMARK_PERCENT 10

static void *known_lines; /* a tsearch tree */

/* A line of the program as the compiler numbers it, in one variant. */
struct tally {
    uint32_t number, file;
    uint64_t cpu_ns, spilling_ns, fallback_ns;
    struct line *line;
};

struct attribution {
    struct profile *profile;
    struct variant *variant;
    struct weft_binary binary;
    struct weft_reply reply;
    struct tally *tallies; /* by number and file */
    size_t tally_count;
};

bool remark_matters(const struct line *line, const struct remark *remark)
{
    return remark->cpu_ns * 100 >= line->cpu_ns * LEAST_REMARK_PERCENT;
}

static void add_remark(struct line *line, const char *text, uint64_t cpu_ns)
{
    for (size_t i = 0; i < line->remarks.count; i++) {
        struct remark *remark = line->remarks.items[i];
        if (!strcmp(remark->text, text)) {
            remark->cpu_ns += cpu_ns;
            return;
        }
    }
    struct remark *remark = need(malloc(sizeof *remark));
    *remark = (struct remark){need(strdup(text)), cpu_ns};
    list_add(&line->remarks, remark);
}

static int compare_lines(const void *left, const void *right)
{
    const struct line *a = left, *b = right;
    if (a->kernel != b->kernel)
        return larger_first(b->kernel->rank, a->kernel->rank);
    int order = strcmp(a->place.file->name, b->place.file->name);
    return order ? order : larger_first(b->place.line, a->place.line);
}

static struct line *line_at(const struct attribution *work, struct place place)
{
    struct line wanted = {.kernel = work->variant->kernel, .place = place};
    void **found = (void **)tfind(&wanted, &known_lines, compare_lines);
    if (found)
        return *found;
    struct line *line = need(malloc(sizeof *line));
    *line = wanted;
    need(tsearch(line, &known_lines, compare_lines));
    list_add(&line->kernel->lines, line);
    list_add(&work->profile->lines, line);
    return line;
}

/* The first two of read_place's fields: a file's name, and that of a copy of its text. */
struct origin {
    char *name, *copy;
};

static char *save_copy(const char *folder, struct weft_bytes text)
{
    if (!text.size)
        return format_text("%s", "");
    /* As under weft check, so that both give one name to a program from no file. */
    uint64_t key;
    memcpy(&key, weft_hash_of(text.data, text.size).bytes, sizeof key);
    char *name = format_text(WEFT_PROFILE_FILE, key);
    char *path = format_text("%s/%s", folder, name);
    write_file(path, text.data, text.size);
    free(path);
    return name;
}

static struct origin find_origin(const struct attribution *work, const struct weft_line_file *file)
{
    struct weft_bytes text = {file->source, strlen(file->source)};
    if (!*file->name || !strcmp(basename(file->name), WEFT_MAIN_SOURCE))
        return (struct origin){format_text(WEFT_MAIN_SOURCE),
                               save_copy(work->profile->folder,
                                         work->binary.source.size ? work->binary.source : text)};
    char *path = format_text("%s/%s", *file->name == '/' ? "" : work->variant->request.directory,
                             file->name);
    char *real = realpath(path, NULL);
    free(path);
    return (struct origin){real ? real : format_text("%s", file->name),
                           save_copy(work->profile->folder, text)};
}

static int compare_tallies(const void *left, const void *right)
{
    const struct tally *a = left, *b = right;
    return a->number != b->number ? larger_first(b->number, a->number)
                                  : larger_first(b->file, a->file);
}

/* The last row that starts at or before the offset, or else the first. */
static size_t row_at(const struct weft_line_row *rows, size_t count, int64_t offset)
{
    size_t low = 0;
    for (size_t high = count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        *(rows[middle].offset <= offset ? &low : &high) = middle;
    }
    return low;
}

static void tally_samples(struct attribution *work, const struct weft_line_row *rows, size_t count)
{
    struct tally *tallies = work->tallies = need(calloc(count, sizeof *tallies));
    for (size_t i = 0; i < count; i++)
        tallies[i] = (struct tally){.number = rows[i].line, .file = rows[i].file};
    for (size_t i = 0; i < work->variant->samples.count; i++) {
        const struct sample *sample = work->variant->samples.items[i];
        /* A CPU lets a slow instruction finish before it takes the interrupt. */
        size_t row = row_at(rows, count, sample->offset - 1);
        tallies[row].cpu_ns += sample->cpu_ns;
        tallies[row].spilling_ns += rows[row].spills ? sample->cpu_ns : 0;
        tallies[row].fallback_ns += rows[row].is_fallback ? sample->cpu_ns : 0;
    }
    qsort(tallies, count, sizeof *tallies, compare_tallies);
    for (size_t i = 0; i < count; i++) {
        struct tally *last = work->tally_count ? &tallies[work->tally_count - 1] : NULL;
        if (last && !compare_tallies(last, &tallies[i])) {
            last->cpu_ns += tallies[i].cpu_ns;
            last->spilling_ns += tallies[i].spilling_ns;
            last->fallback_ns += tallies[i].fallback_ns;
        } else if (tallies[i].number && tallies[i].file < work->reply.file_count) {
            tallies[work->tally_count++] = tallies[i];
        }
    }
}

static void add_to_lines(const struct attribution *work)
{
    struct origin *origins = need(calloc(work->reply.file_count + 1, sizeof *origins));
    for (struct tally *tally = work->tallies; tally < work->tallies + work->tally_count; tally++) {
        struct origin *origin = &origins[tally->file];
        if (!origin->name)
            *origin = find_origin(work, &work->reply.files[tally->file]);
        char number[16];
        sprintf(number, "%u", tally->number);
        tally->line =
            line_at(work, read_place((char *[]){origin->name, origin->copy, number, "0"}));
        tally->line->cpu_ns += tally->cpu_ns;
        if (tally->spilling_ns)
            add_remark(tally->line, "spills registers", tally->spilling_ns);
        if (tally->fallback_ns)
            add_remark(tally->line, "runs in the fallback tile", tally->fallback_ns);
    }
    for (size_t i = 0; i < work->reply.file_count; i++) {
        free(origins[i].name);
        free(origins[i].copy);
    }
    free(origins);
}

static int compare_numbers(const void *a, const void *b)
{
    return larger_first(((const struct tally *)b)->number, ((const struct tally *)a)->number);
}

/* The report names no file. If several have code at that line, the busiest is the likeliest. */
static void place_remark(const struct attribution *work, uint32_t number, const char *text)
{
    const struct tally *first = bsearch(&(struct tally){.number = number}, work->tallies,
                                        work->tally_count, sizeof *first, compare_numbers);
    if (!first)
        return;
    while (first > work->tallies && first[-1].number == number)
        first--;
    const struct tally *busiest = first, *end = first;
    for (; end < work->tallies + work->tally_count && end->number == number; end++)
        busiest = end->cpu_ns > busiest->cpu_ns ? end : busiest;
    char *whole = format_text("%s%s", text, end - first > 1 ? " (or in another file)" : "");
    add_remark(busiest->line, whole, busiest->cpu_ns);
    free(whole);
}

/* Its remarks are "line N: TEXT", perhaps indented, and all else describes the plan. */
static void read_report(const struct attribution *work)
{
    static const char prefix[] = "line ";
    void *seen = NULL; /* each region may make the same remark */
    char *report = need(strdup(work->reply.report));
    for (char *rest = report, *row; (row = strsep(&rest, "\n"));) {
        char *text = row + strspn(row, " "), *end = text;
        unsigned long number =
            strncmp(text, prefix, strlen(prefix)) ? 0 : strtoul(text + strlen(prefix), &end, 10);
        if (end == text || *end != ':') {
            if (*text)
                list_add(&work->variant->plan, need(strdup(row)));
        } else if (work->tally_count && !tfind(text, &seen, (comparison_fn_t)strcmp)) {
            need(tsearch(need(strdup(text)), &seen, (comparison_fn_t)strcmp));
            place_remark(work, number, end + 1 + strspn(end + 1, " "));
        }
    }
    tdestroy(seen, free);
    free(report);
}

static void attribute(struct profile *profile, struct variant *variant,
                      const struct weft_tool_interface *tool)
{
    struct attribution work = {.profile = profile, .variant = variant};
    char *path = format_text("%s/" WEFT_PROFILE_FILE, profile->folder, variant->program);
    size_t size = 0;
    char *program = read_file(path, WEFT_MAX_RECORD_BYTES, &size);
    free(path);
    if (!program || weft_binary_read(program, size, &work.binary) != WEFT_IO_OK) {
        free(program);
        return;
    }
    struct weft_request request = variant->request;
    request.inputs = &(struct weft_input){{program, size}};
    request.input_count = 1;
    void *answer = need(tool->ask_compiler(&request, &size));
    if (weft_record_decode(&weft_reply_schema, answer, size, &work.reply) != WEFT_IO_OK)
        die("out of memory");
    size_t row_count = work.reply.lines.size / sizeof(struct weft_line_row);
    if (work.reply.status != WEFT_REPLY_OK)
        complain("cannot find the lines of kernel '%s': %s", request.kernel, work.reply.log);
    if (row_count) {
        tally_samples(&work, work.reply.lines.data, row_count);
        add_to_lines(&work);
    }
    read_report(&work);
    free(work.tallies);
    weft_record_free(&weft_reply_schema, &work.reply);
    free(answer);
    weft_binary_free(&work.binary);
    free(program);
}

static int busiest_first(const void *left, const void *right)
{
    const struct line *a = left, *b = right;
    return a->cpu_ns != b->cpu_ns ? larger_first(a->cpu_ns, b->cpu_ns) : compare_lines(a, b);
}

void lines_attribute(struct profile *profile)
{
    if (!profile->cpu_ns)
        return;
    const struct weft_tool_interface *tool = driver_load().tool;
    for (size_t i = 0; i < profile->kernels.count; i++) {
        struct activity *kernel = profile->kernels.items[i];
        for (size_t j = 0; j < kernel->variants.count; j++) {
            struct variant *variant = kernel->variants.items[j];
            if (percent(variant->cpu_ns, profile->cpu_ns) >= LEAST_VARIANT_PERCENT)
                attribute(profile, variant, tool);
        }
        list_sort(&kernel->lines, compare_lines);
    }
    list_sort(&profile->lines, busiest_first);
}
