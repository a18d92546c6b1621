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

bool weft_is_new_key(const char *key)
{
    static void *keys;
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
    return open(path, flags | O_CREAT | O_CLOEXEC, 0600);
}

/* Processes that do this at once write the same bytes. */
static void copy_source(struct weft_bytes source, char name[WEFT_KEY_BYTES])
{
    struct weft_hasher hasher;
    weft_hash_start(&hasher);
    weft_hash_add(&hasher, source.data, source.size);
    weft_make_key(&hasher, name);
    int file = weft_open_in_folder(name, O_WRONLY);
    if (file < 0)
        return;
    if (lseek(file, 0, SEEK_END) < (off_t)source.size)
        (void)!pwrite(file, source.data, source.size, 0);
    close(file);
}

void weft_locate(const struct weft_binary *binary, const struct weft_sanitizer_table *table,
                 struct weft_place place, struct weft_location *location)
{
    const char *name = weft_table_text(table, place.file);
    const char *text = weft_table_text(table, place.source);
    struct weft_bytes source = {text, strlen(text)};
    bool is_main = !*name || strcmp(basename(name), WEFT_MAIN_SOURCE) == 0;
    if (is_main && binary->source.size)
        source = binary->source;
    if (is_main || !realpath(name, location->file))
        snprintf(location->file, sizeof location->file, "%s", is_main ? WEFT_MAIN_SOURCE : name);
    location->copy[0] = '\0';
    if (source.size)
        copy_source(source, location->copy);
    location->line = place.line;
    location->column = place.column;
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

void weft_entry_send(struct weft_entry *entry)
{
    if (!entry->stream)
        return;
    fputc('\n', entry->stream);
    int file = fclose(entry->stream) == 0
                   ? weft_open_in_folder(WEFT_CHECK_JOURNAL, O_WRONLY | O_APPEND)
                   : -1;
    if (file >= 0) {
        (void)!write(file, entry->bytes, entry->size);
        close(file);
    }
    free(entry->bytes);
}

void weft_write_finding(const struct weft_finding *finding)
{
    struct weft_entry entry;
    weft_entry_open(&entry);
    weft_entry_line(&entry, "finding");
    weft_entry_text(&entry, finding->key);
    weft_entry_text(&entry, weft_finding_names[finding->kind]);
    weft_entry_text(&entry, finding->kernel);
    weft_entry_location(&entry, finding->location);
    weft_entry_text(&entry, finding->message);
    weft_entry_text(&entry, finding->item);
    weft_entry_location(&entry, finding->note_location);
    weft_entry_text(&entry, finding->note);
    weft_entry_send(&entry);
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
