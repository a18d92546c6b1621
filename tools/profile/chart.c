/* The timeline has a row for each thread and a fixed number of columns, so its size does not grow
 * with the run's length. A cell shows whatever covers most of it. */
#include "tools/profile/html.h"
#include "tools/profile/profile.h"

enum { COLUMNS = 1000, MOST_ROWS = 128, MOST_TICKS = 10 };

/* Each compile may have a thread of its own, so they share a row. */
enum { COMPILER_THREAD = UINT32_MAX };

struct cell {
    const struct activity *activity;
    double cover;
};

struct row {
    uint32_t process, thread;
    struct cell cells[COLUMNS];
};

struct chart {
    uint64_t begin_ns;
    double column_ns;
    struct row *rows;
    size_t row_count;
    bool lacks_rows;
};

const char *chart_colour(const struct profile *profile, const struct activity *activity)
{
    static const char *const kernels[] = {"k0", "k1", "k2", "k3", "k4", "k5", "k6"};
    static const char *const own_work[] = {
        [BUILDING] = "building", [COMPILING] = "compiling", [TRANSFERRING] = "transferring"};
    for (size_t i = 0; i < OWN_WORK_COUNT; i++)
        if (activity == &profile->own_work[i])
            return own_work[i];
    return activity->rank < COUNT_OF(kernels) ? kernels[activity->rank] : "other";
}

static struct row *row_for(struct chart *chart, uint32_t process, uint32_t thread)
{
    for (struct row *row = chart->rows; row < chart->rows + chart->row_count; row++)
        if (row->process == process && row->thread == thread)
            return row;
    if (chart->row_count == MOST_ROWS) {
        chart->lacks_rows = true;
        return NULL;
    }
    struct row *row = &chart->rows[chart->row_count++];
    row->process = process;
    row->thread = thread;
    return row;
}

static void paint(const struct profile *profile, struct chart *chart,
                  const struct interval *interval)
{
    struct row *row = row_for(
        chart, interval->process,
        interval->activity == &profile->own_work[COMPILING] ? COMPILER_THREAD : interval->thread);
    double begin = (double)(interval->begin_ns - chart->begin_ns) / chart->column_ns;
    double end = (double)(interval->end_ns - chart->begin_ns) / chart->column_ns;
    for (int column = (int)begin; row && column < COLUMNS && column <= end; column++) {
        double cover = (end < column + 1 ? end : column + 1) - (begin > column ? begin : column);
        if (cover > row->cells[column].cover)
            row->cells[column] = (struct cell){interval->activity, cover};
    }
}

static void write_row(const struct profile *profile, const struct chart *chart,
                      const struct row *row, FILE *out)
{
    fprintf(out, "<tr><th>%u", row->process);
    if (row->thread == COMPILER_THREAD)
        fputs(" / compiler", out);
    else if (row->thread != row->process)
        fprintf(out, " / %u", row->thread);
    fprintf(out, "<td><svg viewBox=\"0 0 %d 1\" preserveAspectRatio=\"none\">", COLUMNS);
    for (int begin = 0, end = 0; begin < COLUMNS; begin = end) {
        const struct activity *activity = row->cells[begin].activity;
        while (end < COLUMNS && row->cells[end].activity == activity)
            end++;
        if (!activity)
            continue;
        fprintf(out, "<rect class=\"%s\" x=\"%d\" width=\"%d\" height=\"1\"><title>",
                chart_colour(profile, activity), begin, end - begin);
        html_text(out, activity->name);
        fprintf(out, ", %.1f to %.1f ms</title></rect>", begin * chart->column_ns / 1e6,
                end * chart->column_ns / 1e6);
    }
    fputs("</svg>\n", out);
}

static void write_axis(uint64_t ns, FILE *out)
{
    /* 1, 2, 5, 10 and so on. */
    uint64_t step = 1;
    for (int i = 0; ns / step >= MOST_TICKS; i++)
        step = i % 3 == 1 ? step / 2 * 5 : step * 2;
    fputs("<tr><th>process / thread<td><div>", out);
    for (uint64_t at = 0; at < ns; at += step)
        fprintf(out, "<span style=\"left: %.2f%%\">%.10g ms</span>", percent(at, ns),
                milliseconds(at));
    fputs("</div>\n", out);
}

static int compare_rows(const void *left, const void *right)
{
    const struct row *a = left, *b = right;
    return a->process != b->process ? larger_first(b->process, a->process)
                                    : larger_first(b->thread, a->thread);
}

void chart_write(const struct profile *profile, FILE *out)
{
    const struct list *intervals = &profile->intervals;
    if (!intervals->count)
        return;
    uint64_t begin_ns = UINT64_MAX, end_ns = 0;
    for (size_t i = 0; i < intervals->count; i++) {
        const struct interval *interval = intervals->items[i];
        begin_ns = interval->begin_ns < begin_ns ? interval->begin_ns : begin_ns;
        end_ns = interval->end_ns > end_ns ? interval->end_ns : end_ns;
    }
    struct chart chart = {.begin_ns = begin_ns,
                          .column_ns = (double)(end_ns - begin_ns + 1) / COLUMNS,
                          .rows = need(calloc(MOST_ROWS, sizeof *chart.rows))};
    for (size_t i = 0; i < intervals->count; i++)
        paint(profile, &chart, intervals->items[i]);
    qsort(chart.rows, chart.row_count, sizeof *chart.rows, compare_rows);

    fputs("<h2>Timeline</h2>\n<table class=\"timeline\">\n", out);
    write_axis(end_ns - begin_ns, out);
    for (size_t i = 0; i < chart.row_count; i++)
        write_row(profile, &chart, &chart.rows[i], out);
    fputs("</table>\n", out);
    if (chart.lacks_rows)
        fprintf(out, "<p>Only the first %d threads are shown.\n", MOST_ROWS);
    free(chart.rows);
}
