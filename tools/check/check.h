/* The parts of weft check. */
#ifndef WEFT_TOOLS_CHECK_H
#define WEFT_TOOLS_CHECK_H

#include "abi/check.h"
#include "tools/common/command.h"
#include "tools/common/sources.h"

#include <stdbool.h>
#include <stdio.h>

extern const struct command check_command;

struct kind {
    const char *name;
    bool is_error;
    const char *meaning;
};

extern const struct kind check_kinds[WEFT_FINDING_KIND_COUNT];
/* Null if there is none. */
const struct kind *kind_named(const char *name);

/* journal.c */
void journal_open(const char *folder, bool stops_at_error);
bool journal_has_stopped(void);
/* Once the program has ended. Returns whether any kernel ran. */
bool journal_close(void);

/* stacks.c */

struct frame {
    char *function, *object; /* the first may be empty */
    struct place place;
};

struct stack {
    char *caption;
    size_t count;
    struct frame frames[12];
};

/* `addresses` is a STACK of the journal, and is cut up. */
struct stack stack_read(const char *caption, char *addresses);
/* The innermost line that is the user's own. */
struct place stack_place(const struct stack *stack);

/* findings.c */

struct finding {
    struct finding *next;
    const struct kind *kind;
    char *kernel, *message, *item, *note;
    struct place place, note_place;
    struct stack stacks[WEFT_MOST_STACKS]; /* those with a caption */
    unsigned long long count;
    bool is_suppressed;
};

enum { FINDING_FIELDS = 7 + 2 * PLACE_FIELDS }; /* without its stacks */

/* `file` is WEFT_CHECK_REPORTS. */
void findings_set_up(FILE *file);
/* Prints the finding if it is new and not suppressed. A null follows the fields. */
void findings_add(char **fields);
void findings_add_crash(const char *signal);
bool findings_have_error(void);
void findings_repeat(const char *key, unsigned long long count);
const struct finding *findings_first(void);
/* Returns whether there was an error. */
bool findings_summarise(void);

/* print.c */
/* The text is the application's, and must not steer the terminal. */
void print_text(FILE *out, const char *text, size_t length);
void print_place(FILE *out, struct place place);
/* All its lines, which the caller frees. `test` may be empty. */
char *finding_text(const struct finding *finding, const char *test);

/* suppressions.c */
void suppressions_load(const char *path);
bool suppressions_match(const struct finding *finding);

/* sarif.c */
/* Review tools want a place for every finding, so those that have none are put in `program`. */
void sarif_write(FILE *out, char *program);

/* coverage.c */
enum { LINE_FIELDS = 3 + PLACE_FIELDS };
void coverage_add_line(char **fields);
/* Programs that came from no file are saved in a folder beside `path`. */
void coverage_write(FILE *out, const char *path, const char *counters_folder);

#endif
