/* The files and lines that kernels came from. */
#ifndef WEFT_TOOLS_SOURCES_H
#define WEFT_TOOLS_SOURCES_H

#include <stdbool.h>
#include <stddef.h>

struct source_file {
    char *name; /* relative to the working folder, if it is inside */
    char *text; /* null if it cannot be had */
    bool is_on_disk;
};

struct place {
    const struct source_file *file; /* null for none */
    unsigned long line, column;
};

enum { PLACE_FIELDS = 4 };

/* `copies` is the journal's folder; `tree` is searched for the files that programs came from. */
void sources_set_up(const char *copies, const char *tree);
struct place read_place(char **fields);
/* Without its line ending; null if it cannot be had. */
const char *source_line(struct place place, size_t *length);

#endif
