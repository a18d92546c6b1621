/* Files, folders and their names. Paths are UTF-8. What fails sets errno. */
#ifndef WEFT_TOOLS_OS_FILES_H
#define WEFT_TOOLS_OS_FILES_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

extern const char null_device[];
/* Those that say where the user's caches go, in words. */
extern const char cache_variables[];

/* For bytes as they are, with a mode of "r", "w" or "a". No child inherits it. */
FILE *open_file(const char *path, const char *mode);
bool set_length(FILE *file, uint64_t length);
/* Excludes others that do the same, as the library does. */
void lock_file(FILE *file);
void unlock_file(FILE *file);

/* Absolute, through no link, and with / between folders. To be freed; null if it is not there. */
char *real_path(const char *path);
bool is_absolute(const char *path);
/* What follows its folders. */
const char *file_name(const char *path);
/* These three change their argument and return it: to have / between folders, to have what the
 * system has there, and to have nothing that one file's name cannot. */
char *use_slashes(char *path);
char *use_native_separators(char *path);
char *make_plain_name(char *text);

bool is_same_file(const char *a, const char *b);
bool can_execute(const char *path);
bool can_write_in(const char *folder);

void make_folder(const char *path);
/* A new and private one, by its real path. Ends the command if it cannot. */
char *make_temporary_folder(const char *prefix);
/* This user's own temporary folder of that name, to be freed. Null if it cannot be made, or someone
 * else could write in it. */
char *make_user_folder(const char *name);
/* For the end of the command, since it may close the files that are open. */
void remove_tree(const char *folder);

#endif
