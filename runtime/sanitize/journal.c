/* Files are opened for each entry, since the application may close any descriptor. */
#include "runtime/sanitize/journal.h"

#include "runtime/base/settings.h"

#include <fcntl.h>
#include <inttypes.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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

int weft_open_in_folder(const char *name, int flags)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", weft_setting(WEFT_SETTING_CHECK_FOLDER), name);
    return open(path, flags | O_CLOEXEC, 0600);
}

/* Processes that do this at once write the same bytes. */
static void copy_source(struct weft_bytes source, char name[WEFT_KEY_BYTES])
{
    struct weft_hasher hasher;
    weft_hash_start(&hasher);
    weft_hash_add(&hasher, source.data, source.size);
    weft_make_key(&hasher, name);
    int file = weft_open_in_folder(name, O_WRONLY | O_CREAT);
    if (file < 0)
        return;
    if (lseek(file, 0, SEEK_END) < (off_t)source.size)
        (void)!pwrite(file, source.data, source.size, 0);
    close(file);
}

static bool names_main_source(const char *name)
{
    return !*name || strcmp(basename(name), WEFT_MAIN_SOURCE) == 0;
}

void weft_name_source(const char *name, struct weft_bytes text, struct weft_location *location)
{
    bool is_main = names_main_source(name);
    if (is_main || !realpath(name, location->file))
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
    entry->stream = open_memstream(&entry->bytes, &entry->size);
}

void weft_entry_line(struct weft_entry *entry, const char *type)
{
    if (entry->stream)
        fprintf(entry->stream, "%s%s", ftell(entry->stream) ? "\n" : "", type);
}

void weft_entry_text(struct weft_entry *entry, const char *text)
{
    if (!entry->stream)
        return;
    fputc('\t', entry->stream);
    for (; text && *text; text++) {
        if (*text == '\t' || *text == '\n' || *text == '\\')
            fputc('\\', entry->stream);
        fputc(*text == '\t' ? 't' : *text == '\n' ? 'n' : *text, entry->stream);
    }
}

void weft_entry_number(struct weft_entry *entry, uint64_t number)
{
    if (entry->stream)
        fprintf(entry->stream, "\t%" PRIu64, number);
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
    if (!entry->stream)
        return 0;
    fputc('\n', entry->stream);
    int file = fclose(entry->stream) == 0
                   ? weft_open_in_folder(WEFT_CHECK_JOURNAL, O_WRONLY | O_APPEND)
                   : -1;
    off_t end = 0;
    if (file >= 0) {
        if (write(file, entry->bytes, entry->size) == (ssize_t)entry->size)
            end = lseek(file, 0, SEEK_CUR);
        close(file);
    }
    free(entry->bytes);
    return end > 0 ? (uint64_t)end : 0;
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
