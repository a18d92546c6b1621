/* Files and folders. Nothing here blocks on a pipe or a device, or is inherited by a child. */
#ifndef WEFT_RUNTIME_OS_FILES_H
#define WEFT_RUNTIME_OS_FILES_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* An open file or folder. */
typedef intptr_t weft_file;

#define WEFT_NO_FILE ((weft_file) - 1)
/* In a folder's place: the name is a path. */
#define WEFT_BY_PATH ((weft_file) - 2)

/* With no flag, a file is opened for reading. */
enum weft_open_flags {
    WEFT_OPEN_APPEND = 1 << 0,
    WEFT_OPEN_CREATE = 1 << 1,   /* for this user alone */
    WEFT_OPEN_SHARED = 1 << 2,   /* what is created gets the user's usual permissions */
    WEFT_OPEN_NEW = 1 << 3,      /* fails if it exists */
    WEFT_OPEN_NO_LINKS = 1 << 4, /* fails if it is a symbolic link */
};

struct weft_file_status {
    uint64_t size;
    uint64_t modified_ns; /* since 1970 */
    bool is_regular, is_folder;
    bool is_private; /* this user owns it, and no other can write to it */
};

weft_file weft_file_open(weft_file folder, const char *name, unsigned flags);
/* What it creates, with any missing ancestors, is private. */
weft_file weft_folder_open(const char *path, bool create);
/* False if what was written may be lost. */
bool weft_file_close(weft_file file);

bool weft_file_status(weft_file file, struct weft_file_status *status);
bool weft_name_status(weft_file folder, const char *name, struct weft_file_status *status);

/* How many bytes it read: 0 at the end, and -1 on failure. */
ptrdiff_t weft_file_read(weft_file file, void *bytes, size_t size);
/* In one piece, so that processes which append to one file do not mix their bytes. */
bool weft_file_write(weft_file file, const void *bytes, size_t size);
/* Sets its time of modification to now. */
void weft_file_touch(weft_file file);
/* Excludes other processes that do the same. */
void weft_file_lock(weft_file file);
void weft_file_unlock(weft_file file);

/* The start of a file, as memory that other processes share. Null on failure. */
void *weft_file_map_shared(const char *path, size_t bytes);

/* Replaces any file of the new name. */
bool weft_file_rename(weft_file folder, const char *from, const char *to);
bool weft_file_remove(weft_file folder, const char *name);
/* `visit` may remove the file that it is given. */
void weft_folder_list(weft_file folder, void (*visit)(void *state, const char *name), void *state);

/* Writing a larger file would send the application a signal that ends it. */
uint64_t weft_largest_file(void);

/* Absolute, and through no link. Sets errno on failure. */
bool weft_real_path(const char *path, char real[PATH_MAX]);
/* To be freed; null on failure. */
char *weft_working_folder(void);
/* Where this user's programs keep their caches, with `name` added. */
bool weft_user_cache_folder(const char *name, char path[PATH_MAX]);

#endif
