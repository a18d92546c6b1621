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

/* findings.c */

struct finding {
    struct finding *next;
    const struct kind *kind;
    char *kernel, *message, *item, *note;
    struct place place, note_place;
    unsigned long long count;
    bool is_suppressed;
};

enum { FINDING_FIELDS = 6 + 2 * PLACE_FIELDS };

/* Prints the finding if it is new and not suppressed. */
void findings_add(char **fields);
void findings_repeat(const char *key, unsigned long long count);
const struct finding *findings_first(void);
/* Returns whether there was an error. */
bool findings_summarise(void);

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
