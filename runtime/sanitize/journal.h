/* Writes the journal that abi/check.h describes. */
#ifndef WEFT_RUNTIME_SANITIZE_JOURNAL_H
#define WEFT_RUNTIME_SANITIZE_JOURNAL_H

#include "abi/binary.h"
#include "abi/check.h"
#include "abi/sanitize.h"
#include "runtime/os/sync.h"
#include "runtime/sanitize/calls.h"

#include <limits.h>
#include <stdio.h>

enum { WEFT_KEY_BYTES = 17 }; /* 64 bits in hexadecimal */

/* Lines that will be appended all at once. If memory runs out they are lost. */
struct weft_entry {
    char *bytes;
    size_t size, room;
    bool is_lost;
};

/* Where a table's place is, in terms that another process understands. */
struct weft_location {
    char file[PATH_MAX];
    char copy[WEFT_KEY_BYTES];
    uint32_t line, column;
};

extern struct weft_lock weft_journal_lock;
extern const char *const weft_finding_names[];

bool weft_looks_for(enum weft_finding_kind kind);

void weft_make_key(struct weft_hasher *hasher, char key[WEFT_KEY_BYTES]);
/* True the first time that this process asks about `key`. */
bool weft_is_new_key(const char *key);
bool weft_is_known_key(const char *key);
/* Returns `path`. */
const char *weft_path_in_folder(const char *name, char path[PATH_MAX]);

/* Leaves a copy of the source in the folder, if the program has it. */
void weft_locate(const struct weft_binary *binary, const struct weft_sanitizer_table *table,
                 struct weft_place place, struct weft_location *location);

/* The same for a file of this name and text, which may be empty. Sets no line or column. */
void weft_name_source(const char *name, struct weft_bytes text, struct weft_location *location);

uint64_t weft_hash_location(const struct weft_location *location);

void weft_entry_open(struct weft_entry *entry);
void weft_entry_line(struct weft_entry *entry, const char *type);
void weft_entry_text(struct weft_entry *entry, const char *text);
/* Adds to the last field. */
void weft_entry_continue(struct weft_entry *entry, const char *text);
void weft_entry_number(struct weft_entry *entry, uint64_t number);
/* `location` is null for none. */
void weft_entry_location(struct weft_entry *entry, const struct weft_location *location);
/* Returns the length that the journal then has; 0 if it failed. */
uint64_t weft_entry_send(struct weft_entry *entry);

/* Returned by value, so that one can be an argument of the next. */
struct weft_phrase {
    char text[640];
};
__attribute__((format(printf, 1, 2))) struct weft_phrase weft_say(const char *format, ...);

/* All but the kind and the message may be null. */
struct weft_finding {
    enum weft_finding_kind kind;
    const char *message, *kernel, *item, *note;
    const struct weft_location *location, *note_location;
    /* The first says which test has the finding, and where it is if no kernel's line does. */
    struct {
        const char *caption; /* the call's name follows, as in "released by" */
        const struct weft_caller *caller;
    } stacks[WEFT_MOST_STACKS];
};

/* Whether this process has yet to write the finding for that test. */
bool weft_is_unreported(const char *key, const char *test);
/* Returns once it has been printed. */
void weft_write_finding(const struct weft_finding *finding, const char *key);
/* Writes a finding about the host, or counts it if the test has had one of that kind and `identity`
 * at the same place. */
void weft_report(const struct weft_finding *finding, const char *identity);
/* Of the call or command that the thread is in, which then gets no warning for failing. */
void weft_report_released(const char *message, const char *verb, const struct weft_caller *released,
                          const struct weft_caller *made);
void weft_write_repeats(const char *key, uint64_t count);

static inline const char *weft_table_text(const struct weft_sanitizer_table *table, uint32_t offset)
{
    return (const char *)table + offset;
}

#endif
