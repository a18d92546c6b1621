#include "tools/os/files.h"

#include "tools/base/messages.h"

#include <ftw.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

const char null_device[] = "/dev/null", cache_variables[] = "HOME, XDG_CACHE_HOME";

FILE *open_file(const char *path, const char *mode)
{
    return fopen(path, (char[]){*mode, 'e', '\0'});
}

bool set_length(FILE *file, uint64_t length)
{
    return ftruncate(fileno(file), (off_t)length) == 0;
}

void lock_file(FILE *file)
{
    flock(fileno(file), LOCK_EX);
}

void unlock_file(FILE *file)
{
    flock(fileno(file), LOCK_UN);
}

char *real_path(const char *path)
{
    return realpath(path, NULL);
}

bool is_absolute(const char *path)
{
    return *path == '/';
}

const char *file_name(const char *path)
{
    return basename(path);
}

char *use_slashes(char *path)
{
    return path;
}

char *use_native_separators(char *path)
{
    return path;
}

char *make_plain_name(char *text)
{
    for (char *slash; (slash = strchr(text, '/'));)
        *slash = '_';
    return text;
}

bool is_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool can_execute(const char *path)
{
    return access(path, X_OK) == 0;
}

bool can_write_in(const char *folder)
{
    return access(folder, W_OK | X_OK) == 0;
}

void make_folder(const char *path)
{
    mkdir(path, 0777);
}

static const char *temporary_parent(void)
{
    const char *parent = getenv("TMPDIR");
    return parent && *parent ? parent : "/tmp";
}

char *make_temporary_folder(const char *prefix)
{
    char *name = format_text("%s/%s-XXXXXX", temporary_parent(), prefix);
    char *folder = mkdtemp(name) ? real_path(name) : NULL;
    if (!folder)
        die("cannot make a folder in %s: %m; set TMPDIR to one that can be written",
            temporary_parent());
    free(name);
    return folder;
}

char *make_user_folder(const char *name)
{
    char *folder = format_text("%s/%s-%u", temporary_parent(), name, getuid());
    mkdir(folder, 0700);
    struct stat status;
    if (lstat(folder, &status) == 0 && status.st_uid == getuid() &&
        (status.st_mode & (S_IFMT | ACCESSPERMS)) == (S_IFDIR | 0700))
        return folder;
    free(folder);
    return NULL;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

void remove_tree(const char *folder)
{
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}
