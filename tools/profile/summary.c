/* The profile as text, for a terminal. */
#include "tools/profile/profile.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum {
    MOST_KERNELS = 12,
    MOST_LINES = 10,
    MOST_PLAN_ROWS = 6,
    MOST_QUOTED_BYTES = 200,
    LEAST_PLANNED_PERCENT = 10,
    FEW_SAMPLES = 100,
    TEXT_COLUMN = 20,
};

/* Source may hold anything, and none of it is to steer the terminal. */
static void print_text(FILE *out, const char *text, size_t length)
{
    char *valid = valid_text(text, length < MOST_QUOTED_BYTES ? length : MOST_QUOTED_BYTES);
    for (const unsigned char *at = (unsigned char *)valid; *at; at++) {
        bool is_high_control = at[0] == 0xc2 && at[1] < 0xa0;
        at += is_high_control;
        fputc(is_high_control || iscntrl(*at) ? ' ' : *at, out);
    }
    fputs(length > MOST_QUOTED_BYTES ? "..." : "", out);
    free(valid);
}

static void print_name(FILE *out, const char *name)
{
    print_text(out, name, strlen(name));
}

static void print_kernels(const struct profile *profile, FILE *out)
{
    fprintf(out, "%7s %10s %10s %11s  kernel\n", "share", "CPU ms", "launches", "elapsed ms");
    for (size_t i = 0; i < profile->kernels.count && i < MOST_KERNELS; i++) {
        const struct activity *kernel = profile->kernels.items[i];
        fprintf(out, "%6.1f%% %10.0f %10" PRIu64 " %11.1f  ",
                percent(kernel->cpu_ns, profile->cpu_ns), milliseconds(kernel->cpu_ns),
                kernel->count, milliseconds(kernel->elapsed_ns));
        print_name(out, kernel->name);
        fputc('\n', out);
    }
    if (profile->kernels.count > MOST_KERNELS)
        fprintf(out, "%41s  and %zu more\n", "", profile->kernels.count - MOST_KERNELS);
    for (const struct activity *work = profile->own_work; work < profile->own_work + OWN_WORK_COUNT;
         work++)
        if (work->count)
            fprintf(out, "%29" PRIu64 " %11.1f  (%s)\n", work->count,
                    milliseconds(work->elapsed_ns), work->name);
}

static void print_line(const struct profile *profile, const struct line *line, FILE *out)
{
    fprintf(out, "%6.1f%% %10.0f  ", percent(line->cpu_ns, profile->cpu_ns),
            milliseconds(line->cpu_ns));
    print_name(out, line->place.file->name);
    fprintf(out, ":%lu in ", line->place.line);
    print_name(out, line->kernel->name);
    fputc('\n', out);
    size_t length;
    const char *text = source_line(line->place, &length);
    if (text) {
        size_t indent = strspn(text, " \t");
        fprintf(out, "%*s| ", TEXT_COLUMN, "");
        print_text(out, text + indent, length - indent);
        fputc('\n', out);
    }
    for (size_t i = 0; i < line->remarks.count; i++) {
        const struct remark *remark = line->remarks.items[i];
        if (!remark_matters(line, remark))
            continue;
        fprintf(out, "%*s^ ", TEXT_COLUMN, "");
        print_name(out, remark->text);
        fputc('\n', out);
    }
}

static void print_lines(const struct profile *profile, FILE *out)
{
    fprintf(out, "\n%7s %10s  line\n", "share", "CPU ms");
    uint64_t unplaced_ns = profile->cpu_ns;
    for (size_t i = 0; i < profile->lines.count; i++) {
        const struct line *line = profile->lines.items[i];
        unplaced_ns -= line->cpu_ns;
        if (i < MOST_LINES && line->cpu_ns && (!i || percent(line->cpu_ns, profile->cpu_ns) >= 1))
            print_line(profile, line, out);
    }
    if (percent(unplaced_ns, profile->cpu_ns) >= 1)
        fprintf(out, "%6.1f%% %10.0f  (no line known)\n", percent(unplaced_ns, profile->cpu_ns),
                milliseconds(unplaced_ns));
}

static void print_plan(const struct activity *kernel, FILE *out)
{
    const struct variant *variant = kernel->variants.items[0];
    if (!variant->plan.count)
        return;
    fputs("\nplan of ", out);
    print_name(out, kernel->name);
    fprintf(out, ", for %.0f%% of its time:\n", percent(variant->cpu_ns, kernel->cpu_ns));
    for (size_t i = 0; i < variant->plan.count && i < MOST_PLAN_ROWS; i++) {
        fputs("  ", out);
        print_name(out, variant->plan.items[i]);
        fputc('\n', out);
    }
    if (variant->plan.count > MOST_PLAN_ROWS)
        fputs("  ...\n", out);
}

static void print_profile(const struct profile *profile, FILE *out)
{
    fprintf(out, "weft profile: %.2f s of CPU time in kernels, in a run of %.2f s\n",
            milliseconds(profile->cpu_ns) / 1000, milliseconds(profile->elapsed_ns) / 1000);
    print_kernels(profile, out);
    if (profile->cpu_ns)
        print_lines(profile, out);
    for (size_t i = 0; i < profile->kernels.count; i++) {
        const struct activity *kernel = profile->kernels.items[i];
        if (percent(kernel->cpu_ns, profile->cpu_ns) >= LEAST_PLANNED_PERCENT)
            print_plan(kernel, out);
    }
    if (profile->sample_count < FEW_SAMPLES)
        fprintf(out, "\nweft profile: only %" PRIu64 " samples; run the kernels for longer\n",
                profile->sample_count);
}

void summary_print(const struct profile *profile, FILE *out)
{
    /* One write, so that the summaries of parallel runs do not mix. */
    char *text = NULL;
    size_t size = 0;
    FILE *gathered = need(open_memstream(&text, &size));
    if (profile->kernels.count)
        print_profile(profile, gathered);
    else
        fputs("weft profile: no kernel ran\n", gathered);
    fclose(gathered);
    fputs(text, out);
    free(text);
}
