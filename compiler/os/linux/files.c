#include "compiler/os/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

const bool weft_backslash_parts_folders = false;

char *weft_path_from(const char *folder, const char *path)
{
    char *whole;
    if (*path != '/' && !*folder)
        return NULL;
    if ((*path == '/' ? asprintf(&whole, "%s", path) : asprintf(&whole, "%s/%s", folder, path)) < 0)
        abort();
    return whole;
}

int weft_open_regular_file(const char *path, struct weft_opened_file *file)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (descriptor < 0)
        return errno == ENOTDIR ? ENOENT : errno;
    struct stat status;
    int error = fstat(descriptor, &status) != 0 ? errno
                : S_ISDIR(status.st_mode)       ? ENOENT
                : S_ISREG(status.st_mode)       ? 0
                                                : ENOTSUP;
    if (error)
        close(descriptor);
    else
        *file =
            (struct weft_opened_file){descriptor, status.st_size, {status.st_dev, status.st_ino}};
    return error;
}
