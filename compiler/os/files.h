/* The files that a program includes. */
#ifndef WEFT_COMPILER_OS_FILES_H
#define WEFT_COMPILER_OS_FILES_H

#include <stdbool.h>
#include <stdint.h>

/* Whether a backslash parts folders, and so escapes nothing in a path. */
extern const bool weft_backslash_parts_folders;

/* `path` as seen from `folder`, to be freed. Null if it is relative and the folder is empty. */
char *weft_path_from(const char *folder, const char *path);

struct weft_opened_file {
    int descriptor; /* for read and close */
    uint64_t size;
    uint64_t identity[2]; /* the same under each of its names */
};

/* Returns 0 or an errno value: ENOENT for a folder too, and ENOTSUP for a pipe or a device, which
 * may never end. */
int weft_open_regular_file(const char *path, struct weft_opened_file *file);

#endif
