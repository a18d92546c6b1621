#include "runtime/os/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static int descriptor(weft_file file)
{
    return file == WEFT_BY_PATH ? AT_FDCWD : (int)file;
}

weft_file weft_file_open(weft_file folder, const char *name, unsigned flags)
{
    int how = O_CLOEXEC | O_NONBLOCK | (flags & WEFT_OPEN_APPEND ? O_WRONLY | O_APPEND : O_RDONLY) |
              (flags & WEFT_OPEN_CREATE ? O_CREAT : 0) | (flags & WEFT_OPEN_NEW ? O_EXCL : 0) |
              (flags & WEFT_OPEN_NO_LINKS ? O_NOFOLLOW : 0);
    return openat(descriptor(folder), name, how, flags & WEFT_OPEN_SHARED ? 0666 : 0600);
}

static void make_folders(const char *wanted)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s", wanted);
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    mkdir(path, 0700);
}

weft_file weft_folder_open(const char *path, bool create)
{
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0 || errno != ENOENT || !create || !*path)
        return folder;
    make_folders(path);
    return open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

bool weft_file_close(weft_file file)
{
    return close(descriptor(file)) == 0;
}

static struct weft_file_status describe(const struct stat *status)
{
    return (struct weft_file_status){
        .size = (uint64_t)status->st_size,
        .modified_ns = (uint64_t)status->st_mtim.tv_sec * 1000000000 + status->st_mtim.tv_nsec,
        .is_regular = S_ISREG(status->st_mode),
        .is_folder = S_ISDIR(status->st_mode),
        .is_private = status->st_uid == geteuid() && !(status->st_mode & (S_IWGRP | S_IWOTH)),
    };
}

bool weft_file_status(weft_file file, struct weft_file_status *status)
{
    struct stat found;
    if (fstat(descriptor(file), &found) != 0)
        return false;
    *status = describe(&found);
    return true;
}

bool weft_name_status(weft_file folder, const char *name, struct weft_file_status *status)
{
    struct stat found;
    if (fstatat(descriptor(folder), name, &found, 0) != 0)
        return false;
    *status = describe(&found);
    return true;
}

ptrdiff_t weft_file_read(weft_file file, void *bytes, size_t size)
{
    return read(descriptor(file), bytes, size);
}

bool weft_file_write(weft_file file, const void *bytes, size_t size)
{
    return write(descriptor(file), bytes, size) == (ssize_t)size;
}

void weft_file_touch(weft_file file)
{
    futimens(descriptor(file), NULL);
}

void weft_file_lock(weft_file file)
{
    flock(descriptor(file), LOCK_EX);
}

void weft_file_unlock(weft_file file)
{
    flock(descriptor(file), LOCK_UN);
}

bool weft_file_rename(weft_file folder, const char *from, const char *to)
{
    return renameat(descriptor(folder), from, descriptor(folder), to) == 0;
}

bool weft_file_remove(weft_file folder, const char *name)
{
    return unlinkat(descriptor(folder), name, 0) == 0;
}

void weft_folder_list(weft_file folder, void (*visit)(void *state, const char *name), void *state)
{
    int own = openat(descriptor(folder), ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (own < 0)
        return;
    DIR *stream = fdopendir(own);
    if (!stream) {
        close(own);
        return;
    }
    for (const struct dirent *found; (found = readdir(stream));)
        visit(state, found->d_name);
    closedir(stream);
}

uint64_t weft_largest_file(void)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 ? limit.rlim_cur : 0;
}

bool weft_real_path(const char *path, char real[PATH_MAX])
{
    return realpath(path, real) != NULL;
}

char *weft_working_folder(void)
{
    return getcwd(NULL, 0);
}

bool weft_user_cache_folder(const char *name, char path[PATH_MAX])
{
    const char *caches = secure_getenv("XDG_CACHE_HOME");
    const char *home = secure_getenv("HOME");
    if (caches && *caches == '/')
        return snprintf(path, PATH_MAX, "%s/%s", caches, name) < PATH_MAX;
    return home && *home == '/' && snprintf(path, PATH_MAX, "%s/.cache/%s", home, name) < PATH_MAX;
}

void *weft_file_map_shared(const char *path, size_t bytes)
{
    int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0)
        return NULL;
    void *start = lseek(file, 0, SEEK_END) >= (off_t)bytes
                      ? mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                      : MAP_FAILED;
    close(file);
    return start == MAP_FAILED ? NULL : start;
}
