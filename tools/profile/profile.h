/* What the parts of weft profile share. All of it lasts until the command ends. */
#ifndef WEFT_TOOLS_PROFILE_H
#define WEFT_TOOLS_PROFILE_H

#include "abi/message.h"
#include "tools/common/command.h"
#include "tools/common/list.h"
#include "tools/common/sources.h"

#include <stdint.h>
#include <stdio.h>

extern const struct command profile_command;

/* What a thread can be busy with: the kernels of one name, or a kind of Weft's own work. */
struct activity {
    const char *name;
    uint64_t count, elapsed_ns;
    /* The rest is for kernels. */
    uint64_t cpu_ns;
    size_t rank;          /* its index in the profile's list */
    struct list variants; /* those that were sampled, the busiest first */
    struct list lines;    /* all that their code came from, by file and number */
};

struct variant {
    uint64_t key, program; /* name their files in the folder */
    struct activity *kernel;
    struct weft_request request;
    uint64_t cpu_ns;
    struct list samples;
    struct list plan; /* the compiler's report as lines of text, less its remarks on source lines */
};

struct sample {
    int64_t offset; /* from the variant's entry */
    uint64_t cpu_ns;
};

/* A reason why a line may be slow, with the line's time in the code that it holds for. */
struct remark {
    char *text;
    uint64_t cpu_ns;
};

struct line {
    struct activity *kernel;
    struct place place;
    uint64_t cpu_ns;
    struct list remarks;
};

struct interval {
    uint32_t process, thread;
    uint64_t begin_ns, end_ns;
    const struct activity *activity;
};

enum { BUILDING, COMPILING, TRANSFERRING, OWN_WORK_COUNT };

struct profile {
    const char *folder;
    char **command_line;
    uint64_t elapsed_ns;
    uint64_t cpu_ns, sample_count; /* in kernels */
    struct list kernels;           /* the busiest first */
    struct activity own_work[OWN_WORK_COUNT];
    struct list intervals;
    struct list lines; /* the busiest first */
};

/* journal.c */
void journal_create(const char *folder);
/* Fills in all but the lines and the plans. */
void journal_read(struct profile *profile);

/* lines.c: fills in those, by having the busy variants compiled again. */
void lines_attribute(struct profile *profile);
/* Whether it holds for enough of the line's time to be shown. */
bool remark_matters(const struct line *line, const struct remark *remark);

/* summary.c */
void summary_print(const struct profile *profile, FILE *out);

/* page.c */
void page_write(const struct profile *profile, FILE *out);

/* chart.c: the page's timeline. */
void chart_write(const struct profile *profile, FILE *out);
/* The class that gives an activity its colour in the page. */
const char *chart_colour(const struct profile *profile, const struct activity *activity);

static inline double milliseconds(uint64_t ns)
{
    return (double)ns / 1e6;
}

static inline double percent(uint64_t part, uint64_t whole)
{
    return whole ? 100 * (double)part / (double)whole : 0;
}

/* For sorting. */
static inline int larger_first(uint64_t a, uint64_t b)
{
    return (a < b) - (a > b);
}

#endif
