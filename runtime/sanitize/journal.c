#include "runtime/sanitize/journal.h"

#include "runtime/base/settings.h"
#include "runtime/os/files.h"
#include "runtime/os/journal.h"

#include <inttypes.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

struct weft_lock weft_journal_lock;
static void *keys;

void weft_make_key(struct weft_hasher *hasher, char key[WEFT_KEY_BYTES])
{
    uint64_t bits;
    memcpy(&bits, weft_hash_finish(hasher).bytes, sizeof bits);
    snprintf(key, WEFT_KEY_BYTES, "%016" PRIx64, bits);
}

static int compare_keys(const void *left, const void *right)
{
    return strcmp(left, right);
}

bool weft_is_known_key(const char *key)
{
    weft_lock(&weft_journal_lock);
    bool is_known = tfind(key, &keys, compare_keys);
    weft_unlock(&weft_journal_lock);
    return is_known;
}

bool weft_is_new_key(const char *key)
{
    weft_lock(&weft_journal_lock);
    bool is_new = !tfind(key, &keys, compare_keys);
    char *copy = is_new ? strdup(key) : NULL;
    if (copy && !tsearch(copy, &keys, compare_keys))
        free(copy);
    weft_unlock(&weft_journal_lock); /* NOLINT(clang-analyzer-unix.Malloc): the tree has it */
    return is_new;
}

const char *weft_path_in_folder(const char *name, char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s/%s", weft_setting(WEFT_SETTING_CHECK_FOLDER), name);
    return path;
}

static void copy_source(struct weft_bytes source, char name[WEFT_KEY_BYTES])
{
    struct weft_hasher hasher;
    weft_hash_start(&hasher);
    weft_hash_add(&hasher, source.data, source.size);
    weft_make_key(&hasher, name);
    char path[PATH_MAX];
    weft_journal_keep(weft_path_in_folder(name, path), source.data, source.size);
}

/* Clang may put a folder before it. */
static bool names_main_source(const char *name)
{
    const char *last = name + strlen(name);
    while (last > name && last[-1] != '/' && last[-1] != '\\')
        last--;
    return !*name || strcmp(last, WEFT_MAIN_SOURCE) == 0;
}

void weft_name_source(const char *name, struct weft_bytes text, struct weft_location *location)
{
    bool is_main = names_main_source(name);
    if (is_main || !weft_real_path(name, location->file))
        snprintf(location->file, sizeof location->file, "%s", is_main ? WEFT_MAIN_SOURCE : name);
    location->copy[0] = '\0';
    if (text.size)
        copy_source(text, location->copy);
}

void weft_locate(const struct weft_binary *binary, const struct weft_sanitizer_table *table,
                 struct weft_place place, struct weft_location *location)
{
    const char *name = weft_table_text(table, place.file);
    const char *text = weft_table_text(table, place.source);
    struct weft_bytes source = {text, strlen(text)};
    if (names_main_source(name) && binary->source.size)
        source = binary->source;
    weft_name_source(name, source, location);
    location->line = place.line;
    location->column = place.column;
}

uint64_t weft_hash_location(const struct weft_location *location)
{
    struct weft_hasher hasher;
    weft_hash_start(&hasher);
    weft_hash_add_part(&hasher, location->file, strlen(location->file));
    weft_hash_add_part(&hasher, location->copy, strlen(location->copy));
    weft_hash_add(&hasher, (uint32_t[]){location->line, location->column}, 2 * sizeof(uint32_t));
    uint64_t bits;
    memcpy(&bits, weft_hash_finish(&hasher).bytes, sizeof bits);
    return bits;
}

void weft_entry_open(struct weft_entry *entry)
{
    *entry = (struct weft_entry){0};
}

static void add_bytes(struct weft_entry *entry, const char *bytes, size_t size)
{
    if (entry->size + size > entry->room) {
        size_t room = 2 * entry->room + size + 256;
        char *larger = realloc(entry->bytes, room);
        if (!larger) {
            entry->is_lost = true;
            return;
        }
        entry->bytes = larger;
        entry->room = room;
    }
    memcpy(entry->bytes + entry->size, bytes, size);
    entry->size += size;
}

void weft_entry_line(struct weft_entry *entry, const char *type)
{
    if (entry->size)
        add_bytes(entry, "\n", 1);
    add_bytes(entry, type, strlen(type));
}

void weft_entry_continue(struct weft_entry *entry, const char *text)
{
    for (; *text; text++) {
        if (*text == '\t' || *text == '\n' || *text == '\\')
            add_bytes(entry, "\\", 1);
        add_bytes(entry, *text == '\t' ? "t" : *text == '\n' ? "n" : text, 1);
    }
}

void weft_entry_text(struct weft_entry *entry, const char *text)
{
    add_bytes(entry, "\t", 1);
    weft_entry_continue(entry, text ? text : "");
}

void weft_entry_number(struct weft_entry *entry, uint64_t number)
{
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRIu64, number);
    weft_entry_text(entry, digits);
}

void weft_entry_location(struct weft_entry *entry, const struct weft_location *location)
{
    weft_entry_text(entry, location ? location->file : NULL);
    weft_entry_text(entry, location ? location->copy : NULL);
    weft_entry_number(entry, location ? location->line : 0);
    weft_entry_number(entry, location ? location->column : 0);
}

uint64_t weft_entry_send(struct weft_entry *entry)
{
    add_bytes(entry, "\n", 1);
    char path[PATH_MAX];
    weft_path_in_folder(WEFT_CHECK_JOURNAL, path);
    uint64_t length = entry->is_lost ? 0 : weft_journal_append(path, entry->bytes, entry->size);
    free(entry->bytes);
    return length;
}

void weft_write_repeats(const char *key, uint64_t count)
{
    struct weft_entry entry;
    weft_entry_open(&entry);
    weft_entry_line(&entry, "repeats");
    weft_entry_text(&entry, key);
    weft_entry_number(&entry, count);
    weft_entry_send(&entry);
}
