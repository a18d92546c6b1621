/* Writes the journal that abi/check.h describes. */
#ifndef WEFT_RUNTIME_SANITIZE_JOURNAL_H
#define WEFT_RUNTIME_SANITIZE_JOURNAL_H

#include "abi/binary.h"
#include "abi/check.h"
#include "abi/sanitize.h"
#include "runtime/os/sync.h"

#include <limits.h>
#include <stdio.h>

enum { WEFT_KEY_BYTES = 17 }; /* 64 bits in hexadecimal */

/* Lines that will be appended all at once. If memory runs out they are lost. */
struct weft_entry {
    FILE *stream;
    char *bytes;
    size_t size;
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
void weft_forget_held_objects(void);

void weft_make_key(struct weft_hasher *hasher, char key[WEFT_KEY_BYTES]);
/* True the first time that this process asks about `key`. */
bool weft_is_new_key(const char *key);
/* A file in the folder; negative if it cannot be opened. */
int weft_open_in_folder(const char *name, int flags);

/* Leaves a copy of the source in the folder, if the program has it. */
void weft_locate(const struct weft_binary *binary, const struct weft_sanitizer_table *table,
                 struct weft_place place, struct weft_location *location);

void weft_entry_open(struct weft_entry *entry);
void weft_entry_line(struct weft_entry *entry, const char *type);
void weft_entry_text(struct weft_entry *entry, const char *text);
void weft_entry_number(struct weft_entry *entry, uint64_t number);
/* `location` is null for none. */
void weft_entry_location(struct weft_entry *entry, const struct weft_location *location);
void weft_entry_send(struct weft_entry *entry);

struct weft_finding {
    enum weft_finding_kind kind;
    const char *key, *kernel, *message, *item, *note; /* the last may be null */
    const struct weft_location *location, *note_location;
};
void weft_write_finding(const struct weft_finding *finding);
void weft_write_repeats(const char *key, uint64_t count);

static inline const char *weft_table_text(const struct weft_sanitizer_table *table, uint32_t offset)
{
    return (const char *)table + offset;
}

#endif
