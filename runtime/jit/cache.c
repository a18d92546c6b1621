/* One folder, with a file for each key. Entries are written by rename and checksummed, so any
 * number of processes share them with no lock. They become code, so nothing is read that another
 * user could have written. */
#include "runtime/jit/cache.h"

#include "runtime/base/settings.h"
#include "runtime/os/sync.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum {
    DEFAULT_MEGABYTES = 1024,
    KEY_DIGITS = 2 * sizeof(struct weft_hash),
    NAME_BYTES = KEY_DIGITS + 32, /* with room for a temporary file's suffix */
    BLOCK_BYTES = 4096,
    /* A hit renews an entry's time stamp, by which it is evicted, if that is older than this. */
    RENEWAL_SECONDS = 3600,
    /* The folder is measured about this many times while it takes in its limit. */
    SWEEPS_PER_LIMIT = 16,
};

static uint64_t size_limit(void)
{
    return weft_setting_number(WEFT_SETTING_CACHE_MB, 0, UINT32_MAX, DEFAULT_MEGABYTES) << 20;
}

static bool folder_path(char path[PATH_MAX])
{
    const char *chosen = weft_setting(WEFT_SETTING_CACHE_DIR);
    const char *caches = secure_getenv("XDG_CACHE_HOME");
    const char *home = secure_getenv("HOME");
    int length = PATH_MAX;
    if (chosen)
        length = snprintf(path, PATH_MAX, "%s", chosen);
    else if (caches && *caches == '/')
        length = snprintf(path, PATH_MAX, "%s/weft", caches);
    else if (home && *home == '/')
        length = snprintf(path, PATH_MAX, "%s/.cache/weft", home);
    return length < PATH_MAX;
}

static void make_folders(char *path)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    mkdir(path, 0700);
}

static bool is_private(int file, struct stat *status)
{
    return fstat(file, status) == 0 && status->st_uid == geteuid() &&
           !(status->st_mode & (S_IWGRP | S_IWOTH));
}

static int open_folder(bool create)
{
    char path[PATH_MAX];
    if (!size_limit() || !folder_path(path))
        return -1;
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0 && errno == ENOENT && create) {
        make_folders(path);
        folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    }
    struct stat status;
    if (folder >= 0 && !is_private(folder, &status)) {
        close(folder);
        return -1;
    }
    return folder;
}

bool weft_cache_exists(void)
{
    int folder = open_folder(false);
    if (folder >= 0)
        close(folder);
    return folder >= 0;
}

static void name_entry(const struct weft_hash *key, char name[NAME_BYTES])
{
    for (size_t i = 0; i < sizeof key->bytes; i++)
        snprintf(name + 2 * i, 3, "%02x", key->bytes[i]);
}

/* It follows the bytes in an entry. With the key in it, an entry is void under another name. */
static struct weft_hash checksum(const struct weft_hash *key, const void *bytes, size_t size)
{
    struct weft_hasher hasher;
    weft_hash_start(&hasher);
    weft_hash_add(&hasher, key, sizeof *key);
    weft_hash_add(&hasher, bytes, size);
    return weft_hash_finish(&hasher);
}

static void *read_entry(int file, const struct weft_hash *key, size_t *size)
{
    struct stat status;
    if (!is_private(file, &status) || !S_ISREG(status.st_mode) ||
        (size_t)status.st_size < sizeof(struct weft_hash) ||
        (uint64_t)status.st_size > size_limit())
        return NULL;
    *size = status.st_size - sizeof(struct weft_hash);
    char *bytes = malloc(status.st_size);
    if (bytes && read(file, bytes, status.st_size) == status.st_size) {
        struct weft_hash expected = checksum(key, bytes, *size);
        if (memcmp(bytes + *size, &expected, sizeof expected) == 0) {
            if (time(NULL) - status.st_mtime > RENEWAL_SECONDS)
                futimens(file, NULL);
            return bytes;
        }
    }
    free(bytes);
    return NULL;
}

void *weft_cache_find(const struct weft_hash *key, size_t *size)
{
    int folder = open_folder(false);
    if (folder < 0)
        return NULL;
    char name[NAME_BYTES];
    name_entry(key, name);
    int file = openat(folder, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    close(folder);
    if (file < 0)
        return NULL;
    void *bytes = read_entry(file, key, size);
    close(file);
    return bytes;
}

struct listed {
    struct timespec used;
    uint64_t bytes;
    char name[NAME_BYTES];
};

struct listing {
    struct listed *entries;
    size_t count, capacity;
    uint64_t bytes;
};

static uint64_t whole_blocks(uint64_t bytes)
{
    return (bytes + BLOCK_BYTES - 1) / BLOCK_BYTES * BLOCK_BYTES;
}

/* The folder may hold the user's own files too. */
static bool is_entry_name(const char *name)
{
    return strspn(name, "0123456789abcdef") == KEY_DIGITS && strlen(name) < NAME_BYTES &&
           (!name[KEY_DIGITS] || strncmp(name + KEY_DIGITS, ".new-", 5) == 0);
}

static void list_entry(struct listing *listing, int folder, const char *name)
{
    struct stat status;
    if (!is_entry_name(name) || fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return;
    if (listing->count == listing->capacity) {
        size_t capacity = 2 * listing->capacity + 64;
        struct listed *entries = reallocarray(listing->entries, capacity, sizeof *entries);
        if (!entries)
            return;
        listing->entries = entries;
        listing->capacity = capacity;
    }
    struct listed *entry = &listing->entries[listing->count++];
    *entry = (struct listed){.used = status.st_mtim, .bytes = whole_blocks(status.st_size)};
    memcpy(entry->name, name, strlen(name));
    listing->bytes += entry->bytes;
}

static int compare_use(const void *left, const void *right)
{
    const struct timespec *a = &((const struct listed *)left)->used;
    const struct timespec *b = &((const struct listed *)right)->used;
    if (a->tv_sec != b->tv_sec)
        return a->tv_sec < b->tv_sec ? -1 : 1;
    return (a->tv_nsec > b->tv_nsec) - (a->tv_nsec < b->tv_nsec);
}

/* Leaves room for what is likely to be written before the next sweep. Closes the folder. */
static void sweep(int folder)
{
    DIR *stream = fdopendir(folder);
    if (!stream) {
        close(folder);
        return;
    }
    struct listing listing = {0};
    for (struct dirent *found; (found = readdir(stream));)
        list_entry(&listing, folder, found->d_name);
    uint64_t goal = size_limit() - 3 * size_limit() / SWEEPS_PER_LIMIT;
    if (listing.entries && listing.bytes > goal)
        qsort(listing.entries, listing.count, sizeof *listing.entries, compare_use);
    for (size_t i = 0; listing.entries && i < listing.count && listing.bytes > goal; i++) {
        unlinkat(folder, listing.entries[i].name, 0);
        listing.bytes -= listing.entries[i].bytes;
    }
    free(listing.entries);
    closedir(stream);
}

/* Keys are random, so drawing lots with one spares processes a shared count of bytes written. */
static bool is_time_to_sweep(const struct weft_hash *key, size_t size)
{
    uint64_t lot;
    memcpy(&lot, key->bytes, sizeof lot);
    return lot % (size_limit() / SWEEPS_PER_LIMIT) < whole_blocks(size);
}

/* Writing past RLIMIT_FSIZE would send the application SIGXFSZ. */
static bool may_write(size_t size)
{
    struct rlimit limit;
    return size <= size_limit() / 2 && getrlimit(RLIMIT_FSIZE, &limit) == 0 &&
           size <= limit.rlim_cur;
}

static void write_entry(int folder, const struct weft_hash *key, const void *bytes, size_t size)
{
    char name[NAME_BYTES];
    char temporary[NAME_BYTES];
    name_entry(key, name);
    snprintf(temporary, sizeof temporary, "%.*s.new-%x-%" PRIx64, KEY_DIGITS, name,
             (unsigned)gettid(), weft_now_ns());
    int file = openat(folder, temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file < 0)
        return;
    struct weft_hash sum = checksum(key, bytes, size);
    bool written = write(file, bytes, size) == (ssize_t)size &&
                   write(file, &sum, sizeof sum) == (ssize_t)sizeof sum;
    if (close(file) != 0 || !written || renameat(folder, temporary, folder, name) != 0)
        unlinkat(folder, temporary, 0);
}

void weft_cache_store(const struct weft_hash *key, const void *bytes, size_t size)
{
    size_t entry_size = size + sizeof(struct weft_hash);
    int folder = may_write(entry_size) ? open_folder(true) : -1;
    if (folder < 0)
        return;
    write_entry(folder, key, bytes, size);
    if (is_time_to_sweep(key, entry_size))
        sweep(folder);
    else
        close(folder);
}

void weft_cache_describe(struct weft_cache_state *state, bool clear_first)
{
    *state = (struct weft_cache_state){.limit = size_limit()};
    if (!folder_path(state->folder))
        state->folder[0] = '\0';
    state->exists = access(state->folder, F_OK) == 0;
    DIR *stream = opendir(state->folder);
    if (!stream)
        return;
    struct stat status;
    state->is_private = is_private(dirfd(stream), &status);
    struct listing listing = {0};
    for (struct dirent *found; (found = readdir(stream));)
        if (!clear_first || !is_entry_name(found->d_name) ||
            unlinkat(dirfd(stream), found->d_name, 0) != 0)
            list_entry(&listing, dirfd(stream), found->d_name);
    state->entries = listing.count;
    state->bytes = listing.bytes;
    free(listing.entries);
    closedir(stream);
}
