/* One folder, with a file for each key. Entries are written by rename and checksummed, so any
 * number of processes share them with no lock. They become code, so nothing is read that another
 * user could have written. */
#include "runtime/jit/cache.h"

#include "runtime/base/settings.h"
#include "runtime/os/files.h"
#include "runtime/os/sync.h"
#include "runtime/os/thread.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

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
    return chosen ? snprintf(path, PATH_MAX, "%s", chosen) < PATH_MAX
                  : weft_user_cache_folder("weft", path);
}

static bool is_private(weft_file file, struct weft_file_status *status)
{
    return weft_file_status(file, status) && status->is_private;
}

static weft_file open_folder(bool create)
{
    char path[PATH_MAX];
    if (!size_limit() || !folder_path(path))
        return WEFT_NO_FILE;
    weft_file folder = weft_folder_open(path, create);
    struct weft_file_status status;
    if (folder == WEFT_NO_FILE || is_private(folder, &status))
        return folder;
    weft_file_close(folder);
    return WEFT_NO_FILE;
}

bool weft_cache_exists(void)
{
    weft_file folder = open_folder(false);
    if (folder != WEFT_NO_FILE)
        weft_file_close(folder);
    return folder != WEFT_NO_FILE;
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

static void *read_entry(weft_file file, const struct weft_hash *key, size_t *size)
{
    struct weft_file_status status;
    if (!is_private(file, &status) || !status.is_regular ||
        status.size < sizeof(struct weft_hash) || status.size > size_limit())
        return NULL;
    *size = status.size - sizeof(struct weft_hash);
    char *bytes = malloc(status.size);
    if (bytes && weft_file_read(file, bytes, status.size) == (ptrdiff_t)status.size) {
        struct weft_hash expected = checksum(key, bytes, *size);
        if (memcmp(bytes + *size, &expected, sizeof expected) == 0) {
            if (time(NULL) - (time_t)(status.modified_ns / 1000000000) > RENEWAL_SECONDS)
                weft_file_touch(file);
            return bytes;
        }
    }
    free(bytes);
    return NULL;
}

void *weft_cache_find(const struct weft_hash *key, size_t *size)
{
    weft_file folder = open_folder(false);
    if (folder == WEFT_NO_FILE)
        return NULL;
    char name[NAME_BYTES];
    name_entry(key, name);
    weft_file file = weft_file_open(folder, name, WEFT_OPEN_NO_LINKS);
    weft_file_close(folder);
    if (file == WEFT_NO_FILE)
        return NULL;
    void *bytes = read_entry(file, key, size);
    weft_file_close(file);
    return bytes;
}

struct listed {
    uint64_t used_ns;
    uint64_t bytes;
    char name[NAME_BYTES];
};

struct listing {
    weft_file folder;
    bool clears; /* entries are removed, and listed only if that fails */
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

static void list_entry(void *state, const char *name)
{
    struct listing *listing = state;
    struct weft_file_status status;
    if (!is_entry_name(name) || (listing->clears && weft_file_remove(listing->folder, name)) ||
        !weft_name_status(listing->folder, name, &status))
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
    *entry = (struct listed){.used_ns = status.modified_ns, .bytes = whole_blocks(status.size)};
    memcpy(entry->name, name, strlen(name));
    listing->bytes += entry->bytes;
}

static int compare_use(const void *left, const void *right)
{
    uint64_t a = ((const struct listed *)left)->used_ns,
             b = ((const struct listed *)right)->used_ns;
    return (a > b) - (a < b);
}

/* Leaves room for what is likely to be written before the next sweep. */
static void sweep(weft_file folder)
{
    struct listing listing = {.folder = folder};
    weft_folder_list(folder, list_entry, &listing);
    uint64_t goal = size_limit() - 3 * size_limit() / SWEEPS_PER_LIMIT;
    if (listing.entries && listing.bytes > goal)
        qsort(listing.entries, listing.count, sizeof *listing.entries, compare_use);
    for (size_t i = 0; listing.entries && i < listing.count && listing.bytes > goal; i++) {
        weft_file_remove(folder, listing.entries[i].name);
        listing.bytes -= listing.entries[i].bytes;
    }
    free(listing.entries);
}

/* Keys are random, so drawing lots with one spares processes a shared count of bytes written. */
static bool is_time_to_sweep(const struct weft_hash *key, size_t size)
{
    uint64_t lot;
    memcpy(&lot, key->bytes, sizeof lot);
    return lot % (size_limit() / SWEEPS_PER_LIMIT) < whole_blocks(size);
}

static bool may_write(size_t size)
{
    return size <= size_limit() / 2 && size <= weft_largest_file();
}

static void write_entry(weft_file folder, const struct weft_hash *key, const void *bytes,
                        size_t size)
{
    char name[NAME_BYTES];
    char temporary[NAME_BYTES];
    name_entry(key, name);
    snprintf(temporary, sizeof temporary, "%.*s.new-%x-%" PRIx64, KEY_DIGITS, name,
             weft_thread_id(), weft_now_ns());
    weft_file file =
        weft_file_open(folder, temporary, WEFT_OPEN_APPEND | WEFT_OPEN_CREATE | WEFT_OPEN_NEW);
    if (file == WEFT_NO_FILE)
        return;
    struct weft_hash sum = checksum(key, bytes, size);
    bool written = weft_file_write(file, bytes, size) && weft_file_write(file, &sum, sizeof sum);
    if (!weft_file_close(file) || !written || !weft_file_rename(folder, temporary, name))
        weft_file_remove(folder, temporary);
}

void weft_cache_store(const struct weft_hash *key, const void *bytes, size_t size)
{
    size_t entry_size = size + sizeof(struct weft_hash);
    weft_file folder = may_write(entry_size) ? open_folder(true) : WEFT_NO_FILE;
    if (folder == WEFT_NO_FILE)
        return;
    write_entry(folder, key, bytes, size);
    if (is_time_to_sweep(key, entry_size))
        sweep(folder);
    weft_file_close(folder);
}

void weft_cache_describe(struct weft_cache_state *state, bool clear_first)
{
    *state = (struct weft_cache_state){.limit = size_limit()};
    if (!folder_path(state->folder))
        state->folder[0] = '\0';
    struct weft_file_status status;
    state->exists = weft_name_status(WEFT_BY_PATH, state->folder, &status);
    weft_file folder = weft_folder_open(state->folder, false);
    if (folder == WEFT_NO_FILE)
        return;
    state->is_private = is_private(folder, &status);
    struct listing listing = {.folder = folder, .clears = clear_first};
    weft_folder_list(folder, list_entry, &listing);
    state->entries = listing.count;
    state->bytes = listing.bytes;
    free(listing.entries);
    weft_file_close(folder);
}
