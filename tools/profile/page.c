/* The profile as one HTML page. It has no script and refers to no other file, and its policy
 * forbids both. All that comes from the user goes through html.h. */
#include "tools/profile/html.h"
#include "tools/profile/profile.h"

#include <inttypes.h>
#include <string.h>

enum {
    MOST_BUSY_LINES = 10,
    CONTEXT_LINES = 3,
    LONGEST_FILLED_GAP = 12,
    MOST_QUOTED_BYTES = 2000,
};

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" "
    "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
    "<meta name=\"viewport\" content=\"width=device-width\">\n<style>\n"
    ":root { color-scheme: light dark; --faint: #8882; --dim: #808890 }\n"
    "body { font: 14px/1.45 system-ui, sans-serif; max-width: 90em; margin: 2em auto; "
    "padding: 0 1.5em }\n"
    "h1 { font-size: 1.5em } h2 { font-size: 1.2em; margin: 2em 0 .5em }\n"
    "code, pre, .text { font: 13px/1.5 ui-monospace, monospace; overflow-wrap: anywhere }\n"
    "pre { background: var(--faint); padding: .5em 1em; margin: .3em 0; white-space: pre-wrap }\n"
    "table { border-collapse: collapse } td, th { padding: 1px .7em; vertical-align: baseline }\n"
    "a, h2 { overflow-wrap: anywhere }\n"
    "th { text-align: left; font-weight: normal; color: var(--dim); white-space: nowrap }\n"
    ".n { text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap }\n"
    ".text { white-space: pre-wrap; tab-size: 4 }\n"
    ".source { width: 100%; margin-top: 1em } .source .n { width: 3em }\n"
    ".source .why { width: 28% } .why { color: #c2571a } .why.cold { color: var(--dim) }\n"
    ".source tr { background: rgb(240 110 40 / var(--heat, 0)); scroll-margin: 40vh }\n"
    ".source tr:target { outline: 2px solid #3b82c4 }\n"
    ".file th { border-bottom: 1px solid var(--dim); padding-top: .6em; white-space: normal }\n"
    ".timeline { width: 100% } .timeline td { width: 100%; vertical-align: middle }\n"
    ".timeline svg { display: block; width: 100%; height: 18px; background: var(--faint) }\n"
    ".timeline div { position: relative; height: 1.5em; overflow: hidden; color: var(--dim) }\n"
    ".timeline span { position: absolute; white-space: nowrap; border-left: 1px solid; "
    "padding-left: .3em }\n"
    "rect { fill: var(--colour); shape-rendering: crispEdges }\n"
    "i { display: inline-block; width: .8em; height: .8em; margin-right: .5em; "
    "background: var(--colour) }\n"
    ".k0 { --colour: #0072b2 } .k1 { --colour: #e69f00 } .k2 { --colour: #009e73 }\n"
    ".k3 { --colour: #cc79a7 } .k4 { --colour: #56b4e9 } .k5 { --colour: #d55e00 }\n"
    ".k6 { --colour: #c9c02c } .other { --colour: #8c6d4f } .building { --colour: #666 }\n"
    ".compiling { --colour: #aaa } .transferring { --colour: #8e7cc3 }\n"
    "</style>\n";

static void write_heading(const struct profile *profile, FILE *out)
{
    fputs(head, out);
    fputs("<title>weft profile: ", out);
    html_text(out, profile->command_line[0]);
    fputs("</title>\n<h1>weft profile</h1>\n<p><code>", out);
    for (char **word = profile->command_line; *word; word++) {
        char *quoted = shell_word(*word);
        html_text(out, quoted);
        fputs(word[1] ? " " : "", out);
        free(quoted);
    }
    fprintf(out,
            "</code>\n<p>%.2f s of CPU time in kernels, from %" PRIu64
            " samples, in a run of %.2f s.\n",
            milliseconds(profile->cpu_ns) / 1000, profile->sample_count,
            milliseconds(profile->elapsed_ns) / 1000);
}

static bool has_section(const struct activity *kernel)
{
    return kernel->lines.count ||
           (kernel->variants.count && ((struct variant *)kernel->variants.items[0])->plan.count);
}

static void write_activity(const struct profile *profile, const struct activity *activity,
                           FILE *out)
{
    fputs("<tr>", out);
    if (activity->cpu_ns)
        fprintf(out, "<td class=\"n\">%.1f%%<td class=\"n\">%.0f",
                percent(activity->cpu_ns, profile->cpu_ns), milliseconds(activity->cpu_ns));
    else
        fputs("<td><td>", out);
    fprintf(out, "<td class=\"n\">%" PRIu64 "<td class=\"n\">%.1f<td><i class=\"%s\"></i>",
            activity->count, milliseconds(activity->elapsed_ns), chart_colour(profile, activity));
    if (has_section(activity))
        fprintf(out, "<a href=\"#k%zu\">", activity->rank);
    html_text(out, activity->name);
    fputs(has_section(activity) ? "</a>\n" : "\n", out);
}

static void write_activities(const struct profile *profile, FILE *out)
{
    fputs("<h2>Kernels</h2>\n<table>\n<tr><th class=\"n\">share<th class=\"n\">CPU ms"
          "<th class=\"n\">launches<th class=\"n\">elapsed ms<th>\n",
          out);
    for (size_t i = 0; i < profile->kernels.count; i++)
        write_activity(profile, profile->kernels.items[i], out);
    for (size_t i = 0; i < OWN_WORK_COUNT; i++)
        if (profile->own_work[i].count)
            write_activity(profile, &profile->own_work[i], out);
    fputs("</table>\n", out);
}

static void write_quote(const char *text, size_t length, FILE *out)
{
    fputs("<td class=\"text\">", out);
    html_bytes(out, text, length < MOST_QUOTED_BYTES ? length : MOST_QUOTED_BYTES);
    fputs(length > MOST_QUOTED_BYTES ? "&hellip;</td>" : "</td>", out);
}

static void write_remarks(const struct line *line, FILE *out)
{
    fprintf(out, "<td class=\"why%s\">", line->cpu_ns ? "" : " cold");
    const char *separator = "";
    for (size_t i = 0; i < line->remarks.count; i++) {
        const struct remark *remark = line->remarks.items[i];
        if (remark_matters(line, remark)) {
            fputs(separator, out);
            html_text(out, remark->text);
            separator = "<br>";
        }
    }
    fputc('\n', out);
}

/* Its index among the busy lines, which have links to them, or else their count. */
static size_t busy_rank(const struct profile *profile, const struct line *line)
{
    size_t rank = 0;
    while (rank < MOST_BUSY_LINES && profile->lines.items[rank] != line)
        rank++;
    return rank;
}

static void write_busy_lines(const struct profile *profile, FILE *out)
{
    if (!profile->lines.count)
        return;
    fputs("<h2>Busiest lines</h2>\n<table>\n", out);
    for (size_t i = 0; i < profile->lines.count && i < MOST_BUSY_LINES; i++) {
        const struct line *line = profile->lines.items[i];
        if (!line->cpu_ns)
            break;
        fprintf(out, "<tr><td class=\"n\">%.1f%%<td><i class=\"%s\"></i><a href=\"#line%zu\">",
                percent(line->cpu_ns, profile->cpu_ns), chart_colour(profile, line->kernel), i);
        html_text(out, line->place.file->name);
        fprintf(out, ":%lu</a>", line->place.line);
        size_t length;
        const char *text = source_line(line->place, &length);
        size_t indent = text ? strspn(text, " \t") : 0;
        write_quote(text ? text + indent : "", length - indent, out);
        write_remarks(line, out);
    }
    fputs("</table>\n", out);
}

/* Goes through a file's text from line to line. */
struct cursor {
    const char *text; /* null past the end */
    unsigned long number;
};

static void advance(struct cursor *cursor, unsigned long number)
{
    for (; cursor->text && cursor->number < number; cursor->number++) {
        const char *end = strchr(cursor->text, '\n');
        cursor->text = end && end[1] ? end + 1 : NULL;
    }
    cursor->number = number;
}

static void write_source_line(struct cursor *cursor, FILE *out)
{
    fprintf(out, "<th class=\"n\">%lu", cursor->number);
    const char *text = cursor->text ? cursor->text : "";
    write_quote(text, strcspn(text, "\r\n"), out);
    advance(cursor, cursor->number + 1);
}

/* The lines before `end`, which have no code. */
static void write_context(struct cursor *cursor, unsigned long end, FILE *out)
{
    while (cursor->text && cursor->number < end) {
        fputs("<tr><td>", out);
        write_source_line(cursor, out);
        fputs("<td>\n", out);
    }
}

static void write_up_to(struct cursor *cursor, unsigned long number, FILE *out)
{
    if (number - cursor->number > LONGEST_FILLED_GAP) {
        if (cursor->number > 1) {
            write_context(cursor, cursor->number + CONTEXT_LINES, out);
            fputs("<tr><td><th class=\"n\">&vellip;<td><td>\n", out);
        }
        advance(cursor, number - CONTEXT_LINES);
    }
    write_context(cursor, number, out);
    advance(cursor, number);
}

static void write_source(const struct profile *profile, const struct activity *kernel, FILE *out)
{
    const struct source_file *file = NULL;
    struct cursor cursor = {0};
    fputs("<table class=\"source\">\n", out);
    for (size_t i = 0; i < kernel->lines.count; i++) {
        const struct line *line = kernel->lines.items[i];
        if (line->place.file != file) {
            write_context(&cursor, cursor.number + CONTEXT_LINES, out);
            file = line->place.file;
            cursor = (struct cursor){file->text, 1};
            fputs("<tr class=\"file\"><th colspan=\"4\">", out);
            html_text(out, file->name);
            fputc('\n', out);
        }
        write_up_to(&cursor, line->place.line, out);
        double share = percent(line->cpu_ns, kernel->cpu_ns);
        fprintf(out, "<tr style=\"--heat: %.0f%%\"", share >= 1 ? 5 + share / 3 : 0);
        if (busy_rank(profile, line) < MOST_BUSY_LINES)
            fprintf(out, " id=\"line%zu\"", busy_rank(profile, line));
        fputs("><td class=\"n\">", out);
        if (line->cpu_ns)
            fprintf(out, "%.1f%%", share);
        write_source_line(&cursor, out);
        write_remarks(line, out);
    }
    write_context(&cursor, cursor.number + CONTEXT_LINES, out);
    fputs("</table>\n", out);
}

static void write_kernel(const struct profile *profile, const struct activity *kernel, FILE *out)
{
    fprintf(out, "<h2 id=\"k%zu\"><i class=\"%s\"></i>", kernel->rank,
            chart_colour(profile, kernel));
    html_text(out, kernel->name);
    fprintf(out, "</h2>\n<p>%.0f ms of CPU time, of which the shares below are parts.\n",
            milliseconds(kernel->cpu_ns));
    for (size_t i = 0; i < kernel->variants.count; i++) {
        const struct variant *variant = kernel->variants.items[i];
        if (!variant->plan.count)
            continue;
        fprintf(out, "<details%s><summary>The plan of a variant with %.1f%%</summary><pre>",
                i ? "" : " open", percent(variant->cpu_ns, kernel->cpu_ns));
        for (size_t row = 0; row < variant->plan.count; row++) {
            html_text(out, variant->plan.items[row]);
            fputc('\n', out);
        }
        fputs("</pre></details>\n", out);
    }
    write_source(profile, kernel, out);
}

void page_write(const struct profile *profile, FILE *out)
{
    write_heading(profile, out);
    write_activities(profile, out);
    chart_write(profile, out);
    write_busy_lines(profile, out);
    for (size_t i = 0; i < profile->kernels.count; i++)
        if (has_section(profile->kernels.items[i]))
            write_kernel(profile, profile->kernels.items[i], out);
    fputs("</html>\n", out);
}
